/* gl/texture/storage.c: storage that is given whole: immutable, multisample, a view of another's, or a buffer. */
#include "gl/context.h"
#include "gl/pixel/internal_format.h"
#include "gl/texture/handle.h"
#include "gl/texture/levels.h"
#include "gl/texture/region.h"

static bool validate_not_empty(gl_call *call, gl_extent size) {
    return (size.width > 0 && size.height > 0 && size.depth > 0) ||
           gl_reject(call, GL_INVALID_VALUE, "size %d x %d x %d is less than 1", size.width, size.height, size.depth);
}

bool gl_validate_can_become_immutable(gl_call *call, gl_texture_ref ref) {
    if (!ref.is_proxy && ref.texture->object.name == 0)
        return gl_reject(call, GL_INVALID_OPERATION, "the default texture cannot have immutable storage");
    return gl_validate_mutable(call, ref);
}

void gl_make_immutable(gl_context *ctx, gl_texture *texture, const gl_image *base, uint32_t levels) {
    gl_define_all_levels(ctx, texture, base, levels);
    texture->immutable = true;
    texture->immutable_levels = texture->storage_levels = levels;
    texture->view_layers = texture->target == IR_TARGET_3D ? 1 : base->slices * gl_target_faces(texture->target);
}

static void allocate_immutable(gl_call *call, gl_texture_ref ref, gl_image base, uint32_t levels) {
    if (!gl_validate_level_shape(call, ref, -1, &base))
        return;
    ir_texture_target target = ref.texture->target;
    gl_chain_shape chain = {levels, base.slices * gl_target_faces(target), target == IR_TARGET_3D};
    if (ref.is_proxy)
        gl_define_all_levels(call->ctx, ref.texture, &base, levels);
    else if (gl_image_allocate(&base, chain))
        gl_make_immutable(call->ctx, ref.texture, &base, levels);
    else
        gl_reject_memory(call);
    gl_image_release(&base);
}

static uint32_t storage_targets(uint32_t dimensions) {
    uint32_t targets = gl_image_targets((gl_texture_ref){.is_proxy = true}, dimensions);
    return (targets & ~GL_TARGETS_FACES) | GL_TARGETS_PROXIES;
}

/* GL 4.6 §8.19. */
void gl_allocate_texture(gl_call *call, gl_texture_ref ref, uint32_t dimensions, GLsizei levels, GLenum internal_format,
                         gl_extent size) {
    if (!gl_validate_texture_target(call, ref, storage_targets(dimensions)))
        return;
    ir_texture_target target = ref.texture->target;
    const format_info *format = gl_find_sized_format(call->ctx, internal_format);
    if (!format) {
        gl_reject_enum(call, "sized internal format", internal_format);
        return;
    }
    if (!validate_not_empty(call, size) || !gl_validate_target_takes_format(call, target, format))
        return;
    gl_image base = gl_image_of_extent(target, format, internal_format, size);
    uint32_t most = gl_count_levels(target, &base);
    if (levels < 1 || (uint32_t)levels > most)
        gl_reject(call, levels < 1 ? GL_INVALID_VALUE : GL_INVALID_OPERATION,
                  "%d levels were asked for, and this size has from 1 to %u", levels, most);
    else if (gl_validate_can_become_immutable(call, ref))
        allocate_immutable(call, ref, base, levels);
}

static bool validate_multisample(gl_call *call, gl_texture_ref ref, const gl_multisample_storage *storage) {
    uint32_t target = storage->dimensions == 2 ? GL_TARGET_BIT(2D_MULTISAMPLE) : GL_TARGET_BIT(2D_MULTISAMPLE_ARRAY);
    if (!gl_validate_texture_target(call, ref, target | GL_TARGETS_PROXIES))
        return false;
    if (storage->samples < 1)
        return gl_reject(call, GL_INVALID_VALUE, "%d samples are fewer than 1", storage->samples);
    if (!gl_choose_renderable_format(call->ctx, storage->internal_format) ||
        (storage->immutable && !gl_find_sized_format(call->ctx, storage->internal_format)))
        return gl_reject_enum(call, "renderable format", storage->internal_format);
    if (!ref.is_proxy && !gl_validate_samples(call, storage->samples))
        return false;
    if (storage->immutable)
        return validate_not_empty(call, storage->size) && gl_validate_can_become_immutable(call, ref);
    return gl_validate_extent(call, storage->size) && gl_validate_mutable(call, ref);
}

/* GL 4.6 §8.8. */
void gl_allocate_multisample_texture(gl_call *call, gl_texture_ref ref, const gl_multisample_storage *storage) {
    if (!validate_multisample(call, ref, storage))
        return;
    const format_info *format = gl_choose_renderable_format(call->ctx, storage->internal_format);
    gl_image shape = gl_image_of_extent(ref.texture->target, format, storage->internal_format, storage->size);
    shape.samples = gl_round_samples(storage->samples);
    shape.fixed_sample_locations = storage->fixed_sample_locations;
    if (storage->samples > GL_LIMIT_SAMPLES) /* only a proxy gets this far with so many */
        gl_define_all_levels(call->ctx, ref.texture, &shape, 0);
    else if (storage->immutable || ref.is_proxy)
        allocate_immutable(call, ref, shape, 1);
    else if (gl_validate_level_shape(call, ref, 0, &shape))
        gl_define_blank_level(call, ref.texture, 0, 0, &shape);
}

/* GL 4.6 table 8.21. */
static bool can_view_as(ir_texture_target original, ir_texture_target view) {
    if (original == IR_TARGET_3D || view == IR_TARGET_3D)
        return view == original;
    if (original == IR_TARGET_2D && (view == IR_TARGET_CUBE || view == IR_TARGET_CUBE_ARRAY))
        return false;
    return gl_target_of_layer(original) == gl_target_of_layer(view);
}

typedef struct {
    ir_texture_target target;
    const format_info *format;
    uint32_t first_level, levels, first_layer, layers;
} view_request;

/* Trims the request to what the original has. */
static bool validate_view_range(gl_call *call, const gl_texture *original, view_request *view) {
    if (!gl_validate_index(call, "first level", view->first_level, original->immutable_levels) ||
        !gl_validate_index(call, "first layer", view->first_layer, original->view_layers))
        return false;
    bool is_cube = view->target == IR_TARGET_CUBE || view->target == IR_TARGET_CUBE_ARRAY;
    if (!is_cube && !gl_targets[view->target].is_array && view->layers != 1)
        return gl_reject(call, GL_INVALID_VALUE, "this target has one layer, not %u", view->layers);
    view->levels = UTIL_MIN(view->levels, original->immutable_levels - view->first_level);
    view->layers = UTIL_MIN(view->layers, original->view_layers - view->first_layer);
    if (view->levels == 0 || view->layers == 0)
        return gl_reject(call, GL_INVALID_VALUE, "a view needs at least one level and one layer");
    if (is_cube && (view->target == IR_TARGET_CUBE ? view->layers != GL_CUBE_FACES : view->layers % GL_CUBE_FACES))
        return gl_reject(call, GL_INVALID_VALUE, "%u layers do not make this kind of cube map", view->layers);
    if (is_cube && original->images[0].width != original->images[0].height)
        return gl_reject(call, GL_INVALID_OPERATION, "the layers are not square, as the faces of a cube are");
    return true;
}

/* GL 4.6 §8.18. */
static bool validate_view(gl_call *call, GLuint name, const gl_texture *original, view_request *view) {
    gl_context *ctx = call->ctx;
    if (!original || name == 0)
        return gl_reject(call, GL_INVALID_VALUE, original ? "texture 0 cannot be a view" : "there is no such original");
    if (!gl_names_is_used(&ctx->shared->textures, name) || gl_find_texture(ctx, name))
        return gl_reject(call, GL_INVALID_OPERATION, "texture %u must have been generated and never bound", name);
    if (!original->immutable)
        return gl_reject(call, GL_INVALID_OPERATION, "texture %u has no immutable storage", original->object.name);
    if (view->target == IR_TARGET_COUNT || !can_view_as(original->target, view->target))
        return gl_reject(call, GL_INVALID_OPERATION, "a %s cannot be viewed as that target",
                         gl_enum_name(gl_targets[original->target].name));
    if (!view->format || !gl_formats_share_view_class(view->format, original->images[0].format))
        return gl_reject(call, GL_INVALID_OPERATION, "%s cannot be viewed as that format",
                         gl_enum_name(original->images[0].format->name));
    return validate_view_range(call, original, view);
}

void gl_api_TextureView(gl_call *call, GLuint texture, GLenum target, GLuint origtexture, GLenum internalformat,
                        GLuint minlevel, GLuint numlevels, GLuint minlayer, GLuint numlayers) {
    gl_context *ctx = call->ctx;
    gl_texture_ref ref;
    view_request view = {gl_parse_texture_target(ctx, target, &ref),
                         gl_find_sized_format(ctx, internalformat),
                         minlevel,
                         numlevels,
                         minlayer,
                         numlayers};
    if (ref.is_face || ref.is_proxy)
        view.target = IR_TARGET_COUNT;
    const gl_texture *original = gl_find_texture(ctx, origtexture);
    if (!validate_view(call, texture, original, &view))
        return;
    gl_image base = *gl_texture_image(original, view.first_level, 0);
    base.format = view.format;
    gl_texture *object = gl_realize_texture(call, texture, view.target);
    if (!object)
        return;
    base.internal_format = internalformat;
    base.first_slice += view.first_layer;
    if (view.target != IR_TARGET_3D)
        base.slices = view.layers / gl_target_faces(view.target);
    gl_make_immutable(ctx, object, &base, view.levels);
    object->view_level = original->view_level + view.first_level;
    object->view_layer = original->view_layer + view.first_layer;
    object->storage_levels = original->storage_levels;
}

static bool validate_buffer_range(gl_call *call, const gl_buffer_binding *range) {
    const gl_buffer *buffer = range->buffer;
    if (range->offset < 0 || range->size <= 0 || range->size > buffer->size - range->offset)
        return gl_reject(call, GL_INVALID_VALUE, "offset %td, size %td is outside buffer %u of %td bytes",
                         range->offset, range->size, buffer->object.name, buffer->size);
    if (range->offset % GL_LIMIT_BUFFER_OFFSET_ALIGNMENT)
        return gl_reject(call, GL_INVALID_VALUE, "offset %td is not a multiple of %d", range->offset,
                         GL_LIMIT_BUFFER_OFFSET_ALIGNMENT);
    return true;
}

/* GL 4.6 §8.9. Finds the buffer. */
static bool validate_buffer_texture(gl_call *call, gl_texture_ref ref, GLenum internal_format, GLuint name,
                                    gl_buffer_binding *binding) {
    format_layout layout;
    if (!gl_validate_texture_target(call, ref, GL_TARGET_BIT(BUFFER)) ||
        !gl_validate_no_handles(call, &ref.texture->handles))
        return false;
    if (!gl_find_buffer_format(call->ctx, internal_format, &layout))
        return gl_reject_enum(call, "buffer texture format", internal_format);
    binding->buffer = name ? gl_find_buffer(call, name) : NULL;
    return binding->buffer || !name;
}

static void attach_buffer(gl_context *ctx, gl_texture *texture, GLenum internal_format, gl_buffer_binding binding) {
    gl_object_bind(&texture->buffer.buffer, binding.buffer);
    texture->buffer = binding.buffer ? binding : (gl_buffer_binding){0};
    texture->buffer_format = internal_format;
    gl_texture_changed(ctx, texture);
}

void gl_attach_texture_buffer(gl_call *call, gl_texture_ref ref, GLenum internal_format, GLuint buffer) {
    gl_buffer_binding binding = {0};
    if (validate_buffer_texture(call, ref, internal_format, buffer, &binding))
        attach_buffer(call->ctx, ref.texture, internal_format, binding);
}

void gl_attach_texture_buffer_range(gl_call *call, gl_texture_ref ref, GLenum internal_format, GLuint buffer,
                                    GLintptr offset, GLsizeiptr size) {
    gl_buffer_binding binding = {NULL, offset, size};
    if (validate_buffer_texture(call, ref, internal_format, buffer, &binding) &&
        (!binding.buffer || validate_buffer_range(call, &binding)))
        attach_buffer(call->ctx, ref.texture, internal_format, binding);
}
