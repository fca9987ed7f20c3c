/* gl/legacy/pixel_transfer.h: the scales, biases and lookup tables that pixels pass through on their way into and out
 * of GL in the compatibility profile (GL 4.6 compatibility §8.4.5). */
#pragma once

#include "gl/call.h"

enum { GL_LIMIT_PIXEL_MAP_ENTRIES = 256, GL_PIXEL_MAP_COUNT = GL_PIXEL_MAP_A_TO_A - GL_PIXEL_MAP_I_TO_I + 1 };

/* What GL_PIXEL_MODE_BIT saves. */
typedef struct {
    bool map_color, map_stencil;
    int32_t index_shift, index_offset;
    float scale[4], bias[4];
    float depth_scale, depth_bias;
    float zoom[2];
} gl_pixel_mode;

typedef struct {
    gl_pixel_mode mode;
    int32_t map_sizes[GL_PIXEL_MAP_COUNT];
    float *maps[GL_PIXEL_MAP_COUNT]; /* NULL for the initial one, a single zero */
} gl_pixel_transfer_state;

typedef enum {
    GL_VALUES_COLOR,        /* four floats */
    GL_VALUES_MAPPED_COLOR, /* the same, but they came from colour indices, so the colour operations pass them by */
    GL_VALUES_DEPTH,        /* a float */
    GL_VALUES_STENCIL,      /* an int32_t, like the next */
    GL_VALUES_COLOR_INDEX,
} gl_value_kind;

void gl_pixel_transfer_destroy(gl_pixel_transfer_state *transfer);

/* False if gl_transfer_values would leave such values as they are. */
bool gl_transfer_changes(const gl_pixel_transfer_state *transfer, gl_value_kind kind);
void gl_transfer_values(const gl_pixel_transfer_state *transfer, gl_value_kind kind, void *values, size_t count);
void gl_transfer_look_up_colors(const gl_pixel_transfer_state *transfer, const int32_t *indices, float (*colors)[4],
                                size_t count);
