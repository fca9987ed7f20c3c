/* raster/pipeline.h: what is decided once for a combination of shader, formats and state: which work coverage settles
 * by itself, which is left to the fragment kernel, and whether shading can wait until visibility is known. */
#pragma once

#include "kernel/fragment.h"
#include "raster/raster.h"

/* A set of attachments has a bit for each draw buffer, and these. */
enum { RASTER_DEPTH_ATTACHMENT = IR_MAX_DRAW_BUFFERS, RASTER_STENCIL_ATTACHMENT, RASTER_ATTACHMENT_COUNT };

enum { RASTER_ALWAYS_QUADS = 4 * 16 };

/* Compared as bytes, up to the end of the kernel's key. */
typedef struct {
    uint16_t attachments_used, attachments_written;
    uint8_t depth_compare; /* tested while covering; KERNEL_ALWAYS for no test */
    bool depth_write;      /* written while covering */
    bool shades;           /* there is work for a kernel at all */
    bool defers;           /* a later fragment of a draw that also defers hides an earlier one entirely */
    bool reads_tile;       /* so fragments that overlap must not share a batch */
    /* Primitives too small for spans are shaded as quads if that takes at most this many sixteenths of the lanes that
     * their pixels alone would. */
    uint8_t quad_lanes_worth;
    uint8_t record_rows; /* of kernel_primitive */
    bool interpolates;   /* the kernel reads vertex records */
    bool likes_wide_spans;
    uint8_t unused[3];
    kernel_fragment_key kernel;
} raster_pipeline_key;

struct raster_pipeline {
    _Atomic uint32_t references;
    ir_linked_shader *shader;
    _Atomic(kernel *) kernels[KERNEL_PACKING_COUNT];
    raster_pipeline_key key;
};

/* Compiles on first use. NULL when memory runs out. */
const jit_code *raster_pipeline_code(raster_pipeline *pipeline, kernel_packing packing);

/* Where an attachment starts in a tile, in groups of a plane per sample. RASTER_ATTACHMENT_COUNT gives the total. */
uint32_t raster_attachment_planes(const raster_framebuffer *framebuffer, uint32_t attachment);

static inline const raster_surface *raster_attachment(const raster_framebuffer *framebuffer, uint32_t attachment) {
    if (attachment < IR_MAX_DRAW_BUFFERS)
        return &framebuffer->color[attachment];
    return attachment == RASTER_DEPTH_ATTACHMENT ? &framebuffer->depth : &framebuffer->stencil;
}

/* Whether some face that survives culling is drawn as lines or points. */
static inline bool raster_draws_outlines(const raster_state *state) {
    return (!(state->cull_faces & RASTER_FRONT) && state->polygon_mode[0] != RASTER_FILL) ||
           (!(state->cull_faces & RASTER_BACK) && state->polygon_mode[1] != RASTER_FILL);
}

/* A bit for each sample that may be covered. */
static inline uint32_t raster_enabled_samples(const kernel_fragment_key *key, const raster_state *state) {
    return kernel_coverage_bits(key->samples) & (key->multisample ? state->sample_mask : UINT32_MAX);
}

/* Of each sample from its pixel's centre, in pixels; always multiples of 1/16. All zero for a count of 1. */
typedef float raster_sample_offset[2];
const raster_sample_offset *raster_sample_offsets(uint32_t samples);
