/* gl/legacy/accumulation.h: the accumulation buffer (GL 4.6 compatibility §17.4.5). Every drawable has one, made when
 * it is first used. Few programs do, so its arithmetic is plain C on staged pixels. */
#pragma once

#include "gl/call.h"

/* `rect` is inside the draw framebuffer. */
void gl_clear_accumulation(gl_call *call, util_rect rect);
