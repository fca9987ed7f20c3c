/* spirv/builtins.c: built-in variables, and decorations as qualifiers. */
#include "spirv/module.h"

#include <inttypes.h>

typedef struct {
    SpvBuiltIn id;
    const char *name;
    bool is_signed; /* in GLSL; a module may declare it either way */
    bool is_per_vertex;
} builtin;

static const builtin builtins[] = {
    {SpvBuiltInPosition, "gl_Position", false, true},
    {SpvBuiltInPointSize, "gl_PointSize", false, true},
    {SpvBuiltInClipDistance, "gl_ClipDistance", false, true},
    {SpvBuiltInCullDistance, "gl_CullDistance", false, true},
    {SpvBuiltInVertexId, "gl_VertexID"},
    {SpvBuiltInVertexIndex, "gl_VertexID"},
    {SpvBuiltInInstanceId, "gl_InstanceID"},
    {SpvBuiltInInstanceIndex, "(gl_InstanceID + gl_BaseInstance)"},
    {SpvBuiltInBaseVertex, "gl_BaseVertex"},
    {SpvBuiltInBaseInstance, "gl_BaseInstance"},
    {SpvBuiltInDrawIndex, "gl_DrawID"},
    {SpvBuiltInPrimitiveId, "gl_PrimitiveID", true},
    {SpvBuiltInInvocationId, "gl_InvocationID"},
    {SpvBuiltInLayer, "gl_Layer", true},
    {SpvBuiltInViewportIndex, "gl_ViewportIndex", true},
    {SpvBuiltInTessLevelOuter, "gl_TessLevelOuter"},
    {SpvBuiltInTessLevelInner, "gl_TessLevelInner"},
    {SpvBuiltInTessCoord, "gl_TessCoord"},
    {SpvBuiltInPatchVertices, "gl_PatchVerticesIn"},
    {SpvBuiltInFragCoord, "gl_FragCoord"},
    {SpvBuiltInPointCoord, "gl_PointCoord"},
    {SpvBuiltInFrontFacing, "gl_FrontFacing"},
    {SpvBuiltInSampleId, "gl_SampleID"},
    {SpvBuiltInSamplePosition, "gl_SamplePosition"},
    {SpvBuiltInSampleMask, "gl_SampleMask", true},
    {SpvBuiltInFragDepth, "gl_FragDepth"},
    {SpvBuiltInFragStencilRefEXT, "gl_FragStencilRefARB", true},
    {SpvBuiltInHelperInvocation, "gl_HelperInvocation"},
    {SpvBuiltInNumWorkgroups, "gl_NumWorkGroups"},
    {SpvBuiltInWorkgroupId, "gl_WorkGroupID"},
    {SpvBuiltInLocalInvocationId, "gl_LocalInvocationID"},
    {SpvBuiltInGlobalInvocationId, "gl_GlobalInvocationID"},
    {SpvBuiltInLocalInvocationIndex, "gl_LocalInvocationIndex"},
    {SpvBuiltInSubgroupSize, "gl_SubGroupSizeARB"},
    {SpvBuiltInSubgroupLocalInvocationId, "gl_SubGroupInvocationARB"},
    {SpvBuiltInSubgroupEqMask, "uvec4(unpackUint2x32(gl_SubGroupEqMaskARB), 0, 0)"},
    {SpvBuiltInSubgroupGeMask, "uvec4(unpackUint2x32(gl_SubGroupGeMaskARB), 0, 0)"},
    {SpvBuiltInSubgroupGtMask, "uvec4(unpackUint2x32(gl_SubGroupGtMaskARB), 0, 0)"},
    {SpvBuiltInSubgroupLeMask, "uvec4(unpackUint2x32(gl_SubGroupLeMaskARB), 0, 0)"},
    {SpvBuiltInSubgroupLtMask, "uvec4(unpackUint2x32(gl_SubGroupLtMaskARB), 0, 0)"},
};

static const builtin *find_builtin(spirv_module *m, uint32_t id, uint32_t member) {
    int64_t wanted = spirv_decoration_of(m, id, member, SpvDecorationBuiltIn);
    for (const builtin *row = builtins; row < builtins + UTIL_COUNT(builtins); row++) {
        if (row->id == wanted)
            return row;
    }
    if (wanted != IR_UNSET)
        spirv_fail(m, "built-in variable %" PRId64 " is not part of OpenGL", wanted);
    return NULL;
}

const char *spirv_builtin_member(spirv_module *m, const spirv_type *record, uint32_t member) {
    const builtin *row = find_builtin(m, record->id, member);
    return row ? row->name : NULL;
}

const char *spirv_qualifiers(spirv_module *m, uint32_t id, uint32_t member, const char *more_layout) {
    static const struct {
        SpvDecoration decoration;
        const char *word;
    } numbers[] = {{SpvDecorationLocation, "location"},    {SpvDecorationComponent, "component"},
                   {SpvDecorationIndex, "index"},          {SpvDecorationStream, "stream"},
                   {SpvDecorationXfbBuffer, "xfb_buffer"}, {SpvDecorationXfbStride, "xfb_stride"}},
      words[] = {{SpvDecorationInvariant, "invariant"},
                 {SpvDecorationFlat, "flat"},
                 {SpvDecorationNoPerspective, "noperspective"},
                 {SpvDecorationCentroid, "centroid"},
                 {SpvDecorationSample, "sample"},
                 {SpvDecorationPatch, "patch"}};
    spirv_text layout = {0}, text = {0};
    spirv_write(m, &layout, "%s", more_layout);
    for (uint32_t i = 0; i < UTIL_COUNT(numbers); i++) {
        int64_t value = spirv_decoration_of(m, id, member, numbers[i].decoration);
        if (value != IR_UNSET)
            spirv_write(m, &layout, "%s%s = %" PRId64, layout.count ? ", " : "", numbers[i].word, value);
    }
    if (layout.count)
        spirv_write(m, &text, "layout(%s) ", layout.items);
    for (uint32_t i = 0; i < UTIL_COUNT(words); i++) {
        if (spirv_is_decorated(m, id, member, words[i].decoration))
            spirv_write(m, &text, "%s ", words[i].word);
    }
    return spirv_text_of(&text);
}

static void add_per_vertex_member(spirv_module *m, bool is_output, uint32_t id, uint32_t member,
                                  const spirv_type *type) {
    const builtin *row = find_builtin(m, id, member);
    if (!row || !row->is_per_vertex)
        spirv_fail(m, "block %%%u mixes gl_PerVertex's members with others", id);
    int64_t offset = spirv_decoration_of(m, id, member, SpvDecorationOffset);
    const char *layout = offset == IR_UNSET ? "" : spirv_format(m, "layout(xfb_offset = %" PRId64 ") ", offset);
    bool is_invariant = is_output && spirv_is_decorated(m, id, member, SpvDecorationInvariant);
    const char **members = &m->per_vertex_members[is_output];
    *members = spirv_format(m, "%s %s%s%s;", *members ? *members : "", layout, is_invariant ? "invariant " : "",
                            spirv_declaration(m, type, row->name));
}

static void name_lone_builtin(spirv_module *m, uint32_t id, const builtin *row, bool is_output) {
    spirv_id *variable = spirv_find(m, id);
    variable->text = row->name;
    variable->pointer_kind = row->is_signed ? SPIRV_SIGNED_BUILTIN : SPIRV_ORDINARY;
    if (row->id == SpvBuiltInSampleMask && !is_output)
        variable->text = "gl_SampleMaskIn";
    if (row->id == SpvBuiltInPrimitiveId && !is_output && m->request->stage == IR_STAGE_GEOMETRY)
        variable->text = "gl_PrimitiveIDIn";
}

static bool is_arrayed(ir_stage stage, bool is_output) {
    return stage == IR_STAGE_TESS_CONTROL ||
           (!is_output && (stage == IR_STAGE_TESS_EVALUATION || stage == IR_STAGE_GEOMETRY));
}

/* A block of built-in variables has no name of its own, and an array of them is gl_in or gl_out. */
bool spirv_declare_builtin(spirv_module *m, uint32_t id, const spirv_type *type, bool is_output, const char *layout) {
    const builtin *row = find_builtin(m, id, SPIRV_WHOLE);
    const spirv_type *block = type->data.kind == IR_KIND_ARRAY ? type->element : type;
    if (!row && !(block->members && block->data.length && find_builtin(m, block->id, 0)))
        return false;
    ir_stage stage = m->request->stage;
    if (row)
        name_lone_builtin(m, id, row, is_output);
    if (row && !row->is_per_vertex)
        return true;
    if (is_output && *layout)
        m->per_vertex_layout = layout;
    if (row && stage == IR_STAGE_FRAGMENT) {
        spirv_write(m, &m->globals, "in %s;\n", spirv_declaration(m, type, row->name));
    } else if (row && is_arrayed(stage, is_output)) {
        spirv_find(m, id)->text = spirv_format(m, "%s[].%s", is_output ? "gl_out" : "gl_in", row->name);
        add_per_vertex_member(m, is_output, id, SPIRV_WHOLE, block);
    } else if (row) {
        add_per_vertex_member(m, is_output, id, SPIRV_WHOLE, type);
    } else {
        spirv_find(m, id)->text = block == type ? "" : is_output ? "gl_out" : "gl_in";
        for (uint32_t i = 0; i < block->data.length; i++)
            add_per_vertex_member(m, is_output, block->id, i, block->members[i]);
    }
    return true;
}

void spirv_declare_per_vertex(spirv_module *m) {
    if (m->per_vertex_members[false])
        spirv_write(m, &m->globals, "in gl_PerVertex {%s } gl_in[];\n", m->per_vertex_members[false]);
    if (m->per_vertex_members[true])
        spirv_write(m, &m->globals, "%sout gl_PerVertex {%s } %s;\n", m->per_vertex_layout ? m->per_vertex_layout : "",
                    m->per_vertex_members[true], is_arrayed(m->request->stage, true) ? "gl_out[]" : "");
}
