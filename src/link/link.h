/* link/link.h: joins the stages of a program. It matches their interfaces, gives every variable its place, rewrites
 * the code to those places and lists what the API may ask about. It knows no GL context and no source language. */
#pragma once

#include "engine/draw.h"

enum {
    LINK_MAX_ATTRIBUTES = 16,
    LINK_MAX_VARYING_COMPONENTS = 128,
    LINK_MAX_PATCH_COMPONENTS = 128,     /* on top of those */
    LINK_MAX_UNIFORM_COMPONENTS = 16384, /* in the default block of one stage */
    LINK_MAX_UNIFORM_LOCATIONS = 6 * LINK_MAX_UNIFORM_COMPONENTS,
    LINK_MAX_UNIFORM_BLOCK_BYTES = 1 << 16,
    LINK_MAX_STORAGE_BLOCK_BYTES = IR_LAYOUT_MAX_BYTES - 16,
    LINK_MAX_BINDABLE_BYTES = 1 << 24,
    LINK_MAX_INTERLEAVED_COMPONENTS = 128,
    LINK_MAX_SEPARATE_COMPONENTS = 64,
    LINK_MAX_SUBROUTINES = 256,
    LINK_MAX_SUBROUTINE_LOCATIONS = 1024,
    LINK_MAX_COUNTER_BUFFERS = 8,
    LINK_MAX_COUNTERS = 4096,
    LINK_MAX_BUFFER_BLOCKS = IR_MAX_STORAGE_BLOCKS - LINK_MAX_COUNTER_BUFFERS,
    LINK_MAX_GROUP_INVOCATIONS = 1024,
    LINK_MAX_SHARED_BYTES = 1 << 16,
    LINK_MAX_PAYLOAD_BYTES = 1 << 14,
    LINK_MAX_MESH_VERTICES = 256,
    LINK_MAX_MESH_PRIMITIVES = 512,
    LINK_MAX_TOTAL_OUTPUT_COMPONENTS = 4096, /* of one geometry shader invocation */
};

/* The compatibility profile's variables have the same places in every program, so that any two stages pair. */
enum {
    LINK_ATTRIBUTE_POSITION = LINK_MAX_ATTRIBUTES,
    LINK_ATTRIBUTE_NORMAL,
    LINK_ATTRIBUTE_COLOR,
    LINK_ATTRIBUTE_SECONDARY_COLOR,
    LINK_ATTRIBUTE_FOG_COORD,
    LINK_ATTRIBUTE_EDGE_FLAG = LINK_ATTRIBUTE_POSITION + 6,
    LINK_ATTRIBUTE_TEX_COORD = LINK_ATTRIBUTE_POSITION + 8,
};

enum {
    LINK_SLOT_COLOR = IR_SLOT_RESERVED, /* 4, then 4 for the secondary colour */
    LINK_SLOT_BACK_COLOR = LINK_SLOT_COLOR + 8,
    LINK_SLOT_CLIP_VERTEX = LINK_SLOT_BACK_COLOR + 8,
    LINK_SLOT_FOG_COORD = LINK_SLOT_CLIP_VERTEX + 4,
    LINK_SLOT_TEX_COORD = LINK_SLOT_FOG_COORD + 4,
    LINK_SLOT_END = LINK_SLOT_TEX_COORD + 8 * 4,
};

/* The program interfaces of GL 4.6 §7.3.1, and two more for the extensions that came before them. */
typedef enum {
    LINK_UNIFORM,
    LINK_UNIFORM_BLOCK,
    LINK_BUFFER_VARIABLE,
    LINK_STORAGE_BLOCK,
    LINK_ATOMIC_BUFFER,
    LINK_INPUT,
    LINK_OUTPUT,
    LINK_FEEDBACK_VARYING,
    LINK_FEEDBACK_BUFFER,
    LINK_BINDABLE_BLOCK, /* the buffer behind each bindable uniform */
    LINK_LIVE_VARYING,   /* what NV_transform_feedback can choose to capture after linking */
    LINK_INTERFACE_COUNT,
} link_interface;

/* A variable of a basic type, an array of them, or a buffer. Signed numbers that do not apply are IR_UNSET. */
typedef struct {
    const char *name; /* an array's ends in "[0]" */
    uint32_t name_hash;
    uint32_t stages;          /* a bit for each that uses it */
    const ir_data_type *type; /* of one element; NULL for a buffer and for feedback's markers */
    uint32_t array_size;      /* 1 for what is no array, 0 for an unsized one */
    bool is_array, row_major, patch, bindable, bindless;
    int32_t location, component, index;
    uint32_t location_stride;

    int32_t buffer; /* the resource of the block or buffer that holds it */
    int32_t offset, array_stride, matrix_stride;
    uint32_t top_level_size, top_level_stride;

    uint32_t value_offset; /* of a default-block uniform, in the program's values */
    const uint8_t *slots;  /* of each dword of a varying */
    uint8_t stream;
    const uint32_t *compatible; /* the functions that a subroutine uniform may choose */
    uint32_t compatible_count;

    uint32_t binding, size_bytes; /* of a buffer; a feedback buffer's size is its stride */
} link_resource;

typedef UTIL_VECTOR(link_resource) link_resources;

typedef struct {
    uint32_t resource; /* LINK_NO_RESOURCE for a hole, LINK_INACTIVE where the uniform is declared but unused */
    uint32_t element;
} link_location;

#define LINK_NO_RESOURCE UINT32_MAX
#define LINK_INACTIVE (UINT32_MAX - 1)

typedef struct {
    uint32_t value_offset; /* where the program's values hold the number of its unit */
    const ir_data_type *type;
} link_opaque;

/* A built-in uniform, which the API layer fills from its state. */
typedef struct {
    const char *name;
    uint32_t offset, element_bytes, element_count;
} link_state_uniform;

typedef struct {
    link_interface interface;
    uint32_t resource;
} link_block;

/* The shader's constants are `value_bytes` of the program's values, from `value_offset`, then its state uniforms,
 * then an index for each subroutine location. */
typedef struct {
    ir_linked_shader *shader; /* NULL for a stage that is absent */
    uint32_t value_offset, value_bytes;
    UTIL_VECTOR(link_state_uniform) state_uniforms;
    link_resources subroutines, subroutine_uniforms; /* the first by index, with no name where there is a gap */
    uint32_t subroutine_offset, subroutine_location_count;
    link_opaque textures[IR_MAX_TEXTURES], images[IR_MAX_IMAGES];
    link_block uniform_blocks[IR_MAX_UNIFORM_BLOCKS], storage_blocks[IR_MAX_STORAGE_BLOCKS];
    uint8_t unqualified_colors; /* gl_Color is bit 0 and gl_SecondaryColor bit 1, if they follow the shade model */
} link_stage;

typedef struct {
    link_stage *stages[IR_STAGE_COUNT]; /* NULL for those that are absent */
    uint32_t stage_mask;
    uint32_t version; /* the highest of the stages' language versions */
    link_resources resources[LINK_INTERFACE_COUNT];
    link_location *locations;
    uint32_t location_count;
    /* The default block, laid out tightly. It starts as the source says. */
    uint8_t *values;
    uint32_t value_bytes;
    engine_feedback_layout *feedback; /* NULL if nothing is captured */
    /* A bit for each attribute that stands for the last two doubles of another, and which other that is. */
    uint32_t upper_halves;
    uint8_t lower_halves[IR_MAX_ATTRIBUTES];
    /* Digests of what the first stage takes and the last one gives. Equal ones match exactly (ES 3.2 §7.4.1). */
    uint64_t input_digest, output_digest;
    const char *warnings; /* or NULL */
    util_arena memory;
} link_program;

typedef struct {
    const char *name;
    uint32_t location, index;
} link_binding;

typedef struct {
    const link_binding *items;
    uint32_t count;
} link_bindings;

typedef struct {
    const ir_shader *shaders[IR_STAGE_COUNT];
    bool separable;
    link_bindings attributes, outputs; /* the locations that the application chose */
    link_bindings captured, kept;      /* varyings, by name alone; the second stay alive though nothing reads them */
    bool capture_separately;
    uint32_t program; /* for ir_stage_info */
} link_request;

/* Fills in `program`, which is zeroed, and returns NULL; or returns why the stages do not link, in `scratch`. When
 * memory runs out it jumps to scratch->on_exhausted. Whatever happens, the caller ends with link_program_free. */
const char *link_build(link_program *program, const link_request *request, util_arena *scratch);
void link_program_free(link_program *program);

/* Finds "a", "a[0]" or, giving the subscript in `*element`, "a[3]". LINK_NO_RESOURCE if there is no such element. */
uint32_t link_find_resource(const link_resources *resources, const char *name, uint32_t *element);

/* Appends `count` dwords to what one buffer captures, from `offset_dwords` on. False if the layout is full. */
bool link_capture(engine_feedback_layout *layout, uint32_t buffer, uint32_t offset_dwords, const uint8_t *slots,
                  uint32_t count);

static inline uint32_t link_type_dwords(const ir_data_type *basic) {
    return basic->rows * basic->columns * (ir_kind_is_64_bit(basic->kind) ? 2 : 1);
}
