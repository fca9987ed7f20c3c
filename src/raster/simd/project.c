/* From clip space to the window (GL 4.6 §13.7, §13.8), eight vertices at a time. */
#include "raster/simd/setup.h"

#include <float.h>

UTIL_INLINE simd_i32 snap(simd_f32 subpixels) {
    simd_f32 low = simd_float(RASTER_GUARD_LOW * RASTER_SUBPIXELS);
    simd_f32 high = simd_float(RASTER_GUARD_HIGH * RASTER_SUBPIXELS);
    return simd_round(simd_clamp_float(subpixels, low, high));
}

UTIL_INLINE void project(const raster_setup *setup, const simd_i32 clip[4], simd_i32 window[4]) {
    simd_f32 inverse_w = 1.0f / (simd_f32)clip[3];
    simd_f32 scaled[3];
    SIMD_UNROLL
    for (int axis = 0; axis < 3; axis++)
        scaled[axis] = (simd_f32)clip[axis] * inverse_w * setup->scale[axis] + setup->offset[axis];
    window[0] = snap(scaled[0]);
    window[1] = snap(scaled[1]);
    window[2] = (simd_i32)scaled[2];
    window[3] = (simd_i32)inverse_w;
}

/* NaN is outside every plane, and so is never drawn on its own account. */
UTIL_INLINE simd_i32 outside_frustum(const raster_setup *setup, const simd_i32 clip[4]) {
    simd_f32 x = (simd_f32)clip[0];
    simd_f32 y = (simd_f32)clip[1];
    simd_f32 z = (simd_f32)clip[2];
    simd_f32 w = (simd_f32)clip[3];
    simd_f32 near = setup->state->depth_zero_to_one ? simd_float(0) : -w;
    simd_i32 outside = ~SIMD_IS(x, >=, w * setup->low[0]) & 1 << RASTER_PLANE_LEFT;
    outside |= ~SIMD_IS(x, <=, w * setup->high[0]) & 1 << RASTER_PLANE_RIGHT;
    outside |= ~SIMD_IS(y, >=, w * setup->low[1]) & 1 << RASTER_PLANE_BOTTOM;
    outside |= ~SIMD_IS(y, <=, w * setup->high[1]) & 1 << RASTER_PLANE_TOP;
    outside |= ~SIMD_IS(z, >=, near) & 1 << RASTER_PLANE_NEAR;
    outside |= ~SIMD_IS(z, <=, w) & 1 << RASTER_PLANE_FAR;
    outside |= ~SIMD_IS(w, >=, FLT_MIN) & 1 << RASTER_PLANE_EYE;
    return outside & (int32_t)setup->planes;
}

static simd_i32 outside_user_planes(const raster_setup *setup, uint32_t first) {
    simd_i32 outside = {0};
    UTIL_FOR_EACH_BIT(plane, setup->planes >> RASTER_PLANE_USER) {
        uint32_t field = raster_field(setup, IR_SLOT_CLIP_DISTANCE + plane);
        simd_f32 distance = {0};
        for (uint32_t lane = 0; lane < SIMD_LANES; lane++)
            distance[lane] = raster_read_field(setup, UTIL_MIN(first + lane, setup->batch->vertex_count - 1), field);
        outside |= ~SIMD_IS(distance, >=, 0) & 1 << (RASTER_PLANE_USER + plane);
    }
    return outside;
}

void raster_project(raster_setup *shared, uint32_t first_vertex, uint32_t end_vertex) {
    const raster_setup setup = *shared; /* a copy, which the stores below cannot alias */
    for (uint32_t first = first_vertex; first < end_vertex; first += SIMD_LANES) {
        simd_i32 clip[4];
        simd_i32 window[4];
        simd_load_rows(clip, setup.batch->positions + first);
        project(&setup, clip, window);
        simd_i32 outside = outside_frustum(&setup, clip);
        if (setup.planes >> RASTER_PLANE_USER)
            outside |= outside_user_planes(shared, first);
        simd_i32 is_inside = SIMD_IS(outside, ==, 0);
        window[0] = simd_select(is_inside, window[0], simd_int(RASTER_NEEDS_CLIPPING));
        window[1] = simd_select(is_inside, window[1], outside);
        simd_store_rows(setup.window + first, window);
    }
}

void raster_project_clipped(const raster_setup *setup, const float (*positions)[4], uint32_t count,
                            raster_window_vertex *window) {
    for (uint32_t first = 0; first < count; first += SIMD_LANES) {
        simd_i32 clip[4];
        simd_i32 projected[4];
        simd_load_rows(clip, positions + first);
        project(setup, clip, projected);
        simd_store_rows(window + first, projected);
    }
}

bool raster_is_culled_by_distance(const raster_setup *setup, const uint32_t *corners, uint32_t count) {
    UTIL_FOR_EACH_BIT(distance, setup->cull_distances) {
        uint32_t field = raster_field(setup, IR_SLOT_CULL_DISTANCE + distance);
        uint32_t negative = 0;
        for (uint32_t corner = 0; corner < count; corner++)
            negative += raster_read_field(setup, corners[corner], field) < 0;
        if (negative == count)
            return true;
    }
    return false;
}
