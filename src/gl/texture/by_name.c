/* gl/texture/by_name.c: the commands for a texture given by name. */
#include "gl/texture/commands.h"

void gl_api_TextureSubImage1D(gl_call *call, GLuint texture, GLint level, GLint xoffset, GLsizei width, GLenum format,
                              GLenum type, const void *pixels) {
    gl_texture_region region = {1, level, xoffset, 0, 0, {width, 1, 1}};
    gl_upload upload = {{GL_NAMING_DIRECT, texture}, region, .format = format, .type = type};
    gl_upload_texture(call, &upload, pixels);
}

void gl_api_CompressedTextureSubImage1D(gl_call *call, GLuint texture, GLint level, GLint xoffset, GLsizei width,
                                        GLenum format, GLsizei imageSize, const void *data) {
    gl_texture_region region = {1, level, xoffset, 0, 0, {width, 1, 1}};
    gl_upload upload = {
        {GL_NAMING_DIRECT, texture}, region, .format = format, .is_compressed = true, .compressed_bytes = imageSize};
    gl_upload_texture(call, &upload, data);
}

void gl_api_TextureSubImage2D(gl_call *call, GLuint texture, GLint level, GLint xoffset, GLint yoffset, GLsizei width,
                              GLsizei height, GLenum format, GLenum type, const void *pixels) {
    gl_texture_region region = {2, level, xoffset, yoffset, 0, {width, height, 1}};
    gl_upload upload = {{GL_NAMING_DIRECT, texture}, region, .format = format, .type = type};
    gl_upload_texture(call, &upload, pixels);
}

void gl_api_CompressedTextureSubImage2D(gl_call *call, GLuint texture, GLint level, GLint xoffset, GLint yoffset,
                                        GLsizei width, GLsizei height, GLenum format, GLsizei imageSize,
                                        const void *data) {
    gl_texture_region region = {2, level, xoffset, yoffset, 0, {width, height, 1}};
    gl_upload upload = {
        {GL_NAMING_DIRECT, texture}, region, .format = format, .is_compressed = true, .compressed_bytes = imageSize};
    gl_upload_texture(call, &upload, data);
}

void gl_api_TextureSubImage3D(gl_call *call, GLuint texture, GLint level, GLint xoffset, GLint yoffset, GLint zoffset,
                              GLsizei width, GLsizei height, GLsizei depth, GLenum format, GLenum type,
                              const void *pixels) {
    gl_texture_region region = {3, level, xoffset, yoffset, zoffset, {width, height, depth}};
    gl_upload upload = {{GL_NAMING_DIRECT, texture}, region, .format = format, .type = type};
    gl_upload_texture(call, &upload, pixels);
}

void gl_api_CompressedTextureSubImage3D(gl_call *call, GLuint texture, GLint level, GLint xoffset, GLint yoffset,
                                        GLint zoffset, GLsizei width, GLsizei height, GLsizei depth, GLenum format,
                                        GLsizei imageSize, const void *data) {
    gl_texture_region region = {3, level, xoffset, yoffset, zoffset, {width, height, depth}};
    gl_upload upload = {
        {GL_NAMING_DIRECT, texture}, region, .format = format, .is_compressed = true, .compressed_bytes = imageSize};
    gl_upload_texture(call, &upload, data);
}

void gl_api_CopyTextureSubImage1D(gl_call *call, GLuint texture, GLint level, GLint xoffset, GLint x, GLint y,
                                  GLsizei width) {
    gl_texture_region region = {1, level, xoffset, 0, 0, {width, 1, 1}};
    gl_copy_to_texture_region(call, gl_named_texture(call, texture), region, x, y);
}

void gl_api_CopyTextureSubImage2D(gl_call *call, GLuint texture, GLint level, GLint xoffset, GLint yoffset, GLint x,
                                  GLint y, GLsizei width, GLsizei height) {
    gl_texture_region region = {2, level, xoffset, yoffset, 0, {width, height, 1}};
    gl_copy_to_texture_region(call, gl_named_texture(call, texture), region, x, y);
}

void gl_api_CopyTextureSubImage3D(gl_call *call, GLuint texture, GLint level, GLint xoffset, GLint yoffset,
                                  GLint zoffset, GLint x, GLint y, GLsizei width, GLsizei height) {
    gl_texture_region region = {3, level, xoffset, yoffset, zoffset, {width, height, 1}};
    gl_copy_to_texture_region(call, gl_named_texture(call, texture), region, x, y);
}

void gl_api_GetTextureImage(gl_call *call, GLuint texture, GLint level, GLenum format, GLenum type, GLsizei bufSize,
                            void *pixels) {
    gl_download download = {{.level = level}, true, format, type, .limit_bytes = bufSize, .has_limit = true};
    gl_download_texture(call, gl_named_texture(call, texture), &download, pixels);
}

void gl_api_GetCompressedTextureImage(gl_call *call, GLuint texture, GLint level, GLsizei bufSize, void *pixels) {
    gl_download download = {{.level = level}, true, .is_compressed = true, .limit_bytes = bufSize, .has_limit = true};
    gl_download_texture(call, gl_named_texture(call, texture), &download, pixels);
}

void gl_api_GetTextureSubImage(gl_call *call, GLuint texture, GLint level, GLint xoffset, GLint yoffset, GLint zoffset,
                               GLsizei width, GLsizei height, GLsizei depth, GLenum format, GLenum type,
                               GLsizei bufSize, void *pixels) {
    gl_download download = {{3, level, xoffset, yoffset, zoffset, {width, height, depth}},
                            false,
                            format,
                            type,
                            .limit_bytes = bufSize,
                            .has_limit = true};
    gl_download_texture(call, gl_named_texture(call, texture), &download, pixels);
}

void gl_api_GetCompressedTextureSubImage(gl_call *call, GLuint texture, GLint level, GLint xoffset, GLint yoffset,
                                         GLint zoffset, GLsizei width, GLsizei height, GLsizei depth, GLsizei bufSize,
                                         void *pixels) {
    gl_download download = {{3, level, xoffset, yoffset, zoffset, {width, height, depth}},
                            false,
                            .is_compressed = true,
                            .limit_bytes = bufSize,
                            .has_limit = true};
    gl_download_texture(call, gl_named_texture(call, texture), &download, pixels);
}

void gl_api_TextureStorage1D(gl_call *call, GLuint texture, GLsizei levels, GLenum internalformat, GLsizei width) {
    gl_allocate_texture(call, gl_named_texture(call, texture), 1, levels, internalformat, (gl_extent){width, 1, 1});
}

void gl_api_TextureStorage2D(gl_call *call, GLuint texture, GLsizei levels, GLenum internalformat, GLsizei width,
                             GLsizei height) {
    gl_allocate_texture(call, gl_named_texture(call, texture), 2, levels, internalformat,
                        (gl_extent){width, height, 1});
}

void gl_api_TextureStorage3D(gl_call *call, GLuint texture, GLsizei levels, GLenum internalformat, GLsizei width,
                             GLsizei height, GLsizei depth) {
    gl_allocate_texture(call, gl_named_texture(call, texture), 3, levels, internalformat,
                        (gl_extent){width, height, depth});
}

void gl_api_TextureStorage2DMultisample(gl_call *call, GLuint texture, GLsizei samples, GLenum internalformat,
                                        GLsizei width, GLsizei height, GLboolean fixedsamplelocations) {
    gl_multisample_storage storage = {2, samples, internalformat, {width, height, 1}, fixedsamplelocations, true};
    gl_allocate_multisample_texture(call, gl_named_texture(call, texture), &storage);
}

void gl_api_TextureStorage3DMultisample(gl_call *call, GLuint texture, GLsizei samples, GLenum internalformat,
                                        GLsizei width, GLsizei height, GLsizei depth, GLboolean fixedsamplelocations) {
    gl_multisample_storage storage = {3, samples, internalformat, {width, height, depth}, fixedsamplelocations, true};
    gl_allocate_multisample_texture(call, gl_named_texture(call, texture), &storage);
}

void gl_api_TextureBufferRange(gl_call *call, GLuint texture, GLenum internalformat, GLuint buffer, GLintptr offset,
                               GLsizeiptr size) {
    gl_attach_texture_buffer_range(call, gl_named_texture(call, texture), internalformat, buffer, offset, size);
}

void gl_api_TextureBuffer(gl_call *call, GLuint texture, GLenum internalformat, GLuint buffer) {
    gl_attach_texture_buffer(call, gl_named_texture(call, texture), internalformat, buffer);
}

void gl_api_GenerateTextureMipmap(gl_call *call, GLuint texture) {
    gl_generate_mipmaps(call, gl_named_texture(call, texture));
}

void gl_api_TextureParameterf(gl_call *call, GLuint texture, GLenum pname, GLfloat param) {
    gl_set_texture_parameter(call, gl_named_texture(call, texture),
                             (gl_parameter){pname, GL_GIVEN_FLOAT, false, &param});
}

void gl_api_TextureParameteri(gl_call *call, GLuint texture, GLenum pname, GLint param) {
    gl_set_texture_parameter(call, gl_named_texture(call, texture), (gl_parameter){pname, GL_GIVEN_INT, false, &param});
}

void gl_api_TextureParameterfv(gl_call *call, GLuint texture, GLenum pname, const GLfloat *params) {
    gl_set_texture_parameter(call, gl_named_texture(call, texture),
                             (gl_parameter){pname, GL_GIVEN_FLOAT, true, params});
}

void gl_api_TextureParameteriv(gl_call *call, GLuint texture, GLenum pname, const GLint *params) {
    gl_set_texture_parameter(call, gl_named_texture(call, texture), (gl_parameter){pname, GL_GIVEN_INT, true, params});
}

void gl_api_TextureParameterIiv(gl_call *call, GLuint texture, GLenum pname, const GLint *params) {
    gl_set_texture_parameter(call, gl_named_texture(call, texture),
                             (gl_parameter){pname, GL_GIVEN_PURE_INT, true, params});
}

void gl_api_TextureParameterIuiv(gl_call *call, GLuint texture, GLenum pname, const GLuint *params) {
    gl_set_texture_parameter(call, gl_named_texture(call, texture),
                             (gl_parameter){pname, GL_GIVEN_PURE_UINT, true, params});
}

void gl_api_GetTextureParameterfv(gl_call *call, GLuint texture, GLenum pname, GLfloat *params) {
    gl_get_texture_parameter(call, gl_named_texture(call, texture), pname, GL_GIVEN_FLOAT, params);
}

void gl_api_GetTextureParameteriv(gl_call *call, GLuint texture, GLenum pname, GLint *params) {
    gl_get_texture_parameter(call, gl_named_texture(call, texture), pname, GL_GIVEN_INT, params);
}

void gl_api_GetTextureParameterIiv(gl_call *call, GLuint texture, GLenum pname, GLint *params) {
    gl_get_texture_parameter(call, gl_named_texture(call, texture), pname, GL_GIVEN_PURE_INT, params);
}

void gl_api_GetTextureParameterIuiv(gl_call *call, GLuint texture, GLenum pname, GLuint *params) {
    gl_get_texture_parameter(call, gl_named_texture(call, texture), pname, GL_GIVEN_PURE_UINT, params);
}

void gl_api_GetTextureLevelParameterfv(gl_call *call, GLuint texture, GLint level, GLenum pname, GLfloat *params) {
    gl_get_level_parameter(call, gl_named_texture(call, texture), level, pname, GL_GIVEN_FLOAT, params);
}

void gl_api_GetTextureLevelParameteriv(gl_call *call, GLuint texture, GLint level, GLenum pname, GLint *params) {
    gl_get_level_parameter(call, gl_named_texture(call, texture), level, pname, GL_GIVEN_INT, params);
}
