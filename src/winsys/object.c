#include "winsys/object.h"

#include <pthread.h>
#include <stdlib.h>

/* Recursive, because an X error handler or a debug callback may call back into the API. */
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

int winsys_lock(void) {
    return pthread_mutex_lock(&lock);
}

void winsys_unlock(const int *held) {
    pthread_mutex_unlock(&lock);
}

/* The thread that held the lock does not exist in a forked child. */
static void renew_lock(void) {
    lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
}

__attribute__((constructor)) static void prepare_for_fork(void) {
    pthread_atfork(NULL, NULL, renew_lock);
}

void winsys_object_ref(winsys_object *object) {
    if (object)
        object->references++;
}

void winsys_object_unref(winsys_object *object) {
    if (!object || --object->references > 0)
        return;
    object->destroy(object);
    free(object);
}

void winsys_list_add(winsys_list *list, winsys_object *object) {
    object->references = 1;
    object->next = list->first;
    list->first = object;
}

void *winsys_list_find(const winsys_list *list, const void *handle) {
    winsys_object *object = list->first;
    while (object && object != handle)
        object = object->next;
    return object;
}

void winsys_list_remove(winsys_list *list, winsys_object *object) {
    winsys_object **link = &list->first;
    while (*link != object)
        link = &(*link)->next;
    *link = object->next;
    winsys_object_unref(object);
}

void winsys_list_clear(winsys_list *list) {
    while (list->first)
        winsys_list_remove(list, list->first);
}

int winsys_find_entry_point(const winsys_entry_point *table, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(table[i].name, name) == 0)
            return (int)i;
    return -1;
}
