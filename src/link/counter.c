/* Atomic counters. To the code, each buffer of them is one more storage block. */
#include "link/linker.h"

static uint32_t find_buffer(link_linker *linker, uint32_t binding) {
    link_resources *buffers = &linker->program->resources[LINK_ATOMIC_BUFFER];
    for (uint32_t i = 0; i < buffers->count; i++) {
        if (buffers->items[i].binding == binding)
            return i;
    }
    if (binding >= LINK_MAX_COUNTER_BUFFERS)
        link_fail(linker, "there are %d atomic counter bindings, so none is number %u", LINK_MAX_COUNTER_BUFFERS,
                  binding);
    link_add_resource(linker, LINK_ATOMIC_BUFFER, "")->binding = binding;
    return buffers->count - 1;
}

static uint32_t end_of(const link_resource *counter) {
    return (uint32_t)counter->offset + 4 * counter->array_size;
}

static void add_to_buffer(link_linker *linker, link_resource *counter) {
    link_resources *all = linker->program->resources;
    counter->buffer = (int32_t)find_buffer(linker, counter->binding);
    link_resource *buffer = &all[LINK_ATOMIC_BUFFER].items[counter->buffer];
    buffer->stages |= counter->stages;
    buffer->size_bytes = UTIL_MAX(buffer->size_bytes, end_of(counter));
    if (buffer->size_bytes > 4 * LINK_MAX_COUNTERS)
        link_fail(linker, "`%s` lies past the %d counters that a buffer holds", counter->name, LINK_MAX_COUNTERS);
    for (const link_resource *other = all[LINK_UNIFORM].items; other < counter; other++) {
        if (other->buffer == counter->buffer && (uint32_t)other->offset < end_of(counter) &&
            (uint32_t)counter->offset < end_of(other))
            link_fail(linker, "the atomic counters `%s` and `%s` overlap", other->name, counter->name);
    }
}

static void number_in_stage(link_linker *linker, link_unit *unit) {
    link_block *table = unit->linked->storage_blocks;
    LINK_FOR_EACH_VARIABLE(variable, unit, IR_MODE_UNIFORM) {
        if (!variable->used || !link_is_counter(variable->declared))
            continue;
        uint32_t buffer = find_buffer(linker, (uint32_t)UTIL_MAX(variable->declared->qualifiers.binding, 0)), index = 0;
        while (index < unit->counter_buffer_count && table[index].resource != buffer)
            index++;
        if (index == unit->counter_buffer_count)
            table[unit->counter_buffer_count++] = (link_block){LINK_ATOMIC_BUFFER, buffer};
        variable->bindings.index = index;
    }
}

void link_place_counters(link_linker *linker) {
    link_resources *uniforms = &linker->program->resources[LINK_UNIFORM];
    for (uint32_t i = 0; i < uniforms->count; i++) {
        if (uniforms->items[i].type->kind == IR_KIND_ATOMIC_COUNTER)
            add_to_buffer(linker, &uniforms->items[i]);
    }
    LINK_FOR_EACH_UNIT(unit, linker) {
        number_in_stage(linker, unit);
    }
}
