#include "rig.h"

#include "ir/math.h"
#include "util/fp_mode.h"

#include <stdlib.h>

/* The viewport is a power of two, so that pixel positions survive the trip through clip space exactly. */
enum { VIEWPORT_SIZE = 256, BATCH_PRIMITIVES = 150 };

rig *rig_create(uint32_t samples) {
    rig *r = calloc(1, sizeof *r);
    r->samples = samples;
    r->state = (raster_state){
        .viewports = {{0, 0, VIEWPORT_SIZE, VIEWPORT_SIZE, 0, 1, {0, 0, RASTER_MAX_SIZE, RASTER_MAX_SIZE}}},
        .depth_zero_to_one = true,
        .line_width = 1,
        .point_size = 1,
        .max_point_size = RASTER_MAX_POINT_SIZE,
        .point_sprites = true,
        .multisample = true,
        .sample_mask = UINT32_MAX,
        .blend = {{.write_mask = 0xf}},
    };
    for (size_t index = 0; index < sizeof r->depth / sizeof(uint32_t); index++)
        ((uint32_t *)r->depth)[index] = util_float_bits(1);
    return r;
}

void rig_use_xor(rig *r) {
    r->state.blend[0].logic = true;
    r->state.blend[0].logic_op = 6;
}

static ir_linked_shader *make_shader(rig_shader kind) {
    util_arena arena = {0};
    ir_builder *b = ir_builder_create(&arena);
    ir_value id = IR_NONE;
    ir_intrinsic load = {IR_INTRINSIC_LOAD_INPUT, IR_I32, 1, IR_INTERPOLATE_FLAT, .index = IR_SLOT_GENERIC};
    ir_emit_intrinsic(b, &load, &id);
    if (kind == RIG_USES_QUADS) {
        ir_value change = ir_ddx(b, ir_convert_signed(b, IR_F32, id));
        id = ir_iadd(b, id, ir_convert_signed(b, IR_I32, change));
    } else if (kind == RIG_DISCARDS) {
        ir_begin_if(b, ir_ieq(b, id, ir_u32(b, 0)));
        ir_emit_intrinsic(b, &(ir_intrinsic){IR_INTRINSIC_DISCARD}, NULL);
        ir_end_if(b);
    }
    ir_emit_intrinsic(b, &(ir_intrinsic){IR_INTRINSIC_STORE_OUTPUT, .index = IR_OUTPUT_COLOR, .sources = {id}}, NULL);
    ir_linked_shader *shader = ir_linked_shader_create(&(ir_stage_info){IR_STAGE_FRAGMENT}, ir_builder_finish(b));
    util_arena_free(&arena);
    return shader;
}

static raster_surface make_surface(void *pixels, format_encoding encoding) {
    return (raster_surface){
        .pixels = pixels,
        .layout = format_array_layout(encoding, 32, 1),
        .width = RIG_WIDTH,
        .height = RIG_HEIGHT,
        .row_bytes = RIG_WIDTH * sizeof(uint32_t),
        .sample_bytes = RIG_PIXELS * sizeof(uint32_t),
    };
}

static void *allocate(void *arena, size_t size) {
    uint8_t *bytes = util_arena_alloc(arena, size + 32);
    return bytes + (-(uintptr_t)bytes & 31);
}

typedef struct {
    float positions[BATCH_PRIMITIVES * 3 + 8][4];
    uint32_t ids[BATCH_PRIMITIVES * 3];
    uint32_t corners[3][BATCH_PRIMITIVES + 8];
} batch_memory;

static raster_batch make_batch(batch_memory *memory, uint32_t size, const rig_vertex *vertices, uint32_t first,
                               uint32_t count) {
    for (uint32_t index = 0; index < count * size; index++) {
        rig_vertex vertex = vertices[first * size + index];
        float position[4] = {vertex.x * 2 / VIEWPORT_SIZE - 1, vertex.y * 2 / VIEWPORT_SIZE - 1, vertex.z, 1};
        memcpy(memory->positions[index], position, sizeof position);
        memory->ids[index] = first + index / size + 1;
        memory->corners[index % size][index / size] = index;
    }
    return (raster_batch){memory->positions,
                          memory->ids,
                          sizeof(uint32_t),
                          count * size,
                          {memory->corners[0], memory->corners[1], memory->corners[2]},
                          count};
}

static void render(raster_worker *worker, const raster_framebuffer *framebuffer, const raster_draw *draw, uint32_t size,
                   const rig_vertex *vertices, uint32_t primitive_count) {
    util_arena arena = {0};
    raster_chunk *chunks[RIG_MOST_VERTICES / BATCH_PRIMITIVES + 1];
    size_t chunk_count = 0;
    for (uint32_t first = 0; first < primitive_count; first += BATCH_PRIMITIVES) {
        batch_memory memory = {0};
        raster_batch batch =
            make_batch(&memory, size, vertices, first, UTIL_MIN(BATCH_PRIMITIVES, primitive_count - first));
        assert_true(raster_bin(worker, framebuffer, draw, &batch, (raster_allocator){allocate, &arena},
                               &chunks[chunk_count++]));
        assert_int_equal(batch.primitive_count, 0);
    }
    raster_plan *plan = raster_plan_create(framebuffer, chunks, chunk_count);
    for (uint32_t tile = 0; tile < raster_plan_tile_count(plan); tile++)
        assert_true(raster_render_tile(worker, plan, tile));
    raster_plan_destroy(plan);
    util_arena_free(&arena);
}

void rig_draw(rig *r, uint32_t primitive_size, const rig_vertex *vertices, uint32_t primitive_count) {
    static ir_linked_shader *shaders[RIG_DISCARDS + 1];
    if (!shaders[r->shader])
        shaders[r->shader] = make_shader(r->shader);
    raster_framebuffer framebuffer = {RIG_WIDTH, RIG_HEIGHT, 1, r->samples};
    framebuffer.color[0] = make_surface(r->color, FORMAT_UINT);
    framebuffer.depth = make_surface(r->depth, FORMAT_FLOAT);
    ir_slot_set written = {0};
    ir_slot_set_add(&written, IR_SLOT_GENERIC);
    kernel_shader_key key = {shaders[r->shader]->id};
    raster_pipeline_desc desc = {&framebuffer, &r->state, shaders[r->shader], &key, &written, primitive_size};
    _Atomic uint64_t passed = 0;
    raster_draw draw = {raster_pipeline_get(&desc), &r->state, &(kernel_resources){0}, &passed};

    raster_worker *worker = raster_worker_create();
    if (r->baseline)
        raster_worker_use_baseline(worker);
    util_fp_mode mode = util_fp_mode_enter();
    render(worker, &framebuffer, &draw, primitive_size, vertices, primitive_count);
    util_fp_mode_leave(mode);
    r->samples_passed += passed;
    raster_worker_destroy(worker);
    raster_pipeline_unref(draw.pipeline);
}
