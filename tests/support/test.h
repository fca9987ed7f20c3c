/* support/test.h: TEST(name) defines a cmocka test and enrols it. A test program's argument filters by name. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

void test_enrol(const char *name, CMUnitTestFunction function);

/* Runs the test in a new process, with `NAME=value` settings up to a NULL, and fails unless it passes there. */
void test_run_again(const char *name, const char *const *settings);

/* For a test that an emulator itself would fail. */
void test_skip_if_emulated(const char *reason);

#define TEST(name) \
    static void name(void **state); \
    __attribute__((constructor)) static void enrol_##name(void) { \
        test_enrol(#name, name); \
    } \
    static void name(void **state)

/* The next number of a seeded sequence (SplitMix64), for property tests. */
static inline uint32_t test_random(uint64_t *seed) {
    uint64_t mixed = *seed += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
    return (uint32_t)(mixed >> 32);
}

static inline float test_random_between(uint64_t *seed, float low, float high) {
    return low + (high - low) * (float)(test_random(seed) >> 8) * 0x1p-24f;
}
