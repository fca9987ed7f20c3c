/* EXT_bindable_uniform. Each bindable uniform is a uniform block of its own, whose buffer the program holds. */
#include "gl/program/objects.h"

static const link_resource *uniform_at(const gl_executable *executable, link_location at) {
    return &executable->linked.resources[LINK_UNIFORM].items[at.resource];
}

static uint32_t element_offset(const link_resource *uniform, uint32_t element) {
    return (uint32_t)uniform->offset + element * (uint32_t)uniform->array_stride;
}

static gl_executable *find_bindable(gl_call *call, GLuint name, GLint location, link_location *at) {
    gl_program *program = gl_find_linked_program(call, name);
    if (!program)
        return NULL;
    const link_program *linked = &program->executable->linked;
    *at = (uint32_t)location < linked->location_count ? linked->locations[location] : (link_location){LINK_INACTIVE};
    if (at->resource < LINK_INACTIVE && uniform_at(program->executable, *at)->bindable)
        return program->executable;
    gl_reject(call, GL_INVALID_VALUE, "program %u has no bindable uniform at location %d", name, location);
    return NULL;
}

void gl_api_UniformBufferEXT(gl_call *call, GLuint program, GLint location, GLuint buffer_name) {
    link_location at;
    gl_executable *executable = find_bindable(call, program, location, &at);
    gl_buffer *buffer = executable && buffer_name ? gl_find_buffer(call, buffer_name) : NULL;
    if (!executable || (buffer_name && !buffer))
        return;
    gl_object_bind(&executable->bindable_buffers[uniform_at(executable, at)->buffer], buffer);
    gl_shared_changed(call->ctx, GL_DIRTY_BLOCKS);
}

GLint gl_api_GetUniformBufferSizeEXT(gl_call *call, GLuint program, GLint location) {
    link_location at;
    const gl_executable *executable = find_bindable(call, program, location, &at);
    if (!executable)
        return 0;
    return (GLint)executable->linked.resources[LINK_BINDABLE_BLOCK]
        .items[uniform_at(executable, at)->buffer]
        .size_bytes;
}

GLintptr gl_api_GetUniformOffsetEXT(gl_call *call, GLuint program, GLint location) {
    link_location at;
    const gl_executable *executable = find_bindable(call, program, location, &at);
    return executable ? element_offset(uniform_at(executable, at), at.element) : 0;
}

typedef struct {
    uint8_t *bytes;
    size_t column_bytes;
    gl_buffer *buffer;
} mapping;

static bool map_elements(gl_call *call, gl_executable *executable, link_location at, uint32_t count, uint32_t access,
                         mapping *map) {
    const link_resource *uniform = uniform_at(executable, at);
    uint32_t columns = uniform->type->columns;
    map->buffer = executable->bindable_buffers[uniform->buffer];
    map->column_bytes = 4 * link_type_dwords(uniform->type) / columns;
    if (!map->buffer)
        return gl_reject(call, GL_INVALID_OPERATION, "bindable uniform `%s` has no buffer", uniform->name);
    size_t offset = element_offset(uniform, at.element);
    size_t size = (size_t)(count - 1) * uniform->array_stride + (size_t)(columns - 1) * uniform->matrix_stride +
                  map->column_bytes;
    if (!gl_validate_buffer_access(call, map->buffer, offset, size))
        return false;
    map->bytes = engine_map_buffer(call->ctx->queue, (engine_buffer_range){map->buffer->storage, offset, size}, access);
    return map->bytes || gl_reject_memory(call);
}

void gl_write_bindable(gl_call *call, gl_executable *executable, link_location at, uint32_t count, const void *values) {
    const link_resource *uniform = uniform_at(executable, at);
    const uint8_t *from = values;
    mapping map = {0};
    if (!map_elements(call, executable, at, count, ENGINE_MAP_WRITE, &map))
        return;
    for (size_t element = 0; element < count; element++) {
        for (size_t column = 0; column < uniform->type->columns; column++, from += map.column_bytes)
            memcpy(map.bytes + element * uniform->array_stride + column * uniform->matrix_stride, from,
                   map.column_bytes);
    }
    engine_unmap_buffer(map.buffer->storage);
}

bool gl_read_bindable(gl_call *call, gl_executable *executable, link_location at, void *value) {
    const link_resource *uniform = uniform_at(executable, at);
    mapping map = {0};
    if (!map_elements(call, executable, at, 1, ENGINE_MAP_READ, &map))
        return false;
    for (size_t column = 0; column < uniform->type->columns; column++)
        value = mempcpy(value, map.bytes + column * uniform->matrix_stride, map.column_bytes);
    engine_unmap_buffer(map.buffer->storage);
    return true;
}
