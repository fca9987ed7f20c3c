/* glBegin, glEnd and the current values. A vertex holds just the attributes that have changed since the batch began. */
#include "gl/legacy/immediate.h"

#include "gl/draw.h"
#include "gl/legacy/bitmap.h"
#include "util/fp_mode.h"

#include <stdlib.h>

/* The fields of a vertex are attributes, or from FIRST_MATERIAL on, parts of the materials. */
enum { FIRST_MATERIAL = GL_ATTRIBUTE_COUNT, MAX_FIELDS = FIRST_MATERIAL + 2 * GL_MATERIAL_PARTS };
enum { BATCH_BYTES = 40 << 10 }; /* a longer batch would leave the workers idle and the cache cold */
enum { LONG_RUN_BYTES = 1 << 20 };

struct gl_immediate {
    uint64_t field_mask;
    uint32_t field_count; /* the position is first */
    uint8_t fields[MAX_FIELDS];
    const gl_vec4 *sources[MAX_FIELDS];
    gl_vec4 *vertices;
    uint32_t vertex_count;
    GLenum mode; /* of the last glBegin */
    gl_run open, *runs;
    uint32_t run_count;
    uint32_t *indices;
    bool holds_materials;
    gl_material held_materials[2];               /* as they were at glBegin */
    size_t vertex_bytes, run_bytes, index_bytes; /* that are allocated */
};

typedef struct gl_immediate batch;

bool gl_reserve(void *items, size_t *capacity_bytes, size_t count, size_t item_bytes) {
    if (count * item_bytes <= *capacity_bytes)
        return true;
    size_t bytes = UTIL_MAX(2 * count * item_bytes, 1024);
    void *grown = count <= INT32_MAX ? realloc(*(void **)items, bytes) : NULL;
    if (!grown)
        return false;
    *(void **)items = grown;
    *capacity_bytes = bytes;
    return true;
}

static void reset(batch *b) {
    b->field_mask = UINT64_C(1) << GL_ATTRIBUTE_POSITION;
    b->fields[0] = GL_ATTRIBUTE_POSITION;
    b->field_count = 1;
    b->vertex_count = b->run_count = 0;
}

bool gl_immediate_create(gl_context *ctx) {
    ctx->legacy.immediate = calloc(1, sizeof(batch));
    if (ctx->legacy.immediate)
        reset(ctx->legacy.immediate);
    return ctx->legacy.immediate != NULL;
}

void gl_immediate_destroy(gl_context *ctx) {
    batch *b = ctx->legacy.immediate;
    if (!b)
        return;
    free(b->vertices);
    free(b->runs);
    free(b->indices);
    free(b);
}

/* The vertices so far get the value that `source` still has. */
static void add_field(gl_call *call, uint32_t field, const gl_vec4 *source) {
    batch *b = call->ctx->legacy.immediate;
    size_t count = b->field_count;
    if (!gl_reserve(&b->vertices, &b->vertex_bytes, b->vertex_count * (count + 1), sizeof(gl_vec4))) {
        gl_reject_memory(call);
        return;
    }
    for (size_t i = b->vertex_count; i-- > 0;) {
        memmove(&b->vertices[i * (count + 1)], &b->vertices[i * count], count * sizeof(gl_vec4));
        b->vertices[i * (count + 1) + count] = *source;
    }
    b->fields[count] = (uint8_t)field;
    b->sources[count] = source;
    b->field_count++;
    b->field_mask |= UINT64_C(1) << field;
}

static void draw_part_of_long_run(gl_call *call);

static bool make_room_for_vertex(gl_call *call) {
    batch *b = call->ctx->legacy.immediate;
    if (b->vertex_bytes >= LONG_RUN_BYTES)
        draw_part_of_long_run(call);
    size_t end = ((size_t)b->vertex_count + 1) * b->field_count;
    return gl_reserve(&b->vertices, &b->vertex_bytes, end, sizeof(gl_vec4)) || gl_reject_memory(call);
}

UTIL_INLINE void add_vertex(gl_call *call, gl_vec4 position) {
    batch *b = call->ctx->legacy.immediate;
    size_t count = b->field_count;
    if (UTIL_UNLIKELY((b->vertex_count + 1) * count * sizeof(gl_vec4) > b->vertex_bytes) && !make_room_for_vertex(call))
        return;
    gl_vec4 *vertex = &b->vertices[b->vertex_count++ * count];
    vertex[0] = position;
    for (size_t i = 1; i < count; i++)
        vertex[i] = *b->sources[i];
}

UTIL_INLINE void set_current(gl_call *call, uint32_t attribute, gl_vec4 value) {
    gl_context *ctx = call->ctx;
    gl_vec4 *current = &ctx->vertex.current[attribute];
    bool is_batching = ctx->gate & (GL_GATE_BEGIN | GL_GATE_BATCH);
    if (is_batching && UTIL_UNLIKELY(!(ctx->legacy.immediate->field_mask >> attribute & 1)) &&
        !gl_same_bits(*current, value))
        add_field(call, attribute, current);
    if (attribute >= GL_ATTRIBUTE_TEX_COORD && UTIL_UNLIKELY(value[3] != 1))
        gl_legacy_note_q(ctx);
    *current = value;
}

static void hold_materials(gl_context *ctx) {
    batch *b = ctx->legacy.immediate;
    if (!b->holds_materials)
        memcpy(b->held_materials, ctx->legacy.lighting.materials, sizeof b->held_materials);
    b->holds_materials = true;
}

static void flush_with_held_materials(gl_context *ctx) {
    batch *b = ctx->legacy.immediate;
    gl_material *materials = ctx->legacy.lighting.materials, latest[2];
    memcpy(latest, materials, sizeof latest);
    memcpy(materials, b->held_materials, sizeof latest);
    gl_immediate_flush(ctx);
    memcpy(materials, latest, sizeof latest);
    ctx->dirty |= GL_DIRTY_MATERIAL;
    b->holds_materials = false;
}

/* Only the fixed-function stage can take a material from each vertex. Shaders take it as uniforms, which change at the
 * next glEnd (GL 4.6 compatibility §12.2.3). */
void gl_immediate_material_changes(gl_call *call, uint32_t part) {
    gl_context *ctx = call->ctx;
    const batch *b = ctx->legacy.immediate;
    if (!(ctx->gate & GL_GATE_BEGIN))
        gl_immediate_flush(ctx);
    else if (gl_program_has_vertex_shader(ctx))
        hold_materials(ctx);
    else if (!(b->field_mask >> (FIRST_MATERIAL + part) & 1))
        add_field(call, FIRST_MATERIAL + part, gl_material_part(&ctx->legacy.lighting, part));
}

void gl_api_Vertex(gl_call *call, gl_vec4 value) {
    if (call->ctx->gate & GL_GATE_BEGIN)
        add_vertex(call, value);
}

void gl_api_Color(gl_call *call, gl_vec4 value) {
    set_current(call, GL_ATTRIBUTE_COLOR, value);
    if (call->ctx->legacy.lighting.color_material)
        gl_track_color(call->ctx);
}

void gl_set_attribute(gl_call *call, uint32_t attribute, gl_vec4 value) {
    if (attribute == GL_ATTRIBUTE_POSITION || (attribute == 0 && (call->ctx->gate & GL_GATE_BEGIN)))
        gl_api_Vertex(call, value);
    else if (attribute == GL_ATTRIBUTE_COLOR)
        gl_api_Color(call, value);
    else
        set_current(call, attribute, value);
}

void gl_api_Normal(gl_call *call, gl_vec4 value) {
    set_current(call, GL_ATTRIBUTE_NORMAL, value);
}

void gl_api_TexCoord(gl_call *call, gl_vec4 value) {
    set_current(call, GL_ATTRIBUTE_TEX_COORD, value);
}

void gl_api_MultiTexCoord(gl_call *call, GLenum unit, gl_vec4 value) {
    if (unit - GL_TEXTURE0 < GL_LIMIT_TEXTURE_COORDS)
        set_current(call, GL_ATTRIBUTE_TEX_COORD + (unit - GL_TEXTURE0), value);
    else
        gl_reject_enum(call, "texture coordinate set", unit);
}

void gl_api_SecondaryColor(gl_call *call, gl_vec4 value) {
    gl_set_attribute(call, GL_ATTRIBUTE_SECONDARY_COLOR, value);
}

void gl_api_FogCoord(gl_call *call, gl_vec4 value) {
    gl_set_attribute(call, GL_ATTRIBUTE_FOG_COORD, value);
}

void gl_api_Index(gl_call *call, gl_vec4 value) {
    gl_set_attribute(call, GL_ATTRIBUTE_COLOR_INDEX, value);
}

void gl_api_EdgeFlag(gl_call *call, gl_vec4 value) {
    gl_set_attribute(call, GL_ATTRIBUTE_EDGE_FLAG, (gl_vec4){value[0] != 0, 0, 0, 1});
}

void gl_api_VertexAttrib(gl_call *call, GLuint index, gl_vec4 value) {
    if (gl_validate_index(call, "attribute", index, GL_LIMIT_VERTEX_ATTRIBS))
        gl_set_attribute(call, index, value);
}

static bool has_adjacency(ir_topology topology) {
    return topology > IR_POLYGON;
}

/* Runs with adjacency are never saved up, so the first tells for all. */
static void draw_runs(gl_call *call, const engine_attribute *attributes, uint32_t mask) {
    batch *b = call->ctx->legacy.immediate;
    gl_primitive_class class = gl_primitive_class_of(b->runs[0].topology);
    if (b->run_count > 1 && gl_prepare_draw(call, b->runs[0].topology) && gl_runs_may_merge(call->ctx, class) &&
        gl_reserve(&b->indices, &b->index_bytes, 3 * (size_t)b->vertex_count, sizeof(uint32_t))) {
        uint32_t *end = b->indices;
        for (uint32_t i = 0; i < b->run_count; i++)
            end = gl_split_run(&b->runs[i], end);
        engine_draw_call draw = {gl_merged_topology(class), .count = (uint32_t)(end - b->indices), .instance_count = 1,
                                 .index_bytes = sizeof(uint32_t), .indices = b->indices};
        gl_draw_attributes(call, attributes, mask, &draw);
        return;
    }
    for (const gl_run *run = b->runs; run < b->runs + b->run_count; run++)
        gl_draw_attributes(call, attributes, mask, &(engine_draw_call){run->topology, run->first, run->count, 1});
}

static void use_material_attributes(gl_context *ctx, uint32_t parts) {
    if (parts != ctx->legacy.material_attributes)
        ctx->dirty |= GL_DIRTY_LEGACY_SHADERS;
    ctx->legacy.material_attributes = parts;
}

static void draw_vertices(gl_context *ctx) {
    const batch *b = ctx->legacy.immediate;
    engine_attribute attributes[GL_ATTRIBUTE_COUNT];
    format_layout layout = ctx->legacy.float_layouts[3];
    uint32_t mask = 0;
    for (uint32_t i = 0; i < b->field_count; i++) {
        uint32_t attribute = b->fields[i] < FIRST_MATERIAL ? b->fields[i] : 1u + b->fields[i] - FIRST_MATERIAL;
        attributes[attribute] = (engine_attribute){NULL, &b->vertices[i], layout, b->field_count * sizeof(gl_vec4)};
        mask |= 1u << attribute;
    }
    use_material_attributes(ctx, (uint32_t)(b->field_mask >> FIRST_MATERIAL));
    if (b->run_count)
        draw_runs(&(gl_call){ctx, "glEnd"}, attributes, mask);
    use_material_attributes(ctx, 0);
}

void gl_immediate_flush(gl_context *ctx) {
    UTIL_USE_DEFAULT_FP_MODE; /* the window systems flush too */
    if (!(ctx->gate & GL_GATE_BATCH))
        return;
    ctx->gate &= ~GL_GATE_BATCH;
    if (ctx->legacy.saved_bitmaps)
        gl_bitmaps_flush(ctx);
    else
        draw_vertices(ctx);
    reset(ctx->legacy.immediate);
}

void gl_api_Begin(gl_call *call, GLenum mode) {
    gl_context *ctx = call->ctx;
    batch *b = ctx->legacy.immediate;
    ir_topology topology;
    if (!gl_validate_topology(call, mode, &topology))
        return;
    bool changes_class = gl_primitive_class_of(topology) != gl_primitive_class_of(b->open.topology);
    if (changes_class || has_adjacency(topology) || ctx->legacy.saved_bitmaps)
        gl_immediate_flush(ctx);
    bool is_checked = (ctx->gate & GL_GATE_BATCH) && topology == b->open.topology;
    if (!is_checked && !gl_prepare_draw(call, topology))
        return;
    b->mode = mode;
    b->open = (gl_run){topology, b->vertex_count};
    ctx->gate = (ctx->gate & ~GL_GATE_BATCH) | GL_GATE_BEGIN;
}

/* Numbers of vertices and primitives start again at each glBegin. */
static bool counts_from_begin(const gl_context *ctx) {
    const uint32_t counters = 1u << IR_SYSTEM_VERTEX_ID | 1u << IR_SYSTEM_PRIMITIVE_ID;
    UTIL_FOR_EACH_BIT(stage, ctx->program.stage_mask & ~(1u << IR_STAGE_COMPUTE)) {
        if (ctx->engine.stages[stage].shader->usage.system_values & counters)
            return true;
    }
    return false;
}

static void close_run(gl_call *call) {
    batch *b = call->ctx->legacy.immediate;
    b->open.count = b->vertex_count - b->open.first;
    if (gl_reserve(&b->runs, &b->run_bytes, b->run_count + 1, sizeof(gl_run)))
        gl_append_run(b->runs, &b->run_count, b->open);
    else
        gl_reject_memory(call);
}

/* Where nothing can tell, the whole primitives so far are drawn before glEnd, so that they need not all be held. */
static void draw_part_of_long_run(gl_call *call) {
    UTIL_USE_DEFAULT_FP_MODE;
    batch *b = call->ctx->legacy.immediate;
    uint32_t corners = gl_separate_vertices(b->open.topology);
    if (!corners || b->holds_materials || counts_from_begin(call->ctx))
        return;
    close_run(call);
    draw_vertices(call->ctx);
    size_t left = b->open.count % corners, fields = b->field_count;
    memmove(b->vertices, &b->vertices[(b->vertex_count - left) * fields], left * fields * sizeof(gl_vec4));
    b->vertex_count = (uint32_t)left;
    b->open.first = b->run_count = 0;
}

void gl_api_End(gl_call *call) {
    gl_context *ctx = call->ctx;
    batch *b = ctx->legacy.immediate;
    if (!(ctx->gate & GL_GATE_BEGIN)) {
        gl_reject(call, GL_INVALID_OPERATION, "there was no glBegin");
        return;
    }
    close_run(call);
    ctx->gate = (ctx->gate & ~GL_GATE_BEGIN) | GL_GATE_BATCH;
    if (b->holds_materials)
        flush_with_held_materials(ctx);
    else if ((size_t)b->vertex_count * b->field_count * sizeof(gl_vec4) >= BATCH_BYTES ||
             has_adjacency(b->open.topology) || counts_from_begin(ctx))
        gl_immediate_flush(ctx);
}

void gl_api_PrimitiveRestartNV(gl_call *call) {
    gl_context *ctx = call->ctx;
    bool was_open = ctx->gate & GL_GATE_BEGIN;
    gl_api_End(call);
    if (was_open)
        gl_api_Begin(call, ctx->legacy.immediate->mode);
}
