/* The program interface queries of GL 4.6 §7.3.1, and the older queries, which the specification defines by them. */
#include "gl/program/objects.h"

/* The interfaces of each stage are numbered after those of the whole program. */
enum { LINK_SUBROUTINE = LINK_INTERFACE_COUNT, LINK_SUBROUTINE_UNIFORM };

#define IN(name) (1u << LINK_##name)
enum {
    IN_MEMBERS = IN(UNIFORM) | IN(BUFFER_VARIABLE),
    IN_VARYINGS = IN(INPUT) | IN(OUTPUT),
    IN_VARIABLES = IN_MEMBERS | IN_VARYINGS | IN(FEEDBACK_VARYING),
    IN_BLOCKS = IN(UNIFORM_BLOCK) | IN(STORAGE_BLOCK) | IN(ATOMIC_BUFFER),
    IN_BUFFERS = IN_BLOCKS | IN(FEEDBACK_BUFFER),
    IN_NAMED = IN_VARIABLES | IN(SUBROUTINE) | IN(SUBROUTINE_UNIFORM) | IN(UNIFORM_BLOCK) | IN(STORAGE_BLOCK),
    IN_LOCATED = IN(UNIFORM) | IN_VARYINGS | IN(SUBROUTINE_UNIFORM),
    IN_REFERENCED = IN_MEMBERS | IN_VARYINGS | IN_BLOCKS,
};

static const GLenum interface_enums[] = {
    [LINK_UNIFORM] = GL_UNIFORM,
    [LINK_UNIFORM_BLOCK] = GL_UNIFORM_BLOCK,
    [LINK_BUFFER_VARIABLE] = GL_BUFFER_VARIABLE,
    [LINK_STORAGE_BLOCK] = GL_SHADER_STORAGE_BLOCK,
    [LINK_ATOMIC_BUFFER] = GL_ATOMIC_COUNTER_BUFFER,
    [LINK_INPUT] = GL_PROGRAM_INPUT,
    [LINK_OUTPUT] = GL_PROGRAM_OUTPUT,
    [LINK_FEEDBACK_VARYING] = GL_TRANSFORM_FEEDBACK_VARYING,
    [LINK_FEEDBACK_BUFFER] = GL_TRANSFORM_FEEDBACK_BUFFER,
};

const GLenum gl_subroutine_interfaces[IR_STAGE_COUNT][2] = {
    [IR_STAGE_VERTEX] = {GL_VERTEX_SUBROUTINE, GL_VERTEX_SUBROUTINE_UNIFORM},
    [IR_STAGE_TESS_CONTROL] = {GL_TESS_CONTROL_SUBROUTINE, GL_TESS_CONTROL_SUBROUTINE_UNIFORM},
    [IR_STAGE_TESS_EVALUATION] = {GL_TESS_EVALUATION_SUBROUTINE, GL_TESS_EVALUATION_SUBROUTINE_UNIFORM},
    [IR_STAGE_GEOMETRY] = {GL_GEOMETRY_SUBROUTINE, GL_GEOMETRY_SUBROUTINE_UNIFORM},
    [IR_STAGE_TASK] = {GL_TASK_SUBROUTINE_NV, GL_TASK_SUBROUTINE_UNIFORM_NV},
    [IR_STAGE_MESH] = {GL_MESH_SUBROUTINE_NV, GL_MESH_SUBROUTINE_UNIFORM_NV},
    [IR_STAGE_FRAGMENT] = {GL_FRAGMENT_SUBROUTINE, GL_FRAGMENT_SUBROUTINE_UNIFORM},
    [IR_STAGE_COMPUTE] = {GL_COMPUTE_SUBROUTINE, GL_COMPUTE_SUBROUTINE_UNIFORM},
};

/* GL 4.6 table 7.2, with the names that glGetActiveUniformsiv, glGetActiveUniformBlockiv and
 * glGetActiveAtomicCounterBufferiv have for each property. */
typedef struct {
    GLenum name;
    uint32_t interfaces;
    GLenum older_names[3];
    ir_stage stage;
} property;

enum { OF_UNIFORM, OF_BLOCK, OF_ATOMIC_BUFFER };

#define REFERENCED_BY(name, stage_name) \
    { \
        GL_REFERENCED_BY_##name##_SHADER, IN_REFERENCED, \
            {0, GL_UNIFORM_BLOCK_REFERENCED_BY_##name##_SHADER, \
             GL_ATOMIC_COUNTER_BUFFER_REFERENCED_BY_##name##_SHADER}, \
            IR_STAGE_##stage_name \
    }
#define REFERENCED_BY_NV(name) \
    { \
        GL_REFERENCED_BY_##name##_SHADER_NV, IN_REFERENCED, \
            {0, GL_UNIFORM_BLOCK_REFERENCED_BY_##name##_SHADER_NV, \
             GL_ATOMIC_COUNTER_BUFFER_REFERENCED_BY_##name##_SHADER_NV}, \
            IR_STAGE_##name \
    }

static const property properties[] = {
    {GL_NAME_LENGTH, IN_NAMED, {GL_UNIFORM_NAME_LENGTH, GL_UNIFORM_BLOCK_NAME_LENGTH}},
    {GL_TYPE, IN_VARIABLES, {GL_UNIFORM_TYPE}},
    {GL_ARRAY_SIZE, IN_VARIABLES | IN(SUBROUTINE_UNIFORM), {GL_UNIFORM_SIZE}},
    {GL_OFFSET, IN_MEMBERS | IN(FEEDBACK_VARYING), {GL_UNIFORM_OFFSET}},
    {GL_BLOCK_INDEX, IN_MEMBERS, {GL_UNIFORM_BLOCK_INDEX}},
    {GL_ARRAY_STRIDE, IN_MEMBERS, {GL_UNIFORM_ARRAY_STRIDE}},
    {GL_MATRIX_STRIDE, IN_MEMBERS, {GL_UNIFORM_MATRIX_STRIDE}},
    {GL_IS_ROW_MAJOR, IN_MEMBERS, {GL_UNIFORM_IS_ROW_MAJOR}},
    {GL_ATOMIC_COUNTER_BUFFER_INDEX, IN(UNIFORM), {GL_UNIFORM_ATOMIC_COUNTER_BUFFER_INDEX}},
    {GL_BUFFER_BINDING, IN_BUFFERS, {0, GL_UNIFORM_BLOCK_BINDING, GL_ATOMIC_COUNTER_BUFFER_BINDING}},
    {GL_BUFFER_DATA_SIZE, IN_BLOCKS, {0, GL_UNIFORM_BLOCK_DATA_SIZE, GL_ATOMIC_COUNTER_BUFFER_DATA_SIZE}},
    {GL_NUM_ACTIVE_VARIABLES,
     IN_BUFFERS,
     {0, GL_UNIFORM_BLOCK_ACTIVE_UNIFORMS, GL_ATOMIC_COUNTER_BUFFER_ACTIVE_ATOMIC_COUNTERS}},
    {GL_ACTIVE_VARIABLES,
     IN_BUFFERS,
     {0, GL_UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES, GL_ATOMIC_COUNTER_BUFFER_ACTIVE_ATOMIC_COUNTER_INDICES}},
    {GL_TOP_LEVEL_ARRAY_SIZE, IN(BUFFER_VARIABLE)},
    {GL_TOP_LEVEL_ARRAY_STRIDE, IN(BUFFER_VARIABLE)},
    {GL_LOCATION, IN_LOCATED},
    {GL_LOCATION_INDEX, IN(OUTPUT)},
    {GL_LOCATION_COMPONENT, IN_VARYINGS},
    {GL_IS_PER_PATCH, IN_VARYINGS},
    {GL_TRANSFORM_FEEDBACK_BUFFER_INDEX, IN(FEEDBACK_VARYING)},
    {GL_TRANSFORM_FEEDBACK_BUFFER_STRIDE, IN(FEEDBACK_BUFFER)},
    {GL_NUM_COMPATIBLE_SUBROUTINES, IN(SUBROUTINE_UNIFORM)},
    {GL_COMPATIBLE_SUBROUTINES, IN(SUBROUTINE_UNIFORM)},
    REFERENCED_BY(VERTEX, VERTEX),
    REFERENCED_BY(TESS_CONTROL, TESS_CONTROL),
    REFERENCED_BY(TESS_EVALUATION, TESS_EVALUATION),
    REFERENCED_BY(GEOMETRY, GEOMETRY),
    REFERENCED_BY(FRAGMENT, FRAGMENT),
    REFERENCED_BY(COMPUTE, COMPUTE),
    REFERENCED_BY_NV(TASK),
    REFERENCED_BY_NV(MESH),
};

/* One interface of one program. */
typedef struct {
    const link_program *linked;
    uint32_t interface;
    const link_resources *resources;
} view;

static const link_resources none;

static view view_of(const gl_program *program, link_interface interface) {
    const link_program *linked = gl_program_reflection(program);
    return (view){linked, interface, &linked->resources[interface]};
}

static bool open_view(gl_call *call, GLuint name, link_interface interface, view *opened) {
    const gl_program *program = gl_find_program(call, name);
    if (program)
        *opened = view_of(program, interface);
    return program != NULL;
}

static bool open_interface(gl_call *call, GLuint name, GLenum interface, uint32_t allowed, view *opened) {
    for (link_interface i = 0; i < UTIL_COUNT(interface_enums); i++) {
        if (interface_enums[i] == interface && (allowed >> i & 1))
            return open_view(call, name, i, opened);
    }
    const gl_program *program = gl_find_program(call, name);
    for (uint32_t i = 0; program && i < 2 * IR_STAGE_COUNT; i++) {
        const link_stage *stage = gl_program_reflection(program)->stages[i / 2];
        if (gl_subroutine_interfaces[i / 2][i % 2] != interface || !(allowed >> (LINK_SUBROUTINE + i % 2) & 1))
            continue;
        *opened = (view){gl_program_reflection(program), LINK_SUBROUTINE + i % 2, &none};
        if (stage)
            opened->resources = i % 2 ? &stage->subroutine_uniforms : &stage->subroutines;
        return true;
    }
    if (program)
        gl_reject_enum(call, "program interface for this query", interface);
    return false;
}

static const link_resource *resource_at(gl_call *call, const view *of, GLuint index) {
    return gl_validate_index(call, "index", index, of->resources->count) ? &of->resources->items[index] : NULL;
}

GLint gl_longest_name(const link_resources *resources) {
    GLint longest = 0;
    for (uint32_t i = 0; i < resources->count; i++)
        longest = UTIL_MAX(longest, (GLint)strlen(resources->items[i].name) + 1);
    return longest;
}

static bool is_counter(const link_resource *resource) {
    return resource->type && resource->type->kind == IR_KIND_ATOMIC_COUNTER;
}

/* Writes at most `capacity` of the indices of the variables in a buffer, and returns how many there are. */
static GLint list_members(const view *of, uint32_t index, GLint capacity, GLint *indices) {
    link_interface interface = of->interface == LINK_STORAGE_BLOCK     ? LINK_BUFFER_VARIABLE
                               : of->interface == LINK_FEEDBACK_BUFFER ? LINK_FEEDBACK_VARYING
                                                                       : LINK_UNIFORM;
    const link_resources *variables = &of->linked->resources[interface];
    int32_t first_of_array = of->resources->items[index].buffer;
    int32_t buffer = first_of_array >= 0 ? first_of_array : (int32_t)index;
    GLint count = 0;
    for (uint32_t i = 0; i < variables->count; i++) {
        const link_resource *variable = &variables->items[i];
        if (variable->buffer != buffer || variable->bindable ||
            is_counter(variable) != (of->interface == LINK_ATOMIC_BUFFER))
            continue;
        if (count < capacity)
            indices[count] = (GLint)i;
        count++;
    }
    return count;
}

static GLint property_value(const view *of, uint32_t index, const property *wanted) {
    const link_resource *resource = &of->resources->items[index];
    switch (wanted->name) {
    case GL_NAME_LENGTH:
        return (GLint)strlen(resource->name) + 1;
    case GL_TYPE:
        return (GLint)gl_type_enum(resource->type);
    case GL_ARRAY_SIZE:
        return (GLint)resource->array_size;
    case GL_OFFSET:
        return resource->offset;
    case GL_BLOCK_INDEX:
        return is_counter(resource) || resource->bindable ? -1 : resource->buffer;
    case GL_ATOMIC_COUNTER_BUFFER_INDEX:
        return is_counter(resource) ? resource->buffer : -1;
    case GL_TRANSFORM_FEEDBACK_BUFFER_INDEX:
        return resource->buffer;
    case GL_ARRAY_STRIDE:
        return resource->array_stride;
    case GL_MATRIX_STRIDE:
        return resource->matrix_stride;
    case GL_IS_ROW_MAJOR:
        return resource->row_major;
    case GL_BUFFER_BINDING:
        return (GLint)resource->binding;
    case GL_BUFFER_DATA_SIZE:
    case GL_TRANSFORM_FEEDBACK_BUFFER_STRIDE:
        return (GLint)resource->size_bytes;
    case GL_NUM_ACTIVE_VARIABLES:
        return list_members(of, index, 0, NULL);
    case GL_TOP_LEVEL_ARRAY_SIZE:
        return (GLint)resource->top_level_size;
    case GL_TOP_LEVEL_ARRAY_STRIDE:
        return (GLint)resource->top_level_stride;
    case GL_LOCATION:
        return resource->location;
    case GL_LOCATION_INDEX:
        return resource->index;
    case GL_LOCATION_COMPONENT:
        return resource->component;
    case GL_NUM_COMPATIBLE_SUBROUTINES:
        return (GLint)resource->compatible_count;
    case GL_IS_PER_PATCH:
        return resource->patch;
    default:
        return (GLint)(resource->stages >> wanted->stage & 1);
    }
}

/* Returns how many values it wrote. */
static GLint write_property(const view *of, uint32_t index, const property *wanted, GLint capacity, GLint *values) {
    if (wanted->name == GL_ACTIVE_VARIABLES) {
        GLint count = list_members(of, index, capacity, values);
        return UTIL_MIN(count, capacity);
    }
    if (wanted->name == GL_COMPATIBLE_SUBROUTINES) {
        const link_resource *uniform = &of->resources->items[index];
        GLint count = UTIL_MIN((GLint)uniform->compatible_count, capacity);
        memcpy(values, uniform->compatible, (size_t)count * sizeof *values);
        return count;
    }
    if (capacity > 0)
        *values = property_value(of, index, wanted);
    return capacity > 0;
}

static const property *find_property(gl_call *call, const view *of, GLenum name) {
    for (const property *each = properties; each < properties + UTIL_COUNT(properties); each++) {
        if (each->name != name)
            continue;
        if (each->interfaces >> of->interface & 1)
            return each;
        gl_reject(call, GL_INVALID_OPERATION, "this interface has no %s", gl_enum_name(name));
        return NULL;
    }
    gl_reject_enum(call, "property", name);
    return NULL;
}

static const property *find_older_property(gl_call *call, uint32_t query, GLenum name) {
    for (const property *each = properties; name && each < properties + UTIL_COUNT(properties); each++) {
        if (each->older_names[query] == name)
            return each;
    }
    gl_reject_enum(call, "property", name);
    return NULL;
}

void gl_api_GetProgramInterfaceiv(gl_call *call, GLuint program, GLenum interface, GLenum pname, GLint *value) {
    view of;
    if (!open_interface(call, program, interface, UINT32_MAX, &of))
        return;
    if (pname == GL_ACTIVE_RESOURCES) {
        *value = (GLint)of.resources->count;
    } else if (pname == GL_MAX_NAME_LENGTH && (IN_NAMED >> of.interface & 1)) {
        *value = gl_longest_name(of.resources);
    } else if (pname == GL_MAX_NUM_ACTIVE_VARIABLES && (IN_BUFFERS >> of.interface & 1)) {
        *value = 0;
        for (uint32_t i = 0; i < of.resources->count; i++) {
            GLint count = list_members(&of, i, 0, NULL);
            *value = UTIL_MAX(*value, count);
        }
    } else if (pname == GL_MAX_NUM_COMPATIBLE_SUBROUTINES && of.interface == LINK_SUBROUTINE_UNIFORM) {
        *value = 0;
        for (uint32_t i = 0; i < of.resources->count; i++)
            *value = UTIL_MAX(*value, (GLint)of.resources->items[i].compatible_count);
    } else if (pname >= GL_MAX_NAME_LENGTH && pname <= GL_MAX_NUM_COMPATIBLE_SUBROUTINES) {
        gl_reject(call, GL_INVALID_OPERATION, "%s has no %s", gl_enum_name(interface), gl_enum_name(pname));
    } else {
        gl_reject_enum(call, "interface parameter", pname);
    }
}

void gl_api_GetProgramResourceiv(gl_call *call, GLuint program, GLenum interface, GLuint index, GLsizei count,
                                 const GLenum *names, GLsizei capacity, GLsizei *length, GLint *values) {
    view of;
    if (!open_interface(call, program, interface, UINT32_MAX, &of) || !resource_at(call, &of, index) ||
        !gl_validate_not_negative(call, "count", capacity))
        return;
    if (count <= 0) {
        gl_reject(call, GL_INVALID_VALUE, "propCount is %d", count);
        return;
    }
    for (GLsizei i = 0; i < count; i++) {
        if (!find_property(call, &of, names[i]))
            return;
    }
    GLint written = 0;
    for (GLsizei i = 0; i < count && written < capacity; i++)
        written += write_property(&of, index, find_property(call, &of, names[i]), capacity - written, values + written);
    if (length)
        *length = written;
}

static GLuint index_of(const view *of, const char *name) {
    uint32_t element, index = name ? link_find_resource(of->resources, name, &element) : LINK_NO_RESOURCE;
    return index == LINK_NO_RESOURCE || element ? GL_INVALID_INDEX : index;
}

GLuint gl_api_GetProgramResourceIndex(gl_call *call, GLuint program, GLenum interface, const GLchar *name) {
    view of;
    return open_interface(call, program, interface, IN_NAMED, &of) ? index_of(&of, name) : GL_INVALID_INDEX;
}

static void get_name(gl_call *call, const view *of, GLuint index, GLsizei capacity, GLsizei *length, GLchar *name) {
    const link_resource *resource = resource_at(call, of, index);
    if (resource)
        gl_return_text(call, resource->name, capacity, length, name);
}

void gl_api_GetProgramResourceName(gl_call *call, GLuint program, GLenum interface, GLuint index, GLsizei capacity,
                                   GLsizei *length, GLchar *name) {
    view of;
    if (open_interface(call, program, interface, IN_NAMED, &of))
        get_name(call, &of, index, capacity, length, name);
}

/* The resource that has a location and is called `name`, if one of `stages` uses it. */
static const link_resource *locate(const link_resources *resources, uint32_t stages, const char *name,
                                   uint32_t *element) {
    uint32_t index = name ? link_find_resource(resources, name, element) : LINK_NO_RESOURCE;
    if (index == LINK_NO_RESOURCE || resources->items[index].location < 0)
        return NULL;
    return resources->items[index].stages & stages ? &resources->items[index] : NULL;
}

static GLint location_in(const link_resources *resources, uint32_t stages, const char *name) {
    uint32_t element;
    const link_resource *resource = locate(resources, stages, name, &element);
    if (!resource || (element && !resource->location_stride))
        return -1;
    return resource->location + (GLint)(element * resource->location_stride);
}

static const link_resources *linked_resources(gl_call *call, GLuint name, link_interface interface) {
    const gl_program *program = gl_find_linked_program(call, name);
    return program ? view_of(program, interface).resources : &none;
}

GLint gl_api_GetProgramResourceLocation(gl_call *call, GLuint program, GLenum interface, const GLchar *name) {
    view of;
    if (!open_interface(call, program, interface, IN_LOCATED, &of) || !gl_find_linked_program(call, program))
        return -1;
    return location_in(of.resources, UINT32_MAX, name);
}

GLint gl_api_GetUniformLocation(gl_call *call, GLuint program, const GLchar *name) {
    return location_in(linked_resources(call, program, LINK_UNIFORM), UINT32_MAX, name);
}

GLint gl_api_GetAttribLocation(gl_call *call, GLuint program, const GLchar *name) {
    return location_in(linked_resources(call, program, LINK_INPUT), 1u << IR_STAGE_VERTEX, name);
}

GLint gl_api_GetFragDataLocation(gl_call *call, GLuint program, const GLchar *name) {
    return location_in(linked_resources(call, program, LINK_OUTPUT), 1u << IR_STAGE_FRAGMENT, name);
}

GLint gl_api_GetFragDataIndex(gl_call *call, GLuint program, const GLchar *name) {
    uint32_t element;
    const link_resource *resource =
        locate(linked_resources(call, program, LINK_OUTPUT), 1u << IR_STAGE_FRAGMENT, name, &element);
    return resource ? resource->index : -1;
}

GLint gl_api_GetProgramResourceLocationIndex(gl_call *call, GLuint program, GLenum interface, const GLchar *name) {
    view of;
    return open_interface(call, program, interface, IN(OUTPUT), &of) ? gl_api_GetFragDataIndex(call, program, name)
                                                                     : -1;
}

static void describe(gl_call *call, GLuint program, link_interface interface, GLuint index, GLsizei capacity,
                     GLsizei *length, GLint *size, GLenum *type, GLchar *name) {
    view of;
    if (!open_view(call, program, interface, &of) || !gl_validate_not_negative(call, "bufSize", capacity))
        return;
    if (interface == LINK_INPUT && !of.linked->stages[IR_STAGE_VERTEX])
        of.resources = &none;
    const link_resource *resource = resource_at(call, &of, index);
    if (!resource)
        return;
    gl_copy_string(resource->name, capacity, length, name);
    if (size)
        *size = (GLint)resource->array_size;
    if (type)
        *type = gl_type_enum(resource->type);
}

void gl_api_GetActiveUniform(gl_call *call, GLuint program, GLuint index, GLsizei capacity, GLsizei *length,
                             GLint *size, GLenum *type, GLchar *name) {
    describe(call, program, LINK_UNIFORM, index, capacity, length, size, type, name);
}

void gl_api_GetActiveAttrib(gl_call *call, GLuint program, GLuint index, GLsizei capacity, GLsizei *length, GLint *size,
                            GLenum *type, GLchar *name) {
    describe(call, program, LINK_INPUT, index, capacity, length, size, type, name);
}

void gl_api_GetTransformFeedbackVarying(gl_call *call, GLuint program, GLuint index, GLsizei capacity, GLsizei *length,
                                        GLsizei *size, GLenum *type, GLchar *name) {
    describe(call, program, LINK_FEEDBACK_VARYING, index, capacity, length, size, type, name);
}

void gl_api_GetActiveVaryingNV(gl_call *call, GLuint program, GLuint index, GLsizei capacity, GLsizei *length,
                               GLsizei *size, GLenum *type, GLchar *name) {
    describe(call, program, LINK_LIVE_VARYING, index, capacity, length, size, type, name);
}

void gl_api_GetActiveUniformName(gl_call *call, GLuint program, GLuint index, GLsizei capacity, GLsizei *length,
                                 GLchar *name) {
    gl_api_GetProgramResourceName(call, program, GL_UNIFORM, index, capacity, length, name);
}

void gl_api_GetActiveUniformBlockName(gl_call *call, GLuint program, GLuint index, GLsizei capacity, GLsizei *length,
                                      GLchar *name) {
    gl_api_GetProgramResourceName(call, program, GL_UNIFORM_BLOCK, index, capacity, length, name);
}

GLuint gl_api_GetUniformBlockIndex(gl_call *call, GLuint program, const GLchar *name) {
    return gl_api_GetProgramResourceIndex(call, program, GL_UNIFORM_BLOCK, name);
}

void gl_api_GetUniformIndices(gl_call *call, GLuint program, GLsizei count, const GLchar *const *names,
                              GLuint *indices) {
    view of;
    if (!open_view(call, program, LINK_UNIFORM, &of) || !gl_validate_not_negative(call, "count", count))
        return;
    for (GLsizei i = 0; i < count; i++)
        indices[i] = index_of(&of, names[i]);
}

void gl_api_GetActiveUniformsiv(gl_call *call, GLuint program, GLsizei count, const GLuint *indices, GLenum pname,
                                GLint *values) {
    view of;
    if (!open_view(call, program, LINK_UNIFORM, &of) || !gl_validate_not_negative(call, "count", count))
        return;
    for (GLsizei i = 0; i < count; i++) {
        if (!resource_at(call, &of, indices[i]))
            return;
    }
    const property *wanted = find_older_property(call, OF_UNIFORM, pname);
    for (GLsizei i = 0; wanted && i < count; i++)
        values[i] = property_value(&of, indices[i], wanted);
}

static void get_buffer_property(gl_call *call, GLuint program, link_interface interface, GLuint index, GLenum pname,
                                GLint *values) {
    view of;
    if (!open_view(call, program, interface, &of) || !resource_at(call, &of, index))
        return;
    const property *wanted =
        find_older_property(call, interface == LINK_UNIFORM_BLOCK ? OF_BLOCK : OF_ATOMIC_BUFFER, pname);
    if (wanted)
        write_property(&of, index, wanted, INT32_MAX, values);
}

void gl_api_GetActiveUniformBlockiv(gl_call *call, GLuint program, GLuint index, GLenum pname, GLint *values) {
    get_buffer_property(call, program, LINK_UNIFORM_BLOCK, index, pname, values);
}

void gl_api_GetActiveAtomicCounterBufferiv(gl_call *call, GLuint program, GLuint index, GLenum pname, GLint *values) {
    get_buffer_property(call, program, LINK_ATOMIC_BUFFER, index, pname, values);
}
