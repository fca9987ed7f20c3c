#include "engine/pipeline.h"

#include "kernel/evaluation.h"
#include "kernel/geometry.h"

static kernel *get_kernel(const engine_pipeline_desc *p, ir_stage stage, const kernel_stage_desc *desc) {
    switch (stage) {
    case IR_STAGE_VERTEX:
        return kernel_get_vertex(desc, p->vertex_key);
    case IR_STAGE_TESS_EVALUATION:
        return kernel_get_evaluation(desc);
    case IR_STAGE_GEOMETRY:
        return kernel_get_geometry(desc);
    default:
        return kernel_get_group(desc);
    }
}

static const engine_stage_code *compile_stage(const engine_pipeline_desc *p, ir_stage stage,
                                              const kernel_output_layout *output) {
    const ir_linked_shader *shader = p->state->stages[stage].shader;
    kernel_stage_desc desc = {shader, &p->keys[stage], *output};
    desc.output.key.record_bytes = kernel_record_bytes(&output->key.record_slots);
    engine_stage_code *code = engine_task_allocate(p->pass->tiles, sizeof *code);
    if (!code)
        return NULL;
    code->code = engine_task_keep_kernel(p->pass->tiles, get_kernel(p, stage, &desc));
    code->info = shader->info;
    code->record_bytes = desc.output.key.record_bytes;
    code->has_side_effects = shader->usage.has_side_effects;
    code->uses_streams = shader->usage.streams > 1;
    if (stage == IR_STAGE_MESH || stage == IR_STAGE_TESS_CONTROL) {
        code->record_slots = output->key.record_slots;
        code->per_primitive_slots = shader->usage.per_primitive_outputs;
        code->group_shape = kernel_shape_group(shader);
        code->group_outputs = kernel_lay_out_group(shader, &output->key.record_slots);
    }
    return code;
}

static uint32_t amplification_of(const ir_stage_info *last) {
    if (last->stage == IR_STAGE_MESH)
        return UTIL_MAX(last->max_primitives, 1);
    return last->stage == IR_STAGE_GEOMETRY ? UTIL_MAX(last->max_vertices, 1) * UTIL_MAX(last->invocations, 1) : 1;
}

/* After a geometry or mesh shader, the fragment shader has only the id that this wrote. */
static bool wants_ids(const engine_pipeline_desc *p, ir_stage last) {
    uint32_t read = 0;
    UTIL_FOR_EACH_BIT(stage, p->traits.stages) {
        if (stage != IR_STAGE_FRAGMENT || last < IR_STAGE_GEOMETRY)
            read |= p->state->stages[stage].shader->usage.system_values;
    }
    return read >> IR_SYSTEM_PRIMITIVE_ID & 1;
}

static void release_raster_pipeline(void *pipeline) {
    raster_pipeline_unref(pipeline);
}

static raster_pipeline *find_raster_pipeline(const engine_pipeline_desc *p, ir_stage last) {
    if (p->state->rasterizer_discard || last == IR_STAGE_TESS_CONTROL)
        return NULL;
    if (!p->pass->has_framebuffer)
        engine_pass_attach(p->pass, &p->state->framebuffer);
    ir_slot_set written = p->state->stages[last].shader->usage.outputs;
    if (!p->traits.has_edge_flags)
        written.words[IR_SLOT_EDGE_FLAG / 64] &= ~(UINT64_C(1) << IR_SLOT_EDGE_FLAG % 64);
    raster_pipeline *pipeline = raster_pipeline_get(&(raster_pipeline_desc){
        .framebuffer = &p->pass->framebuffer,
        .state = &p->state->raster,
        .fragment_shader = p->state->stages[IR_STAGE_FRAGMENT].shader,
        .shader_key = &p->keys[IR_STAGE_FRAGMENT],
        .written = &written,
        .primitive_size = p->traits.primitive_size,
        .counts_invocations = p->traits.counts_fragments,
    });
    if (!pipeline) {
        p->pass->tiles->is_incomplete = true;
        return NULL;
    }
    return engine_task_keep(p->pass->tiles, pipeline, release_raster_pipeline) ? pipeline : NULL;
}

static kernel_output_layout last_outputs(const engine_pipeline_desc *p, const raster_pipeline *raster) {
    kernel_output_layout output = {.key.has_positions = raster != NULL};
    if (raster)
        output.key.record_slots = *raster_pipeline_slots(raster);
    if (p->state->feedback) {
        output.capture = &p->state->feedback->layout;
        output.key.capture_hash = p->state->feedback->layout_hash;
    }
    return output;
}

/* From the last stage back, since each writes just what the next reads. */
static const engine_pipeline *compile_pipeline(const engine_pipeline_desc *p) {
    engine_pipeline *pipeline = engine_task_allocate(p->pass->tiles, sizeof *pipeline);
    if (!pipeline)
        return NULL;
    ir_stage last = engine_last_geometry_stage(p->traits.stages);
    *pipeline = (engine_pipeline){
        .raster = find_raster_pipeline(p, last),
        .last_stage = last,
        .amplification = amplification_of(&p->state->stages[last].shader->info),
        .mixes_instances = p->vertex_key->mixes_instances,
        .wants_ids = wants_ids(p, last),
    };
    kernel_output_layout output = last_outputs(p, pipeline->raster);
    for (int stage = (int)last; stage >= IR_STAGE_VERTEX; stage--) {
        if (!(p->traits.stages >> stage & 1))
            continue;
        pipeline->stages[stage] = compile_stage(p, stage, &output);
        output = (kernel_output_layout){.key.record_slots = p->state->stages[stage].shader->usage.inputs};
    }
    return pipeline;
}

/* All that decides a pipeline within one pass, strung together. */
typedef struct {
    size_t word_count;
    uint64_t
        words[(sizeof(raster_state) + sizeof(kernel_vertex_key) + IR_STAGE_COUNT * sizeof(kernel_shader_key)) / 8 + 32];
} signature;

struct engine_known_pipeline {
    const engine_pipeline *pipeline;
    size_t word_count;
    uint64_t words[];
};

UTIL_INLINE void sign(signature *s, const void *bytes, size_t size) {
    s->words[s->word_count + size / 8] = 0;
    memcpy(s->words + s->word_count, bytes, size);
    s->word_count += util_div_up(size, 8);
}

static void sign_pipeline(signature *s, const engine_pipeline_desc *p) {
    s->word_count = 0;
    sign(s, &p->traits, sizeof p->traits);
    sign(s, p->vertex_key, kernel_vertex_key_bytes(p->vertex_key));
    UTIL_FOR_EACH_BIT(stage, p->traits.stages) {
        sign(s, &p->keys[stage], kernel_shader_key_bytes(&p->keys[stage]));
    }
    s->words[s->word_count++] = p->state->feedback ? p->state->feedback->layout_hash : 0;
    if (!p->state->rasterizer_discard)
        sign(s, &p->state->raster, offsetof(raster_state, viewports));
}

/* A real hash would cost as much as the look-ups that this saves, and a collision only costs those. */
static size_t slot_of(const signature *s) {
    uint64_t sum = 0;
    for (size_t i = 0; i < s->word_count; i++)
        sum += s->words[i] * (2 * i + 1);
    sum ^= sum >> 32;
    return sum * UINT64_C(0x9e3779b97f4a7c15) >> (64 - util_log2(ENGINE_KNOWN_PIPELINES));
}

const engine_pipeline *engine_find_pipeline(const engine_pipeline_desc *p) {
    signature s;
    sign_pipeline(&s, p);
    size_t size = s.word_count * sizeof *s.words;
    engine_known_pipeline **slot = &p->pass->known_pipelines[slot_of(&s)];
    if (*slot && (*slot)->word_count == s.word_count && memcmp((*slot)->words, s.words, size) == 0)
        return (*slot)->pipeline;

    engine_known_pipeline *known = engine_task_allocate(p->pass->tiles, sizeof *known + size);
    if (!known)
        return NULL;
    *known = (engine_known_pipeline){compile_pipeline(p), s.word_count};
    memcpy(known->words, s.words, size);
    *slot = known;
    return known->pipeline;
}
