/* The last task of a pass, which draws what its geometry tasks have binned. If they postponed some
 * (engine/postponed.h), it goes in rounds, each of which bins about a pass's budget of that and draws all that it can.
 */
#include "engine/pass.h"
#include "engine/postponed.h"
#include "engine/texels.h"
#include "engine/worker.h"
#include "util/profile.h"

enum { TILE_NS = 300, MOST_POSTPONED_IN_ROUND = 256 };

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

/* Counts them from `count` on, and lists them too unless `chunks` is NULL. */
static size_t list_chunks(const engine_chunk_link *first, const engine_chunk_link *end, raster_chunk **chunks,
                          size_t count) {
    for (const engine_chunk_link *link = first; link != end; link = link->next) {
        if (link->postponed)
            count = list_chunks(&link->postponed->undrawn, NULL, chunks, count);
        if (link->chunk && chunks)
            chunks[count] = link->chunk;
        count += link->chunk != NULL;
    }
    return count;
}

/* Gives `work`, which has none, a job for each tile that those chunks reach. */
static bool plan_tiles(engine_work *work, const engine_chunk_link *first, const engine_chunk_link *end) {
    engine_pass *pass = work->data;
    size_t count = list_chunks(first, end, NULL, 0);
    if (!count)
        return true;
    raster_chunk **chunks = engine_task_allocate_in_job(pass->tiles, count * sizeof(raster_chunk *));
    if (!chunks)
        return false;
    list_chunks(first, end, chunks, 0);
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
    _Atomic size_t undrawn_bytes;
    uint32_t job_count;
    engine_postponed *jobs[MOST_POSTPONED_IN_ROUND];
} tiles_round;

/* The first job is never left for the next round, since nothing after it can be drawn. */
static bool run_postponed_job(engine_worker *worker, void *data, uint32_t index) {
    tiles_round *r = data;
    if (index && r->undrawn_bytes >= r->pass->tiles->queue->pass_budget_bytes)
        return true;
    engine_postponed *geometry = r->jobs[index];
    engine_binner binner = {worker, r->pass->tiles, &r->pass->framebuffer, &geometry->undrawn, &geometry->memory};
    bool succeeded = geometry->bin(&binner, geometry);
    r->undrawn_bytes += geometry->memory.size_bytes;
    return succeeded;
}

static void choose_jobs(tiles_round *r, const engine_chunk_link *first) {
    uint32_t seen = 0;
    for (const engine_chunk_link *link = first; link && seen < MOST_POSTPONED_IN_ROUND; link = link->next) {
        if (!link->postponed)
            continue;
        seen++;
        r->undrawn_bytes += link->postponed->memory.size_bytes;
        if (!link->postponed->is_all_binned && !link->postponed->undrawn.chunk)
            r->jobs[r->job_count++] = link->postponed;
    }
}

/* NULL if there is none. */
static engine_chunk_link *first_not_all_binned(engine_chunk_link *link) {
    while (link && (!link->postponed || link->postponed->is_all_binned))
        link = link->next;
    return link;
}

static void drop_postponed_chunks(const engine_pass *pass, engine_chunk_link *first, const engine_chunk_link *end) {
    for (engine_chunk_link *link = first; link != end; link = link->next) {
        if (!link->postponed)
            continue;
        link->postponed->undrawn = (engine_chunk_link){0};
        engine_region_release(&link->postponed->memory, &pass->tiles->queue->blocks);
    }
}

/* Moves `*first` to where the next round begins, or to NULL. */
static bool draw_round(engine_pass *pass, engine_chunk_link **first) {
    tiles_round r = {pass};
    choose_jobs(&r, *first);
    engine_work binning = {run_postponed_job, &r, r.job_count, (uint64_t)r.job_count * ENGINE_WORTH_WAKING_NS};
    bool succeeded = engine_pool_run(&binning);

    engine_chunk_link *last = first_not_all_binned(*first), *end = last ? last->next : NULL;
    engine_work tiles = {run_tile_job, pass, .account = pass->tiles->work.account};
    succeeded = succeeded && plan_tiles(&tiles, *first, end) && engine_pool_run(&tiles);
    drop_plan(pass);
    drop_postponed_chunks(pass, *first, succeeded ? end : NULL);
    *first = last;
    return succeeded;
}

static bool start_tiles(engine_work *work) {
    engine_chunk_link *first = join_links(work->data);
    if (!first_not_all_binned(first))
        return plan_tiles(work, first, NULL);
    while (first) {
        if (!draw_round(work->data, &first))
            return false;
    }
    return true;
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
