/* play/program.h: a program is linked from a description that it keeps, so that it can be linked again when one of its
 * files is saved. What the sketch has assigned to it is kept too, and carries over. */
#pragma once

#include "objects.h"

/* Its user values. */
enum {
    PLAY_DESCRIPTION = 1,
    PLAY_ASSIGNED, /* a table, by name */
    PLAY_LINKED,   /* a play_linked */
    PLAY_PROGRAM_VALUES = PLAY_LINKED,
};

typedef enum {
    PLAY_UNIFORM,
    PLAY_SAMPLER,
    PLAY_IMAGE,
    PLAY_UNIFORM_BLOCK,
    PLAY_STORAGE_BLOCK,
    PLAY_ATTRIBUTE,
    PLAY_CAPTURED,
} play_slot_kind;

/* Something that reflection has found. */
typedef struct {
    play_slot_kind kind;
    GLint gl_type, array_size;
    GLint location;                            /* of a uniform or an attribute */
    GLint binding;                             /* of a sampler, an image or a block */
    GLint offset, array_stride, matrix_stride; /* of a member of a block */
    GLint is_row_major, block_bytes;
    GLuint own_buffer; /* of a uniform block, and in its members: where members that are set by name go */
    char name[128];
} play_slot;

/* The outcome of one link. Its user value is the text of all the stages. */
typedef struct {
    GLuint name;
    GLenum first_stage;
    GLenum output_mode; /* of a geometry or tessellation stage; or PLAY_AS_DRAWN */
    bool has_patches, uses_matrices, has_ext_mesh;
    int slot_count;
    play_slot *slots;
} play_linked;

enum { PLAY_MOST_CAPTURED = 4 };
#define PLAY_AS_DRAWN ((GLenum)-1)

/* program.c */
play_linked *play_check_linked(lua_State *L, int program);
int play_relink_programs(lua_State *L);

/* source.c: compiles the stage that the value on top describes, attaches it, and replaces that value with its text. */
void play_attach_stage(lua_State *L, GLuint program, GLenum stage, const char *stage_name);

/* reflection.c */
void play_reflect(lua_State *L, play_linked *linked);
void play_free_slots(play_linked *linked);
const play_slot *play_find_slot(const play_linked *linked, const char *name); /* one that can be assigned to, or NULL */

/* uniform.c: checks the value against the slot, and hands plain values to GL. */
void play_assign(lua_State *L, const play_linked *linked, const play_slot *slot, int value);
/* Makes the program current, with its textures and buffers. Gives whether it can write to them. */
bool play_use_program(lua_State *L, int program);

/* streams.c: a mesh is a table of buffers by name. Arguments 1 and 2 are the program and the mesh. */
typedef struct {
    GLenum mode;
    int count, instances;
    bool is_indexed;
} play_draw_call;

/* Binds the streams that the program reads. `options` may give the mode, the count and the instances. */
play_draw_call play_bind_streams(lua_State *L, int options);

/* draw.c: methods. */
int play_draw(lua_State *L);
int play_capture(lua_State *L);
int play_dispatch(lua_State *L);
