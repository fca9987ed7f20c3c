/* A program's SPIR-V modules, end to end. The word that names a module's generator gives its stage instead, and
 * whether its first constant is specialised. */
#include "fuzz/fuzz.h"

enum { GENERATOR_OFFSET = 8, HEADER_BYTES = 20 };

static void attach(GLuint program, const uint8_t *module, size_t size) {
    const uint8_t *choices = module + GENERATOR_OFFSET;
    GLuint shader = GL(CreateShader)(fuzz_stages[choices[0] % FUZZ_STAGE_COUNT].type), id = 0, value = choices[2];
    GL(ShaderBinary)(1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V, module, (GLsizei)size);
    GL(SpecializeShader)(shader, "main", choices[1] % 2, &id, &value);
    GL(AttachShader)(program, shader);
    GL(DeleteShader)(shader);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const uint32_t magic = 0x07230203;
    fuzz_use_context(GL_PROFILE_COMPATIBILITY);
    GLuint program = GL(CreateProgram)();
    GL(ProgramParameteri)(program, GL_PROGRAM_SEPARABLE, GL_TRUE);
    for (const uint8_t *end = data + size, *next; end - data >= HEADER_BYTES; data = next) {
        next = memmem(data + HEADER_BYTES, end - data - HEADER_BYTES, &magic, sizeof magic);
        next = next ? next : end;
        attach(program, data, next - data);
    }
    GL(LinkProgram)(program);
    fuzz_finish_program(program);
    return 0;
}
