/* The smallest mesh shader: a three-colour triangle, with no buffer, attribute or vertex array. */
#include "common/scene.h"

SHADER_FILE(shaders, "examples/mesh_triangle.glsl");

static void set_up(void) {
    program_create(shaders, "triangle.mesh triangle.frag");
    glClearColor(0.08f, 0.09f, 0.12f, 1);
}

static void draw(int frame) {
    glClear(GL_COLOR_BUFFER_BIT);
    glUniform1f(uniform("aspect"), scene_aspect());
    glDrawMeshTasksNV(0, 1);
}

SCENE(triangle, "mesh-triangle", 1280, 720, .core_version = 45, .extension = "GL_NV_mesh_shader", .set_up = set_up,
      .draw = draw)
