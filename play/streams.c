/* Matching a mesh's streams to a program's attributes. */
#include "program.h"

enum { MESH = 2 };

static const struct conventional {
    const char *attribute, *stream;
    GLenum array;
} conventionals[] = {
    {"gl_Vertex", "position", GL_VERTEX_ARRAY},
    {"gl_Normal", "normal", GL_NORMAL_ARRAY},
    {"gl_Color", "color", GL_COLOR_ARRAY},
    {"gl_MultiTexCoord0", "uv", GL_TEXTURE_COORD_ARRAY},
};

/* NULL if the table has none of that name, or is no table. */
static const play_buffer *find_stream(lua_State *L, int table, const char *name) {
    if (!lua_istable(L, table))
        return NULL;
    /* It stays on the stack, in case the table has only made it up. */
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    return lua_getfield(L, table, name) == LUA_TNIL ? NULL : play_to_object(L, -1, "buffer", name);
}

static void point_conventional(GLenum array, const play_type *type) {
    GLsizei stride = (GLsizei)(play_type_words(type) * sizeof(play_word));
    glEnableClientState(array);
    if (array == GL_VERTEX_ARRAY)
        glVertexPointer(type->rows, type->scalar, stride, NULL);
    else if (array == GL_NORMAL_ARRAY)
        glNormalPointer(type->scalar, stride, NULL);
    else if (array == GL_COLOR_ARRAY)
        glColorPointer(type->rows, type->scalar, stride, NULL);
    else
        glTexCoordPointer(type->rows, type->scalar, stride, NULL);
}

/* Gives NULL for one that needs no stream, such as gl_VertexID. */
static const play_buffer *bind_built_in(lua_State *L, const play_slot *slot) {
    for (const struct conventional *c = conventionals; c < conventionals + COUNT(conventionals); c++) {
        if (strcmp(slot->name, c->attribute) != 0)
            continue;
        const play_buffer *stream = find_stream(L, MESH, c->stream);
        if (!stream && c->array == GL_COLOR_ARRAY)
            return NULL;
        if (!stream)
            play_fail(L, "the program reads %s, but the mesh has no stream '%s'", c->attribute, c->stream);
        glBindBuffer(GL_ARRAY_BUFFER, stream->name);
        point_conventional(c->array, stream->type);
        return stream;
    }
    return NULL;
}

static void bind_generic(lua_State *L, const play_slot *slot, const play_buffer *stream, GLuint divisor) {
    const play_type *type = stream->type, *wanted = play_find_type((GLenum)slot->gl_type);
    if (!wanted || wanted->scalar != type->scalar || wanted->columns != type->columns)
        play_fail(L, "the stream '%s' is of type %s, which does not suit its attribute", slot->name, type->name);
    glBindVertexBuffer(slot->location, stream->name, 0, (GLsizei)(play_type_words(type) * sizeof(play_word)));
    glVertexBindingDivisor(slot->location, divisor);
    for (int column = 0; column < type->columns; column++) {
        GLuint location = slot->location + column, offset = column * type->rows * sizeof(play_word);
        glEnableVertexAttribArray(location);
        glVertexAttribBinding(location, slot->location);
        if (type->scalar == GL_FLOAT)
            glVertexAttribFormat(location, type->rows, GL_FLOAT, GL_FALSE, offset);
        else
            glVertexAttribIFormat(location, type->rows, type->scalar, offset);
    }
}

/* The lengths of the shortest streams, or INT32_MAX. */
typedef struct {
    int vertices, instances;
} lengths;

static void shorten(int *length, const play_buffer *stream) {
    if (stream && stream->length < *length)
        *length = stream->length;
}

static void bind_attribute(lua_State *L, const play_slot *slot, int instances, lengths *shortest) {
    if (strncmp(slot->name, "gl_", 3) == 0) {
        shorten(&shortest->vertices, bind_built_in(L, slot));
        return;
    }
    const play_buffer *per_instance = find_stream(L, instances, slot->name);
    const play_buffer *stream = per_instance ? per_instance : find_stream(L, MESH, slot->name);
    if (!stream)
        play_fail(L, "the program reads '%s', but neither the mesh nor the instances have such a stream", slot->name);
    bind_generic(L, slot, stream, per_instance != NULL);
    shorten(per_instance ? &shortest->instances : &shortest->vertices, stream);
}

/* For a program that reads none of the table's streams. */
static int shortest_in(lua_State *L, int table) {
    int length = INT32_MAX;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
        shorten(&length, luaL_testudata(L, -1, "buffer"));
    return length == INT32_MAX ? 0 : length;
}

static GLenum choose_mode(lua_State *L, int options) {
    static const play_choice modes[] = {
        {"triangles", GL_TRIANGLES},
        {"triangle_strip", GL_TRIANGLE_STRIP},
        {"triangle_fan", GL_TRIANGLE_FAN},
        {"triangles_adjacency", GL_TRIANGLES_ADJACENCY},
        {"lines", GL_LINES},
        {"line_strip", GL_LINE_STRIP},
        {"line_loop", GL_LINE_LOOP},
        {"lines_adjacency", GL_LINES_ADJACENCY},
        {"points", GL_POINTS},
        {NULL},
    };
    bool is_overridden = lua_getfield(L, options, "mode") != LUA_TNIL;
    return play_choice_option(L, is_overridden || !lua_istable(L, MESH) ? options : MESH, "mode", modes);
}

static int bind_indices(lua_State *L, const play_buffer *indices) {
    if (indices->type->scalar == GL_FLOAT)
        play_fail(L, "indices must be of type uint, not %s", indices->type->name);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices->name);
    return indices->length * indices->type->rows;
}

/* A new one each time, so that nothing is left over from the last draw. */
static void renew_vertex_array(void) {
    static GLuint vertex_array;
    glDeleteVertexArrays(1, &vertex_array);
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
}

play_draw_call play_bind_streams(lua_State *L, int options) {
    const play_linked *linked = play_check_linked(L, 1);
    if (!lua_istable(L, MESH) && lua_type(L, MESH) != LUA_TNUMBER)
        play_fail(L, "what is drawn must be a mesh or a number of vertices, not a %s", play_type_name(L, MESH));
    play_draw_call call = {choose_mode(L, options)};
    lua_getfield(L, options, "instances");
    int instances = lua_gettop(L);
    lengths shortest = {INT32_MAX, INT32_MAX};
    renew_vertex_array();
    for (const play_slot *slot = linked->slots; slot < linked->slots + linked->slot_count; slot++)
        if (slot->kind == PLAY_ATTRIBUTE)
            bind_attribute(L, slot, instances, &shortest);

    const play_buffer *indices = find_stream(L, MESH, "indices");
    call.is_indexed = indices != NULL;
    if (indices)
        call.count = bind_indices(L, indices);
    else if (!lua_istable(L, MESH))
        call.count = play_to_integer(L, MESH, "the number of vertices", 0, INT32_MAX);
    else
        call.count = shortest.vertices < INT32_MAX ? shortest.vertices : shortest_in(L, MESH);
    call.count = play_integer_option(L, options, "count", 0, call.count, call.count);
    if (lua_istable(L, instances))
        call.instances = shortest.instances < INT32_MAX ? shortest.instances : shortest_in(L, instances);
    else
        call.instances = play_integer_option(L, options, "instances", 0, INT32_MAX, 1);
    return call;
}
