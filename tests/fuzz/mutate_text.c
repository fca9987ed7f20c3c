/* Most changes to single bytes only make a syntax error. These put whole words or lines in the place of others. */
#include "fuzz/mutate.h"

#include <ctype.h>

typedef struct {
    size_t start, end;
} span;

static bool is_in_word(uint8_t byte) {
    return isalnum(byte) || byte == '_';
}

static bool is_in_statement(uint8_t byte) {
    return byte != ';' && byte != '\n';
}

static bool is_in_operand(uint8_t byte) {
    return is_in_statement(byte) && byte != ' ' && byte != ',';
}

static span choose_run(const uint8_t *text, size_t size, bool (*belongs)(uint8_t), unsigned *seed) {
    size_t start = rand_r(seed) % (size + 1);
    while (start < size && !belongs(text[start]))
        start++;
    size_t end = start;
    while (start > 0 && belongs(text[start - 1]))
        start--;
    while (end < size && belongs(text[end]))
        end++;
    return (span){start, end};
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *text, size_t size, const uint8_t *other, size_t other_size,
                                 uint8_t *out, size_t room, unsigned seed) {
    static bool (*const kinds[])(uint8_t) = {is_in_word, is_in_word, is_in_operand, is_in_statement};
    bool (*kind)(uint8_t) = kinds[rand_r(&seed) % UTIL_COUNT(kinds)];
    span lost = choose_run(text, size, kind, &seed), gained = choose_run(other, other_size, kind, &seed);
    if (kind == is_in_statement && rand_r(&seed) % 2) {
        lost.end = lost.start;
        gained.end += gained.end < other_size;
    }
    size_t new_size = size - (lost.end - lost.start) + (gained.end - gained.start);
    if (new_size > room)
        return 0;
    out = mempcpy(out, text, lost.start);
    out = mempcpy(out, other + gained.start, gained.end - gained.start);
    memcpy(out, text + lost.end, size - lost.end);
    return new_size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *text, size_t size, size_t room, unsigned seed) {
    if (rand_r(&seed) % 3 == 0)
        return LLVMFuzzerMutate(text, size, room);
    uint8_t *before = memcpy(malloc(size + 1), text, size);
    size = LLVMFuzzerCustomCrossOver(before, size, before, size, text, room, seed);
    free(before);
    return size;
}
