#include "util/profile.h"

#include "util/journal.h"

#include <pthread.h>
#include <time.h>
#include <unistd.h>

bool util_is_profiling;

static _Thread_local util_span *innermost;
static _Thread_local uint32_t process, thread; /* asking for them each time would take longer than a small draw */

static void forget_thread(void) {
    thread = 0;
}

__attribute__((constructor)) static void watch_for_fork(void) {
    pthread_atfork(NULL, NULL, forget_thread);
}

static uint64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static void write_entry(util_span *span) {
    util_span_entry *entry = &span->entry;
    if (!thread) {
        process = getpid();
        thread = gettid();
    }
    entry->process = process;
    entry->thread = thread;
    entry->end_ns = span->since_ns;
    size_t size = offsetof(util_span_entry, charges) + entry->charge_count * sizeof(util_charge);
    util_journal_append(UTIL_ENTRY_SPAN, span->own_account, entry, size);
    entry->start_ns = entry->end_ns;
    entry->is_continued = true;
    entry->charge_count = 0;
}

static util_charge *find_charge(util_span *span) {
    util_span_entry *entry = &span->entry;
    for (uint32_t i = entry->charge_count; i-- > 0;) {
        if (entry->charges[i].account == span->account)
            return &entry->charges[i];
    }
    if (entry->charge_count == UTIL_MAX_CHARGES)
        write_entry(span);
    entry->charges[entry->charge_count] = (util_charge){span->account};
    return &entry->charges[entry->charge_count++];
}

static void charge_until(util_span *span, uint64_t ns) {
    find_charge(span)->ns += ns - span->since_ns;
    span->since_ns = ns;
}

void util_begin_span(util_span *span, uint64_t account) {
    span->outer = innermost;
    span->own_account = span->account = account;
    span->entry.start_ns = span->since_ns = now_ns();
    span->entry.is_continued = span->entry.charge_count = 0;
    if (innermost)
        charge_until(innermost, span->since_ns);
    innermost = span;
}

void util_end_span(util_span *span) {
    charge_until(span, now_ns());
    write_entry(span);
    innermost = span->outer;
    if (innermost)
        innermost->since_ns = span->since_ns;
}

uint64_t util_switch_account(uint64_t kept_bits, uint64_t new_bits) {
    util_span *span = innermost;
    if (!span)
        return 0;
    uint64_t previous = span->account;
    charge_until(span, now_ns());
    span->account = (previous & kept_bits) | new_bits;
    return previous;
}
