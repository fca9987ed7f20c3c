#include "engine/assembly.h"
#include "engine/vertex_list.h"
#include "kernel/stage.h"
#include "support/test.h"

enum { MAX_PRIMITIVES = 400, ROOM = MAX_PRIMITIVES + ENGINE_PRIMITIVE_PADDING };

typedef struct {
    uint32_t corners[6][ROOM], ids[ROOM];
    uint8_t flags[ROOM];
    uint32_t count;
} assembled;

static engine_primitives view_of(assembled *all, uint32_t corner_count, uint32_t first, uint32_t count) {
    engine_primitives view = {.ids = all->ids + first, .flags = all->flags + first, corner_count, count};
    for (uint32_t corner = 0; corner < corner_count; corner++)
        view.corners[corner] = all->corners[corner] + first;
    return view;
}

static void assemble_in_pieces(engine_elements elements, uint32_t piece_size, assembled *out) {
    elements.corner_count = kernel_topology_corners(elements.topology);
    memset(out, 0, sizeof *out);
    engine_cursor next = engine_first_primitive(&elements);
    for (;;) {
        engine_cursor cursor = next;
        uint32_t count = engine_skip_primitives(&elements, &next, piece_size);
        if (!count)
            return;
        engine_primitives view = view_of(out, elements.corner_count, out->count, count);
        engine_assemble(&elements, cursor, &view);
        out->count += count;
    }
}

/* `expected` has a letter for each corner, from 'a', and a space after each primitive. */
static void expect_primitives(ir_topology topology, uint32_t count, bool first_provokes, const char *expected) {
    assembled all;
    assemble_in_pieces((engine_elements){.count = count, .topology = topology, .first_vertex_provokes = first_provokes},
                       MAX_PRIMITIVES, &all);
    char text[200], *end = text;
    for (uint32_t i = 0; i < all.count; i++) {
        for (uint32_t corner = 0; corner < kernel_topology_corners(topology); corner++)
            *end++ = (char)('a' + all.corners[corner][i]);
        *end++ = ' ';
    }
    *end = '\0';
    assert_string_equal(text, expected);
}

TEST(the_provoking_vertex_comes_last_or_first_and_winding_is_kept) {
    expect_primitives(IR_TRIANGLE_STRIP, 5, false, "abc cbd cde ");
    expect_primitives(IR_TRIANGLE_STRIP, 5, true, "abc bdc cde ");
    expect_primitives(IR_TRIANGLE_FAN, 5, false, "abc acd ade ");
    expect_primitives(IR_TRIANGLE_FAN, 5, true, "bca cda dea ");
    expect_primitives(IR_POLYGON, 4, false, "bca cda ");
    expect_primitives(IR_QUADS, 9, false, "abd bcd efh fgh ");
    expect_primitives(IR_QUAD_STRIP, 7, false, "cad abd ecf cdf ");
}

TEST(loops_close_and_leftover_vertices_are_dropped) {
    expect_primitives(IR_LINE_LOOP, 3, false, "ab bc ca ");
    expect_primitives(IR_LINE_LOOP, 1, false, "");
    expect_primitives(IR_LINES, 5, false, "ab cd ");
    expect_primitives(IR_QUADS, 3, false, "");
    expect_primitives(IR_QUAD_STRIP, 3, false, "");
    expect_primitives(IR_LINE_STRIP_ADJACENCY, 5, false, "abcd bcde ");
}

/* GL 4.6 table 10.1, with each corner followed by the vertex across the edge that starts at it. */
TEST(strips_with_adjacency_have_other_neighbours_at_their_ends) {
    expect_primitives(IR_TRIANGLE_STRIP_ADJACENCY, 7, false, "abcfed ");
    expect_primitives(IR_TRIANGLE_STRIP_ADJACENCY, 8, false, "abcged eacfgh ");
    expect_primitives(IR_TRIANGLE_STRIP_ADJACENCY, 10, false, "abcged eacfgi ecgjih ");
    expect_primitives(IR_TRIANGLE_STRIP_ADJACENCY, 8, true, "abcged cfghea ");
}

TEST(pieces_of_any_size_give_the_same_primitives_across_restarts) {
    uint64_t seed = 1;
    for (uint32_t round = 0; round < 300; round++) {
        uint16_t indices[200];
        for (size_t i = 0; i < UTIL_COUNT(indices); i++)
            indices[i] = test_random(&seed) % (2 + round % 40) ? test_random(&seed) % 1000 : UINT16_MAX;
        engine_elements elements = {(const uint8_t *)indices,
                                    UTIL_COUNT(indices),
                                    UINT16_MAX,
                                    2,
                                    round % IR_PATCHES,
                                    .restarts = true,
                                    .first_vertex_provokes = round % 3 == 0};
        assembled whole, pieces;
        assemble_in_pieces(elements, MAX_PRIMITIVES, &whole);
        assemble_in_pieces(elements, 1 + test_random(&seed) % 9, &pieces);
        assert_memory_equal(&whole, &pieces, sizeof whole);
        for (uint32_t i = 0; i < whole.count; i++)
            for (uint32_t corner = 0; corner < 6; corner++)
                assert_true(whole.corners[corner][i] < 1000);
    }
}

TEST(listed_vertices_are_those_that_the_corners_named) {
    static uint16_t table[ENGINE_VERTEX_TABLE_SIZE];
    uint64_t seed = 2;
    for (uint32_t spread = 1; spread; spread <<= 1) {
        assembled all, original;
        for (uint32_t corner = 0; corner < 3; corner++)
            for (uint32_t i = 0; i < MAX_PRIMITIVES; i++)
                all.corners[corner][i] = 77 + test_random(&seed) % 200 * spread;
        original = all;
        uint32_t indices[3 * ROOM];
        engine_vertex_list list = {indices, .table = table, .allows_unused = true};
        engine_primitives view = view_of(&all, 3, 0, MAX_PRIMITIVES);
        engine_list_vertices(&list, &view);
        assert_true(list.count <= engine_vertex_list_limit(3 * MAX_PRIMITIVES));
        for (uint32_t corner = 0; corner < 3; corner++) {
            for (uint32_t i = 0; i < MAX_PRIMITIVES; i++) {
                assert_true(all.corners[corner][i] < list.count);
                assert_int_equal(indices[all.corners[corner][i]], original.corners[corner][i]);
            }
        }
    }
}
