/* gl/texture/upload.c: texels from the application: glTexImage, glTexSubImage and their compressed forms. */
#include "gl/dispatch.h"
#include "gl/legacy/pixel_list.h"
#include "gl/pixel/internal_format.h"
#include "gl/texture/border.h"
#include "gl/texture/levels.h"
#include "gl/texture/region.h"

static gl_pixel_request request_of(const gl_upload *upload, const void *pixels) {
    return (gl_pixel_request){GL_UNPACKING, upload->region.dimensions, upload->region.size, pixels};
}

/* What the call says of its data, apart from any texture. */
typedef struct {
    gl_pixel_layout layout;
    const format_info *compressed;
} source_format;

static bool parse_source(gl_call *call, const gl_upload *upload, source_format *out) {
    out->compressed = NULL;
    if (!upload->is_compressed)
        return gl_parse_pixel_layout(call, upload->format, upload->type, &out->layout);
    out->compressed = gl_find_sized_format(call->ctx, upload->format);
    return (out->compressed && format_is_compressed(out->compressed)) ||
           gl_reject_enum(call, "compressed format", upload->format);
}

static bool validate_source_suits(gl_call *call, const gl_upload *upload, const source_format *source,
                                  const format_info *format) {
    if (!source->compressed) {
        if (!gl_can_compress_to(format))
            return gl_reject(call, GL_INVALID_OPERATION, "%s takes only compressed data", gl_enum_name(format->name));
        return gl_validate_pixels_suit(call, &source->layout, format);
    }
    if (source->compressed != format)
        return gl_reject(call, GL_INVALID_OPERATION, "the level is %s, not %s", gl_enum_name(format->name),
                         gl_enum_name(upload->format));
    uint64_t bytes = gl_compressed_bytes(format, upload->region.size);
    if (upload->compressed_bytes < 0 || bytes != (uint64_t)upload->compressed_bytes)
        return gl_reject(call, GL_INVALID_VALUE, "the image takes %zu bytes, not %d", (size_t)bytes,
                         upload->compressed_bytes);
    return true;
}

static bool locate_source(gl_call *call, const gl_upload *upload, const source_format *source, const void *pointer,
                          gl_client_pixels *out) {
    gl_pixel_request request = request_of(upload, pointer);
    return source->compressed ? gl_locate_blocks(call, source->compressed, &request, out)
                              : gl_locate_pixels(call, &source->layout, &request, out);
}

static void write_texels(gl_call *call, gl_texture_ref ref, const gl_upload *upload, const gl_image *image,
                         engine_box box, gl_client_pixels *pixels) {
    if (gl_box_is_empty(box))
        return;
    if (ref.texture->target == IR_TARGET_1D_ARRAY)
        gl_rows_to_slices(pixels);
    if (upload->is_compressed && pixels->width) {
        engine_surface blocks = gl_image_surface(image, GL_PLANE_MAIN);
        engine_pixels from = gl_engine_pixels(pixels, GL_PLANE_MAIN);
        engine_write_image(call->ctx->queue, &blocks, box, &from);
    } else {
        gl_write_image(call, image, box, pixels);
    }
    gl_frame_written(call->ctx, ref, upload->region.level, box);
    gl_level_written(call, ref.texture, upload->region.level);
}

static const format_info *choose_format(gl_call *call, const gl_upload *upload, const source_format *source) {
    if (source->compressed)
        return source->compressed;
    const format_info *format = gl_choose_format_for(call->ctx, upload->internal_format, &source->layout);
    if (!format)
        gl_reject(call, GL_INVALID_VALUE, "%s is no internal format", gl_enum_name(upload->internal_format));
    return format;
}

static void specify_level(gl_call *call, gl_texture_ref ref, const gl_upload *upload, const source_format *source,
                          const void *pointer) {
    ir_texture_target target = ref.texture->target;
    GLint level = upload->region.level;
    gl_extent size = upload->region.size;
    const format_info *format = choose_format(call, upload, source);
    if (!format || !gl_validate_target_takes_format(call, target, format) || !gl_validate_extent(call, size))
        return;
    if (!gl_strip_border(call, target, format, upload->border, &size) ||
        !validate_source_suits(call, upload, source, format) || !gl_validate_mutable(call, ref))
        return;
    gl_image shape = gl_image_of_extent(target, format, upload->internal_format, size);
    if (!gl_validate_level_shape(call, ref, level, &shape))
        return;
    if (ref.is_proxy) {
        *gl_texture_image(ref.texture, level, ref.face) = shape;
        gl_drop_border(call->ctx, ref.texture, level, ref.face);
        if (upload->border)
            gl_add_border(call, ref, level);
        return;
    }
    gl_client_pixels pixels;
    if (!locate_source(call, upload, source, pointer, &pixels))
        return;
    bool leaves_stencil = format_has_stencil(format) && !gl_pixels_have_plane(pixels.layout.kind, GL_PLANE_STENCIL);
    bool writes_all = pixels.width && !leaves_stencil;
    if (!(writes_all ? gl_define_level : gl_define_blank_level)(call, ref.texture, level, ref.face, &shape))
        return;
    const gl_image *image =
        upload->border ? gl_add_border(call, ref, level) : gl_texture_image(ref.texture, level, ref.face);
    if (image)
        write_texels(call, ref, upload, image, gl_image_box(image), &pixels);
}

/* In OpenGL ES, an unsized level takes pixels of any type that could have specified it. */
static const format_info *format_to_suit(const gl_context *ctx, const gl_image *image, const source_format *source) {
    if (!gl_is_es(ctx) || source->compressed || image->internal_format != image->format->base)
        return image->format;
    return gl_choose_format_for(ctx, image->internal_format, &source->layout);
}

static void replace_region(gl_call *call, gl_texture_ref ref, const gl_upload *upload, const source_format *source,
                           const void *pointer) {
    gl_image image;
    engine_box box;
    gl_client_pixels pixels;
    gl_texture_region region = upload->region;
    if (!gl_find_level(call, ref, region.level, &image))
        return;
    gl_include_border(ref, &region, &image);
    if (gl_validate_region(call, ref.texture->target, &image, &region, GL_INVALID_VALUE, &box) &&
        gl_validate_whole_blocks(call, &image, box, GL_INVALID_OPERATION) &&
        validate_source_suits(call, upload, source, format_to_suit(call->ctx, &image, source)) &&
        locate_source(call, upload, source, pointer, &pixels))
        write_texels(call, ref, upload, &image, box, &pixels);
}

static void run_upload(gl_call *call, const void *arguments, const void *pixels) {
    const gl_upload *upload = arguments;
    gl_texture_ref ref = gl_resolve_texture(call, upload->naming);
    uint32_t targets = gl_image_targets(ref, upload->region.dimensions) | (upload->redefines ? GL_TARGETS_PROXIES : 0);
    source_format source;
    if (!gl_validate_texture_target(call, ref, targets) ||
        !gl_validate_texture_level(call, ref.texture, upload->region.level) || !parse_source(call, upload, &source))
        return;
    if (upload->redefines)
        specify_level(call, ref, upload, &source, pixels);
    else
        replace_region(call, ref, upload, &source, pixels);
}

_Static_assert(sizeof(gl_upload) <= GL_PIXEL_COMMAND_MAX_BYTES, "a display list must be able to hold an upload");

void gl_upload_texture(gl_call *call, const gl_upload *upload, const void *pixels) {
    gl_texture_ref ref;
    gl_parse_texture_target(call->ctx, upload->naming.target, &ref);
    if (!ref.is_proxy)
        gl_issue_pixel_command(call, &(gl_pixel_command){run_upload, upload, sizeof *upload, upload->format,
                                                         upload->type, request_of(upload, pixels)});
    else if (gl_admit(call, GL_GATE_BEGIN)) /* it is never compiled into a list */
        run_upload(call, upload, pixels);
}
