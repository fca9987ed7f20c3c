/* gl/texture/state.h: texture units and image units, and what a draw needs to know of them. */
#pragma once

#include "gl/limits.h"
#include "gl/object.h"

#include <sys/queue.h>

enum {
    GL_LIMIT_TEXTURE_LEVELS = KERNEL_MAX_LEVELS,
    GL_LIMIT_TEXTURE_SIZE = 1 << (GL_LIMIT_TEXTURE_LEVELS - 1),
    GL_LIMIT_3D_TEXTURE_SIZE = 4096,
    GL_LIMIT_TEXTURE_LAYERS = 2048,
    GL_LIMIT_TEXTURE_BUFFER_TEXELS = 1 << 27,
    GL_LIMIT_TEXTURE_LOD_BIAS = 16,
    GL_LIMIT_ANISOTROPY = 16,
    GL_LIMIT_SAMPLES = KERNEL_MAX_SAMPLES,
    GL_LIMIT_IMAGE_UNITS = 32,
};

typedef struct gl_texture gl_texture;
typedef struct gl_sampler gl_sampler;

typedef struct {
    gl_texture *bound[IR_TARGET_COUNT]; /* NULL for the target's default texture */
    gl_sampler *sampler;
    float lod_bias; /* set by glTexEnv */
} gl_texture_unit;

typedef struct {
    gl_texture *texture;
    int32_t level, layer;
    bool layered;
    GLenum access, format;
} gl_image_unit;

/* ARB_bindless_texture (handle.c). */
typedef struct gl_handle gl_handle;
typedef LIST_HEAD(, gl_handle) gl_handle_list;

/* Those of a share group. */
typedef struct {
    pthread_mutex_t lock;
    gl_names names;
    uint32_t last_serial;
} gl_handles;

typedef struct {
    uint32_t active_unit;
    bool seamless_cube;
    bool images_moved; /* describing a texture gave its levels new storage */
    gl_texture *defaults[IR_TARGET_COUNT], *proxies[IR_TARGET_COUNT];
    gl_texture_unit units[GL_LIMIT_TEXTURE_UNITS];
    gl_image_unit image_units[GL_LIMIT_IMAGE_UNITS];
    engine_descriptors descriptors; /* the resident handles, by name, and the units that are in use as handles */
    uint32_t resident_capacity;
    engine_descriptor *unit_descriptors; /* NULL until a shader uses handles */
} gl_texture_state;

bool gl_texture_state_init(gl_context *ctx);
void gl_texture_state_destroy(gl_context *ctx);
bool gl_texture_update(gl_call *call);

/* What sampling `target` on `unit` reads. It holds until GL_DIRTY_TEXTURES is next set. Every byte of `*out` is
 * written, so two can be compared. `unit` is in range. */
void gl_describe_texture_unit(gl_call *call, uint32_t unit, ir_texture_target target, engine_texture *out);

/* The same for an image unit, until GL_DIRTY_IMAGES is set. An invalid binding has no image and no buffer. */
void gl_describe_image_unit(gl_call *call, uint32_t unit, engine_texture *out);

/* A shader that uses handles may also take the value of a uniform that names a unit. Before a draw with one, begin, and
 * then add those units. False when memory runs out. */
bool gl_begin_unit_handles(gl_context *ctx);
void gl_add_unit_handle(gl_call *call, uint32_t unit, const ir_data_type *type);

/* For the fixed-function pipeline. It holds until GL_DIRTY_TEXTURES is next set. */
typedef struct {
    GLenum base_format; /* 0 if the texture is incomplete; a depth texture's is its depth mode */
    bool compares;
} gl_texture_summary;

gl_texture_summary gl_summarize_texture_unit(gl_context *ctx, uint32_t unit, ir_texture_target target);
