/* Shaders given as SPIR-V (GL 4.6 §7.2). Specialising one takes the place of compiling it. */
#include "spirv/spirv.h"
#include "gl/program/objects.h"

#include <stdlib.h>

void gl_shader_drop_binary(gl_shader *shader) {
    free(shader->binary);
    shader->binary = NULL;
}

static bool validate_shaders(gl_call *call, GLsizei count, const GLuint *names) {
    uint32_t stages = 0;
    for (GLsizei i = 0; i < count; i++) {
        const gl_shader *shader = gl_find_shader(call, names[i]);
        if (!shader)
            return false;
        if (stages >> shader->stage & 1)
            return gl_reject(call, GL_INVALID_OPERATION, "shader %u is the second of its type", names[i]);
        stages |= 1u << shader->stage;
    }
    return true;
}

static bool validate_shader_binary(gl_call *call, GLsizei count, const GLuint *names, GLenum format, const void *binary,
                                   GLsizei length) {
    if (!gl_validate_not_negative(call, "count", count) || !gl_validate_not_negative(call, "length", length))
        return false;
    if (format != GL_SHADER_BINARY_FORMAT_SPIR_V || gl_is_es(call->ctx))
        return gl_reject_enum(call, "shader binary format", format);
    if (!spirv_is_module(binary, (size_t)length))
        return gl_reject(call, GL_INVALID_VALUE, "the %d bytes are not a SPIR-V module", length);
    return validate_shaders(call, count, names);
}

void gl_api_ShaderBinary(gl_call *call, GLsizei count, const GLuint *names, GLenum format, const void *binary,
                         GLsizei length) {
    if (!validate_shader_binary(call, count, names, format, binary, length))
        return;
    for (GLsizei i = 0; i < count; i++) {
        gl_shader *shader = gl_find_shader(call, names[i]);
        void *copy = malloc((size_t)length);
        if (!copy) {
            gl_reject_memory(call);
            return;
        }
        gl_shader_drop_binary(shader);
        shader->binary = memcpy(copy, binary, (size_t)length);
        shader->binary_bytes = (size_t)length;
        gl_shader_drop_unit(shader);
        free(shader->source);
        shader->source = NULL;
        gl_set_log(&shader->base.log, NULL);
    }
}

static bool validate_specialize_shader(gl_call *call, const gl_shader *shader, const spirv_request *request) {
    if (!shader->binary)
        return gl_reject(call, GL_INVALID_OPERATION, "shader %u holds no SPIR-V module", shader->base.object.name);
    if (shader->unit)
        return gl_reject(call, GL_INVALID_OPERATION, "shader %u is specialized already", shader->base.object.name);
    if (!request->entry_point || (request->constant_count && (!request->constant_ids || !request->constant_values)))
        return gl_reject(call, GL_INVALID_VALUE, "the entry point or an array of constants is NULL");
    return true;
}

static void write_recipe(const spirv_request *request, gl_recipe *recipe) {
    gl_recipe_add(recipe,
                  (gl_step){GL_STEP_MODULE, {gl_stage_enum(request->stage)}, request->size_bytes, request->bytes});
    gl_recipe_add_text(recipe, GL_STEP_ENTRY_POINT, request->entry_point);
    for (uint32_t i = 0; i < request->constant_count; i++)
        gl_recipe_add(recipe, (gl_step){GL_STEP_CONSTANT, {request->constant_ids[i], request->constant_values[i]}});
}

void gl_api_SpecializeShader(gl_call *call, GLuint name, const GLchar *entry_point, GLuint count, const GLuint *ids,
                             const GLuint *values) {
    gl_shader *shader = gl_find_shader(call, name);
    if (!shader)
        return;
    spirv_request request = {shader->binary, shader->binary_bytes, shader->stage, entry_point, count, ids, values};
    if (!validate_specialize_shader(call, shader, &request))
        return;
    request.options = gl_compiler_options(call->ctx);
    gl_set_log(&shader->base.log, NULL);
    spirv_status status = spirv_compile(&request, &shader->unit, &shader->base.log);
    if (status == SPIRV_OK)
        write_recipe(&request, &shader->recipe);
    else if (status == SPIRV_NO_SUCH_ENTRY_POINT || status == SPIRV_NO_SUCH_CONSTANT)
        gl_reject(call, GL_INVALID_VALUE, "%.*s", (int)strcspn(shader->base.log, "\n"), shader->base.log);
    else if (status == SPIRV_NO_MEMORY)
        gl_reject_memory(call);
}

void gl_api_SpecializeShaderARB(gl_call *call, GLuint name, const GLchar *entry_point, GLuint count, const GLuint *ids,
                                const GLuint *values) {
    gl_api_SpecializeShader(call, name, entry_point, count, ids, values);
}
