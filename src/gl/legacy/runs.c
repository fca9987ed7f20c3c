/* Joins the runs of vertices that glBegin and glEnd mark off. */
#include "gl/legacy/immediate.h"

uint32_t gl_separate_vertices(ir_topology topology) {
    static const uint8_t counts[IR_PATCHES + 1] = {[IR_POINTS] = 1, [IR_LINES] = 2, [IR_TRIANGLES] = 3, [IR_QUADS] = 4};
    return counts[topology];
}

void gl_append_run(gl_run *runs, uint32_t *run_count, gl_run run) {
    uint32_t step = gl_separate_vertices(run.topology);
    if (step)
        run.count -= run.count % step;
    gl_run *last = *run_count ? &runs[*run_count - 1] : NULL;
    if (step && last && last->topology == run.topology && last->first + last->count == run.first)
        last->count += run.count;
    else if (run.count)
        runs[(*run_count)++] = run;
}

bool gl_runs_may_merge(const gl_context *ctx, gl_primitive_class class) {
    const uint32_t plain_stages = 1u << IR_STAGE_VERTEX | 1u << IR_STAGE_FRAGMENT | 1u << IR_STAGE_COMPUTE;
    if (ctx->transform.provoking_vertex != GL_LAST_VERTEX_CONVENTION || (ctx->program.stage_mask & ~plain_stages) ||
        (ctx->engine.stages[IR_STAGE_FRAGMENT].shader->usage.system_values >> IR_SYSTEM_PRIMITIVE_ID & 1))
        return false;
    if (ctx->legacy.render.mode == GL_FEEDBACK)
        return class == GL_DRAWING_POINTS;
    if (class == GL_DRAWING_LINES)
        return !ctx->line.stipple;
    return class == GL_DRAWING_POINTS || (ctx->polygon.mode[0] == GL_FILL && ctx->polygon.mode[1] == GL_FILL);
}

ir_topology gl_merged_topology(gl_primitive_class class) {
    return class == GL_DRAWING_POINTS ? IR_POINTS : class == GL_DRAWING_LINES ? IR_LINES : IR_TRIANGLES;
}

static uint32_t *put_triangle(uint32_t *out, uint32_t a, uint32_t b, uint32_t provoking) {
    out[0] = a;
    out[1] = b;
    out[2] = provoking;
    return out + 3;
}

static uint32_t *split_lines(const gl_run *run, uint32_t *out) {
    uint32_t segments = run->count < 2 ? 0 : run->count - (run->topology == IR_LINE_STRIP);
    for (uint32_t i = 0; i < segments; i++) {
        *out++ = run->first + i;
        *out++ = run->first + (i + 1 < run->count ? i + 1 : 0);
    }
    return out;
}

uint32_t *gl_split_run(const gl_run *run, uint32_t *out) {
    uint32_t first = run->first, end = first + run->count;
    switch (run->topology) {
    case IR_LINE_STRIP:
    case IR_LINE_LOOP:
        return split_lines(run, out);
    case IR_TRIANGLE_STRIP:
        for (uint32_t i = first, odd = 0; i + 2 < end; i++, odd ^= 1)
            out = put_triangle(out, i + odd, i + 1 - odd, i + 2);
        return out;
    case IR_TRIANGLE_FAN:
        for (uint32_t i = first + 1; i + 1 < end; i++)
            out = put_triangle(out, first, i, i + 1);
        return out;
    case IR_POLYGON:
        for (uint32_t i = first + 1; i + 1 < end; i++)
            out = put_triangle(out, i, i + 1, first);
        return out;
    case IR_QUADS:
        for (uint32_t i = first; i + 3 < end; i += 4)
            out = put_triangle(put_triangle(out, i, i + 1, i + 3), i + 1, i + 2, i + 3);
        return out;
    case IR_QUAD_STRIP:
        for (uint32_t i = first; i + 3 < end; i += 2)
            out = put_triangle(put_triangle(out, i, i + 1, i + 3), i + 2, i, i + 3);
        return out;
    default:
        for (uint32_t i = first; i < end; i++)
            *out++ = i;
        return out;
    }
}
