/* Giving a program its uniforms, textures and buffers. */
#include "program.h"

#include <EGL/egl.h>

static void set_plain(GLuint program, GLint location, const play_type *type, play_values values) {
    static const PFNGLPROGRAMUNIFORM1FVPROC floats[] = {glProgramUniform1fv, glProgramUniform2fv, glProgramUniform3fv,
                                                        glProgramUniform4fv};
    static const PFNGLPROGRAMUNIFORM1IVPROC ints[] = {glProgramUniform1iv, glProgramUniform2iv, glProgramUniform3iv,
                                                      glProgramUniform4iv};
    static const PFNGLPROGRAMUNIFORM1UIVPROC uints[] = {glProgramUniform1uiv, glProgramUniform2uiv,
                                                        glProgramUniform3uiv, glProgramUniform4uiv};
    static const PFNGLPROGRAMUNIFORMMATRIX2FVPROC matrices[] = {glProgramUniformMatrix2fv, glProgramUniformMatrix3fv,
                                                                glProgramUniformMatrix4fv};
    GLsizei count = (GLsizei)values.count;
    if (type->columns > 1)
        matrices[type->columns - 2](program, location, count, GL_FALSE, &values.words->f);
    else if (type->scalar == GL_FLOAT)
        floats[type->rows - 1](program, location, count, &values.words->f);
    else if (type->scalar == GL_INT)
        ints[type->rows - 1](program, location, count, &values.words->i);
    else
        uints[type->rows - 1](program, location, count, &values.words->u);
}

/* A member's padding is its own, so the whole of it is written at once. */
static void set_member(lua_State *L, const play_slot *slot, const play_type *type, play_values values) {
    size_t column_step = slot->is_row_major ? 1 : slot->matrix_stride / sizeof(play_word);
    size_t row_step = slot->is_row_major ? slot->matrix_stride / sizeof(play_word) : 1;
    size_t element_step = slot->array_stride / sizeof(play_word);
    size_t size =
        1 + (values.count - 1) * element_step + (type->columns - 1) * column_step + (type->rows - 1) * row_step;
    play_word *words = memset(lua_newuserdatauv(L, size * sizeof *words, 0), 0, size * sizeof *words);
    for (size_t element = 0; element < values.count; element++)
        for (int column = 0; column < type->columns; column++)
            for (int row = 0; row < type->rows; row++)
                words[element * element_step + column * column_step + row * row_step] = *values.words++;
    glNamedBufferSubData(slot->own_buffer, slot->offset, (GLsizeiptr)(size * sizeof *words), words);
    lua_pop(L, 1);
}

static void set_values(lua_State *L, const play_linked *linked, const play_slot *slot, int value) {
    const play_type *type = play_find_type((GLenum)slot->gl_type);
    if (!type)
        play_fail(L, "%s is of a type that a sketch cannot set", slot->name);
    play_values values = play_flatten(L, value, type, slot->name);
    if (!values.count || values.count > (size_t)slot->array_size)
        play_fail(L, "%s holds %d of %s, but got %zu", slot->name, slot->array_size, type->name, values.count);
    if (slot->own_buffer)
        set_member(L, slot, type, values);
    else
        set_plain(linked->name, slot->location, type, values);
    lua_pop(L, 1);
}

static void check_size(lua_State *L, const play_slot *slot, int value, GLint least_bytes) {
    const play_buffer *buffer = play_to_object(L, value, "buffer", slot->name);
    size_t size = buffer->capacity * play_type_words(buffer->type) * sizeof(play_word);
    if (size < (size_t)least_bytes)
        play_fail(L, "%s needs a buffer of %d bytes, but this one has %zu", slot->name, least_bytes, size);
}

static GLint bindable_size(lua_State *L, const play_linked *linked, const play_slot *slot) {
    PFNGLGETUNIFORMBUFFERSIZEEXTPROC get_size = (void *)eglGetProcAddress("glGetUniformBufferSizeEXT");
    GLint size = get_size(linked->name, slot->location);
    if (glGetError() != GL_NO_ERROR || size <= 0)
        play_fail(L, "%s is not a block or a bindable uniform, so it cannot be a buffer", slot->name);
    return size;
}

void play_assign(lua_State *L, const play_linked *linked, const play_slot *slot, int value) {
    if (slot->kind == PLAY_SAMPLER || slot->kind == PLAY_IMAGE)
        play_to_object(L, value, "texture", slot->name);
    else if (slot->kind != PLAY_UNIFORM)
        check_size(L, slot, value, slot->block_bytes);
    else if (luaL_testudata(L, value, "buffer"))
        check_size(L, slot, value, bindable_size(L, linked, slot));
    else
        set_values(L, linked, slot, value);
    play_check_gl(L);
}

static void bind_texture(const play_slot *slot, const play_texture *texture) {
    if (slot->kind == PLAY_IMAGE) {
        glBindImageTexture(slot->binding, texture->name, 0, GL_FALSE, 0, GL_READ_WRITE,
                           texture->format->internal_format);
        return;
    }
    glBindTextureUnit(slot->binding, texture ? texture->name : 0);
    if (texture && texture->format->channels == GL_DEPTH_COMPONENT)
        glTextureParameteri(texture->name, GL_TEXTURE_COMPARE_MODE,
                            slot->gl_type == GL_SAMPLER_2D_SHADOW ? GL_COMPARE_REF_TO_TEXTURE : GL_NONE);
}

/* What was assigned to it is on top of the stack. A buffer's name may have changed since, by feedback. */
static void bind_slot(lua_State *L, const play_linked *linked, const play_slot *slot) {
    const play_buffer *buffer = luaL_testudata(L, -1, "buffer");
    const play_texture *texture = luaL_testudata(L, -1, "texture");
    if ((slot->kind == PLAY_STORAGE_BLOCK && !buffer) || (slot->kind == PLAY_IMAGE && !texture))
        play_fail(L, "nothing has been assigned to %s", slot->name);
    if (slot->kind == PLAY_SAMPLER || slot->kind == PLAY_IMAGE)
        bind_texture(slot, texture);
    else if (slot->kind == PLAY_UNIFORM_BLOCK)
        glBindBufferBase(GL_UNIFORM_BUFFER, slot->binding, buffer ? buffer->name : slot->own_buffer);
    else if (slot->kind == PLAY_STORAGE_BLOCK)
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, slot->binding, buffer->name);
    else if (buffer)
        ((PFNGLUNIFORMBUFFEREXTPROC)eglGetProcAddress("glUniformBufferEXT"))(linked->name, slot->location,
                                                                             buffer->name);
}

bool play_use_program(lua_State *L, int program) {
    const play_linked *linked = play_check_linked(L, program);
    bool can_write = false;
    glUseProgram(linked->name);
    lua_getiuservalue(L, program, PLAY_ASSIGNED);
    for (const play_slot *slot = linked->slots; slot < linked->slots + linked->slot_count; slot++) {
        if (slot->kind >= PLAY_ATTRIBUTE)
            break;
        lua_getfield(L, -1, slot->name);
        play_texture *texture = luaL_testudata(L, -1, "texture");
        if (texture)
            play_fit_texture(texture);
        bind_slot(L, linked, slot);
        lua_pop(L, 1);
        can_write |= slot->kind == PLAY_STORAGE_BLOCK || slot->kind == PLAY_IMAGE;
    }
    lua_pop(L, 1);
    return can_write;
}
