/* Turns the state of a draw into the stages that no program supplies, and the keys of variants. */
#include "gl/legacy/assembly.h"
#include "gl/legacy/variant.h"

static uint8_t faces_in_mode(const gl_context *ctx, GLenum mode) {
    return (ctx->polygon.mode[0] == mode ? RASTER_FRONT : 0) | (ctx->polygon.mode[1] == mode ? RASTER_BACK : 0);
}

static gl_variant_key vertex_key(gl_context *ctx, const gl_executable *executable, const ir_linked_shader *shader,
                                 bool two_sided) {
    const ir_slot_set *outputs = &shader->usage.outputs;
    bool may_capture =
        executable->linked.feedback || executable->chosen || !executable->linked.stages[IR_STAGE_FRAGMENT];
    if (executable->is_fixed_function)
        may_capture = gl_feedback_is_capturing(ctx);
    gl_variant_key key = {
        .clamps_colors = gl_has_slots(outputs, LINK_SLOT_COLOR, 16) && gl_clamps_vertex_color(ctx),
        .drops_back_colors = !two_sided && !may_capture && gl_has_slots(outputs, LINK_SLOT_BACK_COLOR, 8),
        .drops_clip_vertex = !may_capture && gl_writes_clip_vertex(shader),
        .passes_edge_flag = shader->info.stage == IR_STAGE_VERTEX && faces_in_mode(ctx, GL_FILL) != GL_BOTH_FACES,
    };
    for (int i = 0; i < GL_LIMIT_CLIP_DISTANCES; i++)
        key.clip_planes |= ctx->transform.clip_distances[i] << i;
    if (key.clip_planes && gl_has_slots(outputs, IR_SLOT_CLIP_DISTANCE, IR_MAX_CLIP_DISTANCES))
        key.clip_planes = 0;
    return key;
}

/* Unsigned normalised buffers clamp for themselves. */
static bool has_unclamped_buffer(const engine_framebuffer *framebuffer) {
    for (int i = 0; i < IR_MAX_DRAW_BUFFERS; i++) {
        uint8_t encoding = framebuffer->color[i].layout.encoding;
        if (framebuffer->color[i].image && (encoding == FORMAT_FLOAT || encoding == FORMAT_SNORM))
            return true;
    }
    return false;
}

static void add_alpha_test(gl_context *ctx, gl_variant_key *key) {
    const engine_surface *first = &ctx->engine.framebuffer.color[0];
    const gl_alpha_test *test = &ctx->legacy.alpha_test;
    if (!test->enabled || test->func == GL_ALWAYS || (first->image && format_is_integer(&first->layout)))
        return;
    key->tests_alpha = true;
    key->alpha_compare = (uint8_t)(test->func - GL_NEVER);
    key->clamps_alpha = gl_clamps_fragment_color(ctx);
    key->rounds_alpha = first->image && first->layout.encoding == FORMAT_UNORM && first->layout.bits[0] <= 8;
}

static gl_variant_key fragment_key(gl_context *ctx, const link_stage *stage, gl_primitive_class drawing,
                                   bool two_sided) {
    const gl_legacy_state *legacy = &ctx->legacy;
    const ir_slot_set *inputs = &stage->shader->usage.inputs;
    bool reads_color = gl_has_slots(inputs, LINK_SLOT_COLOR, 8);
    gl_variant_key key = {
        .clamps_colors = has_unclamped_buffer(&ctx->engine.framebuffer) && gl_clamps_fragment_color(ctx),
        .two_sided = two_sided && reads_color,
        .flat_colors = reads_color && legacy->lighting.shade_model == GL_FLAT ? stage->unqualified_colors : 0,
        .stipple_faces = legacy->polygon_stipple && drawing == GL_DRAWING_POLYGONS ? faces_in_mode(ctx, GL_FILL) : 0,
    };
    uint8_t point_faces = drawing == GL_DRAWING_POLYGONS ? faces_in_mode(ctx, GL_POINT)
                          : drawing == GL_DRAWING_POINTS ? GL_BOTH_FACES
                                                         : 0;
    for (uint32_t unit = 0; point_faces && ctx->point.sprite && unit < GL_LIMIT_TEXTURE_COORDS; unit++)
        key.sprite_units |= (legacy->coord_replace[unit] && gl_has_slots(inputs, LINK_SLOT_TEX_COORD + 4 * unit, 4))
                            << unit;
    key.sprite_faces = key.sprite_units ? point_faces : 0;
    add_alpha_test(ctx, &key);
    return key;
}

static bool supply_stage(gl_executable *executable, ir_stage stage, gl_executable *executables[IR_STAGE_COUNT],
                         ir_linked_shader *shaders[IR_STAGE_COUNT]) {
    executables[stage] = executable;
    shaders[stage] = executable ? executable->linked.stages[stage]->shader : NULL;
    return executable != NULL;
}

static gl_executable *missing_fragment_stage(gl_call *call) {
    return call->ctx->legacy.fragment_assembly ? gl_assembly_stage(call, IR_STAGE_FRAGMENT)
                                               : gl_fixed_fragment_stage(call);
}

static gl_executable *missing_vertex_stage(gl_call *call, const ir_linked_shader *fragment) {
    static const ir_slot_set everything = {{UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX}};
    const gl_context *ctx = call->ctx;
    if (ctx->legacy.vertex_assembly)
        return gl_assembly_stage(call, IR_STAGE_VERTEX);
    bool is_captured = ctx->legacy.intercept || gl_feedback_is_capturing(ctx);
    return gl_fixed_vertex_stage(call, is_captured ? &everything : &fragment->usage.inputs);
}

static bool choose_variants(gl_call *call, gl_executable *executables[IR_STAGE_COUNT],
                            ir_linked_shader *shaders[IR_STAGE_COUNT]) {
    gl_context *ctx = call->ctx;
    const gl_legacy_state *legacy = &ctx->legacy;
    ir_stage last = IR_STAGE_MESH;
    while (!shaders[last])
        last--;
    gl_primitive_class drawing =
        last == IR_STAGE_VERTEX ? legacy->drawing : gl_primitive_class_of(shaders[last]->info.output_topology);
    /* The fixed-function stage writes back colours only when lighting is two-sided. */
    bool lighting_decides = executables[last]->is_fixed_function && !legacy->vertex_assembly;
    bool two_sided = (lighting_decides || legacy->program_two_side) && drawing == GL_DRAWING_POLYGONS &&
                     gl_has_slots(&shaders[last]->usage.outputs, LINK_SLOT_BACK_COLOR, 8);

    gl_variant_key key = vertex_key(ctx, executables[last], shaders[last], two_sided);
    if (last != IR_STAGE_MESH && !gl_find_variant(call, executables[last], &key, &shaders[last]))
        return false;
    gl_executable *fragment = executables[IR_STAGE_FRAGMENT];
    key = fragment_key(ctx, fragment->linked.stages[IR_STAGE_FRAGMENT], drawing, two_sided);
    return gl_find_variant(call, fragment, &key, &shaders[IR_STAGE_FRAGMENT]);
}

bool gl_legacy_choose_shaders(gl_call *call, gl_executable *executables[IR_STAGE_COUNT],
                              ir_linked_shader *shaders[IR_STAGE_COUNT]) {
    bool lacks_vertex = !shaders[IR_STAGE_VERTEX] && !shaders[IR_STAGE_MESH];
    bool lacks_fragment = !shaders[IR_STAGE_FRAGMENT];
    call->ctx->legacy.runs_fixed_function = lacks_vertex || lacks_fragment;
    if (lacks_fragment && !supply_stage(missing_fragment_stage(call), IR_STAGE_FRAGMENT, executables, shaders))
        return false;
    if (lacks_vertex &&
        !supply_stage(missing_vertex_stage(call, shaders[IR_STAGE_FRAGMENT]), IR_STAGE_VERTEX, executables, shaders))
        return false;
    return choose_variants(call, executables, shaders);
}
