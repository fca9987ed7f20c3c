/* gl/legacy/state.h: the state that only the compatibility profile has, grouped as glPushAttrib groups it.
 * Positions, directions and planes that GL transforms when they are given are held in eye coordinates. */
#pragma once

#include "gl/buffer.h"

enum {
    GL_LIMIT_LIGHTS = 8,
    GL_LIMIT_LIGHT_EXPONENT = 128,
    GL_LIMIT_MATRIX_STACK_DEPTH = 64,
    GL_LIMIT_ATTRIB_STACK_DEPTH = 32,
    GL_LIMIT_LIST_NESTING = 64,
    GL_LIMIT_NAME_STACK_DEPTH = 128,
    GL_LIMIT_EVAL_ORDER = 30,
    GL_LIMIT_PROGRAM_MATRICES = 8,
    GL_LIMIT_ASSEMBLY_PARAMETERS = 1024,
};

/* More gl_dirty bits. The first is for whatever picks shaders or their variants; the others are for uniforms. */
enum {
    GL_DIRTY_LEGACY_SHADERS = 1 << 16,
    GL_DIRTY_MODELVIEW = 1 << 17,
    GL_DIRTY_PROJECTION = 1 << 18,
    GL_DIRTY_TEXTURE_MATRIX = 1 << 19,
    GL_DIRTY_LIGHT = 1 << 20,
    GL_DIRTY_MATERIAL = 1 << 21,
    GL_DIRTY_LEGACY_VALUES = 1 << 22,    /* fog, clip planes, texture environments and generation, alpha, stipple */
    GL_DIRTY_TRACKED_MATERIAL = 1 << 23, /* by glColor, which the fixed-function stage reads for itself */
};

typedef struct {
    gl_vec4 columns[4];
} gl_matrix;

typedef struct {
    gl_matrix top;
    gl_matrix *saved; /* those under the top; allocated at the first push */
    uint32_t saved_count;
} gl_matrix_stack;

typedef struct {
    GLenum matrix_mode;
    bool normalize, rescale_normal, raster_position_unclipped;
    gl_vec4 clip_planes[GL_LIMIT_CLIP_DISTANCES];
} gl_legacy_transform;

typedef struct {
    bool enabled;
    gl_vec4 ambient, diffuse, specular, position;
    float spot_direction[3], spot_exponent, spot_cutoff;
    float attenuation[3]; /* constant, linear, quadratic */
} gl_light;

typedef enum {
    GL_MATERIAL_EMISSION,
    GL_MATERIAL_AMBIENT,
    GL_MATERIAL_DIFFUSE,
    GL_MATERIAL_SPECULAR,
    GL_MATERIAL_COLOR_COUNT,
} gl_material_color;

typedef struct {
    gl_vec4 colors[GL_MATERIAL_COLOR_COUNT];
    float shininess;
    float color_indexes[3];
} gl_material;

typedef struct {
    bool enabled, local_viewer, two_side, color_material;
    GLenum shade_model, color_control, color_material_face, color_material_mode;
    gl_vec4 ambient;
    gl_light lights[GL_LIMIT_LIGHTS];
    gl_material materials[2]; /* front, back */
} gl_lighting_state;

typedef struct {
    bool enabled, color_sum;
    GLenum mode, source, distance_mode;
    gl_vec4 color;
    float density, start, end, index;
} gl_fog_state;

typedef struct {
    GLenum function, sources[4], operands[4]; /* only NV_texture_env_combine4 uses the last */
    float scale;
} gl_combiner;

typedef struct {
    bool enabled;
    GLenum mode;
    gl_vec4 object_plane, eye_plane;
} gl_tex_gen;

/* The fixed-function side of a texture unit. */
typedef struct {
    GLenum mode;
    gl_vec4 color;
    gl_combiner combiners[2]; /* RGB, alpha */
    gl_tex_gen generators[4]; /* s, t, r, q */
} gl_texture_stage;

typedef struct {
    bool enabled;
    GLenum func;
    float reference;
} gl_alpha_test;

/* There are no colour-index buffers for these to affect. */
typedef struct {
    float clear;
    uint32_t write_mask;
    bool logic;
} gl_index_state;

typedef struct {
    bool valid;
    gl_vec4 window, color, secondary_color, tex_coords[GL_LIMIT_TEXTURE_COORDS];
    float distance, index;
} gl_raster_position;

typedef struct {
    void *start;
    int32_t size;
    uint64_t written; /* may pass the size, which is how overflow is known */
    bool is_given;
} gl_result_buffer;

typedef struct {
    GLenum mode, feedback_type;
    gl_result_buffer feedback, selection;
    uint32_t names[GL_LIMIT_NAME_STACK_DEPTH], name_count;
    uint32_t hit_count;
    bool is_hit;
    float hit_depths[2]; /* least, greatest */
} gl_render_mode_state;

enum { GL_EVALUATOR_TARGETS = 9 }; /* from GL_MAP1_COLOR_4, or GL_MAP2_COLOR_4, on */

typedef struct {
    bool enabled[2][GL_EVALUATOR_TARGETS], auto_normal;
    int32_t grid_segments[3]; /* of the one-dimensional grid, then the other's u and v */
    float grid_domains[3][2];
} gl_evaluator_state;

/* What glTransformFeedbackAttribsNV was given.  */
typedef struct {
    engine_feedback_layout *layout; /* NULL if there are none */
    GLenum mode;
    int32_t count, records[48][3];
} gl_fixed_feedback;

typedef enum { GL_DRAWING_POINTS, GL_DRAWING_LINES, GL_DRAWING_POLYGONS } gl_primitive_class;

typedef struct {
    gl_matrix_stack modelview, projection, texture_matrices[GL_LIMIT_TEXTURE_COORDS];
    gl_matrix_stack program_matrices[GL_LIMIT_PROGRAM_MATRICES];
    gl_legacy_transform transform;
    gl_lighting_state lighting;
    gl_fog_state fog;
    gl_texture_stage textures[GL_LIMIT_TEXTURE_COORDS], spare_stage;
    /* By ir_texture_target. Programs switch these off on every unit, though only the first few can use them. */
    bool texturing[GL_LIMIT_TEXTURE_UNITS][IR_TARGET_RECTANGLE + 1];
    gl_alpha_test alpha_test;
    gl_index_state index;
    bool coord_replace[GL_LIMIT_TEXTURE_COORDS];
    bool program_two_side, polygon_stipple;
    uint32_t stipple_rows[32]; /* the pixel at x is bit x % 32 */
    gl_raster_position raster;
    GLuint list_base, list_name; /* the second, and the mode, are 0 unless a list is being compiled */
    GLenum list_mode;
    uint32_t attrib_depth, client_attrib_depth;
    bool vertex_assembly, fragment_assembly; /* whether ARB_vertex_program and ARB_fragment_program are enabled */
    int32_t assembly_error_position;
    char assembly_error[128];

    format_layout float_layouts[4]; /* of one to four components, which is what immediate mode and lists hold */
    gl_primitive_class drawing;
    bool has_seen_q; /* some texture coordinate may have a q other than 1. Until then, fragments do not divide by it */
    bool runs_fixed_function;     /* in some stage, as of the last draw */
    uint32_t material_attributes; /* the parts of the materials that the vertices being drawn carry */
    uint32_t saved_bitmaps;       /* how many quads of them wait to be drawn */

    /* While this is set, it gets each draw in place of the engine, and the vertex stage computes all that it can. */
    void (*intercept)(gl_context *ctx, const engine_draw_call *draw);
    gl_render_mode_state render;
    gl_fixed_feedback feedback;
    gl_evaluator_state evaluators;

    /* Each is made when first needed, and is private to the file of its name. */
    struct gl_fixed_function *fixed_function;
    struct gl_immediate *immediate;
    struct gl_bitmaps *bitmaps;
    struct gl_list_state *list;
    struct gl_attrib_stacks *attrib_stacks;
    struct gl_evaluator_maps *evaluator_maps;
    struct gl_assembly_state *assembly;
} gl_legacy_state;

bool gl_legacy_state_init(gl_context *ctx);
void gl_legacy_state_destroy(gl_context *ctx);
bool gl_legacy_update(gl_call *call);

static inline gl_primitive_class gl_primitive_class_of(ir_topology topology) {
    if (topology == IR_POINTS)
        return GL_DRAWING_POINTS;
    bool is_line = topology <= IR_LINE_STRIP || topology == IR_LINES_ADJACENCY || topology == IR_LINE_STRIP_ADJACENCY;
    return is_line ? GL_DRAWING_LINES : GL_DRAWING_POLYGONS;
}

/* Every draw calls this before it looks at the dirty bits, and adds the bits that it returns. */
static inline uint32_t gl_legacy_note_topology(gl_legacy_state *legacy, ir_topology topology) {
    gl_primitive_class previous = legacy->drawing;
    legacy->drawing = gl_primitive_class_of(topology);
    return legacy->drawing == previous ? 0 : GL_DIRTY_LEGACY_SHADERS;
}

/* Call when a texture coordinate is given a q other than 1, or an array that may hold one. */
void gl_legacy_note_q(gl_context *ctx);

/* Draws the vertices or bitmaps that have been saved up, and clears GL_GATE_BATCH. */
void gl_immediate_flush(gl_context *ctx);

/* Adds a command to the display list being compiled. Copies `arguments` and `data`; the second may be NULL. */
void gl_list_record(gl_call *call, gl_replay *replay, const void *arguments, size_t argument_bytes, const void *data,
                    size_t data_bytes);
bool gl_list_also_executes(gl_context *ctx);

/* In selection and feedback modes, records the raster position in place of a pixel rectangle, and returns true.
 * `token` is GL_BITMAP_TOKEN, GL_DRAW_PIXEL_TOKEN or GL_COPY_PIXEL_TOKEN. */
bool gl_intercept_pixels(gl_context *ctx, GLenum token);
