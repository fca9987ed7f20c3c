/* gl/program/objects.h: shaders, programs and pipelines, and the executable that linking leaves in a program. */
#pragma once

#include "gl/context.h"
#include "gl/program/recipe.h"
#include "glsl/glsl.h"
#include "link/link.h"

/* The first member of a shader or a program. Deleting one frees its name only once nothing uses it (GL 4.6 §5.1.2). */
typedef struct {
    gl_object object;
    bool is_shader, delete_pending;
    _Atomic uint32_t users; /* the name until it is deleted, attachments, and contexts and pipelines that run it */
    char *log;
} gl_shader_object;

typedef struct {
    size_t whole, before_nul;
} gl_string_lengths;

typedef struct {
    gl_shader_object base;
    ir_stage stage;
    char *source; /* all the strings joined, less any NUL in them; or NULL */
    gl_string_lengths *lengths;
    uint32_t string_count;
    void *binary; /* a SPIR-V module in place of source, or NULL */
    size_t binary_bytes;
    glsl_unit *unit;  /* NULL unless the last compile succeeded */
    gl_recipe recipe; /* of that compile */
} gl_shader;

void gl_shader_drop_binary(gl_shader *shader);
void gl_shader_drop_unit(gl_shader *shader);

typedef struct gl_state_uniform gl_state_uniform;
typedef struct gl_variant gl_variant;

typedef struct {
    const gl_state_uniform **state_uniforms; /* what fills each of the linked stage's */
    uint32_t state_dirties;                  /* the gl_dirty bits that any of them depends on */
    _Atomic(gl_variant *) variants;
} gl_executable_stage;

/* What glTransformFeedbackVaryingsNV chose, which replaces what was linked. */
typedef struct {
    engine_feedback_layout layout;
    uint32_t count;
    GLint locations[];
} gl_chosen_feedback;

/* It outlives its program's next link for as long as a context runs it. */
struct gl_executable {
    gl_object object;
    link_program linked;
    gl_executable_stage stages[IR_STAGE_COUNT];
    bool separable, is_fixed_function, binary_hint;
    GLenum feedback_mode;
    gl_buffer **bindable_buffers; /* for each LINK_BINDABLE_BLOCK */
    gl_chosen_feedback *chosen;
    gl_recipe recipe;
};

typedef struct {
    link_binding *items;
    uint32_t count;
} gl_name_list;

struct gl_program {
    gl_shader_object base;
    gl_shader **shaders;
    uint32_t shader_count;
    gl_executable *executable; /* of the last link that succeeded */
    bool linked, validated;

    /* These take effect at the next link. */
    gl_name_list attributes, outputs, captured, kept;
    GLenum feedback_mode;
    bool separable, binary_hint;
    GLenum geometry_input, geometry_output;
    GLint geometry_vertices;
};

struct gl_pipeline {
    gl_object object;
    gl_program *stages[IR_STAGE_COUNT], *active;
    bool validated;
    char *log;
};

enum { GL_LIMIT_GEOMETRY_VERTICES = 1024, GL_LIMIT_GEOMETRY_INVOCATIONS = 32 };
enum { GL_PROGRAM_BINARY_FORMAT_SMALTI = 0x534d }; /* our own number; Khronos has not registered one */

/* These raise the error and return NULL. The last also wants the program's last link to have succeeded. */
gl_shader *gl_find_shader(gl_call *call, GLuint name);
gl_program *gl_find_program(gl_call *call, GLuint name);
gl_program *gl_find_linked_program(gl_call *call, GLuint name);

/* Gives a zeroed object of `size_bytes` a new name. NULL after GL_OUT_OF_MEMORY. */
void *gl_shader_object_create(gl_call *call, size_t size_bytes, void (*release)(gl_object *object));
void gl_shader_object_delete(gl_context *ctx, gl_shader_object *object);
/* Makes the pointer at `binding` use `object`, which may be NULL. With no context, names are left as they are. */
void gl_shader_object_use(gl_context *ctx, void *binding, void *object);
void gl_set_log(char **log, const char *text); /* keeps a copy; NULL clears it */
/* Of a compile or a link: raises GL_OUT_OF_MEMORY, or sends the log to the debug output. */
void gl_report_failure(gl_call *call, const gl_shader_object *object, glsl_status status);
void gl_return_text(gl_call *call, const char *text, GLsizei capacity, GLsizei *length, GLchar *to);

static inline GLint gl_string_size(const char *text) {
    return text && *text ? (GLint)strlen(text) + 1 : 0;
}

GLenum gl_stage_enum(ir_stage stage);
bool gl_find_stage(const gl_context *ctx, GLenum type, ir_stage *stage); /* false if this context has no such stage */
glsl_options gl_compiler_options(const gl_context *ctx);

/* What queries see: nothing at all, unless the last link succeeded. */
const link_program *gl_program_reflection(const gl_program *program);
GLenum gl_type_enum(const ir_data_type *type);
GLint gl_longest_name(const link_resources *resources); /* with its NUL; 0 if there are none */

bool gl_name_list_add(gl_name_list *list, const char *name, uint32_t location, uint32_t index);
void gl_name_list_clear(gl_name_list *list);

void gl_program_init(gl_program *program);
void gl_program_clear_settings(gl_program *program);                           /* its names and its log */
bool gl_set_program_parameter(gl_program *program, GLenum pname, GLint value); /* false if it has no such value */

/* The steps that glLinkProgram and glProgramBinary share. The last takes over the executable, on GLSL_OK. */
gl_program *gl_find_program_to_link(gl_call *call, GLuint name);
glsl_status gl_link_shaders(const gl_context *ctx, gl_program *program, gl_executable **executable);
void gl_finish_link(gl_call *call, gl_program *program, glsl_status status, gl_executable *executable);
GLint gl_binary_length(const gl_executable *executable);

typedef struct {
    const glsl_unit *const *units[IR_STAGE_COUNT];
    uint32_t unit_counts[IR_STAGE_COUNT];
    const ir_stage_info *geometry; /* for glsl_build_stage */
    link_request request;          /* all but its shaders */
} gl_link_job;

/* Replaces `*log` with what there is to say. The caller owns `*executable` on GLSL_OK. */
glsl_status gl_executable_create(const gl_link_job *job, gl_executable **executable, char **log);

/* The program whose uniforms glUniform* sets, and the one that runs `stage`. Either may be NULL. */
gl_program *gl_active_program(const gl_context *ctx);
gl_program *gl_stage_program(const gl_context *ctx, ir_stage stage);

/* The unit that a sampler or an image is set to. */
uint32_t gl_unit_of(const gl_executable *executable, const link_opaque *opaque);

/* These return why the stages cannot run together, or NULL. */
const char *gl_check_samplers(gl_executable *const executables[IR_STAGE_COUNT]);
const char *gl_check_pipeline(const gl_context *ctx, const gl_pipeline *pipeline);

extern const GLenum gl_subroutine_interfaces[IR_STAGE_COUNT][2]; /* of the functions, and of the uniforms */
void gl_forget_subroutines(gl_context *ctx);
/* Writes the index that each subroutine location of the stage holds. */
void gl_fill_subroutines(const gl_context *ctx, const gl_executable *executable, ir_stage stage, uint32_t *indices);

/* Writes `count` elements, which are laid out tightly, to the buffer of a bindable uniform; or reads one. */
void gl_write_bindable(gl_call *call, gl_executable *executable, link_location at, uint32_t count, const void *values);
bool gl_read_bindable(gl_call *call, gl_executable *executable, link_location at, void *value);
