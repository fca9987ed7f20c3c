/* gl/texture/copy.c: texels from the read framebuffer: glCopyTexImage and glCopyTexSubImage (GL 4.6 §8.6). */
#include "gl/context.h"
#include "gl/framebuffer/read.h"
#include "gl/pixel/internal_format.h"
#include "gl/pixel/staging.h"
#include "gl/texture/levels.h"
#include "gl/texture/region.h"

/* ES 3.2 §8.6: a copy may drop components, but neither makes them up nor changes their kind. */
static bool es_can_copy(const format_info *to, const format_info *from) {
    uint32_t wanted = format_stored_components(&to->layout), present = format_stored_components(&from->layout);
    return format_has_color(to) && !(wanted & ~present) && to->layout.encoding == from->layout.encoding;
}

static bool validate_source(gl_call *call, const gl_read_source *source, const format_info *to) {
    const format_info *from = source->images[GL_PLANE_MAIN].format;
    if (!gl_can_compress_to(to) || (gl_is_es(call->ctx) && (!from || format_is_compressed(to))))
        return gl_reject(call, GL_INVALID_OPERATION, "pixels cannot be copied to %s", gl_enum_name(to->name));
    if (gl_is_es(call->ctx) && !es_can_copy(to, from))
        return gl_reject(call, GL_INVALID_OPERATION, "%s cannot be copied to %s", gl_enum_name(from->name),
                         gl_enum_name(to->name));
    return true;
}

/* For what a blit cannot do: pixel transfer operations, and compression. */
static void copy_through_memory(gl_call *call, const gl_image *to, engine_box to_box, const gl_image *from,
                                engine_box from_box, gl_plane plane) {
    gl_pixel_kind kind = gl_pixel_kind_of(to->format);
    engine_surface source = gl_image_raw_surface(from, plane);
    engine_surface destination = gl_image_raw_surface(to, to->planes[GL_PLANE_BLOCKS] ? GL_PLANE_BLOCKS : plane);
    gl_staging staging;
    if (!gl_stage_surface(call, gl_values_of(kind, plane), &source, from_box, &staging))
        return;
    gl_finish_staging(call->ctx, &staging);
    staging.height = to_box.height;
    staging.slices = to_box.slices;
    engine_pixels pixels = gl_staging_pixels(&staging);
    engine_write_image(call->ctx->queue, &destination, to_box, &pixels);
    gl_staging_destroy(&staging);
    gl_decode_blocks(call->ctx, to, to_box);
}

/* The rows of a 1D array's source become its layers. */
static void copy_by_blits(gl_context *ctx, const gl_image *to, engine_box box, const gl_image *from, util_rect rect,
                          gl_plane plane) {
    util_rect to_rect = {(int32_t)box.x, (int32_t)box.y, (int32_t)(box.x + box.width), (int32_t)(box.y + box.height)};
    engine_blit_desc blit = {.to = gl_image_raw_surface(to, plane),
                             .from = gl_image_raw_surface(from, plane),
                             .to_rect = to_rect,
                             .from_rect = {rect.x0, rect.y0, rect.x1, rect.y0 + (int32_t)box.height},
                             .scissor = to_rect,
                             .unconditional = true};
    blit.to.first_slice += box.slice;
    for (uint32_t slice = 0; slice < box.slices; slice++) {
        engine_blit(ctx->queue, &blit);
        blit.to.first_slice++;
        blit.from_rect.y0++;
        blit.from_rect.y1++;
    }
}

static void copy_texels(gl_call *call, gl_texture_ref ref, const gl_image *image, const gl_texture_region *region,
                        gl_read_source *source, GLint from_x, GLint from_y) {
    if (!gl_select_read_rect(call, source, from_x, from_y, region->size.width, region->size.height))
        return;
    engine_box from_box = gl_read_source_box(source);
    uint32_t x = region->x + source->skipped_x, y = region->y + source->skipped_y;
    engine_box box = {x, y, region->z, from_box.width, from_box.height, 1};
    if (ref.texture->target == IR_TARGET_1D_ARRAY)
        box = (engine_box){x, 0, y, from_box.width, 1, from_box.height};

    format_block block = format_block_of(&image->format->layout);
    if (box.x % block.width || box.y % block.height) /* texels from outside the framebuffer are undefined */
        return;
    gl_pixel_kind kind = gl_pixel_kind_of(image->format);
    for (gl_plane plane = 0; plane < GL_PLANE_COUNT; plane++) {
        if (!gl_pixels_have_plane(kind, plane))
            continue;
        bool transforms =
            kind != GL_PIXELS_INTEGER && gl_transfer_changes(&call->ctx->pixel.transfer, gl_values_of(kind, plane));
        if (transforms || format_is_compressed(image->format))
            copy_through_memory(call, image, box, &source->images[plane], from_box, plane);
        else
            copy_by_blits(call->ctx, image, box, &source->images[plane], source->rect, plane);
    }
    gl_level_written(call, ref.texture, region->level);
}

static GLint inset(GLint coordinate, GLsizei outer, GLsizei inner) {
    return coordinate == INT32_MAX ? coordinate : coordinate + (outer - inner) / 2;
}

void gl_copy_to_texture_level(gl_call *call, gl_texture_ref ref, gl_texture_region region, GLenum internal_format,
                              GLint border, GLint from_x, GLint from_y) {
    if (!gl_validate_texture_target(call, ref, gl_image_targets(ref, region.dimensions)) ||
        !gl_validate_texture_level(call, ref.texture, region.level))
        return;
    ir_texture_target target = ref.texture->target;
    const format_info *format = internal_format > 4 ? gl_choose_format(call->ctx, internal_format) : NULL;
    if (!format) {
        gl_reject_enum(call, "internal format", internal_format);
        return;
    }
    gl_extent outer = region.size;
    if (!gl_validate_extent(call, outer) || !gl_strip_border(call, target, border, &region.size) ||
        !gl_validate_target_takes_format(call, target, format) || !gl_validate_mutable(call, ref))
        return;
    gl_image shape = gl_image_of_extent(target, format, internal_format, region.size);
    gl_read_source source;
    if (!gl_validate_level_shape(call, ref, region.level, &shape) ||
        !gl_open_read_source(call, gl_pixel_kind_of(format), &source))
        return;
    if (validate_source(call, &source, format) && gl_define_level(call, ref.texture, region.level, ref.face, &shape))
        copy_texels(call, ref, gl_texture_image(ref.texture, region.level, ref.face), &region, &source,
                    inset(from_x, outer.width, region.size.width), inset(from_y, outer.height, region.size.height));
    gl_close_read_source(&source);
}

void gl_copy_to_texture_region(gl_call *call, gl_texture_ref ref, gl_texture_region region, GLint from_x,
                               GLint from_y) {
    if (!gl_validate_texture_target(call, ref, gl_image_targets(ref, region.dimensions)))
        return;
    ref = gl_narrow_to_face(ref, &region);
    gl_image image;
    engine_box box;
    gl_read_source source;
    if (!gl_find_level(call, ref, region.level, &image) ||
        !gl_validate_region(call, ref.texture->target, &image, &region, GL_INVALID_VALUE, &box) ||
        !gl_validate_whole_blocks(call, &image, box, GL_INVALID_OPERATION) ||
        !gl_open_read_source(call, gl_pixel_kind_of(image.format), &source))
        return;
    if (validate_source(call, &source, image.format))
        copy_texels(call, ref, &image, &region, &source, from_x, from_y);
    gl_close_read_source(&source);
}
