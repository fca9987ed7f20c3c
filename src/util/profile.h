/* util/profile.h: where the threads' time goes, for `smalti run --profile`. Without it, each call here is one test.
 *
 * Within a span, a thread's time is always charged to just one account. That is a tag, which stands for a draw and for
 * all that look like it, plus a part of the work. Tag zero is for what belongs to no draw. */
#pragma once

#include "util/base.h"

/* Parts below these are the shaders, by ir_stage. */
typedef enum {
    UTIL_PART_SET_UP = 8, /* assembling, clipping and binning */
    UTIL_PART_COVER,
    UTIL_PART_TILES, /* loading and storing them, which the draws of a pass share */
    UTIL_PART_RECORD,
    UTIL_PART_COMPILE,
    UTIL_PART_COUNT,
} util_part;

enum { UTIL_PART_MASK = 15, UTIL_MAX_CHARGES = 64 };

typedef struct {
    uint64_t account, ns;
} util_charge;

/* In the journal, it ends after the charges in use. */
typedef struct {
    uint64_t start_ns, end_ns;
    uint32_t process, thread;
    uint32_t is_continued, charge_count; /* a span with many accounts takes several entries */
    util_charge charges[UTIL_MAX_CHARGES];
} util_span_entry;

/* Spans nest, and time in an inner one is not charged in the outer. */
typedef struct util_span util_span;
struct util_span {
    util_span *outer;
    uint64_t own_account, account, since_ns;
    util_span_entry entry;
};

extern bool util_is_profiling __attribute__((visibility("hidden")));

/* Only while profiling. */
void util_begin_span(util_span *span, uint64_t account);
void util_end_span(util_span *span);
uint64_t util_switch_account(uint64_t kept_bits, uint64_t new_bits); /* returns the previous one */

UTIL_INLINE void util_restore_account(const uint64_t *account) {
    if (UTIL_UNLIKELY(util_is_profiling))
        util_switch_account(0, *account);
}

#define UTIL_CHARGE_SCOPE(kept_bits, new_bits) \
    __attribute__((cleanup(util_restore_account), unused)) uint64_t outer_account = \
        UTIL_UNLIKELY(util_is_profiling) ? util_switch_account(kept_bits, new_bits) : 0

/* These charge the rest of the enclosing block to an account, or to another part of the present draw. */
#define UTIL_CHARGE_TO(tag, part) UTIL_CHARGE_SCOPE(0, (tag) | (part))
#define UTIL_CHARGE_TO_PART(part) UTIL_CHARGE_SCOPE(~(uint64_t)UTIL_PART_MASK, part)
