/* Programs, buffers and textures. */
#include "common/scene.h"

#include <stdio.h>
#include <string.h>

static void write_section(FILE *out, const char *file, const char *name, int name_length) {
    char heading[80];
    int heading_length = snprintf(heading, sizeof heading, "--- %.*s\n", name_length, name);
    const char *line = strstr(file, heading);
    if (!line)
        die("there is no shader called %.*s", name_length, name);
    for (line += heading_length; *line && strncmp(line, "--- ", 4) != 0;) {
        int length = (int)strcspn(line, "\n");
        if (strncmp(line, "#insert ", 8) == 0)
            write_section(out, file, line + 8, length - 8);
        else
            fprintf(out, "%.*s\n", length, line);
        line += length + (line[length] == '\n');
    }
}

char *shader_source(const char *file, const char *name) {
    char *source;
    size_t size;
    FILE *out = open_memstream(&source, &size);
    if (!out)
        die("out of memory");
    write_section(out, file, name, (int)strlen(name));
    fclose(out);
    return source;
}

static GLenum stage_of(const char *name) {
    const struct {
        const char *suffix;
        GLenum stage;
    } stages[] = {
        {".vert", GL_VERTEX_SHADER},  {".geom", GL_GEOMETRY_SHADER},     {".frag", GL_FRAGMENT_SHADER},
        {".comp", GL_COMPUTE_SHADER}, {".task", GL_TASK_SHADER_NV}, /* EXT_mesh_shader has the same values */
        {".mesh", GL_MESH_SHADER_NV}, {".tesc", GL_TESS_CONTROL_SHADER}, {".tese", GL_TESS_EVALUATION_SHADER},
    };
    for (size_t i = 0; i < sizeof stages / sizeof stages[0]; i++)
        if (strstr(name, stages[i].suffix))
            return stages[i].stage;
    die("%s names no stage", name);
}

void shader_attach(GLuint program, const char *name, const char *source) {
    GLuint shader = glCreateShader(stage_of(name));
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    GLint compiled = GL_FALSE;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) {
        char log[4096] = "";
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        die("%s did not compile:\n%s", name, log);
    }
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

GLuint program_unlinked(const char *file, const char *names) {
    GLuint program = glCreateProgram();
    char name[64];
    for (int used; sscanf(names, "%63s%n", name, &used) == 1; names += used) {
        char *source = shader_source(file, name);
        shader_attach(program, name, source);
        free(source);
    }
    return program;
}

GLuint program_link(GLuint program) {
    glLinkProgram(program);
    GLint linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[4096] = "";
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        die("a program did not link:\n%s", log);
    }
    glUseProgram(program);
    return program;
}

GLuint program_create(const char *file, const char *names) {
    return program_link(program_unlinked(file, names));
}

GLint uniform(const char *name) {
    GLint program = 0;
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    return glGetUniformLocation(program, name);
}

void uniform_mat4(const char *name, mat4s value) {
    glUniformMatrix4fv(uniform(name), 1, GL_FALSE, value.raw[0]);
}

void uniform_vec3(const char *name, vec3s value) {
    glUniform3fv(uniform(name), 1, value.raw);
}

GLuint buffer_create(GLenum target, size_t size_bytes, const void *data) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size_bytes, data, data ? GL_STATIC_DRAW : GL_DYNAMIC_COPY);
    return buffer;
}

void attribute_floats(GLuint location, int count, size_t stride_bytes, size_t offset_bytes, GLuint divisor) {
    glVertexAttribPointer(location, count, GL_FLOAT, GL_FALSE, (GLsizei)stride_bytes, (void *)offset_bytes);
    glEnableVertexAttribArray(location);
    if (divisor)
        glVertexAttribDivisor(location, divisor);
}

GLuint vertex_array_create(void) {
    GLuint vertex_array;
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    return vertex_array;
}

static GLuint texture_create(GLint minification, GLint magnification, GLint wrap) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, minification);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, magnification);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap);
    return texture;
}

GLuint texture_target(GLenum format, int width, int height) {
    GLuint texture = texture_create(GL_NEAREST, GL_NEAREST, GL_CLAMP_TO_EDGE);
    GLenum channels = format == GL_DEPTH_COMPONENT24 ? GL_DEPTH_COMPONENT
                      : format == GL_R32UI           ? GL_RED_INTEGER
                                                     : GL_RGBA;
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)format, width, height, 0, channels, GL_UNSIGNED_INT, NULL);
    return texture;
}

/* Each channel is veined like marble: a sum of waves that fit the texture, bent by one another. */
GLuint texture_pattern(int size, uint32_t seed) {
    enum { OCTAVES = 5 };
    uint8_t(*texels)[4] = allocate((size_t)size * size, 4);
    float *wave = allocate(size, sizeof *wave);
    for (int i = 0; i < size; i++)
        wave[i] = sinf(2 * GLM_PIf * (float)i / (float)size);
    int mask = size - 1;
    for (int channel = 0; channel < 4; channel++) {
        int phase = (int)random_between(&seed, 0, (float)size);
        for (int i = 0; i < size * size; i++) {
            int x = i & mask, y = i / size;
            float bend = 0;
            for (int octave = OCTAVES; octave > 0; octave--) {
                int along = ((octave % 2 ? x : y) << octave) + (octave % 2 ? y : -x) + phase * octave;
                bend = wave[(along + (int)(bend * (float)size / 7)) & mask];
            }
            texels[i][channel] = (uint8_t)(127.5f + 127 * bend);
        }
    }
    GLuint texture = texture_create(GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR, GL_REPEAT);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size, size, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glGenerateMipmap(GL_TEXTURE_2D);
    free(wave);
    free(texels);
    return texture;
}

void draw_full_screen(void) {
    static GLuint empty;
    if (!empty)
        empty = vertex_array_create();
    glBindVertexArray(empty);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}
