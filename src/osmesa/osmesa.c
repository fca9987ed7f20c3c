/* A context's buffer is a single-buffered surface whose output is the program's memory, filled at each flush. */
#include "osmesa/osmesa.h"

#include "engine/transfer.h"
#include "winsys/context.h"

#include <GL/glext.h>
#include <stdlib.h>

struct osmesa_context {
    winsys_context base;
    winsys_output output;
    winsys_surface *surface;
    GLint format, depth_bits, stencil_bits;

    void *buffer;
    GLint type, width, height, row_length, y_up;
    format_layout layout;
    void *depth_copy;
};

static winsys_list contexts, surfaces;

static OSMesaContext context_of(void *output) {
    return (OSMesaContext)((char *)output - offsetof(struct osmesa_context, output));
}

/* Size 0 if the format and type do not go together. */
static format_layout buffer_layout(GLint format, GLenum type) {
    if (format == OSMESA_RGB_565 || type == GL_UNSIGNED_SHORT_5_6_5)
        return (format_layout){.size_bytes = format == OSMESA_RGB_565 && type == GL_UNSIGNED_SHORT_5_6_5 ? 2 : 0,
                               .bits = {5, 6, 5},
                               .shift = {0, 5, 11},
                               .swizzle = {FORMAT_Z, FORMAT_Y, FORMAT_X, FORMAT_ONE}};
    uint32_t bits = type == GL_UNSIGNED_BYTE ? 8 : type == GL_UNSIGNED_SHORT ? 16 : type == GL_FLOAT ? 32 : 0;
    bool has_alpha = format == OSMESA_RGBA || format == OSMESA_BGRA || format == OSMESA_ARGB;
    if (!bits || (!has_alpha && format != OSMESA_RGB && format != OSMESA_BGR))
        return (format_layout){0};
    format_layout layout = format_array_layout(type == GL_FLOAT ? FORMAT_FLOAT : FORMAT_UNORM, bits, has_alpha ? 4 : 3);
    if (format == OSMESA_ARGB)
        memcpy(layout.swizzle, (uint8_t[]){FORMAT_Y, FORMAT_Z, FORMAT_W, FORMAT_X}, 4);
    else if (format == OSMESA_BGRA || format == OSMESA_BGR)
        memcpy(layout.swizzle, (uint8_t[]){FORMAT_Z, FORMAT_Y, FORMAT_X}, 3);
    return layout;
}

static void get_size(void *output, uint32_t *width, uint32_t *height) {
    *width = context_of(output)->width;
    *height = context_of(output)->height;
}

static void present(void *output, engine_queue *queue, const engine_surface *color, util_rect area) {
    OSMesaContext context = context_of(output);
    const engine_image_desc *image = engine_image_describe(color->image);
    GLint row_length = context->row_length ? context->row_length : context->width;
    engine_box box = {.width = UTIL_MIN(image->width, (uint32_t)UTIL_MIN(context->width, row_length)),
                      .height = UTIL_MIN(image->height, (uint32_t)context->height),
                      .slices = 1};
    engine_pixels pixels = {.pointer = context->buffer,
                            .layout = context->layout,
                            .row_bytes = (ptrdiff_t)row_length * context->layout.size_bytes};
    if (!context->y_up) {
        pixels.pointer = (char *)pixels.pointer + (context->height - 1) * pixels.row_bytes;
        pixels.row_bytes = -pixels.row_bytes;
    }
    if (context->buffer)
        engine_read_image(queue, &pixels, color, box);
}

static void do_nothing(void *output) {
}

OSMesaContext OSMesaCreateContextAttribs(const int *attributes, OSMesaContext share) {
    WINSYS_LOCK_SCOPE();
    struct osmesa_context wanted = {
        .output = {.get_size = get_size, .present = present, .wait = do_nothing, .destroy = do_nothing},
        .format = OSMESA_RGBA,
        .y_up = GL_TRUE,
    };
    int accum_bits = 0, profile = OSMESA_COMPAT_PROFILE, major = 1, minor = 0;
    int *const settings[] = {
        [OSMESA_FORMAT] = &wanted.format,
        [OSMESA_DEPTH_BITS] = &wanted.depth_bits,
        [OSMESA_STENCIL_BITS] = &wanted.stencil_bits,
        [OSMESA_ACCUM_BITS] = &accum_bits,
        [OSMESA_PROFILE] = &profile,
        [OSMESA_CONTEXT_MAJOR_VERSION] = &major,
        [OSMESA_CONTEXT_MINOR_VERSION] = &minor,
    };
    for (const int *pair = attributes; pair && pair[0]; pair += 2) {
        if ((size_t)pair[0] >= UTIL_COUNT(settings) || !settings[pair[0]] || pair[1] < 0)
            return NULL;
        *settings[pair[0]] = pair[1];
    }
    bool is_format = wanted.format == OSMESA_RGB_565 || buffer_layout(wanted.format, GL_FLOAT).size_bytes;
    bool is_profile = profile == OSMESA_CORE_PROFILE || profile == OSMESA_COMPAT_PROFILE;
    if (!is_format || !is_profile || (share && !winsys_list_find(&contexts, share)))
        return NULL;
    gl_context_desc desc = {.profile = profile == OSMESA_CORE_PROFILE ? GL_PROFILE_CORE : GL_PROFILE_COMPATIBILITY,
                            .version = winsys_version(major, minor)};
    if (desc.profile == GL_PROFILE_CORE && desc.version && desc.version < 32)
        desc.version = 32;
    OSMesaContext context = malloc(sizeof *context);
    if (!context || winsys_context_init(&wanted.base, desc, share ? &share->base : NULL) != WINSYS_OK) {
        free(context);
        return NULL;
    }
    *context = wanted;
    winsys_list_add(&contexts, &context->base.object);
    return context;
}

OSMesaContext OSMesaCreateContextExt(GLenum format, GLint depth_bits, GLint stencil_bits, GLint accum_bits,
                                     OSMesaContext share) {
    const int attributes[] = {OSMESA_FORMAT, (int)format,       OSMESA_DEPTH_BITS, depth_bits, OSMESA_STENCIL_BITS,
                              stencil_bits,  OSMESA_ACCUM_BITS, accum_bits,        0};
    return OSMesaCreateContextAttribs(attributes, share);
}

OSMesaContext OSMesaCreateContext(GLenum format, OSMesaContext share) {
    return OSMesaCreateContextExt(format, 24, 8, 0, share);
}

OSMesaContext OSMesaGetCurrentContext(void) {
    WINSYS_LOCK_SCOPE();
    return winsys_list_find(&contexts, winsys_get_current()->context);
}

void OSMesaDestroyContext(OSMesaContext context) {
    WINSYS_LOCK_SCOPE();
    if (!winsys_list_find(&contexts, context))
        return;
    context->buffer = NULL; /* programs free it first */
    if (context == OSMesaGetCurrentContext())
        winsys_make_current(NULL, NULL, NULL);
    if (context->surface)
        winsys_list_remove(&surfaces, &context->surface->object);
    free(context->depth_copy);
    winsys_list_remove(&contexts, &context->base.object);
}

static bool fit_surface(OSMesaContext context, const format_layout *layout) {
    gl_visual visual = {.stencil_bits = context->stencil_bits ? 8 : 0};
    if (context->depth_bits || context->stencil_bits)
        visual.depth_bits = context->depth_bits > 16 || context->stencil_bits ? 24 : 16;
    memcpy(visual.color_bits, layout->bits, sizeof visual.color_bits);
    if (context->surface && memcmp(&visual, &context->surface->visual, sizeof visual) == 0)
        return true;
    winsys_surface *surface = malloc(sizeof *surface);
    if (surface)
        *surface = (winsys_surface){.visual = visual, .output = &context->output};
    if (!surface || !winsys_surface_init(surface)) {
        free(surface);
        return false;
    }
    if (context->surface)
        winsys_list_remove(&surfaces, &context->surface->object);
    winsys_list_add(&surfaces, &surface->object);
    context->surface = surface;
    return true;
}

GLboolean OSMesaMakeCurrent(OSMesaContext context, void *buffer, GLenum type, GLsizei width, GLsizei height) {
    WINSYS_LOCK_SCOPE();
    if (!context && !buffer)
        return winsys_make_current(NULL, NULL, NULL);
    if (!winsys_list_find(&contexts, context) || !buffer || UTIL_MIN(width, height) < 1 ||
        UTIL_MAX(width, height) > WINSYS_MAX_SURFACE_SIZE)
        return GL_FALSE;
    format_layout layout = buffer_layout(context->format, type);
    bool is_taken = context->base.thread && context->base.thread != winsys_get_current();
    if (!layout.size_bytes || is_taken || !fit_surface(context, &layout))
        return GL_FALSE;
    winsys_make_current(NULL, NULL, NULL); /* so that binding it again asks for the size */
    context->buffer = buffer;
    context->layout = layout;
    context->type = (GLint)type;
    context->width = width;
    context->height = height;
    return winsys_make_current(&context->base, context->surface, context->surface);
}

void OSMesaPixelStore(GLint name, GLint value) {
    OSMesaContext context = OSMesaGetCurrentContext();
    if (context && name == OSMESA_ROW_LENGTH && value >= 0)
        context->row_length = value;
    else if (context && name == OSMESA_Y_UP)
        context->y_up = value != 0;
}

void OSMesaGetIntegerv(GLint name, GLint *value) {
    static const struct osmesa_context none;
    const struct osmesa_context *context = OSMesaGetCurrentContext() ? OSMesaGetCurrentContext() : &none;
    const GLint values[][2] = {
        {OSMESA_WIDTH, context->width},
        {OSMESA_HEIGHT, context->height},
        {OSMESA_FORMAT, context->format},
        {OSMESA_TYPE, context->type},
        {OSMESA_ROW_LENGTH, context->row_length},
        {OSMESA_Y_UP, context->y_up},
        {OSMESA_MAX_WIDTH, WINSYS_MAX_SURFACE_SIZE},
        {OSMESA_MAX_HEIGHT, WINSYS_MAX_SURFACE_SIZE},
    };
    for (size_t i = 0; i < UTIL_COUNT(values); i++)
        if (values[i][0] == name)
            *value = values[i][1];
}

GLboolean OSMesaGetColorBuffer(OSMesaContext context, GLint *width, GLint *height, GLint *format, void **buffer) {
    *width = context->width;
    *height = context->height;
    *format = context->format;
    *buffer = context->buffer;
    return context->buffer != NULL;
}

/* The program gets a copy, good until it asks again. */
GLboolean OSMesaGetDepthBuffer(OSMesaContext context, GLint *width, GLint *height, GLint *value_bytes, void **buffer) {
    engine_surface depth = context->surface ? gl_drawable_depth(context->surface->drawable) : (engine_surface){0};
    *width = *height = *value_bytes = 0;
    *buffer = NULL;
    if (!depth.image)
        return GL_FALSE;
    const engine_image_desc *image = engine_image_describe(depth.image);
    engine_pixels pixels = {.layout = format_array_layout(FORMAT_UNORM, context->depth_bits > 16 ? 32 : 16, 1)};
    pixels.row_bytes = (ptrdiff_t)image->width * pixels.layout.size_bytes;
    free(context->depth_copy);
    pixels.pointer = context->depth_copy = malloc(pixels.row_bytes * image->height);
    if (!pixels.pointer)
        return GL_FALSE;
    engine_box box = {.width = image->width, .height = image->height, .slices = 1};
    engine_read_image(gl_context_queue(context->base.gl), &pixels, &depth, box);
    *width = (GLint)image->width;
    *height = (GLint)image->height;
    *value_bytes = pixels.layout.size_bytes;
    *buffer = pixels.pointer;
    return GL_TRUE;
}

void OSMesaColorClamp(GLboolean enable) {
    ((PFNGLCLAMPCOLORPROC)gl_find_entry_point("glClampColor"))(GL_CLAMP_FRAGMENT_COLOR,
                                                               enable ? GL_TRUE : GL_FIXED_ONLY);
}

OSMESAproc OSMesaGetProcAddress(const char *name) {
#define AS_ROW(result, function, parameters) {#function, function},
    static const winsys_entry_point own[] = {OSMESA_FUNCTION_LIST(AS_ROW)};
    int row = winsys_find_entry_point(own, UTIL_COUNT(own), name);
    return row < 0 ? gl_find_entry_point(name) : (OSMESAproc)own[row].address;
}

/* For osmesa/library.c, which calls it before anything is initialised. */
SMALTI_EXPORT void *smalti_find_entry_point(const char *name) {
    return (void *)OSMesaGetProcAddress(name);
}
