#include "format/table.h"

#include "support/test.h"

TEST(every_format_is_found_by_its_name_and_keeps_its_channels_apart) {
    size_t count;
    const format_info *table = format_table(&count);
    for (const format_info *format = table; format < table + count; format++) {
        assert_ptr_equal(format_find(format->name), format);
        const format_layout *layout = &format->layout;
        assert_true(layout->size_bytes ? util_is_pow2(layout->size_bytes) : format_has_stencil(format));
        bool taken[128] = {false};
        for (int channel = 0; channel < 4 && !format_is_compressed(format); channel++) {
            for (int bit = layout->shift[channel]; bit < layout->shift[channel] + layout->bits[channel]; bit++) {
                assert_in_range(bit, 0, layout->size_bytes * 8 - 1);
                assert_false(taken[bit]);
                taken[bit] = true;
            }
        }
        for (int component = 0; component < 4 && layout->size_bytes; component++)
            assert_true(layout->swizzle[component] > FORMAT_W || layout->bits[layout->swizzle[component]]);
    }
    assert_null(format_find(0));
}

TEST(padding_does_not_count_towards_a_nominal_size) {
    enum { RGB8 = 0x8051, RGB32F = 0x8815, R11F_G11F_B10F = 0x8C3A, RGB565 = 0x8D62 };
    assert_int_equal(format_nominal_bytes(format_find(RGB8)), 3);
    assert_int_equal(format_nominal_bytes(format_find(RGB32F)), 12);
    assert_int_equal(format_nominal_bytes(format_find(R11F_G11F_B10F)), 4);
    assert_int_equal(format_nominal_bytes(format_find(RGB565)), 2);
}
