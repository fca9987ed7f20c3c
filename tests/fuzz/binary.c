/* The body of a program binary. It gets a true header, since no fuzzer would guess the hash. */
#include "fuzz/fuzz.h"

#include "util/hash.h"

#include <stdlib.h>

typedef struct {
    char maker[24];
    uint64_t size, hash;
} header;

static GLenum get_any_header(header *start) {
    char binary[1024];
    GLenum format;
    GLuint program = driver_program((driver_sources){.vertex = GLSL(110, void main() { gl_Position = vec4(0); })});
    GL(GetProgramBinary)(program, sizeof binary, NULL, &format, binary);
    memcpy(start, binary, sizeof *start);
    return format;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static header start;
    static GLenum format;
    fuzz_use_context(GL_PROFILE_COMPATIBILITY);
    if (!format)
        format = get_any_header(&start);
    start.size = size;
    start.hash = util_hash(data, size);
    char *binary = malloc(sizeof start + size);
    memcpy(mempcpy(binary, &start, sizeof start), data, size);
    GLuint program = GL(CreateProgram)();
    GL(ProgramBinary)(program, format, binary, (GLsizei)(sizeof start + size));
    free(binary);
    fuzz_finish_program(program);
    return 0;
}
