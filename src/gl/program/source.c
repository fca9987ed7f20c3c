/* A shader's source, and compiling it. */
#include "gl/program/objects.h"

#include <stdlib.h>

static bool validate_strings(gl_call *call, GLsizei count, const GLchar *const *strings) {
    if (!gl_validate_not_negative(call, "count", count))
        return false;
    if (count && !strings)
        return gl_reject(call, GL_INVALID_VALUE, "the array of strings is NULL");
    for (GLsizei i = 0; i < count; i++) {
        if (!strings[i])
            return gl_reject(call, GL_INVALID_OPERATION, "string %d is NULL", i);
    }
    return true;
}

static size_t given_length(const GLchar *const *strings, const GLint *lengths, GLsizei i) {
    return lengths && lengths[i] >= 0 ? (size_t)lengths[i] : strlen(strings[i]);
}

static gl_string_lengths copy_without_nuls(char *to, const char *from, size_t size) {
    gl_string_lengths lengths = {.before_nul = strnlen(from, size)};
    for (size_t done = 0; done < size; done++) {
        size_t run = strnlen(from + done, size - done);
        memcpy(to + lengths.whole, from + done, run);
        lengths.whole += run;
        done += run;
    }
    return lengths;
}

void gl_api_ShaderSource(gl_call *call, GLuint name, GLsizei count, const GLchar *const *strings,
                         const GLint *given_lengths) {
    gl_shader *shader = gl_find_shader(call, name);
    if (!shader || !validate_strings(call, count, strings))
        return;
    size_t total = 0;
    for (GLsizei i = 0; i < count; i++)
        total += given_length(strings, given_lengths, i);
    gl_string_lengths *lengths = calloc((size_t)count + 1, sizeof *lengths);
    char *source = lengths ? malloc(total + 1) : NULL, *end = source;
    if (!source) {
        free(lengths);
        gl_reject_memory(call);
        return;
    }
    for (GLsizei i = 0; i < count; i++) {
        lengths[i] = copy_without_nuls(end, strings[i], given_length(strings, given_lengths, i));
        end += lengths[i].whole;
    }
    *end = '\0';
    free(shader->source);
    free(shader->lengths);
    if (shader->binary)
        gl_shader_drop_unit(shader);
    gl_shader_drop_binary(shader);
    shader->source = source;
    shader->lengths = lengths;
    shader->string_count = (uint32_t)count;
}

typedef struct {
    gl_shader *shader;
    gl_named_strings *named_strings;
    glsl_options options;
} compilation;

static const char *find_named_string(void *data, const char *path, size_t *length) {
    const compilation *job = data;
    const char *text = gl_named_strings_find(job->named_strings, path, length);
    if (text) {
        gl_recipe_add_text(&job->shader->recipe, GL_STEP_INCLUDED_PATH, path);
        gl_recipe_add(&job->shader->recipe, (gl_step){GL_STEP_INCLUDED_TEXT, .size = *length, .bytes = text});
    }
    return text;
}

static glsl_status compile_strings(const compilation *job, const glsl_source *source, char **log) {
    gl_shader *shader = job->shader;
    gl_shader_drop_unit(shader);
    gl_recipe_add(&shader->recipe, (gl_step){GL_STEP_SOURCE, {gl_stage_enum(shader->stage)}});
    for (uint32_t i = 0; i < source->count; i++)
        gl_recipe_add(&shader->recipe, (gl_step){GL_STEP_STRING, {0}, source->lengths[i], source->strings[i]});
    for (uint32_t i = 0; i < job->options.search_path_count; i++)
        gl_recipe_add_text(&shader->recipe, GL_STEP_SEARCH_PATH, job->options.search_paths[i]);
    pthread_rwlock_rdlock(&job->named_strings->lock);
    glsl_status status = glsl_compile(shader->stage, source, &job->options, &shader->unit, log);
    pthread_rwlock_unlock(&job->named_strings->lock);
    return status;
}

/* What follows a NUL within a string's length is more of the shader, or else the rest of the buffer that it was read
 * into. Only compiling tells which. */
static glsl_status compile_either_way(const compilation *job, const char **strings, size_t *lengths) {
    gl_shader *shader = job->shader;
    glsl_source source = {shader->string_count, strings, lengths};
    for (uint32_t i = 0; i < source.count; i++) {
        strings[i] = i ? strings[i - 1] + lengths[i - 1] : shader->source;
        lengths[i] = shader->lengths[i].whole;
    }
    glsl_status status = compile_strings(job, &source, &shader->base.log);
    bool has_tails = false;
    for (uint32_t i = 0; i < source.count; i++) {
        lengths[i] = shader->lengths[i].before_nul;
        has_tails |= lengths[i] < shader->lengths[i].whole;
    }
    if (status != GLSL_REJECTED || !has_tails)
        return status;
    char *log;
    status = compile_strings(job, &source, &log);
    if (status == GLSL_OK)
        gl_set_log(&shader->base.log, "warning: the text after a NUL does not compile, so it is ignored\n");
    free(log);
    return status;
}

static glsl_status compile(const gl_context *ctx, gl_shader *shader, char *const *paths, uint32_t path_count) {
    compilation job = {shader, &ctx->shared->named_strings, gl_compiler_options(ctx)};
    job.options.find_named_string = find_named_string;
    job.options.named_strings = &job;
    job.options.search_paths = paths;
    job.options.search_path_count = path_count;
    const char **strings = calloc(shader->string_count + 1, sizeof *strings);
    size_t *lengths = calloc(shader->string_count + 1, sizeof *lengths);
    glsl_status status = strings && lengths ? compile_either_way(&job, strings, lengths) : GLSL_NO_MEMORY;
    free(strings);
    free(lengths);
    return status;
}

static void compile_named(gl_call *call, GLuint name, char *const *paths, uint32_t path_count) {
    gl_shader *shader = gl_find_shader(call, name);
    if (!shader)
        return;
    if (shader->binary) {
        gl_reject(call, GL_INVALID_OPERATION, "shader %u holds SPIR-V, which glSpecializeShader compiles", name);
        return;
    }
    gl_shader_drop_unit(shader);
    gl_set_log(&shader->base.log, shader->source ? NULL : "error: the shader has no source\n");
    glsl_status status = shader->source ? compile(call->ctx, shader, paths, path_count) : GLSL_REJECTED;
    if (status != GLSL_OK)
        gl_report_failure(call, &shader->base, status);
}

void gl_api_CompileShader(gl_call *call, GLuint name) {
    compile_named(call, name, NULL, 0);
}

void gl_api_CompileShaderIncludeARB(gl_call *call, GLuint name, GLsizei count, const GLchar *const *given,
                                    const GLint *lengths) {
    if (!gl_validate_not_negative(call, "count", count) ||
        !gl_find_object(call, &call->ctx->shared->programs, "shader", name))
        return;
    char **paths = (char **)calloc((size_t)count + 1, sizeof *paths);
    if (!paths) {
        gl_reject_memory(call);
        return;
    }
    GLsizei copied = 0;
    for (; copied < count; copied++) {
        paths[copied] = gl_copy_search_path(call, lengths ? lengths[copied] : -1, given ? given[copied] : NULL);
        if (!paths[copied])
            break;
    }
    if (copied == count)
        compile_named(call, name, paths, count);
    for (GLsizei i = 0; i < copied; i++)
        free(paths[i]);
    free((void *)paths);
}
