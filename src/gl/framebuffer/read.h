/* gl/framebuffer/read.h: the pixels that glReadPixels, glCopyPixels and the texture copies take from the read
 * framebuffer. */
#pragma once

#include "gl/framebuffer/framebuffer.h"

typedef struct {
    gl_image images[GL_PLANE_COUNT]; /* where each plane comes from; each holds just that plane, and a reference */
    util_rect rect;                  /* the part of the request that exists, in the images; may be empty */
    int32_t skipped_x, skipped_y;    /* where that part starts within the request */
    gl_framebuffer_shape shape;
} gl_read_source;

/* Checks that the read framebuffer has pixels of this kind, and can be read. There is then a source to close. */
bool gl_open_read_source(gl_call *call, gl_pixel_kind kind, gl_read_source *source);

/* Clips the request to the framebuffer, and resolves a multisampled window. False if there is nothing to read. */
bool gl_select_read_rect(gl_call *call, gl_read_source *source, GLint x, GLint y, GLsizei width, GLsizei height);

/* Through the pixel transfer operations. `box` has the size of what was selected, with rows as slices for a 1D array.
 */
void gl_copy_read_source(gl_call *call, const gl_image *image, engine_box box, const gl_read_source *source);

void gl_close_read_source(gl_read_source *source);

static inline engine_box gl_read_source_box(const gl_read_source *source) {
    util_rect rect = source->rect;
    return (engine_box){rect.x0, rect.y0, 0, rect.x1 - rect.x0, rect.y1 - rect.y0, 1};
}
