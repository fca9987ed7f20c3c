#include "gl/pixel/decodings.h"

#include "gl/context.h"

typedef struct {
    const format_info *format;
    engine_image *texels;
} decoding;

struct gl_decodings {
    gl_object object;
    decoding first, second; /* no compressed view class has more than two formats */
};

static void release_decodings(gl_object *object) {
    gl_decodings *decodings = (gl_decodings *)object;
    engine_image_unref(decodings->first.texels);
    engine_image_unref(decodings->second.texels);
}

gl_decodings *gl_decodings_create(const gl_image *image) {
    gl_decodings *decodings = gl_object_create(sizeof *decodings, 0, release_decodings);
    if (decodings)
        decodings->first = (decoding){image->format, engine_image_ref(image->planes[GL_PLANE_MAIN])};
    return decodings;
}

static void decode(gl_context *ctx, gl_image image, decoding into, engine_box box) {
    image.format = into.format;
    image.planes[GL_PLANE_MAIN] = into.texels;
    engine_surface blocks = gl_image_raw_surface(&image, GL_PLANE_BLOCKS);
    engine_surface texels = gl_image_raw_surface(&image, GL_PLANE_MAIN);
    engine_convert_image(ctx->queue, &texels, &blocks, box);
}

void gl_decode_blocks(gl_context *ctx, const gl_image *image, engine_box box) {
    if (!image->decodings)
        return;
    decode(ctx, *image, image->decodings->first, box);
    if (image->decodings->second.texels)
        decode(ctx, *image, image->decodings->second, box);
}

static bool add_second(gl_context *ctx, const gl_image *image, const format_info *format) {
    const engine_image_desc *chain = engine_image_describe(image->decodings->first.texels);
    decoding second = {format, engine_image_create(chain)};
    if (!second.texels)
        return false;
    gl_image whole = *image;
    whole.first_slice = 0;
    for (whole.level = 0; whole.level < chain->levels; whole.level++) {
        whole.width = UTIL_MAX(chain->width >> whole.level, 1);
        whole.height = UTIL_MAX(chain->height >> whole.level, 1);
        whole.slices = chain->is_volume ? UTIL_MAX(chain->slices >> whole.level, 1) : chain->slices;
        decode(ctx, whole, second, gl_image_box(&whole));
    }
    image->decodings->second = second;
    return true;
}

/* sRGB is undone when a texel is sampled, so it makes no difference here. */
static bool decode_alike(const format_info *a, const format_info *b) {
    return a == b || a->layout.encoding == FORMAT_SRGB || b->layout.encoding == FORMAT_SRGB;
}

bool gl_reinterpret_image(gl_context *ctx, gl_image *image, const format_info *format) {
    image->format = format;
    const gl_decodings *decodings = image->decodings;
    if (!decodings)
        return true;
    bool is_first = decode_alike(format, decodings->first.format);
    if (!is_first && !decodings->second.texels && !add_second(ctx, image, format))
        return false;
    image->planes[GL_PLANE_MAIN] = is_first ? decodings->first.texels : decodings->second.texels;
    return true;
}
