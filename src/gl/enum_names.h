/* gl/enum_names.h: the generated table behind gl_enum_name. */
#pragma once

#include "util/base.h"

typedef struct {
    uint32_t value, text_offset;
} gl_enum_entry;

extern const char gl_enum_text[];
extern const gl_enum_entry gl_enum_entries[]; /* sorted by value */
extern const size_t gl_enum_entry_count;
