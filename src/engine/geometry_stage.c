/* Runs the geometry shader on a piece's primitives, and joins what it emits into new ones (GL 4.6 §11.3). */
#include "engine/stages.h"
#include "kernel/geometry.h"

typedef struct {
    kernel_geometry_batch batch;
    uint32_t max_vertices, stream_count;
    engine_primitives streams[IR_MAX_STREAMS];
} emission;

static void carve_emission(engine_carver *carver, emission *e, uint32_t corner_count) {
    size_t room = (size_t)e->batch.invocation_count * e->max_vertices + ENGINE_PRIMITIVE_PADDING;
    e->batch.emitted = engine_carve(carver, room * sizeof(uint32_t));
    e->batch.emitted_counts = engine_carve(carver, (e->batch.invocation_count + KERNEL_LANES) * sizeof(uint32_t));
    for (engine_primitives *stream = e->streams; stream < e->streams + e->stream_count; stream++) {
        stream->corner_count = corner_count;
        for (uint32_t corner = 0; corner < corner_count; corner++)
            stream->corners[corner] = engine_carve(carver, room * sizeof(uint32_t));
        stream->flags = corner_count == 2 ? engine_carve(carver, room) : NULL;
    }
}

/* For a single vertex at most, as in culling, without a branch that could not be predicted. */
static void join_lone_points(const emission *e, engine_primitives *out) {
    uint32_t *restrict points = out->corners[0];
    uint32_t count = 0;
    for (uint32_t invocation = 0; invocation < e->batch.invocation_count; invocation++) {
        points[count] = e->batch.emitted[invocation] & KERNEL_EMITTED_VERTEX_MASK;
        count += e->batch.emitted_counts[invocation];
    }
    out->count = count;
}

static void join_points(const uint32_t *entries, uint32_t count, engine_primitives *streams) {
    for (uint32_t i = 0; i < count; i++) {
        engine_primitives *out = &streams[(entries[i] >> KERNEL_EMITTED_STREAM_SHIFT) % IR_MAX_STREAMS];
        out->corners[0][out->count++] = entries[i] & KERNEL_EMITTED_VERTEX_MASK;
    }
}

static void join_lines(const uint32_t *entries, uint32_t count, engine_primitives *out) {
    for (uint32_t i = 1; i < count; i++) {
        if (!(entries[i] & KERNEL_EMITTED_CONTINUES))
            continue;
        out->corners[0][out->count] = entries[i - 1] & KERNEL_EMITTED_VERTEX_MASK;
        out->corners[1][out->count] = entries[i] & KERNEL_EMITTED_VERTEX_MASK;
        out->flags[out->count++] = (entries[i - 1] & KERNEL_EMITTED_CONTINUES) != 0;
    }
}

/* Every other triangle swaps two corners to keep the winding: the two that do not provoke. */
static void join_triangles(const uint32_t *entries, uint32_t count, bool first_provokes, engine_primitives *out) {
    static const uint8_t orders[2][2][3] = {{{0, 1, 2}, {1, 0, 2}}, {{0, 1, 2}, {0, 2, 1}}};
    uint32_t in_strip = 0;
    for (uint32_t i = 0; i < count; i++) {
        in_strip = entries[i] & KERNEL_EMITTED_CONTINUES ? in_strip + 1 : 0;
        if (in_strip < 2)
            continue;
        const uint8_t *order = orders[first_provokes][in_strip % 2];
        uint32_t triangle = out->count++;
        for (uint32_t corner = 0; corner < 3; corner++)
            out->corners[corner][triangle] = entries[i - 2 + order[corner]] & KERNEL_EMITTED_VERTEX_MASK;
    }
}

static void join_primitives(emission *e, bool first_provokes) {
    uint32_t corner_count = e->streams[0].corner_count;
    if (corner_count == 1 && e->max_vertices == 1 && e->stream_count == 1) {
        join_lone_points(e, &e->streams[0]);
        return;
    }
    for (size_t invocation = 0; invocation < e->batch.invocation_count; invocation++) {
        const uint32_t *entries = e->batch.emitted + invocation * e->max_vertices;
        uint32_t count = e->batch.emitted_counts[invocation];
        if (corner_count == 1)
            join_points(entries, count, e->streams);
        else if (corner_count == 2)
            join_lines(entries, count, &e->streams[0]);
        else
            join_triangles(entries, count, first_provokes, &e->streams[0]);
    }
}

static bool run_batch(engine_piece_run *run, const engine_shaded *in, uint32_t first, uint32_t count) {
    const engine_stage_code *stage = run->state->pipeline->stages[IR_STAGE_GEOMETRY];
    uint32_t corner_count = kernel_topology_corners(stage->info.output_topology);
    engine_shaded out = {0};
    emission e = {
        .batch.resources = run->state->resources[IR_STAGE_GEOMETRY],
        .batch.records = in->vertices.records,
        .batch.primitive_ids = in->primitives.ids ? in->primitives.ids + first : NULL,
        .batch.invocation_count = count * UTIL_MAX(stage->info.invocations, 1),
        .batch.vertex_count = &out.vertex_count,
        .max_vertices = stage->info.max_vertices,
        .stream_count = stage->uses_streams && corner_count == 1 ? IR_MAX_STREAMS : 1,
    };
    for (uint32_t corner = 0; corner < KERNEL_MAX_GEOMETRY_CORNERS; corner++)
        e.batch.corners[corner] = in->primitives.corners[corner < in->primitives.corner_count ? corner : 0] + first;

    engine_carver carver = {0};
    carve_emission(&carver, &e, corner_count);
    carver = (engine_carver){engine_worker_area(run->worker, ENGINE_AREA_EMITTED_PRIMITIVES, carver.size)};
    uint32_t vertex_limit = e.batch.invocation_count * e.max_vertices;
    if (!carver.bytes ||
        !engine_make_room_for_vertices(run, IR_STAGE_GEOMETRY, ENGINE_AREA_EMITTED, vertex_limit, &out))
        return false;
    carve_emission(&carver, &e, corner_count);

    engine_run_stage(IR_STAGE_GEOMETRY, stage->code, &e.batch, &out.vertices);
    if (engine_is_abandoned(run))
        return false;
    join_primitives(&e, run->piece->draw->elements.first_vertex_provokes);
    engine_count(run, ENGINE_QUERY_GEOMETRY_INVOCATIONS, e.batch.invocation_count);
    for (uint32_t stream = 0; stream < e.stream_count; stream++)
        engine_count(run, ENGINE_QUERY_GEOMETRY_PRIMITIVES, e.streams[stream].count);
    engine_pad_primitives(&e.streams[0]);
    return engine_deliver(run, &out, e.streams, e.stream_count);
}

bool engine_run_geometry_stage(engine_piece_run *run, const engine_shaded *in) {
    uint32_t limit = engine_geometry_batch_limit(run->state);
    uint32_t first = 0;
    run->pending_batches++;
    for (; in->primitives.count - first > limit; first += limit)
        if (!run_batch(run, in, first, limit))
            return false;
    run->pending_batches--;
    return run_batch(run, in, first, in->primitives.count - first);
}
