#include "engine/vertex_list.h"

ENGINE_VECTORISED static void add(uint32_t *out, const uint32_t *numbers, size_t count, uint32_t addend) {
    for (size_t i = 0; i < count; i++)
        out[i] = numbers[i] + addend;
}

ENGINE_VECTORISED static void widen(uint32_t *restrict out, const uint16_t *numbers, size_t count, uint32_t addend) {
    for (size_t i = 0; i < count; i++)
        out[i] = numbers[i] + addend;
}

void engine_widen(uint32_t *out, const uint16_t *numbers, uint32_t count, uint32_t addend) {
    widen(out, numbers, count, addend);
}

/* Doubling keeps the loops long, however few numbers there are. */
void engine_repeat(uint32_t *numbers, uint32_t count, uint32_t copies, uint32_t step) {
    for (uint32_t made = 1; made < copies; made *= 2)
        add(numbers + (size_t)made * count, numbers, (size_t)UTIL_MIN(made, copies - made) * count, made * step);
}

typedef struct {
    uint32_t lowest, highest;
} index_range;

ENGINE_VECTORISED static index_range find_range(const engine_primitives *primitives) {
    index_range range = {UINT32_MAX, 0};
    for (uint32_t corner = 0; corner < primitives->corner_count; corner++) {
        const uint32_t *indices = primitives->corners[corner];
        for (size_t i = 0; i < primitives->count; i++) {
            range.lowest = UTIL_MIN(range.lowest, indices[i]);
            range.highest = UTIL_MAX(range.highest, indices[i]);
        }
    }
    return range;
}

/* The table remembers one place for each hash. It is never cleared, since an entry is checked against the list. */
static void list_distinct(engine_vertex_list *list, const engine_primitives *primitives) {
    uint32_t *restrict indices = list->indices;
    uint16_t *restrict table = list->table;
    uint32_t count = 0, first_place = list->first_place;
    for (uint32_t i = 0; i < primitives->count; i++) {
        for (uint32_t corner = 0; corner < primitives->corner_count; corner++) {
            uint32_t index = primitives->corners[corner][i];
            uint16_t *entry = &table[index * 0x9e3779b1u >> (32 - util_log2(ENGINE_VERTEX_TABLE_SIZE))];
            uint32_t place = UTIL_MIN(*entry, count);
            indices[count] = index;
            place = indices[place] == index ? place : count;
            count += place == count;
            *entry = place;
            primitives->corners[corner][i] = first_place + place;
        }
    }
    list->count = count;
}

/* Neighbouring primitives of most meshes use a narrow range of indices, and then shading all of it is quickest. */
void engine_list_vertices(engine_vertex_list *list, const engine_primitives *primitives) {
    index_range range = find_range(primitives);
    uint32_t limit = engine_vertex_list_limit(primitives->count * primitives->corner_count);
    if (!list->allows_unused || range.highest - range.lowest >= limit) {
        list_distinct(list, primitives);
        return;
    }
    list->count = range.highest - range.lowest + 1;
    engine_count_up(list->indices, list->count, range.lowest, 1);
    uint32_t shift = list->first_place - range.lowest;
    for (uint32_t corner = 0; shift && corner < primitives->corner_count; corner++)
        add(primitives->corners[corner], primitives->corners[corner], primitives->count, shift);
}
