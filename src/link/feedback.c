/* Decides what transform feedback captures: what the shader's xfb_ qualifiers say, or else the application's names. */
#include "link/linker.h"

enum { BUFFERS = ENGINE_MAX_FEEDBACK_BUFFERS, NO_STREAM = -1 };

typedef struct {
    link_leaf leaf;
    link_variable *variable;
} candidate;

typedef struct {
    link_linker *linker;
    link_unit *unit;
    link_variable *walked;
    UTIL_VECTOR(candidate) candidates;
    engine_feedback_layout *layout;
    uint32_t end_dwords[BUFFERS];
    int32_t streams[BUFFERS];
    bool has_64_bits[BUFFERS];
    ir_slot_set captured;
} feedback;

bool link_capture(engine_feedback_layout *layout, uint32_t buffer, uint32_t offset_dwords, const uint8_t *slots,
                  uint32_t count) {
    if (count > ENGINE_MAX_FEEDBACK_DWORDS - layout->count)
        return false;
    for (uint32_t i = 0; i < count; i++, layout->count++) {
        layout->captures[layout->count].slot = slots[i];
        layout->captures[layout->count].buffer = (uint8_t)buffer;
        layout->captures[layout->count].offset_dwords = (uint16_t)(offset_dwords + i);
    }
    return true;
}

static void add_candidate(link_walk *walk, const link_leaf *leaf) {
    feedback *state = walk->data;
    *UTIL_PUSH(walk->linker->scratch, &state->candidates) = (candidate){*leaf, state->walked};
}

static uint32_t stream_of(const link_leaf *leaf) {
    return (uint32_t)UTIL_MAX(leaf->qualifiers->stream, 0);
}

static void reach(feedback *state, uint32_t buffer, uint64_t end_dwords) {
    if (end_dwords > LINK_MAX_INTERLEAVED_COMPONENTS)
        link_fail(state->linker, "feedback buffer %u would take more than %d components for each vertex", buffer,
                  LINK_MAX_INTERLEAVED_COMPONENTS);
    state->end_dwords[buffer] = UTIL_MAX(state->end_dwords[buffer], (uint32_t)end_dwords);
}

static void check_room(feedback *state, const char *name, uint32_t buffer, uint32_t offset_dwords, uint32_t dwords) {
    const engine_feedback_layout *layout = state->layout;
    reach(state, buffer, (uint64_t)offset_dwords + dwords);
    for (uint32_t i = 0; i < layout->count; i++) {
        if (layout->captures[i].buffer == buffer && layout->captures[i].offset_dwords - offset_dwords < dwords)
            link_fail(state->linker, "`%s` overlaps another varying in feedback buffer %u", name, buffer);
    }
}

/* Captures `count` elements from `first` on, and describes them in `resource`. */
static void capture(feedback *state, const candidate *varying, link_resource *resource, uint32_t first, uint32_t buffer,
                    uint32_t offset_dwords) {
    link_linker *linker = state->linker;
    const link_leaf *leaf = &varying->leaf;
    uint32_t element_dwords = link_type_dwords(leaf->type), dwords = resource->array_size * element_dwords;
    check_room(state, resource->name, buffer, offset_dwords, dwords);
    if (state->streams[buffer] != NO_STREAM && state->streams[buffer] != (int32_t)stream_of(leaf))
        link_fail(linker, "feedback buffer %u would take varyings from two streams", buffer);
    state->streams[buffer] = (int32_t)stream_of(leaf);
    state->has_64_bits[buffer] |= ir_kind_is_64_bit(leaf->type->kind);

    link_keep_output(linker, state->unit, varying->variable);
    const uint8_t *slots = varying->variable->slots + leaf->offset / 4 + (size_t)first * element_dwords;
    for (uint32_t i = 0; i < dwords; i++) {
        if (ir_slot_set_has(&state->captured, slots[i]))
            link_fail(linker, "`%s` is captured twice", resource->name);
        ir_slot_set_add(&state->captured, slots[i]);
    }
    link_capture(state->layout, buffer, offset_dwords, slots, dwords);
    resource->buffer = (int32_t)buffer;
    resource->offset = (int32_t)offset_dwords * 4;
}

static const candidate *find_candidate(const feedback *state, const char *name, size_t length) {
    for (uint32_t i = 0; i < state->candidates.count; i++) {
        const candidate *varying = &state->candidates.items[i];
        if (strncmp(varying->leaf.name, name, length) == 0 && !varying->leaf.name[length])
            return varying;
    }
    return NULL;
}

static void capture_by_name(feedback *state, const char *name, uint32_t buffer) {
    link_linker *linker = state->linker;
    uint32_t element = 0;
    const candidate *varying = find_candidate(state, name, strlen(name));
    bool is_whole = varying != NULL;
    if (!is_whole)
        varying = find_candidate(state, name, link_split_subscript(name, &element));
    if (!varying || (!is_whole && (!varying->leaf.is_array || element >= varying->leaf.array_size)))
        link_fail(linker, "`%s` is to be captured, but the %s shader has no such output", name,
                  ir_stage_name(state->unit->stage));
    link_resource *resource = link_add_resource(linker, LINK_FEEDBACK_VARYING, name);
    resource->type = ir_data_type_copy(&linker->program->memory, varying->leaf.type);
    resource->array_size = is_whole ? varying->leaf.array_size : 1;
    if (linker->request->capture_separately &&
        resource->array_size * link_type_dwords(resource->type) > LINK_MAX_SEPARATE_COMPONENTS)
        link_fail(linker, "`%s` has more than the %d components that can be captured separately", name,
                  LINK_MAX_SEPARATE_COMPONENTS);
    capture(state, varying, resource, element, buffer, state->end_dwords[buffer]);
}

/* 1 to 4 for gl_SkipComponents1 to 4, and 0 for any other name. */
static uint32_t skipped_components(const char *name) {
    static const char prefix[] = "gl_SkipComponents";
    if (strncmp(name, prefix, sizeof prefix - 1) != 0)
        return 0;
    const char *count = name + sizeof prefix - 1;
    return count[0] >= '1' && count[0] <= '4' && !count[1] ? (uint32_t)(count[0] - '0') : 0;
}

static void capture_requested(feedback *state) {
    link_linker *linker = state->linker;
    const link_request *request = linker->request;
    uint32_t buffer = 0;
    for (uint32_t i = 0; i < request->captured.count; i++) {
        const char *name = request->captured.items[i].name;
        uint32_t skipped = skipped_components(name);
        bool ends_buffer = strcmp(name, "gl_NextBuffer") == 0;
        if (buffer == BUFFERS)
            link_fail(linker, "transform feedback would need more than %d buffers", BUFFERS);
        if (skipped || ends_buffer) {
            link_add_resource(linker, LINK_FEEDBACK_VARYING, name)->array_size = skipped;
            reach(state, buffer, state->end_dwords[buffer] + skipped);
        } else {
            capture_by_name(state, name, buffer);
        }
        buffer += ends_buffer || request->capture_separately;
    }
}

static uint32_t declared_buffer(feedback *state, const candidate *varying) {
    const ir_variable *variable = varying->variable->declared;
    int32_t own = varying->leaf.qualifiers->xfb_buffer;
    uint32_t buffer = (uint32_t)UTIL_MAX(own >= 0 ? own : variable->qualifiers.xfb_buffer, 0);
    /* GLSL 4.60 §4.4.2.1: each element of an array of blocks goes to the next buffer. */
    const ir_data_type *inner = ir_data_type_innermost(variable->type);
    if (inner->kind == IR_KIND_BLOCK)
        buffer += varying->leaf.offset / ir_layout_size(inner, IR_LAYOUT_TIGHT, false);
    if (buffer >= BUFFERS)
        link_fail(state->linker, "`%s` would be captured in buffer %u of %d", varying->leaf.name, buffer, BUFFERS);
    return buffer;
}

/* Of the block member or variable that gives the leaf's offset, or NULL if it is not captured. */
static const ir_qualifiers *offset_giver(const candidate *varying) {
    const ir_qualifiers *own = varying->leaf.qualifiers, *outer = &varying->variable->declared->qualifiers;
    return own->xfb_offset >= 0 ? own : outer->xfb_offset >= 0 ? outer : NULL;
}

/* The leaves of one variable or block member follow each other from its offset. */
static void capture_declared(feedback *state) {
    const ir_qualifiers *previous = NULL;
    const link_variable *previous_variable = NULL;
    uint32_t previous_buffer = 0, offset_dwords = 0;
    for (uint32_t i = 0; i < state->candidates.count; i++) {
        const candidate *varying = &state->candidates.items[i];
        const link_leaf *leaf = &varying->leaf;
        const ir_qualifiers *giver = offset_giver(varying);
        if (!giver)
            continue;
        uint32_t buffer = declared_buffer(state, varying);
        bool starts_member = giver == leaf->qualifiers && giver != previous;
        if (starts_member || varying->variable != previous_variable || buffer != previous_buffer)
            offset_dwords = (uint32_t)giver->xfb_offset / 4;
        if (ir_kind_is_64_bit(leaf->type->kind))
            offset_dwords = util_align_up(offset_dwords, 2);
        link_resource *resource = link_add_resource(state->linker, LINK_FEEDBACK_VARYING, leaf->name);
        resource->type = ir_data_type_copy(&state->linker->program->memory, leaf->type);
        resource->array_size = leaf->array_size;
        capture(state, varying, resource, 0, buffer, offset_dwords);
        offset_dwords += leaf->array_size * link_type_dwords(leaf->type);
        previous = giver;
        previous_variable = varying->variable;
        previous_buffer = buffer;
    }
}

static bool declares_capture(const feedback *state) {
    for (uint32_t i = 0; i < state->candidates.count; i++) {
        if (offset_giver(&state->candidates.items[i]))
            return true;
    }
    return false;
}

static uint32_t choose_stride(feedback *state, uint32_t buffer) {
    uint32_t needed = util_align_up(state->end_dwords[buffer], state->has_64_bits[buffer] ? 2 : 1);
    uint32_t given = state->unit->shader->xfb_strides[buffer];
    if (given && (given / 4 < needed || (state->has_64_bits[buffer] && given % 8)))
        link_fail(state->linker, "an xfb_stride of %u does not suit the %u bytes of feedback buffer %u", given,
                  4 * needed, buffer);
    reach(state, buffer, given / 4);
    return given ? given / 4 : needed;
}

static void finish_buffers(feedback *state) {
    link_program *program = state->linker->program;
    link_resources *varyings = &program->resources[LINK_FEEDBACK_VARYING];
    int32_t resource_of[BUFFERS];
    for (uint32_t buffer = 0; buffer < BUFFERS; buffer++) {
        resource_of[buffer] = (int32_t)program->resources[LINK_FEEDBACK_BUFFER].count;
        if (!state->end_dwords[buffer])
            continue;
        state->layout->stride_dwords[buffer] = (uint16_t)choose_stride(state, buffer);
        state->layout->stream[buffer] = (uint8_t)UTIL_MAX(state->streams[buffer], 0);
        link_resource *resource = link_add_resource(state->linker, LINK_FEEDBACK_BUFFER, "");
        resource->binding = buffer;
        resource->size_bytes = 4 * state->layout->stride_dwords[buffer];
    }
    for (uint32_t i = 0; i < varyings->count; i++) {
        if (varyings->items[i].buffer >= 0)
            varyings->items[i].buffer = resource_of[varyings->items[i].buffer];
    }
    program->feedback = state->layout;
}

static bool is_to_be_kept(const feedback *state, const candidate *varying) {
    const link_linker *linker = state->linker;
    const link_request *request = linker->request;
    for (uint32_t i = 0; i < request->kept.count; i++) {
        if (strcmp(request->kept.items[i].name, varying->leaf.name) == 0)
            return true;
    }
    /* With no reader and no list, capturing later is the only use that an output can have. */
    bool is_last = state->unit == &linker->units[linker->unit_count - 1];
    return is_last && !state->layout && varying->variable->used;
}

static void list_live_varyings(feedback *state) {
    link_linker *linker = state->linker;
    int32_t location = 0;
    for (uint32_t i = 0; i < state->candidates.count; i++) {
        const candidate *varying = &state->candidates.items[i];
        const link_leaf *leaf = &varying->leaf;
        if (is_to_be_kept(state, varying))
            link_keep_output(linker, state->unit, varying->variable);
        if (!varying->variable->slots)
            continue;
        link_resource *resource = link_add_leaf(linker, LINK_LIVE_VARYING, leaf);
        resource->slots = util_arena_copy(&linker->program->memory, varying->variable->slots + leaf->offset / 4,
                                          (size_t)leaf->array_size * link_type_dwords(leaf->type));
        resource->stream = (uint8_t)stream_of(leaf);
        resource->location = location; /* of the whole; an array's elements follow */
        location += 1 + (leaf->is_array ? (int32_t)leaf->array_size : 0);
    }
}

void link_place_feedback(link_linker *linker, link_unit *unit) {
    feedback state = {linker, unit, .streams = {NO_STREAM, NO_STREAM, NO_STREAM, NO_STREAM}};
    LINK_FOR_EACH_VARIABLE(output, unit, IR_MODE_OUTPUT) {
        state.walked = output;
        link_walk walk = {.linker = linker, .visit = add_candidate, .data = &state};
        link_walk_varying(&walk, output);
    }
    bool is_declared = declares_capture(&state);
    if (is_declared || linker->request->captured.count) {
        state.layout = UTIL_NEW(&linker->program->memory, engine_feedback_layout, 1);
        if (is_declared)
            capture_declared(&state);
        else
            capture_requested(&state);
        finish_buffers(&state);
    }
    list_live_varyings(&state);
}
