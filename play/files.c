#include "files.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/queue.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_TEXT_BYTES = 256 << 20, SETTLING_MICROSECONDS = 10000 };

typedef struct {
    ino_t inode;
    off_t size;
    struct timespec changed;
} stamp;

typedef struct watched_file {
    SLIST_ENTRY(watched_file) link;
    stamp seen;
    unsigned kinds;
    char path[];
} watched_file;

static SLIST_HEAD(, watched_file) watched;
static const char *sketch_path = "";
static size_t folder_length;

const char *play_set_sketch_path(const char *path) {
    const char *slash = strrchr(path, '/');
    sketch_path = path;
    folder_length = slash ? (size_t)(slash + 1 - path) : 0;
    return path + folder_length;
}

/* A file that is missing may be about to be replaced, so that is no change. */
static bool has_changed(watched_file *file) {
    struct stat status;
    if (stat(file->path, &status) != 0)
        return false;
    stamp before = file->seen;
    file->seen = (stamp){status.st_ino, status.st_size, status.st_ctim};
    return memcmp(&before, &file->seen, sizeof before) != 0;
}

static watched_file *watch(lua_State *L, const char *path) {
    watched_file *file;
    SLIST_FOREACH(file, &watched, link) {
        if (strcmp(file->path, path) == 0)
            return file;
    }
    if (!(file = calloc(1, sizeof *file + strlen(path) + 1)))
        play_fail(L, "out of memory");
    memcpy(file->path, path, strlen(path) + 1);
    has_changed(file);
    SLIST_INSERT_HEAD(&watched, file, link);
    return file;
}

const char *play_push_path(lua_State *L, const char *name, play_file_kind kind) {
    lua_pushlstring(L, sketch_path, *name == '/' ? 0 : folder_length);
    lua_pushstring(L, name);
    lua_concat(L, 2);
    const char *path = lua_tostring(L, -1);
    watch(L, path)->kinds |= kind;
    return path;
}

static size_t clean_text(char *text, size_t size) {
    size_t kept = 0;
    for (size_t at = size >= 3 && memcmp(text, PLAY_BYTE_ORDER_MARK, 3) == 0 ? 3 : 0; at < size; at++) {
        bool is_return = text[at] == '\r';
        if (!is_return || at + 1 == size || text[at + 1] != '\n')
            text[kept++] = is_return ? '\n' : text[at];
    }
    return kept;
}

const char *play_push_text(lua_State *L, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        play_fail(L, "cannot read %s: %s", path, strerror(errno));
    if (!S_ISREG(status.st_mode) || status.st_size > MOST_TEXT_BYTES)
        play_fail(L, "cannot read %s: it is not a plain file of at most %d MiB", path, MOST_TEXT_BYTES >> 20);
    luaL_Buffer buffer;
    char *text = luaL_buffinitsize(L, &buffer, (size_t)status.st_size);
    FILE *file = fopen(path, "rb");
    if (!file)
        play_fail(L, "cannot read %s: %s", path, strerror(errno));
    size_t size = fread(text, 1, (size_t)status.st_size, file);
    fclose(file);
    if (memchr(text, '\0', size))
        play_fail(L, "cannot read %s: it has zero bytes, so it is not text in UTF-8 (is it UTF-16?)", path);
    luaL_pushresultsize(&buffer, clean_text(text, size));
    return lua_tostring(L, -1);
}

static unsigned look_for_changes(void) {
    unsigned kinds = 0;
    watched_file *file;
    SLIST_FOREACH(file, &watched, link) {
        kinds |= has_changed(file) ? file->kinds : 0;
    }
    return kinds;
}

/* An editor may empty a file and then write it, so a change is left a moment to settle. */
unsigned play_take_changes(void) {
    unsigned kinds = look_for_changes();
    if (!kinds)
        return 0;
    usleep(SETTLING_MICROSECONDS);
    return kinds | look_for_changes();
}
