/* engine/tessellator.h: cuts a patch's domain into points and primitives (GL 4.6 §11.2.2).
 *
 * Coordinates are multiples of 2^-16, so 1 - x is exact. An edge's points depend only on its own level and are
 * symmetric about its middle, so two patches that share an edge leave no crack. */
#pragma once

#include "ir/shader.h"

enum {
    ENGINE_MAX_TESS_LEVEL = 64,
    ENGINE_MAX_PATCH_POINTS = (ENGINE_MAX_TESS_LEVEL + 1) * (ENGINE_MAX_TESS_LEVEL + 1),
    ENGINE_MAX_PATCH_PRIMITIVES = 2 * ENGINE_MAX_TESS_LEVEL * ENGINE_MAX_TESS_LEVEL,
};

typedef struct {
    uint32_t point_count, primitive_count;
    float u[ENGINE_MAX_PATCH_POINTS + 32], v[ENGINE_MAX_PATCH_POINTS + 32];
    uint16_t corners[3][ENGINE_MAX_PATCH_PRIMITIVES];
} engine_tessellation;

/* `info` is the evaluation shader's. `levels` are outer, then inner. A discarded patch has no points. */
void engine_tessellate(const ir_stage_info *info, const float levels[6], engine_tessellation *out);

/* A quick bound on what engine_tessellate would make, in any domain and with any spacing. */
uint32_t engine_most_patch_primitives(const float levels[6]);
