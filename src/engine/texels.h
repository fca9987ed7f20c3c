/* engine/texels.h: where an image's texels lie, and its cleared and compressed tiles. For the engine's own files. */
#pragma once

#include "engine/image.h"
#include "raster/raster.h"

/* It never moves. Rows start on 32 bytes; the width is padded to 8 texels and the height to 2, and
 * ENGINE_PADDING_BYTES can be read around the image. A compressed level has a row for each row of blocks. */
typedef struct {
    uint8_t *texels;
    uint32_t width, height, slices;
    uint32_t row_bytes;
    size_t slice_bytes, sample_bytes;

    /* These two change as tasks run, so only a job that uses the image may look at them. A reader that knows what a
     * raster_tile_state means can do without engine_expand_level. */
    raster_tile_state *tile_states; /* by slice, row and column */
    uint32_t clear_words[4];
    uint32_t tile_columns, tile_rows;
    _Atomic uint8_t claimed_parts;
} engine_level;

const engine_level *engine_image_level(const engine_image *image, uint32_t level);

/* Ask before writing so much of an image. False, with the queue flagged, if the machine does not have that memory. */
bool engine_may_commit(engine_queue *queue, uint64_t size_bytes);

/* Queues setting every sample of whole slices to `words` (one packed texel), by a flag for each tile. */
void engine_clear_slices(engine_queue *queue, engine_image *image, uint32_t level, uint32_t first_slice,
                         uint32_t slice_count, const uint32_t words[4]);

/* Queues storing whatever the level's tiles hold only as flags; nothing, if none can. Call it before creating a task
 * that reads the level's memory, or that writes only a part of it. */
void engine_expand_level(engine_queue *queue, engine_image *image, uint32_t level);

/* The same, but cheaper, before a task that overwrites all of the level: the flags are just dropped. */
void engine_discard_level(engine_queue *queue, engine_image *image, uint32_t level);

/* Whether a pass that is being recorded may store a level's agreeing samples only once. */
bool engine_begin_compressing(engine_image *image, uint32_t level);

/* For an image that shaders read, which would have to be expanded again each time. */
void engine_stop_compressing(engine_image *image);

/* A bit for each level that engine_expand_level would have work to do on. */
uint32_t engine_unexpanded_levels(const engine_image *image);
