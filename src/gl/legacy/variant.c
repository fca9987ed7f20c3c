#include "gl/legacy/variant.h"

#include "gl/legacy/legacy.h"
#include "ir/math.h"

#include <stdlib.h>

struct gl_variant {
    gl_variant_key key;
    ir_linked_shader *shader;
    gl_variant *next;
};

typedef union {
    gl_vec4 clip_planes[GL_LIMIT_CLIP_DISTANCES];
    struct {
        float alpha_reference;
        uint32_t last_row;
        uint32_t stipple_rows[32];
    };
} variant_state;

typedef struct {
    const gl_variant_key *key;
    const ir_linked_shader *original;
    uint32_t clipped_slot;
    ir_var clipped[4]; /* the vertex that the planes are tested against */
} rewriter;

void gl_fill_variant_state(gl_context *ctx, const link_program *program, ir_stage stage, void *to) {
    const gl_legacy_state *legacy = &ctx->legacy;
    variant_state *state = to;
    if (stage == IR_STAGE_FRAGMENT) {
        state->alpha_reference = gl_fragment_constant(ctx, (gl_vec4){legacy->alpha_test.reference})[0];
        state->last_row = ctx->engine.framebuffer.height - 1;
        memcpy(state->stipple_rows, legacy->stipple_rows, sizeof state->stipple_rows);
        return;
    }
    /* With no gl_ClipVertex the position is clipped. GLSL 1.30 §7.1 takes the planes as they are; before that it is
     * undefined, and programs expect what the fixed-function stage does. */
    bool in_eye_space = gl_writes_clip_vertex(program->stages[stage]->shader) || program->version >= 130;
    for (int i = 0; i < GL_LIMIT_CLIP_DISTANCES; i++) {
        gl_vec4 plane = legacy->transform.clip_planes[i];
        if (ctx->transform.clip_distances[i])
            state->clip_planes[i] = in_eye_space ? plane : gl_transform_plane(&legacy->projection.top, plane);
    }
}

static ir_value emit_load(ir_builder *b, ir_intrinsic load) {
    ir_value result;
    load.result_count = 1;
    ir_emit_intrinsic(b, &load, &result);
    return result;
}

static ir_value emit_load_state(ir_builder *b, const rewriter *r, ir_type type, size_t offset, ir_value extra_offset) {
    uint32_t index = r->original->usage.constant_bytes + (uint32_t)offset;
    return emit_load(b, (ir_intrinsic){IR_INTRINSIC_LOAD_CONSTANT, type, .index = index, .sources = {extra_offset}});
}

static void emit_system_value(ir_builder *b, ir_system_value which, ir_type type, uint8_t count, ir_value *results) {
    ir_emit_intrinsic(b, &(ir_intrinsic){IR_INTRINSIC_LOAD_SYSTEM_VALUE, type, count, .index = which}, results);
}

static void emit_store(ir_builder *b, uint32_t slot, ir_value value) {
    ir_emit_intrinsic(b, &(ir_intrinsic){IR_INTRINSIC_STORE_OUTPUT, .index = slot, .sources = {value}}, NULL);
}

static void emit_discard_unless(ir_builder *b, ir_value condition) {
    ir_begin_if(b, ir_inot(b, condition));
    ir_emit_intrinsic(b, &(ir_intrinsic){IR_INTRINSIC_DISCARD}, NULL);
    ir_end_if(b);
}

static void emit_clip_distances(ir_builder *b, const rewriter *r) {
    UTIL_FOR_EACH_BIT(plane, r->key->clip_planes) {
        ir_value distance = ir_f32(b, 0);
        for (uint32_t i = 0; i < 4; i++) {
            ir_value coefficient = emit_load_state(b, r, IR_F32, plane * sizeof(gl_vec4) + i * sizeof(float), IR_NONE);
            distance = ir_ffma(b, coefficient, ir_get(b, r->clipped[i]), distance);
        }
        emit_store(b, IR_SLOT_CLIP_DISTANCE + plane, distance);
    }
}

static void rewrite_vertex(ir_builder *b, const ir_intrinsic *intrinsic, ir_value *results, void *data) {
    const rewriter *r = data;
    if (intrinsic->op == IR_INTRINSIC_EMIT_VERTEX)
        emit_clip_distances(b, r);
    if (intrinsic->op != IR_INTRINSIC_STORE_OUTPUT) {
        ir_emit_intrinsic(b, intrinsic, results);
        return;
    }
    uint32_t slot = intrinsic->index;
    ir_intrinsic store = *intrinsic;
    if (slot - r->clipped_slot < 4)
        ir_set(b, r->clipped[slot - r->clipped_slot], store.sources[0]);
    if ((r->key->drops_back_colors && slot - LINK_SLOT_BACK_COLOR < 8) ||
        (r->key->drops_clip_vertex && slot - LINK_SLOT_CLIP_VERTEX < 4))
        return;
    if (r->key->clamps_colors && slot - LINK_SLOT_COLOR < 16)
        store.sources[0] = ir_fsaturate(b, store.sources[0]);
    ir_emit_intrinsic(b, &store, results);
}

static void emit_vertex_variant(ir_builder *b, rewriter *r) {
    r->clipped_slot = gl_writes_clip_vertex(r->original) ? LINK_SLOT_CLIP_VERTEX : IR_SLOT_POSITION;
    for (int i = 0; i < 4; i++)
        r->clipped[i] = ir_new_var(b, IR_F32);
    ir_inline(b, r->original->function, rewrite_vertex, r);
    if (r->original->info.stage != IR_STAGE_GEOMETRY)
        emit_clip_distances(b, r);
    if (r->key->passes_edge_flag) {
        ir_value flag =
            emit_load(b, (ir_intrinsic){IR_INTRINSIC_LOAD_INPUT, IR_F32, .index = 4 * GL_ATTRIBUTE_EDGE_FLAG});
        emit_store(b, IR_SLOT_EDGE_FLAG, flag);
    }
}

static ir_value emit_faces_as(ir_builder *b, uint8_t faces) {
    ir_value is_front;
    if (faces == GL_BOTH_FACES)
        return ir_bool(b, true);
    emit_system_value(b, IR_SYSTEM_FRONT_FACING, IR_BOOL, 1, &is_front);
    return faces == RASTER_FRONT ? is_front : ir_inot(b, is_front);
}

static ir_value emit_color_input(ir_builder *b, const gl_variant_key *key, ir_intrinsic load) {
    if (key->flat_colors >> (load.index - LINK_SLOT_COLOR) / 4 & 1)
        load.mode = IR_INTERPOLATE_FLAT;
    ir_value front = emit_load(b, load);
    if (!key->two_sided)
        return front;
    load.index += LINK_SLOT_BACK_COLOR - LINK_SLOT_COLOR;
    ir_value back = emit_load(b, load);
    return ir_select(b, emit_faces_as(b, RASTER_FRONT), front, back);
}

static ir_value emit_sprite_coordinate(ir_builder *b, uint32_t component) {
    ir_value st[2];
    if (component >= 2)
        return ir_f32(b, component == 3);
    emit_system_value(b, IR_SYSTEM_POINT_COORD, IR_F32, 2, st);
    return st[component];
}

/* GL 4.6 compatibility §17.3.4: with a fixed-point buffer, both sides are compared as fixed-point numbers. */
static ir_value emit_comparable_alpha(ir_builder *b, const gl_variant_key *key, ir_value alpha) {
    if (key->clamps_alpha)
        alpha = ir_fsaturate(b, alpha);
    return key->rounds_alpha ? ir_fround(b, ir_fmul(b, alpha, ir_f32(b, 255))) : alpha;
}

static void emit_alpha_test(ir_builder *b, const rewriter *r, ir_value output) {
    static ir_value (*const comparisons[])(ir_builder *, ir_value, ir_value) = {
        [KERNEL_LESS] = ir_flt,    [KERNEL_EQUAL] = ir_feq,     [KERNEL_LESS_EQUAL] = ir_fle,
        [KERNEL_GREATER] = ir_fgt, [KERNEL_NOT_EQUAL] = ir_fne, [KERNEL_GREATER_EQUAL] = ir_fge,
    };
    ir_value alpha = emit_comparable_alpha(b, r->key, output);
    ir_value given = emit_load_state(b, r, IR_F32, offsetof(variant_state, alpha_reference), IR_NONE);
    ir_value reference = emit_comparable_alpha(b, r->key, given);
    emit_discard_unless(b, comparisons[r->key->alpha_compare](b, alpha, reference));
}

static void rewrite_fragment(ir_builder *b, const ir_intrinsic *intrinsic, ir_value *results, void *data) {
    const rewriter *r = data;
    uint32_t slot = intrinsic->index, unit = (slot - LINK_SLOT_TEX_COORD) / 4;
    bool is_load = intrinsic->op == IR_INTRINSIC_LOAD_INPUT;
    if (is_load && slot - LINK_SLOT_COLOR < 8) {
        *results = emit_color_input(b, r->key, *intrinsic);
        return;
    }
    if (is_load && unit < GL_LIMIT_TEXTURE_COORDS && (r->key->sprite_units >> unit & 1)) {
        ir_value replaced = emit_sprite_coordinate(b, (slot - LINK_SLOT_TEX_COORD) % 4);
        ir_value given = emit_load(b, *intrinsic);
        *results = ir_select(b, emit_faces_as(b, r->key->sprite_faces), replaced, given);
        return;
    }
    ir_intrinsic copy = *intrinsic;
    if (copy.op == IR_INTRINSIC_STORE_OUTPUT && slot < IR_OUTPUT_DEPTH && ir_type_of(b, copy.sources[0]) == IR_F32) {
        if (r->key->clamps_colors)
            copy.sources[0] = ir_fsaturate(b, copy.sources[0]);
        if (slot == IR_OUTPUT_COLOR + 3 && r->key->tests_alpha && r->key->alpha_compare != KERNEL_NEVER)
            emit_alpha_test(b, r, copy.sources[0]);
    }
    ir_emit_intrinsic(b, &copy, results);
}

static void emit_stipple(ir_builder *b, const rewriter *r) {
    ir_value position[4];
    emit_system_value(b, IR_SYSTEM_FRAG_COORD, IR_F32, 4, position);
    ir_value x = ir_f32_to_i32_truncated(b, position[0]);
    ir_value y = ir_f32_to_i32_truncated(b, position[1]);
    if (r->original->info.origin_upper_left)
        y = ir_isub(b, emit_load_state(b, r, IR_I32, offsetof(variant_state, last_row), IR_NONE), y);
    ir_value row_index = ir_iand(b, y, ir_u32(b, 31));
    ir_value row_offset = ir_shl(b, row_index, ir_u32(b, 2));
    ir_value row = emit_load_state(b, r, IR_I32, offsetof(variant_state, stipple_rows), row_offset);
    ir_value shifted = ir_ushr(b, row, x);
    ir_value bit = ir_iand(b, shifted, ir_u32(b, 1));
    ir_value is_set = ir_ine(b, bit, ir_u32(b, 0));
    ir_value is_exempt = ir_inot(b, emit_faces_as(b, r->key->stipple_faces));
    emit_discard_unless(b, ir_ior(b, is_set, is_exempt));
}

static void emit_fragment_variant(ir_builder *b, rewriter *r) {
    if (r->key->stipple_faces)
        emit_stipple(b, r);
    ir_inline(b, r->original->function, rewrite_fragment, r);
    if (r->key->tests_alpha && r->key->alpha_compare == KERNEL_NEVER)
        emit_discard_unless(b, ir_bool(b, false));
}

static ir_linked_shader *rewrite(util_arena *scratch, const ir_linked_shader *original, const gl_variant_key *key) {
    if (setjmp(scratch->on_exhausted))
        return NULL;
    rewriter r = {key, original};
    ir_builder *b = ir_builder_create(scratch);
    if (original->info.stage == IR_STAGE_FRAGMENT)
        emit_fragment_variant(b, &r);
    else
        emit_vertex_variant(b, &r);
    ir_linked_shader *shader = ir_linked_shader_create(&original->info, ir_builder_finish(b));
    bool has_state = key->clip_planes || key->tests_alpha || key->stipple_faces;
    if (shader)
        shader->usage.constant_bytes = original->usage.constant_bytes + (has_state ? sizeof(variant_state) : 0);
    return shader;
}

/* Contexts share the list, which only grows, so it needs no lock. */
bool gl_find_variant(gl_call *call, gl_executable *executable, const gl_variant_key *key, ir_linked_shader **shader) {
    static const gl_variant_key unchanged;
    if (memcmp(key, &unchanged, sizeof *key) == 0)
        return true;
    _Atomic(gl_variant *) *list = &executable->stages[(*shader)->info.stage].variants;
    gl_variant *variant = *list;
    while (variant && memcmp(&variant->key, key, sizeof *key) != 0)
        variant = variant->next;
    if (!variant) {
        util_arena scratch = {0};
        ir_linked_shader *made = rewrite(&scratch, *shader, key);
        util_arena_free(&scratch);
        variant = made ? malloc(sizeof *variant) : NULL;
        if (!variant) {
            ir_linked_shader_unref(made);
            return gl_reject_memory(call);
        }
        *variant = (gl_variant){*key, made, *list};
        while (!atomic_compare_exchange_weak(list, &variant->next, variant))
            continue;
    }
    *shader = variant->shader;
    return true;
}

void gl_variants_destroy(gl_variant *variants) {
    while (variants) {
        gl_variant *next = variants->next;
        ir_linked_shader_unref(variants->shader);
        free(variants);
        variants = next;
    }
}
