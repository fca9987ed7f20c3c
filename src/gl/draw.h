/* gl/draw.h: the way from a draw call to the engine.
 *
 * When anything is dirty, a draw calls these in turn, and then clears the dirty bits:
 *     gl_framebuffer_update, gl_legacy_update (compatibility only), gl_program_update, gl_texture_update.
 * Each looks at ctx->dirty, rewrites its part of ctx->engine, adds to ctx->engine_changes, and may add dirty bits for
 * those after it. One that returns false, with or without an error, drops the draw and leaves the bits set. */
#pragma once

#include "gl/call.h"
#include "gl/limits.h"

/* Raises the error if `mode` is no primitive type of this API. */
bool gl_validate_topology(gl_call *call, GLenum mode, ir_topology *topology);

/* Updates the engine's state, and checks that it can draw `topology`: what glBegin has to know. */
bool gl_prepare_draw(gl_call *call, ir_topology topology);

/* Prepares and draws, with `attributes[i]` for each bit i of `mask` in place of the vertex array, and current values
 * for the rest. This is how immediate mode and display lists draw. */
void gl_draw_attributes(gl_call *call, const engine_attribute *attributes, uint32_t mask, const engine_draw_call *draw);
