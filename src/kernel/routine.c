#include "kernel/routine.h"

#include "ir/routine.h"
#include "kernel/cache.h"
#include "util/hash.h"
#include "util/thread_memory.h"

enum { MAY_WRITE_ARGUMENT = IR_SOURCE_SAMPLER_OFFSET, RECENT_COUNT = 64 };

/* An intrinsic without its values. */
typedef struct {
    uint8_t op, type, result_count, mode, target, component;
    uint8_t source_types[IR_MAX_SOURCES]; /* IR_VOID where there is none */
} access_shape;

/* Compared as bytes. */
typedef struct {
    kernel_texture_key texture;
    access_shape shape;
    bool is_wide;
} routine_key;

static void emit_routine(ir_builder *b, const void *key_bytes, const void *data) {
    const routine_key *key = key_bytes;
    const access_shape *shape = &key->shape;
    ir_intrinsic access = {shape->op, shape->type, shape->result_count, shape->mode, shape->target, shape->component};
    ir_begin_routine(b);
    for (uint32_t i = 0; i < IR_MAX_SOURCES; i++)
        access.sources[i] = shape->source_types[i] ? ir_routine_argument(b, shape->source_types[i], i) : IR_NONE;
    ir_value results[4], descriptor = ir_parameter(b, 0);
    if (access.op == IR_INTRINSIC_IMAGE) {
        ir_value may_write = ir_routine_argument(b, IR_I32, MAY_WRITE_ARGUMENT);
        kernel_emit_image(b, &key->texture, descriptor, ir_ine(b, may_write, ir_u32(b, 0)), &access, results);
    } else {
        kernel_emit_texture(b, &key->texture, descriptor, &access, results);
    }
    for (uint32_t i = 0; i < access.result_count; i++)
        ir_set_routine_result(b, i, ir_bitcast(b, access.type, results[i]));
    ir_end_routine(b);
}

/* Each thread holds on to the routines that it has lately run, so that finding one takes no lock. */
typedef struct {
    routine_key key;
    kernel *routine;
} recent_routine;

static pthread_key_t recent_routines;

static void forget_routines(void *data) {
    recent_routine *recent = data;
    for (uint32_t i = 0; i < RECENT_COUNT; i++)
        kernel_unref(recent[i].routine);
    free(recent);
}

__attribute__((constructor)) static void create_thread_key(void) {
    pthread_key_create(&recent_routines, forget_routines);
}

/* NULL when memory runs out. */
static const kernel *find_routine(const routine_key *key) {
    static const kernel_recipe recipes[2] = {{"routine", KERNEL_LANES, emit_routine},
                                             {"wide routine", 2 * KERNEL_LANES, emit_routine}};
    recent_routine *recent = util_thread_memory(recent_routines, RECENT_COUNT * sizeof *recent);
    if (!recent)
        return NULL;
    recent += util_hash(key, sizeof *key) % RECENT_COUNT;
    if (UTIL_UNLIKELY(!recent->routine || memcmp(&recent->key, key, sizeof *key) != 0)) {
        kernel_unref(recent->routine);
        *recent = (recent_routine){*key, kernel_get(&recipes[key->is_wide], key, sizeof *key, NULL)};
    }
    return recent->routine;
}

/* What a kernel calls, as if it were the routine. */
typedef struct {
    jit_callable callable;
    access_shape shape;
} call_site;

static void run_routine(const jit_code *site, const void *descriptor, void *values) {
    routine_key key = {*(const kernel_texture_key *)descriptor, ((const call_site *)site)->shape,
                       ir_routine_active_lanes(values) >> KERNEL_LANES};
    const kernel *routine = find_routine(&key);
    if (routine)
        jit_run(kernel_code(routine), descriptor, values);
    else
        jit_note_dropped_run();
}

void kernel_emit_routine_call(ir_builder *b, ir_value descriptor, ir_value may_write, const ir_intrinsic *access,
                              ir_value *results) {
    call_site site;
    memset(&site, 0, sizeof site);
    site.callable.entry = run_routine;
    site.shape =
        (access_shape){access->op, access->type, access->result_count, access->mode, access->target, access->component};
    ir_routine_call call = {.data = descriptor};
    for (uint32_t i = 0; i < IR_MAX_SOURCES; i++) {
        if (i == IR_SOURCE_SAMPLER_OFFSET || access->sources[i] == IR_NONE)
            continue;
        call.arguments[i] = access->sources[i];
        site.shape.source_types[i] = ir_type_of(b, access->sources[i]);
    }
    if (access->op == IR_INTRINSIC_IMAGE) {
        ir_value one = ir_u32(b, 1);
        call.arguments[MAY_WRITE_ARGUMENT] = ir_select(b, may_write, one, ir_u32(b, 0));
    }
    for (uint32_t i = 0; i < access->result_count; i++)
        call.result_types[i] = access->type;
    call.routine = ir_constant_data(b, &site, sizeof site);
    ir_call_routine(b, &call, results);
}
