/* kernel/transfer.h: the kernels that move texels without drawing. Each fills a run of one row, KERNEL_LANES texels at
 * a time and with no masks: the caller deals with a ragged end. */
#pragma once

#include "kernel/cache.h"
#include "kernel/texture.h"

/* Compared as bytes. */
typedef struct {
    format_layout to, from;
    uint8_t samples; /* that are averaged; at least 1 */
    bool pairs;      /* each is two texels side by side, which are averaged too */
    bool clamp;      /* to [0, 1] */
    bool keep_other_bits;
} kernel_conversion_key;

/* Whether a key from this layout may have `pairs`. */
static inline bool kernel_can_average_pairs(const format_layout *from) {
    bool splits_by_words = from->size_bytes <= 2 || from->size_bytes % 4 == 0;
    return splits_by_words && !format_is_integer(from) && !from->compression;
}

/* What a conversion reads of each plane, for each texel that it writes. */
static inline uint32_t kernel_source_bytes(const kernel_conversion_key *key) {
    return key->from.size_bytes * (key->pairs ? 2u : 1u);
}

/* The first argument of both kinds of kernel. The second is where the first texel goes. */
typedef struct {
    const void *from;    /* the first texel to convert, or the kernel_texture to resample */
    size_t sample_bytes; /* from one sample's plane to the next */
    uint32_t samples;    /* the conversion key's; 0 for resampling */
    uint32_t count;      /* a multiple of KERNEL_LANES, and not zero */
    /* Texel n of the run is resampled at (origin[0] + (first + n) * step, origin[1], origin[2]). */
    uint32_t first;
    float origin[3], step;
} kernel_texel_run;

/* Both give a reference, or NULL when memory runs out. */
kernel *kernel_get_conversion(const kernel_conversion_key *key);
kernel *kernel_get_resampling(const format_layout *to, const kernel_texture_key *from);
