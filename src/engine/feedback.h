/* engine/feedback.h: transform feedback, in parallel and in order (GL 4.6 §13.3). Pieces of draws take turns only to
 * reserve room in the buffers; they shade before or after that, and write at the same time. */
#pragma once

#include "engine/counters.h"
#include "engine/draw.h"

struct engine_feedback {
    engine_resource resource;                                 /* tasks that capture write it */
    engine_buffer_range buffers[ENGINE_MAX_FEEDBACK_BUFFERS]; /* those that are written */
    bool has_gaps[ENGINE_MAX_FEEDBACK_BUFFERS];
    uint32_t streams;                                           /* a bit for each that is captured */
    uint64_t capacity[IR_MAX_STREAMS], written[IR_MAX_STREAMS]; /* in vertices */
    uint64_t layout_hash;
    engine_feedback_layout layout; /* last, since most of it is left unset */
};

/* Where a draw captures to. */
typedef struct {
    engine_feedback *feedback;
    uint8_t *bytes[ENGINE_MAX_FEEDBACK_BUFFERS];
} engine_capture;

typedef struct {
    uint64_t first_vertex;
    uint32_t primitive_count; /* that fit */
} engine_reservation;

/* The caller has the turn. `counters` may be NULL. */
engine_reservation engine_reserve_feedback(engine_feedback *feedback, uint32_t stream, uint32_t primitive_count,
                                           uint32_t corner_count, engine_counters *counters);

/* Points the captures of `vertices` at the reserved room of stream 0. Returns false, leaving them, if a kernel that
 * wrote there would overwrite gaps. */
bool engine_aim_at_feedback(const engine_capture *capture, engine_reservation reservation, kernel_outputs *vertices);

/* With NULL `corners`, the primitives' vertices come one after another. */
void engine_write_feedback(const engine_capture *capture, uint32_t stream, engine_reservation reservation,
                           const kernel_outputs *vertices, uint32_t *const *corners, uint32_t corner_count);
