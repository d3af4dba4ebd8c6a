/* extensions.h: how an operation that was translated from gRPC or GraphQL says so in its OpenAPI
 * document.
 *
 * Its path and method only describe it: GET stands for a call that reads. Its request body is the
 * gRPC message, or a whole envelope of envelope.h. */
#ifndef AAT_RPC_EXTENSIONS_H
#define AAT_RPC_EXTENSIONS_H

#include "rpc/envelope.h"

/* On an operation. */
#define EXTENSION_GRPC "x-aat-grpc"       /* pkg.Service/Method */
#define EXTENSION_GRAPHQL "x-aat-graphql" /* the text of the GraphQL document */
#define EXTENSION_SKIP "x-aat-skip"       /* why it cannot be called */
/* The fields that its HTTP form has in the path, outermost first: `a.b` to the kind that it names.
 */
#define EXTENSION_KEYS "x-aat-keys"
#define EXTENSION_ENDS_IN_KEY "x-aat-ends-in-key" /* and nothing follows the last of them */

/* On a schema: the value names a resource, of this kind unless that is "". */
#define EXTENSION_KIND "x-aat-kind"

/* On the document: what a project's `proto` would be. */
#define EXTENSION_PROTO "x-aat-proto"
#define SAVED_DESCRIPTORS "api.pb"

static inline const Value *entry_extension(const OpenApiEntry *entry, const char *extension) {
    return value_get(entry->source, extension);
}

static inline bool entry_is_rpc(const OpenApiEntry *entry) {
    return entry_extension(entry, EXTENSION_GRPC) || envelope_of_entry(entry);
}

static inline bool spec_is_rpc(const OpenApi *spec) {
    return spec->entries.count > 0 && entry_is_rpc(spec->entries.items);
}

/* Whatever its effect, a gRPC or GraphQL call travels as a POST. */
static inline const char *entry_wire_method(const OpenApiEntry *entry) {
    return entry_is_rpc(entry) ? "POST" : entry->method;
}

#endif
