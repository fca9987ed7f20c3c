#include "gl/diagnostics/watch.h"

#include "ir/debug.h"
#include "util/profile.h"

void gl_diagnostics_state_init(gl_context *ctx) {
    ctx->diagnostics.checks = ir_debug_is_on(IR_DEBUG_CHECK);
}

void gl_diagnostics_state_destroy(gl_context *ctx) {
    gl_forget_all_writes(ctx);
}

void gl_choose_watching(gl_context *ctx, ir_stage stage) {
    const ir_linked_shader *shader = ctx->engine.stages[stage].shader;
    ctx->diagnostics.watched_stages &= ~(1u << stage);
    if (shader && (shader->usage.reports || ctx->diagnostics.checks || util_is_profiling))
        ctx->diagnostics.watched_stages |= 1u << stage;
}

gl_invocation gl_invocation_of(const kernel_report *report, uint32_t lane) {
    gl_invocation invocation;
    for (uint32_t i = 0; i < KERNEL_INVOCATION_WORDS; i++)
        invocation.words[i] = report->invocations[i][lane];
    return invocation;
}

int gl_compare_words(const uint32_t *a, const uint32_t *b, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (a[i] != b[i])
            return a[i] < b[i] ? -1 : 1;
    }
    return 0;
}

static void hear(void *watch, const char *text, const kernel_report *report) {
    if (report->kind == IR_REPORT_PRINT)
        gl_keep_messages(watch, text, report);
    else
        gl_check_report(watch, text, report);
}

static void submit(const gl_watch *watch) {
    gl_context *ctx = watch->ctx;
    const gl_launch *launch = &watch->launch;
    if (launch->draw)
        engine_draw(ctx->queue, &ctx->engine, ctx->engine_changes, launch->draw);
    else if (launch->meshes)
        engine_draw_mesh(ctx->queue, &ctx->engine, ctx->engine_changes, launch->meshes);
    else
        engine_dispatch(ctx->queue, &ctx->engine, ENGINE_CHANGED_SHADERS, launch->groups, (engine_buffer_range){0});
}

static void submit_timed(const gl_watch *watch) {
    if (!util_is_profiling) {
        submit(watch);
        return;
    }
    uint64_t tag = gl_profile_tag(watch);
    util_span span;
    util_begin_span(&span, tag | UTIL_PART_RECORD);
    engine_set_tag(watch->ctx->queue, tag);
    submit(watch);
    engine_set_tag(watch->ctx->queue, 0);
    util_end_span(&span);
}

static void run_and_listen(gl_watch *watch) {
    gl_context *ctx = watch->ctx;
    engine_finish(ctx->queue);
    kernel_listener *listener = engine_listener(ctx->queue);
    *listener = (kernel_listener){.hear = hear, .data = watch};
    UTIL_FOR_EACH_BIT(stage, watch->stages) {
        listener->wanted[stage][IR_REPORT_PRINT] = UINT64_MAX;
    }
    if (ctx->diagnostics.checks)
        gl_begin_checks(watch, listener);
    submit_timed(watch);
    engine_finish(ctx->queue);
    *listener = (kernel_listener){0};
    gl_report_faults(watch);
    gl_forget_settled_writes(ctx);
    gl_print_messages(watch);
}

void gl_watch_launch(gl_context *ctx, gl_launch launch) {
    uint32_t compute = 1u << IR_STAGE_COMPUTE;
    gl_watch watch = {ctx, launch, ctx->program.stage_mask & (launch.groups ? compute : ~compute),
                      PTHREAD_MUTEX_INITIALIZER};
    bool listens = ctx->diagnostics.checks;
    UTIL_FOR_EACH_BIT(stage, watch.stages) {
        listens |= ctx->engine.stages[stage].shader->usage.reports;
    }
    ctx->diagnostics.draw_count++;
    if (listens)
        run_and_listen(&watch);
    else
        submit_timed(&watch);
}
