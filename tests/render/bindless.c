/* Bindless handles, and the other cases in which sampling calls a routine. */
#include "support/render.h"

#include <stdio.h>

#define BINDLESS(...) "#version 450\n#extension GL_ARB_bindless_texture : require\n" #__VA_ARGS__

enum { SIZE = 48, KINDS = 6 };

static void *entry(const char *name) {
    return (void *)eglGetProcAddress(name);
}

static GLuint64 resident_handle(GLuint texture) {
    GLuint64 handle = ((PFNGLGETTEXTUREHANDLEARBPROC)entry("glGetTextureHandleARB"))(texture);
    ((PFNGLMAKETEXTUREHANDLERESIDENTARBPROC)entry("glMakeTextureHandleResidentARB"))(handle);
    return handle;
}

static void set_handle(GLint location, GLuint64 handle) {
    ((PFNGLUNIFORMHANDLEUI64ARBPROC)entry("glUniformHandleui64ARB"))(location, handle);
}

/* Noise, with a format and filters that differ for each `kind`. It is bound to the unit of that number. */
static GLuint noise_texture(int kind, uint64_t *seed) {
    static const GLenum formats[KINDS] = {GL_RGBA8, GL_SRGB8_ALPHA8, GL_RGBA16F, GL_RG8, GL_RGB10_A2, GL_R32F};
    uint32_t texels[32 * 32];
    for (int i = 0; i < 32 * 32; i++)
        texels[i] = test_random(seed);
    GLuint texture;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, 6, formats[kind], 32, 32);
    glTextureSubImage2D(texture, 0, 0, 0, 32, 32, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glGenerateTextureMipmap(texture);
    glTextureParameteri(texture, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST + (kind + 3) % 4);
    glTextureParameteri(texture, GL_TEXTURE_WRAP_S, kind % 2 ? GL_MIRRORED_REPEAT : GL_REPEAT);
    glBindTextureUnit(kind, texture);
    return texture;
}

static GLuint plain_texture(uint32_t color) {
    GLuint texture;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, 1, GL_RGBA8, 1, 1);
    glTextureSubImage2D(texture, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &color);
    return texture;
}

static void draw_and_read(const char *fragment, uint32_t *pixels) {
    RENDER_PROGRAM(.vertex = render_quad_vertex_shader, .fragment = fragment);
    render_quad();
    glReadPixels(0, 0, SIZE, SIZE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

#define WHICH "in vec2 uv; out vec4 color; int which() { return int(gl_FragCoord.x + 3 * gl_FragCoord.y) % 6; }\n"

TEST(handles_and_mixed_arrays_give_the_bits_of_inlined_sampling) {
    render_begin(RENDER_CORE, SIZE, SIZE);
    uint64_t seed = 1;
    GLuint64 handles[KINDS];
    for (int kind = 0; kind < KINDS; kind++)
        handles[kind] = resident_handle(noise_texture(kind, &seed));
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, render_buffer(GL_SHADER_STORAGE_BUFFER, sizeof handles, handles));

    static uint32_t inlined[SIZE * SIZE], called[SIZE * SIZE];
    draw_and_read(BINDLESS() WHICH "layout(binding = 0) uniform sampler2D s[6];\n"
                                   "#define TRY(i) { vec4 c = texture(s[i], at); if (which() == i) color = c; }\n"
                                   "void main() { vec2 at = uv * uv * 5; TRY(0) TRY(1) TRY(2) TRY(3) TRY(4) TRY(5) }",
                  inlined);
    const char *const others[] = {
        BINDLESS() WHICH "layout(binding = 0) uniform sampler2D s[6];"
                         "void main() { color = texture(s[which()], uv * uv * 5); }",
        BINDLESS() WHICH "layout(std430) buffer B { sampler2D s[]; };"
                         "void main() { color = texture(s[which()], uv * uv * 5); }",
        BINDLESS() WHICH "layout(binding = 0) uniform sampler2D s[6];"
                         "void main() { sampler2D copy[6] = s; color = texture(copy[which()], uv * uv * 5); }",
    };
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        draw_and_read(others[i], called);
        assert_memory_equal(called, inlined, sizeof inlined);
    }
    EXPECT_NO_ERROR();
}

TEST(lookups_past_the_inlining_budget_give_the_same_bits) {
    render_begin(RENDER_CORE, SIZE, SIZE);
    uint64_t seed = 2;
    noise_texture(0, &seed);
    char source[8192], *end = source;
    end += sprintf(end, "#version 450\nuniform sampler2D s; uniform float one = 1; in vec2 uv; out vec4 color;"
                        "void main() { vec2 at = uv * 3; vec4 first = texture(s, at); bool same = true;");
    for (int i = 0; i < 100; i++)
        end += sprintf(end, "at *= one; same = same && texture(s, at) == first;");
    sprintf(end, "color = vec4(!same, same, 0, 1); }");
    RENDER_PROGRAM(.vertex = render_quad_vertex_shader, .fragment = source);
    render_quad();
    EXPECT_RECT(0, 0, SIZE, SIZE, 0, 1, 0, 1);
}

static void use_one_handle(void) {
    RENDER_PROGRAM(.vertex = render_quad_vertex_shader,
                   .fragment = BINDLESS(layout(location = 0, bindless_sampler) uniform sampler2D s; out vec4 color;
                                        void main() { color = texture(s, vec2(0.5)); }));
}

TEST(a_resident_texture_is_seen_as_it_was_at_each_draw) {
    render_begin(RENDER_CORE, 4, 1);
    GLuint texture = plain_texture(0xff0000ff), framebuffer;
    use_one_handle();
    set_handle(0, resident_handle(texture));
    render_rect(-1, -1, -0.5f, 1, 0);
    glTextureSubImage2D(texture, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &(uint32_t){0xff00ff00});
    render_rect(-0.5f, -1, 0, 1, 0);
    glCreateFramebuffers(1, &framebuffer);
    glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, texture, 0);
    glClearNamedFramebufferfv(framebuffer, GL_COLOR, 0, (const float[]){0, 0, 1, 1});
    render_rect(0, -1, 0.5f, 1, 0);
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteTextures(1, &texture);
    render_rect(0.5f, -1, 1, 1, 0);
    EXPECT_PIXEL(0, 0, 1, 0, 0, 1);
    EXPECT_PIXEL(1, 0, 0, 1, 0, 1);
    EXPECT_PIXEL(2, 0, 0, 0, 1, 1);
    EXPECT_PIXEL(3, 0, 0, 0, 0, 1);
}

TEST(a_resident_buffer_texture_follows_its_buffer) {
    render_begin(RENDER_CORE, 2, 1);
    GLuint buffer = render_buffer(GL_TEXTURE_BUFFER, 4, &(uint32_t){0xff0000ff}), texture;
    glCreateTextures(GL_TEXTURE_BUFFER, 1, &texture);
    glTextureBuffer(texture, GL_RGBA8, buffer);
    RENDER_PROGRAM(.vertex = render_quad_vertex_shader,
                   .fragment = BINDLESS(layout(location = 0, bindless_sampler) uniform samplerBuffer s; out vec4 color;
                                        void main() { color = texelFetch(s, 0); }));
    set_handle(0, resident_handle(texture));
    render_rect(-1, -1, 0, 1, 0);
    glNamedBufferSubData(buffer, 0, 4, &(uint32_t){0xff00ff00});
    render_rect(0, -1, 1, 1, 0);
    EXPECT_PIXEL(0, 0, 1, 0, 0, 1);
    EXPECT_PIXEL(1, 0, 0, 1, 0, 1);
}

TEST(a_wild_handle_samples_as_an_incomplete_texture) {
    render_begin(RENDER_CORE, 1, 1);
    resident_handle(plain_texture(0xffffffff));
    use_one_handle();
    uint64_t seed = 3;
    for (int i = 0; i < 50; i++) {
        set_handle(0, (GLuint64)test_random(&seed) << 32 | test_random(&seed) | 2);
        render_quad();
        EXPECT_PIXEL(0, 0, 0, 0, 0, 1);
    }
}
