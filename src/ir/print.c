/* ir/print.c: a function as text, with constants written where they are used. */
#include "ir/function.h"

#include <ctype.h>
#include <inttypes.h>

static const char *const type_names[] = {"void", "bool", "i32", "i64", "f32", "f64", "ptr"};

static void print_lowercase(FILE *file, const char *name) {
    for (; *name; name++)
        fputc(tolower(*name), file);
}

static void print_value(FILE *file, const ir_function *function, ir_value value) {
    const ir_instr *instr = &function->instrs[value];
    double wide;
    memcpy(&wide, &instr->immediate, sizeof wide);
    if (value == IR_NONE)
        fputs("-", file);
    else if (instr->op != IR_CONSTANT)
        fprintf(file, "%%%u", value);
    else if (instr->type == IR_BOOL)
        fputs(instr->immediate ? "true" : "false", file);
    else if (instr->type == IR_F32)
        fprintf(file, "%.9gf", util_bits_float((uint32_t)instr->immediate));
    else if (instr->type == IR_F64)
        fprintf(file, "%.17glf", wide);
    else
        fprintf(file, instr->immediate < 1024 ? "%" PRIu64 : "0x%" PRIx64, instr->immediate);
}

static void print_memory(FILE *file, ir_memory_detail memory) {
    static const char *const names[] = {"constant",     "in_bounds",     "exclusive",
                                        "same_in_quad", "steps_in_quad", "steps_with_lane"};
    fprintf(file, " [+%u, %ux%u", memory.displacement, memory.count, memory.size_bytes);
    for (uint32_t bit = 0; bit < UTIL_COUNT(names); bit++) {
        if (memory.access >> bit & 1)
            fprintf(file, " %s", names[bit]);
    }
    fputc(']', file);
}

static void print_intrinsic(FILE *file, const ir_instr *instr) {
#define AS_NAME(name, ...) #name,
    static const char *const names[] = {IR_INTRINSIC_LIST(AS_NAME)};
    fputs(" [", file);
    print_lowercase(file, names[instr->intrinsic.op]);
    fprintf(file, " variable %u index %u mode %u]", instr->intrinsic.variable, instr->intrinsic.index,
            instr->intrinsic.mode);
}

static void print_details(FILE *file, const ir_instr *instr) {
    switch (instr->op) {
    case IR_PARAMETER:
    case IR_SCRATCH:
    case IR_RESULT:
        fprintf(file, " [%" PRIu64 "]", instr->immediate);
        break;
    case IR_SHUFFLE_BYTES:
    case IR_QUAD_SWIZZLE:
        fprintf(file, " [0x%" PRIx64 "]", instr->immediate);
        break;
    case IR_IF:
        fputs(instr->is_rare ? " [rare]" : "", file);
        break;
    case IR_LEAVE:
        fprintf(file, " @%u", instr->begin);
        break;
    case IR_ATOMIC:
        fprintf(file, " [op %u]", instr->memory.atomic_op);
        print_memory(file, instr->memory);
        break;
    case IR_LOAD:
    case IR_LOAD_VECTOR:
    case IR_STORE:
        print_memory(file, instr->memory);
        break;
    case IR_INTRINSIC:
        print_intrinsic(file, instr);
        break;
    default:
        break;
    }
}

static void print_instr(FILE *file, const ir_function *function, ir_value at) {
    const ir_instr *instr = &function->instrs[at];
    if (instr->type != IR_VOID)
        fprintf(file, "%%%u = %s ", at, type_names[instr->type]);
    print_lowercase(file, ir_ops[instr->op].name);
    if (instr->op == IR_BLOCK || instr->op == IR_LOOP)
        fprintf(file, " @%u", at);
    if (ir_op_uses_var(instr->op))
        fprintf(file, " $%u", instr->var);
    for (uint32_t i = 0; i < instr->source_count; i++) {
        fputs(i || ir_op_uses_var(instr->op) ? ", " : " ", file);
        print_value(file, function, instr->sources[i]);
    }
    print_details(file, instr);
}

void ir_print(FILE *file, const ir_function *function) {
    int depth = 0;
    uint32_t line = 0;
    for (ir_value at = 1; at < function->count; at++) {
        const ir_instr *instr = &function->instrs[at];
        if (instr->op == IR_NOTHING || instr->op == IR_CONSTANT)
            continue;
        depth -= instr->op == IR_ELSE || instr->op == IR_END;
        fprintf(file, "%*s", 2 * depth, "");
        print_instr(file, function, at);
        if (instr->line && instr->line != line)
            fprintf(file, "  ; line %u", instr->line);
        fputc('\n', file);
        line = instr->line;
        depth += instr->op == IR_ELSE || ir_op_begins_construct(instr->op);
    }
}
