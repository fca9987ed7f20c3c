/* Selection and feedback modes (GL 4.6 compatibility §21.2 and §21.3). */
#include "gl/legacy/capture.h"

#include <stdlib.h>

static void write_word(gl_result_buffer *buffer, uint32_t word) {
    if (buffer->written < (uint64_t)buffer->size)
        ((uint32_t *)buffer->start)[buffer->written] = word;
    buffer->written++;
}

static void write_floats(gl_context *ctx, gl_vec4 values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        write_word(&ctx->legacy.render.feedback, util_float_bits(values[i]));
}

static void write_number(gl_context *ctx, float number) {
    write_floats(ctx, (gl_vec4){number}, 1);
}

void gl_record_hit(gl_context *ctx, float depth) {
    gl_render_mode_state *render = &ctx->legacy.render;
    if (render->mode != GL_SELECT)
        return;
    render->hit_depths[0] = render->is_hit ? UTIL_MIN(render->hit_depths[0], depth) : depth;
    render->hit_depths[1] = render->is_hit ? UTIL_MAX(render->hit_depths[1], depth) : depth;
    render->is_hit = true;
}

static void report_vertex(gl_context *ctx, gl_vec4 window, gl_vec4 color, gl_vec4 tex_coord) {
    GLenum type = ctx->legacy.render.feedback_type;
    gl_record_hit(ctx, window[2]);
    if (ctx->legacy.render.mode != GL_FEEDBACK)
        return;
    write_floats(ctx, window, type == GL_2D ? 2 : type == GL_4D_COLOR_TEXTURE ? 4 : 3);
    write_floats(ctx, color, type >= GL_3D_COLOR ? 4 : 0);
    write_floats(ctx, tex_coord, type >= GL_3D_COLOR_TEXTURE ? 4 : 0);
}

static void report(gl_context *ctx, GLenum token, const gl_captured_vertex *vertices, uint32_t count) {
    if (ctx->legacy.render.mode == GL_FEEDBACK)
        write_floats(ctx, (gl_vec4){(float)token, (float)count}, token == GL_POLYGON_TOKEN ? 2 : 1);
    for (uint32_t i = 0; i < count; i++)
        report_vertex(ctx, gl_window_position(ctx, vertices[i].position), vertices[i].color, vertices[i].tex_coords[0]);
}

bool gl_intercept_pixels(gl_context *ctx, GLenum token) {
    const gl_raster_position *raster = &ctx->legacy.raster;
    if (ctx->legacy.render.mode == GL_FEEDBACK && raster->valid) {
        write_number(ctx, (float)token);
        report_vertex(ctx, raster->window, raster->color, raster->tex_coords[0]);
    }
    return ctx->legacy.render.mode != GL_RENDER;
}

static gl_captured_vertex between(const gl_captured_vertex *a, const gl_captured_vertex *b, float fraction) {
    gl_captured_vertex result;
    for (size_t i = 0; i < sizeof result / sizeof(float); i++)
        ((float *)&result)[i] = ((const float *)a)[i] + fraction * (((const float *)b)[i] - ((const float *)a)[i]);
    return result;
}

static uint32_t count_inside(const gl_context *ctx, uint32_t plane, const gl_captured_vertex *corners, uint32_t count) {
    uint32_t inside = 0;
    for (uint32_t i = 0; i < count; i++)
        inside += gl_clip_distance(ctx, &corners[i], plane) >= 0;
    return inside;
}

/* Keeps the part of a line or polygon that is inside one plane, and returns how many corners that has: at most twice as
 * many. An edge that lies in the plane is a boundary edge (GL 4.6 compatibility §13.7). */
static uint32_t clip(const gl_context *ctx, uint32_t plane, const gl_captured_vertex *corners, uint32_t count,
                     gl_captured_vertex *kept) {
    uint32_t kept_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const gl_captured_vertex *from = &corners[i], *to = &corners[(i + 1) % count];
        float distance = gl_clip_distance(ctx, from, plane), next_distance = gl_clip_distance(ctx, to, plane);
        if (distance >= 0)
            kept[kept_count++] = *from;
        if ((count > 2 || i == 0) && (distance >= 0) != (next_distance >= 0)) {
            kept[kept_count] = between(from, to, distance / (distance - next_distance));
            kept[kept_count++].edge_flag = distance >= 0 ? 1 : from->edge_flag;
        }
    }
    return kept_count;
}

static bool faces_back(const gl_context *ctx, const gl_captured_vertex *corners, uint32_t count) {
    float area = 0;
    for (uint32_t i = 0; i < count; i++) {
        gl_vec4 a = gl_window_position(ctx, corners[i].position);
        gl_vec4 b = gl_window_position(ctx, corners[(i + 1) % count].position);
        area += a[0] * b[1] - b[0] * a[1];
    }
    return (area < 0) != (ctx->polygon.front_face == GL_CW);
}

static void report_polygon(gl_context *ctx, const gl_captured_vertex *corners, uint32_t count) {
    bool is_back = faces_back(ctx, corners, count);
    GLenum mode = ctx->polygon.mode[is_back];
    if (ctx->polygon.cull && ctx->polygon.cull_face != (is_back ? GL_FRONT : GL_BACK))
        return;
    if (mode == GL_FILL)
        report(ctx, GL_POLYGON_TOKEN, corners, count);
    GLenum line_token = GL_LINE_RESET_TOKEN;
    for (uint32_t i = 0; i < count && mode != GL_FILL; i++) {
        if (corners[i].edge_flag == 0)
            continue;
        gl_captured_vertex edge[2] = {corners[i], corners[(i + 1) % count]};
        report(ctx, mode == GL_POINT ? GL_POINT_TOKEN : line_token, edge, mode == GL_POINT ? 1 : 2);
        line_token = GL_LINE_TOKEN;
    }
}

static void clip_and_report(gl_context *ctx, const gl_captured_primitive *primitive, uint32_t first_plane) {
    for (uint32_t plane = first_plane; plane < GL_CLIP_PLANE_COUNT; plane++) {
        uint32_t inside = count_inside(ctx, plane, primitive->vertices, primitive->count);
        if (inside == primitive->count)
            continue;
        if (!inside)
            return;
        gl_captured_primitive part = *primitive;
        if (!(part.vertices = malloc((size_t)2 * part.count * sizeof *part.vertices))) {
            gl_reject_memory(&(gl_call){ctx, "glRenderMode"});
            return;
        }
        part.count = clip(ctx, plane, primitive->vertices, primitive->count, part.vertices);
        clip_and_report(ctx, &part, plane + 1);
        free(part.vertices);
        return;
    }
    GLenum line_token = primitive->continues_strip ? GL_LINE_TOKEN : GL_LINE_RESET_TOKEN;
    if (primitive->count > 2)
        report_polygon(ctx, primitive->vertices, primitive->count);
    else
        report(ctx, primitive->count == 2 ? line_token : GL_POINT_TOKEN, primitive->vertices, primitive->count);
}

static void report_primitive(gl_context *ctx, const gl_captured_primitive *primitive) {
    for (uint32_t i = 0; i < primitive->count && ctx->legacy.lighting.shade_model == GL_FLAT; i++)
        primitive->vertices[i].color = primitive->vertices[primitive->provoking].color;
    clip_and_report(ctx, primitive, 0);
}

static void report_draw(gl_context *ctx, const engine_draw_call *draw) {
    const gl_render_mode_state *render = &ctx->legacy.render;
    size_t vertex_bytes =
        render->mode == GL_SELECT ? offsetof(gl_captured_vertex, color) : offsetof(gl_captured_vertex, tex_coords[1]);
    gl_capture_draw(ctx, draw, vertex_bytes, report_primitive);
}

static void finish_hit(gl_render_mode_state *render) {
    if (!render->is_hit)
        return;
    write_word(&render->selection, render->name_count);
    for (int i = 0; i < 2; i++)
        write_word(&render->selection, (uint32_t)(gl_clamp_to_unit(render->hit_depths[i]) * (double)UINT32_MAX));
    for (uint32_t i = 0; i < render->name_count; i++)
        write_word(&render->selection, render->names[i]);
    render->is_hit = false;
    render->hit_count++;
}

GLint gl_api_RenderMode(gl_call *call, GLenum mode) {
    gl_render_mode_state *render = &call->ctx->legacy.render;
    if (mode != GL_RENDER && mode != GL_SELECT && mode != GL_FEEDBACK)
        return gl_reject_enum(call, "render mode", mode);
    if (mode != GL_RENDER && !(mode == GL_SELECT ? &render->selection : &render->feedback)->is_given)
        return gl_reject(call, GL_INVALID_OPERATION, "%s has not been given a buffer", gl_enum_name(mode));
    finish_hit(render);
    gl_result_buffer *buffer = render->mode == GL_SELECT ? &render->selection : &render->feedback;
    GLint result = render->mode == GL_SELECT ? (GLint)render->hit_count : (GLint)buffer->written;
    if (buffer->written > (uint64_t)buffer->size)
        result = -1;
    buffer->written = render->hit_count = render->name_count = 0;
    render->mode = mode;
    gl_set_intercept(call->ctx, mode == GL_RENDER ? NULL : report_draw);
    return result;
}

static bool give_buffer(gl_call *call, GLenum mode, gl_result_buffer *buffer, GLsizei size, void *start) {
    if (call->ctx->legacy.render.mode == mode)
        return gl_reject(call, GL_INVALID_OPERATION, "the render mode is %s", gl_enum_name(mode));
    if (!gl_validate_not_negative(call, "size", size))
        return false;
    if (size && !start)
        return gl_reject(call, GL_INVALID_VALUE, "the buffer is NULL");
    *buffer = (gl_result_buffer){start, size, 0, true};
    return true;
}

void gl_api_SelectBuffer(gl_call *call, GLsizei size, GLuint *start) {
    give_buffer(call, GL_SELECT, &call->ctx->legacy.render.selection, size, start);
}

void gl_api_FeedbackBuffer(gl_call *call, GLsizei size, GLenum type, GLfloat *start) {
    if (type < GL_2D || type > GL_4D_COLOR_TEXTURE)
        gl_reject_enum(call, "feedback type", type);
    else if (give_buffer(call, GL_FEEDBACK, &call->ctx->legacy.render.feedback, size, start))
        call->ctx->legacy.render.feedback_type = type;
}

void gl_api_PassThrough(gl_call *call, GLfloat token) {
    if (call->ctx->legacy.render.mode == GL_FEEDBACK)
        write_floats(call->ctx, (gl_vec4){GL_PASS_THROUGH_TOKEN, token}, 2);
}

/* NULL outside selection mode, where the name stack ignores commands. */
static gl_render_mode_state *open_name_stack(gl_call *call) {
    gl_render_mode_state *render = &call->ctx->legacy.render;
    finish_hit(render);
    return render->mode == GL_SELECT ? render : NULL;
}

void gl_api_InitNames(gl_call *call) {
    gl_render_mode_state *render = open_name_stack(call);
    if (render)
        render->name_count = 0;
}

void gl_api_LoadName(gl_call *call, GLuint name) {
    gl_render_mode_state *render = open_name_stack(call);
    if (render && !render->name_count)
        gl_reject(call, GL_INVALID_OPERATION, "the name stack is empty");
    else if (render)
        render->names[render->name_count - 1] = name;
}

void gl_api_PushName(gl_call *call, GLuint name) {
    gl_render_mode_state *render = open_name_stack(call);
    if (render && render->name_count == GL_LIMIT_NAME_STACK_DEPTH)
        gl_reject(call, GL_STACK_OVERFLOW, "the stack already holds %d names", GL_LIMIT_NAME_STACK_DEPTH);
    else if (render)
        render->names[render->name_count++] = name;
}

void gl_api_PopName(gl_call *call) {
    gl_render_mode_state *render = open_name_stack(call);
    if (render && !render->name_count)
        gl_reject(call, GL_STACK_UNDERFLOW, "the name stack is empty");
    else if (render)
        render->name_count--;
}
