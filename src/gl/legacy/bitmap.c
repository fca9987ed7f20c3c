#include "gl/legacy/bitmap.h"

#include "gl/dispatch.h"
#include "gl/legacy/immediate.h"
#include "gl/legacy/pixel_quads.h"

#include <math.h>
#include <stdlib.h>

enum { BATCH_QUADS = 256, BATCH_ROWS = 4096 };

struct gl_bitmaps {
    gl_raster_position raster; /* as it was for the first */
    uint32_t row_count;
    uint32_t rows[BATCH_ROWS];
    gl_pixel_quad quads[BATCH_QUADS];
    gl_pixel_corner corners[4 * BATCH_QUADS];
    uint32_t *unpacked;
    size_t unpacked_bytes;
};

typedef struct {
    GLsizei width, height;
    float origin[2], move[2];
} bitmap_shape;

static uint64_t reverse_each_byte(uint64_t bits) {
    bits = (bits & 0x0f0f0f0f0f) << 4 | (bits >> 4 & 0x0f0f0f0f0f);
    bits = (bits & 0x3333333333) << 2 | (bits >> 2 & 0x3333333333);
    return (bits & 0x5555555555) << 1 | (bits >> 1 & 0x5555555555);
}

static void unpack_strip(const gl_client_pixels *bitmap, uint32_t x, uint32_t *words) {
    uint32_t width = UTIL_MIN(bitmap->width - x, GL_BITS_PER_STRIP);
    size_t byte_count = util_div_up(bitmap->first_bit + width, 8);
    const uint8_t *row = bitmap->first + x / 8;
    for (uint32_t y = 0; y < bitmap->height; y++, row += bitmap->row_bytes) {
        uint64_t bits = 0;
        for (size_t i = 0; i < byte_count; i++)
            bits |= (uint64_t)row[i] << 8 * i;
        words[y] = (uint32_t)((bitmap->lsb_first ? bits : reverse_each_byte(bits)) >> bitmap->first_bit);
    }
}

bool gl_unpack_bits(gl_call *call, GLsizei width, GLsizei height, const GLubyte *pointer, uint32_t *words) {
    static const gl_pixel_layout one_bit_each = {.kind = GL_PIXELS_COLOR_INDEX, .element_bytes = 1};
    gl_client_pixels pixels;
    gl_pixel_request request = {GL_UNPACKING, 2, {width, height, 1}, pointer};
    if (!gl_locate_pixels(call, &one_bit_each, &request, &pixels) || !pixels.width)
        return false;
    if (pixels.buffer) /* what is saved up may write to it */
        gl_immediate_flush(call->ctx);
    gl_client_pixels mapped = gl_map_pixels(call->ctx, &pixels, GL_UNPACKING);
    for (uint32_t x = 0; x < mapped.width; x += GL_BITS_PER_STRIP, words += height)
        unpack_strip(&mapped, x, words);
    gl_unmap_pixels(&pixels);
    return true;
}

static struct gl_bitmaps *find_batch(gl_call *call) {
    gl_legacy_state *legacy = &call->ctx->legacy;
    if (!legacy->bitmaps && !(legacy->bitmaps = calloc(1, sizeof *legacy->bitmaps)))
        gl_reject_memory(call);
    return legacy->bitmaps;
}

void gl_bitmaps_destroy(gl_context *ctx) {
    if (ctx->legacy.bitmaps)
        free(ctx->legacy.bitmaps->unpacked);
    free(ctx->legacy.bitmaps);
}

static void draw_batch(gl_call *call, struct gl_bitmaps *batch, uint32_t count) {
    engine_buffer *rows = engine_buffer_create(batch->row_count * sizeof *batch->rows, batch->rows);
    if (!rows) {
        gl_reject_memory(call);
        return;
    }
    for (size_t i = 0; i < count; i++)
        gl_place_pixel_quad(&call->ctx->engine.framebuffer, &batch->quads[i], &batch->corners[4 * i]);
    engine_texture texture = {.buffer = {rows, 0, SIZE_MAX},
                              .target = IR_TARGET_BUFFER,
                              .layout = format_array_layout(FORMAT_UINT, 32, 1),
                              .swizzle = {FORMAT_X, FORMAT_Y, FORMAT_Z, FORMAT_W}};
    gl_draw_pixel_quads(call, &(gl_pixel_quads){GL_RECTANGLE_BITMAP, batch->corners, count, &batch->raster, {texture}});
    engine_buffer_unref(rows);
}

void gl_bitmaps_flush(gl_context *ctx) {
    gl_call call = {ctx, "glBitmap"};
    uint32_t count = ctx->legacy.saved_bitmaps;
    ctx->legacy.saved_bitmaps = 0;
    if (gl_prepare_pixel_rectangle(&call))
        draw_batch(&call, ctx->legacy.bitmaps, count);
}

static bool can_join(const gl_context *ctx, const struct gl_bitmaps *batch, uint32_t row_count) {
    const gl_raster_position *raster = &ctx->legacy.raster;
    bool is_alike = gl_same_bits(raster->secondary_color, batch->raster.secondary_color);
    for (int unit = 0; unit < GL_LIMIT_TEXTURE_COORDS; unit++)
        is_alike &= gl_same_bits(raster->tex_coords[unit], batch->raster.tex_coords[unit]);
    return is_alike && ctx->legacy.saved_bitmaps < BATCH_QUADS && batch->row_count + row_count <= BATCH_ROWS;
}

/* Half of a letter's box is blank. False if all of it is. */
static bool trim_margins(util_rect *window, uint32_t *first_bit, const uint32_t **rows) {
    uint32_t columns = 0;
    for (int32_t y = 0; y < window->y1 - window->y0; y++)
        columns |= (*rows)[y];
    columns = columns >> *first_bit & UINT32_MAX >> (GL_BITS_PER_STRIP - (window->x1 - window->x0));
    if (!columns)
        return false;
    window->x1 = window->x0 + 1 + (int32_t)util_log2(columns);
    window->x0 += __builtin_ctz(columns);
    *first_bit += __builtin_ctz(columns);
    for (; !**rows; ++*rows)
        window->y0++;
    while (!(*rows)[window->y1 - window->y0 - 1])
        window->y1--;
    return true;
}

/* `rows` are those of `window`, whose left edge is bit `first_bit`. */
static void add_quad(gl_context *ctx, util_rect window, uint32_t first_bit, const uint32_t *rows) {
    struct gl_bitmaps *batch = ctx->legacy.bitmaps;
    const gl_raster_position *raster = &ctx->legacy.raster;
    if (!trim_margins(&window, &first_bit, &rows))
        return;
    uint32_t width = window.x1 - window.x0, height = window.y1 - window.y0;
    if (ctx->legacy.saved_bitmaps && !can_join(ctx, batch, height))
        gl_immediate_flush(ctx);
    if (!ctx->legacy.saved_bitmaps) {
        batch->raster = *raster;
        batch->row_count = 0;
    }
    uint32_t first_row = batch->row_count;
    memcpy(batch->rows + first_row, rows, height * sizeof *rows);
    batch->row_count += height;
    batch->quads[ctx->legacy.saved_bitmaps++] = (gl_pixel_quad){
        .window = window,
        .pixels = {(float)first_bit, (float)first_row, (float)(first_bit + width), (float)batch->row_count},
        .color = raster->color,
        .depth = raster->window[2],
        .distance = raster->distance,
    };
    ctx->gate |= GL_GATE_BATCH;
}

static void add_bitmap(gl_context *ctx, const bitmap_shape *shape, const uint32_t *words) {
    /* Whole positions come out of the transformations a rounding error short. */
    double left = floor(ctx->legacy.raster.window[0] - shape->origin[0] + 0x1p-10);
    double bottom = floor(ctx->legacy.raster.window[1] - shape->origin[1] + 0x1p-10);
    int64_t width = ctx->engine.framebuffer.width, height = ctx->engine.framebuffer.height;
    if (!(left > -shape->width && left < (double)width && bottom > -shape->height && bottom < (double)height))
        return;
    int64_t x = (int64_t)left, y = (int64_t)bottom;
    int32_t right = (int32_t)UTIL_MIN(x + shape->width, width), top = (int32_t)UTIL_MIN(y + shape->height, height);
    for (; x < right; x += GL_BITS_PER_STRIP, words += shape->height) {
        int32_t x0 = (int32_t)UTIL_MAX(x, 0), x1 = (int32_t)UTIL_MIN(x + GL_BITS_PER_STRIP, right);
        for (int32_t y0 = (int32_t)UTIL_MAX(y, 0); x0 < x1 && y0 < top; y0 += BATCH_ROWS)
            add_quad(ctx, (util_rect){x0, y0, x1, UTIL_MIN(y0 + BATCH_ROWS, top)}, (uint32_t)(x0 - x),
                     words + (y0 - y));
    }
}

static bool validate_shape(gl_call *call, const bitmap_shape *shape) {
    return gl_validate_not_negative(call, "width", shape->width) &&
           gl_validate_not_negative(call, "height", shape->height);
}

/* `words` is NULL for a bitmap with no pixels. While others are saved up, the state is known to be as it was. */
static void draw_bitmap(gl_call *call, const bitmap_shape *shape, const uint32_t *words) {
    gl_context *ctx = call->ctx;
    gl_raster_position *raster = &ctx->legacy.raster;
    if (!ctx->legacy.saved_bitmaps) {
        gl_immediate_flush(ctx);
        if (!find_batch(call) || !gl_prepare_pixel_rectangle(call))
            return;
    }
    if (!raster->valid)
        return;
    if (!gl_intercept_pixels(ctx, GL_BITMAP_TOKEN) && words)
        add_bitmap(ctx, shape, words);
    raster->window += (gl_vec4){shape->move[0], shape->move[1]};
}

static size_t count_words(const bitmap_shape *shape) {
    return util_div_up(UTIL_MAX(shape->width, 0), GL_BITS_PER_STRIP) * (size_t)UTIL_MAX(shape->height, 0);
}

/* `*words` becomes NULL if there are no pixels. False after an error. */
static bool unpack(gl_call *call, const bitmap_shape *shape, const GLubyte *pointer, const uint32_t **words) {
    *words = NULL;
    if (!count_words(shape) || (!pointer && !call->ctx->buffers.pixel_unpack))
        return true;
    struct gl_bitmaps *batch = find_batch(call);
    if (!batch)
        return false;
    if (!gl_reserve(&batch->unpacked, &batch->unpacked_bytes, count_words(shape), sizeof **words))
        return gl_reject_memory(call);
    *words = batch->unpacked;
    return gl_unpack_bits(call, shape->width, shape->height, pointer, batch->unpacked);
}

void gl_api_Bitmap(gl_call *call, GLsizei width, GLsizei height, GLfloat xorig, GLfloat yorig, GLfloat xmove,
                   GLfloat ymove, const GLubyte *bitmap) {
    bitmap_shape shape = {width, height, {xorig, yorig}, {xmove, ymove}};
    const uint32_t *words;
    if (validate_shape(call, &shape) && unpack(call, &shape, bitmap, &words))
        draw_bitmap(call, &shape, words);
}

static void replay_bitmap(gl_call *call, const void *shape, const void *words) {
    if (gl_admit(call, GL_GATE_BEGIN) && validate_shape(call, shape))
        draw_bitmap(call, shape, words);
}

void gl_save_Bitmap(gl_call *call, GLsizei width, GLsizei height, GLfloat xorig, GLfloat yorig, GLfloat xmove,
                    GLfloat ymove, const GLubyte *bitmap) {
    bitmap_shape shape = {width, height, {xorig, yorig}, {xmove, ymove}};
    const uint32_t *words;
    if (unpack(call, &shape, bitmap, &words))
        gl_list_record(call, replay_bitmap, &shape, sizeof shape, words, count_words(&shape) * sizeof *words);
}
