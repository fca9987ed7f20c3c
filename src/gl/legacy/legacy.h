/* gl/legacy/legacy.h: what the files of the compatibility profile share. */
#pragma once

#include "gl/context.h"

extern const gl_matrix gl_identity_matrix;

static inline gl_vec4 gl_transform(const gl_matrix *m, gl_vec4 v) {
    return m->columns[0] * v[0] + m->columns[1] * v[1] + m->columns[2] * v[2] + m->columns[3] * v[3];
}

static inline float gl_dot3(gl_vec4 a, gl_vec4 b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline gl_vec4 gl_cross(gl_vec4 a, gl_vec4 b) {
    return (gl_vec4){a[1], a[2], a[0]} * (gl_vec4){b[2], b[0], b[1]} -
           (gl_vec4){a[2], a[0], a[1]} * (gl_vec4){b[1], b[2], b[0]};
}

static inline gl_vec4 gl_load_vec4(const float *values) {
    return (gl_vec4){values[0], values[1], values[2], values[3]};
}

static inline bool gl_same_bits(gl_vec4 a, gl_vec4 b) {
    gl_ivec4 difference = (gl_ivec4)a ^ (gl_ivec4)b;
    return !(difference[0] | difference[1] | difference[2] | difference[3]);
}

static inline bool gl_is_black(gl_vec4 color) {
    return color[0] == 0 && color[1] == 0 && color[2] == 0;
}

gl_vec4 gl_normalize3(gl_vec4 v); /* w becomes 0 */
gl_vec4 gl_saturate(gl_vec4 v);
gl_matrix gl_matrix_multiply(const gl_matrix *a, const gl_matrix *b);
gl_matrix gl_matrix_transpose(const gl_matrix *m);
gl_matrix gl_matrix_invert(const gl_matrix *m); /* the identity, if there is no inverse */
/* The plane that holds the images under `m` of the points in `plane`. */
gl_vec4 gl_transform_plane(const gl_matrix *m, gl_vec4 plane);

/* `mode` is one that glMatrixMode takes. NULL after an error. */
gl_matrix_stack *gl_find_matrix_stack(gl_call *call, GLenum mode);

/* The values of a command like glLightfv, from the other three spellings. Integers that are colours are normalised. */
typedef struct {
    float values[4];
} gl_parameters;
gl_parameters gl_parameters_from_ints(GLenum pname, const GLint *values);
bool gl_validate_scalar_parameter(gl_call *call, GLenum pname);
GLenum gl_parameter_as_enum(float value);
/* Sets state that picks shaders to `value`, if that is one of `choices`, which end with 0. */
bool gl_set_choice(gl_call *call, GLenum *field, float value, const GLenum *choices);
/* Fills in the answer to a query like glGetLightfv, and returns true. */
bool gl_answer(gl_state_value *answer, gl_state_type type, uint32_t count, const void *values);

/* The active texture unit, if the fixed-function pipeline has it; otherwise GL_INVALID_OPERATION. */
bool gl_find_coordinate_unit(gl_call *call, uint32_t *unit);

/* The parts of the materials are numbered: the front's colours and its shininess, then the back's. */
enum { GL_MATERIAL_SHININESS = GL_MATERIAL_COLOR_COUNT, GL_MATERIAL_PARTS };

static inline gl_vec4 *gl_material_part(gl_lighting_state *lighting, uint32_t part) {
    _Static_assert(sizeof(gl_material) == GL_MATERIAL_PARTS * sizeof(gl_vec4), "a material is an array of its parts");
    return (gl_vec4 *)lighting->materials + part;
}

/* A bit for each part that follows the current colour. */
uint32_t gl_tracked_materials(const gl_lighting_state *lighting);
void gl_track_color(gl_context *ctx);

bool gl_clamps_vertex_color(gl_context *ctx);
gl_vec4 gl_fragment_constant(gl_context *ctx, gl_vec4 color); /* clamped, if fragment colours are */

void gl_lighting_init(gl_lighting_state *lighting);
void gl_texture_stage_init(gl_texture_stage *stage);
void gl_list_state_destroy(gl_context *ctx);
void gl_attrib_stacks_destroy(gl_context *ctx);
void gl_evaluator_maps_destroy(gl_context *ctx);
void gl_assembly_state_destroy(gl_context *ctx);
