/* spirv/module.c: splitting a module into instructions, and checked access to them. */
#include "spirv/module.h"

#include <stdio.h>

enum {
    HEADER_WORDS = 5,
    MAX_ID_BOUND = 1 << 22,
    MAX_WORKING_BYTES = 1 << 27,
    MAX_DECORATIONS_SEARCHED = 1 << 14,
    MAX_NAMES = 1 << 13
};

extern inline void SpvHasResultAndType(SpvOp opcode, bool *hasResult, bool *hasResultType);

void spirv_fail(spirv_module *m, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    m->fault = util_arena_vformat(&m->arena, format, arguments);
    va_end(arguments);
    longjmp(m->on_fault, 1);
}

static const char *format_within_limit(spirv_module *m, const char *format, va_list arguments) UTIL_PRINTF(2, 0);
static const char *format_within_limit(spirv_module *m, const char *format, va_list arguments) {
    if (m->arena.total_bytes > MAX_WORKING_BYTES)
        spirv_fail(m, "the module needs more than %d MB to translate", MAX_WORKING_BYTES >> 20);
    return util_arena_vformat(&m->arena, format, arguments);
}

const char *spirv_format(spirv_module *m, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = format_within_limit(m, format, arguments);
    va_end(arguments);
    return text;
}

/* The text stays terminated. */
void spirv_write(spirv_module *m, spirv_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *more = format_within_limit(m, format, arguments);
    va_end(arguments);
    size_t length = strlen(more);
    while (text->count + length >= text->capacity)
        text->items = util_arena_grow(&m->arena, text->items, &text->capacity, 1);
    memcpy(text->items + text->count, more, length + 1);
    text->count += length;
}

uint32_t spirv_operand(spirv_module *m, const spirv_instr *instr, uint32_t index) {
    if (index >= instr->count)
        spirv_fail(m, "an instruction with opcode %u has too few operands", instr->op);
    return instr->operands[index];
}

const char *spirv_string(spirv_module *m, const spirv_instr *instr, uint32_t index) {
    spirv_operand(m, instr, index);
    const char *string = (const char *)&instr->operands[index];
    if (!memchr(string, '\0', (instr->count - index) * sizeof(uint32_t)))
        spirv_fail(m, "a string in an instruction with opcode %u has no end", instr->op);
    return string;
}

spirv_id *spirv_find(spirv_module *m, uint32_t id) {
    if (id == 0 || id >= m->id_bound)
        spirv_fail(m, "%%%u is outside the module's bound of %u", id, m->id_bound);
    if (!m->ids[id])
        m->ids[id] = UTIL_NEW(&m->arena, spirv_id, 1);
    return m->ids[id];
}

const spirv_instr *spirv_definition(spirv_module *m, uint32_t id) {
    if (!spirv_find(m, id)->at)
        spirv_fail(m, "%%%u is never defined", id);
    return &m->instrs.items[spirv_find(m, id)->at - 1];
}

const spirv_type *spirv_type_at(spirv_module *m, const spirv_instr *instr, uint32_t index) {
    uint32_t id = spirv_operand(m, instr, index);
    const spirv_id *found = spirv_find(m, id);
    if (!found->type || found->text)
        spirv_fail(m, "%%%u is not a type", id);
    return found->type;
}

const spirv_id *spirv_value_at(spirv_module *m, const spirv_instr *instr, uint32_t index) {
    uint32_t id = spirv_operand(m, instr, index);
    const spirv_id *found = spirv_find(m, id);
    if (!found->type || !found->text)
        spirv_fail(m, "%%%u is not a value at the place where it is used", id);
    return found;
}

int64_t spirv_decoration_of(spirv_module *m, uint32_t id, uint32_t member, SpvDecoration kind) {
    uint32_t searched = 0;
    for (const spirv_decoration *d = spirv_find(m, id)->decorations; d; d = d->next) {
        if (d->member == member && d->kind == kind)
            return d->value;
        if (++searched > MAX_DECORATIONS_SEARCHED)
            spirv_fail(m, "%%%u has more than %d decorations", id, MAX_DECORATIONS_SEARCHED);
    }
    return IR_UNSET;
}

bool spirv_claim_name(spirv_module *m, const char *name) {
    if (m->names.count == MAX_NAMES)
        spirv_fail(m, "the module has more than %d uniforms and structures", MAX_NAMES);
    for (uint32_t i = 0; i < m->names.count; i++) {
        if (strcmp(m->names.items[i], name) == 0)
            return false;
    }
    *UTIL_PUSH(&m->arena, &m->names) = name;
    return true;
}

static void decorate(spirv_module *m, uint32_t id, spirv_decoration decoration) {
    if (m->arena.total_bytes > MAX_WORKING_BYTES)
        spirv_fail(m, "the module has too many decorations");
    spirv_id *target = spirv_find(m, id);
    decoration.next = target->decorations;
    target->decorations = util_arena_copy(&m->arena, &decoration, sizeof decoration);
}

static void note_decoration(spirv_module *m, const spirv_instr *instr, uint32_t member, uint32_t first) {
    uint32_t value = first + 1 < instr->count ? instr->operands[first + 1] : 0;
    decorate(m, instr->operands[0], (spirv_decoration){NULL, member, spirv_operand(m, instr, first), value});
}

static void apply_group(spirv_module *m, const spirv_instr *instr, bool to_members) {
    const spirv_decoration *group = spirv_find(m, spirv_operand(m, instr, 0))->decorations;
    for (uint32_t i = 1; i < instr->count; i += 1 + to_members) {
        uint32_t member = to_members ? spirv_operand(m, instr, i + 1) : SPIRV_WHOLE;
        for (const spirv_decoration *d = group; d; d = d->next)
            decorate(m, instr->operands[i], (spirv_decoration){NULL, member, d->kind, d->value});
    }
}

static void note_instr(spirv_module *m, const spirv_instr *instr) {
    bool has_result, has_type;
    SpvHasResultAndType(instr->op, &has_result, &has_type);
    if (has_result) {
        spirv_id *result = spirv_find(m, spirv_operand(m, instr, has_type));
        if (result->at)
            spirv_fail(m, "%%%u is defined twice", instr->operands[has_type]);
        result->at = m->instrs.count;
    }
    if (instr->op == SpvOpDecorate && spirv_operand(m, instr, 0))
        note_decoration(m, instr, SPIRV_WHOLE, 1);
    else if (instr->op == SpvOpMemberDecorate)
        note_decoration(m, instr, spirv_operand(m, instr, 1), 2);
    else if (instr->op == SpvOpGroupDecorate || instr->op == SpvOpGroupMemberDecorate)
        apply_group(m, instr, instr->op == SpvOpGroupMemberDecorate);
}

bool spirv_is_module(const void *bytes, size_t size_bytes) {
    uint32_t magic = 0;
    if (bytes && size_bytes >= HEADER_WORDS * sizeof magic && size_bytes % sizeof magic == 0)
        memcpy(&magic, bytes, sizeof magic);
    return magic == SpvMagicNumber || __builtin_bswap32(magic) == SpvMagicNumber;
}

void spirv_read_module(spirv_module *m) {
    const spirv_request *request = m->request;
    if (!spirv_is_module(request->bytes, request->size_bytes))
        spirv_fail(m, "the binary is not a SPIR-V module");
    uint32_t *words = util_arena_copy(&m->arena, request->bytes, request->size_bytes);
    size_t count = request->size_bytes / sizeof *words;
    for (size_t i = count; words[0] != SpvMagicNumber && i-- > 0;)
        words[i] = __builtin_bswap32(words[i]);
    m->id_bound = words[3];
    if (m->id_bound > MAX_ID_BOUND)
        spirv_fail(m, "the module's bound is %u, and at most %d is supported", m->id_bound, MAX_ID_BOUND);
    m->ids = UTIL_NEW(&m->arena, spirv_id *, m->id_bound);

    for (size_t at = HEADER_WORDS, length; at < count; at += length) {
        length = words[at] >> SpvWordCountShift;
        if (length == 0 || length > count - at)
            spirv_fail(m, "the instruction at word %zu has a length of %zu", at, length);
        spirv_instr *instr = UTIL_PUSH(&m->arena, &m->instrs);
        *instr = (spirv_instr){words[at] & SpvOpCodeMask, length - 1, &words[at + 1]};
        note_instr(m, instr);
    }
}
