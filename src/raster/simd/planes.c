/* Moving a tile between an attachment's rows of texels and planes of quads, eight by two pixels at a time. */
#include "kernel/convert.h"
#include "raster/simd/tile.h"

enum { MOST_WORDS = 4 };

/* One sample of one attachment. */
typedef struct {
    uint8_t *texels; /* at the tile's corner */
    uint8_t *plane;  /* of word 0 */
    size_t row_bytes, word_bytes;
    util_rect area; /* within the tile, in whole steps */
    uint32_t rows;  /* a bit for each row of quads in the area that is to be moved */
} transfer;

UTIL_INLINE void load_texels(const uint8_t *from, int size_bytes, simd_i32 words[MOST_WORDS]) {
    if (size_bytes < 4) {
        words[0] = simd_load_narrow(from, size_bytes);
    } else if (size_bytes == 4) {
        words[0] = simd_load(from);
    } else if (size_bytes == 8) {
        simd_i32 even_pairs = simd_load_halves(from, from + 32);
        simd_i32 odd_pairs = simd_load_halves(from + 16, from + 48);
        words[0] = SIMD_SHUFFLE(even_pairs, odd_pairs, 0, 2, 8, 10, 4, 6, 12, 14);
        words[1] = SIMD_SHUFFLE(even_pairs, odd_pairs, 1, 3, 9, 11, 5, 7, 13, 15);
    } else {
        simd_load_rows(words, from);
    }
}

UTIL_INLINE void store_texels(uint8_t *to, int size_bytes, const simd_i32 words[MOST_WORDS]) {
    if (size_bytes < 4) {
        simd_store_narrow(to, size_bytes, words[0]);
    } else if (size_bytes == 4) {
        simd_store(to, words[0]);
    } else if (size_bytes == 8) {
        simd_i32 even_pairs = SIMD_SHUFFLE(words[0], words[1], 0, 8, 1, 9, 4, 12, 5, 13);
        simd_i32 odd_pairs = SIMD_SHUFFLE(words[0], words[1], 2, 10, 3, 11, 6, 14, 7, 15);
        simd_store(to, SIMD_SHUFFLE(even_pairs, odd_pairs, 0, 1, 2, 3, 8, 9, 10, 11));
        simd_store(to + 32, SIMD_SHUFFLE(even_pairs, odd_pairs, 4, 5, 6, 7, 12, 13, 14, 15));
    } else {
        simd_store_rows(to, words);
    }
}

/* Exchanging pairs turns two rows into quads 0 and 2 and quads 1 and 3, and those back into rows. */
UTIL_INLINE void exchange_pairs(simd_i32 *first, simd_i32 *second) {
    simd_i32 low = SIMD_SHUFFLE(*first, *second, 0, 1, 8, 9, 4, 5, 12, 13);
    *second = SIMD_SHUFFLE(*first, *second, 2, 3, 10, 11, 6, 7, 14, 15);
    *first = low;
}

UTIL_INLINE void load_step(const transfer *t, const uint8_t *texels, uint8_t *quads, int size_bytes) {
    simd_i32 even[MOST_WORDS];
    simd_i32 odd[MOST_WORDS];
    load_texels(texels, size_bytes, even);
    load_texels(texels + t->row_bytes, size_bytes, odd);
    SIMD_UNROLL
    for (int word = 0; word * 4 < size_bytes; word++, quads += t->word_bytes) {
        exchange_pairs(&even[word], &odd[word]);
        simd_store(quads, SIMD_SHUFFLE(even[word], odd[word], 0, 1, 2, 3, 8, 9, 10, 11));
        simd_store(quads + 32, SIMD_SHUFFLE(even[word], odd[word], 4, 5, 6, 7, 12, 13, 14, 15));
    }
}

UTIL_INLINE void store_step(const transfer *t, uint8_t *texels, const uint8_t *quads, int size_bytes) {
    simd_i32 even[MOST_WORDS];
    simd_i32 odd[MOST_WORDS];
    SIMD_UNROLL
    for (int word = 0; word * 4 < size_bytes; word++, quads += t->word_bytes) {
        even[word] = simd_load_halves(quads, quads + 32);
        odd[word] = simd_load_halves(quads + 16, quads + 48);
        exchange_pairs(&even[word], &odd[word]);
    }
    store_texels(texels, size_bytes, even);
    store_texels(texels + t->row_bytes, size_bytes, odd);
}

UTIL_INLINE void move_area(transfer t, int size_bytes, bool stores) {
    UTIL_FOR_EACH_BIT(row, t.rows) {
        ptrdiff_t y = 2 * (ptrdiff_t)row;
        for (ptrdiff_t x = t.area.x0; x < t.area.x1; x += SIMD_LANES) {
            uint8_t *texels = t.texels + y * t.row_bytes + x * size_bytes;
            uint8_t *quads = t.plane + (y * RASTER_TILE_SIZE + x * 2) * sizeof(uint32_t);
            if (stores)
                store_step(&t, texels, quads, size_bytes);
            else
                load_step(&t, texels, quads, size_bytes);
        }
    }
}

UTIL_INLINE void move_sample(const transfer *t, uint32_t size_bytes, bool stores) {
    if (size_bytes == 4)
        move_area(*t, 4, stores);
    else if (size_bytes == 1)
        move_area(*t, 1, stores);
    else if (size_bytes == 2)
        move_area(*t, 2, stores);
    else if (size_bytes == 8)
        move_area(*t, 8, stores);
    else
        move_area(*t, 16, stores);
}

static raster_tile_state *tile_state(const raster_tile *tile, const raster_surface *surface) {
    size_t row = (size_t)tile->layer * raster_tiles_across(surface->height) + tile->y / RASTER_TILE_SIZE;
    return &surface->tile_states[row * raster_tiles_across(surface->width) + tile->x / RASTER_TILE_SIZE];
}

static raster_tile_state read_state(const raster_tile *tile, const raster_surface *surface) {
    return surface->tile_states ? *tile_state(tile, surface) : (raster_tile_state){0};
}

/* A tile that was clear has nothing in memory, so all of it is moved. Rows that may be compressed are moved whole. */
static transfer first_sample(const raster_tile *tile, uint32_t attachment, util_rect region) {
    const raster_surface *surface = raster_attachment(tile->framebuffer, attachment);
    if (read_state(tile, surface).is_clear)
        region = (util_rect){0, 0, (int32_t)surface->width, (int32_t)surface->height};
    else if (tile->framebuffer->samples > 1)
        region = (util_rect){0, region.y0, (int32_t)surface->width, region.y1};
    util_rect area = {(region.x0 - tile->x) & -SIMD_LANES, (region.y0 - tile->y) & -2, region.x1 - tile->x,
                      region.y1 - tile->y};
    area = util_rect_intersect(area, (util_rect){0, 0, RASTER_TILE_SIZE, RASTER_TILE_SIZE});
    size_t group_bytes = (size_t)tile->framebuffer->samples * KERNEL_PLANE_BYTES;
    size_t corner = (size_t)tile->y * surface->row_bytes + (size_t)tile->x * surface->layout.size_bytes;
    return (transfer){
        .texels = surface->pixels + tile->layer * surface->layer_bytes + corner,
        .plane = tile->planes + raster_attachment_planes(tile->framebuffer, attachment) * group_bytes,
        .row_bytes = surface->row_bytes,
        .word_bytes = group_bytes,
        .area = area,
        .rows = (uint32_t)((UINT64_C(1) << (area.y1 + 1) / 2) - (UINT64_C(1) << area.y0 / 2)),
    };
}

static void fill_sample(const transfer *t, const raster_surface *surface) {
    size_t size = util_align_up((size_t)t->area.y1, 2) * RASTER_TILE_SIZE * sizeof(uint32_t);
    for (uint32_t word = 0; word < kernel_texel_words(&surface->layout); word++) {
        uint8_t *plane = t->plane + word * t->word_bytes;
        simd_i32 value = simd_int((int32_t)surface->clear_words[word]);
        SIMD_UNROLL
        for (size_t offset = 0; offset < size; offset += sizeof value)
            simd_store(plane + offset, value);
    }
}

/* A smaller surface is likely to be in the last-level cache. */
static void plan_prefetching(raster_tile *tile, const raster_surface *surface, const transfer *t) {
    enum { LEAST_PREFETCHED_BYTES = 12 << 20 };
    if (surface->layer_bytes >= LEAST_PREFETCHED_BYTES && surface->layout.size_bytes == sizeof(uint32_t))
        tile->unfetched = (raster_unfetched_rows){t->texels, t->row_bytes, t->area.y1};
}

static void load_samples(transfer t, const raster_surface *surface, uint32_t samples, uint32_t agreeing_rows) {
    transfer from_first = t;
    from_first.rows &= agreeing_rows;
    move_sample(&t, surface->layout.size_bytes, false);
    t.rows &= ~agreeing_rows;
    for (uint32_t sample = 1; sample < samples; sample++) {
        t.texels += surface->sample_bytes;
        from_first.plane = t.plane += KERNEL_PLANE_BYTES;
        move_sample(&t, surface->layout.size_bytes, false);
        move_sample(&from_first, surface->layout.size_bytes, false);
    }
}

void raster_load_planes(raster_tile *tile, uint32_t attachment, util_rect region) {
    const raster_surface *surface = raster_attachment(tile->framebuffer, attachment);
    raster_tile_state state = read_state(tile, surface);
    transfer t = first_sample(tile, attachment, region);
    if (!state.is_clear) {
        load_samples(t, surface, tile->framebuffer->samples, state.agreeing_rows);
        return;
    }
    plan_prefetching(tile, surface, &t);
    for (uint32_t sample = 0; sample < tile->framebuffer->samples; sample++, t.plane += KERNEL_PLANE_BYTES)
        fill_sample(&t, surface);
}

static bool samples_agree(const transfer *t, const uint8_t *quads, uint32_t samples) {
    size_t size = (size_t)t->area.x1 * 2 * sizeof(uint32_t);
    for (size_t sample = 1; sample < samples; sample++) {
        simd_i32 difference = {0};
        for (size_t at = 0; at < size; at += sizeof difference)
            difference |= simd_load(quads + at) ^ simd_load(quads + sample * KERNEL_PLANE_BYTES + at);
        if (simd_nonzero_bytes(difference))
            return false;
    }
    return true;
}

static uint32_t find_agreeing_rows(const transfer *t, const raster_surface *surface, uint32_t samples) {
    uint32_t agreeing = t->rows;
    for (uint32_t word = 0; word < kernel_texel_words(&surface->layout); word++) {
        UTIL_FOR_EACH_BIT(row, agreeing) {
            const uint8_t *quads = t->plane + word * t->word_bytes + row * KERNEL_QUAD_ROW_PIXELS * sizeof(uint32_t);
            agreeing &= ~((uint32_t)!samples_agree(t, quads, samples) << row);
        }
    }
    return agreeing;
}

void raster_store_planes(const raster_tile *tile, uint32_t attachment, util_rect region) {
    const raster_surface *surface = raster_attachment(tile->framebuffer, attachment);
    transfer t = first_sample(tile, attachment, region);
    uint32_t agreeing = surface->compresses ? find_agreeing_rows(&t, surface, tile->framebuffer->samples) : 0;
    if (surface->tile_states) {
        raster_tile_state *state = tile_state(tile, surface);
        *state = (raster_tile_state){.agreeing_rows = (state->agreeing_rows & ~t.rows) | agreeing};
    }
    for (uint32_t sample = 0; sample < tile->framebuffer->samples; sample++) {
        move_sample(&t, surface->layout.size_bytes, true);
        t.rows &= ~agreeing;
        t.texels += surface->sample_bytes;
        t.plane += KERNEL_PLANE_BYTES;
    }
}
