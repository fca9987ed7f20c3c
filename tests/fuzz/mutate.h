/* fuzz/mutate.h: libFuzzer's hooks for making new inputs. Each returns the new size, or 0 to give up. */
#pragma once

#include "util/base.h"

#include <stdlib.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room); /* its own way */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other, size_t other_size,
                                 uint8_t *out, size_t room, unsigned seed);
