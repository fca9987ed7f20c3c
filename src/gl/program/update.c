/* Before a draw or a dispatch: which shaders run, and the uniforms, buffers and textures that they read. */
#include "gl/legacy/shaders.h"

#include <stdlib.h>

enum { DRAW_STAGES = (1u << IR_STAGE_COMPUTE) - 1, DISPATCH_STAGES = 1u << IR_STAGE_COMPUTE };

bool gl_program_state_init(gl_context *ctx) {
    return true;
}

void gl_program_state_destroy(gl_context *ctx) {
    gl_shader_object_use(ctx, &ctx->program.current, NULL);
    gl_object_bind(&ctx->program.pipeline, NULL);
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        gl_object_unref(ctx->program.running[stage].executable);
        free(ctx->program.running[stage].constants);
        free(ctx->program.subroutines[stage].indices);
    }
}

uint32_t gl_unit_of(const gl_executable *executable, const link_opaque *opaque) {
    uint32_t unit = *(const uint32_t *)(executable->linked.values + opaque->value_offset);
    return UTIL_MIN(unit, GL_LIMIT_TEXTURE_UNITS - 1); /* a binding in the source may be anything */
}

/* GL 4.6 §7.10. */
const char *gl_check_samplers(gl_executable *const executables[IR_STAGE_COUNT]) {
    uint8_t kinds[GL_LIMIT_TEXTURE_UNITS] = {0};
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        const link_stage *linked = executables[stage] ? executables[stage]->linked.stages[stage] : NULL;
        UTIL_FOR_EACH_BIT(i, linked ? linked->shader->usage.textures : 0) {
            uint8_t *seen = &kinds[gl_unit_of(executables[stage], &linked->textures[i])];
            uint8_t kind = 1 + linked->textures[i].type->target;
            if (*seen && *seen != kind)
                return "samplers of different types use the same texture unit";
            *seen = kind;
        }
    }
    return NULL;
}

static bool reserve_constants(gl_running_stage *running, size_t bytes) {
    if (bytes <= running->constants_capacity)
        return true;
    free(running->constants);
    running->constants = calloc(1, bytes);
    running->constants_capacity = running->constants ? bytes : 0;
    return running->constants != NULL;
}

static bool install(gl_call *call, ir_stage stage, gl_executable *executable, ir_linked_shader *shader) {
    gl_context *ctx = call->ctx;
    gl_running_stage *running = &ctx->program.running[stage];
    bool reads_state = shader && shader->usage.constant_bytes > executable->linked.stages[stage]->value_bytes;
    if (reads_state && !reserve_constants(running, shader->usage.constant_bytes))
        return gl_reject_memory(call);
    if (gl_object_bind(&running->executable, executable) || ctx->engine.stages[stage].shader != shader) {
        ctx->engine.stages[stage].shader = shader;
        gl_choose_watching(ctx, stage);
        ctx->engine_changes |= ENGINE_CHANGED_SHADERS;
        ctx->dirty |= GL_DIRTY_PROGRAM;
    }
    if (stage == IR_STAGE_VERTEX)
        ctx->program.has_upper_halves = executable && executable->linked.upper_halves;
    ctx->program.stage_mask = (ctx->program.stage_mask & ~(1u << stage)) | (uint32_t)(shader != NULL) << stage;
    return true;
}

static bool choose_shaders(gl_call *call, uint32_t stages) {
    gl_context *ctx = call->ctx;
    const gl_pipeline *pipeline = ctx->program.current ? NULL : ctx->program.pipeline;
    const char *problem = pipeline ? gl_check_pipeline(ctx, pipeline) : NULL;
    if (problem)
        return gl_reject(call, GL_INVALID_OPERATION, "%s", problem);
    gl_executable *executables[IR_STAGE_COUNT] = {0};
    ir_linked_shader *shaders[IR_STAGE_COUNT] = {0};
    UTIL_FOR_EACH_BIT(stage, stages) {
        const gl_program *program = gl_stage_program(ctx, stage);
        executables[stage] = program ? program->executable : NULL;
        shaders[stage] = program ? program->executable->linked.stages[stage]->shader : NULL;
    }
    if (stages == DRAW_STAGES && gl_is_compatibility(ctx) && !gl_legacy_choose_shaders(call, executables, shaders))
        return false;
    UTIL_FOR_EACH_BIT(stage, stages) {
        if (!install(call, stage, executables[stage], shaders[stage]))
            return false;
    }
    return true;
}

static void update_constants(gl_context *ctx, ir_stage stage) {
    const gl_running_stage *running = &ctx->program.running[stage];
    const gl_executable *executable = running->executable;
    const link_stage *linked = executable->linked.stages[stage];
    const gl_executable_stage *own = &executable->stages[stage];
    engine_stage *engine = &ctx->engine.stages[stage];
    uint32_t dirty = ctx->dirty & GL_DIRTY_PROGRAM ? GL_DIRTY_ALL : ctx->dirty;
    bool has_variant_state = engine->shader->usage.constant_bytes > linked->shader->usage.constant_bytes;
    if (!(dirty & (GL_DIRTY_UNIFORMS | own->state_dirties | (has_variant_state ? GL_DIRTY_VARIANT_STATE : 0))))
        return;
    ctx->engine_changes |= ENGINE_CHANGED_CONSTANTS;
    engine->constants = executable->linked.values + linked->value_offset;
    if (engine->shader->usage.constant_bytes == linked->value_bytes)
        return;

    if (dirty & GL_DIRTY_UNIFORMS) {
        memcpy(running->constants, engine->constants, linked->value_bytes);
        gl_fill_subroutines(ctx, executable, stage, (uint32_t *)(running->constants + linked->subroutine_offset));
    }
    engine->constants = running->constants;
    for (uint32_t i = 0; i < linked->state_uniforms.count; i++) {
        if (dirty & own->state_uniforms[i]->dirties)
            gl_fill_state_uniform(ctx, own->state_uniforms[i], &linked->state_uniforms.items[i], running->constants);
    }
    if (has_variant_state && (dirty & GL_DIRTY_VARIANT_STATE))
        gl_fill_variant_state(ctx, &executable->linked, stage,
                              running->constants + linked->shader->usage.constant_bytes);
}

static engine_buffer_range block_range(const gl_context *ctx, const gl_executable *executable, link_block block) {
    if (block.interface == LINK_BINDABLE_BLOCK)
        return gl_buffer_binding_range(&(gl_buffer_binding){executable->bindable_buffers[block.resource]});
    const link_resource *resource = &executable->linked.resources[block.interface].items[block.resource];
    uint32_t binding = resource->binding;
    if (block.interface == LINK_UNIFORM_BLOCK && binding < GL_LIMIT_UNIFORM_BINDINGS) {
        engine_buffer_range range = gl_buffer_binding_range(&ctx->buffers.uniform_bindings[binding]);
        range.size_bytes = UTIL_MIN(range.size_bytes, resource->size_bytes); /* the engine may copy it */
        return range;
    }
    if (block.interface == LINK_STORAGE_BLOCK && binding < GL_LIMIT_STORAGE_BINDINGS)
        return gl_buffer_binding_range(&ctx->buffers.storage_bindings[binding]);
    if (block.interface == LINK_ATOMIC_BUFFER)
        return gl_buffer_binding_range(&ctx->buffers.atomic_counter_bindings[binding]);
    return (engine_buffer_range){0};
}

static void update_blocks(gl_context *ctx, ir_stage stage) {
    const gl_executable *executable = ctx->program.running[stage].executable;
    const link_stage *linked = executable->linked.stages[stage];
    engine_stage *engine = &ctx->engine.stages[stage];
    UTIL_FOR_EACH_BIT(i, engine->shader->usage.uniform_blocks) {
        engine->uniform_blocks[i] = block_range(ctx, executable, linked->uniform_blocks[i]);
        ctx->engine_changes |= ENGINE_CHANGED_BLOCKS;
    }
    UTIL_FOR_EACH_BIT(i, engine->shader->usage.storage_blocks) {
        engine->storage_blocks[i] = block_range(ctx, executable, linked->storage_blocks[i]);
        ctx->engine_changes |= ENGINE_CHANGED_BLOCKS;
    }
}

static void add_unit_handles(gl_call *call, const link_program *linked) {
    const link_resources *uniforms = &linked->resources[LINK_UNIFORM];
    for (const link_resource *uniform = uniforms->items; uniform < uniforms->items + uniforms->count; uniform++) {
        if (!ir_kind_is_handle(uniform->type->kind) || uniform->buffer >= 0)
            continue;
        const uint32_t *halves = (const uint32_t *)(linked->values + uniform->value_offset);
        for (size_t i = 0; i < uniform->array_size; i++)
            gl_add_unit_handle(call, halves[2 * i], uniform->type);
    }
}

static bool update_handles(gl_call *call, uint32_t stages) {
    gl_context *ctx = call->ctx;
    if (!gl_begin_unit_handles(ctx))
        return gl_reject_memory(call);
    const gl_executable *previous = NULL;
    UTIL_FOR_EACH_BIT(stage, stages) {
        const gl_executable *executable = ctx->program.running[stage].executable;
        if (executable != previous)
            add_unit_handles(call, &executable->linked);
        previous = executable;
        ctx->engine.stages[stage].descriptors = &ctx->texture.descriptors;
    }
    ctx->engine_changes |= ENGINE_CHANGED_TEXTURES;
    return true;
}

static bool update_textures(gl_call *call, uint32_t stages) {
    gl_context *ctx = call->ctx;
    gl_executable *executables[IR_STAGE_COUNT] = {0};
    uint32_t count = 0;
    bool uses_handles = false;
    UTIL_FOR_EACH_BIT(stage, stages) {
        const gl_executable *executable = ctx->program.running[stage].executable;
        engine_stage *engine = &ctx->engine.stages[stage];
        uses_handles |= engine->shader->usage.uses_handles;
        if (!executable->is_fixed_function)
            executables[stage] = ctx->program.running[stage].executable;
        UTIL_FOR_EACH_BIT(i, engine->shader->usage.textures) {
            const link_opaque *sampler = &executable->linked.stages[stage]->textures[i];
            gl_describe_texture_unit(call, gl_unit_of(executable, sampler), sampler->type->target,
                                     &engine->textures[i]);
            ctx->engine_changes |= ENGINE_CHANGED_TEXTURES;
            count++;
        }
        UTIL_FOR_EACH_BIT(i, engine->shader->usage.images) {
            uint32_t unit = gl_unit_of(executable, &executable->linked.stages[stage]->images[i]);
            gl_describe_image_unit(call, UTIL_MIN(unit, GL_LIMIT_IMAGE_UNITS - 1), &engine->images[i]);
            ctx->engine_changes |= ENGINE_CHANGED_TEXTURES;
        }
    }
    if (uses_handles && !update_handles(call, stages))
        return false;
    const char *problem = count > 1 ? gl_check_samplers(executables) : NULL;
    return !problem || gl_reject(call, GL_INVALID_OPERATION, "%s", problem);
}

static bool update_resources(gl_call *call, uint32_t stages) {
    gl_context *ctx = call->ctx;
    UTIL_FOR_EACH_BIT(stage, stages) {
        update_constants(ctx, stage);
        if (ctx->dirty & (GL_DIRTY_PROGRAM | GL_DIRTY_BLOCKS))
            update_blocks(ctx, stage);
    }
    return !(ctx->dirty & (GL_DIRTY_PROGRAM | GL_DIRTY_TEXTURES | GL_DIRTY_IMAGES)) || update_textures(call, stages);
}

bool gl_program_update(gl_call *call) {
    gl_context *ctx = call->ctx;
    if ((ctx->dirty & (GL_DIRTY_PROGRAM | GL_DIRTY_LEGACY_SHADERS)) && !choose_shaders(call, DRAW_STAGES))
        return false;
    uint32_t stages = ctx->program.stage_mask & DRAW_STAGES;
    return update_resources(call, stages) && (stages & (1u << IR_STAGE_VERTEX | 1u << IR_STAGE_MESH));
}

/* Dirty bits are cleared by draws, so a dispatch takes everything as changed, and leaves it so. */
bool gl_program_update_compute(gl_call *call) {
    gl_context *ctx = call->ctx;
    ctx->dirty |= GL_DIRTY_PROGRAM;
    if (!choose_shaders(call, DISPATCH_STAGES))
        return false;
    if (!(ctx->program.stage_mask & DISPATCH_STAGES))
        return gl_reject(call, GL_INVALID_OPERATION, "no program with a compute shader is in use");
    return update_resources(call, DISPATCH_STAGES);
}

bool gl_program_has_vertex_shader(const gl_context *ctx) {
    const gl_executable *executable = ctx->program.running[IR_STAGE_VERTEX].executable;
    return !executable || !executable->is_fixed_function || ctx->legacy.vertex_assembly;
}
