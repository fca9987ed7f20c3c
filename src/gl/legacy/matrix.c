/* The matrix stacks (GL 4.6 compatibility §12.1.1), and the little linear algebra that the profile needs. */
#include "gl/legacy/legacy.h"

#include <math.h>
#include <stdlib.h>

const gl_matrix gl_identity_matrix = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};

gl_vec4 gl_normalize3(gl_vec4 v) {
    float length = sqrtf(gl_dot3(v, v));
    v[3] = 0;
    return length > 0 ? v / length : v;
}

gl_vec4 gl_saturate(gl_vec4 v) {
    for (int i = 0; i < 4; i++)
        v[i] = v[i] > 0 ? UTIL_MIN(v[i], 1) : 0;
    return v;
}

gl_matrix gl_matrix_multiply(const gl_matrix *a, const gl_matrix *b) {
    gl_matrix product;
    for (int column = 0; column < 4; column++)
        product.columns[column] = gl_transform(a, b->columns[column]);
    return product;
}

gl_matrix gl_matrix_transpose(const gl_matrix *m) {
    const gl_vec4 *c = m->columns;
    gl_matrix result;
    for (int row = 0; row < 4; row++)
        result.columns[row] = (gl_vec4){c[0][row], c[1][row], c[2][row], c[3][row]};
    return result;
}

typedef struct {
    double x, y, z;
} triple;

static triple cross(triple a, triple b) {
    return (triple){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static double dot(triple a, triple b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static triple combine(triple a, double a_weight, triple b, double b_weight) {
    return (triple){a.x * a_weight + b.x * b_weight, a.y * a_weight + b.y * b_weight, a.z * a_weight + b.z * b_weight};
}

static gl_vec4 scaled_row(triple xyz, double w, double scale) {
    return (gl_vec4){(float)(xyz.x * scale), (float)(xyz.y * scale), (float)(xyz.z * scale), (float)(w * scale)};
}

/* The adjugate, from the 2x2 minors of the first two columns (s, u) and of the last two (t, v). */
gl_matrix gl_matrix_invert(const gl_matrix *m) {
    triple c[4];
    double w[4];
    for (int i = 0; i < 4; i++) {
        c[i] = (triple){m->columns[i][0], m->columns[i][1], m->columns[i][2]};
        w[i] = m->columns[i][3];
    }
    triple s = cross(c[0], c[1]), u = combine(c[0], w[1], c[1], -w[0]);
    triple t = cross(c[2], c[3]), v = combine(c[2], w[3], c[3], -w[2]);
    double determinant = dot(s, v) + dot(t, u);
    if (determinant == 0)
        return gl_identity_matrix;
    double scale = 1 / determinant;
    gl_matrix rows = {{
        scaled_row(combine(cross(c[1], v), 1, t, w[1]), -dot(c[1], t), scale),
        scaled_row(combine(cross(v, c[0]), 1, t, -w[0]), dot(c[0], t), scale),
        scaled_row(combine(cross(c[3], u), 1, s, w[3]), -dot(c[3], s), scale),
        scaled_row(combine(cross(u, c[2]), 1, s, -w[2]), dot(c[2], s), scale),
    }};
    return gl_matrix_transpose(&rows);
}

gl_vec4 gl_transform_plane(const gl_matrix *m, gl_vec4 plane) {
    gl_matrix inverse = gl_matrix_invert(m);
    gl_matrix inverse_transpose = gl_matrix_transpose(&inverse);
    return gl_transform(&inverse_transpose, plane);
}

gl_matrix_stack *gl_find_matrix_stack(gl_call *call, GLenum mode) {
    gl_legacy_state *legacy = &call->ctx->legacy;
    uint32_t unit;
    if (mode == GL_TEXTURE)
        return gl_find_coordinate_unit(call, &unit) ? &legacy->texture_matrices[unit] : NULL;
    if (mode >= GL_MATRIX0_ARB)
        return &legacy->program_matrices[mode - GL_MATRIX0_ARB];
    return mode == GL_MODELVIEW ? &legacy->modelview : &legacy->projection;
}

/* The stack that glMatrixMode chose, which is taken to be about to change. */
static gl_matrix_stack *current_stack(gl_call *call) {
    static const uint32_t dirties[] = {GL_DIRTY_MODELVIEW, GL_DIRTY_PROJECTION, GL_DIRTY_TEXTURE_MATRIX};
    GLenum mode = call->ctx->legacy.transform.matrix_mode;
    call->ctx->dirty |= mode <= GL_TEXTURE ? dirties[mode - GL_MODELVIEW] : GL_DIRTY_LEGACY_SHADERS;
    return gl_find_matrix_stack(call, mode);
}

void gl_api_MatrixMode(gl_call *call, GLenum mode) {
    if (mode == GL_MODELVIEW || mode == GL_PROJECTION || mode == GL_TEXTURE ||
        mode - GL_MATRIX0_ARB < GL_LIMIT_PROGRAM_MATRICES)
        call->ctx->legacy.transform.matrix_mode = mode;
    else
        gl_reject_enum(call, "matrix mode", mode);
}

void gl_api_PushMatrix(gl_call *call) {
    gl_matrix_stack *stack = current_stack(call);
    if (!stack)
        return;
    if (!stack->saved)
        stack->saved = malloc((GL_LIMIT_MATRIX_STACK_DEPTH - 1) * sizeof *stack->saved);
    if (!stack->saved)
        gl_reject_memory(call);
    else if (stack->saved_count == GL_LIMIT_MATRIX_STACK_DEPTH - 1)
        gl_reject(call, GL_STACK_OVERFLOW, "the stack already holds %d matrices", GL_LIMIT_MATRIX_STACK_DEPTH);
    else
        stack->saved[stack->saved_count++] = stack->top;
}

void gl_api_PopMatrix(gl_call *call) {
    gl_matrix_stack *stack = current_stack(call);
    if (stack && !stack->saved_count)
        gl_reject(call, GL_STACK_UNDERFLOW, "no matrix has been pushed");
    else if (stack)
        stack->top = stack->saved[--stack->saved_count];
}

static void load(gl_call *call, gl_matrix matrix) {
    gl_matrix_stack *stack = current_stack(call);
    if (stack)
        stack->top = matrix;
}

static void multiply(gl_call *call, gl_matrix matrix) {
    gl_matrix_stack *stack = current_stack(call);
    if (stack)
        stack->top = gl_matrix_multiply(&stack->top, &matrix);
}

static gl_matrix from_floats(const GLfloat *values) {
    gl_matrix matrix;
    memcpy(&matrix, values, sizeof matrix);
    return matrix;
}

static gl_matrix from_doubles(const GLdouble *values) {
    gl_matrix matrix;
    for (int i = 0; i < 16; i++)
        matrix.columns[i / 4][i % 4] = (float)values[i];
    return matrix;
}

static gl_matrix transposed(gl_matrix matrix) {
    return gl_matrix_transpose(&matrix);
}

void gl_api_LoadIdentity(gl_call *call) {
    load(call, gl_identity_matrix);
}

void gl_api_LoadMatrixf(gl_call *call, const GLfloat *m) {
    load(call, from_floats(m));
}

void gl_api_LoadMatrixd(gl_call *call, const GLdouble *m) {
    load(call, from_doubles(m));
}

void gl_api_LoadTransposeMatrixf(gl_call *call, const GLfloat *m) {
    load(call, transposed(from_floats(m)));
}

void gl_api_LoadTransposeMatrixd(gl_call *call, const GLdouble *m) {
    load(call, transposed(from_doubles(m)));
}

void gl_api_MultMatrixf(gl_call *call, const GLfloat *m) {
    multiply(call, from_floats(m));
}

void gl_api_MultMatrixd(gl_call *call, const GLdouble *m) {
    multiply(call, from_doubles(m));
}

void gl_api_MultTransposeMatrixf(gl_call *call, const GLfloat *m) {
    multiply(call, transposed(from_floats(m)));
}

void gl_api_MultTransposeMatrixd(gl_call *call, const GLdouble *m) {
    multiply(call, transposed(from_doubles(m)));
}

void gl_api_Translatef(gl_call *call, GLfloat x, GLfloat y, GLfloat z) {
    gl_matrix_stack *stack = current_stack(call);
    if (stack)
        stack->top.columns[3] = gl_transform(&stack->top, (gl_vec4){x, y, z, 1});
}

void gl_api_Translated(gl_call *call, GLdouble x, GLdouble y, GLdouble z) {
    gl_api_Translatef(call, (float)x, (float)y, (float)z);
}

void gl_api_Scalef(gl_call *call, GLfloat x, GLfloat y, GLfloat z) {
    gl_matrix_stack *stack = current_stack(call);
    if (!stack)
        return;
    stack->top.columns[0] *= x;
    stack->top.columns[1] *= y;
    stack->top.columns[2] *= z;
}

void gl_api_Scaled(gl_call *call, GLdouble x, GLdouble y, GLdouble z) {
    gl_api_Scalef(call, (float)x, (float)y, (float)z);
}

void gl_api_Rotated(gl_call *call, GLdouble degrees, GLdouble x, GLdouble y, GLdouble z) {
    double length = sqrt(x * x + y * y + z * z);
    if (length == 0)
        return;
    x /= length;
    y /= length;
    z /= length;
    double s = sin(degrees * (M_PI / 180)), c = cos(degrees * (M_PI / 180)), t = 1 - c;
    const double rotation[4][4] = {
        {x * x * t + c, y * x * t + z * s, z * x * t - y * s, 0},
        {x * y * t - z * s, y * y * t + c, z * y * t + x * s, 0},
        {x * z * t + y * s, y * z * t - x * s, z * z * t + c, 0},
        {0, 0, 0, 1},
    };
    multiply(call, from_doubles((const double *)rotation));
}

void gl_api_Rotatef(gl_call *call, GLfloat degrees, GLfloat x, GLfloat y, GLfloat z) {
    gl_api_Rotated(call, degrees, x, y, z);
}

static bool validate_volume(gl_call *call, double width, double height, double depth) {
    return (width != 0 && height != 0 && depth != 0) ||
           gl_reject(call, GL_INVALID_VALUE, "the view volume is %g by %g by %g", width, height, depth);
}

void gl_api_Ortho(gl_call *call, GLdouble left, GLdouble right, GLdouble bottom, GLdouble top, GLdouble near,
                  GLdouble far) {
    double width = right - left, height = top - bottom, depth = far - near;
    if (!validate_volume(call, width, height, depth))
        return;
    const double projection[4][4] = {
        {2 / width, 0, 0, 0},
        {0, 2 / height, 0, 0},
        {0, 0, -2 / depth, 0},
        {-(right + left) / width, -(top + bottom) / height, -(far + near) / depth, 1},
    };
    multiply(call, from_doubles((const double *)projection));
}

void gl_api_Frustum(gl_call *call, GLdouble left, GLdouble right, GLdouble bottom, GLdouble top, GLdouble near,
                    GLdouble far) {
    double width = right - left, height = top - bottom, depth = far - near;
    if (near <= 0 || far <= 0) {
        gl_reject(call, GL_INVALID_VALUE, "near %g and far %g must both be above 0", near, far);
        return;
    }
    if (!validate_volume(call, width, height, depth))
        return;
    const double projection[4][4] = {
        {2 * near / width, 0, 0, 0},
        {0, 2 * near / height, 0, 0},
        {(right + left) / width, (top + bottom) / height, -(far + near) / depth, -1},
        {0, 0, -2 * far * near / depth, 0},
    };
    multiply(call, from_doubles((const double *)projection));
}

static gl_vec4 *find_clip_plane(gl_call *call, GLenum name) {
    if (name - GL_CLIP_PLANE0 < GL_LIMIT_CLIP_DISTANCES)
        return &call->ctx->legacy.transform.clip_planes[name - GL_CLIP_PLANE0];
    gl_reject_enum(call, "clip plane", name);
    return NULL;
}

void gl_api_ClipPlane(gl_call *call, GLenum name, const GLdouble *equation) {
    gl_vec4 *plane = find_clip_plane(call, name);
    if (!plane)
        return;
    gl_vec4 given = {(float)equation[0], (float)equation[1], (float)equation[2], (float)equation[3]};
    *plane = gl_transform_plane(&call->ctx->legacy.modelview.top, given);
    call->ctx->dirty |= GL_DIRTY_LEGACY_VALUES;
}

void gl_api_GetClipPlane(gl_call *call, GLenum name, GLdouble *equation) {
    const gl_vec4 *plane = find_clip_plane(call, name);
    for (int i = 0; plane && i < 4; i++)
        equation[i] = (*plane)[i];
}
