/* Listing what a linked program takes and gives, and dealing out its binding points. */
#include "program.h"

#include <stdlib.h>

static GLint property(const play_linked *linked, GLenum interface, GLuint index, GLenum name) {
    GLint value = 0;
    glGetProgramResourceiv(linked->name, interface, index, 1, &name, 1, NULL, &value);
    return value;
}

static GLuint count_resources(const play_linked *linked, GLenum interface) {
    GLint count = 0;
    glGetProgramInterfaceiv(linked->name, interface, GL_ACTIVE_RESOURCES, &count);
    return (GLuint)count;
}

/* An array goes by its name without "[0]". */
static play_slot *add_slot(play_linked *linked, play_slot_kind kind, GLenum interface, GLuint index) {
    play_slot *slot = &linked->slots[linked->slot_count++];
    GLsizei length = 0;
    slot->kind = kind;
    glGetProgramResourceName(linked->name, interface, index, sizeof slot->name, &length, slot->name);
    if (length > 3 && strcmp(slot->name + length - 3, "[0]") == 0)
        slot->name[length - 3] = '\0';
    if (kind != PLAY_UNIFORM_BLOCK && kind != PLAY_STORAGE_BLOCK) {
        slot->gl_type = property(linked, interface, index, GL_TYPE);
        slot->array_size = property(linked, interface, index, GL_ARRAY_SIZE);
    }
    return slot;
}

/* These come first, so that a block's index is its slot's. */
static void add_uniform_blocks(play_linked *linked) {
    for (GLuint i = 0, count = count_resources(linked, GL_UNIFORM_BLOCK); i < count; i++) {
        play_slot *block = add_slot(linked, PLAY_UNIFORM_BLOCK, GL_UNIFORM_BLOCK, i);
        block->binding = (GLint)i;
        block->block_bytes = property(linked, GL_UNIFORM_BLOCK, i, GL_BUFFER_DATA_SIZE);
        glUniformBlockBinding(linked->name, i, i);
        glCreateBuffers(1, &block->own_buffer);
        glNamedBufferData(block->own_buffer, block->block_bytes, NULL, GL_DYNAMIC_DRAW);
        glClearNamedBufferData(block->own_buffer, GL_R8, GL_RED, GL_UNSIGNED_BYTE, NULL);
    }
}

static void add_storage_blocks(play_linked *linked) {
    for (GLuint i = 0, count = count_resources(linked, GL_SHADER_STORAGE_BLOCK); i < count; i++) {
        play_slot *block = add_slot(linked, PLAY_STORAGE_BLOCK, GL_SHADER_STORAGE_BLOCK, i);
        block->binding = (GLint)i;
        block->block_bytes = property(linked, GL_SHADER_STORAGE_BLOCK, i, GL_BUFFER_DATA_SIZE);
        glShaderStorageBlockBinding(linked->name, i, i);
    }
}

static play_slot_kind kind_of_uniform(GLint type) {
    if (type == GL_IMAGE_2D || type == GL_INT_IMAGE_2D || type == GL_UNSIGNED_INT_IMAGE_2D)
        return PLAY_IMAGE;
    bool is_sampler = type == GL_SAMPLER_2D || type == GL_SAMPLER_2D_SHADOW || type == GL_INT_SAMPLER_2D ||
                      type == GL_UNSIGNED_INT_SAMPLER_2D;
    return is_sampler ? PLAY_SAMPLER : PLAY_UNIFORM;
}

static void add_uniforms(play_linked *linked) {
    GLint units_used[PLAY_IMAGE + 1] = {0};
    for (GLuint i = 0, count = count_resources(linked, GL_UNIFORM); i < count; i++) {
        play_slot *slot = add_slot(linked, kind_of_uniform(property(linked, GL_UNIFORM, i, GL_TYPE)), GL_UNIFORM, i);
        slot->location = property(linked, GL_UNIFORM, i, GL_LOCATION);
        GLint block = property(linked, GL_UNIFORM, i, GL_BLOCK_INDEX);
        if (slot->kind != PLAY_UNIFORM) {
            slot->binding = units_used[slot->kind]++;
            glProgramUniform1i(linked->name, slot->location, slot->binding);
        } else if (block >= 0) {
            slot->own_buffer = linked->slots[block].own_buffer;
            slot->offset = property(linked, GL_UNIFORM, i, GL_OFFSET);
            slot->array_stride = property(linked, GL_UNIFORM, i, GL_ARRAY_STRIDE);
            slot->matrix_stride = property(linked, GL_UNIFORM, i, GL_MATRIX_STRIDE);
            slot->is_row_major = property(linked, GL_UNIFORM, i, GL_IS_ROW_MAJOR);
        }
    }
}

static void add_streams(play_linked *linked) {
    GLuint inputs = linked->first_stage == GL_VERTEX_SHADER ? count_resources(linked, GL_PROGRAM_INPUT) : 0;
    for (GLuint i = 0; i < inputs; i++)
        add_slot(linked, PLAY_ATTRIBUTE, GL_PROGRAM_INPUT, i)->location =
            property(linked, GL_PROGRAM_INPUT, i, GL_LOCATION);
    for (GLuint i = 0, count = count_resources(linked, GL_TRANSFORM_FEEDBACK_VARYING); i < count; i++)
        add_slot(linked, PLAY_CAPTURED, GL_TRANSFORM_FEEDBACK_VARYING, i)->binding = (GLint)i;
}

void play_reflect(lua_State *L, play_linked *linked) {
    static const GLenum interfaces[] = {GL_UNIFORM_BLOCK, GL_SHADER_STORAGE_BLOCK, GL_UNIFORM, GL_PROGRAM_INPUT,
                                        GL_TRANSFORM_FEEDBACK_VARYING};
    size_t most = 1;
    for (size_t i = 0; i < COUNT(interfaces); i++)
        most += count_resources(linked, interfaces[i]);
    if (!(linked->slots = calloc(most, sizeof *linked->slots)))
        play_fail(L, "out of memory");
    add_uniform_blocks(linked);
    add_storage_blocks(linked);
    add_uniforms(linked);
    add_streams(linked);
    play_check_gl(L);
}

void play_free_slots(play_linked *linked) {
    for (int i = 0; i < linked->slot_count && linked->slots[i].kind == PLAY_UNIFORM_BLOCK; i++)
        glDeleteBuffers(1, &linked->slots[i].own_buffer);
    free(linked->slots);
    linked->slots = NULL;
    linked->slot_count = 0;
}

const play_slot *play_find_slot(const play_linked *linked, const char *name) {
    for (const play_slot *slot = linked->slots; slot < linked->slots + linked->slot_count; slot++)
        if (slot->kind < PLAY_ATTRIBUTE && strcmp(slot->name, name) == 0)
            return slot;
    return NULL;
}
