/* gl/texture/sampler.h: the parameters that say how a texture is filtered, which textures and sampler objects both
 * have, and what the many spellings of glTexParameter and glSamplerParameter have in common. */
#pragma once

#include "gl/state_table.h"
#include "gl/texture/state.h"

typedef struct {
    GLenum wrap[3], min_filter, mag_filter;
    GLenum compare_mode, compare_func, srgb_decode;
    float min_lod, max_lod, lod_bias, max_anisotropy;
    uint32_t seamless_cube;
    format_color border;
} gl_sampling;

struct gl_sampler {
    gl_object object;
    gl_sampling sampling;
    gl_handle_list handles; /* while there are any, it cannot be changed */
};

extern const gl_sampling gl_initial_sampling;

typedef enum {
    GL_GIVEN_FLOAT,
    GL_GIVEN_INT,      /* colours are normalised */
    GL_GIVEN_PURE_INT, /* colours keep their bits, like the next */
    GL_GIVEN_PURE_UINT,
} gl_parameter_type;

typedef struct {
    GLenum name;
    gl_parameter_type type;
    bool is_vector;
    const void *values;
} gl_parameter;

float gl_parameter_float(const gl_parameter *parameter, uint32_t index);
int32_t gl_parameter_int(const gl_parameter *parameter, uint32_t index);

bool gl_is_sampling_parameter(const gl_context *ctx, GLenum name);
/* These two take only the names that the one above accepts. */
bool gl_set_sampling_parameter(gl_call *call, gl_sampling *sampling, const gl_parameter *parameter);
void gl_get_sampling_parameter(const gl_sampling *sampling, GLenum name, gl_parameter_type type, void *out);

void gl_return_parameter(const gl_state_value *value, gl_parameter_type type, void *out);
void gl_return_int_parameter(int64_t value, gl_parameter_type type, void *out);

static inline bool gl_sampling_uses_mipmaps(const gl_sampling *sampling) {
    return sampling->min_filter != GL_NEAREST && sampling->min_filter != GL_LINEAR;
}

kernel_sampler gl_translate_sampling(const gl_sampling *sampling);
