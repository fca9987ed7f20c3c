/* kernel/texture.h: IR for sampling, and the key and data that describe a bound texture to it. */
#pragma once

#include "ir/intrinsic.h"
#include "kernel/state.h"

/* One mip level. Rows go upward. Slices are a 3D texture's depth, or layers and cube faces. */
typedef struct {
    size_t offset_bytes;
    uint32_t width, height, slices;
    uint32_t row_bytes;
    size_t slice_bytes;
} kernel_level;

/* What the engine knows of a binding. At least 64 bytes may be read before and after the texels. */
typedef struct {
    const uint8_t *texels; /* NULL for an incomplete texture, which samples as (0, 0, 0, 1) */
    format_layout layout;
    ir_texture_target target;
    uint8_t swizzle[4];
    uint32_t samples;
    size_t sample_bytes; /* from one sample's plane to the next */
    uint32_t level_count;
    kernel_level levels[KERNEL_MAX_LEVELS]; /* from the base level on */
    kernel_sampler sampler;
} kernel_texture_binding;

/* Compared as bytes. */
typedef struct {
    format_layout layout;
    uint8_t target;
    uint8_t bytes[31];
} kernel_texture_key;

/* Read by generated code. */
typedef struct {
    _Alignas(32) uint8_t bytes[512];
} kernel_texture;

void kernel_describe_texture(const kernel_texture_binding *binding, kernel_texture_key *key, kernel_texture *texture);

/* `texture` points to a kernel_texture. The intrinsic's index and sampler offset have been dealt with. */
void kernel_emit_texture(ir_builder *b, const kernel_texture_key *key, ir_value texture, const ir_intrinsic *intrinsic,
                         ir_value *results);
