#include "gl/object.h"
#include "support/test.h"

enum { MODEL_SIZE = 600 };

static int released;

static void count_release(gl_object *object) {
    released++;
}

TEST(a_name_table_agrees_with_a_plain_array) {
    enum { FREE, RESERVED, BOUND } model[4 * MODEL_SIZE] = {FREE};
    gl_names names = {0};
    uint64_t seed = 7;
    int created = 0;
    released = 0;
    for (int step = 0; step < 2000; step++) {
        GLuint name = 1 + test_random(&seed) % MODEL_SIZE;
        if (step % 4 == 0) {
            uint32_t count = 1 + step % 3;
            GLuint first = gl_names_reserve(&names, count);
            assert_in_range(first, 1, UTIL_COUNT(model) - count);
            for (uint32_t i = 0; i < count; i++) {
                assert_int_equal(model[first + i], FREE);
                model[first + i] = RESERVED;
            }
        } else if (step % 4 == 1) {
            assert_true(gl_names_insert(&names, gl_object_create(sizeof(gl_object), name, count_release)));
            model[name] = BOUND;
            created++;
        } else {
            gl_names_remove(&names, name);
            model[name] = FREE;
        }
    }
    for (GLuint name = 0; name < UTIL_COUNT(model); name++) {
        assert_int_equal(gl_names_is_used(&names, name), model[name] != FREE);
        assert_int_equal(gl_object_name(gl_names_find(&names, name)), model[name] == BOUND ? name : 0);
    }
    gl_names_destroy(&names);
    assert_int_equal(released, created);
}

static void *reserve_many(void *names) {
    for (int i = 0; i < MODEL_SIZE; i++)
        gl_names_insert(names, gl_object_create(sizeof(gl_object), gl_names_reserve(names, 1), NULL));
    return NULL;
}

TEST(two_threads_never_generate_the_same_name) {
    gl_names names = {0};
    pthread_t other;
    assert_int_equal(pthread_create(&other, NULL, reserve_many, &names), 0);
    reserve_many(&names);
    pthread_join(other, NULL);
    for (GLuint name = 1; name <= 2 * MODEL_SIZE; name++)
        assert_int_equal(gl_object_name(gl_names_find(&names, name)), name);
    gl_names_destroy(&names);
}
