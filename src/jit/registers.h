/* jit/registers.h: picks the back end. Its registers.h gives the facts that shape the shared parts of the compiler. */
#pragma once

#include "jit/x86_64/registers.h"
