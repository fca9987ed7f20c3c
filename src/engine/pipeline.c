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
    engine_stage_code *code = engine_task_allocate(p->memory, sizeof *code);
    if (!code)
        return NULL;
    code->code = engine_task_keep_kernel(p->memory, get_kernel(p, stage, &desc));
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
    UTIL_FOR_EACH_BIT(stage, p->stages) {
        if (stage != IR_STAGE_FRAGMENT || last < IR_STAGE_GEOMETRY)
            read |= p->state->stages[stage].shader->usage.system_values;
    }
    return read >> IR_SYSTEM_PRIMITIVE_ID & 1;
}

static kernel_output_layout last_outputs(const engine_pipeline_desc *p) {
    kernel_output_layout output = {.key.has_positions = p->raster != NULL};
    if (p->raster)
        output.key.record_slots = *raster_pipeline_slots(p->raster);
    if (p->state->feedback) {
        output.capture = &p->state->feedback->layout;
        output.key.capture_hash = p->state->feedback->layout_hash;
    }
    return output;
}

/* From the last stage back, since each writes just what the next reads. */
const engine_pipeline *engine_compile_pipeline(const engine_pipeline_desc *p) {
    engine_pipeline *pipeline = engine_task_allocate(p->memory, sizeof *pipeline);
    if (!pipeline)
        return NULL;
    ir_stage last = engine_last_geometry_stage(p->stages);
    *pipeline = (engine_pipeline){
        .last_stage = last,
        .amplification = amplification_of(&p->state->stages[last].shader->info),
        .mixes_instances = p->vertex_key->mixes_instances,
        .wants_ids = wants_ids(p, last),
    };
    kernel_output_layout output = last_outputs(p);
    for (int stage = (int)last; stage >= IR_STAGE_VERTEX; stage--) {
        if (!(p->stages >> stage & 1))
            continue;
        pipeline->stages[stage] = compile_stage(p, stage, &output);
        output = (kernel_output_layout){.key.record_slots = p->state->stages[stage].shader->usage.inputs};
    }
    return pipeline;
}
