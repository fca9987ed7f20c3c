/* raster/pipeline_key.h: reduces a draw's state to the facts that change what is run for it. */
#pragma once

#include "raster/pipeline.h"

void raster_make_pipeline_key(const raster_pipeline_desc *desc, raster_pipeline_key *key);
