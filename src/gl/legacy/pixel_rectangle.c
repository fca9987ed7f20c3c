#include "gl/legacy/pixel_rectangle.h"

#include "gl/context.h"
#include "gl/draw.h"
#include "gl/legacy/shaders.h"

#include <math.h>
#include <stdlib.h>

/* Each attribute goes to four slots. The fog coordinate is a single value, so the pixel's coordinates ride with it. */
enum {
    POSITION,
    FOG_AND_PIXEL,
    COLOR,
    SECONDARY_COLOR,
    TEX_COORD,
    ATTRIBUTE_COUNT = TEX_COORD + GL_LIMIT_TEXTURE_COORDS
};
enum { PIXEL_SLOT = LINK_SLOT_FOG_COORD + 1, CACHE_ENTRIES = 8 };

typedef struct {
    const ir_linked_shader *original; /* NULL for the vertex shader, and where there is no shading */
    gl_rectangle_kind kind;
    bool clamps;
    uint32_t texture; /* the first that the original leaves free */
} shader_request;

struct gl_pixel_shaders {
    ir_linked_shader *vertex;
    struct {
        uint64_t original_id;
        gl_rectangle_kind kind;
        bool clamps;
        ir_linked_shader *shader;
    } fragments[CACHE_ENTRIES];
    uint32_t added;
};

void gl_pixel_shaders_destroy(gl_context *ctx) {
    struct gl_pixel_shaders *shaders = ctx->pixel.shaders;
    if (!shaders)
        return;
    ir_linked_shader_unref(shaders->vertex);
    for (uint32_t i = 0; i < CACHE_ENTRIES; i++)
        ir_linked_shader_unref(shaders->fragments[i].shader);
    free(shaders);
}

static ir_value emit_input(ir_builder *b, uint32_t index) {
    ir_value value;
    ir_emit_intrinsic(b, &(ir_intrinsic){IR_INTRINSIC_LOAD_INPUT, IR_F32, 1, .index = index}, &value);
    return value;
}

static void emit_output(ir_builder *b, uint32_t slot, ir_value value) {
    ir_emit_intrinsic(b, &(ir_intrinsic){IR_INTRINSIC_STORE_OUTPUT, .index = slot, .sources = {value}}, NULL);
}

static void emit_vertex_shader(ir_builder *b, const shader_request *request) {
    static const uint32_t slots[] = {IR_SLOT_POSITION, LINK_SLOT_FOG_COORD, LINK_SLOT_COLOR, LINK_SLOT_COLOR + 4};
    for (uint32_t attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
        uint32_t slot = attribute < TEX_COORD ? slots[attribute] : LINK_SLOT_TEX_COORD + 4 * (attribute - TEX_COORD);
        for (uint32_t c = 0; c < 4; c++)
            emit_output(b, slot + c, emit_input(b, 4 * attribute + c));
    }
}

static void emit_fetch(ir_builder *b, uint32_t texture, ir_type type, ir_value pixel[4]) {
    ir_intrinsic fetch = {IR_INTRINSIC_TEXTURE, type, 4, IR_TEXTURE_FETCH, IR_TARGET_2D, .extent = 1, .index = texture};
    for (uint32_t axis = 0; axis < 2; axis++)
        fetch.sources[IR_SOURCE_COORD + axis] = ir_f32_to_i32_truncated(b, emit_input(b, PIXEL_SLOT + axis));
    fetch.sources[IR_SOURCE_LOD] = ir_u32(b, 0);
    ir_emit_intrinsic(b, &fetch, pixel);
}

/* `data` is the pixel's colour, or NULL to keep the raster colour. */
static void replace_color(ir_builder *b, const ir_intrinsic *intrinsic, ir_value *results, void *data) {
    const ir_value *color = data;
    if (color && intrinsic->op == IR_INTRINSIC_LOAD_INPUT && intrinsic->index - LINK_SLOT_COLOR < 4)
        *results = color[intrinsic->index - LINK_SLOT_COLOR];
    else
        ir_emit_intrinsic(b, intrinsic, results);
}

static void emit_shaded_pixel(ir_builder *b, const shader_request *request) {
    ir_value pixel[4];
    emit_fetch(b, request->texture, request->kind == GL_RECTANGLE_BITMAP ? IR_I32 : IR_F32, pixel);
    if (request->kind == GL_RECTANGLE_BITMAP) {
        ir_begin_if(b, ir_ieq(b, pixel[0], ir_u32(b, 0)));
        ir_emit_intrinsic(b, &(ir_intrinsic){IR_INTRINSIC_DISCARD}, NULL);
        ir_end_if(b);
    }
    for (int c = 0; c < 4 && request->clamps; c++) {
        ir_value not_negative = ir_fmax(b, pixel[c], ir_f32(b, 0));
        pixel[c] = ir_fmin(b, not_negative, ir_f32(b, 1));
    }
    ir_inline(b, request->original->function, replace_color, request->kind == GL_RECTANGLE_COLOR ? pixel : NULL);
    if (request->kind == GL_RECTANGLE_DEPTH && !ir_slot_set_has(&request->original->usage.outputs, IR_OUTPUT_DEPTH))
        emit_output(b, IR_OUTPUT_DEPTH, pixel[0]);
}

static void emit_unshaded_pixel(ir_builder *b, const shader_request *request) {
    ir_value pixel[4];
    emit_fetch(b, 0, IR_I32, pixel);
    emit_output(b, IR_OUTPUT_STENCIL, pixel[0]);
    if (request->kind == GL_RECTANGLE_DEPTH_STENCIL) {
        emit_fetch(b, 1, IR_F32, pixel);
        emit_output(b, IR_OUTPUT_DEPTH, pixel[0]);
    }
}

typedef void shader_emitter(ir_builder *b, const shader_request *request);

static ir_linked_shader *build_in(util_arena *scratch, const ir_stage_info *info, shader_emitter *emit,
                                  const shader_request *request) {
    if (setjmp(scratch->on_exhausted))
        return NULL;
    ir_builder *b = ir_builder_create(scratch);
    emit(b, request);
    return ir_linked_shader_create(info, ir_builder_finish(b));
}

static ir_linked_shader *build(ir_stage stage, shader_emitter *emit, const shader_request *request) {
    const ir_linked_shader *original = request->original;
    ir_stage_info info = original ? original->info : (ir_stage_info){.stage = stage};
    util_arena scratch = {0};
    ir_linked_shader *shader = build_in(&scratch, &info, emit, request);
    util_arena_free(&scratch);
    if (shader && original)
        shader->usage.constant_bytes = original->usage.constant_bytes;
    return shader;
}

static ir_linked_shader *find_fragment_shader(struct gl_pixel_shaders *shaders, const shader_request *request) {
    uint64_t id = request->original ? request->original->id : 0;
    for (uint32_t i = 0; i < CACHE_ENTRIES; i++)
        if (shaders->fragments[i].shader && shaders->fragments[i].original_id == id &&
            shaders->fragments[i].kind == request->kind && shaders->fragments[i].clamps == request->clamps)
            return shaders->fragments[i].shader;
    uint32_t oldest = shaders->added++ % CACHE_ENTRIES;
    ir_linked_shader_unref(shaders->fragments[oldest].shader);
    shaders->fragments[oldest].original_id = id;
    shaders->fragments[oldest].kind = request->kind;
    shaders->fragments[oldest].clamps = request->clamps;
    shader_emitter *emit = request->original ? emit_shaded_pixel : emit_unshaded_pixel;
    return shaders->fragments[oldest].shader = build(IR_STAGE_FRAGMENT, emit, request);
}

bool gl_prepare_pixel_rectangle(gl_call *call) {
    gl_context *ctx = call->ctx;
    gl_notice_shared_changes(ctx);
    /* Lines are the primitives that get neither stipple patterns nor sprite coordinates in the shader. */
    ctx->dirty |= gl_legacy_note_topology(&ctx->legacy, IR_LINES);
    return gl_update_draw_state(call);
}

/* The fragments whose centres lie in the pixels from `first` up to `end`, along one axis. */
static void find_covered(const gl_context *ctx, const gl_pixel_rectangle *rectangle, int axis, double out[2]) {
    const util_rect *source = &rectangle->source;
    double first = rectangle->origin[axis] + rectangle->zoom[axis] * (axis ? source->y0 : source->x0);
    double end = rectangle->origin[axis] + rectangle->zoom[axis] * (axis ? source->y1 : source->x1);
    out[0] = fmax(ceil(fmin(first, end) - 0.5), 0);
    out[1] = fmin(ceil(fmax(first, end) - 0.5), axis ? ctx->engine.framebuffer.height : ctx->engine.framebuffer.width);
}

/* A centre on the boundary between two pixels belongs to the one on its right, or above it. */
static double pixel_coordinate(const gl_pixel_rectangle *rectangle, int axis, double window) {
    return (window + 0x1p-8 - rectangle->origin[axis]) / rectangle->zoom[axis];
}

static bool trim_axis(const gl_context *ctx, const gl_pixel_rectangle *rectangle, int axis, int32_t *first,
                      int32_t *end) {
    double covered[2];
    find_covered(ctx, rectangle, axis, covered);
    if (!isfinite(rectangle->origin[axis] + rectangle->zoom[axis]) || covered[0] >= covered[1])
        return false;
    double a = pixel_coordinate(rectangle, axis, covered[0]), b = pixel_coordinate(rectangle, axis, covered[1]);
    *first = (int32_t)fmin(fmax(floor(fmin(a, b)) - 1, *first), *end);
    *end = (int32_t)fmax(fmin(ceil(fmax(a, b)) + 1, *end), *first);
    return *first < *end;
}

bool gl_trim_pixel_rectangle(const gl_context *ctx, gl_pixel_rectangle *rectangle) {
    util_rect *source = &rectangle->source;
    return trim_axis(ctx, rectangle, 0, &source->x0, &source->x1) &&
           trim_axis(ctx, rectangle, 1, &source->y0, &source->y1);
}

static bool shader_passes_color_on(const gl_context *ctx) {
    const ir_usage *usage = &ctx->engine.stages[IR_STAGE_FRAGMENT].shader->usage;
    bool is_fixed_function = !gl_stage_program(ctx, IR_STAGE_FRAGMENT) && !ctx->legacy.fragment_assembly;
    bool reads_only_color = ir_slot_set_rank(&usage->inputs, IR_SLOT_COUNT) == 4 && !usage->textures;
    return is_fixed_function && reads_only_color && !usage->discards;
}

static bool colors_are_simply_stored(const engine_state *engine) {
    const engine_framebuffer *framebuffer = &engine->framebuffer;
    for (uint32_t i = 1; i < IR_MAX_DRAW_BUFFERS; i++)
        if (framebuffer->color[i].image)
            return false;
    const kernel_blend *blend = &engine->raster.blend[0];
    const kernel_depth_stencil *tests = &engine->raster.depth_stencil;
    return framebuffer->color[0].image && framebuffer->color[0].layout.encoding == FORMAT_UNORM &&
           framebuffer->samples == 1 && !engine->rasterizer_discard && !tests->depth_test && !tests->stencil_test &&
           !blend->blend && !blend->logic && blend->write_mask == 0xf;
}

static bool queries_are_watching(const gl_query_state *queries) {
    for (uint32_t slot = 0; slot < GL_QUERY_SLOT_COUNT; slot++)
        if (queries->active[slot][0])
            return true;
    return queries->condition;
}

bool gl_pixel_rectangle_is_plain(const gl_context *ctx, gl_pixel_rectangle *rectangle, util_rect *place) {
    if (rectangle->kind != GL_RECTANGLE_COLOR || rectangle->zoom[0] != 1 || fabs(rectangle->zoom[1]) != 1 ||
        !shader_passes_color_on(ctx) || !colors_are_simply_stored(&ctx->engine) || queries_are_watching(&ctx->query))
        return false;
    double x[2], y[2];
    find_covered(ctx, rectangle, 0, x);
    find_covered(ctx, rectangle, 1, y);
    util_rect covered = {(int32_t)x[0], (int32_t)y[0], (int32_t)x[1], (int32_t)y[1]};
    *place = util_rect_intersect(covered, ctx->engine.raster.viewports[0].scissor);
    if (util_rect_is_empty(*place))
        return true;
    double left = ceil(rectangle->origin[0] - 0.5), start = ceil(rectangle->origin[1] - 0.5);
    int32_t x0 = (int32_t)(place->x0 - left);
    int32_t y0 = (int32_t)(rectangle->zoom[1] > 0 ? place->y0 - start : start - place->y1);
    rectangle->source = (util_rect){x0, y0, x0 + (place->x1 - place->x0), y0 + (place->y1 - place->y0)};
    return true;
}

typedef struct {
    gl_vec4 position, fog_and_pixel;
} corner;

static void place_corners(const gl_context *ctx, const gl_pixel_rectangle *rectangle, corner corners[4]) {
    const gl_raster_position *raster = &ctx->legacy.raster;
    for (int i = 0; i < 4; i++)
        corners[i] = (corner){{0, 0, raster->window[2], 1}, {raster->distance}};
    for (int axis = 0; axis < 2; axis++) {
        double covered[2];
        find_covered(ctx, rectangle, axis, covered);
        double size = axis ? ctx->engine.framebuffer.height : ctx->engine.framebuffer.width;
        double skipped = axis ? rectangle->source.y0 : rectangle->source.x0;
        for (int i = 0; i < 4; i++) {
            double window = covered[i >> axis & 1];
            corners[i].position[axis] = (float)(2 * window / size - 1);
            corners[i].fog_and_pixel[1 + axis] = (float)(pixel_coordinate(rectangle, axis, window) - skipped);
        }
    }
}

static void describe_attributes(gl_context *ctx, const corner *corners) {
    const gl_raster_position *raster = &ctx->legacy.raster;
    const gl_vec4 *firsts[TEX_COORD] = {&corners->position, &corners->fog_and_pixel, &raster->color,
                                        &raster->secondary_color};
    format_layout layout = format_array_layout(FORMAT_FLOAT, 32, 4);
    for (uint32_t i = 0; i < ATTRIBUTE_COUNT; i++)
        ctx->engine.attributes[i] =
            (engine_attribute){.pointer = i < TEX_COORD ? firsts[i] : &raster->tex_coords[i - TEX_COORD],
                               .layout = layout,
                               .stride_bytes = i < COLOR ? sizeof(corner) : 0};
}

/* None of what happens to primitives applies. */
static void bypass_primitive_state(raster_state *raster, const engine_framebuffer *framebuffer) {
    raster->viewport_count = 1;
    raster->viewports[0] = (raster_viewport){0, 0, (float)framebuffer->width,   (float)framebuffer->height,
                                             0, 1, raster->viewports[0].scissor};
    raster->depth_clamp = raster->depth_zero_to_one = true;
    raster->origin_upper_left = raster->front_is_clockwise = false;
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

static engine_texture describe_plane(const gl_image *image, gl_plane plane) {
    engine_surface surface = gl_image_raw_surface(image, plane);
    return (engine_texture){.image = surface.image,
                            .target = IR_TARGET_2D,
                            .layout = surface.layout,
                            .swizzle = {FORMAT_X, FORMAT_Y, FORMAT_Z, FORMAT_W},
                            .level_count = 1,
                            .slice_count = 1,
                            .sampler = {.mag_filter = KERNEL_FILTER_NEAREST, .min_filter = KERNEL_FILTER_NEAREST}};
}

/* Borrows the context's engine state. What is not put back is marked dirty, for the next draw to work out again. */
static void draw(gl_context *ctx, const gl_pixel_rectangle *rectangle, ir_linked_shader *fragment, uint32_t texture) {
    engine_state *engine = &ctx->engine;
    ir_linked_shader *shaders[IR_STAGE_COMPUTE];
    for (ir_stage stage = 0; stage < IR_STAGE_COMPUTE; stage++) {
        shaders[stage] = engine->stages[stage].shader;
        engine->stages[stage].shader = NULL;
    }
    engine->stages[IR_STAGE_VERTEX].shader = ctx->pixel.shaders->vertex;
    engine->stages[IR_STAGE_FRAGMENT].shader = fragment;
    engine->feedback = NULL;
    raster_state raster = engine->raster;
    bypass_primitive_state(&engine->raster, &engine->framebuffer);

    engine_texture *textures = &engine->stages[IR_STAGE_FRAGMENT].textures[texture];
    bool is_stencil = rectangle->kind >= GL_RECTANGLE_BITMAP;
    textures[0] = describe_plane(&rectangle->image, is_stencil ? GL_PLANE_STENCIL : GL_PLANE_MAIN);
    if (rectangle->kind == GL_RECTANGLE_DEPTH_STENCIL)
        textures[1] = describe_plane(&rectangle->image, GL_PLANE_MAIN);
    if (rectangle->kind >= GL_RECTANGLE_STENCIL)
        bypass_fragment_state(&engine->raster, ctx, rectangle->kind == GL_RECTANGLE_DEPTH_STENCIL);

    corner corners[4];
    place_corners(ctx, rectangle, corners);
    describe_attributes(ctx, corners);
    uint32_t changes = ENGINE_CHANGED_ALL & ~ENGINE_CHANGED_FRAMEBUFFER;
    engine_draw(ctx->queue, engine, ctx->engine_changes | changes,
                &(engine_draw_call){.topology = IR_TRIANGLE_STRIP, .count = 4, .instance_count = 1});

    for (ir_stage stage = 0; stage < IR_STAGE_COMPUTE; stage++)
        engine->stages[stage].shader = shaders[stage];
    engine->raster = raster;
    ctx->engine_changes = changes;
    ctx->dirty |= GL_DIRTY_ATTRIBUTES | GL_DIRTY_TEXTURES | GL_DIRTY_FEEDBACK;
}

void gl_draw_pixel_rectangle(gl_call *call, const gl_pixel_rectangle *rectangle) {
    gl_context *ctx = call->ctx;
    shader_request request = {.kind = rectangle->kind};
    if (rectangle->kind < GL_RECTANGLE_STENCIL) {
        request.original = ctx->engine.stages[IR_STAGE_FRAGMENT].shader;
        request.clamps = rectangle->kind == GL_RECTANGLE_COLOR && gl_clamps_fragment_color(ctx);
        request.texture = __builtin_ctzll(~(uint64_t)request.original->usage.textures);
    }
    if (request.texture >= IR_MAX_TEXTURES) {
        gl_reject(call, GL_INVALID_OPERATION, "the fragment shader leaves no texture free for the pixels");
        return;
    }
    if (!ctx->pixel.shaders)
        ctx->pixel.shaders = calloc(1, sizeof *ctx->pixel.shaders);
    struct gl_pixel_shaders *shaders = ctx->pixel.shaders;
    if (shaders && !shaders->vertex)
        shaders->vertex = build(IR_STAGE_VERTEX, emit_vertex_shader, &(shader_request){0});
    ir_linked_shader *fragment = shaders && shaders->vertex ? find_fragment_shader(shaders, &request) : NULL;
    if (fragment)
        draw(ctx, rectangle, fragment, request.texture);
    else
        gl_reject_memory(call);
}
