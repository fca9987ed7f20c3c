/* The conventional vertex arrays of the compatibility profile: other names for attributes 16 to 31. */
#include "gl/context.h"

static void point(gl_call *call, uint32_t attribute, GLint size, GLenum type, GLsizei stride, const void *pointer) {
    bool normalized = attribute == GL_ATTRIBUTE_NORMAL || attribute == GL_ATTRIBUTE_COLOR ||
                      attribute == GL_ATTRIBUTE_SECONDARY_COLOR;
    gl_attribute_format format = {size, type, normalized ? GL_READ_AS_NORMALIZED : GL_READ_AS_FLOAT};
    gl_set_attribute_pointer(call, attribute, format, stride, pointer);
}

static uint32_t active_tex_coord(const gl_context *ctx) {
    return GL_ATTRIBUTE_TEX_COORD + ctx->vertex.client_active_texture;
}

void gl_api_VertexPointer(gl_call *call, GLint size, GLenum type, GLsizei stride, const void *pointer) {
    point(call, GL_ATTRIBUTE_POSITION, size, type, stride, pointer);
}

void gl_api_NormalPointer(gl_call *call, GLenum type, GLsizei stride, const void *pointer) {
    point(call, GL_ATTRIBUTE_NORMAL, 3, type, stride, pointer);
}

void gl_api_ColorPointer(gl_call *call, GLint size, GLenum type, GLsizei stride, const void *pointer) {
    point(call, GL_ATTRIBUTE_COLOR, size, type, stride, pointer);
}

void gl_api_SecondaryColorPointer(gl_call *call, GLint size, GLenum type, GLsizei stride, const void *pointer) {
    point(call, GL_ATTRIBUTE_SECONDARY_COLOR, size, type, stride, pointer);
}

void gl_api_FogCoordPointer(gl_call *call, GLenum type, GLsizei stride, const void *pointer) {
    point(call, GL_ATTRIBUTE_FOG_COORD, 1, type, stride, pointer);
}

void gl_api_IndexPointer(gl_call *call, GLenum type, GLsizei stride, const void *pointer) {
    point(call, GL_ATTRIBUTE_COLOR_INDEX, 1, type, stride, pointer);
}

void gl_api_EdgeFlagPointer(gl_call *call, GLsizei stride, const void *pointer) {
    point(call, GL_ATTRIBUTE_EDGE_FLAG, 1, GL_UNSIGNED_BYTE, stride, pointer);
}

void gl_api_TexCoordPointer(gl_call *call, GLint size, GLenum type, GLsizei stride, const void *pointer) {
    point(call, active_tex_coord(call->ctx), size, type, stride, pointer);
}

/* EXT_vertex_array's spellings also say how many elements there are, which nothing needs. */
void gl_api_VertexPointerEXT(gl_call *call, GLint size, GLenum type, GLsizei stride, GLsizei count,
                             const void *pointer) {
    gl_api_VertexPointer(call, size, type, stride, pointer);
}

void gl_api_NormalPointerEXT(gl_call *call, GLenum type, GLsizei stride, GLsizei count, const void *pointer) {
    gl_api_NormalPointer(call, type, stride, pointer);
}

void gl_api_ColorPointerEXT(gl_call *call, GLint size, GLenum type, GLsizei stride, GLsizei count,
                            const void *pointer) {
    gl_api_ColorPointer(call, size, type, stride, pointer);
}

void gl_api_IndexPointerEXT(gl_call *call, GLenum type, GLsizei stride, GLsizei count, const void *pointer) {
    gl_api_IndexPointer(call, type, stride, pointer);
}

void gl_api_EdgeFlagPointerEXT(gl_call *call, GLsizei stride, GLsizei count, const GLboolean *pointer) {
    gl_api_EdgeFlagPointer(call, stride, pointer);
}

void gl_api_TexCoordPointerEXT(gl_call *call, GLint size, GLenum type, GLsizei stride, GLsizei count,
                               const void *pointer) {
    gl_api_TexCoordPointer(call, size, type, stride, pointer);
}

void gl_api_ClientActiveTexture(gl_call *call, GLenum texture) {
    if (texture - GL_TEXTURE0 < GL_LIMIT_TEXTURE_COORDS)
        call->ctx->vertex.client_active_texture = texture - GL_TEXTURE0;
    else
        gl_reject_enum(call, "set of texture coordinates", texture);
}

static void enable(gl_context *ctx, uint32_t attribute, bool enabled) {
    gl_enable_attribute(ctx, ctx->vertex.bound, attribute, enabled);
}

static void set_client_state(gl_call *call, GLenum array, bool enabled) {
    static const GLenum names[] = {GL_VERTEX_ARRAY,    GL_NORMAL_ARRAY, GL_COLOR_ARRAY,    GL_SECONDARY_COLOR_ARRAY,
                                   GL_FOG_COORD_ARRAY, GL_INDEX_ARRAY,  GL_EDGE_FLAG_ARRAY};
    for (uint32_t i = 0; i < UTIL_COUNT(names); i++) {
        if (names[i] == array) {
            enable(call->ctx, GL_ATTRIBUTE_POSITION + i, enabled);
            return;
        }
    }
    if (array == GL_TEXTURE_COORD_ARRAY)
        enable(call->ctx, active_tex_coord(call->ctx), enabled);
    else if (array == GL_PRIMITIVE_RESTART_NV)
        call->ctx->vertex.restart = enabled;
    else
        gl_reject_enum(call, "array", array);
}

void gl_api_EnableClientState(gl_call *call, GLenum array) {
    set_client_state(call, array, true);
}

void gl_api_DisableClientState(gl_call *call, GLenum array) {
    set_client_state(call, array, false);
}

/* GL 4.6 compatibility table 10.7. The parts lie in this order, with no gaps. */
typedef struct {
    GLenum name;
    uint8_t tex_coords, colors, normals, positions;
    bool has_byte_colors;
} interleaving;

static const interleaving interleavings[] = {
    {GL_V2F, 0, 0, 0, 2},
    {GL_V3F, 0, 0, 0, 3},
    {GL_C4UB_V2F, 0, 4, 0, 2, true},
    {GL_C4UB_V3F, 0, 4, 0, 3, true},
    {GL_C3F_V3F, 0, 3, 0, 3},
    {GL_N3F_V3F, 0, 0, 3, 3},
    {GL_C4F_N3F_V3F, 0, 4, 3, 3},
    {GL_T2F_V3F, 2, 0, 0, 3},
    {GL_T4F_V4F, 4, 0, 0, 4},
    {GL_T2F_C4UB_V3F, 2, 4, 0, 3, true},
    {GL_T2F_C3F_V3F, 2, 3, 0, 3},
    {GL_T2F_N3F_V3F, 2, 0, 3, 3},
    {GL_T2F_C4F_N3F_V3F, 2, 4, 3, 3},
    {GL_T4F_C4F_N3F_V4F, 4, 4, 3, 4},
};

static size_t part_bytes(GLint size, GLenum type) {
    return size * (type == GL_FLOAT ? sizeof(float) : 1);
}

static void interleave(gl_call *call, const interleaving *format, GLsizei stride, uintptr_t address) {
    const struct {
        uint32_t attribute;
        GLint size;
        GLenum type;
    } parts[] = {
        {active_tex_coord(call->ctx), format->tex_coords, GL_FLOAT},
        {GL_ATTRIBUTE_COLOR, format->colors, format->has_byte_colors ? GL_UNSIGNED_BYTE : GL_FLOAT},
        {GL_ATTRIBUTE_NORMAL, format->normals, GL_FLOAT},
        {GL_ATTRIBUTE_POSITION, format->positions, GL_FLOAT},
    };
    size_t vertex_bytes = 0;
    for (size_t i = 0; i < UTIL_COUNT(parts); i++)
        vertex_bytes += part_bytes(parts[i].size, parts[i].type);
    for (size_t i = 0; i < UTIL_COUNT(parts); i++) {
        enable(call->ctx, parts[i].attribute, parts[i].size > 0);
        if (parts[i].size)
            point(call, parts[i].attribute, parts[i].size, parts[i].type, stride ? stride : (GLsizei)vertex_bytes,
                  (const void *)address);
        address += part_bytes(parts[i].size, parts[i].type);
    }
    for (uint32_t attribute = GL_ATTRIBUTE_SECONDARY_COLOR; attribute <= GL_ATTRIBUTE_EDGE_FLAG; attribute++)
        enable(call->ctx, attribute, false);
}

void gl_api_InterleavedArrays(gl_call *call, GLenum format, GLsizei stride, const void *pointer) {
    if (!gl_validate_not_negative(call, "stride", stride))
        return;
    for (size_t i = 0; i < UTIL_COUNT(interleavings); i++) {
        if (interleavings[i].name == format) {
            interleave(call, &interleavings[i], stride, (uintptr_t)pointer);
            return;
        }
    }
    gl_reject_enum(call, "interleaved format", format);
}

/* EXT_compiled_vertex_array is a promise not to change the arrays. Each draw copies them regardless. */
void gl_api_LockArraysEXT(gl_call *call, GLint first, GLsizei count) {
    gl_vertex_state *state = &call->ctx->vertex;
    if (first < 0 || count <= 0) {
        gl_reject(call, GL_INVALID_VALUE, "%d vertices from %d on are no range", count, first);
    } else if (state->locked_count) {
        gl_reject(call, GL_INVALID_OPERATION, "the arrays are already locked");
    } else {
        state->locked_first = first;
        state->locked_count = count;
    }
}

void gl_api_UnlockArraysEXT(gl_call *call) {
    gl_vertex_state *state = &call->ctx->vertex;
    if (!state->locked_count)
        gl_reject(call, GL_INVALID_OPERATION, "the arrays are not locked");
    state->locked_first = 0;
    state->locked_count = 0;
}

/* A row's argument holds the name that a generic attribute has for the property, and below it the attribute. */
static uint32_t attribute_of(const gl_state_row *row, uint32_t index) {
    return row->argument % GL_ATTRIBUTE_COUNT + index;
}

static bool get_property(gl_call *call, const gl_state_row *row, uint32_t index, gl_state_value *value) {
    const gl_vertex_array *array = call->ctx->vertex.bound;
    return gl_attribute_property(array, attribute_of(row, index), row->argument / GL_ATTRIBUTE_COUNT, value->i64);
}

static bool get_pointer(gl_call *call, const gl_state_row *row, uint32_t index, gl_state_value *value) {
    value->p[0] = call->ctx->vertex.bound->attributes[attribute_of(row, index)].given_pointer;
    return true;
}

static bool get_enabled(gl_call *call, const gl_state_row *row, uint32_t index, gl_state_value *value) {
    value->b[0] = call->ctx->vertex.bound->enabled >> attribute_of(row, index) & 1;
    return true;
}

static void set_enabled(gl_context *ctx, const gl_state_row *row, uint32_t index, bool enabled) {
    enable(ctx, attribute_of(row, index), enabled);
}

static bool get_client_texture(gl_call *call, const gl_state_row *row, uint32_t index, gl_state_value *value) {
    value->u[0] = GL_TEXTURE0 + call->ctx->vertex.client_active_texture;
    return true;
}

static bool get_current_tex_coords(gl_call *call, const gl_state_row *row, uint32_t index, gl_state_value *value) {
    memcpy(value->f, &call->ctx->vertex.current[GL_ATTRIBUTE_TEX_COORD + index], sizeof(gl_vec4));
    return true;
}

#define ONE .index_count = 0
#define PER_CLIENT_TEXTURE .index_count = GL_LIMIT_TEXTURE_COORDS, GL_SELECTED_BY(vertex.client_active_texture)
#define PROPERTY(array, property, attribute, how_many) \
    { \
        GL_##array##_ARRAY_##property, GL_IN_COMPATIBILITY, GL_COMPUTED(INT64, 1, get_property), how_many, \
            .argument = GL_VERTEX_ATTRIB_ARRAY_##property * GL_ATTRIBUTE_COUNT + GL_ATTRIBUTE_##attribute \
    }
#define ENABLE(array, attribute, how_many) \
    { \
        GL_##array##_ARRAY, GL_IN_COMPATIBILITY, GL_COMPUTED(BOOL, 1, get_enabled), how_many, \
            .is_switch = true, .set = set_enabled, .argument = GL_ATTRIBUTE_##attribute \
    }
#define POINTER(array, attribute, how_many) \
    { \
        GL_##array##_ARRAY_POINTER, GL_IN_COMPATIBILITY, GL_COMPUTED(POINTER, 1, get_pointer), how_many, \
            .argument = GL_ATTRIBUTE_##attribute \
    }
#define CURRENT(kind, count, attribute) GL_FIELD(kind, count, vertex.current[GL_ATTRIBUTE_##attribute])

const gl_state_row gl_client_array_state_rows[] = {
    ENABLE(VERTEX, POSITION, ONE),
    POINTER(VERTEX, POSITION, ONE),
    PROPERTY(VERTEX, SIZE, POSITION, ONE),
    PROPERTY(VERTEX, TYPE, POSITION, ONE),
    PROPERTY(VERTEX, STRIDE, POSITION, ONE),
    PROPERTY(VERTEX, BUFFER_BINDING, POSITION, ONE),
    ENABLE(NORMAL, NORMAL, ONE),
    POINTER(NORMAL, NORMAL, ONE),
    PROPERTY(NORMAL, TYPE, NORMAL, ONE),
    PROPERTY(NORMAL, STRIDE, NORMAL, ONE),
    PROPERTY(NORMAL, BUFFER_BINDING, NORMAL, ONE),
    ENABLE(COLOR, COLOR, ONE),
    POINTER(COLOR, COLOR, ONE),
    PROPERTY(COLOR, SIZE, COLOR, ONE),
    PROPERTY(COLOR, TYPE, COLOR, ONE),
    PROPERTY(COLOR, STRIDE, COLOR, ONE),
    PROPERTY(COLOR, BUFFER_BINDING, COLOR, ONE),
    ENABLE(SECONDARY_COLOR, SECONDARY_COLOR, ONE),
    POINTER(SECONDARY_COLOR, SECONDARY_COLOR, ONE),
    PROPERTY(SECONDARY_COLOR, SIZE, SECONDARY_COLOR, ONE),
    PROPERTY(SECONDARY_COLOR, TYPE, SECONDARY_COLOR, ONE),
    PROPERTY(SECONDARY_COLOR, STRIDE, SECONDARY_COLOR, ONE),
    PROPERTY(SECONDARY_COLOR, BUFFER_BINDING, SECONDARY_COLOR, ONE),
    ENABLE(FOG_COORD, FOG_COORD, ONE),
    POINTER(FOG_COORD, FOG_COORD, ONE),
    PROPERTY(FOG_COORD, TYPE, FOG_COORD, ONE),
    PROPERTY(FOG_COORD, STRIDE, FOG_COORD, ONE),
    PROPERTY(FOG_COORD, BUFFER_BINDING, FOG_COORD, ONE),
    ENABLE(INDEX, COLOR_INDEX, ONE),
    POINTER(INDEX, COLOR_INDEX, ONE),
    PROPERTY(INDEX, TYPE, COLOR_INDEX, ONE),
    PROPERTY(INDEX, STRIDE, COLOR_INDEX, ONE),
    PROPERTY(INDEX, BUFFER_BINDING, COLOR_INDEX, ONE),
    ENABLE(EDGE_FLAG, EDGE_FLAG, ONE),
    POINTER(EDGE_FLAG, EDGE_FLAG, ONE),
    PROPERTY(EDGE_FLAG, STRIDE, EDGE_FLAG, ONE),
    PROPERTY(EDGE_FLAG, BUFFER_BINDING, EDGE_FLAG, ONE),
    ENABLE(TEXTURE_COORD, TEX_COORD, PER_CLIENT_TEXTURE),
    POINTER(TEXTURE_COORD, TEX_COORD, PER_CLIENT_TEXTURE),
    PROPERTY(TEXTURE_COORD, SIZE, TEX_COORD, PER_CLIENT_TEXTURE),
    PROPERTY(TEXTURE_COORD, TYPE, TEX_COORD, PER_CLIENT_TEXTURE),
    PROPERTY(TEXTURE_COORD, STRIDE, TEX_COORD, PER_CLIENT_TEXTURE),
    PROPERTY(TEXTURE_COORD, BUFFER_BINDING, TEX_COORD, PER_CLIENT_TEXTURE),
    {GL_VERTEX_ARRAY_COUNT_EXT, GL_IN_COMPATIBILITY, GL_STATE_CONSTANT(INT, 0)},
    {GL_NORMAL_ARRAY_COUNT_EXT, GL_IN_COMPATIBILITY, GL_STATE_CONSTANT(INT, 0)},
    {GL_COLOR_ARRAY_COUNT_EXT, GL_IN_COMPATIBILITY, GL_STATE_CONSTANT(INT, 0)},
    {GL_INDEX_ARRAY_COUNT_EXT, GL_IN_COMPATIBILITY, GL_STATE_CONSTANT(INT, 0)},
    {GL_TEXTURE_COORD_ARRAY_COUNT_EXT, GL_IN_COMPATIBILITY, GL_STATE_CONSTANT(INT, 0)},
    {GL_EDGE_FLAG_ARRAY_COUNT_EXT, GL_IN_COMPATIBILITY, GL_STATE_CONSTANT(INT, 0)},
    {GL_CLIENT_ACTIVE_TEXTURE, GL_IN_COMPATIBILITY, GL_COMPUTED(ENUM, 1, get_client_texture)},
    {GL_ARRAY_ELEMENT_LOCK_FIRST_EXT, GL_IN_COMPATIBILITY, GL_FIELD(INT, 1, vertex.locked_first)},
    {GL_ARRAY_ELEMENT_LOCK_COUNT_EXT, GL_IN_COMPATIBILITY, GL_FIELD(INT, 1, vertex.locked_count)},

    {GL_CURRENT_NORMAL, GL_IN_COMPATIBILITY, CURRENT(NORMALIZED, 3, NORMAL)},
    {GL_CURRENT_COLOR, GL_IN_COMPATIBILITY, CURRENT(NORMALIZED, 4, COLOR)},
    {GL_CURRENT_SECONDARY_COLOR, GL_IN_COMPATIBILITY, CURRENT(NORMALIZED, 4, SECONDARY_COLOR)},
    {GL_CURRENT_FOG_COORD, GL_IN_COMPATIBILITY, CURRENT(FLOAT, 1, FOG_COORD)},
    {GL_CURRENT_INDEX, GL_IN_COMPATIBILITY, CURRENT(FLOAT, 1, COLOR_INDEX)},
    {GL_EDGE_FLAG, GL_IN_COMPATIBILITY, CURRENT(FLOAT, 1, EDGE_FLAG)},
    {GL_CURRENT_TEXTURE_COORDS, GL_IN_COMPATIBILITY, GL_COMPUTED(FLOAT, 4, get_current_tex_coords),
     .index_count = GL_LIMIT_TEXTURE_COORDS, GL_SELECTED_BY(texture.active_unit)},
    GL_STATE_END,
};
