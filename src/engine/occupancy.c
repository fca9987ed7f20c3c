#include "engine/occupancy.h"

#include "engine/query.h"
#include "ir/debug.h"

#include <stdio.h>

typedef struct {
    uint64_t wall_ns, busy_ns, alone_ns, recording_ns;
} totals;

static struct {
    bool is_on;
    int32_t threads[ENGINE_ACTIVITY_COUNT];
    uint64_t noted_ns;
    totals since_report;
} meter;

void engine_occupancy_init(void) {
    meter.is_on = ir_debug_is_on(IR_DEBUG_SERIAL);
    meter.threads[ENGINE_RECORDING] = 1;
    meter.noted_ns = engine_time_ns();
}

static void catch_up(void) {
    uint64_t now = engine_time_ns(), elapsed = now - meter.noted_ns;
    int32_t busy = meter.threads[ENGINE_WORKING] + meter.threads[ENGINE_RECORDING];
    meter.noted_ns = now;
    meter.since_report.wall_ns += elapsed;
    meter.since_report.busy_ns += elapsed * UTIL_MAX(busy, 1);
    meter.since_report.alone_ns += busy <= 1 ? elapsed : 0;
    meter.since_report.recording_ns += meter.threads[ENGINE_RECORDING] > 0 ? elapsed : 0;
}

void engine_note_activity(engine_activity from, engine_activity to) {
    if (UTIL_LIKELY(!meter.is_on))
        return;
    catch_up();
    meter.threads[from]--;
    meter.threads[to]++;
}

void engine_report_occupancy(void) {
    if (!meter.is_on)
        return;
    catch_up();
    const totals *t = &meter.since_report;
    fprintf(stderr, "smalti: wall_ms=%.3f busy_ms=%.3f alone_ms=%.3f recording_ms=%.3f\n", (double)t->wall_ns * 1e-6,
            (double)t->busy_ns * 1e-6, (double)t->alone_ns * 1e-6, (double)t->recording_ns * 1e-6);
    meter.since_report = (totals){0};
    meter.noted_ns = engine_time_ns();
}
