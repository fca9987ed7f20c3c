/* Turns the glBegin and glEnd pairs of a display list into one indexed mesh, in which equal vertices are shared. */
#include "gl/legacy/list.h"

#include "gl/dispatch.h"
#include "util/hash.h"

#include <stdlib.h>

enum { FEWEST_VERTICES = 12 }; /* fewer are better joined to their neighbours by immediate mode */

/* The buffer holds the vertices, an index for each vertex of the runs, and those of the runs merged. */
typedef struct {
    engine_buffer *buffer;
    uint32_t mask;     /* of the attributes in a vertex */
    uint32_t set_mask; /* of those whose current values it changes; the command's data has them, and then the runs */
    uint8_t sizes[GL_ATTRIBUTE_COUNT];
    uint32_t stride_bytes, run_count;
    size_t index_offset;
    uint32_t merged_first, merged_count;
} mesh;

typedef struct {
    uint32_t step_count, vertex_count, begin_count;
    uint32_t mask;
    uint8_t sizes[GL_ATTRIBUTE_COUNT];
} survey;

static bool is_vertex(const gl_step *step) {
    return step->kind == GL_ATTRIBUTE_POSITION || step->kind == 0;
}

static uint8_t count_components(gl_vec4 value) {
    gl_ivec4 differs = (gl_ivec4)value ^ (gl_ivec4)(gl_vec4){0, 0, 0, 1};
    return differs[3] ? 4 : differs[2] ? 3 : differs[1] ? 2 : 1;
}

/* Finds the longest stretch of whole pairs, of one class, in which no vertex needs a value from before the stretch
 * for an attribute that the stretch also sets: that value is known only when the list is called. */
static survey survey_steps(const gl_step *steps, uint32_t count) {
    survey whole = {0}, so_far = {.mask = 1u << GL_ATTRIBUTE_POSITION};
    gl_primitive_class class = GL_DRAWING_POINTS;
    bool is_open = false;
    for (const gl_step *step = steps; step < steps + count; step++) {
        uint32_t attribute = is_vertex(step) ? GL_ATTRIBUTE_POSITION : step->kind;
        if (step->kind == GL_STEP_BEGIN) {
            if (is_open || step->mode > GL_POLYGON ||
                (so_far.begin_count && gl_primitive_class_of(step->mode) != class))
                break;
            class = gl_primitive_class_of(step->mode);
            so_far.begin_count++;
            is_open = true;
        } else if (!is_open && (step->kind == GL_STEP_END || is_vertex(step))) {
            break;
        } else if (step->kind == GL_STEP_END) {
            is_open = false;
            whole = so_far;
            whole.step_count = (uint32_t)(step + 1 - steps);
        } else if (so_far.vertex_count && !(so_far.mask >> attribute & 1)) {
            break;
        } else {
            so_far.mask |= 1u << attribute;
            so_far.sizes[attribute] = UTIL_MAX(so_far.sizes[attribute], count_components(step->value));
            so_far.vertex_count += is_vertex(step);
        }
    }
    return whole;
}

typedef struct {
    mesh mesh;
    uint8_t *vertices;
    uint32_t unique_count;
    uint32_t *table; /* open addressing: a vertex's number plus one, or 0 */
    size_t table_mask;
    uint32_t *indices, index_count;
    gl_vec4 values[GL_ATTRIBUTE_COUNT];
    gl_run *runs;
} welder;

static void add_vertex(welder *w) {
    size_t stride = w->mesh.stride_bytes;
    uint8_t *vertex = w->vertices + w->unique_count * stride, *end = vertex;
    UTIL_FOR_EACH_BIT(attribute, w->mesh.mask) {
        end = mempcpy(end, &w->values[attribute], w->mesh.sizes[attribute] * sizeof(float));
    }
    size_t slot = util_hash(vertex, stride) & w->table_mask;
    while (w->table[slot] && memcmp(w->vertices + (w->table[slot] - 1) * stride, vertex, stride) != 0)
        slot = (slot + 1) & w->table_mask;
    if (!w->table[slot])
        w->table[slot] = ++w->unique_count;
    w->indices[w->index_count++] = w->table[slot] - 1;
}

static void weld(welder *w, const gl_step *steps, uint32_t count) {
    gl_run open = {0};
    for (const gl_step *step = steps; step < steps + count; step++) {
        if (step->kind == GL_STEP_BEGIN) {
            open = (gl_run){step->mode, w->index_count};
        } else if (step->kind == GL_STEP_END) {
            open.count = w->index_count - open.first;
            gl_append_run(w->runs, &w->mesh.run_count, open);
        } else if (is_vertex(step)) {
            w->values[GL_ATTRIBUTE_POSITION] = step->value;
            add_vertex(w);
        } else {
            w->values[step->kind] = step->value;
        }
    }
}

static void merge_runs(welder *w) {
    const gl_run *first = w->runs;
    if (w->mesh.run_count == 1 && first->topology == gl_merged_topology(gl_primitive_class_of(first->topology))) {
        w->mesh.merged_first = first->first;
        w->mesh.merged_count = first->count;
        return;
    }
    uint32_t *merged = w->indices + w->index_count, *end = merged;
    for (uint32_t i = 0; i < w->mesh.run_count; i++)
        end = gl_split_run(&w->runs[i], end);
    for (uint32_t *index = merged; index < end; index++)
        *index = w->indices[*index];
    w->mesh.merged_first = w->index_count;
    w->mesh.merged_count = (uint32_t)(end - merged);
    w->index_count += w->mesh.merged_count;
}

static void draw_mesh(gl_call *call, const mesh *m, const gl_run *runs) {
    engine_attribute attributes[GL_ATTRIBUTE_COUNT];
    uintptr_t offset = 0;
    UTIL_FOR_EACH_BIT(i, m->mask) {
        attributes[i] = (engine_attribute){m->buffer, (const void *)offset,
                                           call->ctx->legacy.float_layouts[m->sizes[i] - 1], m->stride_bytes};
        offset += m->sizes[i] * sizeof(float);
        if (i >= GL_ATTRIBUTE_TEX_COORD && m->sizes[i] == 4)
            gl_legacy_note_q(call->ctx);
    }
    gl_primitive_class class = gl_primitive_class_of(runs->topology);
    if (!gl_prepare_draw(call, runs->topology))
        return;
    gl_run merged = {gl_merged_topology(class), m->merged_first, m->merged_count};
    bool merges = gl_runs_may_merge(call->ctx, class);
    for (uint32_t i = 0; i < (merges ? 1 : m->run_count); i++) {
        const gl_run *run = merges ? &merged : &runs[i];
        engine_draw_call draw = {run->topology,
                                 .count = run->count,
                                 .instance_count = 1,
                                 .index_bytes = sizeof(uint32_t),
                                 .index_buffer = m->buffer,
                                 .indices = (const void *)(m->index_offset + run->first * sizeof(uint32_t))};
        gl_draw_attributes(call, attributes, m->mask, &draw);
    }
}

static void replay_mesh(gl_call *call, const void *arguments, const void *data) {
    const mesh *m = arguments;
    const gl_vec4 *values = data;
    if (!gl_admit(call, GL_GATE_BEGIN | GL_GATE_BATCH))
        return;
    if (m->run_count)
        draw_mesh(call, m, (const gl_run *)(values + __builtin_popcount(m->set_mask)));
    UTIL_FOR_EACH_BIT(attribute, m->set_mask) {
        gl_set_attribute(call, attribute, *values++);
    }
}

static bool record(gl_call *call, welder *w, gl_vec4 *data) {
    gl_list *list = call->ctx->legacy.list->compiling;
    mesh *m = &w->mesh;
    m->index_offset = (size_t)w->unique_count * m->stride_bytes;
    memmove(w->vertices + m->index_offset, w->indices, w->index_count * sizeof(uint32_t));
    if (!gl_reserve(&list->buffers, &list->buffer_capacity_bytes, list->buffer_count + 1, sizeof(engine_buffer *)))
        return false;
    m->buffer = engine_buffer_create(m->index_offset + w->index_count * sizeof(uint32_t), w->vertices);
    if (!m->buffer)
        return false;
    list->buffers[list->buffer_count++] = m->buffer;
    gl_vec4 *next = data;
    UTIL_FOR_EACH_BIT(attribute, m->set_mask) {
        *next++ = w->values[attribute];
    }
    gl_list_record(call, replay_mesh, m, sizeof *m, data,
                   (size_t)((uint8_t *)(w->runs + m->run_count) - (uint8_t *)data));
    return true;
}

uint32_t gl_list_record_mesh(gl_call *call, const gl_step *steps, uint32_t count) {
    survey found = survey_steps(steps, count);
    if (found.vertex_count < FEWEST_VERTICES)
        return 0;
    welder w = {.mesh = {.mask = found.mask, .set_mask = found.mask & ~(1u << GL_ATTRIBUTE_POSITION)}};
    UTIL_FOR_EACH_BIT(attribute, found.mask) {
        w.mesh.sizes[attribute] = found.sizes[attribute];
        w.mesh.stride_bytes += found.sizes[attribute] * sizeof(float);
    }
    size_t vertex_bytes = (size_t)found.vertex_count * w.mesh.stride_bytes;
    size_t value_count = __builtin_popcount(w.mesh.set_mask);
    w.table_mask = ((size_t)4 << util_log2(found.vertex_count)) - 1;
    w.table = calloc(w.table_mask + 1, sizeof *w.table);
    w.vertices = malloc(vertex_bytes + (size_t)found.vertex_count * 4 * sizeof(uint32_t));
    gl_vec4 *data = malloc(value_count * sizeof(gl_vec4) + found.begin_count * sizeof(gl_run));
    bool recorded = w.table && w.vertices && data;
    if (recorded) {
        w.indices = (uint32_t *)(w.vertices + vertex_bytes);
        w.runs = (gl_run *)(data + value_count);
        weld(&w, steps, found.step_count);
        merge_runs(&w);
        recorded = record(call, &w, data);
    }
    if (!recorded)
        gl_reject_memory(call);
    free(w.table);
    free(w.vertices);
    free(data);
    return found.step_count;
}
