#include "engine/decoding.h"
#include "engine/pass.h"
#include "engine/queue.h"
#include "engine/texels.h"
#include "format/table.h"
#include "util/pages.h"

#include <stdlib.h>

enum { ROW_ALIGNMENT = 32, FILLED_BYTES_PER_NS = 16 };

struct engine_image {
    engine_resource resource;
    engine_image_desc desc;
    void *memory;
    /* A bit for each level that, after the commands recorded so far, may have tiles that are not simply stored. */
    _Atomic uint32_t unexpanded_levels;
    _Atomic bool has_stopped_compressing;
    engine_decoding decoding;
    engine_level levels[];
};

/* Steps of a large power of two would crowd a tile's rows, or a pixel's samples, into a few sets of the cache. */
static size_t avoid_cache_aliasing(size_t step_bytes) {
    return step_bytes % 1024 ? step_bytes : step_bytes + UTIL_CACHE_LINE_BYTES;
}

static size_t tiles_in_slice(const engine_level *level) {
    return (size_t)level->tile_columns * level->tile_rows;
}

static size_t tile_state_bytes(const engine_level *level) {
    return tiles_in_slice(level) * level->slices * sizeof(raster_tile_state);
}

static engine_level lay_out_level(const engine_image_desc *desc, uint32_t index) {
    engine_level level = {
        .width = UTIL_MAX(desc->width >> index, 1),
        .height = UTIL_MAX(desc->height >> index, 1),
        .slices = UTIL_MAX(desc->is_volume ? desc->slices >> index : desc->slices, 1),
    };
    format_block block = format_block_of(&desc->layout);
    size_t columns = util_div_up(util_align_up(level.width, 8), block.width);
    size_t rows = util_div_up(util_align_up(level.height, 2), block.height);
    size_t row_bytes = columns * desc->layout.size_bytes;
    level.row_bytes =
        avoid_cache_aliasing(util_align_up(row_bytes, row_bytes > 256 ? UTIL_CACHE_LINE_BYTES : ROW_ALIGNMENT));
    level.slice_bytes = avoid_cache_aliasing(rows * level.row_bytes);
    level.sample_bytes = avoid_cache_aliasing(util_align_up(level.slice_bytes * level.slices, UTIL_CACHE_LINE_BYTES));
    level.tile_columns = util_div_up(level.width, RASTER_TILE_SIZE);
    level.tile_rows = util_div_up(level.height, RASTER_TILE_SIZE);
    return level;
}

static void destroy_image(engine_resource *resource) {
    engine_image *image = (engine_image *)resource;
    if (image->desc.layout.compression)
        engine_drop_decoded_copy(image);
    util_pages_free(image->memory, resource->size_bytes);
    free(image);
}

/* The levels' texels, then their tile states, which start as zero: stored. */
static void place_levels(engine_image *image) {
    uint8_t *next = (uint8_t *)util_align_pointer(image->memory, UTIL_CACHE_LINE_BYTES) + ENGINE_PADDING_BYTES;
    for (engine_level *level = image->levels; level < image->levels + image->desc.levels; level++) {
        level->texels = next;
        next += level->sample_bytes * image->desc.samples;
    }
    next += ENGINE_PADDING_BYTES;
    for (engine_level *level = image->levels; level < image->levels + image->desc.levels; level++) {
        level->tile_states = (raster_tile_state *)next;
        next += tile_state_bytes(level);
    }
}

engine_image *engine_image_create(const engine_image_desc *desc) {
    engine_image *image = calloc(1, sizeof *image + desc->levels * sizeof(engine_level));
    if (!image)
        return NULL;
    size_t size = UTIL_CACHE_LINE_BYTES + 2 * ENGINE_PADDING_BYTES;
    for (uint32_t index = 0; index < desc->levels; index++) {
        engine_level level = image->levels[index] = lay_out_level(desc, index);
        size += level.sample_bytes * desc->samples + tile_state_bytes(&level);
    }
    /* A filter on the last texel reads the next row and slice too, with no weight. */
    size += image->levels[0].row_bytes + (desc->is_volume ? image->levels[0].slice_bytes : 0);
    image->memory = util_pages_allocate_zeroed(size);
    if (!image->memory) {
        free(image);
        return NULL;
    }
    image->resource = (engine_resource){.references = 1, .size_bytes = size, .destroy = destroy_image};
    image->desc = *desc;
    place_levels(image);
    return image;
}

engine_image *engine_image_ref(engine_image *image) {
    engine_resource_ref(&image->resource);
    return image;
}

void engine_image_unref(engine_image *image) {
    if (image)
        engine_resource_unref(&image->resource);
}

const engine_image_desc *engine_image_describe(const engine_image *image) {
    return &image->desc;
}

bool engine_image_claim(engine_image *image, uint32_t level, uint32_t part) {
    return atomic_fetch_or(&image->levels[level].claimed_parts, 1u << part) >> part & 1;
}

const engine_level *engine_image_level(const engine_image *image, uint32_t level) {
    return &image->levels[level];
}

engine_resource *engine_image_resource(engine_image *image) {
    return &image->resource;
}

engine_decoding *engine_image_decoding(engine_image *image) {
    return &image->decoding;
}

bool engine_image_is_idle(engine_queue *queue, engine_image *image, engine_access access) {
    return engine_resource_is_idle(queue, &image->resource, access);
}

uint32_t engine_unexpanded_levels(const engine_image *image) {
    return image->unexpanded_levels;
}

bool engine_may_commit(engine_queue *queue, uint64_t size_bytes) {
    bool fits = util_pages_can_commit(size_bytes);
    if (!fits)
        engine_flag_out_of_memory(queue);
    return fits;
}

bool engine_begin_compressing(engine_image *image, uint32_t level) {
    if (image->desc.samples <= 1 || image->has_stopped_compressing)
        return false;
    image->unexpanded_levels |= 1u << level;
    return true;
}

void engine_stop_compressing(engine_image *image) {
    if (image->desc.samples > 1)
        atomic_store_explicit(&image->has_stopped_compressing, true, memory_order_relaxed);
}

typedef struct {
    engine_image *image;
    engine_level *level;
    uint32_t first_slice, slice_count;
    uint32_t words[4];
} level_update;

/* Some neighbouring tiles' first sample. */
typedef struct {
    uint8_t *first;
    size_t width_bytes, height;
} tile_run;

/* `tile_row` counts through all the slices. */
static tile_run find_tiles(const level_update *update, size_t tile_row, uint32_t first_column, uint32_t end_column) {
    const engine_level *level = update->level;
    size_t texel_bytes = update->image->desc.layout.size_bytes;
    size_t x = (size_t)first_column * RASTER_TILE_SIZE;
    size_t y = tile_row % level->tile_rows * RASTER_TILE_SIZE;
    uint8_t *row = level->texels + tile_row / level->tile_rows * level->slice_bytes + y * level->row_bytes;
    size_t width = UTIL_MIN((size_t)end_column * RASTER_TILE_SIZE, level->width) - x;
    return (tile_run){row + x * texel_bytes, width * texel_bytes, UTIL_MIN(RASTER_TILE_SIZE, level->height - y)};
}

static void fill_tiles(const level_update *update, tile_run run) {
    const engine_level *level = update->level;
    util_fill_pattern(run.first, run.width_bytes, level->clear_words, update->image->desc.layout.size_bytes);
    for (size_t sample = 0; sample < update->image->desc.samples; sample++)
        for (size_t row = sample ? 0 : 1; row < run.height; row++)
            memcpy(run.first + sample * level->sample_bytes + row * level->row_bytes, run.first, run.width_bytes);
}

static void repeat_first_sample(const level_update *update, tile_run run, uint32_t agreeing_rows) {
    for (size_t row = 0; row < run.height; row++) {
        uint8_t *first = run.first + row * update->level->row_bytes;
        for (size_t sample = 1; sample < update->image->desc.samples && agreeing_rows >> row / 2 & 1; sample++)
            memcpy(first + sample * update->level->sample_bytes, first, run.width_bytes);
    }
}

/* Neighbours in the same state are expanded together, as long rows. */
static void expand_tile_row(const level_update *update, size_t tile_row) {
    uint32_t columns = update->level->tile_columns;
    raster_tile_state *states = update->level->tile_states + tile_row * columns;
    for (uint32_t first = 0, end = 0; first < columns; first = end) {
        raster_tile_state state = states[first];
        while (end < columns && states[end].is_clear == state.is_clear &&
               states[end].agreeing_rows == state.agreeing_rows)
            states[end++] = (raster_tile_state){0};
        if (state.is_clear)
            fill_tiles(update, find_tiles(update, tile_row, first, end));
        else if (state.agreeing_rows)
            repeat_first_sample(update, find_tiles(update, tile_row, first, end), state.agreeing_rows);
    }
}

static bool run_expand(engine_worker *worker, void *data, uint32_t index) {
    expand_tile_row(data, index);
    return true;
}

static bool run_discard(engine_worker *worker, void *data, uint32_t index) {
    engine_level *level = ((level_update *)data)->level;
    memset(level->tile_states, 0, tile_state_bytes(level));
    return true;
}

/* A level has one clear value, so the other slices must stop relying on the old one. */
static bool run_clear(engine_worker *worker, void *data, uint32_t index) {
    level_update *update = data;
    engine_level *level = update->level;
    if (memcmp(level->clear_words, update->words, sizeof update->words) != 0) {
        for (size_t row = 0; row < (size_t)level->tile_rows * level->slices; row++)
            if (row / level->tile_rows - update->first_slice >= update->slice_count)
                expand_tile_row(update, row);
        memcpy(level->clear_words, update->words, sizeof update->words);
    }
    raster_tile_state *states = level->tile_states + update->first_slice * tiles_in_slice(level);
    util_fill_pattern(states, update->slice_count * tiles_in_slice(level) * sizeof *states,
                      &(raster_tile_state){.is_clear = true}, sizeof *states);
    return true;
}

static engine_task *create_update(engine_queue *queue, engine_job *job, engine_image *image, uint32_t level) {
    engine_task *task = engine_task_create(queue, job, sizeof(level_update));
    if (!task)
        return NULL;
    *(level_update *)engine_task_data(task) = (level_update){image, &image->levels[level]};
    engine_task_use_image(task, image, ENGINE_WRITES);
    return task;
}

void engine_clear_slices(engine_queue *queue, engine_image *image, uint32_t level, uint32_t first_slice,
                         uint32_t slice_count, const uint32_t words[4]) {
    /* The flags may have to be expanded at any time. */
    uint64_t size_bytes = (uint64_t)image->levels[level].slice_bytes * slice_count * image->desc.samples;
    engine_task *task = engine_may_commit(queue, size_bytes) ? create_update(queue, run_clear, image, level) : NULL;
    if (!task)
        return;
    level_update *update = engine_task_data(task);
    update->first_slice = first_slice;
    update->slice_count = slice_count;
    memcpy(update->words, words, image->desc.layout.size_bytes);
    engine_task_submit(task, 1, 0);
    image->unexpanded_levels |= 1u << level;
}

void engine_expand_level(engine_queue *queue, engine_image *image, uint32_t level) {
    engine_task *task = image->unexpanded_levels >> level & 1 ? create_update(queue, run_expand, image, level) : NULL;
    if (!task)
        return;
    const engine_level *expanded = &image->levels[level];
    engine_task_submit(task, expanded->tile_rows * expanded->slices, expanded->sample_bytes / FILLED_BYTES_PER_NS);
    image->unexpanded_levels &= ~(1u << level);
}

void engine_discard_level(engine_queue *queue, engine_image *image, uint32_t level) {
    engine_task *task = image->unexpanded_levels >> level & 1 ? create_update(queue, run_discard, image, level) : NULL;
    if (!task)
        return;
    engine_task_submit(task, 1, 0);
    image->unexpanded_levels &= ~(1u << level);
}
