/* gl/framebuffer/query.c: the parameters of framebuffers and of their attachments (GL 4.6 §9.2.1, §9.2.3). */
#include "gl/context.h"
#include "gl/framebuffer/drawable.h"
#include "gl/pixel/internal_format.h"

enum { COMPONENT_RED, COMPONENT_DEPTH = 4, COMPONENT_STENCIL };

GLint gl_attachment_bits(const gl_image *image, uint32_t component) {
    if (!image->format)
        return 0;
    if (component >= COMPONENT_DEPTH)
        return (GLint)format_component_bits(image->format,
                                            component == COMPONENT_DEPTH ? FORMAT_DEPTH : FORMAT_STENCIL);
    if (component == COMPONENT_RED && format_has_color(image->format) && image->format->base != GL_ALPHA)
        return image->format->layout.bits[0];
    return (GLint)format_component_bits(image->format, component);
}

static uint32_t parse_default_attachment(gl_call *call, const gl_framebuffer *framebuffer, GLenum attachment) {
    if (attachment == GL_DEPTH || attachment == GL_STENCIL)
        return 1u << (attachment == GL_DEPTH ? GL_SLOT_DEPTH : GL_SLOT_STENCIL);
    if (attachment == GL_BACK)
        return gl_drawable_slots(framebuffer->drawable) & GL_SLOTS_BACK ? 1u << GL_SLOT_BACK_LEFT
                                                                        : 1u << GL_SLOT_FRONT_LEFT;
    if (attachment >= GL_FRONT_LEFT && attachment <= GL_BACK_RIGHT && !gl_is_es(call->ctx))
        return 1u << (attachment - GL_FRONT_LEFT);
    if (attachment - GL_AUX0 < GL_LIMIT_AUX_BUFFERS && gl_is_compatibility(call->ctx))
        return 1u << (GL_SLOT_AUX + attachment - GL_AUX0);
    return gl_reject_enum(call, "buffer of the default framebuffer", attachment);
}

static bool get_texture_parameter(const gl_attachment *attachment, GLenum name, GLint *out) {
    bool is_face = attachment->texture->target == IR_TARGET_CUBE && !attachment->layered;
    switch (name) {
    case GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL:
        *out = (GLint)attachment->level;
        return true;
    case GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE:
        *out = is_face ? (GLint)(GL_TEXTURE_CUBE_MAP_POSITIVE_X + attachment->face) : 0;
        return true;
    case GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER:
        *out = (GLint)attachment->layer;
        return true;
    case GL_FRAMEBUFFER_ATTACHMENT_LAYERED:
        *out = attachment->layered;
        return true;
    default:
        return false;
    }
}

static bool get_image_parameter(const gl_image *image, gl_slot slot, GLenum name, GLint *out) {
    const format_layout *layout = image->format ? &image->format->layout : NULL;
    if (name >= GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE && name <= GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE)
        *out = gl_attachment_bits(image, name - GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE);
    else if (name == GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING)
        *out = layout && layout->encoding == FORMAT_SRGB ? GL_SRGB : GL_LINEAR;
    else if (name == GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE && !layout)
        *out = GL_NONE;
    else if (name == GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE)
        *out = (GLint)gl_component_type(slot == GL_SLOT_STENCIL ? &format_stencil_layout : layout);
    else
        return false;
    return true;
}

static GLenum object_type(const gl_framebuffer *framebuffer, const gl_attachment *attachment) {
    if (attachment->texture)
        return GL_TEXTURE;
    if (!attachment->renderbuffer)
        return GL_NONE;
    return gl_framebuffer_is_default(framebuffer) ? GL_FRAMEBUFFER_DEFAULT : GL_RENDERBUFFER;
}

static bool validate_depth_stencil_query(gl_call *call, const gl_framebuffer *framebuffer, GLenum name) {
    const gl_attachment *depth = &framebuffer->attachments[GL_SLOT_DEPTH];
    const gl_attachment *stencil = &framebuffer->attachments[GL_SLOT_STENCIL];
    if (depth->texture != stencil->texture || depth->renderbuffer != stencil->renderbuffer)
        return gl_reject(call, GL_INVALID_OPERATION, "different objects are attached for depth and for stencil");
    if (name == GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE)
        return gl_reject(call, GL_INVALID_OPERATION, "depth and stencil do not have one component type");
    return true;
}

static void get_attachment_parameter(gl_call *call, gl_framebuffer *framebuffer, GLenum point, GLenum name,
                                     GLint *out) {
    if (!framebuffer)
        return;
    bool is_default = gl_framebuffer_is_default(framebuffer);
    uint32_t slots = is_default ? parse_default_attachment(call, framebuffer, point) : gl_parse_attachment(call, point);
    if (!slots || (point == GL_DEPTH_STENCIL_ATTACHMENT && !validate_depth_stencil_query(call, framebuffer, name)))
        return;
    gl_slot slot = __builtin_ctz(slots);
    gl_image image = gl_framebuffer_image(call, framebuffer, slot);
    const gl_attachment *attachment = &framebuffer->attachments[slot];
    GLenum type = object_type(framebuffer, attachment);

    if (name == GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE)
        *out = (GLint)type;
    else if (name == GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME && type != GL_FRAMEBUFFER_DEFAULT)
        *out = (GLint)(gl_object_name(attachment->texture) | gl_object_name(attachment->renderbuffer));
    else if (type == GL_NONE)
        gl_reject(call, GL_INVALID_OPERATION, "nothing is attached to %s", gl_enum_name(point));
    else if (!get_image_parameter(&image, slot, name, out) &&
             !(type == GL_TEXTURE && get_texture_parameter(attachment, name, out)))
        gl_reject_enum(call, "parameter of this attachment", name);
}

/* NULL if `name` is not one of the numbers that shape a framebuffer with no attachments. */
static uint32_t *find_default_size(gl_framebuffer *framebuffer, GLenum name, uint32_t *limit) {
    gl_framebuffer_shape *shape = &framebuffer->shape_if_empty;
    switch (name) {
    case GL_FRAMEBUFFER_DEFAULT_WIDTH:
        *limit = RASTER_MAX_SIZE;
        return &shape->width;
    case GL_FRAMEBUFFER_DEFAULT_HEIGHT:
        *limit = RASTER_MAX_SIZE;
        return &shape->height;
    case GL_FRAMEBUFFER_DEFAULT_LAYERS:
        *limit = GL_LIMIT_TEXTURE_LAYERS;
        return &shape->layers;
    case GL_FRAMEBUFFER_DEFAULT_SAMPLES:
        *limit = GL_LIMIT_SAMPLES;
        return &shape->samples;
    default:
        return NULL;
    }
}

static bool validate_not_default(gl_call *call, const gl_framebuffer *framebuffer, GLenum name) {
    return !gl_framebuffer_is_default(framebuffer) ||
           gl_reject(call, GL_INVALID_OPERATION, "the default framebuffer has no %s", gl_enum_name(name));
}

static void set_parameter(gl_call *call, gl_framebuffer *framebuffer, GLenum name, GLint value) {
    if (!framebuffer)
        return;
    uint32_t limit = 0;
    uint32_t *size = find_default_size(framebuffer, name, &limit);
    if (!size && name != GL_FRAMEBUFFER_DEFAULT_FIXED_SAMPLE_LOCATIONS) {
        gl_reject_enum(call, "framebuffer parameter", name);
        return;
    }
    if (!validate_not_default(call, framebuffer, name))
        return;
    if (!size)
        framebuffer->fixed_sample_locations_if_empty = value;
    else if (gl_validate_index(call, gl_enum_name(name), value, limit + 1))
        *size = value;
    gl_framebuffer_changed(call->ctx, framebuffer);
}

static bool get_read_format(gl_call *call, gl_framebuffer *framebuffer, GLenum name, GLint *out) {
    gl_framebuffer_shape shape;
    bool is_complete = gl_framebuffer_status(call->ctx, framebuffer, &shape) == GL_FRAMEBUFFER_COMPLETE;
    const format_info *format = is_complete ? gl_read_buffer_image(call, framebuffer).format : NULL;
    if (!format)
        return gl_reject(call, GL_INVALID_OPERATION, "framebuffer %u has no colour buffer that can be read",
                         framebuffer->object.name);
    GLenum pixel_format, type;
    gl_natural_pixel_format(format, &pixel_format, &type);
    *out = (GLint)(name == GL_IMPLEMENTATION_COLOR_READ_FORMAT ? pixel_format : type);
    return true;
}

/* GL 4.6 table 23.73: the state that depends on the framebuffer. */
static bool get_dependent_value(gl_call *call, gl_framebuffer *framebuffer, GLenum name, GLint *out) {
    gl_framebuffer_shape shape;
    gl_framebuffer_status(call->ctx, framebuffer, &shape);
    uint32_t slots = gl_drawable_slots(framebuffer->drawable);
    switch (name) {
    case GL_SAMPLES:
        *out = (GLint)shape.samples;
        return true;
    case GL_SAMPLE_BUFFERS:
        *out = shape.samples != 0;
        return true;
    case GL_DOUBLEBUFFER:
        *out = (slots & GL_SLOTS_BACK) != 0;
        return true;
    case GL_STEREO:
        *out = (slots & GL_SLOTS_RIGHT) != 0;
        return true;
    case GL_IMPLEMENTATION_COLOR_READ_FORMAT:
    case GL_IMPLEMENTATION_COLOR_READ_TYPE:
        return get_read_format(call, framebuffer, name, out);
    default:
        return gl_reject_enum(call, "framebuffer parameter", name);
    }
}

static void get_parameter(gl_call *call, gl_framebuffer *framebuffer, GLenum name, GLint *out) {
    if (!framebuffer)
        return;
    uint32_t limit;
    const uint32_t *size = find_default_size(framebuffer, name, &limit);
    bool is_dependent = !size && name != GL_FRAMEBUFFER_DEFAULT_FIXED_SAMPLE_LOCATIONS;
    if (is_dependent && gl_is_es(call->ctx))
        gl_reject_enum(call, "framebuffer parameter", name);
    else if (is_dependent)
        get_dependent_value(call, framebuffer, name, out);
    else if (validate_not_default(call, framebuffer, name))
        *out = size ? (GLint)*size : framebuffer->fixed_sample_locations_if_empty;
}

void gl_api_GetFramebufferParameterivEXT(gl_call *call, GLuint framebuffer, GLenum pname, GLint *params) {
    GLenum target = pname == GL_READ_BUFFER ? GL_READ_FRAMEBUFFER : GL_DRAW_FRAMEBUFFER;
    const gl_framebuffer *object = gl_named_framebuffer_ext(call, framebuffer, target);
    if (!object)
        return;
    uint32_t index = pname == GL_DRAW_BUFFER ? 0 : pname - GL_DRAW_BUFFER0;
    if (pname == GL_READ_BUFFER)
        *params = (GLint)object->read_buffer;
    else if (index < GL_LIMIT_DRAW_BUFFERS)
        *params = (GLint)object->draw_buffers[index];
    else
        gl_reject_enum(call, "framebuffer parameter", pname);
}

void gl_api_GetMultisamplefv(gl_call *call, GLenum pname, GLuint index, GLfloat *val) {
    gl_framebuffer_shape shape;
    gl_framebuffer_status(call->ctx, call->ctx->framebuffer.draw, &shape);
    if (pname != GL_SAMPLE_POSITION)
        gl_reject_enum(call, "multisample parameter", pname);
    else if (gl_validate_index(call, "sample", index, shape.samples))
        raster_sample_position(shape.samples, index, val);
}

void gl_api_FramebufferParameteri(gl_call *call, GLenum target, GLenum pname, GLint param) {
    set_parameter(call, gl_bound_framebuffer(call, target), pname, param);
}

void gl_api_GetFramebufferParameteriv(gl_call *call, GLenum target, GLenum pname, GLint *params) {
    get_parameter(call, gl_bound_framebuffer(call, target), pname, params);
}

void gl_api_GetFramebufferAttachmentParameteriv(gl_call *call, GLenum target, GLenum attachment, GLenum pname,
                                                GLint *params) {
    get_attachment_parameter(call, gl_bound_framebuffer(call, target), attachment, pname, params);
}

void gl_api_NamedFramebufferParameteri(gl_call *call, GLuint framebuffer, GLenum pname, GLint param) {
    set_parameter(call, gl_named_framebuffer(call, framebuffer, GL_FRAMEBUFFER), pname, param);
}

void gl_api_GetNamedFramebufferParameteriv(gl_call *call, GLuint framebuffer, GLenum pname, GLint *params) {
    get_parameter(call, gl_named_framebuffer(call, framebuffer, GL_FRAMEBUFFER), pname, params);
}

void gl_api_GetNamedFramebufferAttachmentParameteriv(gl_call *call, GLuint framebuffer, GLenum attachment, GLenum pname,
                                                     GLint *params) {
    get_attachment_parameter(call, gl_named_framebuffer(call, framebuffer, GL_FRAMEBUFFER), attachment, pname, params);
}

void gl_api_NamedFramebufferParameteriEXT(gl_call *call, GLuint framebuffer, GLenum pname, GLint param) {
    set_parameter(call, gl_named_framebuffer_ext(call, framebuffer, GL_FRAMEBUFFER), pname, param);
}

void gl_api_GetNamedFramebufferParameterivEXT(gl_call *call, GLuint framebuffer, GLenum pname, GLint *params) {
    get_parameter(call, gl_named_framebuffer_ext(call, framebuffer, GL_FRAMEBUFFER), pname, params);
}

void gl_api_GetNamedFramebufferAttachmentParameterivEXT(gl_call *call, GLuint framebuffer, GLenum attachment,
                                                        GLenum pname, GLint *params) {
    get_attachment_parameter(call, gl_named_framebuffer_ext(call, framebuffer, GL_FRAMEBUFFER), attachment, pname,
                             params);
}

static bool get_dependent(gl_call *call, const gl_state_row *row, uint32_t index, gl_state_value *value) {
    const gl_framebuffer_state *state = &call->ctx->framebuffer;
    return get_dependent_value(call, row->argument == GL_READ_FRAMEBUFFER ? state->read : state->draw, row->name,
                               value->i);
}

static bool get_draw_buffer(gl_call *call, const gl_state_row *row, uint32_t index, gl_state_value *value) {
    value->u[0] = call->ctx->framebuffer.draw->draw_buffers[row->argument];
    return true;
}

static bool get_read_buffer(gl_call *call, const gl_state_row *row, uint32_t index, gl_state_value *value) {
    value->u[0] = call->ctx->framebuffer.read->read_buffer;
    return true;
}

static gl_image first_color_image(gl_call *call) {
    gl_framebuffer *framebuffer = call->ctx->framebuffer.draw;
    uint32_t slots = gl_buffer_slots(call->ctx, framebuffer, framebuffer->draw_buffers[0]);
    if (!slots && !framebuffer->drawable)
        return (gl_image){0};
    return gl_framebuffer_image(call, framebuffer, slots ? __builtin_ctz(slots) : GL_SLOT_FRONT_LEFT);
}

static bool get_bits(gl_call *call, const gl_state_row *row, uint32_t index, gl_state_value *value) {
    gl_slot slot = row->argument == COMPONENT_DEPTH ? GL_SLOT_DEPTH : GL_SLOT_STENCIL;
    gl_image image = row->argument < COMPONENT_DEPTH ? first_color_image(call)
                                                     : gl_framebuffer_image(call, call->ctx->framebuffer.draw, slot);
    value->i[0] = gl_attachment_bits(&image, row->argument);
    return true;
}

static bool has_integer_buffer(const gl_framebuffer *framebuffer) {
    for (gl_slot slot = 0; slot < GL_SLOT_DEPTH; slot++) {
        const format_info *format = gl_attachment_image(&framebuffer->attachments[slot]).format;
        if (format && format_is_integer(&format->layout))
            return true;
    }
    return false;
}

/* What the extensions for kinds of colour buffer let the application ask. */
static bool get_color_kind(gl_call *call, const gl_state_row *row, uint32_t index, gl_state_value *value) {
    gl_image image = first_color_image(call);
    format_layout layout = image.format ? image.format->layout : (format_layout){0};
    if (row->name == GL_FRAMEBUFFER_SRGB_CAPABLE_EXT)
        value->i[0] = layout.encoding == FORMAT_SRGB;
    else if (row->name == GL_RGBA_INTEGER_MODE_EXT)
        value->i[0] = has_integer_buffer(call->ctx->framebuffer.draw);
    else if (row->name == GL_RGBA_FLOAT_MODE_ARB)
        value->i[0] = layout.encoding == FORMAT_FLOAT;
    bool is_signed = layout.encoding == FORMAT_SNORM || layout.encoding == FORMAT_SINT ||
                     (layout.encoding == FORMAT_FLOAT && layout.bits[0] >= 16);
    for (int c = 0; c < 4 && row->name == GL_RGBA_SIGNED_COMPONENTS_EXT; c++)
        value->i[c] = is_signed && layout.swizzle[c] <= FORMAT_W;
    return true;
}

static bool get_if_drawable(gl_call *call, const gl_state_row *row, uint32_t index, gl_state_value *value) {
    value->i[0] = call->ctx->framebuffer.draw->drawable ? (int32_t)row->argument : 0;
    return true;
}

#define DRAW_BUFFER_ROW(i) \
    { GL_DRAW_BUFFER0 + (i), GL_IN_ALL, GL_COMPUTED(ENUM, 1, get_draw_buffer), .argument = (i) }
#define BITS_ROW(name, i) \
    { name, GL_IN_ALL, GL_COMPUTED(INT, 1, get_bits), .argument = (i) }

const gl_state_row gl_framebuffer_state_rows[] = {
    {GL_DRAW_FRAMEBUFFER_BINDING, GL_IN_ALL, GL_FIELD(NAME, 1, framebuffer.draw)},
    {GL_READ_FRAMEBUFFER_BINDING, GL_IN_ALL, GL_FIELD(NAME, 1, framebuffer.read)},
    {GL_RENDERBUFFER_BINDING, GL_IN_ALL, GL_FIELD(NAME, 1, framebuffer.renderbuffer)},
    {GL_READ_BUFFER, GL_IN_ALL, GL_COMPUTED(ENUM, 1, get_read_buffer)},
    {GL_DRAW_BUFFER, GL_IN_DESKTOP, GL_COMPUTED(ENUM, 1, get_draw_buffer)},
    DRAW_BUFFER_ROW(0),
    DRAW_BUFFER_ROW(1),
    DRAW_BUFFER_ROW(2),
    DRAW_BUFFER_ROW(3),
    DRAW_BUFFER_ROW(4),
    DRAW_BUFFER_ROW(5),
    DRAW_BUFFER_ROW(6),
    DRAW_BUFFER_ROW(7),

    BITS_ROW(GL_RED_BITS, 0),
    BITS_ROW(GL_GREEN_BITS, 1),
    BITS_ROW(GL_BLUE_BITS, 2),
    BITS_ROW(GL_ALPHA_BITS, 3),
    BITS_ROW(GL_DEPTH_BITS, COMPONENT_DEPTH),
    BITS_ROW(GL_STENCIL_BITS, COMPONENT_STENCIL),
    {GL_SAMPLES, GL_IN_ALL, GL_COMPUTED(INT, 1, get_dependent)},
    {GL_SAMPLE_BUFFERS, GL_IN_ALL, GL_COMPUTED(INT, 1, get_dependent)},
    {GL_DOUBLEBUFFER, GL_IN_DESKTOP, GL_COMPUTED(INT, 1, get_dependent)},
    {GL_STEREO, GL_IN_DESKTOP, GL_COMPUTED(INT, 1, get_dependent)},
    {GL_IMPLEMENTATION_COLOR_READ_FORMAT, GL_IN_ALL, GL_COMPUTED(ENUM, 1, get_dependent),
     .argument = GL_READ_FRAMEBUFFER},
    {GL_IMPLEMENTATION_COLOR_READ_TYPE, GL_IN_ALL, GL_COMPUTED(ENUM, 1, get_dependent),
     .argument = GL_READ_FRAMEBUFFER},
    {GL_FRAMEBUFFER_SRGB_CAPABLE_EXT, GL_IN_DESKTOP, GL_COMPUTED(INT, 1, get_color_kind)},
    {GL_RGBA_INTEGER_MODE_EXT, GL_IN_DESKTOP, GL_COMPUTED(INT, 1, get_color_kind)},
    {GL_RGBA_FLOAT_MODE_ARB, GL_IN_DESKTOP, GL_COMPUTED(INT, 1, get_color_kind)},
    {GL_RGBA_SIGNED_COMPONENTS_EXT, GL_IN_DESKTOP, GL_COMPUTED(INT, 4, get_color_kind)},
    {GL_AUX_BUFFERS, GL_IN_DESKTOP, GL_COMPUTED(INT, 1, get_if_drawable), .argument = GL_LIMIT_AUX_BUFFERS},
    {GL_ACCUM_CLEAR_VALUE, GL_IN_COMPATIBILITY, GL_FIELD(NORMALIZED, 4, framebuffer.accumulation_clear)},
    {GL_RGBA_MODE, GL_IN_COMPATIBILITY, GL_STATE_CONSTANT(INT, 1)},
    {GL_INDEX_MODE, GL_IN_COMPATIBILITY, GL_STATE_CONSTANT(INT, 0)},
    {GL_INDEX_BITS, GL_IN_COMPATIBILITY, GL_STATE_CONSTANT(INT, 0)},
    {GL_ACCUM_RED_BITS, GL_IN_COMPATIBILITY, GL_COMPUTED(INT, 1, get_if_drawable), .argument = 16},
    {GL_ACCUM_GREEN_BITS, GL_IN_COMPATIBILITY, GL_COMPUTED(INT, 1, get_if_drawable), .argument = 16},
    {GL_ACCUM_BLUE_BITS, GL_IN_COMPATIBILITY, GL_COMPUTED(INT, 1, get_if_drawable), .argument = 16},
    {GL_ACCUM_ALPHA_BITS, GL_IN_COMPATIBILITY, GL_COMPUTED(INT, 1, get_if_drawable), .argument = 16},

    {GL_MAX_DRAW_BUFFERS, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_DRAW_BUFFERS)},
    {GL_MAX_COLOR_ATTACHMENTS, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_COLOR_ATTACHMENTS)},
    {GL_MAX_RENDERBUFFER_SIZE, GL_IN_ALL, GL_STATE_CONSTANT(INT, RASTER_MAX_SIZE)},
    {GL_MAX_SAMPLES, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_SAMPLES)},
    {GL_MAX_FRAMEBUFFER_WIDTH, GL_IN_ALL, GL_STATE_CONSTANT(INT, RASTER_MAX_SIZE)},
    {GL_MAX_FRAMEBUFFER_HEIGHT, GL_IN_ALL, GL_STATE_CONSTANT(INT, RASTER_MAX_SIZE)},
    {GL_MAX_FRAMEBUFFER_LAYERS, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_TEXTURE_LAYERS)},
    {GL_MAX_FRAMEBUFFER_SAMPLES, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_SAMPLES)},
    GL_STATE_END,
};
