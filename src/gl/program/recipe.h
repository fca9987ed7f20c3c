/* gl/program/recipe.h: everything that went into a compile or a link, as one block of bytes. A program binary is the
 * recipe of its link. Loading one therefore goes through every check that source does, and no code is ever taken on
 * trust from a file. */
#pragma once

#include "util/base.h"

/* A link's own steps come first, and then those of each shader. Stored binaries hold these numbers. */
typedef enum {
    GL_STEP_PARAMETER, /* numbers: glProgramParameteri's name and value */
    GL_STEP_ATTRIBUTE, /* a name, with its location and index, like the next three */
    GL_STEP_OUTPUT,
    GL_STEP_CAPTURED,
    GL_STEP_KEPT,
    GL_STEP_SOURCE, /* begins a shader of GLSL. numbers: its type */
    GL_STEP_STRING,
    GL_STEP_SEARCH_PATH,
    GL_STEP_INCLUDED_PATH, /* followed by its text, in the order that the compiler asked for them */
    GL_STEP_INCLUDED_TEXT,
    GL_STEP_MODULE, /* begins a shader of SPIR-V. numbers: its type */
    GL_STEP_ENTRY_POINT,
    GL_STEP_CONSTANT, /* numbers: its id and value */
} gl_step_kind;

typedef struct {
    uint32_t kind; /* gl_step_kind */
    uint32_t numbers[2];
    size_t size;
    const char *bytes; /* in a recipe, a NUL follows them */
} gl_step;

/* All zeros is an empty one. When memory runs out it becomes incomplete, and stays so until it is cleared. */
typedef struct {
    char *bytes;
    size_t size, capacity;
    bool is_incomplete;
} gl_recipe;

void gl_recipe_add(gl_recipe *recipe, gl_step step);
void gl_recipe_add_text(gl_recipe *recipe, gl_step_kind kind, const char *text);
void gl_recipe_append(gl_recipe *recipe, const gl_recipe *more);
void gl_recipe_clear(gl_recipe *recipe);

/* It stops at the first step that is cut short, with bytes left over. */
typedef struct {
    const char *next;
    size_t bytes_left;
} gl_recipe_reader;

/* Moves past the next step, if that is of `kind`. */
bool gl_recipe_take(gl_recipe_reader *reader, gl_step_kind kind, gl_step *step);
