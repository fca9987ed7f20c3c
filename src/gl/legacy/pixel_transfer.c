#include "gl/legacy/pixel_transfer.h"

#include "gl/context.h"
#include "gl/legacy/pixel_list.h"

#include <math.h>
#include <stdlib.h>

enum {
    INDEX_TO_INDEX,
    STENCIL_TO_STENCIL,
    INDEX_TO_RED, /* then green, blue and alpha, like the next */
    RED_TO_RED = INDEX_TO_RED + 4,
};

void gl_pixel_transfer_destroy(gl_pixel_transfer_state *transfer) {
    for (uint32_t map = 0; map < GL_PIXEL_MAP_COUNT; map++)
        free(transfer->maps[map]);
}

static float map_entry(const gl_pixel_transfer_state *transfer, uint32_t map, uint32_t index) {
    return transfer->maps[map] ? transfer->maps[map][index] : 0;
}

/* The maps that indices address have a power of two of entries. */
static float map_index(const gl_pixel_transfer_state *transfer, uint32_t map, uint32_t index) {
    return map_entry(transfer, map, index & (transfer->map_sizes[map] - 1));
}

static float saturate(float value) {
    return fminf(fmaxf(value, 0), 1);
}

static uint32_t round_index(float value) {
    return fabsf(value) < 0x1p62f ? (uint32_t)llrintf(value) : 0;
}

static uint32_t shift_and_offset(const gl_pixel_mode *mode, int32_t index) {
    int32_t shift = UTIL_CLAMP(mode->index_shift, -31, 32);
    uint32_t shifted = shift < 0 ? (uint32_t)(index >> -shift) : (uint32_t)((uint64_t)index << shift);
    return shifted + (uint32_t)mode->index_offset;
}

bool gl_transfer_changes(const gl_pixel_transfer_state *transfer, gl_value_kind kind) {
    const gl_pixel_mode *mode = &transfer->mode;
    if (kind == GL_VALUES_DEPTH)
        return mode->depth_scale != 1 || mode->depth_bias != 0;
    if (kind == GL_VALUES_STENCIL)
        return mode->index_shift || mode->index_offset || mode->map_stencil;
    if (kind != GL_VALUES_COLOR)
        return kind == GL_VALUES_COLOR_INDEX;
    bool changes = mode->map_color;
    for (int c = 0; c < 4; c++)
        changes |= mode->scale[c] != 1 || mode->bias[c] != 0;
    return changes;
}

static void scale_and_bias(const gl_pixel_mode *mode, float (*restrict colors)[4], size_t count) {
    for (size_t i = 0; i < count; i++)
        for (int c = 0; c < 4; c++)
            colors[i][c] = colors[i][c] * mode->scale[c] + mode->bias[c];
}

static void map_color(const gl_pixel_transfer_state *transfer, float color[4]) {
    for (int c = 0; c < 4; c++) {
        float last = (float)(transfer->map_sizes[RED_TO_RED + c] - 1);
        color[c] = map_entry(transfer, RED_TO_RED + c, round_index(saturate(color[c]) * last));
    }
}

static uint32_t transfer_stencil(const gl_pixel_transfer_state *transfer, int32_t stencil) {
    uint32_t index = shift_and_offset(&transfer->mode, stencil);
    return transfer->mode.map_stencil ? round_index(map_index(transfer, STENCIL_TO_STENCIL, index)) : index;
}

void gl_transfer_values(const gl_pixel_transfer_state *transfer, gl_value_kind kind, void *values, size_t count) {
    if (!gl_transfer_changes(transfer, kind))
        return;
    float *floats = values;
    int32_t *indices = values;
    if (kind == GL_VALUES_COLOR) {
        scale_and_bias(&transfer->mode, values, count);
        if (!transfer->mode.map_color)
            return;
    }
    for (size_t i = 0; i < count; i++) {
        if (kind == GL_VALUES_COLOR)
            map_color(transfer, &floats[4 * i]);
        else if (kind == GL_VALUES_DEPTH)
            floats[i] = saturate(floats[i] * transfer->mode.depth_scale + transfer->mode.depth_bias);
        else if (kind == GL_VALUES_STENCIL)
            indices[i] = (int32_t)transfer_stencil(transfer, indices[i]);
    }
}

void gl_transfer_look_up_colors(const gl_pixel_transfer_state *transfer, const int32_t *indices, float (*colors)[4],
                                size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t index = shift_and_offset(&transfer->mode, indices[i]);
        for (int c = 0; c < 4; c++)
            colors[i][c] = map_index(transfer, INDEX_TO_RED + c, index);
    }
}

static void set_transfer(gl_call *call, GLenum name, double number) {
    gl_pixel_mode *mode = &call->ctx->pixel.transfer.mode;
    const gl_state_row *row = gl_find_pixel_parameter(call, name, mode, mode->zoom);
    if (!row)
        return;
    gl_state_value value = {.type = GL_STATE_DOUBLE, .count = 1, .d = {number}};
    gl_state_convert(&value, row->type, (uint8_t *)call->ctx + row->offset_bytes);
}

void gl_api_PixelTransferf(gl_call *call, GLenum pname, GLfloat param) {
    set_transfer(call, pname, param);
}

void gl_api_PixelTransferi(gl_call *call, GLenum pname, GLint param) {
    set_transfer(call, pname, param);
}

void gl_api_PixelZoom(gl_call *call, GLfloat xfactor, GLfloat yfactor) {
    call->ctx->pixel.transfer.mode.zoom[0] = xfactor;
    call->ctx->pixel.transfer.mode.zoom[1] = yfactor;
}

/* A map's entries are a row of pixels that may be in a pixel buffer, but that glPixelStore does not affect. */
static gl_pixel_request request_entries(gl_pixel_direction direction, GLsizei size, const void *values) {
    return (gl_pixel_request){direction, 1, {size, 1, 1}, values, .ignores_storage = true};
}

static bool locate_entries(gl_call *call, GLenum type, const gl_pixel_request *request, gl_client_pixels *out) {
    gl_pixel_layout layout;
    return gl_parse_pixel_layout(call, GL_RED, type, &layout) && gl_locate_pixels(call, &layout, request, out) &&
           out->width;
}

typedef struct {
    GLenum name, type;
    GLsizei size;
} map_arguments;

/* The integer that stands for 1 in the map. */
static double unit_of(uint32_t map, GLenum type) {
    if (map <= STENCIL_TO_STENCIL || type == GL_FLOAT)
        return 1;
    return type == GL_UNSIGNED_INT ? UINT32_MAX : UINT16_MAX;
}

static double load_entry(const void *entries, GLenum type, size_t index) {
    if (type == GL_FLOAT)
        return ((const float *)entries)[index];
    return type == GL_UNSIGNED_INT ? ((const uint32_t *)entries)[index] : ((const uint16_t *)entries)[index];
}

static void store_entry(void *entries, GLenum type, size_t index, double value) {
    if (type == GL_FLOAT)
        ((float *)entries)[index] = (float)value;
    else if (type == GL_UNSIGNED_INT)
        ((uint32_t *)entries)[index] = (uint32_t)llrint(fmin(fmax(value, 0), UINT32_MAX));
    else
        ((uint16_t *)entries)[index] = (uint16_t)llrint(fmin(fmax(value, 0), UINT16_MAX));
}

static bool validate_map(gl_call *call, GLenum name) {
    return name - GL_PIXEL_MAP_I_TO_I < GL_PIXEL_MAP_COUNT || gl_reject_enum(call, "pixel map", name);
}

static bool validate_map_size(gl_call *call, uint32_t map, GLsizei size) {
    if (size < 1 || size > GL_LIMIT_PIXEL_MAP_ENTRIES)
        return gl_reject(call, GL_INVALID_VALUE, "size %d is not between 1 and %d", size, GL_LIMIT_PIXEL_MAP_ENTRIES);
    if (map < RED_TO_RED && !util_is_pow2(size))
        return gl_reject(call, GL_INVALID_VALUE, "size %d is not a power of two", size);
    return true;
}

static void run_set_map(gl_call *call, const void *arguments, const void *values) {
    const map_arguments *given_as = arguments;
    GLenum name = given_as->name, type = given_as->type;
    GLsizei size = given_as->size;
    gl_pixel_request request = request_entries(GL_UNPACKING, size, values);
    gl_pixel_transfer_state *transfer = &call->ctx->pixel.transfer;
    uint32_t map = name - GL_PIXEL_MAP_I_TO_I;
    gl_client_pixels pixels;
    if (!validate_map(call, name) || !validate_map_size(call, map, size) ||
        !locate_entries(call, type, &request, &pixels))
        return;
    float *entries = realloc(transfer->maps[map], size * sizeof *entries);
    if (!entries) {
        gl_reject_memory(call);
        return;
    }
    const void *given = gl_map_pixels(call->ctx, &pixels, GL_UNPACKING).first;
    for (GLsizei i = 0; i < size; i++) {
        float entry = (float)(load_entry(given, type, i) / unit_of(map, type));
        entries[i] = map <= STENCIL_TO_STENCIL ? entry : saturate(entry);
    }
    gl_unmap_pixels(&pixels);
    transfer->maps[map] = entries;
    transfer->map_sizes[map] = size;
}

static void set_map(gl_call *call, GLenum name, GLsizei size, GLenum type, const void *values) {
    map_arguments arguments = {name, type, size};
    gl_pixel_request request = request_entries(GL_UNPACKING, size <= GL_LIMIT_PIXEL_MAP_ENTRIES ? size : 0, values);
    gl_issue_pixel_command(call, &(gl_pixel_command){run_set_map, &arguments, sizeof arguments, GL_RED, type, request});
}

static void get_map(gl_call *call, GLenum name, GLenum type, GLsizei limit_bytes, void *values) {
    const gl_pixel_transfer_state *transfer = &call->ctx->pixel.transfer;
    uint32_t map = name - GL_PIXEL_MAP_I_TO_I;
    if (!validate_map(call, name))
        return;
    gl_pixel_request request = request_entries(GL_PACKING, transfer->map_sizes[map], values);
    request.has_limit = true;
    request.limit_bytes = limit_bytes;
    gl_client_pixels pixels;
    if (!locate_entries(call, type, &request, &pixels))
        return;
    void *out = gl_map_pixels(call->ctx, &pixels, GL_PACKING).first;
    for (uint32_t i = 0; i < pixels.width; i++)
        store_entry(out, type, i, map_entry(transfer, map, i) * unit_of(map, type));
    gl_unmap_pixels(&pixels);
}

void gl_api_PixelMapfv(gl_call *call, GLenum map, GLsizei mapsize, const GLfloat *values) {
    set_map(call, map, mapsize, GL_FLOAT, values);
}

void gl_api_GetPixelMapfv(gl_call *call, GLenum map, GLfloat *values) {
    get_map(call, map, GL_FLOAT, INT32_MAX, values);
}

void gl_api_GetnPixelMapfv(gl_call *call, GLenum map, GLsizei bufSize, GLfloat *values) {
    get_map(call, map, GL_FLOAT, bufSize, values);
}

void gl_api_PixelMapuiv(gl_call *call, GLenum map, GLsizei mapsize, const GLuint *values) {
    set_map(call, map, mapsize, GL_UNSIGNED_INT, values);
}

void gl_api_GetPixelMapuiv(gl_call *call, GLenum map, GLuint *values) {
    get_map(call, map, GL_UNSIGNED_INT, INT32_MAX, values);
}

void gl_api_GetnPixelMapuiv(gl_call *call, GLenum map, GLsizei bufSize, GLuint *values) {
    get_map(call, map, GL_UNSIGNED_INT, bufSize, values);
}

void gl_api_PixelMapusv(gl_call *call, GLenum map, GLsizei mapsize, const GLushort *values) {
    set_map(call, map, mapsize, GL_UNSIGNED_SHORT, values);
}

void gl_api_GetPixelMapusv(gl_call *call, GLenum map, GLushort *values) {
    get_map(call, map, GL_UNSIGNED_SHORT, INT32_MAX, values);
}

void gl_api_GetnPixelMapusv(gl_call *call, GLenum map, GLsizei bufSize, GLushort *values) {
    get_map(call, map, GL_UNSIGNED_SHORT, bufSize, values);
}

void gl_api_GetnPixelMapfvARB(gl_call *call, GLenum map, GLsizei bufSize, GLfloat *values) {
    get_map(call, map, GL_FLOAT, bufSize, values);
}

void gl_api_GetnPixelMapuivARB(gl_call *call, GLenum map, GLsizei bufSize, GLuint *values) {
    get_map(call, map, GL_UNSIGNED_INT, bufSize, values);
}

void gl_api_GetnPixelMapusvARB(gl_call *call, GLenum map, GLsizei bufSize, GLushort *values) {
    get_map(call, map, GL_UNSIGNED_SHORT, bufSize, values);
}
