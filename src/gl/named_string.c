#include "gl/context.h"
#include "glsl/glsl.h"

#include <search.h>
#include <stdlib.h>

typedef struct {
    char *path;
    size_t length;
    char text[];
} named_string;

static int compare_paths(const void *a, const void *b) {
    return strcmp(((const named_string *)a)->path, ((const named_string *)b)->path);
}

static void destroy_string(void *string) {
    if (string)
        free(((named_string *)string)->path);
    free(string);
}

static named_string *look_up(const gl_named_strings *strings, const char *path) {
    named_string **node = (named_string **)tfind(&(named_string){(char *)path}, &strings->root, compare_paths);
    return node ? *node : NULL;
}

const char *gl_named_strings_find(const gl_named_strings *strings, const char *path, size_t *length) {
    const named_string *string = look_up(strings, path);
    *length = string ? string->length : 0;
    return string ? string->text : NULL;
}

void gl_named_strings_destroy(gl_named_strings *strings) {
    tdestroy(strings->root, destroy_string);
}

/* NULL if it is no path, or after GL_OUT_OF_MEMORY. The root, "/", will do only as a search path. */
static char *copy_path(gl_call *call, GLint length, const GLchar *given, bool is_search_path) {
    char *path = given ? strndup(given, length < 0 ? strlen(given) : (size_t)length) : NULL;
    if (given && !path)
        gl_reject_memory(call);
    if (!path)
        return NULL;
    size_t size = strlen(path);
    bool ends_well = size && (path[size - 1] != '/' || (size == 1 && is_search_path));
    if (ends_well && glsl_normalize_path(path))
        return path;
    free(path);
    return NULL;
}

static char *require_path(gl_call *call, GLint length, const GLchar *given, bool is_search_path) {
    char *path = copy_path(call, length, given, is_search_path);
    if (!path)
        gl_reject(call, GL_INVALID_VALUE, "\"%.*s\" is not a path like /folder/name", length, given ? given : "");
    return path;
}

char *gl_copy_search_path(gl_call *call, GLint length, const GLchar *path) {
    return require_path(call, length, path, true);
}

/* Returns the string that is left over: the one that it replaces, or itself when memory runs out. */
static named_string *store(gl_named_strings *strings, named_string *string) {
    pthread_rwlock_wrlock(&strings->lock);
    named_string **node = (named_string **)tsearch(string, &strings->root, compare_paths);
    named_string *left_over = string;
    if (node) {
        left_over = *node == string ? NULL : *node;
        *node = string;
    }
    pthread_rwlock_unlock(&strings->lock);
    return left_over;
}

void gl_api_NamedStringARB(gl_call *call, GLenum type, GLint path_length, const GLchar *given, GLint text_length,
                           const GLchar *text) {
    if (type != GL_SHADER_INCLUDE_ARB) {
        gl_reject(call, GL_INVALID_VALUE, "type %s is not GL_SHADER_INCLUDE_ARB", gl_enum_name(type));
        return;
    }
    if (!text) {
        gl_reject(call, GL_INVALID_VALUE, "the string is NULL");
        return;
    }
    char *path = require_path(call, path_length, given, false);
    if (!path)
        return;
    size_t length = text_length < 0 ? strlen(text) : (size_t)text_length;
    named_string *string = malloc(sizeof *string + length + 1);
    if (!string) {
        free(path);
        gl_reject_memory(call);
        return;
    }
    string->path = path;
    string->length = length;
    *(char *)mempcpy(string->text, text, length) = '\0';
    named_string *left_over = store(&call->ctx->shared->named_strings, string);
    if (left_over == string)
        gl_reject_memory(call);
    destroy_string(left_over);
}

/* Holds the lock for writing unless it returns NULL, which is after an error. */
static named_string *find_and_lock(gl_call *call, GLint length, const GLchar *given) {
    gl_named_strings *strings = &call->ctx->shared->named_strings;
    char *path = require_path(call, length, given, false);
    if (!path)
        return NULL;
    pthread_rwlock_wrlock(&strings->lock);
    named_string *string = look_up(strings, path);
    if (!string) {
        pthread_rwlock_unlock(&strings->lock);
        gl_reject(call, GL_INVALID_OPERATION, "there is no string named %s", path);
    }
    free(path);
    return string;
}

static void unlock(gl_call *call) {
    pthread_rwlock_unlock(&call->ctx->shared->named_strings.lock);
}

void gl_api_DeleteNamedStringARB(gl_call *call, GLint length, const GLchar *path) {
    named_string *string = find_and_lock(call, length, path);
    if (!string)
        return;
    tdelete(string, &call->ctx->shared->named_strings.root, compare_paths);
    unlock(call);
    destroy_string(string);
}

GLboolean gl_api_IsNamedStringARB(gl_call *call, GLint length, const GLchar *given) {
    gl_named_strings *strings = &call->ctx->shared->named_strings;
    char *path = copy_path(call, length, given, false);
    pthread_rwlock_rdlock(&strings->lock);
    bool exists = path && look_up(strings, path);
    unlock(call);
    free(path);
    return exists;
}

void gl_api_GetNamedStringARB(gl_call *call, GLint path_length, const GLchar *path, GLsizei capacity, GLint *length,
                              GLchar *text) {
    const named_string *string = find_and_lock(call, path_length, path);
    if (!string)
        return;
    gl_copy_string(string->text, capacity, length, text);
    unlock(call);
}

void gl_api_GetNamedStringivARB(gl_call *call, GLint path_length, const GLchar *path, GLenum name, GLint *out) {
    if (name != GL_NAMED_STRING_LENGTH_ARB && name != GL_NAMED_STRING_TYPE_ARB) {
        gl_reject_enum(call, "parameter of a named string", name);
        return;
    }
    const named_string *string = find_and_lock(call, path_length, path);
    if (!string)
        return;
    *out = name == GL_NAMED_STRING_TYPE_ARB ? GL_SHADER_INCLUDE_ARB : (GLint)(string->length + 1);
    unlock(call);
}
