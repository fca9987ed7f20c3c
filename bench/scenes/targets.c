/* What happens to fragments after shading: depth, discarding, blending, stencil and samples. */
#include "kit.h"

BENCH_SHADERS("targets");

typedef struct {
    const char *program;
    int count;
    float size;
    bool is_nearest_first;
    GLenum enabled;
    GLenum format, blended_by; /* for an offscreen target, and the factor for what it holds */
} cards;

static target offscreen, halves[5];
static GLuint programs[3];

static void set_up_cards(void) {
    const cards *own = variant();
    if (own->format) {
        offscreen = target_create(own->format, amount(1280), amount(720));
        blend_with(GL_SRC_ALPHA, own->blended_by);
    }
    texture_pattern(256, 3);
    programs[0] = program_create(shaders, own->program);
    glUniform1f(uniform("size"), own->size);
    glUniform1f(uniform("depth_step"), (own->is_nearest_first ? 1.8f : -1.8f) / (float)own->count);
    glUniform1f(uniform("first_depth"), own->is_nearest_first ? -0.9f : 0.9f);
    vertex_array_create();
    glEnable(GL_DEPTH_TEST);
    glMinSampleShading(1);
}

static void draw_cards(int frame) {
    const cards *own = variant();
    if (own->format)
        target_bind(&offscreen);
    clear_window();
    if (own->enabled)
        glEnable(own->enabled);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, own->count);
    if (own->enabled)
        glDisable(own->enabled);
    if (own->format)
        show_texture(offscreen.texture);
}

#define CARDS(title, size, sample_count, ...) \
    BENCH(FILL, title, set_up_cards, draw_cards, size, CORE, .samples = sample_count, VARIANT(cards, __VA_ARGS__))
CARDS("overdraw-near-first", HD, 0, "card.vert card.frag", 60, 0.6f, .is_nearest_first = true)
CARDS("overdraw-far-first", HD, 0, "card.vert card.frag", 60, 0.6f)
CARDS("foliage", HD, 0, "card.vert leaf.frag", 1500, 0.07f, .is_nearest_first = true)
CARDS("foliage-coverage-4x", HD, 4, "card.vert soft_leaf.frag", 500, 0.07f, .enabled = GL_SAMPLE_ALPHA_TO_COVERAGE)
CARDS("impostor-depth", HD, 0, "card.vert ball.frag", 5000, 0.03f)
CARDS("sample-shading-4x", HD, 4, "card.vert card.frag", 30, 0.25f, .enabled = GL_SAMPLE_SHADING)
CARDS("blend-half-float", THUMBNAIL, 0, "card.vert glow.frag", 300, 0.15f, .format = GL_RGBA16F, .blended_by = GL_ONE)
CARDS("blend-srgb", THUMBNAIL, 0, "card.vert card.frag", 40, 0.35f, .enabled = GL_FRAMEBUFFER_SRGB,
      .format = GL_SRGB8_ALPHA8, .blended_by = GL_ONE_MINUS_SRC_ALPHA)

/* Vector graphics: each path's fan counts windings in the stencil, and then a card paints where they are not zero. */
enum { PATH_POINTS = 48 };

static void set_up_paths(void) {
    programs[0] = program_create(shaders, "path.vert flat.frag");
    vertex_array_create();
    glEnable(GL_STENCIL_TEST);
    blend_with(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
}

static void draw_paths(int frame) {
    GLint location = uniform("path");
    clear_window();
    for (int path = 0; path < amount(200); path++) {
        glUniform1i(location, path);
        glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
        glStencilFunc(GL_ALWAYS, 0, 0xff);
        glStencilOpSeparate(GL_FRONT, GL_KEEP, GL_KEEP, GL_INCR_WRAP);
        glStencilOpSeparate(GL_BACK, GL_KEEP, GL_KEEP, GL_DECR_WRAP);
        glDrawArrays(GL_TRIANGLE_FAN, 0, PATH_POINTS);
        glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
        glStencilFunc(GL_NOTEQUAL, 0, 0xff);
        glStencilOp(GL_ZERO, GL_ZERO, GL_ZERO);
        glDrawArrays(GL_TRIANGLE_STRIP, PATH_POINTS, 4);
    }
}

BENCH(FILL, "stencil-paths", set_up_paths, draw_paths, HD, CORE, .has_stencil = true)

/* Bloom: a picture is halved five times, added up again through a tent filter, and tone-mapped. */
static void set_up_bloom(void) {
    for (int i = 0; i < COUNT_OF(halves); i++)
        halves[i] =
            target_create(GL_R11F_G11F_B10F, scene_current()->width >> (i + 1), scene_current()->height >> (i + 1));
    glActiveTexture(GL_TEXTURE1);
    offscreen.texture = texture_pattern(1024, 5);
    programs[0] = program_create(shaders, "screen.vert tent.frag");
    programs[1] = program_create(shaders, "screen.vert tone.frag");
    glBlendFunc(GL_ONE, GL_ONE);
}

static void filter(GLuint source, const target *result) {
    target_bind(result);
    glBindTextureUnit(0, source);
    draw_full_screen();
}

static void draw_bloom(int frame) {
    glUseProgram(programs[0]);
    for (int i = 0; i < COUNT_OF(halves); i++)
        filter(i ? halves[i - 1].texture : offscreen.texture, &halves[i]);
    glEnable(GL_BLEND);
    for (int i = COUNT_OF(halves) - 1; i > 0; i--)
        filter(halves[i].texture, &halves[i - 1]);
    glDisable(GL_BLEND);
    scene_bind_window();
    glUseProgram(programs[1]);
    glBindTextureUnit(0, halves[0].texture);
    draw_full_screen();
}

BENCH(FILL, "bloom", set_up_bloom, draw_bloom, HD, CORE)

/* Transparency by per-pixel lists, built with atomics and sorted in a local array. */
static void set_up_lists(void) {
    int width = scene_current()->width, height = scene_current()->height;
    set_up_cards();
    glDisable(GL_DEPTH_TEST);
    glActiveTexture(GL_TEXTURE1);
    offscreen.texture = texture_target(GL_R32UI, width, height);
    glBindImageTexture(0, offscreen.texture, 0, GL_FALSE, 0, GL_READ_WRITE, GL_R32UI);
    size_t nodes_bytes = (size_t)width * height * 4 * sizeof(GLuint[3]);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer_create(GL_SHADER_STORAGE_BUFFER, nodes_bytes, NULL));
    glBindBufferBase(GL_ATOMIC_COUNTER_BUFFER, 0, buffer_create(GL_ATOMIC_COUNTER_BUFFER, sizeof(GLuint), NULL));
    programs[1] = program_create(shaders, "screen.vert sort_list.frag");
}

static void draw_lists(int frame) {
    glClearTexImage(offscreen.texture, 0, GL_RED_INTEGER, GL_UNSIGNED_INT, NULL);
    glClearBufferData(GL_ATOMIC_COUNTER_BUFFER, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, NULL);
    glUseProgram(programs[0]);
    draw_cards(frame);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    glUseProgram(programs[1]);
    draw_full_screen();
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

BENCH(COMPUTE, "fragment-lists", set_up_lists, draw_lists, SIZED(800, 450), CORE,
      VARIANT(cards, "card.vert append.frag", 60, 0.2f))
