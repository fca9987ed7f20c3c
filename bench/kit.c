#include "kit.h"

SHADER_FILE(shaders, "bench/scenes/common.glsl");

enum { SPARE_UNIT = 15 };
static int amount_divisor = 1;
static GLint model_location, tint_location;

const void *variant(void) {
    return scene_current()->variant;
}

int amount(int full) {
    return (full + amount_divisor - 1) / amount_divisor;
}

void shrink_amounts(void) {
    amount_divisor = 16;
}

float angle_of(int frame) {
    return 0.3f + 0.02f * (float)(frame % 4);
}

void clear_window(void) {
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

void blend_with(GLenum source, GLenum destination) {
    glEnable(GL_BLEND);
    glBlendFunc(source, destination);
}

GLuint texture_storage(GLenum format, int levels, int width, int height) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, levels, format, width, height);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, levels > 1 ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture;
}

void bind_patterns(int count, int size) {
    for (int unit = count - 1; unit >= 0; unit--) {
        glActiveTexture(GL_TEXTURE0 + unit);
        texture_pattern(size, unit);
    }
}

void show_texture(GLuint texture) {
    static GLuint program;
    GLint previous = 0;
    glGetIntegerv(GL_CURRENT_PROGRAM, &previous);
    if (!program) {
        program = program_create(shaders, "screen.vert copy.frag");
        glUniform1i(uniform("picture"), SPARE_UNIT);
    }
    scene_bind_window();
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glUseProgram(program);
    glBindTextureUnit(SPARE_UNIT, texture);
    draw_full_screen();
    glBindTextureUnit(SPARE_UNIT, 0);
    glUseProgram(previous);
}

target target_create(GLenum format, int width, int height) {
    target created = {.texture = texture_storage(format, 1, width, height), .width = width, .height = height};
    glBindTexture(GL_TEXTURE_2D, 0);
    glGenFramebuffers(1, &created.framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, created.framebuffer);
    GLenum attachment = format == GL_DEPTH_COMPONENT24 ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0;
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, created.texture, 0);
    return created;
}

void target_bind(const target *bound) {
    glBindFramebuffer(GL_FRAMEBUFFER, bound->framebuffer);
    glViewport(0, 0, bound->width, bound->height);
}

flat_vertex flat_vertex_at(float x, float y, float z) {
    uint8_t red = (uint8_t)(128 + 100 * glm_clamp(x, -1, 1)), green = (uint8_t)(128 + 100 * glm_clamp(y, -1, 1));
    return (flat_vertex){{{x, y, z}}, {red, green, (uint8_t)(160 - 90 * z), 160}};
}

void flat_attributes(const void *first) {
    uintptr_t start = (uintptr_t)first;
    attribute_floats(0, 3, sizeof(flat_vertex), start, 0);
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(flat_vertex),
                          (void *)(start + offsetof(flat_vertex, color)));
    glEnableVertexAttribArray(1);
}

void prepare_lit_program(void) {
    uniform_mat4("camera", camera_matrix((vec3s){{0, 0, 2.6f}}, GLMS_VEC3_ZERO, 20));
    uniform_vec3("eye", (vec3s){{0, 0, 2.6f}});
    model_location = uniform("model");
    tint_location = uniform("tint");
    set_tint(0.9f, 0.5f, 0.2f);
    glClearColor(0.1f, 0.12f, 0.16f, 1);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
}

void set_tint(float red, float green, float blue) {
    glUniform3f(tint_location, red, green, blue);
}

mat4s model_matrix(vec3s place, float size, float angle) {
    return glms_scale_uni(glms_rotate(glms_translate_make(place), angle, (vec3s){{0.3f, 0.4f, 1}}), size);
}

void draw_shape(const mesh *shape, vec3s place, float size, float angle) {
    mat4s model = model_matrix(place, size, angle);
    glUniformMatrix4fv(model_location, 1, GL_FALSE, model.raw[0]);
    glBindVertexArray(shape->vertex_array);
    glDrawElements(GL_TRIANGLES, shape->index_count, GL_UNSIGNED_INT, NULL);
}

vec3s random_place(uint32_t *seed) {
    float reach = 0.9f * scene_aspect();
    vec3s place;
    place.x = random_between(seed, -reach, reach);
    place.y = random_between(seed, -0.9f, 0.9f);
    place.z = random_between(seed, -1, 0.3f);
    return place;
}
