/* kernel/outputs.h: where a geometry stage puts its vertices: positions for the rasteriser, records for the next
 * stage, and what transform feedback captures. Each is an array with one element for each vertex. */
#pragma once

#include "ir/shader.h"

enum { KERNEL_MAX_CAPTURE_BUFFERS = 4, KERNEL_MAX_CAPTURE_DWORDS = 512 };

/* Which outputs transform feedback captures. Compared as bytes, so zero what is unused. */
typedef struct {
    uint16_t stride_dwords[KERNEL_MAX_CAPTURE_BUFFERS]; /* 0 for a buffer that is not written */
    uint8_t stream[KERNEL_MAX_CAPTURE_BUFFERS];
    uint32_t count;
    struct {
        uint8_t slot, buffer;
        uint16_t offset_dwords;
    } captures[KERNEL_MAX_CAPTURE_DWORDS];
} kernel_capture_layout;

/* Compared as bytes. */
typedef struct {
    ir_slot_set record_slots;
    uint64_t capture_hash; /* of the capture layout, if there is one */
    uint32_t has_positions;
    uint32_t record_bytes;
} kernel_output_key;

typedef struct {
    kernel_output_key key;
    const kernel_capture_layout *capture; /* or NULL */
} kernel_output_layout;

/* Read by generated code. Each array has room up to a multiple of the kernel's lanes. */
typedef struct {
    float (*positions)[4];
    uint8_t *records;
    uint8_t *captures[KERNEL_MAX_CAPTURE_BUFFERS]; /* laid out as in the buffers; gaps hold anything */
} kernel_outputs;

typedef struct {
    ir_value outputs; /* points to a kernel_outputs */
    ir_value first;   /* the same across lanes */
    ir_value index;   /* each lane's vertex, from `first` on; IR_NONE if lane n has vertex n and may always store */
    uint32_t stream;
} kernel_vertex_place;

/* `values` is by slot, with IR_NONE for what was not written, which is stored as zero. */
void kernel_emit_store_vertex(ir_builder *b, const kernel_output_layout *layout, const kernel_vertex_place *place,
                              const ir_value values[IR_SLOT_COUNT]);
