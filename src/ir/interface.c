#include "ir/interface.h"

enum { VEC4_BYTES = 16 };

static uint32_t saturate(uint64_t amount) {
    return (uint32_t)UTIL_MIN(amount, (uint64_t)IR_LAYOUT_MAX_BYTES);
}

const ir_data_type *ir_data_type_innermost(const ir_data_type *type) {
    while (type->kind == IR_KIND_ARRAY)
        type = type->element;
    return type;
}

uint32_t ir_data_type_element_count(const ir_data_type *type) {
    uint32_t count = 1;
    for (; type->kind == IR_KIND_ARRAY; type = type->element)
        count = saturate((uint64_t)count * type->length);
    return count;
}

uint32_t ir_data_type_count_kind(const ir_data_type *type, ir_kind kind) {
    if (type->kind == IR_KIND_ARRAY)
        return saturate((uint64_t)type->length * ir_data_type_count_kind(type->element, kind));
    if (!ir_data_type_is_record(type))
        return type->kind == kind;
    uint64_t count = 0;
    for (uint32_t i = 0; i < type->length; i++)
        count += ir_data_type_count_kind(type->members[i].type, kind);
    return saturate(count);
}

static bool records_equal(const ir_data_type *a, const ir_data_type *b) {
    if (a->length != b->length || strcmp(a->name ? a->name : "", b->name ? b->name : "") != 0)
        return false;
    for (uint32_t i = 0; i < a->length; i++) {
        const ir_member *x = &a->members[i], *y = &b->members[i];
        if (strcmp(x->name, y->name) != 0 || !ir_data_type_equal(x->type, y->type))
            return false;
    }
    return true;
}

bool ir_data_type_equal(const ir_data_type *a, const ir_data_type *b) {
    if (a == b)
        return true;
    if (a->kind != b->kind)
        return false;
    switch (a->kind) {
    case IR_KIND_ARRAY:
        return a->length == b->length && ir_data_type_equal(a->element, b->element);
    case IR_KIND_STRUCT:
    case IR_KIND_BLOCK:
        return records_equal(a, b);
    case IR_KIND_SAMPLER:
    case IR_KIND_IMAGE:
        return a->target == b->target && a->sampled_kind == b->sampled_kind && a->shadow == b->shadow;
    default:
        return a->rows == b->rows && a->columns == b->columns;
    }
}

static const char *copy_name(util_arena *arena, const char *name) {
    return name ? util_arena_string(arena, name, strlen(name)) : NULL;
}

const ir_data_type *ir_data_type_copy(util_arena *arena, const ir_data_type *type) {
    ir_data_type *copy = util_arena_copy(arena, type, sizeof *type);
    copy->name = copy_name(arena, type->name);
    if (type->kind == IR_KIND_ARRAY)
        copy->element = ir_data_type_copy(arena, type->element);
    if (ir_data_type_is_record(type)) {
        ir_member *members = util_arena_copy(arena, type->members, type->length * sizeof *members);
        for (uint32_t i = 0; i < type->length; i++) {
            members[i].name = copy_name(arena, members[i].name);
            members[i].type = ir_data_type_copy(arena, members[i].type);
        }
        copy->members = members;
    }
    return copy;
}

typedef struct {
    uint32_t size, alignment;
} extent;

static extent measure(const ir_data_type *type, ir_layout layout, bool row_major);

static extent measure_vector(ir_kind kind, uint32_t components, ir_layout layout) {
    uint32_t component_bytes = ir_kind_is_64_bit(kind) ? 8 : 4;
    uint32_t size = components * component_bytes;
    if (layout == IR_LAYOUT_TIGHT)
        return (extent){size, 4};
    return (extent){size, components == 3 ? 4 * component_bytes : size};
}

/* Array elements and structures are padded to their alignment, which std140 first raises to that of a vec4. */
static extent pad(extent unpadded, ir_layout layout) {
    uint32_t alignment = layout == IR_LAYOUT_STD140 ? UTIL_MAX(unpadded.alignment, VEC4_BYTES) : unpadded.alignment;
    return (extent){saturate(util_align_up(unpadded.size, alignment)), alignment};
}

/* A matrix is an array of columns, or of rows. Tight ones are always by column. */
static extent measure_matrix_vector(const ir_data_type *matrix, ir_layout layout, bool row_major) {
    bool by_row = row_major && layout != IR_LAYOUT_TIGHT;
    return pad(measure_vector(matrix->kind, by_row ? matrix->columns : matrix->rows, layout), layout);
}

static uint32_t stride_of(const ir_data_type *type, extent element) {
    return type->stride_bytes ? type->stride_bytes : element.size;
}

/* What a larger stride leaves after the last element is no part of the whole. */
static extent repeat(const ir_data_type *type, extent element, uint32_t count) {
    uint32_t stride = stride_of(type, element);
    uint64_t size = count ? (uint64_t)stride * (count - 1) + UTIL_MIN(element.size, stride) : 0;
    return (extent){saturate(size), element.alignment};
}

static uint32_t place(const ir_data_type *record, uint32_t member, ir_layout layout, uint32_t alignment,
                      uint32_t previous_end) {
    const ir_qualifiers *given = &record->members[member].qualifiers;
    if (record->members[member].is_placed)
        return (uint32_t)given->offset;
    if (record->kind != IR_KIND_BLOCK || layout == IR_LAYOUT_TIGHT)
        return saturate(util_align_up(previous_end, alignment));
    uint32_t start = given->offset > 0 ? (uint32_t)given->offset : previous_end;
    return saturate(util_align_up(start, given->align > 0 ? UTIL_MAX((uint32_t)given->align, alignment) : alignment));
}

/* Of the first `count` members, with no padding at the end. */
static extent measure_members(const ir_data_type *record, uint32_t count, ir_layout layout, bool row_major) {
    extent total = {0, 4};
    for (uint32_t i = 0; i < count; i++) {
        extent member = measure(record->members[i].type, layout, ir_member_is_row_major(record, i, row_major));
        uint32_t end = saturate((uint64_t)place(record, i, layout, member.alignment, total.size) + member.size);
        total.size = record->members[i].is_placed ? UTIL_MAX(total.size, end) : end;
        total.alignment = UTIL_MAX(total.alignment, member.alignment);
    }
    return total;
}

static extent measure(const ir_data_type *type, ir_layout layout, bool row_major) {
    if (type->kind == IR_KIND_ARRAY)
        return repeat(type, pad(measure(type->element, layout, row_major), layout), type->length);
    if (ir_data_type_is_record(type))
        return pad(measure_members(type, type->length, layout, row_major), layout);
    if (type->kind == IR_KIND_ATOMIC_COUNTER || type->kind == IR_KIND_VOID)
        return (extent){0, 4};
    if (type->columns <= 1)
        return measure_vector(type->kind, type->rows, layout);
    extent vector = measure_matrix_vector(type, layout, row_major);
    uint32_t vectors = row_major && layout != IR_LAYOUT_TIGHT ? type->rows : type->columns;
    return repeat(type, vector, vectors);
}

uint32_t ir_layout_size(const ir_data_type *type, ir_layout layout, bool row_major) {
    return measure(type, layout, row_major).size;
}

uint32_t ir_layout_alignment(const ir_data_type *type, ir_layout layout, bool row_major) {
    return measure(type, layout, row_major).alignment;
}

uint32_t ir_layout_array_stride(const ir_data_type *array, ir_layout layout, bool row_major) {
    return stride_of(array, pad(measure(array->element, layout, row_major), layout));
}

uint32_t ir_layout_matrix_stride(const ir_data_type *matrix, ir_layout layout, bool row_major) {
    return stride_of(matrix, measure_matrix_vector(matrix, layout, row_major));
}

uint32_t ir_layout_place_member(const ir_data_type *record, uint32_t member, ir_layout layout, bool row_major,
                                uint32_t previous_end) {
    bool member_row_major = ir_member_is_row_major(record, member, row_major);
    uint32_t alignment = ir_layout_alignment(record->members[member].type, layout, member_row_major);
    return place(record, member, layout, alignment, previous_end);
}

uint32_t ir_layout_member_offset(const ir_data_type *record, uint32_t member, ir_layout layout, bool row_major) {
    uint32_t previous_end = measure_members(record, member, layout, row_major).size;
    return ir_layout_place_member(record, member, layout, row_major, previous_end);
}
