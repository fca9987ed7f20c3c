/* buffer: an array of one GLSL type, for attributes, indices, feedback, blocks and bindable uniforms. */
#include "objects.h"

enum { MOST_BYTES = INT32_MAX };

static GLsizeiptr size_of(const play_buffer *buffer, size_t count) {
    return (GLsizeiptr)(count * play_type_words(buffer->type) * sizeof(play_word));
}

static GLuint create_storage(const play_buffer *buffer, const void *words) {
    GLuint name;
    glCreateBuffers(1, &name);
    glNamedBufferData(name, size_of(buffer, buffer->capacity), words, GL_DYNAMIC_DRAW);
    if (!words)
        glClearNamedBufferData(name, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, NULL);
    return name;
}

play_buffer *play_push_buffer(lua_State *L, GLenum gl_type, size_t count, const void *words) {
    play_buffer *buffer = play_new_object(L, "buffer", sizeof *buffer, 0);
    buffer->type = play_find_type(gl_type);
    if (!count || size_of(buffer, count) > MOST_BYTES)
        play_fail(L, "a buffer holds from one element to 2 GiB, not %zu of %s", count, buffer->type->name);
    buffer->capacity = buffer->length = (int)count;
    buffer->name = create_storage(buffer, words);
    play_check_gl(L);
    play_note_memory(L, size_of(buffer, count));
    return buffer;
}

void play_add_stream(lua_State *L, const char *name, GLenum gl_type, size_t count, const void *words) {
    play_push_buffer(L, gl_type, count, words);
    lua_setfield(L, -2, name);
}

GLuint play_buffer_twin(play_buffer *buffer) {
    if (!buffer->twin)
        buffer->twin = create_storage(buffer, NULL);
    return buffer->twin;
}

static int new_buffer(lua_State *L) {
    lua_settop(L, 2);
    const play_type *type = play_check_type(L, 1);
    if (lua_type(L, 2) == LUA_TNUMBER) {
        play_push_buffer(L, type->gl_type, play_to_integer(L, 2, "the count", 1, INT32_MAX), NULL);
        return 1;
    }
    play_values values = play_flatten(L, 2, type, "the buffer");
    play_push_buffer(L, type->gl_type, values.count, values.words);
    return 1;
}

static play_buffer *check_buffer(lua_State *L) {
    return luaL_checkudata(L, 1, "buffer");
}

/* Scripts count from 1. */
static int check_first(lua_State *L, int index, const play_buffer *buffer) {
    return lua_isnoneornil(L, index) ? 0 : play_to_integer(L, index, "the first element", 1, buffer->capacity) - 1;
}

static int buffer_write(lua_State *L) {
    play_buffer *buffer = check_buffer(L);
    int first = check_first(L, 3, buffer);
    lua_settop(L, 2);
    play_values values = play_flatten(L, 2, buffer->type, "the buffer");
    if (values.count > (size_t)(buffer->capacity - first))
        play_fail(L, "%zu elements from number %d on do not fit in %d", values.count, first + 1, buffer->capacity);
    glNamedBufferSubData(buffer->name, size_of(buffer, first), size_of(buffer, values.count), values.words);
    if (first + (int)values.count > buffer->length)
        buffer->length = first + (int)values.count;
    play_check_gl(L);
    return 0;
}

static int buffer_read(lua_State *L) {
    play_buffer *buffer = check_buffer(L);
    int first = check_first(L, 2, buffer);
    int count = first < buffer->length ? buffer->length - first : 0;
    if (!lua_isnoneornil(L, 3))
        count = play_to_integer(L, 3, "the count", 0, buffer->capacity - first);
    play_word *words = lua_newuserdatauv(L, size_of(buffer, count), 0);
    glGetNamedBufferSubData(buffer->name, size_of(buffer, first), size_of(buffer, count), words);
    play_check_gl(L);
    int word_count = count * (int)play_type_words(buffer->type);
    lua_createtable(L, word_count, 0);
    for (int i = 0; i < word_count; i++) {
        play_push_word(L, words[i], buffer->type->scalar);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static int buffer_length(lua_State *L) {
    lua_pushinteger(L, check_buffer(L)->length);
    return 1;
}

static int buffer_collect(lua_State *L) {
    play_buffer *buffer = check_buffer(L);
    glDeleteBuffers(2, (GLuint[]){buffer->name, buffer->twin});
    buffer->name = buffer->twin = 0;
    return 0;
}

void play_open_buffers(lua_State *L) {
    static const luaL_Reg metamethods[] = {
        {"__index", play_find_method},
        {"__len", buffer_length},
        {"__gc", buffer_collect},
        {NULL},
    };
    play_define_type(L, "buffer", metamethods, (luaL_Reg[]){{"read", buffer_read}, {"write", buffer_write}, {NULL}});
    lua_register(L, "buffer", new_buffer);
}
