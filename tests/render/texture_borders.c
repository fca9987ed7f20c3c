/* Texels in a texture's border. */
#include "support/render.h"

#include <math.h>
#include <stdlib.h>

enum { INNER = 4, OUTER = INNER + 2 };

static const GLenum targets[] = {GL_TEXTURE_1D, GL_TEXTURE_2D, GL_TEXTURE_3D};
static uint8_t texels[2][OUTER * OUTER * OUTER];

static void specify(int axes, int level, int border) {
    int size = (INNER >> level) + 2 * border;
    const void *data = texels[level];
    if (axes == 1)
        glTexImage1D(GL_TEXTURE_1D, level, GL_R8, size, border, GL_RED, GL_UNSIGNED_BYTE, data);
    else if (axes == 2)
        glTexImage2D(GL_TEXTURE_2D, level, GL_R8, size, size, border, GL_RED, GL_UNSIGNED_BYTE, data);
    else
        glTexImage3D(GL_TEXTURE_3D, level, GL_R8, size, size, size, border, GL_RED, GL_UNSIGNED_BYTE, data);
}

static void begin_bordered(int axes, unsigned *seed) {
    render_begin(RENDER_COMPATIBILITY, 2, 2);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    for (size_t i = 0; i < sizeof texels; i++)
        texels[i % 2][i / 2] = (uint8_t)rand_r(seed);
    specify(axes, 0, 1);
    specify(axes, 1, 1);
    glTexParameteri(targets[axes - 1], GL_TEXTURE_MAX_LEVEL, 1);
    glEnable(targets[axes - 1]);
}

static float sample(const float at[3]) {
    float red;
    glTexCoord3fv(at);
    glRectf(-1, -1, 1, 1);
    glReadPixels(0, 0, 1, 1, GL_RED, GL_FLOAT, &red);
    return red;
}

/* GL 4.6 compatibility §8.14.2. */
static float filter(int axes, int level, const GLenum wraps[3], bool is_linear, const float at[3]) {
    int size = INNER >> level;
    float sum = 0;
    for (int corner = 0; corner < 1 << axes; corner++) {
        int index = 0;
        float weight = 1;
        for (int axis = axes - 1; axis >= 0; axis--) {
            float u = (wraps[axis] == GL_CLAMP ? fminf(fmaxf(at[axis], 0), 1) : at[axis]) * (float)size;
            u = is_linear ? u - 0.5f : floorf(u);
            int second = corner >> axis & 1, i = (int)floorf(u) + second;
            int reach = wraps[axis] == GL_CLAMP_TO_BORDER || (wraps[axis] == GL_CLAMP && is_linear);
            weight *= second ? u - floorf(u) : 1 - (u - floorf(u));
            if (wraps[axis] == GL_REPEAT)
                i = (i + 4 * size) % size;
            index = index * (size + 2) + 1 + (i < -reach ? -reach : i >= size + reach ? size + reach - 1 : i);
        }
        sum += weight * (float)texels[level][index] / 255;
    }
    return sum;
}

TEST(random_samples_read_the_border_where_the_wrap_mode_reaches_it) {
    static const GLenum modes[] = {GL_CLAMP, GL_CLAMP_TO_BORDER, GL_CLAMP_TO_EDGE, GL_REPEAT};
    static const GLenum names[] = {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R};
    unsigned seed = 11;
    for (int trial = 0; trial < 36; trial++) {
        int axes = 1 + trial % 3, level = trial / 3 % 2;
        bool is_linear = trial / 6 % 3;
        GLenum target = targets[axes - 1], wraps[3];
        begin_bordered(axes, &seed);
        for (int axis = 0; axis < 3; axis++)
            glTexParameteri(target, names[axis], (GLint)(wraps[axis] = modes[rand_r(&seed) % 4]));
        glTexParameteri(target, GL_TEXTURE_MAG_FILTER, is_linear ? GL_LINEAR : GL_NEAREST);
        glTexParameteri(target, GL_TEXTURE_MIN_FILTER,
                        is_linear ? GL_LINEAR_MIPMAP_NEAREST : GL_NEAREST_MIPMAP_NEAREST);
        glTexParameteri(target, GL_TEXTURE_MIN_LOD, level);
        for (int i = 0; i < 30; i++) {
            float at[3];
            for (int axis = 0; axis < 3; axis++)
                at[axis] = ((float)(rand_r(&seed) % 64) + 0.5f) / 32 - 0.5f;
            assert_float_equal(sample(at), filter(axes, level, wraps, is_linear, at), 2.5 / 255);
        }
    }
}

static GLint level_parameter(GLenum target, GLenum name) {
    GLint value;
    glGetTexLevelParameteriv(target, 0, name, &value);
    return value;
}

TEST(a_border_is_counted_replaced_and_read_back_with_its_level) {
    unsigned seed = 1;
    uint8_t read[OUTER * OUTER];
    begin_bordered(2, &seed);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_BORDER);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    assert_int_equal(level_parameter(GL_TEXTURE_2D, GL_TEXTURE_WIDTH), OUTER);
    assert_int_equal(level_parameter(GL_TEXTURE_2D, GL_TEXTURE_BORDER), 1);
    sample((float[]){0, 0, 0});

    glTexSubImage2D(GL_TEXTURE_2D, 0, -1, 0, 2, 1, GL_RED, GL_UNSIGNED_BYTE, (uint8_t[]){51, 204});
    assert_float_equal(sample((float[]){-1, 0.1f, 0}), 0.2f, 1e-3);
    assert_float_equal(sample((float[]){0.1f, 0.1f, 0}), 0.8f, 1e-3);
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, INNER, INNER, 0, 0, 1, 1);
    texels[0][OUTER] = 51;
    texels[0][OUTER + 1] = texels[0][OUTER * OUTER - 1] = 204;
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RED, GL_UNSIGNED_BYTE, read);
    assert_memory_equal(read, texels[0], sizeof read);
    glTexSubImage2D(GL_TEXTURE_2D, 0, -2, 0, 1, 1, GL_RED, GL_UNSIGNED_BYTE, read);
    EXPECT_ERROR(GL_INVALID_VALUE);

    specify(2, 0, 0);
    assert_int_equal(level_parameter(GL_TEXTURE_2D, GL_TEXTURE_BORDER), 0);
    assert_float_equal(sample((float[]){-1, 0.1f, 0}), 0, 0);
}

TEST(a_proxy_reports_its_border) {
    render_begin(RENDER_COMPATIBILITY, 2, 2);
    glTexImage2D(GL_PROXY_TEXTURE_2D, 0, GL_RGBA8, 66, 34, 1, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    assert_int_equal(level_parameter(GL_PROXY_TEXTURE_2D, GL_TEXTURE_HEIGHT), 34);
    assert_int_equal(level_parameter(GL_PROXY_TEXTURE_2D, GL_TEXTURE_BORDER), 1);
}
