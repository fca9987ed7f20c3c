/* The commands that launch work groups: compute dispatches, and mesh draws in NV's spelling and EXT's.
 * A count out of range is an error as an argument; from a buffer, it skips that command. */
#include "gl/context.h"
#include "gl/indirect.h"

static bool is_in_range(const uint32_t groups[3]) {
    return UTIL_MAX(UTIL_MAX(groups[0], groups[1]), groups[2]) <= GL_LIMIT_WORK_GROUP_COUNT;
}

static uint64_t total_of(const uint32_t groups[3]) {
    return (uint64_t)groups[0] * groups[1] * groups[2];
}

static bool validate_groups(gl_call *call, const uint32_t groups[3]) {
    return is_in_range(groups) || gl_reject(call, GL_INVALID_VALUE, "%u x %u x %u work groups are more than %d a side",
                                            groups[0], groups[1], groups[2], GL_LIMIT_WORK_GROUP_COUNT);
}

static bool prepare_dispatch(gl_call *call) {
    call->ctx->diagnostics.command = call->name;
    gl_notice_shared_changes(call->ctx);
    return gl_program_update_compute(call);
}

static void dispatch(gl_context *ctx, void *data, const uint32_t *groups, uint32_t index) {
    if (!is_in_range(groups) || !total_of(groups) || !gl_condition_holds(ctx))
        return;
    if (ctx->diagnostics.watched_stages)
        gl_watch_launch(ctx, (gl_launch){.groups = groups});
    else
        engine_dispatch(ctx->queue, &ctx->engine, ENGINE_CHANGED_SHADERS, groups, (engine_buffer_range){0});
}

void gl_api_DispatchCompute(gl_call *call, GLuint x, GLuint y, GLuint z) {
    const uint32_t groups[] = {x, y, z};
    if (prepare_dispatch(call) && validate_groups(call, groups))
        dispatch(call->ctx, NULL, groups, 0);
}

void gl_api_DispatchComputeIndirect(gl_call *call, GLintptr offset) {
    gl_indirect_commands command = {offset, 1};
    if (prepare_dispatch(call) && gl_locate_indirect(call, GL_DISPATCH_INDIRECT_BUFFER, 3, &command))
        gl_run_indirect(call, &command, dispatch, NULL);
}

static bool prepare_mesh_draw(gl_call *call) {
    gl_context *ctx = call->ctx;
    ctx->diagnostics.command = call->name;
    if (gl_feedback_is_capturing(ctx))
        return gl_reject(call, GL_INVALID_OPERATION, "transform feedback is active, and cannot capture meshes");
    gl_notice_shared_changes(ctx);
    bool is_ready = !(ctx->dirty & ~GL_DIRTY_ATTRIBUTES) || gl_update_draw_state(call);
    if (ctx->engine.stages[IR_STAGE_MESH].shader)
        return is_ready;
    return gl_reject(call, GL_INVALID_OPERATION, "no program with a mesh shader is in use");
}

static void draw_meshes(gl_context *ctx, const engine_mesh_call *draw) {
    if (!total_of(draw->groups))
        return;
    if (ctx->diagnostics.watched_stages)
        gl_watch_launch(ctx, (gl_launch){.meshes = draw});
    else
        engine_draw_mesh(ctx->queue, &ctx->engine, ctx->engine_changes, draw);
    ctx->engine_changes = 0;
}

static void draw_task_range(gl_context *ctx, void *data, const uint32_t *words, uint32_t index) {
    if (words[0] <= GL_LIMIT_MESH_TASKS)
        draw_meshes(ctx, &(engine_mesh_call){{words[0], 1, 1}, .first_task = words[1], .draw_id = index});
}

static void draw_task_grid(gl_context *ctx, void *data, const uint32_t *groups, uint32_t index) {
    if (is_in_range(groups) && total_of(groups) <= GL_LIMIT_MESH_TASKS)
        draw_meshes(ctx, &(engine_mesh_call){{groups[0], groups[1], groups[2]}, .draw_id = index});
}

static bool validate_total(gl_call *call, uint64_t total) {
    return total <= GL_LIMIT_MESH_TASKS || gl_reject(call, GL_INVALID_VALUE, "%llu work groups are more than %d",
                                                     (unsigned long long)total, GL_LIMIT_MESH_TASKS);
}

void gl_api_DrawMeshTasksNV(gl_call *call, GLuint first, GLuint count) {
    if (validate_total(call, count) && prepare_mesh_draw(call))
        draw_task_range(call->ctx, NULL, (uint32_t[]){count, first}, 0);
}

void gl_api_DrawMeshTasksEXT(gl_call *call, GLuint x, GLuint y, GLuint z) {
    const uint32_t groups[] = {x, y, z};
    if (validate_groups(call, groups) && validate_total(call, total_of(groups)) && prepare_mesh_draw(call))
        draw_task_grid(call->ctx, NULL, groups, 0);
}

static void draw_indirect(gl_call *call, gl_indirect_commands commands, uint32_t word_count, gl_indirect_runner *run) {
    if (commands.count <= 0) {
        gl_reject(call, GL_INVALID_VALUE, "draw count %d is not positive", commands.count);
    } else if (commands.stride && commands.stride < (GLsizei)(word_count * sizeof(uint32_t))) {
        gl_reject(call, GL_INVALID_VALUE, "stride %d is less than the %u words of a command", commands.stride,
                  word_count);
    } else if (gl_locate_indirect(call, GL_DRAW_INDIRECT_BUFFER, word_count, &commands) && prepare_mesh_draw(call)) {
        gl_run_indirect(call, &commands, run, NULL);
    }
}

void gl_api_DrawMeshTasksIndirectNV(gl_call *call, GLintptr offset) {
    draw_indirect(call, (gl_indirect_commands){offset, 1}, 2, draw_task_range);
}

void gl_api_MultiDrawMeshTasksIndirectNV(gl_call *call, GLintptr offset, GLsizei count, GLsizei stride) {
    draw_indirect(call, (gl_indirect_commands){offset, count, stride}, 2, draw_task_range);
}

void gl_api_MultiDrawMeshTasksIndirectCountNV(gl_call *call, GLintptr offset, GLintptr count_offset, GLsizei most,
                                              GLsizei stride) {
    draw_indirect(call, (gl_indirect_commands){offset, most, stride, true, count_offset}, 2, draw_task_range);
}

void gl_api_DrawMeshTasksIndirectEXT(gl_call *call, GLintptr offset) {
    draw_indirect(call, (gl_indirect_commands){offset, 1}, 3, draw_task_grid);
}

void gl_api_MultiDrawMeshTasksIndirectEXT(gl_call *call, GLintptr offset, GLsizei count, GLsizei stride) {
    draw_indirect(call, (gl_indirect_commands){offset, count, stride}, 3, draw_task_grid);
}

void gl_api_MultiDrawMeshTasksIndirectCountEXT(gl_call *call, GLintptr offset, GLintptr count_offset, GLsizei most,
                                               GLsizei stride) {
    draw_indirect(call, (gl_indirect_commands){offset, most, stride, true, count_offset}, 3, draw_task_grid);
}
