/* spirv/spirv.c: the order of a translation: the entry point, what is global, then the functions that it reaches. */
#include "spirv/module.h"

#include "glsl/ast.h"
#include "util/stack.h"

#include <stdlib.h>

static void enable_extension(spirv_module *m, SpvCapability capability) {
    static const struct {
        SpvCapability capability;
        const char *extension;
    } rows[] = {
        {SpvCapabilityInt64, "gpu_shader_int64"},
        {SpvCapabilitySubgroupBallotKHR, "gpu_shader_int64"},
        {SpvCapabilitySubgroupBallotKHR, "shader_ballot"},
        {SpvCapabilityStencilExportEXT, "shader_stencil_export"},
        {SpvCapabilityShaderViewportIndexLayerEXT, "shader_viewport_layer_array"},
    };
    for (uint32_t i = 0; i < UTIL_COUNT(rows); i++) {
        if (rows[i].capability == capability)
            spirv_write(m, &m->globals, "#extension GL_ARB_%s : require\n", rows[i].extension);
    }
}

static bool is_requested(spirv_module *m, const spirv_instr *entry_point) {
    static const SpvExecutionModel models[IR_STAGE_COUNT] = {
        [IR_STAGE_VERTEX] = SpvExecutionModelVertex,
        [IR_STAGE_TESS_CONTROL] = SpvExecutionModelTessellationControl,
        [IR_STAGE_TESS_EVALUATION] = SpvExecutionModelTessellationEvaluation,
        [IR_STAGE_GEOMETRY] = SpvExecutionModelGeometry,
        [IR_STAGE_TASK] = SpvExecutionModelTaskNV,
        [IR_STAGE_MESH] = SpvExecutionModelMeshNV,
        [IR_STAGE_FRAGMENT] = SpvExecutionModelFragment,
        [IR_STAGE_COMPUTE] = SpvExecutionModelGLCompute,
    };
    return spirv_operand(m, entry_point, 0) == models[m->request->stage] &&
           strcmp(spirv_string(m, entry_point, 2), m->request->entry_point) == 0;
}

static void find_entry_point(spirv_module *m) {
    for (const spirv_instr *instr = m->instrs.items; instr < m->instrs.items + m->instrs.count; instr++) {
        if (instr->op != SpvOpEntryPoint || !is_requested(m, instr))
            continue;
        m->entry_point = instr->operands[1];
        for (size_t i = 3 + strlen(m->request->entry_point) / sizeof(uint32_t); i < instr->count; i++)
            spirv_find(m, instr->operands[i])->is_in_interface = true;
        if (m->request->stage == IR_STAGE_TASK || m->request->stage == IR_STAGE_MESH)
            spirv_fail(m, "task and mesh shaders are supported only as GLSL");
        return;
    }
    m->status = SPIRV_NO_SUCH_ENTRY_POINT;
    spirv_fail(m, "the module has no entry point \"%s\" for this stage", m->request->entry_point);
}

static bool has_constant(const spirv_module *m, uint32_t wanted) {
    for (const spirv_instr *instr = m->instrs.items; instr < m->instrs.items + m->instrs.count; instr++) {
        if (instr->op == SpvOpDecorate && instr->count == 3 && instr->operands[1] == SpvDecorationSpecId &&
            instr->operands[2] == wanted)
            return true;
    }
    return false;
}

static void check_constants(spirv_module *m) {
    for (uint32_t i = 0; i < m->request->constant_count; i++) {
        if (has_constant(m, m->request->constant_ids[i]))
            continue;
        m->status = SPIRV_NO_SUCH_CONSTANT;
        spirv_fail(m, "the module has no specialization constant %u", m->request->constant_ids[i]);
    }
}

static bool sets_group_size(spirv_module *m, const spirv_instr *instr) {
    return (instr->op == SpvOpConstantComposite || instr->op == SpvOpSpecConstantComposite) &&
           spirv_decoration_of(m, instr->operands[1], SPIRV_WHOLE, SpvDecorationBuiltIn) == SpvBuiltInWorkgroupSize;
}

/* A constant that gives the work group's size overrides the execution mode. */
static void declare_modes(spirv_module *m) {
    const spirv_instr *group_size = NULL;
    for (const spirv_instr *instr = m->instrs.items; instr < m->instrs.items + m->instrs.count; instr++) {
        bool is_mode = (instr->op == SpvOpExecutionMode || instr->op == SpvOpExecutionModeId) &&
                       spirv_operand(m, instr, 0) == m->entry_point;
        bool is_size = is_mode && (spirv_operand(m, instr, 1) == SpvExecutionModeLocalSize ||
                                   instr->operands[1] == SpvExecutionModeLocalSizeId);
        if (is_size || (m->request->stage == IR_STAGE_COMPUTE && sets_group_size(m, instr)))
            group_size = instr;
        else if (is_mode)
            spirv_declare_mode(m, instr);
    }
    if (m->origin_upper_left || m->pixel_center_integer) {
        spirv_write(m, &m->globals, "layout(%s%s%s) in vec4 gl_FragCoord;\n",
                    m->origin_upper_left ? "origin_upper_left" : "",
                    m->origin_upper_left && m->pixel_center_integer ? ", " : "",
                    m->pixel_center_integer ? "pixel_center_integer" : "");
    }
    if (!group_size)
        return;
    uint32_t size[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        size[axis] = group_size->op == SpvOpExecutionMode ? spirv_operand(m, group_size, 2 + axis)
                                                          : (uint32_t)spirv_value_at(m, group_size, 2 + axis)->bits;
    }
    spirv_write(m, &m->globals, "layout(local_size_x = %u, local_size_y = %u, local_size_z = %u) in;\n", size[0],
                size[1], size[2]);
}

static void import_instructions(spirv_module *m, const spirv_instr *instr) {
    const char *name = spirv_string(m, instr, 1);
    if (strcmp(name, "GLSL.std.450") == 0) {
        m->glsl_instructions = instr->operands[0];
    } else if (strcmp(name, "NonSemantic.DebugPrintf") == 0) {
        m->print_instructions = instr->operands[0];
        spirv_write(m, &m->globals, "#extension GL_EXT_debug_printf : require\n");
    }
}

static void declare_globals(spirv_module *m) {
    for (const spirv_instr *instr = m->instrs.items; instr < m->instrs.items + m->instrs.count; instr++) {
        if (instr->op == SpvOpFunction)
            break;
        if (instr->op >= SpvOpTypeVoid && instr->op <= SpvOpTypeFunction)
            spirv_define_type(m, instr);
        else if ((instr->op >= SpvOpConstantTrue && instr->op <= SpvOpSpecConstantOp) || instr->op == SpvOpUndef)
            spirv_define_constant(m, instr);
        else if (instr->op == SpvOpCapability)
            enable_extension(m, spirv_operand(m, instr, 0));
        else if (instr->op == SpvOpVariable)
            spirv_declare_global(m, instr);
        else if (instr->op == SpvOpExtInstImport)
            import_instructions(m, instr);
        else if (instr->op == SpvOpString)
            spirv_define_string(m, instr);
    }
}

static const char *translate(spirv_module *m) {
    spirv_read_module(m);
    find_entry_point(m);
    check_constants(m);
    declare_globals(m);
    declare_modes(m);
    spirv_declare_per_vertex(m);

    spirv_text prototypes = {0}, definitions = {0};
    spirv_need_function(m, m->entry_point);
    for (uint32_t i = 0; i < m->functions.count; i++)
        spirv_translate_function(m, m->functions.items[i], &prototypes, &definitions);
    return spirv_format(m, "#version 460 core\n%s%s%s", spirv_text_of(&m->globals), spirv_text_of(&prototypes),
                        spirv_text_of(&definitions));
}

static spirv_status compile(spirv_module *m) {
    if (setjmp(m->arena.on_exhausted))
        return SPIRV_NO_MEMORY;
    if (setjmp(m->on_fault)) {
        m->log = strdup(util_arena_format(&m->arena, "error: %s\n", m->fault));
        return m->log ? m->status : SPIRV_NO_MEMORY;
    }
    const char *text = translate(m);
    size_t length = strlen(text);
    glsl_unit *unit = NULL;
    glsl_status status =
        glsl_compile(m->request->stage, &(glsl_source){1, &text, &length}, &m->request->options, &unit, &m->log);
    if (status != GLSL_OK)
        return status == GLSL_REJECTED ? SPIRV_REJECTED : SPIRV_NO_MEMORY;
    free(m->log); /* any warning is about text that the application never saw */
    m->log = NULL;
    m->unit = unit;
    unit->is_spirv = true;
    spirv_lay_out_buffers(m);
    return SPIRV_OK;
}

static void run_translation(void *module) {
    spirv_module *m = module;
    m->status = compile(m);
}

spirv_status spirv_compile(const spirv_request *request, glsl_unit **unit, char **log) {
    spirv_module m = {.request = request, .status = SPIRV_REJECTED};
    spirv_status status = util_call_with_deep_stack(run_translation, &m) ? m.status : SPIRV_NO_MEMORY;
    if (status != SPIRV_OK && m.unit)
        glsl_unit_destroy(m.unit);
    *unit = status == SPIRV_OK ? m.unit : NULL;
    *log = m.log;
    util_arena_free(&m.arena);
    return status;
}
