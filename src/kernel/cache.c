#include "kernel/cache.h"

#include "util/hash.h"
#include "util/profile.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/queue.h>

enum { BUCKET_COUNT = 1024, MAX_KERNELS = 4096, MAX_CODE_BYTES = 32 << 20 };

struct kernel {
    _Atomic uint32_t references; /* the cache holds one while it lists the kernel */
    bool compiling;
    _Atomic uint64_t shader_id; /* that it goes with, or 0 */
    jit_code *code;
    LIST_ENTRY(kernel) in_bucket;
    TAILQ_ENTRY(kernel) by_age; /* once compiled */
    const kernel_recipe *recipe;
    uint64_t hash;
    size_t key_bytes;
    uint8_t key[];
};

static struct {
    pthread_mutex_t lock;
    pthread_cond_t compiled;
    LIST_HEAD(, kernel) buckets[BUCKET_COUNT];
    TAILQ_HEAD(, kernel) by_age; /* least recently used first */
    size_t count, code_bytes;
    uint32_t compiling_count;
} cache = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .by_age = TAILQ_HEAD_INITIALIZER(cache.by_age)};

kernel *kernel_ref(kernel *k) {
    atomic_fetch_add_explicit(&k->references, 1, memory_order_relaxed);
    return k;
}

void kernel_unref(kernel *k) {
    if (!k || atomic_fetch_sub_explicit(&k->references, 1, memory_order_acq_rel) > 1)
        return;
    if (k->code)
        jit_code_destroy(k->code);
    free(k);
}

const jit_code *kernel_code(const kernel *k) {
    return k->code;
}

/* Such as "program-3-geometry" or "fixed-function-fragment-quads". */
static const char *name_kernel(util_arena *scratch, const kernel_recipe *recipe, const ir_linked_shader *shader) {
    if (!shader)
        return recipe->name;
    const ir_stage_info *info = &shader->info;
    const char *owner = info->program ? util_arena_format(scratch, "program-%u", info->program) : "fixed-function";
    const char *what = info->stage == IR_STAGE_FRAGMENT ? recipe->name : ir_stage_name(info->stage);
    char *name = util_arena_format(scratch, "%s-%s", owner, what);
    for (char *gap = name; (gap = strpbrk(gap, " _"));)
        *gap = '-';
    return name;
}

static jit_code *compile_in(util_arena *scratch, const kernel_recipe *recipe, const void *key, const void *data,
                            const ir_linked_shader *shader) {
    if (setjmp(scratch->on_exhausted))
        return NULL;
    ir_builder *b = ir_builder_create(scratch);
    recipe->emit(b, key, data);
    return jit_compile(scratch, ir_builder_finish(b), recipe->lanes, name_kernel(scratch, recipe, shader));
}

static kernel *find(const kernel_recipe *recipe, uint64_t hash, const void *key, size_t key_bytes) {
    kernel *k;
    LIST_FOREACH(k, &cache.buckets[hash % BUCKET_COUNT], in_bucket) {
        if (k->hash == hash && k->recipe == recipe && k->key_bytes == key_bytes && !memcmp(k->key, key, key_bytes))
            return k;
    }
    return NULL;
}

/* Whoever still holds the kernel keeps its code alive. */
static void evict(kernel *k) {
    TAILQ_REMOVE(&cache.by_age, k, by_age);
    LIST_REMOVE(k, in_bucket);
    cache.count--;
    cache.code_bytes -= jit_code_size(k->code);
    kernel_unref(k);
}

/* The lock is let go while compiling, and the kernel is listed meanwhile so that no other thread compiles it too. */
static kernel *add(const kernel_recipe *recipe, uint64_t hash, const void *key, size_t key_bytes, const void *data,
                   const ir_linked_shader *shader) {
    UTIL_CHARGE_TO_PART(UTIL_PART_COMPILE);
    kernel *k = malloc(sizeof *k + key_bytes);
    if (!k)
        return NULL;
    *k = (kernel){.references = 1, .compiling = true, .recipe = recipe, .hash = hash, .key_bytes = key_bytes};
    memcpy(k->key, key, key_bytes);
    LIST_INSERT_HEAD(&cache.buckets[hash % BUCKET_COUNT], k, in_bucket);
    cache.compiling_count++;

    pthread_mutex_unlock(&cache.lock);
    util_arena scratch = {0};
    k->code = compile_in(&scratch, recipe, key, data, shader);
    util_arena_free(&scratch);
    pthread_mutex_lock(&cache.lock);

    k->compiling = false;
    cache.compiling_count--;
    pthread_cond_broadcast(&cache.compiled);
    if (!k->code) {
        LIST_REMOVE(k, in_bucket);
        free(k);
        return NULL;
    }
    while (cache.count >= MAX_KERNELS || cache.code_bytes > MAX_CODE_BYTES)
        evict(TAILQ_FIRST(&cache.by_age));
    TAILQ_INSERT_TAIL(&cache.by_age, k, by_age);
    cache.count++;
    cache.code_bytes += jit_code_size(k->code);
    return k;
}

static kernel *find_or_add(const kernel_recipe *recipe, const void *key, size_t key_bytes, const void *data,
                           const ir_linked_shader *shader) {
    uint64_t hash = util_hash(key, key_bytes);
    pthread_mutex_lock(&cache.lock);
    kernel *k;
    while ((k = find(recipe, hash, key, key_bytes)) && k->compiling)
        pthread_cond_wait(&cache.compiled, &cache.lock);
    if (k) {
        TAILQ_REMOVE(&cache.by_age, k, by_age);
        TAILQ_INSERT_TAIL(&cache.by_age, k, by_age);
    } else {
        k = add(recipe, hash, key, key_bytes, data, shader);
    }
    if (k)
        kernel_ref(k);
    pthread_mutex_unlock(&cache.lock);
    return k;
}

kernel *kernel_get(const kernel_recipe *recipe, const void *key, size_t key_bytes, const void *data) {
    return find_or_add(recipe, key, key_bytes, data, NULL);
}

static void forget_shader(uint64_t id) {
    pthread_mutex_lock(&cache.lock);
    for (kernel *k = TAILQ_FIRST(&cache.by_age), *next; k; k = next) {
        next = TAILQ_NEXT(k, by_age);
        if (k->shader_id == id)
            evict(k);
    }
    pthread_mutex_unlock(&cache.lock);
}

kernel *kernel_get_for_shader(const kernel_recipe *recipe, const void *key, size_t key_bytes, const void *data,
                              const ir_linked_shader *shader) {
    kernel *k = find_or_add(recipe, key, key_bytes, data, shader);
    if (k && shader && !k->shader_id) {
        k->shader_id = shader->id;
        ((ir_linked_shader *)shader)->forget = forget_shader;
    }
    return k;
}

/* So that a leak checker finds nothing of ours. */
__attribute__((destructor)) static void empty_cache(void) {
    if (pthread_mutex_trylock(&cache.lock) != 0)
        return;
    while (cache.count)
        evict(TAILQ_FIRST(&cache.by_age));
    pthread_mutex_unlock(&cache.lock);
}

/* A child has none of the other threads, so it must not inherit a kernel that one of them was compiling. */
static void lock_for_fork(void) {
    pthread_mutex_lock(&cache.lock);
    while (cache.compiling_count)
        pthread_cond_wait(&cache.compiled, &cache.lock);
}

static void unlock_in_parent(void) {
    pthread_mutex_unlock(&cache.lock);
}

static void unlock_in_child(void) {
    pthread_cond_init(&cache.compiled, NULL);
    pthread_mutex_unlock(&cache.lock);
}

/* Registered on loading, so that it runs after the handlers of the layers above, which may need the cache. */
__attribute__((constructor)) static void watch_for_fork(void) {
    pthread_atfork(lock_for_fork, unlock_in_parent, unlock_in_child);
}
