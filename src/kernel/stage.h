/* kernel/stage.h: what the kernels of the stages before rasterisation, and of compute, have in common. */
#pragma once

#include "kernel/cache.h"
#include "kernel/outputs.h"
#include "kernel/resources.h"

typedef struct {
    const ir_linked_shader *shader;
    const kernel_shader_key *shader_key;
    kernel_output_layout output;
} kernel_stage_desc;

enum { KERNEL_MAX_STAGE_KEY_BYTES = 1024 };

/* The key is the stage's, and `key_bytes` of `key`. The recipe is given `stage` as its data, and need not read its key.
 */
kernel *kernel_get_stage(const kernel_recipe *recipe, const kernel_stage_desc *stage, const void *key,
                         size_t key_bytes);

/* A loop that the lanes go through together, with `index` counting from 0 up to `end`. */
typedef struct {
    ir_value index;
    ir_var counter;
    uint32_t step;
} kernel_loop;

kernel_loop kernel_begin_loop(ir_builder *b, ir_value end, uint32_t step);
void kernel_end_loop(ir_builder *b, const kernel_loop *loop);

/* Dword `first + n` of the array that the structure at `base` points to, for lane n. */
ir_value kernel_emit_load_lanes(ir_builder *b, ir_value base, size_t field, ir_value first);

/* Around a shader that gives one vertex for each lane, from `first` on. Lanes from `count` on are padding. */
void kernel_begin_vertices(ir_builder *b, const ir_linked_shader *shader, ir_value first, ir_value count);
void kernel_end_vertices(ir_builder *b, const kernel_stage_desc *stage, ir_value first, const ir_value *values);

/* Between records that hold just `slots`. */
static inline uint32_t kernel_record_bytes(const ir_slot_set *slots) {
    return ir_slot_set_rank(slots, IR_SLOT_COUNT) * 4;
}

/* A LOAD_INPUT from the record at `offset`, which holds `slots` and can be read 12 bytes past its end. */
ir_value kernel_emit_record_input(ir_builder *b, const ir_slot_set *slots, ir_value records, ir_value offset,
                                  const ir_intrinsic *load);

/* For an intrinsic that is not the stage's own. */
void kernel_emit_other(ir_builder *b, const kernel_resource_access *resources, const ir_intrinsic *intrinsic,
                       ir_value *results);

/* Gives zeros, for what a stage has no meaning for. */
void kernel_emit_nothing(ir_builder *b, const ir_intrinsic *intrinsic, ir_value *results);

/* The vertices of one primitive, adjacent ones included. Quads and polygons are cut into triangles. */
uint32_t kernel_topology_corners(ir_topology topology);
