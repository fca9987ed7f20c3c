/* Finds reads of what a shader wrote that no glMemoryBarrier comes between (GL 4.6 §7.13.2).
 *
 * Each dword or texel that a shader writes is stamped with the number of its draw. A read is at fault if it meets the
 * stamp of an earlier draw, made since the last barrier of the kind that the read needs. So draws that keep to their
 * own parts of a buffer are left in peace. */
#include "gl/diagnostics/watch.h"

#include <stdlib.h>

enum { MAX_FOLLOWED = 64 }; /* buffers and levels: each is kept alive, and its stamps may be as large as it is */

struct gl_shader_writes {
    gl_shader_writes *next; /* the newest come first */
    gl_memory whole;
    _Atomic uint32_t last_draw, draw_before; /* that wrote any of it; the second is earlier than the one that runs */
    _Atomic uint32_t stamps[];               /* twice the draw, plus one for an atomic operation */
};

static const char *name_barrier(GLbitfield barrier) {
    static const char *const names[] = {"VERTEX_ATTRIB_ARRAY",
                                        "ELEMENT_ARRAY",
                                        "UNIFORM",
                                        "TEXTURE_FETCH",
                                        [5] = "SHADER_IMAGE_ACCESS",
                                        "COMMAND",
                                        "PIXEL_BUFFER",
                                        "TEXTURE_UPDATE",
                                        "BUFFER_UPDATE",
                                        "FRAMEBUFFER",
                                        [13] = "SHADER_STORAGE"};
    return names[util_log2(barrier)];
}

void gl_note_barrier(gl_context *ctx, GLbitfield barriers) {
    gl_diagnostics_state *state = &ctx->diagnostics;
    UTIL_FOR_EACH_BIT(bit, state->writes ? barriers % (1u << UTIL_COUNT(state->barrier_draws)) : 0) {
        state->barrier_draws[bit] = state->draw_count;
    }
}

gl_memory gl_buffer_memory(engine_buffer *buffer, uint64_t offset_bytes, uint64_t size_bytes) {
    uint64_t first = offset_bytes / 4;
    return (gl_memory){buffer, .first = first,
                       .count = size_bytes ? util_div_up(offset_bytes + size_bytes, 4) - first : 0};
}

static gl_shader_writes *find_writes(const gl_context *ctx, gl_memory memory) {
    gl_shader_writes *writes = ctx->diagnostics.writes;
    while (writes && (writes->whole.buffer != memory.buffer || writes->whole.image != memory.image ||
                      writes->whole.level != memory.level))
        writes = writes->next;
    return writes;
}

static uint64_t count_texels(const engine_image *image, uint32_t level) {
    const engine_image_desc *desc = engine_image_describe(image);
    uint64_t slices = desc->is_volume ? UTIL_MAX(desc->slices >> level, 1) : desc->slices;
    return slices * UTIL_MAX(desc->width >> level, 1) * UTIL_MAX(desc->height >> level, 1);
}

void gl_expect_writes(gl_context *ctx, gl_memory memory) {
    if ((!memory.buffer && !memory.image) || find_writes(ctx, memory))
        return;
    memory.count =
        memory.image ? count_texels(memory.image, memory.level) : util_div_up(engine_buffer_size(memory.buffer), 4);
    gl_shader_writes *writes = calloc(1, sizeof *writes + memory.count * sizeof *writes->stamps);
    if (!writes)
        return;
    if (memory.image)
        engine_image_ref(memory.image);
    else
        engine_buffer_ref(memory.buffer);
    writes->whole = memory;
    writes->next = ctx->diagnostics.writes;
    ctx->diagnostics.writes = writes;
}

static void forget(gl_shader_writes **link) {
    gl_shader_writes *writes = *link;
    *link = writes->next;
    engine_buffer_unref(writes->whole.buffer);
    engine_image_unref(writes->whole.image);
    free(writes);
}

void gl_forget_all_writes(gl_context *ctx) {
    while (ctx->diagnostics.writes)
        forget(&ctx->diagnostics.writes);
}

void gl_forget_settled_writes(gl_context *ctx) {
    uint32_t settled = UINT32_MAX, kept = 0;
    for (uint32_t bit = 0; bit < UTIL_COUNT(ctx->diagnostics.barrier_draws); bit++)
        settled = UTIL_MIN(settled, ctx->diagnostics.barrier_draws[bit]);
    for (gl_shader_writes **link = &ctx->diagnostics.writes; *link;) {
        (*link)->draw_before = (*link)->last_draw;
        if ((*link)->last_draw <= settled || ++kept > MAX_FOLLOWED)
            forget(link);
        else
            link = &(*link)->next;
    }
}

static uint32_t unless_settled(const gl_context *ctx, uint32_t draw, GLbitfield barrier) {
    return draw > ctx->diagnostics.barrier_draws[util_log2(barrier)] ? draw : 0;
}

uint32_t gl_unsettled_draw(const gl_context *ctx, gl_memory memory, GLbitfield barrier) {
    const gl_shader_writes *writes = find_writes(ctx, memory);
    return writes ? unless_settled(ctx, writes->draw_before, barrier) : 0;
}

void gl_note_missing_barrier(const gl_suspect *s, uint32_t writer, GLbitfield barrier) {
    if (writer)
        gl_note_fault(s, UTIL_FOUND_MISSING_BARRIER,
                      "`%s` reads what a shader wrote in draw %u, with no glMemoryBarrier(GL_%s_BARRIER_BIT) since",
                      s->subject, writer, name_barrier(barrier));
}

static uint64_t end_of(const gl_shader_writes *writes, gl_memory memory) {
    return UTIL_MIN(memory.first + memory.count, writes->whole.count);
}

/* Atomic operations need no barrier among themselves. */
void gl_check_ordering(const gl_suspect *s, gl_memory memory, GLbitfield barrier) {
    const gl_context *ctx = s->watch->ctx;
    gl_shader_writes *writes = find_writes(ctx, memory);
    uint32_t draw = ctx->diagnostics.draw_count, access = s->report->access;
    uint32_t is_atomic = access == IR_UPDATES_ATOMICALLY;
    for (uint64_t i = memory.first; writes && i < end_of(writes, memory); i++) {
        uint32_t stamp = atomic_load_explicit(&writes->stamps[i], memory_order_relaxed);
        if (access != IR_WRITES && stamp / 2 != draw && !(stamp & is_atomic))
            gl_note_missing_barrier(s, unless_settled(ctx, stamp / 2, barrier), barrier);
        if (access != IR_READS)
            atomic_store_explicit(&writes->stamps[i], 2 * draw + is_atomic, memory_order_relaxed);
    }
    if (writes && access != IR_READS && writes->last_draw != draw)
        writes->last_draw = draw;
}

void gl_note_buffer_write(gl_context *ctx, engine_buffer_range range) {
    gl_memory memory = gl_buffer_memory(range.buffer, range.offset_bytes, range.size_bytes);
    gl_shader_writes *writes = find_writes(ctx, memory);
    for (uint64_t i = memory.first; writes && i < end_of(writes, memory); i++) {
        /* Pages that no shader wrote stay uncommitted. */
        if (atomic_load_explicit(&writes->stamps[i], memory_order_relaxed))
            atomic_store_explicit(&writes->stamps[i], 0, memory_order_relaxed);
    }
}

static void report_command(gl_call *call, uint32_t writer, GLbitfield barrier) {
    if (writer)
        gl_report_finding(call, NULL, UTIL_FOUND_MISSING_BARRIER,
                          "%s reads what a shader wrote in draw %u, with no glMemoryBarrier(GL_%s_BARRIER_BIT) since",
                          call->name, writer, name_barrier(barrier));
}

void gl_check_buffer_read(gl_call *call, engine_buffer_range range, GLbitfield barrier) {
    gl_memory memory = gl_buffer_memory(range.buffer, range.offset_bytes, range.size_bytes);
    if (!gl_unsettled_draw(call->ctx, memory, barrier))
        return;
    const gl_shader_writes *writes = find_writes(call->ctx, memory);
    uint32_t writer = 0;
    for (uint64_t i = memory.first; !writer && i < end_of(writes, memory); i++)
        writer = unless_settled(call->ctx, writes->stamps[i] / 2, barrier);
    report_command(call, writer, barrier);
}

void gl_check_image_read(gl_call *call, engine_surface surface, GLbitfield barrier) {
    gl_memory level = {.image = surface.image, .level = surface.level};
    report_command(call, gl_unsettled_draw(call->ctx, level, barrier), barrier);
}
