#include "gl/legacy/pixel_quads.h"

#include "engine/query.h"
#include "gl/context.h"

bool gl_prepare_pixel_rectangle(gl_call *call) {
    gl_context *ctx = call->ctx;
    gl_notice_shared_changes(ctx);
    /* Lines are the primitives that get neither stipple patterns nor sprite coordinates in the shader. */
    ctx->dirty |= gl_legacy_note_topology(&ctx->legacy, IR_LINES);
    return gl_update_draw_state(call);
}

engine_texture gl_pixel_texture(const gl_image *image, gl_plane plane) {
    engine_surface surface = gl_image_raw_surface(image, plane);
    return (engine_texture){.image = surface.image,
                            .target = IR_TARGET_2D,
                            .layout = surface.layout,
                            .swizzle = {FORMAT_X, FORMAT_Y, FORMAT_Z, FORMAT_W},
                            .first_level = surface.level,
                            .level_count = 1,
                            .first_slice = surface.first_slice,
                            .slice_count = 1,
                            .sampler = {.mag_filter = KERNEL_FILTER_NEAREST, .min_filter = KERNEL_FILTER_NEAREST}};
}

void gl_place_pixel_quad(const engine_framebuffer *framebuffer, const gl_pixel_quad *quad, gl_pixel_corner corners[4]) {
    gl_vec4 size = {(float)framebuffer->width, (float)framebuffer->height, (float)framebuffer->width,
                    (float)framebuffer->height};
    gl_ivec4 window = {quad->window.x0, quad->window.y0, quad->window.x1, quad->window.y1};
    gl_vec4 device = (2 * __builtin_convertvector(window, gl_vec4) - size) / size;
    for (int i = 0; i < 4; i++) {
        int x = i == 1 || i == 2 ? 2 : 0, y = i >= 2 ? 3 : 1;
        corners[i] = (gl_pixel_corner){
            {device[x], device[y], quad->depth, 1}, {quad->distance, quad->pixels[x], quad->pixels[y]}, quad->color};
    }
}

static void describe_attributes(gl_context *ctx, const gl_pixel_quads *quads) {
    const gl_vec4 *firsts[GL_PIXEL_TEX_COORD] = {&quads->corners->position, &quads->corners->fog_and_pixel,
                                                 &quads->corners->color, &quads->raster->secondary_color};
    for (uint32_t i = 0; i < GL_PIXEL_ATTRIBUTE_COUNT; i++)
        ctx->engine.attributes[i] = (engine_attribute){
            .pointer = i < GL_PIXEL_TEX_COORD ? firsts[i] : &quads->raster->tex_coords[i - GL_PIXEL_TEX_COORD],
            .layout = ctx->legacy.float_layouts[3],
            .stride_bytes = i <= GL_PIXEL_COLOR ? sizeof(gl_pixel_corner) : 0};
}

/* None of what happens to primitives applies. */
static void bypass_primitive_state(raster_state *raster, const engine_framebuffer *framebuffer) {
    raster->viewport_count = 1;
    raster->viewports[0] = (raster_viewport){0, 0, (float)framebuffer->width,   (float)framebuffer->height,
                                             0, 1, raster->viewports[0].scissor};
    raster->depth_clamp = raster->depth_zero_to_one = true;
    raster->origin_upper_left = raster->front_is_clockwise = raster->smooth_polygons = false;
    raster->clip_distances = raster->cull_faces = raster->offset_modes = 0;
    raster->polygon_mode[0] = raster->polygon_mode[1] = RASTER_FILL;
}

/* GL 4.6 compatibility §18.1.4. */
static void bypass_fragment_state(raster_state *raster, const gl_context *ctx, bool has_depth) {
    kernel_stencil_face replace = {KERNEL_ALWAYS, KERNEL_STENCIL_REPLACE, KERNEL_STENCIL_REPLACE,
                                   KERNEL_STENCIL_REPLACE};
    raster->depth_stencil =
        (kernel_depth_stencil){has_depth, has_depth && ctx->depth.write, true, KERNEL_ALWAYS, {replace, replace}};
    raster->stencil_write_mask[0] = raster->stencil_write_mask[1] = (uint8_t)ctx->stencil.faces[0].write_mask;
    raster->alpha_to_coverage = false;
    raster->sample_mask = UINT32_MAX;
    memset(raster->blend, 0, sizeof raster->blend);
}

/* What is not put back is marked dirty, for the next draw to work out again. */
static void draw(gl_call *call, const gl_pixel_quads *quads, const gl_pixel_shader_request *request,
                 uint32_t counting_queries) {
    gl_context *ctx = call->ctx;
    engine_state *engine = &ctx->engine;
    ir_linked_shader *ours[IR_STAGE_COMPUTE] = {0}, *theirs[IR_STAGE_COMPUTE];
    if (!gl_find_pixel_shaders(call, request, &ours[IR_STAGE_VERTEX], &ours[IR_STAGE_FRAGMENT]))
        return;
    for (ir_stage stage = 0; stage < IR_STAGE_COMPUTE; stage++) {
        theirs[stage] = engine->stages[stage].shader;
        engine->stages[stage].shader = ours[stage];
    }
    engine->feedback = NULL;
    for (uint32_t i = 0; i <= (quads->kind == GL_RECTANGLE_DEPTH_STENCIL); i++)
        engine->stages[IR_STAGE_FRAGMENT].textures[request->texture + i] = quads->textures[i];
    describe_attributes(ctx, quads);

    uint32_t changes = ENGINE_CHANGED_ALL & ~ENGINE_CHANGED_FRAMEBUFFER;
    engine_ignore_queries(ctx->queue, ~counting_queries);
    engine_draw(ctx->queue, engine, ctx->engine_changes | changes,
                &(engine_draw_call){.topology = IR_QUADS, .count = 4 * quads->count, .instance_count = 1});
    engine_ignore_queries(ctx->queue, 0);

    for (ir_stage stage = 0; stage < IR_STAGE_COMPUTE; stage++)
        engine->stages[stage].shader = theirs[stage];
    ctx->engine_changes = changes;
    ctx->dirty |= GL_DIRTY_ATTRIBUTES | GL_DIRTY_TEXTURES | GL_DIRTY_FEEDBACK;
}

void gl_draw_pixel_quads(gl_call *call, const gl_pixel_quads *quads) {
    gl_context *ctx = call->ctx;
    engine_state *engine = &ctx->engine;
    gl_pixel_shader_request request = {.kind = quads->kind};
    if (quads->kind <= GL_RECTANGLE_BITMAP) {
        request.original = engine->stages[IR_STAGE_FRAGMENT].shader;
        request.clamps = quads->kind == GL_RECTANGLE_COLOR && gl_clamps_fragment_color(ctx);
        request.texture = __builtin_ctzll(~(uint64_t)request.original->usage.textures);
    }
    if (request.texture >= IR_MAX_TEXTURES) {
        gl_reject(call, GL_INVALID_OPERATION, "the fragment shader leaves no texture free for the pixels");
        return;
    }
    raster_state raster = engine->raster;
    bypass_primitive_state(&engine->raster, &engine->framebuffer);
    if (!request.original)
        bypass_fragment_state(&engine->raster, ctx, quads->kind == GL_RECTANGLE_DEPTH_STENCIL);
    draw(call, quads, &request, 1u << ENGINE_QUERY_SAMPLES_PASSED | 1u << ENGINE_QUERY_FRAGMENT_INVOCATIONS);
    engine->raster = raster;
}

void gl_draw_weighted_quad(gl_call *call, gl_rectangle_kind kind, const gl_pixel_quad *quad, const gl_image *from,
                           const gl_image *target, uint8_t write_mask) {
    gl_context *ctx = call->ctx;
    engine_state *engine = &ctx->engine;
    engine_framebuffer framebuffer = engine->framebuffer;
    raster_state raster = engine->raster;
    engine->framebuffer = (engine_framebuffer){
        target->width, target->height, 1, 1,
        .color = {gl_image_raw_surface(target, GL_PLANE_MAIN), gl_image_raw_surface(from, GL_PLANE_MAIN)}};
    engine->raster = (raster_state){
        .sample_mask = UINT32_MAX, .blend = {{.write_mask = write_mask}}, .viewports = {{.scissor = quad->window}}};
    bypass_primitive_state(&engine->raster, &engine->framebuffer);
    engine->rasterizer_discard = false;
    ctx->engine_changes |= ENGINE_CHANGED_FRAMEBUFFER;

    gl_pixel_corner corners[4];
    gl_place_pixel_quad(&engine->framebuffer, quad, corners);
    gl_pixel_quads quads = {kind, corners, 1, &ctx->legacy.raster};
    bool clamps = engine->framebuffer.color[0].layout.encoding == FORMAT_FLOAT && gl_clamps_fragment_color(ctx);
    draw(call, &quads, &(gl_pixel_shader_request){.kind = kind, .clamps = clamps}, 0);

    engine->framebuffer = framebuffer;
    engine->raster = raster;
    ctx->engine_changes |= ENGINE_CHANGED_FRAMEBUFFER;
    ctx->dirty |= GL_DIRTY_TRANSFORM;
}
