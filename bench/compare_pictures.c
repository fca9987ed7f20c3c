/* Says whether two PNG files show the same picture, allowing for what GL leaves to the driver: rounding, the position
 * of samples, and the choice of mipmap level. A picture of one colour agrees with nothing. */
#include "common/scene.h"

#include <png.h>
#include <stdio.h>
#include <string.h>

enum { VISIBLE_DIFFERENCE = 24 };
static const double max_share_visible = 0.01, max_mean_difference = 1.5;

static uint8_t *load(const char *path, png_image *image) {
    *image = (png_image){.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_file(image, path))
        die("cannot read %s: %s", path, image->message);
    image->format = PNG_FORMAT_RGB;
    uint8_t *pixels = allocate((size_t)image->width * image->height, 3);
    if (!png_image_finish_read(image, NULL, pixels, 0, NULL))
        die("cannot read %s: %s", path, image->message);
    return pixels;
}

int main(int argc, char **argv) {
    if (argc != 3)
        die("usage: %s PNG PNG", argv[0]);
    png_image first, second;
    uint8_t *a = load(argv[1], &first), *b = load(argv[2], &second);
    if (first.width != second.width || first.height != second.height)
        die("the sizes differ");
    size_t count = (size_t)first.width * first.height, visible = 0, total = 0;
    for (size_t pixel = 0; pixel < count; pixel++) {
        bool is_visible = false;
        for (size_t i = 3 * pixel; i < 3 * pixel + 3; i++) {
            total += abs(a[i] - b[i]);
            is_visible |= abs(a[i] - b[i]) >= VISIBLE_DIFFERENCE;
        }
        visible += is_visible;
    }
    double share = (double)visible / (double)count, mean = (double)total / (3 * (double)count);
    bool is_blank = memcmp(a, a + 3, 3 * (count - 1)) == 0;
    bool agree = !is_blank && share <= max_share_visible && mean <= max_mean_difference;
    printf("%s (%.2f%% of pixels, mean %.2f)\n", is_blank ? "BLANK" : agree ? "agree" : "DIFFER", 100 * share, mean);
    free(a);
    free(b);
    return agree ? EXIT_SUCCESS : EXIT_FAILURE;
}
