#include "gl/texture/region.h"

#include "gl/context.h"
#include "gl/texture/handle.h"
#include "gl/texture/levels.h"

bool gl_validate_extent(gl_call *call, gl_extent size) {
    return gl_validate_not_negative(call, "width", size.width) &&
           gl_validate_not_negative(call, "height", size.height) && gl_validate_not_negative(call, "depth", size.depth);
}

bool gl_target_takes_format(ir_texture_target target, const format_info *format) {
    if (!format_is_compressed(format))
        return target != IR_TARGET_3D || format_has_color(format);
    format_compression compression = format->layout.compression;
    if (target == IR_TARGET_3D)
        return (compression >= FORMAT_COMPRESSION_BPTC && compression <= FORMAT_COMPRESSION_BPTC_SIGNED_FLOAT) ||
               compression >= FORMAT_COMPRESSION_ASTC_4x4;
    return target == IR_TARGET_2D || target == IR_TARGET_CUBE || target == IR_TARGET_2D_ARRAY ||
           target == IR_TARGET_CUBE_ARRAY;
}

bool gl_validate_target_takes_format(gl_call *call, ir_texture_target target, const format_info *format) {
    return gl_target_takes_format(target, format) ||
           gl_reject(call, target == IR_TARGET_3D ? GL_INVALID_OPERATION : GL_INVALID_ENUM,
                     "a %s cannot be of format %s", gl_enum_name(gl_targets[target].name), gl_enum_name(format->name));
}

/* NULL if the size is allowed. */
static const char *find_size_fault(ir_texture_target target, uint32_t level, const gl_image *shape) {
    uint32_t limit = gl_targets[target].max_size >> level;
    uint32_t slice_limit = target == IR_TARGET_3D ? limit : GL_LIMIT_TEXTURE_LAYERS;
    if (shape->width > limit || shape->height > limit || shape->slices > slice_limit)
        return "is past the limit for this target and level";
    if ((target == IR_TARGET_CUBE || target == IR_TARGET_CUBE_ARRAY) && shape->width != shape->height)
        return "is not square, as the faces of a cube are";
    if (target == IR_TARGET_CUBE_ARRAY && shape->slices % GL_CUBE_FACES)
        return "is not a whole number of cubes";
    return NULL;
}

bool gl_validate_level_shape(gl_call *call, gl_texture_ref ref, GLint level, const gl_image *shape) {
    gl_texture *texture = ref.texture;
    const char *fault = find_size_fault(texture->target, UTIL_MAX(level, 0), shape);
    if (!fault && (ref.is_proxy ? gl_image_can_be_filled(shape) : gl_image_fits_memory(shape)))
        return true;
    if (ref.is_proxy) {
        if (level < 0)
            gl_define_all_levels(call->ctx, texture, shape, 0);
        else
            *gl_texture_image(texture, level, 0) = (gl_image){0};
        return false;
    }
    gl_extent size = gl_extent_of_image(texture->target, shape);
    return gl_reject(call, fault ? GL_INVALID_VALUE : GL_OUT_OF_MEMORY, "size %d x %d x %d %s", size.width, size.height,
                     size.depth, fault ? fault : "takes more memory than one image may have");
}

bool gl_validate_mutable(gl_call *call, gl_texture_ref ref) {
    if (!ref.is_proxy && ref.texture->immutable)
        return gl_reject(call, GL_INVALID_OPERATION, "texture %u has immutable storage", ref.texture->object.name);
    return gl_validate_no_handles(call, &ref.texture->handles);
}

gl_texture_ref gl_narrow_to_face(gl_texture_ref ref, gl_texture_region *region) {
    if (ref.target == GL_TEXTURE_CUBE_MAP && region->size.depth == 1 && region->z >= 0 && region->z < GL_CUBE_FACES) {
        ref.is_face = true;
        ref.face = region->z;
        region->z = 0;
    }
    return ref;
}

bool gl_find_level(gl_call *call, gl_texture_ref ref, GLint level, gl_image *image) {
    if (!gl_validate_texture_level(call, ref.texture, level))
        return false;
    *image = ref.is_face ? *gl_texture_image(ref.texture, level, ref.face) : gl_whole_level(ref.texture, level);
    return image->format ||
           gl_reject(call, GL_INVALID_OPERATION, "level %d of texture %u has not been specified%s", level,
                     ref.texture->object.name, ref.target == GL_TEXTURE_CUBE_MAP ? " alike on all faces" : "");
}

static bool is_inside(GLint offset, GLsizei size, GLsizei limit) {
    return offset >= 0 && (int64_t)offset + size <= limit;
}

bool gl_validate_whole_blocks(gl_call *call, const gl_image *image, engine_box box, GLenum error) {
    format_block block = format_block_of(&image->format->layout);
    bool starts_on_block = box.x % block.width == 0 && box.y % block.height == 0;
    bool ends_on_block = (box.width % block.width == 0 || box.x + box.width == image->width) &&
                         (box.height % block.height == 0 || box.y + box.height == image->height);
    return (starts_on_block && ends_on_block) ||
           gl_reject(call, error, "%u x %u at (%u, %u) cuts through blocks of %u x %u", box.width, box.height, box.x,
                     box.y, block.width, block.height);
}

bool gl_validate_region(gl_call *call, ir_texture_target target, const gl_image *image, const gl_texture_region *region,
                        GLenum outside_error, engine_box *box) {
    gl_extent size = region->size, limit = gl_extent_of_image(target, image);
    if (!gl_validate_extent(call, size))
        return false;
    if (!is_inside(region->x, size.width, limit.width) || !is_inside(region->y, size.height, limit.height) ||
        !is_inside(region->z, size.depth, limit.depth))
        return gl_reject(call, outside_error, "%d x %d x %d at (%d, %d, %d) is outside the level's %d x %d x %d",
                         size.width, size.height, size.depth, region->x, region->y, region->z, limit.width,
                         limit.height, limit.depth);
    *box = (engine_box){region->x, region->y, region->z, size.width, size.height, size.depth};
    if (target == IR_TARGET_1D_ARRAY)
        *box = (engine_box){region->x, region->z, region->y, size.width, size.depth, size.height};
    return true;
}
