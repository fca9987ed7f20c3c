#include "engine/arrays.h"

enum { UPLOAD_BYTES = 96 << 10 };

/* A stretch of the caller's memory, or of a buffer. Interleaved arrays share one. */
typedef struct {
    uintptr_t begin, end;
    size_t offset_bytes; /* of its copy */
} stretch;

typedef struct {
    stretch stretches[IR_MAX_ATTRIBUTES + 1];
    uint32_t count;
} stretch_list;

static stretch *add_stretch(stretch_list *list, uintptr_t begin, size_t size) {
    stretch *s = list->stretches;
    while (s < list->stretches + list->count && (begin > s->end || begin + size < s->begin))
        s++;
    if (s == list->stretches + list->count)
        list->stretches[list->count++] = (stretch){begin, begin + size};
    s->begin = UTIL_MIN(s->begin, begin);
    s->end = UTIL_MAX(s->end, begin + size);
    return s;
}

/* Small copies share a storage, which is used again from its start once no task holds it. */
static bool make_room(engine_queue *queue, size_t size) {
    engine_storage *old = queue->uploads;
    if (old && old->resource.size_bytes == UPLOAD_BYTES && old->resource.references == 1)
        queue->upload_bytes = 0;
    if (old && size <= old->resource.size_bytes - queue->upload_bytes)
        return true;
    if (old)
        engine_resource_unref(&old->resource);
    queue->uploads = engine_storage_create(UTIL_MAX(size, UPLOAD_BYTES));
    queue->upload_bytes = 0;
    return queue->uploads;
}

static bool copy_stretches(engine_queue *queue, stretch_list *list) {
    size_t size = 0;
    for (const stretch *s = list->stretches; s < list->stretches + list->count; s++)
        size += util_align_up(s->end - s->begin, 16);
    if (!make_room(queue, size))
        return false;
    for (stretch *s = list->stretches; s < list->stretches + list->count; s++) {
        s->offset_bytes = queue->upload_bytes;
        memcpy(queue->uploads->bytes + s->offset_bytes, (const void *)s->begin, s->end - s->begin);
        util_prefetch_to_write(
            (const void *)((uintptr_t)queue->uploads->bytes + s->offset_bytes + ENGINE_PREFETCH_BYTES / 2));
        queue->upload_bytes += util_align_up(s->end - s->begin, 16);
    }
    return true;
}

typedef struct {
    uint32_t first, count;
} element_range;

/* A vertex below zero is left out, and so reads as zeros. */
static element_range find_vertices(const engine_array_request *request, const engine_elements *elements) {
    uint32_t lowest, highest;
    engine_find_index_range(elements, &lowest, &highest);
    int64_t first = UTIL_MAX((int64_t)lowest + (int32_t)request->first_vertex, 0);
    int64_t last = UTIL_MIN((int64_t)highest + (int32_t)request->first_vertex, UINT32_MAX - 1);
    return first <= last ? (element_range){first, last - first + 1} : (element_range){0};
}

static element_range find_elements(const engine_array_request *request, const engine_attribute *attribute,
                                   element_range vertices) {
    if (!attribute->stride_bytes)
        return (element_range){0, 1};
    if (attribute->divisor)
        return (element_range){request->base_instance, util_div_up(request->instance_count, attribute->divisor)};
    return vertices;
}

/* The elements that a draw reads of one array. */
typedef struct {
    element_range range;
    uintptr_t begin;
    size_t size_bytes;
} array_part;

static array_part find_part(const engine_attribute *attribute, element_range range) {
    if (!range.count || !(attribute->pointer || attribute->buffer))
        return (array_part){0};
    return (array_part){range, (uintptr_t)attribute->pointer + (size_t)range.first * attribute->stride_bytes,
                        (size_t)(range.count - 1) * attribute->stride_bytes + attribute->layout.size_bytes};
}

/* Turns the part's offset into an address. Returns false if the draw is to read the buffer itself. */
static bool locate_in_stream(engine_queue *queue, engine_buffer *buffer, array_part *part) {
    size_t size = engine_buffer_size(buffer);
    bool is_inside = part->begin <= size && part->size_bytes <= size - part->begin;
    const uint8_t *bytes = engine_buffer_bytes_to_copy(queue, buffer, is_inside ? part->size_bytes : UINT32_MAX);
    part->begin += (uintptr_t)bytes;
    return bytes;
}

static bool copies_indices(engine_queue *queue, const engine_array_request *request, const engine_elements *elements) {
    size_t size = (size_t)elements->count * elements->index_bytes;
    return size && (!request->index_buffer || engine_buffer_bytes_to_copy(queue, request->index_buffer, size));
}

bool engine_copy_arrays(engine_queue *queue, const engine_array_request *request, engine_elements *elements,
                        engine_copied_arrays *copies) {
    element_range vertices = {0};
    stretch_list list;
    list.count = 0;
    const stretch *homes[IR_MAX_ATTRIBUTES];
    uintptr_t begins[IR_MAX_ATTRIBUTES];
    UTIL_FOR_EACH_BIT(i, request->client | request->streamed) {
        const engine_attribute *attribute = &request->attributes[i];
        if (!vertices.count && attribute->stride_bytes && !attribute->divisor)
            vertices = find_vertices(request, elements);
        array_part part = find_part(attribute, find_elements(request, attribute, vertices));
        if (attribute->buffer && !locate_in_stream(queue, attribute->buffer, &part))
            continue;
        copies->attributes |= 1u << i;
        copies->arrays[i].first = part.range.first;
        copies->arrays[i].count = part.range.count;
        begins[i] = part.begin;
        homes[i] = part.size_bytes ? add_stretch(&list, part.begin, part.size_bytes) : NULL;
    }
    uintptr_t indices = (uintptr_t)elements->indices;
    copies->has_indices = copies_indices(queue, request, elements);
    const stretch *index_home =
        copies->has_indices ? add_stretch(&list, indices, (size_t)elements->count * elements->index_bytes) : NULL;
    if (!copies->attributes && !index_home)
        return true;
    if (!copy_stretches(queue, &list))
        return false;

    copies->storage = queue->uploads;
    UTIL_FOR_EACH_BIT(i, copies->attributes) {
        copies->arrays[i].offset_bytes = homes[i] ? homes[i]->offset_bytes + (begins[i] - homes[i]->begin) : 0;
    }
    if (index_home)
        elements->indices = copies->storage->bytes + index_home->offset_bytes + (indices - index_home->begin);
    return true;
}

static kernel_attribute bind_buffer_array(engine_binder *binder, const engine_attribute *attribute) {
    engine_buffer_range range =
        engine_trim_range((engine_buffer_range){attribute->buffer, (uintptr_t)attribute->pointer, SIZE_MAX});
    size_t count = range.size_bytes >= attribute->layout.size_bytes;
    if (count && attribute->stride_bytes)
        count += (range.size_bytes - attribute->layout.size_bytes) / attribute->stride_bytes;
    return (kernel_attribute){engine_bind_buffer(binder, range, ENGINE_READS), range.size_bytes, 0,
                              UTIL_MIN(count, UINT32_MAX)};
}

static kernel_attribute copied_array(const engine_copied_arrays *copies, uint32_t index) {
    size_t offset = copies->arrays[index].offset_bytes;
    return (kernel_attribute){copies->storage->bytes + offset, copies->storage->resource.size_bytes - offset,
                              copies->arrays[index].first, copies->arrays[index].count};
}

static kernel_attribute_rate rate_of(const engine_attribute *attribute) {
    if (!attribute->stride_bytes)
        return KERNEL_RATE_CONSTANT;
    if (!attribute->divisor)
        return KERNEL_RATE_VERTEX;
    return attribute->divisor == 1 ? KERNEL_RATE_INSTANCE : KERNEL_RATE_DIVIDED_INSTANCE;
}

const kernel_attribute *engine_bind_arrays(engine_binder *binder, const engine_attribute *attributes, uint32_t used,
                                           const engine_copied_arrays *copies, kernel_vertex_key *key) {
    kernel_attribute *arrays = engine_task_allocate(binder->memory, __builtin_popcount(used) * sizeof *arrays);
    uint32_t rank = 0;
    UTIL_FOR_EACH_BIT(i, arrays ? used : 0) {
        const engine_attribute *attribute = &attributes[i];
        kernel_attribute array =
            copies->attributes >> i & 1 ? copied_array(copies, i) : bind_buffer_array(binder, attribute);
        array.stride_bytes = attribute->stride_bytes;
        array.divisor = attribute->divisor;
        if (!array.count)
            array = (kernel_attribute){engine_zeros, .divisor = 1};

        kernel_attribute_key format = {attribute->layout, rate_of(attribute),
                                       array.zeros_offset > INT32_MAX - ENGINE_PADDING_BYTES};
        binder->key_has_changed |= memcmp(&format, &key->attributes[rank], sizeof format) != 0;
        key->attributes[rank] = format;
        arrays[rank++] = array;
    }
    key->attribute_count = rank;
    return arrays;
}
