/* The objects and parameters of ARB_vertex_program and ARB_fragment_program. */
#include "gl/legacy/assembly.h"

#include "gl/dispatch.h"

#include <stdlib.h>

const char *const gl_assembly_array_names[GL_ASSEMBLY_ARRAYS] = {"program_env", "program_local", "program_matrices"};

typedef struct gl_assembly {
    gl_object object;
    bool is_fragment;
    char *source;
    GLsizei source_length;
    char *glsl;      /* NULL until a program has been loaded */
    uint64_t serial; /* of that text, never reused */
    gl_assembly_counts counts;
    gl_vec4 locals[GL_LIMIT_ASSEMBLY_PARAMETERS];
} assembly;

/* By target: vertex, then fragment. */
struct gl_assembly_state {
    assembly *bound[2], *defaults[2];
    gl_vec4 environments[2][GL_LIMIT_ASSEMBLY_PARAMETERS];
};

static void release_assembly(gl_object *object) {
    free(((assembly *)object)->source);
    free(((assembly *)object)->glsl);
}

static assembly *create_assembly(GLuint name, bool is_fragment) {
    assembly *program = gl_object_create(sizeof *program, name, release_assembly);
    if (program)
        program->is_fragment = is_fragment;
    return program;
}

void gl_assembly_state_destroy(gl_context *ctx) {
    struct gl_assembly_state *state = ctx->legacy.assembly;
    for (int i = 0; state && i < 2; i++) {
        gl_object_unref(state->bound[i]);
        gl_object_unref(state->defaults[i]);
    }
    free(state);
    ctx->legacy.assembly = NULL;
}

static bool create_state(gl_context *ctx) {
    struct gl_assembly_state *state = ctx->legacy.assembly = calloc(1, sizeof *state);
    for (int i = 0; state && i < 2; i++) {
        state->defaults[i] = create_assembly(0, i);
        state->bound[i] = gl_object_ref(state->defaults[i]);
    }
    if (state && !(state->defaults[0] && state->defaults[1]))
        gl_assembly_state_destroy(ctx);
    return ctx->legacy.assembly != NULL;
}

/* NULL after an error. */
static assembly *bound_program(gl_call *call, GLenum target) {
    if (target != GL_VERTEX_PROGRAM_ARB && target != GL_FRAGMENT_PROGRAM_ARB)
        gl_reject_enum(call, "program target", target);
    else if (!call->ctx->legacy.assembly && !create_state(call->ctx))
        gl_reject_memory(call);
    else
        return call->ctx->legacy.assembly->bound[target == GL_FRAGMENT_PROGRAM_ARB];
    return NULL;
}

void gl_api_GenProgramsARB(gl_call *call, GLsizei count, GLuint *names) {
    gl_generate_names(call, &call->ctx->shared->assemblies, count, names);
}

static void unbind_program(gl_context *ctx, void *object) {
    struct gl_assembly_state *state = ctx->legacy.assembly;
    bool is_fragment = ((assembly *)object)->is_fragment;
    if (state && state->bound[is_fragment] == object)
        gl_object_bind(&state->bound[is_fragment], state->defaults[is_fragment]);
    ctx->dirty |= GL_DIRTY_LEGACY_SHADERS;
}

void gl_api_DeleteProgramsARB(gl_call *call, GLsizei count, const GLuint *names) {
    gl_delete_objects(call, &call->ctx->shared->assemblies, count, names, unbind_program);
}

GLboolean gl_api_IsProgramARB(gl_call *call, GLuint name) {
    return gl_names_find(&call->ctx->shared->assemblies, name) != NULL;
}

static bool bind_program(gl_call *call, GLenum target, GLuint name) {
    gl_context *ctx = call->ctx;
    gl_names *names = &ctx->shared->assemblies;
    bool is_fragment = target == GL_FRAGMENT_PROGRAM_ARB;
    assembly *program = name ? gl_names_find(names, name) : ctx->legacy.assembly->defaults[is_fragment];
    if (!program && !((program = create_assembly(name, is_fragment)) && gl_names_insert(names, program)))
        return gl_reject_memory(call);
    if (program->is_fragment != is_fragment)
        return gl_reject(call, GL_INVALID_OPERATION, "program %u is for the other target", name);
    if (gl_object_bind(&ctx->legacy.assembly->bound[is_fragment], program))
        ctx->dirty |= GL_DIRTY_LEGACY_SHADERS;
    return true;
}

void gl_api_BindProgramARB(gl_call *call, GLenum target, GLuint name) {
    if (bound_program(call, target))
        bind_program(call, target, name);
}

static bool validate_string(gl_call *call, GLenum format, GLsizei length, const void *source) {
    if (format != GL_PROGRAM_FORMAT_ASCII_ARB)
        return gl_reject_enum(call, "program format", format);
    return gl_validate_not_negative(call, "len", length) &&
           (source || gl_reject(call, GL_INVALID_VALUE, "the string is NULL"));
}

void gl_api_ProgramStringARB(gl_call *call, GLenum target, GLenum format, GLsizei length, const void *source) {
    static _Atomic uint64_t serials;
    gl_legacy_state *legacy = &call->ctx->legacy;
    assembly *program = bound_program(call, target);
    if (!program || !validate_string(call, format, length, source))
        return;
    gl_translation translation;
    char *copy = malloc((size_t)length + 1);
    if (!copy || !gl_translate_assembly(program->is_fragment, source, (size_t)length, &translation)) {
        free(copy);
        gl_reject_memory(call);
        return;
    }
    legacy->assembly_error_position = translation.error_position;
    memcpy(legacy->assembly_error, translation.error, sizeof legacy->assembly_error);
    if (!translation.glsl) {
        free(copy);
        gl_reject(call, GL_INVALID_OPERATION, "at byte %d: %s", translation.error_position, translation.error);
        return;
    }
    release_assembly(&program->object);
    program->source = memcpy(copy, source, (size_t)length);
    program->source_length = length;
    program->glsl = translation.glsl;
    program->counts = translation.counts;
    program->serial = ++serials;
    gl_shared_changed(call->ctx, GL_DIRTY_LEGACY_SHADERS);
}

typedef struct {
    GLenum target, format;
    GLsizei length;
    GLuint name;
} string_arguments;

static void replay_string(gl_call *call, const void *arguments, const void *source) {
    const string_arguments *given = arguments;
    if (gl_admit(call, GL_GATE_BEGIN | GL_GATE_BATCH))
        gl_api_ProgramStringARB(call, given->target, given->format, given->length, source);
}

void gl_save_ProgramStringARB(gl_call *call, GLenum target, GLenum format, GLsizei length, const void *source) {
    string_arguments given = {target, format, length};
    gl_list_record(call, replay_string, &given, sizeof given, source, (size_t)UTIL_MAX(length, 0));
}

void gl_api_GetProgramStringARB(gl_call *call, GLenum target, GLenum pname, void *source) {
    const assembly *program = bound_program(call, target);
    if (program && pname != GL_PROGRAM_STRING_ARB)
        gl_reject_enum(call, "program string", pname);
    else if (program && program->source)
        memcpy(source, program->source, (size_t)program->source_length);
}

/* Programs run as they are given, so the native counts and limits are the plain ones. */
static bool get_count(const assembly *program, GLenum pname, GLint *value) {
    const gl_assembly_counts *counts = &program->counts;
    const uint32_t most = GL_LIMIT_ASSEMBLY_INSTRUCTIONS;
    const uint32_t shared[][2] = {
        {counts->instructions, most},
        {counts->temporaries, GL_LIMIT_ASSEMBLY_TEMPORARIES},
        {counts->parameters, GL_LIMIT_ASSEMBLY_BINDINGS},
        {counts->attributes, GL_LIMIT_VERTEX_ATTRIBS},
        {counts->address_registers, program->is_fragment ? 0 : GL_LIMIT_ASSEMBLY_ADDRESS_REGISTERS},
    };
    const uint32_t fragment[] = {counts->instructions - counts->texture_instructions, counts->texture_instructions, 1};
    uint32_t index = pname - GL_PROGRAM_INSTRUCTIONS_ARB, fragment_index = pname - GL_PROGRAM_ALU_INSTRUCTIONS_ARB;
    if (index < 4 * UTIL_COUNT(shared)) /* GL numbers them: used, most, natively used, natively most */
        *value = (GLint)shared[index / 4][index % 2];
    else if (program->is_fragment && fragment_index < 12) /* three used, three natively used, then the limits */
        *value = (GLint)(fragment_index < 6 ? fragment[fragment_index % 3] : most);
    else
        return false;
    return true;
}

void gl_api_GetProgramivARB(gl_call *call, GLenum target, GLenum pname, GLint *value) {
    const assembly *program = bound_program(call, target);
    if (!program || get_count(program, pname, value))
        return;
    if (pname == GL_PROGRAM_LENGTH_ARB)
        *value = program->source_length;
    else if (pname == GL_PROGRAM_FORMAT_ARB)
        *value = GL_PROGRAM_FORMAT_ASCII_ARB;
    else if (pname == GL_PROGRAM_BINDING_ARB)
        *value = (GLint)program->object.name;
    else if (pname == GL_MAX_PROGRAM_LOCAL_PARAMETERS_ARB || pname == GL_MAX_PROGRAM_ENV_PARAMETERS_ARB)
        *value = GL_LIMIT_ASSEMBLY_PARAMETERS;
    else if (pname == GL_PROGRAM_UNDER_NATIVE_LIMITS_ARB)
        *value = GL_TRUE;
    else
        gl_reject_enum(call, "program parameter", pname);
}

static gl_vec4 *parameters_of(gl_context *ctx, assembly *program, gl_assembly_array array) {
    return array == GL_ASSEMBLY_LOCAL ? program->locals : ctx->legacy.assembly->environments[program->is_fragment];
}

static gl_vec4 *find_parameters(gl_call *call, gl_assembly_array array, GLenum target, GLuint first, GLsizei count) {
    assembly *program = bound_program(call, target);
    if (!program || !gl_validate_not_negative(call, "count", count))
        return NULL;
    if ((uint64_t)first + count <= GL_LIMIT_ASSEMBLY_PARAMETERS)
        return parameters_of(call->ctx, program, array) + first;
    gl_reject(call, GL_INVALID_VALUE, "%d parameters from %u on are not among the %d", count, first,
              GL_LIMIT_ASSEMBLY_PARAMETERS);
    return NULL;
}

static void set_parameters(gl_call *call, gl_assembly_array array, GLenum target, GLuint first, GLsizei count,
                           const GLfloat *values) {
    gl_vec4 *parameters = find_parameters(call, array, target, first, count);
    if (parameters && count)
        gl_set_state(call->ctx, parameters, values, (size_t)count * sizeof *parameters, GL_DIRTY_LEGACY_SHADERS);
}

static void get_parameter(gl_call *call, gl_assembly_array array, GLenum target, GLuint index, gl_state_type to,
                          void *out) {
    const gl_vec4 *parameter = find_parameters(call, array, target, index, 1);
    gl_state_value answer;
    if (parameter && gl_answer(&answer, GL_STATE_FLOAT, 4, parameter))
        gl_state_convert(&answer, to, out);
}

void gl_api_ProgramEnvParameters4fvEXT(gl_call *call, GLenum target, GLuint first, GLsizei count,
                                       const GLfloat *values) {
    set_parameters(call, GL_ASSEMBLY_ENV, target, first, count, values);
}

void gl_api_ProgramEnvParameter4fvARB(gl_call *call, GLenum target, GLuint index, const GLfloat *value) {
    set_parameters(call, GL_ASSEMBLY_ENV, target, index, 1, value);
}

void gl_api_ProgramEnvParameter4fARB(gl_call *call, GLenum target, GLuint index, GLfloat x, GLfloat y, GLfloat z,
                                     GLfloat w) {
    gl_api_ProgramEnvParameter4fvARB(call, target, index, (const GLfloat[]){x, y, z, w});
}

void gl_api_ProgramEnvParameter4dARB(gl_call *call, GLenum target, GLuint index, GLdouble x, GLdouble y, GLdouble z,
                                     GLdouble w) {
    gl_api_ProgramEnvParameter4fARB(call, target, index, (float)x, (float)y, (float)z, (float)w);
}

void gl_api_ProgramEnvParameter4dvARB(gl_call *call, GLenum target, GLuint index, const GLdouble *value) {
    gl_api_ProgramEnvParameter4dARB(call, target, index, value[0], value[1], value[2], value[3]);
}

void gl_api_GetProgramEnvParameterfvARB(gl_call *call, GLenum target, GLuint index, GLfloat *value) {
    get_parameter(call, GL_ASSEMBLY_ENV, target, index, GL_STATE_FLOAT, value);
}

void gl_api_GetProgramEnvParameterdvARB(gl_call *call, GLenum target, GLuint index, GLdouble *value) {
    get_parameter(call, GL_ASSEMBLY_ENV, target, index, GL_STATE_DOUBLE, value);
}

void gl_api_ProgramLocalParameters4fvEXT(gl_call *call, GLenum target, GLuint first, GLsizei count,
                                         const GLfloat *values) {
    set_parameters(call, GL_ASSEMBLY_LOCAL, target, first, count, values);
}

void gl_api_ProgramLocalParameter4fvARB(gl_call *call, GLenum target, GLuint index, const GLfloat *value) {
    set_parameters(call, GL_ASSEMBLY_LOCAL, target, index, 1, value);
}

void gl_api_ProgramLocalParameter4fARB(gl_call *call, GLenum target, GLuint index, GLfloat x, GLfloat y, GLfloat z,
                                       GLfloat w) {
    gl_api_ProgramLocalParameter4fvARB(call, target, index, (const GLfloat[]){x, y, z, w});
}

void gl_api_ProgramLocalParameter4dARB(gl_call *call, GLenum target, GLuint index, GLdouble x, GLdouble y, GLdouble z,
                                       GLdouble w) {
    gl_api_ProgramLocalParameter4fARB(call, target, index, (float)x, (float)y, (float)z, (float)w);
}

void gl_api_ProgramLocalParameter4dvARB(gl_call *call, GLenum target, GLuint index, const GLdouble *value) {
    gl_api_ProgramLocalParameter4dARB(call, target, index, value[0], value[1], value[2], value[3]);
}

void gl_api_GetProgramLocalParameterfvARB(gl_call *call, GLenum target, GLuint index, GLfloat *value) {
    get_parameter(call, GL_ASSEMBLY_LOCAL, target, index, GL_STATE_FLOAT, value);
}

void gl_api_GetProgramLocalParameterdvARB(gl_call *call, GLenum target, GLuint index, GLdouble *value) {
    get_parameter(call, GL_ASSEMBLY_LOCAL, target, index, GL_STATE_DOUBLE, value);
}

/* EXT_direct_state_access: binds the program for the length of one plain command. */
#define WITH_PROGRAM(command) \
    do { \
        assembly *previous = gl_object_ref(bound_program(call, target)); \
        if (previous && bind_program(call, target, name)) { \
            (command); \
            gl_object_bind(&call->ctx->legacy.assembly->bound[previous->is_fragment], previous); \
        } \
        gl_object_unref(previous); \
    } while (0)

void gl_api_NamedProgramStringEXT(gl_call *call, GLuint name, GLenum target, GLenum format, GLsizei length,
                                  const void *source) {
    WITH_PROGRAM(gl_api_ProgramStringARB(call, target, format, length, source));
}

static void replay_named_string(gl_call *call, const void *arguments, const void *source) {
    const string_arguments *given = arguments;
    if (gl_admit(call, GL_GATE_BEGIN | GL_GATE_BATCH))
        gl_api_NamedProgramStringEXT(call, given->name, given->target, given->format, given->length, source);
}

void gl_save_NamedProgramStringEXT(gl_call *call, GLuint name, GLenum target, GLenum format, GLsizei length,
                                   const void *source) {
    string_arguments given = {target, format, length, name};
    gl_list_record(call, replay_named_string, &given, sizeof given, source, (size_t)UTIL_MAX(length, 0));
}

void gl_api_GetNamedProgramStringEXT(gl_call *call, GLuint name, GLenum target, GLenum pname, void *source) {
    WITH_PROGRAM(gl_api_GetProgramStringARB(call, target, pname, source));
}

void gl_api_GetNamedProgramivEXT(gl_call *call, GLuint name, GLenum target, GLenum pname, GLint *value) {
    if (pname == GL_PROGRAM_BINDING_ARB)
        gl_api_GetProgramivARB(call, target, pname, value);
    else
        WITH_PROGRAM(gl_api_GetProgramivARB(call, target, pname, value));
}

void gl_api_NamedProgramLocalParameters4fvEXT(gl_call *call, GLuint name, GLenum target, GLuint first, GLsizei count,
                                              const GLfloat *values) {
    WITH_PROGRAM(gl_api_ProgramLocalParameters4fvEXT(call, target, first, count, values));
}

void gl_api_NamedProgramLocalParameter4fEXT(gl_call *call, GLuint name, GLenum target, GLuint index, GLfloat x,
                                            GLfloat y, GLfloat z, GLfloat w) {
    WITH_PROGRAM(gl_api_ProgramLocalParameter4fARB(call, target, index, x, y, z, w));
}

void gl_api_NamedProgramLocalParameter4fvEXT(gl_call *call, GLuint name, GLenum target, GLuint index,
                                             const GLfloat *value) {
    WITH_PROGRAM(gl_api_ProgramLocalParameter4fvARB(call, target, index, value));
}

void gl_api_GetNamedProgramLocalParameterfvEXT(gl_call *call, GLuint name, GLenum target, GLuint index,
                                               GLfloat *value) {
    WITH_PROGRAM(gl_api_GetProgramLocalParameterfvARB(call, target, index, value));
}

void gl_api_NamedProgramLocalParameter4dEXT(gl_call *call, GLuint name, GLenum target, GLuint index, GLdouble x,
                                            GLdouble y, GLdouble z, GLdouble w) {
    WITH_PROGRAM(gl_api_ProgramLocalParameter4dARB(call, target, index, x, y, z, w));
}

void gl_api_NamedProgramLocalParameter4dvEXT(gl_call *call, GLuint name, GLenum target, GLuint index,
                                             const GLdouble *value) {
    WITH_PROGRAM(gl_api_ProgramLocalParameter4dvARB(call, target, index, value));
}

void gl_api_GetNamedProgramLocalParameterdvEXT(gl_call *call, GLuint name, GLenum target, GLuint index,
                                               GLdouble *value) {
    WITH_PROGRAM(gl_api_GetProgramLocalParameterdvARB(call, target, index, value));
}

static void fill_matrices(const gl_context *ctx, gl_vec4 *rows, uint32_t row_count) {
    for (uint32_t row = 0; row < row_count; row += 4) {
        uint32_t form = row / 4 % 4;
        gl_matrix matrix = ctx->legacy.program_matrices[row / 16].top;
        if (form & 1)
            matrix = gl_matrix_invert(&matrix);
        if (!(form & 2))
            matrix = gl_matrix_transpose(&matrix);
        memcpy(rows + row, &matrix, UTIL_MIN(row_count - row, 4) * sizeof *rows);
    }
}

/* The executable is this context's own, so its uniforms can hold this context's parameters. */
static void load_parameters(gl_context *ctx, assembly *program, link_program *linked) {
    const link_resources *uniforms = &linked->resources[LINK_UNIFORM];
    for (gl_assembly_array array = 0; array < GL_ASSEMBLY_ARRAYS; array++) {
        uint32_t element, index = link_find_resource(uniforms, gl_assembly_array_names[array], &element);
        if (index == LINK_NO_RESOURCE)
            continue;
        const link_resource *uniform = &uniforms->items[index];
        gl_vec4 *values = (gl_vec4 *)(linked->values + uniform->value_offset);
        if (array == GL_ASSEMBLY_MATRICES)
            fill_matrices(ctx, values, uniform->array_size);
        else
            memcpy(values, parameters_of(ctx, program, array), uniform->array_size * sizeof *values);
        ctx->dirty |= GL_DIRTY_UNIFORMS;
    }
}

typedef struct {
    uint64_t serial;
    const char *glsl;
} stage_key;

static void write_stage(gl_shader_text *text, const void *key) {
    gl_write(text, "%s", ((const stage_key *)key)->glsl);
}

gl_executable *gl_assembly_stage(gl_call *call, ir_stage stage) {
    assembly *program = bound_program(call, stage == IR_STAGE_VERTEX ? GL_VERTEX_PROGRAM_ARB : GL_FRAGMENT_PROGRAM_ARB);
    if (program && !program->glsl)
        gl_reject(call, GL_INVALID_OPERATION, "%s programs are enabled, but none is loaded", ir_stage_name(stage));
    if (!program || !program->glsl)
        return NULL;
    stage_key key = {program->serial, program->glsl};
    gl_executable *executable = gl_fixed_stage(call, stage, &key, sizeof key, write_stage);
    if (executable)
        load_parameters(call->ctx, program, &executable->linked);
    return executable;
}
