#include "winsys/library.h"

#include <dlfcn.h>

bool winsys_load_library(const char *name, const winsys_symbol *symbols, size_t count) {
    void *library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
    for (size_t i = 0; library && i < count; i++) {
        void *found = dlsym(library, symbols[i].name);
        if (!found)
            return false;
        memcpy(symbols[i].address, &found, sizeof found);
    }
    return library;
}
