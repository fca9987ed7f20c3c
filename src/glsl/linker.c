#include "glsl/linker.h"

#include "glsl/builtin/variables.h"
#include "util/name_index.h"

void glsl_link_error(glsl_linker *linker, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = util_arena_vformat(linker->arena, format, arguments);
    va_end(arguments);
    linker->log = util_arena_format(linker->arena, "error: %s shader: %s\n", ir_stage_name(linker->stage), message);
    longjmp(linker->on_error, 1);
}

static const char *link_name(const glsl_variable *variable) {
    return glsl_is_block(variable) ? variable->type->name : variable->name;
}

/* Blocks and built-ins have a name space for each kind of storage. */
static bool same_global(const glsl_variable *a, const glsl_variable *b) {
    if (glsl_is_block(a) != glsl_is_block(b) || strcmp(link_name(a), link_name(b)) != 0 || a->builtin != b->builtin)
        return false;
    return a->storage == b->storage || !(glsl_is_block(a) || a->builtin);
}

static void merge_number(glsl_linker *linker, const char *name, const char *what, int32_t *kept, int32_t other) {
    if (*kept != IR_UNSET && other != IR_UNSET && *kept != other)
        glsl_link_error(linker, "`%s` is given the %ss %d and %d", name, what, *kept, other);
    *kept = UTIL_MAX(*kept, other);
}

static void merge_qualifiers(glsl_linker *linker, glsl_variable *kept, const glsl_variable *other) {
    ir_qualifiers *a = &kept->qualifiers;
    const ir_qualifiers *b = &other->qualifiers;
    const char *name = link_name(kept);
    if (kept->builtin && !(kept->redeclared && other->redeclared)) {
        bool invariant = a->invariant || b->invariant;
        *a = other->redeclared ? *b : *a;
        a->invariant = invariant;
        return;
    }
    merge_number(linker, name, "location", &a->location, b->location);
    merge_number(linker, name, "component", &a->component, b->component);
    merge_number(linker, name, "index", &a->index, b->index);
    a->bindless |= b->bindless;
    merge_number(linker, name, "binding", &a->binding, b->binding);
    merge_number(linker, name, "offset", &a->offset, b->offset);
    merge_number(linker, name, "xfb_offset", &a->xfb_offset, b->xfb_offset);
    if (a->interpolation != b->interpolation || a->invariant != b->invariant || a->patch != b->patch ||
        a->format != b->format || kept->packing != other->packing || kept->read_only != other->read_only)
        glsl_link_error(linker, "`%s` is declared with different qualifiers", name);
}

/* NULL if they differ by more than sizes that one of them leaves open. */
static const glsl_type *merge_types(glsl_linker *linker, const glsl_type *a, const glsl_type *b) {
    if (glsl_is_array(a) && glsl_is_array(b) && (a->length == b->length || !a->length || !b->length)) {
        const glsl_type *element = merge_types(linker, a->element, b->element);
        return element ? glsl_array_type(linker->arena, element, UTIL_MAX(a->length, b->length)) : NULL;
    }
    if (a->kind != IR_KIND_BLOCK || b->kind != IR_KIND_BLOCK || a->length != b->length)
        return ir_data_type_equal(a, b) ? a : NULL;
    ir_member *members = util_arena_copy(linker->arena, a->members, a->length * sizeof(ir_member));
    for (uint32_t i = 0; i < a->length; i++) {
        const ir_qualifiers *x = &members[i].qualifiers, *y = &b->members[i].qualifiers;
        members[i].type = merge_types(linker, members[i].type, b->members[i].type);
        if (!members[i].type || strcmp(members[i].name, b->members[i].name) != 0 || x->row_major != y->row_major ||
            x->interpolation != y->interpolation || x->offset != y->offset || x->location != y->location ||
            x->memory != y->memory)
            return NULL;
    }
    return glsl_record_type(linker->arena, IR_KIND_BLOCK, a->name, members, a->length);
}

static void merge_usage(glsl_linker *linker, glsl_variable *kept, const glsl_usage *other) {
    glsl_usage *usage = &kept->usage;
    usage->named |= other->named;
    usage->assigned |= other->assigned;
    usage->indexed_dynamically |= other->indexed_dynamically;
    usage->length = UTIL_MAX(usage->length, other->length);
    usage->vertices = UTIL_MAX(usage->vertices, other->vertices);
    if (!usage->member_lengths)
        return;
    uint32_t count = ir_data_type_innermost(kept->type)->length;
    uint32_t *lengths = UTIL_NEW(linker->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        lengths[i] = UTIL_MAX(usage->member_lengths[i], other->member_lengths[i]);
    usage->member_lengths = lengths;
}

static void merge_initializers(glsl_linker *linker, glsl_global *global, const glsl_linked_unit *unit,
                               const glsl_variable *other) {
    glsl_variable *kept = &global->variable;
    if (!other->initializer && !other->initial_value)
        return;
    if (!kept->initializer && !kept->initial_value) {
        kept->initializer = other->initializer;
        kept->initial_value = other->initial_value;
        global->unit = unit;
    } else if (!kept->initial_value || !other->initial_value ||
               memcmp(kept->initial_value, other->initial_value, glsl_components(kept->type) * sizeof(uint64_t)) != 0) {
        glsl_link_error(linker, "`%s` has initializers that are not the same constant", kept->name);
    }
}

static void merge_global(glsl_linker *linker, glsl_global *global, const glsl_linked_unit *unit,
                         const glsl_variable *other) {
    glsl_variable *kept = &global->variable;
    const glsl_type *type = merge_types(linker, kept->type, other->type);
    bool is_varying = kept->storage == GLSL_STORAGE_INPUT || kept->storage == GLSL_STORAGE_OUTPUT;
    bool same_instance =
        is_varying && !kept->builtin ? strcmp(kept->name, other->name) == 0 : !*kept->name == !*other->name;
    if (!type || kept->storage != other->storage || !same_instance ||
        (kept->vertex_count && other->vertex_count && kept->vertex_count != other->vertex_count))
        glsl_link_error(linker, "the declarations of `%s` do not agree", link_name(kept));
    kept->type = type;
    kept->vertex_count = UTIL_MAX(kept->vertex_count, other->vertex_count);
    merge_qualifiers(linker, kept, other);
    merge_usage(linker, kept, &other->usage);
    merge_initializers(linker, global, unit, other);
    kept->redeclared |= other->redeclared;
}

static uint32_t add_global(glsl_linker *linker, util_name_index *index, const glsl_linked_unit *unit,
                           const glsl_variable *variable) {
    UTIL_FOR_EACH_CANDIDATE(item, index, link_name(variable)) {
        glsl_global *global = &linker->globals.items[item];
        if (same_global(&global->variable, variable)) {
            merge_global(linker, global, unit, variable);
            return item;
        }
    }
    util_name_index_add(index, link_name(variable));
    *UTIL_PUSH(linker->arena, &linker->globals) = (glsl_global){*variable, unit, .interface_index = IR_UNSET};
    return linker->globals.count - 1;
}

static const glsl_type *size_array(glsl_linker *linker, const char *name, const glsl_type *type, uint32_t used) {
    if (!glsl_is_array(type))
        return type;
    if (type->length && used > type->length && used != GLSL_ANY_INDEX)
        glsl_link_error(linker, "`%s` has %u elements but is indexed at %u", name, type->length, used - 1);
    return type->length ? type : glsl_array_type(linker->arena, type->element, UTIL_MAX(used, 1));
}

static const glsl_type *size_members(glsl_linker *linker, const glsl_variable *variable, const glsl_type *type) {
    if (glsl_is_array(type))
        return glsl_array_type(linker->arena, size_members(linker, variable, type->element), type->length);
    ir_member *members = util_arena_copy(linker->arena, type->members, type->length * sizeof(ir_member));
    uint32_t fixed_count =
        type->length - (variable->storage == GLSL_STORAGE_BUFFER); /* the last is sized by the buffer */
    for (uint32_t i = 0; i < fixed_count; i++) {
        uint32_t used = variable->usage.member_lengths[i];
        if (variable->storage == GLSL_STORAGE_BUFFER && glsl_is_unsized(members[i].type) &&
            (used == 0 || used == GLSL_ANY_INDEX))
            glsl_link_error(linker, "the array `%s` needs a size, since it is not last in its buffer", members[i].name);
        members[i].type = size_array(linker, members[i].name, members[i].type, used);
    }
    return glsl_record_type(linker->arena, IR_KIND_BLOCK, type->name, members, type->length);
}

static const glsl_type *size_primitive_indices(glsl_linker *linker, const glsl_variable *variable) {
    const glsl_type *element = variable->type->element;
    uint32_t corners = glsl_primitive_vertices(linker->layout.values[GLSL_SLOT_OUTPUT_PRIMITIVE]);
    if (variable->builtin->feature == GLSL_MESH_EXT && element->rows != corners)
        glsl_link_error(linker, "`%s` does not suit the output primitive type", variable->name);
    uint32_t primitives = (uint32_t)UTIL_MAX(linker->layout.values[GLSL_SLOT_MAX_PRIMITIVES], 1);
    return glsl_array_type(linker->arena, element, primitives * corners / element->rows);
}

static void size_global(glsl_linker *linker, glsl_global *global) {
    glsl_variable *variable = &global->variable;
    global->implicitly_sized = glsl_is_unsized(variable->type);
    if (global->implicitly_sized && variable->builtin && variable->builtin->flags & GLSL_BUILTIN_CONTROL)
        variable->type = size_primitive_indices(linker, variable);
    variable->type = size_array(linker, variable->name, variable->type, variable->usage.length);
    if (variable->usage.member_lengths)
        variable->type = size_members(linker, variable, variable->type);
    if (glsl_contents_of(variable->type).leaves > GLSL_MAX_TYPE_COMPONENTS)
        glsl_link_error(linker, "`%s` is too large", link_name(variable));

    uint32_t count = variable->per_vertex ? glsl_vertex_count(linker->stage, &linker->layout, variable) : 0;
    if (count && ((variable->vertex_count && variable->vertex_count != count) || variable->usage.vertices > count))
        glsl_link_error(linker, "the layout gives `%s` %u elements, but it is declared or indexed otherwise",
                        variable->name, count);
    if (count)
        variable->vertex_count = count;
}

void glsl_link_globals(glsl_linker *linker) {
    uint32_t total = 0;
    for (uint32_t i = 0; i < linker->unit_count; i++)
        total += linker->units[i].unit->globals.count;
    util_name_index index = util_name_index_create(linker->arena, total);
    linker->globals.items = UTIL_NEW(linker->arena, glsl_global, total);
    linker->globals.capacity = total;
    for (glsl_linked_unit *unit = linker->units; unit < linker->units + linker->unit_count; unit++) {
        unit->globals = UTIL_NEW(linker->arena, uint32_t, unit->unit->globals.count);
        for (uint32_t i = 0; i < unit->unit->globals.count; i++)
            unit->globals[i] = add_global(linker, &index, unit, unit->unit->globals.items[i]);
    }
    for (uint32_t i = 0; i < linker->globals.count; i++)
        size_global(linker, &linker->globals.items[i]);
}

const glsl_global *glsl_find_builtin(const glsl_linker *linker, const char *name, glsl_storage storage) {
    for (uint32_t i = 0; i < linker->globals.count; i++) {
        const glsl_variable *variable = &linker->globals.items[i].variable;
        if (variable->builtin && variable->storage == storage && strcmp(variable->name, name) == 0)
            return &linker->globals.items[i];
    }
    return NULL;
}

static bool same_overload(const glsl_function *a, const glsl_function *b) {
    bool same = a->signature.count == b->signature.count && strcmp(a->name, b->name) == 0;
    for (uint32_t i = 0; same && i < a->signature.count; i++)
        same = ir_data_type_equal(a->signature.parameters[i].type, b->signature.parameters[i].type);
    return same;
}

bool glsl_same_signature(const glsl_signature *a, const glsl_signature *b) {
    bool same = a->count == b->count && ir_data_type_equal(a->result, b->result);
    for (uint32_t i = 0; same && i < a->count; i++)
        same = ir_data_type_equal(a->parameters[i].type, b->parameters[i].type) &&
               a->parameters[i].in == b->parameters[i].in && a->parameters[i].out == b->parameters[i].out;
    return same;
}

static glsl_definition find_definition(const util_name_index *index, const glsl_definition *all,
                                       const glsl_function *function) {
    UTIL_FOR_EACH_CANDIDATE(item, index, function->name) {
        if (same_overload(all[item].function, function))
            return all[item];
    }
    return (glsl_definition){0};
}

static void add_subroutine(glsl_linker *linker, glsl_definition definition) {
    if (linker->subroutines.count == IR_MAX_SUBROUTINES)
        glsl_link_error(linker, "there are more than %d subroutines", IR_MAX_SUBROUTINES);
    *UTIL_PUSH(linker->arena, &linker->subroutines) = definition;
}

static void check_subroutine_names(glsl_linker *linker, const util_name_index *index, const glsl_definition *all) {
    for (uint32_t i = 0; i < linker->subroutines.count; i++) {
        const glsl_function *function = linker->subroutines.items[i].function;
        UTIL_FOR_EACH_CANDIDATE(item, index, function->name) {
            if (all[item].function != function && strcmp(all[item].function->name, function->name) == 0)
                glsl_link_error(linker, "the subroutine `%s` cannot be overloaded", function->name);
        }
    }
}

bool glsl_implements(const glsl_function *function, const char *subroutine_type) {
    for (uint32_t i = 0; i < function->subroutine.type_count; i++)
        if (strcmp(function->subroutine.types[i], subroutine_type) == 0)
            return true;
    return false;
}

static void resolve_functions(glsl_linker *linker) {
    uint32_t total = 0;
    for (uint32_t i = 0; i < linker->unit_count; i++)
        total += linker->units[i].unit->functions.count;
    util_name_index index = util_name_index_create(linker->arena, total);
    glsl_definition *all = UTIL_NEW(linker->arena, glsl_definition, total);
    for (glsl_linked_unit *unit = linker->units; unit < linker->units + linker->unit_count; unit++) {
        for (uint32_t i = 0; i < unit->unit->functions.count; i++) {
            const glsl_function *function = unit->unit->functions.items[i];
            if (!function->defined)
                continue;
            if (find_definition(&index, all, function).function)
                glsl_link_error(linker, "`%s` is defined more than once", function->name);
            all[index.count] = (glsl_definition){function, unit};
            if (function->subroutine.name)
                add_subroutine(linker, all[index.count]);
            util_name_index_add(&index, function->name);
        }
    }
    for (glsl_linked_unit *unit = linker->units; unit < linker->units + linker->unit_count; unit++) {
        unit->definitions = UTIL_NEW(linker->arena, glsl_definition, unit->unit->functions.count);
        unit->visits = UTIL_NEW(linker->arena, uint8_t, unit->unit->functions.count);
        for (uint32_t i = 0; i < unit->unit->functions.count; i++) {
            const glsl_function *function = unit->unit->functions.items[i];
            unit->definitions[i] = find_definition(&index, all, function);
            if (unit->definitions[i].function &&
                !glsl_same_signature(&unit->definitions[i].function->signature, &function->signature))
                glsl_link_error(linker, "the declarations of `%s` do not agree", function->name);
        }
    }
    check_subroutine_names(linker, &index, all);
    linker->main = find_definition(&index, all, &(glsl_function){"main"});
}

static void visit_calls(glsl_linker *linker, glsl_definition caller, uint32_t depth) {
    enum { UNSEEN, ON_PATH, DONE };
    uint8_t *visit = &caller.unit->visits[caller.function->index];
    if (*visit == ON_PATH)
        glsl_link_error(linker, "`%s` is recursive", caller.function->name);
    if (*visit == DONE)
        return;
    if (depth > GLSL_MAX_INLINED_DEPTH)
        glsl_link_error(linker, "calls are nested more than %d deep", GLSL_MAX_INLINED_DEPTH);
    *visit = ON_PATH;
    for (uint32_t i = 0; i < caller.function->callees.count; i++) {
        glsl_definition callee = caller.unit->definitions[caller.function->callees.items[i]->index];
        if (callee.function)
            visit_calls(linker, callee, depth + 1);
    }
    for (uint32_t i = 0; i < caller.function->called_types.count; i++)
        for (uint32_t j = 0; j < linker->subroutines.count; j++)
            if (glsl_implements(linker->subroutines.items[j].function, caller.function->called_types.items[i]))
                visit_calls(linker, linker->subroutines.items[j], depth + 1);
    *visit = DONE;
}

void glsl_link_functions(glsl_linker *linker) {
    resolve_functions(linker);
    if (!linker->main.function)
        glsl_link_error(linker, "there is no `main`");

    for (const glsl_linked_unit *unit = linker->units; unit < linker->units + linker->unit_count; unit++)
        for (uint32_t i = 0; i < unit->unit->functions.count; i++)
            if (unit->definitions[i].function)
                visit_calls(linker, unit->definitions[i], 0);
}
