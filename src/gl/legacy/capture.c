#include "gl/legacy/capture.h"

#include "engine/query.h"
#include "gl/legacy/immediate.h"
#include "link/link.h"

#include <stdlib.h>

void gl_set_intercept(gl_context *ctx, void (*intercept)(gl_context *ctx, const engine_draw_call *draw)) {
    ctx->legacy.intercept = intercept;
    ctx->dirty |= GL_DIRTY_LEGACY_SHADERS;
}

static void lay_out(engine_feedback_layout *layout, size_t vertex_bytes) {
    static const struct {
        uint8_t first_slot, dwords;
    } fields[] = {
        {IR_SLOT_POSITION, 4},    {IR_SLOT_CLIP_DISTANCE, GL_LIMIT_CLIP_DISTANCES},   {IR_SLOT_EDGE_FLAG, 1},
        {LINK_SLOT_COLOR, 4},     {LINK_SLOT_TEX_COORD, 4 * GL_LIMIT_TEXTURE_COORDS}, {LINK_SLOT_COLOR + 4, 4},
        {LINK_SLOT_FOG_COORD, 1},
    };
    memset(layout, 0, sizeof *layout);
    layout->stride_dwords[0] = (uint16_t)(vertex_bytes / 4);
    for (size_t i = 0; i < UTIL_COUNT(fields); i++) {
        for (uint8_t dword = 0; dword < fields[i].dwords && layout->count < layout->stride_dwords[0]; dword++)
            link_capture(layout, 0, layout->count, &(uint8_t){fields[i].first_slot + dword}, 1);
    }
}

typedef struct {
    ir_topology topology; /* as it leaves the last stage */
    uint32_t corners;
    size_t vertex_bytes;
    bool first_provokes, has_edge_flags;
    bool is_one_run;
} capture_shape;

static bool is_cut_into_triangles(ir_topology topology) {
    return topology == IR_QUADS || topology == IR_QUAD_STRIP || topology == IR_POLYGON;
}

static capture_shape find_shape(const gl_context *ctx, const engine_draw_call *draw, size_t vertex_bytes) {
    ir_topology topology = draw->topology;
    ir_stage last = IR_STAGE_VERTEX;
    for (ir_stage stage = IR_STAGE_TESS_EVALUATION; stage <= IR_STAGE_GEOMETRY; stage++) {
        if (ctx->engine.stages[stage].shader) {
            topology = ctx->engine.stages[stage].shader->info.output_topology;
            last = stage;
        }
    }
    return (capture_shape){
        .topology = topology,
        .corners = 1 + gl_primitive_class_of(topology),
        .vertex_bytes = vertex_bytes,
        .first_provokes = ctx->engine.first_vertex_provokes,
        .has_edge_flags = (topology == IR_TRIANGLES || topology == IR_QUADS || topology == IR_POLYGON) &&
                          ir_slot_set_has(&ctx->engine.stages[last].shader->usage.outputs, IR_SLOT_EDGE_FLAG),
        .is_one_run = last == IR_STAGE_VERTEX && !draw->restarts && draw->instance_count == 1,
    };
}

/* Returns how many primitives the draw made, whether or not they all fitted. */
static uint64_t run(gl_context *ctx, const engine_draw_call *draw, size_t vertex_bytes, engine_buffer *buffer) {
    engine_feedback_layout layout;
    lay_out(&layout, vertex_bytes);
    engine_buffer_range buffers[ENGINE_MAX_FEEDBACK_BUFFERS] = {{buffer, 0, engine_buffer_size(buffer)}};
    engine_feedback *feedback = engine_feedback_create(&layout, buffers);
    engine_query *generated = engine_query_create(ENGINE_QUERY_PRIMITIVES_GENERATED, 0);
    uint64_t count = 0;
    if (feedback && generated) {
        ctx->engine.feedback = feedback;
        ctx->engine.rasterizer_discard = true;
        /* Then each polygon comes out as a fan about its first vertex. */
        ctx->engine.first_vertex_provokes |= is_cut_into_triangles(draw->topology);
        engine_begin_query(ctx->queue, generated);
        engine_draw(ctx->queue, &ctx->engine, ENGINE_CHANGED_ALL, draw);
        engine_end_query(ctx->queue, generated);
        count = engine_query_result(ctx->queue, generated);
        ctx->engine.feedback = NULL;
        ctx->dirty |= GL_DIRTY_FEEDBACK | GL_DIRTY_TRANSFORM;
    } else {
        gl_reject_memory(&(gl_call){ctx, "glRenderMode"});
    }
    engine_query_unref(generated);
    engine_feedback_unref(feedback);
    return count;
}

static bool is_same_vertex(const capture_shape *shape, const uint8_t *a, uint32_t a_corner, const uint8_t *b,
                           uint32_t b_corner) {
    return memcmp(a + a_corner * shape->vertex_bytes, b + b_corner * shape->vertex_bytes, sizeof(gl_vec4)) == 0;
}

/* Whether the primitive at `next` belongs to the strip or polygon of the one before it. Restarts and instances leave no
 * mark in what is captured, but for the break itself. */
static bool continues(const capture_shape *shape, const uint8_t *next, uint64_t index) {
    if (!index)
        return false;
    const uint8_t *previous = next - shape->corners * shape->vertex_bytes;
    switch (shape->topology) {
    case IR_QUADS:
    case IR_QUAD_STRIP:
        return index % 2;
    case IR_POLYGON:
        return shape->is_one_run ||
               (is_same_vertex(shape, previous, 0, next, 0) && is_same_vertex(shape, previous, 2, next, 1));
    case IR_LINE_STRIP:
    case IR_LINE_LOOP:
    case IR_LINE_STRIP_ADJACENCY:
        return shape->is_one_run || is_same_vertex(shape, previous, 1, next, 0);
    default:
        return false;
    }
}

/* GL 4.6 compatibility table 13.2. */
static uint32_t find_provoking(const capture_shape *shape, uint32_t count) {
    if (shape->first_provokes || shape->topology == IR_POLYGON)
        return 0;
    return shape->topology == IR_QUAD_STRIP ? 2 : count - 1;
}

static void read_vertex(const capture_shape *shape, const uint8_t *from, gl_captured_vertex *vertex) {
    *vertex = (gl_captured_vertex){0};
    memcpy(vertex, from, shape->vertex_bytes);
    vertex->edge_flag = shape->has_edge_flags ? vertex->edge_flag : 1;
}

static bool visit_primitives(gl_context *ctx, const capture_shape *shape, const uint8_t *bytes, uint64_t count,
                             gl_primitive_visitor *visit) {
    size_t step = shape->corners * shape->vertex_bytes, capacity_bytes = 0;
    gl_captured_vertex *vertices = NULL;
    uint64_t first = 0;
    for (uint64_t end = 1; first < count; first = end++) {
        while (shape->corners == 3 && end < count && continues(shape, bytes + end * step, end))
            end++;
        size_t vertex_count = shape->corners + (end - first - 1);
        if (!gl_reserve(&vertices, &capacity_bytes, vertex_count, sizeof *vertices))
            break;
        const uint8_t *start = bytes + first * step;
        for (size_t i = 0; i < vertex_count; i++) /* after the first triangle, each adds its last corner */
            read_vertex(shape, start + (i < 3 ? i : 3 * i - 4) * shape->vertex_bytes, &vertices[i]);
        visit(ctx, &(gl_captured_primitive){vertices, (uint32_t)vertex_count, find_provoking(shape, vertex_count),
                                            continues(shape, start, first)});
    }
    free(vertices);
    return first == count;
}

static bool visit_buffer(gl_context *ctx, const capture_shape *shape, engine_buffer *buffer, uint64_t count,
                         gl_primitive_visitor *visit) {
    engine_buffer_range all = {buffer, 0, engine_buffer_size(buffer)};
    const uint8_t *bytes = engine_map_buffer(ctx->queue, all, ENGINE_MAP_READ);
    if (!bytes)
        return false;
    bool succeeded = visit_primitives(ctx, shape, bytes, count, visit);
    engine_unmap_buffer(buffer);
    return succeeded;
}

/* Shaders can make more primitives than there are vertices; a second run then has room for them all. */
void gl_capture_draw(gl_context *ctx, const engine_draw_call *draw, size_t vertex_bytes, gl_primitive_visitor *visit) {
    capture_shape shape = find_shape(ctx, draw, vertex_bytes);
    uint64_t room = 0, count = UTIL_MAX(draw->count, 1);
    bool succeeded = true;
    while (succeeded && count > room) {
        room = count;
        engine_buffer *buffer = engine_buffer_create(room * shape.corners * vertex_bytes, NULL);
        count = buffer ? run(ctx, draw, vertex_bytes, buffer) : 0;
        succeeded = buffer && (count > room || visit_buffer(ctx, &shape, buffer, count, visit));
        engine_buffer_unref(buffer);
    }
    if (!succeeded)
        gl_reject_memory(&(gl_call){ctx, "glRenderMode"});
}

float gl_clip_distance(const gl_context *ctx, const gl_captured_vertex *vertex, uint32_t plane) {
    const gl_transform_state *transform = &ctx->transform;
    if (plane >= 6)
        return transform->clip_distances[plane - 6] ? vertex->clip_distances[plane - 6] : 0;
    float coordinate = vertex->position[plane / 2], w = vertex->position[3];
    if (plane >= 4 && transform->depth_clamp)
        return 0;
    if (plane == 4 && transform->clip_depth_mode == GL_ZERO_TO_ONE)
        return coordinate;
    return plane % 2 ? w - coordinate : w + coordinate;
}

gl_vec4 gl_window_position(const gl_context *ctx, gl_vec4 clip_position) {
    const float *rect = ctx->viewports[0].rect, *range = ctx->viewports[0].depth_range;
    gl_vec4 device = clip_position[3] != 0 ? clip_position / clip_position[3] : clip_position;
    float y = ctx->transform.clip_origin == GL_UPPER_LEFT ? -device[1] : device[1];
    float depth = ctx->transform.clip_depth_mode == GL_ZERO_TO_ONE ? device[2] : device[2] * 0.5f + 0.5f;
    return (gl_vec4){device[0] * (rect[2] / 2) + (rect[0] + rect[2] / 2), y * (rect[3] / 2) + (rect[1] + rect[3] / 2),
                     range[0] + gl_clamp_to_unit(depth) * (range[1] - range[0]), clip_position[3]};
}
