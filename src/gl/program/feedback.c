/* Which varyings transform feedback captures: chosen by name before linking, or NV's way, by location afterwards. */
#include "gl/program/objects.h"

#include <stdlib.h>

const engine_feedback_layout *gl_program_feedback_layout(gl_context *ctx, gl_object **object) {
    static const ir_stage last_first[] = {IR_STAGE_GEOMETRY, IR_STAGE_TESS_EVALUATION, IR_STAGE_VERTEX};
    for (size_t i = 0; i < UTIL_COUNT(last_first); i++) {
        gl_program *program = gl_stage_program(ctx, last_first[i]);
        if (program) {
            *object = &program->base.object;
            return program->executable->linked.feedback;
        }
    }
    *object = NULL;
    return ctx->legacy.feedback.layout;
}

bool gl_validate_feedback_mode(gl_call *call, GLsizei count, GLenum mode) {
    if (mode != GL_INTERLEAVED_ATTRIBS && mode != GL_SEPARATE_ATTRIBS)
        return gl_reject_enum(call, "buffer mode", mode);
    if (mode == GL_SEPARATE_ATTRIBS && count > GL_LIMIT_FEEDBACK_BUFFERS)
        return gl_reject(call, GL_INVALID_VALUE, "%d varyings need more than the %d buffers that there are", count,
                         GL_LIMIT_FEEDBACK_BUFFERS);
    return gl_validate_not_negative(call, "count", count);
}

static bool validate_markers(gl_call *call, GLsizei count, const GLchar *const *names, GLenum mode) {
    uint32_t buffers = 1;
    for (GLsizei i = 0; i < count; i++) {
        bool ends_buffer = strcmp(names[i], "gl_NextBuffer") == 0;
        if (mode == GL_SEPARATE_ATTRIBS && (ends_buffer || strncmp(names[i], "gl_SkipComponents", 17) == 0))
            return gl_reject(call, GL_INVALID_OPERATION, "%s needs GL_INTERLEAVED_ATTRIBS", names[i]);
        buffers += ends_buffer;
    }
    return buffers <= GL_LIMIT_FEEDBACK_BUFFERS ||
           gl_reject(call, GL_INVALID_OPERATION, "%u buffers are more than there are", buffers);
}

void gl_api_TransformFeedbackVaryings(gl_call *call, GLuint name, GLsizei count, const GLchar *const *names,
                                      GLenum mode) {
    gl_program *program = gl_validate_feedback_mode(call, count, mode) ? gl_find_program(call, name) : NULL;
    if (!program || !validate_markers(call, count, names, mode))
        return;
    gl_name_list_clear(&program->captured);
    program->feedback_mode = mode;
    for (GLsizei i = 0; i < count; i++) {
        if (!gl_name_list_add(&program->captured, names[i], 0, 0)) {
            gl_reject_memory(call);
            return;
        }
    }
}

void gl_api_ActiveVaryingNV(gl_call *call, GLuint program_name, const GLchar *name) {
    gl_program *program = gl_find_program(call, program_name);
    if (program && name && !gl_name_list_add(&program->kept, name, 0, 0))
        gl_reject_memory(call);
}

/* An array's location stands for all of it, and those of its elements follow. */
GLint gl_api_GetVaryingLocationNV(gl_call *call, GLuint program_name, const GLchar *name) {
    const gl_program *program = gl_find_linked_program(call, program_name);
    if (!program || !name)
        return -1;
    const link_resources *varyings = &program->executable->linked.resources[LINK_LIVE_VARYING];
    uint32_t element, index = link_find_resource(varyings, name, &element);
    if (index == LINK_NO_RESOURCE)
        return -1;
    bool is_element = name[strlen(name) - 1] == ']';
    return varyings->items[index].location + (is_element ? 1 + (GLint)element : 0);
}

typedef struct {
    const uint8_t *slots; /* NULL to leave a gap */
    uint32_t dwords, stream;
} chosen_varying;

/* NV_transform_feedback2 adds locations that are markers: GL_NEXT_BUFFER_NV gives no dwords. */
static bool find_chosen(gl_call *call, const link_program *linked, GLint location, chosen_varying *chosen) {
    if (location <= GL_NEXT_BUFFER_NV && location >= GL_SKIP_COMPONENTS1_NV) {
        chosen->dwords = location == GL_NEXT_BUFFER_NV ? 0 : (uint32_t)(location - GL_SKIP_COMPONENTS1_NV + 1);
        return true;
    }
    const link_resources *varyings = &linked->resources[LINK_LIVE_VARYING];
    for (uint32_t i = 0; i < varyings->count; i++) {
        const link_resource *varying = &varyings->items[i];
        uint32_t element = (uint32_t)location - (uint32_t)varying->location - 1;
        uint32_t dwords = link_type_dwords(varying->type);
        if (location == varying->location)
            *chosen = (chosen_varying){varying->slots, dwords * varying->array_size, varying->stream};
        else if (varying->is_array && element < varying->array_size)
            *chosen = (chosen_varying){varying->slots + (size_t)element * dwords, dwords, varying->stream};
        if (chosen->slots)
            return true;
    }
    return gl_reject(call, GL_INVALID_OPERATION, "no active varying has location %d", location);
}

static bool add_chosen(gl_call *call, engine_feedback_layout *layout, uint32_t buffer, const chosen_varying *chosen,
                       GLenum mode) {
    if (buffer >= GL_LIMIT_FEEDBACK_BUFFERS)
        return gl_reject(call, GL_INVALID_OPERATION, "the varyings need more than %d buffers",
                         GL_LIMIT_FEEDBACK_BUFFERS);
    if (mode == GL_SEPARATE_ATTRIBS && chosen->dwords > LINK_MAX_SEPARATE_COMPONENTS)
        return gl_reject(call, GL_INVALID_VALUE, "a varying has more than %d components", LINK_MAX_SEPARATE_COMPONENTS);
    if (layout->stride_dwords[buffer] + chosen->dwords > LINK_MAX_INTERLEAVED_COMPONENTS)
        return gl_reject(call, GL_INVALID_OPERATION, "the varyings have more than %d components",
                         LINK_MAX_INTERLEAVED_COMPONENTS);
    for (uint32_t i = 0; chosen->slots && i < layout->count; i++) {
        if (memchr(chosen->slots, layout->captures[i].slot, chosen->dwords))
            return gl_reject(call, GL_INVALID_OPERATION, "a varying is listed twice");
        if (layout->captures[i].buffer == buffer && layout->stream[buffer] != chosen->stream)
            return gl_reject(call, GL_INVALID_OPERATION, "buffer %u would take varyings from two streams", buffer);
    }
    if (chosen->slots) {
        link_capture(layout, buffer, layout->stride_dwords[buffer], chosen->slots, chosen->dwords);
        layout->stream[buffer] = (uint8_t)chosen->stream;
    }
    layout->stride_dwords[buffer] += chosen->dwords;
    return true;
}

static bool lay_out_chosen(gl_call *call, const link_program *linked, GLsizei count, const GLint *locations,
                           GLenum mode, engine_feedback_layout *layout) {
    uint32_t buffer = 0;
    for (GLsizei i = 0; i < count; i++) {
        chosen_varying chosen = {0};
        if (!find_chosen(call, linked, locations[i], &chosen))
            return false;
        if (!chosen.slots && mode == GL_SEPARATE_ATTRIBS)
            return gl_reject(call, GL_INVALID_OPERATION, "markers need GL_INTERLEAVED_ATTRIBS");
        if (!add_chosen(call, layout, buffer, &chosen, mode))
            return false;
        buffer += mode == GL_SEPARATE_ATTRIBS || !chosen.dwords;
    }
    return true;
}

void gl_api_TransformFeedbackVaryingsNV(gl_call *call, GLuint name, GLsizei count, const GLint *locations,
                                        GLenum mode) {
    gl_program *program = gl_validate_feedback_mode(call, count, mode) ? gl_find_linked_program(call, name) : NULL;
    if (!program)
        return;
    if (gl_feedback_uses_program(call->ctx, program)) {
        gl_reject(call, GL_INVALID_OPERATION, "active transform feedback is using program %u", name);
        return;
    }
    gl_executable *executable = program->executable;
    gl_chosen_feedback *chosen = calloc(1, sizeof *chosen + (size_t)count * sizeof *locations);
    if (!chosen) {
        gl_reject_memory(call);
    } else if (!lay_out_chosen(call, &executable->linked, count, locations, mode, &chosen->layout)) {
        free(chosen);
    } else {
        for (chosen->count = 0; chosen->count < (uint32_t)count; chosen->count++)
            chosen->locations[chosen->count] = locations[chosen->count];
        free(executable->chosen);
        executable->chosen = chosen;
        executable->linked.feedback = count ? &chosen->layout : NULL;
        executable->feedback_mode = program->feedback_mode = mode;
    }
}

/* EXT_transform_feedback and the core have a function of nearly this name, with other arguments. */
void gl_api_GetTransformFeedbackVaryingNV(gl_call *call, GLuint name, GLuint index, GLint *location) {
    const gl_program *program = gl_find_linked_program(call, name);
    if (!program)
        return;
    const gl_chosen_feedback *chosen = program->executable->chosen;
    *location = chosen && index < chosen->count ? chosen->locations[index] : -1;
}
