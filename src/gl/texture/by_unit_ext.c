/* gl/texture/by_unit_ext.c: the commands for a unit's texture (EXT_direct_state_access). */
#include "gl/texture/commands.h"

void gl_api_MultiTexImage1DEXT(gl_call *call, GLenum texunit, GLenum target, GLint level, GLint internalformat,
                               GLsizei width, GLint border, GLenum format, GLenum type, const void *pixels) {
    gl_texture_region region = {1, level, 0, 0, 0, {width, 1, 1}};
    gl_upload upload = {{GL_NAMING_UNIT, texunit, target}, region, true, internalformat, border, format, type};
    gl_upload_texture(call, &upload, pixels);
}

void gl_api_CompressedMultiTexImage1DEXT(gl_call *call, GLenum texunit, GLenum target, GLint level,
                                         GLenum internalformat, GLsizei width, GLint border, GLsizei imageSize,
                                         const void *data) {
    gl_texture_region region = {1, level, 0, 0, 0, {width, 1, 1}};
    gl_upload upload = {{GL_NAMING_UNIT, texunit, target},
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

void gl_api_MultiTexSubImage1DEXT(gl_call *call, GLenum texunit, GLenum target, GLint level, GLint xoffset,
                                  GLsizei width, GLenum format, GLenum type, const void *pixels) {
    gl_texture_region region = {1, level, xoffset, 0, 0, {width, 1, 1}};
    gl_upload upload = {{GL_NAMING_UNIT, texunit, target}, region, .format = format, .type = type};
    gl_upload_texture(call, &upload, pixels);
}

void gl_api_CompressedMultiTexSubImage1DEXT(gl_call *call, GLenum texunit, GLenum target, GLint level, GLint xoffset,
                                            GLsizei width, GLenum format, GLsizei imageSize, const void *data) {
    gl_texture_region region = {1, level, xoffset, 0, 0, {width, 1, 1}};
    gl_upload upload = {{GL_NAMING_UNIT, texunit, target},
                        region,
                        .format = format,
                        .is_compressed = true,
                        .compressed_bytes = imageSize};
    gl_upload_texture(call, &upload, data);
}

void gl_api_MultiTexImage2DEXT(gl_call *call, GLenum texunit, GLenum target, GLint level, GLint internalformat,
                               GLsizei width, GLsizei height, GLint border, GLenum format, GLenum type,
                               const void *pixels) {
    gl_texture_region region = {2, level, 0, 0, 0, {width, height, 1}};
    gl_upload upload = {{GL_NAMING_UNIT, texunit, target}, region, true, internalformat, border, format, type};
    gl_upload_texture(call, &upload, pixels);
}

void gl_api_CompressedMultiTexImage2DEXT(gl_call *call, GLenum texunit, GLenum target, GLint level,
                                         GLenum internalformat, GLsizei width, GLsizei height, GLint border,
                                         GLsizei imageSize, const void *data) {
    gl_texture_region region = {2, level, 0, 0, 0, {width, height, 1}};
    gl_upload upload = {{GL_NAMING_UNIT, texunit, target},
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

void gl_api_MultiTexSubImage2DEXT(gl_call *call, GLenum texunit, GLenum target, GLint level, GLint xoffset,
                                  GLint yoffset, GLsizei width, GLsizei height, GLenum format, GLenum type,
                                  const void *pixels) {
    gl_texture_region region = {2, level, xoffset, yoffset, 0, {width, height, 1}};
    gl_upload upload = {{GL_NAMING_UNIT, texunit, target}, region, .format = format, .type = type};
    gl_upload_texture(call, &upload, pixels);
}

void gl_api_CompressedMultiTexSubImage2DEXT(gl_call *call, GLenum texunit, GLenum target, GLint level, GLint xoffset,
                                            GLint yoffset, GLsizei width, GLsizei height, GLenum format,
                                            GLsizei imageSize, const void *data) {
    gl_texture_region region = {2, level, xoffset, yoffset, 0, {width, height, 1}};
    gl_upload upload = {{GL_NAMING_UNIT, texunit, target},
                        region,
                        .format = format,
                        .is_compressed = true,
                        .compressed_bytes = imageSize};
    gl_upload_texture(call, &upload, data);
}

void gl_api_MultiTexImage3DEXT(gl_call *call, GLenum texunit, GLenum target, GLint level, GLint internalformat,
                               GLsizei width, GLsizei height, GLsizei depth, GLint border, GLenum format, GLenum type,
                               const void *pixels) {
    gl_texture_region region = {3, level, 0, 0, 0, {width, height, depth}};
    gl_upload upload = {{GL_NAMING_UNIT, texunit, target}, region, true, internalformat, border, format, type};
    gl_upload_texture(call, &upload, pixels);
}

void gl_api_CompressedMultiTexImage3DEXT(gl_call *call, GLenum texunit, GLenum target, GLint level,
                                         GLenum internalformat, GLsizei width, GLsizei height, GLsizei depth,
                                         GLint border, GLsizei imageSize, const void *data) {
    gl_texture_region region = {3, level, 0, 0, 0, {width, height, depth}};
    gl_upload upload = {{GL_NAMING_UNIT, texunit, target},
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

void gl_api_MultiTexSubImage3DEXT(gl_call *call, GLenum texunit, GLenum target, GLint level, GLint xoffset,
                                  GLint yoffset, GLint zoffset, GLsizei width, GLsizei height, GLsizei depth,
                                  GLenum format, GLenum type, const void *pixels) {
    gl_texture_region region = {3, level, xoffset, yoffset, zoffset, {width, height, depth}};
    gl_upload upload = {{GL_NAMING_UNIT, texunit, target}, region, .format = format, .type = type};
    gl_upload_texture(call, &upload, pixels);
}

void gl_api_CompressedMultiTexSubImage3DEXT(gl_call *call, GLenum texunit, GLenum target, GLint level, GLint xoffset,
                                            GLint yoffset, GLint zoffset, GLsizei width, GLsizei height, GLsizei depth,
                                            GLenum format, GLsizei imageSize, const void *data) {
    gl_texture_region region = {3, level, xoffset, yoffset, zoffset, {width, height, depth}};
    gl_upload upload = {{GL_NAMING_UNIT, texunit, target},
                        region,
                        .format = format,
                        .is_compressed = true,
                        .compressed_bytes = imageSize};
    gl_upload_texture(call, &upload, data);
}

void gl_api_CopyMultiTexImage1DEXT(gl_call *call, GLenum texunit, GLenum target, GLint level, GLenum internalformat,
                                   GLint x, GLint y, GLsizei width, GLint border) {
    gl_texture_region region = {1, level, 0, 0, 0, {width, 1, 1}};
    gl_copy_to_texture_level(call, gl_multi_texture(call, texunit, target), region, internalformat, border, x, y);
}

void gl_api_CopyMultiTexSubImage1DEXT(gl_call *call, GLenum texunit, GLenum target, GLint level, GLint xoffset, GLint x,
                                      GLint y, GLsizei width) {
    gl_texture_region region = {1, level, xoffset, 0, 0, {width, 1, 1}};
    gl_copy_to_texture_region(call, gl_multi_texture(call, texunit, target), region, x, y);
}

void gl_api_CopyMultiTexImage2DEXT(gl_call *call, GLenum texunit, GLenum target, GLint level, GLenum internalformat,
                                   GLint x, GLint y, GLsizei width, GLsizei height, GLint border) {
    gl_texture_region region = {2, level, 0, 0, 0, {width, height, 1}};
    gl_copy_to_texture_level(call, gl_multi_texture(call, texunit, target), region, internalformat, border, x, y);
}

void gl_api_CopyMultiTexSubImage2DEXT(gl_call *call, GLenum texunit, GLenum target, GLint level, GLint xoffset,
                                      GLint yoffset, GLint x, GLint y, GLsizei width, GLsizei height) {
    gl_texture_region region = {2, level, xoffset, yoffset, 0, {width, height, 1}};
    gl_copy_to_texture_region(call, gl_multi_texture(call, texunit, target), region, x, y);
}

void gl_api_CopyMultiTexSubImage3DEXT(gl_call *call, GLenum texunit, GLenum target, GLint level, GLint xoffset,
                                      GLint yoffset, GLint zoffset, GLint x, GLint y, GLsizei width, GLsizei height) {
    gl_texture_region region = {3, level, xoffset, yoffset, zoffset, {width, height, 1}};
    gl_copy_to_texture_region(call, gl_multi_texture(call, texunit, target), region, x, y);
}

void gl_api_GetMultiTexImageEXT(gl_call *call, GLenum texunit, GLenum target, GLint level, GLenum format, GLenum type,
                                void *pixels) {
    gl_download download = {{.level = level}, true, format, type};
    gl_download_texture(call, gl_multi_texture(call, texunit, target), &download, pixels);
}

void gl_api_GetCompressedMultiTexImageEXT(gl_call *call, GLenum texunit, GLenum target, GLint level, void *pixels) {
    gl_download download = {{.level = level}, true, .is_compressed = true};
    gl_download_texture(call, gl_multi_texture(call, texunit, target), &download, pixels);
}

void gl_api_MultiTexBufferEXT(gl_call *call, GLenum texunit, GLenum target, GLenum internalformat, GLuint buffer) {
    gl_attach_texture_buffer(call, gl_multi_texture(call, texunit, target), internalformat, buffer);
}

void gl_api_GenerateMultiTexMipmapEXT(gl_call *call, GLenum texunit, GLenum target) {
    gl_generate_mipmaps(call, gl_multi_texture(call, texunit, target));
}

void gl_api_MultiTexParameterfEXT(gl_call *call, GLenum texunit, GLenum target, GLenum pname, GLfloat param) {
    gl_set_texture_parameter(call, gl_multi_texture(call, texunit, target),
                             (gl_parameter){pname, GL_GIVEN_FLOAT, false, &param});
}

void gl_api_MultiTexParameteriEXT(gl_call *call, GLenum texunit, GLenum target, GLenum pname, GLint param) {
    gl_set_texture_parameter(call, gl_multi_texture(call, texunit, target),
                             (gl_parameter){pname, GL_GIVEN_INT, false, &param});
}

void gl_api_MultiTexParameterfvEXT(gl_call *call, GLenum texunit, GLenum target, GLenum pname, const GLfloat *params) {
    gl_set_texture_parameter(call, gl_multi_texture(call, texunit, target),
                             (gl_parameter){pname, GL_GIVEN_FLOAT, true, params});
}

void gl_api_MultiTexParameterivEXT(gl_call *call, GLenum texunit, GLenum target, GLenum pname, const GLint *params) {
    gl_set_texture_parameter(call, gl_multi_texture(call, texunit, target),
                             (gl_parameter){pname, GL_GIVEN_INT, true, params});
}

void gl_api_MultiTexParameterIivEXT(gl_call *call, GLenum texunit, GLenum target, GLenum pname, const GLint *params) {
    gl_set_texture_parameter(call, gl_multi_texture(call, texunit, target),
                             (gl_parameter){pname, GL_GIVEN_PURE_INT, true, params});
}

void gl_api_MultiTexParameterIuivEXT(gl_call *call, GLenum texunit, GLenum target, GLenum pname, const GLuint *params) {
    gl_set_texture_parameter(call, gl_multi_texture(call, texunit, target),
                             (gl_parameter){pname, GL_GIVEN_PURE_UINT, true, params});
}

void gl_api_GetMultiTexParameterfvEXT(gl_call *call, GLenum texunit, GLenum target, GLenum pname, GLfloat *params) {
    gl_get_texture_parameter(call, gl_multi_texture(call, texunit, target), pname, GL_GIVEN_FLOAT, params);
}

void gl_api_GetMultiTexParameterivEXT(gl_call *call, GLenum texunit, GLenum target, GLenum pname, GLint *params) {
    gl_get_texture_parameter(call, gl_multi_texture(call, texunit, target), pname, GL_GIVEN_INT, params);
}

void gl_api_GetMultiTexParameterIivEXT(gl_call *call, GLenum texunit, GLenum target, GLenum pname, GLint *params) {
    gl_get_texture_parameter(call, gl_multi_texture(call, texunit, target), pname, GL_GIVEN_PURE_INT, params);
}

void gl_api_GetMultiTexParameterIuivEXT(gl_call *call, GLenum texunit, GLenum target, GLenum pname, GLuint *params) {
    gl_get_texture_parameter(call, gl_multi_texture(call, texunit, target), pname, GL_GIVEN_PURE_UINT, params);
}

void gl_api_GetMultiTexLevelParameterfvEXT(gl_call *call, GLenum texunit, GLenum target, GLint level, GLenum pname,
                                           GLfloat *params) {
    gl_get_level_parameter(call, gl_multi_texture(call, texunit, target), level, pname, GL_GIVEN_FLOAT, params);
}

void gl_api_GetMultiTexLevelParameterivEXT(gl_call *call, GLenum texunit, GLenum target, GLint level, GLenum pname,
                                           GLint *params) {
    gl_get_level_parameter(call, gl_multi_texture(call, texunit, target), level, pname, GL_GIVEN_INT, params);
}
