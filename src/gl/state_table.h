/* gl/state_table.h: the one table behind glGet*, glEnable* and glIsEnabled*, which also gives initial values.
 * Each part of gl/ keeps its rows beside its code, in an array that ends with GL_STATE_END:
 *
 *     {GL_DEPTH_FUNC, GL_IN_ALL, GL_FIELD(ENUM, 1, depth.func), GL_INITIALLY(GL_LESS)},
 *     {GL_DEPTH_TEST, GL_IN_ALL, GL_SWITCH(depth.test, GL_DIRTY_DEPTH_STENCIL)},
 *     {GL_SUBPIXEL_BITS, GL_IN_ALL, GL_STATE_CONSTANT(INT, 8)},
 *     {GL_SAMPLES, GL_IN_ALL, GL_COMPUTED(INT, 1, get_samples)},
 *     {GL_BLEND, GL_IN_ALL, GL_SWITCH(color.buffers[0].blend, GL_DIRTY_BLEND), GL_INDEXED(color.buffers)}, */
#pragma once

#include "gl/call.h"

typedef enum {
    GL_IN_COMPATIBILITY = 1 << GL_PROFILE_COMPATIBILITY,
    GL_IN_CORE = 1 << GL_PROFILE_CORE,
    GL_IN_ES = 1 << GL_PROFILE_ES,
    GL_IN_DESKTOP = GL_IN_COMPATIBILITY | GL_IN_CORE,
    GL_IN_ALL = GL_IN_DESKTOP | GL_IN_ES,
} gl_api_set;

/* How a value is stored, which also decides how it converts (GL 4.6 §2.2.2). */
typedef enum {
    GL_STATE_BOOL,       /* bool */
    GL_STATE_INT,        /* int32_t */
    GL_STATE_UINT,       /* uint32_t */
    GL_STATE_ENUM,       /* GLenum */
    GL_STATE_INT64,      /* int64_t */
    GL_STATE_FLOAT,      /* float */
    GL_STATE_NORMALIZED, /* float, whose [-1, 1] spans the integers: colours, normals and depths */
    GL_STATE_DOUBLE,     /* double */
    GL_STATE_NAME,       /* a pointer to an object, or NULL */
    GL_STATE_POINTER,    /* void *, for glGetPointerv */
} gl_state_type;

enum { GL_STATE_MAX_VALUES = 128 };

typedef struct {
    gl_state_type type; /* this and the count start as the row's; a getter may change them */
    uint32_t count;
    union {
        bool b[GL_STATE_MAX_VALUES];
        int32_t i[GL_STATE_MAX_VALUES];
        uint32_t u[GL_STATE_MAX_VALUES];
        int64_t i64[GL_STATE_MAX_VALUES];
        float f[GL_STATE_MAX_VALUES];
        double d[GL_STATE_MAX_VALUES];
        const void *p[GL_STATE_MAX_VALUES];
    };
} gl_state_value;

typedef struct gl_state_row gl_state_row;
/* Returns false after raising an error. */
typedef bool gl_state_getter(gl_call *call, const gl_state_row *row, uint32_t index, gl_state_value *value);

struct gl_state_row {
    GLenum name;
    uint8_t apis; /* gl_api_set */
    uint8_t type, count;
    bool is_switch;
    bool needs_index;      /* a second row may give the name another meaning without one */
    uint32_t offset_bytes; /* in gl_context; 0 for a constant or a computed row */
    uint32_t dirties;
    uint32_t argument; /* for the getter's own use */
    uint32_t selector_offset_bytes;
    uint16_t index_count, stride_bytes;
    const double *values;
    gl_state_getter *get;
    void (*set)(gl_context *ctx, const gl_state_row *row, uint32_t index, bool enabled); /* of a computed switch */
};

#define GL_FIELD(kind, values_count, member) \
    .type = GL_STATE_##kind, .count = (values_count), .offset_bytes = offsetof(gl_context, member)
#define GL_SWITCH(member, dirty_bits) GL_FIELD(BOOL, 1, member), .is_switch = true, .dirties = (dirty_bits)
#define GL_COMPUTED(kind, values_count, getter) .type = GL_STATE_##kind, .count = (values_count), .get = (getter)
#define GL_STATE_CONSTANT(kind, ...) \
    .type = GL_STATE_##kind, .count = sizeof((double[]){__VA_ARGS__}) / sizeof(double), GL_INITIALLY(__VA_ARGS__)
/* One value for each component, and the same for every index. Without it, a field starts as zero. */
#define GL_INITIALLY(...) .values = ((const double[]){__VA_ARGS__})
/* The field lies in element 0 of `array`. Calls without an index read element 0, and switch every element. A computed
 * row sets .index_count instead. */
#define GL_INDEXED(array) \
    .index_count = UTIL_COUNT(((gl_context *)0)->array), .stride_bytes = sizeof(((gl_context *)0)->array[0])
/* Calls without an index use the one in this uint32_t instead, such as the active texture unit. */
#define GL_SELECTED_BY(member) .selector_offset_bytes = offsetof(gl_context, member)
#define GL_STATE_END \
    { 0 }

#define GL_STATE_PARTS(X) \
    X(context) \
    X(string) \
    X(debug) \
    X(viewport) \
    X(rasterization) \
    X(fragment) \
    X(buffer) \
    X(vertex_array) X(client_array) X(draw) X(feedback) X(query) X(texture) X(framebuffer) X(pixel) X(program) X(legacy)
#define GL_DECLARE_STATE_ROWS(part) extern const gl_state_row gl_##part##_state_rows[];
GL_STATE_PARTS(GL_DECLARE_STATE_ROWS)

void gl_state_apply_initial_values(gl_context *ctx);

/* Converts for any query, such as glGetTexParameteriv. `to` is INT, UINT, INT64, FLOAT, DOUBLE, or BOOL for GLboolean.
 */
void gl_state_convert(const gl_state_value *value, gl_state_type to, void *out);
void gl_state_convert_integer(int64_t value, gl_state_type to, void *out);
