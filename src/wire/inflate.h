/* inflate.h: undoes gzip, deflate, br and zstd, without letting a small input fill the memory.
 *
 * libcurl could, but which codings it knows depends on its build, and it gives up on two bodies
 * that servers do send: one whose "coding" is none, such as utf-8, and gzip in several members. */
#ifndef AAT_WIRE_INFLATE_H
#define AAT_WIRE_INFLATE_H

#include "base/string.h"

#define ACCEPTED_CODINGS "deflate, gzip, br, zstd"

typedef enum { INFLATE_OK, INFLATE_TOO_LARGE, INFLATE_BROKEN } InflateResult;

typedef struct Inflater Inflater;

/* Takes a piece of what was decoded. False if that is too much. */
typedef bool (*InflateSink)(void *state, String piece);

/* `codings` is the value of Content-Encoding. NULL if the body is to be taken as it comes: nothing
 * is to be undone, or one of them is unknown. No coding may yield more than `limit` bytes. */
Inflater *inflater_create(Arena *arena, String codings, size_t limit, InflateSink sink,
                          void *state);

/* False once it has failed. Bytes after the end of the compressed data are ignored. */
bool inflater_write(Inflater *inflater, String piece);

/* How it has gone. If the body `has_ended`, data that stops midway is broken. */
InflateResult inflater_result(const Inflater *inflater, bool has_ended);

/* Replaces `*bytes`, which may be in gzip or zlib form, with at most `limit` bytes in `arena`. */
InflateResult inflate_bytes(Arena *arena, String *bytes, size_t limit);

#endif
