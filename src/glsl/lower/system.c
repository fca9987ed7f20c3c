/* Built-in variables that the pipeline supplies, and those that follow from them. */
#include "glsl/builtin/variables.h"
#include "glsl/lower/lower.h"

static const ir_value *load_id(glsl_lowering *l, ir_system_value value) {
    return glsl_lower_system_value(l, value, GLSL_VECTOR(IR_KIND_UINT, 3));
}

static ir_value scale_and_add(ir_builder *b, ir_value x, uint32_t scale, ir_value addend) {
    return ir_iadd(b, ir_imul(b, x, ir_u32(b, scale)), addend);
}

const ir_value *glsl_lower_system_value(glsl_lowering *l, uint32_t value, const glsl_type *type) {
    ir_builder *b = l->b;
    const ir_stage_info *info = &l->linker->shader->info;
    ir_value *result = glsl_new_values(l, glsl_components(type));
    if (value == GLSL_SYSTEM_GLOBAL_INVOCATION_ID) {
        const ir_value *group = load_id(l, IR_SYSTEM_WORK_GROUP_ID), *local = load_id(l, IR_SYSTEM_LOCAL_INVOCATION_ID);
        for (uint32_t axis = 0; axis < 3; axis++)
            result[axis] = scale_and_add(b, group[axis], info->local_size[axis], local[axis]);
    } else if (value == GLSL_SYSTEM_LOCAL_INVOCATION_INDEX) {
        const ir_value *local = load_id(l, IR_SYSTEM_LOCAL_INVOCATION_ID);
        *result =
            scale_and_add(b, scale_and_add(b, local[2], info->local_size[1], local[1]), info->local_size[0], local[0]);
    } else if (value == GLSL_SYSTEM_VERTICES_IN) {
        *result = ir_u32(b, glsl_primitive_vertices(info->input_topology));
    } else {
        ir_intrinsic load = {IR_INTRINSIC_LOAD_SYSTEM_VALUE, glsl_ir_type(ir_data_type_innermost(type)->kind),
                             (uint8_t)glsl_components(type), .index = value};
        ir_emit_intrinsic(b, &load, result);
    }
    return result;
}
