/* engine/pipeline.h: finds or compiles the kernels of a draw. A pass remembers the pipelines that it has used, so going
 * back and forth between programs takes no lock and writes to nothing that other threads read. */
#pragma once

#include "engine/pass.h"

/* What decides a pipeline besides the state and the keys. Compared as bytes. */
typedef struct {
    uint8_t stages; /* a bit for each that runs */
    uint8_t primitive_size;
    bool has_edge_flags, counts_fragments;
} engine_pipeline_traits;

typedef struct {
    engine_pass *pass; /* keeps the pipeline and its kernels, and knows if memory runs out */
    const engine_state *state;
    const kernel_shader_key *keys; /* by stage */
    const kernel_vertex_key *vertex_key;
    engine_pipeline_traits traits;
} engine_pipeline_desc;

static inline ir_stage engine_last_geometry_stage(uint32_t stages) {
    return util_log2(stages & ~(1u << IR_STAGE_FRAGMENT));
}

/* Attaches the framebuffer to the pass if the draw is the first to reach it. NULL when memory runs out. */
const engine_pipeline *engine_find_pipeline(const engine_pipeline_desc *desc);
