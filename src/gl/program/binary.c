/* Program binaries (GL 4.6 §7.5): a header that says who made it, and the recipe of the link. */
#include "gl/program/objects.h"

#include "spirv/spirv.h"
#include "util/hash.h"

#include <stdlib.h>

/* Users store binaries, so a release that writes a new format goes on reading the old ones. */
enum { FORMAT_VERSION = 1 };

typedef struct {
    char magic[16];
    uint32_t version, is_es;
    uint64_t recipe_bytes, recipe_hash;
} header;

static header header_for(const gl_context *ctx, const char *recipe, size_t size) {
    return (header){"Smalti program", FORMAT_VERSION, gl_is_es(ctx), size, util_hash(recipe, size)};
}

GLint gl_binary_length(const gl_executable *executable) {
    return (GLint)UTIL_MIN(sizeof(header) + executable->recipe.size, INT32_MAX);
}

void gl_api_GetProgramBinary(gl_call *call, GLuint name, GLsizei capacity, GLsizei *length, GLenum *format,
                             void *binary) {
    const gl_program *program =
        gl_validate_not_negative(call, "bufSize", capacity) ? gl_find_linked_program(call, name) : NULL;
    if (length)
        *length = 0;
    if (!program)
        return;
    const gl_recipe *recipe = &program->executable->recipe;
    size_t size = sizeof(header) + recipe->size;
    if ((size_t)capacity < size) {
        gl_reject(call, GL_INVALID_OPERATION, "the binary takes %zu bytes, but bufSize is %d", size, capacity);
        return;
    }
    header start = header_for(call->ctx, recipe->bytes, recipe->size);
    memcpy(mempcpy(binary, &start, sizeof start), recipe->bytes, recipe->size);
    if (length)
        *length = (GLsizei)size;
    if (format)
        *format = GL_PROGRAM_BINARY_FORMAT_SMALTI;
}

/* The program that a binary describes, which has no name and shares nothing. */
typedef struct {
    const gl_context *ctx;
    gl_recipe_reader reader;
    util_arena arena;
    gl_program program;
    UTIL_VECTOR(gl_shader *) shaders;
} loader;

static bool read_names(loader *l, gl_step_kind kind, gl_name_list *list) {
    for (gl_step step; gl_recipe_take(&l->reader, kind, &step);) {
        if (step.numbers[0] >= GL_LIMIT_VERTEX_ATTRIBS || step.numbers[1] > 1)
            return false;
        if (!gl_name_list_add(list, step.bytes, step.numbers[0], step.numbers[1]))
            longjmp(l->arena.on_exhausted, 1);
    }
    return true;
}

static bool read_link_steps(loader *l) {
    gl_program *program = &l->program;
    for (gl_step step; gl_recipe_take(&l->reader, GL_STEP_PARAMETER, &step);) {
        if (!gl_set_program_parameter(program, step.numbers[0], (GLint)step.numbers[1]))
            return false;
    }
    return read_names(l, GL_STEP_ATTRIBUTE, &program->attributes) && read_names(l, GL_STEP_OUTPUT, &program->outputs) &&
           read_names(l, GL_STEP_CAPTURED, &program->captured) && read_names(l, GL_STEP_KEPT, &program->kept);
}

/* A path that is not the next in the recipe is one where the first compile found nothing. */
static const char *find_included(void *data, const char *path, size_t *length) {
    gl_recipe_reader *reader = data, ahead = *reader;
    gl_step step;
    if (!gl_recipe_take(&ahead, GL_STEP_INCLUDED_PATH, &step) || strcmp(step.bytes, path) != 0 ||
        !gl_recipe_take(&ahead, GL_STEP_INCLUDED_TEXT, &step))
        return NULL;
    *reader = ahead;
    *length = step.size;
    return step.bytes;
}

static glsl_status read_source(loader *l, gl_shader *shader) {
    UTIL_VECTOR(const char *) strings = {0};
    UTIL_VECTOR(size_t) lengths = {0};
    UTIL_VECTOR(char *) paths = {0};
    gl_step step;
    while (gl_recipe_take(&l->reader, GL_STEP_STRING, &step)) {
        *UTIL_PUSH(&l->arena, &strings) = step.bytes;
        *UTIL_PUSH(&l->arena, &lengths) = step.size;
    }
    while (gl_recipe_take(&l->reader, GL_STEP_SEARCH_PATH, &step))
        *UTIL_PUSH(&l->arena, &paths) = (char *)step.bytes;
    glsl_options options = gl_compiler_options(l->ctx);
    options.find_named_string = find_included;
    options.named_strings = &l->reader;
    options.search_paths = paths.items;
    options.search_path_count = paths.count;
    glsl_source source = {strings.count, strings.items, lengths.items};
    return glsl_compile(shader->stage, &source, &options, &shader->unit, &shader->base.log);
}

static glsl_status read_module(loader *l, gl_shader *shader, gl_step module) {
    UTIL_VECTOR(uint32_t) ids = {0}, values = {0};
    gl_step entry_point, constant;
    if (!gl_recipe_take(&l->reader, GL_STEP_ENTRY_POINT, &entry_point))
        return GLSL_REJECTED;
    while (gl_recipe_take(&l->reader, GL_STEP_CONSTANT, &constant)) {
        *UTIL_PUSH(&l->arena, &ids) = constant.numbers[0];
        *UTIL_PUSH(&l->arena, &values) = constant.numbers[1];
    }
    shader->binary = (void *)module.bytes;
    spirv_request request = {module.bytes, module.size, shader->stage, entry_point.bytes,
                             ids.count,    ids.items,   values.items,  gl_compiler_options(l->ctx)};
    spirv_status status = spirv_compile(&request, &shader->unit, &shader->base.log);
    return status == SPIRV_OK ? GLSL_OK : status == SPIRV_NO_MEMORY ? GLSL_NO_MEMORY : GLSL_REJECTED;
}

static glsl_status read_shader(loader *l) {
    gl_shader *shader = UTIL_NEW(&l->arena, gl_shader, 1);
    *UTIL_PUSH(&l->arena, &l->shaders) = shader;
    gl_step first;
    bool begins =
        gl_recipe_take(&l->reader, GL_STEP_SOURCE, &first) || gl_recipe_take(&l->reader, GL_STEP_MODULE, &first);
    if (!begins || !gl_find_stage(l->ctx, first.numbers[0], &shader->stage))
        return GLSL_REJECTED;
    return first.kind == GL_STEP_SOURCE ? read_source(l, shader) : read_module(l, shader, first);
}

static glsl_status follow_recipe(loader *l, gl_executable **executable) {
    if (setjmp(l->arena.on_exhausted))
        return GLSL_NO_MEMORY;
    glsl_status status = read_link_steps(l) ? GLSL_OK : GLSL_REJECTED;
    while (status == GLSL_OK && l->reader.bytes_left)
        status = read_shader(l);
    l->program.shaders = l->shaders.items;
    l->program.shader_count = l->shaders.count;
    return status == GLSL_OK ? gl_link_shaders(l->ctx, &l->program, executable) : status;
}

static glsl_status load(const gl_context *ctx, const gl_recipe *recipe, gl_executable **executable, char **log) {
    loader l = {ctx, {recipe->bytes, recipe->size}};
    gl_program_init(&l.program);
    glsl_status status = follow_recipe(&l, executable);
    gl_set_log(log, status == GLSL_OK ? l.program.base.log : "error: this context cannot load the binary\n");
    for (uint32_t i = 0; i < l.shaders.count; i++) {
        glsl_unit_destroy(l.shaders.items[i]->unit);
        free(l.shaders.items[i]->base.log);
    }
    gl_program_clear_settings(&l.program);
    util_arena_free(&l.arena);
    if (status == GLSL_OK)
        gl_recipe_append(&(*executable)->recipe, recipe);
    return status;
}

/* Returns why the binary is refused, or NULL. */
static const char *open_binary(const gl_context *ctx, const void *binary, size_t size, gl_recipe *recipe) {
    header given;
    if (!binary || size <= sizeof given)
        return "error: the binary is too short to be one of this driver's\n";
    memcpy(&given, binary, sizeof given);
    *recipe = (gl_recipe){(char *)binary + sizeof given, size - sizeof given};
    header own = header_for(ctx, recipe->bytes, recipe->size);
    if (memcmp(given.magic, own.magic, sizeof own.magic) != 0)
        return "error: the binary was not made by this driver\n";
    if (given.version != own.version)
        return "error: the binary is in another version of the format, perhaps from a later release\n";
    if (given.is_es != own.is_es)
        return "error: OpenGL and OpenGL ES cannot load each other's binaries\n";
    return memcmp(&given, &own, sizeof own) != 0 ? "error: the binary is damaged\n" : NULL;
}

void gl_api_ProgramBinary(gl_call *call, GLuint name, GLenum format, const void *binary, GLsizei length) {
    gl_program *program = gl_find_program_to_link(call, name);
    if (!program || !gl_validate_not_negative(call, "length", length))
        return;
    gl_recipe recipe;
    const char *problem = open_binary(call->ctx, binary, (size_t)length, &recipe);
    if (format != GL_PROGRAM_BINARY_FORMAT_SMALTI) {
        gl_reject_enum(call, "program binary format", format);
        problem = "error: the binary is not in a format that this driver has\n";
    }
    gl_set_log(&program->base.log, problem);
    gl_executable *executable = NULL;
    glsl_status status = problem ? GLSL_REJECTED : load(call->ctx, &recipe, &executable, &program->base.log);
    if (status == GLSL_OK) {
        program->separable = executable->separable;
        program->feedback_mode = executable->feedback_mode;
    }
    gl_finish_link(call, program, status, executable);
}
