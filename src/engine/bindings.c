#include "engine/bindings.h"

#include "engine/decoding.h"
#include "engine/texels.h"
#include "format/compression.h"

_Alignas(ENGINE_ALIGNMENT) const uint8_t engine_zeros[ENGINE_PADDING_BYTES];

const void *engine_copy_if_changed(engine_task *memory, const void *previous, const void *bytes, size_t size) {
    if (previous && memcmp(previous, bytes, size) == 0)
        return previous;
    void *copy = engine_task_allocate(memory, size);
    return copy ? memcpy(copy, bytes, size) : NULL;
}

/* Among draws, only what feedback and the rasteriser write is kept in order without a barrier. */
static bool must_follow(const engine_task *task, const engine_resource *resource, engine_access access) {
    uint32_t existing = engine_task_access(task, resource);
    return existing && ((existing | access) & ENGINE_WRITES);
}

static engine_conflict find_conflict(const engine_binder *binder, const engine_resource *resource,
                                     engine_access access) {
    const engine_pass *pass = binder->queue->pass;
    if (!pass || !pass->first_job)
        return ENGINE_NO_CONFLICT;
    if (must_follow(pass->tiles, resource, access))
        return ENGINE_TILES_CONFLICT;
    if (binder->user == pass->geometry && engine_pass_has_open_pieces(pass) &&
        must_follow(pass->geometry, resource, access))
        return ENGINE_GEOMETRY_CONFLICT;
    return ENGINE_NO_CONFLICT;
}

void engine_bind_resource(engine_binder *binder, engine_resource *resource, engine_access access) {
    engine_conflict conflict = find_conflict(binder, resource, access);
    binder->conflict = UTIL_MAX(binder->conflict, conflict);
    engine_task_use(binder->user, resource, access);
    if (binder->later_user)
        engine_task_use(binder->later_user, resource, access);
}

uint8_t *engine_bind_buffer(engine_binder *binder, engine_buffer_range trimmed, engine_access access) {
    if (!trimmed.buffer)
        return (uint8_t *)engine_zeros; /* of no size, so never written */
    engine_storage *storage = engine_buffer_storage(binder->queue, trimmed.buffer, access);
    engine_bind_resource(binder, &storage->resource, access);
    return storage->bytes + trimmed.offset_bytes;
}

static uint32_t count_up_to_highest(uint32_t bits) {
    return bits ? util_log2(bits) + 1 : 0;
}

/* Gives no bytes unless the block's buffer is streamed. */
static kernel_buffer copy_block(engine_binder *binder, engine_buffer_range range) {
    const uint8_t *bytes =
        range.buffer ? engine_buffer_bytes_to_copy(binder->queue, range.buffer, range.size_bytes) : NULL;
    uint8_t *copy = bytes ? engine_task_allocate(binder->memory, range.size_bytes + ENGINE_ALIGNMENT) : NULL;
    if (copy) {
        memset(mempcpy(copy, bytes + range.offset_bytes, range.size_bytes), 0, ENGINE_ALIGNMENT);
        binder->has_copied_blocks = true;
    }
    return (kernel_buffer){copy, range.size_bytes, range.size_bytes};
}

static kernel_buffer bind_block(engine_binder *binder, engine_buffer_range range, engine_access access) {
    kernel_buffer copy = access == ENGINE_READS ? copy_block(binder, range) : (kernel_buffer){0};
    if (copy.bytes)
        return copy;
    size_t to_end = range.buffer ? engine_buffer_size(range.buffer) - range.offset_bytes : 0;
    return (kernel_buffer){engine_bind_buffer(binder, range, access), range.size_bytes, to_end};
}

static void bind_blocks(engine_binder *binder, const engine_buffer_range *ranges, uint32_t used, uint32_t written,
                        const kernel_buffer **bound, bool *is_huge) {
    kernel_buffer blocks[IR_MAX_STORAGE_BLOCKS];
    size_t size = count_up_to_highest(used) * sizeof *blocks;
    memset(blocks, 0, size);
    UTIL_FOR_EACH_BIT(i, used) {
        blocks[i] =
            bind_block(binder, engine_trim_range(ranges[i]), written >> i & 1 ? ENGINE_SHADER_WRITES : ENGINE_READS);
        *is_huge |= blocks[i].zeros_offset > INT32_MAX - ENGINE_PADDING_BYTES;
    }
    *bound = engine_copy_if_changed(binder->memory, *bound, blocks, size);
}

/* Loads from the other storage blocks can be shared and taken out of loops. Any image might be a view of a buffer. */
static uint32_t find_changing_blocks(const engine_stage *stage) {
    const ir_usage *usage = &stage->shader->usage;
    if (usage->has_side_effects && (usage->images || usage->uses_handles))
        return usage->storage_blocks;
    uint32_t changing = 0;
    UTIL_FOR_EACH_BIT(written, usage->written_blocks) {
        UTIL_FOR_EACH_BIT(i, usage->storage_blocks) {
            changing |= (uint32_t)(stage->storage_blocks[i].buffer == stage->storage_blocks[written].buffer) << i;
        }
    }
    return changing;
}

static void bind_all_blocks(engine_binder *binder, const engine_stage *stage, kernel_resources *resources,
                            kernel_shader_key *key) {
    const ir_usage *usage = &stage->shader->usage;
    uint32_t changing = find_changing_blocks(stage);
    bool is_huge = false;
    if (usage->uniform_blocks)
        bind_blocks(binder, stage->uniform_blocks, usage->uniform_blocks, 0, &resources->uniform_blocks, &is_huge);
    if (usage->storage_blocks)
        bind_blocks(binder, stage->storage_blocks, usage->storage_blocks, changing, &resources->storage_blocks,
                    &is_huge);
    UTIL_FOR_EACH_BIT(i, resources->uniform_blocks ? usage->uniform_blocks : 0) {
        uint16_t read = usage->uniform_block_dwords[i];
        uint16_t sure = resources->uniform_blocks[i].size_bytes / 4 >= read ? read : 0;
        binder->key_has_changed |= key->sure_dwords[i] != sure;
        key->sure_dwords[i] = sure;
    }
    binder->key_has_changed |= key->has_huge_blocks != is_huge || key->changing_blocks != changing;
    key->changing_blocks = changing;
    key->has_huge_blocks = is_huge;
}

/* Expanding is a task of its own, which must not end the pass under the caller. */
static void expand_levels(engine_binder *binder, engine_image *image, uint32_t levels) {
    engine_stop_compressing(image);
    levels &= engine_unexpanded_levels(image);
    if (levels && engine_pass_conflict(binder->queue, engine_image_resource(image), ENGINE_WRITES)) {
        binder->conflict = ENGINE_TILES_CONFLICT;
        return;
    }
    UTIL_FOR_EACH_BIT(level, levels) {
        engine_expand_level(binder->queue, image, level);
    }
}

static kernel_border_texels bind_borders(engine_binder *binder, const engine_texture *texture) {
    const engine_level *all = engine_image_level(texture->borders, 0);
    if (all->sample_bytes > INT32_MAX)
        return (kernel_border_texels){0};
    expand_levels(binder, texture->borders, 1);
    engine_bind_resource(binder, engine_image_resource(texture->borders), ENGINE_READS);
    size_t level_bytes = all->slices / texture->level_count * all->slice_bytes;
    return (kernel_border_texels){all->texels, all->row_bytes, (uint32_t)all->slice_bytes, (uint32_t)level_bytes};
}

static void bind_image_levels(engine_binder *binder, const engine_texture *texture, kernel_texture_binding *binding) {
    const engine_image_desc *desc = engine_image_describe(texture->image);
    const engine_level *base = engine_image_level(texture->image, texture->first_level);
    uint32_t first_slice = desc->is_volume ? 0 : texture->first_slice;
    binding->texels = base->texels;
    if (texture->borders)
        binding->border_texels = bind_borders(binder, texture);
    binding->samples = desc->samples;
    binding->sample_bytes = base->sample_bytes;
    binding->level_count = UTIL_MIN(texture->level_count, KERNEL_MAX_LEVELS);
    for (uint32_t i = 0; i < binding->level_count; i++) {
        const engine_level *level = base + i;
        binding->levels[i] = (kernel_level){
            .offset_bytes = (level->texels - base->texels) + first_slice * level->slice_bytes,
            .width = level->width,
            .height = level->height,
            .slices = desc->is_volume ? level->slices : texture->slice_count,
            .row_bytes = level->row_bytes,
            .slice_bytes = level->slice_bytes,
        };
    }
    expand_levels(binder, texture->image, ((1u << binding->level_count) - 1) << texture->first_level);
    engine_bind_resource(binder, engine_image_resource(texture->image), ENGINE_READS);
}

/* The blocks count as used even beside a copy, so that writing to them ends the use of that too. */
static void bind_compressed_levels(engine_binder *binder, engine_texture texture, kernel_texture_binding *binding) {
    enum { LEAST_PIXELS = 1 << 16 };
    engine_resource *blocks = engine_image_resource(texture.image);
    uint64_t pixels = engine_task_access(binder->user, blocks) ? 0 : UTIL_MAX(binder->pixels, LEAST_PIXELS);
    engine_bind_resource(binder, blocks, ENGINE_READS);
    engine_image *copy = engine_find_decoded_copy(binder->queue, texture.image, &texture.layout, pixels);
    if (copy) {
        texture.image = copy;
        binding->layout = format_decoded_layout(&texture.layout);
    }
    bind_image_levels(binder, &texture, binding);
    engine_image_unref(copy);
}

static void bind_buffer_texels(engine_binder *binder, const engine_texture *texture, kernel_texture_binding *binding) {
    engine_buffer_range range = engine_trim_range(texture->buffer);
    uint32_t size = UTIL_MIN(range.size_bytes, INT32_MAX - ENGINE_PADDING_BYTES);
    binding->texels = engine_bind_buffer(binder, range, ENGINE_READS);
    binding->level_count = 1;
    binding->levels[0] = (kernel_level){0, size / texture->layout.size_bytes, 1, 1, size, size};
    binder->has_buffer_textures = true;
}

void engine_bind_texture(engine_binder *binder, const engine_texture *texture, kernel_texture *out) {
    kernel_texture_binding binding;
    memset(&binding, 0, offsetof(kernel_texture_binding, levels[1]));
    binding.layout = texture->layout;
    binding.target = texture->target;
    binding.samples = 1;
    binding.sampler = texture->sampler;
    memcpy(binding.swizzle, texture->swizzle, sizeof binding.swizzle);
    if (texture->image && texture->layout.compression)
        bind_compressed_levels(binder, *texture, &binding);
    else if (texture->image)
        bind_image_levels(binder, texture, &binding);
    else if (texture->buffer.buffer)
        bind_buffer_texels(binder, texture, &binding);
    kernel_describe_texture(&binding, out);
}

static void update_key(engine_binder *binder, kernel_texture_key *key, const kernel_texture_key *bound) {
    binder->key_has_changed |= memcmp(key, bound, sizeof *key) != 0;
    *key = *bound;
}

static void bind_textures(engine_binder *binder, const engine_stage *stage, kernel_resources *resources,
                          kernel_shader_key *key) {
    kernel_texture *textures = engine_task_allocate(binder->memory, key->first_image * sizeof *textures);
    UTIL_FOR_EACH_BIT(i, textures ? stage->shader->usage.textures : 0) {
        engine_bind_texture(binder, &stage->textures[i], &textures[i]);
        update_key(binder, &key->textures[i], &textures[i].key);
    }
    resources->textures = textures;
}

static kernel_image bind_image_level(engine_binder *binder, const engine_texture *unit, engine_access access) {
    const engine_level *level = engine_image_level(unit->image, unit->first_level);
    const engine_image_desc *desc = engine_image_describe(unit->image);
    uint32_t first_slice = UTIL_MIN(unit->first_slice, level->slices - 1);
    expand_levels(binder, unit->image, 1u << unit->first_level);
    engine_bind_resource(binder, engine_image_resource(unit->image), access);
    return (kernel_image){
        .texels = level->texels + first_slice * level->slice_bytes,
        .width = unit->layout.size_bytes == desc->layout.size_bytes ? level->width : 0,
        .height = level->height,
        .slices = unit->target == IR_TARGET_3D ? level->slices - first_slice
                                               : UTIL_MIN(unit->slice_count, level->slices - first_slice),
        .samples = desc->samples,
        .row_bytes = level->row_bytes,
        .slice_bytes = level->slice_bytes,
        .sample_bytes = level->sample_bytes,
    };
}

static kernel_image bind_image_buffer(engine_binder *binder, const engine_texture *unit, engine_access access) {
    engine_buffer_range range = engine_trim_range(unit->buffer);
    uint32_t width = UTIL_MIN(range.size_bytes / unit->layout.size_bytes, INT32_MAX);
    binder->has_buffer_textures = true;
    return (kernel_image){
        .texels = engine_bind_buffer(binder, range, access), width, 1, 1, 1, .sample_bytes = range.size_bytes};
}

void engine_bind_image(engine_binder *binder, const engine_texture *unit, engine_access access, kernel_image *out) {
    if (!unit->image && !unit->buffer.buffer) {
        *out = (kernel_image){0};
        return;
    }
    *out = unit->image ? bind_image_level(binder, unit, access) : bind_image_buffer(binder, unit, access);
    out->key.layout = unit->layout;
    out->key.target = KERNEL_TARGET_IMAGE;
    out->key.is_huge = out->sample_bytes * out->samples > INT32_MAX;
}

static void bind_images(engine_binder *binder, const engine_stage *stage, kernel_resources *resources,
                        kernel_shader_key *key) {
    const ir_usage *usage = &stage->shader->usage;
    engine_access access = engine_shader_access(stage);
    kernel_image *images = engine_task_allocate(binder->memory, count_up_to_highest(usage->images) * sizeof *images);
    UTIL_FOR_EACH_BIT(i, images ? usage->images : 0) {
        engine_bind_image(binder, &stage->images[i], access, &images[i]);
        update_key(binder, &key->textures[key->first_image + i], &images[i].key);
    }
    resources->images = images;
}

void engine_bind_stage(engine_binder *binder, const engine_stage *stage, uint32_t changes, kernel_resources *resources,
                       kernel_shader_key *key) {
    const ir_usage *usage = &stage->shader->usage;
    if (changes & ENGINE_CHANGED_SHADERS) {
        *resources = (kernel_resources){.listener = &binder->queue->listener};
        memset(key, 0, offsetof(kernel_shader_key, textures));
        key->shader_id = stage->shader->id;
        key->first_image = count_up_to_highest(usage->textures);
        key->texture_count = key->first_image + count_up_to_highest(usage->images);
        memset(key->textures, 0, key->texture_count * sizeof *key->textures);
    }
    if (usage->may_run_long) {
        resources->watch = engine_watch(binder->queue);
        binder->is_watched = true;
    }
    if (changes & ENGINE_CHANGED_CONSTANTS && usage->constant_bytes)
        resources->constants =
            engine_copy_if_changed(binder->memory, resources->constants, stage->constants, usage->constant_bytes);
    if (changes & ENGINE_CHANGED_BLOCKS)
        bind_all_blocks(binder, stage, resources, key);
    if (changes & ENGINE_CHANGED_TEXTURES && usage->textures)
        bind_textures(binder, stage, resources, key);
    if (changes & ENGINE_CHANGED_TEXTURES && usage->images)
        bind_images(binder, stage, resources, key);
    if (changes & ENGINE_CHANGED_TEXTURES && usage->uses_handles)
        resources->descriptors = engine_bind_descriptors(binder, stage, resources->descriptors);
}
