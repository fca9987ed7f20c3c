#include "raster/pipeline_key.h"

#include "ir/debug.h"
#include "kernel/blend.h"
#include "kernel/convert.h"

enum { MOST_WIDE_INSTRUCTIONS = 1000, MOST_WIDE_HOT_COST = 600 };

static bool is_attached(const raster_surface *surface) {
    return surface->layout.size_bytes != 0;
}

uint32_t raster_attachment_planes(const raster_framebuffer *framebuffer, uint32_t attachment) {
    if (attachment == RASTER_DEPTH_ATTACHMENT)
        return KERNEL_DEPTH_PLANES;
    if (attachment == RASTER_STENCIL_ATTACHMENT)
        return KERNEL_STENCIL_PLANES;
    uint32_t planes = KERNEL_COLOR_PLANES;
    for (uint32_t buffer = 0; buffer < UTIL_MIN(attachment, IR_MAX_DRAW_BUFFERS); buffer++)
        planes += kernel_texel_words(&framebuffer->color[buffer].layout);
    return planes;
}

static const ir_usage *usage_of(const raster_pipeline_desc *desc) {
    static const ir_usage nothing;
    return desc->fragment_shader ? &desc->fragment_shader->usage : &nothing;
}

static bool has_side_effects(const raster_pipeline_desc *desc) {
    return usage_of(desc)->has_side_effects || (desc->counts_invocations && desc->fragment_shader);
}

static bool broadcasts_color(const raster_pipeline_desc *desc) {
    return desc->state->broadcasts_color || (desc->fragment_shader && desc->fragment_shader->info.broadcasts_color);
}

static bool writes_color(const raster_pipeline_desc *desc, uint32_t buffer) {
    if (!desc->fragment_shader || !is_attached(&desc->framebuffer->color[buffer]))
        return false;
    uint32_t first = IR_OUTPUT_COLOR + (broadcasts_color(desc) ? 0 : buffer * 4);
    return usage_of(desc)->outputs.words[0] >> first & 0xf;
}

/* Returns whether every attachment is overwritten whole. */
static bool choose_colors(const raster_pipeline_desc *desc, raster_pipeline_key *key) {
    bool overwrites_all = true;
    bool fetches = usage_of(desc)->reads_outputs;
    for (uint32_t buffer = 0; buffer < IR_MAX_DRAW_BUFFERS; buffer++) {
        const format_layout *layout = &desc->framebuffer->color[buffer].layout;
        kernel_blend blend = {0};
        if (writes_color(desc, buffer))
            blend = kernel_blend_normalize(&desc->state->blend[buffer], layout);
        overwrites_all &= blend.write_mask || !layout->size_bytes;
        if (!blend.write_mask && !(fetches && layout->size_bytes))
            continue;
        uint16_t planes = (uint16_t)raster_attachment_planes(desc->framebuffer, buffer);
        key->kernel.color[buffer] = (kernel_color_target){*layout, blend, planes};
        key->attachments_used |= 1u << buffer;
        key->attachments_written |= (blend.write_mask != 0) << buffer;
        key->reads_tile |= fetches || kernel_blend_reads_target(&blend, layout);
    }
    /* Keeping overlapping fragments in order is also all that an interlock asks. */
    key->reads_tile |= desc->fragment_shader && desc->fragment_shader->info.interlocks;
    return overwrites_all && !key->reads_tile;
}

static kernel_depth_stencil effective_tests(const raster_pipeline_desc *desc) {
    const kernel_depth_stencil *given = &desc->state->depth_stencil;
    kernel_depth_stencil tests = {0};
    bool depth_matters = given->depth_write || given->depth_compare != KERNEL_ALWAYS;
    if (given->depth_test && depth_matters && is_attached(&desc->framebuffer->depth)) {
        tests.depth_test = true;
        tests.depth_write = given->depth_write;
        tests.depth_compare = given->depth_compare;
    }
    if (!given->stencil_test || !is_attached(&desc->framebuffer->stencil))
        return tests;
    for (int face = 0; face < 2; face++) {
        tests.stencil[face].compare = given->stencil[face].compare;
        if (desc->state->stencil_write_mask[face])
            tests.stencil[face] = given->stencil[face];
        tests.stencil_test |= tests.stencil[face].compare != KERNEL_ALWAYS;
    }
    tests.stencil_test |= kernel_stencil_writes(&tests);
    return tests;
}

static void choose_multisampling(const raster_pipeline_desc *desc, kernel_fragment_key *key) {
    const raster_state *state = desc->state;
    key->samples = (uint8_t)desc->framebuffer->samples;
    key->multisample = state->multisample && key->samples > 1;
    if (key->multisample) {
        bool has_alpha = desc->fragment_shader && !format_is_integer(&desc->framebuffer->color[0].layout);
        key->per_sample = usage_of(desc)->runs_per_sample || usage_of(desc)->reads_outputs ||
                          state->min_sample_shading * (float)key->samples > 1;
        key->alpha_to_coverage = state->alpha_to_coverage && has_alpha;
        key->alpha_to_one = state->alpha_to_one && has_alpha;
    }
    if (desc->primitive_size == 1)
        key->antialias = !state->point_sprites && (key->multisample || state->smooth_points);
    else if (desc->primitive_size == 2)
        key->antialias = state->smooth_lines && !key->multisample;
    else /* without blending, smoothing could only make polygons fatter and slower */
        key->antialias =
            state->smooth_polygons && !key->multisample && state->blend[0].blend && !raster_draws_outlines(state);
}

static bool kernel_changes_coverage(const raster_pipeline_desc *desc, const kernel_fragment_key *key) {
    const ir_usage *usage = usage_of(desc);
    bool writes_mask = key->multisample && ir_slot_set_has(&usage->outputs, IR_OUTPUT_SAMPLE_MASK);
    return usage->discards || writes_mask || key->alpha_to_coverage || key->antialias;
}

/* Under these, a stored depth only ever moves the way that makes the test harder to pass. */
static bool only_gets_stricter(kernel_compare compare) {
    return compare != KERNEL_NOT_EQUAL;
}

/* GL 4.6 §15.2.2: the sample mask is what the primitive covers, whatever the depth test makes of it. */
static bool sees_untested_mask(const raster_pipeline_desc *desc, const kernel_fragment_key *key) {
    return key->multisample && usage_of(desc)->system_values >> IR_SYSTEM_SAMPLE_MASK & 1 &&
           !desc->fragment_shader->info.post_depth_coverage;
}

/* Covering does the depth test whenever the shader has no say in it. Where the shader can still discard, covering
 * rejects what is sure to fail, and the kernel tests again before it writes. */
static void divide_tests(const raster_pipeline_desc *desc, raster_pipeline_key *key) {
    const ir_usage *usage = usage_of(desc);
    kernel_depth_stencil tests = effective_tests(desc);
    bool forced_early = desc->fragment_shader && desc->fragment_shader->info.early_fragment_tests;
    bool writes_depth = tests.depth_test && ir_slot_set_has(&usage->outputs, IR_OUTPUT_DEPTH);
    bool writes_stencil = tests.stencil_test && ir_slot_set_has(&usage->outputs, IR_OUTPUT_STENCIL);
    bool must_shade_first = !forced_early && (writes_depth || writes_stencil || has_side_effects(desc));
    bool changes_coverage = kernel_changes_coverage(desc, &key->kernel);
    bool updates = tests.depth_write || kernel_stencil_writes(&tests);
    bool updates_late = must_shade_first || (!forced_early && changes_coverage && updates);

    key->attachments_used |= tests.depth_test << RASTER_DEPTH_ATTACHMENT | tests.stencil_test
                                                                               << RASTER_STENCIL_ATTACHMENT;
    key->attachments_written |= tests.depth_write << RASTER_DEPTH_ATTACHMENT;
    key->attachments_written |= kernel_stencil_writes(&tests) << RASTER_STENCIL_ATTACHMENT;
    key->attachments_used |= key->attachments_written;

    key->depth_compare = KERNEL_ALWAYS;
    if (tests.depth_test && !must_shade_first && !kernel_stencil_writes(&tests) &&
        !sees_untested_mask(desc, &key->kernel)) {
        bool settled = !tests.depth_write || (!updates_late && !tests.stencil_test);
        if (settled || only_gets_stricter(tests.depth_compare))
            key->depth_compare = tests.depth_compare;
        key->depth_write = settled && tests.depth_write;
        if (settled)
            tests = (kernel_depth_stencil){.stencil_test = tests.stencil_test,
                                           .stencil = {tests.stencil[0], tests.stencil[1]}};
    }
    key->kernel.tests = tests;
    key->kernel.tests_early = !updates_late && (tests.depth_test || tests.stencil_test);
    key->kernel.rejects = changes_coverage || tests.depth_test || tests.stencil_test;
    key->reads_tile |= tests.depth_write || kernel_stencil_writes(&tests);
}

static void choose_slots(const raster_pipeline_desc *desc, raster_pipeline_key *key) {
    const raster_state *state = desc->state;
    const ir_usage *usage = usage_of(desc);
    ir_slot_set wanted = key->kernel.shader.shader_id ? usage->inputs : (ir_slot_set){0};
    if (key->kernel.shader.shader_id && usage->system_values >> IR_SYSTEM_PRIMITIVE_ID & 1)
        ir_slot_set_add(&wanted, IR_SLOT_PRIMITIVE_ID);
    for (size_t word = 0; word < UTIL_COUNT(wanted.words); word++)
        key->interpolates |= (wanted.words[word] & desc->written->words[word]) != 0;

    bool outlines = desc->primitive_size == 3 && raster_draws_outlines(state);
    if (state->shader_point_size && (desc->primitive_size == 1 || outlines))
        ir_slot_set_add(&wanted, IR_SLOT_POINT_SIZE);
    if (outlines)
        ir_slot_set_add(&wanted, IR_SLOT_EDGE_FLAG);
    if (state->viewport_count > 1)
        ir_slot_set_add(&wanted, IR_SLOT_VIEWPORT);
    if (desc->framebuffer->layers > 1)
        ir_slot_set_add(&wanted, IR_SLOT_LAYER);
    wanted.words[0] |= (uint64_t)state->clip_distances << IR_SLOT_CLIP_DISTANCE;
    wanted.words[0] |= UINT64_C(0xff) << IR_SLOT_CULL_DISTANCE;
    for (size_t word = 0; word < UTIL_COUNT(wanted.words); word++)
        key->kernel.slots.words[word] = wanted.words[word] & desc->written->words[word];
}

static uint8_t record_rows(const raster_pipeline_desc *desc, const raster_pipeline_key *key) {
    const ir_usage *usage = usage_of(desc);
    if (key->kernel.antialias)
        return KERNEL_ALL_ROWS;
    if (!key->kernel.shader.shader_id)
        return KERNEL_DEPTH_ROWS;
    bool needs_last_row = usage->interpolates_linearly || usage->system_values >> IR_SYSTEM_PRIMITIVE_ID & 1;
    needs_last_row |= desc->primitive_size == 3 && usage->system_values >> IR_SYSTEM_POINT_COORD & 1;
    return needs_last_row ? KERNEL_ALL_ROWS : KERNEL_SHADING_ROWS;
}

static bool shader_has_effect(const raster_pipeline_desc *desc, const raster_pipeline_key *key) {
    bool colors = key->attachments_written & ((1u << IR_MAX_DRAW_BUFFERS) - 1);
    bool tests_late = !key->kernel.tests_early && (key->kernel.tests.depth_test || key->kernel.tests.stencil_test);
    bool decides = tests_late || kernel_changes_coverage(desc, &key->kernel);
    /* One that can never get to its outputs has none, and must run to be reported. */
    bool is_stuck = usage_of(desc)->may_run_long && !ir_slot_set_rank(&usage_of(desc)->outputs, IR_SLOT_COUNT);
    return desc->fragment_shader && (colors || decides || is_stuck || has_side_effects(desc));
}

static bool takes_derivatives(const ir_usage *usage, const kernel_shader_key *shader) {
    bool needs_lod = false;
    UTIL_FOR_EACH_BIT(texture, usage->uses_quads ? usage->textures : 0) {
        needs_lod |= kernel_texture_needs_lod(&shader->textures[texture]);
    }
    return needs_lod || usage->swizzles_quads;
}

/* Loose pixels waste no lanes, but each lane loads its own rows of records, and its own place in the tile. These are
 * rough counts of instructions for eight lanes. */
static uint8_t quad_lanes_worth(const ir_usage *usage, const raster_pipeline_key *key) {
    enum { FIXED = 50, TEXTURE = 70, LOOP = 400, QUAD_ROW = 7, PIXEL_ROW = 30, PIXEL_WRITE = 25, PIXEL_READ = 35 };
    uint32_t vertex_rows = (ir_slot_set_rank(&key->kernel.slots, IR_SLOT_COUNT) + 3) / 4;
    uint32_t rows = key->interpolates ? 3 + key->kernel.primitive_size * vertex_rows : 1;
    uint32_t planes =
        (uint32_t)__builtin_popcount(key->attachments_written & ~(key->depth_write << RASTER_DEPTH_ATTACHMENT));
    uint32_t shared = FIXED + usage->instruction_count + TEXTURE * (uint32_t)__builtin_popcount(usage->textures);
    shared += usage->has_loops ? LOOP : 0;
    uint32_t as_pixels = shared + rows * PIXEL_ROW + planes * (PIXEL_WRITE + (key->reads_tile ? PIXEL_READ : 0));
    return (uint8_t)UTIL_MIN(16 * as_pixels / (shared + rows * QUAD_ROW), 2 * 16);
}

void raster_make_pipeline_key(const raster_pipeline_desc *desc, raster_pipeline_key *key) {
    const ir_usage *usage = usage_of(desc);
    kernel_fragment_key *kernel_key = &key->kernel;
    memset(key, 0, offsetof(raster_pipeline_key, kernel.shader.textures));
    kernel_key->primitive_size = (uint8_t)desc->primitive_size;
    kernel_key->broadcasts_color = broadcasts_color(desc);
    kernel_key->last_vertex_provokes = usage->numbers_vertices && desc->state->last_vertex_provokes;
    choose_multisampling(desc, kernel_key);
    bool overwrites_all = choose_colors(desc, key);
    divide_tests(desc, key);
    if (key->attachments_used >> RASTER_DEPTH_ATTACHMENT & 1)
        kernel_key->depth_bits = desc->framebuffer->depth.layout.bits[0];

    if (shader_has_effect(desc, key))
        memcpy(&kernel_key->shader, desc->shader_key, kernel_shader_key_bytes(desc->shader_key));
    key->shades = kernel_key->shader.shader_id || kernel_key->rejects;
    key->defers =
        key->shades && overwrites_all && !kernel_key->rejects && !has_side_effects(desc) && !usage_of(desc)->reports;
    /* Hiding a sample would show in these, through the mask that the shader sees. */
    if (kernel_key->multisample &&
        (usage->interpolates_at_centroid || usage->system_values >> IR_SYSTEM_SAMPLE_MASK & 1))
        key->defers = false;
    bool needs_quads =
        !kernel_key->shader.shader_id || takes_derivatives(usage, &kernel_key->shader) || kernel_key->samples > 1;
    /* A long shader has enough independent work of its own, and would only run out of registers, or
     * outgrow the processor's cache of decoded instructions. */
    key->likes_wide_spans = usage->instruction_count < MOST_WIDE_INSTRUCTIONS && usage->hot_cost < MOST_WIDE_HOT_COST &&
                            !ir_debug_is_on(IR_DEBUG_NARROW);
    key->record_rows = record_rows(desc, key);
    choose_slots(desc, key);
    key->quad_lanes_worth = needs_quads ? RASTER_ALWAYS_QUADS : quad_lanes_worth(usage, key);
}
