/* program: making one, assigning to it, and linking it again. */
#include "program.h"

#include <ctype.h>

static const char ALL_PROGRAMS[] = "all programs";

/* In the order of the pipeline. */
static const play_choice stages[] = {
    {"vertex", GL_VERTEX_SHADER},     {"control", GL_TESS_CONTROL_SHADER}, {"evaluation", GL_TESS_EVALUATION_SHADER},
    {"geometry", GL_GEOMETRY_SHADER}, {"mesh", GL_MESH_SHADER_NV},         {"task", GL_TASK_SHADER_NV},
    {"fragment", GL_FRAGMENT_SHADER}, {"compute", GL_COMPUTE_SHADER},      {NULL},
};

play_linked *play_check_linked(lua_State *L, int program) {
    luaL_checkudata(L, program, "program");
    lua_getiuservalue(L, program, PLAY_LINKED);
    play_linked *linked = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return linked;
}

/* Pushes the text of them all. Gives whether there is a geometry stage. */
static bool attach_stages(lua_State *L, int description, play_linked *linked) {
    bool has_geometry = false;
    lua_pushstring(L, "");
    for (const play_choice *stage = stages; stage->name; stage++) {
        if (lua_getfield(L, description, stage->name) == LUA_TNIL) {
            lua_pop(L, 1);
            continue;
        }
        play_attach_stage(L, linked->name, stage->value, stage->name);
        lua_concat(L, 2);
        linked->first_stage = linked->first_stage ? linked->first_stage : stage->value;
        linked->has_patches |= stage->value == GL_TESS_EVALUATION_SHADER;
        has_geometry |= stage->value == GL_GEOMETRY_SHADER;
    }
    if (!linked->first_stage || linked->first_stage == GL_FRAGMENT_SHADER)
        play_fail(L, "a program needs a vertex, mesh or compute stage");
    return has_geometry;
}

static void choose_captured(lua_State *L, int description, GLuint program) {
    const char *outputs[PLAY_MOST_CAPTURED];
    int count = 0;
    if (lua_getfield(L, description, "capture") == LUA_TNIL) {
        lua_pop(L, 1);
        return;
    }
    bool is_valid = lua_istable(L, -1);
    for (lua_pushnil(L); is_valid && lua_next(L, -2); lua_pop(L, 1)) {
        is_valid = count < PLAY_MOST_CAPTURED && lua_type(L, -1) == LUA_TSTRING && lua_type(L, -2) == LUA_TSTRING;
        if (is_valid)
            outputs[count++] = lua_tostring(L, -1);
    }
    if (!is_valid)
        play_fail(L, "capture must name the outputs for up to %d streams, as {position = 'moved'}", PLAY_MOST_CAPTURED);
    glTransformFeedbackVaryings(program, count, outputs, GL_SEPARATE_ATTRIBS);
    lua_pop(L, 1);
}

static GLint program_value(GLuint program, GLenum name) {
    GLint value = 0;
    glGetProgramiv(program, name, &value);
    return value;
}

static GLenum find_output_mode(const play_linked *linked, bool has_geometry) {
    if (has_geometry)
        return (GLenum)program_value(linked->name, GL_GEOMETRY_OUTPUT_TYPE);
    if (!linked->has_patches)
        return PLAY_AS_DRAWN;
    if (program_value(linked->name, GL_TESS_GEN_POINT_MODE))
        return GL_POINTS;
    return program_value(linked->name, GL_TESS_GEN_MODE) == GL_ISOLINES ? GL_LINES : GL_TRIANGLES;
}

/* Pushes a play_linked. */
static play_linked *link_description(lua_State *L, int description) {
    play_linked *linked = play_new_object(L, "linked program", sizeof *linked, 1);
    linked->name = glCreateProgram();
    bool has_geometry = attach_stages(L, description, linked);
    const char *text = lua_tostring(L, -1);
    linked->uses_matrices = strstr(text, "Matrix") || strstr(text, "ftransform");
    linked->has_ext_mesh = strstr(text, "GL_EXT_mesh_shader");
    lua_setiuservalue(L, -2, 1);
    choose_captured(L, description, linked->name);
    glLinkProgram(linked->name);
    if (!program_value(linked->name, GL_LINK_STATUS)) {
        char log[900];
        glGetProgramInfoLog(linked->name, sizeof log, NULL, log);
        lua_getfield(L, description, "where");
        lua_pushfstring(L, "%sthe program does not link: %s", lua_tostring(L, -1), log);
        lua_error(L);
    }
    linked->output_mode = find_output_mode(linked, has_geometry);
    play_reflect(L, linked);
    return linked;
}

/* A copy, since the sketch might reuse its table. It also says where it was given. */
static void push_description(lua_State *L) {
    play_check_options(L, 1, "vertex control evaluation geometry fragment compute task mesh capture");
    lua_newtable(L);
    for (lua_pushnil(L); lua_next(L, 1); lua_settable(L, -4)) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
    }
    luaL_where(L, 1);
    lua_setfield(L, -2, "where");
}

static int new_program(lua_State *L) {
    lua_settop(L, 1);
    push_description(L);
    link_description(L, 2);
    play_new_object(L, "program", 0, PLAY_PROGRAM_VALUES);
    lua_insert(L, 2);
    lua_setiuservalue(L, 2, PLAY_LINKED);
    lua_setiuservalue(L, 2, PLAY_DESCRIPTION);
    lua_newtable(L);
    lua_setiuservalue(L, 2, PLAY_ASSIGNED);

    lua_rawgetp(L, LUA_REGISTRYINDEX, ALL_PROGRAMS);
    lua_pushvalue(L, 2);
    lua_pushboolean(L, true);
    lua_rawset(L, -3);
    lua_settop(L, 2);
    return 1;
}

/* Pushes the new play_linked. */
static void relink(lua_State *L, int program) {
    lua_getiuservalue(L, program, PLAY_DESCRIPTION);
    const play_linked *linked = link_description(L, lua_gettop(L));
    lua_remove(L, -2);
    lua_getiuservalue(L, program, PLAY_ASSIGNED);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        const play_slot *slot = play_find_slot(linked, lua_tostring(L, -2));
        if (slot)
            play_assign(L, linked, slot, lua_gettop(L));
    }
    lua_pop(L, 1);
}

/* Exchanges each program's link for the one that the table, argument 1, has for it. */
static int exchange_links(lua_State *L) {
    lua_settop(L, 1);
    for (lua_pushnil(L); lua_next(L, 1);) {
        lua_pushvalue(L, 2);
        lua_getiuservalue(L, 2, PLAY_LINKED);
        lua_rawset(L, 1);
        lua_setiuservalue(L, 2, PLAY_LINKED);
    }
    return 0;
}

/* All of them or none. Gives a function, and its argument, that undo it. */
int play_relink_programs(lua_State *L) {
    lua_settop(L, 0);
    lua_gc(L, LUA_GCCOLLECT);
    lua_newtable(L);
    lua_rawgetp(L, LUA_REGISTRYINDEX, ALL_PROGRAMS);
    for (lua_pushnil(L); lua_next(L, 2);) {
        lua_copy(L, 3, 4);
        relink(L, 3);
        lua_rawset(L, 1);
    }
    exchange_links(L);
    lua_pushcfunction(L, exchange_links);
    lua_insert(L, 1);
    return 2;
}

static bool is_word_character(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

/* The compiler drops a uniform that has no effect, and that should not break a sketch while its shader is edited. */
static bool is_in_text(lua_State *L, const char *name) {
    lua_getiuservalue(L, 1, PLAY_LINKED);
    lua_getiuservalue(L, -1, 1);
    const char *text = lua_tostring(L, -1), *dot = strrchr(name, '.'), *word = dot ? dot + 1 : name;
    lua_pop(L, 2);
    size_t length = strcspn(word, "[");
    for (const char *at = text; length && (at = strchr(at, *word)); at++)
        if (strncmp(at, word, length) == 0 && !is_word_character(at[length]) &&
            (at == text || !is_word_character(at[-1])))
            return true;
    return false;
}

static void fail_for_name(lua_State *L, const play_linked *linked, const char *name) {
    luaL_Buffer names;
    luaL_buffinit(L, &names);
    for (const play_slot *slot = linked->slots; slot < linked->slots + linked->slot_count; slot++) {
        if (slot->kind < PLAY_ATTRIBUTE && strncmp(slot->name, "gl_", 3) != 0) {
            luaL_addchar(&names, ' ');
            luaL_addstring(&names, slot->name);
        }
    }
    luaL_pushresult(&names);
    play_fail(L, "the program has no uniform or block '%s'; it has:%s", name,
              lua_rawlen(L, -1) ? lua_tostring(L, -1) : " none");
}

static int program_assign(lua_State *L) {
    const play_linked *linked = play_check_linked(L, 1);
    const char *name = luaL_checkstring(L, 2);
    const play_slot *slot = play_find_slot(linked, name);
    if (slot)
        play_assign(L, linked, slot, 3);
    else if (!is_in_text(L, name))
        fail_for_name(L, linked, name);
    lua_getiuservalue(L, 1, PLAY_ASSIGNED);
    lua_pushvalue(L, 3);
    lua_setfield(L, -2, name);
    return 0;
}

static int program_has(lua_State *L) {
    lua_pushboolean(L, play_find_slot(play_check_linked(L, 1), luaL_checkstring(L, 2)) != NULL);
    return 1;
}

static int program_index(lua_State *L) {
    lua_pushvalue(L, 2);
    if (lua_rawget(L, lua_upvalueindex(1)) != LUA_TNIL)
        return 1;
    lua_getiuservalue(L, 1, PLAY_ASSIGNED);
    lua_pushvalue(L, 2);
    return lua_rawget(L, -2) == LUA_TNIL ? play_find_method(L) : 1;
}

static int linked_collect(lua_State *L) {
    play_linked *linked = lua_touserdata(L, 1);
    play_free_slots(linked);
    glDeleteProgram(linked->name);
    linked->name = 0;
    return 0;
}

void play_open_programs(lua_State *L) {
    static const luaL_Reg metamethods[] = {{"__index", program_index}, {"__newindex", program_assign}, {NULL}};
    static const luaL_Reg methods[] = {
        {"draw", play_draw}, {"capture", play_capture}, {"dispatch", play_dispatch}, {"has", program_has}, {NULL},
    };
    play_define_type(L, "program", metamethods, methods);
    play_define_type(L, "linked program", (luaL_Reg[]){{"__gc", linked_collect}, {NULL}}, NULL);
    lua_register(L, "program", new_program);
    if (luaL_dostring(L, "return setmetatable({}, {__mode = 'k'})"))
        lua_error(L);
    lua_rawsetp(L, LUA_REGISTRYINDEX, ALL_PROGRAMS);
}
