#include "engine/pass.h"

#include "engine/texels.h"
#include "engine/worker.h"
#include "util/profile.h"

/* Guesses at costs, which only decide how work is grouped and when threads are woken. */
enum {
    PIECE_NS = 400,
    JOINING_PIECE_NS = 80,
    PRIMITIVE_NS = 10,
    SHORTEST_JOB_NS = 10000, /* small pieces are grouped up to this at first, and up to the next in a long pass */
    LONGEST_JOB_NS = 80000,
    GEOMETRY_NS_PER_THREAD = 160000, /* a geometry task is full at this, or at the next */
    JOBS_PER_THREAD = 16,
};

enum {
    MAX_FRESH_BYTES = 4 << 20,
    PATIENCE_NS = 1000000, /* how long a pass may be open before idle threads start on it */
    NS_BETWEEN_LOOKS = 150000,
    GEOMETRY_NS_BETWEEN_LOOKS = 6000,
};

typedef struct {
    engine_pass *pass;
    uint32_t job_count, job_limit;
    uint64_t job_ns, last_job_ns, total_ns; /* the first is what a job should come to */
    uint64_t binning_ns;                    /* of the pieces that leave something in the pass's memory */
    uint32_t turn_count;
    _Atomic uint32_t turn;
    engine_geometry_job *jobs[];
} geometry_work;

/* What another core recorded for the draws to come lies just ahead, but is reached by too many pointers for the
 * processor to see that. */
static void prefetch_records(const engine_piece *piece) {
    uintptr_t next = (uintptr_t)piece->next, end = UTIL_MIN(next, (uintptr_t)piece + 2 * (size_t)ENGINE_PREFETCH_BYTES);
    for (uintptr_t line = (uintptr_t)piece; line < end; line += 64)
        __builtin_prefetch((const void *)(line + 2 * (size_t)ENGINE_PREFETCH_BYTES));
}

static bool run_geometry_job(engine_worker *worker, void *data, uint32_t index) {
    geometry_work *work = data;
    engine_geometry_job *job = work->jobs[index];
    engine_binner binner = {worker, work->pass->tiles, &work->pass->framebuffer, &job->chunks};
    bool succeeded = true;
    for (engine_piece *piece = job->first; piece; piece = piece->next) {
        UTIL_CHARGE_TO(piece->draw->state->raster.tag, UTIL_PART_SET_UP);
        prefetch_records(piece);
        engine_piece_run run = {piece, piece->draw->state, worker, &binner, &work->turn};
        succeeded &= engine_run_piece(&run);
    }
    return engine_flush_binner(&binner) && succeeded;
}

static engine_pass *begin_pass(engine_queue *queue) {
    engine_task *tiles = engine_create_tiles_task(queue);
    if (!tiles)
        return NULL;
    engine_pass *pass = engine_task_data(tiles);
    pass->tiles = tiles;
    pass->job_link = &pass->first_job;
    queue->stale = UINT32_MAX;
    return queue->pass = pass;
}

static bool begin_geometry(engine_queue *queue, engine_pass *pass) {
    uint32_t job_limit = JOBS_PER_THREAD * queue->thread_count;
    pass->geometry =
        engine_task_create(queue, run_geometry_job, sizeof(geometry_work) + job_limit * sizeof(engine_geometry_job *));
    if (!pass->geometry)
        return false;
    geometry_work *work = engine_task_data(pass->geometry);
    work->pass = pass;
    work->job_limit = job_limit;
    queue->stale |= ENGINE_CHANGED_GEOMETRY_TASK;
    return true;
}

engine_pass *engine_pass_open(engine_queue *queue) {
    engine_pass *pass = queue->pass ? queue->pass : begin_pass(queue);
    return pass && (pass->geometry || begin_geometry(queue, pass)) ? pass : NULL;
}

static void attach(engine_pass *pass, raster_surface *surface, const engine_surface *attachment) {
    if (!attachment->image)
        return;
    const engine_level *level = engine_image_level(attachment->image, attachment->level);
    *surface = (raster_surface){
        .pixels = level->texels + attachment->first_slice * level->slice_bytes,
        .layout = attachment->layout,
        .width = level->width,
        .height = level->height,
        .row_bytes = level->row_bytes,
        .layer_bytes = level->slice_bytes,
        .sample_bytes = level->sample_bytes,
        .tile_states = level->tile_states + (size_t)attachment->first_slice * level->tile_rows * level->tile_columns,
        .compresses = engine_begin_compressing(attachment->image, attachment->level),
    };
    engine_task_use_image(pass->tiles, attachment->image, ENGINE_WRITES);
}

void engine_pass_attach(engine_pass *pass, const engine_framebuffer *framebuffer) {
    size_t fresh_bytes = pass->tiles->fresh_bytes;
    pass->has_framebuffer = true;
    memcpy(&pass->attachments, framebuffer, sizeof *framebuffer);
    pass->framebuffer.width = framebuffer->width;
    pass->framebuffer.height = framebuffer->height;
    pass->framebuffer.layers = UTIL_MAX(framebuffer->layers, 1);
    pass->framebuffer.samples = UTIL_MAX(framebuffer->samples, 1);
    for (uint32_t i = 0; i < IR_MAX_DRAW_BUFFERS; i++)
        attach(pass, &pass->framebuffer.color[i], &framebuffer->color[i]);
    attach(pass, &pass->framebuffer.depth, &framebuffer->depth);
    attach(pass, &pass->framebuffer.stencil, &framebuffer->stencil);
    pass->fresh_attachment_bytes = pass->tiles->fresh_bytes - fresh_bytes;
    pass->tiles->fresh_bytes = fresh_bytes;
}

void engine_pass_submit_geometry(engine_queue *queue) {
    engine_pass *pass = queue->pass;
    if (!pass || !pass->geometry)
        return;
    engine_task *task = pass->geometry;
    const geometry_work *work = engine_task_data(task);
    pass->geometry = NULL;
    task->starts_in_order = work->turn_count;
    uint64_t ticket = engine_queue_push(task, work->job_count, work->total_ns);
    pass->tiles->work.after.last = UTIL_MAX(pass->tiles->work.after.last, ticket);
}

void engine_pass_end(engine_queue *queue) {
    engine_pass *pass = queue->pass;
    if (!pass)
        return;
    engine_pass_submit_geometry(queue);
    queue->pass = NULL;
    pass->tiles->fresh_bytes += pass->fresh_attachment_bytes;
    uint64_t pixels = (uint64_t)pass->framebuffer.width * pass->framebuffer.height;
    engine_queue_push(pass->tiles, 0, pass->geometry_ns + pixels / 2);
}

/* Recording stays within two geometry tasks of the threads, so the pass's size is about known. It helps meanwhile. */
static void submit_full_geometry(engine_queue *queue) {
    uint64_t previous = queue->geometry_ticket;
    engine_pass_submit_geometry(queue);
    queue->geometry_ticket = queue->last_ticket;
    engine_queue_wait_for_ticket(queue, previous);
}

/* A program that makes a buffer or texture for each draw must not be able to pile them up. */
static bool holds_much_fresh_memory(const engine_task *task) {
    return task->fresh_bytes > (task->use_count > ENGINE_INLINE_USES ? MAX_FRESH_BYTES : 16 * (size_t)MAX_FRESH_BYTES);
}

static bool is_full(const engine_task *geometry, const geometry_work *work) {
    if (holds_much_fresh_memory(geometry))
        return true;
    return work->last_job_ns >= work->job_ns &&
           (work->job_count == work->job_limit ||
            work->binning_ns >= (uint64_t)GEOMETRY_NS_PER_THREAD * work->job_limit / JOBS_PER_THREAD);
}

/* When the application records slowly, the other threads may as well shade what there is so far, and in time draw it.
 */
static void feed_idle_threads(engine_queue *queue, engine_pass *pass) {
    if (pass->geometry_ns < pass->next_look_geometry_ns)
        return;
    pass->next_look_geometry_ns = pass->geometry_ns + GEOMETRY_NS_BETWEEN_LOOKS;
    uint64_t now = engine_time_ns();
    if (!pass->began_ns)
        pass->began_ns = pass->looked_ns = now;
    if (now - pass->looked_ns < NS_BETWEEN_LOOKS)
        return;
    pass->looked_ns = now;
    if (!engine_pool_is_idle())
        return;
    if (now - pass->began_ns >= PATIENCE_NS)
        engine_pass_end(queue);
    else
        engine_pass_submit_geometry(queue);
    engine_pool_wake();
}

static engine_geometry_job *job_with_room(engine_pass *pass, geometry_work *work) {
    if (work->job_count && work->last_job_ns < work->job_ns)
        return work->jobs[work->job_count - 1];
    engine_geometry_job *job = engine_task_allocate(pass->tiles, sizeof *job);
    if (!job)
        return NULL;
    *job = (engine_geometry_job){0};
    *pass->job_link = work->jobs[work->job_count++] = job;
    pass->job_link = &job->next;
    work->last_job_ns = 0;
    work->job_ns =
        UTIL_CLAMP(pass->geometry_ns / 2 / pass->tiles->queue->thread_count, SHORTEST_JOB_NS, LONGEST_JOB_NS);
    return job;
}

static void add_to_job(geometry_work *work, engine_geometry_job *job, engine_piece *piece, uint64_t cost_ns) {
    *(job->last ? &job->last->next : &job->first) = piece;
    job->last = piece;
    work->last_job_ns += cost_ns;
    work->total_ns += cost_ns;
    work->binning_ns += piece->draw->state->raster.pipeline ? cost_ns : 0;
    if (piece->draw->state->capture)
        piece->turn = work->turn_count++;
}

static uint64_t guess_cost_ns(const engine_piece *previous, const engine_piece *piece) {
    uint64_t primitives = (uint64_t)piece->primitive_count * piece->instance_count;
    bool joins =
        previous && engine_can_join(piece->draw, primitives) && engine_draws_are_alike(previous->draw, piece->draw);
    return (joins ? JOINING_PIECE_NS : PIECE_NS) + primitives * piece->amplification * PRIMITIVE_NS;
}

bool engine_pass_add_piece(engine_queue *queue, const engine_piece *piece) {
    engine_pass *pass = queue->pass;
    engine_piece *copy = engine_task_allocate(pass->tiles, sizeof *copy);
    geometry_work *work = engine_task_data(pass->geometry);
    engine_geometry_job *job = copy ? job_with_room(pass, work) : NULL;
    if (!job) {
        engine_pass_end(queue);
        return false;
    }
    *copy = *piece;
    copy->amplification = engine_amplification(queue, piece->draw->state);
    uint64_t cost_ns = guess_cost_ns(job->last, copy);
    add_to_job(work, job, copy, cost_ns);
    pass->geometry_ns += cost_ns;

    if (is_full(pass->geometry, work))
        submit_full_geometry(queue);
    size_t size = engine_task_size(pass->tiles) - pass->tiles->fresh_bytes;
    if (size > queue->pass_budget_bytes || holds_much_fresh_memory(pass->tiles))
        engine_pass_end(queue);
    else
        feed_idle_threads(queue, pass);
    return queue->pass && pass->geometry;
}

bool engine_pass_keep_in_order(engine_pass *pass) {
    geometry_work *work = engine_task_data(pass->geometry);
    if (work->job_count > 1 || work->last_job_ns >= work->job_ns)
        return false;
    work->job_limit = 1;
    work->job_ns = LONGEST_JOB_NS;
    return true;
}

bool engine_pass_has_open_pieces(const engine_pass *pass) {
    return ((const geometry_work *)pass->geometry->work.data)->job_count;
}

static bool conflicts_with(const engine_task *task, const engine_resource *resource, uint32_t access) {
    uint32_t existing = task ? engine_task_access(task, resource) : 0;
    return existing && engine_access_writes(existing | access);
}

engine_conflict engine_pass_conflict(const engine_queue *queue, const engine_resource *resource, uint32_t access) {
    if (!queue->pass)
        return ENGINE_NO_CONFLICT;
    if (conflicts_with(queue->pass->tiles, resource, access))
        return ENGINE_TILES_CONFLICT;
    return conflicts_with(queue->pass->geometry, resource, access) ? ENGINE_GEOMETRY_CONFLICT : ENGINE_NO_CONFLICT;
}

void engine_pass_resolve(engine_queue *queue, engine_conflict conflict) {
    if (conflict == ENGINE_TILES_CONFLICT)
        engine_pass_end(queue);
    else if (conflict == ENGINE_GEOMETRY_CONFLICT)
        engine_pass_submit_geometry(queue);
}
