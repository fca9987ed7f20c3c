#include "support/render.h"

#include <stdio.h>
#include <string.h>

static GLint integer(GLenum name) {
    GLint value = -12345;
    glGetIntegerv(name, &value);
    return value;
}

TEST(state_converts_to_the_type_that_is_asked_for) {
    render_begin(RENDER_CORE, 30, 20);
    glClearColor(1, -1, 0, 0.5f);
    GLint color[4];
    glGetIntegerv(GL_COLOR_CLEAR_VALUE, color);
    assert_memory_equal(color, ((GLint[]){INT32_MAX, -INT32_MAX, 0, 1 << 30}), sizeof color);

    glLineWidth(2.6f);
    assert_int_equal(integer(GL_LINE_WIDTH), 3);
    GLdouble viewport[4];
    glGetDoublev(GL_VIEWPORT, viewport);
    assert_true(viewport[2] == 30 && viewport[3] == 20);
    GLboolean flag = 7;
    glGetBooleanv(GL_DEPTH_FUNC, &flag);
    assert_int_equal(flag, GL_TRUE);
    EXPECT_NO_ERROR();
}

TEST(a_switch_without_an_index_sets_every_element_and_reads_the_first) {
    render_begin(RENDER_CORE, 1, 1);
    glEnable(GL_BLEND);
    glDisablei(GL_BLEND, 0);
    assert_false(glIsEnabled(GL_BLEND));
    assert_true(glIsEnabledi(GL_BLEND, 7));
    glEnablei(GL_BLEND, 8);
    EXPECT_ERROR(GL_INVALID_VALUE);
    glEnablei(GL_DEPTH_TEST, 0);
    EXPECT_ERROR(GL_INVALID_ENUM);
}

TEST(a_refused_call_changes_nothing_and_the_first_error_is_kept) {
    render_begin(RENDER_CORE, 1, 1);
    glBlendFunc(GL_SRC_ALPHA, GL_TEXTURE_2D);
    glViewport(0, 0, -1, 1);
    EXPECT_ERROR(GL_INVALID_ENUM);
    EXPECT_NO_ERROR();
    assert_int_equal(integer(GL_BLEND_SRC_RGB), GL_ONE);
}

TEST(the_core_profile_lacks_the_old_commands_and_state) {
    render_begin(RENDER_CORE, 1, 1);
    glEnableClientState(GL_VERTEX_ARRAY);
    EXPECT_ERROR(GL_INVALID_OPERATION);
    glEnable(GL_LINE_STIPPLE);
    EXPECT_ERROR(GL_INVALID_ENUM);
    assert_null(glGetString(GL_EXTENSIONS));
    EXPECT_ERROR(GL_INVALID_ENUM);
}

TEST(both_lists_of_extensions_agree_and_are_sorted) {
    render_begin(RENDER_COMPATIBILITY, 1, 1);
    const char *all = (const char *)glGetString(GL_EXTENSIONS);
    const char *previous = "";
    for (GLint i = 0; i < integer(GL_NUM_EXTENSIONS); i++) {
        const char *name = (const char *)glGetStringi(GL_EXTENSIONS, i);
        if (strcmp(previous, name) >= 0)
            fail_msg("%s comes after %s", name, previous);
        assert_memory_equal(all, name, strlen(name));
        all += strlen(name) + 1;
        previous = name;
    }
    assert_string_equal(all, "");
}

TEST(any_enum_can_be_asked_for_and_is_answered_or_refused) {
    render_begin(RENDER_COMPATIBILITY, 1, 1);
    int answered = 0;
    for (GLenum name = 0; name <= 0xFFFF; name++) {
        GLdouble values[128] = {-12345};
        glGetDoublev(name, values);
        GLenum error = glGetError();
        answered += error == GL_NO_ERROR;
        if (error != GL_NO_ERROR)
            assert_true(error == GL_INVALID_ENUM && values[0] == -12345);
    }
    assert_true(answered > 500);
}

static void keep_message(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length, const GLchar *text,
                         const void *kept) {
    snprintf((char *)kept, 256, "%.*s", length, text);
}

TEST(an_error_message_names_the_call_the_value_and_the_reason) {
    render_begin(RENDER_CORE, 1, 1);
    char message[256] = "";
    glEnable(GL_DEBUG_OUTPUT);
    glDebugMessageCallback(keep_message, message);
    glDepthFunc(GL_TEXTURE_2D);
    assert_string_equal(message, "glDepthFunc: GL_TEXTURE_2D is not a valid comparison");
    glBufferData(GL_ARRAY_BUFFER, 4, NULL, GL_STATIC_DRAW);
    assert_string_equal(message, "glBufferData: no buffer is bound to GL_ARRAY_BUFFER");
    glDebugMessageCallback(NULL, NULL);
}

static void say(GLuint id) {
    glDebugMessageInsert(GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_MARKER, id, GL_DEBUG_SEVERITY_HIGH, -1, "hello");
}

TEST(a_debug_group_takes_its_filters_away_with_it) {
    render_begin(RENDER_CORE, 1, 1);
    glEnable(GL_DEBUG_OUTPUT);
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 9, -1, "group");
    glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, NULL, GL_FALSE);
    glDebugMessageControl(GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_MARKER, GL_DONT_CARE, 1, (GLuint[]){2}, GL_TRUE);
    say(1);
    say(2);
    glPopDebugGroup();
    say(3);
    GLuint ids[8];
    assert_int_equal(glGetDebugMessageLog(8, 0, NULL, NULL, ids, NULL, NULL, NULL), 4);
    assert_memory_equal(ids, ((GLuint[]){9, 2, 9, 3}), 4 * sizeof *ids);
}

TEST(a_fence_is_signaled_by_waiting_and_a_stale_one_is_refused) {
    render_begin(RENDER_CORE, 64, 64);
    glClear(GL_COLOR_BUFFER_BIT);
    GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    GLenum status = glClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, UINT64_MAX);
    assert_true(status == GL_ALREADY_SIGNALED || status == GL_CONDITION_SATISFIED);
    glDeleteSync(fence);
    assert_int_equal(glClientWaitSync(fence, 0, 0), GL_WAIT_FAILED);
    EXPECT_ERROR(GL_INVALID_VALUE);
    assert_false(glIsSync((GLsync)&status));
}
