/* glArrayElement, and the draws from vertex arrays that a display list turns into the vertices which they read. */
#include "gl/legacy/list.h"

#include "gl/dispatch.h"

#include <math.h>

typedef struct {
    const uint8_t *bytes;
    size_t size_bytes;
    engine_buffer *mapped;
} readable;

/* The enabled arrays, with the one that makes a vertex last. */
typedef struct {
    uint32_t count;
    struct {
        uint32_t attribute;
        gl_attribute_format format;
        engine_attribute source;
        readable memory;
    } arrays[GL_ATTRIBUTE_COUNT];
} array_reader;

typedef void attribute_sink(gl_call *call, uint32_t attribute, gl_vec4 value);

static readable open_memory(gl_context *ctx, engine_buffer *buffer, const void *pointer) {
    if (!buffer)
        return (readable){pointer, pointer ? SIZE_MAX : 0};
    size_t size = engine_buffer_size(buffer), offset = UTIL_MIN((size_t)pointer, size);
    const uint8_t *bytes = engine_map_buffer(ctx->queue, (engine_buffer_range){buffer, 0, size}, ENGINE_MAP_READ);
    return bytes ? (readable){bytes + offset, size - offset, buffer} : (readable){0};
}

static void close_memory(const readable *memory) {
    if (memory->mapped)
        engine_unmap_buffer(memory->mapped);
}

/* What lies outside a buffer reads as zeros. */
static void read_memory(const readable *memory, uint64_t offset, size_t size, void *out) {
    if (offset <= memory->size_bytes && size <= memory->size_bytes - offset)
        memcpy(out, memory->bytes + offset, size);
}

static void open_array(gl_context *ctx, array_reader *reader, uint32_t attribute) {
    const gl_vertex_array *array = ctx->vertex.bound;
    engine_attribute source = gl_attribute_source(array, attribute);
    reader->arrays[reader->count].attribute = attribute ? attribute : GL_ATTRIBUTE_POSITION;
    reader->arrays[reader->count].format = array->attributes[attribute].format;
    reader->arrays[reader->count].source = source;
    reader->arrays[reader->count++].memory = open_memory(ctx, source.buffer, source.pointer);
}

static void open_arrays(gl_context *ctx, array_reader *reader) {
    const uint32_t vertex_makers = 1u | 1u << GL_ATTRIBUTE_POSITION;
    uint32_t enabled = ctx->vertex.bound->enabled;
    reader->count = 0;
    UTIL_FOR_EACH_BIT(attribute, enabled & ~vertex_makers) {
        open_array(ctx, reader, attribute);
    }
    if (enabled & vertex_makers)
        open_array(ctx, reader, __builtin_ctz(enabled & vertex_makers));
}

static void close_arrays(const array_reader *reader) {
    for (uint32_t i = 0; i < reader->count; i++)
        close_memory(&reader->arrays[i].memory);
}

typedef union {
    int8_t i8[4];
    uint8_t u8[4];
    int16_t i16[4];
    uint16_t u16[4];
    int32_t i32[4];
    uint32_t u32[4];
    float f32[4];
    double f64[4];
} raw_element;

static double half_value(uint16_t bits) {
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                                 : ldexp(exponent ? 1024 + fraction : fraction, UTIL_MAX(exponent, 1) - 25);
    return bits >> 15 ? -size : size;
}

/* `*largest` is what normalising divides by. */
static double component_value(const raw_element *raw, GLenum type, uint32_t i, double *largest) {
    static const double ranges[] = {INT8_MAX, UINT8_MAX, INT16_MAX, UINT16_MAX, INT32_MAX, UINT32_MAX};
    *largest = type - GL_BYTE < UTIL_COUNT(ranges) ? ranges[type - GL_BYTE] : 0;
    switch (type) {
    case GL_BYTE:
        return raw->i8[i];
    case GL_UNSIGNED_BYTE:
        return raw->u8[i];
    case GL_SHORT:
        return raw->i16[i];
    case GL_UNSIGNED_SHORT:
        return raw->u16[i];
    case GL_INT:
        return raw->i32[i];
    case GL_UNSIGNED_INT:
        return raw->u32[i];
    case GL_FLOAT:
        return raw->f32[i];
    case GL_DOUBLE:
        return raw->f64[i];
    case GL_FIXED:
        return raw->i32[i] / 65536.0;
    default:
        return half_value(raw->u16[i]);
    }
}

static gl_vec4 convert(gl_call *call, gl_attribute_format format, const raw_element *raw) {
    uint32_t size = format.size == GL_BGRA ? 4 : (uint32_t)format.size;
    bool is_integer = format.reading == GL_READ_AS_INTEGER, is_normalized = format.reading == GL_READ_AS_NORMALIZED;
    bool is_packed = format.type == GL_INT_2_10_10_10_REV || format.type == GL_UNSIGNED_INT_2_10_10_10_REV ||
                     format.type == GL_UNSIGNED_INT_10F_11F_11F_REV;
    gl_vec4 value = {0, 0, 0, is_integer ? util_bits_float(1) : 1};
    if (is_packed)
        gl_unpack_attribute(call, format.type, is_normalized, size, raw->u32[0], &value);
    for (uint32_t i = 0; i < size && !is_packed; i++) {
        double largest, number = component_value(raw, format.type, i, &largest);
        if (is_integer)
            value[i] = util_bits_float((uint32_t)(int64_t)number);
        else
            value[i] = (float)(is_normalized && largest ? fmax(number / largest, -1) : number);
    }
    return format.size == GL_BGRA ? (gl_vec4){value[2], value[1], value[0], value[3]} : value;
}

static void read_element(gl_call *call, const array_reader *reader, uint32_t element, attribute_sink *sink) {
    for (uint32_t i = 0; i < reader->count; i++) {
        const engine_attribute *source = &reader->arrays[i].source;
        raw_element raw = {.f64 = {0}};
        read_memory(&reader->arrays[i].memory, source->divisor ? 0 : (uint64_t)element * source->stride_bytes,
                    source->layout.size_bytes, &raw);
        gl_vec4 value = convert(call, reader->arrays[i].format, &raw);
        if (reader->arrays[i].attribute == GL_ATTRIBUTE_EDGE_FLAG)
            value[0] = value[0] != 0;
        sink(call, reader->arrays[i].attribute, value);
    }
}

static bool is_restart(const gl_context *ctx, uint32_t index, uint32_t largest) {
    return ctx->vertex.restart_fixed_index ? index == largest
                                           : ctx->vertex.restart && index == ctx->vertex.restart_index;
}

static void transfer_element(gl_call *call, GLint index, attribute_sink *sink) {
    array_reader reader;
    if (!gl_validate_not_negative(call, "index", index))
        return;
    open_arrays(call->ctx, &reader);
    read_element(call, &reader, (uint32_t)index, sink);
    close_arrays(&reader);
}

void gl_api_ArrayElement(gl_call *call, GLint index) {
    if ((call->ctx->gate & GL_GATE_BEGIN) && is_restart(call->ctx, (uint32_t)index, UINT32_MAX))
        gl_api_PrimitiveRestartNV(call);
    else
        transfer_element(call, index, gl_set_attribute);
}

static void save_attribute(gl_call *call, uint32_t attribute, gl_vec4 value) {
    gl_list_add_step(call, (gl_step){attribute, .value = value});
}

void gl_save_ArrayElement(gl_call *call, GLint index) {
    if (is_restart(call->ctx, (uint32_t)index, UINT32_MAX))
        gl_record_PrimitiveRestartNV(call);
    else
        transfer_element(call, index, save_attribute);
}

/* With no indices, `base` is the first vertex. */
static void save_draw(gl_call *call, GLenum mode, GLsizei count, const readable *indices, uint32_t index_bytes,
                      GLint base) {
    array_reader reader;
    ir_topology topology;
    if (!gl_validate_topology(call, mode, &topology) || !gl_validate_not_negative(call, "count", count))
        return;
    const gl_step begin = {GL_STEP_BEGIN, .mode = mode, .is_draw = true};
    open_arrays(call->ctx, &reader);
    gl_list_add_step(call, begin);
    for (uint32_t i = 0; i < (uint32_t)count; i++) {
        uint32_t index = indices ? 0 : i;
        if (indices)
            read_memory(indices, (uint64_t)i * index_bytes, index_bytes, &index);
        if (indices && is_restart(call->ctx, index, UINT32_MAX >> (32 - 8 * index_bytes))) {
            gl_save_End(call);
            gl_list_add_step(call, begin);
        } else {
            read_element(call, &reader, index + (uint32_t)base, save_attribute);
        }
    }
    gl_save_End(call);
    close_arrays(&reader);
}

void gl_save_DrawArrays(gl_call *call, GLenum mode, GLint first, GLsizei count) {
    if (gl_validate_not_negative(call, "first", first))
        save_draw(call, mode, count, NULL, 0, first);
}

void gl_save_DrawElementsBaseVertex(gl_call *call, GLenum mode, GLsizei count, GLenum type, const void *pointer,
                                    GLint base) {
    engine_draw_call draw = {0};
    if (!gl_validate_index_type(call, type) || !gl_use_indices(call, type, &draw))
        return;
    bool is_empty_buffer = call->ctx->vertex.bound->element_buffer && !draw.index_buffer;
    readable indices = open_memory(call->ctx, draw.index_buffer, is_empty_buffer ? NULL : pointer);
    save_draw(call, mode, count, &indices, draw.index_bytes, base);
    close_memory(&indices);
}

void gl_save_DrawElements(gl_call *call, GLenum mode, GLsizei count, GLenum type, const void *indices) {
    gl_save_DrawElementsBaseVertex(call, mode, count, type, indices, 0);
}

void gl_save_DrawRangeElementsBaseVertex(gl_call *call, GLenum mode, GLuint start, GLuint end, GLsizei count,
                                         GLenum type, const void *indices, GLint base) {
    if (end < start)
        gl_reject(call, GL_INVALID_VALUE, "end %u is below start %u", end, start);
    else
        gl_save_DrawElementsBaseVertex(call, mode, count, type, indices, base);
}

void gl_save_DrawRangeElements(gl_call *call, GLenum mode, GLuint start, GLuint end, GLsizei count, GLenum type,
                               const void *indices) {
    gl_save_DrawRangeElementsBaseVertex(call, mode, start, end, count, type, indices, 0);
}

static bool validate_draws(gl_call *call, GLenum mode, const GLsizei *counts, GLsizei draw_count) {
    ir_topology topology;
    for (GLsizei i = 0; i < draw_count; i++) {
        if (!gl_validate_not_negative(call, "count", counts[i]))
            return false;
    }
    return gl_validate_topology(call, mode, &topology) && gl_validate_not_negative(call, "draw count", draw_count);
}

void gl_save_MultiDrawArrays(gl_call *call, GLenum mode, const GLint *firsts, const GLsizei *counts,
                             GLsizei draw_count) {
    if (!validate_draws(call, mode, counts, draw_count))
        return;
    for (GLsizei i = 0; i < draw_count; i++)
        gl_save_DrawArrays(call, mode, firsts[i], counts[i]);
}

void gl_save_MultiDrawElementsBaseVertex(gl_call *call, GLenum mode, const GLsizei *counts, GLenum type,
                                         const void *const *indices, GLsizei draw_count, const GLint *bases) {
    if (!validate_draws(call, mode, counts, draw_count))
        return;
    for (GLsizei i = 0; i < draw_count; i++)
        gl_save_DrawElementsBaseVertex(call, mode, counts[i], type, indices[i], bases ? bases[i] : 0);
}

void gl_save_MultiDrawElements(gl_call *call, GLenum mode, const GLsizei *counts, GLenum type,
                               const void *const *indices, GLsizei draw_count) {
    gl_save_MultiDrawElementsBaseVertex(call, mode, counts, type, indices, draw_count, NULL);
}

/* A list cannot hold instances (ARB_draw_instanced), or a dispatch that reads a buffer. */
static void refuse(gl_call *call) {
    gl_reject(call, GL_INVALID_OPERATION, "a display list is being compiled");
    call->ctx->legacy.list->has_refused = true;
}

void gl_save_DrawArraysInstanced(gl_call *call, GLenum mode, GLint first, GLsizei count, GLsizei instances) {
    refuse(call);
}

void gl_save_DrawElementsInstanced(gl_call *call, GLenum mode, GLsizei count, GLenum type, const void *indices,
                                   GLsizei instances) {
    refuse(call);
}

void gl_save_DrawElementsInstancedBaseVertex(gl_call *call, GLenum mode, GLsizei count, GLenum type,
                                             const void *indices, GLsizei instances, GLint base) {
    refuse(call);
}

void gl_save_DispatchComputeIndirect(gl_call *call, GLintptr offset) {
    refuse(call);
}
