#include "harness.h"

#include "ir/function.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_UNITS = 4 };

static bool has_extension(const void *context, const char *name) {
    return true;
}

static int32_t least_limit(const void *context, const char *name) {
    return 0;
}

static void note(shader_outcome *outcome, const char *text) {
    size_t used = strlen(outcome->log);
    snprintf(outcome->log + used, sizeof outcome->log - used, "%s", text ? text : "");
}

static void build(util_arena *arena, glsl_unit **units, uint32_t count, shader_outcome *outcome) {
    if (setjmp(arena->on_exhausted))
        return;
    const char *log;
    const ir_stage_info geometry = {.input_topology = IR_TRIANGLES, .max_vertices = 3};
    const ir_shader *shader = glsl_build_stage(arena, (const glsl_unit *const *)units, count, &geometry, &log);
    note(outcome, log);
    if (!shader)
        return;
    outcome->built = true;
    const char *fault = ir_validate(arena, shader->function);
    outcome->valid = !fault;
    note(outcome, fault);
    for (uint32_t i = shader->variable_count; i-- > 0;) {
        const ir_variable *variable = &shader->variables[i];
        uint32_t size_bytes = variable->initializer ? ir_layout_size(variable->type, IR_LAYOUT_TIGHT, false) : 0;
        if (size_bytes)
            memcpy(outcome->value, variable->initializer, UTIL_MIN(size_bytes, sizeof outcome->value));
    }
}

shader_outcome build_units(ir_stage stage, const glsl_source *sources, uint32_t count) {
    const glsl_options options = {460, 320, .compatibility = true, .has_extension = has_extension,
                                  .limit = least_limit};
    shader_outcome outcome = {.compiled = true};
    glsl_unit *units[MAX_UNITS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        char *log;
        outcome.compiled &= glsl_compile(stage, &sources[i], &options, &units[i], &log) == GLSL_OK;
        note(&outcome, log);
        free(log);
    }
    util_arena arena = {0};
    if (outcome.compiled)
        build(&arena, units, count, &outcome);
    util_arena_free(&arena);
    for (uint32_t i = 0; i < count; i++)
        glsl_unit_destroy(units[i]);
    return outcome;
}

shader_outcome build_bytes(ir_stage stage, const char *bytes, size_t size) {
    return build_units(stage, &(glsl_source){1, &bytes, &size}, 1);
}

shader_outcome build_text(ir_stage stage, const char *text) {
    return build_bytes(stage, text, strlen(text));
}
