/* Drives raster/ with no engine: one integer colour word and a depth buffer, drawn by a shader that outputs a
 * flat id. Positions are given in pixels. */
#pragma once

#include "raster/worker.h"
#include "support/test.h"

enum { RIG_WIDTH = 200, RIG_HEIGHT = 134, RIG_PIXELS = RIG_WIDTH * RIG_HEIGHT, RIG_MOST_VERTICES = 3000 };

typedef enum {
    RIG_PLAIN,
    RIG_USES_QUADS, /* takes a derivative that changes nothing */
    RIG_DISCARDS,   /* has a discard that never happens */
} rig_shader;

typedef struct {
    float x, y, z;
} rig_vertex;

typedef struct {
    raster_state state;
    uint32_t samples;
    rig_shader shader;
    bool baseline;
    uint32_t color[KERNEL_MAX_SAMPLES][RIG_HEIGHT][RIG_WIDTH];
    uint32_t depth[KERNEL_MAX_SAMPLES][RIG_HEIGHT][RIG_WIDTH];
    uint64_t samples_passed;
} rig;

/* Colour is 0 and depth 1. */
rig *rig_create(uint32_t samples);

/* Primitive n writes n + 1 as its colour. */
void rig_draw(rig *r, uint32_t primitive_size, const rig_vertex *vertices, uint32_t primitive_count);

/* From then on, colours are combined by exclusive or, so a sample drawn twice shows. */
void rig_use_xor(rig *r);
