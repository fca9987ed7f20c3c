#include "examples/example.h"

#include "particles.c" // NOLINT(bugprone-suspicious-include)

/* From the fountain at the origin, a particle of age t and velocity v is at v t - g t^2 / 2, whatever its launch. */
static void expect_parabolas(const char *name) {
    enum { FRAMES = 40 };
    example_start(name);
    vec4s *first = example_read(positions[step(0)], SPHERES * sizeof(vec4s));
    int side = 0, still_flying = 0;
    for (int frame = 1; frame <= FRAMES; frame++)
        side = step(frame);
    vec4s *places = example_read(positions[side], SPHERES * sizeof(vec4s));
    vec3s *speeds = example_read(velocities[side], SPHERES * sizeof(vec3s));
    for (int i = 0; i < SPHERES; i++) {
        float age = places[i].w;
        assert_float_equal(places[i].x, speeds[i].x * age, 1e-3);
        assert_float_equal(places[i].y, speeds[i].y * age + 4.9f * age * age, 1e-3);
        assert_float_equal(places[i].z, speeds[i].z * age, 1e-3);
        bool flew_throughout = fabsf(age - first[i].w - FRAMES / 60.0f) < 1e-4f;
        assert_true(flew_throughout || age < FRAMES / 60.0f);
        still_flying += flew_throughout;
    }
    assert_in_range(still_flying, SPHERES / 2, SPHERES * 3 / 4);
    free(first);
    free(places);
    free(speeds);
}

TEST(particles_follow_parabolas_in_both_spellings) {
    expect_parabolas("spheres-core");
    expect_parabolas("spheres");
}
