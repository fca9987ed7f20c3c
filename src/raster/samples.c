/* The standard sample patterns, in which no two samples share a row or a column. But two of the 16 are moved in from
 * the pixel's rim, where they would miss a primitive that covers the whole pixel. */
#include "raster/pipeline.h"

#define AT(x, y) \
    { (x) / 16.0f, (y) / 16.0f }

const raster_sample_offset *raster_sample_offsets(uint32_t samples) {
    static const raster_sample_offset patterns[][KERNEL_MAX_SAMPLES] = {
        {AT(0, 0)},
        {AT(4, 4), AT(-4, -4)},
        {AT(-2, -6), AT(6, -2), AT(-6, 2), AT(2, 6)},
        {AT(1, -3), AT(-1, 3), AT(5, 1), AT(-3, -5), AT(-5, 5), AT(-7, -1), AT(3, 7), AT(7, -7)},
        {AT(1, 1), AT(-1, -3), AT(-3, 2), AT(4, -1), AT(-5, -2), AT(2, 5), AT(5, 3), AT(3, -5), AT(-2, 6), AT(0, -7),
         AT(-4, -6), AT(-6, 4), AT(-7, 0), AT(7, -4), AT(6, 7), AT(-7, -7)},
    };
    return patterns[util_log2(UTIL_MAX(samples, 1))];
}

void raster_sample_position(uint32_t samples, uint32_t index, float position[2]) {
    for (int axis = 0; axis < 2; axis++)
        position[axis] = 0.5f + raster_sample_offsets(samples)[index][axis];
}
