#include "engine/transfer.h"

#include "engine/transfer_mirror.h"
#include "format/compression.h"
#include "support/test.h"

#include <GL/gl.h>
#include <GL/glext.h>
#include <math.h>
#include <stdlib.h>

static const util_rect EVERYWHERE = {INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX};

static engine_surface create_surface(GLenum format, uint32_t width, uint32_t height, uint32_t levels,
                                     uint32_t samples) {
    engine_image_desc desc = {format_find(format)->layout, width, height, 1, false, levels, samples};
    return (engine_surface){engine_image_create(&desc), desc.layout};
}

static engine_pixels pixels_at(void *pointer, format_layout layout, uint32_t width) {
    return (engine_pixels){.pointer = pointer, .layout = layout, .row_bytes = (ptrdiff_t)width * layout.size_bytes};
}

static engine_box box_of(uint32_t width, uint32_t height) {
    return (engine_box){.width = width, .height = height, .slices = 1};
}

static void write_all(engine_queue *queue, engine_surface surface, void *texels, uint32_t width, uint32_t height) {
    engine_pixels pixels = pixels_at(texels, surface.layout, width);
    engine_write_image(queue, &surface, box_of(width, height), &pixels);
}

static void read_all(engine_queue *queue, engine_surface surface, void *texels, uint32_t width, uint32_t height) {
    engine_pixels pixels = pixels_at(texels, surface.layout, width);
    engine_read_image(queue, &pixels, &surface, box_of(width, height));
}

static format_layout random_array_layout(uint64_t *seed, format_encoding encoding, uint32_t bits) {
    uint32_t count = 1 + test_random(seed) % 4;
    format_layout layout = format_array_layout(encoding, bits, count);
    if (count >= 3 && test_random(seed) % 2) {
        layout.swizzle[0] = FORMAT_Z;
        layout.swizzle[2] = FORMAT_X;
    }
    layout.swap_bytes = bits > 8 && test_random(seed) % 2 ? bits / 8 : 0;
    return layout;
}

/* Going through floats takes a kernel each way; going directly only moves bytes. Rows are allocated to the byte. */
TEST(transfers_give_the_same_bytes_by_shuffling_as_by_kernels_at_any_width) {
    uint64_t seed = 1;
    for (int round = 0; round < 300; round++) {
        uint32_t width = 1 + test_random(&seed) % 40, bits = 8 << test_random(&seed) % 2;
        format_layout from = random_array_layout(&seed, FORMAT_UNORM, bits);
        format_layout to = random_array_layout(&seed, FORMAT_UNORM, bits);
        size_t from_bytes = (size_t)width * from.size_bytes, to_bytes = (size_t)width * to.size_bytes;
        uint8_t *source = malloc(from_bytes), direct[8 * 41], indirect[8 * 41];
        for (size_t i = 0; i < from_bytes; i++)
            source[i] = (uint8_t)test_random(&seed);
        memset(direct, 0x5a, sizeof direct);
        memset(indirect, 0x5a, sizeof indirect);
        float floats[40][4];
        engine_pixels start = pixels_at(source, from, width), first = pixels_at(direct, to, width);
        engine_pixels middle = pixels_at(floats, format_array_layout(FORMAT_FLOAT, 32, 4), width);
        engine_pixels second = pixels_at(indirect, to, width);
        assert_true(engine_convert_pixels(&first, &start, width, 1, 1));
        assert_true(engine_convert_pixels(&middle, &start, width, 1, 1));
        assert_true(engine_convert_pixels(&second, &middle, width, 1, 1));
        assert_memory_equal(direct, indirect, sizeof direct);
        assert_int_equal(direct[to_bytes], 0x5a);
        free(source);
    }
}

TEST(transfers_of_depth_leave_the_stencil_bits_alone) {
    engine_queue *queue = engine_queue_create();
    engine_surface depth = create_surface(GL_DEPTH_COMPONENT24, 19, 1, 1, 1);
    uint32_t stored[19], packed[19];
    for (uint32_t i = 0; i < 19; i++) {
        stored[i] = 0xffffff - i * 777777;
        packed[i] = 0xffffff00 | i;
    }
    write_all(queue, depth, stored, 19, 1);
    engine_pixels to = pixels_at(packed, depth.layout, 19);
    to.layout.shift[0] = 8;
    to.keep_other_bits = true;
    engine_read_image(queue, &to, &depth, box_of(19, 1));
    for (uint32_t i = 0; i < 19; i++)
        assert_int_equal(packed[i], stored[i] << 8 | i);
    engine_image_unref(depth.image);
    engine_queue_destroy(queue);
}

TEST(transfers_see_whole_partial_and_masked_clears_in_order) {
    enum { WIDTH = 150, HEIGHT = 70 };
    static uint32_t expected[HEIGHT][WIDTH], actual[HEIGHT][WIDTH];
    engine_queue *queue = engine_queue_create();
    engine_surface surface = create_surface(GL_RGBA8UI, WIDTH, HEIGHT, 1, 1);
    uint64_t seed = 1;
    for (int round = 0; round < 60; round++) {
        engine_box box = box_of(WIDTH, HEIGHT);
        if (test_random(&seed) % 3) {
            box.x = test_random(&seed) % WIDTH;
            box.y = test_random(&seed) % HEIGHT;
            box.width = 1 + test_random(&seed) % (WIDTH - box.x);
            box.height = 1 + test_random(&seed) % (HEIGHT - box.y);
        }
        uint32_t word = test_random(&seed), written = 0;
        engine_clear_value value = {.channel_mask = round % 2 ? 0xf : word % 16, .bit_mask = round % 5 ? ~0u : 0x3c};
        for (uint32_t c = 0; c < 4; c++) {
            value.value.u[c] = word >> 8 * c & 0xff;
            written |= (value.channel_mask >> c & 1) * (value.bit_mask & 0xff) << 8 * c;
        }
        engine_clear(queue, &surface, box, &value);
        for (uint32_t y = box.y; y < box.y + box.height; y++)
            for (uint32_t x = box.x; x < box.x + box.width; x++)
                expected[y][x] = (expected[y][x] & ~written) | (word & written);
        if (round % 3 == 2) {
            read_all(queue, surface, actual, WIDTH, HEIGHT);
            assert_memory_equal(actual, expected, sizeof actual);
        }
    }
    engine_image_unref(surface.image);
    engine_queue_destroy(queue);
}

/* The source texel under a target texel's centre: -1 for none, and -2 if the centre lies on a boundary. */
static int blit_source(int to, int to0, int to1, int from0, int from1, int size) {
    if (to < UTIL_MIN(to0, to1) || to >= UTIL_MAX(to0, to1) || from0 == from1)
        return -1;
    double position = from0 + (to + 0.5 - to0) * (from1 - from0) / (to1 - to0);
    if (fabs(position - round(position)) < 1e-4)
        return -2;
    return position < 0 || position > size ? -1 : (int)position;
}

static util_rect random_rect(uint64_t *seed, int size) {
    int32_t values[4];
    for (uint32_t i = 0; i < 4; i++)
        values[i] = (int32_t)(test_random(seed) % (size + 20)) - 10;
    return (util_rect){values[0], values[1], values[2], values[3]};
}

TEST(transfers_by_blit_keep_their_mapping_when_flipped_scaled_and_clipped) {
    enum { SIZE = 37 };
    static uint16_t source[SIZE][SIZE], zeros[SIZE][SIZE], result[SIZE][SIZE];
    for (int i = 0; i < SIZE * SIZE; i++)
        source[i / SIZE][i % SIZE] = (uint16_t)(1 + i);
    engine_queue *queue = engine_queue_create();
    engine_blit_desc blit = {create_surface(GL_R16, SIZE, SIZE, 1, 1), create_surface(GL_R16, SIZE, SIZE, 1, 1)};
    write_all(queue, blit.from, source, SIZE, SIZE);
    uint64_t seed = 1;
    for (int round = 0; round < 200; round++) {
        util_rect to = random_rect(&seed, SIZE), from = random_rect(&seed, SIZE);
        if (round % 2)
            from = (util_rect){to.x0 + 3, round % 4 == 1 ? to.y0 : to.y1, to.x1 + 3, round % 4 == 1 ? to.y1 : to.y0};
        blit.to_rect = to;
        blit.from_rect = from;
        blit.scissor = (util_rect){2, -5, 100, SIZE - 3};
        write_all(queue, blit.to, zeros, SIZE, SIZE);
        engine_blit(queue, &blit);
        read_all(queue, blit.to, result, SIZE, SIZE);
        for (int i = 0; i < SIZE * SIZE; i++) {
            int x = i % SIZE, y = i / SIZE;
            int u = x < 2 ? -1 : blit_source(x, to.x0, to.x1, from.x0, from.x1, SIZE);
            int v = y >= SIZE - 3 ? -1 : blit_source(y, to.y0, to.y1, from.y0, from.y1, SIZE);
            if (u != -2 && v != -2)
                assert_int_equal(result[y][x], u < 0 || v < 0 ? 0 : source[v][u]);
        }
    }
    engine_image_unref(blit.to.image);
    engine_image_unref(blit.from.image);
    engine_queue_destroy(queue);
}

TEST(transfers_through_a_multisampled_image_and_back_change_nothing) {
    enum { WIDTH = 21, HEIGHT = 3 };
    uint32_t source[HEIGHT][WIDTH], result[HEIGHT][WIDTH];
    uint64_t seed = 1;
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        source[i / WIDTH][i % WIDTH] = test_random(&seed);
    engine_queue *queue = engine_queue_create();
    for (uint32_t round = 0; round < 6; round++) {
        GLenum format = round < 3 ? GL_RGBA8 : GL_RGB10_A2;
        engine_surface plain = create_surface(format, WIDTH, HEIGHT, 1, 1);
        engine_surface sampled = create_surface(format, WIDTH, HEIGHT, 1, 2 << round % 3);
        util_rect whole = {0, 0, WIDTH, HEIGHT}, mirrored = {WIDTH, 0, 0, HEIGHT};
        write_all(queue, plain, source, WIDTH, HEIGHT);
        engine_blit(queue, &(engine_blit_desc){sampled, plain, whole, round % 2 ? mirrored : whole, EVERYWHERE});
        engine_clear(queue, &plain, box_of(WIDTH, HEIGHT), &(engine_clear_value){.channel_mask = 0xf, ~0u});
        engine_blit(queue, &(engine_blit_desc){plain, sampled, whole, round % 2 ? mirrored : whole, EVERYWHERE});
        read_all(queue, plain, result, WIDTH, HEIGHT);
        assert_memory_equal(result, source, sizeof source);
        engine_image_unref(plain.image);
        engine_image_unref(sampled.image);
    }
    engine_queue_destroy(queue);
}

TEST(transfers_make_each_mip_level_the_mean_of_four_texels) {
    enum { SIZE = 64 };
    uint8_t above[SIZE * SIZE], below[SIZE * SIZE];
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof above; i++)
        above[i] = (uint8_t)test_random(&seed);
    engine_queue *queue = engine_queue_create();
    engine_surface surface = create_surface(GL_R8, SIZE, SIZE, 7, 1);
    write_all(queue, surface, above, SIZE, SIZE);
    engine_generate_mipmaps(queue, &surface, 6, 1);
    for (size_t size = SIZE / 2; size; size /= 2) {
        surface.level++;
        read_all(queue, surface, below, size, size);
        for (size_t i = 0; i < size * size; i++) {
            const uint8_t *four = &above[i / size * 4 * size + i % size * 2];
            assert_in_range(4 * below[i] + 2 - (four[0] + four[1] + four[2 * size] + four[2 * size + 1]), 0, 4);
        }
        memcpy(above, below, size * size);
    }
    engine_image_unref(surface.image);
    engine_queue_destroy(queue);
}

static void read_floats(engine_queue *queue, engine_surface surface, float *values, uint32_t width, uint32_t height) {
    engine_pixels pixels = pixels_at(values, format_array_layout(FORMAT_FLOAT, 32, 4), width);
    engine_read_image(queue, &pixels, &surface, box_of(width, height));
}

static void write_random_fractions(engine_queue *queue, engine_surface surface, uint32_t width, uint32_t height) {
    uint64_t seed = width;
    size_t count = (size_t)4 * width * height;
    uint8_t *bytes = malloc(count);
    for (size_t i = 0; i < count; i++)
        bytes[i] = (uint8_t)test_random(&seed);
    engine_pixels pixels = pixels_at(bytes, format_array_layout(FORMAT_UNORM, 8, 4), width);
    engine_write_image(queue, &surface, box_of(width, height), &pixels);
    free(bytes);
}

TEST(transfers_halve_texels_of_every_size_to_their_mean) {
    enum { WIDTH = 76, HEIGHT = 2 }; /* the rows end raggedly, and the second level has only one */
    static const struct {
        GLenum format;
        float tolerance;
    } cases[] = {{GL_R8, 0.002f},    {GL_RG8, 0.002f},           {GL_RGB8, 0.002f},      {GL_RGB565, 0.017f},
                 {GL_R16F, 0.0003f}, {GL_SRGB8_ALPHA8, 0.0055f}, {GL_RG8_SNORM, 0.004f}, {GL_RGB16, 1e-5f},
                 {GL_RG32F, 1e-6f},  {GL_RGBA16F, 0.0003f},      {GL_RGB32F, 1e-6f},     {GL_RGBA32F, 1e-6f}};
    float above[WIDTH * HEIGHT][4], below[WIDTH][4];
    engine_queue *queue = engine_queue_create();
    for (size_t n = 0; n < UTIL_COUNT(cases); n++) {
        uint32_t width = n % 2 ? WIDTH : 12;
        engine_surface surface = create_surface(cases[n].format, width, HEIGHT, 3, 1);
        write_random_fractions(queue, surface, width, HEIGHT);
        engine_generate_mipmaps(queue, &surface, 2, 1);
        for (uint32_t height = HEIGHT; height; height--, width /= 2) {
            read_floats(queue, surface, above[0], width, height);
            surface.level++;
            read_floats(queue, surface, below[0], width / 2, 1);
            for (size_t i = 0; i < (size_t)2 * width; i++) {
                size_t left = i / 4 * 2, upper_left = left + (size_t)(height - 1) * width, c = i % 4;
                float sum = above[left][c] + above[left + 1][c] + above[upper_left][c] + above[upper_left + 1][c];
                assert_true(fabsf(below[i / 4][c] - sum / 4) <= cases[n].tolerance);
            }
        }
        engine_image_unref(surface.image);
    }
    engine_queue_destroy(queue);
}

TEST(transfers_halve_a_flat_srgb_colour_to_itself) {
    enum { CODES = 256 };
    uint32_t above[2][2 * CODES], below[CODES];
    for (uint32_t x = 0; x < 2 * CODES; x++)
        above[0][x] = above[1][x] = x / 2 * 0x01010101 ^ 0x3000ff00;
    engine_queue *queue = engine_queue_create();
    engine_surface surface = create_surface(GL_SRGB8_ALPHA8, 2 * CODES, 2, 2, 1);
    write_all(queue, surface, above, 2 * CODES, 2);
    engine_generate_mipmaps(queue, &surface, 1, 1);
    surface.level++;
    read_all(queue, surface, below, CODES, 1);
    for (size_t x = 0; x < CODES; x++)
        assert_int_equal(below[x], above[0][2 * x]);
    engine_image_unref(surface.image);
    engine_queue_destroy(queue);
}

/* Some sources pass an edge, where the filter repeats the last texel. */
TEST(transfers_by_a_linear_blit_to_half_the_size_average_four_texels) {
    enum { SIZE = 40, HALF = SIZE / 2 };
    float source[SIZE][SIZE][4], result[HALF][HALF][4];
    engine_queue *queue = engine_queue_create();
    engine_blit_desc blit = {create_surface(GL_RGBA16, HALF, HALF, 1, 1), create_surface(GL_RGBA32F, SIZE, SIZE, 1, 1),
                             .scissor = EVERYWHERE, .linear = true};
    write_random_fractions(queue, blit.from, SIZE, SIZE);
    read_floats(queue, blit.from, source[0][0], SIZE, SIZE);
    for (int round = 0; round < 8; round++) {
        int left = round % 4 - 1, flips = round / 4;
        blit.to_rect = (util_rect){0, flips ? HALF : 0, HALF - 1, flips ? 0 : HALF};
        blit.from_rect = (util_rect){left, 0, left + SIZE - 2, SIZE};
        engine_blit(queue, &blit);
        read_floats(queue, blit.to, result[0][0], HALF, HALF);
        for (int i = 0; i < HALF * (HALF - 1); i++) {
            int x = i / HALF, y = i % HALF, v = 2 * (flips ? HALF - 1 - y : y);
            int u0 = UTIL_MAX(left + 2 * x, 0), u1 = left + 2 * x + 1;
            float sum = source[v][u0][1] + source[v][u1][1] + source[v + 1][u0][1] + source[v + 1][u1][1];
            assert_true(fabsf(result[y][x][1] - sum / 4) < 1e-4f);
        }
    }
    engine_image_unref(blit.to.image);
    engine_image_unref(blit.from.image);
    engine_queue_destroy(queue);
}

static int random_below(uint64_t *seed, int limit) {
    return (int)(test_random(seed) % (uint32_t)limit);
}

TEST(transfers_write_patches_and_move_them_over_themselves_exactly) {
    enum { SIZE = 320, MARGIN = 4 };
    static uint8_t expected[SIZE][SIZE], before[SIZE][SIZE], noise[SIZE * SIZE + 1];
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof noise; i++)
        noise[i] = (uint8_t)test_random(&seed);
    engine_queue *queue = engine_queue_create();
    engine_surface surface = create_surface(GL_R8, SIZE, SIZE, 1, 1);
    engine_clear(queue, &surface, box_of(SIZE, SIZE), &(engine_clear_value){.channel_mask = 0xf, ~0u});
    engine_finish(queue);
    for (int round = 1; round <= 48; round++) {
        int side = round <= 40 ? round : SIZE - 3 * MARGIN;
        int x = MARGIN + random_below(&seed, MARGIN), y = MARGIN + random_below(&seed, MARGIN);
        engine_pixels patch = pixels_at(noise + round, surface.layout, side + round % 2);
        engine_write_image(queue, &surface, (engine_box){x, y, 0, side, side, 1}, &patch);
        for (int row = 0; row < side; row++)
            memcpy(&expected[y + row][x], noise + round + row * patch.row_bytes, side);

        int to_x = x + random_below(&seed, 5) - 2, to_y = y + random_below(&seed, 5) - 2;
        util_rect to = {to_x, to_y, to_x + side, to_y + side}, from = {x, y, x + side, y + side};
        engine_blit(queue, &(engine_blit_desc){surface, surface, to, from, EVERYWHERE});
        memcpy(before, expected, sizeof before);
        for (int row = 0; row < side; row++)
            memcpy(&expected[to_y + row][to_x], &before[y + row][x], side);
        read_all(queue, surface, before, SIZE, SIZE);
        assert_memory_equal(before, expected, sizeof expected);
    }
    engine_image_unref(surface.image);
    engine_queue_destroy(queue);
}

enum { MODEL_SIZE = 256 };

typedef struct {
    engine_surface surface;
    uint8_t texels[MODEL_SIZE][MODEL_SIZE];
} modelled_image;

static void run_random_transfer(engine_queue *queue, modelled_image *to, const modelled_image *from,
                                engine_buffer_range buffer, uint64_t *seed) {
    static uint8_t found[MODEL_SIZE][MODEL_SIZE];
    uint32_t side = MODEL_SIZE >> random_below(seed, 4), x = random_below(seed, (int)(MODEL_SIZE - side + 1));
    engine_box box = {x, 0, 0, side, side, 1};
    engine_pixels in_buffer = {buffer.buffer, NULL, to->surface.layout, MODEL_SIZE};
    engine_pixels in_memory = pixels_at(found, to->surface.layout, MODEL_SIZE);
    int command = random_below(seed, 4), value = random_below(seed, 256);
    if (command == 0) {
        engine_clear(queue, &to->surface, box, &(engine_clear_value){{.u = {value}}, 0xf, ~0u});
    } else if (command == 1) {
        engine_copy_image(queue, &to->surface, box, &from->surface, box_of(side, side));
    } else if (command == 2) {
        engine_read_image(queue, &in_buffer, &from->surface, box_of(side, side));
        engine_write_image(queue, &to->surface, box, &in_buffer);
    } else {
        engine_read_image(queue, &in_memory, &to->surface, box);
    }
    for (uint32_t y = 0; y < side; y++) {
        if (command == 0)
            memset(&to->texels[y][x], value, side);
        else if (command < 3)
            memcpy(&to->texels[y][x], from->texels[y], side);
        else
            assert_memory_equal(found[y], &to->texels[y][x], side);
    }
}

/* The large ones are queued, and the small ones done at once wherever nothing queued is in their way. */
TEST(transfers_large_and_small_take_effect_in_order) {
    static modelled_image images[3];
    engine_queue *queue = engine_queue_create();
    engine_buffer_range buffer = {engine_buffer_create(sizeof images[0].texels, NULL)};
    for (int i = 0; i < 3; i++)
        images[i].surface = create_surface(GL_R8UI, MODEL_SIZE, MODEL_SIZE, 1, 1);
    uint64_t seed = 1;
    for (int round = 0; round < 1000; round++) {
        int to = random_below(&seed, 3), from = (to + 1 + random_below(&seed, 2)) % 3;
        run_random_transfer(queue, &images[to], &images[from], buffer, &seed);
    }
    for (int i = 0; i < 3; i++)
        engine_image_unref(images[i].surface.image);
    engine_buffer_unref(buffer.buffer);
    engine_queue_destroy(queue);
}

TEST(transfers_widen_depth_to_within_one_step_of_32_bits) {
    enum { COUNT = 50 };
    uint32_t codes[COUNT], wide[COUNT];
    uint64_t seed = 1;
    for (uint32_t bits = 16; bits <= 24; bits += 8) {
        uint32_t largest = (1u << bits) - 1;
        format_layout stored = format_find(bits == 16 ? GL_DEPTH_COMPONENT16 : GL_DEPTH_COMPONENT24)->layout;
        uint8_t texels[COUNT * 4];
        for (size_t i = 0; i < COUNT; i++) {
            codes[i] = i < 2 ? i * largest : test_random(&seed) & largest;
            memcpy(texels + i * stored.size_bytes, &codes[i], stored.size_bytes);
        }
        engine_pixels from = pixels_at(texels, stored, COUNT);
        engine_pixels to = pixels_at(wide, format_array_layout(FORMAT_UNORM, 32, 1), COUNT);
        assert_true(engine_convert_pixels(&to, &from, COUNT, 1, 1));
        for (size_t i = 0; i < COUNT; i++)
            assert_true(fabs(wide[i] - (double)codes[i] * UINT32_MAX / largest) < 1);
    }
}

TEST(transfers_to_a_mirror_skip_only_tiles_that_it_holds_cleared) {
    enum { WIDTH = 200, HEIGHT = 130 };
    static uint32_t mirrored[HEIGHT][WIDTH], expected[HEIGHT][WIDTH];
    engine_queue *queue = engine_queue_create();
    engine_surface surface = create_surface(GL_RGBA8, WIDTH, HEIGHT, 1, 1);
    engine_mirror *mirror = engine_mirror_create(WIDTH, HEIGHT);
    engine_pixels pixels = pixels_at(mirrored, surface.layout, WIDTH);
    engine_clear_value clear = {.channel_mask = 0xf, ~0u};
    memset(mirrored, 0x55, sizeof mirrored);
    uint64_t seed = 1;
    for (int round = 0; round < 40; round++) {
        clear.value.f[0] = (float)(round % 8 / 4);
        engine_clear(queue, &surface, box_of(WIDTH, HEIGHT), &clear);
        if (round % 3 == 2)
            write_random_fractions(queue, surface, 1 + random_below(&seed, WIDTH), 1 + random_below(&seed, HEIGHT));
        engine_mirror_image(queue, mirror, &pixels, &surface);
        read_all(queue, surface, expected, WIDTH, HEIGHT);
        assert_memory_equal(mirrored, expected, sizeof expected);
    }
    mirrored[HEIGHT - 1][WIDTH - 1] = 0x55;
    engine_mirror_image(queue, mirror, &pixels, &surface);
    assert_int_equal(mirrored[HEIGHT - 1][WIDTH - 1], 0x55);
    engine_mirror_destroy(mirror);
    engine_image_unref(surface.image);
    engine_queue_destroy(queue);
}

TEST(transfers_compress_a_gradient_of_ragged_size_with_little_loss) {
    enum { WIDTH = 71, HEIGHT = 6 };
    uint8_t source[HEIGHT][WIDTH][4], result[HEIGHT][WIDTH][4];
    for (int i = 0; i < WIDTH * HEIGHT * 4; i++)
        source[i / 4 / WIDTH][i / 4 % WIDTH][i % 4] = (uint8_t)(255 - i / 4 % WIDTH - i / 4 / WIDTH * (i % 4));
    engine_queue *queue = engine_queue_create();
    size_t count;
    const format_info *formats = format_table(&count);
    for (const format_info *format = formats; format < formats + count; format++) {
        if (!format_can_encode(format->layout.compression) || format->layout.encoding == FORMAT_SRGB)
            continue;
        engine_surface surface = create_surface(format->name, WIDTH, HEIGHT, 1, 1);
        engine_pixels from = pixels_at(source, format_array_layout(FORMAT_UNORM, 8, 4), WIDTH);
        engine_pixels to = pixels_at(result, from.layout, WIDTH);
        engine_write_image(queue, &surface, box_of(WIDTH, HEIGHT), &from);
        engine_read_image(queue, &to, &surface, box_of(WIDTH, HEIGHT));
        UTIL_FOR_EACH_BIT(c, format_stored_components(&surface.layout)) {
            bool is_one_bit = c == 3 && surface.layout.compression == FORMAT_COMPRESSION_DXT1_ALPHA;
            for (int i = 0; i < WIDTH * HEIGHT; i++)
                assert_in_range(
                    abs(result[i / WIDTH][i % WIDTH][c] - (is_one_bit ? 255 : source[i / WIDTH][i % WIDTH][c])), 0, 8);
        }
        engine_image_unref(surface.image);
    }
    engine_queue_destroy(queue);
}
