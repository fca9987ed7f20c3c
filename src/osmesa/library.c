/* libOSMesa: programs take the OSMesa functions and all of GL's straight from it. Each name is an indirect function, so
 * the dynamic linker binds it to the driver's own code, and this library holds none. */

void *smalti_find_entry_point(const char *name);

#define EXPORT(name) \
    __attribute__((used)) static void (*resolve_##name(void))(void) { \
        return smalti_find_entry_point(#name); \
    } \
    __attribute__((visibility("default"), ifunc("resolve_" #name))) void name(void);

#include "osmesa_exports.h"
