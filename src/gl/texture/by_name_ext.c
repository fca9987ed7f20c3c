/* gl/texture/by_name_ext.c: the commands for a texture given by name and target (EXT_direct_state_access). */
#include "gl/texture/commands.h"

void gl_api_TextureImage1DEXT(gl_call *call, GLuint texture, GLenum target, GLint level, GLint internalformat,
                              GLsizei width, GLint border, GLenum format, GLenum type, const void *pixels) {
    gl_texture_region region = {1, level, 0, 0, 0, {width, 1, 1}};
    gl_upload upload = {{GL_NAMING_DIRECT_EXT, texture, target}, region, true, internalformat, border, format, type};
    gl_upload_texture(call, &upload, pixels);
}

void gl_api_CompressedTextureImage1DEXT(gl_call *call, GLuint texture, GLenum target, GLint level,
                                        GLenum internalformat, GLsizei width, GLint border, GLsizei imageSize,
                                        const void *data) {
    gl_texture_region region = {1, level, 0, 0, 0, {width, 1, 1}};
    gl_upload upload = {{GL_NAMING_DIRECT_EXT, texture, target},
                        region,
                        true,
                        internalformat,
                        border,
                        internalformat,
                        GL_NONE,
                        true,
                        imageSize};
    gl_upload_texture(call, &upload, data);
}

void gl_api_TextureSubImage1DEXT(gl_call *call, GLuint texture, GLenum target, GLint level, GLint xoffset,
                                 GLsizei width, GLenum format, GLenum type, const void *pixels) {
    gl_texture_region region = {1, level, xoffset, 0, 0, {width, 1, 1}};
    gl_upload upload = {{GL_NAMING_DIRECT_EXT, texture, target}, region, .format = format, .type = type};
    gl_upload_texture(call, &upload, pixels);
}

void gl_api_CompressedTextureSubImage1DEXT(gl_call *call, GLuint texture, GLenum target, GLint level, GLint xoffset,
                                           GLsizei width, GLenum format, GLsizei imageSize, const void *data) {
    gl_texture_region region = {1, level, xoffset, 0, 0, {width, 1, 1}};
    gl_upload upload = {{GL_NAMING_DIRECT_EXT, texture, target},
                        region,
                        .format = format,
                        .is_compressed = true,
                        .compressed_bytes = imageSize};
    gl_upload_texture(call, &upload, data);
}

void gl_api_TextureImage2DEXT(gl_call *call, GLuint texture, GLenum target, GLint level, GLint internalformat,
                              GLsizei width, GLsizei height, GLint border, GLenum format, GLenum type,
                              const void *pixels) {
    gl_texture_region region = {2, level, 0, 0, 0, {width, height, 1}};
    gl_upload upload = {{GL_NAMING_DIRECT_EXT, texture, target}, region, true, internalformat, border, format, type};
    gl_upload_texture(call, &upload, pixels);
}

void gl_api_CompressedTextureImage2DEXT(gl_call *call, GLuint texture, GLenum target, GLint level,
                                        GLenum internalformat, GLsizei width, GLsizei height, GLint border,
                                        GLsizei imageSize, const void *data) {
    gl_texture_region region = {2, level, 0, 0, 0, {width, height, 1}};
    gl_upload upload = {{GL_NAMING_DIRECT_EXT, texture, target},
                        region,
                        true,
                        internalformat,
                        border,
                        internalformat,
                        GL_NONE,
                        true,
                        imageSize};
    gl_upload_texture(call, &upload, data);
}

void gl_api_TextureSubImage2DEXT(gl_call *call, GLuint texture, GLenum target, GLint level, GLint xoffset,
                                 GLint yoffset, GLsizei width, GLsizei height, GLenum format, GLenum type,
                                 const void *pixels) {
    gl_texture_region region = {2, level, xoffset, yoffset, 0, {width, height, 1}};
    gl_upload upload = {{GL_NAMING_DIRECT_EXT, texture, target}, region, .format = format, .type = type};
    gl_upload_texture(call, &upload, pixels);
}

void gl_api_CompressedTextureSubImage2DEXT(gl_call *call, GLuint texture, GLenum target, GLint level, GLint xoffset,
                                           GLint yoffset, GLsizei width, GLsizei height, GLenum format,
                                           GLsizei imageSize, const void *data) {
    gl_texture_region region = {2, level, xoffset, yoffset, 0, {width, height, 1}};
    gl_upload upload = {{GL_NAMING_DIRECT_EXT, texture, target},
                        region,
                        .format = format,
                        .is_compressed = true,
                        .compressed_bytes = imageSize};
    gl_upload_texture(call, &upload, data);
}

void gl_api_TextureImage3DEXT(gl_call *call, GLuint texture, GLenum target, GLint level, GLint internalformat,
                              GLsizei width, GLsizei height, GLsizei depth, GLint border, GLenum format, GLenum type,
                              const void *pixels) {
    gl_texture_region region = {3, level, 0, 0, 0, {width, height, depth}};
    gl_upload upload = {{GL_NAMING_DIRECT_EXT, texture, target}, region, true, internalformat, border, format, type};
    gl_upload_texture(call, &upload, pixels);
}

void gl_api_CompressedTextureImage3DEXT(gl_call *call, GLuint texture, GLenum target, GLint level,
                                        GLenum internalformat, GLsizei width, GLsizei height, GLsizei depth,
                                        GLint border, GLsizei imageSize, const void *data) {
    gl_texture_region region = {3, level, 0, 0, 0, {width, height, depth}};
    gl_upload upload = {{GL_NAMING_DIRECT_EXT, texture, target},
                        region,
                        true,
                        internalformat,
                        border,
                        internalformat,
                        GL_NONE,
                        true,
                        imageSize};
    gl_upload_texture(call, &upload, data);
}

void gl_api_TextureSubImage3DEXT(gl_call *call, GLuint texture, GLenum target, GLint level, GLint xoffset,
                                 GLint yoffset, GLint zoffset, GLsizei width, GLsizei height, GLsizei depth,
                                 GLenum format, GLenum type, const void *pixels) {
    gl_texture_region region = {3, level, xoffset, yoffset, zoffset, {width, height, depth}};
    gl_upload upload = {{GL_NAMING_DIRECT_EXT, texture, target}, region, .format = format, .type = type};
    gl_upload_texture(call, &upload, pixels);
}

void gl_api_CompressedTextureSubImage3DEXT(gl_call *call, GLuint texture, GLenum target, GLint level, GLint xoffset,
                                           GLint yoffset, GLint zoffset, GLsizei width, GLsizei height, GLsizei depth,
                                           GLenum format, GLsizei imageSize, const void *data) {
    gl_texture_region region = {3, level, xoffset, yoffset, zoffset, {width, height, depth}};
    gl_upload upload = {{GL_NAMING_DIRECT_EXT, texture, target},
                        region,
                        .format = format,
                        .is_compressed = true,
                        .compressed_bytes = imageSize};
    gl_upload_texture(call, &upload, data);
}

void gl_api_CopyTextureImage1DEXT(gl_call *call, GLuint texture, GLenum target, GLint level, GLenum internalformat,
                                  GLint x, GLint y, GLsizei width, GLint border) {
    gl_texture_region region = {1, level, 0, 0, 0, {width, 1, 1}};
    gl_copy_to_texture_level(call, gl_named_texture_ext(call, texture, target), region, internalformat, border, x, y);
}

void gl_api_CopyTextureSubImage1DEXT(gl_call *call, GLuint texture, GLenum target, GLint level, GLint xoffset, GLint x,
                                     GLint y, GLsizei width) {
    gl_texture_region region = {1, level, xoffset, 0, 0, {width, 1, 1}};
    gl_copy_to_texture_region(call, gl_named_texture_ext(call, texture, target), region, x, y);
}

void gl_api_CopyTextureImage2DEXT(gl_call *call, GLuint texture, GLenum target, GLint level, GLenum internalformat,
                                  GLint x, GLint y, GLsizei width, GLsizei height, GLint border) {
    gl_texture_region region = {2, level, 0, 0, 0, {width, height, 1}};
    gl_copy_to_texture_level(call, gl_named_texture_ext(call, texture, target), region, internalformat, border, x, y);
}

void gl_api_CopyTextureSubImage2DEXT(gl_call *call, GLuint texture, GLenum target, GLint level, GLint xoffset,
                                     GLint yoffset, GLint x, GLint y, GLsizei width, GLsizei height) {
    gl_texture_region region = {2, level, xoffset, yoffset, 0, {width, height, 1}};
    gl_copy_to_texture_region(call, gl_named_texture_ext(call, texture, target), region, x, y);
}

void gl_api_CopyTextureSubImage3DEXT(gl_call *call, GLuint texture, GLenum target, GLint level, GLint xoffset,
                                     GLint yoffset, GLint zoffset, GLint x, GLint y, GLsizei width, GLsizei height) {
    gl_texture_region region = {3, level, xoffset, yoffset, zoffset, {width, height, 1}};
    gl_copy_to_texture_region(call, gl_named_texture_ext(call, texture, target), region, x, y);
}

void gl_api_GetTextureImageEXT(gl_call *call, GLuint texture, GLenum target, GLint level, GLenum format, GLenum type,
                               void *pixels) {
    gl_download download = {{.level = level}, true, format, type};
    gl_download_texture(call, gl_named_texture_ext(call, texture, target), &download, pixels);
}

void gl_api_GetCompressedTextureImageEXT(gl_call *call, GLuint texture, GLenum target, GLint level, void *pixels) {
    gl_download download = {{.level = level}, true, .is_compressed = true};
    gl_download_texture(call, gl_named_texture_ext(call, texture, target), &download, pixels);
}

void gl_api_TextureStorage1DEXT(gl_call *call, GLuint texture, GLenum target, GLsizei levels, GLenum internalformat,
                                GLsizei width) {
    gl_allocate_texture(call, gl_named_texture_ext(call, texture, target), 1, levels, internalformat,
                        (gl_extent){width, 1, 1});
}

void gl_api_TextureStorage2DEXT(gl_call *call, GLuint texture, GLenum target, GLsizei levels, GLenum internalformat,
                                GLsizei width, GLsizei height) {
    gl_allocate_texture(call, gl_named_texture_ext(call, texture, target), 2, levels, internalformat,
                        (gl_extent){width, height, 1});
}

void gl_api_TextureStorage3DEXT(gl_call *call, GLuint texture, GLenum target, GLsizei levels, GLenum internalformat,
                                GLsizei width, GLsizei height, GLsizei depth) {
    gl_allocate_texture(call, gl_named_texture_ext(call, texture, target), 3, levels, internalformat,
                        (gl_extent){width, height, depth});
}

void gl_api_TextureStorage2DMultisampleEXT(gl_call *call, GLuint texture, GLenum target, GLsizei samples,
                                           GLenum internalformat, GLsizei width, GLsizei height,
                                           GLboolean fixedsamplelocations) {
    gl_multisample_storage storage = {2, samples, internalformat, {width, height, 1}, fixedsamplelocations, true};
    gl_allocate_multisample_texture(call, gl_named_texture_ext(call, texture, target), &storage);
}

void gl_api_TextureStorage3DMultisampleEXT(gl_call *call, GLuint texture, GLenum target, GLsizei samples,
                                           GLenum internalformat, GLsizei width, GLsizei height, GLsizei depth,
                                           GLboolean fixedsamplelocations) {
    gl_multisample_storage storage = {3, samples, internalformat, {width, height, depth}, fixedsamplelocations, true};
    gl_allocate_multisample_texture(call, gl_named_texture_ext(call, texture, target), &storage);
}

void gl_api_TextureBufferRangeEXT(gl_call *call, GLuint texture, GLenum target, GLenum internalformat, GLuint buffer,
                                  GLintptr offset, GLsizeiptr size) {
    gl_attach_texture_buffer_range(call, gl_named_texture_ext(call, texture, target), internalformat, buffer, offset,
                                   size);
}

void gl_api_TextureBufferEXT(gl_call *call, GLuint texture, GLenum target, GLenum internalformat, GLuint buffer) {
    gl_attach_texture_buffer(call, gl_named_texture_ext(call, texture, target), internalformat, buffer);
}

void gl_api_GenerateTextureMipmapEXT(gl_call *call, GLuint texture, GLenum target) {
    gl_generate_mipmaps(call, gl_named_texture_ext(call, texture, target));
}

void gl_api_TextureParameterfEXT(gl_call *call, GLuint texture, GLenum target, GLenum pname, GLfloat param) {
    gl_set_texture_parameter(call, gl_named_texture_ext(call, texture, target),
                             (gl_parameter){pname, GL_GIVEN_FLOAT, false, &param});
}

void gl_api_TextureParameteriEXT(gl_call *call, GLuint texture, GLenum target, GLenum pname, GLint param) {
    gl_set_texture_parameter(call, gl_named_texture_ext(call, texture, target),
                             (gl_parameter){pname, GL_GIVEN_INT, false, &param});
}

void gl_api_TextureParameterfvEXT(gl_call *call, GLuint texture, GLenum target, GLenum pname, const GLfloat *params) {
    gl_set_texture_parameter(call, gl_named_texture_ext(call, texture, target),
                             (gl_parameter){pname, GL_GIVEN_FLOAT, true, params});
}

void gl_api_TextureParameterivEXT(gl_call *call, GLuint texture, GLenum target, GLenum pname, const GLint *params) {
    gl_set_texture_parameter(call, gl_named_texture_ext(call, texture, target),
                             (gl_parameter){pname, GL_GIVEN_INT, true, params});
}

void gl_api_TextureParameterIivEXT(gl_call *call, GLuint texture, GLenum target, GLenum pname, const GLint *params) {
    gl_set_texture_parameter(call, gl_named_texture_ext(call, texture, target),
                             (gl_parameter){pname, GL_GIVEN_PURE_INT, true, params});
}

void gl_api_TextureParameterIuivEXT(gl_call *call, GLuint texture, GLenum target, GLenum pname, const GLuint *params) {
    gl_set_texture_parameter(call, gl_named_texture_ext(call, texture, target),
                             (gl_parameter){pname, GL_GIVEN_PURE_UINT, true, params});
}

void gl_api_GetTextureParameterfvEXT(gl_call *call, GLuint texture, GLenum target, GLenum pname, GLfloat *params) {
    gl_get_texture_parameter(call, gl_named_texture_ext(call, texture, target), pname, GL_GIVEN_FLOAT, params);
}

void gl_api_GetTextureParameterivEXT(gl_call *call, GLuint texture, GLenum target, GLenum pname, GLint *params) {
    gl_get_texture_parameter(call, gl_named_texture_ext(call, texture, target), pname, GL_GIVEN_INT, params);
}

void gl_api_GetTextureParameterIivEXT(gl_call *call, GLuint texture, GLenum target, GLenum pname, GLint *params) {
    gl_get_texture_parameter(call, gl_named_texture_ext(call, texture, target), pname, GL_GIVEN_PURE_INT, params);
}

void gl_api_GetTextureParameterIuivEXT(gl_call *call, GLuint texture, GLenum target, GLenum pname, GLuint *params) {
    gl_get_texture_parameter(call, gl_named_texture_ext(call, texture, target), pname, GL_GIVEN_PURE_UINT, params);
}

void gl_api_GetTextureLevelParameterfvEXT(gl_call *call, GLuint texture, GLenum target, GLint level, GLenum pname,
                                          GLfloat *params) {
    gl_get_level_parameter(call, gl_named_texture_ext(call, texture, target), level, pname, GL_GIVEN_FLOAT, params);
}

void gl_api_GetTextureLevelParameterivEXT(gl_call *call, GLuint texture, GLenum target, GLint level, GLenum pname,
                                          GLint *params) {
    gl_get_level_parameter(call, gl_named_texture_ext(call, texture, target), level, pname, GL_GIVEN_INT, params);
}
