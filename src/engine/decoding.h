/* engine/decoding.h: decoded copies of compressed images. The blocks are the image, and kernels can sample them as they
 * are, with the same bits. A copy only makes that faster, so it is made once an image has been drawn with enough to pay
 * for it, and while the copies of the whole process stay within a budget. Any recording thread may call. */
#pragma once

#include "engine/transfer.h"

#include <sys/queue.h>

/* A part of each image. All of it is under one lock. */
typedef struct engine_decoding {
    engine_image *copy;    /* or NULL */
    format_layout blocks;  /* how that read them */
    uint64_t pixels_drawn; /* a guess, since the image was last replaced */
    uint64_t last_use_ns;
    TAILQ_ENTRY(engine_decoding) by_use;
} engine_decoding;

engine_decoding *engine_image_decoding(engine_image *image);

/* A reference to the copy of `image` as `layout` reads it, or NULL to sample the blocks. The caller is about to draw
 * some `pixels` with it that it has not yet told of. This may queue a task, but does not end the open pass. */
engine_image *engine_find_decoded_copy(engine_queue *queue, engine_image *image, const format_layout *layout,
                                       uint64_t pixels);

/* Call after queueing a write to an image that may be compressed. */
void engine_update_decoded_copy(engine_queue *queue, const engine_surface *written, engine_box box);

void engine_drop_decoded_copy(engine_image *image);
