#include "safety/wild.h"

#include "safety/wild_scene.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PARAMETERS = 16, MAX_COMMANDS = 4096, ELEMENTS = 512, ROOM_BYTES = 1 << 20 };

uint32_t (*wild_next)(void);
static gl_profile profile;
static wild_program_kind kind;

static int32_t any_count(void) {
    return PICK(int32_t, 0, 1, 1, 1, 2, 3, 4, 4, 8, 16, -1, INT32_MIN);
}

static int32_t any_integer(void) {
    if (wild_next() % 8 == 0) /* some are enums */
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
    return parameter->enums[wild_next() % parameter->enum_count];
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
    return texts[wild_next() % UTIL_COUNT(texts)];
}

static wild_value choose_value(const wild_parameter *parameter) {
    switch (parameter->kind) {
    case WILD_ENUM:
        return (wild_value){wild_next() % 32 ? (intptr_t)any_enum(parameter) : any_integer()};
    case WILD_BITS:
        return (wild_value){any_enum(parameter) * (wild_next() % 4 != 0) | any_enum(parameter) * (wild_next() % 2)};
    case WILD_NAME:
        return (wild_value){wild_next() % 4 ? wild_next() % 5 : wild_next() % 12};
    case WILD_USED_NAME:
        return (wild_value){1 + wild_next() % 4};
    case WILD_EXTENT:
        return (wild_value){wild_next() % 8 ? any_count() : INT32_MAX};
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
        GL(BindBuffer)(target, WILD_COMMAND_BUFFER);
        GL(BindBuffer)(GL_DISPATCH_INDIRECT_BUFFER, WILD_COMMAND_BUFFER);
        return WILD_COMMAND_BUFFER;
    }
    GLuint buffer = target == GL_PIXEL_PACK_BUFFER && wild_next() % 2 ? 0 : 1 + wild_next() % 4;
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
        bool changes = !accepted[index].is_known || wild_next() % command->parameter_count < 2;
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
            position[axis] = wild_next() % 3 ? position[axis] + (float)(wild_next() % 5) / 2 - 1 : (float)any_real();
        GL(TexCoord2d)(any_real(), 0.5);
        GL(Vertex4fv)(position);
    }
    GL(End)();
}

static GLenum any_mode(void) {
    if (kind == WILD_TESSELLATION && wild_next() % 8)
        return GL_PATCHES;
    if (wild_next() % 2)
        return GL_TRIANGLES;
    return PICK(GLenum, GL_POINTS, GL_LINES, GL_LINE_LOOP, GL_LINE_STRIP, GL_TRIANGLE_STRIP, GL_TRIANGLE_FAN, GL_QUADS,
                GL_QUAD_STRIP, GL_POLYGON, GL_LINE_STRIP_ADJACENCY, GL_TRIANGLE_STRIP_ADJACENCY);
}

void wild_draw(void) {
    GLenum mode = any_mode();
    if (getenv("WILD_TRACE"))
        fprintf(stderr, "a draw of mode %u\n", mode);
    if (is_compiling_list())
        GL(EndList)();
    if (wild_next() % 4 == 0)
        GL(BindFramebuffer)(GL_FRAMEBUFFER, wild_next() % 3);
    if (kind == WILD_COMPUTE) {
        GL(DispatchCompute)(2, 1, 2);
    } else if (kind == WILD_MESH) {
        GL(DrawMeshTasksNV)(any_integer(), 2);
    } else if (profile == GL_PROFILE_COMPATIBILITY && wild_next() % 2) {
        draw_immediate(mode);
    } else if (wild_next() % 2) {
        GL(DrawArrays)(mode, 0, 12);
    } else {
        GL(BindBuffer)(GL_ELEMENT_ARRAY_BUFFER, 1 + wild_next() % 4);
        GL(DrawElementsInstanced)(mode, 12, PICK(GLenum, GL_UNSIGNED_BYTE, GL_UNSIGNED_INT), NULL, 3);
    }
}

void wild_begin(uint32_t (*source)(void), gl_profile chosen_profile) {
    wild_next = source;
    profile = chosen_profile;
    for (size_t i = 0; i < 1024; i++)
        noise[i] = wild_next() % 4 ? (float)(wild_next() % 9) / 4 - 1 : (float)any_real();
    kind = wild_make_scene(profile, noise);
}
