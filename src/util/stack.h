/* util/stack.h: room for deep recursion, whatever stack the application's thread was given. */
#pragma once

#include "util/base.h"

/* Calls `function` with at least 4 MiB of stack: on this thread if it has that much left, and otherwise on one that
 * lasts for the call. False, with no call made, if that thread cannot be started. */
bool util_call_with_deep_stack(void (*function)(void *data), void *data);
