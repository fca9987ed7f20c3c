/* Matches uniform and storage blocks between stages, lists them and their members, and numbers them in each stage. */
#include "link/linker.h"

/* One block, or one array of blocks, as all the stages declare it. */
typedef struct {
    const ir_variable *declared;
    link_variable *views[IR_STAGE_COUNT];
    int32_t binding;
    uint32_t stages;
    link_block first;
} block;

typedef UTIL_VECTOR(block) block_list;

static bool have_one_layout(const ir_variable *a, const ir_variable *b) {
    if (a->layout != b->layout || a->packed != b->packed || !ir_data_type_equal(a->type, b->type))
        return false;
    const ir_data_type *x = ir_data_type_innermost(a->type), *y = ir_data_type_innermost(b->type);
    for (uint32_t i = 0; i < x->length; i++) {
        const ir_qualifiers *p = &x->members[i].qualifiers, *q = &y->members[i].qualifiers;
        const ir_data_type *member = ir_data_type_innermost(x->members[i].type);
        bool order_matters = member->columns > 1 || member->kind == IR_KIND_STRUCT;
        if ((order_matters && p->row_major != q->row_major) || p->offset != q->offset || p->align != q->align ||
            p->memory != q->memory)
            return false;
    }
    return true;
}

static void gather(link_linker *linker, link_unit *unit, ir_mode mode, block_list *blocks) {
    LINK_FOR_EACH_VARIABLE(variable, unit, mode) {
        const ir_variable *declared = variable->declared;
        const char *name = link_variable_name(declared);
        uint32_t i = 0;
        while (i < blocks->count && strcmp(link_variable_name(blocks->items[i].declared), name) != 0)
            i++;
        if (i == blocks->count)
            *UTIL_PUSH(linker->scratch, blocks) = (block){declared, .binding = declared->qualifiers.binding};
        block *merged = &blocks->items[i];
        int32_t binding = declared->qualifiers.binding;
        if (!have_one_layout(merged->declared, declared))
            link_fail(linker, "block `%s` is declared differently in two stages", name);
        if (!*declared->name != !*merged->declared->name)
            link_fail(linker, "block `%s` has an instance name in only one of two stages", name);
        if (binding >= 0 && merged->binding >= 0 && binding != merged->binding)
            link_fail(linker, "block `%s` has different bindings in two stages", name);
        merged->binding = UTIL_MAX(merged->binding, binding);
        merged->views[unit->stage] = variable;
        merged->stages |= (uint32_t)variable->used << unit->stage;
    }
}

static void list_member(link_walk *walk, const link_leaf *leaf) {
    const block *of = walk->data;
    link_linker *linker = walk->linker;
    link_interface interface = of->declared->mode == IR_MODE_STORAGE_BLOCK ? LINK_BUFFER_VARIABLE : LINK_UNIFORM;
    link_resource *resource = link_add_leaf(linker, interface, leaf);
    bool is_matrix = leaf->type->columns > 1;
    resource->stages = of->stages;
    resource->bindable = of->declared->bindable;
    resource->buffer = (int32_t)of->first.resource;
    resource->offset = (int32_t)leaf->offset;
    resource->array_stride = (int32_t)leaf->array_stride;
    resource->matrix_stride =
        is_matrix ? (int32_t)ir_layout_matrix_stride(leaf->type, walk->layout, leaf->row_major) : 0;
    resource->row_major = is_matrix && leaf->row_major;
    resource->top_level_size = leaf->top_level_size;
    resource->top_level_stride = leaf->top_level_stride;
}

/* GL 4.6 §7.3.1.1: an unsized last member counts as having one element. */
static uint32_t minimum_size(const ir_variable *declared) {
    const ir_data_type *type = ir_data_type_innermost(declared->type);
    uint32_t size = ir_layout_size(type, declared->layout, false), last = type->length - 1;
    const ir_data_type *tail = type->members[last].type;
    if (tail->kind == IR_KIND_ARRAY && tail->length == 0)
        size = ir_layout_member_offset(type, last, declared->layout, false) +
               ir_layout_array_stride(tail, declared->layout, type->members[last].qualifiers.row_major);
    return util_align_up(size, 16);
}

static void list_elements(link_linker *linker, const block *b, const char *name, const ir_data_type *type) {
    if (type->kind == IR_KIND_ARRAY) {
        for (uint32_t i = 0; i < type->length; i++)
            list_elements(linker, b, util_arena_format(linker->scratch, "%s[%u]", name, i), type->element);
        return;
    }
    uint32_t element = linker->program->resources[b->first.interface].count - b->first.resource;
    link_resource *resource = link_add_resource(linker, b->first.interface, name);
    resource->buffer = (int32_t)b->first.resource; /* where its members say that they are */
    resource->binding = b->binding >= 0 ? (uint32_t)b->binding + element : 0;
    resource->size_bytes = minimum_size(b->declared);
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        const link_variable *view = b->views[stage];
        if (view && element >= view->bindings.first && element < view->bindings.end)
            resource->stages |= 1u << stage;
    }
}

/* The members of a block with no instance name are in the same scope as every other uniform of the program. */
static void check_member_names(link_linker *linker, const block *b) {
    const ir_data_type *type = b->declared->type;
    if (*b->declared->name || type->kind != IR_KIND_BLOCK)
        return;
    link_interface interface = b->declared->mode == IR_MODE_STORAGE_BLOCK ? LINK_BUFFER_VARIABLE : LINK_UNIFORM;
    for (uint32_t i = 0, element; i < type->length; i++) {
        const char *name = type->members[i].name;
        if (link_find_resource(&linker->program->resources[interface], name, &element) != LINK_NO_RESOURCE)
            link_fail(linker, "`%s` is in block `%s` in one stage, and elsewhere in another", name, type->name);
    }
}

static void list_block(link_linker *linker, block *b) {
    const ir_variable *declared = b->declared;
    const char *name = link_variable_name(declared);
    bool is_storage = declared->mode == IR_MODE_STORAGE_BLOCK;
    uint32_t limit = is_storage           ? LINK_MAX_STORAGE_BLOCK_BYTES
                     : declared->bindable ? LINK_MAX_BINDABLE_BYTES
                                          : LINK_MAX_UNIFORM_BLOCK_BYTES;
    if (minimum_size(declared) > limit)
        link_fail(linker, "`%s` takes %u bytes; the limit is %u", name, minimum_size(declared), limit);
    check_member_names(linker, b);
    b->first.interface = is_storage           ? LINK_STORAGE_BLOCK
                         : declared->bindable ? LINK_BINDABLE_BLOCK
                                              : LINK_UNIFORM_BLOCK;
    b->first.resource = linker->program->resources[b->first.interface].count;
    list_elements(linker, b, name, declared->type);
    link_walk walk = {linker, declared->layout, is_storage, IR_UNSET, list_member, b};
    bool is_qualified = *declared->name && !declared->bindable;
    link_walk_type(&walk, is_qualified ? name : "", ir_data_type_innermost(declared->type), &declared->qualifiers);
}

/* GL 4.6 §7.6: only a packed block may vanish when nothing uses it. */
static bool is_active(const block *b) {
    return b->stages || !(b->declared->packed || b->declared->bindable);
}

static void number_in_stage(link_linker *linker, link_unit *unit, ir_mode mode, const block_list *blocks) {
    bool is_storage = mode == IR_MODE_STORAGE_BLOCK;
    link_block *table = is_storage ? unit->linked->storage_blocks : unit->linked->uniform_blocks;
    uint32_t limit = is_storage ? LINK_MAX_BUFFER_BLOCKS : IR_MAX_UNIFORM_BLOCKS;
    uint32_t first = is_storage ? unit->counter_buffer_count : 0, count = 0;
    for (uint32_t i = 0; i < blocks->count; i++) {
        const block *b = &blocks->items[i];
        link_variable *variable = b->views[unit->stage];
        if (!variable)
            continue;
        variable->bindings.index = first + count;
        for (uint32_t element = variable->bindings.first; element < variable->bindings.end; element++) {
            if (count == limit)
                link_fail(linker, "the %s shader uses more than %u %s blocks", ir_stage_name(unit->stage), limit,
                          is_storage ? "storage" : "uniform");
            table[first + count++] = (link_block){b->first.interface, b->first.resource + element};
        }
    }
}

static void place_blocks(link_linker *linker, ir_mode mode) {
    block_list blocks = {0};
    LINK_FOR_EACH_UNIT(unit, linker) {
        gather(linker, unit, mode, &blocks);
    }
    for (uint32_t i = 0; i < blocks.count; i++) {
        if (is_active(&blocks.items[i]))
            list_block(linker, &blocks.items[i]);
    }
    LINK_FOR_EACH_UNIT(unit, linker) {
        number_in_stage(linker, unit, mode, &blocks);
    }
}

void link_place_blocks(link_linker *linker) {
    place_blocks(linker, IR_MODE_UNIFORM_BLOCK);
    place_blocks(linker, IR_MODE_STORAGE_BLOCK);
}
