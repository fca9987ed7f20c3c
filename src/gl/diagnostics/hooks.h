/* gl/diagnostics/hooks.h: what the rest of gl/ tells the diagnostics: --check, --profile and debugPrintfEXT.
 *
 * A draw whose shaders report (ir/report.h) runs alone, and is waited for. So whatever hears them can read the context,
 * and knows which draw they belong to. */
#pragma once

#include "gl/call.h"

typedef struct gl_watch gl_watch;
typedef struct gl_shader_writes gl_shader_writes;

typedef struct {
    const char *command;     /* that the next draw or dispatch comes from */
    uint32_t watched_stages; /* a bit for each whose shader calls for gl_watch_draw */
    uint32_t draw_count;     /* of those that were watched */
    bool checks, has_used_texture_barrier;
    uint32_t barrier_draws[16]; /* by bit of glMemoryBarrier: draw_count when it was last given */
    gl_shader_writes *writes;
} gl_diagnostics_state;

void gl_diagnostics_state_init(gl_context *ctx);
void gl_diagnostics_state_destroy(gl_context *ctx);

/* Call when the stage's shader changes. */
void gl_choose_watching(gl_context *ctx, ir_stage stage);

/* One of `draw` and `meshes` is given, or else `groups`, for a dispatch. */
typedef struct {
    const engine_draw_call *draw;
    const engine_mesh_call *meshes;
    const uint32_t *groups;
} gl_launch;

/* Hands the work to the engine, and then says what came of it. */
void gl_watch_launch(gl_context *ctx, gl_launch launch);

/* The rest do nothing unless the context checks. `format` tells one cause from another, and `text` spells it out. */
void gl_check_error(gl_call *call, GLenum error, const char *format, const char *text);
void gl_note_barrier(gl_context *ctx, GLbitfield barriers);
void gl_note_buffer_write(gl_context *ctx, engine_buffer_range range);
/* For a read by a command, which needs `barrier` if a shader wrote there. */
void gl_check_buffer_read(gl_call *call, engine_buffer_range range, GLbitfield barrier);
void gl_check_image_read(gl_call *call, engine_surface surface, GLbitfield barrier);
