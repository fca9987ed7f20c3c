/* Evaluators (GL 4.6 compatibility §21.1): Bézier curves and patches, which feed immediate mode. */
#include "gl/legacy/immediate.h"

#include "gl/dispatch.h"

#include <stdlib.h>

/* A curve is a patch whose order in v is 1. */
typedef struct {
    uint32_t orders[2];
    float domains[2][2];
    gl_vec4 *points; /* by u, then v; NULL while it has its initial value */
} map;

struct gl_evaluator_maps {
    map maps[2][GL_EVALUATOR_TARGETS];
};

enum { VERTEX_3 = GL_MAP1_VERTEX_3 - GL_MAP1_COLOR_4 };

static const struct {
    uint32_t size, attribute;
    gl_vec4 initial;
} targets[GL_EVALUATOR_TARGETS] = {
    {4, GL_ATTRIBUTE_COLOR, {1, 1, 1, 1}},     {1, GL_ATTRIBUTE_COLOR_INDEX, {1, 0, 0, 1}},
    {3, GL_ATTRIBUTE_NORMAL, {0, 0, 1, 1}},    {1, GL_ATTRIBUTE_TEX_COORD, {0, 0, 0, 1}},
    {2, GL_ATTRIBUTE_TEX_COORD, {0, 0, 0, 1}}, {3, GL_ATTRIBUTE_TEX_COORD, {0, 0, 0, 1}},
    {4, GL_ATTRIBUTE_TEX_COORD, {0, 0, 0, 1}}, {3, GL_ATTRIBUTE_POSITION, {0, 0, 0, 1}},
    {4, GL_ATTRIBUTE_POSITION, {0, 0, 0, 1}},
};

void gl_evaluator_maps_destroy(gl_context *ctx) {
    for (uint32_t i = 0; ctx->legacy.evaluator_maps && i < 2 * GL_EVALUATOR_TARGETS; i++)
        free(ctx->legacy.evaluator_maps->maps[i % 2][i / 2].points);
    free(ctx->legacy.evaluator_maps);
}

static map find_map(const gl_context *ctx, bool is_patch, uint32_t target) {
    const struct gl_evaluator_maps *all = ctx->legacy.evaluator_maps;
    if (all && all->maps[is_patch][target].points)
        return all->maps[is_patch][target];
    return (map){{1, 1}, {{0, 1}, {0, 1}}, (gl_vec4 *)&targets[target].initial};
}

typedef struct {
    GLenum target;
    bool is_patch, has_doubles;
    float domains[2][2];
    GLint strides[2], orders[2];
} map_request;

static uint32_t target_of(const map_request *request) {
    return request->target - (request->is_patch ? GL_MAP2_COLOR_4 : GL_MAP1_COLOR_4);
}

static bool validate_map(gl_call *call, const map_request *request, const void *values) {
    if (target_of(request) >= GL_EVALUATOR_TARGETS)
        return gl_reject_enum(call, "map target", request->target);
    for (int i = 0; i <= request->is_patch; i++) {
        if (request->domains[i][0] == request->domains[i][1])
            return gl_reject(call, GL_INVALID_VALUE, "the domain is empty");
        if (request->orders[i] < 1 || request->orders[i] > GL_LIMIT_EVAL_ORDER)
            return gl_reject(call, GL_INVALID_VALUE, "order %d is not from 1 to %d", request->orders[i],
                             GL_LIMIT_EVAL_ORDER);
        if (request->strides[i] < (GLint)targets[target_of(request)].size)
            return gl_reject(call, GL_INVALID_VALUE, "stride %d is less than the size of a point", request->strides[i]);
    }
    return values || gl_reject(call, GL_INVALID_VALUE, "the points are NULL");
}

/* NULL after an error. */
static gl_vec4 *copy_points(gl_call *call, const map_request *request, const void *values) {
    if (!validate_map(call, request, values))
        return NULL;
    size_t count = (size_t)request->orders[0] * request->orders[1];
    gl_vec4 *points = malloc(count * sizeof *points);
    if (!points)
        gl_reject_memory(call);
    for (size_t i = 0; points && i < count; i++) {
        size_t first = i / request->orders[1] * request->strides[0] + i % request->orders[1] * request->strides[1];
        points[i] = (gl_vec4){0, 0, 0, 1};
        for (size_t c = 0; c < targets[target_of(request)].size; c++)
            points[i][c] =
                request->has_doubles ? (float)((const double *)values)[first + c] : ((const float *)values)[first + c];
    }
    return points;
}

static void set_map(gl_call *call, map_request request, const void *values) {
    gl_legacy_state *legacy = &call->ctx->legacy;
    if (call->ctx->texture.active_unit != 0) {
        gl_reject(call, GL_INVALID_OPERATION, "the active texture unit is not the first");
        return;
    }
    if (!legacy->evaluator_maps && !(legacy->evaluator_maps = calloc(1, sizeof *legacy->evaluator_maps))) {
        gl_reject_memory(call);
        return;
    }
    gl_vec4 *points = copy_points(call, &request, values);
    if (!points)
        return;
    map *stored = &legacy->evaluator_maps->maps[request.is_patch][target_of(&request)];
    free(stored->points);
    *stored = (map){{request.orders[0], request.orders[1]}, .points = points};
    memcpy(stored->domains, request.domains, sizeof stored->domains);
}

static void replay_map(gl_call *call, const void *request, const void *values) {
    if (gl_admit(call, GL_GATE_BEGIN | GL_GATE_BATCH))
        set_map(call, *(const map_request *)request, values);
}

static void save_map(gl_call *call, map_request request, const void *values) {
    gl_vec4 *points = copy_points(call, &request, values);
    if (!points)
        return;
    request.has_doubles = false;
    request.strides[0] = 4 * request.orders[1];
    request.strides[1] = 4;
    gl_list_record(call, replay_map, &request, sizeof request, points,
                   sizeof *points * request.orders[0] * request.orders[1]);
    free(points);
}

#define CURVE(doubles) \
    ((map_request){target, false, doubles, {{(float)u1, (float)u2}, {0, 1}}, {stride, 0}, {order, 1}})
#define PATCH(doubles) \
    ((map_request){target, \
                   true, \
                   doubles, \
                   {{(float)u1, (float)u2}, {(float)v1, (float)v2}}, \
                   {u_stride, v_stride}, \
                   {u_order, v_order}})

void gl_api_Map1f(gl_call *call, GLenum target, GLfloat u1, GLfloat u2, GLint stride, GLint order,
                  const GLfloat *points) {
    set_map(call, CURVE(false), points);
}

void gl_api_Map2f(gl_call *call, GLenum target, GLfloat u1, GLfloat u2, GLint u_stride, GLint u_order, GLfloat v1,
                  GLfloat v2, GLint v_stride, GLint v_order, const GLfloat *points) {
    set_map(call, PATCH(false), points);
}

void gl_api_Map1d(gl_call *call, GLenum target, GLdouble u1, GLdouble u2, GLint stride, GLint order,
                  const GLdouble *points) {
    set_map(call, CURVE(true), points);
}

void gl_api_Map2d(gl_call *call, GLenum target, GLdouble u1, GLdouble u2, GLint u_stride, GLint u_order, GLdouble v1,
                  GLdouble v2, GLint v_stride, GLint v_order, const GLdouble *points) {
    set_map(call, PATCH(true), points);
}

void gl_save_Map1f(gl_call *call, GLenum target, GLfloat u1, GLfloat u2, GLint stride, GLint order,
                   const GLfloat *points) {
    save_map(call, CURVE(false), points);
}

void gl_save_Map2f(gl_call *call, GLenum target, GLfloat u1, GLfloat u2, GLint u_stride, GLint u_order, GLfloat v1,
                   GLfloat v2, GLint v_stride, GLint v_order, const GLfloat *points) {
    save_map(call, PATCH(false), points);
}

void gl_save_Map1d(gl_call *call, GLenum target, GLdouble u1, GLdouble u2, GLint stride, GLint order,
                   const GLdouble *points) {
    save_map(call, CURVE(true), points);
}

void gl_save_Map2d(gl_call *call, GLenum target, GLdouble u1, GLdouble u2, GLint u_stride, GLint u_order, GLdouble v1,
                   GLdouble v2, GLint v_stride, GLint v_order, const GLdouble *points) {
    save_map(call, PATCH(true), points);
}

static void get_map(gl_call *call, GLenum name, GLenum query, GLsizei capacity_bytes, gl_state_type to, uint8_t *out) {
    bool is_patch = name >= GL_MAP2_COLOR_4;
    uint32_t target = name - (is_patch ? GL_MAP2_COLOR_4 : GL_MAP1_COLOR_4);
    if (target >= GL_EVALUATOR_TARGETS || (query != GL_COEFF && query != GL_ORDER && query != GL_DOMAIN)) {
        gl_reject_enum(call, "map target or query", target >= GL_EVALUATOR_TARGETS ? name : query);
        return;
    }
    map found = find_map(call->ctx, is_patch, target);
    uint32_t rows = query == GL_COEFF ? found.orders[0] * found.orders[1] : 1u + is_patch;
    uint32_t row_size = query == GL_COEFF ? targets[target].size : query == GL_DOMAIN ? 2 : 1;
    size_t row_bytes = (size_t)row_size * (to == GL_STATE_DOUBLE ? 8 : 4);
    if ((int64_t)(rows * row_bytes) > capacity_bytes) {
        gl_reject(call, GL_INVALID_OPERATION, "%zu bytes are needed, but bufSize is %d", rows * row_bytes,
                  capacity_bytes);
        return;
    }
    for (uint32_t i = 0; i < rows; i++) {
        gl_state_value answer;
        if (query == GL_ORDER)
            gl_answer(&answer, GL_STATE_INT, 1, &found.orders[i]);
        else
            gl_answer(&answer, GL_STATE_FLOAT, row_size,
                      query == GL_COEFF ? (float *)&found.points[i] : found.domains[i]);
        gl_state_convert(&answer, to, out + i * row_bytes);
    }
}

void gl_api_GetnMapfv(gl_call *call, GLenum target, GLenum query, GLsizei capacity, GLfloat *values) {
    get_map(call, target, query, capacity, GL_STATE_FLOAT, (uint8_t *)values);
}

void gl_api_GetMapfv(gl_call *call, GLenum target, GLenum query, GLfloat *values) {
    gl_api_GetnMapfv(call, target, query, INT32_MAX, values);
}

void gl_api_GetnMapdv(gl_call *call, GLenum target, GLenum query, GLsizei capacity, GLdouble *values) {
    get_map(call, target, query, capacity, GL_STATE_DOUBLE, (uint8_t *)values);
}

void gl_api_GetMapdv(gl_call *call, GLenum target, GLenum query, GLdouble *values) {
    gl_api_GetnMapdv(call, target, query, INT32_MAX, values);
}

void gl_api_GetnMapiv(gl_call *call, GLenum target, GLenum query, GLsizei capacity, GLint *values) {
    get_map(call, target, query, capacity, GL_STATE_INT, (uint8_t *)values);
}

void gl_api_GetMapiv(gl_call *call, GLenum target, GLenum query, GLint *values) {
    gl_api_GetnMapiv(call, target, query, INT32_MAX, values);
}

/* De Casteljau's construction, which overwrites the points. The last step also gives the tangent. */
static gl_vec4 evaluate_curve(gl_vec4 *points, uint32_t order, float t, gl_vec4 *tangent) {
    *tangent = (gl_vec4){0};
    for (uint32_t count = order; count > 1; count--) {
        *tangent = (points[1] - points[0]) * (float)(order - 1);
        for (uint32_t i = 0; i + 1 < count; i++)
            points[i] = points[i] * (1 - t) + points[i + 1] * t;
    }
    return points[0];
}

typedef struct {
    gl_vec4 value, along_u, along_v;
} surface_point;

static surface_point evaluate_map(const map *m, float u, float v) {
    gl_vec4 row[GL_LIMIT_EVAL_ORDER], values[GL_LIMIT_EVAL_ORDER], tangents[GL_LIMIT_EVAL_ORDER], unused;
    float width = m->domains[0][1] - m->domains[0][0], height = m->domains[1][1] - m->domains[1][0];
    float s = (u - m->domains[0][0]) / width, t = (v - m->domains[1][0]) / height;
    for (size_t i = 0; i < m->orders[0]; i++) {
        memcpy(row, &m->points[i * m->orders[1]], m->orders[1] * sizeof *row);
        values[i] = evaluate_curve(row, m->orders[1], t, &tangents[i]);
    }
    surface_point point;
    point.value = evaluate_curve(values, m->orders[0], s, &point.along_u);
    point.along_v = evaluate_curve(tangents, m->orders[0], s, &unused);
    return point;
}

static gl_vec4 normal_of(const surface_point *point) {
    gl_vec4 u = point->along_u * point->value[3] - point->value * point->along_u[3];
    gl_vec4 v = point->along_v * point->value[3] - point->value * point->along_v[3];
    return gl_normalize3(gl_cross(u, v));
}

/* Of the maps for one attribute, the last that is enabled wins. Current values are as they were afterwards. */
static void evaluate(gl_call *call, bool is_patch, float u, float v) {
    gl_context *ctx = call->ctx;
    const gl_evaluator_state *state = &ctx->legacy.evaluators;
    gl_vec4 values[GL_ATTRIBUTE_COUNT], previous[GL_ATTRIBUTE_COUNT];
    uint32_t mask = 0;
    for (uint32_t target = 0; target < GL_EVALUATOR_TARGETS; target++) {
        if (!state->enabled[is_patch][target])
            continue;
        map found = find_map(ctx, is_patch, target);
        surface_point point = evaluate_map(&found, u, v);
        if (targets[target].size < 4)
            point.value[3] = 1;
        values[targets[target].attribute] = point.value;
        mask |= 1u << targets[target].attribute;
        if (target >= VERTEX_3 && is_patch && state->auto_normal) {
            values[GL_ATTRIBUTE_NORMAL] = normal_of(&point);
            mask |= 1u << GL_ATTRIBUTE_NORMAL;
        }
    }
    if (!(mask >> GL_ATTRIBUTE_POSITION & 1))
        return;
    mask &= ~(1u << GL_ATTRIBUTE_POSITION);
    UTIL_FOR_EACH_BIT(attribute, mask) {
        previous[attribute] = ctx->vertex.current[attribute];
        gl_set_attribute(call, attribute, values[attribute]);
    }
    gl_api_Vertex(call, values[GL_ATTRIBUTE_POSITION]);
    UTIL_FOR_EACH_BIT(attribute, mask) {
        gl_set_attribute(call, attribute, previous[attribute]);
    }
}

void gl_api_EvalCoord1f(gl_call *call, GLfloat u) {
    evaluate(call, false, u, 0);
}

void gl_api_EvalCoord1fv(gl_call *call, const GLfloat *u) {
    gl_api_EvalCoord1f(call, *u);
}

void gl_api_EvalCoord2f(gl_call *call, GLfloat u, GLfloat v) {
    evaluate(call, true, u, v);
}

void gl_api_EvalCoord2fv(gl_call *call, const GLfloat *uv) {
    gl_api_EvalCoord2f(call, uv[0], uv[1]);
}

void gl_api_EvalCoord1d(gl_call *call, GLdouble u) {
    evaluate(call, false, (float)u, 0);
}

void gl_api_EvalCoord1dv(gl_call *call, const GLdouble *u) {
    gl_api_EvalCoord1d(call, *u);
}

void gl_api_EvalCoord2d(gl_call *call, GLdouble u, GLdouble v) {
    evaluate(call, true, (float)u, (float)v);
}

void gl_api_EvalCoord2dv(gl_call *call, const GLdouble *uv) {
    gl_api_EvalCoord2d(call, uv[0], uv[1]);
}

enum { CURVE_AXIS, U_AXIS, V_AXIS };

static bool validate_segments(gl_call *call, GLint segments) {
    return segments > 0 || gl_reject(call, GL_INVALID_VALUE, "a grid cannot have %d segments", segments);
}

static void set_grid(gl_context *ctx, uint32_t axis, GLint segments, double from, double to) {
    gl_evaluator_state *state = &ctx->legacy.evaluators;
    state->grid_segments[axis] = segments;
    state->grid_domains[axis][0] = (float)from;
    state->grid_domains[axis][1] = (float)to;
}

void gl_api_MapGrid1d(gl_call *call, GLint segments, GLdouble u1, GLdouble u2) {
    if (validate_segments(call, segments))
        set_grid(call->ctx, CURVE_AXIS, segments, u1, u2);
}

void gl_api_MapGrid1f(gl_call *call, GLint segments, GLfloat u1, GLfloat u2) {
    gl_api_MapGrid1d(call, segments, u1, u2);
}

void gl_api_MapGrid2d(gl_call *call, GLint u_segments, GLdouble u1, GLdouble u2, GLint v_segments, GLdouble v1,
                      GLdouble v2) {
    if (!validate_segments(call, u_segments) || !validate_segments(call, v_segments))
        return;
    set_grid(call->ctx, U_AXIS, u_segments, u1, u2);
    set_grid(call->ctx, V_AXIS, v_segments, v1, v2);
}

void gl_api_MapGrid2f(gl_call *call, GLint u_segments, GLfloat u1, GLfloat u2, GLint v_segments, GLfloat v1,
                      GLfloat v2) {
    gl_api_MapGrid2d(call, u_segments, u1, u2, v_segments, v1, v2);
}

/* The last line of a grid is exactly at the end of its domain, so that patches meet. */
static float grid_line(const gl_context *ctx, uint32_t axis, GLint index) {
    const float *domain = ctx->legacy.evaluators.grid_domains[axis];
    int32_t segments = ctx->legacy.evaluators.grid_segments[axis];
    return index == segments ? domain[1] : domain[0] + (float)index * ((domain[1] - domain[0]) / (float)segments);
}

void gl_api_EvalPoint1(gl_call *call, GLint i) {
    evaluate(call, false, grid_line(call->ctx, CURVE_AXIS, i), 0);
}

void gl_api_EvalPoint2(gl_call *call, GLint i, GLint j) {
    evaluate(call, true, grid_line(call->ctx, U_AXIS, i), grid_line(call->ctx, V_AXIS, j));
}

static bool begin(gl_call *call, GLenum mode) {
    gl_api_Begin(call, mode);
    return call->ctx->gate & GL_GATE_BEGIN;
}

void gl_api_EvalMesh1(gl_call *call, GLenum mode, GLint first, GLint last) {
    if (mode != GL_POINT && mode != GL_LINE) {
        gl_reject_enum(call, "mesh mode", mode);
    } else if (begin(call, mode == GL_POINT ? GL_POINTS : GL_LINE_STRIP)) {
        for (int64_t i = first; i <= last; i++)
            gl_api_EvalPoint1(call, (GLint)i);
        gl_api_End(call);
    }
}

void gl_api_EvalMesh2(gl_call *call, GLenum mode, GLint i1, GLint i2, GLint j1, GLint j2) {
    if (mode != GL_POINT && mode != GL_LINE && mode != GL_FILL) {
        gl_reject_enum(call, "mesh mode", mode);
        return;
    }
    bool fills = mode == GL_FILL;
    GLenum row_mode = fills ? GL_QUAD_STRIP : mode == GL_LINE ? GL_LINE_STRIP : GL_POINTS;
    for (int64_t j = j1; j + fills <= j2 && begin(call, row_mode); j++) {
        for (int64_t i = i1; i <= i2; i++) {
            gl_api_EvalPoint2(call, (GLint)i, (GLint)j);
            if (fills)
                gl_api_EvalPoint2(call, (GLint)i, (GLint)j + 1);
        }
        gl_api_End(call);
    }
    for (int64_t i = i1; mode == GL_LINE && i <= i2 && begin(call, GL_LINE_STRIP); i++) {
        for (int64_t j = j1; j <= j2; j++)
            gl_api_EvalPoint2(call, (GLint)i, (GLint)j);
        gl_api_End(call);
    }
}
