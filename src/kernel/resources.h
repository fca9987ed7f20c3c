/* kernel/resources.h: the uniforms, buffers and textures of one stage, and the intrinsics that reach them. */
#pragma once

#include "kernel/budget.h"
#include "kernel/image.h"
#include "kernel/report.h"

/* 16 bytes can be read even where the size is less. */
typedef struct {
    uint8_t *bytes;
    uint64_t size_bytes;
    uint64_t zeros_offset; /* of 16 bytes of zeros */
} kernel_buffer;

/* Each entry points to a kernel_texture or a kernel_image. There is one more, for every index from `count` on. */
typedef struct {
    const void *const *entries;
    size_t count;
} kernel_descriptor_table;

/* What a handle leads to. Texture unit n is entry 2n of the units, and image unit n the entry after it. */
typedef struct {
    kernel_descriptor_table units, handles;
} kernel_descriptors;

/* Read by generated code. Each array is as long as the shader needs. */
typedef struct {
    const void *constants;
    const kernel_buffer *uniform_blocks, *storage_blocks;
    const kernel_texture *textures;
    const kernel_image *images;
    const kernel_descriptors *descriptors;
    kernel_watch watch;
    const kernel_listener *listener;
} kernel_resources;

/* The last member of a kernel's key, so that the key can end after the textures in use. */
typedef struct {
    uint64_t shader_id;
    uint16_t texture_count; /* with the images, which come last */
    uint16_t first_image;
    uint16_t has_huge_blocks; /* some block's buffer goes on for 2 GiB or more, and needs 64-bit offsets */
    uint16_t unused;
    uint32_t changing_blocks; /* a bit for each storage block whose buffer the shader may write, by any binding */
    uint16_t sure_dwords[IR_MAX_UNIFORM_BLOCKS]; /* each uniform block has at least these, which need no check */
    kernel_texture_key textures[IR_MAX_TEXTURES + IR_MAX_IMAGES];
} kernel_shader_key;

static inline size_t kernel_shader_key_bytes(const kernel_shader_key *key) {
    return offsetof(kernel_shader_key, textures) + key->texture_count * sizeof(kernel_texture_key);
}

typedef struct {
    const kernel_shader_key *key;
    ir_value resources; /* points to a kernel_resources */
    ir_value may_write; /* false for lanes that must have no side effects */
} kernel_resource_access;

/* Returns false, having emitted nothing, for an intrinsic that belongs to the stage and not to its resources. */
bool kernel_emit_resource(ir_builder *b, const kernel_resource_access *access, const ir_intrinsic *intrinsic,
                          ir_value *results);
