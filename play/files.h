/* play/files.h: the files that a sketch reads. Their paths are relative to its folder, and each is watched from then
 * on. Watching compares what stat says, which also sees editors that save by renaming, and folders shared by a network.
 */
#pragma once

#include "binding.h"

#define PLAY_BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef enum { PLAY_SHADER_FILE = 1, PLAY_OTHER_FILE = 2 } play_file_kind;

/* Gives the sketch's own name within its folder. */
const char *play_set_sketch_path(const char *path);

/* Pushes the path by which the process can open the file. */
const char *play_push_path(lua_State *L, const char *name, play_file_kind kind);

/* Pushes its text, without a byte-order mark, and with every line ended by a line feed alone. */
const char *play_push_text(lua_State *L, const char *path);

/* The kinds of file that have been saved since the last call. */
unsigned play_take_changes(void);
