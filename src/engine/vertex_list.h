/* engine/vertex_list.h: which vertices to shade for some primitives, each about once. */
#pragma once

#include "engine/assembly.h"

enum { ENGINE_VERTEX_TABLE_SIZE = 1 << 13, ENGINE_SPARE_VERTICES = 16 };

typedef struct {
    uint32_t *indices; /* room for engine_vertex_list_limit, and ENGINE_PRIMITIVE_PADDING more */
    uint32_t count;
    uint32_t first_place; /* what the corners count from */
    uint16_t *table;      /* scratch of ENGINE_VERTEX_TABLE_SIZE, holding anything */
    bool allows_unused;   /* vertices that no primitive has may be shaded too */
} engine_vertex_list;

static inline uint32_t engine_vertex_list_limit(uint32_t corner_total) {
    return corner_total + ENGINE_SPARE_VERTICES;
}

/* Fills the list, and turns the primitives' corners from indices into places in it. */
void engine_list_vertices(engine_vertex_list *list, const engine_primitives *primitives);

/* `first`, `first + step` and so on. Up to seven more are written, which suits the shortest lists as well as long ones.
 */
static inline void engine_count_up(uint32_t *out, uint32_t count, uint32_t first, uint32_t step) {
    typedef uint32_t four __attribute__((vector_size(16), aligned(4)));
    four numbers = {first, first + step, first + 2 * step, first + 3 * step};
    for (size_t i = 0; i < count; i += 8, numbers += 8 * step) {
        *(four *)(out + i) = numbers;
        *(four *)(out + i + 4) = numbers + 4 * step;
    }
}

void engine_widen(uint32_t *out, const uint16_t *numbers, uint32_t count, uint32_t addend);

/* Makes `copies` of the first `count` numbers in all, each `step` higher than the one before. */
void engine_repeat(uint32_t *numbers, uint32_t count, uint32_t copies, uint32_t step);
