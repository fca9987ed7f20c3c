/* What a linked stage shows to link/: its layout and its variables. */
#include "glsl/builtin/variables.h"
#include "glsl/linker.h"

static const uint64_t required_slots[IR_STAGE_COUNT] = {
    [IR_STAGE_TESS_CONTROL] = GLSL_SLOT(VERTICES),
    [IR_STAGE_TESS_EVALUATION] = GLSL_SLOT(PRIMITIVE),
    [IR_STAGE_GEOMETRY] = GLSL_SLOT(PRIMITIVE) | GLSL_SLOT(OUTPUT_PRIMITIVE) | GLSL_SLOT(MAX_VERTICES),
    [IR_STAGE_TASK] = GLSL_SLOT(LOCAL_SIZE_X),
    [IR_STAGE_MESH] =
        GLSL_SLOT(LOCAL_SIZE_X) | GLSL_SLOT(OUTPUT_PRIMITIVE) | GLSL_SLOT(MAX_VERTICES) | GLSL_SLOT(MAX_PRIMITIVES),
    [IR_STAGE_COMPUTE] = GLSL_SLOT(LOCAL_SIZE_X),
};

static void adopt_program_parameters(glsl_linker *linker, const ir_stage_info *geometry) {
    glsl_layout layout = {0};
    glsl_layout_put(&layout, GLSL_SLOT_PRIMITIVE, geometry->input_topology);
    glsl_layout_put(&layout, GLSL_SLOT_OUTPUT_PRIMITIVE, geometry->output_topology);
    if (geometry->max_vertices)
        glsl_layout_put(&layout, GLSL_SLOT_MAX_VERTICES, (int32_t)geometry->max_vertices);
    glsl_layout_merge(&layout, &linker->layout);
    linker->layout = layout;
}

static bool names_unredeclared(const glsl_unit *unit, const char *name) {
    for (uint32_t i = 0; i < unit->globals.count; i++)
        if (unit->globals.items[i]->builtin && strcmp(unit->globals.items[i]->name, name) == 0)
            return !unit->globals.items[i]->redeclared &&
                   (unit->globals.items[i]->read_only || unit->globals.items[i]->usage.assigned);
    return false;
}

static bool uses_per_vertex(const glsl_unit *unit, glsl_direction direction) {
    for (uint32_t i = 0; i < unit->globals.count; i++) {
        const glsl_variable *variable = unit->globals.items[i];
        if (variable->builtin && variable->builtin->flags & GLSL_BUILTIN_PER_VERTEX &&
            (variable->storage == GLSL_STORAGE_OUTPUT) == direction)
            return true;
    }
    return false;
}

/* What one unit redeclares, every unit that uses it must redeclare in the same way. */
static void check_redeclarations(glsl_linker *linker, const glsl_unit *unit) {
    if (glsl_layout_has(&linker->layout, GLSL_SLOT_ORIGIN_UPPER_LEFT) && names_unredeclared(unit, "gl_FragCoord"))
        glsl_link_error(linker, "gl_FragCoord is redeclared in only some of the shaders that use it");
    if (glsl_layout_get(&linker->layout, GLSL_SLOT_DEPTH, 0) && names_unredeclared(unit, "gl_FragDepth"))
        glsl_link_error(linker, "gl_FragDepth is redeclared in only some of the shaders that write it");
    for (uint32_t direction = GLSL_IN; direction <= GLSL_OUT; direction++)
        for (uint32_t i = 0; uses_per_vertex(unit, direction) && i < linker->unit_count; i++)
            if (linker->units[i].unit->per_vertex_members[direction] &&
                linker->units[i].unit->per_vertex_members[direction] != unit->per_vertex_members[direction])
                glsl_link_error(linker, "gl_PerVertex is not redeclared alike in all the shaders that use it");
}

void glsl_link_layout(glsl_linker *linker, const ir_stage_info *geometry) {
    bool takes_parameters = false;
    for (uint32_t i = 0; i < linker->unit_count; i++) {
        const glsl_unit *unit = linker->units[i].unit;
        uint64_t conflicts = glsl_layout_merge(&linker->layout, &unit->layout);
        if (conflicts)
            glsl_link_error(linker, "the shaders disagree about %s", glsl_layout_slot_name(__builtin_ctzll(conflicts)));
        takes_parameters |= unit->language.has[GLSL_GEOMETRY_SHADER4];
        linker->has_precise |= unit->has_precise;
    }
    if (linker->stage == IR_STAGE_GEOMETRY && geometry && takes_parameters)
        adopt_program_parameters(linker, geometry);
    uint64_t missing = required_slots[linker->stage] & ~linker->layout.set;
    if (missing)
        glsl_link_error(linker, "no layout declares %s", glsl_layout_slot_name(__builtin_ctzll(missing)));
    for (uint32_t i = 0; linker->unit_count > 1 && i < linker->unit_count; i++)
        check_redeclarations(linker, linker->units[i].unit);
}

static bool writes(const glsl_linker *linker, const char *name) {
    const glsl_global *global = glsl_find_builtin(linker, name, GLSL_STORAGE_OUTPUT);
    return global && global->variable.usage.assigned;
}

static void check_exclusive_outputs(glsl_linker *linker) {
    static const char *const pairs[][2] = {{"gl_FragColor", "gl_FragData"},
                                           {"gl_FragColor", "gl_SecondaryFragDataEXT"},
                                           {"gl_FragData", "gl_SecondaryFragColorEXT"},
                                           {"gl_SecondaryFragColorEXT", "gl_SecondaryFragDataEXT"},
                                           {"gl_ClipVertex", "gl_ClipDistance"},
                                           {"gl_ClipVertex", "gl_CullDistance"}};
    for (uint32_t i = 0; i < UTIL_COUNT(pairs); i++)
        if (writes(linker, pairs[i][0]) && writes(linker, pairs[i][1]))
            glsl_link_error(linker, "%s and %s cannot both be written", pairs[i][0], pairs[i][1]);
}

static ir_stage_info describe_stage(const glsl_linker *linker) {
    const glsl_layout *layout = &linker->layout;
    int32_t primitive = glsl_layout_get(layout, GLSL_SLOT_PRIMITIVE, IR_POINTS);
    ir_stage_info info = {
        .stage = linker->stage,
        .input_topology = primitive == GLSL_ISOLINES ? IR_LINES : primitive,
        .output_topology = glsl_layout_get(layout, GLSL_SLOT_OUTPUT_PRIMITIVE, IR_POINTS),
        .max_vertices = glsl_layout_get(layout, GLSL_SLOT_MAX_VERTICES, glsl_layout_get(layout, GLSL_SLOT_VERTICES, 0)),
        .max_primitives = glsl_layout_get(layout, GLSL_SLOT_MAX_PRIMITIVES, 0),
        .invocations = glsl_layout_get(layout, GLSL_SLOT_INVOCATIONS, 1),
        .spacing = (uint8_t)glsl_layout_get(layout, GLSL_SLOT_SPACING, IR_SPACING_EQUAL),
        .clockwise = glsl_layout_get(layout, GLSL_SLOT_CLOCKWISE, false),
        .origin_upper_left = glsl_layout_get(layout, GLSL_SLOT_ORIGIN_UPPER_LEFT, false),
        .pixel_center_integer = glsl_layout_get(layout, GLSL_SLOT_PIXEL_CENTER_INTEGER, false),
        .early_fragment_tests = glsl_layout_has(layout, GLSL_SLOT_EARLY_FRAGMENT_TESTS),
        .post_depth_coverage = glsl_layout_get(layout, GLSL_SLOT_EARLY_FRAGMENT_TESTS, 0) & GLSL_SEES_TESTED_MASK,
        .advanced_blends = (uint16_t)glsl_layout_get(layout, GLSL_SLOT_BLEND_SUPPORT, 0),
        .broadcasts_color = writes(linker, "gl_FragColor"),
    };
    for (uint32_t axis = 0; axis < 3; axis++)
        info.local_size[axis] = glsl_layout_get(layout, GLSL_SLOT_LOCAL_SIZE_X + axis, 0);
    if (linker->stage == IR_STAGE_TESS_EVALUATION && !glsl_layout_has(layout, GLSL_SLOT_POINT_MODE))
        info.output_topology = primitive == GLSL_ISOLINES ? IR_LINES : IR_TRIANGLES;
    return info;
}

static uint32_t *pack_tightly(const glsl_type *type, const uint64_t **values, uint32_t *dwords) {
    if (glsl_is(type, GLSL_AGGREGATE_KINDS)) {
        for (uint32_t i = 0; i < type->length; i++)
            dwords = pack_tightly(glsl_is_array(type) ? type->element : type->members[i].type, values, dwords);
        return dwords;
    }
    for (uint32_t i = 0; i < glsl_components(type); i++) {
        uint64_t bits = *(*values)++;
        *dwords++ = type->kind == IR_KIND_BOOL ? bits != 0 : (uint32_t)bits;
        if (ir_kind_is_64_bit(type->kind))
            *dwords++ = (uint32_t)(bits >> 32);
    }
    return dwords;
}

/* False for a global that is the shader's own business. */
static bool mode_of(const glsl_variable *variable, ir_mode *mode) {
    uint32_t flags = variable->builtin ? variable->builtin->flags : 0;
    if (flags & GLSL_BUILTIN_BLOCK)
        return false;
    switch (variable->storage) {
    case GLSL_STORAGE_SYSTEM:
        *mode = IR_MODE_SYSTEM_INPUT;
        return true;
    case GLSL_STORAGE_INPUT:
        *mode = flags & GLSL_BUILTIN_CONTROL ? IR_MODE_SYSTEM_INPUT : IR_MODE_INPUT;
        return true;
    case GLSL_STORAGE_OUTPUT:
        *mode = flags & GLSL_BUILTIN_CONTROL ? IR_MODE_SYSTEM_OUTPUT : IR_MODE_OUTPUT;
        return true;
    case GLSL_STORAGE_UNIFORM:
        *mode = glsl_is_block(variable) ? IR_MODE_UNIFORM_BLOCK : IR_MODE_UNIFORM;
        return true;
    case GLSL_STORAGE_BUFFER:
        *mode = IR_MODE_STORAGE_BLOCK;
        return true;
    default:
        return false;
    }
}

/* An array of one view has the dwords of its element, so the code's addresses hold for this type too. */
static const glsl_type *without_views(util_arena *arena, const glsl_variable *variable, const glsl_type *type) {
    if (!variable->per_view_members)
        return variable->per_view ? type->element : type;
    if (glsl_is_array(type))
        return glsl_array_type(arena, without_views(arena, variable, type->element), type->length);
    ir_member *members = util_arena_copy(arena, type->members, type->length * sizeof(ir_member));
    for (uint32_t i = 0; i < type->length; i++)
        if (variable->per_view_members[i])
            members[i].type = members[i].type->element;
    return glsl_record_type(arena, IR_KIND_BLOCK, type->name, members, type->length);
}

static ir_variable describe_variable(glsl_linker *linker, const glsl_global *global, ir_mode mode) {
    const glsl_variable *variable = &global->variable;
    ir_variable result = {
        .name = variable->name,
        .type = without_views(linker->arena, variable, variable->type),
        .mode = mode,
        .qualifiers = variable->qualifiers,
        .packed = variable->packing == GLSL_PACKING_PACKED,
        .bindable = variable->bindable,
        .subroutine = glsl_is_subroutine(ir_data_type_innermost(variable->type)),
        .per_vertex = variable->per_vertex,
        .vertex_count = variable->vertex_count,
        .implicitly_sized = global->implicitly_sized,
        .statically_used = variable->usage.named,
        .assigned = variable->usage.assigned,
        .used_length = variable->usage.length,
    };
    if (mode == IR_MODE_UNIFORM_BLOCK || mode == IR_MODE_STORAGE_BLOCK)
        result.layout = variable->packing == GLSL_PACKING_STD430 ? IR_LAYOUT_STD430 : IR_LAYOUT_STD140;
    if (variable->initial_value) {
        uint32_t *dwords = util_arena_alloc(linker->arena, ir_layout_size(variable->type, IR_LAYOUT_TIGHT, false));
        pack_tightly(variable->type, &(const uint64_t *){variable->initial_value}, dwords);
        result.initializer = dwords;
    }
    return result;
}

static void merge_xfb_strides(glsl_linker *linker, const glsl_unit *unit) {
    for (uint32_t buffer = 0; buffer < UTIL_COUNT(unit->xfb_strides); buffer++) {
        if (unit->xfb_strides[buffer] == IR_UNSET)
            continue;
        uint32_t stride = (uint32_t)unit->xfb_strides[buffer], kept = linker->shader->xfb_strides[buffer];
        if (kept && kept != stride)
            glsl_link_error(linker, "feedback buffer %u is given the strides %u and %u", buffer, kept, stride);
        linker->shader->xfb_strides[buffer] = stride;
    }
}

/* Those with no index of their own take the lowest that are free. */
static void describe_subroutines(glsl_linker *linker) {
    ir_shader *shader = linker->shader;
    bool taken[IR_MAX_SUBROUTINES] = {0};
    shader->subroutine_count = linker->subroutines.count;
    shader->subroutines = UTIL_NEW(linker->arena, ir_subroutine, shader->subroutine_count);
    for (uint32_t i = 0; i < shader->subroutine_count; i++) {
        int32_t index = (shader->subroutines[i] = linker->subroutines.items[i].function->subroutine).index;
        if (index == IR_UNSET)
            continue;
        if (taken[index])
            glsl_link_error(linker, "two subroutines have the index %d", index);
        taken[index] = true;
    }
    int32_t next = 0;
    for (uint32_t i = 0; i < shader->subroutine_count; i++) {
        if (shader->subroutines[i].index != IR_UNSET)
            continue;
        while (taken[next])
            next++;
        shader->subroutines[i].index = next++;
    }
}

void glsl_describe_interface(glsl_linker *linker) {
    check_exclusive_outputs(linker);
    ir_shader *shader = linker->shader = UTIL_NEW(linker->arena, ir_shader, 1);
    shader->info = describe_stage(linker);
    describe_subroutines(linker);
    for (uint32_t i = 0; i < linker->unit_count; i++) {
        const glsl_language *language = &linker->units[i].unit->language;
        if (i > 0 && (language->es != shader->es || (language->es && language->version != shader->language_version)))
            glsl_link_error(linker, "GLSL ES links only with shaders of its own version");
        shader->es = language->es;
        shader->is_spirv = linker->units[i].unit->is_spirv;
        merge_xfb_strides(linker, linker->units[i].unit);
        shader->all_invariant |= linker->units[i].unit->all_invariant;
        for (uint32_t direction = GLSL_IN; direction <= GLSL_OUT; direction++)
            shader->per_vertex_members[direction] |= linker->units[i].unit->per_vertex_members[direction];
        shader->language_version = UTIL_MAX(shader->language_version, language->version);
    }
    shader->variables = UTIL_NEW(linker->arena, ir_variable, linker->globals.count);
    for (uint32_t i = 0; i < linker->globals.count; i++) {
        glsl_global *global = &linker->globals.items[i];
        ir_mode mode;
        if (!mode_of(&global->variable, &mode))
            continue;
        if (mode != IR_MODE_SYSTEM_INPUT && mode != IR_MODE_SYSTEM_OUTPUT)
            global->interface_index = (int32_t)shader->variable_count;
        shader->variables[shader->variable_count++] = describe_variable(linker, global, mode);
    }
}
