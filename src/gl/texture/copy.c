/* gl/texture/copy.c: texels from the read framebuffer: glCopyTexImage and glCopyTexSubImage (GL 4.6 §8.6). */
#include "gl/context.h"
#include "gl/framebuffer/read.h"
#include "gl/pixel/internal_format.h"
#include "gl/texture/border.h"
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
    gl_copy_read_source(call, image, box, source);
    gl_frame_written(call->ctx, ref, region->level, box);
    gl_level_written(call, ref.texture, region->level);
}

/* ES 3.2 §8.6: a format that is given by size must have the read buffer's size of each component. */
static bool validate_same_sizes(gl_call *call, const gl_read_source *source, const gl_image *to) {
    if (!gl_is_es(call->ctx))
        return true;
    const format_info *from = source->images[GL_PLANE_MAIN].format;
    bool is_unsized = to->internal_format == to->format->base;
    for (format_component c = FORMAT_RED; c <= FORMAT_ALPHA; c++) {
        uint32_t wanted = format_component_bits(to->format, c), present = format_component_bits(from, c);
        if (is_unsized ? present > 8 : wanted && wanted != present)
            return gl_reject(call, GL_INVALID_OPERATION, "%s does not have the sizes of the read buffer's %s",
                             gl_enum_name(to->internal_format), gl_enum_name(from->name));
    }
    return true;
}

static bool is_readable(GLint from, GLsizei size, uint32_t limit) {
    return from >= 0 && (int64_t)from + size <= limit;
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
    gl_extent outer = region.size, inner = outer;
    if (!gl_validate_extent(call, outer) || !gl_strip_border(call, target, format, border, &inner) ||
        !gl_validate_target_takes_format(call, target, format) || !gl_validate_mutable(call, ref))
        return;
    gl_image shape = gl_image_of_extent(target, format, internal_format, inner);
    gl_read_source source;
    if (!gl_validate_level_shape(call, ref, region.level, &shape) ||
        !gl_open_read_source(call, gl_pixel_kind_of(format), &source))
        return;
    bool writes_all =
        is_readable(from_x, outer.width, source.shape.width) && is_readable(from_y, outer.height, source.shape.height);
    if (validate_source(call, &source, format) && validate_same_sizes(call, &source, &shape) &&
        (writes_all ? gl_define_level : gl_define_blank_level)(call, ref.texture, region.level, ref.face, &shape)) {
        const gl_image *image =
            border ? gl_add_border(call, ref, region.level) : gl_texture_image(ref.texture, region.level, ref.face);
        if (image)
            copy_texels(call, ref, image, &region, &source, from_x, from_y);
    }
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
    if (!gl_find_level(call, ref, region.level, &image))
        return;
    gl_include_border(ref, &region, &image);
    if (!gl_validate_region(call, ref.texture->target, &image, &region, GL_INVALID_VALUE, &box) ||
        !gl_validate_whole_blocks(call, &image, box, GL_INVALID_OPERATION) ||
        !gl_open_read_source(call, gl_pixel_kind_of(image.format), &source))
        return;
    if (validate_source(call, &source, image.format))
        copy_texels(call, ref, &image, &region, &source, from_x, from_y);
    gl_close_read_source(&source);
}
