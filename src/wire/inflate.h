/* inflate.h: undoes gzip and deflate, without letting a small input fill the memory. */
#ifndef AAT_WIRE_INFLATE_H
#define AAT_WIRE_INFLATE_H

#include "base/string.h"

typedef enum { INFLATE_OK, INFLATE_TOO_LARGE, INFLATE_BROKEN } InflateResult;

/* Replaces `*bytes`, which may be in gzip or zlib form, with at most `limit` bytes in `arena`. */
InflateResult inflate_bytes(Arena *arena, String *bytes, size_t limit);

#endif
