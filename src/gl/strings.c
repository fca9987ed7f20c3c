/* What a context says about itself: its version, its name and its extensions. */
#include "gl/context.h"
#include "gl/extensions.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const char *name;
    uint8_t apis;
} extension;

#define AS_EXTENSION(name, apis) {"GL_" #name, GL_IN_##apis},
static const extension extensions[] = {GL_EXTENSION_LIST(AS_EXTENSION)};

static bool is_offered(const gl_context *ctx, const extension *row) {
    return row->apis >> ctx->profile & 1;
}

bool gl_has_extension(const gl_context *ctx, const char *name) {
    for (size_t i = 0; i < UTIL_COUNT(extensions); i++)
        if (strcmp(extensions[i].name, name) == 0)
            return is_offered(ctx, &extensions[i]);
    return false;
}

/* NULL past the last. */
static const char *nth_extension(const gl_context *ctx, uint32_t index) {
    for (size_t i = 0; i < UTIL_COUNT(extensions); i++)
        if (is_offered(ctx, &extensions[i]) && index-- == 0)
            return extensions[i].name;
    return NULL;
}

static uint32_t count_extensions(const gl_context *ctx) {
    uint32_t count = 0;
    for (size_t i = 0; i < UTIL_COUNT(extensions); i++)
        count += is_offered(ctx, &extensions[i]);
    return count;
}

static const char *extensions_text(gl_call *call) {
    gl_context *ctx = call->ctx;
    if (ctx->extensions_text)
        return ctx->extensions_text;
    size_t size = 1;
    for (size_t i = 0; i < UTIL_COUNT(extensions); i++)
        size += strlen(extensions[i].name) + 1;
    char *end = ctx->extensions_text = calloc(size, 1);
    if (!end) {
        gl_reject_memory(call);
        return NULL;
    }
    /* Old programs search for "name ", so the last has a space after it too. */
    for (size_t i = 0; i < UTIL_COUNT(extensions); i++)
        if (is_offered(ctx, &extensions[i]))
            end = stpcpy(stpcpy(end, extensions[i].name), " ");
    return ctx->extensions_text;
}

static const char *version_text(gl_context *ctx) {
    static const char *const profiles[] = {[GL_PROFILE_COMPATIBILITY] = " (Compatibility Profile)",
                                           [GL_PROFILE_CORE] = " (Core Profile)",
                                           [GL_PROFILE_ES] = ""};
    snprintf(ctx->version_text, sizeof ctx->version_text, "%s%u.%u%s Smalti " SMALTI_VERSION,
             gl_is_es(ctx) ? "OpenGL ES " : "", ctx->version / 10 % 10, ctx->version % 10, profiles[ctx->profile]);
    return ctx->version_text;
}

static const char *glsl_version_text(gl_context *ctx) {
    snprintf(ctx->glsl_version_text, sizeof ctx->glsl_version_text, "%s%u.%02u",
             gl_is_es(ctx) ? "OpenGL ES GLSL ES " : "", ctx->glsl_version / 100, ctx->glsl_version % 100);
    return ctx->glsl_version_text;
}

static const char *string_named(gl_call *call, GLenum name) {
    gl_context *ctx = call->ctx;
    if (name == GL_VENDOR)
        return GL_VENDOR_NAME;
    if (name == GL_RENDERER)
        return GL_RENDERER_NAME;
    if (name == GL_VERSION)
        return version_text(ctx);
    if (name == GL_SHADING_LANGUAGE_VERSION)
        return glsl_version_text(ctx);
    if (name == GL_PROGRAM_ERROR_STRING_ARB && gl_is_compatibility(ctx))
        return ctx->legacy.assembly_error;
    if (name == GL_EXTENSIONS && !gl_is_core(ctx))
        return extensions_text(call);
    if (name == GL_EXTENSIONS)
        gl_reject(call, GL_INVALID_ENUM, "the core profile lists GL_EXTENSIONS only through glGetStringi");
    else
        gl_reject_enum(call, "string name", name);
    return NULL;
}

const GLubyte *gl_api_GetString(gl_call *call, GLenum name) {
    return (const GLubyte *)string_named(call, name);
}

/* GL 4.6 §22.2. The empty string stands for 1.10 with no #version line. */
static const char *const glsl_versions[] = {"",       "100", "110", "120", "130", "140", "150", "300 es", "310 es",
                                            "320 es", "330", "400", "410", "420", "430", "440", "450",    "460"};

static const char *const spirv_extensions[] = {
    "SPV_KHR_shader_atomic_counter_ops",
    "SPV_KHR_shader_draw_parameters",
    "SPV_KHR_storage_buffer_storage_class",
    "SPV_KHR_subgroup_vote",
};

const GLubyte *gl_api_GetStringi(gl_call *call, GLenum name, GLuint index) {
    const gl_context *ctx = call->ctx;
    const char *text = NULL;
    if (name == GL_EXTENSIONS) {
        if (gl_validate_index(call, "extension", index, count_extensions(ctx)))
            text = nth_extension(ctx, index);
    } else if (name == GL_SHADING_LANGUAGE_VERSION && !gl_is_es(ctx)) {
        if (gl_validate_index(call, "version", index, UTIL_COUNT(glsl_versions)))
            text = glsl_versions[index];
    } else if (name == GL_SPIR_V_EXTENSIONS && !gl_is_es(ctx)) {
        if (gl_validate_index(call, "SPIR-V extension", index, UTIL_COUNT(spirv_extensions)))
            text = spirv_extensions[index];
    } else {
        gl_reject_enum(call, "list of strings", name);
    }
    return (const GLubyte *)text;
}

static bool get_extension_count(gl_call *call, const gl_state_row *row, uint32_t index, gl_state_value *value) {
    value->u[0] = count_extensions(call->ctx);
    return true;
}

const gl_state_row gl_string_state_rows[] = {
    {GL_NUM_EXTENSIONS, GL_IN_ALL, GL_COMPUTED(UINT, 1, get_extension_count)},
    {GL_NUM_SHADING_LANGUAGE_VERSIONS, GL_IN_DESKTOP, GL_STATE_CONSTANT(UINT, UTIL_COUNT(glsl_versions))},
    {GL_NUM_SPIR_V_EXTENSIONS, GL_IN_DESKTOP, GL_STATE_CONSTANT(INT, UTIL_COUNT(spirv_extensions))},
    GL_STATE_END,
};
