/* Covering: finds the samples inside each primitive, tests their depth and queues what is left. It works on blocks of
 * two quads, with no branch that depends on what is covered. The loops are compiled once for each `method`. */
#include "raster/simd/edge.h"
#include "raster/simd/tile.h"

#include <stdatomic.h>

#define BLOCK_X ((simd_i32){0, 1, 0, 1, 2, 3, 2, 3})
#define BLOCK_Y ((simd_i32){0, 0, 1, 1, 0, 0, 1, 1})
enum { BLOCK_WIDTH = 4, SPAN_WIDTH = 8, QUAD_ROWS = RASTER_TILE_SIZE / 2 };

#define PIXEL_AT(x, y) ((y)*RASTER_TILE_SIZE + (x)*2) /* of an even x and y */
#define FRAGMENT_AT(x, y, pixel) \
    ((x) * (1 << KERNEL_FRAGMENT_X_SHIFT) + (y) * (1 << KERNEL_FRAGMENT_Y_SHIFT) + \
     (pixel) * (1 << KERNEL_FRAGMENT_PIXEL_SHIFT))

typedef struct {
    bool queues;
    kernel_packing packing; /* KERNEL_SPANS stands for both widths */
    bool tests_depth;
    bool is_general; /* any number of samples and four edges, in place of one and three */
    bool is_inside;  /* the shape covers the whole tile, so nothing but depth is tested */
} method;

typedef struct {
    raster_tile *tile;
    const raster_chunk *chunk;
    const raster_pipeline_key *key;
    int32_t *depth, *owners;
    uint32_t *fragments, *primitive_offsets;
    uint32_t count;
    uint32_t span_lanes;
    int32_t first_owner;
    bool writes_depth, tracks_owners;
    uint32_t samples; /* a bit for each that may be covered */
    const raster_sample_offset *sample_offsets;

    simd_f32 min_depth, max_depth, depth_scale;
    bool depth_is_float;
    simd_i32 compare_bias, compare_limit;

    simd_i32 last_shaded_owner;

    uint64_t passed;
    uint32_t overlaps; /* not zero if a sample was taken from a queued fragment */
} coverer;

/* What stays the same over a primitive. */
typedef struct {
    simd_i32 offset, owner;
    const kernel_primitive *record;
    /* From the pixel's centre to each sample. */
    int32_t edge_steps[RASTER_MAX_EDGES][KERNEL_MAX_SAMPLES];
    float depth_steps[KERNEL_MAX_SAMPLES];
} primitive_lanes;

/* The differences from the stored depth that pass form one range, which for "not equal" wraps around. So every
 * comparison is one addition and one signed test. */
UTIL_INLINE void prepare_compare(coverer *c, kernel_compare compare) {
    uint32_t lowest = compare & KERNEL_LESS ? 0x80000001 : compare & KERNEL_EQUAL ? 0 : 1;
    uint32_t highest = compare & KERNEL_GREATER ? INT32_MAX : compare & KERNEL_EQUAL ? 0 : UINT32_MAX;
    if (compare == KERNEL_NOT_EQUAL) {
        lowest = 1;
        highest = UINT32_MAX;
    }
    uint32_t count = compare == KERNEL_NEVER ? 0 : highest - lowest + 1;
    c->compare_bias = simd_int((int32_t)(0x80000000 - lowest));
    c->compare_limit = simd_int((int32_t)(0x80000000 + count));
}

UTIL_INLINE coverer make_coverer(raster_tile *tile, const raster_chunk *chunk, kernel_packing packing) {
    const raster_pipeline_key *key = &chunk->draw->pipeline->key;
    coverer c;
    c.tile = tile;
    c.chunk = chunk;
    c.key = key;
    c.depth = (int32_t *)tile->planes + (size_t)KERNEL_DEPTH_PLANES * key->kernel.samples * KERNEL_PLANE_PIXELS;
    c.owners = tile->owners;
    c.fragments = tile->fragments;
    c.primitive_offsets = tile->primitive_offsets;
    c.count = tile->count;
    c.span_lanes = packing == KERNEL_SPANS ? kernel_packing_lanes(tile->lists[tile->list_count - 1].packing) : 0;
    c.first_owner = tile->worker->next_owner;
    c.writes_depth = key->depth_write;
    c.tracks_owners = raster_tracks_owners(key, packing);
    c.samples = raster_enabled_samples(&key->kernel, chunk->draw->state);
    c.sample_offsets = raster_sample_offsets(key->kernel.multisample ? key->kernel.samples : 1);

    c.min_depth = simd_float(chunk->min_depth);
    c.max_depth = simd_float(chunk->max_depth);
    c.depth_is_float = key->kernel.depth_bits == 32;
    c.depth_scale = simd_float(key->kernel.depth_bits == 32 ? 1 : kernel_depth_scale(key->kernel.depth_bits));
    prepare_compare(&c, key->depth_compare);
    c.last_shaded_owner = simd_int(tile->first_queued_owner - 1);
    c.passed = c.overlaps = 0;
    return c;
}

/* Hands the queue's end and what has been noticed back to the tile. */
UTIL_INLINE void report(coverer *c) {
    c->tile->count = c->count;
    c->tile->overlaps |= c->overlaps != 0;
    _Atomic uint64_t *counter = c->chunk->draw->samples_passed;
    if (counter && !c->key->kernel.rejects)
        atomic_fetch_add_explicit(counter, c->passed, memory_order_relaxed);
}

UTIL_INLINE simd_i32 test_depth(const coverer *c, int32_t *stored_at, simd_i32 covered, simd_f32 z) {
    z = simd_clamp_float(z, c->min_depth, c->max_depth);
    simd_i32 depth = UTIL_UNLIKELY(c->depth_is_float) ? (simd_i32)z : simd_round(z * c->depth_scale);
    simd_i32 stored = simd_load(stored_at);
    covered &= c->compare_limit > depth - stored + c->compare_bias;
    if (c->writes_depth)
        simd_store(stored_at, simd_select(covered, depth, stored));
    return covered;
}

/* `at` counts from the first sample's plane. Gives those that pass. */
UTIL_INLINE simd_i32 cover_samples(coverer *c, const primitive_lanes *p, ptrdiff_t at, simd_i32 covered, simd_f32 z,
                                   method how) {
    if (how.tests_depth)
        covered = test_depth(c, c->depth + at, covered, z);
    c->passed += (uint32_t)__builtin_popcount(simd_bits(covered));
    if (how.queues && c->tracks_owners) {
        simd_i32 previous = simd_load(c->owners + at);
        c->overlaps |= simd_bits((previous > c->last_shaded_owner) & covered);
        simd_store(c->owners + at, simd_select(covered, p->owner, previous));
    }
    return covered;
}

/* `covered` is a mask, and `fragments` have their coverage. */
UTIL_INLINE void queue_block(coverer *c, const primitive_lanes *p, simd_i32 fragments, simd_i32 covered, method how) {
    if (!how.queues)
        return;
    simd_store(c->primitive_offsets + c->count, p->offset);
    if (how.packing == KERNEL_PIXELS)
        c->count = raster_append_pixels(c->fragments, c->count, fragments, simd_bits(covered));
    else
        c->count = raster_append_quads(c->fragments, c->count, fragments, simd_bits(covered));
}

UTIL_INLINE simd_i32 block_fragments(int32_t x, int32_t y) {
    return FRAGMENT_AT(BLOCK_X, BLOCK_Y, SIMD_LANE_INDEX) + FRAGMENT_AT(x, y, PIXEL_AT(x, y));
}

UTIL_INLINE simd_i32 with_coverage(const coverer *c, simd_i32 fragments, simd_i32 coverage) {
    return (fragments & ~(int32_t)kernel_coverage_bits(c->key->kernel.samples)) | coverage;
}

/* The distance of a block's pixels from the primitive's origin. It is exact, so it may be stepped. */
UTIL_INLINE simd_f32 from_origin(simd_i32 block_offsets, int32_t block_position, float origin) {
    return simd_to_float(block_offsets + block_position) - origin;
}

UTIL_INLINE void load_primitive(const coverer *c, raster_entry entry, primitive_lanes *p) {
    uint32_t offset = entry.primitive & ~(uint32_t)RASTER_ENTRY_FLAGS;
    p->offset = simd_int((int32_t)offset);
    p->owner = p->offset + c->first_owner;
    p->record = (const kernel_primitive *)(c->chunk->primitives + offset);
}

UTIL_INLINE float depth_step(const coverer *c, const kernel_primitive *record, uint64_t sample) {
    return record->z_dy * c->sample_offsets[sample][1] + record->z_dx * c->sample_offsets[sample][0];
}

/* Visits only the rows of quads in which a sample is covered. Gives the coverage of the two rows. */
UTIL_INLINE void cover_window_samples(coverer *c, const primitive_lanes *p, raster_entry entry, const simd_f32 z[2],
                                      simd_i32 coverage[2], method how) {
    const uint8_t *rows = (const uint8_t *)&c->chunk->shapes[entry.window.coverage];
    coverage[0] = coverage[1] = simd_int(0);
    UTIL_FOR_EACH_BIT(index, simd_nonzero_bytes(simd_load(rows))) {
        uint64_t sample = index / 2;
        uint64_t row = index % 2;
        ptrdiff_t at = (ptrdiff_t)(PIXEL_AT(entry.window.x, entry.window.y + 2 * row) + sample * KERNEL_PLANE_PIXELS);
        simd_f32 depth = z[row] + depth_step(c, p->record, sample);
        coverage[row] |= cover_samples(c, p, at, simd_mask(rows[index]), depth, how) & 1 << sample;
    }
}

UTIL_INLINE void cover_window(coverer *c, raster_entry entry, method how) {
    primitive_lanes p;
    load_primitive(c, entry, &p);
    const kernel_primitive *record = p.record;
    simd_f32 along_x = from_origin(BLOCK_X, c->tile->x + entry.window.x, record->x) * record->z_dx;
    simd_f32 dy = from_origin(BLOCK_Y, c->tile->y + entry.window.y, record->y);
    simd_f32 z[2] = {record->z + dy * record->z_dy + along_x, record->z + (dy + 2) * record->z_dy + along_x};
    simd_i32 first_row = block_fragments(entry.window.x, entry.window.y);
    simd_i32 fragments[2] = {first_row, first_row + FRAGMENT_AT(0, 2, PIXEL_AT(0, 2))};
    if (how.is_general && c->key->kernel.samples > 1) {
        simd_i32 coverage[2];
        cover_window_samples(c, &p, entry, z, coverage, how);
        for (int row = 0; row < 2; row++)
            queue_block(c, &p, with_coverage(c, fragments[row], coverage[row]), coverage[row] > 0, how);
        return;
    }
    SIMD_UNROLL
    for (int row = 0; row < 2; row++) {
        ptrdiff_t pixel = PIXEL_AT(entry.window.x, entry.window.y + 2 * row);
        simd_i32 covered = cover_samples(c, &p, pixel, simd_mask(entry.window.coverage >> 8 * row), z[row], how);
        queue_block(c, &p, fragments[row] - covered, covered, how);
    }
}

/* A shape within the tile. An edge's value here is in units of a pixel's step, from the tile's corner. */
typedef struct {
    util_rect bounds;
    int32_t a[RASTER_MAX_EDGES], b[RASTER_MAX_EDGES], c[RASTER_MAX_EDGES];
} local_shape;

/* For the sample at (sx, sy) sixteenths of a pixel, the value before it is divided by 256 gains 16 (a sx + b sy). */
UTIL_INLINE void step_edge_to_samples(const coverer *c, raster_edge edge, int64_t at_corner, int32_t *steps) {
    int32_t remainder = (int32_t)(at_corner & (RASTER_SUBPIXELS - 1)) >> 4;
    for (uint32_t first = 0; first < c->key->kernel.samples; first += SIMD_LANES) {
        const raster_sample_offset *offsets = c->sample_offsets + first;
        simd_i32 pairs[2] = {simd_load_halves(offsets, offsets + 4), simd_load_halves(offsets + 2, offsets + 6)};
        simd_i32 sx = simd_round((simd_f32)SIMD_SHUFFLE(pairs[0], pairs[1], 0, 2, 8, 10, 4, 6, 12, 14) * 16);
        simd_i32 sy = simd_round((simd_f32)SIMD_SHUFFLE(pairs[0], pairs[1], 1, 3, 9, 11, 5, 7, 13, 15) * 16);
        simd_store(steps + first, (remainder + edge.a * sx + edge.b * sy) >> 4);
    }
}

/* Dividing by 256 and rounding down keeps the sign at every pixel centre. A value too large to fit cannot change sign
 * within the tile, so it is clamped. */
UTIL_INLINE local_shape localize(const coverer *c, raster_entry entry, primitive_lanes *p, method how) {
    const raster_shape *shape = &c->chunk->shapes[entry.shape];
    int32_t x = c->tile->x;
    int32_t y = c->tile->y;
    util_rect bounds = {shape->x0 - x, shape->y0 - y, shape->x1 - x, shape->y1 - y};
    local_shape local = {0};
    local.bounds = util_rect_intersect(bounds, (util_rect){0, 0, RASTER_TILE_SIZE, RASTER_TILE_SIZE});
    raster_edge edges[RASTER_MAX_EDGES];
    raster_shape_edges(shape, entry.primitive & RASTER_KIND_MASK, edges);
    SIMD_UNROLL
    for (int edge = 0; edge < 3 + how.is_general; edge++) {
        int64_t at_corner = raster_edge_at(edges[edge], x, y);
        local.a[edge] = edges[edge].a;
        local.b[edge] = edges[edge].b;
        local.c[edge] = (int32_t)UTIL_CLAMP(at_corner >> RASTER_SUBPIXEL_BITS, -(1 << 30), 1 << 30);
        if (how.is_general)
            step_edge_to_samples(c, edges[edge], at_corner, p->edge_steps[edge]);
    }
    for (uint32_t sample = 0; how.is_general && sample < c->key->kernel.samples; sample++)
        p->depth_steps[sample] = depth_step(c, p->record, sample);
    return local;
}

/* For each row of quads, the columns worth visiting; never too few. */
typedef struct {
    int32_t first[QUAD_ROWS + SIMD_LANES], end[QUAD_ROWS + SIMD_LANES];
} row_ranges;

static void find_row_ranges(const local_shape *shape, int edge_count, float sample_reach, row_ranges *ranges) {
    for (int32_t row = shape->bounds.y0 / 2; row * 2 < shape->bounds.y1; row += SIMD_LANES) {
        simd_f32 first = simd_float((float)shape->bounds.x0);
        simd_f32 end = simd_float((float)shape->bounds.x1);
        for (int edge = 0; edge < edge_count; edge++) {
            int32_t a = shape->a[edge];
            int32_t b = shape->b[edge];
            /* In whichever of the quad's two rows reaches farther in. */
            simd_i32 at_column_0 = shape->c[edge] + b * ((SIMD_LANE_INDEX + row) * 2 + (b > 0));
            simd_f32 inside_by = simd_to_float(at_column_0 + (sample_reach ? UTIL_MAX(b, -b) / 2 + 1 : 0));
            simd_f32 crossing = inside_by * (-1.0f / (float)(a ? a : 1));
            first = simd_select_float(simd_int(-(a > 0)), simd_max_float(first, crossing - sample_reach), first);
            end = simd_select_float(simd_int(-(a < 0)), simd_min_float(end, crossing + sample_reach + 1), end);
        }
        /* Inward, but leaving a tenth of a pixel for the floats' error. */
        simd_f32 last_column = simd_float(RASTER_TILE_SIZE);
        simd_store(ranges->first + row, simd_round(simd_min_float(first, last_column) + 0.4f) & ~1);
        simd_store(ranges->end + row, simd_round(simd_max_float(end, simd_float(0)) - 0.4f));
    }
}

/* The values of a block, as it moves along a row. */
typedef struct {
    simd_i32 edges[RASTER_MAX_EDGES];
    simd_i32 x, outside_rows;
    simd_f32 dx, z_of_row;
    simd_i32 fragments;
    ptrdiff_t pixel;
} block_lanes;

UTIL_INLINE block_lanes start_row(const coverer *c, const primitive_lanes *p, const local_shape *shape, int32_t x,
                                  int32_t y, method how) {
    block_lanes block;
    simd_i32 rows = BLOCK_Y + y;
    block.x = BLOCK_X + x;
    block.outside_rows = (rows - shape->bounds.y0) | (shape->bounds.y1 - 1 - rows);
    SIMD_UNROLL
    for (int edge = 0; edge < 3 + how.is_general; edge++)
        block.edges[edge] = shape->a[edge] * block.x + shape->b[edge] * rows + shape->c[edge];
    block.dx = from_origin(block.x, c->tile->x, p->record->x);
    block.z_of_row = p->record->z + from_origin(rows, c->tile->y, p->record->y) * p->record->z_dy;
    block.fragments = block_fragments(x, y);
    block.pixel = PIXEL_AT(x, y);
    return block;
}

UTIL_INLINE simd_i32 cover_each_sample(coverer *c, const primitive_lanes *p, const block_lanes *block, simd_i32 outside,
                                       simd_f32 z, method how) {
    simd_i32 coverage = {0};
    UTIL_FOR_EACH_BIT(sample, c->samples) {
        simd_i32 sample_outside = outside;
        SIMD_UNROLL
        for (int edge = 0; edge < RASTER_MAX_EDGES; edge++)
            sample_outside |= block->edges[edge] + p->edge_steps[edge][sample];
        if (how.is_inside)
            sample_outside = outside;
        ptrdiff_t at = block->pixel + (ptrdiff_t)sample * KERNEL_PLANE_PIXELS;
        coverage |= cover_samples(c, p, at, sample_outside > -1, z + p->depth_steps[sample], how) & 1 << sample;
    }
    return coverage;
}

/* Covers a block and steps to the next. Gives its fragments, and in `covered` the mask of those that have a sample. */
UTIL_INLINE simd_i32 cover_block(coverer *c, const primitive_lanes *p, const local_shape *shape, block_lanes *block,
                                 simd_i32 *covered, method how) {
    simd_i32 outside = block->outside_rows | (block->x - shape->bounds.x0) | (shape->bounds.x1 - 1 - block->x);
    if (how.is_inside)
        outside = simd_int(0);
    simd_f32 z = block->z_of_row + block->dx * p->record->z_dx;
    simd_i32 fragments;
    if (how.is_general) {
        simd_i32 coverage = cover_each_sample(c, p, block, outside, z, how);
        *covered = coverage > 0;
        fragments = with_coverage(c, block->fragments, coverage);
    } else {
        if (!how.is_inside)
            outside |= block->edges[0] | block->edges[1] | block->edges[2];
        *covered = cover_samples(c, p, block->pixel, outside > -1, z, how);
        fragments = block->fragments - *covered;
    }
    SIMD_UNROLL
    for (int edge = 0; edge < 3 + how.is_general; edge++)
        block->edges[edge] += shape->a[edge] * BLOCK_WIDTH;
    block->x += BLOCK_WIDTH;
    block->dx += (float)BLOCK_WIDTH;
    block->fragments += FRAGMENT_AT(BLOCK_WIDTH, 0, PIXEL_AT(BLOCK_WIDTH, 0));
    block->pixel += PIXEL_AT(BLOCK_WIDTH, 0);
    return fragments;
}

UTIL_INLINE void cover_row(coverer *c, const primitive_lanes *p, const local_shape *shape, int32_t x, int32_t end,
                           int32_t y, method how) {
    block_lanes block = start_row(c, p, shape, x, y, how);
    simd_i32 covered;
    if (how.packing != KERNEL_SPANS) {
        for (; x < end; x += BLOCK_WIDTH) {
            simd_i32 fragments = cover_block(c, p, shape, &block, &covered, how);
            queue_block(c, p, fragments, covered, how);
        }
        return;
    }
    while (x < end) {
        simd_i32 any = {0};
        for (uint32_t lane = 0; lane < c->span_lanes; lane += SIMD_LANES, x += BLOCK_WIDTH) {
            simd_store(c->fragments + c->count + lane, cover_block(c, p, shape, &block, &covered, how));
            any |= covered;
        }
        c->count += simd_bits(any) ? c->span_lanes : 0;
    }
}

/* Tests, for each edge, the corner of the tile that is nearest to it, one pixel farther out for the samples' sake. */
UTIL_INLINE bool covers_tile(const local_shape *shape, method how) {
    const util_rect *bounds = &shape->bounds;
    if ((bounds->x1 - bounds->x0) + (bounds->y1 - bounds->y0) != 2 * RASTER_TILE_SIZE)
        return false;
    bool covers = true;
    SIMD_UNROLL
    for (int edge = 0; edge < 3 + how.is_general; edge++) {
        int64_t x = shape->a[edge] > 0 ? -1 : RASTER_TILE_SIZE;
        int64_t y = shape->b[edge] > 0 ? -1 : RASTER_TILE_SIZE;
        covers &= shape->c[edge] + shape->a[edge] * x + shape->b[edge] * y >= 0;
    }
    return covers;
}

UTIL_INLINE void cover_shape(coverer *c, raster_entry entry, method how) {
    enum { WIDEST_WITHOUT_RANGES = 12 };
    primitive_lanes p;
    load_primitive(c, entry, &p);
    const kernel_primitive depth_plane = {p.record->z, p.record->z_dx, p.record->z_dy, .x = p.record->x,
                                          .y = p.record->y};
    p.record = &depth_plane; /* a copy, which stores to the tile cannot alias */
    local_shape shape = localize(c, entry, &p, how);

    bool may_be_large = !how.queues || how.packing == KERNEL_SPANS;
    if (may_be_large && covers_tile(&shape, how)) {
        how.is_inside = true;
        for (int32_t y = 0; y < RASTER_TILE_SIZE; y += 2)
            cover_row(c, &p, &shape, 0, RASTER_TILE_SIZE, y, how);
        return;
    }
    int32_t first = shape.bounds.x0 & ~1;
    int32_t end = shape.bounds.x1;
    bool has_ranges = end - first > (how.is_general ? SPAN_WIDTH : WIDEST_WITHOUT_RANGES);
    row_ranges ranges;
    if (has_ranges) {
        local_shape copy = shape;
        find_row_ranges(&copy, 3 + how.is_general, how.is_general ? 0.5f : 0, &ranges);
    }
    for (int32_t row = shape.bounds.y0 / 2; row * 2 < shape.bounds.y1; row++) {
        if (has_ranges) {
            first = ranges.first[row];
            end = ranges.end[row];
        }
        cover_row(c, &p, &shape, first, end, row * 2, how);
    }
}

/* Covers entries until one needs another list or the queue is full, and gives the first that is left. */
UTIL_INLINE const raster_entry *cover_entries(raster_tile *tile, const raster_chunk *chunk, const raster_entry *entry,
                                              const raster_entry *end, method how) {
    coverer c = make_coverer(tile, chunk, how.packing);
    uint32_t limit = raster_queue_limit(c.key);
    bool in_spans = how.queues && how.packing == KERNEL_SPANS;
    do {
        if (!in_spans && (entry->primitive & RASTER_KIND_MASK) == RASTER_WINDOW)
            cover_window(&c, *entry, how);
        else
            cover_shape(&c, *entry, how);
        entry++;
    } while (!in_spans && entry < end && !(how.queues && (entry->primitive & RASTER_IN_SPANS || c.count > limit)));
    report(&c);
    return entry;
}

#define METHOD_LIST(X) /* name, packing (or none), tests depth */ \
    X(depth, KERNEL_PACKING_COUNT, true) \
    X(pixels, KERNEL_PIXELS, false) \
    X(pixels_depth, KERNEL_PIXELS, true) \
    X(quads, KERNEL_QUADS, false) \
    X(quads_depth, KERNEL_QUADS, true) \
    X(spans, KERNEL_SPANS, false) \
    X(spans_depth, KERNEL_SPANS, true)

typedef const raster_entry *cover_function(raster_tile *tile, const raster_chunk *chunk, const raster_entry *entry,
                                           const raster_entry *end);

#define METHOD_AS_FUNCTION(name, packing, tests_depth) \
    static const raster_entry *cover_##name(raster_tile *tile, const raster_chunk *chunk, const raster_entry *entry, \
                                            const raster_entry *end) { \
        return cover_entries(tile, chunk, entry, end, \
                             (method){(packing) != KERNEL_PACKING_COUNT, packing, tests_depth}); \
    }
METHOD_LIST(METHOD_AS_FUNCTION)

/* A packing of KERNEL_PACKING_COUNT queues nothing. */
static const raster_entry *cover_list(raster_tile *tile, const raster_chunk *chunk, const raster_entry *entry,
                                      const raster_entry *end, kernel_packing packing) {
#define METHOD_AS_ENTRY(name, packing, tests_depth) [packing][tests_depth] = cover_##name,
    static cover_function *const methods[KERNEL_PACKING_COUNT + 1][2] = {METHOD_LIST(METHOD_AS_ENTRY)};
    const raster_pipeline_key *key = &chunk->draw->pipeline->key;
    bool tests_depth = key->depth_write || key->depth_compare != KERNEL_ALWAYS;
    if (key->kernel.samples == 1 && !key->kernel.antialias && methods[packing][tests_depth])
        return methods[packing][tests_depth](tile, chunk, entry, end);
    return cover_entries(tile, chunk, entry, end,
                         (method){packing != KERNEL_PACKING_COUNT, packing, tests_depth, true});
}

static kernel_packing choose_spans(const raster_pipeline_key *key, const raster_shape *shape) {
    enum { LEAST_WIDE_SIZE = 2 * RASTER_TILE_SIZE };
    bool is_huge = shape->x1 - shape->x0 >= LEAST_WIDE_SIZE && shape->y1 - shape->y0 >= LEAST_WIDE_SIZE;
    return key->likes_wide_spans && is_huge ? KERNEL_WIDE_SPANS : KERNEL_SPANS;
}

void raster_cover_visit(raster_tile *tile, const raster_visit *visit) {
    const raster_chunk *chunk = visit->chunk;
    const raster_pipeline_key *key = &chunk->draw->pipeline->key;
    const raster_entry *entry = chunk->entries + visit->first;
    const raster_entry *end = entry + visit->count;
    if (!key->shades) {
        cover_list(tile, chunk, entry, end, KERNEL_PACKING_COUNT);
        return;
    }
    while (entry < end) {
        raster_list list = {.chunk = chunk, .first_owner = tile->worker->next_owner, .packing = key->small_packing};
        if (entry->primitive & RASTER_IN_SPANS) {
            list.packing = choose_spans(key, &chunk->shapes[entry->shape]);
            list.primitive = entry->primitive & ~(uint32_t)RASTER_ENTRY_FLAGS;
        }
        raster_begin_list(tile, list);
        entry = cover_list(tile, chunk, entry, end, kernel_packs_spans(list.packing) ? KERNEL_SPANS : list.packing);
    }
}
