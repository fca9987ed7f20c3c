/* ir/intrinsic.h: what a shader asks of the pipeline around it.
 *
 * A front end emits intrinsics against the shader's variables, link/ rewrites them to slots and binding indices, and
 * kernel/ replaces them with ordinary IR. Both do so with ir_inline. No intrinsic reaches the back end. */
#pragma once

#include "ir/builder.h"

/* "index" is the descriptor's field. Before linking it counts within `variable`; after it, within the stage.
 * Pure intrinsics are shared and dropped when unused. */
#define IR_INTRINSIC_LIST(X)    /* name, pure */ \
    X(LOAD_INPUT, true)         /* index: dword, then slot. sources: ir_input_source */ \
    X(STORE_OUTPUT, false)      /* index: dword, then slot. sources: value, element (see ir_output_rate) */ \
    X(LOAD_OUTPUT, false)       /* index: dword, then slot. sources: IR_NONE, element */ \
    X(STORE_CONTROL, false)     /* index: ir_control. sources: value, element or IR_NONE */ \
    X(LOAD_CONTROL, false)      /* index: ir_control. sources: IR_NONE, element or IR_NONE */ \
    X(LOAD_SYSTEM_VALUE, true)  /* index: ir_system_value */ \
    X(LOAD_CONSTANT, true)      /* default-block uniform. index: byte offset. sources: in-range offset or IR_NONE */ \
    X(LOAD_UNIFORM_BLOCK, true) /* index: block. sources: byte offset, block offset or IR_NONE. 1-4 results */ \
    X(LOAD_STORAGE, false)      /* the same, of a storage block */ \
    X(STORE_STORAGE, false)     /* sources: byte offset, block offset or IR_NONE, 1-4 values */ \
    X(ATOMIC_STORAGE, false)    /* mode: ir_atomic_op. sources: byte offset, block offset, value, expected */ \
    X(STORAGE_LENGTH, true)     /* of the unsized array. sources: its byte offset, block offset, and its stride */ \
    X(LOAD_SHARED, false)       /* as the storage ones, with no block. index: ir_shared_plane */ \
    X(STORE_SHARED, false) \
    X(ATOMIC_SHARED, false) \
    X(LOAD_PAYLOAD, false) /* likewise, of what a task shader hands to its mesh shaders */ \
    X(STORE_PAYLOAD, false) \
    X(ATOMIC_PAYLOAD, false) \
    X(IMAGE, false)         /* index: image. mode: ir_image_op. sources: ir_image_source */ \
    X(TEXTURE, true)        /* index: sampler. mode: ir_texture_op. sources: ir_texture_source. 4 results */ \
    X(DISCARD, false)       /* the lane goes on as a helper */ \
    X(EMIT_VERTEX, false)   /* index: stream */ \
    X(END_PRIMITIVE, false) /* index: stream */ \
    X(REPORT, false)        /* this and the next are described in ir/report.h */ \
    X(UNSET, true) \
    X(BARRIER, false)

#define IR_INTRINSIC_AS_ID(name, ...) IR_INTRINSIC_##name,
typedef enum { IR_INTRINSIC_LIST(IR_INTRINSIC_AS_ID) IR_INTRINSIC_COUNT } ir_intrinsic_op;

/* Byte offsets wrap at 4 GiB. An access within a storage block's unsized array therefore also names the element and the
 * stride whose product is part of its offset, so that a kernel can work it out again in 64 bits. */
typedef enum { IR_SOURCE_UNSIZED_ELEMENT = 6, IR_SOURCE_UNSIZED_STRIDE } ir_storage_source;

/* Both start as zeros. A checked shader has the second too, and sets a dword there for each that it writes. */
typedef enum { IR_SHARED_CONTENTS, IR_SHARED_FLAGS } ir_shared_plane;

typedef enum {
    IR_SYSTEM_VERTEX_ID,
    IR_SYSTEM_INSTANCE_ID,
    IR_SYSTEM_BASE_VERTEX,
    IR_SYSTEM_BASE_INSTANCE,
    IR_SYSTEM_DRAW_ID,
    IR_SYSTEM_PRIMITIVE_ID, /* in a fragment shader: the geometry shader's, if that wrote one */
    IR_SYSTEM_INVOCATION_ID,
    IR_SYSTEM_FRAG_COORD,   /* 4 results, with the shader's origin and pixel centre applied */
    IR_SYSTEM_FRONT_FACING, /* a boolean */
    IR_SYSTEM_POINT_COORD,  /* 2 results */
    IR_SYSTEM_SAMPLE_ID,
    IR_SYSTEM_SAMPLE_POSITION, /* 2 results */
    IR_SYSTEM_SAMPLE_MASK,
    IR_SYSTEM_HELPER_INVOCATION,   /* a boolean */
    IR_SYSTEM_LOCAL_INVOCATION_ID, /* 3 results, like the next two */
    IR_SYSTEM_WORK_GROUP_ID,
    IR_SYSTEM_WORK_GROUP_COUNT,
    IR_SYSTEM_TESS_COORD, /* 3 results */
    IR_SYSTEM_PATCH_VERTICES,
    IR_SYSTEM_VALUE_COUNT,
} ir_system_value;

/* Mesh and tessellation control shaders read and write their outputs anywhere, like memory. The element is a vertex or
 * a mesh's primitive, and is checked by the kernel. This is the mode of those accesses, and of a tessellation
 * evaluation shader's LOAD_INPUT. A patch's own variables are per primitive, and have no element or vertex. */
typedef enum { IR_PER_VERTEX, IR_PER_PRIMITIVE } ir_output_rate;

/* What a shader tells the fixed stage after it. Elements out of range are ignored. */
typedef enum {
    IR_CONTROL_TASK_COUNT,      /* 3 elements, which start as 0, 1 and 1 */
    IR_CONTROL_VERTEX_COUNT,    /* starts as max_vertices */
    IR_CONTROL_PRIMITIVE_COUNT, /* starts as 0 */
    IR_CONTROL_PRIMITIVE_INDEX, /* element: primitive * its corners + corner */
    IR_CONTROL_CULL_PRIMITIVE,  /* element: primitive. An i32 */
    IR_CONTROL_OUTER_LEVEL,     /* 4 floats, which an evaluation shader may load too, like the next */
    IR_CONTROL_INNER_LEVEL,     /* 2 floats */
    IR_CONTROL_COUNT,
} ir_control;

typedef enum {
    IR_IMAGE_LOAD, /* 4 results */
    IR_IMAGE_STORE,
    IR_IMAGE_ATOMIC, /* `component` is the ir_atomic_op. 1 result */
    IR_IMAGE_SIZE,   /* up to 3 results */
    IR_IMAGE_SAMPLES,
} ir_image_op;

/* Coordinates are at IR_SOURCE_COORD (a cube's third is layer * 6 + face), and a run-time offset into an array of
 * images is at IR_SOURCE_SAMPLER_OFFSET. */
typedef enum {
    IR_SOURCE_SAMPLE = 4,
    IR_SOURCE_VALUE = 5, /* 4 to store, or an atomic's value and then what it expects */
} ir_image_source;

/* A fragment shader's input is interpolated at the offset or the sample, if one is given. */
typedef enum {
    IR_SOURCE_VERTEX = 0,       /* of a primitive or patch */
    IR_SOURCE_PIXEL_OFFSET = 1, /* 2 floats, from the centre */
    IR_SOURCE_AT_SAMPLE = 3,
} ir_input_source;

/* The mode of a fragment shader's LOAD_INPUT: one of the first three, and at most one of the others. */
typedef enum {
    IR_INTERPOLATE_SMOOTH = 0,
    IR_INTERPOLATE_FLAT = 1,
    IR_INTERPOLATE_LINEAR = 2,
    IR_INTERPOLATE_CENTROID = 1 << 2,
    IR_INTERPOLATE_SAMPLE = 1 << 3,
} ir_interpolation;

typedef enum {
    IR_TARGET_1D,
    IR_TARGET_2D,
    IR_TARGET_3D,
    IR_TARGET_CUBE,
    IR_TARGET_RECTANGLE,
    IR_TARGET_1D_ARRAY,
    IR_TARGET_2D_ARRAY,
    IR_TARGET_CUBE_ARRAY,
    IR_TARGET_BUFFER,
    IR_TARGET_2D_MULTISAMPLE,
    IR_TARGET_2D_MULTISAMPLE_ARRAY,
    IR_TARGET_COUNT,
} ir_texture_target;

typedef enum {
    IR_TEXTURE_SAMPLE, /* level of detail from the quad, plus LOD as a bias; fragment shaders only */
    IR_TEXTURE_SAMPLE_LOD,
    IR_TEXTURE_SAMPLE_GRAD,
    IR_TEXTURE_FETCH, /* integer coordinates; LOD is the level or the sample */
    IR_TEXTURE_GATHER,
    IR_TEXTURE_SIZE,
    IR_TEXTURE_LEVELS,
    IR_TEXTURE_SAMPLES,
    IR_TEXTURE_QUERY_LOD,
} ir_texture_op;

/* Those that do not apply are IR_NONE. The front end has already divided projective coordinates. */
typedef enum {
    IR_SOURCE_COORD = 0, /* 4: the layer follows the target's own coordinates */
    IR_SOURCE_LOD = 4,
    IR_SOURCE_REFERENCE = 5,       /* for a shadow sampler; the results are then laid out by the texture's swizzle */
    IR_SOURCE_OFFSET = 6,          /* 3 */
    IR_SOURCE_DDX = 9,             /* 3 */
    IR_SOURCE_DDY = 12,            /* 3 */
    IR_SOURCE_SAMPLER_OFFSET = 15, /* in range, and added to index: an array of samplers, indexed at run time */
    IR_MAX_SOURCES = 16,
} ir_texture_source;

typedef struct {
    uint8_t op;   /* ir_intrinsic_op */
    uint8_t type; /* ir_type of every result. Interfaces and memory hold booleans as i32, doubles as two i32 */
    uint8_t result_count;
    uint8_t mode;
    uint8_t target;    /* ir_texture_target */
    uint8_t component; /* which one IR_TEXTURE_GATHER takes */
    uint16_t extent;   /* how many blocks or samplers from index on a run-time offset can reach */
    uint32_t variable; /* in ir_shader.variables, before linking */
    uint32_t index;
    ir_value sources[IR_MAX_SOURCES];
} ir_intrinsic;

/* As the index of a TEXTURE or IMAGE: its IR_SOURCE_SAMPLER_OFFSET is then the low half of a handle. That is a number
 * with IR_HANDLE_BIT set, or else the number of a unit. */
#define IR_BY_HANDLE UINT32_MAX
#define IR_HANDLE_BIT 0x80000000u

static inline bool ir_intrinsic_takes_handle(const ir_intrinsic *intrinsic) {
    return (intrinsic->op == IR_INTRINSIC_TEXTURE || intrinsic->op == IR_INTRINSIC_IMAGE) &&
           intrinsic->index == IR_BY_HANDLE;
}

void ir_emit_intrinsic(ir_builder *b, const ir_intrinsic *intrinsic, ir_value *results);

/* Emits what stands for `intrinsic`, whose sources are values of `b`, and fills in `results`. */
typedef void ir_intrinsic_handler(ir_builder *b, const ir_intrinsic *intrinsic, ir_value *results, void *data);

/* Copies the body of `function` to where `b` stands, handing each intrinsic to `handler`. */
void ir_inline(ir_builder *b, const ir_function *function, ir_intrinsic_handler *handler, void *data);

/* In program order. Sources tell only whether they are IR_NONE. */
typedef void ir_intrinsic_visitor(const ir_intrinsic *intrinsic, void *data);
void ir_visit_intrinsics(const ir_function *function, ir_intrinsic_visitor *visitor, void *data);
