/* ARB_bindless_texture. A handle is an object of the share group. Its value holds its name, which is its index in each
 * context's table of resident handles, and a serial number, so that the API never takes an old value for a new one. */
#include "gl/texture/handle.h"

#include "gl/context.h"
#include "gl/texture/levels.h"

#include <stdlib.h>

enum { UNIT_ENTRIES = 2 * GL_LIMIT_TEXTURE_UNITS };

/* What a handle is asked for by. That of a texture has nothing of `image` but the texture. */
typedef struct {
    gl_image_unit image;
    gl_sampler *sampler;
} handle_source;

struct gl_handle {
    gl_object object;
    handle_source source;
    engine_descriptor descriptor;
    uint64_t value;
    uint32_t resident_count;
    bool is_orphan;
    LIST_ENTRY(gl_handle) of_texture, of_sampler;
};

bool gl_validate_no_handles(gl_call *call, const gl_handle_list *handles) {
    return LIST_EMPTY(handles) || gl_reject(call, GL_INVALID_OPERATION, "what has a bindless handle cannot be changed");
}

/* Making and deleting. These are called with the lock held. */

static void release_handle(gl_object *object) {
    gl_handle *handle = (gl_handle *)object;
    gl_texture *texture = handle->source.image.texture;
    LIST_REMOVE(handle, of_texture);
    if (handle->source.sampler)
        LIST_REMOVE(handle, of_sampler);
    if (texture->buffer.buffer)
        texture->buffer.buffer->handle_count--;
    engine_image_unref(handle->descriptor.texture.image);
    engine_image_unref(handle->descriptor.texture.borders);
    gl_object_unref(texture);
    gl_object_unref(handle->source.sampler);
}

static gl_handle *create_handle(gl_handles *handles, handle_source source, const engine_descriptor *descriptor) {
    GLuint name = gl_names_reserve(&handles->names, 1);
    gl_handle *handle = name ? gl_object_create(sizeof *handle, name, release_handle) : NULL;
    if (!handle)
        return NULL;
    handle->source = source;
    handle->descriptor = *descriptor;
    handle->value = (uint64_t)++handles->last_serial << 32 | IR_HANDLE_BIT | name;
    if (descriptor->texture.image)
        engine_image_ref(descriptor->texture.image);
    if (descriptor->texture.borders)
        engine_image_ref(descriptor->texture.borders);
    gl_texture *texture = gl_object_ref(source.image.texture);
    LIST_INSERT_HEAD(&texture->handles, handle, of_texture);
    if (gl_object_ref(source.sampler))
        LIST_INSERT_HEAD(&source.sampler->handles, handle, of_sampler);
    if (texture->buffer.buffer)
        texture->buffer.buffer->handle_count++;
    return gl_names_insert(&handles->names, handle) ? handle : NULL;
}

static gl_handle *find_by_source(handle_source source) {
    const gl_image_unit *wanted = &source.image;
    gl_handle *handle;
    LIST_FOREACH(handle, &wanted->texture->handles, of_texture) {
        const gl_image_unit *image = &handle->source.image;
        if (handle->source.sampler == source.sampler && image->format == wanted->format &&
            image->level == wanted->level && image->layered == wanted->layered && image->layer == wanted->layer)
            return handle;
    }
    return NULL;
}

static void delete_if_unused(gl_handles *handles, const gl_handle *handle) {
    if (handle->is_orphan && !handle->resident_count)
        gl_names_remove(&handles->names, handle->object.name);
}

/* Asking for handles */

static GLuint64 get_handle(gl_call *call, handle_source source, const engine_descriptor *descriptor) {
    gl_handles *handles = &call->ctx->shared->handles;
    pthread_mutex_lock(&handles->lock);
    gl_handle *handle = find_by_source(source);
    handle = handle ? handle : create_handle(handles, source, descriptor);
    GLuint64 value = handle ? handle->value : 0;
    pthread_mutex_unlock(&handles->lock);
    if (!value)
        gl_reject_memory(call);
    return value;
}

static gl_texture *find_texture(gl_call *call, GLuint name) {
    gl_texture *texture = gl_find_texture(call->ctx, name);
    if (!texture)
        gl_reject(call, GL_INVALID_VALUE, "there is no texture %u", name);
    return texture;
}

static bool validate_complete(gl_call *call, gl_texture *texture, const gl_sampler *sampler, engine_texture *out) {
    return gl_describe_texture(call, texture, sampler, out) ||
           gl_reject(call, GL_INVALID_OPERATION, "texture %u is not complete", texture->object.name);
}

static bool validate_border(gl_call *call, const engine_texture *texture) {
    const format_color *border = &texture->sampler.border;
    bool is_integer = format_is_integer(&texture->layout);
    float values[4];
    for (uint32_t c = 0; c < 4; c++)
        values[c] = is_integer ? (float)border->u[c] : border->f[c];
    bool is_grey = values[0] == values[1] && values[1] == values[2];
    return (is_grey && (values[0] == 0 || values[0] == 1) && (values[3] == 0 || values[3] == 1)) ||
           gl_reject(call, GL_INVALID_OPERATION, "the border must be black or white, with an alpha of 0 or 1");
}

static GLuint64 get_texture_handle(gl_call *call, GLuint name, gl_sampler *sampler) {
    gl_texture *texture = find_texture(call, name);
    engine_descriptor descriptor = {.is_image = false};
    if (!texture || !validate_complete(call, texture, sampler, &descriptor.texture) ||
        !validate_border(call, &descriptor.texture))
        return 0;
    return get_handle(call, (handle_source){{texture}, sampler}, &descriptor);
}

GLuint64 gl_api_GetTextureHandleARB(gl_call *call, GLuint texture) {
    return get_texture_handle(call, texture, NULL);
}

GLuint64 gl_api_GetTextureSamplerHandleARB(gl_call *call, GLuint texture, GLuint sampler) {
    gl_sampler *object = gl_names_find(&call->ctx->shared->samplers, sampler);
    if (!object)
        return gl_reject(call, GL_INVALID_VALUE, "there is no sampler %u", sampler);
    return get_texture_handle(call, texture, object);
}

static bool validate_image(gl_call *call, const gl_image_unit *image) {
    gl_texture *texture = image->texture;
    bool is_buffer = texture->target == IR_TARGET_BUFFER;
    if (!gl_validate_texture_level(call, texture, image->level) || !gl_validate_image_format(call, image->format))
        return false;
    const gl_image *level = gl_texture_image(texture, image->level, 0);
    uint32_t layers = UTIL_MAX(level->slices, 1) * gl_target_faces(texture->target);
    if (!image->layered && !gl_validate_index(call, "layer", image->layer, layers))
        return false;
    if (image->layered && gl_target_of_layer(texture->target) == texture->target)
        return gl_reject(call, GL_INVALID_OPERATION, "texture %u has no layers", texture->object.name);
    engine_texture unused;
    if (!validate_complete(call, texture, NULL, &unused))
        return false;
    return is_buffer || !gl_image_is_empty(level) ||
           gl_reject(call, GL_INVALID_VALUE, "texture %u has no level %d", texture->object.name, image->level);
}

GLuint64 gl_api_GetImageHandleARB(gl_call *call, GLuint texture, GLint level, GLboolean layered, GLint layer,
                                  GLenum format) {
    gl_image_unit image = {find_texture(call, texture), level, layered ? 0 : layer, layered, GL_READ_WRITE, format};
    if (!image.texture || !validate_image(call, &image))
        return 0;
    engine_descriptor descriptor = {.is_image = true};
    gl_describe_image(call, &image, &descriptor.texture);
    return get_handle(call, (handle_source){image}, &descriptor);
}

/* Residency */

static bool is_resident(const gl_context *ctx, const gl_handle *handle) {
    const engine_descriptor_table *table = &ctx->texture.descriptors.handles;
    return handle->object.name < table->count && table->entries[handle->object.name];
}

static bool make_room(gl_texture_state *state, uint32_t index) {
    engine_descriptor_table *table = &state->descriptors.handles;
    if (index >= state->resident_capacity) {
        const engine_descriptor **entries =
            reallocarray(table->entries, 2 * (size_t)index, sizeof(engine_descriptor *));
        if (!entries)
            return false;
        table->entries = entries;
        state->resident_capacity = 2 * index;
    }
    while (table->count <= index)
        table->entries[table->count++] = NULL;
    return true;
}

static void set_residency(gl_context *ctx, gl_handle *handle, bool resides) {
    engine_descriptor_table *table = &ctx->texture.descriptors.handles;
    table->entries[handle->object.name] = resides ? &handle->descriptor : NULL;
    table->version++;
    ctx->dirty |= GL_DIRTY_TEXTURES;
    handle->resident_count += resides ? 1 : -1;
    delete_if_unused(&ctx->shared->handles, handle);
}

void gl_orphan_handles(gl_context *ctx, gl_handle_list *list) {
    gl_handles *handles = &ctx->shared->handles;
    pthread_mutex_lock(&handles->lock);
    for (gl_handle *handle = LIST_FIRST(list), *next; handle; handle = next) {
        bool is_of_texture = list == &handle->source.image.texture->handles;
        next = is_of_texture ? LIST_NEXT(handle, of_texture) : LIST_NEXT(handle, of_sampler);
        handle->is_orphan = true;
        if (is_of_texture && is_resident(ctx, handle))
            set_residency(ctx, handle, false);
        else
            delete_if_unused(handles, handle);
    }
    pthread_mutex_unlock(&handles->lock);
}

void gl_release_resident_handles(gl_context *ctx) {
    gl_handles *handles = &ctx->shared->handles;
    engine_descriptors *descriptors = &ctx->texture.descriptors;
    pthread_mutex_lock(&handles->lock);
    for (uint32_t name = 0; name < descriptors->handles.count; name++)
        if (descriptors->handles.entries[name])
            set_residency(ctx, gl_names_find(&handles->names, name), false);
    pthread_mutex_unlock(&handles->lock);
    free(descriptors->handles.entries);
    free(descriptors->units.entries);
    free(ctx->texture.unit_descriptors);
}

typedef enum { ASK, MAKE_RESIDENT, MAKE_NON_RESIDENT } residency_command;

/* Returns whether the handle was resident. Errors are raised without the lock, as a debug callback may call us. */
static bool run_command(gl_call *call, residency_command command, GLuint64 value, bool is_image) {
    gl_context *ctx = call->ctx;
    gl_handles *handles = &ctx->shared->handles;
    pthread_mutex_lock(&handles->lock);
    gl_handle *handle = gl_names_find(&handles->names, (uint32_t)value & ~IR_HANDLE_BIT);
    bool is_valid = handle && handle->value == value && handle->descriptor.is_image == is_image;
    bool was_resident = is_valid && is_resident(ctx, handle);
    bool changes = is_valid && command == (was_resident ? MAKE_NON_RESIDENT : MAKE_RESIDENT);
    bool has_room = !changes || make_room(&ctx->texture, handle->object.name);
    if (changes && has_room)
        set_residency(ctx, handle, !was_resident);
    pthread_mutex_unlock(&handles->lock);

    if (!is_valid)
        gl_reject(call, GL_INVALID_OPERATION, "%#llx is no %s handle", (unsigned long long)value,
                  is_image ? "image" : "texture");
    else if (!has_room)
        gl_reject_memory(call);
    else if (!changes && command != ASK)
        gl_reject(call, GL_INVALID_OPERATION, "the handle is %s resident", was_resident ? "already" : "not");
    return was_resident;
}

void gl_api_MakeTextureHandleResidentARB(gl_call *call, GLuint64 handle) {
    run_command(call, MAKE_RESIDENT, handle, false);
}

void gl_api_MakeTextureHandleNonResidentARB(gl_call *call, GLuint64 handle) {
    run_command(call, MAKE_NON_RESIDENT, handle, false);
}

GLboolean gl_api_IsTextureHandleResidentARB(gl_call *call, GLuint64 handle) {
    return run_command(call, ASK, handle, false);
}

void gl_api_MakeImageHandleResidentARB(gl_call *call, GLuint64 handle, GLenum access) {
    if (access < GL_READ_ONLY || access > GL_READ_WRITE)
        gl_reject_enum(call, "kind of access", access);
    else
        run_command(call, MAKE_RESIDENT, handle, true);
}

void gl_api_MakeImageHandleNonResidentARB(gl_call *call, GLuint64 handle) {
    run_command(call, MAKE_NON_RESIDENT, handle, true);
}

GLboolean gl_api_IsImageHandleResidentARB(gl_call *call, GLuint64 handle) {
    return run_command(call, ASK, handle, true);
}

/* Units as handles */

bool gl_begin_unit_handles(gl_context *ctx) {
    gl_texture_state *state = &ctx->texture;
    engine_descriptor_table *table = &state->descriptors.units;
    if (!table->entries)
        table->entries = calloc(UNIT_ENTRIES, sizeof(engine_descriptor *));
    if (!state->unit_descriptors)
        state->unit_descriptors = calloc(UNIT_ENTRIES, sizeof *state->unit_descriptors);
    table->count = 0;
    return table->entries && state->unit_descriptors;
}

void gl_add_unit_handle(gl_call *call, uint32_t unit, const ir_data_type *type) {
    gl_texture_state *state = &call->ctx->texture;
    engine_descriptor_table *table = &state->descriptors.units;
    bool is_image = type->kind == IR_KIND_IMAGE;
    uint32_t index = 2 * unit + is_image;
    if (unit >= (is_image ? GL_LIMIT_IMAGE_UNITS : GL_LIMIT_TEXTURE_UNITS))
        return;
    while (table->count <= index)
        table->entries[table->count++] = NULL;
    engine_descriptor *descriptor = &state->unit_descriptors[index];
    /* Uniforms that were never set all name unit 0, whatever their types, and must not hide one that is meant to. */
    if (table->entries[index] && (descriptor->texture.image || descriptor->texture.buffer.buffer))
        return;
    descriptor->is_image = is_image;
    if (is_image)
        gl_describe_image_unit(call, unit, &descriptor->texture);
    else
        gl_describe_texture_unit(call, unit, type->target, &descriptor->texture);
    table->entries[index] = descriptor;
}
