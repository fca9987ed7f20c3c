#include "engine/transfer_rows.h"

#include "engine/decoding.h"
#include "engine/queue.h"
#include "format/table.h"
#include "util/fp_mode.h"
#include "util/pages.h"

/* An upload to a busy image is copied and queued up to this size. A larger one waits, which costs no memory. */
enum { MAX_QUEUED_UPLOAD_BYTES = 1 << 20 };
/* So does one behind this many tasks, so that the rest of a long run of patches finds the image idle. */
enum { LONG_BACKLOG = 48 };
/* Up to this size, a transfer costs less than a task to share it out would. */
enum { MAX_DIRECT_SAMPLES = 128 * 128 };

uint64_t engine_box_bytes(engine_box box, const format_layout *layout) {
    format_block block = format_block_of(layout);
    return util_div_up(box.width, block.width) * util_div_up(box.height, block.height) * box.slices *
           layout->size_bytes;
}

/* The column and the row count blocks, where there are any. */
static uint8_t *texel_at(const engine_surface *surface, const engine_level *level, size_t column, size_t row,
                         size_t slice) {
    size_t offset = (surface->first_slice + slice) * level->slice_bytes + row * level->row_bytes;
    return level->texels + offset + column * surface->layout.size_bytes;
}

engine_rows engine_surface_rows(const engine_surface *surface, engine_box box) {
    const engine_level *level = engine_image_level(surface->image, surface->level);
    format_block block = format_block_of(&surface->layout);
    uint8_t *first = texel_at(surface, level, box.x / block.width, box.y / block.height, box.slice);
    return (engine_rows){first, surface->layout, level->row_bytes, (ptrdiff_t)level->slice_bytes, level->sample_bytes};
}

engine_rows engine_rows_to_read(engine_queue *queue, const engine_surface *surface, engine_box box) {
    engine_expand_level(queue, surface->image, surface->level);
    return engine_surface_rows(surface, box);
}

engine_rows engine_rows_to_overwrite(engine_queue *queue, const engine_surface *surface, engine_box box) {
    const engine_level *level = engine_image_level(surface->image, surface->level);
    if (box.width >= level->width && box.height >= level->height && box.slices >= level->slices)
        engine_discard_level(queue, surface->image, surface->level);
    else
        engine_expand_level(queue, surface->image, surface->level);
    return engine_surface_rows(surface, box);
}

void engine_read_lazily(engine_queue *queue, engine_conversion *conversion, const engine_surface *from,
                        engine_box box) {
    if (conversion->keep_other_bits || conversion->to.layout.compression || from->layout.compression)
        engine_expand_level(queue, from->image, from->level);
    conversion->from = engine_surface_rows(from, box);
    if (engine_unexpanded_levels(from->image) >> from->level & 1) {
        conversion->from_level = engine_image_level(from->image, from->level);
        conversion->from_corner = (engine_box){box.x, box.y, from->first_slice + box.slice};
    }
}

static engine_rows rows_of_pixels(const engine_pixels *pixels) {
    return (engine_rows){pixels->pointer, pixels->layout, pixels->row_bytes, pixels->slice_bytes};
}

/* The task's data is a prepared copy of `conversion`. NULL, with the queue flagged, when memory runs out. */
static engine_task *create_conversion_task(engine_queue *queue, engine_conversion conversion, engine_box size) {
    kernel *k;
    if (!engine_may_commit(queue, engine_box_bytes(size, &conversion.to.layout)))
        return NULL;
    if (!engine_prepare_conversion(&conversion, size.width, size.height, size.slices, &k)) {
        engine_flag_out_of_memory(queue);
        return NULL;
    }
    engine_task *task = engine_task_create(queue, engine_conversion_job, sizeof conversion);
    if (!task) {
        kernel_unref(k);
        return NULL;
    }
    if (k)
        engine_task_keep_kernel(task, k);
    memcpy(engine_task_data(task), &conversion, sizeof conversion);
    return task;
}

static void submit_conversion(engine_task *task) {
    const engine_conversion *conversion = engine_task_data(task);
    engine_task_submit(task, engine_band_count(&conversion->bands), engine_conversion_cost_ns(conversion));
}

static void run_conversion(engine_task *task) {
    const engine_conversion *conversion = engine_task_data(task);
    engine_task_run(task, engine_band_count(&conversion->bands), engine_conversion_cost_ns(conversion));
}

static void run_bands(engine_conversion *conversion) {
    for (uint32_t index = 0; index < engine_band_count(&conversion->bands); index++)
        engine_conversion_job(NULL, conversion, index);
}

/* False when memory runs out. */
static bool convert_on_this_thread(engine_conversion *conversion, engine_box size) {
    kernel *k;
    if (!engine_prepare_conversion(conversion, size.width, size.height, size.slices, &k))
        return false;
    if (!k && !conversion->to.layout.compression && !conversion->from.layout.compression) {
        run_bands(conversion); /* it only moves bytes */
        return true;
    }
    util_fp_mode mode = util_fp_mode_enter();
    run_bands(conversion);
    util_fp_mode_leave(mode);
    kernel_unref(k);
    return true;
}

bool engine_can_do_directly(engine_queue *queue, engine_image *image, engine_box box, engine_access access) {
    uint64_t samples = (uint64_t)box.width * box.height * box.slices * engine_image_describe(image)->samples;
    return samples <= MAX_DIRECT_SAMPLES && engine_image_is_idle(queue, image, access);
}

static void convert_directly(engine_queue *queue, engine_conversion *conversion, engine_box size) {
    if (!convert_on_this_thread(conversion, size))
        engine_flag_out_of_memory(queue);
}

void engine_convert_between_images(engine_queue *queue, engine_conversion *conversion, engine_image *to,
                                   engine_image *from, engine_box size) {
    if (engine_can_do_directly(queue, from, size, ENGINE_READS) &&
        engine_can_do_directly(queue, to, size, ENGINE_WRITES)) {
        convert_directly(queue, conversion, size);
        return;
    }
    engine_task *task = create_conversion_task(queue, *conversion, size);
    if (!task)
        return;
    engine_task_use_image(task, from, ENGINE_READS);
    engine_task_use_image(task, to, ENGINE_WRITES);
    submit_conversion(task);
}

/* Makes `rows` a copy that lasts as long as the task. False, leaving them alone, if they are too many. */
static bool copy_into_task(engine_task *task, engine_rows *rows, engine_box size) {
    format_block block = format_block_of(&rows->layout);
    size_t row_bytes = util_div_up(size.width, block.width) * rows->layout.size_bytes;
    size_t row_count = util_div_up(size.height, block.height);
    size_t total_bytes = engine_box_bytes(size, &rows->layout);
    uint8_t *bytes = total_bytes <= MAX_QUEUED_UPLOAD_BYTES ? engine_task_allocate(task, total_bytes) : NULL;
    if (!bytes)
        return false;
    engine_rows copy = {bytes, rows->layout, (ptrdiff_t)row_bytes, (ptrdiff_t)(row_bytes * row_count)};
    for (uint32_t slice = 0; slice < size.slices; slice++)
        engine_copy_rows(engine_row_at(&copy, 0, slice, 0), copy.row_bytes, engine_row_at(rows, 0, slice, 0),
                         rows->row_bytes, row_bytes, row_count);
    rows->bytes = copy.bytes;
    rows->row_bytes = copy.row_bytes;
    rows->slice_bytes = copy.slice_bytes;
    return true;
}

static void upload_in_task(engine_queue *queue, engine_conversion conversion, engine_image *to, engine_box box,
                           const engine_pixels *from) {
    bool should_queue = queue->submitted_count < LONG_BACKLOG && !engine_image_is_idle(queue, to, ENGINE_WRITES);
    engine_task *task = create_conversion_task(queue, conversion, box);
    if (!task)
        return;
    engine_task_use_image(task, to, ENGINE_WRITES);
    engine_rows *source = &((engine_conversion *)engine_task_data(task))->from;
    if (from->buffer) {
        source->bytes = engine_task_use_buffer(task, from->buffer, ENGINE_READS) + (uintptr_t)from->pointer;
        submit_conversion(task);
    } else if (should_queue && copy_into_task(task, &conversion.from, box)) {
        conversion.from.layout = source->layout;
        *source = conversion.from;
        submit_conversion(task);
    } else {
        run_conversion(task);
    }
}

/* The pixels' address, if the calling thread should upload them itself; otherwise NULL. */
static uint8_t *find_direct_source(engine_queue *queue, engine_image *to, engine_box box, const engine_pixels *from) {
    if (!engine_can_do_directly(queue, to, box, ENGINE_WRITES))
        return NULL;
    if (!from->buffer)
        return from->pointer;
    uint8_t *bytes = engine_idle_bytes(queue, from->buffer, ENGINE_READS);
    return bytes ? bytes + (uintptr_t)from->pointer : NULL;
}

/* Glyphs and tiles come by the thousand, and copying one takes less time than describing a conversion. */
static bool copy_patch(engine_queue *queue, const engine_surface *to, engine_box box, const engine_pixels *from) {
    bool keeps_bits = format_equal(&to->layout, &from->layout) && !to->layout.compression && !from->clamp;
    bool is_one_plane = box.slices == 1 && engine_image_describe(to->image)->samples == 1;
    bool is_expanded = !(engine_unexpanded_levels(to->image) >> to->level & 1);
    const uint8_t *source =
        keeps_bits && is_one_plane && is_expanded ? find_direct_source(queue, to->image, box, from) : NULL;
    if (!source)
        return false;
    const engine_level *level = engine_image_level(to->image, to->level);
    engine_copy_rows(texel_at(to, level, box.x, box.y, box.slice), level->row_bytes, source, from->row_bytes,
                     (size_t)box.width * to->layout.size_bytes, box.height);
    return true;
}

void engine_write_image(engine_queue *queue, const engine_surface *to, engine_box box, const engine_pixels *from) {
    if (engine_box_is_empty(box) || copy_patch(queue, to, box, from))
        return;
    engine_conversion conversion = {.to = engine_rows_to_overwrite(queue, to, box),
                                    .from = rows_of_pixels(from),
                                    .planes = engine_image_describe(to->image)->samples,
                                    .clamp = from->clamp,
                                    .spares_pages =
                                        util_pages_are_sparse(engine_image_resource(to->image)->size_bytes)};
    uint8_t *source = find_direct_source(queue, to->image, box, from);
    if (source) {
        conversion.from.bytes = source;
        convert_directly(queue, &conversion, box);
    } else {
        upload_in_task(queue, conversion, to->image, box, from);
    }
    engine_update_decoded_copy(queue, to, box);
}

engine_conversion engine_describe_reading(engine_queue *queue, const engine_pixels *to, const engine_surface *from,
                                          engine_box box) {
    bool resolves = !to->first_sample_only && !format_is_integer(&from->layout);
    engine_conversion conversion = {.to = rows_of_pixels(to),
                                    .averaged_samples = resolves ? engine_image_describe(from->image)->samples : 1,
                                    .clamp = to->clamp,
                                    .keep_other_bits = to->keep_other_bits};
    engine_read_lazily(queue, &conversion, from, box);
    return conversion;
}

void engine_read_image(engine_queue *queue, const engine_pixels *to, const engine_surface *from, engine_box box) {
    if (engine_box_is_empty(box))
        return;
    engine_conversion conversion = engine_describe_reading(queue, to, from, box);
    if (!to->buffer && engine_can_do_directly(queue, from->image, box, ENGINE_READS)) {
        convert_directly(queue, &conversion, box);
        return;
    }
    engine_task *task = create_conversion_task(queue, conversion, box);
    if (!task)
        return;
    engine_task_use_image(task, from->image, ENGINE_READS);
    if (!to->buffer) {
        run_conversion(task);
        return;
    }
    engine_rows *target = &((engine_conversion *)engine_task_data(task))->to;
    target->bytes = engine_task_use_buffer(task, to->buffer, ENGINE_WRITES) + (uintptr_t)to->pointer;
    submit_conversion(task);
}

bool engine_convert_pixels(const engine_pixels *to, const engine_pixels *from, uint32_t width, uint32_t height,
                           uint32_t slices) {
    if (!width || !height || !slices)
        return true;
    engine_conversion conversion = {.to = rows_of_pixels(to),
                                    .from = rows_of_pixels(from),
                                    .clamp = to->clamp || from->clamp,
                                    .keep_other_bits = to->keep_other_bits};
    return convert_on_this_thread(&conversion, (engine_box){.width = width, .height = height, .slices = slices});
}

void engine_convert_image(engine_queue *queue, const engine_surface *to, const engine_surface *from, engine_box box) {
    if (engine_box_is_empty(box))
        return;
    engine_conversion conversion = {.from = engine_rows_to_read(queue, from, box)};
    conversion.to = engine_rows_to_overwrite(queue, to, box);
    engine_convert_between_images(queue, &conversion, to->image, from->image, box);
    engine_update_decoded_copy(queue, to, box);
}

void engine_copy_image(engine_queue *queue, const engine_surface *to, engine_box to_box, const engine_surface *from,
                       engine_box from_box) {
    if (engine_box_is_empty(from_box))
        return;
    engine_conversion conversion = {.from = engine_rows_to_read(queue, from, from_box),
                                    .planes = engine_image_describe(from->image)->samples};
    conversion.to = engine_rows_to_overwrite(queue, to, to_box);
    conversion.to.layout = from->layout;
    engine_convert_between_images(queue, &conversion, to->image, from->image, from_box);
    engine_update_decoded_copy(queue, to, to_box);
}
