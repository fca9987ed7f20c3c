#include "fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>

const fuzz_stage fuzz_stages[] = {
    {GL_VERTEX_SHADER, "[vertex shader]"},
    {GL_TESS_CONTROL_SHADER, "[tessellation control shader]"},
    {GL_TESS_EVALUATION_SHADER, "[tessellation evaluation shader]"},
    {GL_GEOMETRY_SHADER, "[geometry shader]"},
    {GL_FRAGMENT_SHADER, "[fragment shader]"},
    {GL_COMPUTE_SHADER, "[compute shader]"},
};

/* So that an endless shader is soon abandoned. */
__attribute__((constructor)) static void shorten_the_budget(void) {
    setenv("SMALTI_SHADER_BUDGET", "0.0001", false);
}

static const float corners[16][4] = {{-1, -1, 0, 1}, {0, -1, 0, 1}, {-1, 0, 0.5f, 2}};

static void make_objects(void) {
    static const GLenum targets[] = {GL_UNIFORM_BUFFER, GL_SHADER_STORAGE_BUFFER, GL_ATOMIC_COUNTER_BUFFER};
    GL(BindBuffer)(GL_ARRAY_BUFFER, 1);
    GL(BufferData)(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    GL(VertexAttribPointer)(0, 4, GL_FLOAT, GL_FALSE, 0, NULL);
    GL(EnableVertexAttribArray)(0);
    GL(BindTexture)(GL_TEXTURE_2D, 1);
    GL(TexStorage2D)(GL_TEXTURE_2D, 2, GL_RGBA8, 4, 4);
    GL(BindImageTexture)(0, 1, 0, GL_FALSE, 0, GL_READ_WRITE, GL_RGBA8);
    for (GLuint i = 0; i < UTIL_COUNT(targets); i++) {
        GL(BindBufferBase)(targets[i], 0, i + 2);
        GL(BufferData)(targets[i], sizeof corners, corners, GL_DYNAMIC_DRAW);
    }
}

void fuzz_use_context(gl_profile profile) {
    static gl_context *ctx;
    static gl_profile open_profile;
    if (ctx && profile == open_profile)
        return;
    if (ctx)
        driver_close(ctx);
    ctx = driver_open(open_profile = profile);
    make_objects();
}

/* The first, which is all that most have, and the last. */
static void query_resources(GLuint program, GLenum interface) {
    static const GLenum properties[] = {GL_NAME_LENGTH,
                                        GL_TYPE,
                                        GL_LOCATION,
                                        GL_OFFSET,
                                        GL_ACTIVE_VARIABLES,
                                        GL_COMPATIBLE_SUBROUTINES,
                                        GL_REFERENCED_BY_VERTEX_SHADER};
    GLint count = 0, values[4];
    GL(GetProgramInterfaceiv)(program, interface, GL_ACTIVE_RESOURCES, &count);
    for (GLint index = 0; index < count; index = UTIL_MAX(index + 1, count - 1)) {
        char name[64] = "";
        GL(GetProgramResourceName)(program, interface, index, sizeof name, NULL, name);
        GL(GetProgramResourceIndex)(program, interface, name);
        GL(GetProgramResourceLocation)(program, interface, name);
        for (size_t i = 0; i < UTIL_COUNT(properties); i++)
            GL(GetProgramResourceiv)(program, interface, index, 1, &properties[i], UTIL_COUNT(values), NULL, values);
    }
}

static bool is_linked(GLuint program) {
    GLint status = GL_FALSE;
    GL(GetProgramiv)(program, GL_LINK_STATUS, &status);
    return status;
}

static void reload(GLuint program) {
    GLint size = 0;
    GLenum format;
    GL(GetProgramiv)(program, GL_PROGRAM_BINARY_LENGTH, &size);
    void *binary = malloc(size);
    GL(GetProgramBinary)(program, size, NULL, &format, binary);
    GL(ProgramBinary)(program, format, binary, size);
    free(binary);
    if (!is_linked(program)) {
        fputs("a program's own binary does not load\n", stderr);
        abort();
    }
}

/* GL refuses those that the program's stages cannot take. */
void fuzz_draw(void) {
    static const GLenum modes[] = {GL_PATCHES, GL_TRIANGLES, GL_POINTS, GL_LINES, GL_TRIANGLES_ADJACENCY};
    for (size_t i = 0; i < UTIL_COUNT(modes); i++) {
        while (GL(GetError)())
            continue;
        GL(DrawArrays)(modes[i], 0, 6);
        if (modes[i] != GL_PATCHES && GL(GetError)() == GL_NO_ERROR)
            break;
    }
    GL(DispatchCompute)(1, 1, 1);
    GL(Finish)();
}

void fuzz_finish_program(GLuint program) {
    static const GLenum interfaces[] = {
        GL_UNIFORM,
        GL_UNIFORM_BLOCK,
        GL_PROGRAM_INPUT,
        GL_PROGRAM_OUTPUT,
        GL_BUFFER_VARIABLE,
        GL_SHADER_STORAGE_BLOCK,
        GL_ATOMIC_COUNTER_BUFFER,
        GL_TRANSFORM_FEEDBACK_VARYING,
        GL_VERTEX_SUBROUTINE,
        GL_FRAGMENT_SUBROUTINE_UNIFORM,
    };
    if (is_linked(program)) {
        for (size_t i = 0; i < UTIL_COUNT(interfaces); i++)
            query_resources(program, interfaces[i]);
        reload(program);
        GL(UseProgram)(program);
        fuzz_draw();
        GL(UseProgram)(0);
    }
    GL(DeleteProgram)(program);
}
