/* Binning: prepares a batch's set-up, enters primitives in tiles, and packs the result into a chunk. */
#include "raster/simd/edge.h"
#include "raster/simd/setup.h"

#include <math.h>

static void reserve_entries(raster_setup *setup, size_t more) {
    size_t count = setup->entry_count + more;
    setup->entries = raster_reserve(setup->worker, RASTER_SCRATCH_ENTRIES, count * sizeof *setup->entries);
}

void raster_reserve_group(raster_setup *setup) {
    size_t primitive_bytes = setup->primitive_bytes + (SIMD_LANES + 1) * sizeof(kernel_primitive);
    size_t shape_bytes = (setup->shape_count + SIMD_LANES + 1) * sizeof(raster_shape);
    setup->primitives = raster_reserve(setup->worker, RASTER_SCRATCH_PRIMITIVES, primitive_bytes);
    setup->shapes = raster_reserve(setup->worker, RASTER_SCRATCH_SHAPES, shape_bytes);
    reserve_entries(setup, SIMD_LANES);
}

/* Tests, for each edge, the corner of the tile that is farthest inside it. */
static bool misses_tile(const raster_edge edges[RASTER_MAX_EDGES], int32_t column, int32_t row) {
    bool misses = false;
    for (int index = 0; index < RASTER_MAX_EDGES; index++) {
        int32_t x = column * RASTER_TILE_SIZE + (edges[index].a > 0 ? RASTER_TILE_SIZE : -1);
        int32_t y = row * RASTER_TILE_SIZE + (edges[index].b > 0 ? RASTER_TILE_SIZE : -1);
        misses |= raster_edge_at(edges[index], x, y) < 0;
    }
    return misses;
}

void raster_bin_across_tiles(raster_setup *setup, raster_entry entry, uint32_t layer_tile) {
    const raster_shape *shape = &setup->shapes[entry.shape];
    util_rect tiles = {shape->x0 >> RASTER_TILE_BITS, shape->y0 >> RASTER_TILE_BITS,
                       (int32_t)raster_tiles_across(shape->x1), (int32_t)raster_tiles_across(shape->y1)};
    int32_t tile_count = (tiles.x1 - tiles.x0) * (tiles.y1 - tiles.y0);
    reserve_entries(setup, (size_t)tile_count + SIMD_LANES);

    bool is_worth_testing = tile_count > 2;
    raster_edge edges[RASTER_MAX_EDGES];
    raster_shape_edges(shape, is_worth_testing ? entry.primitive & RASTER_KIND_MASK : RASTER_BOX, edges);
    for (int32_t row = tiles.y0; row < tiles.y1; row++)
        for (int32_t column = tiles.x0; column < tiles.x1; column++)
            if (!is_worth_testing || !misses_tile(edges, column, row))
                raster_bin_in_tile(setup, entry, layer_tile + (uint32_t)row * setup->tiles_across + (uint32_t)column);
}

static int32_t first_pixel_from(float position) {
    return (int32_t)ceilf(fminf(fmaxf(position, 0), RASTER_MAX_SIZE) - 0.5f);
}

static void prepare_viewport(raster_setup *setup) {
    const raster_state *state = setup->state;
    const raster_viewport *viewport = &state->viewport;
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
        setup->low[axis] = fmaxf(fminf(to_low, to_high), -reach);
        setup->high[axis] = fminf(fmaxf(to_low, to_high), reach);
    }
    float depth_range = viewport->far - viewport->near;
    setup->scale[2] = state->depth_zero_to_one ? depth_range : depth_range / 2;
    setup->offset[2] = state->depth_zero_to_one ? viewport->near : (viewport->near + viewport->far) / 2;

    util_rect inside = {first_pixel_from(viewport->x), first_pixel_from(viewport->y),
                        first_pixel_from(viewport->x + viewport->width),
                        first_pixel_from(viewport->y + viewport->height)};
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

/* A counting sort by tile, which keeps each tile's entries in order. */
static void sort_entries(raster_setup *setup, raster_entry *sorted, raster_run *runs) {
    uint32_t first = 0;
    for (uint32_t index = 0; index < setup->run_count; index++) {
        raster_run *run = &setup->runs[index];
        setup->run_of_tile[run->tile] = 0;
        run->first = first;
        first += run->count;
        runs[index] = *run;
    }
    const raster_unsorted_entry *end = setup->entries + setup->entry_count;
    raster_run *cursors = setup->runs;
    for (const raster_unsorted_entry *unsorted = setup->entries; unsorted < end; unsorted++)
        sorted[cursors[unsorted->run].first++] = unsorted->entry;
}

static void copy_vertices(const raster_batch *batch, uint32_t record_bytes, uint8_t *to) {
    if (record_bytes == batch->record_bytes) {
        memcpy(to, batch->records, (size_t)batch->vertex_count * record_bytes);
        return;
    }
    for (size_t vertex = 0; vertex < batch->vertex_count; vertex++)
        memcpy(to + vertex * record_bytes, (const uint8_t *)batch->records + vertex * batch->record_bytes,
               record_bytes);
}

static raster_chunk *pack_chunk(raster_setup *setup, const raster_draw *draw, raster_allocator allocator) {
    const raster_pipeline_key *key = setup->key;
    uint32_t record_bytes = key->interpolates ? 4 * ir_slot_set_rank(&key->kernel.slots, IR_SLOT_COUNT) : 0;
    size_t primitives_at = util_align_up(sizeof(raster_chunk), 32);
    size_t shapes_at = primitives_at + setup->primitive_bytes;
    size_t vertices_at = shapes_at + setup->shape_count * sizeof(raster_shape);
    size_t entries_at = vertices_at + (size_t)setup->batch->vertex_count * record_bytes;
    size_t runs_at = entries_at + setup->entry_count * sizeof(raster_entry);
    uint8_t *bytes = allocator.allocate(allocator.owner, runs_at + setup->run_count * sizeof(raster_run));
    if (!bytes)
        raster_out_of_memory(setup->worker);

    memcpy(bytes + primitives_at, setup->primitives, setup->primitive_bytes);
    memcpy(bytes + shapes_at, setup->shapes, vertices_at - shapes_at);
    if (record_bytes)
        copy_vertices(setup->batch, record_bytes, bytes + vertices_at);
    sort_entries(setup, (raster_entry *)(bytes + entries_at), (raster_run *)(bytes + runs_at));

    raster_chunk *chunk = (raster_chunk *)bytes;
    *chunk = (raster_chunk){
        .draw = draw,
        .primitives = bytes + primitives_at,
        .vertices = bytes + vertices_at,
        .shapes = (const raster_shape *)(bytes + shapes_at),
        .entries = (const raster_entry *)(bytes + entries_at),
        .runs = (const raster_run *)(bytes + runs_at),
        .run_count = setup->run_count,
        .primitive_bytes = setup->primitive_bytes,
        .bounds = setup->touched,
        .pixels = setup->pixels + setup->entry_count,
    };
    return chunk;
}

raster_chunk *raster_bin_batch(raster_worker *worker, const raster_framebuffer *framebuffer, const raster_draw *draw,
                               const raster_batch *batch, raster_allocator allocator) {
    raster_setup setup = {.worker = worker, .batch = batch, .state = draw->state, .key = &draw->pipeline->key};
    util_rect whole = {0, 0, (int32_t)framebuffer->width, (int32_t)framebuffer->height};
    setup.bounds = util_rect_intersect(whole, draw->state->viewport.scissor);
    bool has_effect = setup.key->shades || setup.key->attachments_written || draw->samples_passed;
    if (!has_effect || !batch->primitive_count || util_rect_is_empty(setup.bounds))
        return NULL;
    setup.tiles_across = raster_tiles_across(framebuffer->width);
    setup.tiles_per_layer = setup.tiles_across * raster_tiles_across(framebuffer->height);
    setup.layers = UTIL_MAX(framebuffer->layers, 1);
    setup.touched = UTIL_NO_RECT;
    prepare_viewport(&setup);
    prepare_fields(&setup);
    prepare_scratch(&setup);

    raster_project_batch(&setup);
    if (setup.key->kernel.primitive_size == 1)
        raster_setup_points(&setup);
    else if (setup.key->kernel.primitive_size == 2)
        raster_setup_lines(&setup);
    else if (raster_draws_outlines(draw->state))
        raster_setup_outlines(&setup);
    else
        raster_setup_triangles(&setup);
    return setup.entry_count ? pack_chunk(&setup, draw, allocator) : NULL;
}
