#include "gl/legacy/pixel_shaders.h"

#include "gl/legacy/shaders.h"
#include "ir/math.h"

#include <stdlib.h>

enum { PIXEL_SLOT = LINK_SLOT_FOG_COORD + 1, CACHE_ENTRIES = 8 };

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

static void emit_vertex_shader(ir_builder *b, const gl_pixel_shader_request *request) {
    static const uint32_t slots[] = {IR_SLOT_POSITION, LINK_SLOT_FOG_COORD, LINK_SLOT_COLOR, LINK_SLOT_COLOR + 4};
    for (uint32_t attribute = 0; attribute < GL_PIXEL_ATTRIBUTE_COUNT; attribute++) {
        uint32_t unit = attribute - GL_PIXEL_TEX_COORD;
        uint32_t slot = attribute < GL_PIXEL_TEX_COORD ? slots[attribute] : LINK_SLOT_TEX_COORD + 4 * unit;
        for (uint32_t c = 0; c < 4; c++)
            emit_output(b, slot + c, emit_input(b, 4 * attribute + c));
    }
}

static ir_value emit_pixel_index(ir_builder *b, uint32_t axis) {
    return ir_f32_to_i32_truncated(b, emit_input(b, PIXEL_SLOT + axis));
}

static void emit_fetch(ir_builder *b, uint32_t texture, ir_type type, ir_value pixel[4]) {
    ir_intrinsic fetch = {IR_INTRINSIC_TEXTURE, type, 4, IR_TEXTURE_FETCH, IR_TARGET_2D, .extent = 1, .index = texture};
    for (uint32_t axis = 0; axis < 2; axis++)
        fetch.sources[IR_SOURCE_COORD + axis] = emit_pixel_index(b, axis);
    fetch.sources[IR_SOURCE_LOD] = ir_u32(b, 0);
    ir_emit_intrinsic(b, &fetch, pixel);
}

static void emit_bit_test(ir_builder *b, uint32_t texture) {
    ir_intrinsic fetch = {IR_INTRINSIC_TEXTURE, IR_I32,          4, IR_TEXTURE_FETCH, IR_TARGET_BUFFER,
                          .extent = 1,          .index = texture};
    fetch.sources[IR_SOURCE_COORD] = emit_pixel_index(b, 1);
    ir_value row[4];
    ir_emit_intrinsic(b, &fetch, row);
    ir_value shifted = ir_ushr(b, row[0], emit_pixel_index(b, 0));
    ir_value bit = ir_iand(b, shifted, ir_u32(b, 1));
    ir_begin_if(b, ir_ieq(b, bit, ir_u32(b, 0)));
    ir_emit_intrinsic(b, &(ir_intrinsic){IR_INTRINSIC_DISCARD}, NULL);
    ir_end_if(b);
}

static ir_value emit_clamp(ir_builder *b, const gl_pixel_shader_request *request, ir_value value) {
    return request->clamps ? ir_fsaturate(b, value) : value;
}

/* `data` is the pixel's colour, or NULL to keep the raster colour. Every other input is the same over a quad. */
static void replace_inputs(ir_builder *b, const ir_intrinsic *intrinsic, ir_value *results, void *data) {
    const ir_value *color = data;
    if (intrinsic->op != IR_INTRINSIC_LOAD_INPUT) {
        ir_emit_intrinsic(b, intrinsic, results);
    } else if (color && intrinsic->index - LINK_SLOT_COLOR < 4) {
        *results = color[intrinsic->index - LINK_SLOT_COLOR];
    } else {
        ir_intrinsic flat = *intrinsic;
        flat.mode = IR_INTERPOLATE_FLAT;
        ir_emit_intrinsic(b, &flat, results);
    }
}

static void emit_shaded_pixel(ir_builder *b, const gl_pixel_shader_request *request) {
    ir_value pixel[4];
    if (request->kind == GL_RECTANGLE_BITMAP)
        emit_bit_test(b, request->texture);
    else
        emit_fetch(b, request->texture, IR_F32, pixel);
    for (int c = 0; c < 4 && request->kind == GL_RECTANGLE_COLOR; c++)
        pixel[c] = emit_clamp(b, request, pixel[c]);
    ir_inline(b, request->original->function, replace_inputs, request->kind == GL_RECTANGLE_COLOR ? pixel : NULL);
    if (request->kind == GL_RECTANGLE_DEPTH && !ir_slot_set_has(&request->original->usage.outputs, IR_OUTPUT_DEPTH))
        emit_output(b, IR_OUTPUT_DEPTH, pixel[0]);
}

static ir_value emit_weight(ir_builder *b, uint32_t which) {
    ir_intrinsic load = {IR_INTRINSIC_LOAD_INPUT, IR_F32, 1, IR_INTERPOLATE_FLAT, .index = LINK_SLOT_COLOR + which};
    ir_value weight;
    ir_emit_intrinsic(b, &load, &weight);
    return weight;
}

static ir_value emit_stored(ir_builder *b, uint32_t buffer, uint32_t component) {
    ir_intrinsic load = {IR_INTRINSIC_LOAD_OUTPUT, IR_F32, 1, .index = IR_OUTPUT_COLOR + 4 * buffer + component};
    ir_value value;
    ir_emit_intrinsic(b, &load, &value);
    return value;
}

static void emit_weighted_pixel(ir_builder *b, const gl_pixel_shader_request *request) {
    ir_value pixel_weight = emit_weight(b, GL_WEIGHT_OF_PIXEL);
    ir_value stored_weight = emit_weight(b, GL_WEIGHT_OF_STORED);
    ir_value bias = emit_weight(b, GL_WEIGHT_OF_ONE);
    for (uint32_t c = 0; c < 4; c++) {
        ir_value sum = ir_ffma(b, emit_stored(b, 1, c), pixel_weight, bias);
        if (request->kind == GL_RECTANGLE_SUM)
            sum = ir_ffma(b, emit_stored(b, 0, c), stored_weight, sum);
        emit_output(b, IR_OUTPUT_COLOR + c, emit_clamp(b, request, sum));
    }
}

static void emit_stencil_pixel(ir_builder *b, const gl_pixel_shader_request *request) {
    ir_value pixel[4];
    emit_fetch(b, 0, IR_I32, pixel);
    emit_output(b, IR_OUTPUT_STENCIL, pixel[0]);
    if (request->kind == GL_RECTANGLE_DEPTH_STENCIL) {
        emit_fetch(b, 1, IR_F32, pixel);
        emit_output(b, IR_OUTPUT_DEPTH, pixel[0]);
    }
}

typedef void shader_emitter(ir_builder *b, const gl_pixel_shader_request *request);

static ir_linked_shader *build_in(util_arena *scratch, const ir_stage_info *info, shader_emitter *emit,
                                  const gl_pixel_shader_request *request) {
    if (setjmp(scratch->on_exhausted))
        return NULL;
    ir_builder *b = ir_builder_create(scratch);
    emit(b, request);
    return ir_linked_shader_create(info, ir_builder_finish(b));
}

static ir_linked_shader *build(ir_stage stage, shader_emitter *emit, const gl_pixel_shader_request *request) {
    const ir_linked_shader *original = request->original;
    ir_stage_info info = original ? original->info : (ir_stage_info){.stage = stage};
    util_arena scratch = {0};
    ir_linked_shader *shader = build_in(&scratch, &info, emit, request);
    util_arena_free(&scratch);
    if (shader && original)
        shader->usage.constant_bytes = original->usage.constant_bytes;
    return shader;
}

static ir_linked_shader *find_fragment_shader(struct gl_pixel_shaders *shaders,
                                              const gl_pixel_shader_request *request) {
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
    shader_emitter *emit = request->original                      ? emit_shaded_pixel
                           : request->kind < GL_RECTANGLE_STENCIL ? emit_weighted_pixel
                                                                  : emit_stencil_pixel;
    return shaders->fragments[oldest].shader = build(IR_STAGE_FRAGMENT, emit, request);
}

bool gl_find_pixel_shaders(gl_call *call, const gl_pixel_shader_request *request, ir_linked_shader **vertex,
                           ir_linked_shader **fragment) {
    gl_context *ctx = call->ctx;
    if (!ctx->pixel.shaders && !(ctx->pixel.shaders = calloc(1, sizeof *ctx->pixel.shaders)))
        return gl_reject_memory(call);
    struct gl_pixel_shaders *shaders = ctx->pixel.shaders;
    if (!shaders->vertex)
        shaders->vertex = build(IR_STAGE_VERTEX, emit_vertex_shader, &(gl_pixel_shader_request){0});
    *vertex = shaders->vertex;
    *fragment = find_fragment_shader(shaders, request);
    return (*vertex && *fragment) || gl_reject_memory(call);
}
