#include "engine/queue.h"
#include "support/test.h"

#include <sys/wait.h>
#include <unistd.h>

enum { BUFFERS = 4, BUFFER_BYTES = 600 << 10 };

static uint8_t model[BUFFERS][BUFFER_BYTES];

static void run_random_command(engine_queue *queue, engine_buffer **buffers, uint64_t *seed) {
    uint32_t to = test_random(seed) % BUFFERS, from = (to + 1 + test_random(seed) % (BUFFERS - 1)) % BUFFERS;
    size_t size = 1 + (test_random(seed) % BUFFER_BYTES >> test_random(seed) % 12);
    size_t offset = test_random(seed) % (BUFFER_BYTES - size + 1);
    engine_buffer_range range = {buffers[to], offset, size};
    uint8_t value = test_random(seed);
    switch (test_random(seed) % 5) {
    case 0:
        engine_write_buffer(queue, range, model[from]);
        memcpy(model[to] + offset, model[from], size);
        break;
    case 1:
        engine_fill_buffer(queue, range, &value, 1);
        memset(model[to] + offset, value, size);
        break;
    case 2:
        engine_copy_buffer(queue, range, (engine_buffer_range){buffers[from], 0, size});
        memcpy(model[to] + offset, model[from], size);
        break;
    case 3:
        memset(engine_map_buffer(queue, range, ENGINE_MAP_WRITE | (value % 2 ? ENGINE_MAP_DISCARD_RANGE : 0)), value,
               size);
        engine_unmap_buffer(buffers[to]);
        memset(model[to] + offset, value, size);
        break;
    default:
        assert_true(!memcmp(engine_map_buffer(queue, range, ENGINE_MAP_READ), model[to] + offset, size));
        engine_unmap_buffer(buffers[to]);
    }
}

static void check_random_commands(uint32_t queue_count, uint64_t seed) {
    engine_queue *queues[2] = {engine_queue_create(), engine_queue_create()};
    engine_buffer *buffers[BUFFERS];
    for (uint32_t i = 0; i < BUFFERS; i++)
        buffers[i] = engine_buffer_create(BUFFER_BYTES, model[i]);
    for (uint32_t round = 0; round < 3000; round++)
        run_random_command(queues[test_random(&seed) % queue_count], buffers, &seed);
    for (uint32_t i = 0; i < BUFFERS; i++)
        engine_buffer_unref(buffers[i]);
    engine_queue_destroy(queues[0]);
    engine_queue_destroy(queues[1]);
}

TEST(buffer_commands_take_effect_in_order) {
    check_random_commands(1, 5);
}

TEST(work_before_an_invalidation_still_reads_the_old_bytes) {
    engine_queue *queue = engine_queue_create();
    static const char old[64 << 10] = "old"; /* too much to be copied at once */
    engine_buffer_range from = {engine_buffer_create(sizeof old, old), 0, sizeof old};
    engine_buffer_range to = {engine_buffer_create(sizeof old, NULL), 0, sizeof old};
    engine_copy_buffer(queue, to, from);
    engine_invalidate_buffer(queue, from.buffer);
    engine_write_buffer(queue, (engine_buffer_range){from.buffer, 0, 4}, "new");
    char text[4];
    assert_true(engine_read_buffer(queue, to, text, sizeof text));
    assert_string_equal(text, "old");
    assert_true(engine_read_buffer(queue, from, text, sizeof text));
    assert_string_equal(text, "new");
    engine_buffer_unref(from.buffer);
    engine_buffer_unref(to.buffer);
    engine_queue_destroy(queue);
}

TEST(a_large_buffer_is_loaded_read_and_reset_in_full) {
    enum { SIZE = (3 << 20) + 5 };
    static uint8_t bytes[SIZE], found[SIZE];
    uint64_t seed = 1;
    for (size_t i = 0; i < SIZE; i++)
        bytes[i] = test_random(&seed) | 1;
    engine_queue *queue = engine_queue_create();
    engine_buffer_range all = {engine_buffer_load(queue, SIZE, bytes), 0, SIZE};
    assert_true(engine_read_buffer(queue, all, found, SIZE));
    assert_true(!memcmp(found, bytes, SIZE));
    engine_reset_buffer(queue, all.buffer);
    assert_true(engine_read_buffer(queue, all, found, SIZE));
    assert_true(!memcmp(found, memset(bytes, 0, SIZE), SIZE));
    engine_buffer_unref(all.buffer);
    engine_queue_destroy(queue);
}

TEST(hazards_are_kept_between_queues_too) {
    check_random_commands(2, 6);
}

static bool count_job(engine_worker *worker, void *data, uint32_t index) {
    **(_Atomic uint64_t **)data += index + 1;
    return true;
}

static void submit_counting(engine_queue *queue, _Atomic uint64_t *sum) {
    engine_task *task = engine_task_create(queue, count_job, sizeof sum);
    *(_Atomic uint64_t **)engine_task_data(task) = sum;
    engine_task_submit(task, 1000, 1000000);
}

TEST(flushed_work_is_done_with_no_further_call) {
    engine_queue *queue = engine_queue_create();
    _Atomic uint64_t sum = 0;
    submit_counting(queue, &sum);
    engine_fence *fence = engine_fence_create(queue);
    while (!engine_fence_wait(fence, 0))
        usleep(100);
    assert_int_equal(sum, 500500);
    engine_fence_destroy(fence);
    engine_queue_destroy(queue);
}

TEST(parent_and_child_both_go_on_after_a_fork) {
    test_skip_if_emulated("qemu-user 7 cannot start a thread in the child of a process with threads");
    engine_queue *queue = engine_queue_create();
    _Atomic uint64_t sum = 0;
    submit_counting(queue, &sum);
    pid_t child = fork();
    submit_counting(queue, &sum);
    engine_queue_destroy(queue);
    if (child == 0)
        _exit(sum != 1001000);
    int status;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
    assert_int_equal(sum, 1001000);
}

static bool fail_job(engine_worker *worker, void *data, uint32_t index) {
    return false;
}

TEST(a_job_that_runs_out_of_memory_is_reported_once) {
    engine_queue *queue = engine_queue_create();
    engine_task_run(engine_task_create(queue, fail_job, 0), 3, 0);
    assert_true(engine_take_out_of_memory(queue));
    assert_false(engine_take_out_of_memory(queue));
    engine_queue_destroy(queue);
}
