/* ir/report.h: how a shader tells the API layer something while it runs.
 *
 * A report is a side effect, so it happens just where the source has it, whatever the optimiser does with the access
 * that it speaks of. kernel/report.h delivers it. Only debugPrintfEXT reports unless IR_DEBUG_CHECK is on. */
#pragma once

#include "ir/shader.h"

/* "choice" is a run-time offset from the index, into an array of blocks, samplers or images. */
typedef enum {
    IR_REPORT_PRINT,         /* text: an ir_print_argument for each argument, a NUL, the format. values: theirs */
    IR_REPORT_INDEX,         /* text: what was indexed. values: the index, the length */
    IR_REPORT_UNSET,         /* text: names, each ending in NUL. index: a fragment output or IR_ALWAYS. value: a mark */
    IR_REPORT_NAN,           /* index: the slot or fragment output. value: the line that assigned it */
    IR_REPORT_ATTRIBUTE,     /* index: the attribute that is read */
    IR_REPORT_UNIFORM_BLOCK, /* index: block. values: choice, byte offset, size, unsized element and stride */
    IR_REPORT_STORAGE_BLOCK, /* likewise */
    IR_REPORT_SAMPLE,        /* index: sampler. value: choice */
    IR_REPORT_FETCH,         /* index: sampler. values: choice, x, y, z, and the level or sample */
    IR_REPORT_IMAGE,         /* index: image. values: choice, x, y, z */
    IR_REPORT_KIND_COUNT,
} ir_report_kind;

typedef enum { IR_READS, IR_WRITES, IR_UPDATES_ATOMICALLY } ir_report_access;

enum {
    IR_ALWAYS = 63,           /* as an index: the report is about no binding or output */
    IR_CHOICE_IS_HANDLE = 62, /* as the index of a sampler or image: see IR_BY_HANDLE */
    IR_MAX_REPORT_VALUES = 64,
    IR_MARK_LINE_BITS = 20, /* a mark is the number of a name, from 1, above the line that first read that variable */
};

typedef struct {
    ir_report_kind kind;
    ir_report_access access;
    uint32_t index, extent; /* as in ir_intrinsic */
    ir_value text;          /* constant data, or IR_NONE */
    uint32_t value_count;
    const ir_value *values; /* of 32 bits each; IR_NONE is zero */
} ir_report;

/* The fields of the intrinsic: mode is the kind, target the access and variable the line. Its sources are the text, and
 * then the values from number `component` on. One with no extent only brings values for the next. */
enum { IR_SOURCE_REPORT_TEXT, IR_SOURCE_REPORT_VALUES };

void ir_emit_report(ir_builder *b, const ir_report *report);
void ir_emit_report_if(ir_builder *b, ir_value condition, const ir_report *report);

static inline char ir_print_argument(ir_kind kind, uint32_t components) {
    return (char)(components << 3 | kind);
}

static inline ir_kind ir_printed_kind(char argument) {
    return argument & 7;
}

static inline uint32_t ir_printed_components(char argument) {
    return (uint8_t)argument >> 3;
}

/* Zero, which stands for the contents of the variable called `name` (constant data) until it is given a value. */
ir_value ir_emit_unset(ir_builder *b, ir_type type, ir_value name);

/* The passes of IR_DEBUG_CHECK, for a linked function that has not been optimised. The first reports each use of a
 * resource, and NaN in a position or a colour. The second reports where an unset value decides a branch or is stored.
 */
ir_function *ir_report_accesses(util_arena *arena, const ir_function *function, ir_stage stage);
ir_function *ir_report_unset_values(util_arena *arena, const ir_function *function, ir_stage stage);
