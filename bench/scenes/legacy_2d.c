/* Old-style GL in two dimensions: sprites, bitmap text and pixel rectangles. */
#include "kit.h"

enum { GLYPHS = 96, GLYPH_HEIGHT = 13 };
static int width, height;
static GLuint textures[4], font;
static uint8_t *pixels;

static void set_up(void) {
    width = scene_current()->width;
    height = scene_current()->height;
    glOrtho(0, width, 0, height, -1, 1);
    pixels = picture_create(width, height, 0);
}

static void set_up_sprites(void) {
    set_up();
    for (int i = 0; i < COUNT_OF(textures); i++)
        textures[i] = texture_pattern(16, i);
    glEnable(GL_TEXTURE_2D);
    glEnable(GL_ALPHA_TEST);
    glAlphaFunc(GL_GREATER, 0.02f);
    blend_with(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
}

static void draw_sprites(int frame) {
    uint32_t seed = 8;
    clear_window();
    for (int i = 0; i < amount(5000); i++) {
        int x = (int)random_between(&seed, 0, (float)width), y = (int)random_between(&seed, 0, (float)height);
        glBindTexture(GL_TEXTURE_2D, textures[i % COUNT_OF(textures)]);
        glColor3ub(255, (GLubyte)(128 + i % 128), 200);
        glBegin(GL_QUADS);
        for (int corner = 0; corner < 4; corner++) {
            int s = corner == 1 || corner == 2, t = corner / 2;
            glTexCoord2i(s, t);
            glVertex2i(x + 16 * s, y + 16 * t);
        }
        glEnd();
    }
}

/* A list for each character, as glXUseXFont makes. */
static void set_up_text(void) {
    set_up();
    uint32_t seed = 2;
    font = glGenLists(GLYPHS);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    for (int glyph = 0; glyph < GLYPHS; glyph++) {
        GLubyte rows[GLYPH_HEIGHT] = {0};
        for (int row = 2; row < GLYPH_HEIGHT - 2; row++)
            rows[row] = (GLubyte)random_between(&seed, 0, 256) & 0x7c;
        glNewList(font + glyph, GL_COMPILE);
        glBitmap(8, GLYPH_HEIGHT, 0, 0, 8, 0, rows);
        glEndList();
    }
    glListBase(font);
}

static void draw_text(int frame) {
    GLubyte text[100];
    clear_window();
    for (int line = 0; line < amount(50); line++) {
        for (int i = 0; i < COUNT_OF(text); i++)
            text[i] = (GLubyte)((i * i + 7 * line) % GLYPHS);
        glColor3f(1, (float)(line % 4) / 3, 0.5f);
        glRasterPos2i(10, 5 + 14 * line);
        glCallLists(COUNT_OF(text), GL_UNSIGNED_BYTE, text);
    }
}

static void draw_pixels(int frame) {
    glWindowPos2i(0, 0);
    glDrawPixels(width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

/* A terminal scrolls, and takes a new line at the bottom. */
static void scroll(int frame) {
    if (frame == 0)
        draw_pixels(frame);
    glWindowPos2i(0, 16);
    glCopyPixels(0, 0, width, height - 16, GL_COLOR);
    glWindowPos2i(0, 0);
    glDrawPixels(width, 16, GL_BGRA, GL_UNSIGNED_BYTE, pixels);
}

BENCH(API, "immediate-sprites", set_up_sprites, draw_sprites, HD)
BENCH(API, "bitmap-text", set_up_text, draw_text, HD)
BENCH(TRANSFER, "draw-pixels", set_up, draw_pixels, HD)
BENCH(TRANSFER, "copy-pixels", set_up, scroll, HD)
