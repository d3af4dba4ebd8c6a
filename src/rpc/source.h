/* source.h: reads whatever describes an API into the one model, which is OpenAPI's. */
#ifndef AAT_RPC_SOURCE_H
#define AAT_RPC_SOURCE_H

#include "rpc/extensions.h"
#include "wire/client.h"

/* Each function replaces `*text` with the OpenAPI document that it parsed, if it translated one. */

/* `*text` is an OpenAPI document, or describes a protocol of envelope.h. `name` is its path or URL.
 */
const OpenApi *source_parse(Arena *arena, const char *name, String *text,
                            const RemoteFetcher *remote, Error *error);

/* `name` is a .proto file or a descriptor set. */
const OpenApi *source_load_protobuf(Arena *arena, const char *name, const NameList *import_paths,
                                    String *text, Error *error);

/* Reads a file of any of those kinds. */
const OpenApi *source_load(Arena *arena, const char *path, const NameList *import_paths,
                           const RemoteFetcher *remote, String *text, Error *error);

/* Asks a gRPC server. `request` has its URL and the metadata. */
const OpenApi *source_reflect(Arena *arena, Client *client, const Request *request, String *text,
                              Error *error);

#endif
