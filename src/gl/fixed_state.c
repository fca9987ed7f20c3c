/* Translates the fixed state from GL's terms into the engine's. */
#include "gl/context.h"

#include <math.h>

static int find_position(const GLenum *names, size_t count, GLenum name) {
    for (size_t i = 0; i < count; i++)
        if (names[i] == name)
            return (int)i;
    return -1;
}

int gl_translate_stencil_op(GLenum op) {
    static const GLenum ops[] = {
        [KERNEL_STENCIL_KEEP] = GL_KEEP,
        [KERNEL_STENCIL_ZERO] = GL_ZERO,
        [KERNEL_STENCIL_REPLACE] = GL_REPLACE,
        [KERNEL_STENCIL_INCREMENT] = GL_INCR,
        [KERNEL_STENCIL_DECREMENT] = GL_DECR,
        [KERNEL_STENCIL_INVERT] = GL_INVERT,
        [KERNEL_STENCIL_INCREMENT_WRAP] = GL_INCR_WRAP,
        [KERNEL_STENCIL_DECREMENT_WRAP] = GL_DECR_WRAP,
    };
    return find_position(ops, UTIL_COUNT(ops), op);
}

int gl_translate_blend_factor(GLenum factor) {
    static const GLenum factors[][2] = {
        [KERNEL_FACTOR_ZERO] = {GL_ZERO, GL_ONE},
        [KERNEL_FACTOR_SRC_COLOR] = {GL_SRC_COLOR, GL_ONE_MINUS_SRC_COLOR},
        [KERNEL_FACTOR_SRC_ALPHA] = {GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA},
        [KERNEL_FACTOR_DST_COLOR] = {GL_DST_COLOR, GL_ONE_MINUS_DST_COLOR},
        [KERNEL_FACTOR_DST_ALPHA] = {GL_DST_ALPHA, GL_ONE_MINUS_DST_ALPHA},
        [KERNEL_FACTOR_CONSTANT_COLOR] = {GL_CONSTANT_COLOR, GL_ONE_MINUS_CONSTANT_COLOR},
        [KERNEL_FACTOR_CONSTANT_ALPHA] = {GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA},
        [KERNEL_FACTOR_SRC1_COLOR] = {GL_SRC1_COLOR, GL_ONE_MINUS_SRC1_COLOR},
        [KERNEL_FACTOR_SRC1_ALPHA] = {GL_SRC1_ALPHA, GL_ONE_MINUS_SRC1_ALPHA},
        [KERNEL_FACTOR_SRC_ALPHA_SATURATE] = {GL_SRC_ALPHA_SATURATE, GL_SRC_ALPHA_SATURATE},
    };
    for (size_t i = 0; i < UTIL_COUNT(factors); i++) {
        if (factors[i][0] == factor)
            return (int)i;
        if (factors[i][1] == factor)
            return (int)i | KERNEL_FACTOR_ONE_MINUS;
    }
    return -1;
}

int gl_translate_blend_equation(GLenum equation) {
    static const GLenum equations[] = {
        [KERNEL_BLEND_ADD] = GL_FUNC_ADD,
        [KERNEL_BLEND_SUBTRACT] = GL_FUNC_SUBTRACT,
        [KERNEL_BLEND_REVERSE_SUBTRACT] = GL_FUNC_REVERSE_SUBTRACT,
        [KERNEL_BLEND_MIN] = GL_MIN,
        [KERNEL_BLEND_MAX] = GL_MAX,
        [KERNEL_BLEND_MULTIPLY] = GL_MULTIPLY,
        [KERNEL_BLEND_SCREEN] = GL_SCREEN,
        [KERNEL_BLEND_OVERLAY] = GL_OVERLAY,
        [KERNEL_BLEND_DARKEN] = GL_DARKEN,
        [KERNEL_BLEND_LIGHTEN] = GL_LIGHTEN,
        [KERNEL_BLEND_COLOR_DODGE] = GL_COLORDODGE,
        [KERNEL_BLEND_COLOR_BURN] = GL_COLORBURN,
        [KERNEL_BLEND_HARD_LIGHT] = GL_HARDLIGHT,
        [KERNEL_BLEND_SOFT_LIGHT] = GL_SOFTLIGHT,
        [KERNEL_BLEND_DIFFERENCE] = GL_DIFFERENCE,
        [KERNEL_BLEND_EXCLUSION] = GL_EXCLUSION,
        [KERNEL_BLEND_HUE] = GL_HSL_HUE,
        [KERNEL_BLEND_SATURATION] = GL_HSL_SATURATION,
        [KERNEL_BLEND_COLOR] = GL_HSL_COLOR,
        [KERNEL_BLEND_LUMINOSITY] = GL_HSL_LUMINOSITY,
    };
    return find_position(equations, UTIL_COUNT(equations), equation);
}

static bool chooses_viewport(const engine_state *engine) {
    for (ir_stage stage = IR_STAGE_VERTEX; stage < IR_STAGE_FRAGMENT; stage++) {
        const ir_linked_shader *shader = engine->stages[stage].shader;
        if (shader && ir_slot_set_has(&shader->usage.outputs, IR_SLOT_VIEWPORT))
            return true;
    }
    return false;
}

static void update_viewports(const gl_context *ctx, raster_state *raster) {
    raster->viewport_count = chooses_viewport(&ctx->engine) ? GL_LIMIT_VIEWPORTS : 1;
    for (uint32_t i = 0; i < raster->viewport_count; i++) {
        const gl_viewport *viewport = &ctx->viewports[i];
        raster->viewports[i] = (raster_viewport){
            .x = viewport->rect[0],
            .y = viewport->rect[1],
            .width = viewport->rect[2],
            .height = viewport->rect[3],
            .near = viewport->depth_range[0],
            .far = viewport->depth_range[1],
            .scissor = gl_scissor_rect(&ctx->scissors[i]),
        };
    }
}

static void update_transform(const gl_transform_state *transform, engine_state *engine) {
    raster_state *raster = &engine->raster;
    raster->depth_clamp = transform->depth_clamp;
    raster->depth_zero_to_one = transform->clip_depth_mode == GL_ZERO_TO_ONE;
    raster->origin_upper_left = transform->clip_origin == GL_UPPER_LEFT;
    raster->clip_distances = 0;
    for (uint32_t i = 0; i < GL_LIMIT_CLIP_DISTANCES; i++)
        raster->clip_distances |= transform->clip_distances[i] << i;
    engine->rasterizer_discard = transform->rasterizer_discard;
    engine->first_vertex_provokes = transform->provoking_vertex == GL_FIRST_VERTEX_CONVENTION;
    raster->last_vertex_provokes = !engine->first_vertex_provokes;
}

/* GL 4.6 compatibility §14.4: the application's bounds apply to every size but one that its own shader wrote. */
static void update_points(const gl_context *ctx, raster_state *raster) {
    const gl_point_state *point = &ctx->point;
    bool is_fixed_function = gl_is_compatibility(ctx) && !gl_program_has_vertex_shader(ctx);
    bool is_programmed = !is_fixed_function && (point->program_size || gl_is_es(ctx));
    raster->shader_point_size = is_programmed || is_fixed_function;
    raster->point_size = point->size;
    raster->min_point_size = is_programmed ? 0 : UTIL_MIN(point->min_size, RASTER_MAX_POINT_SIZE);
    raster->max_point_size = is_programmed ? RASTER_MAX_POINT_SIZE : UTIL_MIN(point->max_size, RASTER_MAX_POINT_SIZE);
    raster->point_sprites = point->sprite || !gl_is_compatibility(ctx);
    raster->smooth_points = point->smooth && !point->sprite;
    raster->point_coord_upper_left = point->sprite_origin == GL_UPPER_LEFT;
}

static void update_lines(const gl_line_state *line, raster_state *raster) {
    raster->line_width = UTIL_MIN(line->width, RASTER_MAX_LINE_WIDTH);
    raster->line_stipple = line->stipple_pattern;
    raster->line_stipple_factor = line->stipple ? line->stipple_repeat : 0;
    raster->smooth_lines = line->smooth;
}

static void update_polygons(const gl_polygon_state *polygon, raster_state *raster) {
    uint8_t faces =
        (polygon->cull_face != GL_BACK ? RASTER_FRONT : 0) | (polygon->cull_face != GL_FRONT ? RASTER_BACK : 0);
    raster->cull_faces = polygon->cull ? faces : 0;
    raster->front_is_clockwise = polygon->front_face == GL_CW;
    static const uint8_t modes_from_point[] = {RASTER_CORNERS, RASTER_OUTLINE, RASTER_FILL};
    for (uint32_t side = 0; side < 2; side++)
        raster->polygon_mode[side] = modes_from_point[polygon->mode[side] - GL_POINT];
    raster->smooth_polygons = polygon->smooth;
    raster->offset_modes = polygon->offset_fill << RASTER_FILL | polygon->offset_line << RASTER_OUTLINE |
                           polygon->offset_point << RASTER_CORNERS;
    raster->offset_factor = polygon->offset_factor;
    raster->offset_units = polygon->offset_units;
    raster->offset_clamp = polygon->offset_clamp;
}

static void update_multisample(const gl_multisample_state *state, uint32_t samples, raster_state *raster) {
    bool active = state->enabled && samples > 1;
    raster->multisample = active;
    raster->alpha_to_coverage = active && state->alpha_to_coverage;
    raster->alpha_to_one = active && state->alpha_to_one;
    raster->min_sample_shading = active && state->shading ? state->min_shading : 0;
    raster->sample_mask = active && state->mask ? state->mask_words[0] : UINT32_MAX;
    if (active && state->coverage) {
        uint32_t covered = (1U << lroundf(state->coverage_value * (float)samples)) - 1;
        raster->sample_mask &= state->coverage_invert ? ~covered : covered;
    }
}

/* GL 4.6 §17.3.3 and §17.3.4: a test whose buffer is missing always passes. */
static void update_depth_stencil(const gl_context *ctx, raster_state *raster) {
    const engine_framebuffer *framebuffer = &ctx->engine.framebuffer;
    kernel_depth_stencil *tests = &raster->depth_stencil;
    *tests = (kernel_depth_stencil){0};
    if (ctx->depth.test && framebuffer->depth.image) {
        tests->depth_test = true;
        tests->depth_write = ctx->depth.write;
        tests->depth_compare = ctx->depth.func - GL_NEVER;
    }
    tests->stencil_test = ctx->stencil.test && framebuffer->stencil.image;
    for (uint32_t side = 0; tests->stencil_test && side < 2; side++) {
        const gl_stencil_face *face =
            &ctx->stencil.faces[side && ctx->stencil.two_side ? GL_STENCIL_TWO_SIDE_BACK : side];
        tests->stencil[side] = (kernel_stencil_face){
            .compare = face->func - GL_NEVER,
            .on_fail = gl_translate_stencil_op(face->on_fail),
            .on_depth_fail = gl_translate_stencil_op(face->on_depth_fail),
            .on_pass = gl_translate_stencil_op(face->on_pass),
        };
        raster->stencil_reference[side] = UTIL_CLAMP(face->reference, 0, UINT8_MAX);
        raster->stencil_read_mask[side] = face->read_mask;
        raster->stencil_write_mask[side] = face->write_mask;
    }
}

static kernel_blend_equation translate_blending(GLenum equation, GLenum src, GLenum dst) {
    return (kernel_blend_equation){gl_translate_blend_equation(equation), gl_translate_blend_factor(src),
                                   gl_translate_blend_factor(dst)};
}

static kernel_blend translate_draw_buffer(const gl_color_state *color, const gl_draw_buffer_state *buffer) {
    kernel_blend blend = {.write_mask = gl_color_write_mask(buffer)};
    if (color->logic) {
        blend.logic = true;
        blend.logic_op = color->logic_op - GL_CLEAR;
    } else if (buffer->blend) {
        blend.blend = true;
        blend.rgb = translate_blending(buffer->equation_rgb, buffer->src_rgb, buffer->dst_rgb);
        blend.alpha = translate_blending(buffer->equation_alpha, buffer->src_alpha, buffer->dst_alpha);
    }
    return blend;
}

static void update_blending(const gl_context *ctx, raster_state *raster) {
    for (uint32_t i = 0; i < GL_LIMIT_DRAW_BUFFERS; i++) {
        bool is_attached = ctx->engine.framebuffer.color[i].image;
        raster->blend[i] = is_attached ? translate_draw_buffer(&ctx->color, &ctx->color.buffers[i]) : (kernel_blend){0};
    }
    memcpy(raster->blend_constant, ctx->color.blend_color, sizeof raster->blend_constant);
}

void gl_fixed_state_update(gl_context *ctx) {
    uint32_t dirty = ctx->dirty;
    raster_state *raster = &ctx->engine.raster;
    raster_state before;
    size_t size_bytes = raster_state_bytes(raster);
    memcpy(&before, raster, size_bytes);
    if (dirty & (GL_DIRTY_VIEWPORT | GL_DIRTY_PROGRAM))
        update_viewports(ctx, raster);
    if (dirty & GL_DIRTY_TRANSFORM)
        update_transform(&ctx->transform, &ctx->engine);
    if (dirty & (GL_DIRTY_POINT | GL_DIRTY_PROGRAM))
        update_points(ctx, raster);
    if (dirty & GL_DIRTY_PRIMITIVE) {
        update_lines(&ctx->line, raster);
        update_polygons(&ctx->polygon, raster);
    }
    if (dirty & (GL_DIRTY_MULTISAMPLE | GL_DIRTY_FRAMEBUFFER))
        update_multisample(&ctx->multisample, ctx->engine.framebuffer.samples, raster);
    if (dirty & (GL_DIRTY_DEPTH_STENCIL | GL_DIRTY_FRAMEBUFFER))
        update_depth_stencil(ctx, raster);
    if (dirty & (GL_DIRTY_BLEND | GL_DIRTY_FRAMEBUFFER))
        update_blending(ctx, raster);

    /* State that was switched off and on again between two draws costs the engine nothing. */
    if (dirty & GL_DIRTY_TRANSFORM || memcmp((const void *)&before, (const void *)raster, size_bytes) != 0)
        ctx->engine_changes |= ENGINE_CHANGED_RASTER;
}
