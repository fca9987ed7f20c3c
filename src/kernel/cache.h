/* kernel/cache.h: from a state key to compiled code. One bounded cache serves the process; any thread may call. */
#pragma once

#include "ir/shader.h"
#include "jit/jit.h"

typedef struct kernel kernel;

typedef struct {
    const char *name;
    uint32_t lanes;
    /* `data` is what the key stands for but cannot hold, such as the shader that it names by id. */
    void (*emit)(ir_builder *b, const void *key, const void *data);
} kernel_recipe;

/* Finds or compiles, and gives a reference. NULL when memory runs out. */
kernel *kernel_get(const kernel_recipe *recipe, const void *key, size_t key_bytes, const void *data);
/* The same, where the key names `shader`, which may be NULL. The kernel is named after it, and goes when it does. */
kernel *kernel_get_for_shader(const kernel_recipe *recipe, const void *key, size_t key_bytes, const void *data,
                              const ir_linked_shader *shader);
kernel *kernel_ref(kernel *k);
void kernel_unref(kernel *k); /* takes NULL */
const jit_code *kernel_code(const kernel *k);
