/* winsys/library.h: the driver links no window system, so that a headless machine need have none. */
#pragma once

#include "util/base.h"

typedef struct {
    const char *name;
    void *address; /* of the pointer to fill in */
} winsys_symbol;

/* Opens a library and fills in its symbols. False if it, or any of them, is missing; dlerror then says which. */
bool winsys_load_library(const char *name, const winsys_symbol *symbols, size_t count);

#define WINSYS_LOAD_LIBRARY(name, ...) \
    winsys_load_library(name, (winsys_symbol[]){__VA_ARGS__}, UTIL_COUNT(((winsys_symbol[]){__VA_ARGS__})))
