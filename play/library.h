/* play/library.h: GLFW and Assimp are loaded when first needed. One wants a window system and the other is twice the
 * size of the driver, and most headless runs need neither. */
#pragma once

#include <dlfcn.h>

/* For a list of functions, LIST(X), these give the members of a struct and then what fills one from `library`. */
#define PLAY_FUNCTION_POINTER(name) __typeof__(name) *name;
#define PLAY_FIND_FUNCTION(name) .name = (__typeof__(name) *)dlsym(library, #name),
