#include "engine/decoding.h"

#include "engine/queue.h"
#include "engine/texels.h"
#include "format/compression.h"
#include "kernel/texture.h"

enum {
    BUDGET_BYTES = 64 << 20,
    /* A copy that has not been used for so long may make way. Any sooner, and a scene that is over the budget would
     * decode its textures again in every frame. */
    STALE_NS = 1000000000,
    SMALL_TEXELS = 1 << 14, /* take less time to decode than a second kernel does to compile */
    CALLED_PIXEL_COST = 4,  /* in decoded texels, where a kernel cannot decode the format itself */
    LARGE_WRITE_SHARE = 8,  /* a write of more than one part in so many drops the copy */
};

static struct {
    pthread_mutex_t lock;
    TAILQ_HEAD(, engine_decoding) by_use; /* those with a copy that counts against the budget, least recent first */
    size_t size_bytes;
} copies = {PTHREAD_MUTEX_INITIALIZER, TAILQ_HEAD_INITIALIZER(copies.by_use)};

static void lock(void) {
    pthread_mutex_lock(&copies.lock);
}

static void unlock(void) {
    pthread_mutex_unlock(&copies.lock);
}

__attribute__((constructor)) static void watch_for_fork(void) {
    pthread_atfork(lock, unlock, unlock);
}

static uint64_t box_texels(engine_box box) {
    return (uint64_t)box.width * box.height * box.slices;
}

static engine_box whole_level(const engine_image *image, uint32_t index) {
    const engine_level *level = engine_image_level(image, index);
    return (engine_box){.width = level->width, .height = level->height, .slices = level->slices};
}

static uint64_t count_texels(const engine_image *image) {
    uint64_t texels = 0;
    for (uint32_t level = 0; level < engine_image_describe(image)->levels; level++)
        texels += box_texels(whole_level(image, level));
    return texels;
}

/* Programs count on the formats that desktop GPUs sample to save memory. Drivers decode the others at upload. */
static bool is_budgeted(const format_layout *blocks) {
    return blocks->compression < FORMAT_COMPRESSION_ETC2;
}

static void drop_locked(engine_decoding *decoding) {
    if (decoding->copy && is_budgeted(&decoding->blocks)) {
        TAILQ_REMOVE(&copies.by_use, decoding, by_use);
        copies.size_bytes -= engine_image_resource(decoding->copy)->size_bytes;
    }
    engine_image_unref(decoding->copy);
    *decoding = (engine_decoding){0};
}

void engine_drop_decoded_copy(engine_image *image) {
    lock();
    drop_locked(engine_image_decoding(image));
    unlock();
}

static bool make_room(uint64_t size_bytes, uint64_t now_ns) {
    while (size_bytes <= BUDGET_BYTES && copies.size_bytes + size_bytes > BUDGET_BYTES &&
           TAILQ_FIRST(&copies.by_use)->last_use_ns + STALE_NS < now_ns)
        drop_locked(TAILQ_FIRST(&copies.by_use));
    return copies.size_bytes + size_bytes <= BUDGET_BYTES;
}

/* Renting against buying: decode once sampling the blocks has cost about as much. */
static bool is_worth_decoding(engine_image *image, const format_layout *blocks, uint64_t pixels) {
    engine_decoding *decoding = engine_image_decoding(image);
    uint64_t texels = count_texels(image);
    uint64_t cost =
        kernel_decodes_inline(blocks) ? decoding->pixels_drawn : (decoding->pixels_drawn + pixels) * CALLED_PIXEL_COST;
    decoding->pixels_drawn += pixels;
    if (!pixels || (texels > SMALL_TEXELS && cost < texels))
        return false;
    return !is_budgeted(blocks) || make_room(texels * format_decoded_layout(blocks).size_bytes, engine_time_ns());
}

static void decode(engine_queue *queue, engine_image *copy, engine_surface blocks, engine_box box) {
    engine_surface texels = {copy, format_decoded_layout(&blocks.layout), blocks.level, blocks.first_slice};
    engine_convert_image(queue, &texels, &blocks, box);
}

static engine_image *create_copy(engine_queue *queue, engine_image *image, const format_layout *blocks) {
    engine_image_desc desc = *engine_image_describe(image);
    desc.layout = format_decoded_layout(blocks);
    engine_image *copy = engine_image_create(&desc);
    for (uint32_t level = 0; copy && level < desc.levels; level++)
        decode(queue, copy, (engine_surface){image, *blocks, level}, whole_level(image, level));
    return copy;
}

/* Another context may have been quicker. */
static void offer_copy(engine_decoding *decoding, engine_image *copy, const format_layout *blocks) {
    if (decoding->copy)
        return;
    *decoding = (engine_decoding){engine_image_ref(copy), *blocks, .last_use_ns = engine_time_ns()};
    if (is_budgeted(blocks)) {
        TAILQ_INSERT_TAIL(&copies.by_use, decoding, by_use);
        copies.size_bytes += engine_image_resource(copy)->size_bytes;
    }
}

static void note_use(engine_decoding *decoding) {
    decoding->last_use_ns = engine_time_ns();
    TAILQ_REMOVE(&copies.by_use, decoding, by_use);
    TAILQ_INSERT_TAIL(&copies.by_use, decoding, by_use);
}

/* Tasks are queued without the lock, since that may free others, and their images with them. */
engine_image *engine_find_decoded_copy(engine_queue *queue, engine_image *image, const format_layout *layout,
                                       uint64_t pixels) {
    engine_decoding *decoding = engine_image_decoding(image);
    format_layout blocks = format_without_srgb(layout);
    lock();
    engine_image *copy =
        decoding->copy && format_equal(&decoding->blocks, &blocks) ? engine_image_ref(decoding->copy) : NULL;
    if (copy && pixels && is_budgeted(&blocks))
        note_use(decoding);
    bool decodes = !decoding->copy && is_worth_decoding(image, &blocks, pixels);
    unlock();
    if (decodes && (copy = create_copy(queue, image, &blocks))) {
        lock();
        offer_copy(decoding, copy, &blocks);
        unlock();
    }
    return copy;
}

void engine_update_decoded_copy(engine_queue *queue, const engine_surface *written, engine_box box) {
    if (!written->layout.compression)
        return;
    engine_decoding *decoding = engine_image_decoding(written->image);
    engine_surface blocks = *written;
    lock();
    if (box_texels(box) > count_texels(written->image) / LARGE_WRITE_SHARE)
        drop_locked(decoding);
    engine_image *copy = decoding->copy ? engine_image_ref(decoding->copy) : NULL;
    blocks.layout = decoding->blocks;
    unlock();
    if (copy)
        decode(queue, copy, blocks, box);
    engine_image_unref(copy);
}
