/* link/linker.h: what the steps of linking share. link.c lists them in order. */
#pragma once

#include "link/link.h"

/* Half-open, and empty when `end` is 0. */
typedef struct {
    uint32_t first, end;
    uint32_t index; /* what the first becomes in the stage's own numbering */
} link_range;

/* One stage's view of a variable: how its code uses it, and where it was put. */
typedef struct {
    const ir_variable *declared;
    bool used;
    link_range bindings, images; /* the samplers or blocks within it that the code can reach, and the images */
    uint32_t constant_offset, last_offset; /* where a uniform is, and the furthest place within it that is read */
    bool is_attribute;                     /* any vector then takes one location, however wide */
    bool read_back;                        /* an output that its own stage loads */
    uint8_t *slots;                        /* for each dword of an input or output; NULL while it has none */
    int32_t location, index;
} link_variable;

typedef struct {
    ir_stage stage;
    const ir_shader *shader;
    link_variable *variables;
    uint32_t variable_count;
    link_stage *linked;
    uint32_t constant_bytes, counter_buffer_count;
    /* The generic slots given out so far, by ir_output_rate. A patch's own variables are stored apart from those of its
     * vertices, so they use the same numbers again. */
    ir_slot_set taken_outputs[2];
    ir_slot_set kept_outputs;
} link_unit;

typedef struct {
    const link_request *request;
    link_program *program;
    util_arena *scratch;
    link_unit units[IR_STAGE_COUNT]; /* in pipeline order, with no gaps */
    uint32_t unit_count;
    uint32_t version; /* the highest of the stages' language versions */
    bool es;
    uint32_t warning_count;
    size_t name_bytes; /* of all that walks have made */
    const char *error;
    jmp_buf on_error;
} link_linker;

_Noreturn void link_fail(link_linker *linker, const char *format, ...) UTIL_PRINTF(2, 3);
void link_warn(link_linker *linker, const char *format, ...) UTIL_PRINTF(2, 3);

#define LINK_FOR_EACH_UNIT(unit, linker) \
    for (link_unit * (unit) = (linker)->units; (unit) < (linker)->units + (linker)->unit_count; (unit)++)
#define LINK_FOR_EACH_VARIABLE(variable, unit, wanted_mode) \
    for (link_variable * (variable) = (unit)->variables; (variable) < (unit)->variables + (unit)->variable_count; \
         (variable)++) \
        if ((variable)->declared->mode == (wanted_mode))

static inline bool link_is_built_in(const char *name) {
    return strncmp(name, "gl_", 3) == 0;
}

static inline bool link_is_block(const ir_variable *variable) {
    return ir_data_type_innermost(variable->type)->kind == IR_KIND_BLOCK;
}

/* An input or output of the shader's own, which passes to or from the next stage by slots. */
bool link_is_generic(const link_variable *variable);

static inline bool link_is_counter(const ir_variable *variable) {
    return ir_data_type_innermost(variable->type)->kind == IR_KIND_ATOMIC_COUNTER;
}

/* The name that stages match a variable by: a block goes by its block name. */
const char *link_variable_name(const ir_variable *variable);
const char *link_type_name(link_linker *linker, const ir_data_type *type);

/* A member of a basic type, or an array of them, somewhere inside a variable. */
typedef struct {
    const char *name;                /* without the subscript of the array that it is */
    const ir_data_type *type;        /* of one element */
    const ir_qualifiers *qualifiers; /* of the block member or variable that it is in */
    bool is_array, row_major;
    uint32_t array_size;
    uint32_t offset, array_stride;
    uint32_t top_level_size, top_level_stride;
    int32_t location; /* as an input or output, if the walk or a member gave one to count from */
} link_leaf;

typedef struct link_walk link_walk;
struct link_walk {
    link_linker *linker;
    ir_layout layout;
    bool first_of_top_level; /* a block member that is an array of aggregates shows only its first element */
    int32_t next_location;
    void (*visit)(link_walk *walk, const link_leaf *leaf);
    void *data;
    bool is_attribute;
};

/* Visits the leaves in order of declaration. `name` is "" for a block whose members stand alone. */
void link_walk_type(link_walk *walk, const char *name, const ir_data_type *type, const ir_qualifiers *qualifiers);
/* The same for an input or output, under the names that the API knows it by. */
void link_walk_varying(link_walk *walk, const link_variable *variable);
uint32_t link_locations_per_element(const ir_data_type *basic, bool is_attribute);

link_resource link_new_resource(link_linker *linker, const char *name);
/* The address lasts until the next resource of the interface is added. */
link_resource *link_add_resource(link_linker *linker, link_interface interface, const char *name);
link_resource *link_add_leaf(link_linker *linker, link_interface interface, const link_leaf *leaf);
/* The length of `name` without a last subscript, which goes to `*element`; its whole length if it has none. */
size_t link_split_subscript(const char *name, uint32_t *element);

/* Gives `variable` the slots `base` + 4 * location + component, counting from its location. Returns the set of its
 * locations. Fails if one is `location_limit` or above. */
uint64_t link_place_at_location(link_linker *linker, link_variable *variable, uint32_t base, uint32_t location_limit);
void link_place_in_row(link_linker *linker, link_variable *variable, uint32_t first_slot);
uint32_t link_variable_dwords(const link_variable *variable);
bool link_has_location(const ir_variable *variable);
/* Fails if two of the unit's variables of `mode` that have locations cannot share the ones that they do. */
void link_check_overlaps(link_linker *linker, link_unit *unit, ir_mode mode, uint32_t location_limit);

void link_place_built_ins(link_linker *linker, link_unit *unit);
void link_place_attributes(link_linker *linker, link_unit *unit);
void link_place_fragment_outputs(link_linker *linker, link_unit *unit);
void link_place_varyings(link_linker *linker);
/* Makes sure that an output has slots and is written, though no stage may read it. */
void link_keep_output(link_linker *linker, link_unit *unit, link_variable *output);
void link_place_feedback(link_linker *linker, link_unit *unit);
void link_list_interfaces(link_linker *linker);
void link_place_uniforms(link_linker *linker);
void link_place_subroutines(link_linker *linker, link_unit *unit);
void link_place_counters(link_linker *linker);
void link_place_blocks(link_linker *linker);
void link_assign_uniform_locations(link_linker *linker);
void link_rewrite_stages(link_linker *linker);

/* What an intrinsic's `variable` and `index` name before linking. */
typedef enum { LINK_USES_NOTHING, LINK_USES_SLOT, LINK_USES_CONSTANT, LINK_USES_BINDING, LINK_USES_IMAGE } link_use;
link_use link_use_of(const ir_intrinsic *intrinsic);
