/* kernel/convert.h: IR that turns stored bits into values and back. Every format rule is stated here, once, for
 * vertex fetch, sampling, blending and pixel transfers alike. A texel is held as little-endian i32 words. */
#pragma once

#include "format/format.h"
#include "ir/builder.h"

enum { KERNEL_MAX_TEXEL_WORDS = 8 };

static inline uint32_t kernel_texel_words(const format_layout *layout) {
    return (layout->size_bytes + 3u) / 4;
}

/* These touch exactly the texel's bytes. */
void kernel_emit_load_texel(ir_builder *b, const format_layout *layout, ir_memory from, ir_value *words);
void kernel_emit_store_texel(ir_builder *b, const format_layout *layout, ir_memory to, const ir_value *words);

/* `rgba` is i32 for integer formats and f32 for the others. Packing clamps to the format's range. */
void kernel_emit_unpack(ir_builder *b, const format_layout *layout, const ir_value *words, ir_value rgba[4]);
void kernel_emit_pack(ir_builder *b, const format_layout *layout, const ir_value rgba[4], ir_value *words);
