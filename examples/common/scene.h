/* examples/common/scene.h: what the examples and the benchmark's scenes share. They are plain OpenGL, and know nothing
 * of the driver. Anything that goes wrong ends the program with a message. */
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <GL/glext.h>
#include <cglm/struct.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

/* How the benchmark counts a scene. The first six kinds weigh the same in its mean; the others are reported apart. */
#define SCENE_KIND_LIST(X) \
    X(GEOMETRY, "geometry") \
    X(FILL, "fill") \
    X(SHADING, "shading") \
    X(COMPUTE, "compute") \
    X(API, "api") \
    X(TRANSFER, "transfer") \
    X(COMPILE, "compile") \
    X(SCALING, "scaling")
#define SCENE_KIND_AS_ID(id, name) SCENE_##id,
typedef enum { SCENE_UNTIMED, SCENE_KIND_LIST(SCENE_KIND_AS_ID) } scene_kind;

/* Where the benchmark has it draw. */
typedef enum { ON_PBUFFER, ON_GLX_WINDOW, ON_EGL_WINDOW, ON_OSMESA } scene_surface;

typedef struct scene {
    const char *name;
    int width, height;
    int samples;
    int core_version; /* major * 10 + minor, or 0 for a context with no profile */
    int es_version;   /* instead of that; a driver without ES gives a context with no profile */
    bool has_stencil;
    scene_kind kind;
    scene_surface surface;
    const void *variant;     /* for functions that serve several scenes */
    const char *extension;   /* one that it cannot do without, or NULL */
    const char *twin;        /* for drivers without the extension: a scene that does the same work in other words */
    void (*set_up)(void);    /* once, with the context current */
    void (*draw)(int frame); /* with the window bound; frame 0 starts afresh */
    struct scene *next;
} scene;

/* SCENE(id, .name = ..., ...) adds one to the program's list. */
#define SCENE(id, ...) \
    static scene scene_##id = {__VA_ARGS__}; \
    __attribute__((constructor)) static void enrol_##id(void) { \
        scene_enrol(&scene_##id); \
    }
void scene_enrol(scene *added);
const scene *scene_list(void);
const scene *scene_find(const char *name);
const scene *scene_current(void); /* the last one started */

/* Binds the framebuffer that is shown, with the viewport over all of it. */
void scene_bind_window(void);
float scene_aspect(void);

/* With a context current: checks the extension and sets the scene up. */
void scene_start(const scene *started);
void scene_draw(const scene *drawn, int frame);
void scene_resize(int width, int height);
void scene_check_errors(void);

void scene_open_headless(const scene *opened); /* an EGL pbuffer and a context, made current */
uint8_t *scene_read_pixels(void);              /* RGBA, bottom row first; the caller frees them */
void scene_save_png(const char *path);

_Noreturn __attribute__((format(printf, 1, 2))) void die(const char *format, ...);
void *allocate(size_t count, size_t size_bytes); /* zeroed */
double seconds_now(void);
float random_between(uint32_t *seed, float low, float high);

/* SHADER_FILE(name, "path") embeds a file of shaders. Each begins with a line "--- NAME.STAGE", where the stage is
 * vert, tesc, tese, geom, frag, comp, task or mesh. A line "--- NAME" begins a piece that others take in with
 * "#insert NAME". */
#define SHADER_FILE(name, path) SHADER_FILES(name, EMBEDDED(path))
#define EMBEDDED(path) ".incbin \"" SOURCE_FOLDER "/" path "\"\n"
#define SHADER_FILES(name, files) \
    __asm__(".section .rodata\n" #name ": " files ".byte 0\n.previous"); \
    extern const char name[] __attribute__((visibility("hidden")))

char *shader_source(const char *file, const char *name); /* the caller frees it */
void shader_attach(GLuint program, const char *name, const char *source);

/* `names` are separated by spaces. */
GLuint program_unlinked(const char *file, const char *names);
GLuint program_link(GLuint program);
GLuint program_create(const char *file, const char *names);

/* These act on the program in use. */
GLint uniform(const char *name);
void uniform_mat4(const char *name, mat4s value);
void uniform_vec3(const char *name, vec3s value);

GLuint buffer_create(GLenum target, size_t size_bytes, const void *data); /* leaves it bound */
void attribute_floats(GLuint location, int count, size_t stride_bytes, size_t offset_bytes, GLuint divisor);
GLuint vertex_array_create(void); /* leaves it bound */

/* Both leave the texture bound. A pattern is RGBA8, repeats and has mipmaps; its size is a power of two. */
GLuint texture_target(GLenum format, int width, int height);
GLuint texture_pattern(int size, uint32_t seed);

/* For a shader that makes its one big triangle from gl_VertexID. */
void draw_full_screen(void);

mat4s camera_matrix(vec3s eye, vec3s target, float far); /* view and projection, for the window */

typedef struct {
    vec3s position, normal;
    vec2s uv;
} mesh_vertex;

typedef struct {
    mesh_vertex *vertices;
    uint32_t *indices;
    int vertex_count, index_count;
    GLuint vertex_array;
} mesh;

/* Shapes have 2 * columns * rows triangles, and fit about the unit sphere. */
mesh mesh_sphere(int columns, int rows);
mesh mesh_knot(int columns, int rows);
mesh mesh_cube(void);

/* Moves the data to buffers, and leaves a vertex array bound: position, normal and uv at locations 0, 1 and 2. */
mesh mesh_upload(mesh source);
void mesh_draw(const mesh *drawn, int instances);
