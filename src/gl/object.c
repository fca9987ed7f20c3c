#include "gl/context.h"

#include <stdlib.h>

void *gl_object_create(size_t size_bytes, GLuint name, void (*release)(gl_object *object)) {
    gl_object *object = calloc(1, size_bytes);
    if (!object)
        return NULL;
    atomic_init(&object->references, 1);
    object->name = name;
    object->release = release;
    return object;
}

void gl_object_destroy(gl_object *object) {
    if (object->release)
        object->release(object);
    free(object->label);
    free(object);
}

bool gl_generate_names(gl_call *call, gl_names *names, GLsizei count, GLuint *out) {
    if (!gl_validate_not_negative(call, "count", count))
        return false;
    for (GLsizei i = 0; i < count; i++) {
        out[i] = gl_names_reserve(names, 1);
        if (!out[i])
            return gl_reject_memory(call);
    }
    return true;
}

static void *create_named(gl_call *call, gl_names *names, GLuint name, gl_object_factory *create) {
    void *object = create(call->ctx, name);
    object = object ? gl_names_insert_first(names, object) : NULL;
    if (!object)
        gl_reject_memory(call);
    return object;
}

bool gl_create_objects(gl_call *call, gl_names *names, GLsizei count, GLuint *out, gl_object_factory *create) {
    if (!gl_generate_names(call, names, count, out))
        return false;
    for (GLsizei i = 0; i < count; i++)
        if (!create_named(call, names, out[i], create))
            return false;
    return true;
}

void gl_delete_objects(gl_call *call, gl_names *names, GLsizei count, const GLuint *list,
                       void (*unbind)(gl_context *ctx, void *object)) {
    if (!gl_validate_not_negative(call, "count", count))
        return;
    for (GLsizei i = 0; i < count; i++) {
        void *object = gl_names_find(names, list[i]);
        if (object && unbind)
            unbind(call->ctx, object);
        gl_names_remove(names, list[i]);
    }
}

void *gl_find_object(gl_call *call, gl_names *names, const char *kind, GLuint name) {
    void *found = gl_names_find(names, name);
    if (found)
        return found;
    if (gl_names_is_used(names, name))
        gl_reject(call, GL_INVALID_OPERATION, "%s %u has been generated, but does not exist until it is bound", kind,
                  name);
    else
        gl_reject(call, GL_INVALID_OPERATION, "there is no %s %u", kind, name);
    return NULL;
}

static void *realize(gl_call *call, gl_names *names, const char *kind, GLuint name, gl_object_factory *create,
                     bool must_be_generated) {
    void *found = gl_names_find(names, name);
    if (found)
        return found;
    if (!must_be_generated || gl_names_is_used(names, name))
        return create_named(call, names, name, create);
    gl_reject(call, GL_INVALID_OPERATION, "%s name %u was never generated, or has been deleted", kind, name);
    return NULL;
}

void *gl_realize_generated(gl_call *call, gl_names *names, const char *kind, GLuint name, gl_object_factory *create) {
    return realize(call, names, kind, name, create, true);
}

void *gl_realize_object(gl_call *call, gl_names *names, const char *kind, GLuint name, gl_object_factory *create) {
    return realize(call, names, kind, name, create, gl_is_core(call->ctx));
}
