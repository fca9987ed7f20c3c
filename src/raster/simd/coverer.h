/* raster/simd/coverer.h: what happens to a block of samples once it is known which are inside the primitive: the depth
 * test, the owners and the queue. No branch depends on what is covered. It is all compiled once for each method. */
#pragma once

#include "raster/simd/scan.h"
#include "raster/simd/tile.h"

#include <stdatomic.h>

typedef enum {
    RASTER_NO_DEPTH,
    RASTER_TESTS_DEPTH,
    /* Where no depth needs clamping and nobody asks which samples pass, testing and writing are one instruction. */
    RASTER_KEEPS_LEAST_DEPTH,
    RASTER_KEEPS_GREATEST_DEPTH,
} raster_depth_method;

typedef struct {
    bool queues;
    kernel_packing packing;
    raster_depth_method depth;
    bool has_samples; /* more than one */
    bool is_inside;   /* the shape covers the whole tile */
} raster_method;

typedef struct {
    raster_tile *tile;
    const raster_chunk *chunk;
    const raster_pipeline_key *key;
    int32_t *depth, *owners;
    uint32_t *fragments, *primitive_offsets;
    size_t count;
    int32_t first_owner;
    bool writes_depth, tracks_owners;
    uint32_t samples; /* a bit for each that may be covered */
    const raster_sample_offset *sample_offsets;

    simd_f32 min_depth, max_depth, depth_scale;
    bool depth_is_float;
    simd_i32 compare_bias, compare_limit;

    simd_i32 passed;
    simd_i32 latest_displaced; /* of the owners that have lost a sample */
} raster_coverer;

/* What stays the same over a primitive. */
typedef struct {
    simd_i32 offset, owner;
    const kernel_primitive *record;
} raster_primitive_lanes;

/* The differences from the stored depth that pass form one range, which for "not equal" wraps around. So every
 * comparison is one addition and one signed test. */
UTIL_INLINE void raster_prepare_compare(raster_coverer *c, kernel_compare compare) {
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

UTIL_INLINE raster_coverer raster_begin_covering(raster_tile *tile, const raster_chunk *chunk, kernel_packing packing) {
    const raster_pipeline_key *key = &chunk->draw->pipeline->key;
    raster_coverer c;
    c.tile = tile;
    c.chunk = chunk;
    c.key = key;
    c.depth = (int32_t *)tile->planes + (size_t)KERNEL_DEPTH_PLANES * key->kernel.samples * KERNEL_PLANE_PIXELS;
    c.owners = tile->owners;
    c.fragments = tile->fragments;
    c.primitive_offsets = tile->primitive_offsets;
    c.count = tile->count;
    c.first_owner = tile->worker->next_owner;
    c.writes_depth = key->depth_write;
    c.tracks_owners = raster_tracks_owners(key, packing) && !tile->has_one_entry;
    c.samples = raster_enabled_samples(&key->kernel, chunk->draw->state);
    c.sample_offsets = raster_sample_offsets(key->kernel.multisample ? key->kernel.samples : 1);

    c.min_depth = simd_float(chunk->min_depth);
    c.max_depth = simd_float(chunk->max_depth);
    c.depth_is_float = key->kernel.depth_bits == 32;
    c.depth_scale = simd_float(key->kernel.depth_bits == 32 ? 1 : kernel_depth_scale(key->kernel.depth_bits));
    raster_prepare_compare(&c, key->depth_compare);
    c.passed = c.latest_displaced = simd_int(0);
    return c;
}

/* Hands the queue's end and what has been noticed back to the tile. */
UTIL_INLINE void raster_end_covering(const raster_coverer *c) {
    c->tile->count = (uint32_t)c->count;
    c->tile->overlaps |= simd_bits(SIMD_IS(c->latest_displaced, >=, c->tile->first_queued_owner)) != 0;
    _Atomic uint64_t *counter = c->chunk->draw->samples_passed;
    if (!counter || c->key->kernel.rejects)
        return;
    uint64_t passed = 0;
    for (int lane = 0; lane < SIMD_LANES; lane++)
        passed += (uint32_t)c->passed[lane];
    atomic_fetch_add_explicit(counter, passed, memory_order_relaxed);
}

UTIL_INLINE raster_primitive_lanes raster_load_primitive(const raster_coverer *c, raster_entry entry) {
    uint32_t offset = entry.primitive & ~(uint32_t)RASTER_ENTRY_FLAGS;
    simd_i32 offsets = simd_int((int32_t)offset);
    return (raster_primitive_lanes){offsets, offsets + c->first_owner,
                                    (const kernel_primitive *)(c->chunk->primitives + offset)};
}

/* The distance of pixels from a primitive's origin. It is exact, so it may be stepped. */
UTIL_INLINE simd_f32 raster_from_origin(simd_i32 positions, float origin) {
    return simd_to_float(positions) - origin;
}

/* From a pixel's centre to a sample. */
UTIL_INLINE float raster_depth_step(const raster_coverer *c, const kernel_primitive *record, uint64_t sample) {
    return record->z_dy * c->sample_offsets[sample][1] + record->z_dx * c->sample_offsets[sample][0];
}

/* As the tile holds it. `z` has been clamped. */
UTIL_INLINE simd_i32 raster_encode_depth(const raster_coverer *c, simd_f32 z) {
    return UTIL_UNLIKELY(c->depth_is_float) ? (simd_i32)z : simd_round(z * c->depth_scale);
}

UTIL_INLINE simd_i32 raster_test_depth(const raster_coverer *c, int32_t *stored_at, simd_i32 covered, simd_f32 z) {
    simd_i32 depth = raster_encode_depth(c, simd_clamp_float(z, c->min_depth, c->max_depth));
    simd_i32 stored = simd_load(stored_at);
    covered &= SIMD_IS(c->compare_limit, >, depth - stored + c->compare_bias);
    if (c->writes_depth)
        simd_store(stored_at, simd_select(covered, depth, stored));
    return covered;
}

/* `at` counts from the first sample's plane. Gives those that pass. */
UTIL_INLINE simd_i32 raster_cover_samples(raster_coverer *c, const raster_primitive_lanes *p, size_t at,
                                          simd_i32 covered, simd_f32 z, raster_method how) {
    if (how.depth == RASTER_KEEPS_GREATEST_DEPTH) {
        simd_store(c->depth + at, simd_max(simd_load(c->depth + at), raster_encode_depth(c, z) & covered));
        return covered;
    }
    if (how.depth == RASTER_KEEPS_LEAST_DEPTH) {
        simd_i32 depth = simd_select(covered, raster_encode_depth(c, z), simd_int(INT32_MAX));
        simd_store(c->depth + at, simd_min(simd_load(c->depth + at), depth));
        return covered;
    }
    if (how.depth == RASTER_TESTS_DEPTH)
        covered = raster_test_depth(c, c->depth + at, covered, z);
    c->passed -= covered;
    if (how.queues && c->tracks_owners) {
        simd_i32 previous = simd_load(c->owners + at);
        c->latest_displaced = simd_max(c->latest_displaced, previous & covered);
        simd_store(c->owners + at, simd_select(covered, p->owner, previous));
    }
    return covered;
}

UTIL_INLINE simd_i32 raster_block_fragments(int32_t first_fragment) {
    return RASTER_FRAGMENT(RASTER_BLOCK_X, RASTER_BLOCK_Y, SIMD_LANE_INDEX) + first_fragment;
}

UTIL_INLINE simd_i32 raster_with_coverage(const raster_coverer *c, simd_i32 fragments, simd_i32 coverage) {
    return (fragments & ~(int32_t)kernel_coverage_bits(c->key->kernel.samples)) | coverage;
}

/* For quads and pixels. `covered` is a mask, and `fragments` have their coverage. */
UTIL_INLINE void raster_queue_block(raster_coverer *c, const raster_primitive_lanes *p, simd_i32 fragments,
                                    simd_i32 covered, raster_method how) {
    if (!how.queues)
        return;
    simd_store(c->primitive_offsets + c->count, p->offset);
    if (how.packing == KERNEL_PIXELS)
        c->count = raster_append_pixels(c->fragments, c->count, fragments, simd_bits(covered));
    else
        c->count = raster_append_quads(c->fragments, c->count, fragments, simd_bits(covered));
}
