/* Setting and reading the uniforms of the default block. */
#include "gl/program/objects.h"

#include <stdlib.h>

static const char *shape_name(gl_uniform_shape shape) {
    static const char *const kinds[] = {
        [IR_KIND_INT] = "int",        [IR_KIND_UINT] = "uint",     [IR_KIND_FLOAT] = "float",
        [IR_KIND_DOUBLE] = "double",  [IR_KIND_INT64] = "int64_t", [IR_KIND_UINT64] = "uint64_t",
        [IR_KIND_SAMPLER] = "handle",
    };
    return kinds[shape.kind];
}

/* GL 4.6 §7.6.1. */
static bool shape_suits(const ir_data_type *type, gl_uniform_shape shape) {
    if (ir_kind_is_handle(type->kind))
        return (shape.kind == IR_KIND_INT || shape.kind == IR_KIND_SAMPLER) && shape.rows == 1 && shape.columns == 1;
    if (type->rows != shape.rows || type->columns != shape.columns)
        return false;
    return type->kind == shape.kind || (type->kind == IR_KIND_BOOL && !ir_kind_is_64_bit(shape.kind));
}

static bool validate_units(gl_call *call, const link_resource *uniform, const GLint *units, uint32_t count) {
    bool is_image = uniform->type->kind == IR_KIND_IMAGE;
    if (is_image && gl_is_es(call->ctx))
        return gl_reject(call, GL_INVALID_OPERATION, "the unit of image `%s` is fixed by its shader", uniform->name);
    GLint limit = is_image ? GL_LIMIT_IMAGE_UNITS : GL_LIMIT_TEXTURE_UNITS;
    for (uint32_t i = 0; i < count; i++) {
        if (units[i] < 0 || units[i] >= limit)
            return gl_reject(call, GL_INVALID_VALUE, "`%s` cannot use unit %d of %d", uniform->name, units[i], limit);
    }
    return true;
}

/* False with no error for a location that is to be ignored. */
static bool find_location(gl_call *call, const gl_program *program, GLint location, link_location *at) {
    const link_program *linked = &program->executable->linked;
    if (location == -1)
        return false;
    if ((uint32_t)location >= linked->location_count || linked->locations[location].resource == LINK_NO_RESOURCE)
        return gl_reject(call, GL_INVALID_OPERATION, "program %u has no uniform at location %d",
                         gl_object_name(program), location);
    *at = linked->locations[location];
    return at->resource != LINK_INACTIVE;
}

static bool validate_values(gl_call *call, const link_resource *uniform, GLsizei count, gl_uniform_shape shape) {
    if (!shape_suits(uniform->type, shape))
        return gl_reject(call, GL_INVALID_OPERATION, "`%s` is %s, which cannot take %u by %u of %s", uniform->name,
                         uniform->type->name, shape.columns, shape.rows, shape_name(shape));
    if (count > 1 && !uniform->is_array)
        return gl_reject(call, GL_INVALID_OPERATION, "`%s` is no array, but count is %d", uniform->name, count);
    if (shape.transpose && gl_is_es(call->ctx) && call->ctx->version < 30)
        return gl_reject(call, GL_INVALID_VALUE, "OpenGL ES 2.0 does not transpose matrices");
    return true;
}

static void transpose_matrices(uint8_t *to, const uint8_t *from, gl_uniform_shape shape, uint32_t count) {
    size_t scalar_bytes = ir_kind_is_64_bit(shape.kind) ? 8 : 4;
    for (uint32_t matrix = 0; matrix < count; matrix++, from += scalar_bytes * shape.rows * shape.columns) {
        for (size_t column = 0; column < shape.columns; column++) {
            for (size_t row = 0; row < shape.rows; row++)
                to = mempcpy(to, from + (row * shape.columns + column) * scalar_bytes, scalar_bytes);
        }
    }
}

/* Returns false if that certainly changed nothing. */
static bool store(uint8_t *to, const ir_data_type *type, gl_uniform_shape shape, uint32_t count, const void *values) {
    size_t dwords = (size_t)count * link_type_dwords(type);
    if (shape.transpose) {
        transpose_matrices(to, values, shape, count);
    } else if (type->kind == IR_KIND_BOOL) {
        uint32_t value_bits = shape.kind == IR_KIND_FLOAT ? INT32_MAX : UINT32_MAX; /* -0.0 is false */
        for (size_t i = 0; i < dwords; i++)
            ((uint32_t *)to)[i] = (((const uint32_t *)values)[i] & value_bits) != 0;
    } else if (memcmp(to, values, 4 * dwords) != 0) {
        memcpy(to, values, 4 * dwords);
    } else {
        return false;
    }
    return true;
}

static void set_bindable(gl_call *call, gl_executable *executable, link_location at, uint32_t count,
                         gl_uniform_shape shape, const void *values) {
    const ir_data_type *type = executable->linked.resources[LINK_UNIFORM].items[at.resource].type;
    void *tight = calloc(count, sizeof(uint32_t) * link_type_dwords(type));
    if (!tight) {
        gl_reject_memory(call);
        return;
    }
    store(tight, type, shape, count, values);
    gl_write_bindable(call, executable, at, count, tight);
    free(tight);
}

/* Samplers and images take the numbers of units, or handles, whose shape has the kind IR_KIND_SAMPLER. */
static void set_samplers(gl_call *call, const link_resource *uniform, uint8_t *to, uint32_t count,
                         gl_uniform_shape shape, const void *values) {
    bool are_units = shape.kind == IR_KIND_INT;
    if (!are_units && !uniform->bindless) {
        gl_reject(call, GL_INVALID_OPERATION, "`%s` takes no handle unless it is declared bindless", uniform->name);
        return;
    }
    if (are_units && !validate_units(call, uniform, values, count))
        return;
    uint32_t dirty = GL_DIRTY_UNIFORMS | (are_units ? GL_DIRTY_TEXTURES | GL_DIRTY_IMAGES : 0);
    for (size_t i = 0; i < count; i++) {
        uint64_t value = are_units ? ((const GLuint *)values)[i] : ((const GLuint64 *)values)[i];
        gl_set_state(call->ctx, to + i * sizeof value, &value, sizeof value, dirty);
    }
}

static void set_uniform(gl_call *call, gl_program *program, GLint location, GLsizei count, gl_uniform_shape shape,
                        const void *values) {
    link_location at = {0};
    if (UTIL_UNLIKELY(count < 0)) {
        gl_validate_not_negative(call, "count", count);
        return;
    }
    if (!find_location(call, program, location, &at))
        return;
    link_program *linked = &program->executable->linked;
    const link_resource *uniform = &linked->resources[LINK_UNIFORM].items[at.resource];
    uint32_t stored = UTIL_MIN((uint32_t)count, uniform->array_size - at.element);
    if (!validate_values(call, uniform, count, shape) || !stored)
        return;
    if (UTIL_UNLIKELY(uniform->bindable)) {
        set_bindable(call, program->executable, at, stored, shape, values);
        return;
    }
    uint8_t *to = linked->values + uniform->value_offset + (size_t)at.element * 4 * link_type_dwords(uniform->type);
    if (ir_kind_is_handle(uniform->type->kind))
        set_samplers(call, uniform, to, stored, shape, values);
    else if (store(to, uniform->type, shape, stored, values))
        call->ctx->dirty |= GL_DIRTY_UNIFORMS;
}

void gl_api_Uniform(gl_call *call, GLint location, GLsizei count, gl_uniform_shape shape, const void *values) {
    gl_program *program = gl_active_program(call->ctx);
    if (program && program->linked)
        set_uniform(call, program, location, count, shape, values);
    else
        gl_reject(call, GL_INVALID_OPERATION, "no linked program is in use");
}

void gl_api_ProgramUniform(gl_call *call, GLuint name, GLint location, GLsizei count, gl_uniform_shape shape,
                           const void *values) {
    gl_program *program = gl_find_linked_program(call, name);
    if (program)
        set_uniform(call, program, location, count, shape, values);
}

static gl_state_type state_type(ir_kind kind) {
    switch (kind) {
    case IR_KIND_FLOAT:
        return GL_STATE_FLOAT;
    case IR_KIND_DOUBLE:
        return GL_STATE_DOUBLE;
    case IR_KIND_UINT:
        return GL_STATE_UINT;
    case IR_KIND_INT64:
    case IR_KIND_UINT64:
    case IR_KIND_SAMPLER:
    case IR_KIND_IMAGE:
        return GL_STATE_INT64;
    default:
        return GL_STATE_INT;
    }
}

static void get_uniform(gl_call *call, GLuint name, GLint location, GLsizei capacity_bytes, gl_state_type to,
                        void *out) {
    gl_program *program = gl_find_linked_program(call, name);
    link_location at = {0};
    if (program && location == -1)
        gl_reject(call, GL_INVALID_OPERATION, "location -1 holds no uniform");
    if (!program || !find_location(call, program, location, &at))
        return;
    const link_program *linked = &program->executable->linked;
    const link_resource *uniform = &linked->resources[LINK_UNIFORM].items[at.resource];
    size_t bytes = sizeof(uint32_t) * link_type_dwords(uniform->type);
    gl_state_value value = {state_type(uniform->type->kind), bytes / (ir_kind_is_64_bit(uniform->type->kind) ? 8 : 4)};
    GLsizei needed = (GLsizei)value.count * (to == GL_STATE_DOUBLE || to == GL_STATE_INT64 ? 8 : 4);
    if (needed > capacity_bytes) {
        gl_reject(call, GL_INVALID_OPERATION, "`%s` needs %d bytes, but bufSize is %d", uniform->name, needed,
                  capacity_bytes);
        return;
    }
    if (!uniform->bindable)
        memcpy(value.u, linked->values + uniform->value_offset + at.element * bytes, bytes);
    else if (!gl_read_bindable(call, program->executable, at, value.u))
        return;
    gl_state_convert(&value, to, out);
}

void gl_api_GetUniformfv(gl_call *call, GLuint program, GLint location, GLfloat *values) {
    get_uniform(call, program, location, INT32_MAX, GL_STATE_FLOAT, values);
}

void gl_api_GetUniformiv(gl_call *call, GLuint program, GLint location, GLint *values) {
    get_uniform(call, program, location, INT32_MAX, GL_STATE_INT, values);
}

void gl_api_GetUniformuiv(gl_call *call, GLuint program, GLint location, GLuint *values) {
    get_uniform(call, program, location, INT32_MAX, GL_STATE_UINT, values);
}

void gl_api_GetUniformdv(gl_call *call, GLuint program, GLint location, GLdouble *values) {
    get_uniform(call, program, location, INT32_MAX, GL_STATE_DOUBLE, values);
}

void gl_api_GetnUniformfv(gl_call *call, GLuint program, GLint location, GLsizei capacity, GLfloat *values) {
    get_uniform(call, program, location, capacity, GL_STATE_FLOAT, values);
}

void gl_api_GetnUniformiv(gl_call *call, GLuint program, GLint location, GLsizei capacity, GLint *values) {
    get_uniform(call, program, location, capacity, GL_STATE_INT, values);
}

void gl_api_GetnUniformuiv(gl_call *call, GLuint program, GLint location, GLsizei capacity, GLuint *values) {
    get_uniform(call, program, location, capacity, GL_STATE_UINT, values);
}

void gl_api_GetnUniformdv(gl_call *call, GLuint program, GLint location, GLsizei capacity, GLdouble *values) {
    get_uniform(call, program, location, capacity, GL_STATE_DOUBLE, values);
}

void gl_api_GetUniformi64vARB(gl_call *call, GLuint program, GLint location, GLint64 *values) {
    get_uniform(call, program, location, INT32_MAX, GL_STATE_INT64, values);
}

void gl_api_GetnUniformi64vARB(gl_call *call, GLuint program, GLint location, GLsizei capacity, GLint64 *values) {
    get_uniform(call, program, location, capacity, GL_STATE_INT64, values);
}

void gl_api_GetUniformui64vARB(gl_call *call, GLuint program, GLint location, GLuint64 *values) {
    get_uniform(call, program, location, INT32_MAX, GL_STATE_INT64, values);
}

void gl_api_GetnUniformui64vARB(gl_call *call, GLuint program, GLint location, GLsizei capacity, GLuint64 *values) {
    get_uniform(call, program, location, capacity, GL_STATE_INT64, values);
}

static void bind_block(gl_call *call, GLuint name, link_interface interface, GLuint index, GLuint binding) {
    const gl_program *program = gl_find_program(call, name);
    if (!program)
        return;
    const link_resources *blocks = &gl_program_reflection(program)->resources[interface];
    uint32_t limit = interface == LINK_UNIFORM_BLOCK ? GL_LIMIT_UNIFORM_BINDINGS : GL_LIMIT_STORAGE_BINDINGS;
    if (!gl_validate_index(call, "block", index, blocks->count) || !gl_validate_index(call, "binding", binding, limit))
        return;
    blocks->items[index].binding = binding;
    call->ctx->dirty |= GL_DIRTY_BLOCKS;
}

void gl_api_UniformBlockBinding(gl_call *call, GLuint program, GLuint index, GLuint binding) {
    bind_block(call, program, LINK_UNIFORM_BLOCK, index, binding);
}

void gl_api_ShaderStorageBlockBinding(gl_call *call, GLuint program, GLuint index, GLuint binding) {
    bind_block(call, program, LINK_STORAGE_BLOCK, index, binding);
}
