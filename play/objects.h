/* play/objects.h: buffers, textures and targets, as the rest of the API sees them. */
#pragma once

#include "value.h"

typedef struct {
    GLuint name;
    GLuint twin; /* what feedback writes while the buffer is being read; then the two change places */
    const play_type *type;
    int capacity, length; /* in elements; feedback may fill only a part */
} play_buffer;

/* `words` may be NULL for zeros. */
play_buffer *play_push_buffer(lua_State *L, GLenum gl_type, size_t count, const void *words);
/* Makes such a buffer a field of the table on top of the stack. */
void play_add_stream(lua_State *L, const char *name, GLenum gl_type, size_t count, const void *words);
GLuint play_buffer_twin(play_buffer *buffer);

typedef struct {
    const char *name;
    GLenum internal_format, channels;
    GLenum element; /* the GLSL type of a texel */
} play_format;

typedef struct {
    GLuint name;
    const play_format *format;
    int width, height;
    bool follows_screen;
    bool has_mipmaps;
} play_texture;

/* Of the format that the value at `format` names. A size of zero follows the screen's. */
play_texture *play_push_texture(lua_State *L, int format, int width, int height);
int play_size_option(lua_State *L, int table, const char *name);
/* Call it before each use. */
void play_fit_texture(play_texture *texture);

/* Binds the target that the sketch has chosen. */
void play_bind_target(lua_State *L);
/* Chooses the screen, and clears its depth. */
void play_begin_frame(lua_State *L);
GLuint play_screen_framebuffer(lua_State *L);
