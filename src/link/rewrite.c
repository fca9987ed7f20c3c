/* Rewrites each stage's code from variables to slots and binding indices. The last stage goes first, so that the one
 * before it knows exactly what is read, and computes nothing else. */
#include "ir/debug.h"
#include "ir/report.h"
#include "link/linker.h"

typedef struct {
    const link_unit *unit;
    ir_slot_set live_outputs;
} rewriter;

link_use link_use_of(const ir_intrinsic *intrinsic) {
    if (ir_intrinsic_takes_handle(intrinsic))
        return LINK_USES_NOTHING;
    switch (intrinsic->op) {
    case IR_INTRINSIC_LOAD_INPUT:
    case IR_INTRINSIC_STORE_OUTPUT:
    case IR_INTRINSIC_LOAD_OUTPUT:
        return LINK_USES_SLOT;
    case IR_INTRINSIC_LOAD_CONSTANT:
        return LINK_USES_CONSTANT;
    case IR_INTRINSIC_LOAD_UNIFORM_BLOCK:
    case IR_INTRINSIC_LOAD_STORAGE:
    case IR_INTRINSIC_STORE_STORAGE:
    case IR_INTRINSIC_ATOMIC_STORAGE:
    case IR_INTRINSIC_STORAGE_LENGTH:
    case IR_INTRINSIC_TEXTURE:
        return LINK_USES_BINDING;
    case IR_INTRINSIC_IMAGE:
        return LINK_USES_IMAGE;
    default:
        return LINK_USES_NOTHING;
    }
}

/* Returns false if nothing is at the other end of the input or output. */
static bool relocate(ir_builder *b, const rewriter *state, ir_intrinsic *intrinsic) {
    link_use use = link_use_of(intrinsic);
    if (use == LINK_USES_NOTHING)
        return true;
    const link_variable *variable = &state->unit->variables[intrinsic->variable];
    intrinsic->variable = 0;
    if (use == LINK_USES_CONSTANT)
        intrinsic->index += variable->constant_offset;
    if (use == LINK_USES_BINDING)
        intrinsic->index += variable->bindings.index - variable->bindings.first;
    if (use == LINK_USES_BINDING && link_is_counter(variable->declared))
        intrinsic->sources[0] =
            ir_iadd(b, intrinsic->sources[0], ir_i32(b, UTIL_MAX(variable->declared->qualifiers.offset, 0)));
    if (use == LINK_USES_IMAGE)
        intrinsic->index += variable->images.index - variable->images.first;
    if (use != LINK_USES_SLOT)
        return true;
    if (!variable->slots)
        return false;
    intrinsic->index = variable->slots[intrinsic->index];
    return variable->declared->mode == IR_MODE_INPUT || ir_slot_set_has(&state->live_outputs, intrinsic->index);
}

static void rewrite_intrinsic(ir_builder *b, const ir_intrinsic *intrinsic, ir_value *results, void *data) {
    ir_intrinsic placed = *intrinsic;
    if (relocate(b, data, &placed)) {
        ir_emit_intrinsic(b, &placed, results);
        return;
    }
    for (uint32_t i = 0; i < intrinsic->result_count; i++)
        results[i] = ir_constant(b, intrinsic->type, 0);
}

static ir_slot_set find_live_outputs(const link_unit *unit, const link_unit *next) {
    ir_slot_set live;
    if (!next) {
        memset(&live, 0xff, sizeof live);
        return live;
    }
    const ir_slot_set *read = &next->linked->shader->usage.inputs;
    for (uint32_t i = 0; i < UTIL_COUNT(live.words); i++)
        live.words[i] = read->words[i] | unit->kept_outputs.words[i];
    if (next->stage != IR_STAGE_FRAGMENT)
        return live;
    /* The rasteriser reads these, or the API layer does when it picks a side's colour or clips. */
    for (uint32_t slot = 0; slot < IR_SLOT_RESERVED; slot++)
        ir_slot_set_add(&live, slot);
    for (uint32_t i = 0; i < 4; i++)
        ir_slot_set_add(&live, LINK_SLOT_CLIP_VERTEX + i);
    for (uint32_t i = 0; i < 8; i++) {
        if (ir_slot_set_has(read, LINK_SLOT_COLOR + i))
            ir_slot_set_add(&live, LINK_SLOT_BACK_COLOR + i);
    }
    return live;
}

static ir_linked_shader *create_shader(link_linker *linker, const link_unit *unit, const ir_function *function) {
    ir_stage_info info = unit->shader->info;
    info.program = linker->request->program;
    if (ir_debug_is_on(IR_DEBUG_CHECK)) {
        function = ir_report_accesses(linker->scratch, function, unit->stage);
        function = ir_report_unset_values(linker->scratch, function, unit->stage);
    }
    return ir_linked_shader_create(&info, function);
}

void link_rewrite_stages(link_linker *linker) {
    const link_unit *next = NULL;
    for (uint32_t i = linker->unit_count; i-- > 0;) {
        link_unit *unit = &linker->units[i];
        rewriter state = {unit, find_live_outputs(unit, next)};
        ir_builder *b = ir_builder_create(linker->scratch);
        ir_inline(b, unit->shader->function, rewrite_intrinsic, &state);
        unit->linked->shader = create_shader(linker, unit, ir_builder_finish(b));
        if (!unit->linked->shader)
            longjmp(linker->scratch->on_exhausted, 1);
        unit->linked->shader->usage.constant_bytes = unit->constant_bytes; /* code does not show how far it indexes */
        next = unit;
    }
}
