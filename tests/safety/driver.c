#include "safety/driver.h"

static void get_size(void *owner, uint32_t *width, uint32_t *height) {
    *width = *height = DRIVER_SIDE;
}

gl_context *driver_open(gl_profile profile) {
    const gl_visual visual = {{8, 8, 8, 8}, .depth_bits = 24, .stencil_bits = 8};
    gl_drawable *drawable = gl_drawable_create(&visual, &(gl_drawable_hooks){get_size});
    gl_context *ctx = drawable ? gl_context_create(&(gl_context_desc){profile}) : NULL;
    if (ctx)
        gl_make_current(ctx, drawable, drawable);
    gl_drawable_release(drawable);
    return ctx;
}

void driver_close(gl_context *ctx) {
    gl_make_current(NULL, NULL, NULL);
    gl_context_destroy(ctx);
}

static void attach(GLuint program, GLenum stage, const char *source) {
    if (!source)
        return;
    GLuint shader = GL(CreateShader)(stage);
    GL(ShaderSource)(shader, 1, &source, NULL);
    GL(CompileShader)(shader);
    GL(AttachShader)(program, shader);
    GL(DeleteShader)(shader);
}

GLuint driver_program(driver_sources sources) {
    GLuint program = GL(CreateProgram)();
    attach(program, GL_VERTEX_SHADER, sources.vertex);
    attach(program, GL_TESS_CONTROL_SHADER, sources.control);
    attach(program, GL_TESS_EVALUATION_SHADER, sources.evaluation);
    attach(program, GL_GEOMETRY_SHADER, sources.geometry);
    attach(program, GL_FRAGMENT_SHADER, sources.fragment);
    attach(program, GL_COMPUTE_SHADER, sources.compute);
    attach(program, GL_TASK_SHADER_NV, sources.task);
    attach(program, GL_MESH_SHADER_NV, sources.mesh);
    GL(BindAttribLocation)(program, 0, "position");
    if (sources.captured)
        GL(TransformFeedbackVaryings)(program, 1, &sources.captured, GL_INTERLEAVED_ATTRIBS);
    GL(LinkProgram)(program);
    GL(UseProgram)(program);
    return program;
}
