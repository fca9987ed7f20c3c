/* gl/vertex_array.h: vertex array objects, in the model of GL 4.6 §10.3: attributes have a format and name a binding.
 * The conventional arrays of the compatibility profile follow the generic ones, each with a binding of its own. */
#pragma once

#include "gl/buffer.h"

/* These are the attribute numbers that vertex shaders read, too. Generic 0 and the position stand in for each other. */
typedef enum {
    GL_ATTRIBUTE_POSITION = GL_LIMIT_VERTEX_ATTRIBS,
    GL_ATTRIBUTE_NORMAL,
    GL_ATTRIBUTE_COLOR,
    GL_ATTRIBUTE_SECONDARY_COLOR,
    GL_ATTRIBUTE_FOG_COORD,
    GL_ATTRIBUTE_COLOR_INDEX,
    GL_ATTRIBUTE_EDGE_FLAG,
    GL_ATTRIBUTE_TEX_COORD = GL_ATTRIBUTE_POSITION + 8,
    GL_ATTRIBUTE_COUNT = GL_ATTRIBUTE_TEX_COORD + GL_LIMIT_TEXTURE_COORDS,
} gl_attribute_index;

typedef enum { GL_READ_AS_FLOAT, GL_READ_AS_NORMALIZED, GL_READ_AS_INTEGER, GL_READ_AS_DOUBLE } gl_attribute_reading;

typedef struct {
    GLint size; /* 1 to 4, or GL_BGRA */
    GLenum type;
    gl_attribute_reading reading;
} gl_attribute_format;

typedef struct {
    gl_attribute_format format;
    format_layout layout;
    uint32_t relative_offset;
    uint32_t binding;
    GLsizei given_stride; /* this and the next are what gl*Pointer was given, for queries */
    const void *given_pointer;
} gl_attribute;

typedef struct {
    gl_buffer *buffer;
    GLintptr offset; /* an address, when `is_client_memory` */
    GLsizei stride;
    GLuint divisor;
    bool is_client_memory;
} gl_vertex_binding;

typedef struct {
    gl_object object;
    uint32_t enabled; /* a bit for each attribute */
    gl_buffer *element_buffer;
    gl_attribute attributes[GL_ATTRIBUTE_COUNT];
    gl_vertex_binding bindings[GL_ATTRIBUTE_COUNT];
} gl_vertex_array;

typedef struct {
    gl_vertex_array *bound, *initial; /* never NULL; the second has the name 0 */
    bool restart, restart_fixed_index;
    GLuint restart_index;
    /* What an array that is off reads, as floats or as the bits of integers. Writing one needs no dirty bit. */
    gl_vec4 current[GL_ATTRIBUTE_COUNT];
    uint32_t client_active_texture; /* from 0 */
    int32_t locked_first, locked_count;
} gl_vertex_state;

gl_vertex_array *gl_vertex_array_create(GLuint name);                        /* NULL when memory runs out */
void gl_vertex_array_copy(gl_vertex_array *to, const gl_vertex_array *from); /* all but the header */

/* What every gl*Pointer does: validates, then points `attribute` of the bound vertex array at the array buffer or at
 * the caller's memory. A conventional array's narrower choice of sizes and types is checked here too. */
void gl_set_attribute_pointer(gl_call *call, uint32_t attribute, gl_attribute_format format, GLsizei stride,
                              const void *pointer);
void gl_enable_attribute(gl_context *ctx, gl_vertex_array *array, uint32_t attribute, bool enabled);

/* GL 4.6 §10.3.2; `attribute` says only whether it is a generic one, or which conventional one. */
bool gl_validate_attribute_format(gl_call *call, uint32_t attribute, gl_attribute_format format);
format_layout gl_attribute_layout(gl_attribute_format format);

/* The vertex array that a call works on, or NULL after an error. In the core profile, 0 is not one. */
gl_vertex_array *gl_find_bound_vertex_array(gl_call *call);
gl_vertex_array *gl_find_vertex_array(gl_call *call, GLuint name);
gl_vertex_array *gl_realize_vertex_array(gl_call *call, GLuint name); /* makes it on its first use; refuses 0 */
void gl_vertex_array_remove_buffer(gl_vertex_array *array, const gl_buffer *buffer); /* NULL for all */

/* What glGetVertexAttrib* says about the array itself. Returns false, with no error, for any other `name`. */
bool gl_attribute_property(const gl_vertex_array *array, uint32_t attribute, GLenum name, int64_t *value);

/* Where an array that is on reads from. One that has nothing to read gives zeros. */
engine_attribute gl_attribute_source(const gl_vertex_array *array, uint32_t attribute);

/* For gl*P*ui. Returns false after raising an error. */
bool gl_unpack_attribute(gl_call *call, GLenum type, bool normalized, uint32_t size, GLuint packed, gl_vec4 *value);

bool gl_vertex_state_init(gl_context *ctx);
void gl_vertex_state_destroy(gl_context *ctx);
