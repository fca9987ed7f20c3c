/* Blits and mip chains. What is neither scaled nor mirrored is a plain conversion, and so is what is filtered to
 * exactly half its size. The rest is sampled as a texture. */
#include "engine/transfer_rows.h"

#include "format/compression.h"

#include <math.h>

enum { RESAMPLE_NS = 2 };

typedef struct {
    engine_rows to;
    engine_bands bands;
    /* Texel (x, y, slice) of the box is sampled at origin + (x, y, slice) * step. */
    double origin[3], step[3];
    const kernel_texture *texture;
    const jit_code *code;
} resampling;

static bool resampling_job(engine_worker *worker, void *data, uint32_t index) {
    const resampling *r = data;
    engine_band band = engine_band_of_job(&r->bands, index);
    kernel_texel_run run = {.from = r->texture, .step = (float)r->step[0]};
    run.origin[0] = (float)r->origin[0];
    run.origin[2] = (float)(r->origin[2] + band.slice * r->step[2]);
    for (uint32_t row = band.first_row; row < band.end_row; row++) {
        run.origin[1] = (float)(r->origin[1] + row * r->step[1]);
        uint8_t *to = engine_row_at(&r->to, row, band.slice, 0);
        engine_run_row_kernel(r->code, run, 0, to, r->to.layout.size_bytes, r->bands.width);
    }
    return true;
}

static void queue_resampling(engine_queue *queue, const resampling *description, const kernel_texture_binding *source,
                             engine_image *to, engine_image *from) {
    engine_task *task = engine_task_create(queue, resampling_job, sizeof *description);
    if (!task)
        return;
    resampling *r = engine_task_data(task);
    *r = *description;
    kernel_texture *texture = engine_task_allocate(task, sizeof *texture);
    if (texture) {
        kernel_describe_texture(source, texture);
        r->texture = texture;
        r->code = engine_task_keep_kernel(task, kernel_get_resampling(&r->to.layout, &texture->key));
    }
    engine_task_use_image(task, from, ENGINE_READS);
    engine_task_use_image(task, to, ENGINE_WRITES);
    engine_task_submit(task, engine_band_count(&r->bands), engine_band_texels(&r->bands) * RESAMPLE_NS);
}

static kernel_texture_binding bind_level(const engine_surface *surface, ir_texture_target target, uint32_t slices,
                                         bool linear) {
    const engine_level *level = engine_image_level(surface->image, surface->level);
    kernel_filter filter = linear ? KERNEL_FILTER_LINEAR : KERNEL_FILTER_NEAREST;
    return (kernel_texture_binding){
        .texels = level->texels + surface->first_slice * level->slice_bytes,
        .layout = surface->layout,
        .target = target,
        .swizzle = {FORMAT_X, FORMAT_Y, FORMAT_Z, FORMAT_W},
        .samples = 1,
        .level_count = 1,
        .levels = {{0, level->width, level->height, slices, level->row_bytes, level->slice_bytes}},
        .sampler = {.wrap = {KERNEL_WRAP_CLAMP_TO_EDGE, KERNEL_WRAP_CLAMP_TO_EDGE, KERNEL_WRAP_CLAMP_TO_EDGE},
                    .mag_filter = filter,
                    .min_filter = filter},
    };
}

/* Makes each texel of the box the mean of two by two. `from` starts at the first four; `rows_apart` is what the next
 * row of them adds. */
static engine_conversion describe_halving(engine_rows to, engine_rows from, ptrdiff_t rows_apart) {
    from.sample_bytes = rows_apart ? from.row_bytes : 0; /* a single row is averaged with itself */
    from.row_bytes *= rows_apart;
    return (engine_conversion){to, from, .averaged_samples = 2, .averages_pairs = true};
}

/* Blits */

/* One direction of a blit, clipped: `count` texels from `first` on, whose centres fall at origin + n * step. */
typedef struct {
    uint32_t first, count;
    double origin, step;
} blit_axis;

typedef struct {
    double start, end;
} span;

/* GL 4.6 §18.3.1: clipping must not change the mapping. Texels whose centres miss the source are left alone. */
static blit_axis clip_axis(span to, span from, span writable, double source_size) {
    if (to.start == to.end || from.start == from.end)
        return (blit_axis){0};
    double step = (from.end - from.start) / (to.end - to.start);
    double source_starts = to.start - from.start / step;
    double source_ends = to.start + (source_size - from.start) / step;
    double first = ceil(fmin(source_starts, source_ends) - 0.5);
    double end = ceil(fmax(source_starts, source_ends) - 0.5);
    first = fmax(fmax(first, fmin(to.start, to.end)), writable.start);
    end = fmin(fmin(end, fmax(to.start, to.end)), writable.end);
    if (first >= end)
        return (blit_axis){0};
    return (blit_axis){(uint32_t)first, (uint32_t)(end - first), from.start + (first + 0.5 - to.start) * step, step};
}

static uint32_t sample_count(const engine_surface *surface) {
    return engine_image_describe(surface->image)->samples;
}

static bool averages_samples(const engine_blit_desc *blit) {
    return sample_count(&blit->from) > 1 && sample_count(&blit->to) != sample_count(&blit->from) &&
           !blit->first_sample_only && !format_is_integer(&blit->from.layout);
}

static bool moves_over_itself(const engine_blit_desc *blit, blit_axis x, blit_axis y) {
    const engine_surface *to = &blit->to, *from = &blit->from;
    bool is_one_picture = to->image == from->image && to->level == from->level && to->first_slice == from->first_slice;
    return is_one_picture && format_equal(&to->layout, &from->layout) && y.step == 1 &&
           fabs(floor(x.origin) - x.first) < x.count && fabs(floor(y.origin) - y.first) < y.count;
}

static void start_from_last_row(engine_rows *rows, uint32_t row_count) {
    rows->bytes = engine_row_at(rows, row_count - 1, 0, 0);
    rows->row_bytes = -rows->row_bytes;
}

static void blit_unscaled(engine_queue *queue, const engine_blit_desc *blit, blit_axis x, blit_axis y) {
    engine_box to_box = {x.first, y.first, 0, x.count, y.count, 1};
    engine_box from_corner = {(uint32_t)x.origin, (uint32_t)y.origin};
    if (blit->to.image == blit->from.image) /* or preparing the target might drop the source's flags */
        engine_expand_level(queue, blit->from.image, blit->from.level);
    engine_conversion conversion = {.to = engine_rows_to_overwrite(queue, &blit->to, to_box),
                                    .planes = sample_count(&blit->to)};
    engine_read_lazily(queue, &conversion, &blit->from, from_corner);
    if (y.step < 0)
        conversion.from.row_bytes = -conversion.from.row_bytes;
    conversion.overlaps = moves_over_itself(blit, x, y);
    if (conversion.overlaps && to_box.y > from_corner.y) {
        start_from_last_row(&conversion.to, y.count);
        start_from_last_row(&conversion.from, y.count);
    }
    conversion.averaged_samples = averages_samples(blit) ? sample_count(&blit->from) : 1;
    conversion.replicates = sample_count(&blit->from) != sample_count(&blit->to);
    engine_convert_between_images(queue, &conversion, blit->to.image, blit->from.image, to_box);
}

/* Whether every centre falls between two texels of the source, and the next one two further. */
static bool falls_between_pairs(blit_axis axis, uint32_t source_size) {
    double last = axis.origin + (axis.count - 1) * axis.step;
    return fabs(axis.step) == 2 && fmin(axis.origin, last) >= 1 && fmax(axis.origin, last) + 1 <= source_size;
}

static bool halves(const engine_blit_desc *blit, blit_axis x, blit_axis y) {
    const engine_level *from = engine_image_level(blit->from.image, blit->from.level);
    return blit->linear && x.step > 0 && falls_between_pairs(x, from->width) && falls_between_pairs(y, from->height) &&
           sample_count(&blit->from) == 1 && sample_count(&blit->to) == 1 &&
           kernel_can_average_pairs(&blit->from.layout) && !blit->to.layout.compression;
}

static void blit_halved(engine_queue *queue, const engine_blit_desc *blit, blit_axis x, blit_axis y) {
    engine_box to_box = {x.first, y.first, 0, x.count, y.count, 1};
    engine_box from_corner = {(uint32_t)x.origin - 1, (uint32_t)y.origin - 1};
    engine_rows from = engine_rows_to_read(queue, &blit->from, from_corner);
    engine_rows to = engine_rows_to_overwrite(queue, &blit->to, to_box);
    engine_conversion conversion = describe_halving(to, from, (ptrdiff_t)y.step);
    engine_convert_between_images(queue, &conversion, blit->to.image, blit->from.image, to_box);
}

static void blit_scaled(engine_queue *queue, const engine_blit_desc *blit, blit_axis x, blit_axis y) {
    engine_box to_box = {x.first, y.first, 0, x.count, y.count, 1};
    engine_rows from = engine_rows_to_read(queue, &blit->from, (engine_box){0});
    resampling r = {.to = engine_rows_to_overwrite(queue, &blit->to, to_box),
                    .bands = engine_cut_into_bands(x.count, y.count, 1, 1),
                    .origin = {x.origin, y.origin},
                    .step = {x.step, y.step}};
    bool is_stretched = fabs(x.step) != 1 || fabs(y.step) != 1;
    kernel_texture_binding source = bind_level(&blit->from, IR_TARGET_RECTANGLE, 1, blit->linear && is_stretched);
    for (uint32_t sample = 0; sample < sample_count(&blit->to); sample++) {
        queue_resampling(queue, &r, &source, blit->to.image, blit->from.image);
        r.to.bytes += r.to.sample_bytes;
        if (sample_count(&blit->from) == sample_count(&blit->to))
            source.texels += from.sample_bytes;
    }
}

static void blit_scaled_after_resolving(engine_queue *queue, engine_blit_desc blit, blit_axis x, blit_axis y) {
    const engine_level *level = engine_image_level(blit.from.image, blit.from.level);
    engine_image_desc desc = {blit.from.layout, level->width, level->height, .slices = 1, .levels = 1, .samples = 1};
    engine_blit_desc resolve = {.to = {engine_image_create(&desc), desc.layout}, .from = blit.from};
    if (!resolve.to.image) {
        engine_flag_out_of_memory(queue);
        return;
    }
    blit_unscaled(queue, &resolve, (blit_axis){0, level->width, 0.5, 1}, (blit_axis){0, level->height, 0.5, 1});
    blit.from = resolve.to;
    blit_scaled(queue, &blit, x, y);
    engine_image_unref(resolve.to.image);
}

void engine_blit(engine_queue *queue, const engine_blit_desc *blit) {
    const engine_level *to = engine_image_level(blit->to.image, blit->to.level);
    const engine_level *from = engine_image_level(blit->from.image, blit->from.level);
    util_rect writable = util_rect_intersect(blit->scissor, (util_rect){0, 0, (int32_t)to->width, (int32_t)to->height});
    blit_axis x = clip_axis((span){blit->to_rect.x0, blit->to_rect.x1}, (span){blit->from_rect.x0, blit->from_rect.x1},
                            (span){writable.x0, writable.x1}, from->width);
    blit_axis y = clip_axis((span){blit->to_rect.y0, blit->to_rect.y1}, (span){blit->from_rect.y0, blit->from_rect.y1},
                            (span){writable.y0, writable.y1}, from->height);
    if (!x.count || !y.count || !(blit->unconditional || engine_condition_passes(queue)))
        return;
    if (x.step == 1 && fabs(y.step) == 1)
        blit_unscaled(queue, blit, x, y);
    else if (halves(blit, x, y))
        blit_halved(queue, blit, x, y);
    else if (averages_samples(blit))
        blit_scaled_after_resolving(queue, *blit, x, y);
    else
        blit_scaled(queue, blit, x, y);
}

/* Mip chains */

static engine_box level_box(const engine_surface *surface, uint32_t layers) {
    const engine_level *level = engine_image_level(surface->image, surface->level);
    return (engine_box){0,
                        0,
                        0,
                        level->width,
                        level->height,
                        engine_image_describe(surface->image)->is_volume ? level->slices : layers};
}

static bool can_halve_level(const engine_surface *from) {
    const engine_level *level = engine_image_level(from->image, from->level);
    bool loses_slices = engine_image_describe(from->image)->is_volume && level->slices > 1;
    return level->width % 2 == 0 && (level->height % 2 == 0 || level->height == 1) && !loses_slices &&
           kernel_can_average_pairs(&from->layout);
}

static void halve_level(engine_queue *queue, const engine_surface *from, uint32_t layers) {
    engine_surface to = *from;
    to.level++;
    engine_box box = level_box(&to, layers), from_box = level_box(from, layers);
    engine_rows from_rows = engine_rows_to_read(queue, from, from_box);
    engine_rows to_rows = engine_rows_to_overwrite(queue, &to, box);
    engine_conversion conversion = describe_halving(to_rows, from_rows, from_box.height > 1 ? 2 : 0);
    engine_convert_between_images(queue, &conversion, to.image, from->image, box);
}

/* A linear filter at the centre of each new texel is a box filter too, along each axis whose size is even. */
static void resample_level(engine_queue *queue, const engine_surface *from, uint32_t layers) {
    bool is_volume = engine_image_describe(from->image)->is_volume;
    engine_surface to = *from;
    to.level++;
    engine_box box = level_box(&to, layers);
    engine_expand_level(queue, from->image, from->level);
    resampling r = {.to = engine_rows_to_overwrite(queue, &to, box),
                    .bands = engine_cut_into_bands(box.width, box.height, box.slices, 1),
                    .origin = {0.5 / box.width, 0.5 / box.height, is_volume ? 0.5 / box.slices : 0},
                    .step = {1.0 / box.width, 1.0 / box.height, is_volume ? 1.0 / box.slices : 1}};
    kernel_texture_binding source =
        bind_level(from, is_volume ? IR_TARGET_3D : IR_TARGET_2D_ARRAY, level_box(from, layers).slices, true);
    queue_resampling(queue, &r, &source, to.image, from->image);
}

/* The whole chain is filtered before any of it is encoded, so that the errors do not add up. */
static void generate_compressed_levels(engine_queue *queue, const engine_surface *base, uint32_t last_level,
                                       uint32_t slices) {
    engine_box box = level_box(base, slices);
    engine_image_desc desc = {format_decoded_layout(&base->layout),
                              box.width,
                              box.height,
                              box.slices,
                              engine_image_describe(base->image)->is_volume,
                              last_level - base->level + 1,
                              1};
    engine_surface texels = {engine_image_create(&desc), desc.layout}, blocks = *base;
    if (!texels.image) {
        engine_flag_out_of_memory(queue);
        return;
    }
    engine_convert_image(queue, &texels, &blocks, box);
    engine_generate_mipmaps(queue, &texels, desc.levels - 1, slices);
    while (++texels.level < desc.levels) {
        blocks.level++;
        engine_convert_image(queue, &blocks, &texels, level_box(&blocks, slices));
    }
    engine_image_unref(texels.image);
}

void engine_generate_mipmaps(engine_queue *queue, const engine_surface *base, uint32_t last_level, uint32_t slices) {
    /* Reading is bounded too: a chain that is larger than memory could take hours. */
    const engine_level *level = engine_image_level(base->image, base->level);
    if (!engine_may_commit(queue, level->slice_bytes * slices))
        return;
    if (base->layout.compression) {
        generate_compressed_levels(queue, base, last_level, slices);
        return;
    }
    for (engine_surface from = *base; from.level < last_level; from.level++)
        (can_halve_level(&from) ? halve_level : resample_level)(queue, &from, slices);
}
