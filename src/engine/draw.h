/* engine/draw.h: draws and dispatches. The API layer keeps one engine_state, updates the parts that changed and says
 * which; the engine takes a snapshot of just those. Only bindings that the shaders use are read. */
#pragma once

#include "engine/buffer.h"
#include "engine/image.h"
#include "kernel/outputs.h"
#include "kernel/report.h"
#include "raster/state.h"

enum {
    ENGINE_MAX_FEEDBACK_BUFFERS = KERNEL_MAX_CAPTURE_BUFFERS,
    ENGINE_MAX_FEEDBACK_DWORDS = KERNEL_MAX_CAPTURE_DWORDS
};

typedef struct {
    engine_image *image;        /* with no image and no buffer, the texture is incomplete */
    engine_buffer_range buffer; /* for IR_TARGET_BUFFER */
    ir_texture_target target;
    format_layout layout;
    uint8_t swizzle[4]; /* format_swizzle, applied after the layout's own and after a depth comparison */
    uint32_t first_level, level_count, first_slice, slice_count;
    kernel_sampler sampler;
    engine_image *borders; /* or NULL. As kernel_border_texels has them, with an equal share of slices for each level */
} engine_texture;

typedef struct {
    engine_texture texture;
    bool is_image;
} engine_descriptor;

typedef struct {
    const engine_descriptor **entries; /* some are NULL */
    uint32_t count;
    uint64_t version; /* of the handles: different whenever the entries are */
} engine_descriptor_table;

/* What handles lead to, laid out like kernel_descriptors. A draw pays for the resident handles only once in a pass. */
typedef struct {
    engine_descriptor_table units, handles;
} engine_descriptors;

typedef struct {
    ir_linked_shader *shader; /* NULL for a stage that is absent */
    const void *constants;    /* usage.constant_bytes of them */
    engine_buffer_range uniform_blocks[IR_MAX_UNIFORM_BLOCKS];
    engine_buffer_range storage_blocks[IR_MAX_STORAGE_BLOCKS];
    engine_texture textures[IR_MAX_TEXTURES];
    engine_texture images[IR_MAX_IMAGES];  /* of one level, with no swizzle or sampler; they go with the textures */
    const engine_descriptors *descriptors; /* if the shader uses handles; they go with the textures too */
} engine_stage;

/* With no buffer, `pointer` is the caller's memory, and each draw copies what it reads. With one, it is an offset.
 * An array that is off is its current value: the caller's memory, with a stride of 0. */
typedef struct {
    engine_buffer *buffer;
    const void *pointer;
    format_layout layout;
    uint32_t stride_bytes;
    uint32_t divisor;
} engine_attribute;

typedef struct {
    uint32_t width, height, layers, samples;
    engine_surface color[IR_MAX_DRAW_BUFFERS], depth, stencil; /* colour by draw buffer */
} engine_framebuffer;

typedef kernel_capture_layout engine_feedback_layout;

/* One run of transform feedback, from begin to end: its buffers, and how much has been written to them. */
typedef struct engine_feedback engine_feedback;
engine_feedback *engine_feedback_create(const engine_feedback_layout *layout,
                                        const engine_buffer_range buffers[ENGINE_MAX_FEEDBACK_BUFFERS]);
void engine_feedback_unref(engine_feedback *feedback); /* takes NULL */

typedef struct {
    engine_stage stages[IR_STAGE_COUNT];
    engine_attribute attributes[IR_MAX_ATTRIBUTES];
    engine_framebuffer framebuffer;
    raster_state raster;
    engine_feedback *feedback; /* NULL unless active and not paused */
    bool rasterizer_discard;   /* this and the rest go with ENGINE_CHANGED_RASTER */
    bool first_vertex_provokes;
    float default_levels[6]; /* of tessellation with no control shader: outer, then inner */
} engine_state;

/* New contents of a bound buffer or image need no bit. */
typedef enum {
    ENGINE_CHANGED_SHADERS = 1 << 0, /* implies the next three */
    ENGINE_CHANGED_CONSTANTS = 1 << 1,
    ENGINE_CHANGED_BLOCKS = 1 << 2,
    ENGINE_CHANGED_TEXTURES = 1 << 3,
    ENGINE_CHANGED_ATTRIBUTES = 1 << 4,
    ENGINE_CHANGED_FRAMEBUFFER = 1 << 5,
    ENGINE_CHANGED_RASTER = 1 << 6,
    ENGINE_CHANGED_FEEDBACK = 1 << 7,
    ENGINE_CHANGED_ALL = (1 << 8) - 1,
} engine_changes;

typedef struct {
    ir_topology topology;
    uint32_t first, count; /* vertices, or indices from `indices` on */
    uint32_t instance_count, base_instance;
    int32_t base_vertex;
    uint32_t draw_id;
    uint32_t patch_vertices;

    uint32_t index_bytes; /* 1, 2 or 4; 0 for no indices */
    engine_buffer *index_buffer;
    const void *indices; /* the caller's memory, or an offset in index_buffer */
    bool restarts;
    uint32_t restart_index;

    engine_feedback *count_from; /* in place of `count`; the draw waits for what writes it */
    uint32_t count_stream;
} engine_draw_call;

/* A grid past these limits, as a shader or an indirect buffer may ask for, launches nothing. */
enum { ENGINE_MAX_GROUPS_ON_AXIS = INT32_MAX, ENGINE_MAX_MESH_GROUPS = 1 << 22 };

/* The work groups of the task shader or, failing that, of the mesh shader. */
typedef struct {
    uint32_t groups[3];
    uint32_t first_task; /* added to their x */
    uint32_t draw_id;
} engine_mesh_call;

/* `changes` are engine_changes since the last draw or dispatch on this queue. */
void engine_draw(engine_queue *queue, const engine_state *state, uint32_t changes, const engine_draw_call *call);
void engine_draw_mesh(engine_queue *queue, const engine_state *state, uint32_t changes, const engine_mesh_call *call);
void engine_dispatch(engine_queue *queue, const engine_state *state, uint32_t changes, const uint32_t groups[3],
                     engine_buffer_range indirect);

/* Where the queue's shaders report to (ir/report.h). Change it only while the queue is idle. */
kernel_listener *engine_listener(engine_queue *queue);

/* What is recorded from now on is charged to `tag` (util/profile.h). */
void engine_set_tag(engine_queue *queue, uint64_t tag);
