/* engine/transfer_rows.h: converting a box of texels that lies in memory, for the other transfer files.
 * It picks the cheapest of three methods: copying, rearranging bytes, or a kernel. */
#pragma once

#include "engine/task.h"
#include "engine/texels.h"
#include "engine/transfer.h"
#include "kernel/transfer.h"

/* A box's first texel, and the steps from there. A compressed layout has a row for each row of blocks. */
typedef struct {
    uint8_t *bytes;
    format_layout layout;
    ptrdiff_t row_bytes, slice_bytes;
    size_t sample_bytes;
} engine_rows;

/* How a box is cut into jobs: each takes a band of rows in one slice. */
typedef struct {
    uint32_t width, height, slices;
    uint32_t band_height, bands_per_slice;
} engine_bands;

typedef struct {
    uint32_t slice, first_row, end_row;
} engine_band;

engine_bands engine_cut_into_bands(uint32_t width, uint32_t height, uint32_t slices, uint32_t row_multiple);
engine_band engine_band_of_job(const engine_bands *bands, uint32_t index);

static inline engine_bands engine_one_band(uint32_t width, uint32_t height, uint32_t slices) {
    return (engine_bands){width, height, slices, .band_height = height, .bands_per_slice = 1};
}

static inline uint32_t engine_band_count(const engine_bands *bands) {
    return bands->bands_per_slice * bands->slices;
}

static inline uint64_t engine_band_texels(const engine_bands *bands) {
    return (uint64_t)bands->width * bands->height * bands->slices;
}

static inline uint8_t *engine_row_at(const engine_rows *rows, uint32_t row, uint32_t slice, uint32_t sample) {
    return rows->bytes + row * rows->row_bytes + slice * rows->slice_bytes + sample * rows->sample_bytes;
}

static inline const raster_tile_state *engine_tile_row(const engine_level *level, size_t slice, uint32_t row) {
    return level->tile_states + (slice * level->tile_rows + row) * level->tile_columns;
}

static inline bool engine_box_is_empty(engine_box box) {
    return !box.width || !box.height || !box.slices;
}

/* `row_count` rows of `size_bytes`, in order. Each may overlap its own source. */
void engine_copy_rows(uint8_t *to, ptrdiff_t to_step, const uint8_t *from, ptrdiff_t from_step, size_t size_bytes,
                      uint32_t row_count);

/* Whether the calling thread should access the box itself: the image is idle, and a task would cost more. */
bool engine_can_do_directly(engine_queue *queue, engine_image *image, engine_box box, engine_access access);

/* Output byte n of a group of texels is input byte sources[n], or zero, or-ed with constants[n]. */
typedef struct {
    uint8_t sources[16], constants[16];
    uint32_t texels; /* in a group; 0 where bytes cannot just be moved */
} engine_byte_shuffle;

typedef struct {
    engine_rows to, from;
    uint32_t planes;           /* of samples, each converted on its own; 0 counts as 1, like the next */
    uint32_t averaged_samples; /* that make one texel */
    bool averages_pairs;       /* of neighbours in a row too; `from_level` is then NULL */
    bool overlaps;             /* its source, so it is a plain copy whose rows go in order */
    bool replicates;           /* every plane comes from the first */
    bool clamp, keep_other_bits;
    bool spares_pages; /* of a huge image, by not writing zeros over zeros; only for an upload */
    /* Unless NULL, the level that `from` lies in, at `from_corner`. Its tiles are read as they are. */
    const engine_level *from_level;
    engine_box from_corner;

    /* Set by engine_prepare_conversion. */
    engine_bands bands;
    kernel_conversion_key key;
    engine_byte_shuffle shuffle;
    const jit_code *code;
} engine_conversion;

/* The size is in texels. `*k` is a reference to keep while the jobs run, or NULL. False when memory runs out. */
bool engine_prepare_conversion(engine_conversion *conversion, uint32_t width, uint32_t height, uint32_t slices,
                               kernel **k);
uint64_t engine_conversion_cost_ns(const engine_conversion *conversion);
engine_job engine_conversion_job; /* needs no worker */

/* Runs a transfer kernel over a row of any width. `from_bytes` is 0 for one that resamples. */
void engine_run_row_kernel(const jit_code *code, kernel_texel_run run, uint32_t from_bytes, uint8_t *to,
                           uint32_t to_bytes, uint32_t width);

/* Where `box` starts in a surface. The other two first queue what its lazily cleared tiles need, so call them before
 * creating the task. */
engine_rows engine_surface_rows(const engine_surface *surface, engine_box box);
engine_rows engine_rows_to_read(engine_queue *queue, const engine_surface *surface, engine_box box);
engine_rows engine_rows_to_overwrite(engine_queue *queue, const engine_surface *surface, engine_box box);

/* Sets the conversion's source. Its target comes first, and like the two above it may queue work. */
void engine_read_lazily(engine_queue *queue, engine_conversion *conversion, const engine_surface *from, engine_box box);

/* What engine_read_image does, for a box that is not empty. It too may queue work. */
engine_conversion engine_describe_reading(engine_queue *queue, const engine_pixels *to, const engine_surface *from,
                                          engine_box box);

/* Does or queues a conversion whose rows lie in these two images. */
void engine_convert_between_images(engine_queue *queue, engine_conversion *conversion, engine_image *to,
                                   engine_image *from, engine_box size);
