/* gl/texture/commands.h: what each kind of texture command does, for any number of dimensions. Each of these validates
 * its arguments first, and does nothing if the lookup that made `ref` failed. */
#pragma once

#include "gl/texture/texture.h"

/* Coordinates that a command lacks have an offset of 0 and a size of 1. */
typedef struct {
    uint32_t dimensions;
    GLint level;
    GLint x, y, z;
    gl_extent size;
} gl_texture_region;

/* Uploads can be compiled into display lists, so they look their texture up when they run. */
typedef struct {
    gl_texture_naming naming;
    gl_texture_region region;
    bool redefines; /* the level; the next two apply only then */
    GLenum internal_format;
    GLint border;
    GLenum format, type;
    bool is_compressed; /* `format` is then an internal format, and the size below takes the place of `type` */
    GLsizei compressed_bytes;
} gl_upload;

void gl_upload_texture(gl_call *call, const gl_upload *upload, const void *pixels);

typedef struct {
    gl_texture_region region;
    bool is_whole_level; /* only the region's level counts */
    GLenum format, type;
    bool is_compressed;
    GLsizei limit_bytes;
    bool has_limit;
} gl_download;

void gl_download_texture(gl_call *call, gl_texture_ref ref, const gl_download *download, void *pixels);

void gl_copy_to_texture_level(gl_call *call, gl_texture_ref ref, gl_texture_region region, GLenum internal_format,
                              GLint border, GLint from_x, GLint from_y);
void gl_copy_to_texture_region(gl_call *call, gl_texture_ref ref, gl_texture_region region, GLint from_x, GLint from_y);

void gl_allocate_texture(gl_call *call, gl_texture_ref ref, uint32_t dimensions, GLsizei levels, GLenum internal_format,
                         gl_extent size);

typedef struct {
    uint32_t dimensions;
    GLsizei samples;
    GLenum internal_format;
    gl_extent size;
    bool fixed_sample_locations, immutable;
} gl_multisample_storage;

void gl_allocate_multisample_texture(gl_call *call, gl_texture_ref ref, const gl_multisample_storage *storage);

void gl_attach_texture_buffer(gl_call *call, gl_texture_ref ref, GLenum internal_format, GLuint buffer);
void gl_attach_texture_buffer_range(gl_call *call, gl_texture_ref ref, GLenum internal_format, GLuint buffer,
                                    GLintptr offset, GLsizeiptr size);

void gl_generate_mipmaps(gl_call *call, gl_texture_ref ref);

void gl_set_texture_parameter(gl_call *call, gl_texture_ref ref, gl_parameter parameter);
void gl_get_texture_parameter(gl_call *call, gl_texture_ref ref, GLenum name, gl_parameter_type type, void *out);
void gl_get_level_parameter(gl_call *call, gl_texture_ref ref, GLint level, GLenum name, gl_parameter_type type,
                            void *out);
