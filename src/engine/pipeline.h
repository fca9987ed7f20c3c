/* engine/pipeline.h: finds or compiles the kernels of a draw's geometry stages. */
#pragma once

#include "engine/piece.h"

typedef struct {
    engine_task *memory; /* keeps the pipeline and its kernels, and knows if memory runs out */
    const engine_state *state;
    uint32_t stages;               /* a bit for each that runs */
    const kernel_shader_key *keys; /* by stage */
    const kernel_vertex_key *vertex_key;
    const raster_pipeline *raster; /* NULL if the rasteriser discards */
} engine_pipeline_desc;

static inline ir_stage engine_last_geometry_stage(uint32_t stages) {
    return util_log2(stages & ~(1u << IR_STAGE_FRAGMENT));
}

const engine_pipeline *engine_compile_pipeline(const engine_pipeline_desc *desc);
