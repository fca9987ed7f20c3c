/* Lays out the default uniform block. Uniforms are sorted by the stages that use them, so that each stage reads one
 * short range of the program's values, and a draw copies no more than that. */
#include "link/linker.h"

#include "util/name_index.h"

/* One uniform, as all the stages declare it. */
typedef struct {
    const ir_variable *declared; /* with the longest type */
    link_variable *views[IR_STAGE_COUNT];
    const uint32_t *initializer;
    int32_t location, binding;
    bool is_bound; /* in some stage, so that its samplers or images cannot be given handles */
    uint32_t stages;
    uint32_t size_bytes, offset;
} uniform;

typedef UTIL_VECTOR(uniform) uniform_list;

static int32_t agree(link_linker *linker, const char *name, const char *what, int32_t earlier, int32_t later) {
    if (earlier >= 0 && later >= 0 && earlier != later)
        link_fail(linker, "uniform `%s` has %s %d in one stage and %d in another", name, what, earlier, later);
    return UTIL_MAX(earlier, later);
}

/* An array that takes its size from its indices may be shorter than the other declaration. */
static bool fits_within(const ir_variable *shorter, const ir_variable *longer) {
    return shorter->implicitly_sized && longer->type->kind == IR_KIND_ARRAY &&
           shorter->type->length <= longer->type->length &&
           ir_data_type_equal(shorter->type->element, longer->type->element);
}

/* Of two types that are otherwise equal. */
static bool members_have_one_precision(const ir_data_type *a, const ir_data_type *b) {
    a = ir_data_type_innermost(a);
    b = ir_data_type_innermost(b);
    for (uint32_t i = 0; a->kind == IR_KIND_STRUCT && i < a->length; i++) {
        if (a->members[i].qualifiers.precision != b->members[i].qualifiers.precision ||
            !members_have_one_precision(a->members[i].type, b->members[i].type))
            return false;
    }
    return true;
}

static void merge(link_linker *linker, uniform *merged, const ir_variable *later) {
    const ir_variable *earlier = merged->declared;
    if (fits_within(earlier, later))
        merged->declared = later;
    else if (!ir_data_type_equal(earlier->type, later->type) && !fits_within(later, earlier))
        link_fail(linker, "uniform `%s` is declared differently in two stages, as %s and as %s", later->name,
                  link_type_name(linker, earlier->type), link_type_name(linker, later->type));
    if (earlier->qualifiers.format != later->qualifiers.format)
        link_fail(linker, "image `%s` has different formats in two stages", later->name);
    if (linker->es && earlier->qualifiers.memory != later->qualifiers.memory)
        link_fail(linker, "image `%s` has different memory qualifiers in two stages", later->name);
    if (linker->es &&
        (earlier->qualifiers.precision != later->qualifiers.precision ||
         !members_have_one_precision(earlier->type, later->type)) &&
        (linker->version >= 300 || (earlier->statically_used && later->statically_used)))
        link_fail(linker, "uniform `%s` has different precisions in two stages", later->name);
    merged->location = agree(linker, later->name, "location", merged->location, later->qualifiers.location);
    merged->binding = agree(linker, later->name, "binding", merged->binding, later->qualifiers.binding);
    agree(linker, later->name, "offset", earlier->qualifiers.offset, later->qualifiers.offset);
    if (merged->initializer && later->initializer &&
        memcmp(merged->initializer, later->initializer, ir_layout_size(later->type, IR_LAYOUT_TIGHT, false)) != 0)
        link_fail(linker, "uniform `%s` has different initial values in two stages", later->name);
    if (later->initializer)
        merged->initializer = later->initializer;
}

static uniform *find_uniform(const uniform_list *uniforms, const util_name_index *index, const char *name) {
    UTIL_FOR_EACH_CANDIDATE(i, index, name) {
        if (strcmp(uniforms->items[i].declared->name, name) == 0)
            return &uniforms->items[i];
    }
    return NULL;
}

static void gather(link_linker *linker, link_unit *unit, uniform_list *uniforms, util_name_index *index) {
    LINK_FOR_EACH_VARIABLE(variable, unit, IR_MODE_UNIFORM) {
        const ir_variable *declared = variable->declared;
        if (declared->subroutine)
            continue;
        uniform *merged = find_uniform(uniforms, index, declared->name);
        if (merged) {
            merge(linker, merged, declared);
        } else {
            util_name_index_add(index, declared->name);
            merged = UTIL_PUSH(linker->scratch, uniforms);
            *merged = (uniform){declared, .initializer = declared->initializer,
                                .location = declared->qualifiers.location, .binding = declared->qualifiers.binding};
        }
        merged->views[unit->stage] = variable;
        merged->is_bound |= variable->used && !declared->qualifiers.bindless;
        merged->stages |= (uint32_t)(variable->used || declared->initializer) << unit->stage;
    }
}

static uint32_t count_opaque(const ir_data_type *type) {
    return ir_data_type_count_kind(type, IR_KIND_SAMPLER) + ir_data_type_count_kind(type, IR_KIND_IMAGE);
}

/* GL 4.6 §7.3.1.1: an array ends with the last element that is used. Draws then copy less, too. */
static void trim(link_linker *linker, uniform *u) {
    const ir_data_type *type = u->declared->type;
    if (type->kind != IR_KIND_ARRAY || count_opaque(type) || link_is_counter(u->declared) || u->location >= 0 ||
        u->initializer)
        return;
    uint32_t stride = ir_layout_array_stride(type, IR_LAYOUT_TIGHT, false), last = 0;
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++)
        last = UTIL_MAX(last, u->views[stage] ? u->views[stage]->last_offset / stride : 0);
    if (last >= type->length)
        return;
    ir_data_type *shorter = util_arena_copy(linker->scratch, type, sizeof *type);
    ir_variable *declared = util_arena_copy(linker->scratch, u->declared, sizeof *declared);
    shorter->length = last + 1;
    declared->type = shorter;
    u->declared = declared;
}

static bool is_stored(const uniform *u) {
    return u->stages && !link_is_built_in(u->declared->name);
}

static void check_limits(link_linker *linker, const link_unit *unit, const uniform_list *uniforms) {
    uint64_t bytes = 0, counters = 0;
    for (uint32_t i = 0; i < uniforms->count; i++) {
        const uniform *u = &uniforms->items[i];
        if (!is_stored(u) || !(u->stages >> unit->stage & 1))
            continue;
        bytes += u->size_bytes - (u->is_bound ? sizeof(uint64_t) * count_opaque(u->declared->type) : 0);
        counters += ir_data_type_count_kind(u->declared->type, IR_KIND_ATOMIC_COUNTER);
        if (counters > LINK_MAX_COUNTERS)
            link_fail(linker, "the %s shader uses more than %d atomic counters", ir_stage_name(unit->stage),
                      LINK_MAX_COUNTERS);
        if (count_opaque(u->declared->type) > LINK_MAX_UNIFORM_COMPONENTS)
            link_fail(linker, "uniform `%s` has too many elements", u->declared->name);
    }
    if (bytes / 4 > LINK_MAX_UNIFORM_COMPONENTS)
        link_fail(linker, "the %s shader has %llu components of uniforms; the limit is %d", ir_stage_name(unit->stage),
                  (unsigned long long)bytes / 4, LINK_MAX_UNIFORM_COMPONENTS);
}

/* Those of earlier stages first, with shared ones between the stages that share them. */
static uint32_t stage_rank(uint32_t stages) {
    return (uint32_t)__builtin_ctz(stages) + util_log2(stages);
}

static uint32_t lay_out(uniform_list *uniforms) {
    uint32_t end = 0;
    for (uint32_t rank = 0; rank < 2 * IR_STAGE_COUNT; rank++) {
        for (uint32_t i = 0; i < uniforms->count; i++) {
            uniform *u = &uniforms->items[i];
            if (is_stored(u) && stage_rank(u->stages) == rank) {
                u->offset = end;
                end += u->size_bytes;
            }
        }
    }
    return end;
}

static void place_state_uniforms(link_linker *linker, link_unit *unit) {
    util_arena *memory = &linker->program->memory;
    LINK_FOR_EACH_VARIABLE(variable, unit, IR_MODE_UNIFORM) {
        const ir_variable *declared = variable->declared;
        if (!variable->used || !link_is_built_in(declared->name))
            continue;
        link_state_uniform state = {
            .name = util_arena_string(memory, declared->name, strlen(declared->name)),
            .offset = unit->constant_bytes,
            .element_bytes = ir_layout_size(ir_data_type_innermost(declared->type), IR_LAYOUT_TIGHT, false),
        };
        state.element_count =
            UTIL_MIN(variable->last_offset / state.element_bytes + 1, ir_data_type_element_count(declared->type));
        *UTIL_PUSH(memory, &unit->linked->state_uniforms) = state;
        variable->constant_offset = state.offset;
        unit->constant_bytes += state.element_bytes * state.element_count;
    }
}

static void number_range(link_linker *linker, const link_unit *unit, link_range *range, uint32_t *count, uint32_t limit,
                         const char *what) {
    range->index = *count;
    *count += range->end - range->first;
    if (*count > limit)
        link_fail(linker, "the %s shader uses more than %u %s", ir_stage_name(unit->stage), limit, what);
}

static void place_in_stage(link_linker *linker, link_unit *unit, const uniform_list *uniforms) {
    uint32_t first = UINT32_MAX, end = 0, texture_count = 0, image_count = 0;
    for (uint32_t i = 0; i < uniforms->count; i++) {
        const uniform *u = &uniforms->items[i];
        if (is_stored(u) && u->size_bytes && (u->stages >> unit->stage & 1)) {
            first = UTIL_MIN(first, u->offset);
            end = UTIL_MAX(end, u->offset + u->size_bytes);
        }
    }
    unit->linked->value_offset = UTIL_MIN(first, end);
    unit->linked->value_bytes = unit->constant_bytes = end - unit->linked->value_offset;
    for (uint32_t i = 0; i < uniforms->count; i++) {
        link_variable *variable = uniforms->items[i].views[unit->stage];
        if (!variable || !variable->used)
            continue;
        variable->constant_offset = uniforms->items[i].offset - unit->linked->value_offset;
        number_range(linker, unit, &variable->bindings, &texture_count, IR_MAX_TEXTURES, "samplers");
        number_range(linker, unit, &variable->images, &image_count, IR_MAX_IMAGES, "images");
    }
    place_state_uniforms(linker, unit);
    link_place_subroutines(linker, unit);
}

typedef struct {
    const uniform *of;
    uint32_t samplers_before, images_before, elements_before;
} listing;

/* `first` is the number of the resource's first element among those of its kind in the variable. */
static void point_stages_at(link_linker *linker, const uniform *of, const link_resource *resource, uint32_t first) {
    bool is_image = resource->type->kind == IR_KIND_IMAGE;
    LINK_FOR_EACH_UNIT(unit, linker) {
        const link_variable *variable = of->views[unit->stage];
        if (!variable)
            continue;
        link_range used = is_image ? variable->images : variable->bindings;
        link_opaque *table = (is_image ? unit->linked->images : unit->linked->textures) + used.index;
        for (uint32_t i = UTIL_MAX(used.first, first); i < UTIL_MIN(used.end, first + resource->array_size); i++)
            table[i - used.first] = (link_opaque){resource->value_offset + 8 * (i - first), resource->type};
    }
}

static void list_opaque(link_linker *linker, listing *at, link_resource *resource) {
    uint32_t *before = resource->type->kind == IR_KIND_IMAGE ? &at->images_before : &at->samplers_before;
    resource->bindless = !at->of->is_bound;
    uint32_t *halves = (uint32_t *)(linker->program->values + resource->value_offset);
    for (size_t i = 0; at->of->binding >= 0 && i < resource->array_size; i++)
        halves[2 * i] = (uint32_t)at->of->binding + *before + i;
    point_stages_at(linker, at->of, resource, *before);
    *before += resource->array_size;
}

static void list_leaf(link_walk *walk, const link_leaf *leaf) {
    listing *at = walk->data;
    link_resource *resource = link_add_leaf(walk->linker, LINK_UNIFORM, leaf);
    resource->stages = at->of->stages;
    resource->value_offset = at->of->offset + leaf->offset;
    if (leaf->type->kind == IR_KIND_ATOMIC_COUNTER) { /* link_place_counters finds its buffer */
        resource->binding = (uint32_t)UTIL_MAX(at->of->binding, 0);
        resource->offset = UTIL_MAX(leaf->qualifiers->offset, 0) + 4 * (int32_t)at->elements_before;
        resource->array_stride = leaf->is_array ? 4 : 0;
        resource->matrix_stride = 0;
    }
    if (at->of->location >= 0)
        resource->location = at->of->location + (int32_t)at->elements_before;
    at->elements_before += leaf->array_size;
    if (ir_kind_is_handle(leaf->type->kind))
        list_opaque(walk->linker, at, resource);
}

static uint64_t count_locations(const ir_data_type *type) {
    if (type->kind == IR_KIND_ARRAY)
        return UTIL_MIN(type->length * count_locations(type->element), UINT32_MAX);
    uint64_t count = type->kind == IR_KIND_STRUCT ? 0 : 1;
    for (uint32_t i = 0; type->kind == IR_KIND_STRUCT && i < type->length; i++)
        count += count_locations(type->members[i].type);
    return UTIL_MIN(count, UINT32_MAX);
}

/* GL 4.6 §7.6: a location that the source gives is taken even if the uniform is never used. */
static void reserve_locations(link_linker *linker, const uniform_list *uniforms) {
    link_program *program = linker->program;
    for (uint32_t i = 0; i < uniforms->count; i++) {
        const uniform *u = &uniforms->items[i];
        uint64_t end = u->location < 0 ? 0 : u->location + count_locations(u->declared->type);
        if (end > LINK_MAX_UNIFORM_LOCATIONS)
            link_fail(linker, "uniform `%s` reaches past location %d", u->declared->name,
                      LINK_MAX_UNIFORM_LOCATIONS - 1);
        program->location_count = UTIL_MAX(program->location_count, (uint32_t)end);
    }
    program->locations = UTIL_NEW(linker->scratch, link_location, program->location_count);
    memset(program->locations, 0xff, program->location_count * sizeof(link_location));
    for (uint32_t i = 0; i < uniforms->count; i++) {
        const uniform *u = &uniforms->items[i];
        uint64_t count = u->location < 0 ? 0 : count_locations(u->declared->type);
        for (uint32_t location = u->location; count > 0; location++, count--) {
            if (program->locations[location].resource != LINK_NO_RESOURCE)
                link_fail(linker, "uniform `%s` overlaps another at location %u", u->declared->name, location);
            program->locations[location].resource = LINK_INACTIVE;
        }
    }
}

void link_place_uniforms(link_linker *linker) {
    link_program *program = linker->program;
    uniform_list uniforms = {0};
    uint32_t variable_count = 0;
    LINK_FOR_EACH_UNIT(unit, linker) {
        variable_count += unit->variable_count;
    }
    util_name_index index = util_name_index_create(linker->scratch, variable_count);
    LINK_FOR_EACH_UNIT(unit, linker) {
        gather(linker, unit, &uniforms, &index);
    }
    for (uint32_t i = 0; i < uniforms.count; i++) {
        trim(linker, &uniforms.items[i]);
        uniforms.items[i].size_bytes = ir_layout_size(uniforms.items[i].declared->type, IR_LAYOUT_TIGHT, false);
    }
    LINK_FOR_EACH_UNIT(unit, linker) {
        check_limits(linker, unit, &uniforms);
    }
    program->value_bytes = lay_out(&uniforms);
    LINK_FOR_EACH_UNIT(unit, linker) {
        place_in_stage(linker, unit, &uniforms);
    }
    reserve_locations(linker, &uniforms);

    program->values = util_arena_alloc(&program->memory, program->value_bytes);
    for (uint32_t i = 0; i < uniforms.count; i++) {
        const uniform *u = &uniforms.items[i];
        if (!u->stages)
            continue;
        if (u->initializer)
            memcpy(program->values + u->offset, u->initializer, u->size_bytes);
        listing at = {u};
        link_walk walk = {linker, IR_LAYOUT_TIGHT, .next_location = IR_UNSET, .visit = list_leaf, .data = &at};
        link_walk_type(&walk, u->declared->name, u->declared->type, &u->declared->qualifiers);
    }
}

static bool takes_locations(const link_resource *resource) {
    bool in_block = resource->buffer >= 0 && !resource->bindable;
    return !in_block && !link_is_built_in(resource->name) && resource->type->kind != IR_KIND_ATOMIC_COUNTER;
}

/* The first of `count` free locations in a row. All below `*search_from` are taken. */
static uint32_t find_locations(const link_location *locations, uint32_t *search_from, uint32_t count) {
    while (locations[*search_from].resource != LINK_NO_RESOURCE)
        ++*search_from;
    uint32_t end = *search_from;
    for (uint32_t run = 0; run < count; end++)
        run = locations[end].resource == LINK_NO_RESOURCE ? run + 1 : 0;
    return end - count;
}

/* A bindable array may be far longer than there are locations, so only its first element has one. */
static uint32_t location_span(const link_resource *resource) {
    return resource->bindable && resource->array_size > LINK_MAX_UNIFORM_COMPONENTS ? 1 : resource->array_size;
}

void link_assign_uniform_locations(link_linker *linker) {
    link_program *program = linker->program;
    link_resources *uniforms = &program->resources[LINK_UNIFORM];
    size_t capacity = program->location_count + 1;
    for (uint32_t i = 0; i < uniforms->count; i++) {
        if (takes_locations(&uniforms->items[i]) && uniforms->items[i].location < 0)
            capacity += location_span(&uniforms->items[i]);
    }
    link_location *locations = UTIL_NEW(&program->memory, link_location, capacity);
    memset(locations, 0xff, capacity * sizeof *locations);
    memcpy(locations, program->locations, program->location_count * sizeof *locations);
    program->locations = locations;

    uint32_t search_from = 0;
    for (uint32_t i = 0; i < uniforms->count; i++) {
        link_resource *resource = &uniforms->items[i];
        if (!takes_locations(resource))
            continue;
        uint32_t count = location_span(resource);
        resource->location_stride = count == resource->array_size;
        if (resource->location < 0)
            resource->location = (int32_t)find_locations(locations, &search_from, count);
        for (uint32_t element = 0; element < count; element++)
            locations[resource->location + element] = (link_location){i, element};
        program->location_count = UTIL_MAX(program->location_count, resource->location + count);
    }
    if (program->location_count > LINK_MAX_UNIFORM_LOCATIONS)
        link_fail(linker, "the uniforms need more than %d locations", LINK_MAX_UNIFORM_LOCATIONS);
}
