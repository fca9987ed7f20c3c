#include "ir/shader.h"

#include "ir/debug.h"
#include "ir/passes.h"
#include "ir/report.h"

#include <stdatomic.h>
#include <stdlib.h>

static uint32_t bits_reached(const ir_intrinsic *intrinsic, ir_value run_time_offset) {
    uint32_t count = run_time_offset ? UTIL_CLAMP(intrinsic->extent, 1, 32) : 1;
    return (uint32_t)(((UINT64_C(1) << count) - 1) << intrinsic->index);
}

static void note_constant(ir_usage *usage, const ir_function *function, const ir_intrinsic *load) {
    uint64_t end = (uint64_t)load->index + (uint64_t)load->result_count * ir_type_bytes(load->type);
    const ir_instr *offset = &function->instrs[load->sources[0]];
    if (offset->op == IR_CONSTANT)
        end += offset->immediate;
    else if (load->sources[0])
        end = UINT32_MAX;
    usage->constant_bytes = (uint32_t)UTIL_CLAMP(end, usage->constant_bytes, UINT32_MAX);
}

static void note_block_extent(ir_usage *usage, const ir_function *function, const ir_intrinsic *load) {
    const ir_instr *offset = &function->instrs[load->sources[0]];
    if (offset->op != IR_CONSTANT || load->index >= IR_MAX_UNIFORM_BLOCKS)
        return;
    uint16_t *dwords = &usage->uniform_block_dwords[load->index];
    *dwords = (uint16_t)UTIL_CLAMP(offset->immediate / 4 + load->result_count, *dwords, UINT16_MAX);
}

static void note_sampler(ir_usage *usage, const ir_intrinsic *access, uint32_t *bindings) {
    if (ir_intrinsic_takes_handle(access))
        usage->uses_handles = true;
    else
        *bindings |= bits_reached(access, access->sources[IR_SOURCE_SAMPLER_OFFSET]);
}

/* A report names its invocation, and no vertex that is not drawn may make one. A fragment shader that only checks is
 * still spared the fragments that fail the depth test. */
static void note_report(ir_usage *usage, ir_stage stage, const ir_intrinsic *report) {
    bool prints = report->mode == IR_REPORT_PRINT;
    usage->reports = true;
    usage->has_side_effects |= prints || stage != IR_STAGE_FRAGMENT;
    if ((stage > IR_STAGE_VERTEX && stage <= IR_STAGE_GEOMETRY) || (stage == IR_STAGE_FRAGMENT && prints))
        usage->system_values |= 1u << IR_SYSTEM_PRIMITIVE_ID;
}

static void note_intrinsic(ir_linked_shader *shader, const ir_intrinsic *intrinsic) {
    ir_usage *usage = &shader->usage;
    bool is_fragment = shader->info.stage == IR_STAGE_FRAGMENT;
    bool has_output_rates = shader->info.stage == IR_STAGE_MESH || shader->info.stage == IR_STAGE_TESS_CONTROL;
    switch (intrinsic->op) {
    case IR_INTRINSIC_LOAD_INPUT:
        for (uint32_t i = 0; i < intrinsic->result_count; i++)
            ir_slot_set_add(&usage->inputs, intrinsic->index + i);
        if (shader->info.stage == IR_STAGE_TESS_EVALUATION && intrinsic->mode == IR_PER_PRIMITIVE)
            ir_slot_set_add(&usage->per_primitive_inputs, intrinsic->index);
        usage->numbers_vertices |=
            is_fragment && (intrinsic->sources[IR_SOURCE_VERTEX] || intrinsic->index - IR_SLOT_BARYCENTRIC < 3);
        usage->interpolates_linearly |= is_fragment && intrinsic->mode & IR_INTERPOLATE_LINEAR;
        usage->interpolates_at_centroid |= is_fragment && intrinsic->mode & IR_INTERPOLATE_CENTROID;
        usage->runs_per_sample |= is_fragment && intrinsic->mode & IR_INTERPOLATE_SAMPLE;
        break;
    case IR_INTRINSIC_STORE_OUTPUT:
    case IR_INTRINSIC_LOAD_OUTPUT:
        ir_slot_set_add(&usage->outputs, intrinsic->index);
        usage->reads_outputs |= intrinsic->op == IR_INTRINSIC_LOAD_OUTPUT;
        if (has_output_rates && intrinsic->mode == IR_PER_PRIMITIVE)
            ir_slot_set_add(&usage->per_primitive_outputs, intrinsic->index);
        break;
    case IR_INTRINSIC_STORE_CONTROL:
    case IR_INTRINSIC_LOAD_CONTROL:
        usage->controls |= 1u << intrinsic->index;
        break;
    case IR_INTRINSIC_EMIT_VERTEX:
        usage->streams |= 1u << intrinsic->index;
        break;
    case IR_INTRINSIC_IMAGE:
        note_sampler(usage, intrinsic, &usage->images);
        usage->has_side_effects |= intrinsic->mode == IR_IMAGE_STORE || intrinsic->mode == IR_IMAGE_ATOMIC;
        break;
    case IR_INTRINSIC_LOAD_SYSTEM_VALUE:
        usage->system_values |= 1u << intrinsic->index;
        usage->runs_per_sample |=
            intrinsic->index == IR_SYSTEM_SAMPLE_ID || intrinsic->index == IR_SYSTEM_SAMPLE_POSITION;
        break;
    case IR_INTRINSIC_LOAD_CONSTANT:
        note_constant(usage, shader->function, intrinsic);
        break;
    case IR_INTRINSIC_LOAD_UNIFORM_BLOCK:
        usage->uniform_blocks |= bits_reached(intrinsic, intrinsic->sources[1]);
        note_block_extent(usage, shader->function, intrinsic);
        break;
    case IR_INTRINSIC_STORE_STORAGE:
    case IR_INTRINSIC_ATOMIC_STORAGE:
        usage->has_side_effects = true;
        usage->written_blocks |= bits_reached(intrinsic, intrinsic->sources[1]);
        usage->storage_blocks |= bits_reached(intrinsic, intrinsic->sources[1]);
        break;
    case IR_INTRINSIC_LOAD_STORAGE:
    case IR_INTRINSIC_STORAGE_LENGTH:
        usage->storage_blocks |= bits_reached(intrinsic, intrinsic->sources[1]);
        break;
    case IR_INTRINSIC_TEXTURE:
        note_sampler(usage, intrinsic, &usage->textures);
        usage->swizzles_quads |= intrinsic->mode == IR_TEXTURE_SAMPLE && ir_intrinsic_takes_handle(intrinsic);
        usage->swizzles_quads |= intrinsic->mode == IR_TEXTURE_QUERY_LOD;
        usage->uses_quads |= intrinsic->mode == IR_TEXTURE_SAMPLE || intrinsic->mode == IR_TEXTURE_QUERY_LOD;
        break;
    case IR_INTRINSIC_LOAD_SHARED:
    case IR_INTRINSIC_STORE_SHARED:
        usage->flags_shared_writes |= intrinsic->index == IR_SHARED_FLAGS;
        break;
    case IR_INTRINSIC_DISCARD:
        usage->discards = true;
        break;
    case IR_INTRINSIC_REPORT:
        note_report(usage, shader->info.stage, intrinsic);
        break;
    case IR_INTRINSIC_BARRIER:
        usage->has_barriers = true;
        break;
    default:
        break;
    }
}

static uint32_t find_hot_cost(const ir_function *function) {
    uint32_t total = 0, largest_loop = 0, before_loop = 0;
    ir_value end_of_loop = IR_NONE;
    for (ir_value at = 1; at < function->count; at++) {
        if (function->instrs[at].op == IR_LOOP && at > end_of_loop) {
            end_of_loop = function->instrs[at].end;
            before_loop = total;
        }
        total += ir_instr_cost(&function->instrs[at]);
        if (at == end_of_loop)
            largest_loop = UTIL_MAX(largest_loop, total - before_loop);
    }
    return largest_loop ? largest_loop : total;
}

static void find_usage(ir_linked_shader *shader) {
    const ir_function *function = shader->function;
    shader->usage.instruction_count = function->count;
    shader->usage.hot_cost = find_hot_cost(function);
    shader->usage.may_run_long = ir_may_cost_more_than(function, IR_SHORT_RUN_COST);
    for (const ir_instr *instr = function->instrs; instr < function->instrs + function->count; instr++) {
        shader->usage.swizzles_quads |= instr->op == IR_QUAD_SWIZZLE;
        shader->usage.uses_quads |= instr->op == IR_QUAD_SWIZZLE;
        shader->usage.has_loops |= instr->op == IR_LOOP;
        if (instr->op == IR_INTRINSIC) {
            ir_intrinsic intrinsic = ir_instr_as_intrinsic(instr);
            note_intrinsic(shader, &intrinsic);
        }
    }
}

static bool keep_optimized(ir_linked_shader *shader, util_arena *scratch, const ir_function *function) {
    if (setjmp(scratch->on_exhausted))
        return false;
    if (setjmp(shader->memory.on_exhausted))
        return false;
    ir_debug_validate(scratch, function, "linked shader");
    shader->function = ir_function_copy(
        &shader->memory, ir_debug_is_on(IR_DEBUG_UNOPTIMIZED) ? function : ir_optimize(scratch, function));
    ir_debug_print(IR_DEBUG_SHADERS, shader->function, "linked shader");
    return true;
}

ir_linked_shader *ir_linked_shader_create(const ir_stage_info *info, const ir_function *function) {
    static _Atomic uint64_t last_id;
    ir_linked_shader *shader = calloc(1, sizeof *shader);
    if (!shader)
        return NULL;
    shader->references = 1;
    shader->id = ++last_id;
    shader->info = *info;

    util_arena scratch = {0};
    bool kept = keep_optimized(shader, &scratch, function);
    util_arena_free(&scratch);
    if (!kept) {
        ir_linked_shader_unref(shader);
        return NULL;
    }
    find_usage(shader);
    return shader;
}

ir_linked_shader *ir_linked_shader_ref(ir_linked_shader *shader) {
    atomic_fetch_add_explicit(&shader->references, 1, memory_order_relaxed);
    return shader;
}

void ir_linked_shader_unref(ir_linked_shader *shader) {
    if (!shader || atomic_fetch_sub_explicit(&shader->references, 1, memory_order_acq_rel) > 1)
        return;
    if (shader->forget)
        shader->forget(shader->id);
    util_arena_free(&shader->memory);
    free(shader);
}

const char *ir_stage_name(ir_stage stage) {
    static const char *const names[IR_STAGE_COUNT] = {
        [IR_STAGE_VERTEX] = "vertex",
        [IR_STAGE_TESS_CONTROL] = "tessellation control",
        [IR_STAGE_TESS_EVALUATION] = "tessellation evaluation",
        [IR_STAGE_GEOMETRY] = "geometry",
        [IR_STAGE_TASK] = "task",
        [IR_STAGE_MESH] = "mesh",
        [IR_STAGE_FRAGMENT] = "fragment",
        [IR_STAGE_COMPUTE] = "compute",
    };
    return names[stage];
}
