/* jit/passes.h: what is done to a program between lowering and allocation, in this order. */
#pragma once

#include "jit/target.h"

/* Drops the instructions whose results nothing reads. */
void jit_remove_unused(jit_program *p);

/* Lets variables share registers, and so drops moves. */
void jit_coalesce(jit_program *p);

/* Overlaps chains of dependent instructions, between one label or branch and the next. */
void jit_reorder(jit_program *p);
