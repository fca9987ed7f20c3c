/* Binning: enters primitives in tiles, and packs the result into a chunk. */
#include "raster/simd/edge.h"
#include "raster/simd/group.h"
#include "util/pages.h"

enum { MOST_GROUP_ENTRIES = SIMD_LANES * RASTER_MOST_WINDOWS };

static void reserve_entries(raster_setup *setup, size_t more) {
    size_t count = setup->entry_count + more;
    setup->entries = raster_extend(setup->worker, RASTER_SCRATCH_ENTRIES, count * sizeof *setup->entries);
}

void raster_reserve_group(raster_setup *setup) {
    size_t primitive_bytes = setup->primitive_bytes + (SIMD_LANES + 1) * sizeof(kernel_primitive);
    size_t shape_bytes = (setup->shape_count + MOST_GROUP_ENTRIES + 1) * sizeof(raster_shape);
    setup->primitives = raster_extend(setup->worker, RASTER_SCRATCH_PRIMITIVES, primitive_bytes);
    setup->shapes = raster_extend(setup->worker, RASTER_SCRATCH_SHAPES, shape_bytes);
    reserve_entries(setup, MOST_GROUP_ENTRIES);
}

/* Which of eight tiles in a row may hold some of the shape: for each edge, the corner that is farthest inside it is
 * tested. The values are in units of a tile's step, and are clamped where eight tiles cannot change their sign. */
UTIL_INLINE uint32_t tiles_reached(const raster_edge *edges, int edge_count, int32_t column, int32_t row) {
    simd_i32 outside = {0};
    for (const raster_edge *edge = edges; edge < edges + edge_count; edge++) {
        int32_t x = column * RASTER_TILE_SIZE + (edge->a > 0 ? RASTER_TILE_SIZE : -1);
        int32_t y = row * RASTER_TILE_SIZE + (edge->b > 0 ? RASTER_TILE_SIZE : -1);
        int64_t value = raster_edge_at(*edge, x, y) >> (RASTER_SUBPIXEL_BITS + RASTER_TILE_BITS);
        outside |= (int32_t)UTIL_CLAMP(value, -(1 << 30), 1 << 30) + edge->a * SIMD_LANE_INDEX;
    }
    return simd_bits(~outside);
}

void raster_bin_across_tiles(raster_setup *setup, raster_entry entry, uint32_t layer_tile) {
    const raster_shape *shape = &setup->shapes[entry.shape];
    util_rect tiles = {shape->x0 >> RASTER_TILE_BITS, shape->y0 >> RASTER_TILE_BITS,
                       (int32_t)raster_tiles_across(shape->x1), (int32_t)raster_tiles_across(shape->y1)};
    int32_t tile_count = (tiles.x1 - tiles.x0) * (tiles.y1 - tiles.y0);
    reserve_entries(setup, (size_t)tile_count + MOST_GROUP_ENTRIES);

    raster_edge edges[RASTER_MAX_EDGES];
    int edge_count = tile_count > 2 ? raster_shape_edges(shape, entry.primitive & RASTER_KIND_MASK, edges) : 0;
    for (int32_t row = tiles.y0; row < tiles.y1; row++) {
        for (int32_t column = tiles.x0; column < tiles.x1; column += SIMD_LANES) {
            uint32_t first = layer_tile + (uint32_t)row * setup->tiles_across + (uint32_t)column;
            uint32_t in_bounds = (1u << UTIL_MIN(tiles.x1 - column, SIMD_LANES)) - 1;
            UTIL_FOR_EACH_BIT(lane, tiles_reached(edges, edge_count, column, row) & in_bounds) {
                raster_bin_in_tile(setup, entry, first + (uint32_t)lane);
            }
        }
    }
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

static kernel_packing choose_small_packing(const raster_setup *setup) {
    simd_f32 savings = setup->small_pixels * (float)setup->key->quad_lanes_worth - setup->small_quad_lanes * 16;
    float total = 0;
    for (int lane = 0; lane < SIMD_LANES; lane++)
        total += savings[lane];
    return total > 0 || setup->key->quad_lanes_worth == RASTER_ALWAYS_QUADS ? KERNEL_QUADS : KERNEL_PIXELS;
}

/* Aligned so that a primitive's record is one line of the cache. */
static uint8_t *allocate_chunk(const raster_setup *setup, size_t size) {
    void *bytes = setup->allocator.allocate(setup->allocator.owner, size + UTIL_CACHE_LINE_BYTES / 2);
    if (!bytes)
        raster_out_of_memory(setup->worker);
    return util_align_pointer(bytes, UTIL_CACHE_LINE_BYTES);
}

void raster_pack_chunk(raster_setup *setup) {
    if (!setup->entry_count)
        return;
    const raster_pipeline_key *key = setup->key;
    uint32_t record_bytes =
        key->interpolates && !setup->chunk ? 4 * ir_slot_set_rank(&key->kernel.slots, IR_SLOT_COUNT) : 0;
    size_t primitives_at = util_align_up(sizeof(raster_chunk), UTIL_CACHE_LINE_BYTES);
    size_t shapes_at = primitives_at + setup->primitive_bytes;
    size_t vertices_at = shapes_at + setup->shape_count * sizeof(raster_shape);
    size_t entries_at = vertices_at + (size_t)setup->batch->vertex_count * record_bytes;
    size_t runs_at = entries_at + setup->entry_count * sizeof(raster_entry);
    uint8_t *bytes = allocate_chunk(setup, runs_at + setup->run_count * sizeof(raster_run));

    memcpy(bytes + primitives_at, setup->primitives, setup->primitive_bytes);
    memcpy(bytes + shapes_at, setup->shapes, vertices_at - shapes_at);
    if (record_bytes)
        copy_vertices(setup->batch, record_bytes, bytes + vertices_at);
    sort_entries(setup, (raster_entry *)(bytes + entries_at), (raster_run *)(bytes + runs_at));

    raster_chunk *chunk = (raster_chunk *)bytes;
    *chunk = (raster_chunk){
        .draw = setup->draw,
        .min_depth = setup->min_depth,
        .max_depth = setup->max_depth,
        .primitives = bytes + primitives_at,
        .vertices = setup->chunk ? setup->chunk->vertices : bytes + vertices_at,
        .shapes = (const raster_shape *)(bytes + shapes_at),
        .entries = (const raster_entry *)(bytes + entries_at),
        .runs = (const raster_run *)(bytes + runs_at),
        .run_count = setup->run_count,
        .primitive_bytes = setup->primitive_bytes,
        .record_bytes = setup->chunk ? setup->chunk->record_bytes : record_bytes,
        .small_packing = choose_small_packing(setup),
        .bounds = setup->touched,
        .pixels = setup->pixels + setup->entry_count,
    };
    if (setup->chunk)
        setup->last_chunk->next = chunk;
    else
        setup->chunk = chunk;
    setup->last_chunk = chunk;
    setup->packed_bin_bytes = raster_bin_bytes(setup);
    setup->primitive_bytes = setup->shape_count = setup->entry_count = setup->run_count = 0;
}
