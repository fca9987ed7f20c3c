/* kernel/vertex.h: the kernel that fetches attributes and runs the vertex shader, a lane for each vertex of a list.
 * It takes a kernel_vertex_batch and a kernel_outputs. */
#pragma once

#include "kernel/stage.h"

typedef enum {
    KERNEL_RATE_VERTEX,
    KERNEL_RATE_INSTANCE,
    KERNEL_RATE_DIVIDED_INSTANCE,
    KERNEL_RATE_CONSTANT,
} kernel_attribute_rate;

typedef struct {
    format_layout layout;
    uint8_t rate;
    bool is_huge; /* needs 64-bit offsets */
} kernel_attribute_key;

/* Compared as bytes. Attributes are those that the shader reads, lowest first, here and in a batch. */
typedef struct {
    bool mixes_instances; /* otherwise what depends only on the instance is worked out once for a batch */
    uint8_t attribute_count;
    kernel_attribute_key attributes[IR_MAX_ATTRIBUTES];
} kernel_vertex_key;

static inline size_t kernel_vertex_key_bytes(const kernel_vertex_key *key) {
    return offsetof(kernel_vertex_key, attributes) + key->attribute_count * sizeof(kernel_attribute_key);
}

/* Elements `first` to `first + count - 1` begin at `bytes`. The others are read from zeros_offset, where there are
 * 64 bytes of zeros. A constant attribute is read from `bytes`, unchecked. */
typedef struct {
    const uint8_t *bytes;
    uint64_t zeros_offset;
    uint32_t first, count;
    uint32_t stride_bytes, divisor;
} kernel_attribute;

typedef struct {
    const kernel_resources *resources;
    const kernel_attribute *attributes;
    const uint32_t *indices;   /* padded to whole lanes with valid ones, like the next */
    const uint32_t *instances; /* if the kernel mixes them */
    uint32_t count;
    uint32_t instance;     /* if it does not */
    uint32_t first_vertex; /* added to each index */
    uint32_t base_vertex, base_instance, draw_id;
} kernel_vertex_batch;

/* A bit for each attribute that the shader reads. */
uint32_t kernel_vertex_attributes(const ir_linked_shader *shader);

kernel *kernel_get_vertex(const kernel_stage_desc *stage, const kernel_vertex_key *key);
