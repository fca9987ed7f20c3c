#include "gl/texture/border.h"

#include "gl/context.h"
#include "gl/texture/levels.h"

#include <stdlib.h>

struct gl_borders {
    gl_image gathered; /* unspecified when it is out of date */
    uint32_t gathered_base, gathered_count;
    gl_image frames[]; /* by level, then face */
};

static uint32_t count_frames(const gl_texture *texture) {
    return gl_target_levels(texture->target) * gl_target_faces(texture->target);
}

static gl_image *frame_of(const gl_texture *texture, uint32_t level, uint32_t face) {
    return &texture->borders->frames[level * gl_target_faces(texture->target) + face];
}

/* Of the border, along each axis. Layers have none, so this holds for an image's axes as it does for GL's. */
static gl_extent thickness_of(ir_texture_target target) {
    uint32_t axes = gl_targets[target].dimensions - gl_targets[target].is_array;
    return (gl_extent){1, axes > 1, axes > 2};
}

bool gl_strip_border(gl_call *call, ir_texture_target target, const format_info *format, GLint border,
                     gl_extent *size) {
    if (border == 0)
        return true;
    if (format_is_compressed(format) && !gl_is_es(call->ctx))
        return gl_reject(call, GL_INVALID_OPERATION, "blocks cannot have a border");
    if (border != 1 || !gl_is_compatibility(call->ctx) || target == IR_TARGET_RECTANGLE)
        return gl_reject(call, GL_INVALID_VALUE, "the border is %d, not 0", border);
    gl_extent thickness = thickness_of(target);
    size->width -= 2 * thickness.width;
    size->height -= 2 * thickness.height;
    size->depth -= 2 * thickness.depth;
    if (size->width < 0 || size->height < 0 || size->depth < 0)
        return gl_reject(call, GL_INVALID_VALUE, "the image is smaller than its border");
    return true;
}

static void forget_gathered(gl_context *ctx, gl_texture *texture) {
    gl_image_release(&texture->borders->gathered);
    gl_texture_images_changed(ctx, texture);
}

const gl_image *gl_add_border(gl_call *call, gl_texture_ref ref, GLint level) {
    gl_texture *texture = ref.texture;
    if (!texture->borders)
        texture->borders = calloc(1, sizeof *texture->borders + count_frames(texture) * sizeof(gl_image));
    const gl_image *image = gl_texture_image(texture, level, ref.face);
    gl_image frame = gl_image_of_extent(texture->target, image->format, image->internal_format,
                                        gl_extent_of_image(texture->target, image));
    gl_extent thickness = thickness_of(texture->target);
    frame.width += 2 * thickness.width;
    frame.height += 2 * thickness.height;
    frame.slices += 2 * thickness.depth;
    bool has_texels = !ref.is_proxy && !gl_image_is_empty(&frame);
    if (!texture->borders || (has_texels && !gl_image_allocate(&frame, (gl_chain_shape){1, frame.slices}))) {
        gl_reject_memory(call);
        return NULL;
    }
    gl_drop_border(call->ctx, texture, level, ref.face);
    *frame_of(texture, level, ref.face) = frame;
    return frame_of(texture, level, ref.face);
}

void gl_drop_border(gl_context *ctx, gl_texture *texture, uint32_t level, uint32_t face) {
    if (!texture->borders)
        return;
    gl_image_release(frame_of(texture, level, face));
    forget_gathered(ctx, texture);
}

void gl_borders_destroy(gl_texture *texture) {
    if (!texture->borders)
        return;
    for (uint32_t i = 0; i < count_frames(texture); i++)
        gl_image_release(&texture->borders->frames[i]);
    gl_image_release(&texture->borders->gathered);
    free(texture->borders);
}

const gl_image *gl_find_frame(gl_texture_ref ref, GLint level) {
    const gl_image *frame = ref.texture->borders ? frame_of(ref.texture, level, ref.face) : NULL;
    return frame && frame->format && gl_texture_image(ref.texture, level, ref.face)->format ? frame : NULL;
}

/* Commands that take all six faces of a cube map at once see only the levels. */
static const gl_image *find_reachable_frame(gl_texture_ref ref, GLint level) {
    return ref.texture->target != IR_TARGET_CUBE || ref.is_face ? gl_find_frame(ref, level) : NULL;
}

static GLint move_coordinate(GLint coordinate, GLsizei by) {
    return coordinate == INT32_MAX ? coordinate : coordinate + by;
}

void gl_include_border(gl_texture_ref ref, gl_texture_region *region, gl_image *image) {
    const gl_image *frame = find_reachable_frame(ref, region->level);
    if (!frame)
        return;
    gl_extent thickness = thickness_of(ref.texture->target);
    *image = *frame;
    region->x = move_coordinate(region->x, thickness.width);
    region->y = move_coordinate(region->y, thickness.height);
    region->z = move_coordinate(region->z, thickness.depth);
}

/* Along one axis: narrows a span of the frame to the level, and returns where it then starts in the level. */
static uint32_t narrow_to_level(uint32_t *first, uint32_t *count, uint32_t thickness, uint32_t level_size) {
    uint32_t end = UTIL_MIN(*first + *count, thickness + level_size);
    *first = UTIL_MAX(*first, thickness);
    *count = end > *first ? end - *first : 0;
    return *first - thickness;
}

/* False if `in_frame` lies wholly in the border. */
static bool find_middle(ir_texture_target target, const gl_image *level, engine_box *in_frame, engine_box *in_level) {
    gl_extent thickness = thickness_of(target);
    uint32_t x = narrow_to_level(&in_frame->x, &in_frame->width, thickness.width, level->width);
    uint32_t y = narrow_to_level(&in_frame->y, &in_frame->height, thickness.height, level->height);
    uint32_t slice = narrow_to_level(&in_frame->slice, &in_frame->slices, thickness.depth, level->slices);
    *in_level = (engine_box){x, y, slice, in_frame->width, in_frame->height, in_frame->slices};
    return in_level->width && in_level->height && in_level->slices;
}

void gl_fill_frame(gl_context *ctx, gl_texture_ref ref, GLint level, engine_box box) {
    const gl_image *frame = find_reachable_frame(ref, level), *image = gl_texture_image(ref.texture, level, ref.face);
    engine_box in_level;
    if (frame && find_middle(ref.texture->target, image, &box, &in_level))
        gl_copy_image(ctx, frame, box, image, in_level);
}

void gl_frame_written(gl_context *ctx, gl_texture_ref ref, GLint level, engine_box box) {
    const gl_image *frame = find_reachable_frame(ref, level), *image = gl_texture_image(ref.texture, level, ref.face);
    engine_box in_level;
    if (!frame)
        return;
    if (find_middle(ref.texture->target, image, &box, &in_level))
        gl_copy_image(ctx, image, in_level, frame, box);
    forget_gathered(ctx, ref.texture);
}

static bool all_have_frames(const gl_texture *texture, uint32_t base, uint32_t count) {
    uint32_t faces = gl_target_faces(texture->target);
    for (uint32_t i = 0; i < count * faces; i++) {
        if (!frame_of(texture, base + i / faces, i % faces)->format)
            return false;
    }
    return true;
}

static bool gather(gl_context *ctx, gl_texture *texture, uint32_t base, uint32_t count) {
    struct gl_borders *borders = texture->borders;
    uint32_t faces = gl_target_faces(texture->target), slices_each = frame_of(texture, base, 0)->slices;
    gl_image all = gl_minify_image(texture->target, frame_of(texture, base, 0), 0);
    all.slices *= count * faces;
    if (!gl_image_allocate(&all, (gl_chain_shape){1, all.slices}))
        return false;
    for (uint32_t i = 0; i < count * faces; i++) {
        const gl_image *frame = frame_of(texture, base + i / faces, i % faces);
        engine_box place = gl_image_box(frame);
        place.slice = i * slices_each;
        gl_copy_image(ctx, &all, place, frame, gl_image_box(frame));
    }
    if (ctx->shared->references > 1) /* as when levels are gathered, no other context knows to wait */
        engine_finish(ctx->queue);
    gl_image_release(&borders->gathered);
    borders->gathered = all;
    borders->gathered_base = base;
    borders->gathered_count = count;
    return true;
}

engine_image *gl_gather_borders(gl_call *call, gl_texture *texture, uint32_t base, uint32_t count, gl_plane plane) {
    struct gl_borders *borders = texture->borders;
    if (!borders || !all_have_frames(texture, base, count))
        return NULL;
    pthread_mutex_lock(&texture->lock);
    bool is_ready = (borders->gathered.format && borders->gathered_base == base && borders->gathered_count == count) ||
                    gather(call->ctx, texture, base, count);
    pthread_mutex_unlock(&texture->lock);
    if (!is_ready)
        gl_reject_memory(call);
    return is_ready ? borders->gathered.planes[plane] : NULL;
}
