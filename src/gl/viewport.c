/* From clip coordinates to the window: clipping, viewports, depth ranges and scissors. */
#include "gl/context.h"

enum { VIEWPORT_BOUND = 2 * RASTER_MAX_SIZE };

static bool validate_range(gl_call *call, GLuint first, GLsizei count) {
    if (count >= 0 && (uint64_t)first + count <= GL_LIMIT_VIEWPORTS)
        return true;
    return gl_reject(call, GL_INVALID_VALUE, "%d from index %u on are not among the %d viewports", count, first,
                     GL_LIMIT_VIEWPORTS);
}

static bool validate_size(gl_call *call, double width, double height) {
    return !(width < 0 || height < 0) || gl_reject(call, GL_INVALID_VALUE, "size %g x %g is negative", width, height);
}

/* NaN gives `low`. */
static float clamp(float value, float low, float high) {
    return value > low ? UTIL_MIN(value, high) : low;
}

static void set_viewports(gl_context *ctx, uint32_t first, uint32_t count, const float given[4]) {
    float rect[4];
    for (uint32_t axis = 0; axis < 2; axis++) {
        rect[axis] = clamp(given[axis], -VIEWPORT_BOUND, VIEWPORT_BOUND - 1);
        rect[2 + axis] = clamp(given[2 + axis], 0, RASTER_MAX_SIZE);
    }
    for (uint32_t i = first; i < first + count; i++)
        gl_set_state(ctx, ctx->viewports[i].rect, rect, sizeof rect, GL_DIRTY_VIEWPORT);
}

void gl_api_Viewport(gl_call *call, GLint x, GLint y, GLsizei width, GLsizei height) {
    if (!validate_size(call, width, height))
        return;
    set_viewports(call->ctx, 0, GL_LIMIT_VIEWPORTS, (float[]){(float)x, (float)y, (float)width, (float)height});
    gl_framebuffer_check_size(call->ctx);
}

void gl_api_ViewportArrayv(gl_call *call, GLuint first, GLsizei count, const GLfloat *values) {
    if (!validate_range(call, first, count))
        return;
    for (ptrdiff_t i = 0; i < count; i++)
        if (!validate_size(call, values[4 * i + 2], values[4 * i + 3]))
            return;
    for (ptrdiff_t i = 0; i < count; i++)
        set_viewports(call->ctx, first + i, 1, values + 4 * i);
}

void gl_api_ViewportIndexedfv(gl_call *call, GLuint index, const GLfloat *values) {
    gl_api_ViewportArrayv(call, index, 1, values);
}

void gl_api_ViewportIndexedf(gl_call *call, GLuint index, GLfloat x, GLfloat y, GLfloat width, GLfloat height) {
    gl_api_ViewportArrayv(call, index, 1, (GLfloat[]){x, y, width, height});
}

static void set_depth_range(gl_context *ctx, uint32_t index, double near, double far) {
    float range[2] = {gl_clamp_to_unit(near), gl_clamp_to_unit(far)};
    gl_set_state(ctx, ctx->viewports[index].depth_range, range, sizeof range, GL_DIRTY_VIEWPORT);
}

void gl_api_DepthRange(gl_call *call, GLdouble near, GLdouble far) {
    for (uint32_t i = 0; i < GL_LIMIT_VIEWPORTS; i++)
        set_depth_range(call->ctx, i, near, far);
}

void gl_api_DepthRangef(gl_call *call, GLfloat near, GLfloat far) {
    gl_api_DepthRange(call, near, far);
}

void gl_api_DepthRangeArrayv(gl_call *call, GLuint first, GLsizei count, const GLdouble *values) {
    if (!validate_range(call, first, count))
        return;
    for (ptrdiff_t i = 0; i < count; i++)
        set_depth_range(call->ctx, first + i, values[2 * i], values[2 * i + 1]);
}

void gl_api_DepthRangeArrayfvOES(gl_call *call, GLuint first, GLsizei count, const GLfloat *values) {
    if (!validate_range(call, first, count))
        return;
    for (ptrdiff_t i = 0; i < count; i++)
        set_depth_range(call->ctx, first + i, values[2 * i], values[2 * i + 1]);
}

void gl_api_DepthRangeIndexedfOES(gl_call *call, GLuint index, GLfloat near, GLfloat far) {
    gl_api_DepthRangeArrayfvOES(call, index, 1, (GLfloat[]){near, far});
}

void gl_api_DepthRangeIndexed(gl_call *call, GLuint index, GLdouble near, GLdouble far) {
    gl_api_DepthRangeArrayv(call, index, 1, (GLdouble[]){near, far});
}

static void set_scissor(gl_context *ctx, uint32_t index, const GLint box[4]) {
    gl_set_state(ctx, ctx->scissors[index].box, box, 4 * sizeof *box, GL_DIRTY_VIEWPORT);
}

void gl_api_Scissor(gl_call *call, GLint x, GLint y, GLsizei width, GLsizei height) {
    if (!validate_size(call, width, height))
        return;
    for (uint32_t i = 0; i < GL_LIMIT_VIEWPORTS; i++)
        set_scissor(call->ctx, i, (GLint[]){x, y, width, height});
}

void gl_api_ScissorArrayv(gl_call *call, GLuint first, GLsizei count, const GLint *values) {
    if (!validate_range(call, first, count))
        return;
    for (ptrdiff_t i = 0; i < count; i++)
        if (!validate_size(call, values[4 * i + 2], values[4 * i + 3]))
            return;
    for (ptrdiff_t i = 0; i < count; i++)
        set_scissor(call->ctx, first + i, values + 4 * i);
}

void gl_api_ScissorIndexedv(gl_call *call, GLuint index, const GLint *values) {
    gl_api_ScissorArrayv(call, index, 1, values);
}

void gl_api_ScissorIndexed(gl_call *call, GLuint index, GLint x, GLint y, GLsizei width, GLsizei height) {
    gl_api_ScissorArrayv(call, index, 1, (GLint[]){x, y, width, height});
}

static int32_t clamp_to_surface(int64_t coordinate) {
    return (int32_t)UTIL_CLAMP(coordinate, 0, RASTER_MAX_SIZE);
}

util_rect gl_scissor_rect(const gl_scissor *scissor) {
    if (!scissor->test)
        return (util_rect){0, 0, RASTER_MAX_SIZE, RASTER_MAX_SIZE};
    int64_t x = scissor->box[0];
    int64_t y = scissor->box[1];
    return (util_rect){clamp_to_surface(x), clamp_to_surface(y), clamp_to_surface(x + scissor->box[2]),
                       clamp_to_surface(y + scissor->box[3])};
}

void gl_api_ClipControl(gl_call *call, GLenum origin, GLenum depth_mode) {
    gl_context *ctx = call->ctx;
    if (origin != GL_LOWER_LEFT && origin != GL_UPPER_LEFT) {
        gl_reject_enum(call, "origin", origin);
    } else if (depth_mode != GL_NEGATIVE_ONE_TO_ONE && depth_mode != GL_ZERO_TO_ONE) {
        gl_reject_enum(call, "depth mode", depth_mode);
    } else {
        GL_SET_STATE(ctx, transform.clip_origin, origin, GL_DIRTY_TRANSFORM);
        GL_SET_STATE(ctx, transform.clip_depth_mode, depth_mode, GL_DIRTY_TRANSFORM);
    }
}

void gl_api_ProvokingVertex(gl_call *call, GLenum mode) {
    if (mode == GL_FIRST_VERTEX_CONVENTION || mode == GL_LAST_VERTEX_CONVENTION)
        GL_SET_STATE(call->ctx, transform.provoking_vertex, mode, GL_DIRTY_TRANSFORM);
    else
        gl_reject_enum(call, "convention", mode);
}

#define CLIP_DISTANCE(n) \
    { GL_CLIP_DISTANCE##n, GL_IN_ALL, GL_SWITCH(transform.clip_distances[n], GL_DIRTY_TRANSFORM) }

const gl_state_row gl_viewport_state_rows[] = {
    {GL_VIEWPORT, GL_IN_ALL, GL_FIELD(FLOAT, 4, viewports[0].rect), GL_INDEXED(viewports)},
    {GL_DEPTH_RANGE, GL_IN_ALL, GL_FIELD(NORMALIZED, 2, viewports[0].depth_range)},
    /* Asked for by index and as integers, other drivers round the range, and do not scale it. */
    {GL_DEPTH_RANGE, GL_IN_ALL, GL_FIELD(FLOAT, 2, viewports[0].depth_range), GL_INDEXED(viewports), GL_INITIALLY(0, 1),
     .needs_index = true},
    {GL_SCISSOR_TEST, GL_IN_ALL, GL_SWITCH(scissors[0].test, GL_DIRTY_VIEWPORT), GL_INDEXED(scissors)},
    {GL_SCISSOR_BOX, GL_IN_ALL, GL_FIELD(INT, 4, scissors[0].box), GL_INDEXED(scissors)},
    {GL_MAX_VIEWPORTS, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_VIEWPORTS)},
    {GL_MAX_VIEWPORT_DIMS, GL_IN_ALL, GL_STATE_CONSTANT(INT, RASTER_MAX_SIZE, RASTER_MAX_SIZE)},
    {GL_VIEWPORT_BOUNDS_RANGE, GL_IN_ALL, GL_STATE_CONSTANT(FLOAT, -VIEWPORT_BOUND, VIEWPORT_BOUND - 1)},
    {GL_VIEWPORT_SUBPIXEL_BITS, GL_IN_ALL, GL_STATE_CONSTANT(INT, RASTER_SUBPIXEL_BITS)},
    {GL_VIEWPORT_INDEX_PROVOKING_VERTEX, GL_IN_ALL, GL_STATE_CONSTANT(ENUM, GL_UNDEFINED_VERTEX)},
    {GL_LAYER_PROVOKING_VERTEX, GL_IN_ALL, GL_STATE_CONSTANT(ENUM, GL_UNDEFINED_VERTEX)},

    CLIP_DISTANCE(0),
    CLIP_DISTANCE(1),
    CLIP_DISTANCE(2),
    CLIP_DISTANCE(3),
    CLIP_DISTANCE(4),
    CLIP_DISTANCE(5),
    CLIP_DISTANCE(6),
    CLIP_DISTANCE(7),
    {GL_MAX_CLIP_DISTANCES, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_CLIP_DISTANCES)},
    {GL_MAX_CULL_DISTANCES, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_CLIP_DISTANCES)},
    {GL_MAX_COMBINED_CLIP_AND_CULL_DISTANCES, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_CLIP_DISTANCES)},
    {GL_DEPTH_CLAMP, GL_IN_ALL, GL_SWITCH(transform.depth_clamp, GL_DIRTY_TRANSFORM)},
    {GL_RASTERIZER_DISCARD, GL_IN_ALL, GL_SWITCH(transform.rasterizer_discard, GL_DIRTY_TRANSFORM)},
    {GL_CLIP_ORIGIN, GL_IN_ALL, GL_FIELD(ENUM, 1, transform.clip_origin), GL_INITIALLY(GL_LOWER_LEFT)},
    {GL_CLIP_DEPTH_MODE, GL_IN_ALL, GL_FIELD(ENUM, 1, transform.clip_depth_mode), GL_INITIALLY(GL_NEGATIVE_ONE_TO_ONE)},
    {GL_PROVOKING_VERTEX, GL_IN_DESKTOP, GL_FIELD(ENUM, 1, transform.provoking_vertex),
     GL_INITIALLY(GL_LAST_VERTEX_CONVENTION)},
    {GL_QUADS_FOLLOW_PROVOKING_VERTEX_CONVENTION, GL_IN_COMPATIBILITY, GL_STATE_CONSTANT(BOOL, true)},
    GL_STATE_END,
};
