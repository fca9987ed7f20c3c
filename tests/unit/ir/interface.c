#include "ir/interface.h"
#include "support/test.h"

static const ir_data_type *random_type(util_arena *arena, uint64_t *seed, int depth) {
    ir_data_type *type = UTIL_NEW(arena, ir_data_type, 1);
    uint32_t choice = depth ? test_random(seed) % 4 : 0;
    type->length = 1 + test_random(seed) % 4;
    if (choice == 2) {
        type->kind = IR_KIND_ARRAY;
        type->element = random_type(arena, seed, depth - 1);
    } else if (choice == 3) {
        ir_member *members = UTIL_NEW(arena, ir_member, type->length);
        for (uint32_t i = 0; i < type->length; i++)
            members[i] = (ir_member){"member", random_type(arena, seed, depth - 1)};
        type->kind = IR_KIND_STRUCT;
        type->members = members;
    } else {
        type->kind = test_random(seed) % 4 ? IR_KIND_FLOAT : IR_KIND_DOUBLE;
        type->rows = 1 + test_random(seed) % 4;
        type->columns = type->rows > 1 ? 1 + test_random(seed) % 4 : 1;
    }
    return type;
}

static void expect_members_in_order(const ir_data_type *record, ir_layout layout, bool row_major) {
    uint32_t end = 0;
    for (uint32_t i = 0; i < record->length; i++) {
        const ir_data_type *member = record->members[i].type;
        uint32_t offset = ir_layout_member_offset(record, i, layout, row_major);
        uint32_t alignment = ir_layout_alignment(member, layout, row_major);
        assert_int_equal(offset % alignment, 0);
        assert_in_range(offset, end, end + alignment - 1);
        end = offset + ir_layout_size(member, layout, row_major);
    }
    assert_true(end <= ir_layout_size(record, layout, row_major));
}

TEST(members_of_random_structures_are_aligned_and_do_not_overlap) {
    util_arena arena = {0};
    uint64_t seed = 3;
    for (int round = 0; round < 2000; round++) {
        const ir_data_type *type = random_type(&arena, &seed, 3);
        bool row_major = round % 2;
        for (ir_layout layout = IR_LAYOUT_TIGHT; type->kind == IR_KIND_STRUCT && layout <= IR_LAYOUT_STD430; layout++)
            expect_members_in_order(type, layout, row_major);
        uint32_t std430 = ir_layout_size(type, IR_LAYOUT_STD430, row_major);
        assert_in_range(std430, ir_layout_size(type, IR_LAYOUT_TIGHT, false),
                        ir_layout_size(type, IR_LAYOUT_STD140, row_major));
        assert_true(ir_data_type_equal(type, ir_data_type_copy(&arena, type)));
    }
    util_arena_free(&arena);
}

TEST(only_std140_pads_scalars_in_arrays_and_huge_sizes_do_not_wrap) {
    const ir_data_type scalar = {IR_KIND_FLOAT, .rows = 1, .columns = 1};
    const ir_data_type row = {IR_KIND_ARRAY, .length = 1 << 16, .element = &scalar};
    const ir_data_type table = {IR_KIND_ARRAY, .length = 1 << 16, .element = &row};
    assert_int_equal(ir_layout_array_stride(&row, IR_LAYOUT_STD140, false), 16);
    assert_int_equal(ir_layout_array_stride(&row, IR_LAYOUT_STD430, false), 4);
    assert_int_equal(ir_layout_size(&table, IR_LAYOUT_STD430, false), IR_LAYOUT_MAX_BYTES);
}
