#include "safety/wild.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PARAMETERS = 16, MAX_COMMANDS = 4096, ELEMENTS = 512, ROOM_BYTES = 1 << 20, COMMAND_BUFFER = 1000 };

static uint32_t (*next)(void);
static gl_profile profile;

#define PICK(type, ...) ((const type[]){__VA_ARGS__}[next() % (sizeof((type[]){__VA_ARGS__}) / sizeof(type))])

static int32_t any_count(void) {
    return PICK(int32_t, 0, 1, 1, 1, 2, 3, 4, 4, 8, 16, -1, INT32_MIN);
}

static int32_t any_integer(void) {
    if (next() % 8 == 0) /* some are enums */
        return PICK(int32_t, GL_NEAREST, GL_LINEAR, GL_CLAMP_TO_BORDER, GL_REPLACE, GL_COMPARE_REF_TO_TEXTURE);
    return PICK(int32_t, 0, 0, 0, 0, 1, 1, 2, 3, 7, 16, 100, 65536, -1, -100, INT32_MAX, INT32_MAX - 2, INT32_MIN);
}

static double any_real(void) {
    return PICK(double, 0, 0, 1, 1, -1, 0.5, -0.25, 3, 100, 1e-40, 3e9, -3e9, FLT_MAX, INFINITY, -INFINITY, NAN);
}

static intptr_t any_offset(void) {
    return PICK(int64_t, 0, 0, 0, 1, 4, 16, 16, 1020, 1024, -4, INT32_MAX, INT64_C(1) << 32, INT64_MAX - 3, INT64_MIN);
}

static uint32_t any_enum(const wild_parameter *parameter) {
    return parameter->enums[next() % parameter->enum_count];
}

static const char *any_text(void) {
    static const char texts[][64] = {"",
                                     "position",
                                     "tint",
                                     "image",
                                     "Block",
                                     "shifts[4294967297]",
                                     "result",
                                     "/a/../b",
                                     "gl_NextBuffer",
                                     "#version 330\nvoid main() {}"};
    return texts[next() % UTIL_COUNT(texts)];
}

static wild_value choose_value(const wild_parameter *parameter) {
    switch (parameter->kind) {
    case WILD_ENUM:
        return (wild_value){next() % 32 ? (intptr_t)any_enum(parameter) : any_integer()};
    case WILD_BITS:
        return (wild_value){any_enum(parameter) * (next() % 4 != 0) | any_enum(parameter) * (next() % 2)};
    case WILD_NAME:
        return (wild_value){next() % 4 ? next() % 5 : next() % 12};
    case WILD_USED_NAME:
        return (wild_value){1 + next() % 4};
    case WILD_EXTENT:
        return (wild_value){next() % 8 ? any_count() : INT32_MAX};
    case WILD_COUNT: {
        int32_t count = any_count();
        return (wild_value){count, count};
    }
    case WILD_INTEGER:
        return (wild_value){any_integer()};
    case WILD_REAL:
        return (wild_value){.real = any_real()};
    case WILD_OFFSET:
        return (wild_value){any_offset()};
    case WILD_BUFFER_SIZE:
        return (wild_value){PICK(int64_t, 0, 1, 100, 1024, 1024, 4096, -1, INT64_MAX)};
    default:
        return (wild_value){0};
    }
}

typedef union {
    int32_t integers[ELEMENTS];
    float floats[ELEMENTS];
    double doubles[ELEMENTS];
    intptr_t offsets[ELEMENTS];
    const char *texts[ELEMENTS];
} array;

static void fill_element(array *to, size_t i, const wild_parameter *parameter) {
    if (parameter->kind == WILD_FLOATS)
        to->floats[i] = (float)any_real();
    else if (parameter->kind == WILD_DOUBLES)
        to->doubles[i] = any_real();
    else if (parameter->kind == WILD_OFFSETS)
        to->offsets[i] = any_offset();
    else if (parameter->kind == WILD_TEXTS)
        to->texts[i] = any_text();
    else if (parameter->kind == WILD_ENUMS)
        to->integers[i] = (int32_t)any_enum(parameter);
    else
        to->integers[i] = parameter->kind == WILD_COUNTS ? any_count() : any_integer();
}

static float noise[ROOM_BYTES / sizeof(float)];

static const void *choose_pointer(const wild_parameter *parameter, uint32_t position) {
    enum { CHOSEN_ELEMENTS = 16 };
    static _Alignas(8) uint8_t results[ROOM_BYTES];
    static array arrays[MAX_PARAMETERS];
    if (parameter->kind == WILD_OUT)
        return results;
    if (parameter->kind == WILD_BYTES)
        return noise;
    if (parameter->kind == WILD_TEXT)
        return any_text();
    for (size_t i = 0; i < CHOSEN_ELEMENTS; i++)
        fill_element(&arrays[position], i, parameter);
    return &arrays[position];
}

static bool is_compiling_list(void) {
    GLint list = 0;
    if (profile == GL_PROFILE_COMPATIBILITY)
        GL(GetIntegerv)(GL_LIST_INDEX, &list);
    return list;
}

/* Pixels are as often in memory as in a buffer. Indirect commands have a buffer to themselves, with small counts. */
static GLuint bind_buffer_for(GLenum target) {
    if (target == GL_DRAW_INDIRECT_BUFFER) {
        GL(BindBuffer)(target, COMMAND_BUFFER);
        GL(BindBuffer)(GL_DISPATCH_INDIRECT_BUFFER, COMMAND_BUFFER);
        return COMMAND_BUFFER;
    }
    GLuint buffer = target == GL_PIXEL_PACK_BUFFER && next() % 2 ? 0 : 1 + next() % 4;
    if (target == GL_PIXEL_PACK_BUFFER)
        GL(BindBuffer)(GL_PIXEL_UNPACK_BUFFER, buffer);
    GL(BindBuffer)(target, buffer);
    return buffer;
}

static void complete_arguments(const wild_command *command, wild_value *arguments) {
    static float pixels[UTIL_COUNT(noise)];
    bool has_buffer = !command->buffer_target || bind_buffer_for(command->buffer_target);
    for (uint32_t i = 0; i < command->parameter_count; i++) {
        const wild_parameter *parameter = &command->parameters[i];
        if (parameter->kind >= WILD_ENUMS)
            arguments[i].integer = (intptr_t)choose_pointer(parameter, i);
        else if (parameter->kind == WILD_OFFSET && !has_buffer)
            arguments[i].integer = (intptr_t)memcpy(pixels, noise, 4096);
        else if (parameter->kind == WILD_EXTENT && arguments[i].integer == INT32_MAX && is_compiling_list())
            arguments[i].integer = 1; /* a list copies its pixels before anything checks their number */
    }
}

static void trace(const wild_command *command, const wild_value *arguments) {
    fprintf(stderr, "%s", command->name);
    for (uint32_t i = 0; i < command->parameter_count; i++) {
        if (command->parameters[i].kind == WILD_REAL)
            fprintf(stderr, " %g", arguments[i].real);
        else
            fprintf(stderr, " %#tx", arguments[i].integer);
    }
    fputc('\n', stderr);
}

static void drop_errors(void) {
    while (GL(GetError)())
        continue;
}

static struct {
    bool is_known;
    wild_value arguments[MAX_PARAMETERS];
} accepted[MAX_COMMANDS];

void wild_forget(void) {
    for (size_t i = 0; i < wild_command_count; i++)
        accepted[i].is_known = false;
}

bool wild_call(size_t index) {
    const wild_command *command = &wild_commands[index];
    wild_value chosen[MAX_PARAMETERS], arguments[MAX_PARAMETERS];
    for (uint32_t i = 0; i < command->parameter_count; i++) {
        bool changes = !accepted[index].is_known || next() % command->parameter_count < 2;
        arguments[i] = chosen[i] = changes ? choose_value(&command->parameters[i]) : accepted[index].arguments[i];
    }
    complete_arguments(command, arguments);
    if (getenv("WILD_TRACE"))
        trace(command, arguments);
    drop_errors();
    command->call(gl_find_entry_point(command->name), arguments);
    bool is_accepted = GL(GetError)() == GL_NO_ERROR;
    if (is_accepted) {
        accepted[index].is_known = true;
        memcpy(accepted[index].arguments, chosen, command->parameter_count * sizeof *chosen);
    }
    if (command->buffer_target == GL_DRAW_INDIRECT_BUFFER) {
        GL(BindBuffer)(GL_DRAW_INDIRECT_BUFFER, 0);
        GL(BindBuffer)(GL_DISPATCH_INDIRECT_BUFFER, 0);
    }
    return is_accepted;
}

static void draw_immediate(GLenum mode) {
    GL(Begin)(mode);
    for (int i = 0; i < 6; i++) {
        float position[4] = {0, 0, 0, 1};
        for (int axis = 0; axis < 4; axis++)
            position[axis] = next() % 3 ? position[axis] + (float)(next() % 5) / 2 - 1 : (float)any_real();
        GL(TexCoord2d)(any_real(), 0.5);
        GL(Vertex4fv)(position);
    }
    GL(End)();
}

void wild_draw(void) {
    GLenum mode = PICK(GLenum, GL_POINTS, GL_LINE_STRIP, GL_TRIANGLES, GL_TRIANGLE_STRIP);
    if (getenv("WILD_TRACE"))
        fprintf(stderr, "a draw of mode %u\n", mode);
    if (is_compiling_list())
        GL(EndList)();
    if (next() % 4 == 0)
        GL(BindFramebuffer)(GL_FRAMEBUFFER, next() % 2);
    if (profile == GL_PROFILE_COMPATIBILITY && next() % 2)
        draw_immediate(mode);
    else
        GL(DrawArrays)(mode, 0, 12);
}

static void make_textures(void) {
    static const GLenum targets[] = {GL_TEXTURE_2D, GL_TEXTURE_3D, GL_TEXTURE_CUBE_MAP, GL_TEXTURE_2D_ARRAY};
    for (GLuint i = 0; i < UTIL_COUNT(targets); i++) {
        GLenum format = PICK(GLenum, GL_RGBA8, GL_RGBA8, GL_R32F, GL_DEPTH24_STENCIL8, GL_COMPRESSED_RGBA_BPTC_UNORM);
        GL(BindTexture)(targets[i], i + 1);
        if (i == 0)
            GL(TexImage2D)(GL_TEXTURE_2D, 0, GL_RGBA8, 16, 16, 0, GL_RGBA, GL_UNSIGNED_BYTE, noise);
        else if (targets[i] == GL_TEXTURE_CUBE_MAP)
            GL(TexStorage2D)(targets[i], 3, format, 8, 8);
        else
            GL(TexStorage3D)(targets[i], 3, format, 16, 8, 4);
    }
    GL(GenerateMipmap)(GL_TEXTURE_2D);
    if (profile == GL_PROFILE_COMPATIBILITY) {
        GL(BindTexture)(GL_TEXTURE_1D, UTIL_COUNT(targets) + 1);
        GL(TexImage1D)(GL_TEXTURE_1D, 0, GL_RGBA8, 16, 0, GL_RGBA, GL_UNSIGNED_BYTE, noise);
        GL(Enable)(GL_TEXTURE_2D);
    }
}

static void make_buffers(void) {
    uint32_t counts[256];
    for (size_t i = 0; i < UTIL_COUNT(counts); i++)
        counts[i] = i % 7;
    for (GLuint name = 1; name <= 5; name++) {
        GL(BindBuffer)(GL_ARRAY_BUFFER, name < 5 ? name : COMMAND_BUFFER);
        GL(BufferData)(GL_ARRAY_BUFFER, sizeof counts, name < 5 ? (void *)noise : counts, GL_STATIC_DRAW);
    }
    GL(BindBuffer)(GL_ARRAY_BUFFER, 1);
    GL(VertexAttribPointer)(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    GL(EnableVertexAttribArray)(0);
    GL(BindBufferBase)(GL_UNIFORM_BUFFER, 0, 2);
    GL(BindBufferBase)(GL_TRANSFORM_FEEDBACK_BUFFER, 0, 3);
}

static void make_other_objects(void) {
    GLuint names[3];
    GL(GenVertexArrays)(3, names);
    GL(GenQueries)(3, names);
    GL(GenSamplers)(3, names);
    GL(GenProgramPipelines)(3, names);
    GL(GenTransformFeedbacks)(3, names);
    GL(BindRenderbuffer)(GL_RENDERBUFFER, 1);
    GL(RenderbufferStorage)(GL_RENDERBUFFER, GL_DEPTH24_STENCIL8, 16, 16);
    GL(BindFramebuffer)(GL_FRAMEBUFFER, 1);
    GL(FramebufferTexture2D)(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 1, 0);
    GL(FramebufferRenderbuffer)(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER, 1);
    driver_program((driver_sources) {
        .vertex =
            GLSL(300 es, in vec4 position; uniform Block { vec4 shifts[8]; }; uniform mat4 turns[2]; out vec4 result;
                       void main() { result = gl_Position = position + turns[gl_VertexID] * shifts[gl_VertexID]; }),
                 .fragment = GLSL(300 es, precision highp float; in vec4 result; uniform vec4 tint[3]; uniform sampler2D image;
                         uniform int which; out vec4 color;
                         void main() { color = texture(image, result.xy) + tint[which]; }),
                                  .captured = "result"
    });
    if (profile == GL_PROFILE_COMPATIBILITY && next() % 2)
        GL(UseProgram)(0);
}

void wild_begin(uint32_t (*source)(void), gl_profile chosen_profile) {
    next = source;
    profile = chosen_profile;
    for (size_t i = 0; i < 1024; i++)
        noise[i] = next() % 4 ? (float)(next() % 9) / 4 - 1 : (float)any_real();
    make_textures();
    make_buffers();
    make_other_objects();
}
