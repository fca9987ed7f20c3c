/* gl/named_string.h: the strings that shaders can `#include` (ARB_shading_language_include). */
#pragma once

#include "gl/call.h"

#include <pthread.h>

/* All zeros is an empty one. A compile holds the lock for reading, so that the strings stay as they are meanwhile. */
typedef struct {
    void *root; /* of <search.h>'s tree */
    pthread_rwlock_t lock;
} gl_named_strings;

/* With the lock held. `path` is normalised. NULL if there is none. */
const char *gl_named_strings_find(const gl_named_strings *strings, const char *path, size_t *length);
void gl_named_strings_destroy(gl_named_strings *strings);

/* A normalised copy of a search path, for the caller to free; NULL after an error. A negative length means a NUL ends
 * it. */
char *gl_copy_search_path(gl_call *call, GLint length, const GLchar *path);
