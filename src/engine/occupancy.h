/* engine/occupancy.h: how much of the time only one thread has anything to do, for SMALTI_DEBUG=serial. That share is
 * what more cores cannot speed up. The figures assume one application thread. The pool calls these under its lock. */
#pragma once

#include "util/base.h"

typedef enum {
    ENGINE_RESTING,   /* a thread of the pool that has no job, or the application's while it waits for the others' */
    ENGINE_WORKING,   /* on jobs, or on starting and finishing them */
    ENGINE_RECORDING, /* the application's thread, outside the pool */
    ENGINE_ACTIVITY_COUNT,
} engine_activity;

void engine_occupancy_init(void);
void engine_note_activity(engine_activity from, engine_activity to);

/* Prints a line on the time since the last one. */
void engine_report_occupancy(void);
