/* glXUseXFont: the X server draws each glyph, and ordinary GL calls make display lists of them (GLX 1.4 §3.3.12). */
#define GL_GLEXT_PROTOTYPES
#include "glx/glx.h"

#include <GL/glxproto.h>
#include <stdlib.h>

#define CALL_GL(name, ...) ((__typeof__(name) *)gl_find_entry_point(#name))(__VA_ARGS__)

static XImage *draw_glyph(Display *dpy, Font font, XChar2b character, XCharStruct metrics, int width, int height) {
    Pixmap pixmap = winsys_x11.XCreatePixmap(dpy, DefaultRootWindow(dpy), width, height, 1);
    GC graphics = winsys_x11.XCreateGC(dpy, pixmap, GCFont | GCForeground, &(XGCValues){.font = font});
    winsys_x11.XFillRectangle(dpy, pixmap, graphics, 0, 0, width, height);
    winsys_x11.XSetForeground(dpy, graphics, 1);
    winsys_x11.XDrawString16(dpy, pixmap, graphics, -metrics.lbearing, metrics.ascent, &character, 1);
    XImage *image = winsys_x11.XGetImage(dpy, pixmap, 0, 0, width, height, 1, XYPixmap);
    winsys_x11.XFreeGC(dpy, graphics);
    winsys_x11.XFreePixmap(dpy, pixmap);
    return image;
}

/* Bottom row first, highest bit first, with no padding beyond the byte. NULL when memory runs out. */
static GLubyte *pack_bits(XImage *image) {
    size_t row_bytes = util_div_up(image->width, 8);
    GLubyte *bits = calloc(image->height, row_bytes);
    for (int y = 0; bits && y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            if (XGetPixel(image, x, image->height - 1 - y))
                bits[y * row_bytes + x / 8] |= 0x80 >> x % 8;
    return bits;
}

/* Returns false when memory runs out. The list then only moves on. */
static bool compile_glyph(Display *dpy, XFontStruct *font, int code, GLuint list) {
    XChar2b character = {code >> 8, code & 0xff};
    XCharStruct metrics;
    int unused;
    winsys_x11.XTextExtents16(font, &character, 1, &unused, &unused, &unused, &metrics);
    int width = metrics.rbearing - metrics.lbearing, height = metrics.ascent + metrics.descent;
    XImage *image = width > 0 && height > 0 ? draw_glyph(dpy, font->fid, character, metrics, width, height) : NULL;
    GLubyte *bits = image ? pack_bits(image) : NULL;
    CALL_GL(glNewList, list, GL_COMPILE);
    CALL_GL(glBitmap, bits ? width : 0, bits ? height : 0, -metrics.lbearing, metrics.descent, metrics.width, 0, bits);
    CALL_GL(glEndList);
    bool is_whole = bits || width <= 0 || height <= 0;
    free(bits);
    if (image)
        XDestroyImage(image);
    return is_whole;
}

static bool compile_glyphs(Display *dpy, XFontStruct *font, int first, int count, int first_list) {
    static const GLenum packing[] = {GL_UNPACK_ALIGNMENT, GL_UNPACK_LSB_FIRST, GL_UNPACK_ROW_LENGTH,
                                     GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS};
    GLint saved[UTIL_COUNT(packing)], saved_buffer;
    CALL_GL(glGetIntegerv, GL_PIXEL_UNPACK_BUFFER_BINDING, &saved_buffer);
    CALL_GL(glBindBuffer, GL_PIXEL_UNPACK_BUFFER, 0);
    for (size_t i = 0; i < UTIL_COUNT(packing); i++) {
        CALL_GL(glGetIntegerv, packing[i], &saved[i]);
        CALL_GL(glPixelStorei, packing[i], packing[i] == GL_UNPACK_ALIGNMENT);
    }
    bool is_whole = true;
    for (int i = 0; i < count; i++)
        is_whole &= compile_glyph(dpy, font, first + i, first_list + i);
    for (size_t i = 0; i < UTIL_COUNT(packing); i++)
        CALL_GL(glPixelStorei, packing[i], saved[i]);
    CALL_GL(glBindBuffer, GL_PIXEL_UNPACK_BUFFER, saved_buffer);
    return is_whole;
}

void glXUseXFont(Font id, int first, int count, int list) {
    WINSYS_LOCK_SCOPE();
    Display *dpy = ((const glx_context *)winsys_get_current()->context)->current_display;
    XFontStruct *font = winsys_x11.XQueryFont(dpy, id);
    if (!font) {
        glx_raise_core_error(dpy, BadFont, X_GLXUseXFont, id);
        return;
    }
    if (!compile_glyphs(dpy, font, first, count, list))
        glx_raise_core_error(dpy, BadAlloc, X_GLXUseXFont, id);
    winsys_x11.XFreeFontInfo(NULL, font, 1);
}
