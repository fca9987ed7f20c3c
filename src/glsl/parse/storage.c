/* GLSL 4.60 §4.3 and §4.4: which types and qualifiers each kind of variable may have. */
#include "glsl/parse/parser.h"

#define ANY_VARIABLE_WORDS (GLSL_STORAGE_WORDS | GLSL_PRECISION_WORDS | GLSL_QUALIFIER(PRECISE))
#define XFB_SLOTS (GLSL_SLOT(XFB_BUFFER) | GLSL_SLOT(XFB_OFFSET) | GLSL_SLOT(XFB_STRIDE))

static bool in_stages(const glsl_parser *p, uint32_t stages) {
    return stages >> p->c->stage & 1;
}

static glsl_storage in_or_out(glsl_parser *p, const glsl_qualifier *q, uint64_t words) {
    if (!glsl_has(p->c, GLSL_LAYOUT) && !glsl_has(p->c, GLSL_GPU_SHADER4) && !glsl_has(p->c, GLSL_GEOMETRY_SHADER4))
        glsl_require(p->c, q->position, GLSL_V130, "`in` and `out` at global scope");
    return words == GLSL_QUALIFIER(IN) ? GLSL_STORAGE_INPUT : GLSL_STORAGE_OUTPUT;
}

static glsl_storage global_storage(glsl_parser *p, const glsl_qualifier *q, uint64_t words) {
    bool fragment = p->c->stage == IR_STAGE_FRAGMENT, vertex = p->c->stage == IR_STAGE_VERTEX;
    bool old_geometry = p->c->stage == IR_STAGE_GEOMETRY && glsl_has(p->c, GLSL_GEOMETRY_SHADER4);
    if (words == GLSL_QUALIFIER(UNIFORM))
        return GLSL_STORAGE_UNIFORM;
    if (words == GLSL_QUALIFIER(BUFFER))
        return GLSL_STORAGE_BUFFER;
    if ((words == GLSL_QUALIFIER(IN) || words == GLSL_QUALIFIER(OUT)) && p->c->stage != IR_STAGE_COMPUTE)
        return in_or_out(p, q, words);
    if ((words == GLSL_QUALIFIER(ATTRIBUTE) && vertex) || (words == GLSL_QUALIFIER(VARYING) && fragment) ||
        (words == (GLSL_QUALIFIER(VARYING) | GLSL_QUALIFIER(IN)) && old_geometry))
        return GLSL_STORAGE_INPUT;
    if ((words == GLSL_QUALIFIER(VARYING) && (vertex || p->c->stage == IR_STAGE_GEOMETRY)) ||
        (words == (GLSL_QUALIFIER(VARYING) | GLSL_QUALIFIER(OUT)) &&
         (old_geometry || (fragment && glsl_has(p->c, GLSL_GPU_SHADER4)))))
        return GLSL_STORAGE_OUTPUT;
    if (words == GLSL_QUALIFIER(INOUT) && fragment && glsl_has(p->c, GLSL_FRAMEBUFFER_FETCH) &&
        glsl_has(p->c, GLSL_V130))
        return GLSL_STORAGE_OUTPUT;
    if (words == GLSL_QUALIFIER(SHARED) && in_stages(p, GLSL_STAGE(COMPUTE) | GLSL_STAGE(TASK) | GLSL_STAGE(MESH)))
        return GLSL_STORAGE_SHARED;
    if (words == GLSL_QUALIFIER(TASK_PAYLOAD) && in_stages(p, GLSL_STAGE(TASK) | GLSL_STAGE(MESH)))
        return GLSL_STORAGE_PAYLOAD;
    glsl_error(p->c, q->position, "a %s shader has no global variables that are `%s`%s", ir_stage_name(p->c->stage),
               glsl_keyword_spelling(63 - __builtin_clzll(words)),
               util_is_pow2(words) ? "" : " with another storage qualifier");
}

glsl_storage glsl_storage_of(glsl_parser *p, const glsl_qualifier *q) {
    uint64_t words = q->words & GLSL_STORAGE_WORDS;
    if (!words || words == GLSL_QUALIFIER(CONST))
        return p->scope ? GLSL_STORAGE_LOCAL : GLSL_STORAGE_GLOBAL;
    if (p->scope)
        glsl_allow_only(p, q, GLSL_QUALIFIER(CONST), 0, "a local variable");
    return global_storage(p, q, words);
}

static bool is_attribute(const glsl_parser *p, glsl_storage storage) {
    return storage == GLSL_STORAGE_INPUT && p->c->stage == IR_STAGE_VERTEX;
}

static bool is_color(const glsl_parser *p, glsl_storage storage) {
    return storage == GLSL_STORAGE_OUTPUT && p->c->stage == IR_STAGE_FRAGMENT;
}

uint64_t glsl_varying_words(const glsl_parser *p, glsl_storage storage) {
    bool input = storage == GLSL_STORAGE_INPUT;
    if ((!input && storage != GLSL_STORAGE_OUTPUT) || is_attribute(p, storage))
        return ANY_VARIABLE_WORDS;
    if (is_color(p, storage))
        return ANY_VARIABLE_WORDS | (p->c->language.es || glsl_has(p->c, GLSL_V130) ? GLSL_QUALIFIER(INVARIANT) : 0);
    uint64_t words = ANY_VARIABLE_WORDS | GLSL_INTERPOLATION_WORDS | GLSL_QUALIFIER(CENTROID) | GLSL_QUALIFIER(SAMPLE);
    if (!input || !p->c->language.es || !glsl_has(p->c, GLSL_ES300))
        words |= GLSL_QUALIFIER(INVARIANT);
    if (p->c->stage == (input ? IR_STAGE_TESS_EVALUATION : IR_STAGE_TESS_CONTROL))
        words |= GLSL_QUALIFIER(PATCH);
    if (input && p->c->stage == IR_STAGE_FRAGMENT)
        words |= GLSL_PER_VERTEX_WORDS;
    if (p->c->stage == (input ? IR_STAGE_FRAGMENT : IR_STAGE_MESH))
        words |= GLSL_PER_PRIMITIVE_WORDS | GLSL_QUALIFIER(PER_VIEW);
    if (p->c->stage == (input ? IR_STAGE_MESH : IR_STAGE_TASK))
        words |= GLSL_QUALIFIER(TASK);
    return words;
}

uint64_t glsl_varying_slots(const glsl_parser *p, glsl_storage storage) {
    bool faces_api = is_attribute(p, storage) || is_color(p, storage);
    uint64_t slots = 0;
    if (glsl_has(p->c, faces_api ? GLSL_ATTRIBUTE_LOCATION : GLSL_VARYING_LOCATION))
        slots |= GLSL_SLOT(LOCATION) | GLSL_SLOT(COMPONENT);
    if (is_color(p, storage))
        return slots | GLSL_SLOT(INDEX) | GLSL_SLOT(NONCOHERENT);
    if (storage == GLSL_STORAGE_OUTPUT && !in_stages(p, GLSL_STAGE(TASK) | GLSL_STAGE(MESH)))
        slots |= XFB_SLOTS | (p->c->stage == IR_STAGE_GEOMETRY ? GLSL_SLOT(STREAM) : 0);
    return slots;
}

static bool may_hold(const glsl_parser *p, const glsl_qualifier *q, glsl_storage storage, const glsl_type *type) {
    const glsl_compiler *c = p->c;
    uint32_t kinds = glsl_has(c, GLSL_INTEGERS) ? GLSL_NUMBER_KINDS : GLSL_KIND(FLOAT);
    if (q->words & GLSL_QUALIFIER(TASK))
        return !glsl_contains(type, glsl_uniform_only_kinds(&c->language));
    kinds |= glsl_has(c, GLSL_BINDLESS) ? GLSL_HANDLE_KINDS : 0;
    if (is_attribute(p, storage)) {
        kinds |= glsl_has(c, GLSL_V150) && !c->language.es ? GLSL_KIND(ARRAY) : 0;
        kinds &= glsl_has(c, GLSL_DOUBLE_ATTRIBUTES) ? ~0u : ~GLSL_KIND(DOUBLE);
    } else if (is_color(p, storage)) {
        kinds = (kinds | GLSL_KIND(ARRAY)) & ~GLSL_64_BIT_KINDS;
        if (glsl_is_matrix(ir_data_type_innermost(type)) || (c->language.es && glsl_contents_of(type).depth > 1))
            return false;
    } else {
        kinds |= GLSL_KIND(ARRAY) | (glsl_has(c, GLSL_V150) ? GLSL_KIND(STRUCT) : 0);
    }
    return !glsl_contains(type, ~kinds);
}

static void check_component(glsl_parser *p, const glsl_qualifier *q, const glsl_type *type) {
    const glsl_type *element = ir_data_type_innermost(type);
    uint32_t component = (uint32_t)q->layout.values[GLSL_SLOT_COMPONENT];
    uint32_t width = ir_kind_is_64_bit(element->kind) ? 2 : 1;
    if (!glsl_is_scalar(element) && !glsl_is_vector(element))
        glsl_error(p->c, q->position, "only scalars, vectors and arrays of them take a component");
    if (component % width || component > 3 || component + element->rows * width > 4)
        glsl_error(p->c, q->position, "%s does not fit at component %u", element->name, component);
}

static void check_feedback(glsl_parser *p, const glsl_qualifier *q, const glsl_type *type) {
    int32_t alignment = glsl_contains(type, GLSL_64_BIT_KINDS) ? 8 : 4;
    if (glsl_layout_get(&q->layout, GLSL_SLOT_XFB_OFFSET, 0) % alignment ||
        glsl_layout_get(&q->layout, GLSL_SLOT_XFB_STRIDE, 0) % alignment)
        glsl_error(p->c, q->position, "xfb_offset and xfb_stride must be multiples of %d here", alignment);
    if (glsl_layout_has(&q->layout, GLSL_SLOT_XFB_OFFSET) && glsl_contents_of(type).unsized)
        glsl_error(p->c, q->position, "an array with an xfb_offset needs a size");
}

void glsl_check_varying(glsl_parser *p, const glsl_qualifier *q, glsl_storage storage, const glsl_type *type) {
    const glsl_compiler *c = p->c;
    const char *subject = storage == GLSL_STORAGE_INPUT ? "an input" : "an output";
    glsl_qualifier_set more = glsl_handle_qualifiers(p, q, type);
    glsl_allow_only(p, q, glsl_varying_words(p, storage) | more.words, glsl_varying_slots(p, storage) | more.slots,
                    subject);
    if (!may_hold(p, q, storage, type))
        glsl_error(p->c, q->position, "%s of this %s shader cannot be %s", subject, ir_stage_name(c->stage),
                   glsl_spell(p, type));
    bool is_interpolated = storage == GLSL_STORAGE_INPUT
                               ? c->stage == IR_STAGE_FRAGMENT
                               : c->stage == IR_STAGE_VERTEX && c->language.es && c->language.version == 300;
    if (is_interpolated && glsl_contains(type, (GLSL_NUMBER_KINDS & ~GLSL_KIND(FLOAT)) | GLSL_HANDLE_KINDS) &&
        !(q->words & GLSL_UNINTERPOLATED_WORDS))
        glsl_error(p->c, q->position, "%s cannot be interpolated, so it must be `flat`", glsl_spell(p, type));
    if (q->words & GLSL_QUALIFIER(VARYING) && q->words & GLSL_INTERPOLATION_WORDS && !glsl_has(c, GLSL_GPU_SHADER4))
        glsl_error(p->c, q->position, "an interpolation qualifier goes with `in` or `out`, not `varying`");
    if (q->words & GLSL_QUALIFIER(ATTRIBUTE) && q->layout.set)
        glsl_error(p->c, q->position, "a layout goes with `in`, not `attribute`");
    if (glsl_layout_has(&q->layout, GLSL_SLOT_COMPONENT))
        check_component(p, q, type);
    if (glsl_layout_get(&q->layout, GLSL_SLOT_INDEX, 0) > 1)
        glsl_error(p->c, q->position, "an output's index is 0 or 1");
    check_feedback(p, q, type);
}

void glsl_apply_output_defaults(glsl_parser *p, const glsl_qualifier *q, ir_qualifiers *qualifiers) {
    if (qualifiers->stream == IR_UNSET)
        qualifiers->stream = glsl_layout_get(&p->output_defaults, GLSL_SLOT_STREAM, IR_UNSET);
    if (qualifiers->xfb_buffer == IR_UNSET)
        qualifiers->xfb_buffer = glsl_layout_get(&p->output_defaults, GLSL_SLOT_XFB_BUFFER, IR_UNSET);
    if (qualifiers->stream >= IR_MAX_STREAMS)
        glsl_error(p->c, q->position, "there are only %d streams", IR_MAX_STREAMS);
    if (q->layout.set & XFB_SLOTS)
        glsl_declare_xfb_stride(p, q->position, UTIL_MAX(qualifiers->xfb_buffer, 0), qualifiers->xfb_stride);
}

void glsl_check_binding(glsl_parser *p, const glsl_qualifier *q, const glsl_type *type, const char *limit) {
    if (!glsl_layout_has(&q->layout, GLSL_SLOT_BINDING))
        return;
    bool is_counter = glsl_contains(type, GLSL_KIND(ATOMIC_COUNTER));
    if (!is_counter)
        glsl_require(p->c, q->position, GLSL_BINDING, "`binding`");
    int64_t count = is_counter ? 1 : UTIL_MAX(ir_data_type_element_count(type), 1);
    if (q->layout.values[GLSL_SLOT_BINDING] + count > glsl_limit(p, limit))
        glsl_error(p->c, q->position, "there are only %d bindings of this kind", glsl_limit(p, limit));
}

/* NULL if none is given. */
static const glsl_layout_word *check_format(glsl_parser *p, const glsl_qualifier *q, const glsl_type *image) {
    const glsl_layout_word *format =
        glsl_layout_word_for(GLSL_SLOT_FORMAT, glsl_layout_get(&q->layout, GLSL_SLOT_FORMAT, 0));
    if (format && format->kind != image->sampled_kind)
        glsl_error(p->c, q->position, "the format %s does not suit %s", format->name, image->name);
    return format;
}

glsl_qualifier_set glsl_handle_qualifiers(glsl_parser *p, const glsl_qualifier *q, const glsl_type *type) {
    const glsl_type *element = ir_data_type_innermost(type);
    if (element->kind != IR_KIND_IMAGE || !glsl_has(p->c, GLSL_BINDLESS))
        return (glsl_qualifier_set){0};
    check_format(p, q, element);
    return (glsl_qualifier_set){GLSL_MEMORY_WORDS, GLSL_SLOT(FORMAT)};
}

static void check_image(glsl_parser *p, const glsl_qualifier *q, const glsl_type *image) {
    const glsl_layout_word *format = check_format(p, q, image);
    bool may_omit =
        !p->c->language.es && (q->words & GLSL_QUALIFIER(WRITEONLY) || glsl_has(p->c, GLSL_IMAGE_LOAD_FORMATTED));
    if (!format && !may_omit)
        glsl_error(p->c, q->position, "this image needs a format");
    if (p->c->language.es && strncmp(format->name, "r32", 3) != 0 &&
        !(q->words & (GLSL_QUALIFIER(READONLY) | GLSL_QUALIFIER(WRITEONLY))))
        glsl_error(p->c, q->position, "an image of format %s must be `readonly` or `writeonly`", format->name);
}

static int64_t end_of_counter(const glsl_variable *counter) {
    return counter->qualifiers.offset + (int64_t)sizeof(uint32_t) * ir_data_type_element_count(counter->type);
}

static void check_counter_is_apart(glsl_parser *p, const glsl_variable *counter) {
    for (uint32_t i = 0; i < p->counters.count; i++) {
        const glsl_variable *other = p->counters.items[i];
        if (other->qualifiers.binding == counter->qualifiers.binding &&
            other->qualifiers.offset < end_of_counter(counter) && counter->qualifiers.offset < end_of_counter(other))
            glsl_error(p->c, counter->position, "`%s` overlaps the counter `%s`", counter->name, other->name);
    }
    if (p->counters.count == GLSL_MAX_COUNTERS)
        glsl_error(p->c, counter->position, "a shader may declare at most %d atomic counters", GLSL_MAX_COUNTERS);
    *UTIL_PUSH(p->c->scratch, &p->counters) = counter;
}

static void place_atomic_counter(glsl_parser *p, const glsl_qualifier *q, glsl_variable *variable) {
    ir_qualifiers *qualifiers = &variable->qualifiers;
    if (qualifiers->binding == IR_UNSET)
        glsl_error(p->c, q->position, "an atomic counter needs a binding");
    glsl_check_binding(p, q, variable->type, "gl_MaxAtomicCounterBindings");
    uint32_t *next = &p->atomic_offsets[qualifiers->binding % GLSL_MAX_ATOMIC_BINDINGS];
    uint64_t offset = qualifiers->offset == IR_UNSET ? *next : (uint32_t)qualifiers->offset;
    uint64_t end = offset + sizeof(uint32_t) * ir_data_type_element_count(variable->type);
    if (glsl_is_unsized(variable->type))
        glsl_error(p->c, q->position, "an array of atomic counters needs a size");
    if (offset % sizeof(uint32_t) || end > (uint64_t)glsl_limit(p, "gl_MaxAtomicCounterBufferSize"))
        glsl_error(p->c, q->position, "an atomic counter cannot be at offset %llu", (unsigned long long)offset);
    qualifiers->offset = (int32_t)offset;
    *next = (uint32_t)end;
    check_counter_is_apart(p, variable);
}

/* Gives the layout slots that choose between bindless and bound for this uniform. */
static uint64_t choose_bindless(glsl_parser *p, const glsl_qualifier *q, glsl_variable *variable) {
    bool has_images = glsl_contains(variable->type, GLSL_KIND(IMAGE));
    if (!glsl_contains(variable->type, GLSL_HANDLE_KINDS))
        return 0;
    if (has_images && glsl_contains(variable->type, GLSL_KIND(SAMPLER)))
        glsl_error(p->c, q->position, "a uniform outside a block may hold samplers or images, but not both");
    glsl_layout_slot slot = has_images ? GLSL_SLOT_BINDLESS_IMAGE : GLSL_SLOT_BINDLESS_SAMPLER;
    variable->qualifiers.bindless = glsl_layout_get(&q->layout, slot, glsl_layout_get(&p->unit->layout, slot, false));
    return UINT64_C(1) << slot;
}

static void qualify_uniform(glsl_parser *p, const glsl_qualifier *q, glsl_variable *variable) {
    const glsl_type *element = ir_data_type_innermost(variable->type);
    uint64_t words = ANY_VARIABLE_WORDS;
    uint64_t slots =
        glsl_has(p->c, GLSL_UNIFORM_LOCATION) && glsl_has(p->c, GLSL_ATTRIBUTE_LOCATION) ? GLSL_SLOT(LOCATION) : 0;
    if (element->kind == IR_KIND_ATOMIC_COUNTER) {
        slots = GLSL_SLOT(BINDING) | GLSL_SLOT(OFFSET);
        place_atomic_counter(p, q, variable);
    } else if (element->kind == IR_KIND_IMAGE) {
        words |= GLSL_MEMORY_WORDS;
        slots |= GLSL_SLOT(BINDING) | GLSL_SLOT(FORMAT);
        check_image(p, q, element);
        glsl_check_binding(p, q, variable->type, "gl_MaxImageUnits");
    } else if (element->kind == IR_KIND_SAMPLER) {
        slots |= GLSL_SLOT(BINDING);
        glsl_check_binding(p, q, variable->type, "gl_MaxCombinedTextureImageUnits");
    } else if (glsl_is_subroutine(element)) {
        words |= GLSL_QUALIFIER(SUBROUTINE);
    } else if (!glsl_contains(element, GLSL_OPAQUE_KINDS)) {
        words |= GLSL_QUALIFIER(BINDABLE);
    }
    glsl_allow_only(p, q, words, slots | choose_bindless(p, q, variable), "this uniform");
    int64_t location = variable->qualifiers.location;
    if (location != IR_UNSET &&
        location + ir_data_type_element_count(variable->type) > glsl_limit(p, "gl_MaxUniformLocations"))
        glsl_error(p->c, q->position, "there are only %d uniform locations", glsl_limit(p, "gl_MaxUniformLocations"));
}

static void qualify_varying(glsl_parser *p, const glsl_qualifier *q, glsl_variable *variable) {
    glsl_split_vertex_array(p, variable);
    variable->per_view = glsl_is_per_view(p, q);
    if (variable->per_view)
        variable->type = glsl_size_view_array(p, q, variable->type);
    glsl_check_varying(p, q, variable->storage, variable->type);
    if (p->c->language.es && glsl_contents_of(variable->type).depth > 1)
        glsl_error(p->c, q->position, "outside a block, %s is nested too deeply to pass between stages",
                   glsl_spell(p, variable->type));
    variable->fetched = q->words & GLSL_QUALIFIER(INOUT);
    if (glsl_layout_has(&q->layout, GLSL_SLOT_NONCOHERENT) ? !variable->fetched
                                                           : variable->fetched && !glsl_has(p->c, GLSL_COHERENT_FETCH))
        glsl_error(p->c, q->position,
                   variable->fetched ? "this `inout` variable must be `noncoherent`"
                                     : "only an `inout` variable can be `noncoherent`");
    if (q->layout.set & (GLSL_SLOT(COMPONENT) | GLSL_SLOT(INDEX)) && variable->qualifiers.location == IR_UNSET)
        glsl_error(p->c, q->position, "a component or index needs a location");
    if (in_stages(p, GLSL_STAGE(TASK)) || (in_stages(p, GLSL_STAGE(MESH)) && variable->storage == GLSL_STORAGE_INPUT))
        glsl_error(p->c, q->position, "task data passes only in a `taskNV` block or a `taskPayloadSharedEXT` variable");
    if (variable->storage == GLSL_STORAGE_OUTPUT)
        glsl_apply_output_defaults(p, q, &variable->qualifiers);
}

static void qualify_private(glsl_parser *p, const glsl_qualifier *q, const glsl_variable *variable) {
    glsl_qualifier_set more = glsl_handle_qualifiers(p, q, variable->type);
    glsl_allow_only(p, q, ANY_VARIABLE_WORDS | more.words, more.slots, "this variable");
}

void glsl_qualify_variable(glsl_parser *p, const glsl_qualifier *q, glsl_variable *variable) {
    if (q->words)
        variable->qualifiers = glsl_resolve_qualifier(q);
    variable->qualifiers.precision = glsl_resolve_precision(p, q, variable->type);
    variable->read_only |=
        q->words & GLSL_QUALIFIER(CONST) || (variable->storage == GLSL_STORAGE_PAYLOAD && p->c->stage == IR_STAGE_MESH);
    if (variable->storage != GLSL_STORAGE_UNIFORM &&
        glsl_contains(variable->type, glsl_uniform_only_kinds(&p->c->language)))
        glsl_error(p->c, variable->position, "%s must be a uniform or a parameter", glsl_spell(p, variable->type));
    if (variable->storage == GLSL_STORAGE_BUFFER)
        glsl_error(p->c, variable->position, "a buffer variable must be in a block");

    if (variable->storage == GLSL_STORAGE_UNIFORM)
        qualify_uniform(p, q, variable);
    else if (variable->storage == GLSL_STORAGE_INPUT || variable->storage == GLSL_STORAGE_OUTPUT)
        qualify_varying(p, q, variable);
    else
        qualify_private(p, q, variable);
}
