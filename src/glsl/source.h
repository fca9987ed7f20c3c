/* glsl/source.h: a shader's strings as one clean text, and the way back from a place in it to a line of the original.
 * The text has no byte-order mark, CR, NUL or line continuation, and ends with a newline and a NUL. */
#pragma once

#include "glsl/glsl.h"

enum { GLSL_MAX_SOURCE_BYTES = 32 << 20 };

typedef uint32_t glsl_position; /* bytes into the text */

/* From `position` on, lines count from `line` in source string `string`. */
typedef struct {
    glsl_position position;
    int32_t line, string;
    const char *path; /* of an included string, or NULL */
} glsl_line_mark;

typedef UTIL_VECTOR(glsl_line_mark) glsl_line_marks;

typedef struct {
    const char *bytes;
    uint32_t length, capacity;
    UTIL_VECTOR(glsl_position) line_starts;
    glsl_line_marks strings, directives;
} glsl_text;

typedef struct {
    int32_t string, line;
    uint32_t column;
    const char *path;
} glsl_location;

/* False if the source is longer than GLSL_MAX_SOURCE_BYTES. */
bool glsl_text_create(util_arena *arena, const glsl_source *source, glsl_text *text);

/* Adds an included string after the text's NUL, and ends it likewise. The bytes may move. False if it grows too long.
 */
bool glsl_text_append(util_arena *arena, glsl_text *text, const char *path, const char *string, size_t length);

/* Notes a `#line`. They are not met in order, since included strings lie after the text that includes them. */
void glsl_text_mark(util_arena *arena, glsl_text *text, glsl_line_mark mark);

glsl_location glsl_text_locate(const glsl_text *text, glsl_position position);

/* The line that holds `position`, and under it a caret. */
const char *glsl_text_excerpt(util_arena *arena, const glsl_text *text, glsl_position position);
