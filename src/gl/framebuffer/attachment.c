/* gl/framebuffer/attachment.c: attaching textures and renderbuffers to framebuffer objects (GL 4.6 §9.2.7, §9.2.8). */
#include "gl/context.h"
#include "gl/framebuffer/framebuffer.h"

uint32_t gl_parse_attachment(gl_call *call, GLenum attachment) {
    switch (attachment) {
    case GL_DEPTH_ATTACHMENT:
        return 1u << GL_SLOT_DEPTH;
    case GL_STENCIL_ATTACHMENT:
        return 1u << GL_SLOT_STENCIL;
    case GL_DEPTH_STENCIL_ATTACHMENT:
        return 1u << GL_SLOT_DEPTH | 1u << GL_SLOT_STENCIL;
    default:
        break;
    }
    uint32_t index = attachment - GL_COLOR_ATTACHMENT0;
    if (index < GL_LIMIT_COLOR_ATTACHMENTS)
        return 1u << index;
    if (index <= GL_COLOR_ATTACHMENT31 - GL_COLOR_ATTACHMENT0)
        return gl_reject(call, GL_INVALID_OPERATION, "there are only %d colour attachments",
                         GL_LIMIT_COLOR_ATTACHMENTS);
    return gl_reject_enum(call, "attachment", attachment);
}

static void attach(gl_call *call, gl_framebuffer *framebuffer, GLenum name, gl_attachment attachment) {
    if (gl_framebuffer_is_default(framebuffer)) {
        gl_reject(call, GL_INVALID_OPERATION, "nothing can be attached to the default framebuffer");
        return;
    }
    UTIL_FOR_EACH_BIT(slot, gl_parse_attachment(call, name)) {
        gl_attach(framebuffer, slot, attachment);
        gl_framebuffer_changed(call->ctx, framebuffer);
    }
}

static void attach_renderbuffer(gl_call *call, gl_framebuffer *framebuffer, GLenum attachment, GLenum target,
                                GLuint name) {
    if (!framebuffer)
        return;
    if (target != GL_RENDERBUFFER) {
        gl_reject_enum(call, "renderbuffer target", target);
        return;
    }
    gl_renderbuffer *renderbuffer = name ? gl_named_renderbuffer(call, name) : NULL;
    if (renderbuffer || !name)
        attach(call, framebuffer, attachment, (gl_attachment){.renderbuffer = renderbuffer});
}

typedef enum { BY_TARGET_1D = 1, BY_TARGET_2D, BY_TARGET_3D, BY_LAYER, WHOLE_LEVEL } texture_choice;

typedef struct {
    texture_choice choice;
    GLuint name;
    GLenum target;
    GLint level, layer;
} texture_request;

static bool validate_named_target(gl_call *call, const texture_request *request, gl_attachment *attachment) {
    gl_texture_ref ref;
    ir_texture_target target = gl_parse_texture_target(call->ctx, request->target, &ref);
    if (target == IR_TARGET_COUNT || ref.is_proxy)
        return gl_reject_enum(call, "texture target", request->target);
    /* The specification leaves arrays out, but drivers take them, as their first layer. */
    uint32_t dimensions = gl_targets[target].dimensions - gl_targets[target].is_array;
    bool is_whole_cube = (target == IR_TARGET_CUBE && !ref.is_face) || target == IR_TARGET_CUBE_ARRAY;
    bool fits_command = dimensions == request->choice && !is_whole_cube;
    if (!fits_command || target != attachment->texture->target)
        return gl_reject(call, GL_INVALID_OPERATION, "texture %u cannot be attached as a %s by this command",
                         request->name, gl_enum_name(request->target));
    attachment->face = ref.face;
    return true;
}

static bool validate_layer(gl_call *call, const texture_request *request, gl_attachment *attachment) {
    ir_texture_target target = attachment->texture->target;
    if (gl_target_of_layer(target) == target)
        return gl_reject(call, GL_INVALID_OPERATION, "texture %u has no layers", request->name);
    if (target == IR_TARGET_CUBE) {
        attachment->face = request->layer;
        return gl_validate_index(call, "face", request->layer, GL_CUBE_FACES);
    }
    attachment->layer = request->layer;
    uint32_t limit = target == IR_TARGET_3D ? GL_LIMIT_3D_TEXTURE_SIZE : GL_LIMIT_TEXTURE_LAYERS;
    return gl_validate_index(call, "layer", request->layer, limit);
}

static bool validate_texture(gl_call *call, const texture_request *request, gl_attachment *attachment) {
    gl_texture *texture = gl_find_texture(call->ctx, request->name);
    if (!texture)
        return gl_reject(call, request->choice == WHOLE_LEVEL ? GL_INVALID_VALUE : GL_INVALID_OPERATION,
                         "there is no texture %u", request->name);
    if (texture->target == IR_TARGET_BUFFER)
        return gl_reject(call, GL_INVALID_OPERATION, "texture %u is a buffer texture", request->name);
    *attachment = (gl_attachment){.texture = texture, .level = request->level};
    attachment->layered = request->choice == WHOLE_LEVEL && gl_target_of_layer(texture->target) != texture->target;

    if (request->choice <= BY_TARGET_3D && !validate_named_target(call, request, attachment))
        return false;
    if ((request->choice == BY_TARGET_3D || request->choice == BY_LAYER) && !validate_layer(call, request, attachment))
        return false;
    if (texture->immutable)
        return gl_validate_index(call, "level", request->level, texture->immutable_levels);
    return gl_validate_texture_level(call, texture, request->level);
}

static void attach_texture(gl_call *call, gl_framebuffer *framebuffer, GLenum name, texture_request request) {
    gl_attachment attachment = {0};
    if (framebuffer && (!request.name || validate_texture(call, &request, &attachment)))
        attach(call, framebuffer, name, attachment);
}

void gl_api_FramebufferRenderbuffer(gl_call *call, GLenum target, GLenum attachment, GLenum renderbuffertarget,
                                    GLuint renderbuffer) {
    attach_renderbuffer(call, gl_bound_framebuffer(call, target), attachment, renderbuffertarget, renderbuffer);
}

void gl_api_FramebufferTexture(gl_call *call, GLenum target, GLenum attachment, GLuint texture, GLint level) {
    attach_texture(call, gl_bound_framebuffer(call, target), attachment,
                   (texture_request){WHOLE_LEVEL, texture, GL_NONE, level});
}

void gl_api_FramebufferTextureLayer(gl_call *call, GLenum target, GLenum attachment, GLuint texture, GLint level,
                                    GLint layer) {
    attach_texture(call, gl_bound_framebuffer(call, target), attachment,
                   (texture_request){BY_LAYER, texture, GL_NONE, level, layer});
}

void gl_api_FramebufferTexture1D(gl_call *call, GLenum target, GLenum attachment, GLenum textarget, GLuint texture,
                                 GLint level) {
    attach_texture(call, gl_bound_framebuffer(call, target), attachment,
                   (texture_request){BY_TARGET_1D, texture, textarget, level});
}

void gl_api_FramebufferTexture2D(gl_call *call, GLenum target, GLenum attachment, GLenum textarget, GLuint texture,
                                 GLint level) {
    attach_texture(call, gl_bound_framebuffer(call, target), attachment,
                   (texture_request){BY_TARGET_2D, texture, textarget, level});
}

void gl_api_FramebufferTexture3D(gl_call *call, GLenum target, GLenum attachment, GLenum textarget, GLuint texture,
                                 GLint level, GLint zoffset) {
    attach_texture(call, gl_bound_framebuffer(call, target), attachment,
                   (texture_request){BY_TARGET_3D, texture, textarget, level, zoffset});
}

void gl_api_FramebufferTextureFaceARB(gl_call *call, GLenum target, GLenum attachment, GLuint texture, GLint level,
                                      GLenum face) {
    attach_texture(call, gl_bound_framebuffer(call, target), attachment,
                   (texture_request){BY_TARGET_2D, texture, face, level});
}

void gl_api_NamedFramebufferRenderbuffer(gl_call *call, GLuint framebuffer, GLenum attachment,
                                         GLenum renderbuffertarget, GLuint renderbuffer) {
    attach_renderbuffer(call, gl_named_framebuffer(call, framebuffer, GL_FRAMEBUFFER), attachment, renderbuffertarget,
                        renderbuffer);
}

void gl_api_NamedFramebufferTexture(gl_call *call, GLuint framebuffer, GLenum attachment, GLuint texture, GLint level) {
    attach_texture(call, gl_named_framebuffer(call, framebuffer, GL_FRAMEBUFFER), attachment,
                   (texture_request){WHOLE_LEVEL, texture, GL_NONE, level});
}

void gl_api_NamedFramebufferTextureLayer(gl_call *call, GLuint framebuffer, GLenum attachment, GLuint texture,
                                         GLint level, GLint layer) {
    attach_texture(call, gl_named_framebuffer(call, framebuffer, GL_FRAMEBUFFER), attachment,
                   (texture_request){BY_LAYER, texture, GL_NONE, level, layer});
}

void gl_api_NamedFramebufferRenderbufferEXT(gl_call *call, GLuint framebuffer, GLenum attachment,
                                            GLenum renderbuffertarget, GLuint renderbuffer) {
    attach_renderbuffer(call, gl_named_framebuffer_ext(call, framebuffer, GL_FRAMEBUFFER), attachment,
                        renderbuffertarget, renderbuffer);
}

void gl_api_NamedFramebufferTextureEXT(gl_call *call, GLuint framebuffer, GLenum attachment, GLuint texture,
                                       GLint level) {
    attach_texture(call, gl_named_framebuffer_ext(call, framebuffer, GL_FRAMEBUFFER), attachment,
                   (texture_request){WHOLE_LEVEL, texture, GL_NONE, level});
}

void gl_api_NamedFramebufferTextureLayerEXT(gl_call *call, GLuint framebuffer, GLenum attachment, GLuint texture,
                                            GLint level, GLint layer) {
    attach_texture(call, gl_named_framebuffer_ext(call, framebuffer, GL_FRAMEBUFFER), attachment,
                   (texture_request){BY_LAYER, texture, GL_NONE, level, layer});
}

void gl_api_NamedFramebufferTexture1DEXT(gl_call *call, GLuint framebuffer, GLenum attachment, GLenum textarget,
                                         GLuint texture, GLint level) {
    attach_texture(call, gl_named_framebuffer_ext(call, framebuffer, GL_FRAMEBUFFER), attachment,
                   (texture_request){BY_TARGET_1D, texture, textarget, level});
}

void gl_api_NamedFramebufferTexture2DEXT(gl_call *call, GLuint framebuffer, GLenum attachment, GLenum textarget,
                                         GLuint texture, GLint level) {
    attach_texture(call, gl_named_framebuffer_ext(call, framebuffer, GL_FRAMEBUFFER), attachment,
                   (texture_request){BY_TARGET_2D, texture, textarget, level});
}

void gl_api_NamedFramebufferTexture3DEXT(gl_call *call, GLuint framebuffer, GLenum attachment, GLenum textarget,
                                         GLuint texture, GLint level, GLint zoffset) {
    attach_texture(call, gl_named_framebuffer_ext(call, framebuffer, GL_FRAMEBUFFER), attachment,
                   (texture_request){BY_TARGET_3D, texture, textarget, level, zoffset});
}

void gl_api_NamedFramebufferTextureFaceEXT(gl_call *call, GLuint framebuffer, GLenum attachment, GLuint texture,
                                           GLint level, GLenum face) {
    attach_texture(call, gl_named_framebuffer_ext(call, framebuffer, GL_FRAMEBUFFER), attachment,
                   (texture_request){BY_TARGET_2D, texture, face, level});
}
