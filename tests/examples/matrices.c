#include "examples/example.h"

#include "storage.c" // NOLINT(bugprone-suspicious-include)

TEST(storage_matrices_are_scaled_rotations_on_their_orbits) {
    scene_draw(example_start("storage"), 30);
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    vec4s *orbits = example_read(example_storage_buffer(ORBITS), INSTANCES * sizeof(vec4s));
    mat4s *matrices = example_read(example_storage_buffer(MATRICES), INSTANCES * sizeof(mat4s));
    for (int i = 0; i < INSTANCES; i++) {
        float angle = orbits[i].y - 0.5f * (0.1f + 0.2f / (2 + orbits[i].x));
        mat4s expected = glms_rotate_y(glms_mat4_identity(), -angle);
        expected = glms_translate(expected, (vec3s){{orbits[i].x, orbits[i].z, 0}});
        expected = glms_scale_uni(glms_rotate_x(expected, 40 * orbits[i].y + 0.5f), orbits[i].w);
        for (int element = 0; element < 16; element++)
            assert_float_equal(matrices[i].raw[element / 4][element % 4], expected.raw[element / 4][element % 4], 1e-4);
    }
    free(orbits);
    free(matrices);
}
