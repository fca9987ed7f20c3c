/* Running a program. Each call sets all the state that it needs, so none depends on the one before. */
#include "program.h"

#include <EGL/egl.h>

#define GEOMETRY_OPTIONS "mode count instances model patch"

static void set_enabled(GLenum capability, bool is_enabled) {
    (is_enabled ? glEnable : glDisable)(capability);
}

static void set_raster_state(lua_State *L, int options) {
    static const play_choice blends[] = {{"none", GL_ZERO}, {"alpha", GL_ONE_MINUS_SRC_ALPHA}, {"add", GL_ONE}, {NULL}};
    static const play_choice culls[] = {{"none", GL_NONE}, {"back", GL_BACK}, {"front", GL_FRONT}, {NULL}};
    GLenum kept = play_choice_option(L, options, "blend", blends),
           culled = play_choice_option(L, options, "cull", culls);
    set_enabled(GL_BLEND, kept != GL_ZERO);
    glBlendFunc(GL_SRC_ALPHA, kept);
    set_enabled(GL_CULL_FACE, culled != GL_NONE);
    glCullFace(culled ? culled : GL_BACK);
    set_enabled(GL_DEPTH_TEST, play_flag_option(L, options, "depth", true));
    glDepthFunc(GL_LEQUAL);
    glDepthMask(kept == GL_ZERO);
    glPolygonMode(GL_FRONT_AND_BACK, play_flag_option(L, options, "wireframe", false) ? GL_LINE : GL_FILL);
    glEnable(GL_PROGRAM_POINT_SIZE);
    glEnable(GL_POINT_SPRITE);
}

/* For gl_ModelViewProjectionMatrix and its kin. */
static void load_matrices(lua_State *L, int options) {
    mat4 view, projection;
    play_camera_view(L, view);
    play_camera_projection(L, projection);
    if (lua_getfield(L, options, "model") != LUA_TNIL)
        glm_mat4_mul(view, ((play_mat *)play_to_object(L, -1, "mat", "model"))->columns, view);
    lua_pop(L, 1);
    glMatrixMode(GL_PROJECTION);
    glLoadMatrixf(*projection);
    glMatrixMode(GL_MODELVIEW);
    glLoadMatrixf(*view);
}

/* Gives whether a barrier must follow. */
static bool begin_run(lua_State *L, int options) {
    if (play_check_linked(L, 1)->uses_matrices)
        load_matrices(L, options);
    play_bind_target(L);
    return play_use_program(L, 1);
}

static int end_run(lua_State *L, bool needs_barrier) {
    if (needs_barrier)
        glMemoryBarrier(GL_ALL_BARRIER_BITS);
    play_check_gl(L);
    return 0;
}

static play_draw_call prepare_vertices(lua_State *L, int options) {
    const play_linked *linked = play_check_linked(L, 1);
    if (linked->first_stage != GL_VERTEX_SHADER)
        play_fail(L, "the program has no vertex stage");
    play_draw_call call = play_bind_streams(L, options);
    if (linked->has_patches) {
        glPatchParameteri(GL_PATCH_VERTICES, play_integer_option(L, options, "patch", 1, INT32_MAX, 3));
        call.mode = GL_PATCHES;
    }
    play_check_gl(L);
    return call;
}

static void draw_vertices(play_draw_call call) {
    if (call.is_indexed)
        glDrawElementsInstanced(call.mode, call.count, GL_UNSIGNED_INT, NULL, call.instances);
    else
        glDrawArraysInstanced(call.mode, 0, call.count, call.instances);
}

/* Argument 2 is a number, or up to three in a table. */
static void draw_tasks(lua_State *L, const play_linked *linked) {
    play_values given = play_flatten(L, 2, play_find_type(GL_UNSIGNED_INT), "the number of groups");
    size_t most = linked->has_ext_mesh ? 3 : 1;
    if (!given.count || given.count > most)
        play_fail(L, "this mesh program counts its groups in up to %zu dimensions, not %zu", most, given.count);
    GLuint groups[3] = {1, 1, 1};
    memcpy(groups, given.words, given.count * sizeof *groups);
    if (linked->has_ext_mesh)
        ((PFNGLDISPATCHCOMPUTEPROC)eglGetProcAddress("glDrawMeshTasksEXT"))(groups[0], groups[1], groups[2]);
    else
        ((PFNGLDRAWMESHTASKSNVPROC)eglGetProcAddress("glDrawMeshTasksNV"))(0, groups[0]);
}

int play_draw(lua_State *L) {
    enum { OPTIONS = 3 };
    const play_linked *linked = play_check_linked(L, 1);
    play_check_options(L, OPTIONS, GEOMETRY_OPTIONS " blend cull depth wireframe");
    set_raster_state(L, OPTIONS);
    bool needs_barrier = begin_run(L, OPTIONS);
    if (linked->first_stage == GL_MESH_SHADER_NV)
        draw_tasks(L, linked);
    else
        draw_vertices(prepare_vertices(L, OPTIONS));
    return end_run(L, needs_barrier);
}

int play_dispatch(lua_State *L) {
    if (play_check_linked(L, 1)->first_stage != GL_COMPUTE_SHADER)
        play_fail(L, "the program has no compute stage");
    GLuint groups[3];
    for (int i = 0; i < 3; i++)
        groups[i] =
            i && lua_isnoneornil(L, 2 + i) ? 1 : play_to_integer(L, 2 + i, "the number of groups", 0, INT32_MAX);
    bool needs_barrier = play_use_program(L, 1);
    glDispatchCompute(groups[0], groups[1], groups[2]);
    return end_run(L, needs_barrier);
}

/* Feedback */

enum { CAPTURE_INTO = 3, CAPTURE_OPTIONS = 4 };

/* Pushes the buffer that the output goes to. */
static play_buffer *push_destination(lua_State *L, const play_slot *output) {
    lua_getiuservalue(L, 1, PLAY_DESCRIPTION);
    lua_getfield(L, -1, "capture");
    const char *stream = output->name;
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
        if (lua_type(L, -2) == LUA_TSTRING && lua_type(L, -1) == LUA_TSTRING &&
            !strcmp(lua_tostring(L, -1), output->name))
            stream = lua_tostring(L, -2);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    const char *what = lua_pushfstring(L, "the stream '%s' to capture into", stream);
    lua_getfield(L, CAPTURE_INTO, stream);
    play_buffer *buffer = play_to_object(L, -1, "buffer", what);
    if (buffer->type->gl_type != (GLenum)output->gl_type || output->array_size != 1)
        play_fail(L, "the stream '%s' is of type %s, and the output %s is not", stream, buffer->type->name,
                  output->name);
    return buffer;
}

static int vertices_per_primitive(GLenum mode) {
    if (mode == GL_POINTS)
        return 1;
    return mode == GL_LINES || mode == GL_LINE_STRIP || mode == GL_LINE_LOOP || mode == GL_LINES_ADJACENCY ? 2 : 3;
}

/* Gives the number of vertices written. */
static int draw_into_twins(play_draw_call call, GLenum output_mode) {
    static const GLenum basic_modes[] = {GL_POINTS, GL_LINES, GL_TRIANGLES};
    int size = vertices_per_primitive(output_mode == PLAY_AS_DRAWN ? call.mode : output_mode);
    GLuint query, primitives = 0;
    glGenQueries(1, &query);
    glEnable(GL_RASTERIZER_DISCARD);
    glBeginQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, query);
    glBeginTransformFeedback(basic_modes[size - 1]);
    draw_vertices(call);
    glEndTransformFeedback();
    glEndQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
    glDisable(GL_RASTERIZER_DISCARD);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &primitives);
    glDeleteQueries(1, &query);
    return (int)primitives * size;
}

/* It always writes to twins, so the streams may also be what the program reads. */
int play_capture(lua_State *L) {
    const play_linked *linked = play_check_linked(L, 1);
    luaL_checktype(L, CAPTURE_INTO, LUA_TTABLE);
    play_check_options(L, CAPTURE_OPTIONS, GEOMETRY_OPTIONS);
    play_buffer *destinations[PLAY_MOST_CAPTURED];
    int count = 0;
    for (const play_slot *slot = linked->slots; slot < linked->slots + linked->slot_count; slot++) {
        if (slot->kind != PLAY_CAPTURED)
            continue;
        destinations[count] = push_destination(L, slot);
        glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, slot->binding, play_buffer_twin(destinations[count++]));
    }
    if (!count)
        play_fail(L, "the program was made without `capture`");
    bool needs_barrier = begin_run(L, CAPTURE_OPTIONS);
    int length = draw_into_twins(prepare_vertices(L, CAPTURE_OPTIONS), linked->output_mode);
    for (int i = 0; i < count; i++)
        glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, i, 0);
    end_run(L, needs_barrier);
    for (play_buffer **filled = destinations; filled < destinations + count; filled++)
        **filled = (play_buffer){(*filled)->twin, (*filled)->name, (*filled)->type, (*filled)->capacity, length};
    lua_pushinteger(L, length);
    return 1;
}
