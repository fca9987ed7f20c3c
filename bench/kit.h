/* bench/kit.h: what the benchmark's scenes are built from. A scene does the same work in every frame, and its picture
 * depends on that work, so that no driver can skip it unnoticed. */
#pragma once

#include "common/scene.h"

/* Defines `shaders`: those of scenes/NAME.glsl and of scenes/common.glsl. */
#define BENCH_SHADERS(name) \
    SHADER_FILES(shaders, EMBEDDED("bench/scenes/" name ".glsl") EMBEDDED("bench/scenes/common.glsl"))

/* A scene in one row. What follows the functions is its size, then any other fields. */
#define BENCH(counted_as, title, set_up_with, draw_with, ...) \
    BENCH_NUMBERED(__COUNTER__, .name = title, .kind = SCENE_##counted_as, .set_up = set_up_with, .draw = draw_with, \
                   __VA_ARGS__)
#define BENCH_NUMBERED(number, ...) SCENE(number, __VA_ARGS__)
#define SIZED(across, up) .width = across, .height = up
#define HD SIZED(1280, 720)
#define FULL_HD SIZED(1920, 1080)
#define THUMBNAIL SIZED(128, 72) /* for scenes whose work is off the screen */
#define CORE .core_version = 45
#define VARIANT(type, ...) \
    .variant = &(const type) { \
        __VA_ARGS__ \
    }
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

const void *variant(void);

/* A number of things to draw or compute: `full`, or a sixteenth of it once amounts have been shrunk. */
int amount(int full);
void shrink_amounts(void);

/* An angle that rocks, so that drivers that draw different numbers of frames still do the same work in each. */
float angle_of(int frame);

void clear_window(void);
void blend_with(GLenum source, GLenum destination);

/* Leaves it bound to GL_TEXTURE_2D, clamped and filtered linearly. */
GLuint texture_storage(GLenum format, int levels, int width, int height);
void bind_patterns(int count, int size); /* to the first units */
void show_texture(GLuint texture);       /* all over the window; it keeps the program and the first units */

typedef struct {
    GLuint framebuffer, texture;
    int width, height;
} target;

target target_create(GLenum format, int width, int height); /* of colour, or of GL_DEPTH_COMPONENT24 */
void target_bind(const target *bound);

/* For flat.vert. */
typedef struct {
    vec3s position;
    uint8_t color[4];
} flat_vertex;

flat_vertex flat_vertex_at(float x, float y, float z); /* coloured by its place */
void flat_attributes(const void *first);               /* an offset in the bound buffer, or a client array */

/* For programs with the uniforms of mesh.vert: sets the camera, turns on the depth test and culling, and makes it the
 * program that the next two functions talk to. */
void prepare_lit_program(void);
void set_tint(float red, float green, float blue);
void draw_shape(const mesh *shape, vec3s place, float size, float angle);
mat4s model_matrix(vec3s place, float size, float angle);
vec3s random_place(uint32_t *seed); /* in that camera's view */

/* Smooth RGBA8 pixels with some edges. The caller frees these. */
uint8_t *picture_create(int width, int height, int seed);
/* Much the same, in blocks of S3TC's DXT1, BPTC or ETC2. */
void *blocks_create(GLenum format, int side, int *size_bytes);
/* Makes the bound 3D or array texture from such pictures. */
void fill_layers(GLenum binding, GLenum format, int side, int layers);
