/* gl/texture/texture.h: texture objects, and how commands name them. */
#pragma once

#include "gl/buffer.h"
#include "gl/pixel/image.h"
#include "gl/texture/sampler.h"

enum { GL_CUBE_FACES = 6 };

typedef struct {
    GLenum name, proxy;
    uint8_t apis;       /* gl_api_set */
    uint8_t dimensions; /* of the commands that specify its images; layers are one */
    bool has_mipmaps, is_array, is_multisample;
    uint32_t max_size;
} gl_target_info;

extern const gl_target_info gl_targets[IR_TARGET_COUNT];

/* What glTexParameter sets, and GL_TEXTURE_BIT saves. It has no padding, so it can be compared as bytes. */
typedef struct {
    gl_sampling sampling;
    int32_t base_level, max_level;
    GLenum swizzle[4];
    GLenum depth_mode, depth_stencil_mode;
    uint32_t generates_mipmaps;
    float priority;
} gl_texture_parameters;

/* Which levels sampling would read (GL 4.6 §8.17). */
typedef struct {
    uint32_t base, last;
    bool base_complete, mipmap_complete;
} gl_texture_levels;

struct gl_texture {
    gl_object object;
    ir_texture_target target;
    gl_texture_parameters parameters;

    /* By level, then face. NULL until the object is first bound, which gives it its target. */
    _Atomic(gl_image *) images;
    struct gl_borders *borders; /* NULL until some level is given one */
    bool immutable;
    bool has_siblings; /* an EGL image may hold one of its chains */
    uint32_t immutable_levels;
    uint32_t storage_levels;                      /* of the storage that it shares with its views */
    uint32_t view_level, view_layer, view_layers; /* within that */

    gl_buffer_binding buffer;
    GLenum buffer_format;
    gl_handle_list handles; /* while there are any, only its texels can be changed */

    pthread_mutex_t lock; /* drawing only reads a texture, so contexts may race to gather its levels */
    _Atomic bool is_gathered;
    gl_texture_levels gathered;
};

static inline uint32_t gl_target_faces(ir_texture_target target) {
    return target == IR_TARGET_CUBE ? GL_CUBE_FACES : 1;
}

static inline uint32_t gl_target_levels(ir_texture_target target) {
    return gl_targets[target].has_mipmaps ? util_log2(gl_targets[target].max_size) + 1 : 1;
}

/* What one layer, face or slice is by itself; the same target if it has none of those. */
ir_texture_target gl_target_of_layer(ir_texture_target target);

static inline gl_image *gl_texture_image(const gl_texture *texture, uint32_t level, uint32_t face) {
    return &texture->images[level * gl_target_faces(texture->target) + face];
}

/* NULL, with no error, unless `name` has been given a target. */
gl_texture *gl_find_texture(gl_context *ctx, GLuint name);
gl_texture *gl_unit_texture(gl_context *ctx, uint32_t unit, ir_texture_target target);
/* Makes the object if this is its first use. NULL after an error. */
gl_texture *gl_realize_texture(gl_call *call, GLuint name, ir_texture_target target);

/* Call after changing its parameters; and after changing its images, the second. */
void gl_texture_changed(gl_context *ctx, gl_texture *texture);
void gl_texture_images_changed(gl_context *ctx, gl_texture *texture);

/* A set of ir_texture_target bits, with the ways in which a command lets them be named. */
typedef enum {
    GL_TARGETS_ANY = (1 << IR_TARGET_COUNT) - 1,
    GL_TARGETS_FACES = 1 << IR_TARGET_COUNT,
    GL_TARGETS_PROXIES = 2 << IR_TARGET_COUNT,
} gl_target_set;

#define GL_TARGET_BIT(name) (1u << IR_TARGET_##name)

/* A texture as a command names it: by its binding, or directly. */
typedef struct {
    gl_texture *texture; /* NULL once an error has been raised */
    GLenum target;
    uint32_t face;
    bool is_face, is_proxy;
    bool is_direct; /* a wrong target is then GL_INVALID_OPERATION, and a cube map's faces are layers */
} gl_texture_ref;

/* Fills in all but the texture. Returns IR_TARGET_COUNT for what is no texture target of this API. */
ir_texture_target gl_parse_texture_target(const gl_context *ctx, GLenum target, gl_texture_ref *ref);

gl_texture_ref gl_bound_texture(gl_call *call, GLenum target);
gl_texture_ref gl_named_texture(gl_call *call, GLuint name);
gl_texture_ref gl_resolve_texture(gl_call *call, gl_texture_naming naming);

/* False, too, if looking the texture up failed. `allowed` is a gl_target_set. */
bool gl_validate_texture_target(gl_call *call, gl_texture_ref ref, uint32_t allowed);
bool gl_validate_texture_level(gl_call *call, const gl_texture *texture, GLint level);

/* The targets of the commands that work on one level with this many coordinates. Multisample ones are not included. */
uint32_t gl_image_targets(gl_texture_ref ref, uint32_t dimensions);

/* For the commands that bind several units at once. */
bool gl_validate_unit_range(gl_call *call, GLuint first, GLsizei count, uint32_t limit);

void gl_reset_image_unit(gl_context *ctx, uint32_t unit);
bool gl_validate_image_format(gl_call *call, GLenum format);

/* As with a unit that has these bound, but for what only units have. `sampler` may be NULL. They return false for what
 * is incomplete or invalid. */
bool gl_describe_texture(gl_call *call, gl_texture *texture, const gl_sampler *sampler, engine_texture *out);
bool gl_describe_image(gl_call *call, const gl_image_unit *binding, engine_texture *out);

/* The texels of a buffer texture, in `out`'s buffer and layout. Returns how many there are. */
uint32_t gl_describe_buffer_texture(const gl_texture *texture, engine_texture *out);
