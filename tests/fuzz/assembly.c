/* An ARB vertex or fragment program. */
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    GLenum target = size > 5 && data[5] == 'v' ? GL_VERTEX_PROGRAM_ARB : GL_FRAGMENT_PROGRAM_ARB;
    GLint error_position;
    fuzz_use_context(GL_PROFILE_COMPATIBILITY);
    GL(ProgramStringARB)(target, GL_PROGRAM_FORMAT_ASCII_ARB, (GLsizei)size, data);
    GL(GetIntegerv)(GL_PROGRAM_ERROR_POSITION_ARB, &error_position);
    if (error_position < 0) {
        GL(Enable)(target);
        fuzz_draw();
        GL(Disable)(target);
    }
    return 0;
}
