#include "gl/context.h"

#include <math.h>

#define AS_ROWS(part) gl_##part##_state_rows,
static const gl_state_row *const parts[] = {GL_STATE_PARTS(AS_ROWS)};

enum { BUCKET_BITS = 11, BUCKET_COUNT = 1 << BUCKET_BITS, NO_INDEX = -1 };

/* Open addressing, filled when the first context is made. */
static const gl_state_row *buckets[BUCKET_COUNT];
static pthread_once_t buckets_once = PTHREAD_ONCE_INIT;

static const uint8_t type_bytes[] = {
    [GL_STATE_BOOL] = 1,
    [GL_STATE_INT] = 4,
    [GL_STATE_UINT] = 4,
    [GL_STATE_ENUM] = 4,
    [GL_STATE_INT64] = 8,
    [GL_STATE_FLOAT] = 4,
    [GL_STATE_NORMALIZED] = 4,
    [GL_STATE_DOUBLE] = 8,
    [GL_STATE_NAME] = sizeof(void *),
    [GL_STATE_POINTER] = sizeof(void *),
};

static uint32_t first_bucket(GLenum name) {
    return name * 0x9E3779B1U >> (32 - BUCKET_BITS);
}

static void fill_buckets(void) {
    for (size_t part = 0; part < UTIL_COUNT(parts); part++) {
        for (const gl_state_row *row = parts[part]; row->name; row++) {
            uint32_t bucket = first_bucket(row->name);
            while (buckets[bucket])
                bucket = (bucket + 1) % BUCKET_COUNT;
            buckets[bucket] = row;
        }
    }
}

/* The application's index is unsigned, so NO_INDEX is none of them. */
static const gl_state_row *find_row(const gl_context *ctx, GLenum name, int64_t index) {
    for (uint32_t bucket = first_bucket(name); buckets[bucket]; bucket = (bucket + 1) % BUCKET_COUNT) {
        const gl_state_row *row = buckets[bucket];
        bool fits = index == NO_INDEX ? !row->needs_index : row->index_count > 0;
        if (row->name == name && row->apis >> ctx->profile & 1 && fits)
            return row;
    }
    return NULL;
}

static void *field_of(gl_context *ctx, const gl_state_row *row, uint32_t index) {
    return (uint8_t *)ctx + row->offset_bytes + (size_t)index * row->stride_bytes;
}

static int64_t round_to_integer(double value, int64_t lowest, int64_t highest) {
    if (isnan(value))
        return 0;
    if (value <= (double)lowest)
        return lowest;
    return value >= (double)highest ? highest : (int64_t)(value + copysign(0.5, value));
}

static bool is_real(gl_state_type type) {
    return type == GL_STATE_FLOAT || type == GL_STATE_NORMALIZED || type == GL_STATE_DOUBLE;
}

static int64_t integer_at(const gl_state_value *value, uint32_t i) {
    switch (value->type) {
    case GL_STATE_BOOL:
        return value->b[i];
    case GL_STATE_INT:
        return value->i[i];
    case GL_STATE_UINT:
    case GL_STATE_ENUM:
        return value->u[i];
    case GL_STATE_NAME:
        return gl_object_name(value->p[i]);
    case GL_STATE_FLOAT:
        return round_to_integer(value->f[i], INT64_MIN, INT64_MAX);
    case GL_STATE_NORMALIZED:
        return round_to_integer((double)value->f[i] * INT32_MAX, -INT32_MAX, INT32_MAX);
    case GL_STATE_DOUBLE:
        return round_to_integer(value->d[i], INT64_MIN, INT64_MAX);
    default:
        return value->i64[i];
    }
}

static double real_at(const gl_state_value *value, uint32_t i) {
    if (!is_real(value->type))
        return (double)integer_at(value, i);
    return value->type == GL_STATE_DOUBLE ? value->d[i] : value->f[i];
}

/* Masks and indices of 32 bits keep their bits, so that what is read can be set again. */
static int32_t int32_at(const gl_state_value *value, uint32_t i) {
    int64_t wide = integer_at(value, i);
    if (value->type == GL_STATE_INT64 || is_real(value->type))
        return (int32_t)UTIL_CLAMP(wide, INT32_MIN, INT32_MAX);
    return (int32_t)wide;
}

static uint32_t uint32_at(const gl_state_value *value, uint32_t i) {
    int64_t wide = integer_at(value, i);
    if (value->type == GL_STATE_INT64 || is_real(value->type))
        return (uint32_t)UTIL_CLAMP(wide, 0, UINT32_MAX);
    return (uint32_t)wide;
}

void gl_state_convert(const gl_state_value *value, gl_state_type to, void *out) {
    for (uint32_t i = 0; i < value->count; i++) {
        if (to == GL_STATE_BOOL)
            ((GLboolean *)out)[i] = real_at(value, i) != 0;
        else if (to == GL_STATE_INT64)
            ((int64_t *)out)[i] = integer_at(value, i);
        else if (to == GL_STATE_DOUBLE)
            ((double *)out)[i] = real_at(value, i);
        else if (is_real(to))
            ((float *)out)[i] = (float)real_at(value, i);
        else if (to == GL_STATE_INT)
            ((int32_t *)out)[i] = int32_at(value, i);
        else
            ((uint32_t *)out)[i] = uint32_at(value, i);
    }
}

void gl_state_convert_integer(int64_t value, gl_state_type to, void *out) {
    gl_state_value one;
    one.type = GL_STATE_INT64;
    one.count = 1;
    one.i64[0] = value;
    gl_state_convert(&one, to, out);
}

static void store_row_values(const gl_state_row *row, void *to) {
    gl_state_value given;
    given.type = GL_STATE_DOUBLE;
    given.count = row->count;
    memcpy(given.d, row->values, row->count * sizeof(double));
    gl_state_convert(&given, row->type, to);
}

void gl_state_apply_initial_values(gl_context *ctx) {
    pthread_once(&buckets_once, fill_buckets);
    for (size_t part = 0; part < UTIL_COUNT(parts); part++)
        for (const gl_state_row *row = parts[part]; row->name; row++)
            for (uint32_t i = 0; row->offset_bytes && row->values && i < UTIL_MAX(row->index_count, 1U); i++)
                store_row_values(row, field_of(ctx, row, i));
}

/* Which element a call means. Returns false after raising an error. */
static bool choose_element(gl_call *call, const gl_state_row *row, int64_t index, uint32_t *element) {
    *element = index == NO_INDEX ? 0 : (uint32_t)index;
    if (index != NO_INDEX)
        return gl_validate_index(call, "index", *element, row->index_count);
    if (!row->selector_offset_bytes)
        return true;
    memcpy(element, (uint8_t *)call->ctx + row->selector_offset_bytes, sizeof *element);
    if (*element < row->index_count)
        return true;
    return gl_reject(call, GL_INVALID_OPERATION, "unit %u is active, and only the first %u have a %s", *element,
                     row->index_count, gl_enum_name(row->name));
}

static bool read_row(gl_call *call, const gl_state_row *row, int64_t index, gl_state_value *value) {
    uint32_t element;
    if (!choose_element(call, row, index, &element))
        return false;
    value->type = row->type;
    value->count = row->count;
    if (row->get)
        return row->get(call, row, element, value);
    if (row->offset_bytes)
        memcpy(value->d, field_of(call->ctx, row, element), (size_t)row->count * type_bytes[row->type]);
    else
        store_row_values(row, value->d);
    return true;
}

static void get(gl_call *call, GLenum name, int64_t index, gl_state_type to, void *out) {
    const gl_state_row *row = find_row(call->ctx, name, index);
    gl_state_value value;
    if (!row || (row->type == GL_STATE_POINTER) != (to == GL_STATE_POINTER))
        gl_reject_enum(call, index == NO_INDEX ? "name of state" : "name of indexed state", name);
    else if (!read_row(call, row, index, &value) || !out)
        return;
    else if (to == GL_STATE_POINTER)
        *(const void **)out = value.p[0];
    else
        gl_state_convert(&value, to, out);
}

void gl_api_GetBooleanv(gl_call *call, GLenum name, GLboolean *out) {
    get(call, name, NO_INDEX, GL_STATE_BOOL, out);
}

void gl_api_GetIntegerv(gl_call *call, GLenum name, GLint *out) {
    get(call, name, NO_INDEX, GL_STATE_INT, out);
}

void gl_api_GetInteger64v(gl_call *call, GLenum name, GLint64 *out) {
    get(call, name, NO_INDEX, GL_STATE_INT64, out);
}

void gl_api_GetFloatv(gl_call *call, GLenum name, GLfloat *out) {
    get(call, name, NO_INDEX, GL_STATE_FLOAT, out);
}

void gl_api_GetDoublev(gl_call *call, GLenum name, GLdouble *out) {
    get(call, name, NO_INDEX, GL_STATE_DOUBLE, out);
}

void gl_api_GetPointerv(gl_call *call, GLenum name, void **out) {
    get(call, name, NO_INDEX, GL_STATE_POINTER, (void *)out);
}

void gl_api_GetPointeri_vEXT(gl_call *call, GLenum name, GLuint index, void **out) {
    get(call, name, index, GL_STATE_POINTER, (void *)out);
}

void gl_api_GetBooleani_v(gl_call *call, GLenum name, GLuint index, GLboolean *out) {
    get(call, name, index, GL_STATE_BOOL, out);
}

void gl_api_GetIntegeri_v(gl_call *call, GLenum name, GLuint index, GLint *out) {
    get(call, name, index, GL_STATE_INT, out);
}

void gl_api_GetInteger64i_v(gl_call *call, GLenum name, GLuint index, GLint64 *out) {
    get(call, name, index, GL_STATE_INT64, out);
}

void gl_api_GetFloati_v(gl_call *call, GLenum name, GLuint index, GLfloat *out) {
    get(call, name, index, GL_STATE_FLOAT, out);
}

void gl_api_GetDoublei_v(gl_call *call, GLenum name, GLuint index, GLdouble *out) {
    get(call, name, index, GL_STATE_DOUBLE, out);
}

static const gl_state_row *find_switch(gl_call *call, GLenum name, int64_t index) {
    const gl_state_row *row = find_row(call->ctx, name, index);
    if (row && row->is_switch)
        return row;
    gl_reject_enum(call, index == NO_INDEX ? "capability" : "indexed capability", name);
    return NULL;
}

static GLboolean is_enabled(gl_call *call, GLenum name, int64_t index) {
    const gl_state_row *row = find_switch(call, name, index);
    gl_state_value value;
    return row && read_row(call, row, index, &value) && value.b[0];
}

static void set_enabled(gl_call *call, GLenum name, int64_t index, bool enabled) {
    const gl_state_row *row = find_switch(call, name, index);
    uint32_t first;
    if (!row || !choose_element(call, row, index, &first))
        return;
    if (row->set) {
        row->set(call->ctx, row, first, enabled);
        return;
    }
    bool means_all = index == NO_INDEX && !row->selector_offset_bytes;
    uint32_t end = means_all ? UTIL_MAX(row->index_count, 1U) : first + 1;
    for (uint32_t element = first; element < end; element++) {
        bool *field = field_of(call->ctx, row, element);
        if (*field != enabled)
            call->ctx->dirty |= row->dirties;
        *field = enabled;
    }
}

void gl_api_Enable(gl_call *call, GLenum name) {
    set_enabled(call, name, NO_INDEX, true);
}

void gl_api_Disable(gl_call *call, GLenum name) {
    set_enabled(call, name, NO_INDEX, false);
}

GLboolean gl_api_IsEnabled(gl_call *call, GLenum name) {
    return is_enabled(call, name, NO_INDEX);
}

void gl_api_Enablei(gl_call *call, GLenum name, GLuint index) {
    set_enabled(call, name, index, true);
}

void gl_api_Disablei(gl_call *call, GLenum name, GLuint index) {
    set_enabled(call, name, index, false);
}

GLboolean gl_api_IsEnabledi(gl_call *call, GLenum name, GLuint index) {
    return is_enabled(call, name, index);
}
