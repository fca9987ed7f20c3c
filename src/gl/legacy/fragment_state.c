/* Fog, the alpha test and polygon stipple. */
#include "gl/legacy/legacy.h"

#include "gl/dispatch.h"
#include "gl/legacy/bitmap.h"
#include "gl/pixel/client.h"

void gl_api_Fogfv(gl_call *call, GLenum pname, const GLfloat *values) {
    gl_fog_state *fog = &call->ctx->legacy.fog;
    call->ctx->dirty |= GL_DIRTY_LEGACY_VALUES;
    switch (pname) {
    case GL_FOG_MODE:
        gl_set_choice(call, &fog->mode, values[0], (const GLenum[]){GL_LINEAR, GL_EXP, GL_EXP2, 0});
        break;
    case GL_FOG_COORD_SRC:
        gl_set_choice(call, &fog->source, values[0], (const GLenum[]){GL_FOG_COORD, GL_FRAGMENT_DEPTH, 0});
        break;
    case GL_FOG_DISTANCE_MODE_NV:
        gl_set_choice(call, &fog->distance_mode, values[0],
                      (const GLenum[]){GL_EYE_RADIAL_NV, GL_EYE_PLANE, GL_EYE_PLANE_ABSOLUTE_NV, 0});
        break;
    case GL_FOG_DENSITY:
        if (values[0] < 0)
            gl_reject(call, GL_INVALID_VALUE, "density %g is negative", (double)values[0]);
        else
            fog->density = values[0];
        break;
    case GL_FOG_START:
        fog->start = values[0];
        break;
    case GL_FOG_END:
        fog->end = values[0];
        break;
    case GL_FOG_INDEX:
        fog->index = values[0];
        break;
    case GL_FOG_COLOR:
        fog->color = gl_load_vec4(values);
        break;
    default:
        gl_reject_enum(call, "fog parameter", pname);
    }
}

void gl_api_Fogiv(gl_call *call, GLenum pname, const GLint *values) {
    gl_api_Fogfv(call, pname, gl_parameters_from_ints(pname, values).values);
}

void gl_api_Fogf(gl_call *call, GLenum pname, GLfloat value) {
    if (gl_validate_scalar_parameter(call, pname))
        gl_api_Fogfv(call, pname, (gl_parameters){{value}}.values);
}

void gl_api_Fogi(gl_call *call, GLenum pname, GLint value) {
    gl_api_Fogf(call, pname, (float)value);
}

void gl_api_AlphaFunc(gl_call *call, GLenum func, GLfloat reference) {
    gl_alpha_test *test = &call->ctx->legacy.alpha_test;
    if (func < GL_NEVER || func > GL_ALWAYS) {
        gl_reject_enum(call, "comparison", func);
        return;
    }
    call->ctx->dirty |= GL_DIRTY_LEGACY_VALUES | (func != test->func ? GL_DIRTY_LEGACY_SHADERS : 0);
    test->func = func;
    test->reference = reference;
}

void gl_api_ClearIndex(gl_call *call, GLfloat index) {
    call->ctx->legacy.index.clear = index;
}

void gl_api_IndexMask(gl_call *call, GLuint mask) {
    call->ctx->legacy.index.write_mask = mask;
}

enum { STIPPLE_SIZE = 32 };

static bool locate_stipple(gl_call *call, gl_pixel_request request, gl_client_pixels *pixels) {
    gl_pixel_layout layout;
    request.dimensions = 2;
    request.size = (gl_extent){STIPPLE_SIZE, STIPPLE_SIZE, 1};
    return gl_parse_pixel_layout(call, GL_COLOR_INDEX, GL_BITMAP, &layout) &&
           gl_locate_pixels(call, &layout, &request, pixels) && pixels->width;
}

static uint8_t *find_bit(const gl_client_pixels *bitmap, uint32_t x, uint32_t y, uint8_t *mask) {
    uint32_t bit = bitmap->first_bit + x;
    *mask = bitmap->lsb_first ? 1 << bit % 8 : 0x80 >> bit % 8;
    return bitmap->first + y * bitmap->row_bytes + bit / 8;
}

void gl_api_PolygonStipple(gl_call *call, const GLubyte *pattern) {
    if (gl_unpack_bits(call, STIPPLE_SIZE, STIPPLE_SIZE, pattern, call->ctx->legacy.stipple_rows))
        call->ctx->dirty |= GL_DIRTY_LEGACY_VALUES;
}

static void replay_stipple(gl_call *call, const void *rows, const void *data) {
    if (gl_admit(call, GL_GATE_BEGIN | GL_GATE_BATCH))
        gl_set_state(call->ctx, call->ctx->legacy.stipple_rows, rows, sizeof call->ctx->legacy.stipple_rows,
                     GL_DIRTY_LEGACY_VALUES);
}

void gl_save_PolygonStipple(gl_call *call, const GLubyte *pattern) {
    uint32_t rows[STIPPLE_SIZE];
    if (gl_unpack_bits(call, STIPPLE_SIZE, STIPPLE_SIZE, pattern, rows))
        gl_list_record(call, replay_stipple, rows, sizeof rows, NULL, 0);
}

static void pack_stipple(gl_call *call, gl_pixel_request request) {
    gl_client_pixels pixels;
    if (!locate_stipple(call, request, &pixels))
        return;
    gl_client_pixels mapped = gl_map_pixels(call->ctx, &pixels, GL_PACKING);
    for (uint32_t y = 0; y < STIPPLE_SIZE; y++) {
        for (uint32_t x = 0; x < STIPPLE_SIZE; x++) {
            uint8_t mask, *byte = find_bit(&mapped, x, y, &mask);
            *byte = call->ctx->legacy.stipple_rows[y] >> x & 1 ? *byte | mask : *byte & ~mask;
        }
    }
    gl_unmap_pixels(&pixels);
}

void gl_api_GetPolygonStipple(gl_call *call, GLubyte *pattern) {
    pack_stipple(call, (gl_pixel_request){GL_PACKING, .pointer = pattern});
}

void gl_api_GetnPolygonStipple(gl_call *call, GLsizei capacity, GLubyte *pattern) {
    pack_stipple(call, (gl_pixel_request){GL_PACKING, .pointer = pattern, .has_limit = true, .limit_bytes = capacity});
}
