/* The reports (ir/report.h) that need what only the source knows: formats, names and the lengths of arrays. */
#include "ir/report.h"
#include "glsl/lower/lower.h"

static ir_value emit_name(glsl_lowering *l, const char *name) {
    return ir_constant_data(l->b, name, strlen(name) + 1);
}

const ir_value *glsl_lower_print(glsl_lowering *l, const glsl_expression *e) {
    ir_value dwords[IR_MAX_REPORT_VALUES];
    char signature[IR_MAX_REPORT_VALUES + 1] = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < e->operand_count; i++) {
        const glsl_type *type = e->operands[i]->type;
        const ir_value *values = glsl_lower_value(l, e->operands[i]);
        signature[i] = ir_print_argument(type->kind, glsl_components(type));
        for (uint32_t c = 0; c < glsl_components(type); c++) {
            if (ir_kind_is_64_bit(type->kind))
                glsl_emit_split(l->b, values[c], &dwords[count++]);
            else if (type->kind == IR_KIND_BOOL)
                dwords[count] = glsl_emit_convert(l->b, IR_KIND_INT, IR_KIND_BOOL, values[c]);
            else
                dwords[count] = values[c];
            count++;
        }
    }
    size_t format_bytes = strlen(e->format) + 1, size = e->operand_count + 1 + format_bytes;
    glsl_charge(l, size / 16);
    char *text = util_arena_alloc(l->arena, size);
    memcpy(mempcpy(text, signature, e->operand_count + 1), e->format, format_bytes);
    ir_value data = ir_constant_data(l->b, text, size);
    ir_emit_report(l->b, &(ir_report){IR_REPORT_PRINT, IR_READS, IR_ALWAYS, 1, data, count, dwords});
    return glsl_new_values(l, 0);
}

static const char *name_of(const glsl_expression *e) {
    while (e->kind == GLSL_EXPRESSION_INDEX || e->kind == GLSL_EXPRESSION_SWIZZLE)
        e = e->operands[0];
    if (e->kind == GLSL_EXPRESSION_MEMBER)
        return e->operands[0]->type->members[e->member].name;
    return e->kind == GLSL_EXPRESSION_VARIABLE ? e->variable->name : "(a temporary)";
}

void glsl_check_index(glsl_lowering *l, const glsl_expression *array, const glsl_place *place, ir_value index) {
    uint32_t length = glsl_element_count(place->type);
    uint64_t known;
    if (!l->checks || !length || (ir_match_constant(l->b, index, &known) && known < length))
        return;
    const ir_value values[] = {index, ir_u32(l->b, length)};
    ir_report report = {IR_REPORT_INDEX, IR_READS, IR_ALWAYS, 1, emit_name(l, name_of(array)), 2, values};
    ir_emit_report_if(l->b, ir_uge(l->b, index, values[1]), &report);
}

static void fill_array(ir_builder *b, ir_var array, uint32_t count, ir_value value) {
    ir_var counter = ir_new_var(b, IR_I32);
    ir_label loop = ir_begin_loop(b);
    ir_value index = ir_get(b, counter);
    ir_leave_if(b, ir_uge(b, index, ir_u32(b, count)), loop);
    ir_set_element(b, array, index, value);
    ir_set(b, counter, ir_iadd(b, index, ir_u32(b, 1)));
    ir_end_loop(b);
}

void glsl_mark_unset(glsl_lowering *l, const glsl_place *place, const char *name) {
    ir_builder *b = l->b;
    uint32_t count = glsl_components(place->type);
    if (!l->checks || !count)
        return;
    ir_value text = emit_name(l, name);
    for (uint32_t i = 0; place->kind == GLSL_PLACE_VARIABLES && i < count; i++) {
        ir_type type = ir_type_of(b, ir_get(b, place->variables[i]));
        ir_set(b, place->variables[i], ir_emit_unset(b, type, text));
    }
    for (uint32_t wide = 0; place->kind == GLSL_PLACE_ARRAYS && wide < 2; wide++) {
        if (glsl_contains(place->type, wide ? GLSL_64_BIT_KINDS : GLSL_BASIC_KINDS & ~GLSL_64_BIT_KINDS))
            fill_array(b, place->arrays[wide], count, ir_emit_unset(b, wide ? IR_I64 : IR_I32, text));
    }
}

void glsl_note_shared_write(glsl_lowering *l, const ir_intrinsic *access, uint32_t dwords) {
    enum { SOURCE_VALUE = 2 };
    if (!l->checks)
        return;
    ir_intrinsic store = {IR_INTRINSIC_STORE_SHARED, IR_I32, .index = IR_SHARED_FLAGS, .sources = {access->sources[0]}};
    for (uint32_t i = 0; i < dwords; i++)
        store.sources[SOURCE_VALUE + i] = ir_u32(l->b, 1);
    ir_emit_intrinsic(l->b, &store, NULL);
}

/* Each goes through a variable, since reading one is what gives a mark its line. */
void glsl_check_shared_read(glsl_lowering *l, const glsl_place *place, const ir_intrinsic *access, ir_value *results) {
    ir_builder *b = l->b;
    if (!l->checks)
        return;
    ir_intrinsic load = {IR_INTRINSIC_LOAD_SHARED, IR_I32, access->result_count, .index = IR_SHARED_FLAGS,
                         .sources = {access->sources[0]}};
    ir_value flags[4];
    ir_emit_intrinsic(b, &load, flags);
    ir_value unset = ir_emit_unset(b, access->type, emit_name(l, place->name));
    for (uint32_t i = 0; i < access->result_count; i++) {
        ir_var value = ir_new_var(b, access->type);
        ir_set(b, value, ir_select(b, ir_ine(b, flags[i], ir_u32(b, 0)), results[i], unset));
        results[i] = ir_get(b, value);
    }
}
