/* pool.h: fills a pool from descriptor sets and .proto files. Internal to `wire`. */
#ifndef AAT_WIRE_PROTOBUF_POOL_H
#define AAT_WIRE_PROTOBUF_POOL_H

#include "base/error.h"
#include "wire/protobuf/library.h"

/* The pools below are sealed, and live as long as `arena`. */

/* The google.rpc types and the messages of server reflection. */
const ProtobufPool *pool_load_standard(Arena *arena);

/* NULL if a file cannot be read or has a problem. One inside a .proto file is reported at its
 * line, any other at `location`. The sources that `error` refers to are in `arena`. */
const ProtobufPool *pool_load_files(Arena *arena, const NameList *files,
                                    const NameList *import_paths, const ProtobufPool *standard,
                                    Location location, Error *error);

/* The library's complaint, or the limit behind it in plainer words. */
const char *pool_explain(const char *message);

#endif
