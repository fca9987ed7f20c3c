/* Built-in variables that the pipeline supplies, and those that follow from them. */
#include "glsl/builtin/variables.h"
#include "glsl/lower/lower.h"

static const ir_value *load_id(glsl_lowering *l, ir_system_value value) {
    return glsl_lower_system_value(l, value, GLSL_VECTOR(IR_KIND_UINT, 3));
}

static ir_value scale_and_add(ir_builder *b, ir_value x, uint32_t scale, ir_value addend) {
    return ir_iadd(b, ir_imul(b, x, ir_u32(b, scale)), addend);
}

static ir_value local_index(glsl_lowering *l) {
    const uint32_t *size = l->linker->shader->info.local_size;
    const ir_value *local = load_id(l, IR_SYSTEM_LOCAL_INVOCATION_ID);
    return scale_and_add(l->b, scale_and_add(l->b, local[2], size[1], local[1]), size[0], local[0]);
}

void glsl_emit_lane_mask(ir_builder *b, const glsl_type *type, ir_value bits, ir_value *result) {
    result[0] = glsl_emit_convert(b, type->kind, IR_KIND_UINT, bits);
    for (uint32_t i = 1; i < type->rows; i++)
        result[i] = ir_u32(b, 0);
}

static ir_value lanes_from_own(ir_builder *b, uint32_t pattern) {
    ir_value bits = ir_u32(b, pattern);
    return ir_shl(b, bits, ir_lane_index(b));
}

static ir_value subgroup_value(glsl_lowering *l, glsl_system_value value) {
    ir_builder *b = l->b;
    const uint32_t *size = l->linker->shader->info.local_size;
    l->linker->shader->info.uses_subgroups = true;
    switch (value) {
    case GLSL_SYSTEM_SUBGROUP_SIZE:
        return ir_u32(b, IR_SUBGROUP_SIZE);
    case GLSL_SYSTEM_SUBGROUP_COUNT:
        return ir_u32(b, (uint32_t)util_div_up((size_t)size[0] * size[1] * size[2], IR_SUBGROUP_SIZE));
    case GLSL_SYSTEM_SUBGROUP_ID: {
        ir_value index = local_index(l);
        return ir_udiv(b, index, ir_u32(b, IR_SUBGROUP_SIZE));
    }
    case GLSL_SYSTEM_EQ_MASK:
        return lanes_from_own(b, 1);
    case GLSL_SYSTEM_GE_MASK:
        return lanes_from_own(b, ~0u);
    case GLSL_SYSTEM_GT_MASK:
        return lanes_from_own(b, ~1u);
    case GLSL_SYSTEM_LE_MASK:
        return ir_inot(b, lanes_from_own(b, ~1u));
    case GLSL_SYSTEM_LT_MASK:
        return ir_inot(b, lanes_from_own(b, ~0u));
    default:
        return ir_lane_index(b);
    }
}

const ir_value *glsl_lower_system_value(glsl_lowering *l, uint32_t value, const glsl_type *type) {
    ir_builder *b = l->b;
    const ir_stage_info *info = &l->linker->shader->info;
    ir_value *result = glsl_new_values(l, glsl_components(type));
    if (value >= GLSL_SYSTEM_SUBGROUP_SIZE) {
        glsl_emit_lane_mask(b, type, subgroup_value(l, value), result);
    } else if (value == GLSL_SYSTEM_GLOBAL_INVOCATION_ID) {
        const ir_value *group = load_id(l, IR_SYSTEM_WORK_GROUP_ID), *local = load_id(l, IR_SYSTEM_LOCAL_INVOCATION_ID);
        for (uint32_t axis = 0; axis < 3; axis++)
            result[axis] = scale_and_add(b, group[axis], info->local_size[axis], local[axis]);
    } else if (value == GLSL_SYSTEM_LOCAL_INVOCATION_INDEX) {
        *result = local_index(l);
    } else if (value == GLSL_SYSTEM_VERTICES_IN) {
        *result = ir_u32(b, glsl_primitive_vertices(info->input_topology));
    } else if (value == GLSL_SYSTEM_VIEW_COUNT || value == GLSL_SYSTEM_VIEW_INDICES) {
        *result = ir_u32(b, value == GLSL_SYSTEM_VIEW_COUNT);
    } else {
        ir_intrinsic load = {IR_INTRINSIC_LOAD_SYSTEM_VALUE, glsl_ir_type(ir_data_type_innermost(type)->kind),
                             (uint8_t)glsl_components(type), .index = value};
        ir_emit_intrinsic(b, &load, result);
    }
    return result;
}
