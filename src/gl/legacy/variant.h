/* gl/legacy/variant.h: a linked shader, rewritten for the state that the compatibility profile applies around any
 * shader. Variants are made on first use, and live as long as their executable. */
#pragma once

#include "gl/legacy/shaders.h"

enum { GL_BOTH_FACES = RASTER_FRONT | RASTER_BACK };

/* Compared as bytes. What would not change the shader is zero, and all zeros is the shader as it was linked. */
typedef struct {
    bool clamps_colors;
    /* The last stage before the rasteriser. */
    bool drops_back_colors, drops_clip_vertex, passes_edge_flag;
    uint8_t clip_planes;
    /* The fragment stage. */
    bool two_sided;
    uint8_t stipple_faces, sprite_faces; /* raster_face bits: a polygon's sides may be drawn in different modes */
    uint8_t flat_colors, sprite_units;
    bool tests_alpha, clamps_alpha, rounds_alpha;
    uint8_t alpha_compare; /* kernel_compare */
} gl_variant_key;

static inline bool gl_writes_clip_vertex(const ir_linked_shader *shader) {
    return gl_has_slots(&shader->usage.outputs, LINK_SLOT_CLIP_VERTEX, 4);
}

/* Replaces `*shader`, which is one of the executable's own. False after an error. */
bool gl_find_variant(gl_call *call, gl_executable *executable, const gl_variant_key *key, ir_linked_shader **shader);
