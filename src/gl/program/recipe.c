#include "gl/program/recipe.h"

#include <stdlib.h>

/* The step's bytes and a NUL follow. Nothing is aligned. */
typedef struct {
    uint32_t kind, numbers[2], size;
} step_header;

static void add_bytes(gl_recipe *recipe, const void *bytes, size_t size) {
    if (recipe->is_incomplete || !size)
        return;
    if (size > recipe->capacity - recipe->size) {
        size_t capacity = UTIL_MAX(recipe->size + size + 256, 2 * recipe->capacity);
        char *grown = realloc(recipe->bytes, capacity);
        recipe->is_incomplete = !grown;
        if (!grown)
            return;
        recipe->bytes = grown;
        recipe->capacity = capacity;
    }
    memcpy(recipe->bytes + recipe->size, bytes, size);
    recipe->size += size;
}

void gl_recipe_add(gl_recipe *recipe, gl_step step) {
    step_header header = {step.kind, {step.numbers[0], step.numbers[1]}, (uint32_t)step.size};
    add_bytes(recipe, &header, sizeof header);
    add_bytes(recipe, step.bytes, step.size);
    add_bytes(recipe, "", 1);
}

void gl_recipe_add_text(gl_recipe *recipe, gl_step_kind kind, const char *text) {
    gl_recipe_add(recipe, (gl_step){kind, .size = strlen(text), .bytes = text});
}

void gl_recipe_append(gl_recipe *recipe, const gl_recipe *more) {
    recipe->is_incomplete |= more->is_incomplete;
    add_bytes(recipe, more->bytes, more->size);
}

void gl_recipe_clear(gl_recipe *recipe) {
    free(recipe->bytes);
    *recipe = (gl_recipe){0};
}

bool gl_recipe_take(gl_recipe_reader *reader, gl_step_kind kind, gl_step *step) {
    step_header header;
    if (reader->bytes_left <= sizeof header)
        return false;
    memcpy(&header, reader->next, sizeof header);
    const char *bytes = reader->next + sizeof header;
    if (header.kind != kind || header.size >= reader->bytes_left - sizeof header || bytes[header.size] != '\0')
        return false;
    *step = (gl_step){kind, {header.numbers[0], header.numbers[1]}, header.size, bytes};
    reader->next = bytes + header.size + 1;
    reader->bytes_left -= sizeof header + header.size + 1;
    return true;
}
