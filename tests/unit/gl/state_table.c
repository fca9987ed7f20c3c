#include "gl/context.h"
#include "support/test.h"

#define AS_ROWS(part) gl_##part##_state_rows,
static const gl_state_row *const parts[] = {GL_STATE_PARTS(AS_ROWS)};

static bool answer_the_same_call(const gl_state_row *a, const gl_state_row *b) {
    bool both_plain = !a->needs_index && !b->needs_index;
    return a->name == b->name && a->apis & b->apis && (both_plain || (a->index_count && b->index_count));
}

TEST(no_row_of_the_state_table_hides_another) {
    const gl_state_row *rows[1024];
    size_t count = 0;
    for (size_t part = 0; part < UTIL_COUNT(parts); part++) {
        for (const gl_state_row *row = parts[part]; row->name; row++) {
            for (size_t i = 0; i < count; i++)
                if (answer_the_same_call(rows[i], row))
                    fail_msg("%s has two rows", gl_enum_name(row->name));
            assert_true(row->get || row->offset_bytes || row->values);
            assert_true(!row->is_switch || row->set || (row->offset_bytes && row->type == GL_STATE_BOOL));
            assert_true(count < UTIL_COUNT(rows)); /* half the buckets of the hash table */
            rows[count++] = row;
        }
    }
}

TEST(an_enum_is_named_as_the_specification_names_it) {
    assert_string_equal(gl_enum_name(GL_RGBA8_OES), "GL_RGBA8");
    assert_string_equal(gl_enum_name(GL_FRAMEBUFFER_EXT), "GL_FRAMEBUFFER");
    assert_string_equal(gl_enum_name(0x12345), "0x12345");
}
