/* What the tests of the driver as a guest in a process share. The functions assert nothing, so any thread or a forked
 * child may call them. */
#pragma once

#include "support/render.h"

#include <stdlib.h>

/* Has the rest of the test run in a process of its own. */
#define IN_A_NEW_PROCESS_WITH_THREADS(count) \
    do { \
        if (!getenv("SMALTI_TEST_ALONE")) { \
            test_run_again(__func__, (const char *[]){"SMALTI_TEST_ALONE=1", "SMALTI_THREADS=" #count, NULL}); \
            return; \
        } \
    } while (0)

/* So that the pool has threads on any machine. */
#define IN_A_NEW_PROCESS IN_A_NEW_PROCESS_WITH_THREADS(3)

/* A compatibility context with no surface, made current. */
EGLContext guest_begin_context(EGLDisplay display, EGLContext share);
void guest_end_context(EGLDisplay display, EGLContext context);

/* The objects that contexts can share. `variant` makes the program's code differ, but not its picture. */
typedef struct {
    GLuint program, buffer, texture;
} guest_objects;

guest_objects guest_create_objects(int variant);
void guest_delete_objects(guest_objects objects);

/* Binds them, and a new framebuffer. */
void guest_set_up(guest_objects objects);

/* Blended and textured triangles, enough to keep several threads busy. It does not wait for them. */
void guest_draw(int instances);

uint64_t guest_hash_picture(void); /* zero after an error, or for a blank picture */
