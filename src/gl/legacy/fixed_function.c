/* Builds and caches the fixed-function stages. */
#include "gl/legacy/fixed_function.h"

#include "util/hash.h"

#include <stdlib.h>

enum { CACHE_ENTRIES = 256 };

typedef struct {
    gl_executable *executable;
    size_t key_bytes;
    uint8_t key[];
} cache_entry;

typedef struct {
    uint32_t hashes[CACHE_ENTRIES];
    cache_entry *entries[CACHE_ENTRIES];
    uint32_t added, last_found; /* once it is full, the oldest entry makes room */
} stage_cache;

struct gl_fixed_function {
    stage_cache vertex, fragment;
};

const char gl_power_function[] = "float power(float x, float y) { return x > 0.0 ? pow(x, y) : float(y == 0.0); }\n";

void gl_write(gl_shader_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *string = util_arena_vformat(&text->arena, format, arguments);
    va_end(arguments);
    *UTIL_PUSH(&text->arena, &text->strings) = string;
}

static bool has_every_extension(const void *ctx, const char *name) {
    return true;
}

static glsl_status compile(gl_context *ctx, gl_shader_text *text, ir_stage stage, const void *key,
                           gl_shader_writer *write, glsl_unit **unit, char **log) {
    if (setjmp(text->arena.on_exhausted))
        return GLSL_NO_MEMORY;
    gl_write(text, "#version 120\n");
    write(text, key);
    size_t *lengths = UTIL_NEW(&text->arena, size_t, text->strings.count);
    for (uint32_t i = 0; i < text->strings.count; i++)
        lengths[i] = strlen(text->strings.items[i]);
    glsl_options options = gl_compiler_options(ctx);
    options.has_extension = has_every_extension;
    return glsl_compile(stage, &(glsl_source){text->strings.count, text->strings.items, lengths}, &options, unit, log);
}

static glsl_status link_alone(ir_stage stage, const glsl_unit *unit, gl_executable **executable, char **log) {
    static const link_binding generics[] = {
        {"generic0", 0},   {"generic1", 1},   {"generic2", 2},   {"generic3", 3},
        {"generic4", 4},   {"generic5", 5},   {"generic6", 6},   {"generic7", 7},
        {"generic8", 8},   {"generic9", 9},   {"generic10", 10}, {"generic11", 11},
        {"generic12", 12}, {"generic13", 13}, {"generic14", 14}, {"generic15", 15},
    };
    gl_link_job job = {.request = {.separable = true, .attributes = {generics, UTIL_COUNT(generics)}}};
    job.units[stage] = &unit;
    job.unit_counts[stage] = 1;
    return gl_executable_create(&job, executable, log);
}

static void finish(gl_executable *executable) {
    const link_resources *uniforms = &executable->linked.resources[LINK_UNIFORM];
    for (const link_resource *uniform = uniforms->items; uniform != uniforms->items + uniforms->count; uniform++) {
        if (uniform->type->kind == IR_KIND_SAMPLER)
            *(int32_t *)(executable->linked.values + uniform->value_offset) =
                (int32_t)strtol(uniform->name + strlen("unit"), NULL, 10);
    }
    executable->is_fixed_function = true;
}

static gl_executable *build(gl_call *call, ir_stage stage, const void *key, gl_shader_writer *write) {
    gl_shader_text text = {0};
    glsl_unit *unit = NULL;
    gl_executable *executable = NULL;
    char *log = NULL;
    glsl_status status = compile(call->ctx, &text, stage, key, write, &unit, &log);
    if (status == GLSL_OK) {
        status = link_alone(stage, unit, &executable, &log);
        glsl_unit_destroy(unit);
    }
    if (status == GLSL_OK)
        finish(executable);
    else if (status == GLSL_NO_MEMORY)
        gl_reject_memory(call);
    else
        gl_reject(call, GL_INVALID_OPERATION, "the fixed-function %s stage did not build: %s", ir_stage_name(stage),
                  log);
    util_arena_free(&text.arena);
    free(log);
    return executable;
}

static void destroy_entry(cache_entry *entry) {
    if (entry)
        gl_object_unref(entry->executable);
    free(entry);
}

static bool holds(const stage_cache *cache, uint32_t index, const void *key, size_t key_bytes) {
    const cache_entry *entry = cache->entries[index];
    return entry && entry->key_bytes == key_bytes && memcmp(entry->key, key, key_bytes) == 0;
}

static gl_executable *add(gl_call *call, stage_cache *cache, uint32_t hash, const void *key, size_t key_bytes,
                          gl_executable *executable) {
    cache_entry *entry = executable ? malloc(sizeof *entry + key_bytes) : NULL;
    if (!entry) {
        if (executable)
            gl_reject_memory(call);
        gl_object_unref(executable);
        return NULL;
    }
    *entry = (cache_entry){executable, key_bytes};
    memcpy(entry->key, key, key_bytes);
    cache->last_found = cache->added++ % CACHE_ENTRIES;
    destroy_entry(cache->entries[cache->last_found]);
    cache->entries[cache->last_found] = entry;
    cache->hashes[cache->last_found] = hash;
    return executable;
}

gl_executable *gl_fixed_stage(gl_call *call, ir_stage stage, const void *key, size_t key_bytes,
                              gl_shader_writer *write) {
    gl_legacy_state *legacy = &call->ctx->legacy;
    if (!legacy->fixed_function && !(legacy->fixed_function = calloc(1, sizeof *legacy->fixed_function))) {
        gl_reject_memory(call);
        return NULL;
    }
    stage_cache *cache = stage == IR_STAGE_VERTEX ? &legacy->fixed_function->vertex : &legacy->fixed_function->fragment;
    if (holds(cache, cache->last_found, key, key_bytes))
        return cache->entries[cache->last_found]->executable;
    uint32_t hash = (uint32_t)util_hash(key, key_bytes);
    for (uint32_t i = 0; i < UTIL_MIN(cache->added, CACHE_ENTRIES); i++) {
        if (cache->hashes[i] == hash && holds(cache, i, key, key_bytes)) {
            cache->last_found = i;
            return cache->entries[i]->executable;
        }
    }
    return add(call, cache, hash, key, key_bytes, build(call, stage, key, write));
}

void gl_fixed_function_destroy(gl_context *ctx) {
    struct gl_fixed_function *caches = ctx->legacy.fixed_function;
    for (uint32_t i = 0; caches && i < CACHE_ENTRIES; i++) {
        destroy_entry(caches->vertex.entries[i]);
        destroy_entry(caches->fragment.entries[i]);
    }
    free(caches);
}
