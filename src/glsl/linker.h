/* glsl/linker.h: joins the units of one stage: one variable for each global, one definition for each function. */
#pragma once

#include "glsl/ast.h"

enum { GLSL_MAX_INLINED_DEPTH = 4096 }; /* of statements, expressions and calls within each other */

typedef struct glsl_linked_unit glsl_linked_unit;

typedef struct {
    const glsl_function *function; /* NULL for a prototype that nothing defines */
    const glsl_linked_unit *unit;
} glsl_definition;

struct glsl_linked_unit {
    const glsl_unit *unit;
    uint32_t *globals;            /* for each of the unit's, its place in glsl_linker.globals */
    glsl_definition *definitions; /* for each of its functions */
    uint8_t *visits;              /* the same, for the search for recursion */
};

typedef struct {
    glsl_variable variable;       /* all its declarations merged, with every array sized */
    const glsl_linked_unit *unit; /* whose initializer it has */
    bool implicitly_sized;
    int32_t interface_index; /* in ir_shader.variables, or IR_UNSET */
} glsl_global;

typedef struct {
    util_arena *arena;
    jmp_buf on_error;
    const char *log;
    ir_stage stage;
    glsl_linked_unit *units;
    uint32_t unit_count;
    UTIL_VECTOR(glsl_global) globals;
    glsl_layout layout;
    glsl_definition main;
    UTIL_VECTOR(glsl_definition) subroutines; /* in the order of ir_shader.subroutines */
    bool has_precise;
    ir_shader *shader;
} glsl_linker;

_Noreturn void glsl_link_error(glsl_linker *linker, const char *format, ...) UTIL_PRINTF(2, 3);

void glsl_link_globals(glsl_linker *linker);
void glsl_link_functions(glsl_linker *linker);

/* Merges what the units declare about the stage; `geometry` is as for glsl_build_stage. */
void glsl_link_layout(glsl_linker *linker, const ir_stage_info *geometry);

/* Fills in the shader's information and variables. */
void glsl_describe_interface(glsl_linker *linker);

bool glsl_same_signature(const glsl_signature *a, const glsl_signature *b);
bool glsl_implements(const glsl_function *function, const char *subroutine_type);

/* NULL if no unit names it. */
const glsl_global *glsl_find_builtin(const glsl_linker *linker, const char *name, glsl_storage storage);
