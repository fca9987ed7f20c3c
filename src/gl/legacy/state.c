/* The compatibility profile's rows of the state table, its set-up, and its part of getting ready to draw. */
#include "gl/legacy/bitmap.h"
#include "gl/legacy/immediate.h"
#include "gl/legacy/shaders.h"

#include <stdlib.h>

bool gl_legacy_state_init(gl_context *ctx) {
    gl_legacy_state *legacy = &ctx->legacy;
    legacy->modelview.top = legacy->projection.top = gl_identity_matrix;
    for (int unit = 0; unit < GL_LIMIT_TEXTURE_COORDS; unit++) {
        legacy->texture_matrices[unit].top = gl_identity_matrix;
        legacy->raster.tex_coords[unit] = (gl_vec4){0, 0, 0, 1};
        gl_texture_stage_init(&legacy->textures[unit]);
    }
    for (int i = 0; i < GL_LIMIT_PROGRAM_MATRICES; i++)
        legacy->program_matrices[i].top = gl_identity_matrix;
    gl_texture_stage_init(&legacy->spare_stage);
    for (uint32_t i = 0; i < UTIL_COUNT(legacy->float_layouts); i++)
        legacy->float_layouts[i] = format_array_layout(FORMAT_FLOAT, 32, i + 1);
    gl_lighting_init(&legacy->lighting);
    memset(legacy->stipple_rows, 0xff, sizeof legacy->stipple_rows);
    return !gl_is_compatibility(ctx) || gl_immediate_create(ctx);
}

void gl_legacy_state_destroy(gl_context *ctx) {
    gl_legacy_state *legacy = &ctx->legacy;
    free(legacy->modelview.saved);
    free(legacy->projection.saved);
    for (int unit = 0; unit < GL_LIMIT_TEXTURE_COORDS; unit++)
        free(legacy->texture_matrices[unit].saved);
    for (int i = 0; i < GL_LIMIT_PROGRAM_MATRICES; i++)
        free(legacy->program_matrices[i].saved);
    free(legacy->feedback.layout);
    gl_assembly_state_destroy(ctx);
    gl_fixed_function_destroy(ctx);
    gl_immediate_destroy(ctx);
    gl_bitmaps_destroy(ctx);
    gl_list_state_destroy(ctx);
    gl_attrib_stacks_destroy(ctx);
    gl_evaluator_maps_destroy(ctx);
}

bool gl_clamps_vertex_color(gl_context *ctx) {
    GLenum control = ctx->color.clamp_vertex;
    return control == GL_FIXED_ONLY ? gl_framebuffer_is_fixed_point(ctx) : control == GL_TRUE;
}

gl_vec4 gl_fragment_constant(gl_context *ctx, gl_vec4 color) {
    return gl_clamps_fragment_color(ctx) ? gl_saturate(color) : color;
}

void gl_legacy_note_q(gl_context *ctx) {
    GL_SET_STATE(ctx, legacy.has_seen_q, true, GL_DIRTY_LEGACY_SHADERS);
}

bool gl_legacy_update(gl_call *call) {
    gl_context *ctx = call->ctx;
    const uint32_t picks_variants =
        GL_DIRTY_FRAMEBUFFER | GL_DIRTY_TRANSFORM | GL_DIRTY_POINT | GL_DIRTY_PRIMITIVE | GL_DIRTY_COLOR_CLAMP;
    const uint32_t picks_fixed_stages =
        GL_DIRTY_TEXTURES | GL_DIRTY_TEXTURE_MATRIX | GL_DIRTY_FEEDBACK | GL_DIRTY_MULTISAMPLE;
    if (ctx->dirty & (picks_variants | (ctx->legacy.runs_fixed_function ? picks_fixed_stages : 0)))
        ctx->dirty |= GL_DIRTY_LEGACY_SHADERS;
    if (ctx->dirty & GL_DIRTY_LEGACY_SHADERS)
        gl_track_color(ctx); /* tracking may just have been enabled */
    return true;
}

/* Mode 0 is the one that glMatrixMode chose. */
static const gl_matrix_stack *find_stack(gl_call *call, GLenum mode, uint32_t unit) {
    if (mode == GL_TEXTURE)
        return &call->ctx->legacy.texture_matrices[unit];
    return gl_find_matrix_stack(call, mode ? mode : call->ctx->legacy.transform.matrix_mode);
}

static bool get_matrix(gl_call *call, const gl_state_row *row, uint32_t index, gl_state_value *value) {
    const gl_matrix_stack *stack = find_stack(call, row->argument, index);
    return stack && gl_answer(value, GL_STATE_FLOAT, 16, &stack->top);
}

static bool get_transpose(gl_call *call, const gl_state_row *row, uint32_t index, gl_state_value *value) {
    const gl_matrix_stack *stack = find_stack(call, row->argument, index);
    gl_matrix transpose = gl_matrix_transpose(stack ? &stack->top : &gl_identity_matrix);
    return stack && gl_answer(value, GL_STATE_FLOAT, 16, &transpose);
}

static bool get_depth(gl_call *call, const gl_state_row *row, uint32_t index, gl_state_value *value) {
    const gl_matrix_stack *stack = find_stack(call, row->argument, index);
    value->u[0] = stack ? stack->saved_count + 1 : 0;
    return stack != NULL;
}

static bool get_fog_color(gl_call *call, const gl_state_row *row, uint32_t index, gl_state_value *value) {
    gl_vec4 color = gl_fragment_constant(call->ctx, call->ctx->legacy.fog.color);
    return gl_answer(value, GL_STATE_NORMALIZED, 4, &color);
}

static bool get_alpha_reference(gl_call *call, const gl_state_row *row, uint32_t index, gl_state_value *value) {
    value->f[0] = gl_fragment_constant(call->ctx, (gl_vec4){call->ctx->legacy.alpha_test.reference})[0];
    return true;
}

#define IN GL_IN_COMPATIBILITY
#define SHADER_SWITCH(member) GL_SWITCH(legacy.member, GL_DIRTY_LEGACY_SHADERS)
#define UNIT_SWITCH(member) \
    SHADER_SWITCH(textures[0].member), GL_INDEXED(legacy.textures), GL_SELECTED_BY(texture.active_unit)
#define TARGET_SWITCH(target) \
    SHADER_SWITCH(texturing[0][IR_TARGET_##target]), GL_INDEXED(legacy.texturing), GL_SELECTED_BY(texture.active_unit)
#define LIGHT(index) \
    { GL_LIGHT##index, IN, SHADER_SWITCH(lighting.lights[index].enabled) }
#define MAP(dimensions, name) \
    { \
        GL_MAP##dimensions##_##name, IN, \
            GL_SWITCH(legacy.evaluators.enabled[(dimensions)-1][GL_MAP1_##name - GL_MAP1_COLOR_4], 0) \
    }
#define MAPS(name) MAP(1, name), MAP(2, name)
/* clang-format off */
#define MATRIX(name, ...) \
    {GL_##name##_MATRIX, IN, GL_COMPUTED(FLOAT, 16, get_matrix), .argument = GL_##name, __VA_ARGS__}, \
    {GL_TRANSPOSE_##name##_MATRIX, IN, GL_COMPUTED(FLOAT, 16, get_transpose), .argument = GL_##name, __VA_ARGS__}, \
    {GL_##name##_STACK_DEPTH, IN, GL_COMPUTED(INT, 1, get_depth), .argument = GL_##name, __VA_ARGS__}, \
    {GL_MAX_##name##_STACK_DEPTH, IN, GL_STATE_CONSTANT(INT, GL_LIMIT_MATRIX_STACK_DEPTH)}
/* clang-format on */

const gl_state_row gl_legacy_state_rows[] = {
    MATRIX(MODELVIEW),
    MATRIX(PROJECTION),
    MATRIX(TEXTURE, .index_count = GL_LIMIT_TEXTURE_COORDS, GL_SELECTED_BY(texture.active_unit)),
    {GL_CURRENT_MATRIX_ARB, IN, GL_COMPUTED(FLOAT, 16, get_matrix)},
    {GL_TRANSPOSE_CURRENT_MATRIX_ARB, IN, GL_COMPUTED(FLOAT, 16, get_transpose)},
    {GL_CURRENT_MATRIX_STACK_DEPTH_ARB, IN, GL_COMPUTED(INT, 1, get_depth)},
    {GL_MAX_PROGRAM_MATRICES_ARB, IN, GL_STATE_CONSTANT(INT, GL_LIMIT_PROGRAM_MATRICES)},
    {GL_MAX_PROGRAM_MATRIX_STACK_DEPTH_ARB, IN, GL_STATE_CONSTANT(INT, GL_LIMIT_MATRIX_STACK_DEPTH)},
    {GL_VERTEX_PROGRAM_ARB, IN, GL_SWITCH(legacy.vertex_assembly, GL_DIRTY_LEGACY_SHADERS | GL_DIRTY_POINT)},
    {GL_FRAGMENT_PROGRAM_ARB, IN, SHADER_SWITCH(fragment_assembly)},
    {GL_PROGRAM_ERROR_POSITION_ARB, IN, GL_FIELD(INT, 1, legacy.assembly_error_position), GL_INITIALLY(-1)},
    {GL_MATRIX_MODE, IN, GL_FIELD(ENUM, 1, legacy.transform.matrix_mode), GL_INITIALLY(GL_MODELVIEW)},
    {GL_NORMALIZE, IN, SHADER_SWITCH(transform.normalize)},
    {GL_RASTER_POSITION_UNCLIPPED_IBM, IN, GL_SWITCH(legacy.transform.raster_position_unclipped, 0)},
    {GL_RESCALE_NORMAL, IN, SHADER_SWITCH(transform.rescale_normal)},

    {GL_MAX_SHININESS_NV, IN, GL_STATE_CONSTANT(FLOAT, GL_LIMIT_LIGHT_EXPONENT)},
    {GL_MAX_SPOT_EXPONENT_NV, IN, GL_STATE_CONSTANT(FLOAT, GL_LIMIT_LIGHT_EXPONENT)},
    {GL_MAX_LIGHTS, IN, GL_STATE_CONSTANT(INT, GL_LIMIT_LIGHTS)},
    {GL_LIGHTING, IN, SHADER_SWITCH(lighting.enabled)},
    LIGHT(0),
    LIGHT(1),
    LIGHT(2),
    LIGHT(3),
    LIGHT(4),
    LIGHT(5),
    LIGHT(6),
    LIGHT(7),
    {GL_COLOR_MATERIAL, IN, GL_SWITCH(legacy.lighting.color_material, GL_DIRTY_LEGACY_SHADERS | GL_DIRTY_MATERIAL)},
    {GL_COLOR_MATERIAL_FACE, IN, GL_FIELD(ENUM, 1, legacy.lighting.color_material_face),
     GL_INITIALLY(GL_FRONT_AND_BACK)},
    {GL_COLOR_MATERIAL_PARAMETER, IN, GL_FIELD(ENUM, 1, legacy.lighting.color_material_mode),
     GL_INITIALLY(GL_AMBIENT_AND_DIFFUSE)},
    {GL_SHADE_MODEL, IN, GL_FIELD(ENUM, 1, legacy.lighting.shade_model), GL_INITIALLY(GL_SMOOTH)},
    {GL_LIGHT_MODEL_AMBIENT, IN, GL_FIELD(NORMALIZED, 4, legacy.lighting.ambient), GL_INITIALLY(0.2, 0.2, 0.2, 1)},
    {GL_LIGHT_MODEL_LOCAL_VIEWER, IN, GL_FIELD(BOOL, 1, legacy.lighting.local_viewer)},
    {GL_LIGHT_MODEL_TWO_SIDE, IN, GL_FIELD(BOOL, 1, legacy.lighting.two_side)},
    {GL_LIGHT_MODEL_COLOR_CONTROL, IN, GL_FIELD(ENUM, 1, legacy.lighting.color_control), GL_INITIALLY(GL_SINGLE_COLOR)},
    {GL_VERTEX_PROGRAM_TWO_SIDE, IN, SHADER_SWITCH(program_two_side)},

    {GL_FOG, IN, SHADER_SWITCH(fog.enabled)},
    {GL_COLOR_SUM, IN, SHADER_SWITCH(fog.color_sum)},
    {GL_FOG_MODE, IN, GL_FIELD(ENUM, 1, legacy.fog.mode), GL_INITIALLY(GL_EXP)},
    {GL_FOG_COORD_SRC, IN, GL_FIELD(ENUM, 1, legacy.fog.source), GL_INITIALLY(GL_FRAGMENT_DEPTH)},
    {GL_FOG_DISTANCE_MODE_NV, IN, GL_FIELD(ENUM, 1, legacy.fog.distance_mode), GL_INITIALLY(GL_EYE_PLANE_ABSOLUTE_NV)},
    {GL_FOG_COLOR, IN, GL_COMPUTED(NORMALIZED, 4, get_fog_color)},
    {GL_FOG_DENSITY, IN, GL_FIELD(FLOAT, 1, legacy.fog.density), GL_INITIALLY(1)},
    {GL_FOG_START, IN, GL_FIELD(FLOAT, 1, legacy.fog.start)},
    {GL_FOG_END, IN, GL_FIELD(FLOAT, 1, legacy.fog.end), GL_INITIALLY(1)},
    {GL_FOG_INDEX, IN, GL_FIELD(FLOAT, 1, legacy.fog.index)},

    {GL_MAX_TEXTURE_UNITS, IN, GL_STATE_CONSTANT(INT, GL_LIMIT_TEXTURE_COORDS)},
    {GL_MAX_TEXTURE_COORDS, IN, GL_STATE_CONSTANT(INT, GL_LIMIT_TEXTURE_COORDS)},
    {GL_TEXTURE_1D, IN, TARGET_SWITCH(1D)},
    {GL_TEXTURE_2D, IN, TARGET_SWITCH(2D)},
    {GL_TEXTURE_3D, IN, TARGET_SWITCH(3D)},
    {GL_TEXTURE_CUBE_MAP, IN, TARGET_SWITCH(CUBE)},
    {GL_TEXTURE_RECTANGLE, IN, TARGET_SWITCH(RECTANGLE)},
    {GL_TEXTURE_GEN_S, IN, UNIT_SWITCH(generators[0].enabled)},
    {GL_TEXTURE_GEN_T, IN, UNIT_SWITCH(generators[1].enabled)},
    {GL_TEXTURE_GEN_R, IN, UNIT_SWITCH(generators[2].enabled)},
    {GL_TEXTURE_GEN_Q, IN, UNIT_SWITCH(generators[3].enabled)},

    {GL_ALPHA_TEST, IN, SHADER_SWITCH(alpha_test.enabled)},
    {GL_ALPHA_TEST_FUNC, IN, GL_FIELD(ENUM, 1, legacy.alpha_test.func), GL_INITIALLY(GL_ALWAYS)},
    {GL_ALPHA_TEST_REF, IN, GL_COMPUTED(NORMALIZED, 1, get_alpha_reference)},
    {GL_INDEX_CLEAR_VALUE, IN, GL_FIELD(FLOAT, 1, legacy.index.clear)},
    {GL_INDEX_WRITEMASK, IN, GL_FIELD(UINT, 1, legacy.index.write_mask), GL_INITIALLY(UINT32_MAX)},
    {GL_INDEX_LOGIC_OP, IN, GL_SWITCH(legacy.index.logic, 0)},
    {GL_POLYGON_STIPPLE, IN, SHADER_SWITCH(polygon_stipple)},

    {GL_CURRENT_RASTER_POSITION, IN, GL_FIELD(FLOAT, 4, legacy.raster.window), GL_INITIALLY(0, 0, 0, 1)},
    {GL_CURRENT_RASTER_POSITION_VALID, IN, GL_FIELD(BOOL, 1, legacy.raster.valid), GL_INITIALLY(true)},
    {GL_CURRENT_RASTER_COLOR, IN, GL_FIELD(NORMALIZED, 4, legacy.raster.color), GL_INITIALLY(1, 1, 1, 1)},
    {GL_CURRENT_RASTER_SECONDARY_COLOR, IN, GL_FIELD(NORMALIZED, 4, legacy.raster.secondary_color),
     GL_INITIALLY(0, 0, 0, 1)},
    {GL_CURRENT_RASTER_DISTANCE, IN, GL_FIELD(FLOAT, 1, legacy.raster.distance)},
    {GL_CURRENT_RASTER_INDEX, IN, GL_FIELD(FLOAT, 1, legacy.raster.index), GL_INITIALLY(1)},
    {GL_CURRENT_RASTER_TEXTURE_COORDS, IN, GL_FIELD(FLOAT, 4, legacy.raster.tex_coords[0]),
     GL_INDEXED(legacy.raster.tex_coords), GL_SELECTED_BY(texture.active_unit)},

    {GL_MAX_LIST_NESTING, IN, GL_STATE_CONSTANT(INT, GL_LIMIT_LIST_NESTING)},
    {GL_LIST_BASE, IN, GL_FIELD(UINT, 1, legacy.list_base)},
    {GL_LIST_INDEX, IN, GL_FIELD(UINT, 1, legacy.list_name)},
    {GL_LIST_MODE, IN, GL_FIELD(ENUM, 1, legacy.list_mode)},
    {GL_MAX_ATTRIB_STACK_DEPTH, IN, GL_STATE_CONSTANT(INT, GL_LIMIT_ATTRIB_STACK_DEPTH)},
    {GL_MAX_CLIENT_ATTRIB_STACK_DEPTH, IN, GL_STATE_CONSTANT(INT, GL_LIMIT_ATTRIB_STACK_DEPTH)},
    {GL_ATTRIB_STACK_DEPTH, IN, GL_FIELD(UINT, 1, legacy.attrib_depth)},
    {GL_CLIENT_ATTRIB_STACK_DEPTH, IN, GL_FIELD(UINT, 1, legacy.client_attrib_depth)},

    {GL_TRANSFORM_FEEDBACK_ATTRIBS_NV, IN, GL_FIELD(INT, 1, legacy.feedback.count)},
    {GL_TRANSFORM_FEEDBACK_BUFFER_MODE_NV, IN, GL_FIELD(ENUM, 1, legacy.feedback.mode),
     GL_INITIALLY(GL_INTERLEAVED_ATTRIBS)},
    {GL_TRANSFORM_FEEDBACK_RECORD_NV, IN, GL_FIELD(INT, 3, legacy.feedback.records[0]),
     GL_INDEXED(legacy.feedback.records)},

    {GL_RENDER_MODE, IN, GL_FIELD(ENUM, 1, legacy.render.mode), GL_INITIALLY(GL_RENDER)},
    {GL_FEEDBACK_BUFFER_TYPE, IN, GL_FIELD(ENUM, 1, legacy.render.feedback_type), GL_INITIALLY(GL_2D)},
    {GL_FEEDBACK_BUFFER_SIZE, IN, GL_FIELD(INT, 1, legacy.render.feedback.size)},
    {GL_FEEDBACK_BUFFER_POINTER, IN, GL_FIELD(POINTER, 1, legacy.render.feedback.start)},
    {GL_SELECTION_BUFFER_SIZE, IN, GL_FIELD(INT, 1, legacy.render.selection.size)},
    {GL_SELECTION_BUFFER_POINTER, IN, GL_FIELD(POINTER, 1, legacy.render.selection.start)},
    {GL_NAME_STACK_DEPTH, IN, GL_FIELD(UINT, 1, legacy.render.name_count)},
    {GL_MAX_NAME_STACK_DEPTH, IN, GL_STATE_CONSTANT(INT, GL_LIMIT_NAME_STACK_DEPTH)},

    MAPS(COLOR_4),
    MAPS(INDEX),
    MAPS(NORMAL),
    MAPS(TEXTURE_COORD_1),
    MAPS(TEXTURE_COORD_2),
    MAPS(TEXTURE_COORD_3),
    MAPS(TEXTURE_COORD_4),
    MAPS(VERTEX_3),
    MAPS(VERTEX_4),
    {GL_AUTO_NORMAL, IN, GL_SWITCH(legacy.evaluators.auto_normal, 0)},
    {GL_MAX_EVAL_ORDER, IN, GL_STATE_CONSTANT(INT, GL_LIMIT_EVAL_ORDER)},
    {GL_MAP1_GRID_SEGMENTS, IN, GL_FIELD(INT, 1, legacy.evaluators.grid_segments[0]), GL_INITIALLY(1)},
    {GL_MAP2_GRID_SEGMENTS, IN, GL_FIELD(INT, 2, legacy.evaluators.grid_segments[1]), GL_INITIALLY(1, 1)},
    {GL_MAP1_GRID_DOMAIN, IN, GL_FIELD(FLOAT, 2, legacy.evaluators.grid_domains[0]), GL_INITIALLY(0, 1)},
    {GL_MAP2_GRID_DOMAIN, IN, GL_FIELD(FLOAT, 4, legacy.evaluators.grid_domains[1]), GL_INITIALLY(0, 1, 0, 1)},
    GL_STATE_END,
};
