/* engine/bindings.h: copies one stage's uniforms, blocks and textures into the form that kernels read. */
#pragma once

#include "engine/draw.h"
#include "engine/pass.h"

/* Notes what a draw or dispatch uses. The hazards that this turns up are for the caller to resolve afterwards. */
typedef struct {
    engine_queue *queue;
    engine_task *memory; /* where the copies go */
    engine_task *user;
    engine_task *later_user;  /* that may take over some of its work, or NULL */
    engine_conflict conflict; /* the gravest so far, with the draws of the open pass */
    uint64_t pixels;          /* a guess at how many the user will shade */
    bool key_has_changed, has_buffer_textures;
    bool has_copied_blocks, is_watched; /* both of which hold for this draw alone */
} engine_binder;

/* Gives `previous`, which may be NULL, if it holds the same bytes, so that draws can be seen to be alike by their
 * pointers. NULL when memory runs out. */
const void *engine_copy_if_changed(engine_task *memory, const void *previous, const void *bytes, size_t size);

void engine_bind_resource(engine_binder *binder, engine_resource *resource, engine_access access);
uint8_t *engine_bind_buffer(engine_binder *binder, engine_buffer_range trimmed, engine_access access);

void engine_bind_texture(engine_binder *binder, const engine_texture *texture, kernel_texture *out);
void engine_bind_image(engine_binder *binder, const engine_texture *unit, engine_access access, kernel_image *out);
/* For a stage that uses handles. Like engine_copy_if_changed, it may give `previous`. */
const kernel_descriptors *engine_bind_descriptors(engine_binder *binder, const engine_stage *stage,
                                                  const kernel_descriptors *previous);

/* To its images. */
static inline engine_access engine_shader_access(const engine_stage *stage) {
    return stage->shader->usage.has_side_effects ? ENGINE_SHADER_WRITES : ENGINE_READS;
}

/* Brings up to date the parts that `changes` names. If memory runs out, binder->memory knows. */
void engine_bind_stage(engine_binder *binder, const engine_stage *stage, uint32_t changes, kernel_resources *resources,
                       kernel_shader_key *key);

/* ENGINE_PADDING_BYTES of zeros, to point to in place of what is not there. */
extern const uint8_t engine_zeros[];
