/* Words for objects, draws and invocations, which findings, messages and profiles share. */
#include "gl/diagnostics/watch.h"

#include <locale.h>
#include <wchar.h>
#include <wctype.h>

static locale_t unicode;

static void open_unicode(void) {
    unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
}

/* The bytes of the character at `text` if it is printable; otherwise zero. */
static size_t printable_bytes(const char *text, size_t length) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!(*text & 0x80))
        return *text >= ' ' && *text <= '~';
    pthread_once(&once, open_unicode);
    if (!unicode)
        return 0;
    wchar_t character;
    locale_t previous = uselocale(unicode);
    size_t bytes = mbrtowc(&character, text, length, &(mbstate_t){0});
    uselocale(previous);
    return bytes <= length && iswprint_l(character, unicode) ? bytes : 0;
}

void gl_write_text(FILE *file, const char *text, size_t length) {
    for (size_t at = 0, bytes; at < length; at += UTIL_MAX(bytes, 1)) {
        bytes = printable_bytes(text + at, length - at);
        if (bytes)
            fwrite(text + at, 1, bytes, file);
        else
            fprintf(file, "\\x%02x", (uint8_t)text[at]);
    }
}

static void write_quoted(FILE *file, const char *text) {
    fputs(" \"", file);
    gl_write_text(file, text, strlen(text));
    fputc('"', file);
}

void gl_write_object(FILE *file, const char *kind, const void *object) {
    const gl_object *header = object;
    fprintf(file, "%s %u", kind, gl_object_name(object));
    if (header && header->label)
        write_quoted(file, header->label);
}

static void write_program(FILE *file, const gl_context *ctx, ir_stage stage) {
    if (ctx->program.running[stage].executable->is_fixed_function)
        fputs("the compatibility profile", file);
    else
        gl_write_object(file, "program", gl_stage_program(ctx, stage));
}

void gl_write_shader(FILE *file, const gl_context *ctx, ir_stage stage) {
    fprintf(file, "%s shader of ", ir_stage_name(stage));
    write_program(file, ctx, stage);
}

/* Without a locale's decimal comma. */
static void write_fraction(FILE *file, const char *format, const uint32_t *bits) {
    gl_format_message(file, (char[]){ir_print_argument(IR_KIND_FLOAT, 2), 0}, format, bits);
}

static void write_invocation(FILE *file, const ir_linked_shader *shader, const uint32_t *words) {
    switch (shader->info.stage) {
    case IR_STAGE_VERTEX:
        fprintf(file, words[0] ? "vertex %d of instance %u" : "vertex %d", (int32_t)words[1], words[0]);
        break;
    case IR_STAGE_TESS_CONTROL:
        fprintf(file, "invocation %u of patch %u", words[1], words[0]);
        break;
    case IR_STAGE_TESS_EVALUATION:
        write_fraction(file, "point (%g)", &words[1]);
        fprintf(file, " of patch %u", words[0]);
        break;
    case IR_STAGE_GEOMETRY:
        fprintf(file, "invocation %u of primitive %u", words[1], words[0]);
        break;
    case IR_STAGE_FRAGMENT:
        fprintf(file, "pixel (%u, %u)", words[1], words[0]);
        if (shader->usage.runs_per_sample || words[3])
            fprintf(file, " at sample %u", words[3]);
        if (shader->usage.system_values >> IR_SYSTEM_PRIMITIVE_ID & 1)
            fprintf(file, " of primitive %u", words[2]);
        break;
    default:
        fprintf(file, "invocation (%u, %u, %u) of group (%u, %u, %u)", words[5], words[4], words[3], words[2], words[1],
                words[0]);
    }
}

void gl_write_place(FILE *file, const gl_context *ctx, ir_stage stage, uint32_t line, const gl_invocation *invocation) {
    if (line && !ctx->program.running[stage].executable->is_fixed_function)
        fprintf(file, "line %u of ", line);
    fputs("the ", file);
    gl_write_shader(file, ctx, stage);
    fputs(", for ", file);
    write_invocation(file, ctx->engine.stages[stage].shader, invocation->words);
}

void gl_write_groups(FILE *file, const gl_context *ctx) {
    for (uint32_t i = 1; i <= ctx->debug.top_group; i++) {
        fputs(i == 1 ? ", in" : " /", file);
        write_quoted(file, ctx->debug.groups[i].message.text);
    }
}

void gl_write_launch(FILE *file, const gl_watch *watch) {
    const engine_draw_call *draw = watch->launch.draw;
    const uint32_t *groups = watch->launch.meshes ? watch->launch.meshes->groups : watch->launch.groups;
    fprintf(file, "%s of ", watch->ctx->diagnostics.command);
    if (!draw)
        fprintf(file, "%ux%ux%u groups", groups[0], groups[1], groups[2]);
    else if (draw->count_from)
        fputs("captured vertices", file);
    else
        fprintf(file, "%u %s", draw->count, draw->index_bytes ? "indices" : "vertices");
    if (draw && draw->instance_count > 1)
        fprintf(file, " x %u", draw->instance_count);
    fputs(" with ", file);
    write_program(file, watch->ctx, util_log2(watch->stages));
    gl_write_groups(file, watch->ctx);
}
