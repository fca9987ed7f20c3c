#include "kernel/transfer.h"

#include "ir/math.h"
#include "kernel/convert.h"

#define RUN_FIELD(b, type, field) ir_load_field(b, type, ir_parameter(b, 0), offsetof(kernel_texel_run, field))

typedef struct {
    ir_var counter;
    ir_label label;
    ir_value index; /* of this round's first texel */
} run_loop;

static run_loop begin_run(ir_builder *b) {
    run_loop loop = {.counter = ir_new_var(b, IR_I32)};
    loop.label = ir_begin_loop(b);
    loop.index = ir_get(b, loop.counter);
    return loop;
}

static void end_run(ir_builder *b, run_loop loop) {
    ir_value next = ir_iadd(b, loop.index, ir_u32(b, KERNEL_LANES));
    ir_set(b, loop.counter, next);
    ir_leave_if(b, ir_uge(b, next, RUN_FIELD(b, IR_I32, count)), loop.label);
    ir_end_loop(b);
}

static ir_memory texels_at(ir_builder *b, ir_value row, ir_value index, const format_layout *layout) {
    ir_value offset = ir_imul(b, index, ir_u32(b, layout->size_bytes));
    return (ir_memory){row, offset, 0, IR_ACCESS_IN_BOUNDS | IR_ACCESS_STEPS_WITH_LANE};
}

/* Integers keep their value as far as the other kind of number can hold it. */
static ir_value change_kind(ir_builder *b, const format_layout *to, const format_layout *from, ir_value value) {
    if (to->encoding == from->encoding || !(format_is_integer(to) || format_is_integer(from)))
        return value;
    if (to->encoding == FORMAT_UINT && from->encoding == FORMAT_SINT)
        return ir_smax(b, value, ir_u32(b, 0));
    if (to->encoding == FORMAT_SINT && from->encoding == FORMAT_UINT)
        return ir_umin(b, value, ir_u32(b, INT32_MAX));
    ir_type type = format_is_integer(to) ? IR_I32 : IR_F32;
    bool is_signed = to->encoding == FORMAT_SINT || from->encoding == FORMAT_SINT;
    return is_signed ? ir_convert_signed(b, type, value) : ir_convert_unsigned(b, type, value);
}

/* Conversion */

typedef ir_value texel_words[KERNEL_MAX_TEXEL_WORDS];

static void load_pair(ir_builder *b, const format_layout *layout, ir_value row, ir_value index, texel_words pair[2]) {
    format_layout both = {.size_bytes = 2 * layout->size_bytes};
    texel_words words;
    kernel_emit_load_texel(b, &both, texels_at(b, row, index, &both), words);
    if (layout->size_bytes < 4) {
        uint32_t bits = 8 * layout->size_bytes;
        pair[0][0] = kernel_emit_unsigned_field(b, words[0], 0, bits);
        pair[1][0] = kernel_emit_unsigned_field(b, words[0], bits, bits);
        return;
    }
    size_t count = kernel_texel_words(layout);
    memcpy(pair[0], words, count * sizeof *words);
    memcpy(pair[1], words + count, count * sizeof *words);
}

static void load_samples(ir_builder *b, const kernel_conversion_key *key, ir_value index, texel_words *samples) {
    ir_value plane = RUN_FIELD(b, IR_PTR, from);
    for (size_t sample = 0; sample < key->samples; sample++) {
        if (key->pairs)
            load_pair(b, &key->from, plane, index, &samples[2 * sample]);
        else
            kernel_emit_load_texel(b, &key->from, texels_at(b, plane, index, &key->from), samples[sample]);
        plane = ir_pointer_add(b, plane, RUN_FIELD(b, IR_I64, sample_bytes));
    }
}

/* Sums the even and the odd bytes in 16-bit halves. */
static ir_value average_bytes(ir_builder *b, texel_words *samples, uint32_t count) {
    ir_value even_mask = ir_u32(b, 0x00ff00ff);
    ir_value even = ir_u32(b, count / 2 * 0x00010001), odd = even;
    for (uint32_t sample = 0; sample < count; sample++) {
        even = ir_iadd(b, even, ir_iand(b, samples[sample][0], even_mask));
        odd = ir_iadd(b, odd, ir_shuffle_bytes(b, samples[sample][0], 0x80038001));
    }
    even = ir_iand(b, ir_ushr(b, even, ir_u32(b, util_log2(count))), even_mask);
    odd = ir_shl(b, odd, ir_u32(b, 8 - util_log2(count)));
    return ir_ior(b, even, ir_iand(b, odd, ir_u32(b, 0xff00ff00)));
}

static void average_srgb(ir_builder *b, const kernel_conversion_key *key, texel_words *samples, ir_value rgba[4]) {
    ir_value zero = ir_u32(b, 0), half_bits = ir_u32(b, 16);
    ir_value sums[4] = {zero, zero, zero, zero}; /* by byte; the first two include the upper halves until the end */
    for (uint32_t sample = 0; sample < key->samples; sample++) {
        ir_value parts[2];
        kernel_emit_srgb_to_fixed(b, &key->from, samples[sample][0], 2, parts);
        for (uint32_t part = 0; part < 2; part++) {
            sums[part] = ir_iadd(b, sums[part], parts[part]);
            sums[part + 2] = ir_iadd(b, sums[part + 2], ir_ushr(b, parts[part], half_bits));
        }
    }
    for (uint32_t part = 0; part < 2; part++)
        sums[part] = ir_isub(b, sums[part], ir_shl(b, sums[part + 2], half_bits));
    ir_value scale = ir_f32(b, 1 / (float)(key->samples * (UINT8_MAX << 8))), channels[4];
    for (uint32_t channel = 0; channel < 4; channel++)
        channels[channel] = ir_fmul(b, ir_convert_signed(b, IR_F32, sums[key->from.shift[channel] / 8]), scale);
    for (uint32_t c = 0; c < 4; c++)
        rgba[c] = kernel_emit_swizzle(b, channels, key->from.swizzle[c], false);
}

static void average_values(ir_builder *b, const kernel_conversion_key *key, texel_words *samples, ir_value rgba[4]) {
    if (key->pairs && key->from.encoding == FORMAT_SRGB && key->from.size_bytes == 4) {
        average_srgb(b, key, samples, rgba); /* in fixed point, as a filter would */
        return;
    }
    kernel_emit_unpack(b, &key->from, samples[0], rgba);
    if (key->samples == 1)
        return;
    ir_value weight = ir_f32(b, 1 / (float)key->samples);
    for (uint32_t c = 0; c < 4; c++)
        rgba[c] = ir_fmul(b, rgba[c], weight);
    for (uint32_t sample = 1; sample < key->samples; sample++) {
        ir_value value[4];
        kernel_emit_unpack(b, &key->from, samples[sample], value);
        for (uint32_t c = 0; c < 4; c++)
            rgba[c] = ir_ffma(b, value[c], weight, rgba[c]);
    }
}

/* As depth is read. A float has too few bits for it, and doubles are slow. */
static bool widens_to_a_word(const kernel_conversion_key *key) {
    format_layout word = format_array_layout(FORMAT_UNORM, 32, 1);
    const format_layout *from = &key->from;
    bool is_one_fraction = from->encoding == FORMAT_UNORM && !from->bits[1] && from->swizzle[0] == FORMAT_X;
    return key->samples == 1 && format_equal(&key->to, &word) && is_one_fraction && !from->swap_bytes &&
           (from->bits[0] == 16 || from->bits[0] == 24);
}

/* Repeating a fraction's bits after its last gives the wider fraction, to within one step. */
static ir_value widen_to_a_word(ir_builder *b, const format_layout *from, ir_value word) {
    uint32_t bits = from->bits[0];
    ir_value code = kernel_emit_unsigned_field(b, word, from->shift[0], bits);
    ir_value high = ir_shl(b, code, ir_u32(b, 32 - bits));
    return ir_ior(b, high, ir_ushr(b, high, ir_u32(b, bits)));
}

static void convert_samples(ir_builder *b, kernel_conversion_key key, texel_words *samples, ir_value *words) {
    if (key.pairs)
        key.samples *= 2;
    if (key.samples > 1 && format_is_unorm8(&key.from)) {
        samples[0][0] = average_bytes(b, samples, key.samples);
        key.samples = 1;
    }
    if (key.samples == 1 && !key.clamp && format_equal(&key.to, &key.from)) {
        memcpy(words, samples[0], kernel_texel_words(&key.to) * sizeof *words);
        return;
    }
    if (widens_to_a_word(&key)) {
        words[0] = widen_to_a_word(b, &key.from, samples[0][0]);
        return;
    }
    ir_value rgba[4];
    average_values(b, &key, samples, rgba);
    for (uint32_t c = 0; c < 4; c++)
        rgba[c] = change_kind(b, &key.to, &key.from, key.clamp ? ir_fsaturate(b, rgba[c]) : rgba[c]);
    kernel_emit_pack(b, &key.to, rgba, words);
}

static void keep_other_bits(ir_builder *b, const format_layout *layout, ir_memory at, ir_value *words) {
    uint32_t written[FORMAT_MAX_WORDS];
    format_texel_mask(layout, 0xf, UINT32_MAX, written);
    texel_words stored;
    kernel_emit_load_texel(b, layout, at, stored);
    for (uint32_t i = 0; i < kernel_texel_words(layout); i++) {
        ir_value kept = ir_iand(b, stored[i], ir_u32(b, ~written[i]));
        words[i] = ir_ior(b, kept, ir_iand(b, words[i], ir_u32(b, written[i])));
    }
}

static void emit_conversion(ir_builder *b, const void *key_bytes, const void *data) {
    const kernel_conversion_key *key = key_bytes;
    run_loop loop = begin_run(b);
    texel_words samples[KERNEL_MAX_SAMPLES] = {{IR_NONE}}, words;
    load_samples(b, key, loop.index, samples);
    convert_samples(b, *key, samples, words);
    ir_memory to = texels_at(b, ir_parameter(b, 1), loop.index, &key->to);
    if (key->keep_other_bits)
        keep_other_bits(b, &key->to, to, words);
    kernel_emit_store_texel(b, &key->to, to, words);
    end_run(b, loop);
}

kernel *kernel_get_conversion(const kernel_conversion_key *key) {
    static const kernel_recipe recipe = {"convert", KERNEL_LANES, emit_conversion};
    return kernel_get(&recipe, key, sizeof *key, NULL);
}

/* Resampling */

typedef struct {
    kernel_texture_key from;
    format_layout to;
} resampling_key;

static void emit_resampling(ir_builder *b, const void *key_bytes, const void *data) {
    const resampling_key *key = key_bytes;
    ir_intrinsic sample = {
        .op = IR_INTRINSIC_TEXTURE,
        .type = format_is_integer(&key->from.layout) ? IR_I32 : IR_F32,
        .result_count = 4,
        .mode = IR_TEXTURE_SAMPLE_LOD,
        .target = key->from.target,
    };
    sample.sources[IR_SOURCE_LOD] = ir_f32(b, 0);
    sample.sources[IR_SOURCE_COORD + 1] = RUN_FIELD(b, IR_F32, origin[1]);
    sample.sources[IR_SOURCE_COORD + 2] = RUN_FIELD(b, IR_F32, origin[2]);
    ir_value origin = RUN_FIELD(b, IR_F32, origin[0]);
    ir_value step = RUN_FIELD(b, IR_F32, step);

    run_loop loop = begin_run(b);
    ir_value column = ir_iadd(b, loop.index, RUN_FIELD(b, IR_I32, first));
    column = ir_iadd(b, column, ir_lane_index(b));
    sample.sources[IR_SOURCE_COORD] = ir_ffma(b, ir_convert_signed(b, IR_F32, column), step, origin);
    ir_value rgba[4];
    kernel_emit_texture(b, &key->from, RUN_FIELD(b, IR_PTR, from), &sample, rgba);
    for (uint32_t c = 0; c < 4; c++)
        rgba[c] = change_kind(b, &key->to, &key->from.layout, rgba[c]);
    texel_words words;
    kernel_emit_pack(b, &key->to, rgba, words);
    kernel_emit_store_texel(b, &key->to, texels_at(b, ir_parameter(b, 1), loop.index, &key->to), words);
    end_run(b, loop);
}

kernel *kernel_get_resampling(const format_layout *to, const kernel_texture_key *from) {
    static const kernel_recipe recipe = {"resample", KERNEL_LANES, emit_resampling};
    resampling_key key = {*from, *to};
    return kernel_get(&recipe, &key, sizeof key, NULL);
}
