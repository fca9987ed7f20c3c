/* Gives each draw the tag that its time is charged to. Draws that are described alike, as in every frame, share one. */
#include "gl/diagnostics/watch.h"

#include "gl/framebuffer/framebuffer.h"
#include "util/hash.h"
#include "util/profile.h"

#include <stdlib.h>

_Static_assert((int)UTIL_PART_SET_UP == (int)IR_STAGE_COUNT, "the first parts are the stages");

static void write_pass(FILE *file, const gl_watch *watch) {
    const gl_context *ctx = watch->ctx;
    if (watch->launch.groups) {
        fputs("compute", file);
    } else {
        gl_write_object(file, "framebuffer", ctx->framebuffer.draw);
        fprintf(file, " of %ux%u", ctx->engine.framebuffer.width, ctx->engine.framebuffer.height);
    }
    gl_write_groups(file, ctx);
}

static void write_names(FILE *file, const gl_watch *watch) {
    gl_write_launch(file, watch);
    fputc('\0', file);
    write_pass(file, watch);
    fputc('\0', file);
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        if (watch->stages >> stage & 1)
            gl_write_shader(file, watch->ctx, stage);
        fputc('\0', file);
    }
}

uint64_t gl_profile_tag(const gl_watch *watch) {
    char *names = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&names, &size);
    if (!file)
        return 0;
    write_names(file, watch);
    uint64_t tag = fclose(file) == 0 && names ? util_hash(names, size) & ~(uint64_t)UTIL_PART_MASK : 0;
    if (tag && gl_is_first_time(tag))
        util_journal_append(UTIL_ENTRY_NAMES, tag, names, size);
    free(names);
    return tag;
}
