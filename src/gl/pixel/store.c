/* gl/pixel/store.c: glPixelStore, and the queries of pixel state. */
#include "gl/context.h"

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

/* glPixelStore finds its fields here too. */
const gl_state_row gl_pixel_state_rows[] = {
    STORE_ROWS(PACK, pixel.pack),
    STORE_ROWS(UNPACK, pixel.unpack),
    {GL_PACK_IMAGE_HEIGHT, GL_IN_DESKTOP, GL_FIELD(INT, 1, pixel.pack.image_height)},
    {GL_PACK_SKIP_IMAGES, GL_IN_DESKTOP, GL_FIELD(INT, 1, pixel.pack.skip_images)},
    {GL_PACK_INVERT_MESA, GL_IN_DESKTOP, GL_FIELD(BOOL, 1, pixel.pack.invert)},
    {GL_UNPACK_IMAGE_HEIGHT, GL_IN_ALL, GL_FIELD(INT, 1, pixel.unpack.image_height)},
    {GL_UNPACK_SKIP_IMAGES, GL_IN_ALL, GL_FIELD(INT, 1, pixel.unpack.skip_images)},
    GL_STATE_END,
};

bool gl_pixel_state_init(gl_context *ctx) {
    return true;
}

void gl_pixel_state_destroy(gl_context *ctx) {
    gl_pixel_transfer_destroy(&ctx->pixel.transfer);
}

static const gl_state_row *find_row(gl_call *call, GLenum name) {
    for (const gl_state_row *row = gl_pixel_state_rows; row->name; row++)
        if (row->name == name && row->apis >> call->ctx->profile & 1)
            return row;
    gl_reject_enum(call, "pixel storage parameter", name);
    return NULL;
}

static void store(gl_call *call, GLenum name, bool flag, GLint number) {
    const gl_state_row *row = find_row(call, name);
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
