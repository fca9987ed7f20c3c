/* kernel/report.h: takes a shader's reports (ir/report.h) to whoever listens, with the invocations that made them. */
#pragma once

#include "ir/report.h"

enum { KERNEL_REPORT_LANES = 32, KERNEL_INVOCATION_WORDS = 6 };

typedef uint32_t kernel_report_row[KERNEL_REPORT_LANES];

/* An invocation is these numbers, and then zeros, so that they sort in a natural order:
 *
 *   vertex                           instance, vertex
 *   tessellation control, geometry   primitive, invocation
 *   tessellation evaluation          primitive, and the bits of u and v
 *   fragment                         y, x, the primitive if the shader prints or reads that, sample
 *   task, mesh, compute              z, y and x of the group, and then within it */
typedef struct {
    uint8_t kind, access, stage, index; /* ir_report_kind, ir_report_access, ir_stage */
    uint32_t line, lanes;
    _Alignas(32) kernel_report_row invocations[KERNEL_INVOCATION_WORDS];
    kernel_report_row prints_before; /* by the same invocation */
    kernel_report_row values[IR_MAX_REPORT_VALUES];
} kernel_report;

/* It changes only while none of its kernels runs. `hear` is called on any thread, and never for helper invocations. */
typedef struct {
    uint64_t wanted[IR_STAGE_COUNT][IR_REPORT_KIND_COUNT]; /* a bit for each index */
    void (*hear)(void *data, const char *text, const kernel_report *report);
    void *data;
} kernel_listener;

/* Replaces a stage's handler with one that also delivers reports. `listener` points to a kernel_listener. */
void kernel_handle_reports(ir_builder *b, const ir_linked_shader *shader, ir_value listener,
                           ir_intrinsic_handler **handler, void **data);
