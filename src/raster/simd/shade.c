/* Hands a list of fragments to its kernel. */
#include "raster/simd/tile.h"
#include "util/profile.h"

#include <stdatomic.h>

static kernel_fragment_job describe_job(const raster_tile *tile, const raster_list *list) {
    const raster_draw *draw = list->chunk->draw;
    const raster_state *state = draw->state;
    const kernel_fragment_key *key = &draw->pipeline->key.kernel;
    kernel_fragment_job job = {
        .primitives = list->chunk->primitives + list->primitive,
        .vertices = list->chunk->vertices,
        .tile = tile->planes,
        .resources = draw->resources,
        .sample_offsets = raster_sample_offsets(key->multisample ? key->samples : 1),
        .min_depth = list->chunk->min_depth,
        .max_depth = list->chunk->max_depth,
        .tile_x = (float)tile->x,
        .tile_y = (float)tile->y,
        .framebuffer_height = (float)tile->framebuffer->height,
    };
    for (int face = 0; face < 2; face++) {
        job.stencil_reference[face] = state->stencil_reference[face];
        job.stencil_read_mask[face] = state->stencil_read_mask[face];
        job.stencil_write_mask[face] = state->stencil_write_mask[face];
    }
    memcpy(job.blend_constant, state->blend_constant, sizeof job.blend_constant);
    return job;
}

/* Helper lanes do not count. */
static uint32_t count_invocations(const kernel_fragment_key *key, const uint32_t *fragments, uint32_t count) {
    uint32_t total = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t covered = fragments[i] & kernel_coverage_bits(key->samples);
        total += key->per_sample ? (uint32_t)__builtin_popcount(covered) : covered != 0;
    }
    return total;
}

void raster_shade(const raster_tile *tile, const raster_list *list, const uint32_t *fragments,
                  const uint32_t *primitive_offsets, uint32_t count) {
    if (!count || kernel_is_abandoned(&list->chunk->draw->resources->watch))
        return;
    const raster_draw *draw = list->chunk->draw;
    const kernel_fragment_key *key = &draw->pipeline->key.kernel;
    UTIL_CHARGE_TO(draw->tag, IR_STAGE_FRAGMENT);
    const jit_code *code = raster_pipeline_code(draw->pipeline, list->packing);
    if (!code)
        raster_out_of_memory(tile->worker);

    kernel_fragment_job job = describe_job(tile, list);
    job.fragments = fragments;
    job.primitive_offsets = primitive_offsets;
    job.count = count;
    uint32_t passed[KERNEL_WIDE_LANES] = {0};
    for (; job.sample < (key->per_sample ? key->samples : 1u); job.sample++)
        jit_run(code, &job, passed);

    if (draw->invocations && key->shader.shader_id)
        atomic_fetch_add_explicit(draw->invocations, count_invocations(key, fragments, count), memory_order_relaxed);
    if (!key->rejects || !draw->samples_passed)
        return;
    uint32_t total = 0;
    for (int lane = 0; lane < KERNEL_WIDE_LANES; lane++)
        total += passed[lane];
    atomic_fetch_add_explicit(draw->samples_passed, total, memory_order_relaxed);
}
