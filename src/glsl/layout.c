#include "glsl/layout.h"

#include <strings.h>

static const glsl_layout_word words[] = {
    {"location", GLSL_SLOT_LOCATION, GLSL_TAKES_VALUE, GLSL_LAYOUT},
    {"binding", GLSL_SLOT_BINDING, GLSL_TAKES_VALUE, GLSL_LAYOUT},
    {"std140", GLSL_SLOT_PACKING, GLSL_PACKING_STD140, GLSL_LAYOUT},
    {"std430", GLSL_SLOT_PACKING, GLSL_PACKING_STD430, GLSL_STORAGE_BLOCKS},
    {"shared", GLSL_SLOT_PACKING, GLSL_PACKING_SHARED, GLSL_LAYOUT},
    {"packed", GLSL_SLOT_PACKING, GLSL_PACKING_PACKED, GLSL_LAYOUT},
    {"row_major", GLSL_SLOT_ROW_MAJOR, true, GLSL_LAYOUT},
    {"column_major", GLSL_SLOT_ROW_MAJOR, false, GLSL_LAYOUT},
    {"component", GLSL_SLOT_COMPONENT, GLSL_TAKES_VALUE, GLSL_ENHANCED_LAYOUTS},
    {"index", GLSL_SLOT_INDEX, GLSL_TAKES_VALUE, GLSL_OUTPUT_INDEX},
    {"offset", GLSL_SLOT_OFFSET, GLSL_TAKES_VALUE, GLSL_LAYOUT},
    {"align", GLSL_SLOT_ALIGN, GLSL_TAKES_VALUE, GLSL_ENHANCED_LAYOUTS},
    {"stream", GLSL_SLOT_STREAM, GLSL_TAKES_VALUE, GLSL_STREAMS},
    {"xfb_buffer", GLSL_SLOT_XFB_BUFFER, GLSL_TAKES_VALUE, GLSL_ENHANCED_LAYOUTS},
    {"xfb_offset", GLSL_SLOT_XFB_OFFSET, GLSL_TAKES_VALUE, GLSL_ENHANCED_LAYOUTS},
    {"xfb_stride", GLSL_SLOT_XFB_STRIDE, GLSL_TAKES_VALUE, GLSL_ENHANCED_LAYOUTS},
    {"bindless_sampler", GLSL_SLOT_BINDLESS_SAMPLER, true, GLSL_BINDLESS},
    {"bound_sampler", GLSL_SLOT_BINDLESS_SAMPLER, false, GLSL_BINDLESS},
    {"bindless_image", GLSL_SLOT_BINDLESS_IMAGE, true, GLSL_BINDLESS},
    {"bound_image", GLSL_SLOT_BINDLESS_IMAGE, false, GLSL_BINDLESS},
    {"origin_upper_left", GLSL_SLOT_ORIGIN_UPPER_LEFT, true, GLSL_COORD_CONVENTIONS},
    {"pixel_center_integer", GLSL_SLOT_PIXEL_CENTER_INTEGER, true, GLSL_COORD_CONVENTIONS},
    {"depth_any", GLSL_SLOT_DEPTH, 1, GLSL_CONSERVATIVE_DEPTH},
    {"depth_greater", GLSL_SLOT_DEPTH, 2, GLSL_CONSERVATIVE_DEPTH},
    {"depth_less", GLSL_SLOT_DEPTH, 3, GLSL_CONSERVATIVE_DEPTH},
    {"depth_unchanged", GLSL_SLOT_DEPTH, 4, GLSL_CONSERVATIVE_DEPTH},
    {"early_fragment_tests", GLSL_SLOT_EARLY_FRAGMENT_TESTS, GLSL_TESTS_EARLY, GLSL_IMAGES},
    {"post_depth_coverage", GLSL_SLOT_EARLY_FRAGMENT_TESTS, GLSL_SEES_TESTED_MASK, GLSL_POST_DEPTH_COVERAGE},
    {"blend_support_multiply", GLSL_SLOT_BLEND_SUPPORT, 1 << 0, GLSL_ADVANCED_BLENDING},
    {"blend_support_screen", GLSL_SLOT_BLEND_SUPPORT, 1 << 1, GLSL_ADVANCED_BLENDING},
    {"blend_support_overlay", GLSL_SLOT_BLEND_SUPPORT, 1 << 2, GLSL_ADVANCED_BLENDING},
    {"blend_support_darken", GLSL_SLOT_BLEND_SUPPORT, 1 << 3, GLSL_ADVANCED_BLENDING},
    {"blend_support_lighten", GLSL_SLOT_BLEND_SUPPORT, 1 << 4, GLSL_ADVANCED_BLENDING},
    {"blend_support_colordodge", GLSL_SLOT_BLEND_SUPPORT, 1 << 5, GLSL_ADVANCED_BLENDING},
    {"blend_support_colorburn", GLSL_SLOT_BLEND_SUPPORT, 1 << 6, GLSL_ADVANCED_BLENDING},
    {"blend_support_hardlight", GLSL_SLOT_BLEND_SUPPORT, 1 << 7, GLSL_ADVANCED_BLENDING},
    {"blend_support_softlight", GLSL_SLOT_BLEND_SUPPORT, 1 << 8, GLSL_ADVANCED_BLENDING},
    {"blend_support_difference", GLSL_SLOT_BLEND_SUPPORT, 1 << 9, GLSL_ADVANCED_BLENDING},
    {"blend_support_exclusion", GLSL_SLOT_BLEND_SUPPORT, 1 << 10, GLSL_ADVANCED_BLENDING},
    {"blend_support_hsl_hue", GLSL_SLOT_BLEND_SUPPORT, 1 << 11, GLSL_ADVANCED_BLENDING},
    {"blend_support_hsl_saturation", GLSL_SLOT_BLEND_SUPPORT, 1 << 12, GLSL_ADVANCED_BLENDING},
    {"blend_support_hsl_color", GLSL_SLOT_BLEND_SUPPORT, 1 << 13, GLSL_ADVANCED_BLENDING},
    {"blend_support_hsl_luminosity", GLSL_SLOT_BLEND_SUPPORT, 1 << 14, GLSL_ADVANCED_BLENDING},
    {"blend_support_all_equations", GLSL_SLOT_BLEND_SUPPORT, (1 << 15) - 1, GLSL_ADVANCED_BLENDING},
    {"pixel_interlock_ordered", GLSL_SLOT_INTERLOCK, 0, GLSL_INTERLOCK},
    {"pixel_interlock_unordered", GLSL_SLOT_INTERLOCK, 1, GLSL_INTERLOCK},
    {"sample_interlock_ordered", GLSL_SLOT_INTERLOCK, 2, GLSL_INTERLOCK},
    {"sample_interlock_unordered", GLSL_SLOT_INTERLOCK, 3, GLSL_INTERLOCK},
    {"noncoherent", GLSL_SLOT_NONCOHERENT, true, GLSL_NONCOHERENT_FETCH},
    {"points", GLSL_SLOT_PRIMITIVE, IR_POINTS, GLSL_LAYOUT},
    {"lines", GLSL_SLOT_PRIMITIVE, IR_LINES, GLSL_LAYOUT},
    {"lines_adjacency", GLSL_SLOT_PRIMITIVE, IR_LINES_ADJACENCY, GLSL_LAYOUT},
    {"triangles", GLSL_SLOT_PRIMITIVE, IR_TRIANGLES, GLSL_LAYOUT},
    {"triangles_adjacency", GLSL_SLOT_PRIMITIVE, IR_TRIANGLES_ADJACENCY, GLSL_LAYOUT},
    {"line_strip", GLSL_SLOT_PRIMITIVE, IR_LINE_STRIP, GLSL_LAYOUT},
    {"triangle_strip", GLSL_SLOT_PRIMITIVE, IR_TRIANGLE_STRIP, GLSL_LAYOUT},
    {"quads", GLSL_SLOT_PRIMITIVE, IR_QUADS, GLSL_TESSELLATION},
    {"isolines", GLSL_SLOT_PRIMITIVE, GLSL_ISOLINES, GLSL_TESSELLATION},
    {"invocations", GLSL_SLOT_INVOCATIONS, GLSL_TAKES_VALUE, GLSL_INVOCATIONS},
    {"max_vertices", GLSL_SLOT_MAX_VERTICES, GLSL_TAKES_VALUE, GLSL_LAYOUT},
    {"max_primitives", GLSL_SLOT_MAX_PRIMITIVES, GLSL_TAKES_VALUE, GLSL_MESH},
    {"vertices", GLSL_SLOT_VERTICES, GLSL_TAKES_VALUE, GLSL_TESSELLATION},
    {"equal_spacing", GLSL_SLOT_SPACING, 0, GLSL_TESSELLATION},
    {"fractional_even_spacing", GLSL_SLOT_SPACING, 1, GLSL_TESSELLATION},
    {"fractional_odd_spacing", GLSL_SLOT_SPACING, 2, GLSL_TESSELLATION},
    {"cw", GLSL_SLOT_CLOCKWISE, true, GLSL_TESSELLATION},
    {"ccw", GLSL_SLOT_CLOCKWISE, false, GLSL_TESSELLATION},
    {"point_mode", GLSL_SLOT_POINT_MODE, true, GLSL_TESSELLATION},
    {"local_size_x", GLSL_SLOT_LOCAL_SIZE_X, GLSL_TAKES_VALUE, GLSL_COMPUTE},
    {"local_size_y", GLSL_SLOT_LOCAL_SIZE_Y, GLSL_TAKES_VALUE, GLSL_COMPUTE},
    {"local_size_z", GLSL_SLOT_LOCAL_SIZE_Z, GLSL_TAKES_VALUE, GLSL_COMPUTE},

    /* An image format's value is the number that the API gives it. */
    {"rgba32f", GLSL_SLOT_FORMAT, 0x8814, GLSL_IMAGES, IR_KIND_FLOAT},
    {"rgba16f", GLSL_SLOT_FORMAT, 0x881a, GLSL_IMAGES, IR_KIND_FLOAT},
    {"rg32f", GLSL_SLOT_FORMAT, 0x8230, GLSL_ALL_IMAGE_FORMATS, IR_KIND_FLOAT},
    {"rg16f", GLSL_SLOT_FORMAT, 0x822f, GLSL_ALL_IMAGE_FORMATS, IR_KIND_FLOAT},
    {"r11f_g11f_b10f", GLSL_SLOT_FORMAT, 0x8c3a, GLSL_ALL_IMAGE_FORMATS, IR_KIND_FLOAT},
    {"r32f", GLSL_SLOT_FORMAT, 0x822e, GLSL_IMAGES, IR_KIND_FLOAT},
    {"r16f", GLSL_SLOT_FORMAT, 0x822d, GLSL_ALL_IMAGE_FORMATS, IR_KIND_FLOAT},
    {"rgba16", GLSL_SLOT_FORMAT, 0x805b, GLSL_ALL_IMAGE_FORMATS, IR_KIND_FLOAT},
    {"rgb10_a2", GLSL_SLOT_FORMAT, 0x8059, GLSL_ALL_IMAGE_FORMATS, IR_KIND_FLOAT},
    {"rgba8", GLSL_SLOT_FORMAT, 0x8058, GLSL_IMAGES, IR_KIND_FLOAT},
    {"rg16", GLSL_SLOT_FORMAT, 0x822c, GLSL_ALL_IMAGE_FORMATS, IR_KIND_FLOAT},
    {"rg8", GLSL_SLOT_FORMAT, 0x822b, GLSL_ALL_IMAGE_FORMATS, IR_KIND_FLOAT},
    {"r16", GLSL_SLOT_FORMAT, 0x822a, GLSL_ALL_IMAGE_FORMATS, IR_KIND_FLOAT},
    {"r8", GLSL_SLOT_FORMAT, 0x8229, GLSL_ALL_IMAGE_FORMATS, IR_KIND_FLOAT},
    {"rgba16_snorm", GLSL_SLOT_FORMAT, 0x8f9b, GLSL_ALL_IMAGE_FORMATS, IR_KIND_FLOAT},
    {"rgba8_snorm", GLSL_SLOT_FORMAT, 0x8f97, GLSL_IMAGES, IR_KIND_FLOAT},
    {"rg16_snorm", GLSL_SLOT_FORMAT, 0x8f99, GLSL_ALL_IMAGE_FORMATS, IR_KIND_FLOAT},
    {"rg8_snorm", GLSL_SLOT_FORMAT, 0x8f95, GLSL_ALL_IMAGE_FORMATS, IR_KIND_FLOAT},
    {"r16_snorm", GLSL_SLOT_FORMAT, 0x8f98, GLSL_ALL_IMAGE_FORMATS, IR_KIND_FLOAT},
    {"r8_snorm", GLSL_SLOT_FORMAT, 0x8f94, GLSL_ALL_IMAGE_FORMATS, IR_KIND_FLOAT},
    {"rgba32i", GLSL_SLOT_FORMAT, 0x8d82, GLSL_IMAGES, IR_KIND_INT},
    {"rgba16i", GLSL_SLOT_FORMAT, 0x8d88, GLSL_IMAGES, IR_KIND_INT},
    {"rgba8i", GLSL_SLOT_FORMAT, 0x8d8e, GLSL_IMAGES, IR_KIND_INT},
    {"rg32i", GLSL_SLOT_FORMAT, 0x823b, GLSL_ALL_IMAGE_FORMATS, IR_KIND_INT},
    {"rg16i", GLSL_SLOT_FORMAT, 0x8239, GLSL_ALL_IMAGE_FORMATS, IR_KIND_INT},
    {"rg8i", GLSL_SLOT_FORMAT, 0x8237, GLSL_ALL_IMAGE_FORMATS, IR_KIND_INT},
    {"r32i", GLSL_SLOT_FORMAT, 0x8235, GLSL_IMAGES, IR_KIND_INT},
    {"r16i", GLSL_SLOT_FORMAT, 0x8233, GLSL_ALL_IMAGE_FORMATS, IR_KIND_INT},
    {"r8i", GLSL_SLOT_FORMAT, 0x8231, GLSL_ALL_IMAGE_FORMATS, IR_KIND_INT},
    {"rgba32ui", GLSL_SLOT_FORMAT, 0x8d70, GLSL_IMAGES, IR_KIND_UINT},
    {"rgba16ui", GLSL_SLOT_FORMAT, 0x8d76, GLSL_IMAGES, IR_KIND_UINT},
    {"rgb10_a2ui", GLSL_SLOT_FORMAT, 0x906f, GLSL_ALL_IMAGE_FORMATS, IR_KIND_UINT},
    {"rgba8ui", GLSL_SLOT_FORMAT, 0x8d7c, GLSL_IMAGES, IR_KIND_UINT},
    {"rg32ui", GLSL_SLOT_FORMAT, 0x823c, GLSL_ALL_IMAGE_FORMATS, IR_KIND_UINT},
    {"rg16ui", GLSL_SLOT_FORMAT, 0x823a, GLSL_ALL_IMAGE_FORMATS, IR_KIND_UINT},
    {"rg8ui", GLSL_SLOT_FORMAT, 0x8238, GLSL_ALL_IMAGE_FORMATS, IR_KIND_UINT},
    {"r32ui", GLSL_SLOT_FORMAT, 0x8236, GLSL_IMAGES, IR_KIND_UINT},
    {"r16ui", GLSL_SLOT_FORMAT, 0x8234, GLSL_ALL_IMAGE_FORMATS, IR_KIND_UINT},
    {"r8ui", GLSL_SLOT_FORMAT, 0x8232, GLSL_ALL_IMAGE_FORMATS, IR_KIND_UINT},
};

const glsl_layout_word *glsl_find_layout_word(const char *name, bool ignore_case) {
    for (uint32_t i = 0; i < UTIL_COUNT(words); i++)
        if ((ignore_case ? strcasecmp(words[i].name, name) : strcmp(words[i].name, name)) == 0)
            return &words[i];
    return NULL;
}

const glsl_layout_word *glsl_layout_word_for(glsl_layout_slot slot, int32_t value) {
    for (uint32_t i = 0; i < UTIL_COUNT(words); i++)
        if (words[i].slot == slot && words[i].value == value)
            return &words[i];
    return NULL;
}

#define SLOT_AS_NAME(name, text) text,
const char *glsl_layout_slot_name(glsl_layout_slot slot) {
    static const char *const names[] = {GLSL_LAYOUT_SLOT_LIST(SLOT_AS_NAME)};
    return names[slot];
}

uint64_t glsl_layout_merge(glsl_layout *into, const glsl_layout *from) {
    uint64_t conflicts = 0;
    UTIL_FOR_EACH_BIT(slot, from->set) {
        if (!glsl_layout_accumulates(slot) && glsl_layout_get(into, slot, from->values[slot]) != from->values[slot])
            conflicts |= UINT64_C(1) << slot;
        glsl_layout_put(into, slot, from->values[slot]);
    }
    return conflicts;
}

uint32_t glsl_primitive_vertices(int32_t primitive) {
    static const uint8_t counts[GLSL_ISOLINES + 1] = {
        [IR_POINTS] = 1, [IR_LINES] = 2, [IR_TRIANGLES] = 3, [IR_LINES_ADJACENCY] = 4, [IR_TRIANGLES_ADJACENCY] = 6,
    };
    return primitive >= 0 ? counts[primitive] : 0;
}
