/* raster_bin itself: prepares the set-up of a batch, and runs it viewport by viewport. */
#include "raster/simd/setup.h"

#include <math.h>

static int32_t first_pixel_from(float position) {
    return (int32_t)ceilf((position > 0 ? UTIL_MIN(position, RASTER_MAX_SIZE) : 0) - 0.5f);
}

/* GL 4.6 §13.7: depth is clamped to the depth range only where it is not clipped. Adding zero removes a negative one.
 */
static void prepare_depth_limits(raster_setup *setup, const raster_viewport *viewport) {
    float low = setup->state->depth_clamp ? UTIL_MIN(viewport->near, viewport->far) + 0.0f : 0;
    float high = setup->state->depth_clamp ? UTIL_MAX(viewport->near, viewport->far) + 0.0f : 1;
    if (low != setup->min_depth || high != setup->max_depth)
        raster_pack_chunk(setup);
    setup->min_depth = low;
    setup->max_depth = high;
}

static void prepare_viewport(raster_setup *setup, const raster_viewport *viewport) {
    const raster_state *state = setup->state;
    float half_size[2] = {viewport->width / 2, viewport->height / 2};
    float center[2] = {viewport->x + half_size[0], viewport->y + half_size[1]};
    for (int axis = 0; axis < 2; axis++) {
        float half = axis == 1 && state->origin_upper_left ? -half_size[axis] : half_size[axis];
        setup->scale[axis] = half * RASTER_SUBPIXELS;
        setup->offset[axis] = (center[axis] - 0.5f) * RASTER_SUBPIXELS;
        /* Triangles are cut to the viewport by their bounds. Wide points and lines reach past it, so they are clipped.
         */
        float reach = setup->key->kernel.primitive_size == 3 ? INFINITY : 1;
        float to_low = (RASTER_GUARD_LOW + 1 - center[axis]) / half;
        float to_high = (RASTER_GUARD_HIGH - 1 - center[axis]) / half;
        setup->low[axis] = UTIL_MAX(UTIL_MIN(to_low, to_high), -reach);
        setup->high[axis] = UTIL_MIN(UTIL_MAX(to_low, to_high), reach);
    }
    float depth_range = viewport->far - viewport->near;
    setup->scale[2] = state->depth_zero_to_one ? depth_range : depth_range / 2;
    setup->offset[2] = state->depth_zero_to_one ? viewport->near : (viewport->near + viewport->far) / 2;

    util_rect inside = {first_pixel_from(viewport->x), first_pixel_from(viewport->y),
                        first_pixel_from(viewport->x + viewport->width),
                        first_pixel_from(viewport->y + viewport->height)};
    setup->bounds = util_rect_intersect(setup->framebuffer_bounds, viewport->scissor);
    setup->polygon_bounds = util_rect_intersect(setup->bounds, inside);
}

static void prepare_fields(raster_setup *setup) {
    uint64_t fixed_slots = setup->key->kernel.slots.words[0];
    uint32_t user_planes = fixed_slots >> IR_SLOT_CLIP_DISTANCE & setup->state->clip_distances;
    setup->planes = ((1u << RASTER_PLANE_USER) - 1) | user_planes << RASTER_PLANE_USER;
    if (setup->state->depth_clamp)
        setup->planes &= ~(1u << RASTER_PLANE_NEAR | 1u << RASTER_PLANE_FAR);
    setup->cull_distances = fixed_slots >> IR_SLOT_CULL_DISTANCE & 0xff;
    setup->point_size_field =
        setup->state->shader_point_size ? raster_field(setup, IR_SLOT_POINT_SIZE) : RASTER_NO_FIELD;
    setup->layer_field = raster_field(setup, IR_SLOT_LAYER);
    setup->edge_flag_field = raster_field(setup, IR_SLOT_EDGE_FLAG);
}

static void prepare_scratch(raster_setup *setup) {
    size_t tile_count = (size_t)setup->tiles_per_layer * setup->layers;
    size_t window_count = setup->batch->vertex_count + SIMD_LANES + RASTER_MAX_CLIPPED_VERTICES;
    raster_worker *worker = setup->worker;
    setup->window = raster_reserve(worker, RASTER_SCRATCH_WINDOW, window_count * sizeof *setup->window);
    setup->weights = raster_reserve(worker, RASTER_SCRATCH_WEIGHTS, window_count * sizeof *setup->weights);
    setup->runs = raster_reserve(worker, RASTER_SCRATCH_RUNS, tile_count * sizeof *setup->runs);
    setup->run_of_tile = raster_reserve(worker, RASTER_SCRATCH_RUN_OF_TILE, tile_count * sizeof *setup->run_of_tile);
}

/* Of setup->batch, which uses only the vertices from `first_vertex` to `end_vertex`. It sets setup->end. */
static void set_up_primitives(raster_setup *setup, uint32_t viewport, uint32_t first_vertex, uint32_t end_vertex) {
    setup->end = setup->batch->primitive_count;
    prepare_depth_limits(setup, &setup->state->viewports[viewport]);
    prepare_viewport(setup, &setup->state->viewports[viewport]);
    if (util_rect_is_empty(setup->bounds))
        return;
    raster_project(setup, first_vertex, end_vertex);
    if (setup->key->kernel.primitive_size == 1)
        raster_setup_points(setup);
    else if (setup->key->kernel.primitive_size == 2)
        raster_setup_lines(setup);
    else if (raster_draws_outlines(setup->state) || setup->key->kernel.antialias)
        raster_setup_outlines(setup);
    else
        raster_setup_triangles(setup);
}

static uint32_t viewport_of(const raster_setup *setup, const raster_batch *batch, uint32_t primitive) {
    bool end_provokes = setup->key->kernel.primitive_size == 2 && batch->line_end_provokes;
    uint32_t vertex = batch->corners[end_provokes][primitive];
    uint32_t index = util_float_bits(raster_read_field(setup, vertex, raster_field(setup, IR_SLOT_VIEWPORT)));
    return index < setup->state->viewport_count ? index : 0;
}

static raster_batch part_of(const raster_batch *batch, uint32_t corner_count, uint32_t first, uint32_t end) {
    raster_batch part = *batch;
    part.primitive_count = end - first;
    part.first_primitive_id += first;
    part.primitive_ids = batch->primitive_ids ? batch->primitive_ids + first : NULL;
    part.flags = batch->flags ? batch->flags + first : NULL;
    for (uint32_t corner = 0; corner < corner_count; corner++)
        part.corners[corner] += first;
    return part;
}

/* Primitives may share a vertex but not a viewport, so each run with one viewport projects the vertices it uses. */
static void set_up_by_viewport(raster_setup *setup, const raster_batch *batch) {
    uint32_t corner_count = setup->key->kernel.primitive_size;
    for (uint32_t first = 0, end = 0; first < batch->primitive_count; first = end) {
        uint32_t viewport = viewport_of(setup, batch, first);
        uint32_t lowest = UINT32_MAX;
        uint32_t highest = 0;
        for (; end < batch->primitive_count && viewport_of(setup, batch, end) == viewport; end++) {
            for (uint32_t corner = 0; corner < corner_count; corner++) {
                lowest = UTIL_MIN(lowest, batch->corners[corner][end]);
                highest = UTIL_MAX(highest, batch->corners[corner][end]);
            }
        }
        raster_batch part = part_of(batch, corner_count, first, end);
        setup->batch = &part;
        set_up_primitives(setup, viewport, lowest, highest + 1);
        setup->batch = batch;
        setup->end += first;
        if (setup->end < end)
            return;
    }
}

raster_chunk *raster_bin_batch(raster_worker *worker, const raster_framebuffer *framebuffer, const raster_draw *draw,
                               raster_batch *batch, raster_allocator allocator) {
    const raster_pipeline_key *key = &draw->pipeline->key;
    if (!(key->shades || key->attachments_written || draw->samples_passed) || !batch->primitive_count) {
        batch->primitive_count = 0;
        return NULL;
    }
    raster_batch front = *batch;
    front.primitive_count = UTIL_MIN(batch->primitive_count, RASTER_MAX_BATCH_PRIMITIVES);
    raster_setup setup = {worker, draw, &front, draw->state, key, allocator, .touched = UTIL_NO_RECT};
    setup.framebuffer_bounds = (util_rect){0, 0, (int32_t)framebuffer->width, (int32_t)framebuffer->height};
    setup.tiles_across = raster_tiles_across(framebuffer->width);
    setup.tiles_per_layer = setup.tiles_across * raster_tiles_across(framebuffer->height);
    setup.layers = UTIL_MAX(framebuffer->layers, 1);
    prepare_fields(&setup);
    prepare_scratch(&setup);
    setup.stipple_counter = batch->stipple_counter;

    if (ir_slot_set_has(&key->kernel.slots, IR_SLOT_VIEWPORT))
        set_up_by_viewport(&setup, &front);
    else
        set_up_primitives(&setup, 0, 0, batch->vertex_count);
    raster_pack_chunk(&setup);
    *batch = part_of(batch, key->kernel.primitive_size, setup.end, batch->primitive_count);
    batch->stipple_counter = setup.stipple_counter;
    return setup.chunk;
}
