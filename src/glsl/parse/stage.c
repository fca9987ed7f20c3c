/* GLSL 4.60 §4.4.1 and §4.4.2: declarations such as `layout(triangles) in;`, and the arrays that they size. */
#include "glsl/builtin/variables.h"
#include "glsl/parse/parser.h"

#define LOCAL_SIZE_SLOTS (GLSL_SLOT(LOCAL_SIZE_X) | GLSL_SLOT(LOCAL_SIZE_Y) | GLSL_SLOT(LOCAL_SIZE_Z))
#define XFB_DEFAULT_SLOTS (GLSL_SLOT(XFB_BUFFER) | GLSL_SLOT(XFB_STRIDE))
#define BINDLESS_SLOTS (GLSL_SLOT(BINDLESS_SAMPLER) | GLSL_SLOT(BINDLESS_IMAGE))
#define PRIMITIVE(name) (1u << IR_##name)

typedef struct {
    uint64_t slots, primitives;
} stage_rule;

static const stage_rule rules[IR_STAGE_COUNT][2] = {
    [IR_STAGE_VERTEX][GLSL_OUT] = {XFB_DEFAULT_SLOTS},
    [IR_STAGE_TESS_CONTROL][GLSL_OUT] = {XFB_DEFAULT_SLOTS | GLSL_SLOT(VERTICES)},
    [IR_STAGE_TESS_EVALUATION][GLSL_IN] = {GLSL_SLOT(PRIMITIVE) | GLSL_SLOT(SPACING) | GLSL_SLOT(CLOCKWISE) |
                                               GLSL_SLOT(POINT_MODE),
                                           PRIMITIVE(TRIANGLES) | PRIMITIVE(QUADS) | 1u << GLSL_ISOLINES},
    [IR_STAGE_TESS_EVALUATION][GLSL_OUT] = {XFB_DEFAULT_SLOTS},
    [IR_STAGE_GEOMETRY][GLSL_IN] = {GLSL_SLOT(PRIMITIVE) | GLSL_SLOT(INVOCATIONS),
                                    PRIMITIVE(POINTS) | PRIMITIVE(LINES) | PRIMITIVE(LINES_ADJACENCY) |
                                        PRIMITIVE(TRIANGLES) | PRIMITIVE(TRIANGLES_ADJACENCY)},
    [IR_STAGE_GEOMETRY][GLSL_OUT] = {XFB_DEFAULT_SLOTS | GLSL_SLOT(PRIMITIVE) | GLSL_SLOT(MAX_VERTICES) |
                                         GLSL_SLOT(STREAM),
                                     PRIMITIVE(POINTS) | PRIMITIVE(LINE_STRIP) | PRIMITIVE(TRIANGLE_STRIP)},
    [IR_STAGE_TASK][GLSL_IN] = {LOCAL_SIZE_SLOTS},
    [IR_STAGE_MESH][GLSL_IN] = {LOCAL_SIZE_SLOTS},
    [IR_STAGE_MESH][GLSL_OUT] = {GLSL_SLOT(PRIMITIVE) | GLSL_SLOT(MAX_VERTICES) | GLSL_SLOT(MAX_PRIMITIVES),
                                 PRIMITIVE(POINTS) | PRIMITIVE(LINES) | PRIMITIVE(TRIANGLES)},
    [IR_STAGE_FRAGMENT][GLSL_IN] = {GLSL_SLOT(EARLY_FRAGMENT_TESTS) | GLSL_SLOT(INTERLOCK)},
    [IR_STAGE_FRAGMENT][GLSL_OUT] = {GLSL_SLOT(BLEND_SUPPORT)},
    [IR_STAGE_COMPUTE][GLSL_IN] = {LOCAL_SIZE_SLOTS},
};

static const struct {
    uint32_t stages;
    glsl_layout_slot slot;
    int32_t lowest;
    const char *limit;
} ranges[] = {
    {GLSL_STAGE(GEOMETRY), GLSL_SLOT_INVOCATIONS, 1, "gl_MaxGeometryShaderInvocations"},
    {GLSL_STAGE(GEOMETRY), GLSL_SLOT_MAX_VERTICES, 0, "gl_MaxGeometryOutputVertices"},
    {GLSL_STAGE(TESS_CONTROL), GLSL_SLOT_VERTICES, 1, "gl_MaxPatchVertices"},
    {GLSL_STAGE(MESH), GLSL_SLOT_MAX_VERTICES, 0, "gl_MaxMeshOutputVertices"},
    {GLSL_STAGE(MESH), GLSL_SLOT_MAX_PRIMITIVES, 0, "gl_MaxMeshOutputPrimitives"},
    {~0u, GLSL_SLOT_LOCAL_SIZE_X, 1, "gl_MaxComputeWorkGroupSize"},
    {~0u, GLSL_SLOT_LOCAL_SIZE_Y, 1, "gl_MaxComputeWorkGroupSize"},
    {~0u, GLSL_SLOT_LOCAL_SIZE_Z, 1, "gl_MaxComputeWorkGroupSize"},
};

static bool is_array_over_vertices(const glsl_parser *p, const glsl_variable *variable) {
    uint32_t stages = variable->storage == GLSL_STORAGE_INPUT
                          ? GLSL_STAGE(GEOMETRY) | GLSL_STAGE(TESS_CONTROL) | GLSL_STAGE(TESS_EVALUATION)
                          : GLSL_STAGE(TESS_CONTROL) | GLSL_STAGE(MESH);
    if (variable->qualifiers.per_vertex)
        stages |= GLSL_STAGE(FRAGMENT);
    return stages >> p->c->stage & 1 && !variable->qualifiers.patch && !variable->qualifiers.per_task;
}

void glsl_size_vertex_array(glsl_parser *p, glsl_variable *variable, glsl_position position) {
    uint32_t count = glsl_vertex_count(p->c->stage, &p->unit->layout, variable);
    if (p->c->stage == IR_STAGE_FRAGMENT) /* a shader for lines may declare fewer */
        count = variable->vertex_count ? UTIL_MIN(variable->vertex_count, 3) : 3;
    else if (variable->storage == GLSL_STORAGE_INPUT && p->c->stage != IR_STAGE_GEOMETRY)
        count = (uint32_t)glsl_limit(p, "gl_MaxPatchVertices");
    if (count == 0)
        return;
    if (variable->vertex_count && variable->vertex_count != count)
        glsl_error(p->c, position, "`%s` has %u elements, but the layout makes it %u", variable->name,
                   variable->vertex_count, count);
    if (variable->usage.vertices > count)
        glsl_error(p->c, position, "`%s` is indexed at %u, but the layout gives it %u elements", variable->name,
                   variable->usage.vertices - 1, count);
    variable->vertex_count = count;
}

void glsl_split_vertex_array(glsl_parser *p, glsl_variable *variable) {
    if (!is_array_over_vertices(p, variable))
        return;
    if (!glsl_is_array(variable->type))
        glsl_error(p->c, variable->position, "this must be an array, with an element for each %s",
                   variable->qualifiers.per_primitive ? "primitive" : "vertex");
    variable->per_vertex = true;
    variable->vertex_count = variable->type->length;
    variable->type = variable->type->element;
    glsl_size_vertex_array(p, variable, variable->position);

    uint32_t *first_size = &p->first_vertex_counts[variable->storage == GLSL_STORAGE_OUTPUT];
    if (variable->vertex_count && *first_size && variable->vertex_count != *first_size &&
        p->c->stage <= IR_STAGE_GEOMETRY)
        glsl_error(p->c, variable->position, "`%s` has %u elements, but an earlier array over the vertices has %u",
                   variable->name, variable->vertex_count, *first_size);
    if (variable->vertex_count)
        *first_size = variable->vertex_count;
}

bool glsl_is_per_view(const glsl_parser *p, const glsl_qualifier *q) {
    return q->words & GLSL_QUALIFIER(PER_VIEW) && p->c->stage == IR_STAGE_MESH;
}

const glsl_type *glsl_size_view_array(glsl_parser *p, const glsl_qualifier *q, const glsl_type *type) {
    if (!glsl_is_array(type) || type->length > 1)
        glsl_error(p->c, q->position, "a `perviewNV` output is an array of gl_MaxMeshViewCountNV elements, which is 1");
    return glsl_array_type(p->arena, type->element, 1);
}

void glsl_declare_xfb_stride(glsl_parser *p, glsl_position position, int32_t buffer, int32_t stride) {
    if (buffer >= (int32_t)UTIL_COUNT(p->unit->xfb_strides))
        glsl_error(p->c, position, "there are only %zu feedback buffers", UTIL_COUNT(p->unit->xfb_strides));
    if (stride == IR_UNSET)
        return;
    int32_t *declared = &p->unit->xfb_strides[buffer];
    if (*declared != IR_UNSET && *declared != stride)
        glsl_error(p->c, position, "feedback buffer %d already has the stride %d", buffer, *declared);
    if (stride % 4 || stride / 4 > glsl_limit(p, "gl_MaxTransformFeedbackInterleavedComponents"))
        glsl_error(p->c, position, "xfb_stride cannot be %d", stride);
    *declared = stride;
}

static void check_ranges(glsl_parser *p, const glsl_qualifier *q) {
    for (uint32_t i = 0; i < UTIL_COUNT(ranges); i++) {
        if (!(ranges[i].stages >> p->c->stage & 1) || !glsl_layout_has(&q->layout, ranges[i].slot))
            continue;
        int32_t value = q->layout.values[ranges[i].slot], highest = glsl_limit(p, ranges[i].limit);
        if (value < ranges[i].lowest || value > highest)
            glsl_error(p->c, q->position, "%s must lie between %d and %d", glsl_layout_slot_name(ranges[i].slot),
                       ranges[i].lowest, highest);
    }
}

/* A dimension that is left out is 1, and counts as declared. */
static void complete_local_size(glsl_parser *p, const glsl_qualifier *q, glsl_layout *layout) {
    int64_t invocations = 1;
    UTIL_FOR_EACH_BIT(slot, LOCAL_SIZE_SLOTS) {
        glsl_layout_put(layout, slot, glsl_layout_get(layout, slot, 1));
        invocations *= layout->values[slot];
    }
    if (invocations > glsl_limit(p, "gl_MaxComputeWorkGroupInvocations"))
        glsl_error(p->c, q->position, "a work group may have at most %d invocations",
                   glsl_limit(p, "gl_MaxComputeWorkGroupInvocations"));
}

static void declare_output_defaults(glsl_parser *p, const glsl_qualifier *q, glsl_layout *layout) {
    ir_qualifiers checked = glsl_resolve_qualifier(q);
    glsl_apply_output_defaults(p, q, &checked);
    glsl_layout_merge(&p->output_defaults, layout);
    if (glsl_layout_has(layout, GLSL_SLOT_PRIMITIVE))
        glsl_layout_put(layout, GLSL_SLOT_OUTPUT_PRIMITIVE, layout->values[GLSL_SLOT_PRIMITIVE]);
    layout->set &= ~(XFB_DEFAULT_SLOTS | GLSL_SLOT(STREAM) | GLSL_SLOT(PRIMITIVE));
}

static void add_to_unit_layout(glsl_parser *p, const glsl_qualifier *q, const glsl_layout *layout) {
    uint64_t conflicts = glsl_layout_merge(&p->unit->layout, layout);
    if (conflicts)
        glsl_error(p->c, q->position, "%s was declared differently before",
                   glsl_layout_slot_name(__builtin_ctzll(conflicts)));
}

static void declare_interface_layout(glsl_parser *p, const glsl_qualifier *q, glsl_direction direction) {
    stage_rule rule = rules[p->c->stage][direction];
    glsl_layout layout = q->layout;
    glsl_allow_only(p, q, GLSL_STORAGE_WORDS, rule.slots, direction == GLSL_IN ? "the inputs" : "the outputs");
    if (glsl_layout_has(&layout, GLSL_SLOT_PRIMITIVE) && !(rule.primitives >> layout.values[GLSL_SLOT_PRIMITIVE] & 1))
        glsl_error(p->c, q->position, "a %s shader cannot %s `%s`", ir_stage_name(p->c->stage),
                   direction == GLSL_IN ? "take" : "make",
                   glsl_layout_word_for(GLSL_SLOT_PRIMITIVE, layout.values[GLSL_SLOT_PRIMITIVE])->name);
    check_ranges(p, q);
    if (layout.set & LOCAL_SIZE_SLOTS)
        complete_local_size(p, q, &layout);
    if (direction == GLSL_OUT)
        declare_output_defaults(p, q, &layout);

    uint64_t already_set = p->unit->layout.set;
    add_to_unit_layout(p, q, &layout);
    for (uint32_t i = 0; p->unit->layout.set != already_set && i < p->unit->globals.count; i++)
        if (p->unit->globals.items[i]->per_vertex)
            glsl_size_vertex_array(p, p->unit->globals.items[i], q->position);
}

void glsl_declare_stage_layout(glsl_parser *p, const glsl_qualifier *q) {
    uint64_t storage = q->words & GLSL_STORAGE_WORDS;
    if (storage == GLSL_QUALIFIER(IN) || storage == GLSL_QUALIFIER(OUT)) {
        declare_interface_layout(p, q, storage == GLSL_QUALIFIER(IN) ? GLSL_IN : GLSL_OUT);
        return;
    }
    bool uniform = storage == GLSL_QUALIFIER(UNIFORM);
    if (!uniform && storage != GLSL_QUALIFIER(BUFFER))
        glsl_error(p->c, q->position, "these qualifiers declare nothing");
    /* Programs write the defaults of atomic counters without the type, which changes nothing. */
    uint64_t ignored = uniform && glsl_has(p->c, GLSL_ATOMIC_COUNTERS) && glsl_layout_has(&q->layout, GLSL_SLOT_OFFSET)
                           ? GLSL_SLOT(BINDING) | GLSL_SLOT(OFFSET)
                           : 0;
    glsl_allow_only(p, q, storage, GLSL_SLOT(PACKING) | GLSL_SLOT(ROW_MAJOR) | ignored | (uniform ? BINDLESS_SLOTS : 0),
                    "the blocks as a whole");
    glsl_layout bindless = q->layout;
    bindless.set &= BINDLESS_SLOTS;
    add_to_unit_layout(p, q, &bindless);
    if (uniform && glsl_layout_get(&q->layout, GLSL_SLOT_PACKING, 0) == GLSL_PACKING_STD430)
        glsl_error(p->c, q->position, "std430 is only for buffer blocks");
    glsl_layout_merge(uniform ? &p->uniform_defaults : &p->buffer_defaults, &q->layout);
}
