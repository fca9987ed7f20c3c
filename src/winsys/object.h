/* winsys/object.h: what contexts, surfaces and syncs have in common under every window-system API.
 * A handle is the object's address, valid while the object is in a list; the object lives on while it is in use.
 * One lock guards all lists and counts. It is never held while waiting for a frame or a fence. */
#pragma once

#include "util/base.h"

#include <pthread.h>

int winsys_lock(void);
void winsys_unlock(const int *held);

/* Holds the lock until the enclosing block ends. */
#define WINSYS_LOCK_SCOPE() __attribute__((cleanup(winsys_unlock), unused)) const int winsys_held = winsys_lock()

static inline void winsys_unlock_mutex(pthread_mutex_t *const *mutex) {
    pthread_mutex_unlock(*mutex);
}

/* The same for an output's own lock. */
#define WINSYS_MUTEX_SCOPE(mutex) \
    __attribute__((cleanup(winsys_unlock_mutex))) pthread_mutex_t *const winsys_mutex = (mutex); \
    pthread_mutex_lock(winsys_mutex)

/* The first member of a block from malloc. */
typedef struct winsys_object {
    struct winsys_object *next;
    void (*destroy)(struct winsys_object *object); /* all but the block itself */
    uint32_t references;
} winsys_object;

void winsys_object_ref(winsys_object *object);   /* takes NULL */
void winsys_object_unref(winsys_object *object); /* takes NULL */

typedef struct {
    winsys_object *first;
} winsys_list;

void winsys_list_add(winsys_list *list, winsys_object *object);      /* takes the first reference */
void *winsys_list_find(const winsys_list *list, const void *handle); /* NULL if it is not there */
void winsys_list_remove(winsys_list *list, winsys_object *object);
void winsys_list_clear(winsys_list *list);

/* A row of an API's table of entry points. */
typedef struct {
    const char *name;
    void *address;
} winsys_entry_point;

/* The row's index, or -1. */
int winsys_find_entry_point(const winsys_entry_point *table, size_t count, const char *name);
