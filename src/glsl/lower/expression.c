/* Expressions as values and as places. Operands are evaluated from left to right. */
#include "glsl/builtin/variables.h"
#include "glsl/lower/lower.h"

/* Up to this cost, computing what may not be needed is cheaper than a masked branch around it. */
enum { MAX_SPECULATED_COST = 24 };

/* A value that acts on each component; a scalar acts on all of them. */
typedef struct {
    const glsl_type *type;
    const ir_value *values;
} operand;

/* A term of a sum: `left`, or `left` times `right` where the product is still to be fused. */
typedef struct {
    operand left, right;
} term;

static operand lower_operand(glsl_lowering *l, const glsl_expression *e) {
    return (operand){e->type, glsl_lower_value(l, e)};
}

static ir_value component(operand x, uint32_t i) {
    return x.values[x.type->rows == 1 ? 0 : i];
}

static const ir_value *single(glsl_lowering *l, ir_value value) {
    ir_value *values = glsl_new_values(l, 1);
    *values = value;
    return values;
}

static void lower_variable(glsl_lowering *l, const glsl_variable *variable, glsl_place *place) {
    /* A constant array has a place of its own, so that one copy in memory serves every access. */
    if (variable->constant && (!l->frame || !glsl_contains(variable->type, GLSL_KIND(ARRAY)))) {
        glsl_place_constant(l, variable->type, variable->constant, false, place);
    } else if (variable->storage == GLSL_STORAGE_LOCAL) {
        *place = l->frame->locals[variable->index];
    } else if (variable->storage == GLSL_STORAGE_SYSTEM) {
        *place = (glsl_place){variable->type,
                              .values = glsl_lower_system_value(l, variable->builtin->system, variable->type)};
    } else {
        *place = l->globals[l->frame->unit->globals[variable->index]];
    }
}

static void lower_index(glsl_lowering *l, const glsl_expression *e, glsl_place *place) {
    glsl_lower_place(l, e->operands[0], place);
    ir_value index = *glsl_lower_value(l, e->operands[1]);
    glsl_check_index(l, e->operands[0], place, index);
    glsl_place_index(l, place, index);
}

void glsl_lower_place(glsl_lowering *l, const glsl_expression *e, glsl_place *place) {
    glsl_descend(l);
    switch (e->kind) {
    case GLSL_EXPRESSION_VARIABLE:
        lower_variable(l, e->variable, place);
        break;
    case GLSL_EXPRESSION_MEMBER:
        glsl_lower_place(l, e->operands[0], place);
        glsl_place_member(l, place, e->member);
        break;
    case GLSL_EXPRESSION_INDEX:
        lower_index(l, e, place);
        break;
    case GLSL_EXPRESSION_SWIZZLE:
        glsl_lower_place(l, e->operands[0], place);
        glsl_place_swizzle(place, e->swizzle, e->type->rows);
        break;
    case GLSL_EXPRESSION_SEQUENCE:
        glsl_lower_value(l, e->operands[0]);
        glsl_lower_place(l, e->operands[1], place);
        break;
    default:
        *place = (glsl_place){e->type, .values = glsl_lower_value(l, e)};
    }
    l->depth--;
}

static const ir_value *lower_access(glsl_lowering *l, const glsl_expression *e) {
    glsl_place place;
    glsl_lower_place(l, e, &place);
    return glsl_load(l, &place);
}

static const ir_value *lower_length(glsl_lowering *l, const glsl_expression *e) {
    glsl_place place;
    glsl_lower_place(l, e->operands[0], &place);
    return single(l, glsl_emit_array_length(l, &place));
}

static const ir_value *lower_unary(glsl_lowering *l, const glsl_expression *e) {
    const ir_value *x = glsl_lower_value(l, e->operands[0]);
    if (e->op == GLSL_TOKEN_PLUS)
        return x;
    ir_value (*apply)(ir_builder *, ir_value) = ir_inot;
    if (e->op == GLSL_TOKEN_MINUS)
        apply = glsl_kind_is_float(e->type->kind) ? ir_fneg : ir_ineg;
    ir_value *result = glsl_new_values(l, glsl_components(e->type));
    for (uint32_t i = 0; i < glsl_components(e->type); i++)
        result[i] = apply(l->b, x[i]);
    return result;
}

static const ir_value *multiply_matrices(glsl_lowering *l, const glsl_type *type, operand x, operand y) {
    uint32_t rows = glsl_is_vector(x.type) ? 1 : x.type->rows, inner = y.type->rows;
    ir_value *result = glsl_new_values(l, glsl_components(type));
    glsl_charge(l, glsl_components(type) * inner);
    for (size_t column = 0; column < y.type->columns; column++)
        for (size_t row = 0; row < rows; row++)
            result[column * rows + row] = glsl_emit_dot(l, x.values + row, rows, y.values + column * inner, inner);
    return result;
}

static const ir_value *compare_whole(glsl_lowering *l, glsl_token_kind op, operand x, operand y) {
    ir_builder *b = l->b;
    ir_value result = ir_bool(b, op == GLSL_TOKEN_EQUAL);
    glsl_charge(l, glsl_components(x.type));
    for (uint32_t i = 0; i < glsl_components(x.type); i++) {
        ir_type type = ir_type_of(b, x.values[i]);
        ir_kind kind = type == IR_F32 || type == IR_F64 ? IR_KIND_FLOAT : IR_KIND_UINT;
        ir_value one = glsl_emit_operator(b, op, kind, x.values[i], y.values[i]);
        result = op == GLSL_TOKEN_EQUAL ? ir_iand(b, result, one) : ir_ior(b, result, one);
    }
    return single(l, result);
}

static bool is_fused_sum(const glsl_lowering *l, const glsl_expression *e) {
    return l->fuses && (e->op == GLSL_TOKEN_PLUS || e->op == GLSL_TOKEN_MINUS) && glsl_kind_is_float(e->type->kind);
}

static void lower_term(glsl_lowering *l, const glsl_expression *sum, const glsl_expression *e, term *result) {
    bool is_product = is_fused_sum(l, sum) && e->kind == GLSL_EXPRESSION_BINARY && e->op == GLSL_TOKEN_STAR &&
                      !e->is_constant && !glsl_is_matrix_product(e->operands[0]->type, e->operands[1]->type);
    result->left = lower_operand(l, is_product ? e->operands[0] : e);
    result->right = is_product ? lower_operand(l, e->operands[1]) : (operand){0};
}

static ir_value fuse(ir_builder *b, glsl_token_kind op, const term *x, const term *y, uint32_t i) {
    if (!y->right.values) {
        ir_value addend = op == GLSL_TOKEN_MINUS ? ir_fneg(b, component(y->left, i)) : component(y->left, i);
        return ir_ffma(b, component(x->left, i), component(x->right, i), addend);
    }
    ir_value addend =
        x->right.values ? ir_fmul(b, component(x->left, i), component(x->right, i)) : component(x->left, i);
    /* Two products that should cancel do so only if both are rounded. */
    if (op == GLSL_TOKEN_MINUS && x->right.values)
        return ir_fsub(b, addend, ir_fmul(b, component(y->left, i), component(y->right, i)));
    ir_value factor = op == GLSL_TOKEN_MINUS ? ir_fneg(b, component(y->left, i)) : component(y->left, i);
    return ir_ffma(b, factor, component(y->right, i), addend);
}

/* GLSL 4.60 §4.7.1 allows 2.5 ULP, so components that share a divisor share its reciprocal, as on GPUs. */
static ir_value divide(const glsl_lowering *l, operand x, operand y, uint32_t i) {
    ir_builder *b = l->b;
    ir_value divisor = component(y, i);
    bool is_shared = glsl_components(y.type) == 1 && glsl_components(x.type) > 1;
    if (!l->fuses || !is_shared || ir_match_constant(b, divisor, &(uint64_t){0}))
        return glsl_emit_divide(l, component(x, i), divisor);
    return ir_fmul(b, component(x, i), ir_fdiv(b, ir_f32(b, 1), divisor));
}

static const ir_value *apply_binary(glsl_lowering *l, const glsl_expression *e, const term *x, const term *y) {
    if (e->op == GLSL_TOKEN_EQUAL || e->op == GLSL_TOKEN_NOT_EQUAL)
        return compare_whole(l, e->op, x->left, y->left);
    if (e->op == GLSL_TOKEN_STAR && glsl_is_matrix_product(x->left.type, y->left.type))
        return multiply_matrices(l, e->type, x->left, y->left);
    uint32_t count = glsl_components(e->type);
    ir_value *result = glsl_new_values(l, count);
    for (uint32_t i = 0; i < count; i++) {
        if (x->right.values || y->right.values)
            result[i] = fuse(l->b, e->op, x, y, i);
        else if (e->op == GLSL_TOKEN_SLASH && e->type->kind == IR_KIND_FLOAT)
            result[i] = divide(l, x->left, y->left, i);
        else
            result[i] =
                glsl_emit_operator(l->b, e->op, x->left.type->kind, component(x->left, i), component(y->left, i));
    }
    return result;
}

static const ir_value *lower_binary(glsl_lowering *l, const glsl_expression *e) {
    term x, y;
    lower_term(l, e, e->operands[0], &x);
    lower_term(l, e, e->operands[1], &y);
    return apply_binary(l, e, &x, &y);
}

static const ir_value *lower_assignment(glsl_lowering *l, const glsl_expression *e) {
    glsl_place target;
    term value;
    glsl_lower_place(l, e->operands[0], &target);
    lower_term(l, e, e->operands[1], &value);
    if (e->op == GLSL_TOKEN_ASSIGN) {
        glsl_store(l, &target, value.left.values);
        return value.left.values;
    }
    term old = {{e->type, glsl_load(l, &target)}};
    const ir_value *result = apply_binary(l, e, &old, &value);
    glsl_store(l, &target, result);
    return e->kind == GLSL_EXPRESSION_POSTFIX ? old.left.values : result;
}

/* A check must not see an access that the source guards against. */
static bool may_speculate(const glsl_lowering *l, uint32_t cost) {
    return cost <= MAX_SPECULATED_COST && !l->checks;
}

static const ir_value *lower_logical(glsl_lowering *l, const glsl_expression *e) {
    ir_builder *b = l->b;
    const ir_value *left = glsl_lower_value(l, e->operands[0]);
    uint64_t known;
    if (ir_match_constant(b, *left, &known))
        return (known != 0) == (e->op == GLSL_TOKEN_AND) ? glsl_lower_value(l, e->operands[1]) : left;
    if (may_speculate(l, e->operands[1]->cost))
        return single(l, glsl_emit_operator(b, e->op, IR_KIND_BOOL, *left, *glsl_lower_value(l, e->operands[1])));
    ir_var result = ir_new_var(b, IR_BOOL);
    ir_set(b, result, *left);
    ir_begin_if(b, e->op == GLSL_TOKEN_AND ? *left : ir_inot(b, *left));
    ir_set(b, result, *glsl_lower_value(l, e->operands[1]));
    ir_end_if(b);
    return single(l, ir_get(b, result));
}

static const ir_value *lower_conditional(glsl_lowering *l, const glsl_expression *e) {
    ir_builder *b = l->b;
    ir_value condition = *glsl_lower_value(l, e->operands[0]);
    uint64_t known;
    if (ir_match_constant(b, condition, &known))
        return glsl_lower_value(l, e->operands[known ? 1 : 2]);
    if (may_speculate(l, e->operands[1]->cost + e->operands[2]->cost)) {
        const ir_value *if_true = glsl_lower_value(l, e->operands[1]), *if_false = glsl_lower_value(l, e->operands[2]);
        ir_value *selected = glsl_new_values(l, glsl_components(e->type));
        for (uint32_t i = 0; i < glsl_components(e->type); i++)
            selected[i] = ir_select(b, condition, if_true[i], if_false[i]);
        return selected;
    }
    glsl_place result;
    glsl_place_allocate(l, e->type, false, &result);
    ir_begin_if(b, condition);
    glsl_store(l, &result, glsl_lower_value(l, e->operands[1]));
    ir_begin_else(b);
    glsl_store(l, &result, glsl_lower_value(l, e->operands[2]));
    ir_end_if(b);
    return glsl_load(l, &result);
}

/* From a scalar, which fills a vector or a matrix's diagonal, or from a matrix, which the identity extends. */
static void construct_from_one(glsl_lowering *l, const glsl_type *type, operand source, ir_value *result) {
    for (uint32_t column = 0; column < type->columns; column++) {
        for (uint32_t row = 0; row < type->rows; row++) {
            bool scalar = glsl_is_scalar(source.type);
            bool given =
                scalar ? type->columns == 1 || row == column : column < source.type->columns && row < source.type->rows;
            uint32_t from = column * source.type->rows + row;
            if (given)
                *result++ = glsl_emit_convert(l->b, type->kind, source.type->kind, component(source, from));
            else
                *result++ = glsl_emit_number(l->b, type->kind, row == column);
        }
    }
}

/* A handle is a uint64_t, or the two halves of a uvec2. */
static void construct_with_handle(glsl_lowering *l, const glsl_type *type, operand source, ir_value *result) {
    if (type->rows == 2)
        glsl_emit_split(l->b, *source.values, result);
    else
        *result =
            source.type->rows == 2 ? glsl_emit_join(l->b, IR_I64, source.values[0], source.values[1]) : *source.values;
}

static const ir_value *lower_constructor(glsl_lowering *l, const glsl_expression *e) {
    const glsl_type *type = e->type, *first = e->operands[0]->type;
    uint32_t wanted = glsl_components(type), filled = 0;
    bool is_basic = glsl_is(type, GLSL_BASIC_KINDS);
    ir_value *result = glsl_new_values(l, wanted);
    if (glsl_is(type, GLSL_HANDLE_KINDS) || (is_basic && glsl_is(first, GLSL_HANDLE_KINDS))) {
        construct_with_handle(l, type, lower_operand(l, e->operands[0]), result);
        return result;
    }
    if (is_basic && e->operand_count == 1 &&
        (glsl_is_scalar(first) || (glsl_is_matrix(first) && glsl_is_matrix(type)))) {
        construct_from_one(l, type, lower_operand(l, e->operands[0]), result);
        return result;
    }
    for (uint32_t i = 0; i < e->operand_count; i++) {
        operand part = lower_operand(l, e->operands[i]);
        for (uint32_t c = 0; c < glsl_components(part.type) && filled < wanted; c++)
            result[filled++] =
                is_basic ? glsl_emit_convert(l->b, type->kind, part.type->kind, part.values[c]) : part.values[c];
    }
    return result;
}

static const ir_value *lower_literal(glsl_lowering *l, const glsl_expression *e) {
    return single(l, e->type == GLSL_BOOL ? ir_bool(l->b, e->bits)
                                          : ir_constant(l->b, glsl_ir_type(e->type->kind), e->bits));
}

const ir_value *glsl_lower_value(glsl_lowering *l, const glsl_expression *e) {
    static const ir_value *(*const lowerers[])(glsl_lowering *, const glsl_expression *) = {
        [GLSL_EXPRESSION_LITERAL] = lower_literal,
        [GLSL_EXPRESSION_VARIABLE] = lower_access,
        [GLSL_EXPRESSION_MEMBER] = lower_access,
        [GLSL_EXPRESSION_INDEX] = lower_access,
        [GLSL_EXPRESSION_SWIZZLE] = lower_access,
        [GLSL_EXPRESSION_UNARY] = lower_unary,
        [GLSL_EXPRESSION_BINARY] = lower_binary,
        [GLSL_EXPRESSION_LOGICAL] = lower_logical,
        [GLSL_EXPRESSION_CONDITIONAL] = lower_conditional,
        [GLSL_EXPRESSION_ASSIGN] = lower_assignment,
        [GLSL_EXPRESSION_POSTFIX] = lower_assignment,
        [GLSL_EXPRESSION_SEQUENCE] = lower_access,
        [GLSL_EXPRESSION_CONSTRUCT] = lower_constructor,
        [GLSL_EXPRESSION_CALL] = glsl_lower_call,
        [GLSL_EXPRESSION_SUBROUTINE] = glsl_lower_subroutine_call,
        [GLSL_EXPRESSION_BUILTIN] = glsl_lower_builtin,
        [GLSL_EXPRESSION_LENGTH] = lower_length,
        [GLSL_EXPRESSION_PRINT] = glsl_lower_print,
    };
    glsl_descend(l);
    const ir_value *values = lowerers[e->kind](l, e);
    l->depth--;
    return values;
}

void glsl_store_converted(glsl_lowering *l, const glsl_place *place, const glsl_type *type, const ir_value *values) {
    if (type->kind != place->type->kind) {
        ir_value *converted = glsl_new_values(l, glsl_components(type));
        for (uint32_t i = 0; i < glsl_components(type); i++)
            converted[i] = glsl_emit_convert(l->b, place->type->kind, type->kind, values[i]);
        values = converted;
    }
    glsl_store(l, place, values);
}
