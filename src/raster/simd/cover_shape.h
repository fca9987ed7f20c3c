/* raster/simd/cover_shape.h: covering a primitive that set-up did not cut into windows. */
#pragma once

#include "raster/simd/coverer.h"

/* A pixel's depth is the sum of its row's and its column's, and a sample's adds its own step. */
typedef struct {
    int32_t rows[RASTER_ROW_LANES], columns[RASTER_COLUMN_LANES]; /* floats */
    float samples[KERNEL_MAX_SAMPLES];
} raster_depth_terms;

UTIL_INLINE simd_f32 depth_of_rows(const raster_coverer *c, const kernel_primitive *record, simd_i32 rows) {
    return record->z + raster_from_origin(rows + c->tile->y, record->y) * record->z_dy;
}

UTIL_INLINE simd_f32 depth_of_columns(const raster_coverer *c, const kernel_primitive *record, simd_i32 columns) {
    return raster_from_origin(columns + c->tile->x, record->x) * record->z_dx;
}

UTIL_INLINE void tabulate_depth(const raster_coverer *c, const kernel_primitive *shared, util_rect bounds,
                                raster_depth_terms *terms) {
    enum { COLUMNS_AT_ONCE = 4 * RASTER_BLOCK_WIDTH };
    /* A copy, which the stores below cannot alias. */
    const kernel_primitive record = {shared->z, shared->z_dx, shared->z_dy, .x = shared->x, .y = shared->y};
    for (int32_t y = bounds.y0 & ~1; y < bounds.y1; y += SIMD_LANES)
        raster_store_rows(terms->rows, y, (simd_i32)depth_of_rows(c, &record, RASTER_ROW_ORDER + y));
    for (int32_t x = bounds.x0 & ~1; x < bounds.x1;) {
        SIMD_UNROLL
        for (int block = 0; block < COLUMNS_AT_ONCE / RASTER_BLOCK_WIDTH; block++, x += RASTER_BLOCK_WIDTH)
            simd_store(terms->columns + (ptrdiff_t)x * 2, (simd_i32)depth_of_columns(c, &record, RASTER_BLOCK_X + x));
    }
}

/* Rounding keeps order, so the depths of all the samples within the bounds lie between the lanes of this: the four
 * corners at their nearest sample, and then at their farthest. */
UTIL_INLINE simd_f32 depth_extremes(const raster_coverer *c, const kernel_primitive *record, util_rect bounds,
                                    const raster_depth_terms *terms, raster_method how) {
    simd_i32 columns = simd_select(-(SIMD_LANE_INDEX & 1), simd_int(bounds.x1 - 1), simd_int(bounds.x0));
    simd_i32 rows = simd_select(-(SIMD_LANE_INDEX & 2), simd_int(bounds.y1 - 1), simd_int(bounds.y0));
    simd_f32 z = depth_of_rows(c, record, rows) + depth_of_columns(c, record, columns);
    if (!how.has_samples)
        return z;
    float reach = 0;
    for (uint32_t sample = 0; sample < c->key->kernel.samples; sample++)
        reach = UTIL_MAX(reach, __builtin_fabsf(terms->samples[sample]));
    return z + simd_select_float(-(SIMD_LANE_INDEX & 4), simd_float(reach), simd_float(-reach));
}

UTIL_INLINE bool passes_lesser(kernel_compare compare) {
    return (compare | KERNEL_EQUAL) == KERNEL_LESS_EQUAL && compare != KERNEL_EQUAL;
}

UTIL_INLINE bool passes_greater(kernel_compare compare) {
    return (compare | KERNEL_EQUAL) == KERNEL_GREATER_EQUAL && compare != KERNEL_EQUAL;
}

/* Coarse depth rejection. Gives the first row in which even the primitive's likeliest depth would pass anywhere.
 * Reading the depths is several times cheaper than covering them, and ends at once where the primitive shows; so there
 * is no hierarchy to keep up to date. */
UTIL_INLINE int32_t skip_hidden_rows(const raster_coverer *c, util_rect bounds, simd_f32 extremes, raster_method how) {
    kernel_compare compare = c->key->depth_compare;
    if ((!passes_lesser(compare) && !passes_greater(compare)) || simd_bits(SIMD_IS(extremes, !=, extremes)))
        return bounds.y0;
    simd_i32 depths = raster_encode_depth(c, simd_clamp_float(extremes, c->min_depth, c->max_depth));
    simd_i32 biased = c->compare_bias + (passes_lesser(compare) ? simd_least(depths) : -simd_least(-depths));
    for (int32_t y = bounds.y0 & ~1; y < bounds.y1; y += 2) {
        simd_i32 best = simd_int(INT32_MAX);
        for (size_t sample = 0; sample < (how.has_samples ? c->key->kernel.samples : 1); sample++) {
            const int32_t *row = c->depth + sample * KERNEL_PLANE_PIXELS + RASTER_PIXEL_AT(0, (ptrdiff_t)y);
            for (ptrdiff_t x = bounds.x0 & -RASTER_BLOCK_WIDTH; x < bounds.x1; x += RASTER_BLOCK_WIDTH)
                best = simd_min(best, biased - simd_load(row + RASTER_PIXEL_AT(x, 0)));
        }
        if (simd_bits(SIMD_IS(c->compare_limit, >, best)))
            return UTIL_MAX(y, bounds.y0);
    }
    return bounds.y1;
}

typedef struct {
    raster_primitive_lanes primitive;
    const raster_scan *scan;
    const raster_depth_terms *terms;
} raster_shape_lanes;

/* The column of each lane of a row of quads. */
extern const int32_t raster_lane_columns[RASTER_COLUMN_LANES];

UTIL_INLINE simd_i32 cover_block_sample(raster_coverer *c, const raster_shape_lanes *s, size_t pixel, size_t block,
                                        uint64_t sample, raster_method how) {
    size_t row = pixel / KERNEL_QUAD_ROW_PIXELS * 4;
    size_t column = pixel % KERNEL_QUAD_ROW_PIXELS + block * SIMD_LANES;
    simd_i32 inside = simd_int(-1);
    if (!how.is_inside) {
        simd_i32 biased = simd_load(raster_lane_columns + column) + simd_load_quad_twice(s->scan->bias[sample] + row);
        inside = SIMD_IS(biased, <, simd_load_quad_twice(s->scan->limit[sample] + row));
    }
    simd_f32 z = {0};
    if (how.depth != RASTER_NO_DEPTH)
        z = (simd_f32)simd_load_quad_twice(s->terms->rows + row) + (simd_f32)simd_load(s->terms->columns + column);
    if (how.depth != RASTER_NO_DEPTH && how.has_samples)
        z += s->terms->samples[sample];
    size_t at = pixel + block * SIMD_LANES + sample * KERNEL_PLANE_PIXELS;
    return raster_cover_samples(c, &s->primitive, at, inside, z, how);
}

/* Gives the block's fragments, and in `covered` the mask of those that have a sample. */
UTIL_INLINE simd_i32 cover_block(raster_coverer *c, const raster_shape_lanes *s, uint32_t step, size_t block,
                                 simd_i32 *covered, raster_method how) {
    size_t pixel = step >> KERNEL_FRAGMENT_PIXEL_SHIFT;
    simd_i32 fragments = raster_block_fragments(RASTER_FRAGMENT_AT((int32_t)block * RASTER_BLOCK_WIDTH, 0));
    fragments += (int32_t)step;
    if (!how.has_samples) {
        *covered = cover_block_sample(c, s, pixel, block, 0, how);
        return fragments - *covered;
    }
    simd_i32 coverage = {0};
    UTIL_FOR_EACH_BIT(sample, c->samples) {
        coverage |= cover_block_sample(c, s, pixel, block, sample, how) & 1 << sample;
    }
    *covered = SIMD_IS(coverage, >, 0);
    return raster_with_coverage(c, fragments, coverage);
}

UTIL_INLINE uint32_t blocks_per_step(raster_method how) {
    if (!how.queues)
        return how.has_samples ? 1 : 2;
    return kernel_packs_spans(how.packing) ? kernel_packing_lanes(how.packing) / SIMD_LANES : 1;
}

UTIL_INLINE void cover_step(raster_coverer *c, const raster_shape_lanes *s, uint32_t step, raster_method how) {
    bool in_spans = how.queues && kernel_packs_spans(how.packing);
    uint32_t blocks = blocks_per_step(how);
    simd_i32 any = {0};
    SIMD_UNROLL
    for (size_t block = 0; block < blocks; block++) {
        simd_i32 covered;
        simd_i32 fragments = cover_block(c, s, step, block, &covered, how);
        if (in_spans)
            simd_store(c->fragments + c->count + block * SIMD_LANES, fragments);
        else
            raster_queue_block(c, &s->primitive, fragments, covered, how);
        any |= covered;
    }
    if (in_spans)
        c->count += (size_t)(simd_bits(any) != 0) * blocks * SIMD_LANES;
}

UTIL_INLINE void cover_steps(raster_coverer *c, const raster_shape_lanes *s, raster_method how) {
    enum { STEPS_PER_PREFETCH = 32 };
    if (!how.is_inside) {
        const uint32_t *end = s->scan->steps + s->scan->step_count;
        for (const uint32_t *step = s->scan->steps; step < end;) {
            raster_prefetch_rows(&c->tile->unfetched);
            for (const uint32_t *pause = UTIL_MIN(step + STEPS_PER_PREFETCH, end); step < pause; step++)
                cover_step(c, s, *step, how);
        }
        return;
    }
    for (uint32_t y = 0; y < RASTER_TILE_SIZE; y += 2)
        for (uint32_t x = 0; x < RASTER_TILE_SIZE; x += blocks_per_step(how) * RASTER_BLOCK_WIDTH)
            cover_step(c, s, RASTER_FRAGMENT_AT(x, y), how);
}

UTIL_INLINE raster_depth_method simplest_depth_method(const raster_coverer *c, simd_f32 extremes) {
    /* Strictly above the least, which leaves out a negative zero. */
    bool is_unclamped = simd_bits(SIMD_IS(extremes, >, c->min_depth) & SIMD_IS(extremes, <=, c->max_depth)) == 0xff;
    if (!is_unclamped || !c->writes_depth || c->chunk->draw->samples_passed)
        return RASTER_TESTS_DEPTH;
    if (passes_lesser(c->key->depth_compare))
        return RASTER_KEEPS_LEAST_DEPTH;
    return passes_greater(c->key->depth_compare) ? RASTER_KEEPS_GREATEST_DEPTH : RASTER_TESTS_DEPTH;
}

/* Each call here is another copy of the loop, with its method constant. */
UTIL_INLINE void cover_by_depth_method(raster_coverer *c, const raster_shape_lanes *s, simd_f32 extremes,
                                       raster_method how) {
    raster_depth_method simplest = how.queues || !how.depth ? how.depth : simplest_depth_method(c, extremes);
    if (simplest == RASTER_KEEPS_LEAST_DEPTH) {
        how.depth = RASTER_KEEPS_LEAST_DEPTH;
        cover_steps(c, s, how);
    } else if (simplest == RASTER_KEEPS_GREATEST_DEPTH) {
        how.depth = RASTER_KEEPS_GREATEST_DEPTH;
        cover_steps(c, s, how);
    } else {
        cover_steps(c, s, how);
    }
}

UTIL_INLINE void raster_cover_shape(raster_coverer *c, raster_entry entry, raster_method how) {
    const raster_shape *shape = &c->chunk->shapes[entry.shape];
    raster_scan scan;
    raster_depth_terms terms;
    raster_shape_lanes s = {raster_load_primitive(c, entry), &scan, &terms};
    raster_local_shape local;
    local.bounds = raster_bounds_in_tile(shape, c->tile->x, c->tile->y);

    bool may_be_large = !how.queues || kernel_packs_spans(how.packing);
    simd_f32 extremes = {0};
    if (how.depth != RASTER_NO_DEPTH) {
        for (uint32_t sample = 0; how.has_samples && sample < c->key->kernel.samples; sample++)
            terms.samples[sample] = raster_depth_step(c, s.primitive.record, sample);
        extremes = depth_extremes(c, s.primitive.record, local.bounds, &terms, how);
        if (entry.primitive & RASTER_IN_SPANS)
            local.bounds.y0 = skip_hidden_rows(c, local.bounds, extremes, how);
        if (local.bounds.y0 == local.bounds.y1)
            return;
        tabulate_depth(c, s.primitive.record, local.bounds, &terms);
    }

    raster_prefetch_rows(&c->tile->unfetched);
    raster_localize_edges(shape, entry.primitive & RASTER_KIND_MASK, c->tile->x, c->tile->y, &local);
    if (may_be_large && raster_covers_tile(&local)) {
        how.is_inside = true;
        cover_by_depth_method(c, &s, extremes, how);
        return;
    }
    if (how.has_samples)
        raster_scan_shape(&local, blocks_per_step(how), c->samples, c->sample_offsets, &scan);
    else
        raster_scan_centers(&local, blocks_per_step(how), &scan);
    cover_by_depth_method(c, &s, extremes, how);
}
