#include "glsl/glsl.h"

#include "glsl/lower/lower.h"
#include "glsl/parse/parser.h"
#include "util/fp_mode.h"
#include "util/stack.h"

#include <stdlib.h>

static glsl_status compile_unit(glsl_compiler *c, const glsl_source *source, glsl_unit *unit) {
    if (setjmp(c->scratch->on_exhausted))
        return GLSL_NO_MEMORY;
    if (setjmp(c->arena->on_exhausted))
        return GLSL_NO_MEMORY;
    if (setjmp(c->on_error))
        return GLSL_REJECTED;
    if (!glsl_text_create(c->scratch, source, &c->text)) {
        c->log = util_arena_format(c->scratch, "error: a shader may have at most %d bytes\n", GLSL_MAX_SOURCE_BYTES);
        return GLSL_REJECTED;
    }
    glsl_parse_unit(c, unit);
    return GLSL_OK;
}

typedef struct {
    glsl_compiler *c;
    const glsl_source *source;
    glsl_unit *unit;
    glsl_status status;
} compilation;

static void run_compilation(void *data) {
    compilation *job = data;
    util_fp_mode mode = util_fp_mode_enter();
    job->status = compile_unit(job->c, job->source, job->unit);
    util_fp_mode_leave(mode);
}

glsl_status glsl_compile(ir_stage stage, const glsl_source *source, const glsl_options *options, glsl_unit **unit,
                         char **log) {
    *log = NULL;
    *unit = calloc(1, sizeof **unit);
    if (!*unit)
        return GLSL_NO_MEMORY;
    util_arena scratch = {0};
    glsl_compiler c = {.arena = &(*unit)->arena, .scratch = &scratch, .options = options, .stage = stage};
    compilation job = {&c, source, *unit, GLSL_NO_MEMORY};
    util_call_with_deep_stack(run_compilation, &job);
    if (c.log)
        *log = strdup(c.log);
    util_arena_free(&scratch);
    if (job.status != GLSL_OK) {
        glsl_unit_destroy(*unit);
        *unit = NULL;
    }
    return job.status;
}

void glsl_unit_destroy(glsl_unit *unit) {
    if (unit)
        util_arena_free(&unit->arena);
    free(unit);
}

static bool build(glsl_linker *linker, const ir_stage_info *geometry) {
    if (setjmp(linker->on_error))
        return false;
    glsl_link_layout(linker, geometry);
    glsl_link_globals(linker);
    glsl_link_functions(linker);
    glsl_describe_interface(linker);
    glsl_lower_stage(linker);
    return true;
}

ir_shader *glsl_build_stage(util_arena *arena, const glsl_unit *const *units, uint32_t unit_count,
                            const ir_stage_info *geometry, const char **log) {
    glsl_linker linker = {.arena = arena, .stage = units[0]->stage, .unit_count = unit_count};
    linker.units = UTIL_NEW(arena, glsl_linked_unit, unit_count);
    for (uint32_t i = 0; i < unit_count; i++)
        linker.units[i].unit = units[i];
    bool built = build(&linker, geometry);
    *log = linker.log;
    return built ? linker.shader : NULL;
}
