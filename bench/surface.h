/* bench/surface.h: gives a scene the context and the surface that it asks for, and hands its frames over. */
#pragma once

#include "common/scene.h"

void surface_open(const scene *opened);

/* Swaps a window's buffers. An OSMesa scene that had to make do with EGL has its pixels read to memory. */
void surface_present(const scene *presented);
