/* ir/shader.h: one stage of a program. A front end makes it with variables; link/ turns it into an ir_linked_shader,
 * which speaks only of slots and binding indices and is all that the engine sees. */
#pragma once

#include "ir/interface.h"

typedef enum {
    IR_STAGE_VERTEX,
    IR_STAGE_TESS_CONTROL,
    IR_STAGE_TESS_EVALUATION,
    IR_STAGE_GEOMETRY,
    IR_STAGE_TASK,
    IR_STAGE_MESH,
    IR_STAGE_FRAGMENT,
    IR_STAGE_COMPUTE,
    IR_STAGE_COUNT,
} ir_stage;

const char *ir_stage_name(ir_stage stage); /* for messages */

typedef enum {
    IR_POINTS,
    IR_LINES,
    IR_LINE_LOOP,
    IR_LINE_STRIP,
    IR_TRIANGLES,
    IR_TRIANGLE_STRIP,
    IR_TRIANGLE_FAN,
    IR_QUADS,
    IR_QUAD_STRIP,
    IR_POLYGON,
    IR_LINES_ADJACENCY,
    IR_LINE_STRIP_ADJACENCY,
    IR_TRIANGLES_ADJACENCY,
    IR_TRIANGLE_STRIP_ADJACENCY,
    IR_PATCHES,
} ir_topology;

enum {
    IR_MAX_ATTRIBUTES = 32, /* 16 generic ones, then the conventional arrays */
    IR_MAX_DRAW_BUFFERS = 8,
    IR_MAX_CLIP_DISTANCES = 8,
    IR_MAX_TEXTURES = 32, /* in one stage, like the next two */
    IR_MAX_UNIFORM_BLOCKS = 16,
    IR_MAX_STORAGE_BLOCKS = 24, /* atomic counter buffers are among them */
    IR_MAX_IMAGES = 16,
    IR_MAX_PATCH_VERTICES = 32,
    IR_SUBGROUP_SIZE = 32,
    IR_MAX_STREAMS = 4,
    IR_MAX_SUBROUTINES = 256,
};

/* A slot names one dword passed between stages. A vertex shader's inputs are attribute * 4 + component instead. */
typedef enum {
    IR_SLOT_POSITION = 0, /* 4 */
    IR_SLOT_POINT_SIZE = 4,
    IR_SLOT_LAYER,
    IR_SLOT_VIEWPORT,
    IR_SLOT_PRIMITIVE_ID,
    IR_SLOT_CLIP_DISTANCE = 8,  /* 8 */
    IR_SLOT_CULL_DISTANCE = 16, /* 8 */
    IR_SLOT_EDGE_FLAG = 24,     /* a float; zero hides the polygon edge that starts at this vertex */
    IR_SLOT_BARYCENTRIC = 25,   /* 3 inputs of a fragment shader that no stage writes: the vertices' weights */
    IR_SLOT_RESERVED = 28,      /* up to IR_SLOT_GENERIC: varyings whose place the API layer fixes */
    IR_SLOT_GENERIC = 96,
    IR_SLOT_COUNT = 256,
} ir_slot;

/* A fragment shader's outputs. */
typedef enum {
    IR_OUTPUT_COLOR = 0,         /* draw buffer * 4 + component */
    IR_OUTPUT_SECOND_COLOR = 32, /* 4, for dual-source blending */
    IR_OUTPUT_DEPTH = 36,
    IR_OUTPUT_SAMPLE_MASK,
    IR_OUTPUT_STENCIL,
    IR_OUTPUT_COUNT,
} ir_fragment_output;

typedef struct {
    uint64_t words[IR_SLOT_COUNT / 64];
} ir_slot_set;

static inline bool ir_slot_set_has(const ir_slot_set *set, uint32_t slot) {
    return set->words[slot / 64] >> (slot % 64) & 1;
}

static inline void ir_slot_set_add(ir_slot_set *set, uint32_t slot) {
    set->words[slot / 64] |= UINT64_C(1) << (slot % 64);
}

/* How many members lie below `slot`: its place in a record that holds just the set. IR_SLOT_COUNT gives them all. */
static inline uint32_t ir_slot_set_rank(const ir_slot_set *set, uint32_t slot) {
    uint32_t rank = 0;
    for (uint32_t word = 0; word < slot / 64; word++)
        rank += __builtin_popcountll(set->words[word]);
    if (slot % 64)
        rank += __builtin_popcountll(set->words[slot / 64] << (64 - slot % 64));
    return rank;
}

typedef enum { IR_SPACING_EQUAL, IR_SPACING_FRACTIONAL_EVEN, IR_SPACING_FRACTIONAL_ODD } ir_spacing;

/* What the source declares about the stage as a whole. A control shader's output patch has max_vertices. An evaluation
 * shader's input_topology is its domain (IR_TRIANGLES, IR_QUADS or IR_LINES), and its output_topology IR_POINTS,
 * IR_LINES or IR_TRIANGLES, like a mesh shader's. */
typedef struct {
    ir_stage stage;
    ir_topology input_topology, output_topology;
    uint32_t max_vertices, max_primitives, invocations;
    uint32_t local_size[3];
    uint32_t shared_bytes, payload_bytes;
    uint8_t spacing; /* ir_spacing */
    bool clockwise;
    /* The code works across lanes. They are then one subgroup; in a work group, lane n of subgroup s is the invocation
     * with local index s * IR_SUBGROUP_SIZE + n. */
    bool uses_subgroups;
    bool origin_upper_left, pixel_center_integer, early_fragment_tests;
    bool post_depth_coverage; /* its sample mask leaves out what failed those tests */
    uint16_t advanced_blends; /* a bit for each advanced equation that it allows, from multiply to luminosity */
    bool interlocks;          /* has a critical section, which fragments of one pixel enter in order */
    bool broadcasts_color;    /* colour 0 goes to every draw buffer */
    uint32_t program;         /* its number in the API, for profilers; zero for one that the driver made */
} ir_stage_info;

/* A function that subroutine uniforms of any of `types` may choose, by holding its index. */
typedef struct {
    const char *name;
    int32_t index;
    uint32_t type_count;
    const char *const *types;
} ir_subroutine;

/* Every call is inlined. Inputs and outputs are accessed a dword at a time, at constant indices. Outputs are stored
 * at the end of the shader, outside all control flow, or in a geometry shader just before each EMIT_VERTEX. */
typedef struct {
    ir_stage_info info;
    uint32_t language_version;
    bool es, is_spirv;
    ir_variable *variables;
    uint32_t variable_count;
    /* For inputs and for outputs: a code for the members that a redeclared gl_PerVertex keeps, or 0. */
    uint32_t per_vertex_members[2];
    bool all_invariant; /* every output counts as invariant where that is asked of it */
    ir_subroutine *subroutines;
    uint32_t subroutine_count;
    uint32_t xfb_strides[4]; /* by buffer, in bytes, where the source gives one in any way; else 0 */
    ir_function *function;
} ir_shader;

/* Found by looking at the code. */
typedef struct {
    ir_slot_set inputs, outputs;
    ir_slot_set per_primitive_inputs, per_primitive_outputs;          /* those of the above that are IR_PER_PRIMITIVE */
    uint32_t streams, controls, images;                               /* a bit for each that is used */
    uint32_t system_values, textures, uniform_blocks, storage_blocks; /* a bit for each that is used */
    uint32_t written_blocks;                                          /* of the storage ones */
    uint16_t uniform_block_dwords[IR_MAX_UNIFORM_BLOCKS];             /* how far each is read at constant offsets */
    uint32_t constant_bytes; /* how far the default block is read; UINT32_MAX if it is indexed at run time */
    bool discards, uses_quads, runs_per_sample, has_side_effects, has_barriers;
    uint32_t instruction_count;
    bool swizzles_quads; /* whatever its samplers' state */
    uint32_t hot_cost;   /* of the largest loop's body, or failing that of the whole */
    bool has_loops, may_run_long;
    bool uses_handles;  /* of textures or images */
    bool reads_outputs; /* in a fragment shader, what the target holds */
    bool interpolates_linearly, interpolates_at_centroid;
    bool numbers_vertices;    /* a fragment shader reads its primitive's vertices, or their weights, one by one */
    bool flags_shared_writes; /* it uses IR_SHARED_FLAGS */
    bool reports;             /* see ir/report.h */
} ir_usage;

/* Immutable, and shared between threads. */
typedef struct {
    _Atomic uint32_t references;
    uint64_t id;                         /* never reused, so keys hold it in place of the pointer */
    void (*_Atomic forget)(uint64_t id); /* set by a cache of code that was made from it, and called when it goes */
    ir_stage_info info;
    ir_usage usage;
    const ir_function *function;
    util_arena memory;
} ir_linked_shader;

/* Keeps an optimised copy of `function`. NULL when memory runs out. */
ir_linked_shader *ir_linked_shader_create(const ir_stage_info *info, const ir_function *function);
ir_linked_shader *ir_linked_shader_ref(ir_linked_shader *shader);
void ir_linked_shader_unref(ir_linked_shader *shader); /* takes NULL */
