/* format/compression.h: decoding and encoding compressed blocks. */
#pragma once

#include "format/table.h"

enum { FORMAT_MAX_BLOCK_SIZE = 12, FORMAT_MAX_DECODED_BYTES = 8 };

/* What the blocks of `compressed` decode to: a layout that an image can have, with the same encoding and swizzle. */
format_layout format_decoded_layout(const format_layout *compressed);

bool format_can_encode(format_compression compression);

/* `texels` are a whole block's, in the decoded layout. Any bytes are a valid block. */
void format_decode_block(const format_layout *compressed, const uint8_t *block, uint8_t *texels, size_t row_bytes);
void format_encode_block(const format_layout *compressed, uint8_t *block, const uint8_t *texels, size_t row_bytes);
