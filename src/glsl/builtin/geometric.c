/* GLSL 4.60 §8.5 and §8.6: functions of whole vectors and matrices. */
#include "glsl/builtin/shorthand.h"

static ir_value dot(const glsl_call *call, const ir_value *x, const ir_value *y) {
    return glsl_emit_dot(call->l, x, 1, y, call->size);
}

static ir_value number(const glsl_call *call, double value) {
    return glsl_emit_number(call->b, call->kind, value);
}

static ir_value length_of(const glsl_call *call, const ir_value *x) {
    return call->size == 1 ? ir_fabs(call->b, *x) : ir_fsqrt(call->b, dot(call, x, x));
}

static void emit_dot(const glsl_call *call) {
    *call->result = dot(call, call->in[0], call->in[1]);
}

static void emit_length(const glsl_call *call) {
    *call->result = length_of(call, call->in[0]);
}

static void emit_distance(const glsl_call *call) {
    ir_value difference[4] = {0};
    for (uint32_t i = 0; i < call->size; i++)
        difference[i] = ir_fsub(call->b, call->in[0][i], call->in[1][i]);
    *call->result = length_of(call, difference);
}

/* Not fused, so that equal products cancel: the cross product of a vector with itself is zero. */
static ir_value difference_of_products(ir_builder *b, ir_value a, ir_value d, ir_value c, ir_value e) {
    ir_value first = ir_fmul(b, a, d);
    return ir_fsub(b, first, ir_fmul(b, c, e));
}

static void emit_cross(const glsl_call *call) {
    const ir_value *x = call->in[0], *y = call->in[1];
    for (uint32_t i = 0; i < 3; i++)
        call->result[i] =
            difference_of_products(call->b, x[(i + 1) % 3], y[(i + 2) % 3], x[(i + 2) % 3], y[(i + 1) % 3]);
}

static void emit_normalize(const glsl_call *call) {
    ir_value length = length_of(call, call->in[0]);
    ir_value factor = ir_fdiv(call->b, number(call, 1), length);
    for (uint32_t i = 0; i < call->size; i++)
        call->result[i] =
            call->size == 1 ? ir_fdiv(call->b, call->in[0][i], length) : ir_fmul(call->b, call->in[0][i], factor);
}

static void emit_face_forward(const glsl_call *call) {
    ir_value facing = dot(call, call->in[2], call->in[1]);
    ir_value keeps = ir_flt(call->b, facing, number(call, 0));
    for (uint32_t i = 0; i < call->size; i++)
        call->result[i] = ir_select(call->b, keeps, call->in[0][i], ir_fneg(call->b, call->in[0][i]));
}

static void emit_reflect(const glsl_call *call) {
    const ir_value *incident = call->in[0], *normal = call->in[1];
    ir_value cosine = dot(call, normal, incident);
    ir_value along_normal = ir_fmul(call->b, cosine, number(call, -2));
    for (uint32_t i = 0; i < call->size; i++)
        call->result[i] = glsl_emit_multiply_add(call->l, along_normal, normal[i], incident[i]);
}

static void emit_refract(const glsl_call *call) {
    ir_builder *b = call->b;
    const ir_value *incident = call->in[0], *normal = call->in[1];
    ir_value eta = *call->in[2], zero = number(call, 0), one = number(call, 1), cosine = dot(call, normal, incident);
    ir_value sine_squared = glsl_emit_multiply_add(call->l, ir_fneg(b, cosine), cosine, one);
    ir_value k = glsl_emit_multiply_add(call->l, ir_fneg(b, ir_fmul(b, eta, eta)), sine_squared, one);
    ir_value along_normal = ir_fneg(b, glsl_emit_multiply_add(call->l, eta, cosine, ir_fsqrt(b, k)));
    ir_value reflects = ir_flt(b, k, zero);
    for (uint32_t i = 0; i < call->size; i++) {
        ir_value refracted = glsl_emit_multiply_add(call->l, along_normal, normal[i], ir_fmul(b, eta, incident[i]));
        call->result[i] = ir_select(b, reflects, zero, refracted);
    }
}

static void emit_outer_product(const glsl_call *call) {
    const glsl_type *type = call->expression->type;
    for (uint32_t column = 0; column < type->columns; column++)
        for (uint32_t row = 0; row < type->rows; row++)
            call->result[column * type->rows + row] = ir_fmul(call->b, call->in[0][row], call->in[1][column]);
}

static void emit_transpose(const glsl_call *call) {
    const glsl_type *type = call->expression->type;
    for (uint32_t column = 0; column < type->columns; column++)
        for (uint32_t row = 0; row < type->rows; row++)
            call->result[column * type->rows + row] = call->in[0][row * type->columns + column];
}

/* The determinant of what is left of the argument within two sets of bits. The builder shares the smaller minors. */
static ir_value minor_of(const glsl_call *call, uint32_t columns, uint32_t rows) {
    uint32_t order = call->expression->operands[0]->type->rows, other_columns = columns & (columns - 1);
    const ir_value *column = call->in[0] + (size_t)__builtin_ctz(columns) * order;
    ir_value sum = IR_NONE;
    bool subtracts = false;
    if (!other_columns)
        return column[__builtin_ctz(rows)];
    UTIL_FOR_EACH_BIT(row, rows) {
        ir_value product = ir_fmul(call->b, column[row], minor_of(call, other_columns, rows & ~(1u << row)));
        if (sum == IR_NONE)
            sum = product;
        else
            sum = subtracts ? ir_fsub(call->b, sum, product) : ir_fadd(call->b, sum, product);
        subtracts = !subtracts;
    }
    return sum;
}

static void emit_determinant(const glsl_call *call) {
    uint32_t all = (1u << call->expression->operands[0]->type->rows) - 1;
    *call->result = minor_of(call, all, all);
}

static void emit_inverse(const glsl_call *call) {
    uint32_t order = call->expression->type->rows, all = (1u << order) - 1;
    ir_value determinant = minor_of(call, all, all);
    ir_value factor = ir_fdiv(call->b, number(call, 1), determinant), negated = ir_fneg(call->b, factor);
    for (uint32_t column = 0; column < order; column++) {
        for (uint32_t row = 0; row < order; row++) {
            ir_value minor = minor_of(call, all & ~(1u << row), all & ~(1u << column));
            call->result[column * order + row] = ir_fmul(call->b, minor, (row + column) % 2 ? negated : factor);
        }
    }
}

/* clang-format off */
const glsl_builtin_function glsl_geometric_functions[] = {
    {"length", GLSL_ALWAYS, REAL, SCALAR, {T}, 2, .whole = emit_length},
    {"distance", GLSL_ALWAYS, REAL, SCALAR, {T, T}, 3, .whole = emit_distance},
    {"dot", GLSL_ALWAYS, REAL, SCALAR, {T, T}, 1, .whole = emit_dot},
    {"cross", GLSL_ALWAYS, REAL, GLSL_SHAPE_TRIPLE, {GLSL_SHAPE_TRIPLE, GLSL_SHAPE_TRIPLE}, 3, .whole = emit_cross},
    {"normalize", GLSL_ALWAYS, REAL, T, {T}, 5, .whole = emit_normalize},
    {"faceforward", GLSL_ALWAYS, REAL, T, {T, T, T}, 3, .whole = emit_face_forward},
    {"reflect", GLSL_ALWAYS, REAL, T, {T, T}, 2, .whole = emit_reflect},
    {"refract", GLSL_ALWAYS, REAL, T, {T, T, SCALAR}, 7, .whole = emit_refract},
    {"ftransform", GLSL_COMPATIBILITY, ONCE, VEC4, {NONE}, 16, GLSL_STAGE(VERTEX), GLSL_CHECK_FTRANSFORM},

    {"matrixCompMult", GLSL_ALWAYS, REAL, MATRIX, {MATRIX, MATRIX}, 1, .binary = ir_fmul},
    {"outerProduct", GLSL_V120, REAL, GLSL_SHAPE_OUTER, {VEC, GLSL_SHAPE_ROW}, 4, .whole = emit_outer_product},
    {"transpose", GLSL_V120, REAL, GLSL_SHAPE_TRANSPOSED, {MATRIX}, 0, .whole = emit_transpose},
    {"determinant", GLSL_V150, REAL, SCALAR, {SQUARE}, 3, .whole = emit_determinant},
    {"inverse", GLSL_V140, REAL, SQUARE, {SQUARE}, 10, .whole = emit_inverse},
    {0},
};
/* clang-format on */
