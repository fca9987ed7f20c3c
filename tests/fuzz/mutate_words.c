/* Most changes to bytes put a SPIR-V module out of step. These change one word to a likely id, opcode or literal. */
#include "fuzz/mutate.h"

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    size_t count = size / sizeof(uint32_t);
    if (!count || rand_r(&seed) % 8 == 0)
        return LLVMFuzzerMutate(data, size, room);
    uint8_t *place = data + rand_r(&seed) % count * sizeof(uint32_t);
    uint32_t word, other, any = rand_r(&seed);
    memcpy(&word, place, sizeof word);
    memcpy(&other, data + rand_r(&seed) % count * sizeof other, sizeof other);
    uint32_t length = word & 0xffff0000;
    const uint32_t choices[] = {
        word + 1 + any % 4, word - 1 - any % 4, length | (other & 0xffff), length | any % (length ? 400 : 64),
        ~0u >> any % 32,
    };
    memcpy(place, &choices[rand_r(&seed) % UTIL_COUNT(choices)], sizeof word);
    return size;
}
