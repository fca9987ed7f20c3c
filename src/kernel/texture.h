/* kernel/texture.h: IR for sampling, and the key and data that describe a bound texture to it. */
#pragma once

#include "format/table.h"
#include "ir/intrinsic.h"
#include "kernel/state.h"

/* One mip level. Rows go upward. Slices are a 3D texture's depth, or layers and cube faces. */
typedef struct {
    size_t offset_bytes;
    uint32_t width, height, slices;
    uint32_t row_bytes;
    size_t slice_bytes;
} kernel_level;

/* Texels that stand in for the border colour: each level again, with one more at both ends of every filtered axis. */
typedef struct {
    const uint8_t *texels; /* NULL for most textures */
    uint32_t row_bytes, slice_bytes, level_bytes;
} kernel_border_texels;

/* What the engine knows of a binding. At least 64 bytes may be read before and after the texels, and beyond that
 * a row after each level, or a slice and a row after that of a volume. */
typedef struct {
    const uint8_t *texels; /* NULL for an incomplete texture, which samples as (0, 0, 0, 1) */
    format_layout layout;
    ir_texture_target target;
    uint8_t swizzle[4];
    uint32_t samples;
    size_t sample_bytes; /* from one sample's plane to the next */
    kernel_border_texels border_texels;
    uint32_t level_count;
    kernel_level levels[KERNEL_MAX_LEVELS]; /* from the base level on, each half the size of the last */
    kernel_sampler sampler;
} kernel_texture_binding;

/* Compared as bytes. What cannot affect a result is zero. */
typedef struct {
    format_layout layout; /* no format for an incomplete texture. Never compressed: it is what blocks decode to */
    uint8_t compression;  /* format_compression */
    uint8_t target;       /* ir_texture_target, or KERNEL_TARGET_IMAGE */
    uint8_t swizzle[4];
    uint8_t wrap[3];
    uint8_t mag_filter, min_filter, mip_filter;
    bool compares;
    uint8_t compare;
    bool seamless_cube, anisotropic, has_border_texels;
    bool is_one_row; /* a 2D texture that samples like a 1D one, as look-up tables do */
    bool is_huge;    /* 2 GiB or more: offsets have 64 bits, and slice strides count KERNEL_HUGE_STRIDE_BYTES */
} kernel_texture_key;

enum { KERNEL_TARGET_IMAGE = IR_TARGET_COUNT, KERNEL_SUBTEXEL_BITS = 8, KERNEL_HUGE_STRIDE_BYTES = 32 };

/* Lanes load it as one vector. Along an axis of one texel the stride is zero. */
typedef struct {
    uint32_t offset, row_stride, slice_stride, offset_high;
} kernel_texture_level;

/* Read by generated code. */
typedef struct {
    _Alignas(32) kernel_texture_key key; /* first, for kernel/routine.h */
    const uint8_t *texels;
    uint32_t size[3]; /* of the base level, with layers, or whole cubes, after the target's own axes */
    uint32_t level_count;
    uint32_t samples;
    uint64_t sample_stride;
    float lod_scale[3]; /* texels to a unit of each coordinate */
    float lod_bias;
    float min_lod, max_lod; /* narrowed to the levels that there are */
    float max_anisotropy;
    format_color border;
    kernel_border_texels border_texels;
    kernel_texture_level levels[KERNEL_MAX_LEVELS + 1]; /* the last in use is repeated, to be mixed in with no weight */
} kernel_texture;

/* If not, sampling takes no derivatives, and so needs no quads. */
static inline bool kernel_texture_needs_lod(const kernel_texture_key *key) {
    return key->mip_filter != KERNEL_FILTER_NONE || key->min_filter != key->mag_filter || key->anisotropic;
}

/* If not, sampling compressed blocks calls C for each texel, and is much slower. */
static inline bool kernel_decodes_inline(const format_layout *blocks) {
    return blocks->compression < FORMAT_COMPRESSION_BPTC;
}

void kernel_describe_texture(const kernel_texture_binding *binding, kernel_texture *texture);

/* `texture` points to a kernel_texture. The intrinsic's index and sampler offset have been dealt with. */
void kernel_emit_texture(ir_builder *b, const kernel_texture_key *key, ir_value texture, const ir_intrinsic *intrinsic,
                         ir_value *results);
