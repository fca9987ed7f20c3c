/* gl/texture/download.c: texels back to the application (GL 4.6 §8.11.4). */
#include "gl/context.h"
#include "gl/texture/border.h"
#include "gl/texture/levels.h"
#include "gl/texture/region.h"

static bool validate_can_read_as(gl_call *call, const format_info *format, const gl_pixel_layout *layout) {
    gl_pixel_kind stored = gl_pixel_kind_of(format);
    bool takes_one_plane =
        stored == GL_PIXELS_DEPTH_STENCIL && (layout->kind == GL_PIXELS_DEPTH || layout->kind == GL_PIXELS_STENCIL);
    return layout->kind == stored || takes_one_plane ||
           gl_reject(call, GL_INVALID_OPERATION, "%s cannot be read as %s", gl_enum_name(format->name),
                     gl_enum_name(layout->format));
}

static void read_blocks(gl_call *call, const gl_image *image, engine_box box, const gl_pixel_request *request) {
    if (!format_is_compressed(image->format)) {
        gl_reject(call, GL_INVALID_OPERATION, "%s is not compressed", gl_enum_name(image->format->name));
        return;
    }
    gl_client_pixels pixels;
    if (!gl_validate_whole_blocks(call, image, box, GL_INVALID_VALUE) ||
        !gl_locate_blocks(call, image->format, request, &pixels) || !pixels.width)
        return;
    engine_surface blocks = gl_image_surface(image, GL_PLANE_MAIN);
    engine_pixels to = gl_engine_pixels(&pixels, GL_PLANE_MAIN);
    engine_read_image(call->ctx->queue, &to, &blocks, box);
}

static void read_texels(gl_call *call, ir_texture_target target, const gl_image *image, engine_box box,
                        const gl_pixel_layout *layout, const gl_pixel_request *request) {
    gl_client_pixels pixels;
    if (!validate_can_read_as(call, image->format, layout) || !gl_locate_pixels(call, layout, request, &pixels))
        return;
    if (target == IR_TARGET_1D_ARRAY)
        gl_rows_to_slices(&pixels);
    gl_check_image_read(call, gl_image_surface(image, GL_PLANE_MAIN), GL_TEXTURE_UPDATE_BARRIER_BIT);
    gl_read_image(call, &pixels, image, box, (gl_read_rules){0});
}

void gl_download_texture(gl_call *call, gl_texture_ref ref, const gl_download *download, void *pixels) {
    gl_texture_region region = download->region;
    uint32_t targets = gl_image_targets(ref, 1) | gl_image_targets(ref, 2) | gl_image_targets(ref, 3);
    gl_pixel_layout layout;
    if (!gl_validate_texture_target(call, ref, targets) ||
        !gl_validate_texture_level(call, ref.texture, region.level) ||
        (!download->is_compressed && !gl_parse_pixel_layout(call, download->format, download->type, &layout)))
        return;
    ir_texture_target target = ref.texture->target;
    uint32_t dimensions = ref.target == GL_TEXTURE_CUBE_MAP ? 3 : gl_targets[target].dimensions;
    ref = gl_narrow_to_face(ref, &region);

    /* A level that was never specified has no texels, and reading all of them is no error. */
    gl_image image = *gl_texture_image(ref.texture, region.level, ref.face);
    bool needs_level = image.format || download->is_compressed || (ref.target == GL_TEXTURE_CUBE_MAP && !ref.is_face);
    if (needs_level && !gl_find_level(call, ref, region.level, &image))
        return;
    gl_include_border(ref, &region, &image);
    if (download->is_whole_level)
        region = (gl_texture_region){
            .dimensions = region.dimensions, .level = region.level, .size = gl_extent_of_image(target, &image)};
    engine_box box;
    if (!gl_validate_region(call, target, &image, &region, GL_INVALID_VALUE, &box) || !image.format)
        return;

    gl_fill_frame(call->ctx, ref, region.level, box);
    gl_pixel_request request = {GL_PACKING, dimensions,          region.size,
                                pixels,     download->has_limit, download->limit_bytes};
    if (download->is_compressed)
        read_blocks(call, &image, box, &request);
    else
        read_texels(call, target, &image, box, &layout, &request);
}
