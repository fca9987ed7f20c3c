/* kernel/convert.h: IR that turns stored bits into values and back. Every format rule is stated here, once, for
 * vertex fetch, sampling, blending and pixel transfers alike. A texel is held as little-endian i32 words. */
#pragma once

#include "format/format.h"
#include "ir/builder.h"

enum { KERNEL_MAX_TEXEL_WORDS = FORMAT_MAX_WORDS };

static inline uint32_t kernel_texel_words(const format_layout *layout) {
    return (layout->size_bytes + 3u) / 4;
}

/* These touch exactly the texel's bytes. With IR_ACCESS_STEPS_WITH_LANE, lanes step by a texel. */
void kernel_emit_load_texel(ir_builder *b, const format_layout *layout, ir_memory from, ir_value *words);
void kernel_emit_store_texel(ir_builder *b, const format_layout *layout, ir_memory to, const ir_value *words);

/* `rgba` is i32 for integer formats and f32 for the others. Packing clamps to the format's range, and reads only the
 * components that are stored. Doubles, which only vertices have, are not packed. */
void kernel_emit_unpack(ir_builder *b, const format_layout *layout, const ir_value *words, ir_value rgba[4]);
void kernel_emit_pack(ir_builder *b, const format_layout *layout, const ir_value rgba[4], ir_value *words);

/* The two halves of packing, for callers who know that values are in range already. */
ir_value kernel_emit_clamp_to_format(ir_builder *b, const format_layout *layout, uint32_t component, ir_value value);
void kernel_emit_pack_in_range(ir_builder *b, const format_layout *layout, const ir_value rgba[4], ir_value *words);

/* What a format_swizzle names: one of `channels`, or a constant of their type. */
ir_value kernel_emit_swizzle(ir_builder *b, const ir_value channels[4], uint32_t swizzle, bool is_integer);

/* Both take and give values in [0, 1]. */
ir_value kernel_emit_srgb_to_linear(ir_builder *b, ir_value encoded);
ir_value kernel_emit_linear_to_srgb(ir_builder *b, ir_value linear);

/* The bytes of an sRGB texel as linear 8.8 numbers. Part n of `count` has bytes n and n + count in its halves. */
void kernel_emit_srgb_to_fixed(ir_builder *b, const format_layout *layout, ir_value word, uint32_t count,
                               ir_value *parts);

static inline uint32_t kernel_halves(uint32_t low, uint32_t high) {
    return low | high << 16;
}

/* `count` bits of `word` from bit `shift` up. */
ir_value kernel_emit_unsigned_field(ir_builder *b, ir_value word, uint32_t shift, uint32_t count);
ir_value kernel_emit_signed_field(ir_builder *b, ir_value word, uint32_t shift, uint32_t count);
