#include "rig.h"

#include <math.h>
#include <stdlib.h>

static float snapped(float pixels, float grid) {
    return roundf(pixels * grid) / grid;
}

/* From under a pixel to far past the framebuffer. A coarse grid puts many samples exactly on edges. */
static void random_triangles(uint64_t *seed, rig_vertex *vertices, uint32_t count) {
    static const float sizes[] = {0.8f, 2, 5, 20, 90, 600};
    for (uint32_t triangle = 0; triangle < count; triangle++) {
        float size = sizes[test_random(seed) % (triangle % 8 ? 4 : UTIL_COUNT(sizes))];
        float grid = test_random(seed) % 2 ? 2 : 256;
        float x = test_random_between(seed, -5, RIG_WIDTH + 5);
        float y = test_random_between(seed, -5, RIG_HEIGHT + 5);
        for (uint32_t corner = 0; corner < 3; corner++) {
            rig_vertex *vertex = &vertices[triangle * 3 + corner];
            vertex->x = snapped(x + test_random_between(seed, -size, size), grid);
            vertex->y = snapped(y + test_random_between(seed, -size, size), grid);
            vertex->z = test_random_between(seed, 0.1f, 0.9f);
        }
    }
}

/* A sample on an edge is inside if it would be after a small step right, and a far smaller one up. */
static bool contains(const rig_vertex corners[3], double x, double y) {
    int sides = 0;
    for (int edge = 0; edge < 3; edge++) {
        double dx = (double)corners[(edge + 1) % 3].x - corners[edge].x;
        double dy = (double)corners[(edge + 1) % 3].y - corners[edge].y;
        double side = dx * (y - corners[edge].y) - dy * (x - corners[edge].x);
        side = side != 0 ? side : dy != 0 ? -dy : dx;
        sides += (side > 0) - (side < 0);
    }
    return abs(sides) == 3;
}

static void check_against_reference(uint32_t samples, bool xor, rig_shader shader, uint64_t seed) {
    enum { COUNT = 200 };
    rig_vertex vertices[COUNT * 3];
    random_triangles(&seed, vertices, COUNT);
    rig *r = rig_create(samples);
    r->shader = shader;
    if (xor)
        rig_use_xor(r);
    rig_draw(r, 3, vertices, COUNT);

    uint64_t covered = 0;
    for (uint32_t sample = 0; sample < samples; sample++) {
        float position[2];
        raster_sample_position(samples, sample, position);
        for (uint32_t pixel = 0; pixel < RIG_PIXELS; pixel++) {
            uint32_t x = pixel % RIG_WIDTH;
            uint32_t y = pixel / RIG_WIDTH;
            uint32_t expected = 0;
            for (size_t triangle = 0; triangle < COUNT; triangle++) {
                if (!contains(&vertices[triangle * 3], (double)x + position[0], (double)y + position[1]))
                    continue;
                expected = (xor? expected : 0) ^ (uint32_t)(triangle + 1);
                covered++;
            }
            if (r->color[sample][y][x] != expected)
                fail_msg("sample %u of (%u, %u) is %u, not %u", sample, x, y, r->color[sample][y][x], expected);
        }
    }
    assert_int_equal(r->samples_passed, covered);
    free(r);
}

TEST(the_last_triangle_over_a_pixel_gives_its_colour) {
    for (rig_shader shader = RIG_PLAIN; shader <= RIG_DISCARDS; shader++)
        check_against_reference(1, false, shader, 1 + shader);
}

TEST(every_covered_pixel_is_blended_exactly_once) {
    for (rig_shader shader = RIG_PLAIN; shader <= RIG_DISCARDS; shader++)
        check_against_reference(1, true, shader, 11 + shader);
}

TEST(samples_are_covered_at_their_own_positions) {
    check_against_reference(2, true, RIG_DISCARDS, 21);
    check_against_reference(4, false, RIG_PLAIN, 22);
    check_against_reference(8, true, RIG_PLAIN, 23);
    check_against_reference(16, false, RIG_PLAIN, 24);
}

static rig *draw_with_depth(uint32_t samples, kernel_compare compare, rig_shader shader, bool baseline) {
    enum { COUNT = 900 };
    static rig_vertex vertices[COUNT * 3];
    uint64_t seed = 31 + compare;
    random_triangles(&seed, vertices, COUNT);
    rig *r = rig_create(samples);
    r->shader = shader;
    r->baseline = baseline;
    r->state.depth_stencil = (kernel_depth_stencil){true, true, false, KERNEL_ALWAYS};
    rig_draw(r, 3, vertices, COUNT / 2);
    r->state.depth_stencil.depth_compare = compare;
    rig_draw(r, 3, vertices, COUNT);
    return r;
}

/* The plain shader is tested while covering and shaded late; the one that may discard is tested in its kernel. */
TEST(every_path_through_the_depth_test_gives_the_same_bytes) {
    for (uint32_t samples = 1; samples <= 4; samples *= 4) {
        for (kernel_compare compare = KERNEL_NEVER; compare <= KERNEL_ALWAYS; compare++) {
            rig *expected = draw_with_depth(samples, compare, RIG_DISCARDS, false);
            for (int path = 0; path < 3; path++) {
                rig *r = draw_with_depth(samples, compare, path == 1 ? RIG_USES_QUADS : RIG_PLAIN, path == 2);
                assert_true(memcmp(r->depth, expected->depth, sizeof r->depth) == 0);
                assert_true(memcmp(r->color, expected->color, sizeof r->color) == 0);
                assert_int_equal(r->samples_passed, expected->samples_passed);
                free(r);
            }
            free(expected);
        }
    }
}

TEST(a_fan_that_leaves_the_guard_band_has_no_cracks_or_overlaps) {
    enum { SPOKES = 37 };
    rig_vertex vertices[SPOKES * 3];
    for (size_t spoke = 0; spoke < SPOKES; spoke++) {
        vertices[spoke * 3] = (rig_vertex){77.3f, 51.9f, 0.5f};
        for (size_t end = 0; end < 2; end++) {
            float angle = (float)((spoke + end) % SPOKES) * 2 * (float)M_PI / SPOKES;
            vertices[spoke * 3 + 1 + end] = (rig_vertex){1e6f * cosf(angle), 1e6f * sinf(angle), 0.5f};
        }
    }
    rig *r = rig_create(1);
    rig_draw(r, 3, vertices, SPOKES);
    assert_int_equal(r->samples_passed, RIG_PIXELS);
    for (uint32_t pixel = 0; pixel < RIG_PIXELS; pixel++)
        assert_int_not_equal(r->color[0][pixel / RIG_WIDTH][pixel % RIG_WIDTH], 0);
    free(r);
}

TEST(positions_that_are_not_finite_draw_nothing) {
    static const float wild[] = {NAN, INFINITY, -INFINITY};
    rig *r = rig_create(1);
    for (uint32_t size = 1; size <= 3; size++) {
        for (size_t index = 0; index < UTIL_COUNT(wild); index++) {
            rig_draw(r, size, (rig_vertex[]){{wild[index], 5, 0.5f}, {90, 9, 0.5f}, {9, 90, 0.5f}}, 1);
            rig_draw(r, size, (rig_vertex[]){{5, 5, wild[index]}, {90, 9, 0.5f}, {9, 90, 0.5f}}, 1);
        }
    }
    assert_int_equal(r->samples_passed, 0);
    free(r);
}

TEST(a_line_between_pixel_centres_draws_one_pixel_a_step_but_not_its_last) {
    uint64_t seed = 41;
    for (int round = 0; round < 50; round++) {
        uint32_t x[2] = {test_random(&seed) % RIG_WIDTH, test_random(&seed) % RIG_WIDTH};
        uint32_t y[2] = {test_random(&seed) % RIG_HEIGHT, test_random(&seed) % RIG_HEIGHT};
        rig *r = rig_create(1);
        rig_draw(r, 2, (rig_vertex[]){{x[0] + 0.5f, y[0] + 0.5f, 0.5f}, {x[1] + 0.5f, y[1] + 0.5f, 0.5f}}, 1);
        assert_int_equal(r->samples_passed, UTIL_MAX(abs((int)(x[1] - x[0])), abs((int)(y[1] - y[0]))));
        assert_int_equal(r->color[0][y[0]][x[0]], 1);
        assert_int_equal(r->color[0][y[1]][x[1]], 0);
        free(r);
    }
}

TEST(a_sprite_covers_the_square_of_its_size) {
    uint64_t seed = 51;
    for (uint32_t samples = 1; samples <= 4; samples *= 4) {
        for (uint32_t size = 1; size < 40; size += 1 + size / 4) {
            rig *r = rig_create(samples);
            r->state.point_size = (float)size;
            rig_vertex center = {test_random_between(&seed, 55, 75), test_random_between(&seed, 55, 75), 0.5f};
            rig_draw(r, 1, &center, 1);
            assert_int_equal(r->samples_passed, size * size * samples);
            free(r);
        }
    }
}
