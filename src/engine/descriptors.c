/* The tables behind bindless handles. A shader may reach any resident handle, so its task uses every one of them. */
#include "engine/bindings.h"

static const kernel_texture_key nothing;

typedef struct engine_bound_handles {
    uint64_t version;
    engine_access access;
    kernel_descriptor_table table;
    bool has_buffers, has_later_user;
} bound_handles;

static const void *bind_descriptor(engine_binder *binder, const engine_descriptor *descriptor, engine_access access) {
    void *bound =
        engine_task_allocate(binder->memory, descriptor->is_image ? sizeof(kernel_image) : sizeof(kernel_texture));
    if (bound && descriptor->is_image)
        engine_bind_image(binder, &descriptor->texture, access, bound);
    else if (bound)
        engine_bind_texture(binder, &descriptor->texture, bound);
    return bound;
}

static kernel_descriptor_table bind_table(engine_binder *binder, const engine_descriptor_table *table,
                                          engine_access access) {
    const void **entries = engine_task_allocate(binder->memory, (table->count + 1) * sizeof *entries);
    for (uint32_t i = 0; entries && i <= table->count; i++)
        entries[i] =
            i < table->count && table->entries[i] ? bind_descriptor(binder, table->entries[i], access) : &nothing;
    return (kernel_descriptor_table){entries, table->count};
}

/* A write to an image ends the tasks that use it, but a buffer may move on to new storage instead. */
static bool buffers_have_stayed(engine_binder *binder, const engine_descriptor_table *table,
                                const bound_handles *bound) {
    for (uint32_t i = 0; bound->has_buffers && i < table->count; i++) {
        const engine_descriptor *descriptor = table->entries[i];
        if (!descriptor || !descriptor->texture.buffer.buffer)
            continue;
        const void *entry = bound->table.entries[i];
        const uint8_t *texels =
            descriptor->is_image ? ((const kernel_image *)entry)->texels : ((const kernel_texture *)entry)->texels;
        engine_access access = descriptor->is_image ? bound->access : ENGINE_READS;
        if (engine_bind_buffer(binder, engine_trim_range(descriptor->texture.buffer), access) != texels)
            return false;
    }
    return true;
}

static kernel_descriptor_table bind_handles(engine_binder *binder, const engine_descriptor_table *table,
                                            engine_access access) {
    bound_handles *bound = binder->user->handles;
    if (bound && bound->version == table->version && (bound->access == access || access == ENGINE_READS) &&
        (bound->has_later_user || !binder->later_user) && buffers_have_stayed(binder, table, bound)) {
        binder->has_buffer_textures |= bound->has_buffers;
        return bound->table;
    }
    kernel_descriptor_table result = bind_table(binder, table, access);
    bound = engine_task_allocate(binder->memory, sizeof *bound);
    if (bound)
        *bound =
            (bound_handles){table->version, access, result, binder->has_buffer_textures, binder->later_user != NULL};
    binder->user->handles = binder->conflict || binder->memory->is_incomplete ? NULL : bound;
    return result;
}

const kernel_descriptors *engine_bind_descriptors(engine_binder *binder, const engine_stage *stage,
                                                  const kernel_descriptors *previous) {
    static const void *const no_entries[] = {&nothing};
    const engine_descriptors *given = stage->descriptors;
    engine_access access = engine_shader_access(stage);
    kernel_descriptors bound = {{no_entries}, bind_handles(binder, &given->handles, access)};
    if (given->units.count)
        bound.units = bind_table(binder, &given->units, access);
    return engine_copy_if_changed(binder->memory, previous, &bound, sizeof bound);
}
