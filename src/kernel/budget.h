/* kernel/budget.h: stops a shader that does not end.
 *
 * A shader whose loops are not known to be short counts its work as it goes, once for all its lanes. Every so often,
 * at a tick, the lanes that are active are charged for it. When one of them has spent the budget, the kernel returns
 * with its outputs unwritten, and so does every other kernel of that draw at its next tick. */
#pragma once

#include "ir/shader.h"

#include <stdatomic.h>

/* One for each queue. */
typedef struct {
    double seconds;             /* that the budget is worth; zero for no limit */
    bool stops_for_good;        /* after one draw has been abandoned, no other may run long */
    _Atomic uint32_t overruns;  /* how many draws have spent it */
    _Atomic uint64_t draws[64]; /* those abandoned, each at its number modulo the size, until another takes its place */
} kernel_budget;

typedef struct {
    kernel_budget *budget; /* NULL unless the shader may run long */
    uint64_t draw;         /* or dispatch: a number that no other in the process has, and not zero */
} kernel_watch;

/* From SMALTI_SHADER_BUDGET. */
void kernel_init_budget(kernel_budget *budget);

/* It holds at least on the thread of a kernel that has just returned early. Other threads learn of it soon. */
bool kernel_has_abandoned(const kernel_watch *watch);

static inline bool kernel_is_abandoned(const kernel_watch *watch) {
    return UTIL_UNLIKELY(watch->budget) && kernel_has_abandoned(watch);
}

/* Emits one invocation for each active lane, as ir_inline does. `resources` points to the stage's kernel_resources. */
void kernel_emit_shader(ir_builder *b, const ir_linked_shader *shader, ir_value resources,
                        ir_intrinsic_handler *handler, void *data);
