/* From compiled shaders to an executable, for programs and for the fixed-function stages alike. */
#include "gl/legacy/shaders.h"

#include "util/fp_mode.h"
#include "util/stack.h"

#include <stdlib.h>

typedef struct {
    util_arena scratch;
    const gl_link_job *job;
    gl_executable *executable;
    const char *log;
    glsl_status status;
} link_attempt;

static void release_executable(gl_object *object) {
    gl_executable *executable = (gl_executable *)object;
    for (uint32_t i = 0; executable->bindable_buffers && i < executable->linked.resources[LINK_BINDABLE_BLOCK].count;
         i++)
        gl_object_unref(executable->bindable_buffers[i]);
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++)
        gl_variants_destroy(executable->stages[stage].variants);
    free(executable->chosen);
    gl_recipe_clear(&executable->recipe);
    link_program_free(&executable->linked);
}

static void add_to_log(link_attempt *attempt, const char *prefix, const char *text) {
    if (!text || !*text)
        return;
    const char *ending = text[strlen(text) - 1] == '\n' ? "" : "\n";
    attempt->log = util_arena_format(&attempt->scratch, "%s%s%s%s", attempt->log, prefix, text, ending);
}

static bool find_state_uniforms(link_attempt *attempt, gl_executable *executable, ir_stage stage) {
    const link_stage *linked = executable->linked.stages[stage];
    gl_executable_stage *own = &executable->stages[stage];
    own->state_uniforms = UTIL_NEW(&executable->linked.memory, const gl_state_uniform *, linked->state_uniforms.count);
    for (uint32_t i = 0; i < linked->state_uniforms.count; i++) {
        own->state_uniforms[i] = gl_find_state_uniform(&linked->state_uniforms.items[i]);
        if (!own->state_uniforms[i]) {
            add_to_log(attempt, "error: the API has no state for ", linked->state_uniforms.items[i].name);
            return false;
        }
        own->state_dirties |= own->state_uniforms[i]->dirties;
    }
    return true;
}

static bool build(link_attempt *attempt, const gl_link_job *job, gl_executable *executable) {
    link_request request = job->request;
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        if (!job->unit_counts[stage])
            continue;
        const char *log = NULL;
        request.shaders[stage] =
            glsl_build_stage(&attempt->scratch, job->units[stage], job->unit_counts[stage], job->geometry, &log);
        add_to_log(attempt, "", log);
        if (!request.shaders[stage])
            return false;
    }
    const char *error = link_build(&executable->linked, &request, &attempt->scratch);
    add_to_log(attempt, "", executable->linked.warnings);
    add_to_log(attempt, "error: ", error);
    if (error)
        return false;

    if (setjmp(executable->linked.memory.on_exhausted))
        longjmp(attempt->scratch.on_exhausted, 1);
    executable->bindable_buffers =
        UTIL_NEW(&executable->linked.memory, gl_buffer *, executable->linked.resources[LINK_BINDABLE_BLOCK].count);
    UTIL_FOR_EACH_BIT(stage, executable->linked.stage_mask) {
        if (!find_state_uniforms(attempt, executable, stage))
            return false;
    }
    return true;
}

static void try_to_build(link_attempt *attempt) {
    if (!setjmp(attempt->scratch.on_exhausted))
        attempt->status = build(attempt, attempt->job, attempt->executable) ? GLSL_OK : GLSL_REJECTED;
}

static void run_attempt(void *attempt) {
    util_fp_mode mode = util_fp_mode_enter();
    try_to_build(attempt);
    util_fp_mode_leave(mode);
}

glsl_status gl_executable_create(const gl_link_job *job, gl_executable **executable, char **log) {
    gl_executable *made = gl_object_create(sizeof *made, 0, release_executable);
    if (!made)
        return GLSL_NO_MEMORY;
    made->separable = job->request.separable;
    made->feedback_mode = job->request.capture_separately ? GL_SEPARATE_ATTRIBS : GL_INTERLEAVED_ATTRIBS;
    link_attempt attempt = {.job = job, .executable = made, .log = "", .status = GLSL_NO_MEMORY};
    util_call_with_deep_stack(run_attempt, &attempt);
    gl_set_log(log, *attempt.log ? attempt.log : NULL);
    util_arena_free(&attempt.scratch);
    if (attempt.status == GLSL_OK)
        *executable = made;
    else
        gl_object_unref(made);
    return attempt.status;
}
