/* glsl/compiler.h: what every phase of one compilation shares: memory, the text, the language, names and the log.
 * The first error ends the compilation by jumping to `on_error`, so no caller checks for one. */
#pragma once

#include "glsl/source.h"
#include "glsl/words.h"

enum { GLSL_MAX_NAME_BYTES = UINT16_MAX, GLSL_MAX_WARNINGS = 32 };

typedef struct glsl_macro glsl_macro;
typedef struct glsl_symbol glsl_symbol;

/* One for each distinct identifier, so names compare by address. */
typedef struct glsl_name {
    const char *text; /* lives as long as the unit */
    uint32_t length, hash;
    const glsl_word *word;
    glsl_macro *macro;
    glsl_symbol *symbol; /* the innermost declaration in scope */
    uint32_t mark;       /* for finding repeats in a list: see glsl_compiler.last_mark */
    uint16_t parameter;  /* while a macro is being defined, one more than its place among the parameters */
    struct glsl_name *next;
} glsl_name;

typedef struct {
    util_arena *arena;   /* becomes the unit's */
    util_arena *scratch; /* freed when the compilation ends */
    jmp_buf on_error;
    const glsl_options *options;
    ir_stage stage;
    glsl_text text;
    glsl_language language;
    bool all_invariant;
    bool in_function;

    glsl_name **buckets;
    uint32_t bucket_bits, name_count;
    uint32_t last_mark; /* a list takes a new one, and sets it on the names that it holds */

    const char *log;
    uint32_t warning_count;
} glsl_compiler;

glsl_name *glsl_intern_hashed(glsl_compiler *c, const char *text, uint32_t length, uint32_t hash);
glsl_name *glsl_intern(glsl_compiler *c, const char *text);

_Noreturn void glsl_error(glsl_compiler *c, glsl_position at, const char *format, ...) UTIL_PRINTF(3, 4);
void glsl_warn(glsl_compiler *c, glsl_position at, const char *format, ...) UTIL_PRINTF(3, 4);

static inline bool glsl_has(const glsl_compiler *c, glsl_feature feature) {
    return c->language.has[feature];
}

/* Refuses `what`, and says which version or extension would allow it. */
_Noreturn void glsl_refuse_feature(glsl_compiler *c, glsl_position at, glsl_feature feature, const char *what);

static inline void glsl_require(glsl_compiler *c, glsl_position at, glsl_feature feature, const char *what) {
    if (!glsl_has(c, feature))
        glsl_refuse_feature(c, at, feature, what);
}

#define GLSL_STAGE(name) (1u << IR_STAGE_##name)
