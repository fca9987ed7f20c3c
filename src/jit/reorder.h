/* jit/reorder.h: drops a program's unused instructions, and orders the rest so that the processor has work to overlap.
 */
#pragma once

#include "jit/target.h"

void jit_reorder(jit_program *p);
