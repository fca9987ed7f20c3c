#include "engine/assembly.h"

/* The application's indices need not be aligned. */
typedef uint16_t index_16 __attribute__((aligned(1)));
typedef uint32_t index_32 __attribute__((aligned(1)));

UTIL_INLINE uint32_t load_index(const uint8_t *indices, uint32_t index_bytes, size_t element) {
    if (index_bytes == 1)
        return indices[element];
    return index_bytes == 2 ? ((const index_16 *)indices)[element] : ((const index_32 *)indices)[element];
}

/* Calls an inline function with the size of an index as a constant first argument. */
#define FOR_INDEX_SIZE(elements, function, ...) \
    ((elements)->index_bytes == 1   ? function(1, __VA_ARGS__) \
     : (elements)->index_bytes == 2 ? function(2, __VA_ARGS__) \
                                    : function(4, __VA_ARGS__))

enum { FIRST = -128 }; /* in place of an offset: the run's first element */

/* Primitives come in pairs: corner c of primitive p is element p / 2 * pair_step + offsets[p % 2][c]. */
typedef struct {
    uint8_t pair_step;
    int8_t last_provokes[2][6], first_provokes[2][6];
} pattern;

static const pattern patterns[] = {
    [IR_LINE_LOOP] = {2, {{0, 1}, {1, 2}}, {{0, 1}, {1, 2}}},
    [IR_LINE_STRIP] = {2, {{0, 1}, {1, 2}}, {{0, 1}, {1, 2}}},
    [IR_TRIANGLE_STRIP] = {2, {{0, 1, 2}, {2, 1, 3}}, {{0, 1, 2}, {1, 3, 2}}},
    [IR_TRIANGLE_FAN] = {2, {{FIRST, 1, 2}, {FIRST, 2, 3}}, {{1, 2, FIRST}, {2, 3, FIRST}}},
    [IR_QUADS] = {4, {{0, 1, 3}, {1, 2, 3}}, {{0, 1, 2}, {0, 2, 3}}},
    [IR_QUAD_STRIP] = {2, {{2, 0, 3}, {0, 1, 3}}, {{0, 1, 3}, {0, 3, 2}}},
    [IR_POLYGON] = {2, {{1, 2, FIRST}, {2, 3, FIRST}}, {{FIRST, 1, 2}, {FIRST, 2, 3}}},
    [IR_LINE_STRIP_ADJACENCY] = {2, {{0, 1, 2, 3}, {1, 2, 3, 4}}, {{0, 1, 2, 3}, {1, 2, 3, 4}}},
    [IR_TRIANGLE_STRIP_ADJACENCY] = {4,
                                     {{0, -2, 2, 6, 4, 3}, {4, 0, 2, 5, 6, 8}},
                                     {{0, -2, 2, 6, 4, 3}, {2, 5, 6, 8, 4, 0}}},
    [IR_PATCHES] = {0}, /* like every list, whose primitives share no elements */
};

static uint32_t primitives_in_run(const engine_elements *elements, uint32_t length) {
    if (length < elements->corner_count)
        return 0;
    switch (elements->topology) {
    case IR_POINTS:
    case IR_LINE_LOOP:
        return length;
    case IR_TRIANGLES:
        return length / 3;
    case IR_QUADS:
        return length / 4 * 2;
    case IR_QUAD_STRIP:
        return length / 2 * 2 - 2;
    case IR_TRIANGLE_STRIP_ADJACENCY:
        return length / 2 - 2;
    default:
        return patterns[elements->topology].pair_step ? length - elements->corner_count + 1
                                                      : length / elements->corner_count;
    }
}

uint32_t engine_primitives_at_most(const engine_elements *elements) {
    return primitives_in_run(elements, elements->count);
}

static uint32_t id_in_run(ir_topology topology, uint32_t primitive) {
    if (topology == IR_POLYGON)
        return 0;
    return topology == IR_QUADS || topology == IR_QUAD_STRIP ? primitive / 2 : primitive;
}

UTIL_INLINE uint32_t find_restart(uint32_t index_bytes, const engine_elements *elements, size_t element) {
    enum { BLOCK = 32 };
    for (; element + BLOCK <= elements->count; element += BLOCK) {
        uint32_t found = 0;
        for (size_t i = 0; i < BLOCK; i++)
            found |= load_index(elements->indices, index_bytes, element + i) == elements->restart_index;
        if (found)
            break;
    }
    while (element < elements->count && load_index(elements->indices, index_bytes, element) != elements->restart_index)
        element++;
    return element;
}

ENGINE_VECTORISED static uint32_t find_run_end(const engine_elements *elements, uint32_t start) {
    return FOR_INDEX_SIZE(elements, find_restart, elements, start);
}

engine_cursor engine_first_primitive(const engine_elements *elements) {
    return (engine_cursor){.run_length = elements->restarts ? find_run_end(elements, 0) : elements->count};
}

static bool move_to_next_run(const engine_elements *elements, engine_cursor *cursor) {
    if (cursor->run_start + cursor->run_length >= elements->count)
        return false;
    if (cursor->primitive)
        cursor->run_id += id_in_run(elements->topology, cursor->primitive - 1) + 1;
    cursor->run_start += cursor->run_length + 1;
    cursor->run_length = find_run_end(elements, cursor->run_start) - cursor->run_start;
    cursor->primitive = 0;
    return true;
}

uint32_t engine_skip_primitives(const engine_elements *elements, engine_cursor *cursor, uint32_t count) {
    uint32_t skipped = 0;
    do {
        uint32_t left = primitives_in_run(elements, cursor->run_length) - cursor->primitive;
        uint32_t step = UTIL_MIN(left, count - skipped);
        cursor->primitive += step;
        skipped += step;
    } while (skipped < count && move_to_next_run(elements, cursor));
    return skipped;
}

uint32_t engine_count_vertices(const engine_elements *elements) {
    engine_cursor cursor = engine_first_primitive(elements);
    uint32_t count = cursor.run_length;
    while (move_to_next_run(elements, &cursor))
        count += cursor.run_length;
    return count;
}

/* Some of one run's primitives, and where in the output they go. */
typedef struct {
    engine_cursor cursor;
    uint32_t count, run_count;
    uint32_t at;
} span;

UTIL_INLINE void list_elements(const engine_elements *elements, span s, uint32_t corner, uint32_t *restrict out) {
    const pattern *shape = &patterns[elements->topology];
    if (!shape->pair_step) {
        uint32_t step = elements->corner_count;
        for (uint32_t i = 0; i < s.count; i++)
            out[i] = s.cursor.run_start + (s.cursor.primitive + i) * step + corner;
        return;
    }
    const int8_t(*offsets)[6] = elements->first_vertex_provokes ? shape->first_provokes : shape->last_provokes;
    int32_t even = (int32_t)offsets[0][corner], odd = (int32_t)offsets[1][corner];
    uint32_t step = shape->pair_step;
    if (even == FIRST)
        step = even = odd = 0;
    for (uint32_t i = 0; i < s.count; i++) {
        uint32_t primitive = s.cursor.primitive + i;
        out[i] = s.cursor.run_start + primitive / 2 * step + (primitive % 2 ? odd : even);
    }
}

/* A loop closes on its first vertex, and the triangles at the ends of a strip have other neighbours (table 10.1). */
static void mend_run_ends(const engine_elements *elements, span s, const engine_primitives *out) {
    bool has_last = s.cursor.primitive + s.count == s.run_count;
    uint32_t last = s.at + s.count - 1;
    if (elements->topology == IR_LINE_LOOP && has_last)
        out->corners[1][last] = s.cursor.run_start;
    if (elements->topology != IR_TRIANGLE_STRIP_ADJACENCY)
        return;
    if (s.cursor.primitive == 0)
        out->corners[1][s.at] = s.cursor.run_start + 1;
    if (has_last)
        out->corners[s.run_count % 2 || elements->first_vertex_provokes ? 3 : 5][last]--;
}

static uint8_t flags_of(ir_topology topology, uint32_t primitive, uint32_t run_count) {
    enum { HIDE_FIRST_EDGE = 1 << 0, HIDE_LAST_EDGE = 1 << 2 };
    switch (topology) {
    case IR_QUADS:
    case IR_QUAD_STRIP:
        return primitive % 2 ? HIDE_FIRST_EDGE : HIDE_LAST_EDGE;
    case IR_POLYGON:
        return (primitive > 0 ? HIDE_FIRST_EDGE : 0) | (primitive + 1 < run_count ? HIDE_LAST_EDGE : 0);
    default:
        return primitive > 0; /* a line that continues its strip */
    }
}

UTIL_INLINE void split_triangles(uint32_t index_bytes, const uint8_t *restrict indices, size_t count,
                                 uint32_t *restrict first, uint32_t *restrict second, uint32_t *restrict third) {
    for (size_t i = 0; i < count; i++) {
        first[i] = load_index(indices, index_bytes, 3 * i);
        second[i] = load_index(indices, index_bytes, 3 * i + 1);
        third[i] = load_index(indices, index_bytes, 3 * i + 2);
    }
}

/* Odd triangles swap the two corners that do not provoke. */
UTIL_INLINE void split_strip(uint32_t index_bytes, const uint8_t *restrict indices, span s,
                             const engine_primitives *out, bool first_provokes) {
    size_t provoking = first_provokes ? 0 : 2, other = first_provokes;
    uint32_t *restrict kept = out->corners[provoking] + s.at;
    uint32_t *restrict earlier = out->corners[other] + s.at, *restrict later = out->corners[other + 1] + s.at;
    for (size_t i = 0; i < s.count; i++) {
        uint32_t one = load_index(indices, index_bytes, i + other),
                 two = load_index(indices, index_bytes, i + other + 1);
        bool is_odd = (s.cursor.primitive + (uint32_t)i) % 2;
        kept[i] = load_index(indices, index_bytes, i + provoking);
        earlier[i] = is_odd ? two : one;
        later[i] = is_odd ? one : two;
    }
}

UTIL_INLINE void look_up_indices(uint32_t index_bytes, const uint8_t *restrict indices, size_t count,
                                 uint32_t *restrict corners) {
    for (size_t i = 0; i < count; i++)
        corners[i] = load_index(indices, index_bytes, corners[i]);
}

ENGINE_VECTORISED static void assemble_corners(const engine_elements *elements, span s, const engine_primitives *out) {
    if (elements->topology == IR_TRIANGLES && elements->indices) {
        size_t first = s.cursor.run_start + (size_t)s.cursor.primitive * 3;
        FOR_INDEX_SIZE(elements, split_triangles, elements->indices + first * elements->index_bytes, s.count,
                       out->corners[0] + s.at, out->corners[1] + s.at, out->corners[2] + s.at);
        return;
    }
    if (elements->topology == IR_TRIANGLE_STRIP && elements->indices) {
        size_t first = s.cursor.run_start + (size_t)s.cursor.primitive;
        FOR_INDEX_SIZE(elements, split_strip, elements->indices + first * elements->index_bytes, s, out,
                       elements->first_vertex_provokes);
        return;
    }
    for (uint32_t corner = 0; corner < elements->corner_count; corner++)
        list_elements(elements, s, corner, out->corners[corner] + s.at);
    mend_run_ends(elements, s, out);
    for (uint32_t corner = 0; elements->indices && corner < elements->corner_count; corner++)
        FOR_INDEX_SIZE(elements, look_up_indices, elements->indices, s.count, out->corners[corner] + s.at);
}

static void assemble_span(const engine_elements *elements, span s, const engine_primitives *out) {
    ir_topology topology = elements->topology;
    assemble_corners(elements, s, out);
    for (uint32_t i = 0; out->ids && i < s.count; i++)
        out->ids[s.at + i] = s.cursor.run_id + id_in_run(topology, s.cursor.primitive + i);
    for (uint32_t i = 0; out->flags && i < s.count; i++)
        out->flags[s.at + i] = flags_of(topology, s.cursor.primitive + i, s.run_count);
}

void engine_assemble(const engine_elements *elements, engine_cursor cursor, const engine_primitives *out) {
    uint32_t done = 0;
    do {
        uint32_t run_count = primitives_in_run(elements, cursor.run_length);
        uint32_t count = UTIL_MIN(run_count - cursor.primitive, out->count - done);
        if (count)
            assemble_span(elements, (span){cursor, count, run_count, done}, out);
        cursor.primitive += count;
        done += count;
    } while (done < out->count && move_to_next_run(elements, &cursor));
}

void engine_drop_adjacency(engine_primitives *primitives) {
    uint32_t **corners = primitives->corners;
    if (primitives->corner_count == 4) {
        corners[0] = corners[1];
        corners[1] = corners[2];
    } else {
        corners[1] = corners[2];
        corners[2] = corners[4];
    }
    primitives->corner_count /= 2;
}

UTIL_INLINE void find_range(uint32_t index_bytes, const engine_elements *elements, uint32_t range[2]) {
    uint32_t lowest = UINT32_MAX, highest = 0;
    uint32_t restart_mask = elements->restarts ? UINT32_MAX : 0;
    for (size_t i = 0; i < elements->count; i++) {
        uint32_t index = load_index(elements->indices, index_bytes, i);
        uint32_t left_out = index == elements->restart_index ? restart_mask : 0;
        lowest = UTIL_MIN(lowest, index | left_out);
        highest = UTIL_MAX(highest, index & ~left_out);
    }
    range[0] = lowest;
    range[1] = highest;
}

ENGINE_VECTORISED static void find_index_range(const engine_elements *elements, uint32_t range[2]) {
    FOR_INDEX_SIZE(elements, find_range, elements, range);
}

void engine_find_index_range(const engine_elements *elements, uint32_t *lowest, uint32_t *highest) {
    uint32_t range[2] = {0, elements->count - 1};
    if (elements->indices)
        find_index_range(elements, range);
    *lowest = range[0];
    *highest = range[1];
}
