/* The state of the per-fragment operations, write masks and clear values (GL 4.6 chapter 17). */
#include "gl/context.h"

bool gl_validate_comparison(gl_call *call, GLenum func) {
    return (func >= GL_NEVER && func <= GL_ALWAYS) || gl_reject_enum(call, "comparison", func);
}

void gl_api_DepthFunc(gl_call *call, GLenum func) {
    if (gl_validate_comparison(call, func))
        GL_SET_STATE(call->ctx, depth.func, func, GL_DIRTY_DEPTH_STENCIL);
}

void gl_api_DepthMask(gl_call *call, GLboolean write) {
    GL_SET_STATE(call->ctx, depth.write, write, GL_DIRTY_DEPTH_STENCIL);
}

void gl_api_ClearDepth(gl_call *call, GLdouble depth) {
    call->ctx->depth.clear = gl_clamp_to_unit(depth);
}

void gl_api_ClearDepthf(gl_call *call, GLfloat depth) {
    gl_api_ClearDepth(call, depth);
}

/* A bit for each of the faces that the commands without a face argument set. */
static uint32_t active_faces(const gl_context *ctx) {
    return ctx->stencil.active_face ? 1u << GL_STENCIL_TWO_SIDE_BACK : RASTER_FRONT | RASTER_BACK;
}

void gl_api_ActiveStencilFaceEXT(gl_call *call, GLenum face) {
    if (face == GL_FRONT || face == GL_BACK)
        call->ctx->stencil.active_face = face == GL_BACK ? GL_STENCIL_TWO_SIDE_BACK : 0;
    else
        gl_reject_enum(call, "stencil face", face);
}

static void set_stencil_func(gl_call *call, uint32_t faces, GLenum func, GLint reference, GLuint mask) {
    if (!gl_validate_comparison(call, func))
        return;
    UTIL_FOR_EACH_BIT(side, faces) {
        GL_SET_STATE(call->ctx, stencil.faces[side].func, func, GL_DIRTY_DEPTH_STENCIL);
        GL_SET_STATE(call->ctx, stencil.faces[side].reference, reference, GL_DIRTY_DEPTH_STENCIL);
        GL_SET_STATE(call->ctx, stencil.faces[side].read_mask, mask, GL_DIRTY_DEPTH_STENCIL);
    }
}

void gl_api_StencilFunc(gl_call *call, GLenum func, GLint reference, GLuint mask) {
    set_stencil_func(call, active_faces(call->ctx), func, reference, mask);
}

void gl_api_StencilFuncSeparate(gl_call *call, GLenum face, GLenum func, GLint reference, GLuint mask) {
    set_stencil_func(call, gl_validate_faces(call, face), func, reference, mask);
}

void gl_api_StencilFuncSeparateATI(gl_call *call, GLenum front, GLenum back, GLint reference, GLuint mask) {
    if (!gl_validate_comparison(call, front) || !gl_validate_comparison(call, back))
        return;
    set_stencil_func(call, RASTER_FRONT, front, reference, mask);
    set_stencil_func(call, RASTER_BACK, back, reference, mask);
}

static bool validate_stencil_op(gl_call *call, GLenum op) {
    return gl_translate_stencil_op(op) >= 0 || gl_reject_enum(call, "stencil operation", op);
}

static void set_stencil_ops(gl_call *call, uint32_t faces, GLenum on_fail, GLenum on_depth_fail, GLenum on_pass) {
    if (!validate_stencil_op(call, on_fail) || !validate_stencil_op(call, on_depth_fail) ||
        !validate_stencil_op(call, on_pass))
        return;
    UTIL_FOR_EACH_BIT(side, faces) {
        GL_SET_STATE(call->ctx, stencil.faces[side].on_fail, on_fail, GL_DIRTY_DEPTH_STENCIL);
        GL_SET_STATE(call->ctx, stencil.faces[side].on_depth_fail, on_depth_fail, GL_DIRTY_DEPTH_STENCIL);
        GL_SET_STATE(call->ctx, stencil.faces[side].on_pass, on_pass, GL_DIRTY_DEPTH_STENCIL);
    }
}

void gl_api_StencilOp(gl_call *call, GLenum on_fail, GLenum on_depth_fail, GLenum on_pass) {
    set_stencil_ops(call, active_faces(call->ctx), on_fail, on_depth_fail, on_pass);
}

void gl_api_StencilOpSeparate(gl_call *call, GLenum face, GLenum on_fail, GLenum on_depth_fail, GLenum on_pass) {
    set_stencil_ops(call, gl_validate_faces(call, face), on_fail, on_depth_fail, on_pass);
}

static void set_stencil_mask(gl_context *ctx, uint32_t faces, GLuint mask) {
    UTIL_FOR_EACH_BIT(side, faces) {
        GL_SET_STATE(ctx, stencil.faces[side].write_mask, mask, GL_DIRTY_DEPTH_STENCIL);
    }
}

void gl_api_StencilMask(gl_call *call, GLuint mask) {
    set_stencil_mask(call->ctx, active_faces(call->ctx), mask);
}

void gl_api_StencilMaskSeparate(gl_call *call, GLenum face, GLuint mask) {
    set_stencil_mask(call->ctx, gl_validate_faces(call, face), mask);
}

void gl_api_ClearStencil(gl_call *call, GLint value) {
    call->ctx->stencil.clear = value;
}

/* A bit for each draw buffer that a call sets: all of them, one, or none after an error. */
enum { ALL_BUFFERS = (1 << GL_LIMIT_DRAW_BUFFERS) - 1 };

static uint32_t one_buffer(gl_call *call, GLuint index) {
    return gl_validate_index(call, "draw buffer", index, GL_LIMIT_DRAW_BUFFERS) ? 1U << index : 0;
}

static void set_blend_factors(gl_call *call, uint32_t buffers, const GLenum factors[4]) {
    for (uint32_t i = 0; i < 4; i++) {
        if (gl_translate_blend_factor(factors[i]) < 0) {
            gl_reject_enum(call, "blend factor", factors[i]);
            return;
        }
    }
    UTIL_FOR_EACH_BIT(i, buffers) {
        GL_SET_STATE(call->ctx, color.buffers[i].src_rgb, factors[0], GL_DIRTY_BLEND);
        GL_SET_STATE(call->ctx, color.buffers[i].dst_rgb, factors[1], GL_DIRTY_BLEND);
        GL_SET_STATE(call->ctx, color.buffers[i].src_alpha, factors[2], GL_DIRTY_BLEND);
        GL_SET_STATE(call->ctx, color.buffers[i].dst_alpha, factors[3], GL_DIRTY_BLEND);
    }
}

void gl_api_BlendFunc(gl_call *call, GLenum src, GLenum dst) {
    set_blend_factors(call, ALL_BUFFERS, (GLenum[]){src, dst, src, dst});
}

void gl_api_BlendFunci(gl_call *call, GLuint buffer, GLenum src, GLenum dst) {
    set_blend_factors(call, one_buffer(call, buffer), (GLenum[]){src, dst, src, dst});
}

void gl_api_BlendFuncSeparate(gl_call *call, GLenum src_rgb, GLenum dst_rgb, GLenum src_alpha, GLenum dst_alpha) {
    set_blend_factors(call, ALL_BUFFERS, (GLenum[]){src_rgb, dst_rgb, src_alpha, dst_alpha});
}

void gl_api_BlendFuncSeparatei(gl_call *call, GLuint buffer, GLenum src_rgb, GLenum dst_rgb, GLenum src_alpha,
                               GLenum dst_alpha) {
    set_blend_factors(call, one_buffer(call, buffer), (GLenum[]){src_rgb, dst_rgb, src_alpha, dst_alpha});
}

static bool validate_blend_equation(gl_call *call, GLenum equation) {
    return gl_translate_blend_equation(equation) >= 0 || gl_reject_enum(call, "blend equation", equation);
}

static void set_blend_equations(gl_call *call, uint32_t buffers, GLenum rgb, GLenum alpha) {
    if (!validate_blend_equation(call, rgb) || !validate_blend_equation(call, alpha))
        return;
    UTIL_FOR_EACH_BIT(i, buffers) {
        GL_SET_STATE(call->ctx, color.buffers[i].equation_rgb, rgb, GL_DIRTY_BLEND);
        GL_SET_STATE(call->ctx, color.buffers[i].equation_alpha, alpha, GL_DIRTY_BLEND);
    }
}

/* GLES 3.2 §15.1.5.1: an advanced equation decides colour and alpha together. */
static void set_separate_equations(gl_call *call, uint32_t buffers, GLenum rgb, GLenum alpha) {
    if (gl_translate_blend_equation(rgb) >= KERNEL_BLEND_MULTIPLY)
        gl_reject_enum(call, "equation for colour alone", rgb);
    else if (gl_translate_blend_equation(alpha) >= KERNEL_BLEND_MULTIPLY)
        gl_reject_enum(call, "equation for alpha alone", alpha);
    else
        set_blend_equations(call, buffers, rgb, alpha);
}

void gl_api_BlendEquation(gl_call *call, GLenum equation) {
    set_blend_equations(call, ALL_BUFFERS, equation, equation);
}

void gl_api_BlendEquationi(gl_call *call, GLuint buffer, GLenum equation) {
    set_blend_equations(call, one_buffer(call, buffer), equation, equation);
}

void gl_api_BlendEquationSeparate(gl_call *call, GLenum rgb, GLenum alpha) {
    set_separate_equations(call, ALL_BUFFERS, rgb, alpha);
}

void gl_api_BlendEquationSeparatei(gl_call *call, GLuint buffer, GLenum rgb, GLenum alpha) {
    set_separate_equations(call, one_buffer(call, buffer), rgb, alpha);
}

/* Blending always sees every earlier fragment, so there is nothing to wait for. */
void gl_api_BlendBarrier(gl_call *call) {
}

/* So does a shader that reads the framebuffer. */
void gl_api_FramebufferFetchBarrierEXT(gl_call *call) {
}

void gl_api_BlendColor(gl_call *call, GLfloat red, GLfloat green, GLfloat blue, GLfloat alpha) {
    float color[] = {red, green, blue, alpha};
    gl_set_state(call->ctx, call->ctx->color.blend_color, color, sizeof color, GL_DIRTY_BLEND);
}

void gl_api_LogicOp(gl_call *call, GLenum op) {
    if (op >= GL_CLEAR && op <= GL_SET)
        GL_SET_STATE(call->ctx, color.logic_op, op, GL_DIRTY_BLEND);
    else
        gl_reject_enum(call, "logical operation", op);
}

static void set_color_mask(gl_context *ctx, uint32_t buffers, const bool write[4]) {
    UTIL_FOR_EACH_BIT(i, buffers)
    gl_set_state(ctx, ctx->color.buffers[i].write, write, 4 * sizeof *write, GL_DIRTY_BLEND);
}

void gl_api_ColorMask(gl_call *call, GLboolean red, GLboolean green, GLboolean blue, GLboolean alpha) {
    set_color_mask(call->ctx, ALL_BUFFERS, (bool[]){red, green, blue, alpha});
}

void gl_api_ColorMaski(gl_call *call, GLuint buffer, GLboolean red, GLboolean green, GLboolean blue, GLboolean alpha) {
    set_color_mask(call->ctx, one_buffer(call, buffer), (bool[]){red, green, blue, alpha});
}

void gl_api_ClearColor(gl_call *call, GLfloat red, GLfloat green, GLfloat blue, GLfloat alpha) {
    call->ctx->color.clear = (format_color){.f = {red, green, blue, alpha}};
}

void gl_api_ClearColorIiEXT(gl_call *call, GLint red, GLint green, GLint blue, GLint alpha) {
    call->ctx->color.clear = (format_color){.i = {red, green, blue, alpha}};
}

void gl_api_ClearColorIuiEXT(gl_call *call, GLuint red, GLuint green, GLuint blue, GLuint alpha) {
    call->ctx->color.clear = (format_color){.u = {red, green, blue, alpha}};
}

void gl_api_ClampColor(gl_call *call, GLenum target, GLenum clamp) {
    gl_context *ctx = call->ctx;
    if (clamp != GL_TRUE && clamp != GL_FALSE && clamp != GL_FIXED_ONLY)
        gl_reject_enum(call, "way to clamp", clamp);
    else if (target == GL_CLAMP_READ_COLOR)
        ctx->color.clamp_read = clamp;
    else if (target == GL_CLAMP_VERTEX_COLOR && gl_is_compatibility(ctx))
        GL_SET_STATE(ctx, color.clamp_vertex, clamp, GL_DIRTY_COLOR_CLAMP);
    else if (target == GL_CLAMP_FRAGMENT_COLOR && gl_is_compatibility(ctx))
        GL_SET_STATE(ctx, color.clamp_fragment, clamp, GL_DIRTY_COLOR_CLAMP);
    else
        gl_reject_enum(call, "colour to clamp", target);
}

bool gl_clamps_fragment_color(gl_context *ctx) {
    GLenum clamp = ctx->color.clamp_fragment;
    return clamp == GL_FIXED_ONLY ? gl_framebuffer_is_fixed_point(ctx) : clamp == GL_TRUE;
}

/* ARB_color_buffer_float: colours that fragments would clamp are read back clamped. */
static bool get_color(gl_call *call, const gl_state_row *row, uint32_t index, gl_state_value *value) {
    gl_context *ctx = call->ctx;
    const float *color = row->name == GL_BLEND_COLOR ? ctx->color.blend_color : ctx->color.clear.f;
    bool clamps = gl_clamps_fragment_color(ctx);
    for (uint32_t i = 0; i < 4; i++)
        value->f[i] = clamps ? gl_clamp_to_unit(color[i]) : color[i];
    return true;
}

/* The argument is an offset in the first two faces. The names without "back" mean the active face. */
static bool get_stencil(gl_call *call, const gl_state_row *row, uint32_t index, gl_state_value *value) {
    const gl_stencil_state *stencil = &call->ctx->stencil;
    const gl_stencil_face *face = &stencil->faces[row->argument < sizeof *face ? stencil->active_face : 1];
    size_t offset = row->argument % sizeof *face;
    memcpy(value->u, (const uint8_t *)face + offset, sizeof *value->u);
    if (offset == offsetof(gl_stencil_face, reference))
        value->i[0] = UTIL_CLAMP(value->i[0], 0, UINT8_MAX);
    return true;
}

static bool get_active_face(gl_call *call, const gl_state_row *row, uint32_t index, gl_state_value *value) {
    value->u[0] = call->ctx->stencil.active_face ? GL_BACK : GL_FRONT;
    return true;
}

void gl_fixed_state_init(gl_context *ctx) {
    for (size_t side = 0; side < UTIL_COUNT(ctx->stencil.faces); side++)
        ctx->stencil.faces[side] = (gl_stencil_face){.func = GL_ALWAYS,
                                                     .on_fail = GL_KEEP,
                                                     .on_depth_fail = GL_KEEP,
                                                     .on_pass = GL_KEEP,
                                                     .read_mask = UINT32_MAX,
                                                     .write_mask = UINT32_MAX};
    ctx->color.clamp_vertex = gl_is_compatibility(ctx) ? GL_TRUE : GL_FALSE;
    ctx->color.clamp_fragment = gl_is_compatibility(ctx) ? GL_FIXED_ONLY : GL_FALSE;
    ctx->color.framebuffer_srgb = gl_is_es(ctx);
}

#define STENCIL_ROW(name, kind, side, member) \
    { \
        name, GL_IN_ALL, GL_COMPUTED(kind, 1, get_stencil), \
            .argument = (side) * sizeof(gl_stencil_face) + offsetof(gl_stencil_face, member) \
    }
#define STENCIL_FACE(prefix, side) \
    STENCIL_ROW(prefix##_FUNC, ENUM, side, func), STENCIL_ROW(prefix##_REF, INT, side, reference), \
        STENCIL_ROW(prefix##_VALUE_MASK, UINT, side, read_mask), \
        STENCIL_ROW(prefix##_WRITEMASK, UINT, side, write_mask), STENCIL_ROW(prefix##_FAIL, ENUM, side, on_fail), \
        STENCIL_ROW(prefix##_PASS_DEPTH_FAIL, ENUM, side, on_depth_fail), \
        STENCIL_ROW(prefix##_PASS_DEPTH_PASS, ENUM, side, on_pass)
#define PER_BUFFER(kind, count, member) GL_FIELD(kind, count, color.buffers[0].member), GL_INDEXED(color.buffers)

const gl_state_row gl_fragment_state_rows[] = {
    {GL_DEPTH_TEST, GL_IN_ALL, GL_SWITCH(depth.test, GL_DIRTY_DEPTH_STENCIL)},
    {GL_DEPTH_FUNC, GL_IN_ALL, GL_FIELD(ENUM, 1, depth.func), GL_INITIALLY(GL_LESS)},
    {GL_DEPTH_WRITEMASK, GL_IN_ALL, GL_FIELD(BOOL, 1, depth.write), GL_INITIALLY(true)},
    {GL_DEPTH_CLEAR_VALUE, GL_IN_ALL, GL_FIELD(NORMALIZED, 1, depth.clear), GL_INITIALLY(1)},

    {GL_STENCIL_TEST, GL_IN_ALL, GL_SWITCH(stencil.test, GL_DIRTY_DEPTH_STENCIL)},
    {GL_STENCIL_CLEAR_VALUE, GL_IN_ALL, GL_FIELD(INT, 1, stencil.clear)},
    STENCIL_FACE(GL_STENCIL, 0),
    STENCIL_FACE(GL_STENCIL_BACK, 1),
    {GL_STENCIL_TEST_TWO_SIDE_EXT, GL_IN_COMPATIBILITY, GL_SWITCH(stencil.two_side, GL_DIRTY_DEPTH_STENCIL)},
    {GL_ACTIVE_STENCIL_FACE_EXT, GL_IN_COMPATIBILITY, GL_COMPUTED(ENUM, 1, get_active_face)},

    {GL_BLEND, GL_IN_ALL, GL_SWITCH(color.buffers[0].blend, GL_DIRTY_BLEND), GL_INDEXED(color.buffers)},
    {GL_BLEND_SRC, GL_IN_DESKTOP, PER_BUFFER(ENUM, 1, src_rgb)},
    {GL_BLEND_DST, GL_IN_DESKTOP, PER_BUFFER(ENUM, 1, dst_rgb)},
    {GL_BLEND_SRC_RGB, GL_IN_ALL, PER_BUFFER(ENUM, 1, src_rgb), GL_INITIALLY(GL_ONE)},
    {GL_BLEND_DST_RGB, GL_IN_ALL, PER_BUFFER(ENUM, 1, dst_rgb)},
    {GL_BLEND_SRC_ALPHA, GL_IN_ALL, PER_BUFFER(ENUM, 1, src_alpha), GL_INITIALLY(GL_ONE)},
    {GL_BLEND_DST_ALPHA, GL_IN_ALL, PER_BUFFER(ENUM, 1, dst_alpha)},
    {GL_BLEND_EQUATION_RGB, GL_IN_ALL, PER_BUFFER(ENUM, 1, equation_rgb), GL_INITIALLY(GL_FUNC_ADD)},
    {GL_BLEND_EQUATION_ALPHA, GL_IN_ALL, PER_BUFFER(ENUM, 1, equation_alpha), GL_INITIALLY(GL_FUNC_ADD)},
    {GL_BLEND_ADVANCED_COHERENT_KHR, GL_IN_ALL, GL_SWITCH(color.coherent, 0), GL_INITIALLY(true)},
    {GL_BLEND_COLOR, GL_IN_ALL, GL_COMPUTED(NORMALIZED, 4, get_color)},
    {GL_MAX_DUAL_SOURCE_DRAW_BUFFERS, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_DUAL_SOURCE_DRAW_BUFFERS)},
    {GL_COLOR_WRITEMASK, GL_IN_ALL, PER_BUFFER(BOOL, 4, write), GL_INITIALLY(true, true, true, true)},
    {GL_COLOR_CLEAR_VALUE, GL_IN_ALL, GL_COMPUTED(NORMALIZED, 4, get_color)},
    {GL_DITHER, GL_IN_ALL, GL_SWITCH(color.dither, 0), GL_INITIALLY(true)},
    {GL_COLOR_LOGIC_OP, GL_IN_DESKTOP, GL_SWITCH(color.logic, GL_DIRTY_BLEND)},
    {GL_LOGIC_OP_MODE, GL_IN_DESKTOP, GL_FIELD(ENUM, 1, color.logic_op), GL_INITIALLY(GL_COPY)},
    {GL_FRAMEBUFFER_SRGB, GL_IN_ALL, GL_SWITCH(color.framebuffer_srgb, GL_DIRTY_FRAMEBUFFER)},
    {GL_CLAMP_VERTEX_COLOR, GL_IN_COMPATIBILITY, GL_FIELD(ENUM, 1, color.clamp_vertex)},
    {GL_CLAMP_FRAGMENT_COLOR, GL_IN_COMPATIBILITY, GL_FIELD(ENUM, 1, color.clamp_fragment)},
    {GL_CLAMP_READ_COLOR, GL_IN_DESKTOP, GL_FIELD(ENUM, 1, color.clamp_read), GL_INITIALLY(GL_FIXED_ONLY)},
    GL_STATE_END,
};
