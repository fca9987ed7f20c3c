#include "gl/legacy/pixel_list.h"

#include "gl/dispatch.h"

typedef struct {
    void (*run)(gl_call *call, const void *arguments, const void *pixels);
    gl_pixel_store store;
    bool has_pixels;
    _Alignas(8) uint8_t arguments[GL_PIXEL_COMMAND_MAX_BYTES];
} saved_command;

static void replay(gl_call *call, const void *arguments, const void *data) {
    if (!gl_admit(call, GL_GATE_BEGIN | GL_GATE_BATCH))
        return;
    const saved_command *saved = arguments;
    gl_context *ctx = call->ctx;
    gl_pixel_store store = ctx->pixel.unpack;
    gl_buffer *buffer = ctx->buffers.pixel_unpack;
    ctx->pixel.unpack = saved->store;
    ctx->buffers.pixel_unpack = NULL;
    saved->run(call, saved->arguments, saved->has_pixels ? data : NULL);
    ctx->pixel.unpack = store;
    ctx->buffers.pixel_unpack = buffer;
}

/* Arguments that describe no pixels are saved without any, and raise their error when the list is run. */
static bool locate(gl_call *call, const gl_pixel_command *command, gl_client_pixels *out) {
    *out = (gl_client_pixels){0};
    gl_extent size = command->request.size;
    if (size.width < 0 || size.height < 0 || size.depth < 0)
        return true;
    if (command->type == GL_NONE) {
        const format_info *format = format_find(command->format);
        return !format || !format_is_compressed(format) || gl_locate_blocks(call, format, &command->request, out);
    }
    gl_pixel_layout layout;
    return !gl_pixel_layout_exists(call->ctx, command->format, command->type) ||
           (gl_parse_pixel_layout(call, command->format, command->type, &layout) &&
            gl_locate_pixels(call, &layout, &command->request, out));
}

static bool compile(gl_call *call, const gl_pixel_command *command) {
    gl_client_pixels pixels;
    if (!locate(call, command, &pixels))
        return false;
    saved_command saved = {command->run, call->ctx->pixel.unpack, pixels.width != 0};
    saved.store.skip_pixels = (int32_t)pixels.first_bit;
    saved.store.skip_rows = saved.store.skip_images = 0;
    memcpy(saved.arguments, command->arguments, command->argument_bytes);
    const void *data = gl_map_pixels(call->ctx, &pixels, GL_UNPACKING).first;
    gl_list_record(call, replay, &saved, sizeof saved, data, pixels.span_bytes);
    gl_unmap_pixels(&pixels);
    return true;
}

void gl_issue_pixel_command(gl_call *call, const gl_pixel_command *command) {
    bool is_compiling = call->ctx->gate & GL_GATE_LIST;
    gl_immediate_flush(call->ctx);
    if (is_compiling && !(compile(call, command) && gl_list_also_executes(call->ctx)))
        return;
    if (gl_admit(call, GL_GATE_BEGIN))
        command->run(call, command->arguments, command->request.pointer);
}
