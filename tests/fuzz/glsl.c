/* A program's shaders, each under a heading as in piglit's tests. Before the first, `es` and `separable` are options.
 */
#include "fuzz/fuzz.h"

/* The end, if there is none. */
static const char *find_heading(const char *text, const char *end, const fuzz_stage **stage) {
    for (; (text = memchr(text, '[', end - text)); text++) {
        for (*stage = fuzz_stages; *stage < fuzz_stages + FUZZ_STAGE_COUNT; ++*stage) {
            size_t length = strlen((*stage)->heading);
            if (length <= (size_t)(end - text) && memcmp(text, (*stage)->heading, length) == 0)
                return text;
        }
    }
    return end;
}

static void attach(GLuint program, GLenum type, const char *source, GLint length) {
    GLuint shader = GL(CreateShader)(type);
    GL(ShaderSource)(shader, 1, &source, &length);
    GL(CompileShader)(shader);
    GL(AttachShader)(program, shader);
    GL(DeleteShader)(shader);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const fuzz_stage *stage = NULL;
    const char *text = (const char *)data, *end = text + size, *heading = find_heading(text, end, &stage);
    fuzz_use_context(memmem(text, heading - text, "es", 2) ? GL_PROFILE_ES : GL_PROFILE_COMPATIBILITY);
    GLuint program = GL(CreateProgram)();
    GL(ProgramParameteri)(program, GL_PROGRAM_SEPARABLE, memmem(text, heading - text, "separable", 9) != NULL);
    while (heading < end) {
        GLenum type = stage->type;
        text = heading + strlen(stage->heading);
        heading = find_heading(text, end, &stage);
        text += text < heading && *text == '\n';
        attach(program, type, text, (GLint)(heading - text));
    }
    GL(LinkProgram)(program);
    fuzz_finish_program(program);
    return 0;
}
