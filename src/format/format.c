#include "format/format.h"

format_layout format_array_layout(format_encoding encoding, uint32_t bits, uint32_t count) {
    bool has_y = count > 1, has_z = count > 2, has_w = count > 3;
    return (format_layout){
        .size_bytes = bits / 8 * count,
        .encoding = encoding,
        .bits = {bits, has_y * bits, has_z * bits, has_w * bits},
        .shift = {0, has_y * bits, has_z * 2 * bits, has_w * 3 * bits},
        .swizzle = {FORMAT_X, has_y ? FORMAT_Y : FORMAT_ZERO, has_z ? FORMAT_Z : FORMAT_ZERO,
                    has_w ? FORMAT_W : FORMAT_ONE},
    };
}

bool format_is_unorm8(const format_layout *layout) {
    for (uint32_t channel = 0; channel < 4; channel++)
        if (layout->bits[channel] && (layout->bits[channel] != 8 || layout->shift[channel] % 8))
            return false;
    return layout->encoding == FORMAT_UNORM && layout->size_bytes <= 4 && !layout->swap_bytes;
}

int format_stored_component(const format_layout *layout, uint32_t channel) {
    for (int component = 0; component < 4; component++)
        if (layout->swizzle[component] == channel)
            return component;
    return -1;
}

uint32_t format_stored_components(const format_layout *layout) {
    uint32_t components = 0;
    for (uint32_t channel = 0; channel < 4; channel++) {
        int component = format_stored_component(layout, channel);
        if (component >= 0)
            components |= 1u << component;
    }
    return components;
}

void format_texel_mask(const format_layout *layout, uint32_t components, uint32_t bit_mask,
                       uint32_t words[FORMAT_MAX_WORDS]) {
    memset(words, 0, FORMAT_MAX_WORDS * sizeof *words);
    uint32_t byte_flip = layout->swap_bytes ? (layout->swap_bytes - 1u) * 8 : 0;
    for (uint32_t channel = 0; channel < 4; channel++) {
        int component = format_stored_component(layout, channel);
        if (component < 0 || !(components >> component & 1))
            continue;
        for (uint32_t bit = 0; bit < layout->bits[channel]; bit++) {
            uint32_t position = (layout->shift[channel] + bit) ^ byte_flip;
            words[position / 32] |= (bit_mask >> bit % 32 & 1) << position % 32;
        }
    }
}
