#include "ir/report.h"

void ir_emit_report(ir_builder *b, const ir_report *report) {
    uint32_t done = 0;
    do {
        uint32_t count = UTIL_MIN(report->value_count - done, IR_MAX_SOURCES - IR_SOURCE_REPORT_VALUES);
        ir_intrinsic part = {IR_INTRINSIC_REPORT,      .mode = report->kind,          .target = report->access,
                             .component = done,        .variable = ir_source_line(b), .index = report->index,
                             .sources = {report->text}};
        for (uint32_t i = 0; i < count; i++, done++)
            part.sources[IR_SOURCE_REPORT_VALUES + i] = report->values[done] ? report->values[done] : ir_u32(b, 0);
        part.extent = done == report->value_count ? UTIL_MAX(report->extent, 1) : 0;
        ir_emit_intrinsic(b, &part, NULL);
    } while (done < report->value_count);
}

void ir_emit_report_if(ir_builder *b, ir_value condition, const ir_report *report) {
    uint64_t holds;
    if (ir_match_constant(b, condition, &holds) && !holds)
        return;
    ir_begin_rare_if(b, condition);
    ir_emit_report(b, report);
    ir_end_if(b);
}

ir_value ir_emit_unset(ir_builder *b, ir_type type, ir_value name) {
    ir_value value;
    ir_emit_intrinsic(b, &(ir_intrinsic){IR_INTRINSIC_UNSET, type, .result_count = 1, .sources = {name}}, &value);
    return value;
}
