/* spirv/interface.c: execution modes and global variables. */
#include "spirv/module.h"

#include <inttypes.h>
#include <stdlib.h>

/* A tessellation mode may be given to either stage in a module, but in GLSL only to the stage that it concerns. */
void spirv_declare_mode(spirv_module *m, const spirv_instr *instr) {
    static const char *const declarations[SpvExecutionModeOutputTriangleStrip + 1] = {
        [SpvExecutionModeInvocations] = "layout(invocations = $n) in;",
        [SpvExecutionModeSpacingEqual] = "layout(equal_spacing) in;",
        [SpvExecutionModeSpacingFractionalEven] = "layout(fractional_even_spacing) in;",
        [SpvExecutionModeSpacingFractionalOdd] = "layout(fractional_odd_spacing) in;",
        [SpvExecutionModeVertexOrderCw] = "layout(cw) in;",
        [SpvExecutionModeVertexOrderCcw] = "layout(ccw) in;",
        [SpvExecutionModeEarlyFragmentTests] = "layout(early_fragment_tests) in;",
        [SpvExecutionModePointMode] = "layout(point_mode) in;",
        [SpvExecutionModeInputPoints] = "layout(points) in;",
        [SpvExecutionModeInputLines] = "layout(lines) in;",
        [SpvExecutionModeInputLinesAdjacency] = "layout(lines_adjacency) in;",
        [SpvExecutionModeTriangles] = "layout(triangles) in;",
        [SpvExecutionModeInputTrianglesAdjacency] = "layout(triangles_adjacency) in;",
        [SpvExecutionModeQuads] = "layout(quads) in;",
        [SpvExecutionModeIsolines] = "layout(isolines) in;",
        [SpvExecutionModeOutputVertices] = "layout(max_vertices = $n) out;",
        [SpvExecutionModeOutputPoints] = "layout(points) out;",
        [SpvExecutionModeOutputLineStrip] = "layout(line_strip) out;",
        [SpvExecutionModeOutputTriangleStrip] = "layout(triangle_strip) out;",
    };
    uint32_t mode = instr->operands[1];
    const char *pattern = mode < UTIL_COUNT(declarations) ? declarations[mode] : NULL;
    ir_stage stage = m->request->stage;
    if (stage == IR_STAGE_TESS_CONTROL)
        pattern = mode == SpvExecutionModeOutputVertices ? "layout(vertices = $n) out;" : NULL;
    if (pattern && !(stage == IR_STAGE_TESS_EVALUATION && mode == SpvExecutionModeOutputVertices))
        spirv_write(m, &m->globals, "%s\n", spirv_expand(m, pattern, instr, 2));
    m->origin_upper_left |= mode == SpvExecutionModeOriginUpperLeft;
    m->pixel_center_integer |= mode == SpvExecutionModePixelCenterInteger;
}

static const spirv_type *innermost(const spirv_type *type) {
    while (type->data.kind == IR_KIND_ARRAY)
        type = type->element;
    return type;
}

static const char *number_as_layout(spirv_module *m, uint32_t id, uint32_t member, SpvDecoration kind,
                                    const char *word) {
    int64_t value = spirv_decoration_of(m, id, member, kind);
    return value == IR_UNSET ? "" : spirv_format(m, "%s = %" PRId64, word, value);
}

static const char *unique_name(spirv_module *m, const char *kind, int64_t number) {
    const char *name = spirv_format(m, "%s_%" PRId64, kind, number);
    return spirv_claim_name(m, name) ? name : spirv_format(m, "%s_alias_%d_%u", name, m->request->stage, m->aliases++);
}

static void declare_varying(spirv_module *m, uint32_t id, const spirv_type *type, bool is_output) {
    const char *capture = number_as_layout(m, id, SPIRV_WHOLE, SpvDecorationOffset, "xfb_offset");
    if (spirv_declare_builtin(m, id, type, is_output, spirv_qualifiers(m, id, SPIRV_WHOLE, "")))
        return;
    const char *qualifiers = spirv_qualifiers(m, id, SPIRV_WHOLE, capture);
    const char *storage = is_output ? "out" : "in", *name = spirv_find(m, id)->text;
    const spirv_type *block = innermost(type);
    /* GLSL sizes a tessellation stage's arrays over vertices itself. */
    bool is_resized = !is_output && type != block && m->request->stage >= IR_STAGE_TESS_CONTROL &&
                      m->request->stage <= IR_STAGE_TESS_EVALUATION &&
                      !spirv_is_decorated(m, id, SPIRV_WHOLE, SpvDecorationPatch) &&
                      !spirv_is_decorated(m, block->id, 0, SpvDecorationPatch);
    const char *dimensions = is_resized ? spirv_format(m, "[]%s", type->element->dimensions) : type->dimensions;
    if (!spirv_is_decorated(m, block->id, SPIRV_WHOLE, SpvDecorationBlock) || !block->members) {
        spirv_write(m, &m->globals, "%s%s %s %s%s;\n", qualifiers, storage, spirv_type_name(m, block), name,
                    dimensions);
        return;
    }
    spirv_text members = {0};
    for (uint32_t i = 0; i < block->data.length; i++) {
        capture = number_as_layout(m, block->id, i, SpvDecorationOffset, "xfb_offset");
        const char *member = spirv_declaration(m, block->members[i], block->data.members[i].name);
        spirv_write(m, &members, " %s%s;", spirv_qualifiers(m, block->id, i, capture), member);
    }
    int64_t location = spirv_decoration_of(m, id, SPIRV_WHOLE, SpvDecorationLocation);
    if (location == IR_UNSET)
        location = spirv_decoration_of(m, block->id, 0, SpvDecorationLocation);
    bool is_patch = spirv_is_decorated(m, block->id, 0, SpvDecorationPatch) && !strstr(qualifiers, "patch");
    spirv_write(m, &m->globals, "%s%s%s Varyings_%" PRIu32 " {%s } %s%s;\n", qualifiers, is_patch ? "patch " : "",
                storage, (uint32_t)location, spirv_text_of(&members), name, dimensions);
}

static void declare_buffer(spirv_module *m, uint32_t id, const spirv_type *type, SpvStorageClass storage) {
    const spirv_type *block = innermost(type);
    if (!block->members)
        spirv_fail(m, "buffer variable %%%u is not a block", id);
    bool is_storage = storage == SpvStorageClassStorageBuffer ||
                      spirv_is_decorated(m, block->id, SPIRV_WHOLE, SpvDecorationBufferBlock);
    spirv_text members = {0};
    for (uint32_t i = 0; i < block->data.length; i++)
        spirv_write(m, &members, " %s;", spirv_declaration(m, block->members[i], block->data.members[i].name));
    int64_t binding = UTIL_MAX(spirv_decoration_of(m, id, SPIRV_WHOLE, SpvDecorationBinding), 0);
    spirv_write(m, &m->globals, "layout(%s, binding = %" PRId64 ") %s %s {%s } %s%s;\n",
                is_storage ? "std430" : "std140", binding, is_storage ? "buffer" : "uniform",
                unique_name(m, is_storage ? "Storage" : "Uniforms", binding), spirv_text_of(&members),
                spirv_find(m, id)->text, type->dimensions);
}

static const char *image_format(spirv_module *m, const spirv_type *image) {
    static const char *const names[SpvImageFormatR8ui + 1] = {
        "",          "rgba32f",      "rgba16f",
        "r32f",      "rgba8",        "rgba8_snorm",
        "rg32f",     "rg16f",        "r11f_g11f_b10f",
        "r16f",      "rgba16",       "rgb10_a2",
        "rg16",      "rg8",          "r16",
        "r8",        "rgba16_snorm", "rg16_snorm",
        "rg8_snorm", "r16_snorm",    "r8_snorm",
        "rgba32i",   "rgba16i",      "rgba8i",
        "r32i",      "rg32i",        "rg16i",
        "rg8i",      "r16i",         "r8i",
        "rgba32ui",  "rgba16ui",     "rgba8ui",
        "r32ui",     "rgb10_a2ui",   "rg32ui",
        "rg16ui",    "rg8ui",        "r16ui",
        "r8ui",
    };
    if (image->image_format >= UTIL_COUNT(names))
        spirv_fail(m, "image format %u is not part of OpenGL", image->image_format);
    return image->data.kind == IR_KIND_IMAGE ? names[image->image_format] : "";
}

static void declare_uniform(spirv_module *m, uint32_t id, const spirv_type *type, const char *initializer) {
    int64_t location = spirv_decoration_of(m, id, SPIRV_WHOLE, SpvDecorationLocation);
    int64_t binding = spirv_decoration_of(m, id, SPIRV_WHOLE, SpvDecorationBinding);
    const spirv_type *inner = innermost(type);
    const char *name = location != IR_UNSET  ? unique_name(m, "uniform", location)
                       : binding != IR_UNSET ? unique_name(m, spirv_type_name(m, inner), binding)
                                             : spirv_format(m, "unplaced_%d_%u", m->request->stage, id);
    const char *format = image_format(m, inner);
    bool is_write_only = inner->data.kind == IR_KIND_IMAGE && !*format;
    const char *declaration = spirv_declaration(m, type, spirv_find(m, id)->text = name);
    if (inner->has_opaque && !inner->members && binding != IR_UNSET)
        format = spirv_format(m, "%s%sbinding = %" PRId64, format, *format ? ", " : "", binding);
    spirv_write(m, &m->globals, "%s%suniform %s%s;\n", spirv_qualifiers(m, id, SPIRV_WHOLE, format),
                is_write_only ? "writeonly " : "", declaration, initializer);
}

static void declare_counter(spirv_module *m, uint32_t id, const spirv_type *type) {
    int64_t binding = UTIL_MAX(spirv_decoration_of(m, id, SPIRV_WHOLE, SpvDecorationBinding), 0);
    int64_t offset = UTIL_MAX(spirv_decoration_of(m, id, SPIRV_WHOLE, SpvDecorationOffset), 0);
    const char *name = spirv_find(m, id)->text = unique_name(m, spirv_format(m, "counter_%" PRId64, binding), offset);
    spirv_write(m, &m->globals, "layout(binding = %" PRId64 ", offset = %" PRId64 ") uniform atomic_uint %s%s;\n",
                binding, offset, name, type->dimensions);
}

void spirv_declare_global(spirv_module *m, const spirv_instr *instr) {
    const spirv_type *pointer = spirv_type_at(m, instr, 0), *type = pointer->element;
    uint32_t id = spirv_operand(m, instr, 1);
    if (!pointer->is_pointer)
        spirv_fail(m, "variable %%%u is not a pointer", id);
    spirv_id *variable = spirv_find(m, id);
    bool is_varying = pointer->storage == SpvStorageClassInput || pointer->storage == SpvStorageClassOutput;
    if (is_varying && !variable->is_in_interface)
        return;
    const char *initial = instr->count > 3 ? spirv_value_at(m, instr, 3)->text : NULL;
    variable->type = pointer;
    variable->text = spirv_format(m, "%s%u", pointer->storage == SpvStorageClassOutput ? "o" : "g", id);
    switch (pointer->storage) {
    case SpvStorageClassInput:
    case SpvStorageClassOutput:
        declare_varying(m, id, type, pointer->storage == SpvStorageClassOutput);
        break;
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
        declare_buffer(m, id, type, pointer->storage);
        break;
    case SpvStorageClassUniformConstant:
        declare_uniform(m, id, type, initial ? spirv_format(m, " = %s", initial) : "");
        return;
    case SpvStorageClassAtomicCounter:
        declare_counter(m, id, type);
        break;
    case SpvStorageClassWorkgroup:
        if (m->request->stage == IR_STAGE_COMPUTE)
            spirv_write(m, &m->globals, "shared %s;\n", spirv_declaration(m, type, variable->text));
        break;
    case SpvStorageClassPrivate:
        spirv_write(m, &m->globals, "%s;\n", spirv_declaration(m, type, variable->text));
        break;
    default:
        spirv_fail(m, "storage class %u is not part of OpenGL", pointer->storage);
    }
    if (initial)
        spirv_copy(m, &m->initializers, type, variable->text, initial);
}

const spirv_type *spirv_type_of_global(spirv_module *m, const char *name) {
    return spirv_find(m, (uint32_t)strtoul(name + 1, NULL, 10))->type->element;
}
