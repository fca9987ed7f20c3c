#include "engine/snapshot.h"

enum { BINDINGS = ENGINE_CHANGED_CONSTANTS | ENGINE_CHANGED_BLOCKS | ENGINE_CHANGED_TEXTURES };

static const kernel_resources no_resources;

/* One attempt at a snapshot. */
typedef struct {
    engine_snapshot *snapshot;
    const engine_state *state;
    const engine_draw_traits *traits;
    engine_pass *pass;
    engine_binder binder;
    uint32_t changes;
    bool needs_pipeline;
} update;

void engine_note_changes(engine_queue *queue, const engine_state *state, uint32_t changes) {
    engine_snapshot *snapshot = queue->snapshot;
    queue->stale |= changes;
    if (!(queue->stale & (ENGINE_CHANGED_SHADERS | ENGINE_CHANGED_ATTRIBUTES | ENGINE_CHANGED_BUFFER_STORAGE)))
        return;
    const ir_linked_shader *shader = state->stages[IR_STAGE_VERTEX].shader;
    if (queue->stale & ENGINE_CHANGED_SHADERS)
        snapshot->used_attributes = shader ? kernel_vertex_attributes(shader) : 0;
    snapshot->client_attributes = snapshot->streamed_attributes = 0;
    UTIL_FOR_EACH_BIT(i, snapshot->used_attributes) {
        if (!state->attributes[i].buffer)
            snapshot->client_attributes |= 1u << i;
        else if (engine_buffer_is_streamed(state->attributes[i].buffer))
            snapshot->streamed_attributes |= 1u << i;
    }
}

static uint32_t with_implied_changes(const engine_snapshot *snapshot, uint32_t changes) {
    if (changes & ENGINE_CHANGED_SHADERS)
        changes |= BINDINGS | ENGINE_CHANGED_ATTRIBUTES;
    if (changes & ENGINE_CHANGED_GEOMETRY_TASK)
        changes |= ENGINE_CHANGED_TEXTURES | ENGINE_CHANGED_FEEDBACK;
    if (changes & ENGINE_CHANGED_FEEDBACK) /* what was captured may be read through a binding that stayed */
        changes |= ENGINE_CHANGED_BUFFER_STORAGE;
    if (changes & ENGINE_CHANGED_BUFFER_STORAGE)
        changes |= ENGINE_CHANGED_ATTRIBUTES | ENGINE_CHANGED_BLOCKS;
    if (changes & ENGINE_CHANGED_BUFFER_STORAGE && snapshot->has_buffer_textures)
        changes |= ENGINE_CHANGED_TEXTURES;
    return changes | snapshot->fleeting;
}

static void *copy_into_pass(update *u, const void *bytes, size_t size) {
    void *copy = engine_task_allocate(u->pass->tiles, size);
    return copy ? memcpy(copy, bytes, size) : NULL;
}

/* Copies do not outlast their pass, and a new pass changes everything. */
static const void *share_or_copy(update *u, const void *previous, const void *bytes, size_t size) {
    return engine_copy_if_changed(u->pass->tiles, u->changes & ENGINE_CHANGED_PASS ? NULL : previous, bytes, size);
}

static void find_stages(update *u) {
    engine_snapshot *snapshot = u->snapshot;
    snapshot->traits.stages = 0;
    for (uint32_t stage = 0; stage <= IR_STAGE_FRAGMENT; stage++)
        if (u->state->stages[stage].shader && stage != IR_STAGE_TASK) /* which runs as a dispatch */
            snapshot->traits.stages |= 1u << stage;
    snapshot->state.raster.resources = &no_resources;
    memset(snapshot->state.resources, 0, sizeof snapshot->state.resources);
    memset(&snapshot->keys[IR_STAGE_FRAGMENT], 0, offsetof(kernel_shader_key, textures));
    u->needs_pipeline = true;
}

/* Returns whether the stage's key changed. */
static bool update_stage(update *u, ir_stage stage, engine_task *user, const kernel_resources **copy) {
    kernel_resources *resources = &u->snapshot->resources[stage];
    u->binder.user = user;
    u->binder.pixels = (uint64_t)u->state->framebuffer.width * u->state->framebuffer.height;
    u->binder.key_has_changed = false;
    engine_bind_stage(&u->binder, &u->state->stages[stage], u->changes, resources, &u->snapshot->keys[stage]);
    *copy = share_or_copy(u, *copy, resources, sizeof *resources);
    return u->binder.key_has_changed;
}

/* What follows a control shader may be put off until the tiles are drawn (engine/postponed.h). */
static bool update_geometry_stage(update *u, ir_stage stage) {
    bool may_wait = stage > IR_STAGE_TESS_CONTROL && u->snapshot->traits.stages >> IR_STAGE_TESS_CONTROL & 1;
    u->binder.later_user = may_wait ? u->pass->tiles : NULL;
    bool key_has_changed = update_stage(u, stage, u->pass->geometry, &u->snapshot->state.resources[stage]);
    u->binder.later_user = NULL;
    return key_has_changed;
}

static void update_stages(update *u) {
    engine_draw_state *state = &u->snapshot->state;
    if (u->changes & ENGINE_CHANGED_SHADERS)
        find_stages(u);
    UTIL_FOR_EACH_BIT(stage, u->snapshot->traits.stages) {
        if (stage == IR_STAGE_FRAGMENT)
            u->needs_pipeline |= update_stage(u, stage, u->pass->tiles, &state->raster.resources);
        else
            u->needs_pipeline |= update_geometry_stage(u, stage);
    }
    if (u->changes & ENGINE_CHANGED_TEXTURES)
        u->snapshot->has_buffer_textures = u->binder.has_buffer_textures;
    state->watch = u->binder.is_watched ? engine_watch(u->binder.queue) : (kernel_watch){0};
    u->binder.user = u->pass->geometry;
}

static void update_attributes(update *u) {
    engine_snapshot *snapshot = u->snapshot;
    u->binder.key_has_changed = false;
    snapshot->state.attributes = engine_bind_arrays(&u->binder, u->state->attributes, snapshot->used_attributes,
                                                    u->traits->copies, &snapshot->vertex_key);
    u->needs_pipeline |= u->binder.key_has_changed;
}

static void update_capture(update *u) {
    engine_feedback *feedback = u->state->feedback;
    uint64_t hash = feedback ? feedback->layout_hash : 0;
    u->needs_pipeline |= hash != u->snapshot->capture_hash;
    u->snapshot->capture_hash = hash;
    u->snapshot->state.capture = NULL;
    if (!feedback)
        return;
    engine_capture capture = {feedback};
    engine_bind_resource(&u->binder, &feedback->resource, ENGINE_WRITES);
    for (uint32_t buffer = 0; buffer < ENGINE_MAX_FEEDBACK_BUFFERS; buffer++)
        capture.bytes[buffer] = engine_bind_buffer(&u->binder, feedback->buffers[buffer], ENGINE_WRITES);
    u->snapshot->state.capture = copy_into_pass(u, &capture, sizeof capture);
}

static void update_counters(update *u) {
    engine_counters *counters = engine_counters_create(u->pass->tiles);
    u->snapshot->state.counters = counters;
    raster_draw *raster = &u->snapshot->state.raster;
    _Atomic uint64_t *invocations = engine_find_total(counters, ENGINE_QUERY_FRAGMENT_INVOCATIONS);
    u->needs_pipeline |= !invocations != !raster->invocations;
    u->snapshot->traits.counts_fragments = invocations;
    raster->invocations = invocations;
    raster->samples_passed = engine_find_total(counters, ENGINE_QUERY_SAMPLES_PASSED);
    if (counters) {
        counters->next = u->pass->counters;
        u->pass->counters = counters;
    }
}

/* These change from draw to draw without notice, so the last of each is remembered. */
static void use_elements(update *u) {
    engine_snapshot *snapshot = u->snapshot;
    if (u->changes & ENGINE_CHANGED_GEOMETRY_TASK)
        snapshot->uploads = snapshot->indices = NULL;
    engine_storage *uploads = u->traits->copies->storage;
    if (uploads && uploads != snapshot->uploads)
        engine_task_use(u->pass->geometry, &uploads->resource, ENGINE_READS);
    engine_storage *indices =
        u->traits->index_buffer ? engine_buffer_storage(u->binder.queue, u->traits->index_buffer, ENGINE_READS) : NULL;
    if (indices && (indices != snapshot->indices || u->changes & ENGINE_CHANGED_FEEDBACK))
        engine_bind_resource(&u->binder, &indices->resource, ENGINE_READS);
    snapshot->uploads = uploads;
    snapshot->indices = indices;
}

static ir_stage last_stage(const engine_snapshot *snapshot) {
    return engine_last_geometry_stage(snapshot->traits.stages);
}

static bool has_same_primitive(const engine_snapshot *snapshot, const engine_draw_traits *traits) {
    return traits->topology == snapshot->topology && traits->mixes_instances == snapshot->vertex_key.mixes_instances;
}

/* GL 4.6 §10.1.17: only separate triangles, quads and polygons have edge flags. */
static void update_primitive(update *u) {
    ir_stage last = last_stage(u->snapshot);
    ir_topology topology = u->traits->topology;
    if (last != IR_STAGE_VERTEX)
        topology = u->state->stages[last].shader->info.output_topology;
    uint32_t size = kernel_topology_corners(topology);
    size = size > 3 ? size / 2 : size;
    bool has_edge_flags = (topology == IR_TRIANGLES || topology == IR_QUADS || topology == IR_POLYGON) &&
                          ir_slot_set_has(&u->state->stages[last].shader->usage.outputs, IR_SLOT_EDGE_FLAG);
    engine_pipeline_traits *traits = &u->snapshot->traits;
    u->needs_pipeline |= size != traits->primitive_size || has_edge_flags != traits->has_edge_flags;
    u->needs_pipeline |= u->snapshot->vertex_key.mixes_instances != u->traits->mixes_instances;
    u->snapshot->topology = u->traits->topology;
    traits->primitive_size = size;
    traits->has_edge_flags = has_edge_flags;
    u->snapshot->vertex_key.mixes_instances = u->traits->mixes_instances;
}

/* The viewports and scissors, which change most often, have no say in the pipeline. */
static void update_raster_state(update *u) {
    const engine_draw_state *state = &u->snapshot->state;
    const raster_state *previous = u->changes & ENGINE_CHANGED_PASS ? NULL : state->raster.state;
    u->needs_pipeline |=
        !previous || u->state->rasterizer_discard || !state->raster.pipeline ||
        memcmp((const void *)previous, (const void *)&u->state->raster, offsetof(raster_state, viewports)) != 0;
    size_t size = raster_state_bytes(&u->state->raster);
    if (previous && raster_state_bytes(previous) != size)
        previous = NULL;
    u->snapshot->state.raster.state = share_or_copy(u, previous, &u->state->raster, size);
    u->snapshot->state.raster.tag = u->binder.queue->tag;
}

static void update_pipeline(update *u) {
    engine_snapshot *snapshot = u->snapshot;
    const engine_pipeline *pipeline = engine_find_pipeline(
        &(engine_pipeline_desc){u->pass, u->state, snapshot->keys, &snapshot->vertex_key, snapshot->traits});
    snapshot->state.pipeline = pipeline;
    snapshot->state.raster.pipeline = pipeline ? pipeline->raster : NULL;
}

static bool has_run_out(const engine_pass *pass) {
    return pass->tiles->is_incomplete || pass->geometry->is_incomplete;
}

static void update_snapshot(update *u) {
    if (u->changes & BINDINGS)
        update_stages(u);
    if (u->changes & ENGINE_CHANGED_ATTRIBUTES)
        update_attributes(u);
    use_elements(u);
    if (u->changes & ENGINE_CHANGED_FEEDBACK)
        update_capture(u);
    if (u->binder.conflict == ENGINE_GEOMETRY_CONFLICT && u->traits->is_small && engine_pass_keep_in_order(u->pass))
        u->binder.conflict = ENGINE_NO_CONFLICT;
    if (u->binder.conflict)
        return;
    if (u->changes & ENGINE_CHANGED_QUERIES)
        update_counters(u);
    if (u->changes & ENGINE_CHANGED_RASTER)
        update_raster_state(u);
    if (u->changes & (ENGINE_CHANGED_RASTER | ENGINE_CHANGED_SHADERS) &&
        u->snapshot->traits.stages >> IR_STAGE_TESS_EVALUATION & 1)
        u->snapshot->state.default_levels =
            copy_into_pass(u, u->state->default_levels, sizeof u->state->default_levels);
    if (u->changes & ENGINE_CHANGED_SHADERS || !has_same_primitive(u->snapshot, u->traits))
        update_primitive(u);
    if (u->needs_pipeline && !has_run_out(u->pass)) /* which may have left its keys half made */
        update_pipeline(u);
    u->snapshot->copy = copy_into_pass(u, &u->snapshot->state, sizeof u->snapshot->state);
    u->snapshot->fleeting = (u->traits->copies->attributes ? ENGINE_CHANGED_ATTRIBUTES : 0) |
                            (u->binder.has_copied_blocks ? ENGINE_CHANGED_BLOCKS : 0) |
                            (u->binder.is_watched ? ENGINE_CHANGED_CONSTANTS : 0);
}

static bool is_up_to_date(const engine_queue *queue, const engine_draw_traits *traits) {
    const engine_snapshot *snapshot = queue->snapshot;
    if (queue->stale || snapshot->fleeting || traits->copies->storage || !queue->pass || !queue->pass->geometry)
        return false;
    return has_same_primitive(snapshot, traits) &&
           (!traits->index_buffer ||
            engine_buffer_storage(queue, traits->index_buffer, ENGINE_READS) == snapshot->indices);
}

static bool leaves_framebuffer(const engine_queue *queue, const engine_state *state) {
    return queue->stale & ENGINE_CHANGED_FRAMEBUFFER && queue->pass && queue->pass->has_framebuffer &&
           memcmp(&queue->pass->attachments, &state->framebuffer, sizeof state->framebuffer) != 0;
}

/* A hazard submits the draws before this one, and then the snapshot is taken afresh. */
bool engine_take_snapshot(engine_queue *queue, const engine_state *state, const engine_draw_traits *traits) {
    if (is_up_to_date(queue, traits))
        return true;
    if (traits->copies->attributes)
        queue->stale |= ENGINE_CHANGED_ATTRIBUTES;
    if (leaves_framebuffer(queue, state))
        engine_pass_end(queue);
    for (;;) {
        engine_pass *pass = engine_pass_open(queue);
        if (!pass)
            return false;
        update u = {queue->snapshot, state, traits, pass, {queue, pass->tiles, pass->geometry}};
        u.changes = with_implied_changes(queue->snapshot, queue->stale);
        queue->stale = 0;
        update_snapshot(&u);
        if (has_run_out(pass)) {
            engine_pass_end(queue);
            return false;
        }
        if (!u.binder.conflict)
            return true;
        engine_pass_resolve(queue, u.binder.conflict);
        queue->stale = UINT32_MAX;
    }
}
