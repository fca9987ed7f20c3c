#include "glsl/builtin/functions.h"

const glsl_builtin_function *const glsl_builtin_function_tables[] = {
    glsl_common_functions, glsl_geometric_functions, glsl_integer_functions,  glsl_texture_functions,
    glsl_memory_functions, glsl_stage_functions,     glsl_subgroup_functions, NULL,
};

static uint8_t bare(uint8_t shape) {
    return shape & ~(GLSL_SHAPE_CONSTANT | GLSL_SHAPE_OUT);
}

static bool is_generic_in_size(uint8_t shape) {
    return shape == GLSL_SHAPE_GENERIC || shape == GLSL_SHAPE_VECTOR ||
           (shape >= GLSL_SHAPE_SIZED && shape < GLSL_SHAPE_FIXED);
}

ir_kind glsl_shape_kind(uint8_t shape, ir_kind generic) {
    if (bare(shape) >= GLSL_SHAPE_FIXED)
        return (bare(shape) - GLSL_SHAPE_FIXED) / 4;
    return bare(shape) >= GLSL_SHAPE_SIZED ? (ir_kind)(bare(shape) - GLSL_SHAPE_SIZED) : generic;
}

static const glsl_type *matrix_shape(uint8_t shape, ir_kind kind, const glsl_type *const *types) {
    const glsl_type *first = types[0];
    if (shape == GLSL_SHAPE_ROW || shape == GLSL_SHAPE_OUTER) {
        if (!glsl_is_vector(first) || !glsl_is_vector(types[1]))
            return NULL;
        return shape == GLSL_SHAPE_ROW ? glsl_with_kind(types[1], kind)
                                       : GLSL_MATRIX(kind, types[1]->rows, first->rows);
    }
    if (!glsl_is_matrix(first) || (shape == GLSL_SHAPE_SQUARE && first->rows != first->columns))
        return NULL;
    return shape == GLSL_SHAPE_TRANSPOSED ? GLSL_MATRIX(kind, first->rows, first->columns)
                                          : glsl_with_kind(first, kind);
}

static const glsl_type *type_of_shape(uint8_t shape, ir_kind generic, uint32_t size, const glsl_call_site *site) {
    ir_kind kind = glsl_shape_kind(shape, generic);
    if (shape >= GLSL_SHAPE_FIXED)
        return GLSL_VECTOR(kind, (shape - GLSL_SHAPE_FIXED) % 4 + 1);
    if (is_generic_in_size(shape))
        return shape == GLSL_SHAPE_VECTOR && size == 1 ? NULL : GLSL_VECTOR(kind, size);
    switch (shape) {
    case GLSL_SHAPE_NONE:
        return GLSL_VOID;
    case GLSL_SHAPE_SCALAR:
        return GLSL_SCALAR(kind);
    case GLSL_SHAPE_TRIPLE:
        return GLSL_VECTOR(kind, 3);
    case GLSL_SHAPE_COUNTER:
        return site->types[0]->kind == IR_KIND_ATOMIC_COUNTER ? site->types[0] : NULL;
    default:
        return matrix_shape(shape, kind, site->types);
    }
}

bool glsl_builtin_signature(const glsl_builtin_function *row, ir_kind kind, const glsl_call_site *site,
                            glsl_signature *signature) {
    if (row->describe)
        return site->count && row->describe(row, site, signature);
    if (strnlen((const char *)row->parameters, GLSL_MAX_BUILTIN_PARAMETERS) != site->count ||
        glsl_type_missing_feature(GLSL_SCALAR(kind), site->language) != GLSL_ALWAYS)
        return false;
    uint32_t size = 1;
    for (uint32_t i = site->count; i-- > 0;)
        if (is_generic_in_size(bare(row->parameters[i])))
            size = UTIL_MAX(site->types[i]->rows, 1);
    for (uint32_t i = 0; i < site->count; i++) {
        uint8_t shape = row->parameters[i];
        const glsl_type *type = type_of_shape(bare(shape), kind, size, site);
        if (!type)
            return false;
        bool is_memory = i == 0 && row->check == GLSL_CHECK_MEMORY;
        signature->parameters[i] = (glsl_parameter){type, !(shape & GLSL_SHAPE_OUT),
                                                    shape & GLSL_SHAPE_OUT || is_memory, shape & GLSL_SHAPE_CONSTANT};
    }
    signature->count = site->count;
    signature->result = type_of_shape(row->result, kind, size, site);
    return true;
}
