/* Chooses the reports that a draw should make, and judges those that are about a shader's own values. */
#include "gl/diagnostics/watch.h"

/* A bit for each fragment output that ends up in the framebuffer, or has a say in what does. */
static uint64_t find_kept_outputs(const engine_state *engine) {
    const ir_linked_shader *shader = engine->stages[IR_STAGE_FRAGMENT].shader;
    bool broadcasts = engine->raster.broadcasts_color || shader->info.broadcasts_color;
    uint64_t kept = (uint64_t)(engine->framebuffer.depth.image != NULL) << IR_OUTPUT_DEPTH;
    for (uint32_t i = 0; i < IR_MAX_DRAW_BUFFERS; i++) {
        const engine_surface *target = &engine->framebuffer.color[i];
        const kernel_blend *blend = &engine->raster.blend[i];
        for (uint32_t c = 0; target->image && blend->write_mask && c < 4; c++) {
            bool is_stored = target->layout.swizzle[c] <= FORMAT_W && blend->write_mask >> c & 1;
            if (is_stored || (c == 3 && blend->blend))
                kept |= UINT64_C(1) << (broadcasts ? c : 4 * i + c);
        }
    }
    return kept;
}

/* Only the positions that are rasterised need be numbers. */
static uint64_t find_numeric_outputs(const gl_watch *watch, ir_stage stage) {
    const engine_state *engine = &watch->ctx->engine;
    if (stage == IR_STAGE_FRAGMENT)
        return find_kept_outputs(engine);
    bool is_last = (watch->stages & ~(1u << IR_STAGE_FRAGMENT)) >> stage == 1;
    return is_last && !engine->rasterizer_discard ? UINT64_MAX : 0;
}

void gl_begin_checks(gl_watch *watch, kernel_listener *listener) {
    UTIL_FOR_EACH_BIT(stage, watch->stages) {
        uint64_t *wanted = listener->wanted[stage];
        wanted[IR_REPORT_NAN] = find_numeric_outputs(watch, stage);
        if (!watch->ctx->program.running[stage].executable->is_fixed_function) {
            wanted[IR_REPORT_INDEX] = UINT64_MAX;
            wanted[IR_REPORT_UNSET] = wanted[IR_REPORT_NAN] | UINT64_MAX << IR_OUTPUT_SAMPLE_MASK;
        }
        gl_begin_buffer_checks(watch, stage, wanted);
        gl_begin_texture_checks(watch, stage, wanted);
    }
}

static void check_index(gl_suspect *s) {
    gl_note_fault(s, UTIL_FOUND_OUT_OF_RANGE, "index %d is outside `%s`, whose length is %u",
                  (int32_t)gl_suspect_value(s, 0), s->subject, gl_suspect_value(s, 1));
}

static void check_unset(gl_suspect *s) {
    uint32_t mark = gl_suspect_value(s, 0);
    for (uint32_t name = 1; name < mark >> IR_MARK_LINE_BITS; name++)
        s->subject += strlen(s->subject) + 1;
    s->line = mark & ((1u << IR_MARK_LINE_BITS) - 1);
    gl_note_fault(s, UTIL_FOUND_UNINITIALISED, "`%s` is read before it is given a value", s->subject);
}

static void check_nan(gl_suspect *s) {
    uint32_t index = s->report->index;
    s->line = gl_suspect_value(s, 0);
    if (s->report->stage != IR_STAGE_FRAGMENT)
        gl_note_fault(s, UTIL_FOUND_NAN_WRITTEN, "NaN is written to gl_Position.%c", "xyzw"[index % 4]);
    else if (index == IR_OUTPUT_DEPTH)
        gl_note_fault(s, UTIL_FOUND_NAN_WRITTEN, "NaN is written to gl_FragDepth");
    else
        gl_note_fault(s, UTIL_FOUND_NAN_WRITTEN, "NaN is written to component %c of draw buffer %u", "rgba"[index % 4],
                      index / 4);
}

void gl_check_report(gl_watch *watch, const char *text, const kernel_report *report) {
    static void (*const checks[IR_REPORT_KIND_COUNT])(gl_suspect *) = {
        [IR_REPORT_INDEX] = check_index,
        [IR_REPORT_UNSET] = check_unset,
        [IR_REPORT_NAN] = check_nan,
        [IR_REPORT_ATTRIBUTE] = gl_check_attribute,
        [IR_REPORT_UNIFORM_BLOCK] = gl_check_block,
        [IR_REPORT_STORAGE_BLOCK] = gl_check_block,
        [IR_REPORT_SAMPLE] = gl_check_sampling,
        [IR_REPORT_FETCH] = gl_check_fetch,
        [IR_REPORT_IMAGE] = gl_check_image,
    };
    bool has_text = report->kind == IR_REPORT_INDEX || report->kind == IR_REPORT_UNSET;
    UTIL_FOR_EACH_BIT(lane, report->lanes) {
        checks[report->kind](&(gl_suspect){watch, report, lane, report->line, has_text ? text : ""});
    }
}
