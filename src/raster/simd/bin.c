/* Binning: enters primitives in tiles, and packs the result into a chunk. */
#include "raster/simd/edge.h"
#include "raster/simd/group.h"

enum { MOST_GROUP_ENTRIES = SIMD_LANES * RASTER_MOST_WINDOWS };

static void reserve_entries(raster_setup *setup, size_t more) {
    size_t count = setup->entry_count + more;
    setup->entries = raster_reserve(setup->worker, RASTER_SCRATCH_ENTRIES, count * sizeof *setup->entries);
}

void raster_reserve_group(raster_setup *setup) {
    size_t primitive_bytes = setup->primitive_bytes + (SIMD_LANES + 1) * sizeof(kernel_primitive);
    size_t shape_bytes = (setup->shape_count + MOST_GROUP_ENTRIES + 1) * sizeof(raster_shape);
    setup->primitives = raster_reserve(setup->worker, RASTER_SCRATCH_PRIMITIVES, primitive_bytes);
    setup->shapes = raster_reserve(setup->worker, RASTER_SCRATCH_SHAPES, shape_bytes);
    reserve_entries(setup, MOST_GROUP_ENTRIES);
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
    reserve_entries(setup, (size_t)tile_count + MOST_GROUP_ENTRIES);

    bool is_worth_testing = tile_count > 2;
    raster_edge edges[RASTER_MAX_EDGES];
    raster_shape_edges(shape, is_worth_testing ? entry.primitive & RASTER_KIND_MASK : RASTER_BOX, edges);
    for (int32_t row = tiles.y0; row < tiles.y1; row++)
        for (int32_t column = tiles.x0; column < tiles.x1; column++)
            if (!is_worth_testing || !misses_tile(edges, column, row))
                raster_bin_in_tile(setup, entry, layer_tile + (uint32_t)row * setup->tiles_across + (uint32_t)column);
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

void raster_pack_chunk(raster_setup *setup) {
    if (!setup->entry_count)
        return;
    const raster_pipeline_key *key = setup->key;
    uint32_t record_bytes =
        key->interpolates && !setup->chunk ? 4 * ir_slot_set_rank(&key->kernel.slots, IR_SLOT_COUNT) : 0;
    size_t primitives_at = util_align_up(sizeof(raster_chunk), 32);
    size_t shapes_at = primitives_at + setup->primitive_bytes;
    size_t vertices_at = shapes_at + setup->shape_count * sizeof(raster_shape);
    size_t entries_at = vertices_at + (size_t)setup->batch->vertex_count * record_bytes;
    size_t runs_at = entries_at + setup->entry_count * sizeof(raster_entry);
    uint8_t *bytes = setup->allocator.allocate(setup->allocator.owner, runs_at + setup->run_count * sizeof(raster_run));
    if (!bytes)
        raster_out_of_memory(setup->worker);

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
        .bounds = setup->touched,
        .pixels = setup->pixels + setup->entry_count,
    };
    if (setup->chunk)
        setup->last_chunk->next = chunk;
    else
        setup->chunk = chunk;
    setup->last_chunk = chunk;
    setup->primitive_bytes = setup->shape_count = setup->entry_count = setup->run_count = 0;
}
