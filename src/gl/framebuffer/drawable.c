#include "gl/framebuffer/drawable.h"

#include "gl/context.h"

struct gl_drawable {
    gl_object object;
    gl_visual visual;
    format_info color_format;
    _Atomic uint32_t stamp;

    pthread_mutex_t lock; /* of all that follows */
    gl_drawable_hooks hooks;
    uint32_t width, height;
    gl_renderbuffer *buffers[GL_SLOT_COUNT];
    bool shows_back; /* as it was at the last swap */
};

static format_info choose_color_format(const gl_visual *visual) {
    bool has_alpha = visual->color_bits[3];
    if (visual->color_bits[0] == 32)
        return *format_find(has_alpha ? GL_RGBA32F : GL_RGB32F);
    if (visual->color_bits[0] == 16)
        return *format_find(has_alpha ? GL_RGBA16 : GL_RGB16);
    if (visual->color_bits[0] == 5)
        return *format_find(GL_RGB565);
    GLenum linear = has_alpha ? GL_RGBA8 : GL_RGB8, srgb = has_alpha ? GL_SRGB8_ALPHA8 : GL_SRGB8;
    format_info format = *format_find(visual->srgb_capable ? srgb : linear);
    format.layout.swizzle[0] = FORMAT_Z; /* window systems show BGRA */
    format.layout.swizzle[2] = FORMAT_X;
    return format;
}

static const format_info *format_of_slot(const gl_drawable *drawable, gl_slot slot) {
    if (slot == GL_SLOT_ACCUMULATION)
        return format_find(GL_RGBA16_SNORM);
    if (slot == GL_SLOT_STENCIL)
        return format_find(GL_STENCIL_INDEX8);
    if (slot == GL_SLOT_DEPTH)
        return format_find(drawable->visual.depth_bits <= 16 ? GL_DEPTH_COMPONENT16 : GL_DEPTH_COMPONENT24);
    return &drawable->color_format;
}

static void drop_buffers(gl_drawable *drawable) {
    for (gl_slot slot = 0; slot < GL_SLOT_COUNT; slot++)
        gl_object_bind(&drawable->buffers[slot], NULL);
    drawable->shows_back = false;
    drawable->stamp++;
}

static void release_drawable(gl_object *object) {
    gl_drawable *drawable = (gl_drawable *)object;
    drop_buffers(drawable);
    pthread_mutex_destroy(&drawable->lock);
}

gl_drawable *gl_drawable_create(const gl_visual *visual, const gl_drawable_hooks *hooks) {
    gl_drawable *drawable = gl_object_create(sizeof *drawable, 0, release_drawable);
    if (!drawable)
        return NULL;
    pthread_mutex_init(&drawable->lock, NULL);
    drawable->visual = *visual;
    drawable->color_format = choose_color_format(visual);
    drawable->hooks = *hooks;
    drawable->stamp = 1;
    return drawable;
}

void gl_drawable_release(gl_drawable *drawable) {
    if (!drawable)
        return;
    pthread_mutex_lock(&drawable->lock);
    drawable->hooks = (gl_drawable_hooks){0};
    pthread_mutex_unlock(&drawable->lock);
    gl_object_unref(drawable);
}

const gl_visual *gl_drawable_visual(const gl_drawable *drawable) {
    return &drawable->visual;
}

uint32_t gl_drawable_slots(const gl_drawable *drawable) {
    if (!drawable)
        return 0;
    const gl_visual *visual = &drawable->visual;
    uint32_t slots = (1u << GL_SLOT_COUNT) - 1;
    slots &= ~(visual->double_buffered ? 0 : GL_SLOTS_BACK);
    slots &= ~(visual->stereo ? 0 : GL_SLOTS_RIGHT);
    slots &= ~(visual->depth_bits ? 0 : 1u << GL_SLOT_DEPTH);
    slots &= ~(visual->stencil_bits ? 0 : 1u << GL_SLOT_STENCIL);
    return slots;
}

static void ask_size(gl_drawable *drawable) {
    uint32_t width = drawable->width, height = drawable->height;
    if (drawable->hooks.get_size)
        drawable->hooks.get_size(drawable->hooks.owner, &width, &height);
    width = UTIL_MIN(width, RASTER_MAX_SIZE);
    height = UTIL_MIN(height, RASTER_MAX_SIZE);
    if (width == drawable->width && height == drawable->height)
        return;
    drawable->width = width;
    drawable->height = height;
    drop_buffers(drawable);
}

void gl_follow_drawable(gl_context *ctx, gl_framebuffer *framebuffer) {
    gl_drawable *drawable = framebuffer->drawable;
    if (!drawable || framebuffer->drawable_stamp == drawable->stamp)
        return;
    pthread_mutex_lock(&drawable->lock);
    framebuffer->drawable_stamp = drawable->stamp;
    framebuffer->drawable_shape =
        (gl_framebuffer_shape){drawable->width, drawable->height, 0, gl_round_samples(drawable->visual.samples)};
    pthread_mutex_unlock(&drawable->lock);
    for (gl_slot slot = 0; slot < GL_SLOT_COUNT; slot++)
        gl_attach(framebuffer, slot, (gl_attachment){0});
    gl_framebuffer_changed(ctx, framebuffer);
}

static void follow_drawables(gl_context *ctx) {
    gl_follow_drawable(ctx, ctx->framebuffer.default_draw);
    gl_follow_drawable(ctx, ctx->framebuffer.default_read);
}

static gl_renderbuffer *make_buffer(gl_context *ctx, gl_drawable *drawable, gl_slot slot) {
    gl_renderbuffer *buffer = gl_renderbuffer_create(0);
    if (!buffer)
        return NULL;
    const format_info *format = format_of_slot(drawable, slot);
    uint32_t samples = slot == GL_SLOT_ACCUMULATION ? 0 : gl_round_samples(drawable->visual.samples);
    buffer->image = (gl_image){format, format->name, drawable->width, drawable->height, 1, samples, true};
    if (!gl_image_allocate(&buffer->image, (gl_chain_shape){.levels = 1, .slices = 1})) {
        gl_object_unref(buffer);
        return NULL;
    }
    engine_surface surface = gl_image_raw_surface(&buffer->image, GL_PLANE_MAIN);
    if (slot == GL_SLOT_FRONT_LEFT && drawable->hooks.fetch && surface.image)
        drawable->hooks.fetch(drawable->hooks.owner, ctx->queue, &surface);
    return buffer;
}

static gl_slot drawn_slot(const gl_drawable *drawable) {
    return drawable->visual.double_buffered ? GL_SLOT_BACK_LEFT : GL_SLOT_FRONT_LEFT;
}

static engine_surface surface_of_slot(const gl_drawable *drawable, gl_slot slot) {
    const gl_renderbuffer *buffer = drawable->buffers[slot];
    return buffer ? gl_image_raw_surface(&buffer->image, GL_PLANE_MAIN) : (engine_surface){0};
}

static void realize_buffer(gl_context *ctx, gl_drawable *drawable, gl_slot slot) {
    if (!drawable->buffers[slot])
        drawable->buffers[slot] = make_buffer(ctx, drawable, slot);
}

engine_surface gl_drawable_color(gl_drawable *drawable, gl_context *ctx) {
    pthread_mutex_lock(&drawable->lock);
    ask_size(drawable);
    realize_buffer(ctx, drawable, drawn_slot(drawable));
    engine_surface color = surface_of_slot(drawable, drawn_slot(drawable));
    pthread_mutex_unlock(&drawable->lock);
    follow_drawables(ctx);
    return color;
}

engine_surface gl_drawable_depth(gl_drawable *drawable) {
    pthread_mutex_lock(&drawable->lock);
    engine_surface depth = surface_of_slot(drawable, GL_SLOT_DEPTH);
    pthread_mutex_unlock(&drawable->lock);
    return depth;
}

void gl_attach_drawable_buffer(gl_call *call, gl_framebuffer *framebuffer, gl_slot slot) {
    gl_drawable *drawable = framebuffer->drawable;
    pthread_mutex_lock(&drawable->lock);
    /* If another thread has just resized it, its buffers do not have the size that this command is working with. */
    bool is_current =
        drawable->width == framebuffer->drawable_shape.width && drawable->height == framebuffer->drawable_shape.height;
    if (is_current) {
        realize_buffer(call->ctx, drawable, slot);
        gl_attach(framebuffer, slot, (gl_attachment){.renderbuffer = drawable->buffers[slot]});
    }
    pthread_mutex_unlock(&drawable->lock);
    if (is_current && !framebuffer->attachments[slot].renderbuffer)
        gl_reject_memory(call);
}

static void present(gl_drawable *drawable, engine_queue *queue, gl_slot slot, const util_rect *damage) {
    engine_surface color = surface_of_slot(drawable, slot);
    if (!drawable->hooks.present || !color.image)
        return;
    util_rect area = {0, 0, (int32_t)drawable->width, (int32_t)drawable->height};
    if (damage && drawable->shows_back)
        area = util_rect_intersect(area, *damage);
    drawable->hooks.present(drawable->hooks.owner, queue, &color, area);
    drawable->shows_back = slot == GL_SLOT_BACK_LEFT;
}

static void drop_front(gl_drawable *drawable) {
    if (!drawable->buffers[GL_SLOT_FRONT_LEFT])
        return;
    gl_object_bind(&drawable->buffers[GL_SLOT_FRONT_LEFT], NULL);
    drawable->stamp++;
}

static void exchange(gl_drawable *drawable, gl_slot front, gl_slot back) {
    gl_renderbuffer *shown = drawable->buffers[back];
    drawable->buffers[back] = drawable->buffers[front];
    drawable->buffers[front] = shown;
    drawable->stamp++;
}

/* Few programs use a window's front buffer, so the back one stays where it is, warm in the cache. */
static void turn_buffers(gl_drawable *drawable) {
    if (drawable->hooks.fetch)
        drop_front(drawable);
    else
        exchange(drawable, GL_SLOT_FRONT_LEFT, GL_SLOT_BACK_LEFT);
    if (drawable->visual.stereo)
        exchange(drawable, GL_SLOT_FRONT_RIGHT, GL_SLOT_BACK_RIGHT);
}

void gl_drawable_swap(gl_drawable *drawable, gl_context *ctx, util_rect damage) {
    engine_queue *queue = ctx ? gl_context_queue(ctx) : engine_queue_create();
    if (!queue)
        return;
    pthread_mutex_lock(&drawable->lock);
    gl_slot slot = drawn_slot(drawable);
    if (ctx) /* even if nothing was drawn: a Wayland window does not appear until it has had a frame */
        realize_buffer(ctx, drawable, slot);
    present(drawable, queue, slot, &damage);
    if (drawable->visual.double_buffered)
        turn_buffers(drawable);
    ask_size(drawable);
    pthread_mutex_unlock(&drawable->lock);
    if (ctx)
        follow_drawables(ctx);
    else
        engine_queue_destroy(queue);
}

bool gl_drawable_keeps_last_frame(gl_drawable *drawable) {
    pthread_mutex_lock(&drawable->lock);
    bool keeps = drawable->shows_back && drawable->hooks.fetch;
    pthread_mutex_unlock(&drawable->lock);
    return keeps;
}

void gl_drawable_forget_front(gl_drawable *drawable, gl_context *ctx) {
    gl_context_flush(ctx);
    pthread_mutex_lock(&drawable->lock);
    drop_front(drawable);
    pthread_mutex_unlock(&drawable->lock);
    follow_drawables(ctx);
}

void gl_framebuffer_flush_front(gl_context *ctx) {
    gl_drawable *drawable = ctx->framebuffer.default_draw->drawable;
    if (!ctx->framebuffer.front_is_stale || !drawable)
        return;
    pthread_mutex_lock(&drawable->lock);
    bool shows = drawable->hooks.present;
    present(drawable, ctx->queue, GL_SLOT_FRONT_LEFT, NULL);
    pthread_mutex_unlock(&drawable->lock);
    ctx->framebuffer.front_is_stale = false;
    if (shows) /* so that we hear of the next draw */
        ctx->dirty |= GL_DIRTY_FRAMEBUFFER;
}

static void check_size(gl_context *ctx, gl_drawable *drawable) {
    if (!drawable)
        return;
    pthread_mutex_lock(&drawable->lock);
    ask_size(drawable);
    pthread_mutex_unlock(&drawable->lock);
    follow_drawables(ctx);
}

void gl_framebuffer_check_size(gl_context *ctx) {
    check_size(ctx, ctx->framebuffer.draw->drawable);
}

bool gl_framebuffer_drawable_size(gl_context *ctx, uint32_t size[2]) {
    const gl_framebuffer *framebuffer = ctx->framebuffer.default_draw;
    size[0] = framebuffer->drawable_shape.width;
    size[1] = framebuffer->drawable_shape.height;
    return framebuffer->drawable;
}

/* A choice of buffers lasts from one drawable to the next, as long as the new one has them. */
static GLenum keep_buffer(const gl_context *ctx, const gl_framebuffer *framebuffer, GLenum buffer, bool is_fresh) {
    if (!framebuffer->drawable)
        return GL_NONE;
    if (!is_fresh && (buffer == GL_NONE || gl_buffer_slots(ctx, framebuffer, buffer)))
        return buffer;
    return framebuffer->drawable->visual.double_buffered || gl_is_es(ctx) ? GL_BACK : GL_FRONT;
}

void gl_set_drawable(gl_context *ctx, gl_framebuffer *framebuffer, gl_drawable *drawable) {
    if (framebuffer->drawable == drawable)
        return;
    bool is_fresh =
        (gl_drawable_slots(framebuffer->drawable) ^ gl_drawable_slots(drawable)) & (GL_SLOTS_FRONT | GL_SLOTS_BACK);
    for (gl_slot slot = 0; slot < GL_SLOT_COUNT; slot++)
        gl_attach(framebuffer, slot, (gl_attachment){0});
    gl_object_bind(&framebuffer->drawable, drawable);
    framebuffer->drawable_stamp = 0;
    framebuffer->drawable_shape = (gl_framebuffer_shape){0};
    framebuffer->draw_buffers[0] = keep_buffer(ctx, framebuffer, framebuffer->draw_buffers[0], is_fresh);
    framebuffer->read_buffer = keep_buffer(ctx, framebuffer, framebuffer->read_buffer, is_fresh);
    gl_framebuffer_changed(ctx, framebuffer);
}

void gl_framebuffer_make_current(gl_context *ctx, gl_drawable *draw, gl_drawable *read) {
    gl_framebuffer_state *state = &ctx->framebuffer;
    if (draw != state->default_draw->drawable)
        gl_framebuffer_flush_front(ctx);
    gl_set_drawable(ctx, state->default_draw, draw);
    gl_set_drawable(ctx, state->default_read, read);
    check_size(ctx, draw);
    if (read != draw)
        check_size(ctx, read);
}
