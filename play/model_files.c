#include "model_files.h"

#include "files.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    struct aiFile base;
    FILE *stream;
    long start, end;
} model_file;

static size_t read_file(struct aiFile *file, char *bytes, size_t size, size_t count) {
    return fread(bytes, size, count, ((model_file *)file)->stream);
}

static size_t tell(struct aiFile *base) {
    model_file *file = (model_file *)base;
    return (size_t)(ftell(file->stream) - file->start);
}

static size_t measure(struct aiFile *base) {
    model_file *file = (model_file *)base;
    return (size_t)(file->end - file->start);
}

/* Assimp's origins have the values of C's. */
static aiReturn seek(struct aiFile *base, size_t offset, enum aiOrigin origin) {
    model_file *file = (model_file *)base;
    long from = origin == aiOrigin_SET ? file->start : 0;
    return fseek(file->stream, from + (long)offset, (int)origin) == 0 ? aiReturn_SUCCESS : aiReturn_FAILURE;
}

static struct aiFile *open_file(struct aiFileIO *system, const char *path, const char *mode) {
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return NULL;
    model_file *file = malloc(sizeof *file);
    if (!file) {
        fclose(stream);
        return NULL;
    }
    char first[sizeof PLAY_BYTE_ORDER_MARK] = {0};
    long start = (long)fread(first, 1, sizeof first - 1, stream);
    fseek(stream, 0, SEEK_END);
    *file = (model_file){{.ReadProc = read_file, .TellProc = tell, .FileSizeProc = measure, .SeekProc = seek},
                         stream,
                         strcmp(first, PLAY_BYTE_ORDER_MARK) == 0 ? start : 0,
                         ftell(stream)};
    seek(&file->base, 0, aiOrigin_SET);
    return &file->base;
}

static void close_file(struct aiFileIO *system, struct aiFile *file) {
    fclose(((model_file *)file)->stream);
    free(file);
}

struct aiFileIO play_model_files = {open_file, close_file, NULL};
