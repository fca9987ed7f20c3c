#include "engine/tessellator.h"

enum { ONE = 1 << 16, MAX_ROW = ENGINE_MAX_TESS_LEVEL + 1 };

/* An inner ring lies two thirds of a segment from the edge, and that must not round to nothing. */
enum { SHORTEST_SEGMENT = 2 };

/* Where the unit interval is cut. */
typedef struct {
    uint32_t segments;
    int32_t at[MAX_ROW];
} division;

/* A row of points, and how far along it each lies. */
typedef struct {
    uint32_t segments;
    uint16_t points[MAX_ROW];
    const int32_t *at;
} row;

typedef struct {
    engine_tessellation *out;
    ir_spacing spacing;
    uint16_t *second_corners, *third_corners; /* swapped if triangles wind clockwise */
    uint32_t point_count, primitive_count;
} tessellator;

static uint32_t round_up(float level) {
    int32_t whole = (int32_t)level;
    return whole + ((float)whole < level);
}

static float clamp_level(ir_spacing spacing, float level) {
    float lowest = spacing == IR_SPACING_FRACTIONAL_EVEN ? 2 : 1;
    float highest = ENGINE_MAX_TESS_LEVEL - (spacing == IR_SPACING_FRACTIONAL_ODD);
    level = level > lowest ? UTIL_MIN(level, highest) : lowest;
    return spacing == IR_SPACING_EQUAL ? (float)round_up(level) : level;
}

/* With fractional spacing, all segments are 1 / level long but for two shorter ones next to the middle. */
static void divide(ir_spacing spacing, float given, division *d) {
    float level = clamp_level(spacing, given), step = ONE / level;
    int32_t segments = (int32_t)round_up(level);
    segments += spacing != IR_SPACING_EQUAL && segments % 2 != (spacing == IR_SPACING_FRACTIONAL_ODD);
    int32_t half = segments / 2, *at = d->at;
    for (int32_t i = 0; i < half; i++)
        at[i] = (int32_t)((float)i * step + 0.5f);
    at[half] = segments % 2 ? (ONE - (int32_t)(step + 0.5f)) / 2 : ONE / 2;
    if (half && segments % 2)
        at[half] = UTIL_MAX(at[half], at[half - 1] + SHORTEST_SEGMENT);
    else if (half)
        at[half - 1] = UTIL_MIN(at[half - 1], at[half] - SHORTEST_SEGMENT);
    for (int32_t i = 0; i <= half; i++)
        at[segments - i] = ONE - at[i];
    d->segments = segments;
}

/* An inner level of one counts as a little more, unless every level is one. */
static void divide_inside(ir_spacing spacing, float level, division *d) {
    divide(spacing, level > 1 ? level : 1 + 0x1p-14f, d);
}

static uint16_t add_point(tessellator *t, int32_t u, int32_t v) {
    t->out->u[t->point_count] = (float)u / ONE;
    t->out->v[t->point_count] = (float)v / ONE;
    return t->point_count++;
}

/* The corners are given anticlockwise. */
static void add_triangle(tessellator *t, uint16_t first, uint16_t second, uint16_t third) {
    uint32_t triangle = t->primitive_count++;
    t->out->corners[0][triangle] = first;
    t->second_corners[triangle] = second;
    t->third_corners[triangle] = third;
}

/* Fills the band between two rows that run the same way, with `inner` on the left. */
static void stitch(tessellator *t, const row *outer, const row *inner) {
    for (uint32_t o = 0, i = 0; o < outer->segments || i < inner->segments;) {
        bool takes_outer = i == inner->segments ||
                           (o < outer->segments && outer->at[o] + outer->at[o + 1] <= inner->at[i] + inner->at[i + 1]);
        add_triangle(t, outer->points[o], takes_outer ? outer->points[o + 1] : inner->points[i + 1], inner->points[i]);
        o += takes_outer;
        i += !takes_outer;
    }
}

typedef struct {
    int32_t u, v;
} corner;

/* The rows round a convex ring, which share their ends. Each point lies `at` along an edge of the whole domain, less
 * `inset`, from its row's corner. */
static void add_ring(tessellator *t, row *rows, uint32_t row_count, const corner *corners, const corner *directions,
                     int32_t inset) {
    for (uint32_t side = 0; side < row_count; side++) {
        row *r = &rows[side];
        for (uint32_t i = 0; i < r->segments; i++) {
            int32_t along = r->at[i] - inset;
            r->points[i] = add_point(t, corners[side].u + directions[side].u * along,
                                     corners[side].v + directions[side].v * along);
        }
    }
    for (uint32_t side = 0; side < row_count; side++)
        rows[side].points[rows[side].segments] = rows[(side + 1) % row_count].points[0];
}

static bool are_all_one(const tessellator *t, const float *outer, uint32_t outer_count, const float *inner,
                        uint32_t inner_count) {
    bool are_one = true;
    for (uint32_t i = 0; i < outer_count + inner_count; i++)
        are_one &= clamp_level(t->spacing, i < outer_count ? outer[i] : inner[i - outer_count]) == 1;
    return are_one;
}

static const corner triangle_sides[3] = {{-1, 1}, {0, -1}, {1, 0}};

/* Ring n's corners are where the perpendiculars from cut n of two neighbouring edges meet. */
static void add_inner_triangle(tessellator *t, row rows[3], const division *inside, uint32_t ring) {
    int32_t near = inside->at[ring] * 2 / 3;
    int32_t far = near + ONE - 2 * inside->at[ring];
    for (uint32_t side = 0; side < 3; side++) {
        rows[side].segments = inside->segments - 2 * ring;
        rows[side].at = inside->at + ring;
    }
    if (rows[0].segments)
        add_ring(t, rows, 3, (corner[]){{far, near}, {near, far}, {near, near}}, triangle_sides, inside->at[ring]);
    else
        rows[0].points[0] = rows[1].points[0] = rows[2].points[0] = add_point(t, near, near);
}

static void tessellate_triangle(tessellator *t, const float levels[6]) {
    division edges[3], inside;
    row rings[2][3];
    row *outer = rings[0];
    for (uint32_t side = 0; side < 3; side++) {
        divide(t->spacing, levels[(side + 2) % 3], &edges[side]);
        outer[side].segments = edges[side].segments;
        outer[side].at = edges[side].at;
    }
    add_ring(t, outer, 3, (corner[]){{ONE, 0}, {0, ONE}, {0, 0}}, triangle_sides, 0);

    divide_inside(t->spacing, levels[4], &inside);
    uint32_t ring_count = are_all_one(t, levels, 3, levels + 4, 1) ? 0 : inside.segments / 2;
    for (uint32_t ring = 1; ring <= ring_count; ring++) {
        row *inner = rings[ring % 2];
        add_inner_triangle(t, inner, &inside, ring);
        for (uint32_t side = 0; side < 3; side++)
            stitch(t, &outer[side], &inner[side]);
        outer = inner;
    }
    if (outer[0].segments == 1)
        add_triangle(t, outer[0].points[0], outer[1].points[0], outer[2].points[0]);
}

static void tessellate_quad(tessellator *t, const float levels[6]) {
    static const uint8_t level_of_side[4] = {1, 2, 3, 0};
    division edges[4];
    row outer[4];
    for (uint32_t side = 0; side < 4; side++) {
        divide(t->spacing, levels[level_of_side[side]], &edges[side]);
        outer[side].segments = edges[side].segments;
        outer[side].at = edges[side].at;
    }
    add_ring(t, outer, 4, (corner[]){{0, 0}, {ONE, 0}, {ONE, ONE}, {0, ONE}},
             (corner[]){{1, 0}, {0, 1}, {-1, 0}, {0, -1}}, 0);
    if (are_all_one(t, levels, 4, levels + 4, 2)) {
        add_triangle(t, 0, 1, 2);
        add_triangle(t, 0, 2, 3);
        return;
    }

    /* The inside is a grid, without the cells that touch the edges. */
    division across, up;
    divide_inside(t->spacing, levels[4], &across);
    divide_inside(t->spacing, levels[5], &up);
    int32_t columns = (int32_t)across.segments - 1, rows = (int32_t)up.segments - 1;
    int32_t first = (int32_t)t->point_count;
    for (int32_t y = 0; y < rows; y++) {
        for (int32_t x = 0; x < columns; x++) {
            uint16_t point = add_point(t, across.at[x + 1], up.at[y + 1]);
            if (!x || !y)
                continue;
            add_triangle(t, point - columns - 1, point - columns, point);
            add_triangle(t, point - columns - 1, point, point - 1);
        }
    }
    const int32_t starts[4] = {0, columns - 1, rows * columns - 1, (rows - 1) * columns};
    const int32_t steps[4] = {1, columns, -1, -columns};
    for (uint32_t side = 0; side < 4; side++) {
        const division *along = side % 2 ? &up : &across;
        row inner;
        inner.segments = along->segments - 2;
        inner.at = along->at + 1;
        for (uint32_t i = 0; i <= inner.segments; i++)
            inner.points[i] = first + starts[side] + (int32_t)i * steps[side];
        stitch(t, &outer[side], &inner);
    }
}

static void tessellate_isolines(tessellator *t, const float levels[6]) {
    division lines, along;
    divide(IR_SPACING_EQUAL, levels[0], &lines);
    divide(t->spacing, levels[1], &along);
    for (uint32_t line = 0; line < lines.segments; line++) {
        for (uint32_t i = 0; i <= along.segments; i++) {
            uint16_t point = add_point(t, along.at[i], lines.at[line]);
            if (!i)
                continue;
            t->out->corners[0][t->primitive_count] = point - 1;
            t->out->corners[1][t->primitive_count++] = point;
        }
    }
}

/* Flattened, so that the counts stay in registers. */
__attribute__((flatten)) void engine_tessellate(const ir_stage_info *info, const float levels[6],
                                                engine_tessellation *out) {
    tessellator t = {out, info->spacing, out->corners[1 + info->clockwise], out->corners[2 - info->clockwise]};
    out->point_count = out->primitive_count = 0;
    uint32_t outer_count = info->input_topology == IR_QUADS ? 4 : info->input_topology == IR_TRIANGLES ? 3 : 2;
    for (uint32_t i = 0; i < outer_count; i++)
        if (!(levels[i] > 0))
            return;
    if (info->input_topology == IR_QUADS)
        tessellate_quad(&t, levels);
    else if (info->input_topology == IR_TRIANGLES)
        tessellate_triangle(&t, levels);
    else
        tessellate_isolines(&t, levels);

    out->point_count = t.point_count;
    out->primitive_count = t.primitive_count;
    if (info->output_topology != IR_POINTS)
        return;
    out->primitive_count = out->point_count;
    for (uint32_t point = 0; point < out->point_count; point++)
        out->corners[0][point] = point;
}

uint32_t engine_most_patch_primitives(const float levels[6]) {
    float highest = 1;
    for (uint32_t i = 0; i < 6; i++)
        highest = levels[i] > highest ? levels[i] : highest;
    uint32_t segments = (uint32_t)UTIL_MIN(highest, ENGINE_MAX_TESS_LEVEL) + 2;
    return 2 * segments * segments;
}
