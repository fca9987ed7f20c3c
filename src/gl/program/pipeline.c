/* Program pipelines: stages taken from separable programs. */
#include "gl/program/objects.h"

#include <stdlib.h>

static const GLbitfield stage_bits[IR_STAGE_COUNT] = {
    [IR_STAGE_VERTEX] = GL_VERTEX_SHADER_BIT,
    [IR_STAGE_TESS_CONTROL] = GL_TESS_CONTROL_SHADER_BIT,
    [IR_STAGE_TESS_EVALUATION] = GL_TESS_EVALUATION_SHADER_BIT,
    [IR_STAGE_GEOMETRY] = GL_GEOMETRY_SHADER_BIT,
    [IR_STAGE_TASK] = GL_TASK_SHADER_BIT_NV,
    [IR_STAGE_MESH] = GL_MESH_SHADER_BIT_NV,
    [IR_STAGE_FRAGMENT] = GL_FRAGMENT_SHADER_BIT,
    [IR_STAGE_COMPUTE] = GL_COMPUTE_SHADER_BIT,
};

gl_program *gl_active_program(const gl_context *ctx) {
    if (ctx->program.current)
        return ctx->program.current;
    return ctx->program.pipeline ? ctx->program.pipeline->active : NULL;
}

static gl_program *if_it_has_stage(gl_program *program, ir_stage stage) {
    return program && program->executable->linked.stages[stage] ? program : NULL;
}

gl_program *gl_stage_program(const gl_context *ctx, ir_stage stage) {
    if (ctx->program.current || !ctx->program.pipeline)
        return if_it_has_stage(ctx->program.current, stage);
    return if_it_has_stage(ctx->program.pipeline->stages[stage], stage);
}

static void drop_programs(gl_context *ctx, gl_pipeline *pipeline) {
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++)
        gl_shader_object_use(ctx, &pipeline->stages[stage], NULL);
    gl_shader_object_use(ctx, &pipeline->active, NULL);
}

static void release_pipeline(gl_object *object) {
    drop_programs(NULL, (gl_pipeline *)object);
    free(((gl_pipeline *)object)->log);
}

static void *create_pipeline(gl_context *ctx, GLuint name) {
    return gl_object_create(sizeof(gl_pipeline), name, release_pipeline);
}

static gl_pipeline *realize(gl_call *call, GLuint name) {
    return gl_realize_generated(call, &call->ctx->pipelines, "program pipeline", name, create_pipeline);
}

void gl_api_GenProgramPipelines(gl_call *call, GLsizei count, GLuint *names) {
    gl_generate_names(call, &call->ctx->pipelines, count, names);
}

void gl_api_CreateProgramPipelines(gl_call *call, GLsizei count, GLuint *names) {
    gl_create_objects(call, &call->ctx->pipelines, count, names, create_pipeline);
}

static void unbind_pipeline(gl_context *ctx, void *pipeline) {
    drop_programs(ctx, pipeline);
    if (ctx->program.pipeline == pipeline && gl_object_bind(&ctx->program.pipeline, NULL))
        ctx->dirty |= GL_DIRTY_PROGRAM;
}

void gl_api_DeleteProgramPipelines(gl_call *call, GLsizei count, const GLuint *names) {
    gl_delete_objects(call, &call->ctx->pipelines, count, names, unbind_pipeline);
}

GLboolean gl_api_IsProgramPipeline(gl_call *call, GLuint name) {
    return gl_names_find(&call->ctx->pipelines, name) != NULL;
}

static bool validate_not_capturing(gl_call *call) {
    return !gl_feedback_is_capturing(call->ctx) ||
           gl_reject(call, GL_INVALID_OPERATION, "transform feedback is active and not paused");
}

void gl_api_BindProgramPipeline(gl_call *call, GLuint name) {
    if (!validate_not_capturing(call))
        return;
    gl_pipeline *pipeline = name ? realize(call, name) : NULL;
    if (name && !pipeline)
        return;
    gl_object_bind(&call->ctx->program.pipeline, pipeline);
    gl_forget_subroutines(call->ctx);
    call->ctx->dirty |= GL_DIRTY_PROGRAM;
}

static bool validate_stage_bits(gl_call *call, GLbitfield bits) {
    GLbitfield unknown = bits;
    for (ir_stage stage = 0, found; stage < IR_STAGE_COUNT; stage++) {
        if (gl_find_stage(call->ctx, gl_stage_enum(stage), &found))
            unknown &= ~stage_bits[stage];
    }
    return !unknown || bits == GL_ALL_SHADER_BITS ||
           gl_reject(call, GL_INVALID_VALUE, "the bits 0x%x name no shader stage", unknown);
}

void gl_api_UseProgramStages(gl_call *call, GLuint pipeline_name, GLbitfield bits, GLuint program_name) {
    gl_context *ctx = call->ctx;
    gl_pipeline *pipeline = realize(call, pipeline_name);
    if (!pipeline || !validate_stage_bits(call, bits))
        return;
    if (pipeline == ctx->program.pipeline && !ctx->program.current && !validate_not_capturing(call))
        return;
    gl_program *program = program_name ? gl_find_linked_program(call, program_name) : NULL;
    if (program_name && !program)
        return;
    if (program && !program->executable->separable) {
        gl_reject(call, GL_INVALID_OPERATION, "program %u was not linked as separable", program_name);
        return;
    }
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        if (bits & stage_bits[stage])
            gl_shader_object_use(ctx, &pipeline->stages[stage], if_it_has_stage(program, stage));
    }
    if (pipeline == ctx->program.pipeline)
        gl_forget_subroutines(ctx);
    pipeline->validated = false;
    ctx->dirty |= GL_DIRTY_PROGRAM;
}

void gl_api_ActiveShaderProgram(gl_call *call, GLuint pipeline_name, GLuint program_name) {
    gl_program *program = program_name ? gl_find_linked_program(call, program_name) : NULL;
    gl_pipeline *pipeline = program || !program_name ? realize(call, pipeline_name) : NULL;
    if (pipeline)
        gl_shader_object_use(call->ctx, &pipeline->active, program);
}

static const char *check_program_in_pipeline(const gl_pipeline *pipeline, const gl_program *program) {
    uint32_t mask = program->executable->linked.stage_mask;
    if (!program->executable->separable)
        return "a program in the pipeline has been linked again, and is no longer separable";
    for (uint32_t stage = __builtin_ctz(mask); stage <= util_log2(mask); stage++) {
        if ((mask >> stage & 1) && pipeline->stages[stage] != program)
            return "the pipeline uses some of a program's stages but not all of them";
        if (pipeline->stages[stage] && pipeline->stages[stage] != program)
            return "a stage of one program lies between two stages of another";
    }
    return NULL;
}

/* ES 3.2 §11.1.3.11 asks more than GL does. */
static const char *check_es_pipeline(const gl_pipeline *pipeline, uint32_t stages) {
    if ((stages >> IR_STAGE_TESS_CONTROL ^ stages >> IR_STAGE_TESS_EVALUATION) & 1)
        return "the pipeline has only one of the two tessellation stages";
    const link_program *writer = NULL;
    UTIL_FOR_EACH_BIT(stage, stages & ~(1u << IR_STAGE_COMPUTE)) {
        const link_program *reader = &pipeline->stages[stage]->executable->linked;
        if (writer && writer != reader && writer->output_digest != reader->input_digest)
            return "one program's outputs and the next one's inputs differ in name, location, type or qualifiers";
        writer = reader;
    }
    return NULL;
}

/* GL 4.6 §11.1.3.11. */
const char *gl_check_pipeline(const gl_context *ctx, const gl_pipeline *pipeline) {
    uint32_t mask = 0;
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        const gl_program *program = if_it_has_stage(pipeline->stages[stage], stage);
        const char *problem = program ? check_program_in_pipeline(pipeline, program) : NULL;
        if (problem)
            return problem;
        mask |= (uint32_t)(program != NULL) << stage;
    }
    if (!mask)
        return "the pipeline has no stages";
    ir_stage first = __builtin_ctz(mask);
    if (first > IR_STAGE_VERTEX && first <= IR_STAGE_GEOMETRY)
        return "the pipeline has a tessellation or geometry shader but no vertex shader";
    if (first == IR_STAGE_VERTEX && (mask & (1u << IR_STAGE_TASK | 1u << IR_STAGE_MESH)))
        return "the pipeline has both a vertex shader and a task or mesh shader";
    return gl_is_es(ctx) ? check_es_pipeline(pipeline, mask) : NULL;
}

void gl_api_ValidateProgramPipeline(gl_call *call, GLuint name) {
    gl_pipeline *pipeline = realize(call, name);
    if (!pipeline)
        return;
    gl_executable *executables[IR_STAGE_COUNT] = {0};
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        if (if_it_has_stage(pipeline->stages[stage], stage))
            executables[stage] = pipeline->stages[stage]->executable;
    }
    const char *problem = gl_check_pipeline(call->ctx, pipeline);
    if (!problem)
        problem = gl_check_samplers(executables);
    pipeline->validated = !problem;
    gl_set_log(&pipeline->log, problem);
}

void gl_api_GetProgramPipelineiv(gl_call *call, GLuint name, GLenum pname, GLint *value) {
    const gl_pipeline *pipeline = realize(call, name);
    ir_stage stage;
    if (!pipeline)
        return;
    if (pname == GL_ACTIVE_PROGRAM)
        *value = (GLint)gl_object_name(pipeline->active);
    else if (pname == GL_VALIDATE_STATUS)
        *value = pipeline->validated;
    else if (pname == GL_INFO_LOG_LENGTH)
        *value = gl_string_size(pipeline->log);
    else if (gl_find_stage(call->ctx, pname, &stage))
        *value = (GLint)gl_object_name(pipeline->stages[stage]);
    else
        gl_reject_enum(call, "pipeline parameter", pname);
}

void gl_api_GetProgramPipelineInfoLog(gl_call *call, GLuint name, GLsizei capacity, GLsizei *length, GLchar *log) {
    const gl_pipeline *pipeline = gl_names_find(&call->ctx->pipelines, name);
    if (pipeline)
        gl_return_text(call, pipeline->log, capacity, length, log);
    else
        gl_reject(call, GL_INVALID_VALUE, "there is no program pipeline %u", name);
}
