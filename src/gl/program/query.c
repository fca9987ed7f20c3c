/* glGetProgramiv, and the queries of ARB_shader_objects, which take a shader or a program alike. */
#include "gl/program/objects.h"

static bool get_count_or_length(const link_program *linked, GLenum pname, GLint *value) {
    static const struct {
        link_interface interface;
        GLenum count, longest_name;
    } lists[] = {
        {LINK_UNIFORM, GL_ACTIVE_UNIFORMS, GL_ACTIVE_UNIFORM_MAX_LENGTH},
        {LINK_UNIFORM_BLOCK, GL_ACTIVE_UNIFORM_BLOCKS, GL_ACTIVE_UNIFORM_BLOCK_MAX_NAME_LENGTH},
        {LINK_INPUT, GL_ACTIVE_ATTRIBUTES, GL_ACTIVE_ATTRIBUTE_MAX_LENGTH},
        {LINK_FEEDBACK_VARYING, GL_TRANSFORM_FEEDBACK_VARYINGS, GL_TRANSFORM_FEEDBACK_VARYING_MAX_LENGTH},
        {LINK_LIVE_VARYING, GL_ACTIVE_VARYINGS_NV, GL_ACTIVE_VARYING_MAX_LENGTH_NV},
        {LINK_ATOMIC_BUFFER, GL_ACTIVE_ATOMIC_COUNTER_BUFFERS, GL_ACTIVE_ATOMIC_COUNTER_BUFFERS},
    };
    for (size_t i = 0; i < UTIL_COUNT(lists); i++) {
        if (pname != lists[i].count && pname != lists[i].longest_name)
            continue;
        const link_resources *resources = &linked->resources[lists[i].interface];
        *value = pname == lists[i].count ? (GLint)resources->count : gl_longest_name(resources);
        if (lists[i].interface == LINK_INPUT && !linked->stages[IR_STAGE_VERTEX])
            *value = 0;
        return true;
    }
    return false;
}

static ir_stage stage_asked_about(GLenum pname) {
    switch (pname) {
    case GL_GEOMETRY_VERTICES_OUT:
    case GL_GEOMETRY_INPUT_TYPE:
    case GL_GEOMETRY_OUTPUT_TYPE:
    case GL_GEOMETRY_SHADER_INVOCATIONS:
        return IR_STAGE_GEOMETRY;
    case GL_MESH_VERTICES_OUT_NV:
    case GL_MESH_PRIMITIVES_OUT_NV:
    case GL_MESH_OUTPUT_TYPE_NV:
    case GL_MESH_WORK_GROUP_SIZE_NV:
        return IR_STAGE_MESH;
    case GL_TESS_CONTROL_OUTPUT_VERTICES:
        return IR_STAGE_TESS_CONTROL;
    case GL_TESS_GEN_MODE:
    case GL_TESS_GEN_SPACING:
    case GL_TESS_GEN_VERTEX_ORDER:
    case GL_TESS_GEN_POINT_MODE:
        return IR_STAGE_TESS_EVALUATION;
    case GL_TASK_WORK_GROUP_SIZE_NV:
        return IR_STAGE_TASK;
    case GL_COMPUTE_WORK_GROUP_SIZE:
        return IR_STAGE_COMPUTE;
    default:
        return IR_STAGE_COUNT;
    }
}

static void get_stage_parameter(const ir_stage_info *info, GLenum pname, GLint *values) {
    switch (pname) {
    case GL_GEOMETRY_VERTICES_OUT:
    case GL_MESH_VERTICES_OUT_NV:
    case GL_TESS_CONTROL_OUTPUT_VERTICES:
        *values = (GLint)info->max_vertices;
        break;
    case GL_TESS_GEN_MODE:
        *values = info->input_topology == IR_LINES ? GL_ISOLINES : (GLint)info->input_topology;
        break;
    case GL_TESS_GEN_SPACING:
        *values = (const GLint[]){GL_EQUAL, GL_FRACTIONAL_EVEN, GL_FRACTIONAL_ODD}[info->spacing];
        break;
    case GL_TESS_GEN_VERTEX_ORDER:
        *values = info->clockwise ? GL_CW : GL_CCW;
        break;
    case GL_TESS_GEN_POINT_MODE:
        *values = info->output_topology == IR_POINTS;
        break;
    case GL_MESH_PRIMITIVES_OUT_NV:
        *values = (GLint)info->max_primitives;
        break;
    case GL_GEOMETRY_INPUT_TYPE:
        *values = (GLint)info->input_topology;
        break;
    case GL_GEOMETRY_OUTPUT_TYPE:
    case GL_MESH_OUTPUT_TYPE_NV:
        *values = (GLint)info->output_topology;
        break;
    case GL_GEOMETRY_SHADER_INVOCATIONS:
        *values = (GLint)UTIL_MAX(info->invocations, 1);
        break;
    default:
        memcpy(values, info->local_size, sizeof info->local_size);
    }
}

static bool get_object_parameter(const gl_program *program, GLenum pname, GLint *value) {
    const gl_executable *executable = program->linked ? program->executable : NULL;
    switch (pname) {
    case GL_DELETE_STATUS:
        *value = program->base.delete_pending;
        return true;
    case GL_LINK_STATUS:
        *value = program->linked;
        return true;
    case GL_COMPLETION_STATUS_KHR:
        *value = GL_TRUE;
        return true;
    case GL_VALIDATE_STATUS:
        *value = program->validated;
        return true;
    case GL_INFO_LOG_LENGTH:
        *value = gl_string_size(program->base.log);
        return true;
    case GL_ATTACHED_SHADERS:
        *value = (GLint)program->shader_count;
        return true;
    case GL_PROGRAM_SEPARABLE:
        *value = program->separable;
        return true;
    case GL_PROGRAM_BINARY_RETRIEVABLE_HINT:
        *value = executable && executable->binary_hint;
        return true;
    case GL_PROGRAM_BINARY_LENGTH:
        *value = executable ? gl_binary_length(executable) : 0;
        return true;
    case GL_TRANSFORM_FEEDBACK_BUFFER_MODE:
        *value = (GLint)program->feedback_mode;
        return true;
    case GL_TRANSFORM_FEEDBACK_VARYINGS:
        *value = executable && executable->chosen ? (GLint)executable->chosen->count : 0;
        return executable && executable->chosen;
    case GL_GEOMETRY_VERTICES_OUT_EXT:
        *value = program->geometry_vertices;
        return true;
    case GL_GEOMETRY_INPUT_TYPE_EXT:
        *value = (GLint)program->geometry_input;
        return true;
    case GL_GEOMETRY_OUTPUT_TYPE_EXT:
        *value = (GLint)program->geometry_output;
        return true;
    default:
        return false;
    }
}

void gl_api_GetProgramiv(gl_call *call, GLuint name, GLenum pname, GLint *values) {
    const gl_program *program = gl_find_program(call, name);
    if (!program)
        return;
    const link_program *linked = gl_program_reflection(program);
    if (get_object_parameter(program, pname, values) || get_count_or_length(linked, pname, values))
        return;
    ir_stage stage = stage_asked_about(pname);
    if (stage == IR_STAGE_COUNT)
        gl_reject_enum(call, "program parameter", pname);
    else if (!linked->stages[stage])
        gl_reject(call, GL_INVALID_OPERATION, "program %u has no linked %s shader", name, ir_stage_name(stage));
    else
        get_stage_parameter(&linked->stages[stage]->shader->info, pname, values);
}

void gl_api_GetProgramInfoLog(gl_call *call, GLuint name, GLsizei capacity, GLsizei *length, GLchar *log) {
    const gl_program *program = gl_find_program(call, name);
    if (program)
        gl_return_text(call, program->base.log, capacity, length, log);
}

void gl_api_DeleteObjectARB(gl_call *call, GLhandleARB name) {
    if (gl_api_IsShader(call, name))
        gl_api_DeleteShader(call, name);
    else
        gl_api_DeleteProgram(call, name);
}

GLhandleARB gl_api_GetHandleARB(gl_call *call, GLenum pname) {
    if (pname != GL_PROGRAM_OBJECT_ARB)
        return gl_reject_enum(call, "handle", pname);
    return gl_object_name(call->ctx->program.current);
}

void gl_api_GetObjectParameterivARB(gl_call *call, GLhandleARB name, GLenum pname, GLint *values) {
    bool is_shader = gl_api_IsShader(call, name);
    if (pname == GL_OBJECT_TYPE_ARB && (is_shader || gl_find_program(call, name)))
        *values = is_shader ? GL_SHADER_OBJECT_ARB : GL_PROGRAM_OBJECT_ARB;
    else if (is_shader)
        gl_api_GetShaderiv(call, name, pname, values);
    else
        gl_api_GetProgramiv(call, name, pname, values);
}

void gl_api_GetObjectParameterfvARB(gl_call *call, GLhandleARB name, GLenum pname, GLfloat *value) {
    GLint integers[3] = {-1}; /* no parameter is negative */
    gl_api_GetObjectParameterivARB(call, name, pname, integers);
    if (integers[0] >= 0)
        *value = (GLfloat)integers[0];
}

void gl_api_GetInfoLogARB(gl_call *call, GLhandleARB name, GLsizei capacity, GLsizei *length, GLcharARB *log) {
    if (gl_api_IsShader(call, name))
        gl_api_GetShaderInfoLog(call, name, capacity, length, log);
    else
        gl_api_GetProgramInfoLog(call, name, capacity, length, log);
}

void gl_api_GetAttachedObjectsARB(gl_call *call, GLhandleARB name, GLsizei capacity, GLsizei *count,
                                  GLhandleARB *shaders) {
    gl_api_GetAttachedShaders(call, name, capacity, count, shaders);
}
