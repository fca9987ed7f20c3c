/* Accesses to indices, attributes and blocks: whether they lie in the buffer, and come after the right barrier. */
#include "gl/diagnostics/watch.h"

#include <inttypes.h>

static uint64_t bytes_in(engine_buffer_range range) {
    size_t size = range.buffer ? engine_buffer_size(range.buffer) : 0;
    return UTIL_MIN(range.size_bytes, size - UTIL_MIN(range.offset_bytes, size));
}

static const link_resource *resource_of(const gl_context *ctx, ir_stage stage, link_block block) {
    return &ctx->program.running[stage].executable->linked.resources[block.interface].items[block.resource];
}

static const link_stage *linked_stage(const gl_context *ctx, ir_stage stage) {
    return ctx->program.running[stage].executable->linked.stages[stage];
}

static void check_indices(const gl_watch *watch) {
    const engine_draw_call *draw = watch->launch.draw;
    gl_call call = {watch->ctx, watch->ctx->diagnostics.command};
    engine_buffer_range range = {draw->index_buffer, (uintptr_t)draw->indices + (size_t)draw->first * draw->index_bytes,
                                 (size_t)draw->count * draw->index_bytes};
    if (bytes_in(range) < range.size_bytes)
        gl_report_finding(&call, watch, UTIL_FOUND_OUT_OF_RANGE,
                          "%u indices from byte %zu on do not fit in the element array buffer, which has %zu bytes",
                          draw->count, range.offset_bytes, engine_buffer_size(range.buffer));
    range.size_bytes = bytes_in(range);
    gl_check_buffer_read(&call, range, GL_ELEMENT_ARRAY_BARRIER_BIT);
}

void gl_begin_buffer_checks(gl_watch *watch, ir_stage stage, uint64_t *wanted) {
    gl_context *ctx = watch->ctx;
    const engine_stage *bound = &ctx->engine.stages[stage];
    const ir_usage *usage = &bound->shader->usage;
    if (stage == IR_STAGE_VERTEX && watch->launch.draw) {
        if (watch->launch.draw->index_buffer)
            check_indices(watch);
        UTIL_FOR_EACH_BIT(i, ctx->draw.used_attributes) {
            wanted[IR_REPORT_ATTRIBUTE] |= (uint64_t)(ctx->engine.attributes[i].buffer != NULL) << i;
        }
    }
    UTIL_FOR_EACH_BIT(i, usage->uniform_blocks) {
        engine_buffer_range range = bound->uniform_blocks[i];
        if (bytes_in(range) < resource_of(ctx, stage, linked_stage(ctx, stage)->uniform_blocks[i])->size_bytes ||
            gl_unsettled_draw(ctx, (gl_memory){range.buffer}, GL_UNIFORM_BARRIER_BIT))
            wanted[IR_REPORT_UNIFORM_BLOCK] |= UINT64_C(1) << i;
    }
    wanted[IR_REPORT_STORAGE_BLOCK] = usage->storage_blocks;
    UTIL_FOR_EACH_BIT(i, usage->storage_blocks) {
        gl_expect_writes(ctx, (gl_memory){bound->storage_blocks[i].buffer});
    }
}

static const char *name_attribute(const gl_context *ctx, uint32_t attribute) {
    const link_resources *inputs = &ctx->program.running[IR_STAGE_VERTEX].executable->linked.resources[LINK_INPUT];
    const link_resource *nearest = NULL; /* a matrix or an array takes several locations */
    for (const link_resource *input = inputs->items; input < inputs->items + inputs->count; input++) {
        if ((uint32_t)input->location <= attribute && (!nearest || input->location > nearest->location))
            nearest = input;
    }
    return nearest && attribute < LINK_MAX_ATTRIBUTES ? nearest->name : "a conventional array";
}

void gl_check_attribute(gl_suspect *s) {
    const gl_context *ctx = s->watch->ctx;
    const engine_attribute *attribute = &ctx->engine.attributes[s->report->index];
    uint32_t instance = s->report->invocations[0][s->lane], element = s->report->invocations[1][s->lane];
    if (attribute->divisor)
        element = instance / attribute->divisor + s->watch->launch.draw->base_instance;
    engine_buffer_range range = {attribute->buffer, (uintptr_t)attribute->pointer, attribute->layout.size_bytes};
    range.offset_bytes += (size_t)element * attribute->stride_bytes;
    bool is_inside = bytes_in(range) == range.size_bytes;
    if (is_inside && !ctx->diagnostics.writes)
        return;
    s->subject = name_attribute(ctx, s->report->index);
    if (is_inside)
        gl_check_ordering(s, gl_buffer_memory(range.buffer, range.offset_bytes, range.size_bytes),
                          GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT);
    else
        gl_note_fault(s, UTIL_FOUND_OUT_OF_RANGE, "`%s` is read at byte %zu of a buffer that has %zu", s->subject,
                      range.offset_bytes, engine_buffer_size(range.buffer));
}

enum { CHOICE, OFFSET, SIZE, ELEMENT, STRIDE };

/* Offsets wrap at 4 GiB; see ir_storage_source. */
static int64_t offset_of(const gl_suspect *s) {
    uint32_t element = gl_suspect_value(s, ELEMENT), stride = gl_suspect_value(s, STRIDE);
    return (int64_t)(int32_t)element * stride + (uint32_t)(gl_suspect_value(s, OFFSET) - element * stride);
}

static void note_outside_block(const gl_suspect *s, engine_buffer_range range, uint32_t binding) {
    const char *verb = s->report->access == IR_READS ? "read" : "written";
    if (!range.buffer)
        gl_note_fault(s, UTIL_FOUND_OUT_OF_RANGE, "`%s` is %s, but binding %u has no buffer", s->subject, verb,
                      binding);
    else if (gl_suspect_value(s, STRIDE))
        gl_note_fault(s, UTIL_FOUND_OUT_OF_RANGE,
                      "element %d in `%s` is %s, at byte %" PRId64 ", but binding %u has %" PRIu64 " bytes",
                      (int32_t)gl_suspect_value(s, ELEMENT), s->subject, verb, offset_of(s), binding, bytes_in(range));
    else
        gl_note_fault(s, UTIL_FOUND_OUT_OF_RANGE,
                      "`%s` is %s at byte %" PRId64 ", but binding %u has %" PRIu64 " bytes", s->subject, verb,
                      offset_of(s), binding, bytes_in(range));
}

void gl_check_block(gl_suspect *s) {
    const gl_context *ctx = s->watch->ctx;
    ir_stage stage = s->report->stage;
    const engine_stage *bound = &ctx->engine.stages[stage];
    bool is_uniform = s->report->kind == IR_REPORT_UNIFORM_BLOCK;
    uint32_t index = s->report->index + gl_suspect_value(s, CHOICE);
    if (index >= 32 ||
        !((is_uniform ? bound->shader->usage.uniform_blocks : bound->shader->usage.storage_blocks) >> index & 1))
        return;
    const link_stage *linked = linked_stage(ctx, stage);
    link_block block = is_uniform ? linked->uniform_blocks[index] : linked->storage_blocks[index];
    const link_resource *resource = resource_of(ctx, stage, block);
    engine_buffer_range range = is_uniform ? bound->uniform_blocks[index] : bound->storage_blocks[index];
    bool is_counter = block.interface == LINK_ATOMIC_BUFFER;
    s->subject = is_counter ? "atomic_uint" : resource->name;

    int64_t offset = offset_of(s), end = offset + gl_suspect_value(s, SIZE);
    bool leaves_block = !is_counter && !gl_suspect_value(s, STRIDE) && end > resource->size_bytes;
    if (leaves_block)
        return; /* by an index, which is reported as that */
    if (offset < 0 || (uint64_t)end > bytes_in(range))
        note_outside_block(s, range, resource->binding);
    else if (!is_counter)
        gl_check_ordering(s, gl_buffer_memory(range.buffer, range.offset_bytes + offset, end - offset),
                          is_uniform ? GL_UNIFORM_BARRIER_BIT : GL_SHADER_STORAGE_BARRIER_BIT);
}
