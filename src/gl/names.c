/* The tables that give objects their names. */
#include "gl/dispatch.h"

#include <stdlib.h>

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

static void *look_up_object(gl_names *names, GLuint name) {
    void *found = look_up(names, name);
    return found == &reserved_mark ? NULL : found;
}

/* Where the current context holds what it finds in this table; NULL if no other thread can take anything away. */
static gl_held_objects *holder_for(gl_names *names) {
    bool is_contended = atomic_load_explicit(&names->is_contended, memory_order_relaxed);
    return UTIL_UNLIKELY(is_contended) && gl_current_context ? &gl_current_context->held : NULL;
}

/* GL_HELD_COUNT if it is not there. `object` is only compared, so it may have gone. */
static uint32_t find_held(const gl_held_objects *held, const void *object) {
    uint32_t place = 0;
    while (place < GL_HELD_COUNT && held->objects[place] != object)
        place++;
    return place;
}

/* Puts `object` first, and returns the one that was at `place`. */
static void *put_first(gl_held_objects *held, uint32_t place, void *object) {
    void *displaced = held->objects[place];
    memmove(&held->objects[1], &held->objects[0], place * sizeof held->objects[0]);
    held->objects[0] = object;
    return displaced;
}

static void *find_and_hold(gl_names *names, GLuint name, gl_held_objects *held) {
    pthread_mutex_lock(&names->lock);
    void *object = gl_object_ref(look_up_object(names, name));
    pthread_mutex_unlock(&names->lock);
    if (object)
        gl_object_unref(put_first(held, GL_HELD_COUNT - 1, object));
    return object;
}

void *gl_names_find(gl_names *names, GLuint name) {
    void *object = look_up_object(names, name);
    gl_held_objects *held = holder_for(names);
    if (!object || !held)
        return object;
    uint32_t place = find_held(held, object);
    return place < GL_HELD_COUNT ? put_first(held, place, object) : find_and_hold(names, name, held);
}

void gl_held_objects_release(gl_held_objects *held) {
    for (uint32_t place = 0; place < GL_HELD_COUNT; place++)
        gl_object_bind(&held->objects[place], NULL);
    for (gl_object *object = held->pinned ? atomic_exchange(&held->pinned, NULL) : NULL, *next; object; object = next) {
        next = object->next_pinned;
        gl_object_unref(object);
    }
}

static void pin(gl_held_objects *held, gl_object *object) {
    gl_object_ref(object);
    object->next_pinned = held->pinned;
    while (!atomic_compare_exchange_weak(&held->pinned, &object->next_pinned, object))
        continue;
}

static void pin_entries(gl_held_objects *held, gl_name_node *node, int shift) {
    for (uint32_t i = 0; node && i < NODE_SIZE; i++) {
        void *entry = node->slots[i];
        if (shift)
            pin_entries(held, entry, shift - NODE_BITS);
        else if (entry && entry != &reserved_mark)
            pin(held, entry);
    }
}

void gl_names_share(gl_names *names, gl_held_objects *busy) {
    pthread_mutex_lock(&names->lock);
    if (busy && !names->is_contended)
        pin_entries(busy, names->root, ROOT_SHIFT);
    names->is_contended = true;
    pthread_mutex_unlock(&names->lock);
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

void *gl_names_insert_first(gl_names *names, void *object) {
    pthread_mutex_lock(&names->lock);
    gl_held_objects *held = holder_for(names);
    name_slot *slot = make_slot(names, gl_object_name(object));
    if (slot && (!*slot || *slot == &reserved_mark))
        *slot = gl_object_ref(object);
    void *winner = slot ? *slot : NULL;
    gl_object_ref(held ? winner : NULL);
    pthread_mutex_unlock(&names->lock);
    gl_object_unref(object);
    if (held)
        gl_object_unref(put_first(held, GL_HELD_COUNT - 1, winner));
    return winner;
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
    gl_held_objects *held = holder_for(names);
    uint32_t place = held ? find_held(held, entry) : GL_HELD_COUNT;
    if (place < GL_HELD_COUNT) /* so that its memory is free at once */
        gl_object_bind(&held->objects[place], NULL);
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
