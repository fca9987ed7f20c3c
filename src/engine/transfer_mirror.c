#include "engine/transfer_mirror.h"

#include "engine/transfer_rows.h"

#include <stdlib.h>

typedef struct {
    bool is_clear;
    uint32_t clear_words[4];
} mirrored_tile;

struct engine_mirror {
    uint32_t width, height;
    uint32_t tile_columns, tile_rows;
    mirrored_tile tiles[];
};

engine_mirror *engine_mirror_create(uint32_t width, uint32_t height) {
    size_t columns = util_div_up(width, RASTER_TILE_SIZE), rows = util_div_up(height, RASTER_TILE_SIZE);
    engine_mirror *mirror = calloc(1, sizeof *mirror + columns * rows * sizeof(mirrored_tile));
    if (mirror)
        *mirror = (engine_mirror){width, height, columns, rows};
    return mirror;
}

void engine_mirror_destroy(engine_mirror *mirror) {
    free(mirror);
}

typedef struct {
    engine_mirror *mirror;
    engine_conversion whole;
} mirroring;

/* Notes what the tile is about to hold, and says whether it holds that already. */
static bool is_up_to_date(const mirroring *m, uint32_t row, uint32_t column) {
    const engine_level *level = m->whole.from_level;
    mirrored_tile *tile = &m->mirror->tiles[(size_t)row * m->mirror->tile_columns + column];
    bool was_clear = tile->is_clear;
    tile->is_clear = level && engine_tile_row(level, m->whole.from_corner.slice, row)[column].is_clear;
    if (!tile->is_clear)
        return false;
    if (was_clear && memcmp(tile->clear_words, level->clear_words, sizeof tile->clear_words) == 0)
        return true;
    memcpy(tile->clear_words, level->clear_words, sizeof tile->clear_words);
    return false;
}

static void read_tiles(const mirroring *m, uint32_t row, uint32_t first_column, uint32_t end_column) {
    uint32_t x = first_column * RASTER_TILE_SIZE, y = row * RASTER_TILE_SIZE;
    uint32_t width = UTIL_MIN(end_column * RASTER_TILE_SIZE, m->mirror->width) - x;
    uint32_t height = UTIL_MIN(RASTER_TILE_SIZE, m->mirror->height - y);
    engine_conversion part = m->whole;
    part.to.bytes = engine_row_at(&part.to, y, 0, 0) + (size_t)x * part.to.layout.size_bytes;
    part.from.bytes = engine_row_at(&part.from, y, 0, 0) + (size_t)x * part.from.layout.size_bytes;
    part.from_corner.x = x;
    part.from_corner.y = y;
    part.bands = engine_one_band(width, height, 1);
    engine_conversion_job(NULL, &part, 0);
}

/* Neighbouring tiles are read together, as long rows. */
static bool mirror_tile_row(engine_worker *worker, void *data, uint32_t row) {
    const mirroring *m = data;
    uint32_t columns = m->mirror->tile_columns;
    for (uint32_t first = 0, end = 0; first < columns; first = ++end) {
        while (end < columns && !is_up_to_date(m, row, end))
            end++;
        if (end > first)
            read_tiles(m, row, first, end);
    }
    return true;
}

void engine_mirror_image(engine_queue *queue, engine_mirror *mirror, const engine_pixels *to,
                         const engine_surface *from) {
    engine_box box = {.width = mirror->width, .height = mirror->height, .slices = 1};
    engine_conversion whole = engine_describe_reading(queue, to, from, box);
    engine_task *task = engine_task_create(queue, mirror_tile_row, sizeof(mirroring));
    if (!task)
        return;
    kernel *k;
    if (!engine_prepare_conversion(&whole, box.width, box.height, 1, &k) || k)
        engine_task_keep_kernel(task, k);
    *(mirroring *)engine_task_data(task) = (mirroring){mirror, whole};
    engine_task_use_image(task, from->image, ENGINE_READS);
    engine_task_run(task, mirror->tile_rows, engine_conversion_cost_ns(&whole));
}
