/* spirv/layout.c: a module gives every offset and stride within a buffer, which GLSL has no words for. So they are put
 * into the blocks' types after compiling, and before anything is linked or lowered. */
#include "spirv/module.h"

#include "glsl/ast.h"

#include <inttypes.h>

enum { MAX_DISTANCE_BYTES = 1 << 28 };

static uint32_t distance(spirv_module *m, uint32_t id, uint32_t member, SpvDecoration kind) {
    int64_t bytes = spirv_decoration_of(m, id, member, kind);
    if (bytes == IR_UNSET)
        spirv_fail(m, "type %%%u is in a buffer but lacks an offset or a stride", id);
    if (bytes % 4 || bytes > MAX_DISTANCE_BYTES || (bytes == 0 && kind != SpvDecorationOffset))
        spirv_fail(m, "type %%%u has an offset or stride of %" PRId64 " bytes", id, bytes);
    return (uint32_t)bytes;
}

static const glsl_type *lay_out_record(spirv_module *m, const spirv_type *record, const glsl_type *compiled);

/* `type` is that of the member, or of its elements. */
static const glsl_type *lay_out_member(spirv_module *m, const spirv_type *record, uint32_t member,
                                       const spirv_type *type, const glsl_type *compiled) {
    util_arena *arena = &m->unit->arena;
    if (type->members)
        return lay_out_record(m, type, compiled);
    glsl_type *laid_out;
    if (glsl_is_array(compiled)) {
        const glsl_type *element = lay_out_member(m, record, member, type->element, compiled->element);
        laid_out = (glsl_type *)glsl_array_type(arena, element, compiled->length);
        laid_out->stride_bytes = distance(m, type->id, SPIRV_WHOLE, SpvDecorationArrayStride);
    } else if (glsl_is_matrix(compiled)) {
        laid_out = util_arena_copy(arena, compiled, sizeof *compiled);
        laid_out->stride_bytes = distance(m, record->id, member, SpvDecorationMatrixStride);
    } else {
        return compiled;
    }
    return laid_out;
}

static const glsl_type *lay_out_record(spirv_module *m, const spirv_type *record, const glsl_type *compiled) {
    util_arena *arena = &m->unit->arena;
    if (glsl_is_array(compiled))
        return glsl_array_type(arena, lay_out_record(m, record->element, compiled->element), compiled->length);
    ir_member *members = util_arena_copy(arena, compiled->members, compiled->length * sizeof *members);
    for (uint32_t i = 0; i < compiled->length; i++) {
        members[i].type = lay_out_member(m, record, i, record->members[i], members[i].type);
        members[i].is_placed = true;
        members[i].qualifiers.offset = (int32_t)distance(m, record->id, i, SpvDecorationOffset);
        members[i].qualifiers.row_major = spirv_is_decorated(m, record->id, i, SpvDecorationRowMajor);
    }
    return glsl_record_type(arena, compiled->kind, compiled->name, members, compiled->length);
}

void spirv_lay_out_buffers(spirv_module *m) {
    if (setjmp(m->unit->arena.on_exhausted))
        longjmp(m->arena.on_exhausted, 1);
    for (uint32_t i = 0; i < m->unit->globals.count; i++) {
        glsl_variable *variable = m->unit->globals.items[i];
        bool is_buffer = variable->storage == GLSL_STORAGE_UNIFORM || variable->storage == GLSL_STORAGE_BUFFER;
        if (is_buffer && glsl_is_block(variable))
            variable->type = lay_out_record(m, spirv_type_of_global(m, variable->name), variable->type);
    }
}
