/* tools/trace.h: turns a journal's spans into a trace in the Trace Event format, and into tables. */
#pragma once

#include "util/journal.h"

#include <stdio.h>

/* The tables go to standard error, where they do not mix with the program's results. */
void write_profile(const util_journal *journal, FILE *trace);
