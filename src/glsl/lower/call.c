/* GLSL 4.60 §6.1.1: arguments are copied in from left to right, and out again after the call. */
#include "glsl/builtin/functions.h"
#include "glsl/lower/lower.h"

enum { STEPS_PER_PLACE = 8 }; /* what its memory counts for against the limit */

static bool never_changes(const glsl_place *place) {
    return (place->kind == GLSL_PLACE_CONSTANT && place->table.address != IR_NONE) ||
           place->kind == GLSL_PLACE_UNIFORM || place->kind == GLSL_PLACE_UNIFORM_BLOCK;
}

static void bind_parameter(glsl_lowering *l, const glsl_variable *variable, bool copies_in, const glsl_place *source,
                           glsl_place *place) {
    /* An array or structure of uniforms is read where it is. */
    if (copies_in && never_changes(source) && !variable->usage.assigned && !glsl_is(variable->type, GLSL_BASIC_KINDS)) {
        *place = *source;
        return;
    }
    glsl_bind_local(l, variable, copies_in ? glsl_load(l, source) : NULL, place);
    bool may_replace_handles = variable->usage.assigned && variable->qualifiers.bindless;
    if (source->is_bound && glsl_contains(variable->type, GLSL_OPAQUE_KINDS) && !may_replace_handles && copies_in) {
        place->is_bound = true;
        place->variable = source->variable;
        place->slot = source->slot;
        place->slot_reach = source->slot_reach;
    }
}

static const ir_value *inline_call(glsl_lowering *l, glsl_definition callee, glsl_expression *const *operands) {
    const glsl_function *function = callee.function;
    const glsl_signature *signature = &function->signature;
    glsl_charge(l, STEPS_PER_PLACE * (function->local_count + signature->count));
    glsl_place *locals = UTIL_NEW(l->arena, glsl_place, function->local_count + signature->count);
    glsl_place *arguments = locals + function->local_count;
    for (uint32_t i = 0; i < signature->count; i++) {
        glsl_lower_place(l, operands[i], &arguments[i]);
        bind_parameter(l, function->parameters[i], signature->parameters[i].in, &arguments[i], &locals[i]);
    }
    const ir_value *result = glsl_lower_body(l, callee, locals);
    for (uint32_t i = 0; i < signature->count; i++)
        if (signature->parameters[i].out)
            glsl_store_converted(l, &arguments[i], locals[i].type, glsl_load(l, &locals[i]));
    return result;
}

const ir_value *glsl_lower_call(glsl_lowering *l, const glsl_expression *e) {
    glsl_definition callee = l->frame->unit->definitions[e->function->index];
    if (!callee.function)
        glsl_give_up(l, "`%s` is called but never defined", e->function->name);
    return inline_call(l, callee, e->operands);
}

/* Tries each function of the type in turn, from the last; the first takes any index that is left. */
const ir_value *glsl_lower_subroutine_call(glsl_lowering *l, const glsl_expression *e) {
    const glsl_linker *linker = l->linker;
    const char *type = e->function->name;
    ir_value chosen = *glsl_lower_value(l, e->operands[e->operand_count - 1]);
    uint32_t first = 0;
    while (first < linker->subroutines.count && !glsl_implements(linker->subroutines.items[first].function, type))
        first++;
    if (first == linker->subroutines.count)
        glsl_give_up(l, "no function has the subroutine type `%s`", type);
    glsl_place result;
    glsl_place_allocate(l, e->type, false, &result);
    ir_label done = ir_begin_block(l->b);
    for (uint32_t i = linker->subroutines.count; i-- > first;) {
        glsl_definition callee = linker->subroutines.items[i];
        if (!glsl_implements(callee.function, type))
            continue;
        if (!glsl_same_signature(&callee.function->signature, &e->function->signature))
            glsl_give_up(l, "the declarations of `%s` do not agree", type);
        ir_begin_if(l->b, i == first ? ir_bool(l->b, true)
                                     : ir_ieq(l->b, chosen, ir_i32(l->b, linker->shader->subroutines[i].index)));
        glsl_store(l, &result, inline_call(l, callee, e->operands));
        ir_leave(l->b, done);
        ir_end_if(l->b);
    }
    ir_end_block(l->b);
    return glsl_load(l, &result);
}

static ir_value emit_component(const glsl_call *call, ir_value *x) {
    const glsl_builtin_function *row = call->expression->builtin;
    if (row->unary)
        return row->unary(call->b, x[0]);
    return row->binary ? row->binary(call->b, x[0], x[1]) : row->each(call, x);
}

static void emit_each_component(glsl_call *call) {
    for (uint32_t c = 0; c < call->size; c++) {
        ir_value x[GLSL_MAX_BUILTIN_PARAMETERS] = {0};
        for (uint32_t i = 0; i < call->count; i++)
            if (call->in[i])
                x[i] = call->in[i][call->expression->operands[i]->type->rows == 1 ? 0 : c];
        ir_value result = emit_component(call, x);
        if (call->expression->type != GLSL_VOID)
            call->result[c] = result;
        for (uint32_t i = 0; i < call->count; i++)
            if (call->out[i])
                call->out[i][c] = x[i];
    }
}

const ir_value *glsl_lower_builtin(glsl_lowering *l, const glsl_expression *e) {
    const glsl_builtin_function *row = e->builtin;
    glsl_call call = {l, l->b, e, row->mode, e->operand_count, .result = glsl_new_values(l, glsl_components(e->type))};
    glsl_place *places[GLSL_MAX_BUILTIN_PARAMETERS] = {0};
    for (uint32_t i = 0; i < e->operand_count; i++) {
        const glsl_expression *argument = e->operands[i];
        bool is_out = row->parameters[i] & GLSL_SHAPE_OUT;
        bool by_reference = glsl_is(argument->type, GLSL_OPAQUE_KINDS) ||
                            (i == 0 && (row->check == GLSL_CHECK_MEMORY || row->check == GLSL_CHECK_INTERPOLANT));
        if (is_out || by_reference) {
            places[i] = UTIL_NEW(l->arena, glsl_place, 1);
            glsl_lower_place(l, argument, places[i]);
        } else {
            call.in[i] = glsl_lower_value(l, argument);
        }
        if (is_out)
            call.out[i] = glsl_new_values(l, glsl_components(argument->type));
    }
    if (e->operand_count) {
        call.place = places[0];
        call.kind = e->operands[0]->type->kind;
        call.size = glsl_components(e->operands[0]->type);
    }
    uint32_t size_before = ir_builder_size(l->b);
    if (row->whole) {
        row->whole(&call);
    } else {
        call.size = e->type == GLSL_VOID ? call.size : glsl_components(e->type);
        emit_each_component(&call);
    }
    glsl_charge(l, ir_builder_size(l->b) > size_before ? ir_builder_size(l->b) - size_before : 0);
    for (uint32_t i = 0; i < e->operand_count; i++) {
        if (!call.out[i])
            continue;
        ir_kind kind = glsl_shape_kind(row->parameters[i], call.kind);
        glsl_store_converted(l, places[i], glsl_with_kind(places[i]->type, kind), call.out[i]);
    }
    return call.result;
}
