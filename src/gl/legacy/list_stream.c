/* Compiling vertices into a display list. What does not suit a mesh is kept as steps, and replayed in immediate mode.
 */
#include "gl/legacy/list.h"

#include "gl/dispatch.h"

#include <stdlib.h>

enum { KEPT_STREAM_BYTES = 1 << 16 };

void gl_list_add_step(gl_call *call, gl_step step) {
    struct gl_list_state *state = call->ctx->legacy.list;
    if (gl_reserve(&state->stream, &state->stream_capacity_bytes, (size_t)state->step_count + 1, sizeof step))
        state->stream[state->step_count++] = step;
    else
        gl_reject_memory(call);
}

static void replay_steps(gl_call *call, const void *count, const void *data) {
    for (const gl_step *step = data, *end = step + *(const uint32_t *)count; step < end; step++) {
        if (step->kind < GL_ATTRIBUTE_COUNT)
            gl_set_attribute(call, step->kind, step->value);
        else if (step->kind == GL_STEP_END)
            gl_api_End(call);
        else if (gl_admit(call, GL_GATE_BEGIN))
            gl_api_Begin(call, step->mode);
        else if (step->is_draw)
            return;
    }
}

/* Up to and including the next glEnd. */
static uint32_t record_steps(gl_call *call, const gl_step *steps, uint32_t available) {
    uint32_t count = 0;
    while (count < available && steps[count++].kind != GL_STEP_END)
        continue;
    gl_list_record(call, replay_steps, &count, sizeof count, steps, count * sizeof *steps);
    return count;
}

void gl_list_end_stream(gl_call *call) {
    struct gl_list_state *state = call->ctx->legacy.list;
    gl_call named = {call->ctx, "glCallList"};
    uint32_t count = state->step_count;
    state->step_count = 0;
    for (uint32_t done = 0; done < count;) {
        uint32_t taken = gl_list_record_mesh(&named, state->stream + done, count - done);
        done += taken ? taken : record_steps(&named, state->stream + done, count - done);
    }
    if (count && state->stream_capacity_bytes > KEPT_STREAM_BYTES) {
        free(state->stream);
        state->stream = NULL;
        state->stream_capacity_bytes = 0;
    }
}

static void save_attribute(gl_call *call, uint32_t attribute, gl_vec4 value) {
    gl_list_add_step(call, (gl_step){attribute, .value = value});
}

void gl_save_Begin(gl_call *call, GLenum mode) {
    gl_list_add_step(call, (gl_step){GL_STEP_BEGIN, .mode = mode});
}

void gl_save_End(gl_call *call) {
    gl_list_add_step(call, (gl_step){GL_STEP_END});
}

void gl_save_Vertex(gl_call *call, gl_vec4 value) {
    save_attribute(call, GL_ATTRIBUTE_POSITION, value);
}

void gl_save_Normal(gl_call *call, gl_vec4 value) {
    save_attribute(call, GL_ATTRIBUTE_NORMAL, value);
}

void gl_save_Color(gl_call *call, gl_vec4 value) {
    save_attribute(call, GL_ATTRIBUTE_COLOR, value);
}

void gl_save_SecondaryColor(gl_call *call, gl_vec4 value) {
    save_attribute(call, GL_ATTRIBUTE_SECONDARY_COLOR, value);
}

void gl_save_FogCoord(gl_call *call, gl_vec4 value) {
    save_attribute(call, GL_ATTRIBUTE_FOG_COORD, value);
}

void gl_save_EdgeFlag(gl_call *call, gl_vec4 value) {
    save_attribute(call, GL_ATTRIBUTE_EDGE_FLAG, (gl_vec4){value[0] != 0, 0, 0, 1});
}

void gl_save_TexCoord(gl_call *call, gl_vec4 value) {
    save_attribute(call, GL_ATTRIBUTE_TEX_COORD, value);
}

/* One that is out of range is recorded as it is, to raise its error when the list is called. */
void gl_save_MultiTexCoord(gl_call *call, GLenum unit, gl_vec4 value) {
    if (unit - GL_TEXTURE0 < GL_LIMIT_TEXTURE_COORDS)
        save_attribute(call, GL_ATTRIBUTE_TEX_COORD + (unit - GL_TEXTURE0), value);
    else
        gl_record_MultiTexCoord(call, unit, value);
}

void gl_save_VertexAttrib(gl_call *call, GLuint index, gl_vec4 value) {
    if (index < GL_LIMIT_VERTEX_ATTRIBS)
        save_attribute(call, index, value);
    else
        gl_record_VertexAttrib(call, index, value);
}
