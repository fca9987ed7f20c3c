/* winsys/frame.h: a picture as window systems take it: top row first, in memory that a server can map. */
#pragma once

#include "engine/transfer_mirror.h"

typedef struct {
    uint32_t depth; /* in X's sense: 24 is four bytes with no alpha, and 32 has alpha */
    uint32_t width, height;
    size_t row_bytes, capacity_bytes;
    uint8_t *pixels;
    engine_mirror *mirror; /* what `pixels` hold of cleared tiles, or NULL */
} winsys_frame;

bool winsys_frame_has_depth(uint32_t depth);

/* Gives the frame the size of `color`, and says whether its memory is enough for that. */
bool winsys_frame_resize(winsys_frame *frame, const engine_surface *color);
bool winsys_frame_has_size_of(const winsys_frame *frame, const engine_surface *color);

/* Replaces its memory with enough for its size. Returns the file that holds that, for the caller to close, or -1. */
int winsys_frame_allocate(winsys_frame *frame);
void winsys_frame_release(winsys_frame *frame);

/* `color` has the frame's size, and `area` lies within it. Both are done when they return; samples are averaged. */
void winsys_frame_fill(winsys_frame *frame, engine_queue *queue, const engine_surface *color, util_rect area);
void winsys_frame_restore(const winsys_frame *frame, engine_queue *queue, const engine_surface *color);

/* As winsys_frame_restore, for pixels that the server wrote: they have alpha only if the depth has. */
void winsys_frame_import(const winsys_frame *frame, engine_queue *queue, const engine_surface *color);

static inline util_rect winsys_frame_whole(const winsys_frame *frame) {
    return (util_rect){0, 0, (int32_t)frame->width, (int32_t)frame->height};
}
