/* Seeded sequences of the commands that move pixels, with arguments that are often wrong and sometimes extreme.
 * Whatever they are, nothing outside the memory that was handed over may change, and the context must go on working. */
#include "support/render.h"

#include <math.h>
#include <string.h>

enum { TEXTURES = 24, ROOM_BYTES = 1 << 16, GUARD_BYTES = 256, MAX_SIZE = 9 };

static uint64_t seed;
static uint8_t memory[GUARD_BYTES + ROOM_BYTES + GUARD_BYTES];

#define ANY(...) pick((const int64_t[]){__VA_ARGS__}, sizeof((const int64_t[]){__VA_ARGS__}) / sizeof(int64_t))

static int pick(const int64_t *choices, size_t count) {
    return (int)choices[test_random(&seed) % count];
}

typedef struct {
    GLuint texture;
    GLenum target, face, internal_format, format, type;
    int dimensions, level, size[3], at[4];
} arguments;

static arguments draw_arguments(void) {
    static const GLenum targets[][2] = {
        {GL_TEXTURE_1D, 1}, {GL_TEXTURE_2D, 2},       {GL_TEXTURE_CUBE_MAP, 2}, {GL_TEXTURE_1D_ARRAY, 2},
        {GL_TEXTURE_2D, 2}, {GL_TEXTURE_2D_ARRAY, 3}, {GL_TEXTURE_3D, 3},       {GL_TEXTURE_CUBE_MAP_ARRAY, 3}};
    static const GLenum formats[][3] = {{GL_RGBA8, GL_BGRA, GL_UNSIGNED_BYTE},
                                        {GL_RGB16F, GL_LUMINANCE, GL_FLOAT},
                                        {GL_RG32UI, GL_RGB_INTEGER, GL_SHORT},
                                        {GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8},
                                        {GL_STENCIL_INDEX8, GL_STENCIL_INDEX, GL_BITMAP},
                                        {GL_SRGB8, GL_COLOR_INDEX, GL_BITMAP},
                                        {GL_COMPRESSED_RED_RGTC1, GL_RGB, GL_UNSIGNED_SHORT_5_6_5}};
    arguments a = {.texture = 1 + test_random(&seed) % TEXTURES, .level = ANY(0, 0, 0, 0, 1, 1, 2, 3, 14, 15, -1)};
    const GLenum *format = formats[(test_random(&seed) % 8 ? a.texture : test_random(&seed)) % 7];
    a.target = a.face = targets[a.texture % 8][0];
    a.dimensions = (int)targets[a.texture % 8][1];
    if (a.target == GL_TEXTURE_CUBE_MAP)
        a.face = GL_TEXTURE_CUBE_MAP_POSITIVE_X + test_random(&seed) % 6;
    a.internal_format = format[0];
    a.format = format[1];
    a.type = format[2];
    int square = ANY(1, 2, 4, 4, 8, 8);
    for (int axis = 0; axis < 3; axis++)
        a.size[axis] = axis >= a.dimensions ? 1 : ANY(square, square, square, square, 6, 1, 0, 3, MAX_SIZE, -1);
    for (int i = 0; i < 4; i++)
        a.at[i] = ANY(0, 0, 0, 0, 0, 0, 0, 1, 4, -3, INT32_MAX, INT32_MIN);
    return a;
}

static void specify(const arguments *a, const void *pixels) {
    const int *size = a->size;
    GLint format = (GLint)a->internal_format, border = ANY(0, 0, 0, 1);
    if (a->dimensions == 1)
        glTexImage1D(a->face, a->level, format, size[0], border, a->format, a->type, pixels);
    else if (a->dimensions == 2)
        glTexImage2D(a->face, a->level, format, size[0], size[1], border, a->format, a->type, pixels);
    else
        glTexImage3D(a->face, a->level, format, size[0], size[1], size[2], border, a->format, a->type, pixels);
}

static void use_texture(const arguments *a, void *pixels) {
    const int *size = a->size, *at = a->at;
    arguments other = draw_arguments();
    switch (test_random(&seed) % 12) {
    case 0:
        glTexSubImage2D(a->face, a->level, at[0], at[1], size[0], size[1], a->format, a->type, pixels);
        glTextureSubImage3D(a->texture, a->level, at[0], at[1], at[2], size[0], size[1], size[2], a->format, a->type,
                            pixels);
        break;
    case 1:
        glGetnTexImageARB(a->face, a->level, a->format, a->type, ROOM_BYTES, pixels);
        glGetCompressedTextureImage(a->texture, a->level, ROOM_BYTES, pixels);
        break;
    case 2:
        glGetTextureSubImage(a->texture, a->level, at[0], at[1], at[2], size[0], size[1], size[2], a->format, a->type,
                             ROOM_BYTES, pixels);
        break;
    case 3:
        glCopyTexImage2D(a->face, a->level, a->internal_format, at[0], at[1], size[0], size[1], ANY(0, 0, 1));
        glCopyTextureSubImage3D(a->texture, a->level, at[0], at[1], at[2], at[3], other.at[0], size[0], size[1]);
        break;
    case 4:
        glTexParameteri(a->target, ANY(GL_TEXTURE_BASE_LEVEL, GL_TEXTURE_MAX_LEVEL, GL_GENERATE_MIPMAP), a->level);
        glTexParameteri(a->target, GL_TEXTURE_MIN_FILTER, ANY(GL_NEAREST, GL_NEAREST, GL_LINEAR_MIPMAP_LINEAR));
        break;
    case 5:
        glGenerateMipmap(a->target);
        break;
    case 6:
        glCopyImageSubData(a->texture, a->target, a->level, at[0], at[1], at[2], other.texture, other.target,
                           other.level, other.at[0], other.at[1], other.at[2], size[0], size[1], size[2]);
        glClearTexSubImage(a->texture, a->level, at[0], at[1], at[2], size[0], size[1], size[2], a->format, a->type,
                           pixels);
        break;
    case 7:
        glDeleteTextures(test_random(&seed) % 4 == 0, &a->texture);
        break;
    default:
        specify(a, pixels);
    }
}

static void use_framebuffer(const arguments *a, void *pixels) {
    const int *at = a->at;
    GLenum attachment = a->format == GL_DEPTH_STENCIL ? GL_DEPTH_STENCIL_ATTACHMENT : GL_COLOR_ATTACHMENT0;
    switch (test_random(&seed) % 7) {
    case 0:
        glBindFramebuffer(ANY(GL_DRAW_FRAMEBUFFER, GL_READ_FRAMEBUFFER), ANY(0, 1, 2));
        break;
    case 1:
        glFramebufferTexture(GL_FRAMEBUFFER, attachment, a->texture, a->level);
        glFramebufferTextureLayer(GL_FRAMEBUFFER, attachment, a->texture, a->level, ANY(0, 1, 7, -1));
        break;
    case 2:
        glReadPixels(at[0], at[1], a->size[0], a->size[1], a->format, a->type, pixels);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
        break;
    case 3:
        glBlitFramebuffer(at[0], at[1], ANY(8, 3, INT32_MAX), 8, at[2], at[3], 8, ANY(8, 20, INT32_MIN),
                          GL_COLOR_BUFFER_BIT, ANY(GL_NEAREST, GL_LINEAR));
        break;
    case 4:
        glWindowPos2i(at[0], at[1]);
        glPixelZoom((float[]){1, -2.5f, 0, 1e30f, 1e-30f, NAN}[test_random(&seed) % 6], 1);
        glDrawPixels(a->size[0], a->size[1], a->format, a->type, pixels);
        glCopyPixels(at[2], at[3], ANY(5, INT32_MAX), 5, ANY(GL_COLOR, GL_DEPTH, GL_STENCIL));
        break;
    case 5:
        glPixelStorei(ANY(GL_PACK_ROW_LENGTH, GL_UNPACK_ROW_LENGTH, GL_PACK_SKIP_PIXELS, GL_UNPACK_SKIP_PIXELS,
                          GL_UNPACK_SKIP_IMAGES, GL_PACK_SWAP_BYTES, GL_PACK_INVERT_MESA),
                      ANY(0, 0, 1, 3));
        glPixelTransferf(GL_RED_SCALE, (float)ANY(1, 1, 2));
        break;
    default:
        glEnable(a->target);
        glRectf(-1, -1, 1, 1);
        glDisable(a->target);
    }
}

TEST(no_sequence_of_image_commands_writes_outside_its_memory_or_breaks_the_context) {
    render_begin(RENDER_COMPATIBILITY, 8, 8);
    seed = 1;
    memset(memory, 0xa5, sizeof memory);
    for (int step = 0; step < 20000; step++) {
        arguments a = draw_arguments();
        glBindTexture(a.target, a.texture);
        (step % 3 ? use_texture : use_framebuffer)(&a, memory + GUARD_BYTES);
    }
    for (int i = 0; i < GUARD_BYTES; i++) {
        assert_int_equal(memory[i], 0xa5);
        assert_int_equal(memory[GUARD_BYTES + ROOM_BYTES + i], 0xa5);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glColor3f(0, 1, 0);
    glRectf(-1, -1, 1, 1);
    glPixelTransferf(GL_RED_SCALE, 1);
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
    glPixelStorei(GL_PACK_SKIP_PIXELS, 0);
    glPixelStorei(GL_PACK_SWAP_BYTES, 0);
    EXPECT_RECT(0, 0, 8, 8, 0, 1, 0, 1);
}
