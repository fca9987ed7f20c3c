/* spirv/module.h: a module in the middle of being translated. Every read of it is checked, and a fault in it jumps
 * back to spirv_compile. */
#pragma once

#include "spirv/spirv.h"

#define SPV_ENABLE_UTILITY_CODE
#include <spirv/unified1/spirv.h>

typedef struct {
    SpvOp op;
    uint32_t count; /* of operands */
    const uint32_t *operands;
} spirv_instr;

typedef struct spirv_decoration {
    const struct spirv_decoration *next;
    uint32_t member; /* SPIRV_WHOLE if it is not a member's */
    SpvDecoration kind;
    uint32_t value;
} spirv_decoration;

#define SPIRV_WHOLE UINT32_MAX

typedef struct spirv_type {
    uint32_t id;
    ir_data_type data;
    const char *base_name, *dimensions; /* as in "vec4" and "[2][3]" */
    const struct spirv_type *element;   /* of an array, matrix or vector; what a pointer points to */
    const struct spirv_type **members;
    uint32_t weight; /* how many types a walk over it meets */
    bool is_pointer, has_opaque, has_unsized, is_declared;
    SpvStorageClass storage; /* of a pointer */
    uint32_t image_format;
} spirv_type;

typedef enum { SPIRV_ORDINARY, SPIRV_SIGNED_BUILTIN, SPIRV_TEXEL } spirv_pointer_kind;

typedef struct {
    uint32_t at; /* one more than the index of the instruction that defines it */
    const spirv_decoration *decorations;
    const spirv_type *type;    /* that it is, or that it has */
    const char *text;          /* the expression for a value, or for what a pointer points to */
    const char *text_to_store; /* of a pointer, where that differs */
    const char *product;       /* if it is one that may be fused with a sum */
    uint8_t pointer_kind;
    bool is_known, is_in_interface;
    bool is_declared; /* as a GLSL variable or function */
    uint64_t bits;    /* of a scalar that is known */
} spirv_id;

typedef UTIL_VECTOR(char) spirv_text;

typedef struct {
    util_arena arena;
    jmp_buf on_fault;
    spirv_status status;
    const char *fault;
    const spirv_request *request;
    glsl_unit *unit;
    char *log;

    UTIL_VECTOR(spirv_instr) instrs;
    spirv_id **ids;
    uint32_t id_bound, entry_point, glsl_instructions, print_instructions;

    bool origin_upper_left, pixel_center_integer;
    uint32_t nesting, aliases;

    spirv_text globals, initializers, locals, body;
    UTIL_VECTOR(const char *) names;   /* of the structures, blocks and uniforms declared so far */
    UTIL_VECTOR(uint32_t) functions;   /* that are reached from the entry point */
    const char *per_vertex_members[2]; /* the declarations within the input and output gl_PerVertex */
    const char *per_vertex_layout;
} spirv_module;

/* module.c */
_Noreturn void spirv_fail(spirv_module *m, const char *format, ...) UTIL_PRINTF(2, 3);
const char *spirv_format(spirv_module *m, const char *format, ...) UTIL_PRINTF(2, 3);
void spirv_write(spirv_module *m, spirv_text *text, const char *format, ...) UTIL_PRINTF(3, 4);
void spirv_read_module(spirv_module *m);
uint32_t spirv_operand(spirv_module *m, const spirv_instr *instr, uint32_t index);
const char *spirv_string(spirv_module *m, const spirv_instr *instr, uint32_t index);
spirv_id *spirv_find(spirv_module *m, uint32_t id);
const spirv_instr *spirv_definition(spirv_module *m, uint32_t id);
const spirv_type *spirv_type_at(spirv_module *m, const spirv_instr *instr, uint32_t index);
const spirv_id *spirv_value_at(spirv_module *m, const spirv_instr *instr, uint32_t index);
/* IR_UNSET if there is none; zero for one that has no value. */
int64_t spirv_decoration_of(spirv_module *m, uint32_t id, uint32_t member, SpvDecoration kind);
/* Returns false if the name was taken already. */
bool spirv_claim_name(spirv_module *m, const char *name);

/* types.c */
void spirv_define_type(spirv_module *m, const spirv_instr *instr);
void spirv_define_constant(spirv_module *m, const spirv_instr *instr);
const char *spirv_type_name(spirv_module *m, const spirv_type *type); /* declares a structure at its first use */
const char *spirv_declaration(spirv_module *m, const spirv_type *type, const char *name);
const char *spirv_vector_name(spirv_module *m, ir_kind kind, uint32_t rows);
const char *spirv_construct(spirv_module *m, const spirv_type *type, const spirv_instr *instr, uint32_t first);

/* interface.c */
void spirv_declare_mode(spirv_module *m, const spirv_instr *instr);
void spirv_declare_global(spirv_module *m, const spirv_instr *instr);
const spirv_type *spirv_type_of_global(spirv_module *m, const char *name); /* a block's instance name */

/* layout.c */
void spirv_lay_out_buffers(spirv_module *m);

/* builtins.c */
bool spirv_declare_builtin(spirv_module *m, uint32_t id, const spirv_type *type, bool is_output, const char *layout);
void spirv_declare_per_vertex(spirv_module *m);
/* The name of a structure's member, if it is a built-in variable. */
const char *spirv_builtin_member(spirv_module *m, const spirv_type *record, uint32_t member);
const char *spirv_qualifiers(spirv_module *m, uint32_t id, uint32_t member, const char *more_layout);

/* operations.c */
const char *spirv_expression(spirv_module *m, const spirv_instr *instr);
const char *spirv_expand(spirv_module *m, const char *pattern, const spirv_instr *instr, uint32_t first);

/* memory.c */
const char *spirv_select_by_literals(spirv_module *m, const spirv_type *type, const char *whole,
                                     const spirv_instr *instr, uint32_t first);
void spirv_copy(spirv_module *m, spirv_text *text, const spirv_type *type, const char *to, const char *from);
const char *spirv_define_variable(spirv_module *m, const spirv_instr *instr); /* for its result; gives the name */
const char *spirv_atomic(spirv_module *m, const spirv_instr *instr);
void spirv_translate_instr(spirv_module *m, const spirv_instr *instr);

/* images.c */
const char *spirv_image_expression(spirv_module *m, const spirv_instr *instr);
const char *spirv_texel_arguments(spirv_module *m, const spirv_type *image, const char *name, const char *coordinate,
                                  const char *sample);

/* control.c */
void spirv_need_function(spirv_module *m, uint32_t id);
void spirv_translate_function(spirv_module *m, uint32_t id, spirv_text *prototypes, spirv_text *definitions);

static inline bool spirv_is_basic(const spirv_type *type) {
    return !type->is_pointer && type->data.kind >= IR_KIND_BOOL && type->data.kind <= IR_KIND_UINT64;
}

static inline bool spirv_is_decorated(spirv_module *m, uint32_t id, uint32_t member, SpvDecoration kind) {
    return spirv_decoration_of(m, id, member, kind) != IR_UNSET;
}

static inline const char *spirv_text_of(const spirv_text *text) {
    return text->count ? text->items : "";
}

/* print.c */
void spirv_define_string(spirv_module *m, const spirv_instr *instr);
void spirv_translate_print(spirv_module *m, const spirv_instr *instr);
