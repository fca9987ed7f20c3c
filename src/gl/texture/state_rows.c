/* gl/texture/state_rows.c: the texture state and limits that glGet reports. */
#include "gl/context.h"
#include "gl/pixel/internal_format.h"
#include "gl/texture/texture.h"

static bool get_active_texture(gl_call *call, const gl_state_row *row, uint32_t index, gl_state_value *value) {
    value->u[0] = GL_TEXTURE0 + call->ctx->texture.active_unit;
    return true;
}

static bool get_buffer_texture(gl_call *call, const gl_state_row *row, uint32_t index, gl_state_value *value) {
    const gl_texture *texture = gl_unit_texture(call->ctx, call->ctx->texture.active_unit, IR_TARGET_BUFFER);
    value->u[0] =
        row->name == GL_TEXTURE_BUFFER_FORMAT_ARB ? texture->buffer_format : gl_object_name(texture->buffer.buffer);
    return true;
}

/* Desktop GL lists only the formats that suit any picture: not those of one or two channels, floats or sRGB. */
static bool is_listed_as_compressed(const gl_context *ctx, const format_info *format) {
    if (!format_is_compressed(format) || !gl_find_sized_format(ctx, format->name))
        return false;
    bool is_s3tc =
        format->layout.compression >= FORMAT_COMPRESSION_DXT1 && format->layout.compression <= FORMAT_COMPRESSION_DXT5;
    if (is_s3tc && !gl_is_es(ctx))
        return format->layout.encoding == FORMAT_UNORM && format->layout.compression != FORMAT_COMPRESSION_DXT1_ALPHA;
    return gl_is_es(ctx) || (format->layout.compression >= FORMAT_COMPRESSION_ETC2 &&
                             format->layout.compression <= FORMAT_COMPRESSION_EAC_RG);
}

static bool get_compressed_formats(gl_call *call, const gl_state_row *row, uint32_t index, gl_state_value *value) {
    size_t count;
    const format_info *table = format_table(&count);
    value->count = 0;
    for (size_t i = 0; i < count; i++)
        if (is_listed_as_compressed(call->ctx, &table[i]))
            value->u[value->count++] = table[i].name;
    if (gl_is_es(call->ctx))
        value->u[value->count++] = GL_ETC1_RGB8_OES;
    if (row->name == GL_NUM_COMPRESSED_TEXTURE_FORMATS) {
        value->u[0] = value->count;
        value->count = 1;
    }
    return true;
}

#define UNIT_FIELD(member) \
    GL_FIELD(NAME, 1, texture.units[0].member), GL_INDEXED(texture.units), GL_SELECTED_BY(texture.active_unit)
#define IMAGE_FIELD(type, member) \
    GL_FIELD(type, 1, texture.image_units[0].member), GL_INDEXED(texture.image_units), .needs_index = true

const gl_state_row gl_texture_state_rows[] = {
    {GL_ACTIVE_TEXTURE, GL_IN_ALL, GL_COMPUTED(ENUM, 1, get_active_texture)},
    {GL_TEXTURE_CUBE_MAP_SEAMLESS, GL_IN_DESKTOP, GL_SWITCH(texture.seamless_cube, GL_DIRTY_TEXTURES)},
    {GL_SAMPLER_BINDING, GL_IN_ALL, UNIT_FIELD(sampler)},
    {GL_TEXTURE_BINDING_1D, GL_IN_DESKTOP, UNIT_FIELD(bound[IR_TARGET_1D])},
    {GL_TEXTURE_BINDING_2D, GL_IN_ALL, UNIT_FIELD(bound[IR_TARGET_2D])},
    {GL_TEXTURE_BINDING_3D, GL_IN_ALL, UNIT_FIELD(bound[IR_TARGET_3D])},
    {GL_TEXTURE_BINDING_CUBE_MAP, GL_IN_ALL, UNIT_FIELD(bound[IR_TARGET_CUBE])},
    {GL_TEXTURE_BINDING_RECTANGLE, GL_IN_DESKTOP, UNIT_FIELD(bound[IR_TARGET_RECTANGLE])},
    {GL_TEXTURE_BINDING_1D_ARRAY, GL_IN_DESKTOP, UNIT_FIELD(bound[IR_TARGET_1D_ARRAY])},
    {GL_TEXTURE_BINDING_2D_ARRAY, GL_IN_ALL, UNIT_FIELD(bound[IR_TARGET_2D_ARRAY])},
    {GL_TEXTURE_BINDING_CUBE_MAP_ARRAY, GL_IN_ALL, UNIT_FIELD(bound[IR_TARGET_CUBE_ARRAY])},
    {GL_TEXTURE_BINDING_BUFFER, GL_IN_ALL, UNIT_FIELD(bound[IR_TARGET_BUFFER])},
    {GL_TEXTURE_BINDING_2D_MULTISAMPLE, GL_IN_ALL, UNIT_FIELD(bound[IR_TARGET_2D_MULTISAMPLE])},
    {GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY, GL_IN_ALL, UNIT_FIELD(bound[IR_TARGET_2D_MULTISAMPLE_ARRAY])},
    {GL_TEXTURE_BUFFER_DATA_STORE_BINDING, GL_IN_ALL, GL_COMPUTED(UINT, 1, get_buffer_texture)},
    {GL_TEXTURE_BUFFER_FORMAT_ARB, GL_IN_DESKTOP, GL_COMPUTED(ENUM, 1, get_buffer_texture)},

    {GL_IMAGE_BINDING_NAME, GL_IN_ALL, IMAGE_FIELD(NAME, texture)},
    {GL_IMAGE_BINDING_LEVEL, GL_IN_ALL, IMAGE_FIELD(INT, level)},
    {GL_IMAGE_BINDING_LAYERED, GL_IN_ALL, IMAGE_FIELD(BOOL, layered)},
    {GL_IMAGE_BINDING_LAYER, GL_IN_ALL, IMAGE_FIELD(INT, layer)},
    {GL_IMAGE_BINDING_ACCESS, GL_IN_ALL, IMAGE_FIELD(ENUM, access), GL_INITIALLY(GL_READ_ONLY)},
    {GL_IMAGE_BINDING_FORMAT, GL_IN_ALL, IMAGE_FIELD(ENUM, format)},

    {GL_NUM_COMPRESSED_TEXTURE_FORMATS, GL_IN_ALL, GL_COMPUTED(INT, 1, get_compressed_formats)},
    {GL_COMPRESSED_TEXTURE_FORMATS, GL_IN_ALL, GL_COMPUTED(ENUM, 1, get_compressed_formats)},
    {GL_MAX_TEXTURE_SIZE, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_TEXTURE_SIZE)},
    {GL_MAX_CUBE_MAP_TEXTURE_SIZE, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_TEXTURE_SIZE)},
    {GL_MAX_RECTANGLE_TEXTURE_SIZE, GL_IN_DESKTOP, GL_STATE_CONSTANT(INT, GL_LIMIT_TEXTURE_SIZE)},
    {GL_MAX_3D_TEXTURE_SIZE, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_3D_TEXTURE_SIZE)},
    {GL_MAX_ARRAY_TEXTURE_LAYERS, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_TEXTURE_LAYERS)},
    {GL_MAX_TEXTURE_BUFFER_SIZE, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_TEXTURE_BUFFER_TEXELS)},
    {GL_TEXTURE_BUFFER_OFFSET_ALIGNMENT, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_BUFFER_OFFSET_ALIGNMENT)},
    {GL_MAX_TEXTURE_LOD_BIAS, GL_IN_ALL, GL_STATE_CONSTANT(FLOAT, GL_LIMIT_TEXTURE_LOD_BIAS)},
    {GL_MAX_TEXTURE_MAX_ANISOTROPY, GL_IN_ALL, GL_STATE_CONSTANT(FLOAT, GL_LIMIT_ANISOTROPY)},
    {GL_MAX_COLOR_TEXTURE_SAMPLES, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_SAMPLES)},
    {GL_MAX_DEPTH_TEXTURE_SAMPLES, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_SAMPLES)},
    {GL_MAX_INTEGER_SAMPLES, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_SAMPLES)},
    {GL_MAX_IMAGE_UNITS, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_IMAGE_UNITS)},
    GL_STATE_END,
};
