/* glRasterPos and glWindowPos (GL 4.6 compatibility §14.7). */
#include "gl/legacy/capture.h"

#include <math.h>

/* Takes the current values as they are. */
static gl_captured_vertex untransformed_vertex(gl_context *ctx) {
    const gl_vec4 *current = ctx->vertex.current;
    bool clamps = gl_clamps_vertex_color(ctx);
    gl_captured_vertex vertex = {
        .color = clamps ? gl_saturate(current[GL_ATTRIBUTE_COLOR]) : current[GL_ATTRIBUTE_COLOR],
        .secondary_color =
            clamps ? gl_saturate(current[GL_ATTRIBUTE_SECONDARY_COLOR]) : current[GL_ATTRIBUTE_SECONDARY_COLOR],
        .fog_coord = ctx->legacy.fog.source == GL_FOG_COORD ? current[GL_ATTRIBUTE_FOG_COORD][0] : 0,
    };
    memcpy(vertex.tex_coords, &current[GL_ATTRIBUTE_TEX_COORD], sizeof vertex.tex_coords);
    return vertex;
}

static void set_position(gl_context *ctx, const gl_captured_vertex *vertex, gl_vec4 window) {
    gl_raster_position *raster = &ctx->legacy.raster;
    raster->valid = true;
    raster->window = window;
    raster->color = vertex->color;
    raster->secondary_color = vertex->secondary_color;
    raster->distance = vertex->fog_coord;
    raster->index = ctx->vertex.current[GL_ATTRIBUTE_COLOR_INDEX][0];
    memcpy(raster->tex_coords, vertex->tex_coords, sizeof raster->tex_coords);
    for (int unit = 0; unit < GL_LIMIT_TEXTURE_COORDS; unit++) {
        if (raster->tex_coords[unit][3] != 1)
            gl_legacy_note_q(ctx);
    }
    gl_record_hit(ctx, window[2]);
}

static void clip_position(gl_context *ctx, const gl_captured_vertex *vertex) {
    uint32_t first_plane = ctx->legacy.transform.raster_position_unclipped ? 4 : 0; /* the first four are the sides */
    for (uint32_t plane = first_plane; plane < GL_CLIP_PLANE_COUNT; plane++) {
        if (!(gl_clip_distance(ctx, vertex, plane) >= 0))
            return;
    }
    set_position(ctx, vertex, gl_window_position(ctx, vertex->position));
}

static void visit_position(gl_context *ctx, const gl_captured_primitive *point) {
    clip_position(ctx, point->vertices);
}

static void capture_position(gl_context *ctx, const engine_draw_call *draw) {
    gl_capture_draw(ctx, draw, sizeof(gl_captured_vertex), visit_position);
}

static bool needs_vertex_stage(const gl_context *ctx) {
    bool generates = false;
    for (uint32_t i = 0; i < 4 * GL_LIMIT_TEXTURE_COORDS; i++)
        generates |= ctx->legacy.textures[i / 4].generators[i % 4].enabled;
    return generates || ctx->legacy.lighting.enabled || ctx->legacy.vertex_assembly || ctx->program.current ||
           ctx->program.pipeline;
}

/* Text is placed this way many times a frame, and only matrices apply, so it does not wait for the engine. */
static void transform_position(gl_context *ctx, gl_vec4 object) {
    const gl_legacy_state *legacy = &ctx->legacy;
    gl_captured_vertex vertex = untransformed_vertex(ctx);
    gl_vec4 eye = gl_transform(&legacy->modelview.top, object);
    vertex.position = gl_transform(&legacy->projection.top, eye);
    for (int i = 0; i < GL_LIMIT_CLIP_DISTANCES; i++)
        vertex.clip_distances[i] =
            gl_dot3(legacy->transform.clip_planes[i], eye) + legacy->transform.clip_planes[i][3] * eye[3];
    for (int unit = 0; unit < GL_LIMIT_TEXTURE_COORDS; unit++)
        vertex.tex_coords[unit] = gl_transform(&legacy->texture_matrices[unit].top, vertex.tex_coords[unit]);
    if (legacy->fog.source != GL_FOG_COORD)
        vertex.fog_coord = sqrtf(gl_dot3(eye, eye));
    clip_position(ctx, &vertex);
}

void gl_api_RasterPos(gl_call *call, gl_vec4 object) {
    gl_context *ctx = call->ctx;
    ctx->legacy.raster.valid = false;
    if (!needs_vertex_stage(ctx)) {
        transform_position(ctx, object);
        return;
    }
    gl_immediate_flush(ctx);
    engine_attribute attributes[GL_ATTRIBUTE_COUNT];
    attributes[GL_ATTRIBUTE_POSITION] = (engine_attribute){NULL, &object, format_array_layout(FORMAT_FLOAT, 32, 4)};
    void (*previous)(gl_context *, const engine_draw_call *) = ctx->legacy.intercept;
    gl_set_intercept(ctx, capture_position);
    gl_draw_attributes(call, attributes, 1u << GL_ATTRIBUTE_POSITION, &(engine_draw_call){IR_POINTS, 0, 1, 1});
    gl_set_intercept(ctx, previous);
}

void gl_api_WindowPos(gl_call *call, gl_vec4 window) {
    gl_context *ctx = call->ctx;
    const float *range = ctx->viewports[0].depth_range;
    gl_captured_vertex vertex = untransformed_vertex(ctx);
    window[2] = range[0] + gl_clamp_to_unit(window[2]) * (range[1] - range[0]);
    set_position(ctx, &vertex, window);
}
