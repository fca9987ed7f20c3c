/* A million triangles as meshlets. A task shader drops those that are out of view or face away, and launches a mesh
 * shader for each of the rest. The shaders are given in the NV and the EXT spelling. */
#include "common/scene.h"

#include <EGL/egl.h>
#include <meshoptimizer.h>
#include <string.h>

SHADER_FILE(shaders, "examples/meshlets.glsl");

enum { MAX_VERTICES = 64, MAX_TRIANGLES = 124, MESHLETS_PER_TASK = 32 };
enum { VERTICES, MESHLETS, VERTEX_INDICES, TRIANGLES };

typedef struct {
    vec4s sphere; /* centre and radius */
    vec4s cone;   /* axis and cut-off */
    uint32_t first_vertex, vertex_count, first_triangle, triangle_count;
} meshlet;

static GLuint task_count;

static void bind_storage(GLuint binding, size_t size_bytes, void *data) {
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, buffer_create(GL_SHADER_STORAGE_BUFFER, size_bytes, data));
    free(data);
}

/* Each triangle becomes a word, with its three local indices in the low bytes. */
static void upload_meshlets(const mesh *model, const struct meshopt_Meshlet *built, size_t count,
                            uint32_t *vertex_indices, const uint8_t *corners) {
    meshlet *meshlets = allocate(count, sizeof *meshlets);
    uint8_t(*triangles)[4] = allocate(model->index_count / 3, 4);
    uint32_t triangle_count = 0;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *own_corners = corners + built[i].triangle_offset;
        struct meshopt_Bounds bounds =
            meshopt_computeMeshletBounds(vertex_indices + built[i].vertex_offset, own_corners, built[i].triangle_count,
                                         model->vertices->position.raw, model->vertex_count, sizeof(mesh_vertex));
        meshlets[i] = (meshlet){{{bounds.center[0], bounds.center[1], bounds.center[2], bounds.radius}},
                                {{bounds.cone_axis[0], bounds.cone_axis[1], bounds.cone_axis[2], bounds.cone_cutoff}},
                                built[i].vertex_offset,
                                built[i].vertex_count,
                                triangle_count,
                                built[i].triangle_count};
        for (size_t triangle = 0; triangle < built[i].triangle_count; triangle++)
            memcpy(triangles[triangle_count++], own_corners + 3 * triangle, 3);
    }
    bind_storage(MESHLETS, count * sizeof *meshlets, meshlets);
    bind_storage(TRIANGLES, triangle_count * sizeof *triangles, triangles);
    bind_storage(VERTEX_INDICES, (built[count - 1].vertex_offset + built[count - 1].vertex_count) * sizeof(uint32_t),
                 vertex_indices);
}

static void set_up(const char *shader_names) {
    mesh model = mesh_knot(250, 2000);
    size_t capacity = meshopt_buildMeshletsBound(model.index_count, MAX_VERTICES, MAX_TRIANGLES);
    struct meshopt_Meshlet *built = allocate(capacity, sizeof *built);
    uint32_t *vertex_indices = allocate(capacity * MAX_VERTICES, sizeof *vertex_indices);
    uint8_t *corners = allocate(capacity * MAX_TRIANGLES, 3);
    size_t count = meshopt_buildMeshlets(built, vertex_indices, corners, model.indices, model.index_count,
                                         model.vertices->position.raw, model.vertex_count, sizeof(mesh_vertex),
                                         MAX_VERTICES, MAX_TRIANGLES, 0.5f);
    free(model.indices);
    upload_meshlets(&model, built, count, vertex_indices, corners);
    bind_storage(VERTICES, model.vertex_count * sizeof(mesh_vertex), model.vertices);
    free(built);
    free(corners);
    task_count = (count + MESHLETS_PER_TASK - 1) / MESHLETS_PER_TASK;

    vertex_array_create();
    program_create(shaders, shader_names);
    glClearColor(0.08f, 0.09f, 0.12f, 1);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
}

static void begin_frame(int frame) {
    float angle = 0.3f + 0.4f * sinf((float)frame / 300);
    vec3s eye = {{2.1f * sinf(angle), 0.2f, 2.1f * cosf(angle)}};
    mat4s camera = camera_matrix(eye, (vec3s){{0, 0.05f, 0}}, 20);
    vec4s planes[6];
    glms_frustum_planes(camera, planes);
    glUniform4fv(uniform("planes"), 6, planes[0].raw);
    uniform_mat4("camera", camera);
    uniform_vec3("eye", eye);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

static void draw_nv(int frame) {
    begin_frame(frame);
    glDrawMeshTasksNV(0, task_count);
}

static void draw_ext(int frame) {
    void (*draw_mesh_tasks)(GLuint, GLuint, GLuint) = (void *)eglGetProcAddress("glDrawMeshTasksEXT");
    begin_frame(frame);
    draw_mesh_tasks(task_count, 1, 1);
}

static void set_up_colored(void) {
    set_up("nv.task nv.mesh colored.frag");
}

static void set_up_nv(void) {
    set_up("nv.task nv.mesh facets.frag");
}

static void set_up_ext(void) {
    set_up("ext.task ext.mesh facets.frag");
}

SCENE(colored, "meshlets", 1280, 720, .core_version = 45, .extension = "GL_NV_mesh_shader", .set_up = set_up_colored,
      .draw = draw_nv)
SCENE(nv, "meshlets-nv", 1280, 720, .core_version = 45, .extension = "GL_NV_mesh_shader", .twin = "meshlets-ext",
      .kind = SCENE_GEOMETRY, .set_up = set_up_nv, .draw = draw_nv)
SCENE(ext, "meshlets-ext", 1280, 720, .core_version = 45, .extension = "GL_EXT_mesh_shader", .kind = SCENE_GEOMETRY,
      .set_up = set_up_ext, .draw = draw_ext)
