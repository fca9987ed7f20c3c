/* The last task of a pass, which draws what its geometry tasks have binned. If they postponed some patches
 * (engine/postponed.h), it first goes through those in rounds, each of which tessellates a few and draws all so far. */
#include "engine/pass.h"
#include "engine/postponed.h"
#include "engine/texels.h"
#include "engine/worker.h"
#include "util/profile.h"

enum { TILE_NS = 300, POSTPONED_PER_THREAD = 2 };

static bool run_tile_job(engine_worker *worker, void *data, uint32_t index) {
    const engine_pass *pass = data;
    raster_worker *raster = engine_worker_raster(worker);
    return raster && raster_render_tile(raster, pass->plan, index);
}

static void read_clear_value(raster_surface *surface, const engine_surface *attachment) {
    if (attachment->image)
        memcpy(surface->clear_words, engine_image_level(attachment->image, attachment->level)->clear_words,
               sizeof surface->clear_words);
}

static void read_clear_values(engine_pass *pass) {
    for (uint32_t i = 0; i < IR_MAX_DRAW_BUFFERS; i++)
        read_clear_value(&pass->framebuffer.color[i], &pass->attachments.color[i]);
    read_clear_value(&pass->framebuffer.depth, &pass->attachments.depth);
    read_clear_value(&pass->framebuffer.stencil, &pass->attachments.stencil);
}

/* Makes one list of those of the jobs. */
static engine_chunk_link *join_links(const engine_pass *pass) {
    engine_chunk_link *first = NULL, **end = &first;
    for (engine_geometry_job *job = pass->first_job; job; job = job->next) {
        for (*end = &job->chunks; *end; end = &(*end)->next)
            continue;
    }
    return first;
}

/* Counts them, and lists them too unless `chunks` is NULL. */
static size_t list_chunks(const engine_chunk_link *first, const engine_chunk_link *end, raster_chunk **chunks) {
    size_t count = 0;
    for (const engine_chunk_link *link = first; link != end; link = link->next) {
        if (link->chunk && chunks)
            chunks[count] = link->chunk;
        count += link->chunk != NULL;
    }
    return count;
}

/* Gives `work`, which has none, a job for each tile that those chunks reach. */
static bool plan_tiles(engine_work *work, const engine_chunk_link *first, const engine_chunk_link *end) {
    engine_pass *pass = work->data;
    size_t count = list_chunks(first, end, NULL);
    if (!count)
        return true;
    raster_chunk **chunks = engine_task_allocate_in_job(pass->tiles, count * sizeof(raster_chunk *));
    if (!chunks)
        return false;
    list_chunks(first, end, chunks);
    read_clear_values(pass);
    pass->plan = raster_plan_create(&pass->framebuffer, chunks, count);
    if (!pass->plan)
        return false;

    work->job_count = raster_plan_tile_count(pass->plan);
    void *shares = engine_task_allocate_in_job(pass->tiles, engine_shares_size(engine_thread_count()));
    if (!shares)
        return false;
    work->shares = engine_deal_shares(shares, engine_thread_count(), work->job_count);
    work->cost_ns = (uint64_t)work->job_count * TILE_NS + pass->geometry_ns;
    for (size_t i = 0; i < count && work->cost_ns < (uint64_t)ENGINE_WORTH_WAKING_NS * ENGINE_MAX_THREADS; i++)
        work->cost_ns += raster_chunk_pixels(chunks[i]);
    return true;
}

static void drop_plan(engine_pass *pass) {
    if (pass->plan)
        raster_plan_destroy(pass->plan);
    pass->plan = NULL;
}

typedef struct {
    engine_pass *pass;
    uint32_t count, limit;
    struct {
        engine_chunk_link *link;
        engine_region memory;
    } items[];
} tiles_round;

/* The chunks take the place of the patches in the list. */
static bool run_postponed_job(engine_worker *worker, void *data, uint32_t index) {
    tiles_round *r = data;
    engine_chunk_link *link = r->items[index].link, place = *link;
    link->postponed = NULL;
    engine_binner binner = {worker, r->pass->tiles, &r->pass->framebuffer, link, &r->items[index].memory};
    bool succeeded = engine_run_postponed(&binner, place.postponed);
    binner.last_link->next = place.next;
    return succeeded;
}

/* Draws from `*first` to the last of the next few postponed links, and moves it past that. */
static bool draw_round(tiles_round *r, engine_chunk_link **first) {
    engine_task *task = r->pass->tiles;
    engine_chunk_link *end = NULL;
    r->count = 0;
    for (engine_chunk_link *link = *first; link && r->count < r->limit; link = link->next) {
        if (link->postponed) {
            r->items[r->count].link = link;
            r->items[r->count++].memory = (engine_region){0};
            end = link->next;
        }
    }
    engine_work tessellation = {run_postponed_job, r, r->count, (uint64_t)r->count * ENGINE_WORTH_WAKING_NS};
    engine_work tiles = {run_tile_job, r->pass, .account = task->work.account};
    bool succeeded = engine_pool_run(&tessellation) && plan_tiles(&tiles, *first, end) && engine_pool_run(&tiles);
    drop_plan(r->pass);
    for (uint32_t i = 0; i < r->count; i++)
        engine_region_release(&r->items[i].memory, &task->queue->blocks);
    *first = end;
    return succeeded;
}

static bool has_postponed(const engine_chunk_link *link) {
    while (link && !link->postponed)
        link = link->next;
    return link;
}

static bool draw_rounds(engine_pass *pass, engine_chunk_link **first) {
    uint32_t limit = POSTPONED_PER_THREAD * pass->tiles->queue->thread_count;
    tiles_round *r = engine_task_allocate_in_job(pass->tiles, sizeof *r + limit * sizeof *r->items);
    if (!r)
        return false;
    *r = (tiles_round){pass, .limit = limit};
    while (has_postponed(*first)) {
        if (!draw_round(r, first))
            return false;
    }
    return true;
}

static bool start_tiles(engine_work *work) {
    engine_chunk_link *first = join_links(work->data);
    if (has_postponed(first) && !draw_rounds(work->data, &first))
        return false;
    return plan_tiles(work, first, NULL);
}

static void finish_tiles(engine_work *work) {
    engine_pass *pass = work->data;
    drop_plan(pass);
    for (const engine_counters *counters = pass->counters; counters; counters = counters->next)
        engine_counters_report(counters);
}

engine_task *engine_create_tiles_task(engine_queue *queue) {
    engine_task *task = engine_task_create(queue, run_tile_job, sizeof(engine_pass));
    if (!task)
        return NULL;
    task->work.start = start_tiles;
    task->work.account = queue->tag | UTIL_PART_TILES;
    task->work.finish = finish_tiles;
    return task;
}
