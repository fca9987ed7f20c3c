/* IBM_multimode_draw_arrays: several draws, each with a mode of its own. */
#include "gl/legacy/legacy.h"

typedef void array_draw(gl_call *call, GLenum mode, GLint first, GLsizei count);
typedef void element_draw(gl_call *call, GLenum mode, GLsizei count, GLenum type, const void *indices);

static GLenum mode_at(const GLenum *modes, GLsizei index, GLint stride_bytes) {
    GLenum mode;
    memcpy(&mode, (const uint8_t *)modes + (ptrdiff_t)index * stride_bytes, sizeof mode);
    return mode;
}

static void draw_arrays(gl_call *call, array_draw *draw, const GLenum *modes, const GLint *firsts,
                        const GLsizei *counts, GLsizei draw_count, GLint mode_stride) {
    for (GLsizei i = 0; i < draw_count; i++) {
        if (counts[i] > 0)
            draw(call, mode_at(modes, i, mode_stride), firsts[i], counts[i]);
    }
}

static void draw_elements(gl_call *call, element_draw *draw, const GLenum *modes, const GLsizei *counts, GLenum type,
                          const void *const *indices, GLsizei draw_count, GLint mode_stride) {
    for (GLsizei i = 0; i < draw_count; i++) {
        if (counts[i] > 0)
            draw(call, mode_at(modes, i, mode_stride), counts[i], type, indices[i]);
    }
}

void gl_api_MultiModeDrawArraysIBM(gl_call *call, const GLenum *modes, const GLint *firsts, const GLsizei *counts,
                                   GLsizei draw_count, GLint mode_stride) {
    draw_arrays(call, gl_api_DrawArrays, modes, firsts, counts, draw_count, mode_stride);
}

void gl_api_MultiModeDrawElementsIBM(gl_call *call, const GLenum *modes, const GLsizei *counts, GLenum type,
                                     const void *const *indices, GLsizei draw_count, GLint mode_stride) {
    draw_elements(call, gl_api_DrawElements, modes, counts, type, indices, draw_count, mode_stride);
}

void gl_save_MultiModeDrawArraysIBM(gl_call *call, const GLenum *modes, const GLint *firsts, const GLsizei *counts,
                                    GLsizei draw_count, GLint mode_stride) {
    draw_arrays(call, gl_save_DrawArrays, modes, firsts, counts, draw_count, mode_stride);
}

void gl_save_MultiModeDrawElementsIBM(gl_call *call, const GLenum *modes, const GLsizei *counts, GLenum type,
                                      const void *const *indices, GLsizei draw_count, GLint mode_stride) {
    draw_elements(call, gl_save_DrawElements, modes, counts, type, indices, draw_count, mode_stride);
}
