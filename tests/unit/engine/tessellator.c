#include "engine/tessellator.h"
#include "support/test.h"

static engine_tessellation patch;

static void tessellate(ir_topology domain, ir_spacing spacing, const float levels[6]) {
    ir_topology output = domain == IR_LINES ? IR_LINES : IR_TRIANGLES;
    engine_tessellate(&(ir_stage_info){.input_topology = domain, .output_topology = output, .spacing = spacing}, levels,
                      &patch);
}

static double twice_area(uint32_t triangle) {
    uint32_t a = patch.corners[0][triangle], b = patch.corners[1][triangle], c = patch.corners[2][triangle];
    return (double)(patch.u[b] - patch.u[a]) * (patch.v[c] - patch.v[a]) -
           (double)(patch.u[c] - patch.u[a]) * (patch.v[b] - patch.v[a]);
}

TEST(triangles_tile_their_domain_exactly_at_any_levels) {
    uint64_t seed = 3;
    for (uint32_t round = 0; round < 600; round++) {
        float levels[6];
        for (uint32_t i = 0; i < 6; i++)
            levels[i] = test_random_between(&seed, 0.1f, round % 5 ? 6 : 70);
        ir_topology domain = round % 2 ? IR_QUADS : IR_TRIANGLES;
        tessellate(domain, round % 3, levels);
        double total = 0;
        for (uint32_t triangle = 0; triangle < patch.primitive_count; triangle++) {
            assert_true(twice_area(triangle) >= 0);
            total += twice_area(triangle);
        }
        assert_true(total == (domain == IR_QUADS ? 2 : 1));
    }
}

TEST(levels_give_the_counts_that_the_specification_says) {
    tessellate(IR_TRIANGLES, IR_SPACING_EQUAL, (float[6]){1, 1, 1, 0, 1});
    assert_int_equal(patch.primitive_count, 1);
    tessellate(IR_TRIANGLES, IR_SPACING_EQUAL, (float[6]){2, 1, 1, 0, 1});
    assert_int_equal(patch.primitive_count, 4);
    tessellate(IR_QUADS, IR_SPACING_EQUAL, (float[6]){99, 99, 99, 99, 99, 99});
    assert_int_equal(patch.primitive_count, ENGINE_MAX_PATCH_PRIMITIVES);
    assert_int_equal(patch.point_count, ENGINE_MAX_PATCH_POINTS);
    tessellate(IR_LINES, IR_SPACING_FRACTIONAL_ODD, (float[6]){2.5f, 3.5f});
    assert_int_equal(patch.primitive_count, 3 * 5);
    tessellate(IR_QUADS, IR_SPACING_EQUAL, (float[6]){4, 4, __builtin_nanf(""), 4, 4, 4});
    assert_int_equal(patch.point_count, 0);
}
