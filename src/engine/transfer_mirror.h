/* engine/transfer_mirror.h: reading a whole picture again and again into memory that nothing else writes, as a window
 * system's frames are. A tile that is still only cleared, to the colour that it had last time, is not written again. */
#pragma once

#include "engine/transfer.h"

/* What that memory holds. */
typedef struct engine_mirror engine_mirror;

/* For pictures of this size; it starts out knowing nothing. NULL when memory runs out. */
engine_mirror *engine_mirror_create(uint32_t width, uint32_t height);
void engine_mirror_destroy(engine_mirror *mirror); /* takes NULL */

/* As engine_read_image. `to` is the caller's memory, and is the same in every call, as is the layout of `from`. */
void engine_mirror_image(engine_queue *queue, engine_mirror *mirror, const engine_pixels *to,
                         const engine_surface *from);
