/* The column of each lane in a row of quads, for raster/simd/cover_shape.h. */
#include "raster/raster.h"

#define QUAD(x) (x), (x) + 1, (x), (x) + 1
#define SPAN(x) QUAD(x), QUAD((x) + 2), QUAD((x) + 4), QUAD((x) + 6)

_Alignas(64) const int32_t raster_lane_columns[] = {SPAN(0),  SPAN(8),  SPAN(16), SPAN(24), SPAN(32),
                                                    SPAN(40), SPAN(48), SPAN(56), SPAN(64), SPAN(72)};
