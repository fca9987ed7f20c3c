/* NonSemantic.DebugPrintf, as calls of debugPrintfEXT. */
#include "spirv/module.h"

/* Octal escapes leave nothing in the string that could end it, or mean something to the preprocessor. */
void spirv_define_string(spirv_module *m, const spirv_instr *instr) {
    enum { MAX_BYTES = 1024 }; /* longer ones are source files */
    const char *string = spirv_string(m, instr, 1);
    if (!m->print_instructions || strlen(string) > MAX_BYTES)
        return;
    spirv_text literal = {0};
    for (const char *at = string; *at; at++) {
        bool is_plain = *at >= ' ' && *at <= '~' && *at != '"' && *at != '\\';
        spirv_write(m, &literal, is_plain ? "%c" : "\\%03o", (uint8_t)*at);
    }
    spirv_find(m, instr->operands[0])->text = spirv_format(m, "\"%s\"", spirv_text_of(&literal));
}

void spirv_translate_print(spirv_module *m, const spirv_instr *instr) {
    enum { FORMAT_OPERAND = 4 };
    const char *format = spirv_find(m, spirv_operand(m, instr, FORMAT_OPERAND))->text;
    if (!format || *format != '"')
        spirv_fail(m, "the format of DebugPrintf is not a string, or is too long");
    spirv_write(m, &m->body, "debugPrintfEXT(%s", format);
    for (uint32_t i = FORMAT_OPERAND + 1; i < instr->count; i++)
        spirv_write(m, &m->body, ", %s", spirv_value_at(m, instr, i)->text);
    spirv_write(m, &m->body, ");\n");
}
