/* gl/draw.h: the way from a draw call to the engine.
 *
 * When anything is dirty, a draw calls these in turn, and then clears the dirty bits:
 *     gl_framebuffer_update, gl_legacy_update (compatibility only), gl_program_update, gl_texture_update.
 * Each looks at ctx->dirty, rewrites its part of ctx->engine, adds to ctx->engine_changes, and may add dirty bits for
 * those after it. One that returns false, with or without an error, drops the draw and leaves the bits set. */
#pragma once

#include "gl/call.h"
#include "gl/limits.h"

typedef struct {
    uint32_t allowed_topologies; /* a bit for each ir_topology that the shaders and transform feedback can take */
    uint32_t used_attributes;
    int32_t patch_vertices;
    float bounding_box[8];
} gl_draw_state;

/* Raises the error if `mode` is no primitive type of this API. */
bool gl_validate_topology(gl_call *call, GLenum mode, ir_topology *topology);

/* Calls the functions above, and translates the rest of the state, but for the attributes. */
bool gl_update_draw_state(gl_call *call);

/* Updates the engine's state, and checks that it can draw `topology`: what glBegin has to know. */
bool gl_prepare_draw(gl_call *call, ir_topology topology);

/* Prepares and draws, with `attributes[i]` for each bit i of `mask` in place of the vertex array, and current values
 * for the rest. This is how immediate mode and display lists draw. */
void gl_draw_attributes(gl_call *call, const engine_attribute *attributes, uint32_t mask, const engine_draw_call *draw);

/* The two halves of every draw from the vertex array. The first validates the mode, prepares, and starts `*draw` as one
 * instance of nothing. The second may be called any number of times after it. */
bool gl_begin_draw(gl_call *call, GLenum mode, engine_draw_call *draw);
void gl_submit_draw(gl_context *ctx, const engine_draw_call *draw);

bool gl_validate_index_type(gl_call *call, GLenum type);
/* Makes `*draw` read indices of a valid `type` from the element array buffer, or from the caller's memory. */
bool gl_use_indices(gl_call *call, GLenum type, engine_draw_call *draw);
