#include "examples/example.h"

#include "culling.c" // NOLINT(bugprone-suspicious-include)

#include <string.h>

/* How far inside the frustum the sphere reaches, from the clip-space inequalities -w <= x, y, z <= w. */
static double margin(mat4s camera, vec4s model) {
    double least = INFINITY;
    for (int side = 0; side < 6; side++) {
        double plane[4];
        for (int i = 0; i < 4; i++)
            plane[i] = camera.raw[i][3] + (side % 2 ? -1.0 : 1.0) * camera.raw[i][side / 2];
        double length = sqrt(plane[0] * plane[0] + plane[1] * plane[1] + plane[2] * plane[2]);
        least =
            fmin(least, (plane[0] * model.x + plane[1] * model.y + plane[2] * model.z + plane[3]) / length + model.w);
    }
    return least;
}

TEST(culling_keeps_exactly_the_models_in_view_in_their_order) {
    example_start("culling");
    mat4s camera = cull(0);
    GLint count = 0, next = 0;
    glGetQueryObjectiv(survivor_count, GL_QUERY_RESULT, &count);
    assert_in_range(count, MODELS / 20, MODELS / 2);
    vec4s *models = example_read(example_attribute_buffer(all_models, 3), MODELS * sizeof(vec4s));
    vec4s *kept = example_read(survivors, count * sizeof(vec4s));
    for (int i = 0; i < MODELS; i++) {
        bool was_kept = next < count && memcmp(&kept[next], &models[i], sizeof(vec4s)) == 0;
        next += was_kept;
        if (fabs(margin(camera, models[i])) > 1e-3)
            assert_int_equal(was_kept, margin(camera, models[i]) > 0);
    }
    assert_int_equal(next, count);
    free(models);
    free(kept);
}
