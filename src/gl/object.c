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

/* A radix tree over the four bytes of a name. Nodes are never moved or freed, which is why readers need no lock. */
enum { NODE_BITS = 8, NODE_SIZE = 1 << NODE_BITS, ROOT_SHIFT = 32 - NODE_BITS };

typedef _Atomic(void *) name_slot;
struct gl_name_node {
    name_slot slots[NODE_SIZE];
};

static char reserved_mark;

static void *look_up(gl_names *names, GLuint name) {
    void *found = atomic_load_explicit(&names->root, memory_order_acquire);
    for (int shift = ROOT_SHIFT; found && shift >= 0; shift -= NODE_BITS)
        found =
            atomic_load_explicit(&((gl_name_node *)found)->slots[(name >> shift) % NODE_SIZE], memory_order_acquire);
    return found;
}

/* With the lock held. NULL when memory runs out. */
static name_slot *make_slot(gl_names *names, GLuint name) {
    name_slot *slot = (name_slot *)&names->root;
    for (int shift = ROOT_SHIFT; shift >= 0; shift -= NODE_BITS) {
        gl_name_node *node = *slot;
        if (!node) {
            node = calloc(1, sizeof *node);
            if (!node)
                return NULL;
            *slot = node;
        }
        slot = &node->slots[(name >> shift) % NODE_SIZE];
    }
    return slot;
}

void *gl_names_find(gl_names *names, GLuint name) {
    void *found = look_up(names, name);
    return found == &reserved_mark ? NULL : found;
}

bool gl_names_is_used(gl_names *names, GLuint name) {
    return look_up(names, name) != NULL;
}

/* The application may have bound a freed or never generated name since, so each candidate is checked. */
static GLuint find_free_names(gl_names *names, uint32_t count) {
    while (count == 1 && names->freed_count) {
        GLuint name = names->freed[--names->freed_count];
        if (!look_up(names, name))
            return name;
    }
    GLuint last = names->highest;
    for (uint32_t run = 0; run < count;) {
        if (count - run > UINT32_MAX - last)
            return 0;
        run = look_up(names, ++last) ? 0 : run + 1;
    }
    names->highest = last;
    return last - count + 1;
}

GLuint gl_names_reserve(gl_names *names, uint32_t count) {
    pthread_mutex_lock(&names->lock);
    GLuint first = find_free_names(names, count);
    for (uint32_t i = 0; first && i < count; i++) {
        name_slot *slot = make_slot(names, first + i);
        if (slot)
            atomic_store_explicit(slot, &reserved_mark, memory_order_relaxed);
        else
            first = 0;
    }
    pthread_mutex_unlock(&names->lock);
    return first;
}

static void drop(void *entry) {
    if (!entry || entry == &reserved_mark)
        return;
    ((gl_object *)entry)->deleted = true;
    gl_object_unref(entry);
}

bool gl_names_insert(gl_names *names, void *object) {
    pthread_mutex_lock(&names->lock);
    name_slot *slot = make_slot(names, gl_object_name(object));
    void *displaced = slot ? atomic_exchange(slot, object) : object;
    pthread_mutex_unlock(&names->lock);
    drop(displaced);
    return slot != NULL;
}

/* If there is no memory to remember it, the name is just not generated again. */
static void remember_freed(gl_names *names, GLuint name) {
    if (names->freed_count == names->freed_capacity) {
        uint32_t capacity = UTIL_MAX(2 * names->freed_capacity, 16);
        GLuint *grown = realloc(names->freed, capacity * sizeof *grown);
        if (!grown)
            return;
        names->freed = grown;
        names->freed_capacity = capacity;
    }
    names->freed[names->freed_count++] = name;
}

void gl_names_remove(gl_names *names, GLuint name) {
    pthread_mutex_lock(&names->lock);
    void *entry = look_up(names, name);
    name_slot *slot = entry ? make_slot(names, name) : NULL;
    if (slot) {
        *slot = NULL;
        if (name <= names->highest && names->freed_count < names->highest)
            remember_freed(names, name);
    }
    pthread_mutex_unlock(&names->lock);
    drop(entry);
}

/* Releasing one object may remove others from the table, so the nodes stay until all objects have gone. */
static void drop_entries(gl_name_node *node, int shift) {
    for (uint32_t i = 0; node && i < NODE_SIZE; i++) {
        if (shift)
            drop_entries(node->slots[i], shift - NODE_BITS);
        else if (node->slots[i])
            drop(atomic_exchange(&node->slots[i], NULL));
    }
}

static void free_nodes(gl_name_node *node, int shift) {
    for (uint32_t i = 0; node && shift && i < NODE_SIZE; i++)
        free_nodes(node->slots[i], shift - NODE_BITS);
    free(node);
}

void gl_names_destroy(gl_names *names) {
    drop_entries(names->root, ROOT_SHIFT);
    free_nodes(names->root, ROOT_SHIFT);
    free(names->freed);
    memset(names, 0, sizeof *names);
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
    if (object && gl_names_insert(names, object))
        return object;
    gl_reject_memory(call);
    return NULL;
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
    void *found = look_up(names, name);
    if (found && found != &reserved_mark)
        return found;
    if (found)
        gl_reject(call, GL_INVALID_OPERATION, "%s %u has been generated, but does not exist until it is bound", kind,
                  name);
    else
        gl_reject(call, GL_INVALID_OPERATION, "there is no %s %u", kind, name);
    return NULL;
}

static void *realize(gl_call *call, gl_names *names, const char *kind, GLuint name, gl_object_factory *create,
                     bool must_be_generated) {
    void *found = look_up(names, name);
    if (found && found != &reserved_mark)
        return found;
    if (found || !must_be_generated)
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
