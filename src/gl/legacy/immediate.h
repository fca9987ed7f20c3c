/* gl/legacy/immediate.h: vertices given one at a time, and the runs of them that glBegin and glEnd mark off.
 * Runs are saved up until state changes, so that many small ones make one draw. Display lists hold runs too. */
#pragma once

#include "gl/legacy/legacy.h"

typedef struct {
    ir_topology topology;
    uint32_t first, count;
} gl_run;

/* How many vertices each primitive has, for topologies whose primitives share none; otherwise 0. */
uint32_t gl_separate_vertices(ir_topology topology);

/* Adds `run`, without any incomplete primitive at its end; it may extend the last one. There is room for one more. */
void gl_append_run(gl_run *runs, uint32_t *run_count, gl_run run);

/* Runs of one class can be drawn together as separate points, lines or triangles, if the state does not tell. */
bool gl_runs_may_merge(const gl_context *ctx, gl_primitive_class class);
ir_topology gl_merged_topology(gl_primitive_class class);
/* Writes at most three indices for each vertex, and returns the end. Not for topologies with adjacency. */
uint32_t *gl_split_run(const gl_run *run, uint32_t *indices);

/* Makes the array at `items` hold at least `count` of `item_bytes`. False, changing nothing, when memory runs out. */
bool gl_reserve(void *items, size_t *capacity_bytes, size_t count, size_t item_bytes);

bool gl_immediate_create(gl_context *ctx);
void gl_immediate_destroy(gl_context *ctx);

/* Sets a current value. The position, and between glBegin and glEnd generic attribute 0, make a vertex instead. */
void gl_set_attribute(gl_call *call, uint32_t attribute, gl_vec4 value);
/* Call just before a part of the materials changes. */
void gl_immediate_material_changes(gl_call *call, uint32_t part);
