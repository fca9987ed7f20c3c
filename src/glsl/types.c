#include "glsl/types.h"

/* Arrays, structures and blocks are allocated as this. */
typedef struct {
    glsl_type type;
    glsl_contents contents;
    const uint32_t *member_starts;
} aggregate;

#define VECTORS(kind, scalar, vector) \
    { {kind, scalar, 1, 1}, {kind, vector "2", 2, 1}, {kind, vector "3", 3, 1}, {kind, vector "4", 4, 1}, }
#define MATRICES(kind, columns, two, three, four) \
    { {0}, {kind, two, 2, columns}, {kind, three, 3, columns}, {kind, four, 4, columns}, }
#define FLOATS(kind, scalar, prefix) \
    { \
        VECTORS(kind, scalar, prefix "vec"), MATRICES(kind, 2, prefix "mat2", prefix "mat2x3", prefix "mat2x4"), \
            MATRICES(kind, 3, prefix "mat3x2", prefix "mat3", prefix "mat3x4"), \
            MATRICES(kind, 4, prefix "mat4x2", prefix "mat4x3", prefix "mat4"), \
    }

const glsl_type glsl_basic_types[IR_KIND_UINT64 + 1][4][4] = {
    [IR_KIND_VOID] = {{{IR_KIND_VOID, "void"}}},
    [IR_KIND_BOOL] = {VECTORS(IR_KIND_BOOL, "bool", "bvec")},
    [IR_KIND_INT] = {VECTORS(IR_KIND_INT, "int", "ivec")},
    [IR_KIND_UINT] = {VECTORS(IR_KIND_UINT, "uint", "uvec")},
    [IR_KIND_FLOAT] = FLOATS(IR_KIND_FLOAT, "float", ""),
    [IR_KIND_DOUBLE] = FLOATS(IR_KIND_DOUBLE, "double", "d"),
    [IR_KIND_INT64] = {VECTORS(IR_KIND_INT64, "int64_t", "i64vec")},
    [IR_KIND_UINT64] = {VECTORS(IR_KIND_UINT64, "uint64_t", "u64vec")},
};

#define OPAQUE(kind, name, target, sampled, shadow) \
    { IR_KIND_##kind, name, 1, 1, IR_TARGET_##target, IR_KIND_##sampled, shadow }
#define OF_EACH_KIND(kind, name, target) \
    OPAQUE(kind, name, target, FLOAT, false), OPAQUE(kind, "i" name, target, INT, false), \
        OPAQUE(kind, "u" name, target, UINT, false)
#define TARGET(suffix, target) \
    OF_EACH_KIND(SAMPLER, "sampler" suffix, target), OF_EACH_KIND(IMAGE, "image" suffix, target)
#define SHADOW_TARGET(suffix, target) \
    TARGET(suffix, target), OPAQUE(SAMPLER, "sampler" suffix "Shadow", target, FLOAT, true)

const glsl_type glsl_opaque_types[] = {
    SHADOW_TARGET("1D", 1D),
    SHADOW_TARGET("2D", 2D),
    TARGET("3D", 3D),
    SHADOW_TARGET("Cube", CUBE),
    SHADOW_TARGET("2DRect", RECTANGLE),
    SHADOW_TARGET("1DArray", 1D_ARRAY),
    SHADOW_TARGET("2DArray", 2D_ARRAY),
    SHADOW_TARGET("CubeArray", CUBE_ARRAY),
    TARGET("Buffer", BUFFER),
    TARGET("2DMS", 2D_MULTISAMPLE),
    TARGET("2DMSArray", 2D_MULTISAMPLE_ARRAY),
    {IR_KIND_ATOMIC_COUNTER, "atomic_uint", 1, 1},
};
const uint32_t glsl_opaque_type_count = UTIL_COUNT(glsl_opaque_types);

static uint32_t saturate(uint64_t count) {
    return (uint32_t)UTIL_MIN(count, GLSL_MAX_TYPE_COMPONENTS + UINT64_C(1));
}

glsl_contents glsl_contents_of(const glsl_type *type) {
    if (glsl_is(type, GLSL_AGGREGATE_KINDS))
        return ((const aggregate *)type)->contents;
    uint32_t leaves = (uint32_t)type->rows * type->columns;
    return (glsl_contents){.components = glsl_is(type, GLSL_BASIC_KINDS | GLSL_HANDLE_KINDS) ? leaves : 0,
                           .leaves = leaves,
                           .opaques = glsl_is(type, GLSL_OPAQUE_KINDS),
                           .kinds = (uint16_t)(1u << type->kind)};
}

const glsl_type *glsl_array_type(util_arena *arena, const glsl_type *element, uint32_t length) {
    aggregate *array = UTIL_NEW(arena, aggregate, 1);
    array->type = (glsl_type){IR_KIND_ARRAY, element->name, .length = length, .element = element};
    array->contents = glsl_contents_of(element);
    array->contents.components = saturate((uint64_t)array->contents.components * length);
    array->contents.leaves = saturate((uint64_t)array->contents.leaves * UTIL_MAX(length, 1));
    array->contents.opaques = saturate((uint64_t)array->contents.opaques * UTIL_MAX(length, 1));
    array->contents.kinds |= GLSL_KIND(ARRAY);
    array->contents.depth++;
    array->contents.unsized |= length == 0;
    return &array->type;
}

const glsl_type *glsl_record_type(util_arena *arena, ir_kind kind, const char *name, const ir_member *members,
                                  uint32_t count) {
    aggregate *record = UTIL_NEW(arena, aggregate, 1);
    uint32_t *starts = UTIL_NEW(arena, uint32_t, count);
    glsl_contents total = {.kinds = (uint16_t)(1u << kind), .depth = 1};
    for (uint32_t i = 0; i < count; i++) {
        glsl_contents member = glsl_contents_of(members[i].type);
        starts[i] = total.components;
        total.components = saturate((uint64_t)total.components + member.components);
        total.leaves = saturate((uint64_t)total.leaves + member.leaves);
        total.opaques = saturate((uint64_t)total.opaques + member.opaques);
        total.members = saturate((uint64_t)total.members + member.members + 1);
        total.kinds |= member.kinds;
        total.depth = (uint8_t)UTIL_MAX(total.depth, member.depth + 1);
        total.unsized |= member.unsized;
    }
    *record = (aggregate){{kind, name, .length = count, .members = members}, total, starts};
    return &record->type;
}

bool glsl_same_type(const glsl_type *a, const glsl_type *b) {
    while (a != b && glsl_is_array(a) && glsl_is_array(b) && a->length == b->length) {
        a = a->element;
        b = b->element;
    }
    return a == b;
}

const glsl_type *glsl_element_type(const glsl_type *type) {
    if (glsl_is_array(type))
        return type->element;
    return GLSL_VECTOR(type->kind, type->columns > 1 ? type->rows : 1);
}

uint32_t glsl_element_count(const glsl_type *type) {
    if (glsl_is_array(type))
        return type->length;
    return type->columns > 1 ? type->columns : type->rows;
}

uint32_t glsl_member_start(const glsl_type *record, uint32_t member) {
    return ((const aggregate *)record)->member_starts[member];
}

static glsl_feature opaque_missing_feature(const glsl_type *type, const glsl_language *language) {
    static const uint8_t target_features[IR_TARGET_COUNT] = {
        [IR_TARGET_1D] = GLSL_DESKTOP,
        [IR_TARGET_3D] = GLSL_TEXTURE_3D,
        [IR_TARGET_RECTANGLE] = GLSL_TEXTURE_RECTANGLE,
        [IR_TARGET_1D_ARRAY] = GLSL_TEXTURE_ARRAY,
        [IR_TARGET_2D_ARRAY] = GLSL_TEXTURE_ARRAY,
        [IR_TARGET_CUBE_ARRAY] = GLSL_TEXTURE_CUBE_ARRAY,
        [IR_TARGET_BUFFER] = GLSL_TEXTURE_BUFFER,
        [IR_TARGET_2D_MULTISAMPLE] = GLSL_TEXTURE_MULTISAMPLE,
        [IR_TARGET_2D_MULTISAMPLE_ARRAY] = GLSL_TEXTURE_MULTISAMPLE_ARRAY,
    };
    bool multisample = type->target == IR_TARGET_2D_MULTISAMPLE || type->target == IR_TARGET_2D_MULTISAMPLE_ARRAY;
    bool image = type->kind == IR_KIND_IMAGE;
    const glsl_feature needed[] = {
        image ? GLSL_IMAGES : GLSL_ALWAYS,
        image && !language->es ? GLSL_ALWAYS : target_features[type->target],
        type->target == IR_TARGET_1D_ARRAY || (image && multisample) ? GLSL_DESKTOP : GLSL_ALWAYS,
        type->shadow ? GLSL_SHADOW_SAMPLERS : GLSL_ALWAYS,
        type->sampled_kind != IR_KIND_FLOAT || (type->shadow && type->target == IR_TARGET_CUBE) ? GLSL_INTEGERS
                                                                                                : GLSL_ALWAYS,
    };
    for (uint32_t i = 0; i < UTIL_COUNT(needed); i++)
        if (!language->has[needed[i]])
            return needed[i];
    return GLSL_ALWAYS;
}

glsl_feature glsl_type_missing_feature(const glsl_type *type, const glsl_language *language) {
    static const uint8_t kind_features[IR_KIND_BLOCK + 1] = {
        [IR_KIND_UINT] = GLSL_INTEGERS,
        [IR_KIND_DOUBLE] = GLSL_DOUBLES,
        [IR_KIND_INT64] = GLSL_INT64,
        [IR_KIND_UINT64] = GLSL_INT64,
        [IR_KIND_ATOMIC_COUNTER] = GLSL_ATOMIC_COUNTERS,
    };
    if (type->kind == IR_KIND_SAMPLER || type->kind == IR_KIND_IMAGE)
        return opaque_missing_feature(type, language);
    glsl_feature needed = kind_features[type->kind];
    return language->has[needed] ? GLSL_ALWAYS : needed;
}

bool glsl_kind_converts(const glsl_language *language, ir_kind from, ir_kind to) {
    static const uint16_t sources[IR_KIND_BLOCK + 1] = {
        [IR_KIND_UINT] = GLSL_KIND(INT),       [IR_KIND_FLOAT] = GLSL_KIND(INT) | GLSL_KIND(UINT),
        [IR_KIND_DOUBLE] = GLSL_NUMBER_KINDS,  [IR_KIND_INT64] = GLSL_KIND(INT),
        [IR_KIND_UINT64] = GLSL_INTEGER_KINDS,
    };
    if (from == to)
        return true;
    return language->has[to == IR_KIND_UINT ? GLSL_UNSIGNED_CONVERSIONS : GLSL_CONVERSIONS] && sources[to] >> from & 1;
}

bool glsl_type_converts(const glsl_language *language, const glsl_type *from, const glsl_type *to) {
    if (!glsl_is(from, GLSL_NUMBER_KINDS) || !glsl_is(to, GLSL_NUMBER_KINDS))
        return glsl_same_type(from, to);
    return from->rows == to->rows && from->columns == to->columns && glsl_kind_converts(language, from->kind, to->kind);
}

const char *glsl_type_name(util_arena *arena, const glsl_type *type) {
    const char *name = *type->name ? type->name : "struct";
    for (; glsl_is_array(type); type = type->element)
        name = type->length ? util_arena_format(arena, "%s[%u]", name, type->length)
                            : util_arena_format(arena, "%s[]", name);
    return name;
}
