/* kernel/group.h: the kernel for shaders that run in work groups: compute, task, mesh and tessellation control.
 * It takes a kernel_group_batch and a kernel_waves.
 *
 * A wave is one filling of the lanes: a part of a large group, or several small groups side by side. Lanes run in step,
 * so a barrier needs no code unless a group has several waves. Then the kernel suspends there, and is run a wave at a
 * time with jit_start and jit_resume. */
#pragma once

#include "kernel/stage.h"

typedef struct {
    uint32_t id[3];
    uint32_t payload_offset; /* of its task's kernel_task_header */
} kernel_group;

/* The payload follows. A dispatch, or a draw with no task shader, has just one header. */
typedef struct {
    uint32_t group_counts[3];
    uint32_t unused;
} kernel_task_header;

typedef struct {
    const kernel_resources *resources;
    const kernel_group *groups; /* readable for whole waves, like the outputs */
    uint32_t group_count;
    uint32_t draw_id;
    uint8_t *payloads;
    uint8_t *shared;  /* kernel_shared_room of them */
    uint8_t *outputs; /* kernel_group_outputs.size_bytes for each group */

    /* A control shader's inputs: vertex v of patch p has record corners[v * corner_step + p]. id[0] is its id. */
    const uint8_t *records;
    const uint32_t *corners;
    uint32_t corner_step, corner_count;
} kernel_group_batch;

typedef struct {
    uint32_t first, count;
} kernel_waves;

typedef struct {
    uint32_t invocations; /* in a group */
    uint32_t lanes;
    uint32_t waves_per_group, groups_per_wave; /* at least one of them is 1 */
    uint32_t shared_bytes;
    bool suspends;
    ir_stage stage;
} kernel_group_shape;

kernel_group_shape kernel_shape_group(const ir_linked_shader *shader);

/* The lanes that are left over in a wave reach one group further, and clearing goes a dword for each lane at a time. */
static inline size_t kernel_shared_room(const kernel_group_shape *shape) {
    return util_align_up((size_t)shape->shared_bytes * (shape->groups_per_wave + 1), shape->lanes * sizeof(uint32_t));
}

/* Where a group's outputs lie, in bytes. A task's are a kernel_task_header and its payload. An element, which is a
 * vertex or a primitive, holds a position, then a record of the slots that the next stage wants, then the rest. */
typedef struct {
    uint32_t controls[IR_CONTROL_COUNT], control_counts[IR_CONTROL_COUNT];
    uint32_t elements[2], element_counts[2]; /* by ir_output_rate */
    uint32_t element_bytes;
    uint32_t size_bytes;
} kernel_group_outputs;

enum { KERNEL_ELEMENT_RECORD_OFFSET = 16 };

kernel_group_outputs kernel_lay_out_group(const ir_linked_shader *shader, const ir_slot_set *record_slots);

kernel *kernel_get_group(const kernel_stage_desc *stage);
