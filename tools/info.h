/* tools/info.h: `smalti info`. */
#pragma once

#include <stdbool.h>

/* libglvnd has been pointed at the driver, which is the file `library`. Returns the exit status. */
int print_info(const char *library, bool list_extensions);
