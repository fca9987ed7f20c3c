/* GL's names for the types of variables. */
#include "gl/program/objects.h"

static const GLenum vectors[][4] = {
    [IR_KIND_BOOL] = {GL_BOOL, GL_BOOL_VEC2, GL_BOOL_VEC3, GL_BOOL_VEC4},
    [IR_KIND_INT] = {GL_INT, GL_INT_VEC2, GL_INT_VEC3, GL_INT_VEC4},
    [IR_KIND_UINT] = {GL_UNSIGNED_INT, GL_UNSIGNED_INT_VEC2, GL_UNSIGNED_INT_VEC3, GL_UNSIGNED_INT_VEC4},
    [IR_KIND_FLOAT] = {GL_FLOAT, GL_FLOAT_VEC2, GL_FLOAT_VEC3, GL_FLOAT_VEC4},
    [IR_KIND_DOUBLE] = {GL_DOUBLE, GL_DOUBLE_VEC2, GL_DOUBLE_VEC3, GL_DOUBLE_VEC4},
    [IR_KIND_INT64] = {GL_INT64_ARB, GL_INT64_VEC2_ARB, GL_INT64_VEC3_ARB, GL_INT64_VEC4_ARB},
    [IR_KIND_UINT64] = {GL_UNSIGNED_INT64_ARB, GL_UNSIGNED_INT64_VEC2_ARB, GL_UNSIGNED_INT64_VEC3_ARB,
                        GL_UNSIGNED_INT64_VEC4_ARB},
};

/* By columns, then rows, from 2. */
#define MATRICES(prefix) \
    { \
        {prefix##2, prefix##2x3, prefix##2x4}, {prefix##3x2, prefix##3, prefix##3x4}, \
            {prefix##4x2, prefix##4x3, prefix##4}, \
    }
static const GLenum matrices[2][3][3] = {MATRICES(GL_FLOAT_MAT), MATRICES(GL_DOUBLE_MAT)};

#define TARGETS(prefix) \
    { \
        [IR_TARGET_1D] = prefix##_1D, [IR_TARGET_2D] = prefix##_2D, [IR_TARGET_3D] = prefix##_3D, \
        [IR_TARGET_CUBE] = prefix##_CUBE, [IR_TARGET_RECTANGLE] = prefix##_2D_RECT, \
        [IR_TARGET_1D_ARRAY] = prefix##_1D_ARRAY, [IR_TARGET_2D_ARRAY] = prefix##_2D_ARRAY, \
        [IR_TARGET_CUBE_ARRAY] = prefix##_CUBE_MAP_ARRAY, [IR_TARGET_BUFFER] = prefix##_BUFFER, \
        [IR_TARGET_2D_MULTISAMPLE] = prefix##_2D_MULTISAMPLE, \
        [IR_TARGET_2D_MULTISAMPLE_ARRAY] = prefix##_2D_MULTISAMPLE_ARRAY, \
    }
static const GLenum samplers[3][IR_TARGET_COUNT] = {TARGETS(GL_SAMPLER), TARGETS(GL_INT_SAMPLER),
                                                    TARGETS(GL_UNSIGNED_INT_SAMPLER)};
static const GLenum images[3][IR_TARGET_COUNT] = {TARGETS(GL_IMAGE), TARGETS(GL_INT_IMAGE),
                                                  TARGETS(GL_UNSIGNED_INT_IMAGE)};
static const GLenum shadow_samplers[IR_TARGET_COUNT] = {
    [IR_TARGET_1D] = GL_SAMPLER_1D_SHADOW,
    [IR_TARGET_2D] = GL_SAMPLER_2D_SHADOW,
    [IR_TARGET_CUBE] = GL_SAMPLER_CUBE_SHADOW,
    [IR_TARGET_RECTANGLE] = GL_SAMPLER_2D_RECT_SHADOW,
    [IR_TARGET_1D_ARRAY] = GL_SAMPLER_1D_ARRAY_SHADOW,
    [IR_TARGET_2D_ARRAY] = GL_SAMPLER_2D_ARRAY_SHADOW,
    [IR_TARGET_CUBE_ARRAY] = GL_SAMPLER_CUBE_MAP_ARRAY_SHADOW,
};

GLenum gl_type_enum(const ir_data_type *type) {
    if (!type)
        return GL_NONE;
    uint32_t sampled = type->sampled_kind == IR_KIND_INT ? 1 : type->sampled_kind == IR_KIND_UINT ? 2 : 0;
    if (type->kind == IR_KIND_SAMPLER)
        return type->shadow ? shadow_samplers[type->target] : samplers[sampled][type->target];
    if (type->kind == IR_KIND_IMAGE)
        return images[sampled][type->target];
    if (type->kind == IR_KIND_ATOMIC_COUNTER)
        return GL_UNSIGNED_INT_ATOMIC_COUNTER;
    if (type->columns > 1)
        return matrices[type->kind == IR_KIND_DOUBLE][type->columns - 2][type->rows - 2];
    return vectors[type->kind][type->rows - 1];
}
