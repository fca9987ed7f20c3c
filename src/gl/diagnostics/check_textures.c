/* Uses of textures and images: incomplete ones, feedback loops, fetches out of range and missing barriers. */
#include "gl/diagnostics/watch.h"
#include "gl/texture/levels.h"

enum { CHOICE, X, Y, Z, LEVEL };

#define NO_UNIT UINT32_MAX

static bool is_missing(const engine_texture *texture) {
    return !texture->image && !texture->buffer.buffer;
}

static uint32_t sampled_levels(const engine_texture *texture) {
    return texture->sampler.mip_filter == KERNEL_FILTER_NONE ? 1 : texture->level_count;
}

static bool holds(const engine_texture *texture, const engine_surface *target, uint32_t layers) {
    return texture->image && texture->image == target->image &&
           target->level - texture->first_level < sampled_levels(texture) &&
           target->first_slice < texture->first_slice + texture->slice_count &&
           texture->first_slice < target->first_slice + UTIL_MAX(layers, 1);
}

/* GL 4.6 §9.3.1. A program that calls glTextureBarrier has such loops on purpose. */
static bool is_drawn_to(const gl_context *ctx, ir_stage stage, const engine_texture *texture) {
    const engine_state *engine = &ctx->engine;
    const engine_framebuffer *targets = &engine->framebuffer;
    if (stage == IR_STAGE_COMPUTE || engine->rasterizer_discard || ctx->diagnostics.has_used_texture_barrier)
        return false;
    for (uint32_t i = 0; i < IR_MAX_DRAW_BUFFERS; i++) {
        if (engine->raster.blend[i].write_mask && holds(texture, &targets->color[i], targets->layers))
            return true;
    }
    return engine->raster.depth_stencil.depth_write && holds(texture, &targets->depth, targets->layers);
}

static uint32_t find_unsettled_draw(const gl_context *ctx, const engine_texture *texture) {
    uint32_t writer = 0;
    for (uint32_t i = 0; ctx->diagnostics.writes && texture->image && !writer && i < sampled_levels(texture); i++) {
        gl_memory level = {.image = texture->image, .level = texture->first_level + i};
        writer = gl_unsettled_draw(ctx, level, GL_TEXTURE_FETCH_BARRIER_BIT);
    }
    return writer;
}

static const char *why_incomplete(gl_context *ctx, uint32_t unit, const gl_texture *texture) {
    if (texture->target == IR_TARGET_BUFFER)
        return "it has no buffer";
    const gl_sampler *sampler = ctx->texture.units[unit].sampler;
    gl_texture_levels levels = gl_inspect_levels(texture);
    if (!levels.base_complete)
        return texture->target == IR_TARGET_CUBE ? "its six faces are not all there and alike"
                                                 : "its base level is empty";
    if (!levels.mipmap_complete &&
        gl_sampling_uses_mipmaps(sampler ? &sampler->sampling : &texture->parameters.sampling))
        return "GL_TEXTURE_MIN_FILTER asks for mipmaps, and some are missing or do not match";
    return "its format needs GL_NEAREST as both filters";
}

/* No shader sees these: the unit is simply off. Programs do turn one off by binding nothing to it. */
static void check_fixed_function_units(const gl_watch *watch) {
    gl_context *ctx = watch->ctx;
    for (uint32_t unit = 0; unit < UTIL_COUNT(ctx->legacy.texturing); unit++) {
        for (ir_texture_target target = 0; target < UTIL_COUNT(ctx->legacy.texturing[unit]); target++) {
            const gl_texture *texture = ctx->legacy.texturing[unit][target] ? gl_unit_texture(ctx, unit, target) : NULL;
            if (!texture || !gl_inspect_levels(texture).base_complete ||
                gl_summarize_texture_unit(ctx, unit, target).base_format)
                continue;
            gl_report_finding(&(gl_call){ctx, ""}, watch, UTIL_FOUND_INCOMPLETE_TEXTURE,
                              "unit %u is enabled, but texture %u is incomplete: %s", unit, texture->object.name,
                              why_incomplete(ctx, unit, texture));
        }
    }
}

static gl_memory memory_of(const engine_texture *texture) {
    return (gl_memory){texture->buffer.buffer, texture->image, texture->image ? texture->first_level : 0};
}

static void expect_image_writes(gl_context *ctx, const engine_descriptor_table *table) {
    for (uint32_t i = 0; i < table->count; i++) {
        if (table->entries[i] && table->entries[i]->is_image)
            gl_expect_writes(ctx, memory_of(&table->entries[i]->texture));
    }
}

static void begin_handle_checks(gl_context *ctx, const engine_stage *bound, uint64_t *wanted) {
    for (ir_report_kind kind = IR_REPORT_SAMPLE; kind <= IR_REPORT_IMAGE; kind++)
        wanted[kind] |= UINT64_C(1) << IR_CHOICE_IS_HANDLE;
    expect_image_writes(ctx, &bound->descriptors->units);
    expect_image_writes(ctx, &bound->descriptors->handles);
}

void gl_begin_texture_checks(gl_watch *watch, ir_stage stage, uint64_t *wanted) {
    gl_context *ctx = watch->ctx;
    const engine_stage *bound = &ctx->engine.stages[stage];
    if (stage == IR_STAGE_FRAGMENT && ctx->program.running[stage].executable->is_fixed_function &&
        !ctx->legacy.fragment_assembly)
        check_fixed_function_units(watch);
    UTIL_FOR_EACH_BIT(i, bound->shader->usage.textures) {
        const engine_texture *texture = &bound->textures[i];
        if (is_missing(texture) || is_drawn_to(ctx, stage, texture) || find_unsettled_draw(ctx, texture))
            wanted[IR_REPORT_SAMPLE] |= UINT64_C(1) << i;
    }
    wanted[IR_REPORT_FETCH] = bound->shader->usage.textures;
    wanted[IR_REPORT_IMAGE] = bound->shader->usage.images;
    UTIL_FOR_EACH_BIT(i, bound->shader->usage.images) {
        gl_expect_writes(ctx, memory_of(&bound->images[i]));
    }
    if (bound->shader->usage.uses_handles)
        begin_handle_checks(ctx, bound, wanted);
}

static const char *name_opaque(const link_program *linked, const link_opaque *opaque) {
    const link_resources *uniforms = &linked->resources[LINK_UNIFORM];
    const link_resource *nearest = NULL; /* an array has several */
    for (const link_resource *each = uniforms->items; each < uniforms->items + uniforms->count; each++) {
        if (ir_kind_is_handle(each->type->kind) && each->buffer < 0 && each->value_offset <= opaque->value_offset &&
            (!nearest || each->value_offset > nearest->value_offset))
            nearest = each;
    }
    return nearest && *nearest->name ? nearest->name : "(unnamed)";
}

/* A handle that is not resident has no texture, which is the fault. */
static const engine_texture *follow_handle(gl_suspect *s, const engine_descriptors *descriptors, uint32_t *unit) {
    bool is_image = s->report->kind == IR_REPORT_IMAGE;
    uint32_t handle = gl_suspect_value(s, CHOICE);
    bool is_unit = !(handle & IR_HANDLE_BIT);
    const engine_descriptor_table *table = is_unit ? &descriptors->units : &descriptors->handles;
    uint32_t index = is_unit ? 2 * handle + is_image : handle & ~IR_HANDLE_BIT;
    const engine_descriptor *descriptor = index < table->count ? table->entries[index] : NULL;
    s->subject = is_image ? "(an image handle)" : "(a texture handle)";
    *unit = is_unit ? handle : NO_UNIT;
    if (descriptor && descriptor->is_image == is_image)
        return &descriptor->texture;
    gl_note_fault(s, UTIL_FOUND_INCOMPLETE_TEXTURE, "no %s handle that ends in 0x%08x is resident",
                  is_image ? "image" : "texture", handle);
    return NULL;
}

/* Also names the subject. NULL if the optimiser found that nothing needs the result. */
static const engine_texture *find_binding(gl_suspect *s, uint32_t *unit) {
    const gl_context *ctx = s->watch->ctx;
    const engine_stage *bound = &ctx->engine.stages[s->report->stage];
    if (s->report->index == IR_CHOICE_IS_HANDLE)
        return follow_handle(s, bound->descriptors, unit);
    bool is_image = s->report->kind == IR_REPORT_IMAGE;
    uint32_t used = is_image ? bound->shader->usage.images : bound->shader->usage.textures;
    uint32_t index = s->report->index + gl_suspect_value(s, CHOICE);
    if (index >= 32 || !(used >> index & 1))
        return NULL;
    const gl_executable *executable = ctx->program.running[s->report->stage].executable;
    const link_stage *linked = executable->linked.stages[s->report->stage];
    const link_opaque *opaque = is_image ? &linked->images[index] : &linked->textures[index];
    s->subject = name_opaque(&executable->linked, opaque);
    *unit = gl_unit_of(executable, opaque);
    return is_image ? &bound->images[index] : &bound->textures[index];
}

static void check_unit(gl_suspect *s, const engine_texture *texture, uint32_t unit) {
    gl_context *ctx = s->watch->ctx;
    const gl_texture *object = gl_unit_texture(ctx, unit, texture->target);
    GLuint name = object->object.name;
    if (is_missing(texture) && !name)
        gl_note_fault(s, UTIL_FOUND_INCOMPLETE_TEXTURE, "`%s` samples unit %u, which has no %s bound", s->subject, unit,
                      gl_enum_name(gl_targets[texture->target].name));
    else if (is_missing(texture))
        gl_note_fault(s, UTIL_FOUND_INCOMPLETE_TEXTURE, "`%s` samples texture %u on unit %u, but %s", s->subject, name,
                      unit, why_incomplete(ctx, unit, object));
    else if (is_drawn_to(ctx, s->report->stage, texture))
        gl_note_fault(s, UTIL_FOUND_FEEDBACK_LOOP, "`%s` samples texture %u on unit %u, which is also being drawn to",
                      s->subject, name, unit);
}

/* Only a complete texture can have a handle. */
void gl_check_sampling(gl_suspect *s) {
    const gl_context *ctx = s->watch->ctx;
    uint32_t unit;
    const engine_texture *texture = find_binding(s, &unit);
    if (!texture)
        return;
    if (unit != NO_UNIT)
        check_unit(s, texture, unit);
    else if (is_drawn_to(ctx, s->report->stage, texture))
        gl_note_fault(s, UTIL_FOUND_FEEDBACK_LOOP, "a texture that is sampled by handle is also being drawn to");
    gl_note_missing_barrier(s, find_unsettled_draw(ctx, texture), GL_TEXTURE_FETCH_BARRIER_BIT);
}

/* As the shader's coordinates go. */
static void measure(const engine_texture *texture, uint32_t level, uint32_t size[3]) {
    size[1] = size[2] = 1;
    if (!texture->image) {
        size[0] = texture->buffer.size_bytes / texture->layout.size_bytes;
        return;
    }
    const engine_image_desc *desc = engine_image_describe(texture->image);
    level += texture->first_level;
    uint32_t slices = desc->is_volume ? UTIL_MAX(desc->slices >> level, 1) : texture->slice_count;
    size[0] = UTIL_MAX(desc->width >> level, 1);
    size[1] = texture->target == IR_TARGET_1D_ARRAY ? slices : UTIL_MAX(desc->height >> level, 1);
    size[2] = texture->target == IR_TARGET_1D_ARRAY ? 1 : slices;
}

static bool is_inside(const gl_suspect *s, const uint32_t size[3]) {
    return gl_suspect_value(s, X) < size[0] && gl_suspect_value(s, Y) < size[1] && gl_suspect_value(s, Z) < size[2];
}

/* The texel that the suspect names, which is inside. */
static gl_memory texel_of(const gl_suspect *s, const engine_texture *texture, const uint32_t size[3]) {
    uint64_t x = gl_suspect_value(s, X), y = gl_suspect_value(s, Y), z = gl_suspect_value(s, Z);
    uint32_t bytes = texture->layout.size_bytes;
    if (!texture->image)
        return gl_buffer_memory(texture->buffer.buffer, texture->buffer.offset_bytes + x * bytes, bytes);
    *(texture->target == IR_TARGET_1D_ARRAY ? &y : &z) += texture->first_slice;
    return (gl_memory){NULL, texture->image, texture->first_level, x + size[0] * (y + size[1] * z), 1};
}

void gl_check_fetch(gl_suspect *s) {
    uint32_t unit, size[3];
    const engine_texture *texture = find_binding(s, &unit);
    if (!texture || is_missing(texture))
        return;
    bool has_samples = gl_targets[texture->target].is_multisample;
    uint32_t level = gl_suspect_value(s, LEVEL);
    uint32_t count = has_samples ? engine_image_describe(texture->image)->samples : UTIL_MAX(texture->level_count, 1);
    if (level >= count) {
        gl_note_fault(s, UTIL_FOUND_OUT_OF_RANGE, "%s %d is fetched from `%s`, which has %u",
                      has_samples ? "sample" : "level", (int32_t)level, s->subject, count);
        return;
    }
    measure(texture, has_samples ? 0 : level, size);
    if (!is_inside(s, size))
        gl_note_fault(s, UTIL_FOUND_OUT_OF_RANGE, "texel (%d, %d, %d) is fetched from `%s`, whose size is %ux%ux%u",
                      (int32_t)gl_suspect_value(s, X), (int32_t)gl_suspect_value(s, Y), (int32_t)gl_suspect_value(s, Z),
                      s->subject, size[0], size[1], size[2]);
    else if (!texture->image)
        gl_check_ordering(s, texel_of(s, texture, size), GL_TEXTURE_FETCH_BARRIER_BIT);
}

/* GL 4.6 §8.26 defines what happens outside an image, and programs rely on that when they round a dispatch up. */
void gl_check_image(gl_suspect *s) {
    uint32_t unit, size[3];
    const engine_texture *image = find_binding(s, &unit);
    if (!image || (is_missing(image) && unit == NO_UNIT))
        return;
    if (is_missing(image)) {
        gl_note_fault(s, UTIL_FOUND_INCOMPLETE_TEXTURE,
                      "`%s` uses image unit %u, which has no complete texture with that level, layer and size of texel",
                      s->subject, unit);
        return;
    }
    measure(image, 0, size);
    if (is_inside(s, size))
        gl_check_ordering(s, texel_of(s, image, size), GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
}
