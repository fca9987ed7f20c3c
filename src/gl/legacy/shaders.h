/* gl/legacy/shaders.h: what the compatibility profile does to the shaders of a draw. It supplies the stages that no
 * program does, rewrites shaders for state that hardware no longer has, and fills in the built-in uniforms. */
#pragma once

#include "gl/program/objects.h"

/* Whether `set` has any of `count` slots, which lie in one of its words, as each built-in varying does. */
static inline bool gl_has_slots(const ir_slot_set *set, uint32_t first, uint32_t count) {
    return set->words[first / 64] >> first % 64 & ((UINT64_C(1) << count) - 1);
}

/* Fills in the missing stages of `executables`, and sets `shaders` to the variants that the state asks for. */
bool gl_legacy_choose_shaders(gl_call *call, gl_executable *executables[IR_STAGE_COUNT],
                              ir_linked_shader *shaders[IR_STAGE_COUNT]);

/* These return NULL after an error. The context keeps the executable until the next call at least. The vertex stage
 * computes only the slots in `wanted`. */
gl_executable *gl_fixed_fragment_stage(gl_call *call);
gl_executable *gl_fixed_vertex_stage(gl_call *call, const ir_slot_set *wanted);
void gl_fixed_function_destroy(gl_context *ctx);

/* A variant reads state of its own after the constants of the shader that it was made from. */
#define GL_DIRTY_VARIANT_STATE \
    (GL_DIRTY_LEGACY_VALUES | GL_DIRTY_PROJECTION | GL_DIRTY_FRAMEBUFFER | GL_DIRTY_COLOR_CLAMP)
void gl_fill_variant_state(gl_context *ctx, const link_program *program, ir_stage stage, void *state);
void gl_variants_destroy(gl_variant *variants);

struct gl_state_uniform {
    const char *name;
    void (*fill)(gl_context *ctx, uint32_t argument, uint32_t element, float *out);
    uint32_t element_floats, max_elements;
    uint32_t dirties;
    uint32_t argument;
};

const gl_state_uniform *gl_find_state_uniform(const link_state_uniform *declared); /* NULL if there is none */
void gl_fill_state_uniform(gl_context *ctx, const gl_state_uniform *uniform, const link_state_uniform *declared,
                           uint8_t *constants);
