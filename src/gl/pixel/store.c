/* gl/pixel/store.c: glPixelStore, and the queries of pixel state. */
#include "gl/context.h"
#include "gl/legacy/pixel_shaders.h"

#define STORE_ROWS(PREFIX, store) \
    {GL_##PREFIX##_SWAP_BYTES, GL_IN_DESKTOP, GL_FIELD(BOOL, 1, store.swap_bytes)}, \
        {GL_##PREFIX##_LSB_FIRST, GL_IN_DESKTOP, GL_FIELD(BOOL, 1, store.lsb_first)}, \
        {GL_##PREFIX##_ROW_LENGTH, GL_IN_ALL, GL_FIELD(INT, 1, store.row_length)}, \
        {GL_##PREFIX##_SKIP_PIXELS, GL_IN_ALL, GL_FIELD(INT, 1, store.skip_pixels)}, \
        {GL_##PREFIX##_SKIP_ROWS, GL_IN_ALL, GL_FIELD(INT, 1, store.skip_rows)}, \
        {GL_##PREFIX##_ALIGNMENT, GL_IN_ALL, GL_FIELD(INT, 1, store.alignment), GL_INITIALLY(4)}, \
        {GL_##PREFIX##_COMPRESSED_BLOCK_WIDTH, GL_IN_DESKTOP, GL_FIELD(INT, 1, store.block_width)}, \
        {GL_##PREFIX##_COMPRESSED_BLOCK_HEIGHT, GL_IN_DESKTOP, GL_FIELD(INT, 1, store.block_height)}, \
        {GL_##PREFIX##_COMPRESSED_BLOCK_DEPTH, GL_IN_DESKTOP, GL_FIELD(INT, 1, store.block_depth)}, { \
        GL_##PREFIX##_COMPRESSED_BLOCK_SIZE, GL_IN_DESKTOP, GL_FIELD(INT, 1, store.block_bytes) \
    }

#define MODE_FIELD(type, member) GL_IN_COMPATIBILITY, GL_FIELD(type, 1, pixel.transfer.mode.member)
#define MAP_SIZE_ROW(name) \
    { \
        GL_PIXEL_MAP_##name##_SIZE, GL_IN_COMPATIBILITY, \
            GL_FIELD(INT, 1, pixel.transfer.map_sizes[GL_PIXEL_MAP_##name - GL_PIXEL_MAP_I_TO_I]), GL_INITIALLY(1) \
    }

const gl_state_row gl_pixel_state_rows[] = {
    STORE_ROWS(PACK, pixel.pack),
    STORE_ROWS(UNPACK, pixel.unpack),
    {GL_PACK_IMAGE_HEIGHT, GL_IN_DESKTOP, GL_FIELD(INT, 1, pixel.pack.image_height)},
    {GL_PACK_SKIP_IMAGES, GL_IN_DESKTOP, GL_FIELD(INT, 1, pixel.pack.skip_images)},
    {GL_PACK_INVERT_MESA, GL_IN_DESKTOP, GL_FIELD(BOOL, 1, pixel.pack.invert)},
    {GL_PACK_REVERSE_ROW_ORDER_ANGLE, GL_IN_ES, GL_FIELD(BOOL, 1, pixel.pack.invert)},
    {GL_UNPACK_IMAGE_HEIGHT, GL_IN_ALL, GL_FIELD(INT, 1, pixel.unpack.image_height)},
    {GL_UNPACK_SKIP_IMAGES, GL_IN_ALL, GL_FIELD(INT, 1, pixel.unpack.skip_images)},

    {GL_MAP_COLOR, MODE_FIELD(BOOL, map_color)},
    {GL_MAP_STENCIL, MODE_FIELD(BOOL, map_stencil)},
    {GL_INDEX_SHIFT, MODE_FIELD(INT, index_shift)},
    {GL_INDEX_OFFSET, MODE_FIELD(INT, index_offset)},
    {GL_RED_SCALE, MODE_FIELD(FLOAT, scale[0]), GL_INITIALLY(1)},
    {GL_GREEN_SCALE, MODE_FIELD(FLOAT, scale[1]), GL_INITIALLY(1)},
    {GL_BLUE_SCALE, MODE_FIELD(FLOAT, scale[2]), GL_INITIALLY(1)},
    {GL_ALPHA_SCALE, MODE_FIELD(FLOAT, scale[3]), GL_INITIALLY(1)},
    {GL_DEPTH_SCALE, MODE_FIELD(FLOAT, depth_scale), GL_INITIALLY(1)},
    {GL_RED_BIAS, MODE_FIELD(FLOAT, bias[0])},
    {GL_GREEN_BIAS, MODE_FIELD(FLOAT, bias[1])},
    {GL_BLUE_BIAS, MODE_FIELD(FLOAT, bias[2])},
    {GL_ALPHA_BIAS, MODE_FIELD(FLOAT, bias[3])},
    {GL_DEPTH_BIAS, MODE_FIELD(FLOAT, depth_bias)},
    {GL_ZOOM_X, MODE_FIELD(FLOAT, zoom[0]), GL_INITIALLY(1)},
    {GL_ZOOM_Y, MODE_FIELD(FLOAT, zoom[1]), GL_INITIALLY(1)},
    MAP_SIZE_ROW(I_TO_I),
    MAP_SIZE_ROW(S_TO_S),
    MAP_SIZE_ROW(I_TO_R),
    MAP_SIZE_ROW(I_TO_G),
    MAP_SIZE_ROW(I_TO_B),
    MAP_SIZE_ROW(I_TO_A),
    MAP_SIZE_ROW(R_TO_R),
    MAP_SIZE_ROW(G_TO_G),
    MAP_SIZE_ROW(B_TO_B),
    MAP_SIZE_ROW(A_TO_A),
    {GL_MAX_PIXEL_MAP_TABLE, GL_IN_COMPATIBILITY, GL_STATE_CONSTANT(INT, GL_LIMIT_PIXEL_MAP_ENTRIES)},
    GL_STATE_END,
};

bool gl_pixel_state_init(gl_context *ctx) {
    return true;
}

void gl_pixel_state_destroy(gl_context *ctx) {
    gl_pixel_transfer_destroy(&ctx->pixel.transfer);
    gl_pixel_shaders_destroy(ctx);
}

const gl_state_row *gl_find_pixel_parameter(gl_call *call, GLenum name, const void *begin, const void *end) {
    for (const gl_state_row *row = gl_pixel_state_rows; row->name; row++) {
        const void *field = (const uint8_t *)call->ctx + row->offset_bytes;
        if (row->name == name && row->apis >> call->ctx->profile & 1 && field >= begin && field < end)
            return row;
    }
    gl_reject_enum(call, "parameter of this command", name);
    return NULL;
}

static void store(gl_call *call, GLenum name, bool flag, GLint number) {
    const gl_state_row *row = gl_find_pixel_parameter(call, name, &call->ctx->pixel.pack, &call->ctx->pixel.transfer);
    if (!row)
        return;
    void *field = (uint8_t *)call->ctx + row->offset_bytes;
    bool is_alignment = name == GL_PACK_ALIGNMENT || name == GL_UNPACK_ALIGNMENT;
    if (row->type == GL_STATE_BOOL)
        *(bool *)field = flag;
    else if (is_alignment && (number < 1 || number > 8 || !util_is_pow2(number)))
        gl_reject(call, GL_INVALID_VALUE, "alignment %d is not 1, 2, 4 or 8", number);
    else if (gl_validate_not_negative(call, gl_enum_name(name), number))
        *(int32_t *)field = number;
}

void gl_api_PixelStorei(gl_call *call, GLenum pname, GLint param) {
    store(call, pname, param != 0, param);
}

void gl_api_PixelStoref(gl_call *call, GLenum pname, GLfloat param) {
    gl_state_value value = {.type = GL_STATE_FLOAT, .count = 1, .f = {param}};
    GLint rounded;
    gl_state_convert(&value, GL_STATE_INT, &rounded);
    store(call, pname, param != 0, rounded);
}
