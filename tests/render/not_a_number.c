/* Processors disagree on the sign of the NaN that arithmetic makes, so that sign must never show in a number. */
#include "support/render.h"

#include <math.h>
#include <stdio.h>

static void fill_texture(GLenum target, uint64_t *seed) {
    uint32_t texels[4 * 4];
    for (int face = 0; face < (target == GL_TEXTURE_CUBE_MAP ? 6 : 1); face++) {
        for (int i = 0; i < 16; i++)
            texels[i] = test_random(seed);
        GLenum image = target == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face : target;
        glTexImage2D(image, 0, GL_RGBA8, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    }
    glGenerateMipmap(target);
}

static float evaluate(GLuint program, float n) {
    float rgba[4];
    glUniform1f(glGetUniformLocation(program, "n"), n);
    render_quad();
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_FLOAT, rgba);
    return rgba[0];
}

/* clang-format off */
static const char *const expressions[] = {
    "sin(n)", "cos(n)", "tan(n)", "asin(n)", "acos(n)", "atan(n)", "atan(n, 1.0)", "atan(1.0, n)", "atan(n, n)",
    "sinh(n)", "cosh(n)", "tanh(n)", "asinh(n)", "acosh(n)", "atanh(n)", "exp(n)", "log(n)", "pow(n, 1.5)",
    "pow(1.5, n)", "inversesqrt(n)", "sign(n)", "fract(n)", "round(n)", "mod(n, 2.0)", "min(n, 1.0)", "max(1.0, n)",
    "step(0.0, n)", "smoothstep(0.0, 1.0, n)", "frexp(n, exponent)", "ldexp(n, 2)", "float(int(n))", "float(uint(n))",
    "float(packUnorm2x16(vec2(n)))", "float(packSnorm4x8(vec4(n)))", "faceforward(1.0, n, 1.0)",
    "refract(1.0, n, 0.5)", "texture(plane, vec2(n, 0.3)).r", "textureLod(plane, vec2(0.3), n).r",
    "textureGrad(plane, vec2(0.3), vec2(n), vec2(0.5)).r", "textureGather(plane, vec2(n)).r",
    "texture(cube, vec3(n)).r", "texture(cube, vec3(0.1, n, 0.2)).r", "textureGather(cube, vec3(n)).r",
};
/* clang-format on */

TEST(the_sign_of_a_nan_never_shows_in_a_number) {
    render_begin(RENDER_CORE, 1, 1);
    render_framebuffer(1, 1, GL_RGBA32F, 0, 0);
    uint64_t seed = 1;
    glBindTexture(GL_TEXTURE_2D, 0);
    fill_texture(GL_TEXTURE_2D, &seed);
    glActiveTexture(GL_TEXTURE1);
    fill_texture(GL_TEXTURE_CUBE_MAP, &seed);
    int failures = 0;
    for (size_t i = 0; i < sizeof expressions / sizeof *expressions; i++) {
        char source[512];
        snprintf(source, sizeof source,
                 "#version 450\nuniform float n; uniform sampler2D plane; layout(binding = 1) uniform samplerCube cube;"
                 "out vec4 color; void main() { int exponent; color = vec4(%s); }",
                 expressions[i]);
        GLuint program = RENDER_PROGRAM(.vertex = render_quad_vertex_shader, .fragment = source);
        float positive = evaluate(program, NAN), negative = evaluate(program, -NAN);
        if (positive == negative || (isnan(positive) && isnan(negative)))
            continue;
        print_error("%s is %g or %g\n", expressions[i], positive, negative);
        failures++;
    }
    assert_int_equal(failures, 0);
    EXPECT_NO_ERROR();
}
