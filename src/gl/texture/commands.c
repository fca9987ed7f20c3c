/* gl/texture/commands.c: the texture commands. GL spells most of them four ways: for the bound texture, for a named
 * one, and for a named one or a unit's in EXT_direct_state_access. The generator leads them all to these bodies. */
#include "gl/texture/commands.h"

void gl_api_TexImage1D(gl_call *call, gl_texture_naming naming, GLint level, GLint internalformat, GLsizei width,
                       GLint border, GLenum format, GLenum type, const void *pixels) {
    gl_texture_region region = {1, level, 0, 0, 0, {width, 1, 1}};
    gl_upload upload = {naming, region, true, internalformat, border, format, type};
    gl_upload_texture(call, &upload, pixels);
}

void gl_api_CompressedTexImage1D(gl_call *call, gl_texture_naming naming, GLint level, GLenum internalformat,
                                 GLsizei width, GLint border, GLsizei imageSize, const void *data) {
    gl_texture_region region = {1, level, 0, 0, 0, {width, 1, 1}};
    gl_upload upload = {naming, region, true, internalformat, border, internalformat, GL_NONE, true, imageSize};
    gl_upload_texture(call, &upload, data);
}

void gl_api_TexSubImage1D(gl_call *call, gl_texture_naming naming, GLint level, GLint xoffset, GLsizei width,
                          GLenum format, GLenum type, const void *pixels) {
    gl_texture_region region = {1, level, xoffset, 0, 0, {width, 1, 1}};
    gl_upload upload = {naming, region, .format = format, .type = type};
    gl_upload_texture(call, &upload, pixels);
}

void gl_api_CompressedTexSubImage1D(gl_call *call, gl_texture_naming naming, GLint level, GLint xoffset, GLsizei width,
                                    GLenum format, GLsizei imageSize, const void *data) {
    gl_texture_region region = {1, level, xoffset, 0, 0, {width, 1, 1}};
    gl_upload upload = {naming, region, .format = format, .is_compressed = true, .compressed_bytes = imageSize};
    gl_upload_texture(call, &upload, data);
}

void gl_api_TexImage2D(gl_call *call, gl_texture_naming naming, GLint level, GLint internalformat, GLsizei width,
                       GLsizei height, GLint border, GLenum format, GLenum type, const void *pixels) {
    gl_texture_region region = {2, level, 0, 0, 0, {width, height, 1}};
    gl_upload upload = {naming, region, true, internalformat, border, format, type};
    gl_upload_texture(call, &upload, pixels);
}

void gl_api_CompressedTexImage2D(gl_call *call, gl_texture_naming naming, GLint level, GLenum internalformat,
                                 GLsizei width, GLsizei height, GLint border, GLsizei imageSize, const void *data) {
    gl_texture_region region = {2, level, 0, 0, 0, {width, height, 1}};
    gl_upload upload = {naming, region, true, internalformat, border, internalformat, GL_NONE, true, imageSize};
    gl_upload_texture(call, &upload, data);
}

void gl_api_TexSubImage2D(gl_call *call, gl_texture_naming naming, GLint level, GLint xoffset, GLint yoffset,
                          GLsizei width, GLsizei height, GLenum format, GLenum type, const void *pixels) {
    gl_texture_region region = {2, level, xoffset, yoffset, 0, {width, height, 1}};
    gl_upload upload = {naming, region, .format = format, .type = type};
    gl_upload_texture(call, &upload, pixels);
}

void gl_api_CompressedTexSubImage2D(gl_call *call, gl_texture_naming naming, GLint level, GLint xoffset, GLint yoffset,
                                    GLsizei width, GLsizei height, GLenum format, GLsizei imageSize, const void *data) {
    gl_texture_region region = {2, level, xoffset, yoffset, 0, {width, height, 1}};
    gl_upload upload = {naming, region, .format = format, .is_compressed = true, .compressed_bytes = imageSize};
    gl_upload_texture(call, &upload, data);
}

void gl_api_TexImage3D(gl_call *call, gl_texture_naming naming, GLint level, GLint internalformat, GLsizei width,
                       GLsizei height, GLsizei depth, GLint border, GLenum format, GLenum type, const void *pixels) {
    gl_texture_region region = {3, level, 0, 0, 0, {width, height, depth}};
    gl_upload upload = {naming, region, true, internalformat, border, format, type};
    gl_upload_texture(call, &upload, pixels);
}

void gl_api_CompressedTexImage3D(gl_call *call, gl_texture_naming naming, GLint level, GLenum internalformat,
                                 GLsizei width, GLsizei height, GLsizei depth, GLint border, GLsizei imageSize,
                                 const void *data) {
    gl_texture_region region = {3, level, 0, 0, 0, {width, height, depth}};
    gl_upload upload = {naming, region, true, internalformat, border, internalformat, GL_NONE, true, imageSize};
    gl_upload_texture(call, &upload, data);
}

void gl_api_TexSubImage3D(gl_call *call, gl_texture_naming naming, GLint level, GLint xoffset, GLint yoffset,
                          GLint zoffset, GLsizei width, GLsizei height, GLsizei depth, GLenum format, GLenum type,
                          const void *pixels) {
    gl_texture_region region = {3, level, xoffset, yoffset, zoffset, {width, height, depth}};
    gl_upload upload = {naming, region, .format = format, .type = type};
    gl_upload_texture(call, &upload, pixels);
}

void gl_api_CompressedTexSubImage3D(gl_call *call, gl_texture_naming naming, GLint level, GLint xoffset, GLint yoffset,
                                    GLint zoffset, GLsizei width, GLsizei height, GLsizei depth, GLenum format,
                                    GLsizei imageSize, const void *data) {
    gl_texture_region region = {3, level, xoffset, yoffset, zoffset, {width, height, depth}};
    gl_upload upload = {naming, region, .format = format, .is_compressed = true, .compressed_bytes = imageSize};
    gl_upload_texture(call, &upload, data);
}

void gl_api_CopyTexImage1D(gl_call *call, gl_texture_naming naming, GLint level, GLenum internalformat, GLint x,
                           GLint y, GLsizei width, GLint border) {
    gl_texture_region region = {1, level, 0, 0, 0, {width, 1, 1}};
    gl_copy_to_texture_level(call, gl_resolve_texture(call, naming), region, internalformat, border, x, y);
}

void gl_api_CopyTexSubImage1D(gl_call *call, gl_texture_naming naming, GLint level, GLint xoffset, GLint x, GLint y,
                              GLsizei width) {
    gl_texture_region region = {1, level, xoffset, 0, 0, {width, 1, 1}};
    gl_copy_to_texture_region(call, gl_resolve_texture(call, naming), region, x, y);
}

void gl_api_CopyTexImage2D(gl_call *call, gl_texture_naming naming, GLint level, GLenum internalformat, GLint x,
                           GLint y, GLsizei width, GLsizei height, GLint border) {
    gl_texture_region region = {2, level, 0, 0, 0, {width, height, 1}};
    gl_copy_to_texture_level(call, gl_resolve_texture(call, naming), region, internalformat, border, x, y);
}

void gl_api_CopyTexSubImage2D(gl_call *call, gl_texture_naming naming, GLint level, GLint xoffset, GLint yoffset,
                              GLint x, GLint y, GLsizei width, GLsizei height) {
    gl_texture_region region = {2, level, xoffset, yoffset, 0, {width, height, 1}};
    gl_copy_to_texture_region(call, gl_resolve_texture(call, naming), region, x, y);
}

void gl_api_CopyTexSubImage3D(gl_call *call, gl_texture_naming naming, GLint level, GLint xoffset, GLint yoffset,
                              GLint zoffset, GLint x, GLint y, GLsizei width, GLsizei height) {
    gl_texture_region region = {3, level, xoffset, yoffset, zoffset, {width, height, 1}};
    gl_copy_to_texture_region(call, gl_resolve_texture(call, naming), region, x, y);
}

void gl_api_GetTexImage(gl_call *call, gl_texture_naming naming, GLint level, GLenum format, GLenum type,
                        void *pixels) {
    gl_download download = {{.level = level}, true, format, type};
    gl_download_texture(call, gl_resolve_texture(call, naming), &download, pixels);
}

void gl_api_GetCompressedTexImage(gl_call *call, gl_texture_naming naming, GLint level, void *pixels) {
    gl_download download = {{.level = level}, true, .is_compressed = true};
    gl_download_texture(call, gl_resolve_texture(call, naming), &download, pixels);
}

void gl_api_GetnTexImage(gl_call *call, gl_texture_naming naming, GLint level, GLenum format, GLenum type,
                         GLsizei bufSize, void *pixels) {
    gl_download download = {{.level = level}, true, format, type, .limit_bytes = bufSize, .has_limit = true};
    gl_download_texture(call, gl_resolve_texture(call, naming), &download, pixels);
}

void gl_api_GetnCompressedTexImage(gl_call *call, gl_texture_naming naming, GLint level, GLsizei bufSize,
                                   void *pixels) {
    gl_download download = {{.level = level}, true, .is_compressed = true, .limit_bytes = bufSize, .has_limit = true};
    gl_download_texture(call, gl_resolve_texture(call, naming), &download, pixels);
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

void gl_api_TexStorage1D(gl_call *call, gl_texture_naming naming, GLsizei levels, GLenum internalformat,
                         GLsizei width) {
    gl_allocate_texture(call, gl_resolve_texture(call, naming), 1, levels, internalformat, (gl_extent){width, 1, 1});
}

void gl_api_TexStorage2D(gl_call *call, gl_texture_naming naming, GLsizei levels, GLenum internalformat, GLsizei width,
                         GLsizei height) {
    gl_allocate_texture(call, gl_resolve_texture(call, naming), 2, levels, internalformat,
                        (gl_extent){width, height, 1});
}

void gl_api_TexStorage3D(gl_call *call, gl_texture_naming naming, GLsizei levels, GLenum internalformat, GLsizei width,
                         GLsizei height, GLsizei depth) {
    gl_allocate_texture(call, gl_resolve_texture(call, naming), 3, levels, internalformat,
                        (gl_extent){width, height, depth});
}

void gl_api_TexStorage2DMultisample(gl_call *call, gl_texture_naming naming, GLsizei samples, GLenum internalformat,
                                    GLsizei width, GLsizei height, GLboolean fixedsamplelocations) {
    gl_multisample_storage storage = {2, samples, internalformat, {width, height, 1}, fixedsamplelocations, true};
    gl_allocate_multisample_texture(call, gl_resolve_texture(call, naming), &storage);
}

void gl_api_TexImage2DMultisample(gl_call *call, gl_texture_naming naming, GLsizei samples, GLenum internalformat,
                                  GLsizei width, GLsizei height, GLboolean fixedsamplelocations) {
    gl_multisample_storage storage = {2, samples, internalformat, {width, height, 1}, fixedsamplelocations, false};
    gl_allocate_multisample_texture(call, gl_resolve_texture(call, naming), &storage);
}

void gl_api_TexStorage3DMultisample(gl_call *call, gl_texture_naming naming, GLsizei samples, GLenum internalformat,
                                    GLsizei width, GLsizei height, GLsizei depth, GLboolean fixedsamplelocations) {
    gl_multisample_storage storage = {3, samples, internalformat, {width, height, depth}, fixedsamplelocations, true};
    gl_allocate_multisample_texture(call, gl_resolve_texture(call, naming), &storage);
}

void gl_api_TexImage3DMultisample(gl_call *call, gl_texture_naming naming, GLsizei samples, GLenum internalformat,
                                  GLsizei width, GLsizei height, GLsizei depth, GLboolean fixedsamplelocations) {
    gl_multisample_storage storage = {3, samples, internalformat, {width, height, depth}, fixedsamplelocations, false};
    gl_allocate_multisample_texture(call, gl_resolve_texture(call, naming), &storage);
}

void gl_api_TexBufferRange(gl_call *call, gl_texture_naming naming, GLenum internalformat, GLuint buffer,
                           GLintptr offset, GLsizeiptr size) {
    gl_attach_texture_buffer_range(call, gl_resolve_texture(call, naming), internalformat, buffer, offset, size);
}

void gl_api_TexBuffer(gl_call *call, gl_texture_naming naming, GLenum internalformat, GLuint buffer) {
    gl_attach_texture_buffer(call, gl_resolve_texture(call, naming), internalformat, buffer);
}

void gl_api_GenerateMipmap(gl_call *call, gl_texture_naming naming) {
    gl_generate_mipmaps(call, gl_resolve_texture(call, naming));
}

void gl_api_TexParameterf(gl_call *call, gl_texture_naming naming, GLenum pname, GLfloat param) {
    gl_set_texture_parameter(call, gl_resolve_texture(call, naming),
                             (gl_parameter){pname, GL_GIVEN_FLOAT, false, &param});
}

void gl_api_TexParameteri(gl_call *call, gl_texture_naming naming, GLenum pname, GLint param) {
    gl_set_texture_parameter(call, gl_resolve_texture(call, naming),
                             (gl_parameter){pname, GL_GIVEN_INT, false, &param});
}

void gl_api_TexParameterfv(gl_call *call, gl_texture_naming naming, GLenum pname, const GLfloat *params) {
    gl_set_texture_parameter(call, gl_resolve_texture(call, naming),
                             (gl_parameter){pname, GL_GIVEN_FLOAT, true, params});
}

void gl_api_TexParameteriv(gl_call *call, gl_texture_naming naming, GLenum pname, const GLint *params) {
    gl_set_texture_parameter(call, gl_resolve_texture(call, naming), (gl_parameter){pname, GL_GIVEN_INT, true, params});
}

void gl_api_TexParameterIiv(gl_call *call, gl_texture_naming naming, GLenum pname, const GLint *params) {
    gl_set_texture_parameter(call, gl_resolve_texture(call, naming),
                             (gl_parameter){pname, GL_GIVEN_PURE_INT, true, params});
}

void gl_api_TexParameterIuiv(gl_call *call, gl_texture_naming naming, GLenum pname, const GLuint *params) {
    gl_set_texture_parameter(call, gl_resolve_texture(call, naming),
                             (gl_parameter){pname, GL_GIVEN_PURE_UINT, true, params});
}

void gl_api_GetTexParameterfv(gl_call *call, gl_texture_naming naming, GLenum pname, GLfloat *params) {
    gl_get_texture_parameter(call, gl_resolve_texture(call, naming), pname, GL_GIVEN_FLOAT, params);
}

void gl_api_GetTexParameteriv(gl_call *call, gl_texture_naming naming, GLenum pname, GLint *params) {
    gl_get_texture_parameter(call, gl_resolve_texture(call, naming), pname, GL_GIVEN_INT, params);
}

void gl_api_GetTexParameterIiv(gl_call *call, gl_texture_naming naming, GLenum pname, GLint *params) {
    gl_get_texture_parameter(call, gl_resolve_texture(call, naming), pname, GL_GIVEN_PURE_INT, params);
}

void gl_api_GetTexParameterIuiv(gl_call *call, gl_texture_naming naming, GLenum pname, GLuint *params) {
    gl_get_texture_parameter(call, gl_resolve_texture(call, naming), pname, GL_GIVEN_PURE_UINT, params);
}

void gl_api_GetTexLevelParameterfv(gl_call *call, gl_texture_naming naming, GLint level, GLenum pname,
                                   GLfloat *params) {
    gl_get_level_parameter(call, gl_resolve_texture(call, naming), level, pname, GL_GIVEN_FLOAT, params);
}

void gl_api_GetTexLevelParameteriv(gl_call *call, gl_texture_naming naming, GLint level, GLenum pname, GLint *params) {
    gl_get_level_parameter(call, gl_resolve_texture(call, naming), level, pname, GL_GIVEN_INT, params);
}
