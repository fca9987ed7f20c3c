/* The invariance rules of GL 4.6 §A.4, and that a patch has no cracks inside, on random levels. */
#include "engine/tessellator.h"
#include "support/test.h"

#include <math.h>
#include <stdlib.h>

enum { ROUNDS = 240, ONE = 1 << 16 };

typedef struct {
    ir_stage_info info;
    float levels[6];
} request;

static engine_tessellation patch;

/* Whole numbers and their neighbours are where the number of segments changes. */
static float random_level(uint64_t *seed) {
    float level = test_random_between(seed, 0.1f, test_random(seed) % 6 ? 7 : 70);
    switch (test_random(seed) % 4) {
    case 0:
        return ceilf(level);
    case 1:
        return nextafterf(ceilf(level), test_random(seed) % 2 ? 0 : INFINITY);
    default:
        return level;
    }
}

static request random_request(uint64_t *seed) {
    request r = {{.input_topology = test_random(seed) % 2 ? IR_QUADS : IR_TRIANGLES, .output_topology = IR_TRIANGLES}};
    r.info.spacing = test_random(seed) % 3;
    for (uint32_t i = 0; i < 6; i++)
        r.levels[i] = random_level(seed);
    return r;
}

static uint32_t side_count(const request *r) {
    return r->info.input_topology == IR_QUADS ? 4 : 3;
}

/* A bit for each outer level whose edge the point lies on. */
static uint32_t sides_of(const request *r, uint32_t point) {
    float u = patch.u[point], v = patch.v[point];
    uint32_t sides = (u == 0) | (v == 0) << 1;
    return sides | (r->info.input_topology == IR_QUADS ? (u == 1) << 2 | (v == 1) << 3 : (u + v == 1) << 2);
}

static uint64_t hash_of(uint64_t value) {
    uint64_t high = test_random(&value);
    return high << 32 | test_random(&value);
}

/* Sets are compared by the sums of their members' hashes. */
static uint64_t hash_edge(const request *r, uint32_t side, bool backward) {
    engine_tessellate(&r->info, r->levels, &patch);
    uint64_t sum = 0;
    for (uint32_t point = 0; point < patch.point_count; point++) {
        float along = side % 2 ? patch.u[point] : patch.v[point];
        if (sides_of(r, point) >> side & 1)
            sum += hash_of(util_float_bits(backward ? 1 - along : along));
    }
    return sum;
}

/* Of the triangles that touch no edge; or, with a `side`, of those that join its edge to the inside. */
static uint64_t hash_triangles(const request *r, const uint32_t *side) {
    engine_tessellate(&r->info, r->levels, &patch);
    uint64_t sum = 0;
    for (uint32_t triangle = 0; triangle < patch.primitive_count; triangle++) {
        uint64_t corners = 0;
        uint32_t touched = 0, shared = UINT32_MAX;
        for (uint32_t corner = 0; corner < 3; corner++) {
            uint32_t point = patch.corners[corner][triangle], sides = sides_of(r, point);
            corners += hash_of((uint64_t)util_float_bits(patch.u[point]) << 32 | util_float_bits(patch.v[point]));
            touched |= sides;
            shared &= sides ? sides : UINT32_MAX;
        }
        if (side ? touched && shared == 1u << *side : !touched)
            sum += hash_of(corners);
    }
    return sum;
}

TEST(an_edge_is_symmetric_and_depends_only_on_its_level_and_spacing) { /* rules 2, 3 and 4 */
    uint64_t seed = 4;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        request one = random_request(&seed), other = random_request(&seed);
        uint32_t side = test_random(&seed) % side_count(&one), other_side = test_random(&seed) % side_count(&other);
        other.info.spacing = one.info.spacing;
        other.levels[other_side] = one.levels[side];
        uint64_t edge = hash_edge(&one, side, false);
        assert_int_equal(hash_edge(&one, side, true), edge);
        assert_int_equal(hash_edge(&other, other_side, false), edge);
    }
}

TEST(triangles_depend_on_neither_the_winding_nor_the_levels_of_other_edges) { /* rules 5, 6 and 7 */
    uint64_t seed = 5;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        request one = random_request(&seed);
        uint32_t side = test_random(&seed) % side_count(&one);
        one.levels[side] += 1; /* a patch whose levels are all one has no inside */
        request other = one;
        other.info.clockwise = round % 2;
        for (uint32_t i = 1; i < side_count(&one); i++)
            other.levels[(side + i) % side_count(&one)] = random_level(&seed);
        assert_int_equal(hash_triangles(&one, NULL), hash_triangles(&other, NULL));
        assert_int_equal(hash_triangles(&one, &side), hash_triangles(&other, &side));
    }
}

TEST(coordinates_are_within_the_domain_and_have_exact_complements) { /* rule 8 */
    uint64_t seed = 6;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        request r = random_request(&seed);
        if (round % 4 == 0)
            r.info.input_topology = r.info.output_topology = IR_LINES;
        engine_tessellate(&r.info, r.levels, &patch);
        for (uint32_t point = 0; point < patch.point_count; point++) {
            float u = patch.u[point], v = patch.v[point];
            assert_true(u >= 0 && v >= 0 && (r.info.input_topology == IR_TRIANGLES ? u + v : fmaxf(u, v)) <= 1);
            assert_true(u * ONE == floorf(u * ONE) && v * ONE == floorf(v * ONE));
        }
    }
}

TEST(isolines_are_symmetric) { /* rule 3 */
    uint64_t seed = 7;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        request r = random_request(&seed);
        r.info.input_topology = r.info.output_topology = IR_LINES;
        engine_tessellate(&r.info, r.levels, &patch);
        uint64_t difference = 0;
        for (uint32_t point = 0; point < patch.point_count; point++)
            if (patch.u[point] == 0 && patch.v[point] != 0)
                difference += hash_of(util_float_bits(patch.v[point])) - hash_of(util_float_bits(1 - patch.v[point]));
        assert_int_equal(difference, 0);
    }
}

TEST(every_edge_inside_a_patch_is_shared_by_two_triangles) {
    uint64_t seed = 8;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        request r = random_request(&seed);
        engine_tessellate(&r.info, r.levels, &patch);
        uint64_t unmatched = 0; /* the two triangles run along their edge in opposite directions */
        for (uint32_t triangle = 0; triangle < patch.primitive_count; triangle++) {
            for (uint32_t corner = 0; corner < 3; corner++) {
                uint64_t from = patch.corners[corner][triangle], to = patch.corners[(corner + 1) % 3][triangle];
                if (!(sides_of(&r, from) & sides_of(&r, to)))
                    unmatched += hash_of(from << 16 | to) - hash_of(to << 16 | from);
            }
        }
        assert_int_equal(unmatched, 0);
    }
}
