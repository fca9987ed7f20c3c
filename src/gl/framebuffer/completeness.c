/* gl/framebuffer/completeness.c: whether a framebuffer can be used, and if not, why (GL 4.6 §9.4). */
#include "gl/context.h"
#include "gl/framebuffer/drawable.h"
#include "gl/pixel/internal_format.h"

typedef struct {
    GLenum status;
    const char *reason;
    gl_slot slot; /* GL_SLOT_COUNT if no one attachment is at fault */
    gl_framebuffer_shape shape;
} verdict;

static verdict incomplete(GLenum status, gl_slot slot, const char *reason) {
    return (verdict){status, reason, slot};
}

static bool is_attached(const gl_attachment *attachment) {
    return attachment->texture || attachment->renderbuffer;
}

/* NULL if the attachment is complete. */
static const char *find_attachment_fault(const gl_context *ctx, gl_slot slot, const gl_image *image) {
    if (!image->format || gl_image_is_empty(image))
        return "has no pixels at the attached level and layer";
    if (slot == GL_SLOT_DEPTH)
        return format_has_depth(image->format) ? NULL : "has no depth";
    if (slot == GL_SLOT_STENCIL)
        return format_has_stencil(image->format) ? NULL : "has no stencil";
    if (!format_has_color(image->format) || !gl_can_render(ctx, image->format))
        return "is not of a colour format that can be rendered to";
    return NULL;
}

static verdict judge_empty(const gl_framebuffer *framebuffer) {
    gl_framebuffer_shape shape = framebuffer->shape_if_empty;
    if (!shape.width || !shape.height)
        return incomplete(GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT, GL_SLOT_COUNT, "has nothing attached");
    shape.samples = gl_round_samples(shape.samples);
    return (verdict){.status = GL_FRAMEBUFFER_COMPLETE, .shape = shape};
}

static bool splits_depth_and_stencil(const gl_framebuffer *framebuffer) {
    const gl_attachment *depth = &framebuffer->attachments[GL_SLOT_DEPTH];
    const gl_attachment *stencil = &framebuffer->attachments[GL_SLOT_STENCIL];
    return is_attached(depth) && is_attached(stencil) &&
           (depth->texture != stencil->texture || depth->renderbuffer != stencil->renderbuffer);
}

static verdict judge_attachments(const gl_context *ctx, const gl_framebuffer *framebuffer) {
    const gl_attachment *first = NULL;
    gl_image common = {0};
    for (gl_slot slot = 0; slot < GL_SLOT_COUNT; slot++) {
        const gl_attachment *attachment = &framebuffer->attachments[slot];
        if (!is_attached(attachment))
            continue;
        gl_image image = gl_attachment_image(attachment);
        if (image.format && image.format->name == GL_RGB9_E5 && !gl_is_es(ctx))
            return incomplete(GL_FRAMEBUFFER_UNSUPPORTED, slot, "has a shared exponent, which cannot be rendered to");
        const char *fault = find_attachment_fault(ctx, slot, &image);
        if (fault)
            return incomplete(GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT, slot, fault);
        if (!first) {
            first = attachment;
            common = image;
        }
        if (image.samples != common.samples || image.fixed_sample_locations != common.fixed_sample_locations)
            return incomplete(GL_FRAMEBUFFER_INCOMPLETE_MULTISAMPLE, slot, "is not sampled like the others");
        bool mixes_targets = slot < GL_SLOT_DEPTH && first->layered && attachment->layered &&
                             attachment->texture->target != first->texture->target;
        if (attachment->layered != first->layered || mixes_targets)
            return incomplete(GL_FRAMEBUFFER_INCOMPLETE_LAYER_TARGETS, slot, "is not layered like the others");
        common.width = UTIL_MIN(common.width, image.width);
        common.height = UTIL_MIN(common.height, image.height);
        common.slices = UTIL_MIN(common.slices, image.slices);
    }
    if (!first)
        return judge_empty(framebuffer);
    if (gl_is_es(ctx) && splits_depth_and_stencil(framebuffer))
        return incomplete(GL_FRAMEBUFFER_UNSUPPORTED, GL_SLOT_STENCIL, "is not the depth attachment's image");
    gl_framebuffer_shape shape = {common.width, common.height, first->layered ? common.slices : 0, common.samples};
    return (verdict){.status = GL_FRAMEBUFFER_COMPLETE, .shape = shape};
}

static verdict judge(gl_context *ctx, gl_framebuffer *framebuffer) {
    if (!gl_framebuffer_is_default(framebuffer))
        return judge_attachments(ctx, framebuffer);
    if (!framebuffer->drawable)
        return incomplete(GL_FRAMEBUFFER_UNDEFINED, GL_SLOT_COUNT, "does not exist, as the context has no surface");
    gl_follow_drawable(ctx, framebuffer);
    return (verdict){.status = GL_FRAMEBUFFER_COMPLETE, .shape = framebuffer->drawable_shape};
}

GLenum gl_framebuffer_status(gl_context *ctx, gl_framebuffer *framebuffer, gl_framebuffer_shape *shape) {
    verdict found = judge(ctx, framebuffer);
    *shape = found.shape;
    return found.status;
}

static GLenum attachment_name(gl_slot slot) {
    if (slot < GL_SLOT_DEPTH)
        return GL_COLOR_ATTACHMENT0 + slot;
    return slot == GL_SLOT_DEPTH ? GL_DEPTH_ATTACHMENT : GL_STENCIL_ATTACHMENT;
}

bool gl_validate_framebuffer(gl_call *call, gl_framebuffer *framebuffer, gl_framebuffer_shape *shape) {
    verdict found = judge(call->ctx, framebuffer);
    *shape = found.shape;
    if (found.status == GL_FRAMEBUFFER_COMPLETE)
        return true;
    const char *culprit = found.slot == GL_SLOT_COUNT ? "it" : gl_enum_name(attachment_name(found.slot));
    return gl_reject(call, GL_INVALID_FRAMEBUFFER_OPERATION, "framebuffer %u is incomplete: %s %s",
                     framebuffer->object.name, culprit, found.reason);
}

static GLenum check_status(gl_call *call, gl_framebuffer *framebuffer) {
    gl_framebuffer_shape shape;
    return framebuffer ? gl_framebuffer_status(call->ctx, framebuffer, &shape) : 0;
}

GLenum gl_api_CheckFramebufferStatus(gl_call *call, GLenum target) {
    return check_status(call, gl_bound_framebuffer(call, target));
}

GLenum gl_api_CheckNamedFramebufferStatus(gl_call *call, GLuint framebuffer, GLenum target) {
    return check_status(call, gl_named_framebuffer(call, framebuffer, target));
}

GLenum gl_api_CheckNamedFramebufferStatusEXT(gl_call *call, GLuint framebuffer, GLenum target) {
    return check_status(call, gl_named_framebuffer_ext(call, framebuffer, target));
}
