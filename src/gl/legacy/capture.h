/* gl/legacy/capture.h: the raster position, selection and feedback need transformed vertices on the application's
 * side. They get them by transform feedback from whatever shaders are in use, so no stage is written a second time. */
#pragma once

#include "gl/legacy/legacy.h"

/* Each use captures only as much of the start of this as it needs. */
typedef struct {
    gl_vec4 position;
    float clip_distances[GL_LIMIT_CLIP_DISTANCES];
    float edge_flag; /* 0 if the edge that starts here is hidden */
    gl_vec4 color, tex_coords[GL_LIMIT_TEXTURE_COORDS], secondary_color;
    float fog_coord;
} gl_captured_vertex;

typedef struct {
    gl_captured_vertex *vertices; /* the visitor may change them */
    uint32_t count, provoking;
    bool continues_strip;
} gl_captured_primitive;

typedef void gl_primitive_visitor(gl_context *ctx, const gl_captured_primitive *primitive);

void gl_set_intercept(gl_context *ctx, void (*intercept)(gl_context *ctx, const engine_draw_call *draw));

/* For an intercept: runs the draw up to clipping, and visits each point, line or whole polygon. */
void gl_capture_draw(gl_context *ctx, const engine_draw_call *draw, size_t vertex_bytes, gl_primitive_visitor *visit);

enum { GL_CLIP_PLANE_COUNT = 6 + GL_LIMIT_CLIP_DISTANCES };
/* Negative outside one of the planes of the view volume, or of the user's. 0 for a plane that is off. */
float gl_clip_distance(const gl_context *ctx, const gl_captured_vertex *vertex, uint32_t plane);
gl_vec4 gl_window_position(const gl_context *ctx, gl_vec4 clip_position); /* w stays as it is */

void gl_record_hit(gl_context *ctx, float depth); /* does nothing outside selection mode */
