/* gl/object.h: what all objects have in common, and the tables that give them names. */
#pragma once

#include "gl/call.h"

#include <pthread.h>
#include <stdatomic.h>

/* The first member of every object. */
typedef struct gl_object gl_object;
struct gl_object {
    _Atomic uint32_t references;
    GLuint name;
    bool deleted; /* its name has been freed, though something still holds it */
    char *label;
    gl_object *next_pinned;             /* see gl_held_objects */
    void (*release)(gl_object *object); /* lets go of what the object holds, but not of the object; may be NULL */
};

/* `size_bytes` of zeros that begin with a header holding one reference. NULL when memory runs out. */
void *gl_object_create(size_t size_bytes, GLuint name, void (*release)(gl_object *object));
void gl_object_destroy(gl_object *object); /* for gl_object_unref */

/* These take any object, or NULL. */
static inline void *gl_object_ref(void *object) {
    if (object)
        atomic_fetch_add_explicit(&((gl_object *)object)->references, 1, memory_order_relaxed);
    return object;
}

static inline void gl_object_unref(void *object) {
    if (object && atomic_fetch_sub_explicit(&((gl_object *)object)->references, 1, memory_order_acq_rel) == 1)
        gl_object_destroy(object);
}

static inline GLuint gl_object_name(const void *object) {
    return object ? ((const gl_object *)object)->name : 0;
}

/* Makes the pointer at `binding` hold `object`. Returns whether that is a change. */
static inline bool gl_object_bind(void *binding, void *object) {
    void *previous = *(void **)binding;
    if (previous == object)
        return false;
    *(void **)binding = gl_object_ref(object);
    gl_object_unref(previous);
    return true;
}

/* A name is free, reserved (generated but never bound), or an object's; the table holds one reference to each object.
 * All zeros is an empty table. Any thread may call any of these, and one context alone looks up without a lock. */
typedef struct gl_name_node gl_name_node;
typedef struct {
    GLuint highest;            /* that was ever generated */
    _Atomic bool is_contended; /* several contexts use it */
    _Atomic(gl_name_node *) root;
    pthread_mutex_t lock;
    GLuint *freed;
    uint32_t freed_count, freed_capacity;
} gl_names;

/* Another thread may delete an object between our finding it and binding it. So a context that shares its objects holds
 * a reference to those that it found last, which are more than any command works on at once. One that is first shared
 * in the middle of a command holds none of what it has found, so all that exist then are pinned for it. */
enum { GL_HELD_COUNT = 8 };
typedef struct {
    gl_object *objects[GL_HELD_COUNT]; /* the latest first */
    _Atomic(gl_object *) pinned;
} gl_held_objects;

void gl_held_objects_release(gl_held_objects *held); /* between commands */

/* For when another context comes to use the table. `busy` belongs to one that may be in a command, or is NULL. */
void gl_names_share(gl_names *names, gl_held_objects *busy);

/* NULL for a free or reserved name. The caller gets no reference, but the object outlasts the command. */
void *gl_names_find(gl_names *names, GLuint name);
bool gl_names_is_used(gl_names *names, GLuint name);
GLuint gl_names_reserve(gl_names *names, uint32_t count); /* the first of `count` in a row; 0 when memory runs out */
/* Takes over the caller's reference, under the object's name. When memory runs out, drops it and returns false. */
bool gl_names_insert(gl_names *names, void *object);
/* The same, unless another thread was first. Returns the object that has the name, as gl_names_find would. */
void *gl_names_insert_first(gl_names *names, void *object);
void gl_names_remove(gl_names *names, GLuint name); /* frees the name, marks its object deleted and unrefs it */
void gl_names_destroy(gl_names *names);

/* Makes an object, or returns NULL when memory runs out. */
typedef void *gl_object_factory(gl_context *ctx, GLuint name);

/* The bodies of glGen*, glCreate* and glDelete*, with their errors. `unbind` may be NULL. */
bool gl_generate_names(gl_call *call, gl_names *names, GLsizei count, GLuint *out);
bool gl_create_objects(gl_call *call, gl_names *names, GLsizei count, GLuint *out, gl_object_factory *create);
void gl_delete_objects(gl_call *call, gl_names *names, GLsizei count, const GLuint *list,
                       void (*unbind)(gl_context *ctx, void *object));

/* The object called `name`, or GL_INVALID_OPERATION and NULL. `kind` is a noun for the message. */
void *gl_find_object(gl_call *call, gl_names *names, const char *kind, GLuint name);
/* For glBind* with a name other than 0: makes the object if this is its first use. NULL after an error.
 * The first refuses a name that was not generated; the second does so only in the core profile. */
void *gl_realize_generated(gl_call *call, gl_names *names, const char *kind, GLuint name, gl_object_factory *create);
void *gl_realize_object(gl_call *call, gl_names *names, const char *kind, GLuint name, gl_object_factory *create);
