/* gl/legacy/fixed_function.h: a fixed-function stage is GLSL, written from a key that holds only the state that changes
 * the text. Values reach it as the built-in uniforms. Keys are compared as bytes, so they are zeroed first. */
#pragma once

#include "gl/legacy/legacy.h"
#include "gl/legacy/shaders.h"

typedef struct {
    util_arena arena;
    UTIL_VECTOR(const char *) strings;
} gl_shader_text;

void gl_write(gl_shader_text *text, const char *format, ...) UTIL_PRINTF(2, 3);

/* Statements that fog the variable `color`. */
void gl_write_fog(gl_shader_text *text, GLenum mode);
/* Defines power(x, y): as pow, but 0 for a negative x, and 1 for 0 to the 0. */
extern const char gl_power_function[];

/* GL 4.6 compatibility §14.4: with multisampling, a point that would be smaller than the threshold keeps that size, and
 * fades instead. The vertex stage hands the factor to the fragment stage as the secondary colour's alpha. */
bool gl_points_fade(const gl_context *ctx);

typedef void gl_shader_writer(gl_shader_text *text, const void *key);

/* Finds or builds the stage; the key may go on past `key_bytes`, with zeros. A sampler called "unitN" reads texture
 * unit N, and an attribute called "genericN" reads attribute N. NULL after an error. */
gl_executable *gl_fixed_stage(gl_call *call, ir_stage stage, const void *key, size_t key_bytes,
                              gl_shader_writer *write);
