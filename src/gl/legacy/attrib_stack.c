/* glPushAttrib and glPushClientAttrib (GL 4.6 compatibility §21.6). Plain state is saved as bytes, from a table. */
#include "gl/legacy/immediate.h"

#include "gl/framebuffer/framebuffer.h"

#include <assert.h>
#include <pthread.h>
#include <stdlib.h>

typedef struct {
    GLbitfield groups;
    uint32_t offset, size_bytes;
    uint32_t dirties;
} region;

#define REGION(groups, member, dirties) \
    { groups, offsetof(gl_context, member), sizeof(((gl_context *)0)->member), dirties }

enum { SHADERS = GL_DIRTY_LEGACY_SHADERS, SHADERS_AND_VALUES = SHADERS | GL_DIRTY_LEGACY_VALUES };

static const region regions[] = {
    REGION(GL_ACCUM_BUFFER_BIT, framebuffer.accumulation_clear, 0),
    REGION(GL_COLOR_BUFFER_BIT, color.buffers, GL_DIRTY_BLEND),
    REGION(GL_COLOR_BUFFER_BIT, color.blend_color, GL_DIRTY_BLEND),
    REGION(GL_COLOR_BUFFER_BIT, color.clear, 0),
    REGION(GL_COLOR_BUFFER_BIT, color.dither, GL_DIRTY_BLEND),
    REGION(GL_COLOR_BUFFER_BIT, color.logic, GL_DIRTY_BLEND),
    REGION(GL_COLOR_BUFFER_BIT, color.logic_op, GL_DIRTY_BLEND),
    REGION(GL_COLOR_BUFFER_BIT, color.framebuffer_srgb, GL_DIRTY_FRAMEBUFFER),
    REGION(GL_COLOR_BUFFER_BIT | GL_ENABLE_BIT, color.clamp_fragment, GL_DIRTY_COLOR_CLAMP),
    REGION(GL_COLOR_BUFFER_BIT | GL_ENABLE_BIT, color.clamp_read, 0),
    REGION(GL_COLOR_BUFFER_BIT, legacy.alpha_test, SHADERS_AND_VALUES),
    REGION(GL_COLOR_BUFFER_BIT, legacy.index, 0),
    REGION(GL_CURRENT_BIT, vertex.current, 0),
    REGION(GL_CURRENT_BIT, legacy.raster, 0),
    REGION(GL_DEPTH_BUFFER_BIT, depth, GL_DIRTY_DEPTH_STENCIL),
    REGION(GL_EVAL_BIT, legacy.evaluators, 0),
    REGION(GL_FOG_BIT, legacy.fog, SHADERS_AND_VALUES),
    REGION(GL_HINT_BIT, hints, 0),
    REGION(GL_LIGHTING_BIT, legacy.lighting, SHADERS | GL_DIRTY_LIGHT | GL_DIRTY_MATERIAL),
    REGION(GL_LIGHTING_BIT | GL_ENABLE_BIT, color.clamp_vertex, GL_DIRTY_COLOR_CLAMP),
    REGION(GL_LIGHTING_BIT, transform.provoking_vertex, GL_DIRTY_TRANSFORM),
    REGION(GL_LINE_BIT, line, GL_DIRTY_PRIMITIVE),
    REGION(GL_LIST_BIT, legacy.list_base, 0),
    REGION(GL_MULTISAMPLE_BIT, multisample, GL_DIRTY_MULTISAMPLE),
    REGION(GL_PIXEL_MODE_BIT, pixel.transfer.mode, 0),
    REGION(GL_POINT_BIT, point, GL_DIRTY_POINT),
    REGION(GL_POINT_BIT, legacy.coord_replace, SHADERS),
    REGION(GL_POLYGON_BIT, polygon, GL_DIRTY_PRIMITIVE),
    REGION(GL_POLYGON_BIT, legacy.polygon_stipple, SHADERS),
    REGION(GL_POLYGON_STIPPLE_BIT, legacy.stipple_rows, GL_DIRTY_LEGACY_VALUES),
    REGION(GL_SCISSOR_BIT, scissors, GL_DIRTY_VIEWPORT),
    REGION(GL_STENCIL_BUFFER_BIT, stencil, GL_DIRTY_DEPTH_STENCIL),
    REGION(GL_TEXTURE_BIT, legacy.textures, SHADERS_AND_VALUES),
    REGION(GL_TEXTURE_BIT | GL_ENABLE_BIT, legacy.texturing, SHADERS),
    REGION(GL_TEXTURE_BIT, texture.active_unit, 0),
    REGION(GL_TRANSFORM_BIT, legacy.transform, SHADERS_AND_VALUES),
    REGION(GL_TRANSFORM_BIT, transform.clip_distances, GL_DIRTY_TRANSFORM),
    REGION(GL_TRANSFORM_BIT, transform.depth_clamp, GL_DIRTY_TRANSFORM),
    REGION(GL_TRANSFORM_BIT, transform.clip_origin, GL_DIRTY_TRANSFORM | GL_DIRTY_VIEWPORT | GL_DIRTY_PRIMITIVE),
    REGION(GL_TRANSFORM_BIT, transform.clip_depth_mode, GL_DIRTY_TRANSFORM | GL_DIRTY_VIEWPORT),
    REGION(GL_VIEWPORT_BIT, viewports, GL_DIRTY_VIEWPORT),
};

/* GL_ENABLE_BIT saves every switch of these parts. The others' switches are client or debug state. */
static const gl_state_row *const switched_parts[] = {gl_viewport_state_rows, gl_rasterization_state_rows,
                                                     gl_fragment_state_rows, gl_texture_state_rows,
                                                     gl_legacy_state_rows};

enum { SAVED_UNITS = IR_MAX_TEXTURES };

typedef struct {
    gl_texture *texture; /* referenced */
    uint32_t unit;
    gl_texture_parameters parameters;
} saved_texture;

typedef struct {
    GLbitfield groups;
    uint8_t *bytes;
    GLuint framebuffers[2]; /* draw, read */
    GLenum draw_buffers[GL_LIMIT_DRAW_BUFFERS], read_buffer;
    saved_texture *textures;
    uint32_t texture_count;
    gl_texture_parameters default_parameters[IR_TARGET_COUNT];
    float lod_biases[SAVED_UNITS];
} server_frame;

typedef struct {
    GLbitfield groups;
    gl_pixel_store pack, unpack;
    gl_buffer *pack_buffer, *unpack_buffer, *array_buffer; /* referenced, like the next two */
    gl_vertex_array *bound, *copy;
    gl_vertex_state vertex;
} client_frame;

struct gl_attrib_stacks {
    server_frame *server[GL_LIMIT_ATTRIB_STACK_DEPTH];
    client_frame *client[GL_LIMIT_ATTRIB_STACK_DEPTH];
};

enum { MAX_SWITCHES = 256 };

/* Finding these among the rows takes far longer than saving them. */
static struct {
    uint32_t count;
    uint32_t offsets[MAX_SWITCHES], dirties[MAX_SWITCHES];
} switches;

static bool is_saved_with_region(const gl_state_row *row) {
    for (const region *r = regions; r < regions + UTIL_COUNT(regions); r++) {
        if ((r->groups & GL_ENABLE_BIT) && row->offset_bytes - r->offset < r->size_bytes)
            return true;
    }
    return false;
}

static void list_switches(void) {
    for (size_t part = 0; part < UTIL_COUNT(switched_parts); part++) {
        for (const gl_state_row *row = switched_parts[part]; row->name; row++) {
            if (!row->is_switch || !row->offset_bytes || is_saved_with_region(row))
                continue;
            uint32_t count = UTIL_MAX(row->index_count, 1);
            assert(switches.count + count <= MAX_SWITCHES);
            for (uint32_t i = 0; i < count; i++) {
                switches.offsets[switches.count] = row->offset_bytes + i * row->stride_bytes;
                switches.dirties[switches.count++] = row->dirties;
            }
        }
    }
}

static size_t measure_regions(GLbitfield groups) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, list_switches);
    size_t size = switches.count;
    for (const region *r = regions; r < regions + UTIL_COUNT(regions); r++)
        size += r->groups & groups ? r->size_bytes : 0;
    return size;
}

static void save_regions(const gl_context *ctx, GLbitfield groups, uint8_t *restrict bytes) {
    for (const region *r = regions; r < regions + UTIL_COUNT(regions); r++) {
        if (r->groups & groups)
            bytes = mempcpy(bytes, (const uint8_t *)ctx + r->offset, r->size_bytes);
    }
    for (uint32_t i = 0, count = groups & GL_ENABLE_BIT ? switches.count : 0; i < count; i++)
        bytes[i] = ((const uint8_t *)ctx)[switches.offsets[i]];
}

static void restore_regions(gl_context *ctx, GLbitfield groups, const uint8_t *bytes) {
    for (const region *r = regions; r < regions + UTIL_COUNT(regions); r++) {
        if (r->groups & groups) {
            gl_set_state(ctx, (uint8_t *)ctx + r->offset, bytes, r->size_bytes, r->dirties);
            bytes += r->size_bytes;
        }
    }
    for (uint32_t i = 0, count = groups & GL_ENABLE_BIT ? switches.count : 0; i < count; i++)
        gl_set_state(ctx, (uint8_t *)ctx + switches.offsets[i], &bytes[i], 1, switches.dirties[i]);
}

static bool has_bindings(const gl_context *ctx, uint32_t unit) {
    static gl_texture *const none[IR_TARGET_COUNT];
    return memcmp(ctx->texture.units[unit].bound, none, sizeof none) != 0;
}

static bool save_textures(gl_context *ctx, server_frame *frame) {
    for (ir_texture_target target = 0; target < IR_TARGET_COUNT; target++)
        frame->default_parameters[target] = ctx->texture.defaults[target]->parameters;
    size_t capacity_bytes = 0;
    for (uint32_t unit = 0; unit < SAVED_UNITS; unit++) {
        frame->lod_biases[unit] = ctx->texture.units[unit].lod_bias;
        if (!has_bindings(ctx, unit))
            continue;
        for (ir_texture_target target = 0; target < IR_TARGET_COUNT; target++) {
            gl_texture *texture = ctx->texture.units[unit].bound[target];
            if (!texture)
                continue;
            if (!gl_reserve(&frame->textures, &capacity_bytes, frame->texture_count + 1, sizeof(saved_texture)))
                return false;
            frame->textures[frame->texture_count++] =
                (saved_texture){gl_object_ref(texture), unit, texture->parameters};
        }
    }
    return true;
}

static void restore_parameters(gl_context *ctx, gl_texture *texture, const gl_texture_parameters *saved) {
    if (memcmp(&texture->parameters, saved, sizeof *saved) != 0) {
        texture->parameters = *saved;
        gl_texture_changed(ctx, texture);
    }
}

static void unbind_all(gl_context *ctx, uint32_t unit) {
    for (ir_texture_target target = 0; target < IR_TARGET_COUNT; target++)
        gl_object_bind(&ctx->texture.units[unit].bound[target], NULL);
}

static void restore_textures(gl_context *ctx, const server_frame *frame) {
    for (ir_texture_target target = 0; target < IR_TARGET_COUNT; target++)
        restore_parameters(ctx, ctx->texture.defaults[target], &frame->default_parameters[target]);
    for (uint32_t unit = 0; unit < SAVED_UNITS; unit++) {
        GL_SET_STATE(ctx, texture.units[unit].lod_bias, frame->lod_biases[unit], GL_DIRTY_TEXTURES);
        if (has_bindings(ctx, unit)) {
            unbind_all(ctx, unit);
            ctx->dirty |= GL_DIRTY_TEXTURES;
        }
    }
    for (uint32_t i = 0; i < frame->texture_count; i++) {
        const saved_texture *saved = &frame->textures[i];
        if (saved->texture->object.deleted)
            continue;
        gl_object_bind(&ctx->texture.units[saved->unit].bound[saved->texture->target], saved->texture);
        restore_parameters(ctx, saved->texture, &saved->parameters);
        ctx->dirty |= GL_DIRTY_TEXTURES;
    }
}

/* The choice of buffers belongs to a framebuffer, so it is restored only to the one that it came from. */
static void restore_buffer_choice(gl_context *ctx, const server_frame *frame) {
    gl_framebuffer *draw = ctx->framebuffer.draw, *read = ctx->framebuffer.read;
    if ((frame->groups & GL_COLOR_BUFFER_BIT) && draw->object.name == frame->framebuffers[0])
        gl_set_state(ctx, draw->draw_buffers, frame->draw_buffers, sizeof frame->draw_buffers, GL_DIRTY_FRAMEBUFFER);
    if ((frame->groups & GL_PIXEL_MODE_BIT) && read->object.name == frame->framebuffers[1])
        read->read_buffer = frame->read_buffer;
}

static void destroy_server_frame(server_frame *frame) {
    for (uint32_t i = 0; i < frame->texture_count; i++)
        gl_object_unref(frame->textures[i].texture);
    free(frame->textures);
    free(frame->bytes);
    free(frame);
}

/* A zeroed frame for a stack that has room for it, or NULL after an error. */
static void *create_frame(gl_call *call, uint32_t depth, size_t size_bytes) {
    gl_legacy_state *legacy = &call->ctx->legacy;
    if (depth == GL_LIMIT_ATTRIB_STACK_DEPTH) {
        gl_reject(call, GL_STACK_OVERFLOW, "the stack is already %u deep", depth);
        return NULL;
    }
    if (!legacy->attrib_stacks)
        legacy->attrib_stacks = calloc(1, sizeof *legacy->attrib_stacks);
    void *frame = legacy->attrib_stacks ? calloc(1, size_bytes) : NULL;
    if (!frame)
        gl_reject_memory(call);
    return frame;
}

/* Fills a zeroed frame. False when memory runs out. */
static bool save_state(gl_context *ctx, GLbitfield groups, server_frame *frame) {
    frame->groups = groups;
    frame->bytes = malloc(measure_regions(groups));
    if (!frame->bytes || ((groups & GL_TEXTURE_BIT) && !save_textures(ctx, frame)))
        return false;
    gl_track_color(ctx);
    save_regions(ctx, groups, frame->bytes);
    frame->framebuffers[0] = gl_object_name(ctx->framebuffer.draw);
    frame->framebuffers[1] = gl_object_name(ctx->framebuffer.read);
    memcpy(frame->draw_buffers, ctx->framebuffer.draw->draw_buffers, sizeof frame->draw_buffers);
    frame->read_buffer = ctx->framebuffer.read->read_buffer;
    return true;
}

static void restore_state(gl_context *ctx, const server_frame *frame) {
    restore_regions(ctx, frame->groups, frame->bytes);
    if (frame->groups & GL_TEXTURE_BIT)
        restore_textures(ctx, frame);
    restore_buffer_choice(ctx, frame);
    gl_track_color(ctx);
}

void gl_api_PushAttrib(gl_call *call, GLbitfield groups) {
    gl_context *ctx = call->ctx;
    server_frame *frame = create_frame(call, ctx->legacy.attrib_depth, sizeof *frame);
    if (!frame)
        return;
    if (!save_state(ctx, groups, frame)) {
        destroy_server_frame(frame);
        gl_reject_memory(call);
        return;
    }
    ctx->legacy.attrib_stacks->server[ctx->legacy.attrib_depth++] = frame;
}

void gl_api_PopAttrib(gl_call *call) {
    gl_context *ctx = call->ctx;
    if (!ctx->legacy.attrib_depth) {
        gl_reject(call, GL_STACK_UNDERFLOW, "nothing has been pushed");
        return;
    }
    server_frame *frame = ctx->legacy.attrib_stacks->server[--ctx->legacy.attrib_depth];
    restore_state(ctx, frame);
    destroy_server_frame(frame);
}

/* Default textures are each context's own, and the others mean something only to contexts that share them. */
static void retarget_textures(server_frame *frame, const gl_context *to, bool shares_objects) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < frame->texture_count; i++) {
        saved_texture saved = frame->textures[i];
        if (saved.unit == SAVED_UNITS)
            gl_object_bind(&saved.texture, to->texture.defaults[saved.texture->target]);
        if (saved.texture && (saved.unit == SAVED_UNITS || shares_objects))
            frame->textures[kept++] = saved;
        else
            gl_object_unref(saved.texture);
    }
    frame->texture_count = kept;
}

bool gl_context_copy(gl_context *to, gl_context *from, uint32_t groups) {
    server_frame *frame = calloc(1, sizeof *frame);
    if (!frame)
        return false;
    bool is_saved = save_state(from, groups, frame);
    if (is_saved) {
        retarget_textures(frame, to, to->shared == from->shared);
        restore_state(to, frame);
    }
    destroy_server_frame(frame);
    return is_saved;
}

static void destroy_client_frame(client_frame *frame) {
    gl_object_unref(frame->pack_buffer);
    gl_object_unref(frame->unpack_buffer);
    gl_object_unref(frame->array_buffer);
    gl_object_unref(frame->bound);
    gl_object_unref(frame->copy);
    free(frame);
}

void gl_api_PushClientAttrib(gl_call *call, GLbitfield groups) {
    gl_context *ctx = call->ctx;
    client_frame *frame = create_frame(call, ctx->legacy.client_attrib_depth, sizeof *frame);
    if (!frame)
        return;
    *frame = (client_frame){
        .groups = groups,
        .pack = ctx->pixel.pack,
        .unpack = ctx->pixel.unpack,
        .pack_buffer = gl_object_ref(ctx->buffers.pixel_pack),
        .unpack_buffer = gl_object_ref(ctx->buffers.pixel_unpack),
        .array_buffer = gl_object_ref(ctx->buffers.array),
        .bound = gl_object_ref(ctx->vertex.bound),
        .vertex = ctx->vertex,
    };
    if ((groups & GL_CLIENT_VERTEX_ARRAY_BIT) && !(frame->copy = gl_vertex_array_create(0))) {
        destroy_client_frame(frame);
        gl_reject_memory(call);
        return;
    }
    if (frame->copy)
        gl_vertex_array_copy(frame->copy, frame->bound);
    ctx->legacy.attrib_stacks->client[ctx->legacy.client_attrib_depth++] = frame;
}

static void restore_buffer(gl_buffer **binding, gl_buffer *saved) {
    gl_object_bind(binding, saved && !saved->object.deleted ? saved : NULL);
}

static void restore_arrays(gl_context *ctx, const client_frame *frame) {
    gl_vertex_state *vertex = &ctx->vertex;
    vertex->restart = frame->vertex.restart;
    vertex->restart_fixed_index = frame->vertex.restart_fixed_index;
    vertex->restart_index = frame->vertex.restart_index;
    vertex->client_active_texture = frame->vertex.client_active_texture;
    restore_buffer(&ctx->buffers.array, frame->array_buffer);
    if (frame->bound->object.deleted)
        return;
    gl_object_bind(&vertex->bound, frame->bound);
    gl_vertex_array_copy(vertex->bound, frame->copy);
    ctx->dirty |= GL_DIRTY_ATTRIBUTES;
}

static void restore_client_state(gl_context *ctx, const client_frame *frame) {
    if (frame->groups & GL_CLIENT_PIXEL_STORE_BIT) {
        ctx->pixel.pack = frame->pack;
        ctx->pixel.unpack = frame->unpack;
        restore_buffer(&ctx->buffers.pixel_pack, frame->pack_buffer);
        restore_buffer(&ctx->buffers.pixel_unpack, frame->unpack_buffer);
    }
    if (frame->groups & GL_CLIENT_VERTEX_ARRAY_BIT)
        restore_arrays(ctx, frame);
}

void gl_api_PopClientAttrib(gl_call *call) {
    gl_context *ctx = call->ctx;
    if (!ctx->legacy.client_attrib_depth) {
        gl_reject(call, GL_STACK_UNDERFLOW, "nothing has been pushed");
        return;
    }
    client_frame *frame = ctx->legacy.attrib_stacks->client[--ctx->legacy.client_attrib_depth];
    restore_client_state(ctx, frame);
    destroy_client_frame(frame);
}

void gl_api_ClientAttribDefaultEXT(gl_call *call, GLbitfield groups) {
    gl_context *ctx = call->ctx;
    client_frame initial = {groups, .pack.alignment = 4, .unpack.alignment = 4, .bound = ctx->vertex.bound,
                            .copy = gl_vertex_array_create(0)};
    if (initial.copy)
        restore_client_state(ctx, &initial);
    else
        gl_reject_memory(call);
    gl_object_unref(initial.copy);
}

void gl_api_PushClientAttribDefaultEXT(gl_call *call, GLbitfield groups) {
    uint32_t depth = call->ctx->legacy.client_attrib_depth;
    gl_api_PushClientAttrib(call, groups);
    if (call->ctx->legacy.client_attrib_depth > depth)
        gl_api_ClientAttribDefaultEXT(call, groups);
}

void gl_attrib_stacks_destroy(gl_context *ctx) {
    gl_legacy_state *legacy = &ctx->legacy;
    while (legacy->attrib_depth)
        destroy_server_frame(legacy->attrib_stacks->server[--legacy->attrib_depth]);
    while (legacy->client_attrib_depth)
        destroy_client_frame(legacy->attrib_stacks->client[--legacy->client_attrib_depth]);
    free(legacy->attrib_stacks);
}
