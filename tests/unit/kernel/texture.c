/* Random textures and samplers, against GL 4.6 §8.13 to §8.15 written out in double precision. */
#include "kernel/texture.h"

#include "format/table.h"
#include "reference.h"
#include "support/lanes.h"

#include <GL/gl.h>
#include <GL/glext.h>
#include <math.h>
#include <sys/mman.h>

enum { STORAGE_BYTES = 1 << 16, GUARD_BYTES = 1 << 16, PADDING_BYTES = 64 };

typedef struct {
    kernel_texture_binding binding;
    ir_texture_op op;
    bool has_offset;
    uint32_t axes;
    uint8_t component;
    bool is_in_rows;
    kernel_texture texture;
} sampling;

static bool is_cube(const sampling *s) {
    return s->binding.target == IR_TARGET_CUBE || s->binding.target == IR_TARGET_CUBE_ARRAY;
}

static bool is_array(const sampling *s) {
    return s->binding.target >= IR_TARGET_1D_ARRAY;
}

static uint32_t pick(uint64_t *seed, uint32_t count) {
    return test_random(seed) % count;
}

/* Making a case */

/* Memory that ends, after the promised padding, at a page that cannot be read. */
static uint8_t *guarded_storage(size_t size) {
    static uint8_t *pages;
    if (!pages) {
        pages = mmap(NULL, STORAGE_BYTES + 2 * GUARD_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        assert_int_equal(mprotect(pages + GUARD_BYTES, STORAGE_BYTES, PROT_READ | PROT_WRITE), 0);
    }
    assert_true(size + PADDING_BYTES <= STORAGE_BYTES);
    memset(pages + GUARD_BYTES, 0xff, STORAGE_BYTES); /* NaN, to any float format */
    return pages + GUARD_BYTES + STORAGE_BYTES - PADDING_BYTES - size;
}

static uint8_t *texel_at(const sampling *s, uint32_t index, const int position[3]) {
    const kernel_level *level = &s->binding.levels[index];
    return (uint8_t *)s->binding.texels + level->offset_bytes + position[2] * level->slice_bytes +
           (size_t)position[1] * level->row_bytes + (size_t)position[0] * s->binding.layout.size_bytes;
}

static void make_levels(sampling *s, uint64_t *seed) {
    kernel_texture_binding *binding = &s->binding;
    uint32_t width = 1 + pick(seed, 9), height = is_cube(s) ? width : s->axes > 1 ? 1 + pick(seed, 9) : 1;
    uint32_t slices = (is_array(s) || s->axes == 3 ? 1 + pick(seed, 4) : 1) * (is_cube(s) ? 6 : 1);
    binding->level_count = binding->target == IR_TARGET_RECTANGLE ? 1 : 1 + pick(seed, 3);
    size_t size = 0;
    for (uint32_t i = 0; i < binding->level_count; i++) {
        kernel_level *level = &binding->levels[i];
        *level = (kernel_level){size, UTIL_MAX(width >> i, 1), UTIL_MAX(height >> i, 1),
                                s->axes == 3 ? UTIL_MAX(slices >> i, 1) : slices};
        level->row_bytes = (uint32_t)util_align_up((size_t)level->width * binding->layout.size_bytes, 32);
        level->slice_bytes = (size_t)level->row_bytes * level->height;
        size += level->slice_bytes * level->slices;
    }
    size += binding->levels[0].row_bytes + (s->axes == 3 ? binding->levels[0].slice_bytes : 0);
    binding->texels = guarded_storage(size);
    for (uint32_t i = 0; i < binding->level_count; i++) {
        int w = (int)binding->levels[i].width, h = (int)binding->levels[i].height;
        for (int n = 0; n < w * h * (int)binding->levels[i].slices; n++)
            reference_random_texel(&binding->layout, seed, texel_at(s, i, (int[]){n % w, n / w % h, n / w / h}));
    }
}

static void make_sampler(sampling *s, uint64_t *seed, bool is_depth) {
    kernel_sampler *sampler = &s->binding.sampler;
    bool is_rectangle = s->binding.target == IR_TARGET_RECTANGLE;
    for (uint32_t axis = 0; axis < 3; axis++)
        sampler->wrap[axis] =
            is_rectangle ? KERNEL_WRAP_CLAMP_TO_EDGE + pick(seed, 3) : pick(seed, s->op == IR_TEXTURE_GATHER ? 6 : 8);
    uint32_t filters = format_is_integer(&s->binding.layout) ? 1 : 2;
    sampler->mag_filter = KERNEL_FILTER_NEAREST + pick(seed, filters);
    sampler->min_filter = KERNEL_FILTER_NEAREST + pick(seed, filters);
    sampler->mip_filter = pick(seed, filters + 1);
    sampler->compares = is_depth && pick(seed, 3) && s->op != IR_TEXTURE_FETCH;
    sampler->compare = pick(seed, 8);
    sampler->seamless_cube = pick(seed, 2);
    sampler->min_lod = pick(seed, 4) ? -1000 : test_random_between(seed, -1, 1);
    sampler->max_lod = pick(seed, 4) ? 1000 : fmaxf(sampler->min_lod, test_random_between(seed, -1, 2));
    sampler->lod_bias = pick(seed, 2) ? 0 : test_random_between(seed, -1, 1);
    for (uint32_t c = 0; c < 4; c++) {
        sampler->border.u[c] = pick(seed, 2);
        if (!format_is_integer(&s->binding.layout))
            sampler->border.f[c] = (float)sampler->border.u[c];
    }
}

static sampling make_case(ir_texture_op op, uint64_t *seed) {
    static const GLenum formats[] = {GL_RGBA8,
                                     GL_RGBA8,
                                     GL_RGB8,
                                     GL_R8,
                                     GL_LUMINANCE8_ALPHA8,
                                     GL_RGB565,
                                     GL_RGBA16F,
                                     GL_R32F,
                                     GL_RGBA32F,
                                     GL_SRGB8_ALPHA8,
                                     GL_RG8_SNORM,
                                     GL_R11F_G11F_B10F,
                                     GL_RG16I,
                                     GL_RGBA8UI,
                                     GL_RGB9_E5,
                                     GL_DEPTH_COMPONENT16,
                                     GL_DEPTH_COMPONENT24,
                                     GL_DEPTH_COMPONENT32F};
    static const uint8_t axes[] = {1, 2, 3, 2, 2, 1, 2, 2};
    const format_info *format = format_find(formats[pick(seed, UTIL_COUNT(formats))]);
    sampling s = {{.layout = format->layout, .samples = 1}, op};
    do {
        s.binding.target = pick(seed, UTIL_COUNT(axes));
        s.axes = axes[s.binding.target];
    } while ((op == IR_TEXTURE_GATHER && s.axes != 2) || (op == IR_TEXTURE_FETCH && is_cube(&s)));
    s.has_offset = !is_cube(&s) && pick(seed, 2);
    s.component = pick(seed, 4);
    s.is_in_rows = pick(seed, 2);
    for (uint32_t c = 0; c < 4; c++)
        s.binding.swizzle[c] = pick(seed, 4) ? c : pick(seed, 6);
    make_levels(&s, seed);
    make_sampler(&s, seed, format_has_depth(format));
    kernel_describe_texture(&s.binding, &s.texture);
    return s;
}

/* Input n is source n of the intrinsic. */
static void emit_case(ir_builder *b, const void *data) {
    const sampling *s = data;
    ir_intrinsic intrinsic = {
        IR_INTRINSIC_TEXTURE, format_is_integer(&s->binding.layout) ? IR_I32 : IR_F32, 4, s->op, s->binding.target,
        s->component};
    for (uint32_t i = 0; i < IR_SOURCE_SAMPLER_OFFSET; i++) {
        bool is_offset = i >= IR_SOURCE_OFFSET && i < IR_SOURCE_DDX;
        intrinsic.sources[i] = lane_input(b, is_offset || s->op == IR_TEXTURE_FETCH ? IR_I32 : IR_F32, i);
        if ((is_offset && !s->has_offset) || (i == IR_SOURCE_REFERENCE && !s->binding.sampler.compares))
            intrinsic.sources[i] = IR_NONE;
    }
    if (s->op == IR_TEXTURE_SAMPLE || s->op == IR_TEXTURE_SAMPLE_GRAD)
        intrinsic.sources[IR_SOURCE_LOD] = IR_NONE;
    ir_value results[4];
    if (s->is_in_rows)
        ir_expect_rows(b);
    kernel_emit_texture(b, &s->texture.key, ir_parameter(b, 0), &intrinsic, results);
    for (uint32_t i = 0; i < 4; i++)
        lane_output(b, i, results[i]);
}

/* The reference */

typedef struct {
    const sampling *s;
    double coords[3], reference;
    int offsets[3];
    int layer, face;
    bool is_ambiguous; /* so near a boundary that rounding may pick either side */
} lookup;

static void note_boundary(lookup *l, double value, double margin) {
    l->is_ambiguous |= fabs(value - round(value)) < margin;
}

/* Table 8.19. */
static void project_on_face(int face, const double r[3], double st[2]) {
    const double sc[] = {-r[2], r[2], r[0], r[0], r[0], -r[0]}, tc[] = {-r[1], -r[1], r[2], -r[2], -r[1], -r[1]};
    st[0] = (sc[face] / fabs(r[face / 2]) + 1) / 2;
    st[1] = (tc[face] / fabs(r[face / 2]) + 1) / 2;
}

static int face_of(const double r[3]) {
    int axis = fabs(r[0]) > fmax(fabs(r[1]), fabs(r[2])) ? 0 : fabs(r[1]) > fabs(r[2]) ? 1 : 2;
    return 2 * axis + (r[axis] < 0);
}

static int wrap_index(kernel_wrap wrap, int i, int size) {
    int in_period = (i % (2 * size) + 2 * size) % (2 * size);
    switch (wrap) {
    case KERNEL_WRAP_REPEAT:
        return in_period % size;
    case KERNEL_WRAP_MIRRORED_REPEAT:
        return in_period < size ? in_period : 2 * size - 1 - in_period;
    case KERNEL_WRAP_CLAMP_TO_EDGE:
        return UTIL_CLAMP(i, 0, size - 1);
    case KERNEL_WRAP_MIRROR_CLAMP_TO_EDGE:
        return UTIL_MIN(i < 0 ? -1 - i : i, size - 1);
    default:
        return i;
    }
}

static void stored_value(const lookup *l, uint32_t level, const int position[3], bool is_border, double rgba[4]) {
    const kernel_texture_binding *binding = &l->s->binding;
    if (!is_border)
        reference_unpack(&binding->layout, texel_at(l->s, level, position), rgba);
    for (uint32_t c = 0; is_border && c < 4; c++) {
        uint32_t channel = binding->layout.swizzle[c];
        int component = format_stored_component(&binding->layout, channel);
        rgba[c] = channel > FORMAT_W ? channel == FORMAT_ONE : binding->sampler.border.u[component] != 0;
    }
    if (binding->sampler.compares) {
        double reference = reference_clamp(&binding->layout, l->reference);
        uint32_t outcome = reference < rgba[0] ? KERNEL_LESS : reference > rgba[0] ? KERNEL_GREATER : KERNEL_EQUAL;
        rgba[0] = (binding->sampler.compare & outcome) != 0;
    }
}

/* A texel just outside a face is found by looking in its direction. */
static void seamless_value(lookup *l, uint32_t level, int i, int j, double rgba[4]) {
    int size = (int)l->s->binding.levels[level].width;
    int inner_i = UTIL_CLAMP(i, 0, size - 1), inner_j = UTIL_CLAMP(j, 0, size - 1);
    if (i != inner_i && j != inner_j) {
        double three[3][4];
        seamless_value(l, level, inner_i, inner_j, three[0]);
        seamless_value(l, level, i, inner_j, three[1]);
        seamless_value(l, level, inner_i, j, three[2]);
        for (uint32_t c = 0; c < 4; c++)
            rgba[c] = (three[0][c] + three[1][c] + three[2][c]) / 3;
        l->is_ambiguous |= l->s->op == IR_TEXTURE_GATHER;
        return;
    }
    double u = UTIL_CLAMP((2 * i + 1.0) / size - 1, -1.001, 1.001),
           v = UTIL_CLAMP((2 * j + 1.0) / size - 1, -1.001, 1.001);
    const double directions[6][3] = {{1, -v, -u}, {-1, -v, u}, {u, 1, v}, {u, -1, -v}, {u, -v, 1}, {-u, -v, -1}};
    int face = face_of(directions[l->face]);
    double st[2];
    project_on_face(face, directions[l->face], st);
    stored_value(l, level, (int[]){(int)(st[0] * size), (int)(st[1] * size), l->layer * 6 + face}, false, rgba);
}

static int size_along(const sampling *s, uint32_t index, uint32_t axis) {
    const kernel_level *level = &s->binding.levels[index];
    return (int)(axis == 0 ? level->width : axis == 1 ? level->height : level->slices);
}

static void wrapped_value(lookup *l, uint32_t level, const int index[3], double rgba[4]) {
    const sampling *s = l->s;
    if (is_cube(s) && s->binding.sampler.seamless_cube) {
        seamless_value(l, level, index[0], index[1], rgba);
        return;
    }
    int position[3] = {0, 0, is_cube(s) ? l->layer * 6 + l->face : l->layer};
    bool is_border = false;
    for (uint32_t axis = 0; axis < s->axes; axis++) {
        position[axis] = wrap_index(s->binding.sampler.wrap[axis], index[axis], size_along(s, level, axis));
        is_border |= position[axis] < 0 || position[axis] >= size_along(s, level, axis);
    }
    stored_value(l, level, position, is_border, rgba);
}

static double texel_coordinate(const lookup *l, uint32_t level, uint32_t axis, bool is_linear) {
    const sampling *s = l->s;
    double size = size_along(s, level, axis);
    double u = l->coords[axis] * (s->binding.target == IR_TARGET_RECTANGLE ? 1 : size) + l->offsets[axis];
    bool is_seamless = is_cube(s) && s->binding.sampler.seamless_cube;
    kernel_wrap wrap = is_seamless ? KERNEL_WRAP_CLAMP_TO_EDGE : s->binding.sampler.wrap[axis];
    if (wrap == KERNEL_WRAP_MIRROR_CLAMP || wrap == KERNEL_WRAP_MIRROR_CLAMP_TO_BORDER)
        u = fmax(fabs(u), 0.5);
    if (wrap == KERNEL_WRAP_CLAMP || wrap == KERNEL_WRAP_MIRROR_CLAMP)
        u = is_linear ? UTIL_CLAMP(u, 0, size) : UTIL_CLAMP(u, 0.5, size - 0.5);
    return is_linear ? u - 0.5 : u;
}

static void add_level(lookup *l, uint32_t level, bool is_linear, double level_weight, double sum[4]) {
    for (uint32_t corner = 0; corner < (is_linear ? 1u << l->s->axes : 1); corner++) {
        int index[3] = {0};
        double weight = level_weight, rgba[4];
        for (uint32_t axis = 0; axis < l->s->axes; axis++) {
            double u = texel_coordinate(l, level, axis, is_linear), fraction = u - floor(u);
            index[axis] = (int)floor(u) + (int)(corner >> axis & 1);
            if (is_linear)
                weight *= corner >> axis & 1 ? fraction : 1 - fraction;
            else
                note_boundary(l, u, 1e-4);
        }
        wrapped_value(l, level, index, rgba);
        for (uint32_t c = 0; c < 4; c++)
            sum[c] += weight * rgba[c];
    }
}

static void filtered_value(lookup *l, double lod, double lod_margin, double rgba[4]) {
    const kernel_sampler *sampler = &l->s->binding.sampler;
    lod += sampler->lod_bias;
    l->is_ambiguous |= fabs(lod) < lod_margin;
    lod = UTIL_CLAMP(lod, sampler->min_lod, sampler->max_lod);
    bool is_linear = (lod <= 0 ? sampler->mag_filter : sampler->min_filter) == KERNEL_FILTER_LINEAR;
    lod = sampler->mip_filter == KERNEL_FILTER_NONE ? 0 : UTIL_CLAMP(lod, 0, l->s->binding.level_count - 1);
    if (sampler->mip_filter == KERNEL_FILTER_NEAREST) {
        note_boundary(l, lod + 0.5, lod_margin);
        lod = round(lod);
    }
    memset(rgba, 0, 4 * sizeof *rgba);
    add_level(l, (uint32_t)lod, is_linear, 1 - (lod - floor(lod)), rgba);
    if (lod > floor(lod))
        add_level(l, (uint32_t)lod + 1, is_linear, lod - floor(lod), rgba);
}

static double swizzled(const sampling *s, const double rgba[4], uint32_t c) {
    uint32_t source = s->binding.swizzle[c];
    return source <= FORMAT_W ? rgba[source] : source == FORMAT_ONE;
}

static void gathered_values(lookup *l, double results[4]) {
    static const int corners[4][2] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    double u = texel_coordinate(l, 0, 0, true), v = texel_coordinate(l, 0, 1, true);
    note_boundary(l, u, 1.0 / 256);
    note_boundary(l, v, 1.0 / 256);
    for (uint32_t i = 0; i < 4; i++) {
        double rgba[4];
        wrapped_value(l, 0, (int[]){(int)floor(u) + corners[i][0], (int)floor(v) + corners[i][1], 0}, rgba);
        results[i] = l->s->binding.sampler.compares ? rgba[0] : swizzled(l->s, rgba, l->s->component);
    }
}

static void fetched_value(const sampling *s, const lane_values *in, uint32_t lane, double rgba[4]) {
    uint32_t level = s->binding.target == IR_TARGET_RECTANGLE ? 0 : in->u[IR_SOURCE_LOD][lane];
    int position[3] = {0, 0, is_array(s) ? in->i[s->axes][lane] : 0};
    for (uint32_t axis = 0; axis < s->axes; axis++)
        position[axis] = in->i[axis][lane] + (s->has_offset ? in->i[IR_SOURCE_OFFSET + axis][lane] : 0);
    bool is_inside = level < s->binding.level_count;
    for (uint32_t axis = 0; is_inside && axis < 3; axis++)
        is_inside = position[axis] >= 0 && position[axis] < size_along(s, level, axis);
    static const uint8_t zeros[16];
    reference_unpack(&s->binding.layout, is_inside ? texel_at(s, level, position) : zeros, rgba);
}

static lookup begin_lookup(const sampling *s, const lane_values *in, uint32_t lane) {
    lookup l = {s, .reference = in->f[IR_SOURCE_REFERENCE][lane]};
    double direction[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        direction[axis] = l.coords[axis] = in->f[axis][lane];
        l.offsets[axis] = s->has_offset ? in->i[IR_SOURCE_OFFSET + axis][lane] : 0;
    }
    if (is_cube(s)) {
        l.face = face_of(direction);
        project_on_face(l.face, direction, l.coords);
    }
    int layers = size_along(s, 0, 2) / (is_cube(s) ? 6 : 1), layer = (int)lround(in->f[s->axes + is_cube(s)][lane]);
    l.layer = is_array(s) ? UTIL_CLAMP(layer, 0, layers - 1) : 0;
    return l;
}

/* A cube's derivative is taken numerically. */
static double step_length(const lookup *l, const lane_values *in, uint32_t lane, uint32_t first_source) {
    const sampling *s = l->s;
    double change[3], moved[3], st[2], sum = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        change[axis] = in->f[first_source + axis][lane];
        moved[axis] = in->f[axis][lane] + 1e-6 * change[axis];
    }
    project_on_face(l->face, moved, st);
    for (uint32_t axis = 0; axis < s->axes; axis++) {
        double along = is_cube(s) && axis < 2 ? (st[axis] - l->coords[axis]) / 1e-6 : change[axis];
        sum += pow(along * (s->binding.target == IR_TARGET_RECTANGLE ? 1 : size_along(s, 0, axis)), 2);
    }
    return sqrt(sum);
}

/* Checking */

static void randomize(const sampling *s, uint64_t *seed, lane_values *in) {
    bool is_rectangle = s->binding.target == IR_TARGET_RECTANGLE;
    for (uint32_t lane = 0; lane < LANE_COUNT; lane++) {
        float step = ldexpf(is_rectangle ? 4 : 1, -(int)pick(seed, 5));
        for (uint32_t i = 0; i < IR_SOURCE_SAMPLER_OFFSET; i++) {
            float reach = i >= IR_SOURCE_DDX ? step : is_rectangle && i < 2 ? 10 : 2;
            in->f[i][lane] = test_random_between(seed, lane < 8 ? 0 : -reach, lane < 8 ? reach / 2 : reach);
            if (s->op == IR_TEXTURE_FETCH || (i >= IR_SOURCE_OFFSET && i < IR_SOURCE_DDX))
                in->i[i][lane] = lane < 8 ? (int)pick(seed, 2) : (int)pick(seed, 9) - 3;
        }
    }
}

static void check_lane(const sampling *s, const lane_data *data, uint32_t lane) {
    const format_layout *layout = &s->binding.layout;
    lookup l = s->op == IR_TEXTURE_FETCH ? (lookup){s} : begin_lookup(s, &data->in, lane);
    double rgba[4] = {0}, expected[4], tolerance = 0.01;
    if (s->op == IR_TEXTURE_SAMPLE_LOD) {
        filtered_value(&l, data->in.f[IR_SOURCE_LOD][lane], 1e-5, rgba);
    } else if (s->op == IR_TEXTURE_SAMPLE_GRAD) {
        double rho =
            fmax(step_length(&l, &data->in, lane, IR_SOURCE_DDX), step_length(&l, &data->in, lane, IR_SOURCE_DDY));
        filtered_value(&l, log2(rho), 0.05, rgba);
        tolerance += s->texture.key.mip_filter == KERNEL_FILTER_LINEAR ? 0.045 : 0;
    } else if (s->op == IR_TEXTURE_FETCH) {
        fetched_value(s, &data->in, lane, rgba);
    }
    for (uint32_t c = 0; c < 4; c++)
        expected[c] = swizzled(s, rgba, c);
    if (s->op == IR_TEXTURE_GATHER)
        gathered_values(&l, expected);

    bool is_fraction = layout->encoding == FORMAT_UNORM || layout->encoding == FORMAT_SRGB;
    for (uint32_t c = 0; c < 4 && !l.is_ambiguous; c++) {
        double actual = format_is_integer(layout) ? (double)data->out.i[c][lane] : data->out.f[c][lane];
        if (!(fabs(actual - expected[c]) <= tolerance * (is_fraction ? 1 : 4)))
            fail_msg("target %d, encoding %d, wraps %d %d, filters %d %d %d, seamless %d: result %u is %g, not %g",
                     s->binding.target, layout->encoding, s->texture.key.wrap[0], s->texture.key.wrap[1],
                     s->texture.key.mag_filter, s->texture.key.min_filter, s->texture.key.mip_filter,
                     s->texture.key.seamless_cube, c, actual, expected[c]);
    }
}

/* The guard pages catch a stray load. */
static void run_on_wild_inputs(const sampling *s, const jit_code *code, uint64_t *seed) {
    static const uint32_t wild[] = {0x7fc00000, 0xffc00000, 0x7f800000, 0xff800000, 0x7f7fffff, 0x80000000,
                                    0x7fffffff, 0xffffffff, 0xb0000000, 0x3f800000, 0xcf000000, 0};
    lane_data data;
    for (uint32_t i = 0; i < LANE_VALUES; i++)
        for (uint32_t lane = 0; lane < LANE_COUNT; lane++)
            data.in.u[i][lane] = pick(seed, 4) ? wild[pick(seed, UTIL_COUNT(wild))] : test_random(seed);
    lanes_run(code, &s->texture, &data);
}

static void check_random_cases(ir_texture_op op, int count) {
    uint64_t seed = op;
    for (int i = 0; i < count; i++) {
        sampling s = make_case(op, &seed);
        jit_code *code = lanes_compile(emit_case, &s);
        for (int round = 0; round < 20; round++) {
            lane_data data = {0};
            randomize(&s, &seed, &data.in);
            for (uint32_t n = 0; round >= 4 && n < LANE_VALUES * LANE_COUNT; n++) /* so that none is near an edge */
                data.in.u[n / LANE_COUNT][n % LANE_COUNT] = data.in.u[n / LANE_COUNT][0];
            lanes_run(code, &s.texture, &data);
            for (uint32_t lane = 0; lane < (round >= 4 ? 1 : LANE_COUNT); lane++)
                check_lane(&s, &data, lane);
            run_on_wild_inputs(&s, code, &seed);
        }
        jit_code_destroy(code);
    }
}

TEST(sampling_at_a_given_level_of_detail_follows_the_specification) {
    check_random_cases(IR_TEXTURE_SAMPLE_LOD, 800);
}

TEST(sampling_with_gradients_follows_the_specification) {
    check_random_cases(IR_TEXTURE_SAMPLE_GRAD, 300);
}

TEST(gathering_follows_the_specification) {
    check_random_cases(IR_TEXTURE_GATHER, 300);
}

TEST(fetching_gives_the_texel_or_zeros) {
    check_random_cases(IR_TEXTURE_FETCH, 200);
}

/* Kernels for spans share levels between lanes, and skip the mixing when they can. */
TEST(sampling_gives_the_same_bits_whether_or_not_lanes_form_rows) {
    uint64_t seed = 7;
    for (int i = 0; i < 200; i++) {
        sampling s = make_case(i % 2 ? IR_TEXTURE_SAMPLE_GRAD : IR_TEXTURE_SAMPLE, &seed);
        jit_code *codes[2];
        for (int way = 0; way < 2; way++) {
            s.is_in_rows = way;
            codes[way] = lanes_compile(emit_case, &s);
        }
        for (int round = 0; round < 10; round++) {
            lane_data data[2] = {0};
            randomize(&s, &seed, &data[0].in);
            for (uint32_t n = 0; round % 2 && n < 2 * LANE_COUNT; n++) {
                int size = size_along(&s, 0, n % 2);
                data[0].in.f[n % 2][n / 2] = (0.5f + (float)pick(&seed, UTIL_MAX(size - 1, 1))) / (float)size;
            }
            data[1] = data[0];
            for (int way = 0; way < 2; way++)
                lanes_run(codes[way], &s.texture, &data[way]);
            assert_memory_equal(&data[0].out, &data[1].out, sizeof data[0].out);
        }
        jit_code_destroy(codes[0]);
        jit_code_destroy(codes[1]);
    }
}

TEST(a_quad_gives_the_gradients_of_its_own_coordinates) {
    uint64_t seed = 1;
    for (int i = 0; i < 200; i++) {
        sampling s = make_case(IR_TEXTURE_SAMPLE, &seed);
        lane_data data = {0};
        randomize(&s, &seed, &data.in);
        for (uint32_t axis = 0; axis < 3; axis++) {
            float *coords = data.in.f[axis];
            for (uint32_t lane = 0; lane < LANE_COUNT; lane += 4) {
                float shrink = is_cube(&s) ? 0.001f : 1; /* on a cube, a long step is not a derivative */
                coords[lane + 1] = coords[lane] + (data.in.f[IR_SOURCE_DDX + axis][lane] *= shrink);
                coords[lane + 2] = coords[lane] + (data.in.f[IR_SOURCE_DDY + axis][lane] *= shrink);
            }
        }
        s.binding.sampler.lod_bias += is_cube(&s) ? 10 : 0;
        kernel_describe_texture(&s.binding, &s.texture);
        jit_code *code = lanes_compile(emit_case, &s);
        lanes_run(code, &s.texture, &data);
        s.op = IR_TEXTURE_SAMPLE_GRAD;
        for (uint32_t lane = 0; lane < LANE_COUNT; lane += 4)
            check_lane(&s, &data, lane);
        run_on_wild_inputs(&s, code, &seed);
        jit_code_destroy(code);
    }
}

TEST(texels_more_than_four_gibibytes_into_a_texture_are_reached) {
    enum { SIZE = 16384, LAYERS = 6 };
    const size_t layer_bytes = (size_t)SIZE * SIZE * 4, total_bytes = LAYERS * layer_bytes + PADDING_BYTES;
    uint8_t *texels =
        mmap(NULL, total_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    assert_true(texels != MAP_FAILED);
    sampling s = {{texels,
                   format_find(GL_RGBA8)->layout,
                   IR_TARGET_2D_ARRAY,
                   {0, 1, 2, 3},
                   .level_count = 1,
                   .levels = {{0, SIZE, SIZE, LAYERS, SIZE * 4, layer_bytes}},
                   .sampler = {.mag_filter = KERNEL_FILTER_LINEAR, .min_filter = KERNEL_FILTER_LINEAR}},
                  IR_TEXTURE_SAMPLE_LOD};
    *texel_at(&s, 0, (int[]){SIZE - 1, SIZE - 1, LAYERS - 1}) = 255;
    kernel_describe_texture(&s.binding, &s.texture);
    jit_code *code = lanes_compile(emit_case, &s);
    lane_data data = {.in.f = {{1}, {1}, {LAYERS - 1}}};
    lanes_run(code, &s.texture, &data);
    assert_true(data.out.f[0][0] == 0.25f);
    assert_true(data.out.f[0][1] == 0);
    jit_code_destroy(code);
    munmap(texels, total_bytes);
}

/* Red has stripes along s and green has them along t. A footprint eight texels long blurs just those that it crosses.
 */
TEST(anisotropic_filtering_blurs_only_along_the_longer_step) {
    enum { SIZE = 16, LEVELS = 4, ROW_BYTES = SIZE * 2, LEVEL_BYTES = SIZE * ROW_BYTES };
    uint8_t *texels = guarded_storage((size_t)LEVELS * LEVEL_BYTES);
    memset(texels, 128, (size_t)LEVELS * LEVEL_BYTES);
    sampling s = {{texels, format_find(GL_RG8)->layout, IR_TARGET_2D, {0, 1, 2, 3}, .level_count = LEVELS},
                  IR_TEXTURE_SAMPLE_GRAD};
    s.binding.sampler = (kernel_sampler){.mag_filter = KERNEL_FILTER_LINEAR,
                                         .min_filter = KERNEL_FILTER_LINEAR,
                                         .mip_filter = KERNEL_FILTER_LINEAR,
                                         .max_anisotropy = 16,
                                         .max_lod = LEVELS};
    for (uint32_t i = 0; i < LEVELS; i++)
        s.binding.levels[i] = (kernel_level){(size_t)i * LEVEL_BYTES, SIZE >> i, SIZE >> i, 1, ROW_BYTES};
    for (size_t i = 0; i < (size_t)SIZE * SIZE; i++) {
        texels[2 * i] = i / SIZE % 2 ? 0 : 255;
        texels[2 * i + 1] = i % 2 ? 0 : 255;
    }
    kernel_describe_texture(&s.binding, &s.texture);

    /* Lane 0 is long in s, lane 1 is long in t, and lane 2 is a single texel. */
    lane_data data = {0};
    for (uint32_t lane = 0; lane < 3; lane++) {
        data.in.f[0][lane] = data.in.f[1][lane] = 4.5f / SIZE;
        data.in.f[IR_SOURCE_DDX][lane] = (lane == 0 ? 8.0f : 1.0f) / SIZE;
        data.in.f[IR_SOURCE_DDY + 1][lane] = (lane == 1 ? 8.0f : 1.0f) / SIZE;
    }
    jit_code *code = lanes_compile(emit_case, &s);
    lanes_run(code, &s.texture, &data);
    for (uint32_t lane = 0; lane < 3; lane++) {
        assert_true(fabsf(data.out.f[0][lane] - (lane == 1 ? 0.5f : 1)) < 0.01f);
        assert_true(fabsf(data.out.f[1][lane] - (lane == 0 ? 0.5f : 1)) < 0.01f);
    }
    uint64_t seed = 1;
    for (int round = 0; round < 50; round++)
        run_on_wild_inputs(&s, code, &seed);
    jit_code_destroy(code);
}
