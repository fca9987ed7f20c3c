#include "gl/legacy/capture.h"

#include "engine/query.h"
#include "link/link.h"

void gl_set_intercept(gl_context *ctx, void (*intercept)(gl_context *ctx, const engine_draw_call *draw)) {
    ctx->legacy.intercept = intercept;
    ctx->dirty |= GL_DIRTY_LEGACY_SHADERS;
}

static void lay_out(engine_feedback_layout *layout, size_t vertex_bytes) {
    static const struct {
        uint8_t first_slot, dwords;
    } fields[] = {
        {IR_SLOT_POSITION, 4},    {IR_SLOT_CLIP_DISTANCE, GL_LIMIT_CLIP_DISTANCES},
        {LINK_SLOT_COLOR, 4},     {LINK_SLOT_TEX_COORD, 4 * GL_LIMIT_TEXTURE_COORDS},
        {LINK_SLOT_COLOR + 4, 4}, {LINK_SLOT_FOG_COORD, 1},
    };
    memset(layout, 0, sizeof *layout);
    layout->stride_dwords[0] = (uint16_t)(vertex_bytes / 4);
    for (size_t i = 0; i < UTIL_COUNT(fields); i++) {
        for (uint8_t dword = 0; dword < fields[i].dwords && layout->count < layout->stride_dwords[0]; dword++)
            link_capture(layout, 0, layout->count, &(uint8_t){fields[i].first_slot + dword}, 1);
    }
}

static uint32_t count_corners(const gl_context *ctx, const engine_draw_call *draw) {
    ir_topology topology = draw->topology;
    for (ir_stage stage = IR_STAGE_TESS_EVALUATION; stage <= IR_STAGE_GEOMETRY; stage++) {
        if (ctx->engine.stages[stage].shader)
            topology = ctx->engine.stages[stage].shader->info.output_topology;
    }
    return 1 + gl_primitive_class_of(topology);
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
        engine_begin_query(ctx->queue, generated);
        engine_draw(ctx->queue, &ctx->engine, ENGINE_CHANGED_ALL, draw);
        engine_end_query(ctx->queue, generated);
        count = engine_query_result(ctx->queue, generated);
        ctx->engine.feedback = NULL;
        ctx->dirty |= GL_DIRTY_FEEDBACK | GL_DIRTY_TRANSFORM;
    }
    engine_query_unref(generated);
    engine_feedback_unref(feedback);
    return count;
}

static void visit_primitives(gl_context *ctx, engine_buffer *buffer, uint64_t count, uint32_t corners,
                             size_t vertex_bytes, gl_primitive_visitor *visit) {
    engine_buffer_range all = {buffer, 0, engine_buffer_size(buffer)};
    const uint8_t *next = engine_map_buffer(ctx->queue, all, ENGINE_MAP_READ);
    if (!next)
        return;
    gl_captured_vertex vertices[3] = {0};
    for (uint64_t primitive = 0; primitive < count; primitive++) {
        for (uint32_t i = 0; i < corners; i++, next += vertex_bytes)
            memcpy(&vertices[i], next, vertex_bytes);
        visit(ctx, vertices, corners);
    }
    engine_unmap_buffer(buffer);
}

/* Shaders can make more primitives than there are vertices; a second run then has room for them all. */
void gl_capture_draw(gl_context *ctx, const engine_draw_call *draw, size_t vertex_bytes, gl_primitive_visitor *visit) {
    uint32_t corners = count_corners(ctx, draw);
    uint64_t room = 0, count = UTIL_MAX(draw->count, 1);
    while (count > room) {
        room = count;
        engine_buffer *buffer = engine_buffer_create(room * corners * vertex_bytes, NULL);
        if (!buffer) {
            gl_reject_memory(&(gl_call){ctx, "glRenderMode"});
            return;
        }
        count = run(ctx, draw, vertex_bytes, buffer);
        if (count <= room)
            visit_primitives(ctx, buffer, count, corners, vertex_bytes, visit);
        engine_buffer_unref(buffer);
    }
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
