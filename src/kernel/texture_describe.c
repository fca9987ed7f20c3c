/* Splits a binding into what code is specialised on and what it reads. The fewer keys there are, the less is compiled.
 */
#include "kernel/texture_stages.h"

#include "format/compression.h"

static void choose_filters(const kernel_texture_binding *binding, kernel_texture_key *key) {
    const kernel_sampler *sampler = &binding->sampler;
    key->mag_filter = sampler->mag_filter;
    key->min_filter = sampler->min_filter;
    key->mip_filter = binding->level_count > 1 ? sampler->mip_filter : KERNEL_FILTER_NONE;
    if (format_is_integer(&binding->layout)) {
        key->mag_filter = key->min_filter = KERNEL_FILTER_NEAREST;
        key->mip_filter = UTIL_MIN(key->mip_filter, KERNEL_FILTER_NEAREST);
    }
    /* The limits on the level of detail may leave only one of the two filters. */
    if (sampler->max_lod <= 0)
        key->min_filter = key->mag_filter;
    else if (sampler->min_lod > 0)
        key->mag_filter = key->min_filter;

    bool is_flat = binding->target == IR_TARGET_2D || binding->target == IR_TARGET_2D_ARRAY;
    key->anisotropic = sampler->max_anisotropy > 1 && is_flat && key->min_filter == KERNEL_FILTER_LINEAR;
}

static kernel_wrap choose_wrap(const kernel_texture_binding *binding, uint32_t axis) {
    kernel_wrap wrap = binding->sampler.wrap[axis];
    if (kernel_target_is_cube(binding->target) && binding->sampler.seamless_cube)
        return KERNEL_WRAP_CLAMP_TO_EDGE;
    bool repeats = wrap == KERNEL_WRAP_REPEAT || wrap == KERNEL_WRAP_MIRRORED_REPEAT;
    return repeats && binding->target == IR_TARGET_RECTANGLE ? KERNEL_WRAP_CLAMP_TO_EDGE : wrap;
}

/* A single texel does not count: programs swap those with real textures all the time, and would compile twice. */
static bool is_one_row(const kernel_texture_binding *binding, const kernel_texture_key *key) {
    bool has_border = key->wrap[1] != KERNEL_WRAP_REPEAT && key->wrap[1] != KERNEL_WRAP_CLAMP_TO_EDGE;
    return binding->target == IR_TARGET_2D && binding->levels[0].height == 1 && binding->levels[0].width > 1 &&
           !has_border && !kernel_texture_needs_lod(key);
}

static void describe_sampler(const kernel_texture_binding *binding, kernel_texture_key *key, kernel_texture *texture) {
    const kernel_sampler *sampler = &binding->sampler;
    choose_filters(binding, key);
    for (uint32_t axis = 0; axis < kernel_target_axes(binding->target); axis++) {
        key->wrap[axis] = choose_wrap(binding, axis);
        texture->lod_scale[axis] = binding->target == IR_TARGET_RECTANGLE ? 1 : (float)texture->size[axis];
    }
    key->is_one_row = is_one_row(binding, key);
    key->seamless_cube = kernel_target_is_cube(binding->target) && sampler->seamless_cube;
    key->compares = sampler->compares && !format_is_integer(&binding->layout) && !binding->layout.bits[1];
    key->compare = key->compares ? sampler->compare : 0;

    float last_level = key->mip_filter == KERNEL_FILTER_NONE ? 0 : (float)(binding->level_count - 1);
    texture->lod_bias = sampler->lod_bias;
    texture->min_lod = UTIL_CLAMP(sampler->min_lod, 0, last_level); /* which also removes NaN */
    texture->max_lod = UTIL_CLAMP(sampler->max_lod, 0, last_level);
    texture->max_anisotropy = sampler->max_anisotropy;
    texture->border = sampler->border;
    texture->border_texels = binding->border_texels;
    key->has_border_texels = binding->border_texels.texels != NULL;
}

static size_t extent_bytes(const kernel_texture_binding *binding) {
    size_t extent = 0;
    for (uint32_t i = 0; i < binding->level_count; i++) {
        const kernel_level *level = &binding->levels[i];
        size_t rows_bytes =
            UTIL_MAX((size_t)level->height * level->row_bytes, (size_t)level->width * binding->layout.size_bytes);
        extent = UTIL_MAX(extent, level->offset_bytes + level->slices * level->slice_bytes + rows_bytes);
    }
    return extent + binding->samples * binding->sample_bytes;
}

static void describe_levels(const kernel_texture_binding *binding, kernel_texture_key *key, kernel_texture *texture) {
    key->is_huge = extent_bytes(binding) > INT32_MAX;
    uint32_t unit_bits = key->is_huge ? util_log2(KERNEL_HUGE_STRIDE_BYTES) : 0;
    for (uint32_t i = 0; i < binding->level_count; i++) {
        const kernel_level *level = &binding->levels[i];
        texture->levels[i] = (kernel_texture_level){
            .offset = (uint32_t)level->offset_bytes,
            .offset_high = (uint32_t)(level->offset_bytes >> 32),
            .row_stride = level->height > 1 ? level->row_bytes : 0,
            .slice_stride = level->slices > 1 ? (uint32_t)(level->slice_bytes >> unit_bits) : 0,
        };
    }
    texture->levels[binding->level_count] = texture->levels[binding->level_count - 1];
    texture->level_count = binding->level_count;
    texture->samples = UTIL_MAX(binding->samples, 1);
    texture->sample_stride = binding->sample_bytes;

    const kernel_level *base = &binding->levels[0];
    texture->size[0] = base->width;
    texture->size[1] = binding->target == IR_TARGET_1D_ARRAY ? base->slices : base->height;
    texture->size[2] = kernel_target_is_cube(binding->target) ? base->slices / 6 : base->slices;
}

void kernel_describe_texture(const kernel_texture_binding *binding, kernel_texture *texture) {
    kernel_texture_key *key = &texture->key;
    *key = (kernel_texture_key){0};
    if (!binding->texels || !binding->level_count)
        return;
    key->compression = binding->layout.compression;
    key->layout = key->compression ? format_decoded_layout(&binding->layout) : binding->layout;
    key->target = binding->target;
    memcpy(key->swizzle, binding->swizzle, sizeof key->swizzle);
    texture->texels = binding->texels;
    describe_levels(binding, key, texture);
    if (binding->target != IR_TARGET_BUFFER && !kernel_target_is_multisample(binding->target))
        describe_sampler(binding, key, texture);
}
