/* The built-in uniforms (GLSL 1.20 §7.5), each laid out tightly in the order of its declaration. */
#include "gl/legacy/legacy.h"
#include "gl/legacy/shaders.h"

#include <math.h>

enum { MODELVIEW, PROJECTION, MODELVIEW_PROJECTION, TEXTURE, WHICH_MATRIX = 3, INVERSE = 4, TRANSPOSE = 8 };

static float *put(float *out, gl_vec4 value) {
    return mempcpy(out, &value, sizeof value);
}

static void fill_matrix(gl_context *ctx, uint32_t form, uint32_t element, float *out) {
    const gl_legacy_state *legacy = &ctx->legacy;
    gl_matrix matrix;
    if ((form & WHICH_MATRIX) == MODELVIEW_PROJECTION)
        matrix = gl_matrix_multiply(&legacy->projection.top, &legacy->modelview.top);
    else if ((form & WHICH_MATRIX) == TEXTURE)
        matrix = legacy->texture_matrices[element].top;
    else
        matrix = (form & WHICH_MATRIX) == MODELVIEW ? legacy->modelview.top : legacy->projection.top;
    if (form & INVERSE)
        matrix = gl_matrix_invert(&matrix);
    if (form & TRANSPOSE)
        matrix = gl_matrix_transpose(&matrix);
    memcpy(out, &matrix, sizeof matrix);
}

/* GL 4.6 compatibility §12.1.2: the upper left 3x3 of the inverse's transpose. An affine matrix's is its cofactors,
 * scaled. */
static void fill_normal_matrix(gl_context *ctx, uint32_t unused, uint32_t element, float *out) {
    const gl_vec4 *c = ctx->legacy.modelview.top.columns;
    if (c[0][3] != 0 || c[1][3] != 0 || c[2][3] != 0) {
        gl_matrix inverse = gl_matrix_invert(&ctx->legacy.modelview.top);
        for (int i = 0; i < 9; i++)
            out[i] = inverse.columns[i % 3][i / 3];
        return;
    }
    gl_vec4 cofactors[3] = {gl_cross(c[1], c[2]), gl_cross(c[2], c[0]), gl_cross(c[0], c[1])};
    float determinant = gl_dot3(c[0], cofactors[0]);
    for (size_t i = 0; i < 3; i++) {
        gl_vec4 column = determinant != 0 ? cofactors[i] / determinant : gl_identity_matrix.columns[i];
        memcpy(out + 3 * i, &column, 3 * sizeof *out);
    }
}

static void fill_normal_scale(gl_context *ctx, uint32_t unused, uint32_t element, float *out) {
    float matrix[9];
    fill_normal_matrix(ctx, 0, 0, matrix);
    gl_vec4 last_column = {matrix[6], matrix[7], matrix[8]};
    float length = sqrtf(gl_dot3(last_column, last_column));
    *out = length > 0 ? 1 / length : 1;
}

static void fill_depth_range(gl_context *ctx, uint32_t unused, uint32_t element, float *out) {
    out[0] = ctx->viewports[0].depth_range[0];
    out[1] = ctx->viewports[0].depth_range[1];
    out[2] = out[1] - out[0];
}

static void fill_sample_count(gl_context *ctx, uint32_t unused, uint32_t element, float *out) {
    *out = util_bits_float(UTIL_MAX(ctx->engine.framebuffer.samples, 1));
}

static void fill_clip_plane(gl_context *ctx, uint32_t unused, uint32_t element, float *out) {
    put(out, ctx->legacy.transform.clip_planes[element]);
}

static void fill_point(gl_context *ctx, uint32_t unused, uint32_t element, float *out) {
    const gl_point_state *point = &ctx->point;
    out = put(out, (gl_vec4){point->size, point->min_size, point->max_size, point->fade_threshold});
    memcpy(out, point->attenuation, sizeof point->attenuation);
}

static void fill_material(gl_context *ctx, uint32_t side, uint32_t element, float *out) {
    memcpy(out, &ctx->legacy.lighting.materials[side], offsetof(gl_material, color_indexes));
}

static void fill_light(gl_context *ctx, uint32_t unused, uint32_t element, float *out) {
    const gl_light *light = &ctx->legacy.lighting.lights[element];
    out = put(out, light->ambient);
    out = put(out, light->diffuse);
    out = put(out, light->specular);
    out = put(out, light->position);
    out = put(out, gl_normalize3(gl_normalize3(light->position) + (gl_vec4){0, 0, 1}) + (gl_vec4){0, 0, 0, 1});
    out = mempcpy(out, light->spot_direction, sizeof light->spot_direction);
    *out++ = light->spot_exponent;
    *out++ = light->spot_cutoff;
    *out++ = light->spot_cutoff == 180 ? -1 : (float)cos(light->spot_cutoff * (M_PI / 180));
    memcpy(out, light->attenuation, sizeof light->attenuation);
}

static void fill_light_model(gl_context *ctx, uint32_t unused, uint32_t element, float *out) {
    put(out, ctx->legacy.lighting.ambient);
}

static void fill_scene_color(gl_context *ctx, uint32_t side, uint32_t element, float *out) {
    const gl_vec4 *colors = ctx->legacy.lighting.materials[side].colors;
    gl_vec4 scene = colors[GL_MATERIAL_EMISSION] + colors[GL_MATERIAL_AMBIENT] * ctx->legacy.lighting.ambient;
    scene[3] = colors[GL_MATERIAL_DIFFUSE][3];
    put(out, scene);
}

static void fill_light_product(gl_context *ctx, uint32_t side, uint32_t element, float *out) {
    const gl_vec4 *colors = ctx->legacy.lighting.materials[side].colors;
    const gl_light *light = &ctx->legacy.lighting.lights[element];
    gl_vec4 lights[3] = {light->ambient, light->diffuse, light->specular};
    for (int i = 0; i < 3; i++) {
        lights[i][3] = 1; /* a product has its material's alpha */
        out = put(out, lights[i] * colors[GL_MATERIAL_AMBIENT + i]);
    }
}

static void fill_environment_color(gl_context *ctx, uint32_t unused, uint32_t element, float *out) {
    put(out, gl_fragment_constant(ctx, ctx->legacy.textures[element].color));
}

static void fill_eye_plane(gl_context *ctx, uint32_t coordinate, uint32_t element, float *out) {
    put(out, ctx->legacy.textures[element].generators[coordinate].eye_plane);
}

static void fill_object_plane(gl_context *ctx, uint32_t coordinate, uint32_t element, float *out) {
    put(out, ctx->legacy.textures[element].generators[coordinate].object_plane);
}

static void fill_fog(gl_context *ctx, uint32_t unused, uint32_t element, float *out) {
    const gl_fog_state *fog = &ctx->legacy.fog;
    out = put(out, gl_fragment_constant(ctx, fog->color));
    put(out, (gl_vec4){fog->density, fog->start, fog->end, 1 / (fog->end - fog->start)});
}

enum {
    UNITS = GL_LIMIT_TEXTURE_COORDS,
    ANY_MATERIAL = GL_DIRTY_MATERIAL | GL_DIRTY_TRACKED_MATERIAL,
    CLAMPED_VALUES = GL_DIRTY_LEGACY_VALUES | GL_DIRTY_COLOR_CLAMP | GL_DIRTY_FRAMEBUFFER,
};

#define MATRIX(name, count, dirties, which) \
    {name, fill_matrix, 16, count, dirties, which}, \
        {name "Inverse", fill_matrix, 16, count, dirties, (which) | INVERSE}, \
        {name "Transpose", fill_matrix, 16, count, dirties, (which) | TRANSPOSE}, { \
        name "InverseTranspose", fill_matrix, 16, count, dirties, (which) | INVERSE | TRANSPOSE \
    }
#define SIDE(name, side) \
    {"gl_" name "Material", fill_material, 17, 1, ANY_MATERIAL, side}, \
        {"gl_" name "LightModelProduct", fill_scene_color, 4, 1, ANY_MATERIAL | GL_DIRTY_LIGHT, side}, { \
        "gl_" name "LightProduct", fill_light_product, 12, GL_LIMIT_LIGHTS, ANY_MATERIAL | GL_DIRTY_LIGHT, side \
    }
#define PLANES(name, coordinate) \
    {"gl_EyePlane" name, fill_eye_plane, 4, UNITS, GL_DIRTY_LEGACY_VALUES, coordinate}, { \
        "gl_ObjectPlane" name, fill_object_plane, 4, UNITS, GL_DIRTY_LEGACY_VALUES, coordinate \
    }

static const gl_state_uniform uniforms[] = {
    MATRIX("gl_ModelViewProjectionMatrix", 1, GL_DIRTY_MODELVIEW | GL_DIRTY_PROJECTION, MODELVIEW_PROJECTION),
    MATRIX("gl_ModelViewMatrix", 1, GL_DIRTY_MODELVIEW, MODELVIEW),
    MATRIX("gl_ProjectionMatrix", 1, GL_DIRTY_PROJECTION, PROJECTION),
    MATRIX("gl_TextureMatrix", UNITS, GL_DIRTY_TEXTURE_MATRIX, TEXTURE),
    {"gl_NormalMatrix", fill_normal_matrix, 9, 1, GL_DIRTY_MODELVIEW},
    {"gl_NormalScale", fill_normal_scale, 1, 1, GL_DIRTY_MODELVIEW},
    {"gl_DepthRange", fill_depth_range, 3, 1, GL_DIRTY_VIEWPORT},
    {"gl_NumSamples", fill_sample_count, 1, 1, GL_DIRTY_FRAMEBUFFER},
    {"gl_ClipPlane", fill_clip_plane, 4, GL_LIMIT_CLIP_DISTANCES, GL_DIRTY_LEGACY_VALUES},
    {"gl_Point", fill_point, 7, 1, GL_DIRTY_POINT},
    {"gl_LightSource", fill_light, 29, GL_LIMIT_LIGHTS, GL_DIRTY_LIGHT},
    {"gl_LightModel", fill_light_model, 4, 1, GL_DIRTY_LIGHT},
    SIDE("Front", 0),
    SIDE("Back", 1),
    {"gl_TextureEnvColor", fill_environment_color, 4, UNITS, CLAMPED_VALUES},
    PLANES("S", 0),
    PLANES("T", 1),
    PLANES("R", 2),
    PLANES("Q", 3),
    {"gl_Fog", fill_fog, 8, 1, CLAMPED_VALUES},
};

const gl_state_uniform *gl_find_state_uniform(const link_state_uniform *declared) {
    for (const gl_state_uniform *uniform = uniforms; uniform < uniforms + UTIL_COUNT(uniforms); uniform++) {
        if (strcmp(uniform->name, declared->name) == 0 && declared->element_bytes == 4 * uniform->element_floats)
            return uniform;
    }
    return NULL;
}

void gl_fill_state_uniform(gl_context *ctx, const gl_state_uniform *uniform, const link_state_uniform *declared,
                           uint8_t *constants) {
    float *out = (float *)(constants + declared->offset);
    for (uint32_t i = 0; i < UTIL_MIN(declared->element_count, uniform->max_elements); i++)
        uniform->fill(ctx, uniform->argument, i, out + (size_t)i * uniform->element_floats);
}
