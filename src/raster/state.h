/* raster/state.h: everything that decides what happens to a primitive after the last geometry stage. */
#pragma once

#include "kernel/state.h"

enum { RASTER_MAX_SIZE = 16384, RASTER_MAX_POINT_SIZE = 255, RASTER_MAX_LINE_WIDTH = 255, RASTER_SUBPIXEL_BITS = 8 };

enum { RASTER_MAX_VIEWPORTS = 16 };

typedef enum { RASTER_FILL, RASTER_OUTLINE, RASTER_CORNERS } raster_polygon_mode;
typedef enum { RASTER_FRONT = 1, RASTER_BACK = 2 } raster_face;

typedef struct {
    float x, y, width, height;
    float near, far;
    util_rect scissor; /* may reach past the framebuffer; everything, when the test is off */
} raster_viewport;

typedef struct {
    bool depth_clamp, depth_zero_to_one, origin_upper_left; /* the last two are clip control */
    uint8_t clip_distances;                                 /* a bit for each that is enabled */

    uint8_t cull_faces; /* raster_face bits */
    bool front_is_clockwise;
    bool last_vertex_provokes; /* batches come rotated to suit; this tells a shader how to undo that */
    uint8_t polygon_mode[2];   /* front, back */
    uint8_t offset_modes;      /* a bit for each raster_polygon_mode that gets polygon offset */
    float offset_factor, offset_units, offset_clamp;

    float line_width;
    uint16_t line_stipple, line_stipple_factor; /* a factor of 0 turns stippling off */
    float point_size, min_point_size, max_point_size;
    bool shader_point_size;
    bool point_sprites; /* exact squares; otherwise size and centre snap to pixels, as in GL 2.1 */
    bool point_coord_upper_left;
    bool smooth_points, smooth_lines, smooth_polygons;

    bool multisample, alpha_to_coverage, alpha_to_one;
    float min_sample_shading; /* 0 when off */
    uint32_t sample_mask;     /* with sample coverage folded in; all ones when neither applies */

    kernel_depth_stencil depth_stencil;
    uint8_t stencil_reference[2], stencil_read_mask[2], stencil_write_mask[2]; /* front, back */
    bool broadcasts_color; /* colour 0 goes to every draw buffer, whatever the shader says */
    kernel_blend blend[IR_MAX_DRAW_BUFFERS];
    float blend_constant[4];

    /* Only the first `viewport_count` are read. IR_SLOT_VIEWPORT picks one; past the count, or unwritten, it is 0. */
    uint32_t viewport_count;
    raster_viewport viewports[RASTER_MAX_VIEWPORTS];
} raster_state;

/* How much of the state must be kept. */
static inline size_t raster_state_bytes(const raster_state *state) {
    return offsetof(raster_state, viewports) + UTIL_MAX(state->viewport_count, 1) * sizeof(raster_viewport);
}

/* Where sample `index` of `samples` lies in its pixel, each coordinate in [0, 1). */
void raster_sample_position(uint32_t samples, uint32_t index, float position[2]);
