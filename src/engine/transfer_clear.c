#include "engine/transfer_rows.h"

#include "util/pages.h"

/* Every size of texel divides this. */
enum { PATTERN_BYTES = 96, FILLED_BYTES_PER_NS = 16 };

typedef struct {
    engine_rows to;
    engine_bands bands;
    uint32_t samples;
    bool is_masked;
    uint8_t value[PATTERN_BYTES], kept[PATTERN_BYTES];
} fill;

static void fill_bytes(const fill *f, uint8_t *restrict to, size_t count) {
    for (size_t byte = 0; byte < count; byte++)
        to[byte] = (to[byte] & f->kept[byte]) | f->value[byte];
}

static void fill_row(const fill *f, uint8_t *to) {
    size_t left = (size_t)f->bands.width * f->to.layout.size_bytes;
    for (; left >= PATTERN_BYTES; left -= PATTERN_BYTES, to += PATTERN_BYTES) {
        if (f->is_masked)
            fill_bytes(f, to, PATTERN_BYTES);
        else
            memcpy(to, f->value, PATTERN_BYTES);
    }
    if (f->is_masked)
        fill_bytes(f, to, left);
    else
        memcpy(to, f->value, left);
}

static bool fill_job(engine_worker *worker, void *data, uint32_t index) {
    const fill *f = data;
    engine_band band = engine_band_of_job(&f->bands, index);
    size_t row_bytes = (size_t)f->bands.width * f->to.layout.size_bytes;
    for (uint32_t sample = 0; sample < f->samples; sample++) {
        if (!f->is_masked && row_bytes <= PATTERN_BYTES) {
            engine_copy_rows(engine_row_at(&f->to, band.first_row, band.slice, sample), f->to.row_bytes, f->value, 0,
                             row_bytes, band.end_row - band.first_row);
            continue;
        }
        for (uint32_t row = band.first_row; row < band.end_row; row++)
            fill_row(f, engine_row_at(&f->to, row, band.slice, sample));
    }
    return true;
}

static void set_pattern(fill *f, const uint32_t *words, const uint32_t *written) {
    uint32_t value[FORMAT_MAX_WORDS], kept[FORMAT_MAX_WORDS];
    for (uint32_t i = 0; i < FORMAT_MAX_WORDS; i++) {
        kept[i] = written ? ~written[i] : 0;
        value[i] = words[i] & ~kept[i];
    }
    f->is_masked = written != NULL;
    util_fill_pattern(f->value, PATTERN_BYTES, value, f->to.layout.size_bytes);
    if (written)
        util_fill_pattern(f->kept, PATTERN_BYTES, kept, f->to.layout.size_bytes);
}

/* `written` is NULL to write whole texels. */
static void fill_box(engine_queue *queue, const engine_surface *surface, engine_box box, const uint32_t *words,
                     const uint32_t *written) {
    if (!engine_may_commit(queue, engine_box_bytes(box, &surface->layout)))
        return;
    fill f = {.to = engine_rows_to_read(queue, surface, box),
              .bands = engine_cut_into_bands(box.width, box.height, box.slices, 1),
              .samples = engine_image_describe(surface->image)->samples};
    set_pattern(&f, words, written);
    if (engine_can_do_directly(queue, surface->image, box, ENGINE_WRITES)) {
        for (uint32_t index = 0; index < engine_band_count(&f.bands); index++)
            fill_job(NULL, &f, index);
        return;
    }
    engine_task *task = engine_task_create(queue, fill_job, sizeof f);
    if (!task)
        return;
    *(fill *)engine_task_data(task) = f;
    engine_task_use_image(task, surface->image, ENGINE_WRITES);
    uint64_t bytes = engine_band_texels(&f.bands) * f.samples * surface->layout.size_bytes;
    engine_task_submit(task, engine_band_count(&f.bands), bytes / FILLED_BYTES_PER_NS);
}

static bool pack_color(const format_layout *layout, format_color color, void *texel) {
    format_encoding encoding = format_is_integer(layout) ? layout->encoding : FORMAT_FLOAT;
    engine_pixels from = {.pointer = &color, .layout = format_array_layout(encoding, 32, 4)};
    engine_pixels to = {.pointer = texel, .layout = *layout};
    return engine_convert_pixels(&to, &from, 1, 1, 1);
}

static bool writes_whole_texels(const format_layout *layout, const engine_clear_value *value) {
    uint32_t widest = 0;
    for (uint32_t channel = 0; channel < 4; channel++)
        widest = UTIL_MAX(widest, layout->bits[channel]);
    bool masks_bits = (uint32_t)(~value->bit_mask << (32 - widest)) != 0;
    return !masks_bits && !(format_stored_components(layout) & ~value->channel_mask);
}

void engine_clear_to_texel(engine_queue *queue, const engine_surface *surface, engine_box box,
                           const uint32_t words[FORMAT_MAX_WORDS]) {
    const engine_level *level = engine_image_level(surface->image, surface->level);
    if (box.width == level->width && box.height == level->height)
        engine_clear_slices(queue, surface->image, surface->level, surface->first_slice + box.slice, box.slices, words);
    else
        fill_box(queue, surface, box, words, NULL);
}

void engine_clear(engine_queue *queue, const engine_surface *surface, engine_box box, const engine_clear_value *value) {
    const format_layout *layout = &surface->layout;
    bool writes_nothing = !(format_stored_components(layout) & value->channel_mask) || !value->bit_mask;
    if (engine_box_is_empty(box) || writes_nothing || !(value->unconditional || engine_condition_passes(queue)))
        return;
    uint32_t words[FORMAT_MAX_WORDS] = {0};
    if (!pack_color(layout, value->value, words)) {
        engine_flag_out_of_memory(queue);
        return;
    }
    if (writes_whole_texels(layout, value)) {
        engine_clear_to_texel(queue, surface, box, words);
        return;
    }
    uint32_t written[FORMAT_MAX_WORDS];
    format_texel_mask(layout, value->channel_mask, value->bit_mask, written);
    fill_box(queue, surface, box, words, written);
}
