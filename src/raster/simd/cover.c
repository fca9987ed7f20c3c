/* Covering: finds the samples inside each primitive, tests their depth and queues what is left. */
#include "raster/simd/cover_shape.h"

/* Visits only the rows of quads in which a sample is covered. Gives the coverage of the two rows. */
UTIL_INLINE void cover_window_samples(raster_coverer *c, const raster_primitive_lanes *p, raster_entry entry,
                                      const simd_f32 z[2], simd_i32 coverage[2], raster_method how) {
    const uint8_t *rows = (const uint8_t *)&c->chunk->shapes[entry.window.coverage];
    coverage[0] = coverage[1] = simd_int(0);
    UTIL_FOR_EACH_BIT(index, simd_nonzero_bytes(simd_load(rows))) {
        uint64_t sample = index / 2;
        uint64_t row = index % 2;
        size_t at = RASTER_PIXEL_AT((size_t)entry.window.x, entry.window.y + 2 * row) + sample * KERNEL_PLANE_PIXELS;
        simd_f32 depth = z[row] + raster_depth_step(c, p->record, sample);
        coverage[row] |= raster_cover_samples(c, p, at, simd_mask(rows[index]), depth, how) & 1 << sample;
    }
}

UTIL_INLINE void cover_window(raster_coverer *c, raster_entry entry, raster_method how) {
    raster_primitive_lanes p = raster_load_primitive(c, entry);
    const kernel_primitive *record = p.record;
    simd_f32 along_x = depth_of_columns(c, record, RASTER_BLOCK_X + entry.window.x);
    simd_f32 dy = raster_from_origin(RASTER_BLOCK_Y + (c->tile->y + entry.window.y), record->y);
    simd_f32 z[2] = {record->z + dy * record->z_dy + along_x, record->z + (dy + 2) * record->z_dy + along_x};
    simd_i32 first_row = raster_block_fragments(RASTER_FRAGMENT_AT(entry.window.x, entry.window.y));
    simd_i32 fragments[2] = {first_row, first_row + RASTER_FRAGMENT_AT(0, 2)};
    if (how.has_samples) {
        simd_i32 coverage[2];
        cover_window_samples(c, &p, entry, z, coverage, how);
        for (int row = 0; row < 2; row++)
            raster_queue_block(c, &p, raster_with_coverage(c, fragments[row], coverage[row]),
                               SIMD_IS(coverage[row], >, 0), how);
        return;
    }
    SIMD_UNROLL
    for (size_t row = 0; row < 2; row++) {
        size_t pixel = RASTER_PIXEL_AT((size_t)entry.window.x, entry.window.y + 2 * row);
        simd_i32 covered = raster_cover_samples(c, &p, pixel, simd_mask(entry.window.coverage >> 8 * row), z[row], how);
        raster_queue_block(c, &p, fragments[row] - covered, covered, how);
    }
}

/* Covers entries until one needs another list or the queue is full, and gives the first that is left. */
UTIL_INLINE const raster_entry *cover_entries(raster_tile *tile, const raster_chunk *chunk, const raster_entry *entry,
                                              const raster_entry *end, raster_method how) {
    raster_coverer c = raster_begin_covering(tile, chunk, how.packing);
    uint32_t limit = raster_queue_limit(c.key);
    bool in_spans = how.queues && kernel_packs_spans(how.packing);
    do {
        raster_prefetch_entry(chunk, entry[UTIL_MIN(RASTER_PREFETCHED_ENTRIES, end - entry - 1)]);
        if (!in_spans && (entry->primitive & RASTER_KIND_MASK) == RASTER_WINDOW)
            cover_window(&c, *entry, how);
        else
            raster_cover_shape(&c, *entry, how);
        entry++;
    } while (!in_spans && entry < end && !(how.queues && (entry->primitive & RASTER_IN_SPANS || c.count > limit)));
    raster_end_covering(&c);
    return entry;
}

enum { NO_PACKING = KERNEL_PACKING_COUNT }; /* nothing is queued */

#define METHOD_LIST(X) /* name, packing, tests depth, has samples */ \
    X(count, NO_PACKING, false, false) \
    X(depth, NO_PACKING, true, false) \
    X(pixels, KERNEL_PIXELS, false, false) \
    X(pixels_depth, KERNEL_PIXELS, true, false) \
    X(quads, KERNEL_QUADS, false, false) \
    X(quads_depth, KERNEL_QUADS, true, false) \
    X(spans, KERNEL_SPANS, false, false) \
    X(spans_depth, KERNEL_SPANS, true, false) \
    X(wide_spans, KERNEL_WIDE_SPANS, false, false) \
    X(wide_spans_depth, KERNEL_WIDE_SPANS, true, false) \
    X(sample_count, NO_PACKING, false, true) \
    X(sample_depth, NO_PACKING, true, true) \
    X(sample_quads, KERNEL_QUADS, false, true) \
    X(sample_quads_depth, KERNEL_QUADS, true, true) \
    X(sample_spans, KERNEL_SPANS, false, true) \
    X(sample_spans_depth, KERNEL_SPANS, true, true) \
    X(sample_wide_spans, KERNEL_WIDE_SPANS, false, true) \
    X(sample_wide_spans_depth, KERNEL_WIDE_SPANS, true, true)

typedef const raster_entry *cover_function(raster_tile *tile, const raster_chunk *chunk, const raster_entry *entry,
                                           const raster_entry *end);

#define METHOD_AS_FUNCTION(name, packing, tests_depth, has_samples) \
    static const raster_entry *cover_##name(raster_tile *tile, const raster_chunk *chunk, const raster_entry *entry, \
                                            const raster_entry *end) { \
        raster_method how = {(int)(packing) != NO_PACKING, (kernel_packing)(packing), \
                             (tests_depth) ? RASTER_TESTS_DEPTH : RASTER_NO_DEPTH, has_samples}; \
        return cover_entries(tile, chunk, entry, end, how); \
    }
METHOD_LIST(METHOD_AS_FUNCTION)

static cover_function *choose_method(const raster_pipeline_key *key, uint32_t packing) {
#define METHOD_AS_ENTRY(name, packing, tests_depth, has_samples) [packing][tests_depth][has_samples] = cover_##name,
    static cover_function *const methods[NO_PACKING + 1][2][2] = {METHOD_LIST(METHOD_AS_ENTRY)};
    bool tests_depth = key->depth_write || key->depth_compare != KERNEL_ALWAYS;
    return methods[packing][tests_depth][key->kernel.samples > 1];
}

static kernel_packing choose_spans(const raster_pipeline_key *key, const raster_shape *shape) {
    enum { LEAST_WIDE_SIZE = 2 * RASTER_TILE_SIZE };
    bool is_huge = shape->x1 - shape->x0 >= LEAST_WIDE_SIZE && shape->y1 - shape->y0 >= LEAST_WIDE_SIZE;
    return key->likes_wide_spans && is_huge ? KERNEL_WIDE_SPANS : KERNEL_SPANS;
}

/* The kernel would wait for each of these in turn, since another thread wrote them. Long visits have enough else to do
 * meanwhile. */
static void prefetch_for_shading(const raster_visit *visit) {
    enum { SHORT_VISIT = 40 };
    const raster_chunk *chunk = visit->chunk;
    const kernel_resources *resources = chunk->draw->resources;
    __builtin_prefetch(resources->constants);
    for (size_t offset = 0; resources->textures && offset < offsetof(kernel_texture, levels[4]); offset += 64)
        __builtin_prefetch((const uint8_t *)resources->textures + offset);
    for (uint32_t i = 0; chunk->record_bytes && visit->count <= SHORT_VISIT && i < visit->count; i++) {
        uint32_t offset = chunk->entries[visit->first + i].primitive & ~(uint32_t)RASTER_ENTRY_FLAGS;
        const kernel_primitive *record = (const kernel_primitive *)(chunk->primitives + offset);
        __builtin_prefetch(chunk->vertices + (size_t)record->vertex0 * chunk->record_bytes);
        __builtin_prefetch(chunk->vertices + (size_t)record->vertex2 * chunk->record_bytes);
    }
}

void raster_cover_visit(raster_tile *tile, const raster_visit *visit) {
    const raster_chunk *chunk = visit->chunk;
    const raster_pipeline_key *key = &chunk->draw->pipeline->key;
    const raster_entry *entry = chunk->entries + visit->first;
    const raster_entry *end = entry + visit->count;
    if (!key->shades) {
        choose_method(key, NO_PACKING)(tile, chunk, entry, end);
        return;
    }
    prefetch_for_shading(visit);
    while (entry < end) {
        raster_list list = {.chunk = chunk, .first_owner = tile->worker->next_owner, .packing = chunk->small_packing};
        if (entry->primitive & RASTER_IN_SPANS) {
            list.packing = choose_spans(key, &chunk->shapes[entry->shape]);
            list.primitive = entry->primitive & ~(uint32_t)RASTER_ENTRY_FLAGS;
        }
        raster_begin_list(tile, list);
        entry = choose_method(key, list.packing)(tile, chunk, entry, end);
    }
}
