/* kernel/evaluation.h: the kernel that runs a tessellation evaluation shader on one patch, a lane for each point of its
 * domain. Whatever depends only on the patch is thus worked out once. It takes a kernel_patch and a kernel_outputs. */
#pragma once

#include "kernel/stage.h"

typedef struct {
    const kernel_resources *resources;
    const float *u, *v; /* padded to whole lanes with valid points */
    uint32_t point_count;
    uint32_t primitive_id;
    float levels[6]; /* outer, then inner */

    /* Records hold the shader's inputs in order of rank, and are found by their offsets. */
    const uint8_t *records;
    uint32_t vertex_count;
    uint32_t patch_record;
    uint32_t vertex_records[IR_MAX_PATCH_VERTICES];
} kernel_patch;

kernel *kernel_get_evaluation(const kernel_stage_desc *stage);
