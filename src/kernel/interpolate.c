/* A primitive's values at a fragment: varyings, depth and the fragment shader's system values. Each function emits all
 * that it needs; the builder shares what repeats. */
#include "ir/math.h"
#include "kernel/fragment_batch.h"

typedef struct {
    ir_value x, y; /* from the primitive's origin, in pixels */
} location;

static uint32_t record_access(const kernel_fragment_batch *batch) {
    return IR_ACCESS_TABLE | (batch->key->packing == KERNEL_QUADS ? IR_ACCESS_SAME_IN_QUAD : 0);
}

/* One dword of a record of `size` bytes. Its whole row is loaded, as its neighbours will be wanted too. */
static ir_value load_from_record(ir_builder *b, ir_memory record, uint32_t size, uint32_t offset) {
    uint32_t row = offset / KERNEL_ROW_BYTES * KERNEL_ROW_BYTES;
    ir_value values[4];
    record.displacement = row;
    ir_load_vector(b, IR_F32, UTIL_MIN(size - row, KERNEL_ROW_BYTES) / 4, record, values);
    return values[(offset - row) / 4];
}

static ir_memory primitive_record(const kernel_fragment_batch *batch) {
    return (ir_memory){KERNEL_JOB_FIELD(batch, IR_PTR, primitives), batch->primitive_offset, 0, record_access(batch)};
}

static ir_value load_primitive(const kernel_fragment_batch *batch, size_t offset) {
    return load_from_record(batch->b, primitive_record(batch), sizeof(kernel_primitive), (uint32_t)offset);
}
#define PRIMITIVE(batch, field) load_primitive(batch, offsetof(kernel_primitive, field))
#define PRIMITIVE_BITS(batch, field) ir_bitcast((batch)->b, IR_I32, PRIMITIVE(batch, field))

static ir_value load_vertex(const kernel_fragment_batch *batch, uint32_t corner, uint32_t slot) {
    ir_builder *b = batch->b;
    uint32_t record_bytes = 4 * ir_slot_set_rank(&batch->key->slots, IR_SLOT_COUNT);
    static const uint32_t fields[] = {offsetof(kernel_primitive, vertex0), offsetof(kernel_primitive, vertex1),
                                      offsetof(kernel_primitive, vertex2)};
    ir_memory index = primitive_record(batch);
    index.displacement = fields[corner];
    ir_value offset = ir_imul(b, ir_load_narrow(b, sizeof(uint16_t), index), ir_u32(b, record_bytes));
    ir_memory record = {KERNEL_JOB_FIELD(batch, IR_PTR, vertices), offset, 0, record_access(batch)};
    return load_from_record(b, record, record_bytes, 4 * ir_slot_set_rank(&batch->key->slots, slot));
}

static location at_center(const kernel_fragment_batch *batch) {
    ir_builder *b = batch->b;
    ir_value x = ir_fsub(b, batch->origin[0], PRIMITIVE(batch, x));
    ir_value y = ir_fsub(b, batch->origin[1], PRIMITIVE(batch, y));
    x = ir_fadd(b, x, batch->from_origin[0]);
    return (location){x, ir_fadd(b, y, batch->from_origin[1])};
}

static location moved_from_center(const kernel_fragment_batch *batch, const ir_value offset[2]) {
    location center = at_center(batch);
    ir_value x = ir_fadd(batch->b, center.x, offset[0]);
    ir_value y = ir_fadd(batch->b, center.y, offset[1]);
    return (location){x, y};
}

static location at_sample(const kernel_fragment_batch *batch, ir_value sample) {
    ir_value offset[2];
    kernel_emit_sample_offset(batch, sample, offset);
    return moved_from_center(batch, offset);
}

/* GL 4.6 §15.1: anywhere inside both the pixel and the primitive. We take the centre of a pixel that is wholly covered,
 * and otherwise the first covered sample. */
static location at_centroid(const kernel_fragment_batch *batch) {
    ir_builder *b = batch->b;
    ir_value zero = ir_u32(b, 0);
    ir_value is_whole = ir_ieq(b, batch->rasterized, ir_u32(b, kernel_coverage_bits(batch->key->samples)));
    ir_value partial = ir_select(b, is_whole, zero, batch->rasterized);
    ir_value offset[2] = {ir_f32(b, 0), ir_f32(b, 0)};
    for (uint32_t sample = batch->key->samples; sample-- > 0;) {
        ir_value candidate[2];
        kernel_emit_sample_offset(batch, ir_u32(b, sample), candidate);
        ir_value is_covered = ir_ine(b, ir_iand(b, partial, ir_u32(b, 1u << sample)), zero);
        for (int axis = 0; axis < 2; axis++)
            offset[axis] = ir_select(b, is_covered, candidate[axis], offset[axis]);
    }
    return moved_from_center(batch, offset);
}

/* Where the shader runs. */
static location at_invocation(const kernel_fragment_batch *batch) {
    return batch->key->per_sample ? at_sample(batch, KERNEL_JOB_FIELD(batch, IR_I32, sample)) : at_center(batch);
}

static location locate(const kernel_fragment_batch *batch, const ir_intrinsic *load) {
    ir_builder *b = batch->b;
    const ir_value *sources = load->sources;
    if (sources[IR_SOURCE_PIXEL_OFFSET])
        return moved_from_center(batch, sources + IR_SOURCE_PIXEL_OFFSET);
    if (sources[IR_SOURCE_AT_SAMPLE])
        return at_sample(batch, ir_iand(b, sources[IR_SOURCE_AT_SAMPLE], ir_u32(b, batch->key->samples - 1)));
    if (batch->key->multisample && !batch->key->per_sample && (load->mode & IR_INTERPOLATE_CENTROID))
        return at_centroid(batch);
    return at_invocation(batch);
}

static ir_value evaluate(const kernel_fragment_batch *batch, ir_value at_origin, size_t slopes_offset, location at) {
    ir_value per_column = load_primitive(batch, slopes_offset);
    ir_value per_row = load_primitive(batch, slopes_offset + sizeof(float));
    return ir_ffma(batch->b, per_column, at.x, ir_ffma(batch->b, per_row, at.y, at_origin));
}
#define PLANE(batch, field, at) evaluate(batch, PRIMITIVE(batch, field), offsetof(kernel_primitive, field##_dx), at)

static ir_value nearness(const kernel_fragment_batch *batch, location at) {
    return evaluate(batch, ir_f32(batch->b, 1), offsetof(kernel_primitive, nearness_dx), at);
}

/* GL 4.6 equations 14.9 and 14.10: how much vertex 1 or 2 counts at the fragment. */
static ir_value weight(const kernel_fragment_batch *batch, uint32_t corner, const ir_intrinsic *load) {
    ir_builder *b = batch->b;
    location at = locate(batch, load);
    ir_value scaled = corner == 1 ? PLANE(batch, weight1, at) : PLANE(batch, weight2, at);
    if (load->mode & IR_INTERPOLATE_LINEAR)
        return ir_fmul(b, scaled, corner == 1 ? PRIMITIVE(batch, w1) : PRIMITIVE(batch, w2));
    ir_value one = ir_f32(b, 1);
    return ir_fmul(b, scaled, ir_fdiv(b, one, nearness(batch, at)));
}

/* Records have the provoking vertex at corner 0. A vertex that a point or line lacks is at no corner. */
static uint32_t corner_of_vertex(const kernel_fragment_batch *batch, uint32_t vertex) {
    uint32_t size = batch->key->primitive_size;
    return vertex < size && batch->key->last_vertex_provokes ? (vertex + 1) % size : vertex;
}

static ir_value emit_barycentric(const kernel_fragment_batch *batch, uint32_t vertex, const ir_intrinsic *load) {
    ir_builder *b = batch->b;
    ir_value weights[3] = {ir_f32(b, 1), ir_f32(b, 0), ir_f32(b, 0)};
    for (uint32_t corner = 1; corner < batch->key->primitive_size; corner++) {
        weights[corner] = weight(batch, corner, load);
        weights[0] = ir_fsub(b, weights[0], weights[corner]);
    }
    return weights[corner_of_vertex(batch, vertex)];
}

/* A point or line repeats its last vertex. */
static ir_value emit_uninterpolated(const kernel_fragment_batch *batch, uint32_t slot, ir_value vertex) {
    ir_builder *b = batch->b;
    ir_value chosen = load_vertex(batch, corner_of_vertex(batch, 0), slot);
    for (uint32_t later = 1; later < batch->key->primitive_size; later++) {
        ir_value is_reached = ir_uge(b, vertex, ir_u32(b, later));
        chosen = ir_select(b, is_reached, load_vertex(batch, corner_of_vertex(batch, later), slot), chosen);
    }
    return chosen;
}

/* As differences from vertex 0, so that a value that is the same at every vertex comes out exactly. */
ir_value kernel_emit_input(const kernel_fragment_batch *batch, const ir_intrinsic *load) {
    uint32_t slot = load->index;
    ir_builder *b = batch->b;
    if (slot - IR_SLOT_BARYCENTRIC < 3)
        return emit_barycentric(batch, slot - IR_SLOT_BARYCENTRIC, load);
    if (!ir_slot_set_has(&batch->key->slots, slot))
        return ir_f32(b, 0);
    if (load->sources[IR_SOURCE_VERTEX])
        return emit_uninterpolated(batch, slot, load->sources[IR_SOURCE_VERTEX]);
    ir_value first = load_vertex(batch, 0, slot);
    if (load->mode & IR_INTERPOLATE_FLAT)
        return first;
    ir_value sum = first;
    for (uint32_t corner = 1; corner < batch->key->primitive_size; corner++) {
        ir_value difference = ir_fsub(b, load_vertex(batch, corner, slot), first);
        sum = ir_ffma(b, weight(batch, corner, load), difference, sum);
    }
    return sum;
}

ir_value kernel_emit_is_front(const kernel_fragment_batch *batch) {
    ir_value vertex_and_face = PRIMITIVE_BITS(batch, vertex0);
    return ir_slt(batch->b, vertex_and_face, ir_u32(batch->b, 1 << 16));
}

static ir_value add_depth_slopes(const kernel_fragment_batch *batch, ir_value depth, location by) {
    ir_builder *b = batch->b;
    ir_value along_y = ir_fmul(b, PRIMITIVE(batch, z_dy), by.y);
    ir_value along_x = ir_fmul(b, PRIMITIVE(batch, z_dx), by.x);
    return ir_fadd(b, ir_fadd(b, depth, along_y), along_x);
}

/* Operation for operation what raster/simd/cover.c computes, so that a pass tested there and a pass tested in a kernel
 * agree on every depth. */
ir_value kernel_emit_sample_depth(const kernel_fragment_batch *batch, ir_value sample) {
    ir_builder *b = batch->b;
    location center = at_center(batch);
    ir_value depth = add_depth_slopes(batch, PRIMITIVE(batch, z), center);
    if (!batch->key->multisample || sample == IR_NONE)
        return depth;
    ir_value offset[2];
    kernel_emit_sample_offset(batch, sample, offset);
    return ir_fadd(b, depth, add_depth_slopes(batch, ir_f32(b, 0), (location){offset[0], offset[1]}));
}

ir_value kernel_emit_clamp_depth(const kernel_fragment_batch *batch, ir_value depth) {
    depth = ir_fmax(batch->b, depth, KERNEL_JOB_FIELD(batch, IR_F32, min_depth));
    return ir_fmin(batch->b, depth, KERNEL_JOB_FIELD(batch, IR_F32, max_depth));
}

ir_value kernel_emit_distance_inside(const kernel_fragment_batch *batch, ir_value sample) {
    ir_builder *b = batch->b;
    location at = sample == IR_NONE ? at_center(batch) : at_sample(batch, sample);
    ir_value radius = PRIMITIVE(batch, radius);
    if (batch->key->primitive_size == 2)
        return ir_fsub(b, radius, ir_fabs(b, PLANE(batch, weight2, at)));
    /* A point's origin is its centre. */
    ir_value squared = ir_ffma(b, at.x, at.x, ir_fmul(b, at.y, at.y));
    return ir_fsub(b, radius, ir_fsqrt(b, squared));
}

static ir_value share_inside_edge(const kernel_fragment_batch *batch, uint32_t edge, const ir_value plane[3]) {
    ir_builder *b = batch->b;
    ir_value squared_slope = ir_ffma(b, plane[1], plane[1], ir_fmul(b, plane[2], plane[2]));
    ir_value distance = ir_fdiv(b, plane[0], ir_fsqrt(b, squared_slope));
    ir_value share = ir_fsaturate(b, ir_fadd(b, distance, ir_f32(b, 0.5f)));
    ir_value hard_edges = PRIMITIVE_BITS(batch, radius);
    ir_value hard_bit = ir_iand(b, hard_edges, ir_u32(b, 1u << edge));
    ir_value fades = ir_ieq(b, hard_bit, ir_u32(b, 0));
    return ir_select(b, fades, share, ir_f32(b, 1));
}

/* The plane of a vertex's weight is zero along the opposite edge, so its value over its slope is the distance. */
static ir_value share_inside_triangle(const kernel_fragment_batch *batch) {
    ir_builder *b = batch->b;
    location at = at_center(batch);
    const size_t slopes[3] = {offsetof(kernel_primitive, nearness_dx), offsetof(kernel_primitive, weight1_dx),
                              offsetof(kernel_primitive, weight2_dx)};
    ir_value planes[3][3];
    planes[0][0] = nearness(batch, at);
    planes[1][0] = PLANE(batch, weight1, at);
    planes[2][0] = PLANE(batch, weight2, at);
    for (uint32_t i = 0; i < 6; i++)
        planes[i / 2][1 + i % 2] = load_primitive(batch, slopes[i / 2] + i % 2 * sizeof(float));
    for (uint32_t i = 0; i < 3; i++) /* the weights add up to the nearness */
        planes[0][i] = ir_fsub(b, ir_fsub(b, planes[0][i], planes[1][i]), planes[2][i]);
    ir_value share = ir_f32(b, 1);
    for (uint32_t vertex = 0; vertex < 3; vertex++)
        share = ir_fmul(b, share, share_inside_edge(batch, (vertex + 1) % 3, planes[vertex]));
    return share;
}

ir_value kernel_emit_covered_share(const kernel_fragment_batch *batch) {
    ir_builder *b = batch->b;
    if (batch->key->primitive_size == 3)
        return share_inside_triangle(batch);
    ir_value inside = kernel_emit_distance_inside(batch, IR_NONE);
    return ir_fsaturate(b, ir_fadd(b, inside, ir_f32(b, 0.5f)));
}

static void emit_sample_position(const kernel_fragment_batch *batch, ir_value position[2]) {
    ir_builder *b = batch->b;
    position[0] = position[1] = ir_f32(b, 0);
    if (batch->key->per_sample)
        kernel_emit_sample_offset(batch, KERNEL_JOB_FIELD(batch, IR_I32, sample), position);
    for (int axis = 0; axis < 2; axis++)
        position[axis] = ir_fadd(b, position[axis], ir_f32(b, 0.5f));
}

static void emit_frag_coord(const kernel_fragment_batch *batch, ir_value coord[4]) {
    ir_builder *b = batch->b;
    const ir_stage_info *info = &batch->shader->info;
    emit_sample_position(batch, coord);
    for (int axis = 0; axis < 2; axis++)
        coord[axis] = ir_fadd(b, ir_fadd(b, batch->origin[axis], coord[axis]), batch->from_origin[axis]);
    if (info->origin_upper_left)
        coord[1] = ir_fsub(b, KERNEL_JOB_FIELD(batch, IR_F32, framebuffer_height), coord[1]);
    for (int axis = 0; axis < 2 && info->pixel_center_integer; axis++)
        coord[axis] = ir_fsub(b, coord[axis], ir_f32(b, 0.5f));

    ir_value sample = batch->key->per_sample ? KERNEL_JOB_FIELD(batch, IR_I32, sample) : IR_NONE;
    coord[2] = kernel_emit_clamp_depth(batch, kernel_emit_sample_depth(batch, sample));
    coord[3] = nearness(batch, at_invocation(batch));
    coord[3] = ir_fmul(b, coord[3], PRIMITIVE(batch, inverse_w));
}

/* A triangle that is drawn as its corners needs its weights for varyings. */
static void emit_corner_coord(const kernel_fragment_batch *batch, location at, ir_value coord[2]) {
    ir_builder *b = batch->b;
    ir_value zero = ir_f32(b, 0);
    ir_value middle = ir_f32(b, 0.5f);
    ir_value radius = PRIMITIVE(batch, radius);
    ir_value is_corner = ir_fne(b, radius, zero);
    ir_value per_row = ir_select(b, is_corner, ir_fdiv(b, middle, radius), zero);
    coord[0] = ir_ffma(b, ir_fabs(b, per_row), at.x, middle);
    coord[1] = ir_ffma(b, per_row, at.y, middle);
}

static void emit_point_coord(const kernel_fragment_batch *batch, ir_value coord[2]) {
    location at = at_invocation(batch);
    coord[0] = coord[1] = ir_f32(batch->b, 0);
    if (batch->key->primitive_size == 1) {
        coord[0] = PLANE(batch, weight1, at);
        coord[1] = PLANE(batch, weight2, at);
    } else if (batch->key->primitive_size == 3) {
        emit_corner_coord(batch, at, coord);
    }
}

static ir_value emit_primitive_id(const kernel_fragment_batch *batch) {
    if (ir_slot_set_has(&batch->key->slots, IR_SLOT_PRIMITIVE_ID))
        return ir_bitcast(batch->b, IR_I32, load_vertex(batch, 0, IR_SLOT_PRIMITIVE_ID));
    return PRIMITIVE_BITS(batch, id);
}

void kernel_emit_fragment_system_value(const kernel_fragment_batch *batch, ir_system_value which, ir_value *results) {
    ir_builder *b = batch->b;
    switch (which) {
    case IR_SYSTEM_FRAG_COORD:
        emit_frag_coord(batch, results);
        break;
    case IR_SYSTEM_FRONT_FACING:
        results[0] = kernel_emit_is_front(batch);
        break;
    case IR_SYSTEM_POINT_COORD:
        emit_point_coord(batch, results);
        break;
    case IR_SYSTEM_PRIMITIVE_ID:
        results[0] = emit_primitive_id(batch);
        break;
    case IR_SYSTEM_SAMPLE_ID:
        results[0] = KERNEL_JOB_FIELD(batch, IR_I32, sample);
        break;
    case IR_SYSTEM_SAMPLE_POSITION:
        emit_sample_position(batch, results);
        break;
    case IR_SYSTEM_SAMPLE_MASK:
        results[0] = batch->shader->info.post_depth_coverage ? batch->passed_early : batch->rasterized;
        results[0] = batch->key->multisample ? results[0] : ir_u32(b, 1);
        break;
    case IR_SYSTEM_HELPER_INVOCATION:
        results[0] = ir_get(b, batch->coverage);
        results[0] = ir_ieq(b, results[0], ir_u32(b, 0));
        break;
    default: /* another stage's */
        results[0] = ir_u32(b, 0);
    }
}
