/* gl/texture/texture.c: making, finding, binding and deleting textures. */
#include "gl/texture/texture.h"

#include "gl/context.h"
#include "gl/framebuffer/framebuffer.h"
#include "gl/texture/border.h"
#include "gl/texture/handle.h"

#include <stdlib.h>

#define TARGET(name) GL_TEXTURE_##name, GL_PROXY_TEXTURE_##name

const gl_target_info gl_targets[IR_TARGET_COUNT] = {
    [IR_TARGET_1D] = {TARGET(1D), GL_IN_DESKTOP, 1, .has_mipmaps = true, .max_size = GL_LIMIT_TEXTURE_SIZE},
    [IR_TARGET_2D] = {TARGET(2D), GL_IN_ALL, 2, .has_mipmaps = true, .max_size = GL_LIMIT_TEXTURE_SIZE},
    [IR_TARGET_3D] = {TARGET(3D), GL_IN_ALL, 3, .has_mipmaps = true, .max_size = GL_LIMIT_3D_TEXTURE_SIZE},
    [IR_TARGET_CUBE] = {TARGET(CUBE_MAP), GL_IN_ALL, 2, .has_mipmaps = true, .max_size = GL_LIMIT_TEXTURE_SIZE},
    [IR_TARGET_RECTANGLE] = {TARGET(RECTANGLE), GL_IN_DESKTOP, 2, .max_size = GL_LIMIT_TEXTURE_SIZE},
    [IR_TARGET_1D_ARRAY] = {TARGET(1D_ARRAY), GL_IN_DESKTOP, 2, .has_mipmaps = true, .is_array = true,
                            .max_size = GL_LIMIT_TEXTURE_SIZE},
    [IR_TARGET_2D_ARRAY] = {TARGET(2D_ARRAY), GL_IN_ALL, 3, .has_mipmaps = true, .is_array = true,
                            .max_size = GL_LIMIT_TEXTURE_SIZE},
    [IR_TARGET_CUBE_ARRAY] = {TARGET(CUBE_MAP_ARRAY), GL_IN_ALL, 3, .has_mipmaps = true, .is_array = true,
                              .max_size = GL_LIMIT_TEXTURE_SIZE},
    [IR_TARGET_BUFFER] = {GL_TEXTURE_BUFFER, GL_TEXTURE_BUFFER, GL_IN_ALL, 0,
                          .max_size = GL_LIMIT_TEXTURE_BUFFER_TEXELS},
    [IR_TARGET_2D_MULTISAMPLE] = {TARGET(2D_MULTISAMPLE), GL_IN_ALL, 2, .is_multisample = true,
                                  .max_size = GL_LIMIT_TEXTURE_SIZE},
    [IR_TARGET_2D_MULTISAMPLE_ARRAY] = {TARGET(2D_MULTISAMPLE_ARRAY), GL_IN_ALL, 3, .is_array = true,
                                        .is_multisample = true, .max_size = GL_LIMIT_TEXTURE_SIZE},
};

ir_texture_target gl_target_of_layer(ir_texture_target target) {
    switch (target) {
    case IR_TARGET_1D_ARRAY:
        return IR_TARGET_1D;
    case IR_TARGET_3D:
    case IR_TARGET_CUBE:
    case IR_TARGET_2D_ARRAY:
    case IR_TARGET_CUBE_ARRAY:
        return IR_TARGET_2D;
    case IR_TARGET_2D_MULTISAMPLE_ARRAY:
        return IR_TARGET_2D_MULTISAMPLE;
    default:
        return target;
    }
}

static uint32_t count_images(ir_texture_target target) {
    return gl_target_levels(target) * gl_target_faces(target);
}

static void release_texture(gl_object *object) {
    gl_texture *texture = (gl_texture *)object;
    for (uint32_t i = 0; texture->images && i < count_images(texture->target); i++)
        gl_image_release(&texture->images[i]);
    free(texture->images);
    gl_borders_destroy(texture);
    gl_object_unref(texture->buffer.buffer);
    pthread_mutex_destroy(&texture->lock);
}

static void *create_texture(gl_context *ctx, GLuint name) {
    gl_texture *texture = gl_object_create(sizeof *texture, name, release_texture);
    if (!texture)
        return NULL;
    pthread_mutex_init(&texture->lock, NULL);
    texture->buffer_format = gl_is_compatibility(ctx) ? GL_LUMINANCE8 : GL_R8;
    texture->parameters = (gl_texture_parameters){.sampling = gl_initial_sampling,
                                                  .max_level = 1000,
                                                  .swizzle = {GL_RED, GL_GREEN, GL_BLUE, GL_ALPHA},
                                                  .depth_mode = gl_is_compatibility(ctx) ? GL_LUMINANCE : GL_RED,
                                                  .depth_stencil_mode = GL_DEPTH_COMPONENT,
                                                  .priority = 1};
    return texture;
}

static bool give_target(gl_texture *texture, ir_texture_target target) {
    texture->target = target;
    gl_sampling *sampling = &texture->parameters.sampling;
    if (target == IR_TARGET_RECTANGLE || gl_targets[target].is_multisample) {
        sampling->wrap[0] = sampling->wrap[1] = sampling->wrap[2] = GL_CLAMP_TO_EDGE;
        sampling->min_filter = sampling->mag_filter = target == IR_TARGET_RECTANGLE ? GL_LINEAR : GL_NEAREST;
    }
    texture->images = calloc(count_images(target), sizeof(gl_image));
    return texture->images;
}

/* Two threads may bind a new name at once. */
static bool give_first_target(gl_texture *texture, ir_texture_target target) {
    pthread_mutex_lock(&texture->lock);
    bool has_target = texture->images || give_target(texture, target);
    pthread_mutex_unlock(&texture->lock);
    return has_target;
}

bool gl_texture_state_init(gl_context *ctx) {
    gl_texture_state *state = &ctx->texture;
    for (ir_texture_target target = 0; target < IR_TARGET_COUNT; target++) {
        state->defaults[target] = create_texture(ctx, 0);
        state->proxies[target] = create_texture(ctx, 0);
        if (!state->defaults[target] || !give_target(state->defaults[target], target) || !state->proxies[target] ||
            !give_target(state->proxies[target], target))
            return false;
    }
    for (uint32_t unit = 0; unit < GL_LIMIT_IMAGE_UNITS; unit++)
        gl_reset_image_unit(ctx, unit);
    return true;
}

void gl_texture_state_destroy(gl_context *ctx) {
    gl_texture_state *state = &ctx->texture;
    gl_release_resident_handles(ctx);
    for (ir_texture_target target = 0; target < IR_TARGET_COUNT; target++) {
        gl_object_unref(state->defaults[target]);
        gl_object_unref(state->proxies[target]);
        for (uint32_t unit = 0; unit < GL_LIMIT_TEXTURE_UNITS; unit++)
            gl_object_unref(state->units[unit].bound[target]);
    }
    for (uint32_t unit = 0; unit < GL_LIMIT_TEXTURE_UNITS; unit++)
        gl_object_unref(state->units[unit].sampler);
    for (uint32_t unit = 0; unit < GL_LIMIT_IMAGE_UNITS; unit++)
        gl_object_unref(state->image_units[unit].texture);
}

void gl_texture_changed(gl_context *ctx, gl_texture *texture) {
    atomic_store_explicit(&texture->is_gathered, false, memory_order_relaxed);
    gl_shared_changed(ctx, GL_DIRTY_TEXTURES | GL_DIRTY_IMAGES);
}

void gl_texture_images_changed(gl_context *ctx, gl_texture *texture) {
    gl_texture_changed(ctx, texture);
    if (ctx->framebuffer.draw->object.name)
        ctx->dirty |= GL_DIRTY_FRAMEBUFFER;
}

gl_texture *gl_find_texture(gl_context *ctx, GLuint name) {
    gl_texture *texture = gl_names_find(&ctx->shared->textures, name);
    return texture && texture->images ? texture : NULL;
}

gl_texture *gl_unit_texture(gl_context *ctx, uint32_t unit, ir_texture_target target) {
    gl_texture *texture = ctx->texture.units[unit].bound[target];
    return texture ? texture : ctx->texture.defaults[target];
}

gl_texture *gl_realize_texture(gl_call *call, GLuint name, ir_texture_target target) {
    gl_texture *texture = gl_realize_object(call, &call->ctx->shared->textures, "texture", name, create_texture);
    if (!texture)
        return NULL;
    if (!texture->images && !give_first_target(texture, target)) {
        gl_reject_memory(call);
        return NULL;
    }
    if (texture->target != target) {
        gl_reject(call, GL_INVALID_OPERATION, "texture %u is a %s, not a %s", name,
                  gl_enum_name(gl_targets[texture->target].name), gl_enum_name(gl_targets[target].name));
        return NULL;
    }
    return texture;
}

ir_texture_target gl_parse_texture_target(const gl_context *ctx, GLenum target, gl_texture_ref *ref) {
    *ref = (gl_texture_ref){.target = target};
    if (target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z) {
        ref->is_face = true;
        ref->face = target - GL_TEXTURE_CUBE_MAP_POSITIVE_X;
        return IR_TARGET_CUBE;
    }
    for (ir_texture_target index = 0; index < IR_TARGET_COUNT; index++) {
        const gl_target_info *info = &gl_targets[index];
        if (info->apis >> ctx->profile & 1 && (target == info->name || (target == info->proxy && !gl_is_es(ctx)))) {
            ref->is_proxy = target != info->name;
            return index;
        }
    }
    return IR_TARGET_COUNT;
}

static gl_texture_ref texture_on_unit(gl_call *call, uint32_t unit, GLenum target) {
    gl_context *ctx = call->ctx;
    gl_texture_ref ref;
    ir_texture_target index = gl_parse_texture_target(ctx, target, &ref);
    if (index == IR_TARGET_COUNT)
        gl_reject_enum(call, "texture target", target);
    else
        ref.texture = ref.is_proxy ? ctx->texture.proxies[index] : gl_unit_texture(ctx, unit, index);
    return ref;
}

gl_texture_ref gl_bound_texture(gl_call *call, GLenum target) {
    return texture_on_unit(call, call->ctx->texture.active_unit, target);
}

gl_texture_ref gl_named_texture(gl_call *call, GLuint name) {
    gl_texture *texture = gl_find_texture(call->ctx, name);
    if (!texture) {
        gl_reject(call, GL_INVALID_OPERATION, "there is no texture %u", name);
        return (gl_texture_ref){0};
    }
    return (gl_texture_ref){.texture = texture, .target = gl_targets[texture->target].name, .is_direct = true};
}

static bool validate_unit(gl_call *call, GLenum unit) {
    return unit - GL_TEXTURE0 < GL_LIMIT_TEXTURE_UNITS || gl_reject_enum(call, "texture unit", unit);
}

static gl_texture_ref multi_texture(gl_call *call, GLenum unit, GLenum target) {
    return validate_unit(call, unit) ? texture_on_unit(call, unit - GL_TEXTURE0, target) : (gl_texture_ref){0};
}

static gl_texture_ref named_texture_ext(gl_call *call, GLuint name, GLenum target) {
    gl_texture_ref ref = gl_bound_texture(call, target);
    if (!ref.texture || (ref.is_proxy && name == 0))
        return ref;
    if (ref.is_proxy) {
        gl_reject(call, GL_INVALID_OPERATION, "a proxy target takes texture 0, not %u", name);
        return (gl_texture_ref){0};
    }
    ir_texture_target index = ref.texture->target;
    ref.texture = name ? gl_realize_texture(call, name, index) : call->ctx->texture.defaults[index];
    return ref;
}

gl_texture_ref gl_resolve_texture(gl_call *call, gl_texture_naming naming) {
    switch (naming.how) {
    case GL_NAMING_DIRECT:
        return gl_named_texture(call, naming.name_or_unit);
    case GL_NAMING_DIRECT_EXT:
        return named_texture_ext(call, naming.name_or_unit, naming.target);
    case GL_NAMING_UNIT:
        return multi_texture(call, naming.name_or_unit, naming.target);
    default:
        return gl_bound_texture(call, naming.target);
    }
}

bool gl_validate_texture_target(gl_call *call, gl_texture_ref ref, uint32_t allowed) {
    if (!ref.texture)
        return false;
    uint32_t needed = ref.is_face ? GL_TARGETS_FACES : 1u << ref.texture->target;
    if (ref.is_proxy)
        needed |= GL_TARGETS_PROXIES;
    if ((allowed & needed) == needed)
        return true;
    return gl_reject(call, ref.is_direct ? GL_INVALID_OPERATION : GL_INVALID_ENUM, "this command does not take a %s",
                     gl_enum_name(ref.target));
}

bool gl_validate_texture_level(gl_call *call, const gl_texture *texture, GLint level) {
    return gl_validate_index(call, "level", level, gl_target_levels(texture->target));
}

uint32_t gl_image_targets(gl_texture_ref ref, uint32_t dimensions) {
    if (dimensions == 1)
        return GL_TARGET_BIT(1D);
    if (dimensions == 2)
        return GL_TARGET_BIT(2D) | GL_TARGET_BIT(RECTANGLE) | GL_TARGET_BIT(1D_ARRAY) | GL_TARGETS_FACES |
               (ref.is_proxy ? GL_TARGET_BIT(CUBE) : 0);
    return GL_TARGET_BIT(3D) | GL_TARGET_BIT(2D_ARRAY) | GL_TARGET_BIT(CUBE_ARRAY) |
           (ref.is_direct ? GL_TARGET_BIT(CUBE) : 0);
}

static bool parse_binding_target(gl_call *call, GLenum target, ir_texture_target *index) {
    gl_texture_ref ref;
    *index = gl_parse_texture_target(call->ctx, target, &ref);
    return (*index != IR_TARGET_COUNT && !ref.is_face && !ref.is_proxy) ||
           gl_reject_enum(call, "texture target", target);
}

void gl_api_GenTextures(gl_call *call, GLsizei n, GLuint *textures) {
    gl_generate_names(call, &call->ctx->shared->textures, n, textures);
}

void gl_api_CreateTextures(gl_call *call, GLenum target, GLsizei n, GLuint *textures) {
    ir_texture_target index;
    if (!parse_binding_target(call, target, &index) ||
        !gl_generate_names(call, &call->ctx->shared->textures, n, textures))
        return;
    for (GLsizei i = 0; i < n; i++)
        gl_realize_texture(call, textures[i], index);
}

static void bind_texture(gl_context *ctx, uint32_t unit, ir_texture_target target, gl_texture *texture) {
    if (gl_object_bind(&ctx->texture.units[unit].bound[target], texture))
        ctx->dirty |= GL_DIRTY_TEXTURES;
}

static void unbind_texture(gl_context *ctx, void *object) {
    gl_texture *texture = object;
    pthread_mutex_lock(&texture->lock); /* another thread may be binding it for the first time */
    ir_texture_target target = texture->target;
    pthread_mutex_unlock(&texture->lock);
    for (uint32_t unit = 0; unit < GL_LIMIT_TEXTURE_UNITS; unit++)
        if (ctx->texture.units[unit].bound[target] == texture)
            bind_texture(ctx, unit, target, NULL);
    for (uint32_t unit = 0; unit < GL_LIMIT_IMAGE_UNITS; unit++)
        if (ctx->texture.image_units[unit].texture == texture)
            gl_reset_image_unit(ctx, unit);
    gl_detach_from_bound_framebuffers(ctx, texture);
    gl_orphan_handles(ctx, &texture->handles);
}

void gl_api_DeleteTextures(gl_call *call, GLsizei n, const GLuint *textures) {
    gl_delete_objects(call, &call->ctx->shared->textures, n, textures, unbind_texture);
}

GLboolean gl_api_IsTexture(gl_call *call, GLuint texture) {
    return gl_find_texture(call->ctx, texture) != NULL;
}

void gl_api_ActiveTexture(gl_call *call, GLenum texture) {
    if (validate_unit(call, texture))
        call->ctx->texture.active_unit = texture - GL_TEXTURE0;
}

static void bind_by_target(gl_call *call, uint32_t unit, GLenum target, GLuint name) {
    ir_texture_target index;
    if (!parse_binding_target(call, target, &index))
        return;
    gl_texture *texture = name ? gl_realize_texture(call, name, index) : NULL;
    if (texture || !name)
        bind_texture(call->ctx, unit, index, texture);
}

void gl_api_BindTexture(gl_call *call, GLenum target, GLuint texture) {
    bind_by_target(call, call->ctx->texture.active_unit, target, texture);
}

void gl_api_BindMultiTextureEXT(gl_call *call, GLenum texunit, GLenum target, GLuint texture) {
    if (validate_unit(call, texunit))
        bind_by_target(call, texunit - GL_TEXTURE0, target, texture);
}

static void bind_to_own_target(gl_call *call, uint32_t unit, GLuint name) {
    if (!name) {
        for (ir_texture_target target = 0; target < IR_TARGET_COUNT; target++)
            bind_texture(call->ctx, unit, target, NULL);
        return;
    }
    gl_texture *texture = gl_named_texture(call, name).texture;
    if (texture)
        bind_texture(call->ctx, unit, texture->target, texture);
}

void gl_api_BindTextureUnit(gl_call *call, GLuint unit, GLuint texture) {
    if (gl_validate_index(call, "texture unit", unit, GL_LIMIT_TEXTURE_UNITS))
        bind_to_own_target(call, unit, texture);
}

bool gl_validate_unit_range(gl_call *call, GLuint first, GLsizei count, uint32_t limit) {
    if (!gl_validate_not_negative(call, "count", count))
        return false;
    if ((uint64_t)first + count > limit)
        return gl_reject(call, GL_INVALID_OPERATION, "%d units from %u on go past the %u there are", count, first,
                         limit);
    return true;
}

void gl_api_BindTextures(gl_call *call, GLuint first, GLsizei count, const GLuint *textures) {
    if (!gl_validate_unit_range(call, first, count, GL_LIMIT_TEXTURE_UNITS))
        return;
    for (GLsizei i = 0; i < count; i++)
        bind_to_own_target(call, first + i, textures ? textures[i] : 0);
}

/* Every texture is in main memory, so all are resident and priorities are only remembered. */
GLboolean gl_api_AreTexturesResident(gl_call *call, GLsizei n, const GLuint *textures, GLboolean *residences) {
    if (!gl_validate_not_negative(call, "count", n))
        return GL_FALSE;
    for (GLsizei i = 0; i < n; i++)
        if (!gl_names_is_used(&call->ctx->shared->textures, textures[i]))
            return gl_reject(call, GL_INVALID_VALUE, "there is no texture %u", textures[i]);
    return GL_TRUE;
}

void gl_api_PrioritizeTextures(gl_call *call, GLsizei n, const GLuint *textures, const GLfloat *priorities) {
    if (!gl_validate_not_negative(call, "count", n))
        return;
    for (GLsizei i = 0; i < n; i++) {
        gl_texture *texture = gl_find_texture(call->ctx, textures[i]);
        if (texture)
            texture->parameters.priority = UTIL_CLAMP(priorities[i], 0.0f, 1.0f);
    }
}
