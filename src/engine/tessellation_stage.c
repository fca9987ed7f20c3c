/* Runs the control shader on a piece's patches, then tessellates and evaluates them one by one into batches. */
#include "engine/groups.h"
#include "engine/postponed.h"
#include "engine/stages.h"
#include "engine/tessellator.h"
#include "kernel/evaluation.h"

enum { BATCH_PRIMITIVES = 4096 }; /* a batch is handed on once it has this many primitives or vertices */
enum { POSTPONED_PRIMITIVES = 2 * RASTER_MAX_BATCH_PRIMITIVES }; /* that one job is to make of postponed patches */

typedef struct {
    engine_piece_run *run;
    const engine_shaded *in;
    const engine_stage_code *control, *evaluation;
    uint8_t *control_outputs; /* NULL with no control shader */
    engine_tessellation *domain;
    float domain_levels[6]; /* that it was last cut for */
    engine_shaded out;
    uint64_t primitive_total;
} patch_run;

static bool run_control_shader(patch_run *p) {
    const engine_primitives *patches = &p->in->primitives;
    const kernel_group_outputs *layout = &p->control->group_outputs;
    size_t room = engine_group_room(patches->count);
    kernel_group *groups = engine_worker_scratch(p->run->worker, room * sizeof *groups);
    p->control_outputs = engine_worker_area(p->run->worker, ENGINE_AREA_GROUP_OUTPUTS, room * layout->size_bytes);
    if (!groups || !p->control_outputs)
        return false;
    for (size_t patch = 0; patch < room; patch++)
        groups[patch] = (kernel_group){{patches->ids && patch < patches->count ? patches->ids[patch] : 0}};
    memset(p->control_outputs, 0, (size_t)patches->count * layout->size_bytes);
    kernel_group_batch batch = {
        .resources = p->run->state->resources[IR_STAGE_TESS_CONTROL],
        .groups = groups,
        .group_count = patches->count,
        .outputs = p->control_outputs,
        .records = p->in->vertices.records,
        .corners = patches->corners[0],
        .corner_step = patches->corner_count > 1 ? patches->corners[1] - patches->corners[0] : 0,
        .corner_count = patches->corner_count,
    };
    return engine_run_groups(p->run->worker, p->control->code, &p->control->group_shape, &batch);
}

static const float *levels_of(const patch_run *p, size_t index) {
    const kernel_group_outputs *layout = &p->control->group_outputs;
    return (const float *)(p->control_outputs + index * layout->size_bytes + layout->controls[IR_CONTROL_OUTER_LEVEL]);
}

static void describe_patch(const patch_run *p, uint32_t index, kernel_patch *patch) {
    const engine_primitives *patches = &p->in->primitives;
    patch->primitive_id = patches->ids ? patches->ids[index] : 0;
    if (!p->control_outputs) {
        patch->records = p->in->vertices.records;
        patch->vertex_count = patches->corner_count;
        for (uint32_t corner = 0; corner < patches->corner_count; corner++)
            patch->vertex_records[corner] = patches->corners[corner][index] * p->in->record_bytes;
        memcpy(patch->levels, p->run->state->default_levels, sizeof patch->levels);
        return;
    }
    const kernel_group_outputs *layout = &p->control->group_outputs;
    patch->records = p->control_outputs + (size_t)index * layout->size_bytes;
    patch->vertex_count = p->control->info.max_vertices;
    patch->patch_record = layout->elements[IR_PER_PRIMITIVE] + KERNEL_ELEMENT_RECORD_OFFSET;
    for (uint32_t vertex = 0; vertex < patch->vertex_count; vertex++)
        patch->vertex_records[vertex] =
            layout->elements[IR_PER_VERTEX] + vertex * layout->element_bytes + KERNEL_ELEMENT_RECORD_OFFSET;
    memcpy(patch->levels, levels_of(p, index), sizeof patch->levels);
}

/* Neighbouring patches often have the same levels. */
static void cut_domain(patch_run *p, const float levels[6], bool is_first) {
    engine_tessellation *domain = p->domain;
    if (!is_first && !memcmp((const void *)levels, (const void *)p->domain_levels, sizeof p->domain_levels))
        return;
    memcpy(p->domain_levels, levels, sizeof p->domain_levels);
    engine_tessellate(&p->evaluation->info, levels, domain);
    memset(domain->u + domain->point_count, 0, KERNEL_LANES * sizeof(float));
    memset(domain->v + domain->point_count, 0, KERNEL_LANES * sizeof(float));
}

static void evaluate_patch(patch_run *p, kernel_patch *patch) {
    const engine_tessellation *domain = p->domain;
    engine_primitives *out = &p->out.primitives;
    kernel_outputs to = engine_outputs_from(p->run, &p->out, p->out.vertex_count);
    patch->point_count = domain->point_count;
    engine_run_stage(IR_STAGE_TESS_EVALUATION, p->evaluation->code, patch, &to);
    for (uint32_t corner = 0; corner < out->corner_count; corner++)
        engine_widen(out->corners[corner] + out->count, domain->corners[corner], domain->primitive_count,
                     p->out.vertex_count);
    if (out->ids)
        engine_count_up(out->ids + out->count, domain->primitive_count, patch->primitive_id, 0);
    out->count += domain->primitive_count;
    p->out.vertex_count += domain->point_count;
}

static bool hand_on(patch_run *p) {
    engine_count(p->run, ENGINE_QUERY_EVALUATION_INVOCATIONS, p->out.vertex_count);
    engine_pad_primitives(&p->out.primitives);
    bool succeeded = engine_run_after(p->run, IR_STAGE_TESS_EVALUATION, &p->out);
    p->primitive_total += p->out.primitives.count;
    p->out.vertex_count = p->out.primitives.count = 0;
    return succeeded;
}

static bool make_room(patch_run *p) {
    engine_piece_run *run = p->run;
    p->out.primitives.corner_count = kernel_topology_corners(p->evaluation->info.output_topology);
    p->domain = engine_worker_area(run->worker, ENGINE_AREA_DOMAIN, sizeof *p->domain);
    return p->domain &&
           engine_make_room_for_primitives(run, ENGINE_AREA_EVALUATED_PRIMITIVES,
                                           BATCH_PRIMITIVES + ENGINE_MAX_PATCH_PRIMITIVES, &p->out.primitives) &&
           engine_make_room_for_vertices(run, IR_STAGE_TESS_EVALUATION, ENGINE_AREA_EVALUATED,
                                         BATCH_PRIMITIVES + ENGINE_MAX_PATCH_POINTS, &p->out);
}

/* Whether the patch that has just been cut should wait. What is captured cannot, since later pieces come after it. */
static bool should_postpone(const patch_run *p) {
    const engine_piece_run *run = p->run;
    if (!p->control || run->state->capture || !run->state->raster.pipeline)
        return false;
    uint64_t made = p->primitive_total + p->out.primitives.count + p->domain->primitive_count;
    uint64_t guess = (uint64_t)run->piece->amplification * p->in->primitives.count;
    guess = UTIL_MIN(guess, RASTER_MAX_BATCH_PRIMITIVES); /* the draw may have been cut up by an older one */
    return made * run->state->pipeline->amplification > 2 * guess && engine_is_overfull(run->binner);
}

/* Sets `*done` to the number of patches that were not left for later. */
static bool tessellate(patch_run *p, uint32_t *done) {
    engine_piece_run *run = p->run;
    if (!make_room(p))
        return false;
    kernel_patch patch = {run->state->resources[IR_STAGE_TESS_EVALUATION], p->domain->u, p->domain->v};
    run->pending_batches++;
    for (*done = 0; *done < p->in->primitives.count; ++*done) {
        if (UTIL_MAX(p->out.vertex_count, p->out.primitives.count) >= BATCH_PRIMITIVES && !hand_on(p))
            return false;
        describe_patch(p, *done, &patch);
        cut_domain(p, patch.levels, *done == 0);
        if (should_postpone(p))
            break;
        evaluate_patch(p, &patch);
        if (engine_is_abandoned(run))
            return false;
    }
    run->pending_batches--;
    return hand_on(p);
}

static patch_run begin_patches(engine_piece_run *run, const engine_shaded *in) {
    const engine_stage_code *const *stages = run->state->pipeline->stages;
    return (patch_run){run, in, stages[IR_STAGE_TESS_CONTROL], stages[IR_STAGE_TESS_EVALUATION]};
}

typedef struct {
    engine_postponed postponed;
    engine_piece *piece;
    uint32_t count;
    uint32_t *ids;
    uint8_t *control_outputs;
} postponed_patches;

static bool bin_postponed(engine_binner *binner, engine_postponed *geometry) {
    const postponed_patches *patches = (const postponed_patches *)geometry;
    engine_piece_run run = {patches->piece, patches->piece->draw->state, binner->worker, binner};
    UTIL_CHARGE_TO(run.state->raster.tag, UTIL_PART_SET_UP);
    engine_shaded in = {.primitives = {.count = patches->count, .ids = patches->ids}};
    patch_run p = begin_patches(&run, &in);
    p.control_outputs = patches->control_outputs;
    geometry->is_all_binned = true;
    uint32_t done;
    return engine_is_abandoned(&run) || tessellate(&p, &done) || engine_is_abandoned(&run);
}

static bool postpone_range(const patch_run *p, uint32_t first, uint32_t count) {
    engine_binner *binner = p->run->binner;
    const uint32_t *ids = p->in->primitives.ids ? p->in->primitives.ids + first : NULL;
    size_t size = p->control->group_outputs.size_bytes;
    bool succeeded = true;
    postponed_patches patches = {{bin_postponed}, p->run->piece, count};
    patches.ids = engine_keep_in_pass(binner, ids, count * sizeof *ids, ENGINE_PADDING_BYTES, &succeeded);
    patches.control_outputs =
        engine_keep_in_pass(binner, p->control_outputs + first * size, count * size, ENGINE_PADDING_BYTES, &succeeded);
    engine_postponed *kept = engine_keep_in_pass(binner, &patches, sizeof patches, 0, &succeeded);
    return succeeded && engine_bin_later(binner, kept);
}

static bool postpone_from(patch_run *p, uint32_t first) {
    uint64_t primitives = 0;
    for (uint32_t index = first; index < p->in->primitives.count; index++) {
        uint32_t most = engine_most_patch_primitives(levels_of(p, index));
        p->primitive_total += most;
        primitives += (uint64_t)most * p->run->state->pipeline->amplification;
        if (primitives < POSTPONED_PRIMITIVES && index + 1 < p->in->primitives.count)
            continue;
        if (!postpone_range(p, first, index + 1 - first))
            return false;
        first = index + 1;
        primitives = 0;
    }
    return true;
}

bool engine_run_tessellation_stage(engine_piece_run *run, const engine_shaded *in) {
    patch_run p = begin_patches(run, in);
    engine_count(run, ENGINE_QUERY_CONTROL_PATCHES, in->primitives.count);
    if (p.control && !run_control_shader(&p))
        return false;
    if (!p.evaluation)
        return true;
    uint32_t done;
    if (!tessellate(&p, &done) || (p.control && !postpone_from(&p, done)))
        return false;
    engine_note_patch_yield(run->binner->pass->queue, p.primitive_total / in->primitives.count);
    return true;
}
