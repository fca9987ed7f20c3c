/* util/hash.h: hashing of keys and names, by xxHash. */
#pragma once

#include "util/base.h"

uint64_t util_hash(const void *bytes, size_t size);
