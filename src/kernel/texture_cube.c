/* Cube maps (GL 4.6 §8.13). Faces are numbered +X, -X, +Y, -Y, +Z, -Z, and so is any direction along an axis. */
#include "kernel/texture_stages.h"

enum { FACES = 6, SIDES = 4 };

/* Table 8.19: the directions in which s and t grow on each face. */
static const uint8_t FACE_AXES[FACES][2] = {{5, 3}, {4, 3}, {0, 4}, {0, 5}, {0, 3}, {1, 3}};

typedef struct {
    ir_value is_y, is_z; /* z wins over y */
} major_axis;

static major_axis find_major_axis(const kernel_lookup *lookup) {
    ir_builder *b = lookup->b;
    const ir_value *direction = lookup->intrinsic->sources + IR_SOURCE_COORD;
    ir_value x = ir_fabs(b, direction[0]);
    ir_value y = ir_fabs(b, direction[1]);
    ir_value z = ir_fabs(b, direction[2]);
    ir_value is_z = ir_fge(b, z, ir_fmax(b, x, y));
    ir_value y_beats_x = ir_fge(b, y, x);
    return (major_axis){ir_iand(b, y_beats_x, ir_inot(b, is_z)), is_z};
}

/* The components along the face's s axis, t axis and normal, with no regard to sign. */
static void split_by_axis(ir_builder *b, major_axis major, const ir_value vector[3], ir_value split[3]) {
    ir_value is_not_x = ir_ior(b, major.is_y, major.is_z);
    split[0] = ir_select(b, is_not_x, vector[0], vector[2]);
    split[1] = ir_select(b, major.is_y, vector[2], vector[1]);
    split[2] = ir_select(b, major.is_z, vector[2], ir_select(b, major.is_y, vector[1], vector[0]));
}

/* Half the reciprocal, since a face is two units wide. */
static ir_value face_scale(ir_builder *b, ir_value along_normal) {
    return ir_fdiv(b, ir_f32(b, 0.5f), along_normal);
}

void kernel_emit_cube_projection(kernel_lookup *lookup) {
    ir_builder *b = lookup->b;
    major_axis major = find_major_axis(lookup);
    ir_value split[3];
    split_by_axis(b, major, lookup->intrinsic->sources + IR_SOURCE_COORD, split);

    ir_value scale = face_scale(b, split[2]);
    ir_value unsigned_scale = ir_fabs(b, scale);
    ir_value s_scale = ir_select(b, major.is_z, scale, ir_fneg(b, scale));
    s_scale = ir_select(b, major.is_y, unsigned_scale, s_scale);
    ir_value t_scale = ir_select(b, major.is_y, scale, ir_fneg(b, unsigned_scale));
    lookup->coords[0] = ir_ffma(b, split[0], s_scale, ir_f32(b, 0.5f));
    lookup->coords[1] = ir_ffma(b, split[1], t_scale, ir_f32(b, 0.5f));

    ir_value zero = ir_u32(b, 0);
    ir_value pair = ir_select(b, major.is_y, ir_u32(b, 2), zero);
    pair = ir_ior(b, pair, ir_select(b, major.is_z, ir_u32(b, 4), zero));
    ir_value is_negative = ir_flt(b, split[2], ir_f32(b, 0)); /* not the sign bit: a NaN's depends on the processor */
    lookup->face = ir_ior(b, pair, ir_select(b, is_negative, ir_u32(b, 1), zero));
}

/* The quotient rule. Differences of the projected coordinates would leap where a quad spans two faces. */
void kernel_emit_cube_derivative(const kernel_lookup *lookup, const ir_value change[3], ir_value on_face[2]) {
    ir_builder *b = lookup->b;
    major_axis major = find_major_axis(lookup);
    ir_value direction[3], moved[3];
    split_by_axis(b, major, lookup->intrinsic->sources + IR_SOURCE_COORD, direction);
    split_by_axis(b, major, change, moved);
    ir_value scale = face_scale(b, direction[2]);
    ir_value shrinking = ir_fmul(b, moved[2], ir_fmul(b, scale, ir_f32(b, -2)));
    for (uint32_t axis = 0; axis < 2; axis++)
        on_face[axis] = ir_fmul(b, ir_ffma(b, direction[axis], shrinking, moved[axis]), scale);
}

/* Seams (§8.13.1) */

/* What lies across one side of a face: the neighbour's number, and these flags. */
enum { NEIGHBOR_MASK = 7, MEETS_ROW = 8, MEETS_FAR_SIDE = 16, RUNS_BACKWARD = 32 };

/* Sides are numbered: low s, high s, low t, high t. */
static uint32_t describe_seam(uint32_t face, uint32_t side) {
    uint32_t neighbor = FACE_AXES[face][side / 2] ^ (side % 2 ? 0 : 1);
    uint32_t toward_us = FACE_AXES[neighbor][0] / 2 == face / 2 ? 0 : 1;
    bool runs_backward = FACE_AXES[neighbor][1 - toward_us] != FACE_AXES[face][1 - side / 2];
    return neighbor | (toward_us ? MEETS_ROW : 0) | (FACE_AXES[neighbor][toward_us] == face ? MEETS_FAR_SIDE : 0) |
           (runs_backward ? RUNS_BACKWARD : 0);
}

/* The seam that a lane's pair of texels along `axis` would cross. */
static ir_value load_seam(const kernel_lookup *lookup, const kernel_texel_pair *pair, uint32_t axis) {
    ir_builder *b = lookup->b;
    uint32_t seams[FACES];
    for (uint32_t face = 0; face < FACES; face++) {
        seams[face] = 0;
        for (uint32_t side = 0; side < SIDES; side++)
            seams[face] |= describe_seam(face, side) << 8 * side;
    }
    ir_value table = ir_constant_data(b, seams, sizeof seams);
    ir_value offset = ir_shl(b, lookup->face, ir_u32(b, 2));
    ir_value sides = ir_load(b, IR_I32, (ir_memory){table, offset, 0, IR_ACCESS_TABLE});
    ir_value low = ir_ushr(b, sides, ir_u32(b, 16 * axis));
    return ir_select(b, pair->outside[0], low, ir_ushr(b, low, ir_u32(b, 8)));
}

static ir_value has_flag(ir_builder *b, ir_value seam, uint32_t flag) {
    ir_value bit = ir_u32(b, flag);
    return ir_ieq(b, ir_iand(b, seam, bit), bit);
}

/* A texel outside along both axes is taken across the side of s, so it repeats the texel above or below it. */
static void load_across_seams(const kernel_lookup *lookup, const kernel_lane_level *level,
                              const kernel_texel_pair pairs[2], const ir_value seams[2], uint32_t texel,
                              ir_value *words) {
    ir_builder *b = lookup->b;
    ir_value x = pairs[0].index[texel % 2], y = pairs[1].index[texel / 2];
    ir_value crosses_s = pairs[0].outside[texel % 2];
    ir_value crosses = ir_ior(b, crosses_s, pairs[1].outside[texel / 2]);
    ir_value seam = ir_select(b, crosses_s, seams[0], seams[1]);

    ir_value size = ir_sshr(b, level->subtexels[0], ir_u32(b, KERNEL_SUBTEXEL_BITS));
    ir_value last = ir_isub(b, size, ir_u32(b, 1));
    ir_value along = ir_select(b, crosses_s, y, x);
    ir_value backward = ir_isub(b, last, along);
    along = ir_select(b, has_flag(b, seam, RUNS_BACKWARD), backward, along);
    ir_value zero = ir_u32(b, 0);
    ir_value edge = ir_select(b, has_flag(b, seam, MEETS_FAR_SIDE), last, zero);
    ir_value meets_row = has_flag(b, seam, MEETS_ROW);
    x = ir_select(b, crosses, ir_select(b, meets_row, along, edge), x);
    y = ir_select(b, crosses, ir_select(b, meets_row, edge, along), y);

    ir_value first_face = ir_isub(b, lookup->slice, lookup->face);
    ir_value neighbor = ir_iadd(b, first_face, ir_iand(b, seam, ir_u32(b, NEIGHBOR_MASK)));
    ir_value slice = ir_select(b, crosses, neighbor, lookup->slice);
    kernel_emit_texel_load(lookup, level, (const ir_value[]){x, y, slice}, words);
}

/* Turns the weight of a pair's second texel into that of its outer one, and back. */
static ir_value outer_weight(ir_builder *b, const kernel_texel_pair *pair, ir_value weight) {
    return ir_select(b, pair->outside[0], ir_fsub(b, ir_f32(b, 1), weight), weight);
}

/* Three texels meet at a corner, and the missing fourth should be their mean. It is a copy of one of them instead, and
 * the weights are changed to give the same mix. */
static void reweigh_corners(ir_builder *b, const kernel_texel_pair pairs[2], ir_value is_corner, ir_value weights[2]) {
    enum { SUBTEXELS = 1 << KERNEL_SUBTEXEL_BITS };
    ir_value one = ir_f32(b, 1), outer[2], changed[2];
    for (uint32_t axis = 0; axis < 2; axis++) {
        ir_value weight = ir_convert_signed(b, IR_F32, ir_iand(b, weights[axis], ir_u32(b, SUBTEXELS - 1)));
        outer[axis] = outer_weight(b, &pairs[axis], ir_fmul(b, weight, ir_f32(b, 1.0f / SUBTEXELS)));
    }
    for (uint32_t axis = 0; axis < 2; axis++)
        changed[axis] = ir_fmul(b, outer[axis], ir_ffma(b, outer[1 - axis], ir_f32(b, -2.0f / 3), one));
    changed[1] = ir_fdiv(b, changed[1], ir_fsub(b, one, changed[0]));
    for (uint32_t axis = 0; axis < 2; axis++) {
        ir_value weight = outer_weight(b, &pairs[axis], changed[axis]);
        weight = ir_fmul(b, weight, ir_f32(b, SUBTEXELS));
        weight = ir_fmin(b, weight, ir_f32(b, SUBTEXELS - 1));
        weights[axis] = ir_select(b, is_corner, ir_f32_to_i32_rounded(b, weight), weights[axis]);
    }
}

void kernel_emit_cube_seams(const kernel_lookup *lookup, const kernel_lane_level *level,
                            const kernel_texel_pair pairs[2], kernel_footprint *footprint) {
    ir_builder *b = lookup->b;
    ir_value crosses[2], seams[2];
    for (uint32_t axis = 0; axis < 2; axis++) {
        crosses[axis] = ir_ior(b, pairs[axis].outside[0], pairs[axis].outside[1]);
        seams[axis] = load_seam(lookup, &pairs[axis], axis);
    }
    for (uint32_t texel = 0; texel < 4; texel++)
        load_across_seams(lookup, level, pairs, seams, texel, footprint->words[texel]);
    reweigh_corners(b, pairs, ir_iand(b, crosses[0], crosses[1]), footprint->weights);
}
