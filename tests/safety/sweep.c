/* Every entry point, called over and over with values from the edges of their ranges. The sanitizers see most of what
 * could go wrong. WILD_SEED and WILD_CONTEXTS make a longer search, and WILD_TRACE prints the calls. */
#include "safety/wild.h"
#include "support/test.h"

#include <stdlib.h>
#include <string.h>

enum { COMMANDS_PER_CONTEXT = 400, COMMANDS_PER_DRAW = 20, TRIES = 40, BYSTANDER = 2000, LIST = 2000 };

static uint64_t seed;

static uint32_t next_choice(void) {
    return test_random(&seed);
}

static long setting(const char *name, long otherwise) {
    return getenv(name) ? atol(getenv(name)) : otherwise;
}

/* No call is given its name, so none may change it. */
static void make_bystander(const uint8_t *pattern, GLsizeiptr size) {
    GL(BindBuffer)(GL_COPY_READ_BUFFER, BYSTANDER);
    GL(BufferData)(GL_COPY_READ_BUFFER, size, pattern, GL_STATIC_DRAW);
    GL(BindBuffer)(GL_COPY_READ_BUFFER, 0);
}

static void expect_bystander(const uint8_t *pattern, GLsizeiptr size) {
    GL(BindBuffer)(GL_COPY_READ_BUFFER, BYSTANDER);
    const void *found = GL(MapBufferRange)(GL_COPY_READ_BUFFER, 0, size, GL_MAP_READ_BIT);
    assert_non_null(found);
    assert_memory_equal(found, pattern, size);
}

/* Commands with many parameters need more tries, and have more ways to go wrong. */
static bool try_command(size_t index) {
    uint32_t wanted = 1 + wild_commands[index].parameter_count / 3, accepted = 0;
    for (uint32_t tries = 0; tries < TRIES * wanted && accepted < wanted; tries++)
        accepted += wild_call(index);
    return accepted;
}

/* Compiling a command is other code than running it, and comes before most of its checks. */
static bool try_command_in_list(size_t index) {
    GL(NewList)(LIST, GL_COMPILE_AND_EXECUTE);
    bool was_accepted = try_command(index);
    GL(EndList)();
    GL(CallList)(LIST);
    return was_accepted;
}

/* Returns how many commands were ever accepted. */
static size_t sweep(gl_profile profile, long contexts, bool (*attempt)(size_t index)) {
    uint8_t pattern[1024];
    memset(pattern, 0x5A, sizeof pattern);
    bool *was_accepted = calloc(wild_command_count, sizeof *was_accepted);
    size_t accepted = 0;
    seed = setting("WILD_SEED", 1);
    for (long round = 0; round < setting("WILD_CONTEXTS", contexts); round++) {
        gl_context *ctx = driver_open(profile);
        wild_begin(next_choice, profile);
        make_bystander(pattern, sizeof pattern);
        for (int step = 1; step <= COMMANDS_PER_CONTEXT; step++) {
            size_t index = next_choice() % wild_command_count;
            if (attempt(index) && !was_accepted[index])
                accepted += was_accepted[index] = true;
            if (step % COMMANDS_PER_DRAW == 0)
                wild_draw();
        }
        GL(Finish)();
        expect_bystander(pattern, sizeof pattern);
        driver_close(ctx);
    }
    free(was_accepted);
    return accepted;
}

TEST(wild_calls_stay_inside_their_objects_in_the_compatibility_profile) {
    assert_in_range(sweep(GL_PROFILE_COMPATIBILITY, 60, try_command), wild_command_count * 3 / 4, wild_command_count);
}

TEST(wild_calls_stay_inside_their_objects_in_display_lists) {
    size_t accepted = sweep(GL_PROFILE_COMPATIBILITY, 40, try_command_in_list);
    assert_in_range(accepted, wild_command_count * 3 / 4, wild_command_count);
}

TEST(wild_calls_stay_inside_their_objects_in_es) {
    assert_in_range(sweep(GL_PROFILE_ES, 40, try_command), 300, wild_command_count);
}
