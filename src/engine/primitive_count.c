/* Counts the primitives that leave the geometry stages, and clipping. Set-up drops primitives for many reasons at once,
 * and against a guard band, so what clipping leaves is worked out here, and only while a query wants it. */
#include "engine/stages.h"

enum { PLANES_OF_VOLUME = 6 };

static uint32_t outside_volume(const raster_state *state, const float position[4]) {
    uint32_t outside = 0;
    float w = position[3];
    for (uint32_t axis = 0; axis < (state->depth_clamp ? 2 : 3); axis++) {
        float low = axis == 2 && state->depth_zero_to_one ? 0 : -w;
        outside |= (uint32_t) !(position[axis] >= low) << 2 * axis;
        outside |= (uint32_t) !(position[axis] <= w) << (2 * axis + 1);
    }
    return outside;
}

/* A bit for each plane that the vertex is outside of. Records hold only the distances that apply, and those that the
 * fragment shader reads. */
static uint32_t outside_planes(const raster_draw *draw, const engine_shaded *shaded, size_t vertex) {
    const ir_slot_set *slots = raster_pipeline_slots(draw->pipeline);
    const float *record = (const float *)(shaded->vertices.records + vertex * shaded->record_bytes);
    uint64_t applied = (uint64_t)draw->state->clip_distances << IR_SLOT_CLIP_DISTANCE | UINT64_C(0xff)
                                                                                            << IR_SLOT_CULL_DISTANCE;
    uint32_t outside = outside_volume(draw->state, shaded->vertices.positions[vertex]);
    UTIL_FOR_EACH_BIT(slot, slots->words[0] & applied) {
        if (record[ir_slot_set_rank(slots, slot)] < 0)
            outside |= 1u << (PLANES_OF_VOLUME + slot - IR_SLOT_CLIP_DISTANCE);
    }
    return outside;
}

/* Those that are neither culled by their distances nor wholly outside one plane. */
static uint32_t count_unclipped(const raster_draw *draw, const engine_shaded *shaded,
                                const engine_primitives *primitives) {
    uint32_t count = 0;
    for (uint32_t primitive = 0; primitive < primitives->count; primitive++) {
        uint32_t outside = UINT32_MAX;
        for (uint32_t corner = 0; outside && corner < primitives->corner_count; corner++)
            outside &= outside_planes(draw, shaded, primitives->corners[corner][primitive]);
        count += !outside;
    }
    return count;
}

void engine_count_primitives(const engine_piece_run *run, const engine_shaded *shaded, const engine_primitives *streams,
                             uint32_t stream_count) {
    const engine_draw_state *state = run->state;
    for (uint32_t stream = 0; !state->pipeline->stages[IR_STAGE_MESH] && stream < stream_count; stream++)
        state->counters->generated[stream] += streams[stream].count;
    if (!state->raster.pipeline)
        return;
    engine_count(run, ENGINE_QUERY_CLIPPING_INPUTS, streams[0].count);
    if (engine_find_total(state->counters, ENGINE_QUERY_CLIPPING_OUTPUTS))
        engine_count(run, ENGINE_QUERY_CLIPPING_OUTPUTS, count_unclipped(&state->raster, shaded, &streams[0]));
}
