/* gl/legacy/bitmap.h: glBitmap (GL 4.6 compatibility §14.8). Text is a bitmap for each letter, so they are saved up
 * like the vertices of immediate mode, and drawn together when other state changes. */
#pragma once

#include "gl/legacy/legacy.h"

enum { GL_BITS_PER_STRIP = 32 };

/* Reads a bitmap as glPixelStore says, and cuts it into upright strips that are one word wide: the pixel at (x, y) is
 * bit x % 32 of words[x / 32 * height + y]. False after an error, and if there are no pixels. */
bool gl_unpack_bits(gl_call *call, GLsizei width, GLsizei height, const GLubyte *pointer, uint32_t *words);

/* Only gl_immediate_flush calls this. Vertices and bitmaps are never saved up at the same time. */
void gl_bitmaps_flush(gl_context *ctx);
void gl_bitmaps_destroy(gl_context *ctx);
