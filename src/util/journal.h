/* util/journal.h: memory that `smalti run` shares with every process under it, for what --check and --profile find.
 *
 * SMALTI_JOURNAL names it. Any thread of any process appends without a lock or a system call, and what it has written
 * stays however the process ends. The command includes this header for the layout alone. */
#pragma once

#include "util/base.h"

#include <stdatomic.h>

#define UTIL_JOURNAL_MAGIC "Smalti " SMALTI_VERSION

#define UTIL_FINDING_LIST(X) /* name, word */ \
    X(GL_ERROR, "gl-error") \
    X(OUT_OF_RANGE, "out-of-range") \
    X(UNINITIALISED, "uninitialised") \
    X(NAN_WRITTEN, "nan") \
    X(MISSING_BARRIER, "missing-barrier") \
    X(INCOMPLETE_TEXTURE, "incomplete-texture") \
    X(FEEDBACK_LOOP, "feedback-loop")

#define UTIL_FINDING_AS_ID(name, word) UTIL_FOUND_##name,
#define UTIL_FINDING_AS_WORD(name, word) word,
typedef enum { UTIL_FINDING_LIST(UTIL_FINDING_AS_ID) UTIL_FINDING_COUNT } util_finding;

typedef struct {
    char magic[24];
    bool checks, profiles;
    uint32_t ignored_findings;      /* a bit for each util_finding */
    _Atomic uint32_t finding_count; /* even of those that found no room */
    uint64_t capacity_bytes;
    _Atomic uint64_t used_bytes; /* beyond the capacity, once an entry has been turned away */
    uint8_t entries[];
} util_journal;

/* Texts are printable UTF-8, and end in NUL. */
typedef enum {
    UTIL_ENTRY_UNFINISHED,
    UTIL_ENTRY_FINDING, /* key: the same for the same fault. bytes: a text of several lines */
    UTIL_ENTRY_NAMES,   /* key: a tag (util/profile.h). bytes: texts for the draw, the pass and each stage's shader */
    UTIL_ENTRY_SPAN,    /* key: its account. bytes: a util_span_entry */
} util_entry_kind;

typedef struct {
    _Atomic uint32_t size_bytes; /* of the whole entry; a multiple of 8 */
    _Atomic uint32_t kind;       /* util_entry_kind; written last */
    uint64_t key;
    uint8_t bytes[];
} util_entry;

extern util_journal *util_current_journal; /* NULL unless the process runs under one */

/* False if there is no journal, or it is full. */
bool util_journal_append(util_entry_kind kind, uint64_t key, const void *bytes, size_t size);

/* NULL where there is none, or none yet. */
static inline const util_entry *util_journal_entry_at(const util_journal *journal, uint64_t offset_bytes) {
    if (offset_bytes + sizeof(util_entry) > journal->capacity_bytes)
        return NULL;
    const util_entry *entry = (const util_entry *)(journal->entries + offset_bytes);
    uint32_t size = entry->size_bytes;
    return size >= sizeof *entry && size <= journal->capacity_bytes - offset_bytes ? entry : NULL;
}
