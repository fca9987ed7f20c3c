#include "engine/feedback.h"

#include "util/hash.h"

#include <stdlib.h>

static void destroy_feedback(engine_resource *resource) {
    engine_feedback *feedback = (engine_feedback *)resource;
    for (uint32_t buffer = 0; buffer < ENGINE_MAX_FEEDBACK_BUFFERS; buffer++)
        engine_buffer_unref(feedback->buffers[buffer].buffer);
    free(feedback);
}

static void attach_buffer(engine_feedback *feedback, uint32_t buffer, engine_buffer_range range) {
    const engine_feedback_layout *layout = &feedback->layout;
    uint32_t stream = layout->stream[buffer];
    feedback->buffers[buffer] = range = engine_trim_range(range);
    if (range.buffer)
        engine_buffer_ref(range.buffer);

    uint64_t capacity = range.size_bytes / 4 / layout->stride_dwords[buffer];
    if (!(feedback->streams >> stream & 1) || capacity < feedback->capacity[stream])
        feedback->capacity[stream] = capacity;
    feedback->streams |= 1u << stream;

    uint32_t dwords = 0;
    for (uint32_t i = 0; i < layout->count; i++)
        dwords += layout->captures[i].buffer == buffer;
    feedback->has_gaps[buffer] = dwords < layout->stride_dwords[buffer];
}

engine_feedback *engine_feedback_create(const engine_feedback_layout *layout,
                                        const engine_buffer_range buffers[ENGINE_MAX_FEEDBACK_BUFFERS]) {
    engine_feedback *feedback = malloc(sizeof *feedback);
    if (!feedback)
        return NULL;
    size_t layout_bytes = (const uint8_t *)(layout->captures + layout->count) - (const uint8_t *)layout;
    memset(feedback, 0, offsetof(engine_feedback, layout));
    memcpy(&feedback->layout, layout, layout_bytes);
    feedback->resource = (engine_resource){.references = 1, .destroy = destroy_feedback};
    feedback->layout_hash = util_hash(layout, layout_bytes);
    for (uint32_t buffer = 0; buffer < ENGINE_MAX_FEEDBACK_BUFFERS; buffer++)
        if (layout->stride_dwords[buffer])
            attach_buffer(feedback, buffer, buffers[buffer]);
    return feedback;
}

void engine_feedback_unref(engine_feedback *feedback) {
    if (feedback)
        engine_resource_unref(&feedback->resource);
}

engine_reservation engine_reserve_feedback(engine_feedback *feedback, uint32_t stream, uint32_t primitive_count,
                                           uint32_t corner_count, engine_counters *counters) {
    if (!(feedback->streams >> stream & 1))
        return (engine_reservation){0};
    uint64_t room = (feedback->capacity[stream] - feedback->written[stream]) / corner_count;
    engine_reservation reservation = {feedback->written[stream], UTIL_MIN(primitive_count, room)};
    feedback->written[stream] += (uint64_t)reservation.primitive_count * corner_count;
    if (counters) {
        counters->written[stream] += reservation.primitive_count;
        counters->overflowed[stream] += primitive_count - reservation.primitive_count;
    }
    return reservation;
}

bool engine_aim_at_feedback(const engine_capture *capture, engine_reservation reservation, kernel_outputs *vertices) {
    const engine_feedback_layout *layout = &capture->feedback->layout;
    for (uint32_t buffer = 0; buffer < ENGINE_MAX_FEEDBACK_BUFFERS; buffer++)
        if (capture->feedback->has_gaps[buffer])
            return false;
    for (uint32_t buffer = 0; buffer < ENGINE_MAX_FEEDBACK_BUFFERS; buffer++)
        if (layout->stream[buffer] == 0)
            vertices->captures[buffer] =
                capture->bytes[buffer] + reservation.first_vertex * layout->stride_dwords[buffer] * 4;
    return true;
}

/* Vertices are short, so fixed-size moves beat a call. The last may overlap the one before. */
UTIL_INLINE void copy_vertex(uint8_t *to, const uint8_t *from, size_t size) {
    if (size < 16) {
        for (size_t offset = 0; offset < size; offset += 4)
            memcpy(to + offset, from + offset, 4);
        return;
    }
    for (size_t offset = 0; offset + 16 < size; offset += 16)
        memcpy(to + offset, from + offset, 16);
    memcpy(to + size - 16, from + size - 16, 16);
}

static void copy_around_gaps(uint8_t *to, const uint8_t *from, const engine_feedback_layout *layout, uint32_t buffer) {
    for (uint32_t i = 0; i < layout->count; i++) {
        size_t offset = layout->captures[i].offset_dwords;
        if (layout->captures[i].buffer == buffer && offset < layout->stride_dwords[buffer])
            memcpy(to + offset * 4, from + offset * 4, 4);
    }
}

void engine_write_feedback(const engine_capture *capture, uint32_t stream, engine_reservation reservation,
                           const kernel_outputs *vertices, uint32_t *const *corners, uint32_t corner_count) {
    const engine_feedback_layout *layout = &capture->feedback->layout;
    for (uint32_t buffer = 0; reservation.primitive_count && buffer < ENGINE_MAX_FEEDBACK_BUFFERS; buffer++) {
        size_t stride = (size_t)layout->stride_dwords[buffer] * 4;
        if (!stride || layout->stream[buffer] != stream)
            continue;
        const uint8_t *from = vertices->captures[buffer];
        uint8_t *to = capture->bytes[buffer] + reservation.first_vertex * stride;
        bool has_gaps = capture->feedback->has_gaps[buffer];
        if (!corners && !has_gaps) {
            memcpy(to, from, stride * reservation.primitive_count * corner_count);
            continue;
        }
        for (uint32_t primitive = 0; primitive < reservation.primitive_count; primitive++) {
            for (uint32_t corner = 0; corner < corner_count; corner++, to += stride) {
                size_t vertex = corners ? corners[corner][primitive] : primitive * corner_count + corner;
                if (has_gaps)
                    copy_around_gaps(to, from + vertex * stride, layout, buffer);
                else
                    copy_vertex(to, from + vertex * stride, stride);
            }
        }
    }
}
