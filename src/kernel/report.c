#include "kernel/report.h"

typedef struct {
    const ir_linked_shader *shader;
    ir_intrinsic_handler *stage_handler;
    void *stage_data;
    ir_value listener, report;
    ir_var print_count;
} reporter;

static ir_value emit_system_value(ir_builder *b, const reporter *r, ir_system_value which, uint32_t component) {
    ir_value results[4];
    ir_intrinsic load = {IR_INTRINSIC_LOAD_SYSTEM_VALUE, .result_count = component + 1, .index = which};
    r->stage_handler(b, &load, results, r->stage_data);
    return results[component];
}

static void emit_pixel(ir_builder *b, const reporter *r, ir_value *words) {
    for (uint32_t axis = 0; axis < 2; axis++)
        words[1 - axis] = ir_f32_to_i32_truncated(b, emit_system_value(b, r, IR_SYSTEM_FRAG_COORD, axis));
    if (r->shader->usage.system_values >> IR_SYSTEM_PRIMITIVE_ID & 1)
        words[2] = emit_system_value(b, r, IR_SYSTEM_PRIMITIVE_ID, 0);
    words[3] = emit_system_value(b, r, IR_SYSTEM_SAMPLE_ID, 0);
}

static void emit_invocation(ir_builder *b, const reporter *r, ir_value words[KERNEL_INVOCATION_WORDS]) {
    switch (r->shader->info.stage) {
    case IR_STAGE_VERTEX:
        words[0] = emit_system_value(b, r, IR_SYSTEM_INSTANCE_ID, 0);
        words[1] = emit_system_value(b, r, IR_SYSTEM_VERTEX_ID, 0);
        break;
    case IR_STAGE_TESS_CONTROL:
    case IR_STAGE_GEOMETRY:
        words[0] = emit_system_value(b, r, IR_SYSTEM_PRIMITIVE_ID, 0);
        words[1] = emit_system_value(b, r, IR_SYSTEM_INVOCATION_ID, 0);
        break;
    case IR_STAGE_TESS_EVALUATION:
        words[0] = emit_system_value(b, r, IR_SYSTEM_PRIMITIVE_ID, 0);
        words[1] = emit_system_value(b, r, IR_SYSTEM_TESS_COORD, 0);
        words[2] = emit_system_value(b, r, IR_SYSTEM_TESS_COORD, 1);
        break;
    case IR_STAGE_FRAGMENT:
        emit_pixel(b, r, words);
        break;
    default:
        for (uint32_t axis = 0; axis < 3; axis++) {
            words[2 - axis] = emit_system_value(b, r, IR_SYSTEM_WORK_GROUP_ID, axis);
            words[5 - axis] = emit_system_value(b, r, IR_SYSTEM_LOCAL_INVOCATION_ID, axis);
        }
    }
}

static void emit_store_field(ir_builder *b, const reporter *r, size_t field, ir_value value) {
    ir_store(b, (ir_memory){r->report, IR_NONE, field, IR_ACCESS_EXCLUSIVE}, value);
}

static void emit_store_row(ir_builder *b, const reporter *r, size_t field, uint32_t row, ir_value value) {
    uint32_t access = IR_ACCESS_EVERY_LANE | IR_ACCESS_STEPS_WITH_LANE;
    ir_store(b, (ir_memory){r->report, IR_NONE, field + row * sizeof(kernel_report_row), access}, value);
}

static ir_value emit_is_wanted(ir_builder *b, const reporter *r, const ir_intrinsic *report) {
    size_t row = (size_t)r->shader->info.stage * IR_REPORT_KIND_COUNT + report->mode;
    size_t field = offsetof(kernel_listener, wanted) + row * sizeof(uint64_t) + report->index / 32 * sizeof(uint32_t);
    uint64_t reached = ((UINT64_C(1) << UTIL_CLAMP(report->extent, 1, 32)) - 1) << report->index % 32;
    ir_value wanted = ir_load_field(b, IR_I32, r->listener, field);
    ir_value is_wanted = ir_ine(b, ir_iand(b, wanted, ir_u32(b, (uint32_t)reached)), ir_u32(b, 0));
    if (r->shader->info.stage != IR_STAGE_FRAGMENT)
        return is_wanted;
    return ir_iand(b, is_wanted, ir_inot(b, emit_system_value(b, r, IR_SYSTEM_HELPER_INVOCATION, 0)));
}

static void emit_delivery(ir_builder *b, const reporter *r, const ir_intrinsic *report) {
    ir_value words[KERNEL_INVOCATION_WORDS] = {0};
    emit_invocation(b, r, words);
    for (uint32_t i = 0; i < KERNEL_INVOCATION_WORDS; i++)
        emit_store_row(b, r, offsetof(kernel_report, invocations), i, words[i] ? words[i] : ir_u32(b, 0));
    if (report->mode == IR_REPORT_PRINT) {
        ir_value count = ir_get(b, r->print_count);
        emit_store_row(b, r, offsetof(kernel_report, prints_before), 0, count);
        ir_set(b, r->print_count, ir_iadd(b, count, ir_u32(b, 1)));
    }
    uint32_t head = report->mode | report->target << 8 | r->shader->info.stage << 16 | report->index << 24;
    emit_store_field(b, r, offsetof(kernel_report, kind), ir_u32(b, head));
    emit_store_field(b, r, offsetof(kernel_report, line), ir_u32(b, report->variable));
    emit_store_field(b, r, offsetof(kernel_report, lanes), ir_ballot(b, ir_bool(b, true)));
    ir_value hear = ir_load_field(b, IR_PTR, r->listener, offsetof(kernel_listener, hear));
    ir_value data = ir_load_field(b, IR_PTR, r->listener, offsetof(kernel_listener, data));
    ir_call(b, hear, data, report->sources[IR_SOURCE_REPORT_TEXT], r->report);
}

static void handle_intrinsic(ir_builder *b, const ir_intrinsic *intrinsic, ir_value *results, void *data) {
    const reporter *r = data;
    if (intrinsic->op != IR_INTRINSIC_REPORT) {
        r->stage_handler(b, intrinsic, results, r->stage_data);
        return;
    }
    ir_begin_rare_if(b, emit_is_wanted(b, r, intrinsic));
    const ir_value *values = &intrinsic->sources[IR_SOURCE_REPORT_VALUES];
    for (uint32_t i = 0; i < IR_MAX_SOURCES - IR_SOURCE_REPORT_VALUES && values[i]; i++)
        emit_store_row(b, r, offsetof(kernel_report, values), intrinsic->component + i, values[i]);
    if (intrinsic->extent)
        emit_delivery(b, r, intrinsic);
    ir_end_if(b);
}

void kernel_handle_reports(ir_builder *b, const ir_linked_shader *shader, ir_value listener,
                           ir_intrinsic_handler **handler, void **data) {
    reporter *r = UTIL_NEW(ir_builder_arena(b), reporter, 1);
    *r = (reporter){shader, *handler, *data, listener, ir_scratch(b, sizeof(kernel_report))};
    r->print_count = ir_new_var(b, IR_I32);
    *handler = handle_intrinsic;
    *data = r;
}
