/* gl/texture/copy_image.c: glCopyImageSubData, which copies bits between textures and renderbuffers (GL 4.6 §18.3.2).
 */
#include "gl/context.h"
#include "gl/framebuffer/framebuffer.h"
#include "gl/pixel/internal_format.h"
#include "gl/texture/levels.h"
#include "gl/texture/region.h"

typedef struct {
    GLuint name;
    GLenum target;
    gl_texture_region region; /* layers are always along z */
    gl_image image;
    engine_box box;
} side;

static bool find_renderbuffer_image(gl_call *call, side *end) {
    const gl_renderbuffer *renderbuffer = gl_names_find(&call->ctx->shared->renderbuffers, end->name);
    if (!gl_names_is_used(&call->ctx->shared->renderbuffers, end->name))
        return gl_reject(call, GL_INVALID_VALUE, "there is no renderbuffer %u", end->name);
    if (!renderbuffer || !renderbuffer->image.format)
        return gl_reject(call, GL_INVALID_OPERATION, "renderbuffer %u has no storage", end->name);
    end->image = renderbuffer->image;
    return gl_validate_index(call, "level", end->region.level, 1);
}

static bool find_texture_image(gl_call *call, side *end) {
    gl_texture_ref ref;
    ir_texture_target target = gl_parse_texture_target(call->ctx, end->target, &ref);
    if (target == IR_TARGET_COUNT || target == IR_TARGET_BUFFER || ref.is_face || ref.is_proxy)
        return gl_reject_enum(call, "target to copy", end->target);
    const gl_texture *texture = gl_find_texture(call->ctx, end->name);
    if (!gl_names_is_used(&call->ctx->shared->textures, end->name))
        return gl_reject(call, GL_INVALID_VALUE, "there is no texture %u", end->name);
    if (!texture)
        return gl_reject(call, GL_INVALID_OPERATION, "texture %u has never been bound", end->name);
    if (texture->target != target)
        return gl_reject(call, GL_INVALID_ENUM, "texture %u is not a %s", end->name, gl_enum_name(end->target));
    gl_texture_levels levels = gl_inspect_levels(texture);
    bool needs_mipmaps = gl_sampling_uses_mipmaps(&texture->parameters.sampling);
    if (!(needs_mipmaps ? levels.mipmap_complete : levels.base_complete))
        return gl_reject(call, GL_INVALID_OPERATION, "texture %u is incomplete", end->name);
    if (!gl_validate_texture_level(call, texture, end->region.level))
        return false;
    end->image = gl_whole_level(texture, end->region.level);
    return end->image.format ||
           gl_reject(call, GL_INVALID_VALUE, "texture %u has no level %d", end->name, end->region.level);
}

static bool find_image(gl_call *call, side *end) {
    return end->target == GL_RENDERBUFFER ? find_renderbuffer_image(call, end) : find_texture_image(call, end);
}

static bool validate_box(gl_call *call, side *end) {
    return gl_validate_region(call, IR_TARGET_3D, &end->image, &end->region, GL_INVALID_VALUE, &end->box) &&
           gl_validate_whole_blocks(call, &end->image, end->box, GL_INVALID_VALUE);
}

static bool validate_compatible(gl_call *call, const gl_image *to, const gl_image *from) {
    const format_info *a = to->format, *b = from->format;
    bool block_for_texel = format_is_compressed(a) != format_is_compressed(b) &&
                           a->capabilities & b->capabilities & FORMAT_CAN_VIEW &&
                           format_nominal_bytes(a) == format_nominal_bytes(b);
    if (!block_for_texel && !gl_formats_share_view_class(a, b))
        return gl_reject(call, GL_INVALID_OPERATION, "%s cannot be copied to %s", gl_enum_name(b->name),
                         gl_enum_name(a->name));
    if (to->samples != from->samples)
        return gl_reject(call, GL_INVALID_OPERATION, "%u samples cannot be copied to %u", from->samples, to->samples);
    return true;
}

/* As many blocks as the source has, of which the last may reach past the destination's edge. */
static GLsizei convert_size(uint32_t size, uint32_t from_block, uint32_t to_block, int64_t room) {
    int64_t converted = (int64_t)util_div_up(size, from_block) * to_block;
    return (GLsizei)(converted > room && converted - room < to_block ? room : converted);
}

static void copy_between(gl_call *call, side *to, side *from) {
    if (!validate_box(call, from))
        return;
    gl_extent size = from->region.size;
    format_block from_block = format_block_of(&from->image.format->layout);
    format_block to_block = format_block_of(&to->image.format->layout);
    to->region.size = (gl_extent){
        convert_size(size.width, from_block.width, to_block.width, (int64_t)to->image.width - to->region.x),
        convert_size(size.height, from_block.height, to_block.height, (int64_t)to->image.height - to->region.y),
        size.depth};
    if (validate_box(call, to) && validate_compatible(call, &to->image, &from->image) && !gl_box_is_empty(from->box))
        gl_copy_image(call->ctx, &to->image, to->box, &from->image, from->box);
}

void gl_api_CopyImageSubData(gl_call *call, GLuint srcName, GLenum srcTarget, GLint srcLevel, GLint srcX, GLint srcY,
                             GLint srcZ, GLuint dstName, GLenum dstTarget, GLint dstLevel, GLint dstX, GLint dstY,
                             GLint dstZ, GLsizei width, GLsizei height, GLsizei depth) {
    side from = {srcName, srcTarget, {3, srcLevel, srcX, srcY, srcZ, {width, height, depth}}};
    side to = {dstName, dstTarget, {3, dstLevel, dstX, dstY, dstZ}};
    if (find_image(call, &from) && find_image(call, &to))
        copy_between(call, &to, &from);
}

static bool validate_same_format(gl_call *call, const gl_image *to, const gl_image *from) {
    return to->format == from->format || gl_reject(call, GL_INVALID_OPERATION, "%s is not %s",
                                                   gl_enum_name(from->format->name), gl_enum_name(to->format->name));
}

void gl_api_CopyImageSubDataNV(gl_call *call, GLuint srcName, GLenum srcTarget, GLint srcLevel, GLint srcX, GLint srcY,
                               GLint srcZ, GLuint dstName, GLenum dstTarget, GLint dstLevel, GLint dstX, GLint dstY,
                               GLint dstZ, GLsizei width, GLsizei height, GLsizei depth) {
    side from = {srcName, srcTarget, {3, srcLevel, srcX, srcY, srcZ, {width, height, depth}}};
    side to = {dstName, dstTarget, {3, dstLevel, dstX, dstY, dstZ}};
    if (find_image(call, &from) && find_image(call, &to) && validate_same_format(call, &to.image, &from.image))
        copy_between(call, &to, &from);
}
