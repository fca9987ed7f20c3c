/* ir/report_accesses.c: adds a report beside each use of a resource, and wherever NaN goes to a position or a target.
 * Whether a use is at fault depends on what is bound, which the API layer knows. */
#include "ir/emit.h"
#include "ir/report.h"

typedef struct {
    ir_copier copier;
    ir_stage stage;
    ir_var *assigning_lines; /* by variable, for those that become outputs: the line that last set it */
    uint32_t last_attribute, last_attribute_line;
} reporter;

static bool must_be_a_number(const reporter *r, const ir_instr *instr) {
    if (instr->op != IR_INTRINSIC || instr->intrinsic.op != IR_INTRINSIC_STORE_OUTPUT)
        return false;
    uint32_t last = r->stage == IR_STAGE_FRAGMENT ? IR_OUTPUT_DEPTH : IR_SLOT_POSITION + 3;
    return instr->intrinsic.index <= last && r->copier.from->instrs[instr->sources[0]].type == IR_F32;
}

/* Most stages keep their outputs in variables until the end. Gives that variable, or zero. */
static ir_var variable_behind(const ir_function *function, const ir_instr *store) {
    const ir_instr *value = &function->instrs[store->sources[0]];
    if (value->op == IR_BITCAST)
        value = &function->instrs[value->sources[0]];
    return !store->line && ir_op_uses_var(value->op) ? value->var : 0;
}

static void report_nan(const reporter *r, const ir_instr *store) {
    ir_builder *b = r->copier.builder;
    ir_var var = variable_behind(r->copier.from, store);
    ir_value value = r->copier.values[store->sources[0]];
    ir_value line = var ? ir_get(b, r->assigning_lines[var]) : ir_u32(b, store->line);
    ir_report report = {IR_REPORT_NAN, .index = store->intrinsic.index, .value_count = 1, .values = &line};
    ir_emit_report_if(b, ir_fne(b, value, value), &report);
}

static void report_block(ir_builder *b, const ir_intrinsic *use, ir_report_kind kind, ir_report_access access) {
    enum { SOURCE_OFFSET, SOURCE_CHOICE, SOURCE_VALUE };
    uint32_t dwords = use->result_count;
    while (access == IR_WRITES && dwords < 4 && use->sources[SOURCE_VALUE + dwords])
        dwords++;
    const ir_value values[] = {use->sources[SOURCE_CHOICE], use->sources[SOURCE_OFFSET], ir_u32(b, dwords * 4),
                               use->sources[IR_SOURCE_UNSIZED_ELEMENT], use->sources[IR_SOURCE_UNSIZED_STRIDE]};
    ir_emit_report(b, &(ir_report){kind, access, use->index, use->extent, IR_NONE, UTIL_COUNT(values), values});
}

static uint32_t sampler_index(const ir_intrinsic *use) {
    return ir_intrinsic_takes_handle(use) ? IR_CHOICE_IS_HANDLE : use->index;
}

static void report_texel(ir_builder *b, const ir_intrinsic *use, ir_report_kind kind, ir_report_access access) {
    ir_value values[5] = {use->sources[IR_SOURCE_SAMPLER_OFFSET], [4] = use->sources[IR_SOURCE_LOD]};
    for (uint32_t axis = 0; axis < 3; axis++) {
        ir_value coordinate = use->sources[IR_SOURCE_COORD + axis];
        ir_value offset = kind == IR_REPORT_FETCH ? use->sources[IR_SOURCE_OFFSET + axis] : IR_NONE;
        values[1 + axis] = offset ? ir_iadd(b, coordinate, offset) : coordinate;
    }
    ir_emit_report(b, &(ir_report){kind, access, sampler_index(use), use->extent, IR_NONE, UTIL_COUNT(values), values});
}

static void report_texture(ir_builder *b, const ir_intrinsic *use) {
    const ir_value *choice = &use->sources[IR_SOURCE_SAMPLER_OFFSET];
    if (use->mode <= IR_TEXTURE_GATHER)
        ir_emit_report(b,
                       &(ir_report){IR_REPORT_SAMPLE, IR_READS, sampler_index(use), use->extent, IR_NONE, 1, choice});
    if (use->mode == IR_TEXTURE_FETCH)
        report_texel(b, use, IR_REPORT_FETCH, IR_READS);
}

static void report_attribute(reporter *r, uint32_t attribute) {
    ir_builder *b = r->copier.builder;
    if (r->last_attribute != attribute || r->last_attribute_line != b->line)
        ir_emit_report(b, &(ir_report){IR_REPORT_ATTRIBUTE, .index = attribute});
    r->last_attribute = attribute;
    r->last_attribute_line = b->line;
}

static void copy_and_report(ir_builder *b, const ir_intrinsic *use, ir_value *results, void *data) {
    static const ir_report_access image_accesses[] = {
        [IR_IMAGE_LOAD] = IR_READS, [IR_IMAGE_STORE] = IR_WRITES, [IR_IMAGE_ATOMIC] = IR_UPDATES_ATOMICALLY};
    reporter *r = data;
    ir_emit_intrinsic(b, use, results);
    if (use->op == IR_INTRINSIC_LOAD_INPUT && r->stage == IR_STAGE_VERTEX)
        report_attribute(r, use->index / 4);
    else if (use->op == IR_INTRINSIC_LOAD_UNIFORM_BLOCK)
        report_block(b, use, IR_REPORT_UNIFORM_BLOCK, IR_READS);
    else if (use->op == IR_INTRINSIC_LOAD_STORAGE)
        report_block(b, use, IR_REPORT_STORAGE_BLOCK, IR_READS);
    else if (use->op == IR_INTRINSIC_STORE_STORAGE)
        report_block(b, use, IR_REPORT_STORAGE_BLOCK, IR_WRITES);
    else if (use->op == IR_INTRINSIC_ATOMIC_STORAGE)
        report_block(b, use, IR_REPORT_STORAGE_BLOCK, IR_UPDATES_ATOMICALLY);
    else if (use->op == IR_INTRINSIC_TEXTURE)
        report_texture(b, use);
    else if (use->op == IR_INTRINSIC_IMAGE && use->mode < UTIL_COUNT(image_accesses))
        report_texel(b, use, IR_REPORT_IMAGE, image_accesses[use->mode]);
}

ir_function *ir_report_accesses(util_arena *arena, const ir_function *function, ir_stage stage) {
    ir_builder *b = ir_builder_create(arena);
    reporter r = {.stage = stage, UTIL_NEW(arena, ir_var, function->var_count), .last_attribute = UINT32_MAX};
    r.copier = ir_begin_copy(b, function, copy_and_report, &r);
    for (const ir_instr *instr = function->instrs; instr < function->instrs + function->count; instr++) {
        ir_var var = must_be_a_number(&r, instr) ? variable_behind(function, instr) : 0;
        if (var && !r.assigning_lines[var])
            r.assigning_lines[var] = ir_new_var(b, IR_I32);
    }
    for (ir_value at = 1; at < function->count; at++) {
        const ir_instr *instr = &function->instrs[at];
        ir_copy_any_instr(&r.copier, at);
        if (ir_op_writes_var(instr->op) && r.assigning_lines[instr->var])
            ir_set(b, r.assigning_lines[instr->var], ir_u32(b, instr->line));
        if (must_be_a_number(&r, instr))
            report_nan(&r, instr);
    }
    return ir_builder_finish(b);
}
