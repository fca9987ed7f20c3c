#include "util/journal.h"

#include "util/profile.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

util_journal *util_current_journal;

static util_journal *map_journal(int file) {
    struct stat status;
    util_journal head;
    if (fstat(file, &status) != 0 || pread(file, &head, sizeof head, 0) != sizeof head)
        return NULL;
    if (strncmp(head.magic, UTIL_JOURNAL_MAGIC, sizeof head.magic) != 0 ||
        head.capacity_bytes != status.st_size - sizeof head) {
        errno = EINVAL;
        return NULL;
    }
    void *pages = mmap(NULL, status.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

/* On loading, since a process may enter a sandbox afterwards. */
__attribute__((constructor)) static void join_journal(void) {
    const char *path = secure_getenv("SMALTI_JOURNAL");
    if (!path)
        return;
    int file = open(path, O_RDWR | O_CLOEXEC | O_NOCTTY);
    util_current_journal = file < 0 ? NULL : map_journal(file);
    if (!util_current_journal)
        fprintf(stderr, "smalti: process %d is neither checked nor profiled: %s: %m\n", getpid(), path);
    if (file >= 0)
        close(file);
    util_is_profiling = util_current_journal && util_current_journal->profiles;
}

bool util_journal_append(util_entry_kind kind, uint64_t key, const void *bytes, size_t size) {
    util_journal *journal = util_current_journal;
    if (!journal)
        return false;
    size_t entry_bytes = util_align_up(sizeof(util_entry) + size, 8);
    uint64_t start = atomic_fetch_add(&journal->used_bytes, entry_bytes);
    if (start + entry_bytes > journal->capacity_bytes)
        return false;
    util_entry *entry = (util_entry *)(journal->entries + start);
    entry->size_bytes = entry_bytes;
    entry->key = key;
    memcpy(entry->bytes, bytes, size);
    entry->kind = kind;
    return true;
}
