/* jit/registers.h: picks the back end. Its registers.h gives the facts that shape the shared parts of the compiler. */
#pragma once

#ifdef __x86_64__
#include "jit/x86_64/registers.h"
#else
#include "jit/aarch64/registers.h"
#endif
