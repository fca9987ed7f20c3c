/* ir/builder.c: storing instructions; constants, variables and control flow. */
#include "ir/emit.h"

#include <assert.h>

enum { SOURCES_PER_CHUNK = 512, DEFAULT_CAPACITY = 256 };

/* Room that stays untouched costs nothing, while each copy touches fresh pages. */
enum { SMALL_CAPACITY = 1 << 16 };

static void *resized(util_arena *arena, const void *items, size_t old_bytes, size_t new_bytes) {
    void *grown = util_arena_alloc_uninitialized(arena, new_bytes);
    return old_bytes ? memcpy(grown, items, old_bytes) : grown;
}

static void reserve_instrs(ir_builder *b, size_t capacity) {
    if (capacity > UINT32_MAX / 4)
        longjmp(b->arena->on_exhausted, 1);
    size_t count = b->function.count;
    b->function.instrs = resized(b->arena, b->function.instrs, count * sizeof(ir_instr), capacity * sizeof(ir_instr));
    b->highest = resized(b->arena, b->highest, count * sizeof(uint64_t), capacity * sizeof(uint64_t));
    b->users = resized(b->arena, b->users, count * sizeof(ir_users), capacity * sizeof(ir_users));
    b->hidden = resized(b->arena, b->hidden, count, capacity);
    b->visible = resized(b->arena, b->visible, b->visible_count * sizeof(ir_value), capacity * sizeof(ir_value));
    b->capacity = capacity;
}

void ir_expect_instrs(ir_builder *b, uint32_t count) {
    if (count > b->capacity - b->function.count)
        reserve_instrs(b, 2 * (b->capacity + (size_t)count));
}

ir_builder *ir_builder_create_sized(util_arena *arena, uint32_t count) {
    ir_builder *b = UTIL_NEW(arena, ir_builder, 1);
    b->arena = arena;
    reserve_instrs(b, 2 * count + 16);
    ir_append(b, &(ir_instr){IR_NOTHING});
    b->visible_count = 0;
    ir_declare_var(b, (ir_var_info){0});
    return b;
}

ir_builder *ir_builder_create(util_arena *arena) {
    return ir_builder_create_sized(arena, DEFAULT_CAPACITY);
}

ir_function *ir_builder_finish(ir_builder *b) {
    assert(b->open.count == 0);
    return &b->function;
}

util_arena *ir_builder_arena(const ir_builder *b) {
    return b->arena;
}

uint32_t ir_builder_size(const ir_builder *b) {
    return b->function.count;
}

uint32_t ir_source_line(const ir_builder *b) {
    return b->line;
}

void ir_set_source_line(ir_builder *b, uint32_t line) {
    b->line = line;
}

static const ir_value *keep_sources(ir_builder *b, const ir_instr *instr) {
    if (b->sources_end - b->free_sources <= IR_MAX_SOURCES) {
        b->free_sources = UTIL_NEW(b->arena, ir_value, SOURCES_PER_CHUNK);
        b->sources_end = b->free_sources + SOURCES_PER_CHUNK;
    }
    ir_value *sources = b->free_sources;
    for (uint32_t i = 0; i < instr->source_count; i++)
        sources[i] = instr->sources[i];
    b->free_sources += instr->source_count;
    return sources;
}

ir_value ir_append(ir_builder *b, const ir_instr *instr) {
    if (UTIL_UNLIKELY(b->function.count == b->capacity))
        reserve_instrs(b, (size_t)b->capacity * (b->capacity < SMALL_CAPACITY ? 4 : 2));
    ir_value value = b->function.count++;
    ir_instr *stored = &b->function.instrs[value];
    *stored = *instr;
    stored->line = b->line;
    stored->sources = keep_sources(b, instr);
    b->highest[value] = ir_find_highest(b, instr);
    stored->bits_used = util_log2(b->highest[value] | 1) + 1;
    b->users[value] = (ir_users){0};
    b->hidden[value] = false;
    if (!(ir_ops[instr->op].flags & (IR_EVERYWHERE | IR_CONTROL)))
        b->visible[b->visible_count++] = value;
    return value;
}

ir_value ir_constant(ir_builder *b, ir_type type, uint64_t bits) {
    bits = type == IR_BOOL ? bits != 0 : bits & ir_type_mask(type);
    return ir_intern(b, &(ir_instr){.op = IR_CONSTANT, .type = type, .details = {bits}});
}

ir_value ir_bool(ir_builder *b, bool value) {
    return ir_constant(b, IR_BOOL, value);
}

ir_value ir_u32(ir_builder *b, uint32_t value) {
    return ir_constant(b, IR_I32, value);
}

ir_value ir_i32(ir_builder *b, int32_t value) {
    return ir_constant(b, IR_I32, (uint32_t)value);
}

ir_value ir_u64(ir_builder *b, uint64_t value) {
    return ir_constant(b, IR_I64, value);
}

ir_value ir_f32(ir_builder *b, float value) {
    return ir_constant(b, IR_F32, util_float_bits(value));
}

ir_value ir_f64(ir_builder *b, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return ir_constant(b, IR_F64, bits);
}

ir_value ir_address(ir_builder *b, const void *address) {
    return ir_constant(b, IR_PTR, (uintptr_t)address);
}

ir_value ir_undefined(ir_builder *b, ir_type type) {
    return ir_intern(b, &(ir_instr){.op = IR_UNDEFINED, .type = type});
}

ir_value ir_constant_data(ir_builder *b, const void *bytes, size_t size) {
    const uint8_t *copy = util_arena_copy(b->arena, bytes, size);
    return ir_append(b, &(ir_instr){.op = IR_DATA, .type = IR_PTR, .data = {copy, size}});
}

ir_value ir_parameter(ir_builder *b, uint32_t index) {
    return ir_intern(b, &(ir_instr){.op = IR_PARAMETER, .type = IR_PTR, .details = {index}});
}

ir_type ir_type_of(const ir_builder *b, ir_value value) {
    return ir_instr_of(b, value)->type;
}

bool ir_match_constant(const ir_builder *b, ir_value value, uint64_t *bits) {
    const ir_instr *instr = ir_instr_of(b, value);
    if (instr->op != IR_CONSTANT)
        return false;
    *bits = instr->immediate;
    return true;
}

ir_var ir_declare_var(ir_builder *b, ir_var_info info) {
    ir_function *function = &b->function;
    if (function->var_count == b->var_capacity)
        function->vars = util_arena_grow(b->arena, function->vars, &b->var_capacity, sizeof info);
    function->vars[function->var_count] = info;
    return function->var_count++;
}

ir_var ir_new_var(ir_builder *b, ir_type type) {
    ir_var var = ir_declare_var(b, (ir_var_info){IR_VAR_PLAIN, type, .length = 1});
    ir_set(b, var, ir_constant(b, type, 0));
    return var;
}

ir_value ir_get(ir_builder *b, ir_var var) {
    return ir_append(b, &(ir_instr){.op = IR_GET, .type = b->function.vars[var].type, .var = var});
}

void ir_set(ir_builder *b, ir_var var, ir_value value) {
    ir_append(b, &(ir_instr){.op = IR_SET, .source_count = 1, .sources = &value, .var = var});
}

ir_var ir_new_array(ir_builder *b, ir_type type, uint32_t count) {
    ir_var array = ir_declare_var(b, (ir_var_info){IR_VAR_ARRAY, type, .length = count});
    ir_append(b, &(ir_instr){.op = IR_CLEAR, .var = array});
    return array;
}

static bool is_surely_outside(const ir_builder *b, ir_var array, ir_value index) {
    uint64_t bits = 0;
    ir_match_constant(b, index, &bits);
    return bits >= b->function.vars[array].length;
}

ir_value ir_get_element(ir_builder *b, ir_var array, ir_value index) {
    ir_type type = b->function.vars[array].type;
    if (is_surely_outside(b, array, index))
        return ir_constant(b, type, 0);
    ir_instr get = {.op = IR_GET_ELEMENT, .type = type, .source_count = 1, .sources = &index, .var = array};
    return ir_append(b, &get);
}

void ir_set_element(ir_builder *b, ir_var array, ir_value index, ir_value value) {
    ir_value sources[] = {index, value};
    if (!is_surely_outside(b, array, index))
        ir_append(b, &(ir_instr){.op = IR_SET_ELEMENT, .source_count = 2, .sources = sources, .var = array});
}

static ir_label begin_construct(ir_builder *b, const ir_instr *instr) {
    ir_label label = ir_append(b, instr);
    *UTIL_PUSH(b->arena, &b->open) = (ir_open_construct){label, b->visible_count};
    return label;
}

/* Ends the life of the values of the innermost region, and marks the place with an ELSE or an END. */
static void end_region(ir_builder *b, ir_op marker) {
    ir_open_construct open = b->open.items[b->open.count - 1];
    while (b->visible_count > open.visible_count)
        b->hidden[b->visible[--b->visible_count]] = true;

    ir_value at = ir_append(b, &(ir_instr){.op = marker, .begin = open.begin});
    ir_instr *begin = &b->function.instrs[open.begin];
    if (!begin->otherwise)
        begin->otherwise = at;
    begin->end = at;
    if (marker == IR_END)
        b->open.count--;
}

void ir_begin_if(ir_builder *b, ir_value condition) {
    begin_construct(b, &(ir_instr){.op = IR_IF, .source_count = 1, .sources = &condition});
}

void ir_begin_rare_if(ir_builder *b, ir_value condition) {
    begin_construct(b, &(ir_instr){.op = IR_IF, .source_count = 1, .sources = &condition, .is_rare = true});
}

void ir_begin_else(ir_builder *b) {
    end_region(b, IR_ELSE);
}

void ir_end_if(ir_builder *b) {
    if (ir_instr_of(b, b->function.count - 1)->op == IR_ELSE) {
        b->function.count--;
        b->function.instrs[b->open.items[b->open.count - 1].begin].otherwise = 0;
    }
    end_region(b, IR_END);
}

ir_label ir_begin_block(ir_builder *b) {
    return begin_construct(b, &(ir_instr){.op = IR_BLOCK});
}

/* While a block is open, its `begin` counts the LEAVEs that name it. One that nothing leaves early is no block. */
void ir_end_block(ir_builder *b) {
    ir_label label = b->open.items[b->open.count - 1].begin;
    ir_instr *block = &b->function.instrs[label];
    const ir_instr *last = ir_instr_of(b, b->function.count - 1);
    if (last->op == IR_LEAVE && last->begin == label) {
        b->function.count--;
        block->begin--;
    }
    if (block->begin == 0) {
        block->op = IR_NOTHING;
        b->open.count--;
        return;
    }
    end_region(b, IR_END);
}

ir_label ir_begin_loop(ir_builder *b) {
    return begin_construct(b, &(ir_instr){.op = IR_LOOP});
}

void ir_end_loop(ir_builder *b) {
    end_region(b, IR_END);
}

void ir_leave(ir_builder *b, ir_label enclosing) {
    ir_append(b, &(ir_instr){.op = IR_LEAVE, .begin = enclosing});
    b->function.instrs[enclosing].begin++;
}

void ir_leave_if(ir_builder *b, ir_value condition, ir_label enclosing) {
    ir_begin_if(b, condition);
    ir_leave(b, enclosing);
    ir_end_if(b);
}
