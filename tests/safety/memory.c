/* Running out of memory in GL's commands, and giving it all back. */
#include "safety/driver.h"
#include "safety/trials.h"
#include "safety/workloads.h"
#include "support/test.h"

static outcome run_in_new_context(bool (*run)(void)) {
    gl_context *ctx = driver_open(GL_PROFILE_COMPATIBILITY);
    if (!ctx)
        return (outcome){.ran_out = true};
    outcome result = {.is_right = run()};
    GL(Finish)();
    for (GLenum error; (error = GL(GetError)());) {
        if (error == GL_OUT_OF_MEMORY)
            result.ran_out = true;
        else
            result.other_error = error;
    }
    driver_close(ctx);
    return result;
}

static bool do_nothing(void) {
    return true;
}

static outcome open_and_close(void) {
    return run_in_new_context(do_nothing);
}

TEST(memory_may_run_out_while_a_context_is_made) {
    fail_each_allocation(open_and_close, 0);
}

/* Opening the context is the same in every workload. */
#define AS_TEST(name) \
    static outcome try_##name(void) { \
        return run_in_new_context(workload_##name); \
    } \
    TEST(memory_may_run_out_in_##name) { \
        fail_each_allocation(try_##name, run_unhindered(open_and_close, 0).attempts); \
    }
WORKLOAD_LIST(AS_TEST)

TEST(memory_is_the_same_after_many_contexts_as_after_two) {
#define AS_FUNCTION(name) try_##name,
    scenario *const all[] = {WORKLOAD_LIST(AS_FUNCTION)};
    for (size_t i = 0; i < UTIL_COUNT(all); i++) {
        outcome few = run_unhindered(all[i], 1), many = run_unhindered(all[i], 20);
        assert_int_equal(many.blocks_at_end, few.blocks_at_end);
        assert_int_equal(many.blocks_at_exit, few.blocks_at_exit);
        assert_int_equal(many.mapped_bytes_at_exit, few.mapped_bytes_at_exit);
    }
}
