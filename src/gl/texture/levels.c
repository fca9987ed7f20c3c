#include "gl/texture/levels.h"

#include "gl/context.h"
#include "gl/texture/border.h"
#include "gl/texture/handle.h"

gl_image gl_image_of_extent(ir_texture_target target, const format_info *format, GLenum internal_format,
                            gl_extent size) {
    bool rows_are_layers = target == IR_TARGET_1D_ARRAY;
    return (gl_image){.format = format,
                      .internal_format = internal_format,
                      .width = size.width,
                      .height = rows_are_layers ? 1 : size.height,
                      .slices = rows_are_layers ? size.height : size.depth,
                      .fixed_sample_locations = true};
}

gl_extent gl_extent_of_image(ir_texture_target target, const gl_image *image) {
    if (target == IR_TARGET_1D_ARRAY)
        return (gl_extent){(GLsizei)image->width, (GLsizei)image->slices, (GLsizei)image->height};
    return (gl_extent){(GLsizei)image->width, (GLsizei)image->height, (GLsizei)image->slices};
}

static uint32_t minify(uint32_t size, uint32_t steps) {
    return UTIL_MAX(size >> steps, 1);
}

gl_image gl_minify_image(ir_texture_target target, const gl_image *image, uint32_t steps) {
    return (gl_image){.format = image->format,
                      .internal_format = image->internal_format,
                      .width = minify(image->width, steps),
                      .height = minify(image->height, steps),
                      .slices = target == IR_TARGET_3D ? minify(image->slices, steps) : image->slices,
                      .samples = image->samples,
                      .fixed_sample_locations = image->fixed_sample_locations};
}

uint32_t gl_count_levels(ir_texture_target target, const gl_image *image) {
    if (!gl_targets[target].has_mipmaps)
        return 1;
    return util_log2(image->width | image->height | (target == IR_TARGET_3D ? image->slices : 1) | 1) + 1;
}

static bool same_shape(const gl_image *a, const gl_image *b) {
    return a->format == b->format && a->width == b->width && a->height == b->height && a->slices == b->slices &&
           a->samples == b->samples;
}

static engine_image *chain_of(const gl_image *image) {
    return image->planes[GL_PLANE_MAIN] ? image->planes[GL_PLANE_MAIN] : image->planes[GL_PLANE_STENCIL];
}

/* Gives `image` the place that is `steps` levels below `host` in the chain that holds that. It adds no reference. */
static void point_into(gl_image *image, const gl_image *host, int32_t steps, uint32_t first_slice) {
    memcpy(image->planes, host->planes, sizeof image->planes);
    image->level = host->level + steps;
    image->first_slice = first_slice;
}

static bool has_place_for(ir_texture_target target, const gl_image *host, int32_t steps, const gl_image *image) {
    if (!chain_of(host) || host->format != image->format)
        return false;
    const engine_image_desc *chain = engine_image_describe(chain_of(host));
    int32_t level = (int32_t)host->level + steps;
    if (level < 0 || level >= (int32_t)chain->levels)
        return false;
    gl_image top = *host;
    top.width = chain->width;
    top.height = chain->height;
    top.slices = chain->slices / gl_target_faces(target);
    gl_image place = gl_minify_image(target, &top, level);
    return same_shape(&place, image);
}

static bool place_beside_level(const gl_texture *texture, uint32_t host_level, uint32_t level, uint32_t face,
                               gl_image *image) {
    int32_t steps = (int32_t)level - (int32_t)host_level;
    for (uint32_t host_face = 0; host_face < gl_target_faces(texture->target); host_face++) {
        const gl_image *host = gl_texture_image(texture, host_level, host_face);
        if (has_place_for(texture->target, host, steps, image)) {
            point_into(image, host, steps, face);
            gl_image_retain(image);
            return true;
        }
    }
    return false;
}

static bool start_chain(ir_texture_target target, gl_image *image, uint32_t levels) {
    uint32_t slices = image->slices * gl_target_faces(target);
    return gl_image_allocate(image, (gl_chain_shape){levels, slices, target == IR_TARGET_3D});
}

static bool place_beside_any(const gl_texture *texture, uint32_t level, uint32_t face, gl_image *image) {
    if (gl_image_is_empty(image) || place_beside_level(texture, level, level, face, image))
        return true;
    for (uint32_t host_level = 0; host_level < gl_target_levels(texture->target); host_level++)
        if (place_beside_level(texture, host_level, level, face, image))
            return true;
    return false;
}

static bool place_apart(const gl_texture *texture, uint32_t level, uint32_t face, gl_image *image) {
    const gl_texture_parameters *parameters = &texture->parameters;
    bool expects_mipmaps = gl_sampling_uses_mipmaps(&parameters->sampling) && parameters->max_level > (int32_t)level;
    if (!start_chain(texture->target, image, expects_mipmaps ? gl_count_levels(texture->target, image) : 1))
        return false;
    image->first_slice = face;
    return true;
}

/* Gives whether the image's place in its chain has held another before, and so may not be blank. */
static bool replace_image(gl_texture *texture, uint32_t level, uint32_t face, const gl_image *image) {
    gl_image *slot = gl_texture_image(texture, level, face);
    gl_image_release(slot);
    *slot = *image;
    return chain_of(image) && engine_image_claim(chain_of(image), image->level, face);
}

static void define_below(gl_texture *texture, const gl_image *top, uint32_t top_level, uint32_t level) {
    for (uint32_t face = 0; face < gl_target_faces(texture->target); face++) {
        gl_image image = gl_minify_image(texture->target, top, level - top_level);
        point_into(&image, top, (int32_t)(level - top_level), top->first_slice + face);
        gl_image_retain(&image);
        replace_image(texture, level, face, &image);
    }
}

static void move_level(gl_context *ctx, gl_texture *texture, const gl_image *top, uint32_t top_level, uint32_t level) {
    gl_image from = gl_whole_level(texture, level), to = from;
    point_into(&to, top, (int32_t)(level - top_level), 0);
    gl_copy_image(ctx, &to, gl_image_box(&to), &from, gl_image_box(&from));
    define_below(texture, top, top_level, level);
}

/* KHR_image_base: a texture that is specified again keeps its other texels, but no longer shares any. */
static bool leave_siblings(gl_context *ctx, gl_texture *texture) {
    uint32_t level_count = texture->has_siblings ? gl_target_levels(texture->target) : 0;
    for (uint32_t level = 0; level < level_count; level++) {
        gl_image shared = gl_whole_level(texture, level);
        if (gl_image_is_empty(&shared))
            continue;
        gl_image own = gl_minify_image(texture->target, gl_texture_image(texture, level, 0), 0);
        if (!start_chain(texture->target, &own, 1))
            return false;
        move_level(ctx, texture, &own, level, level);
        gl_image_release(&own);
        gl_texture_images_changed(ctx, texture);
    }
    texture->has_siblings = false;
    return true;
}

typedef enum { PLACE_NONE, PLACE_NEW, PLACE_USED } place_kind;

static place_kind define_level(gl_context *ctx, gl_texture *texture, uint32_t level, uint32_t face,
                               const gl_image *shape) {
    if (!leave_siblings(ctx, texture))
        return PLACE_NONE;
    gl_image *present = gl_texture_image(texture, level, face);
    if (same_shape(present, shape) && present->fixed_sample_locations == shape->fixed_sample_locations) {
        present->internal_format = shape->internal_format;
        gl_drop_border(ctx, texture, level, face);
        return PLACE_USED;
    }
    gl_image image = *shape;
    if (!place_beside_any(texture, level, face, &image) && !place_apart(texture, level, face, &image))
        return PLACE_NONE;
    bool is_used = replace_image(texture, level, face, &image);
    gl_drop_border(ctx, texture, level, face);
    gl_texture_images_changed(ctx, texture);
    return is_used ? PLACE_USED : PLACE_NEW;
}

bool gl_define_level(gl_call *call, gl_texture *texture, uint32_t level, uint32_t face, const gl_image *shape) {
    return define_level(call->ctx, texture, level, face, shape) != PLACE_NONE || gl_reject_memory(call);
}

bool gl_define_blank_level(gl_call *call, gl_texture *texture, uint32_t level, uint32_t face, const gl_image *shape) {
    place_kind place = define_level(call->ctx, texture, level, face, shape);
    if (place == PLACE_USED && gl_zero_image(call->ctx, gl_texture_image(texture, level, face)))
        return true;
    return place == PLACE_NEW || gl_reject_memory(call);
}

void gl_define_all_levels(gl_context *ctx, gl_texture *texture, const gl_image *base, uint32_t levels) {
    for (uint32_t level = 0; level < gl_target_levels(texture->target); level++) {
        for (uint32_t face = 0; face < gl_target_faces(texture->target); face++) {
            gl_image_release(gl_texture_image(texture, level, face));
            gl_drop_border(ctx, texture, level, face);
        }
        if (level < levels)
            define_below(texture, base, 0, level);
    }
    gl_texture_images_changed(ctx, texture);
}

gl_image gl_whole_level(const gl_texture *texture, uint32_t level) {
    gl_image image = *gl_texture_image(texture, level, 0);
    for (uint32_t face = 1; face < gl_target_faces(texture->target); face++)
        if (!same_shape(gl_texture_image(texture, level, face), &image))
            return (gl_image){0};
    image.slices *= gl_target_faces(texture->target);
    return image;
}

static bool has_all_mipmaps(const gl_texture *texture, uint32_t base, uint32_t last) {
    for (uint32_t level = base + 1; level <= last; level++) {
        gl_image wanted = gl_minify_image(texture->target, gl_texture_image(texture, base, 0), level - base);
        for (uint32_t face = 0; face < gl_target_faces(texture->target); face++)
            if (!same_shape(gl_texture_image(texture, level, face), &wanted))
                return false;
    }
    return true;
}

gl_texture_levels gl_inspect_levels(const gl_texture *texture) {
    uint32_t base = texture->parameters.base_level, max = texture->parameters.max_level;
    if (texture->immutable) { /* GL 4.6 §8.14.3 */
        base = UTIL_MIN(base, texture->immutable_levels - 1);
        max = UTIL_CLAMP(max, base, texture->immutable_levels - 1);
    }
    uint32_t level_count = gl_target_levels(texture->target);
    if (base >= level_count)
        return (gl_texture_levels){0};
    gl_image image = gl_whole_level(texture, base);
    gl_texture_levels levels = {.base = base, .last = base, .base_complete = !gl_image_is_empty(&image)};
    if (!levels.base_complete || max < base)
        return levels;
    levels.last = UTIL_MIN(UTIL_MIN(max, level_count - 1), base + gl_count_levels(texture->target, &image) - 1);
    levels.mipmap_complete = has_all_mipmaps(texture, base, levels.last);
    return levels;
}

static bool lies_below(const gl_image *image, const gl_image *top, uint32_t steps) {
    return chain_of(image) == chain_of(top) && image->level == top->level + steps;
}

/* Puts levels `base` to `last` into one chain that has room down to `room`. */
static bool gather(gl_context *ctx, gl_texture *texture, uint32_t base, uint32_t last, uint32_t room) {
    gl_image top = *gl_texture_image(texture, base, 0);
    if (top.level + room - base < engine_image_describe(chain_of(&top))->levels) {
        gl_image_retain(&top);
    } else {
        top = gl_minify_image(texture->target, &top, 0);
        if (!start_chain(texture->target, &top, gl_count_levels(texture->target, &top)))
            return false;
    }
    bool moved = false;
    for (uint32_t level = base; level <= last; level++) {
        if (!lies_below(gl_texture_image(texture, level, 0), &top, level - base)) {
            move_level(ctx, texture, &top, base, level);
            moved = true;
        }
    }
    gl_image_release(&top);
    if (moved) {
        /* To the application nothing was written, so it will not make other contexts wait for the copies. */
        if (ctx->shared->references > 1)
            engine_finish(ctx->queue);
        ctx->texture.images_moved = true;
        gl_texture_images_changed(ctx, texture);
    }
    return true;
}

bool gl_define_mipmaps(gl_call *call, gl_texture *texture, uint32_t base, uint32_t last) {
    uint32_t faces = gl_target_faces(texture->target);
    for (uint32_t i = (base + 1) * faces; i < (last + 1) * faces; i++)
        gl_drop_border(call->ctx, texture, i / faces, i % faces);
    bool has_them = has_all_mipmaps(texture, base, last);
    for (uint32_t level = base + 1; has_them && level <= last; level++)
        has_them = lies_below(gl_texture_image(texture, level, 0), gl_texture_image(texture, base, 0), level - base);
    if (has_them)
        return true;
    if (!gl_validate_no_handles(call, &texture->handles))
        return false;
    if (!leave_siblings(call->ctx, texture) || !gather(call->ctx, texture, base, base, last))
        return gl_reject_memory(call);
    for (uint32_t level = base + 1; level <= last; level++)
        define_below(texture, gl_texture_image(texture, base, 0), base, level);
    gl_texture_images_changed(call->ctx, texture);
    return true;
}

gl_texture_levels gl_gather_levels(gl_call *call, gl_texture *texture) {
    if (atomic_load_explicit(&texture->is_gathered, memory_order_acquire))
        return texture->gathered;
    pthread_mutex_lock(&texture->lock);
    gl_texture_levels levels = gl_inspect_levels(texture);
    bool gathered = !levels.mipmap_complete || gather(call->ctx, texture, levels.base, levels.last, levels.last);
    if (gathered && !texture->is_gathered) {
        texture->gathered = levels;
        atomic_store_explicit(&texture->is_gathered, true, memory_order_release);
    }
    pthread_mutex_unlock(&texture->lock);
    if (gathered)
        return levels;
    gl_reject_memory(call);
    return (gl_texture_levels){0};
}
