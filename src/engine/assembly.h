/* engine/assembly.h: from a draw's elements (its indices, or just their numbers) to separate primitives (GL 4.6 §10.1).
 * A cursor finds the start of any primitive, so the pieces of one draw are assembled in parallel. */
#pragma once

#include "ir/shader.h"

/* On x86-64 built twice, and chosen by what the processor has. */
#ifdef __x86_64__
#define ENGINE_VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define ENGINE_VECTORISED
#endif

typedef struct {
    const uint8_t *indices; /* NULL if element n is just n */
    uint32_t count;
    uint32_t restart_index;
    uint8_t index_bytes;
    uint8_t topology;
    uint8_t corner_count; /* with adjacent vertices; of a patch, too */
    bool restarts;
    bool first_vertex_provokes;
} engine_elements;

/* A run is the elements between two restarts. Quads and polygons count as their triangles, but not in their ids. */
typedef struct {
    uint32_t run_start, run_length;
    uint32_t run_id;    /* gl_PrimitiveID of the run's first */
    uint32_t primitive; /* within the run */
} engine_cursor;

/* Each array has room for `count` and ENGINE_PRIMITIVE_PADDING more. Corners keep their winding, and the provoking
 * vertex is the first or the last as the convention says. */
typedef struct {
    uint32_t *corners[IR_MAX_PATCH_VERTICES];
    uint32_t *ids;  /* or NULL if not wanted, like the next */
    uint8_t *flags; /* as in a raster_batch */
    uint32_t corner_count, count;
} engine_primitives;

enum { ENGINE_PRIMITIVE_PADDING = 32 };

/* Restarts make it fewer. */
uint32_t engine_primitives_at_most(const engine_elements *elements);

engine_cursor engine_first_primitive(const engine_elements *elements);

/* Moves on by `count` primitives, or to the end. Gives how many it passed. */
uint32_t engine_skip_primitives(const engine_elements *elements, engine_cursor *cursor, uint32_t count);

/* Fills in `out->count` primitives from the cursor on, with indices as corners. */
void engine_assemble(const engine_elements *elements, engine_cursor cursor, const engine_primitives *out);

/* Leaves the line or triangle that a primitive with adjacent vertices stands for. */
void engine_drop_adjacency(engine_primitives *primitives);

/* Whether some primitives of the topology have flags that are not zero. */
static inline bool engine_topology_has_flags(ir_topology topology) {
    return topology == IR_LINE_LOOP || topology == IR_LINE_STRIP || topology == IR_LINE_STRIP_ADJACENCY ||
           topology == IR_QUADS || topology == IR_QUAD_STRIP || topology == IR_POLYGON;
}

/* The elements that are not restarts. */
uint32_t engine_count_vertices(const engine_elements *elements);

/* Leaves out the restart index. With no other, `*lowest` is above `*highest`. */
void engine_find_index_range(const engine_elements *elements, uint32_t *lowest, uint32_t *highest);
