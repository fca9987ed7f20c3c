/* Brings the engine's state up to date before a draw, and checks that it can be drawn with. */
#include "gl/context.h"

#define BIT(topology) (1U << (topology))
enum {
    POINT_TOPOLOGIES = BIT(IR_POINTS),
    LINE_TOPOLOGIES = BIT(IR_LINES) | BIT(IR_LINE_LOOP) | BIT(IR_LINE_STRIP),
    TRIANGLE_TOPOLOGIES = BIT(IR_TRIANGLES) | BIT(IR_TRIANGLE_STRIP) | BIT(IR_TRIANGLE_FAN),
    LEGACY_TOPOLOGIES = BIT(IR_QUADS) | BIT(IR_QUAD_STRIP) | BIT(IR_POLYGON),
    ADJACENT_LINE_TOPOLOGIES = BIT(IR_LINES_ADJACENCY) | BIT(IR_LINE_STRIP_ADJACENCY),
    ADJACENT_TRIANGLE_TOPOLOGIES = BIT(IR_TRIANGLES_ADJACENCY) | BIT(IR_TRIANGLE_STRIP_ADJACENCY),
};

_Static_assert(IR_POINTS == GL_POINTS && IR_POLYGON == GL_POLYGON && IR_PATCHES == GL_PATCHES, "the orders agree");

bool gl_validate_topology(gl_call *call, GLenum mode, ir_topology *topology) {
    *topology = mode;
    if (mode <= GL_PATCHES && (gl_is_compatibility(call->ctx) || !(BIT(mode) & LEGACY_TOPOLOGIES)))
        return true;
    return gl_reject(call, GL_INVALID_ENUM, "mode 0x%04X is not a primitive type of this profile", mode);
}

/* GL 4.6 §11.3.1 */
static uint32_t geometry_shader_inputs(ir_topology input) {
    static const uint32_t kinds[] = {POINT_TOPOLOGIES, LINE_TOPOLOGIES, TRIANGLE_TOPOLOGIES, ADJACENT_LINE_TOPOLOGIES,
                                     ADJACENT_TRIANGLE_TOPOLOGIES};
    for (size_t i = 0; i < UTIL_COUNT(kinds); i++)
        if (kinds[i] & BIT(input))
            return kinds[i];
    return 0;
}

/* GL 4.6 table 13.1 */
static uint32_t captured_topologies(const gl_context *ctx) {
    if (!gl_feedback_is_capturing(ctx))
        return UINT32_MAX;
    switch (ctx->feedback.bound->primitive) {
    case IR_POINTS:
        return POINT_TOPOLOGIES;
    case IR_LINES:
        return LINE_TOPOLOGIES | ADJACENT_LINE_TOPOLOGIES;
    default:
        return TRIANGLE_TOPOLOGIES | ADJACENT_TRIANGLE_TOPOLOGIES | LEGACY_TOPOLOGIES;
    }
}

/* Works backward from what the last stage may give to what the first may be given. */
static uint32_t find_allowed_topologies(const gl_context *ctx) {
    const engine_stage *stages = ctx->engine.stages;
    const ir_linked_shader *geometry = stages[IR_STAGE_GEOMETRY].shader;
    const ir_linked_shader *evaluation = stages[IR_STAGE_TESS_EVALUATION].shader;
    if (stages[IR_STAGE_MESH].shader || stages[IR_STAGE_TASK].shader)
        return 0;
    uint32_t allowed = captured_topologies(ctx);
    if (geometry)
        allowed =
            allowed & BIT(geometry->info.output_topology) ? geometry_shader_inputs(geometry->info.input_topology) : 0;
    if (evaluation)
        return allowed & BIT(evaluation->info.output_topology) ? BIT(IR_PATCHES) : 0;
    return stages[IR_STAGE_TESS_CONTROL].shader ? 0 : allowed & ~BIT(IR_PATCHES);
}

static bool reject_topology(gl_call *call, ir_topology topology) {
    static const char *const names[] = {"POINTS",
                                        "LINES",
                                        "LINE_LOOP",
                                        "LINE_STRIP",
                                        "TRIANGLES",
                                        "TRIANGLE_STRIP",
                                        "TRIANGLE_FAN",
                                        "QUADS",
                                        "QUAD_STRIP",
                                        "POLYGON",
                                        "LINES_ADJACENCY",
                                        "LINE_STRIP_ADJACENCY",
                                        "TRIANGLES_ADJACENCY",
                                        "TRIANGLE_STRIP_ADJACENCY",
                                        "PATCHES"};
    const engine_stage *stages = call->ctx->engine.stages;
    const ir_linked_shader *geometry = stages[IR_STAGE_GEOMETRY].shader;
    bool tessellates = stages[IR_STAGE_TESS_EVALUATION].shader || stages[IR_STAGE_TESS_CONTROL].shader;
    if (stages[IR_STAGE_MESH].shader || stages[IR_STAGE_TASK].shader)
        return gl_reject(call, GL_INVALID_OPERATION, "a mesh shader is in use, so only glDrawMeshTasks* can draw");
    if (tessellates != (topology == IR_PATCHES))
        return gl_reject(call, GL_INVALID_OPERATION,
                         "mode is GL_%s, but GL_PATCHES and tessellation shaders go only with each other",
                         names[topology]);
    if (geometry && !(geometry_shader_inputs(geometry->info.input_topology) & BIT(topology)))
        return gl_reject(call, GL_INVALID_OPERATION, "mode is GL_%s, but the geometry shader takes GL_%s",
                         names[topology], names[geometry->info.input_topology]);
    if (!gl_feedback_is_capturing(call->ctx))
        return gl_reject(call, GL_INVALID_OPERATION,
                         "the tessellation control shader has no evaluation shader after it");
    return gl_reject(call, GL_INVALID_OPERATION,
                     "transform feedback captures GL_%s, which drawing GL_%s with these shaders does not make",
                     names[call->ctx->feedback.bound->primitive], names[topology]);
}

static uint32_t find_used_attributes(const ir_linked_shader *shader) {
    uint32_t used = 0;
    for (uint32_t word = 0; shader && word < GL_ATTRIBUTE_COUNT * 4 / 64; word++)
        UTIL_FOR_EACH_BIT(bit, shader->usage.inputs.words[word])
    used |= 1U << (word * 64 + bit) / 4;
    return used;
}

static bool reads_second_color(const kernel_blend *blend) {
    const uint8_t factors[] = {blend->rgb.src_factor, blend->rgb.dst_factor, blend->alpha.src_factor,
                               blend->alpha.dst_factor};
    for (size_t i = 0; i < UTIL_COUNT(factors); i++) {
        uint32_t factor = factors[i] & ~KERNEL_FACTOR_ONE_MINUS;
        if (factor == KERNEL_FACTOR_SRC1_COLOR || factor == KERNEL_FACTOR_SRC1_ALPHA)
            return true;
    }
    return false;
}

/* GL 4.6 §17.3.6.3 and GLES 3.2 §15.1.5.3: dual-source and advanced blending work only on draw buffer 0, alone. */
static bool allows_equation(const ir_linked_shader *fragment, const kernel_blend *blend) {
    if (!blend->blend || blend->rgb.op < KERNEL_BLEND_MULTIPLY || !fragment)
        return true;
    return fragment->info.advanced_blends >> (blend->rgb.op - KERNEL_BLEND_MULTIPLY) & 1;
}

static bool validate_blending(gl_call *call) {
    const engine_state *engine = &call->ctx->engine;
    if (!allows_equation(engine->stages[IR_STAGE_FRAGMENT].shader, &engine->raster.blend[0]))
        return gl_reject(call, GL_INVALID_OPERATION,
                         "the fragment shader has no blend_support layout for this equation");
    const char *exclusive = NULL;
    uint32_t last_used = 0;
    for (uint32_t i = 0; i < GL_LIMIT_DRAW_BUFFERS; i++) {
        const kernel_blend *blend = &engine->raster.blend[i];
        last_used = engine->framebuffer.color[i].image ? i : last_used;
        if (blend->blend && blend->rgb.op >= KERNEL_BLEND_MULTIPLY)
            exclusive = "advanced";
        else if (blend->blend && reads_second_color(blend))
            exclusive = "dual-source";
    }
    if (!exclusive || last_used == 0)
        return true;
    return gl_reject(call, GL_INVALID_OPERATION, "%s blending allows only draw buffer 0, and number %u is in use",
                     exclusive, last_used);
}

enum {
    DIRTY_FIXED_STATE = GL_DIRTY_FRAMEBUFFER | GL_DIRTY_PROGRAM | GL_DIRTY_VIEWPORT | GL_DIRTY_TRANSFORM |
                        GL_DIRTY_POINT | GL_DIRTY_PRIMITIVE | GL_DIRTY_MULTISAMPLE | GL_DIRTY_DEPTH_STENCIL |
                        GL_DIRTY_BLEND,
};

/* Leaves only GL_DIRTY_ATTRIBUTES, which draws that bring their own attributes have no use for. */
bool gl_update_draw_state(gl_call *call) {
    gl_context *ctx = call->ctx;
    if (!gl_framebuffer_update(call) || (gl_is_compatibility(ctx) && !gl_legacy_update(call)) ||
        !gl_program_update(call) || !gl_texture_update(call))
        return false;
    if (ctx->dirty & DIRTY_FIXED_STATE) {
        gl_fixed_state_update(ctx);
        if (ctx->dirty & (GL_DIRTY_BLEND | GL_DIRTY_FRAMEBUFFER) && !validate_blending(call))
            return false;
    }
    if (ctx->dirty & GL_DIRTY_FEEDBACK) {
        ctx->engine.feedback = gl_feedback_is_capturing(ctx) ? ctx->feedback.bound->run : NULL;
        ctx->engine_changes |= ENGINE_CHANGED_FEEDBACK;
    }
    if (ctx->dirty & (GL_DIRTY_PROGRAM | GL_DIRTY_FEEDBACK))
        ctx->draw.allowed_topologies = find_allowed_topologies(ctx);
    if (ctx->dirty & GL_DIRTY_PROGRAM) {
        ctx->draw.used_attributes = find_used_attributes(ctx->engine.stages[IR_STAGE_VERTEX].shader);
        ctx->dirty |= GL_DIRTY_ATTRIBUTES;
    }
    ctx->dirty &= GL_DIRTY_ATTRIBUTES;
    return true;
}

bool gl_prepare_draw(gl_call *call, ir_topology topology) {
    gl_context *ctx = call->ctx;
    ctx->diagnostics.command = call->name;
    gl_notice_shared_changes(ctx);
    if (gl_is_compatibility(ctx))
        ctx->dirty |= gl_legacy_note_topology(&ctx->legacy, topology);
    if (ctx->dirty & ~GL_DIRTY_ATTRIBUTES && !gl_update_draw_state(call))
        return false;
    return UTIL_LIKELY(ctx->draw.allowed_topologies & BIT(topology)) || reject_topology(call, topology);
}

/* Which of the `available` attributes feeds the shader's, or itself if none does. GL 4.6 compatibility §10.3.3 has
 * generic attribute 0 win over the position. */
static uint32_t resolve_alias(uint32_t attribute, uint32_t available) {
    if (attribute != 0 && attribute != GL_ATTRIBUTE_POSITION)
        return attribute;
    return available & 1 || !(available >> GL_ATTRIBUTE_POSITION & 1) ? 0 : GL_ATTRIBUTE_POSITION;
}

/* As bits, since the shader decides whether they are floats. */
static engine_attribute current_value(const gl_context *ctx, uint32_t attribute) {
    static const format_layout four_words = {16, FORMAT_UINT, .bits = {32, 32, 32, 32}, .shift = {0, 32, 64, 96},
                                             .swizzle = {FORMAT_X, FORMAT_Y, FORMAT_Z, FORMAT_W}};
    return (engine_attribute){.pointer = &ctx->vertex.current[attribute], .layout = four_words};
}

static void update_attributes(gl_context *ctx) {
    const gl_vertex_array *array = ctx->vertex.bound;
    UTIL_FOR_EACH_BIT(i, ctx->draw.used_attributes) {
        uint32_t source = resolve_alias(i, array->enabled);
        ctx->engine.attributes[i] =
            array->enabled >> source & 1 ? gl_attribute_source(array, source) : current_value(ctx, source);
    }
    if (UTIL_UNLIKELY(ctx->program.has_upper_halves))
        gl_bind_upper_halves(ctx, array->enabled);
    ctx->dirty &= ~GL_DIRTY_ATTRIBUTES;
    ctx->engine_changes |= ENGINE_CHANGED_ATTRIBUTES;
}

static void run_draw(gl_context *ctx, const engine_draw_call *draw) {
    if (UTIL_UNLIKELY(ctx->legacy.intercept))
        ctx->legacy.intercept(ctx, draw);
    else if (UTIL_UNLIKELY(ctx->diagnostics.watched_stages))
        gl_watch_launch(ctx, (gl_launch){draw});
    else
        engine_draw(ctx->queue, &ctx->engine, ctx->engine_changes, draw);
    ctx->engine_changes = 0;
}

void gl_submit_draw(gl_context *ctx, const engine_draw_call *draw) {
    bool has_vertices = draw->count || draw->count_from;
    if (!has_vertices || !draw->instance_count)
        return;
    if (draw->index_bytes && !draw->index_buffer && (!draw->indices || ctx->vertex.bound->element_buffer))
        return;
    run_draw(ctx, draw);
}

void gl_draw_attributes(gl_call *call, const engine_attribute *attributes, uint32_t mask,
                        const engine_draw_call *draw) {
    gl_context *ctx = call->ctx;
    if (!gl_prepare_draw(call, draw->topology) || !draw->count)
        return;
    UTIL_FOR_EACH_BIT(i, ctx->draw.used_attributes) {
        uint32_t source = resolve_alias(i, mask);
        ctx->engine.attributes[i] = mask >> source & 1 ? attributes[source] : current_value(ctx, source);
    }
    if (UTIL_UNLIKELY(ctx->program.has_upper_halves))
        gl_bind_upper_halves(ctx, 0);
    engine_draw_call with_patches = *draw;
    with_patches.patch_vertices = ctx->draw.patch_vertices;
    ctx->engine_changes |= ENGINE_CHANGED_ATTRIBUTES;
    run_draw(ctx, &with_patches);
    ctx->dirty |= GL_DIRTY_ATTRIBUTES;
}

static bool validate_unlocked(gl_call *call, const gl_buffer *buffer) {
    return !buffer || gl_validate_buffer_access(call, buffer, 0, 0);
}

/* GL 4.6 §6.3.2 */
static bool validate_arrays_unlocked(gl_call *call) {
    const gl_vertex_array *array = call->ctx->vertex.bound;
    UTIL_FOR_EACH_BIT(i, array->enabled)
    if (!validate_unlocked(call, array->bindings[array->attributes[i].binding].buffer))
        return false;
    return true;
}

bool gl_begin_draw(gl_call *call, GLenum mode, engine_draw_call *draw) {
    gl_context *ctx = call->ctx;
    *draw = (engine_draw_call){.instance_count = 1, .patch_vertices = ctx->draw.patch_vertices};
    if (!gl_validate_topology(call, mode, &draw->topology) || !gl_find_bound_vertex_array(call))
        return false;
    if (atomic_load_explicit(&ctx->shared->locked_buffers, memory_order_relaxed) && !validate_arrays_unlocked(call))
        return false;
    if (!gl_prepare_draw(call, draw->topology))
        return false;
    if (ctx->dirty)
        update_attributes(ctx);
    return true;
}

bool gl_validate_index_type(gl_call *call, GLenum type) {
    return type == GL_UNSIGNED_SHORT || type == GL_UNSIGNED_INT || type == GL_UNSIGNED_BYTE ||
           gl_reject_enum(call, "type of index", type);
}

bool gl_use_indices(gl_call *call, GLenum type, engine_draw_call *draw) {
    const gl_vertex_state *state = &call->ctx->vertex;
    const gl_buffer *buffer = state->bound->element_buffer;
    if (buffer && gl_buffer_is_locked(buffer))
        return validate_unlocked(call, buffer);
    draw->index_bytes = 1U << (type - GL_UNSIGNED_BYTE) / 2;
    draw->index_buffer = buffer ? buffer->storage : NULL;
    uint32_t largest = UINT32_MAX >> (32 - 8 * draw->index_bytes);
    draw->restart_index = state->restart_fixed_index ? largest : state->restart_index;
    draw->restarts = (state->restart || state->restart_fixed_index) && draw->restart_index <= largest;
    return true;
}
