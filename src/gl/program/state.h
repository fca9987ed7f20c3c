/* gl/program/state.h: which programs a context uses, and what each stage ran at the last draw. */
#pragma once

#include "gl/buffer.h"

typedef struct gl_program gl_program;
typedef struct gl_pipeline gl_pipeline;
typedef struct gl_executable gl_executable;

typedef struct {
    gl_executable *executable; /* referenced; NULL for a stage that is absent */
    /* For a shader that reads GL state: its uniforms with that state after them. Programs are shared; state is not. */
    uint8_t *constants;
    size_t constants_capacity;
} gl_running_stage;

typedef struct {
    uint64_t shader_id; /* that it was made for */
    uint32_t *indices;
} gl_subroutine_choice;

typedef struct {
    gl_program *current;
    gl_pipeline *pipeline;
    gl_running_stage running[IR_STAGE_COUNT];
    uint32_t stage_mask; /* a bit for each of those that is there */
    gl_subroutine_choice subroutines[IR_STAGE_COUNT];
    uint32_t chosen_stages;    /* a bit for each of those that has been made since programs were last bound */
    uint32_t compiler_threads; /* a hint; compiling is done when the call returns */
    bool has_upper_halves;     /* the vertex shader reads attributes of three or four doubles */
    double upper_values[GL_LIMIT_VERTEX_ATTRIBS][2]; /* the rest of such current values */
} gl_program_state;

bool gl_program_state_init(gl_context *ctx);
void gl_program_state_destroy(gl_context *ctx);

/* These return false with no error when there is nothing to run. */
bool gl_program_update(gl_call *call);
bool gl_program_update_compute(gl_call *call);

/* What the programs in use capture, and which of them says so; NULL if nothing would be captured. */
const engine_feedback_layout *gl_program_feedback_layout(gl_context *ctx, gl_object **program);

bool gl_program_has_vertex_shader(const gl_context *ctx); /* as of the last update; a fixed-function one is not */

bool gl_validate_feedback_mode(gl_call *call, GLsizei count, GLenum mode); /* for `count` varyings */

/* Call after setting the engine's attributes, if has_upper_halves. */
void gl_bind_upper_halves(gl_context *ctx, uint32_t enabled_arrays);

/* Shaders and programs share a name table. */
bool gl_program_is_shader(const gl_object *object);
