/* play/model_files.h: how Assimp reads files. Its OBJ reader takes a byte-order mark for part of the first line, and so
 * loses a vertex; these hide the mark. */
#pragma once

#include <assimp/cfileio.h>

extern struct aiFileIO play_model_files;
