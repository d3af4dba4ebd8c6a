/* marks.h: how an operation that was translated from gRPC or GraphQL says so in its OpenAPI
 * document.
 *
 * Its path and method only describe it: GET stands for a call that reads. Its request body is the
 * gRPC message, or a whole envelope of envelope.h. */
#ifndef AAT_RPC_MARKS_H
#define AAT_RPC_MARKS_H

#include "rpc/envelope.h"

/* On an operation. */
#define MARK_GRPC "x-aat-grpc"       /* pkg.Service/Method */
#define MARK_GRAPHQL "x-aat-graphql" /* the text of the GraphQL document */
#define MARK_SKIP "x-aat-skip"       /* why it cannot be called */
/* The fields that its HTTP form has in the path, outermost first: `a.b` to the kind that it names.
 */
#define MARK_KEYS "x-aat-keys"
#define MARK_ENDS_IN_KEY "x-aat-ends-in-key" /* and nothing follows the last of them */

/* On a schema: the value names a resource, of this kind unless that is "". */
#define MARK_KIND "x-aat-kind"

/* On the document: what a project's `proto` would be. */
#define MARK_PROTO "x-aat-proto"
#define SAVED_DESCRIPTORS "api.pb"

static inline const Value *entry_mark(const OpenApiEntry *entry, const char *mark) {
    return value_get(entry->source, mark);
}

static inline bool entry_is_rpc(const OpenApiEntry *entry) {
    return entry_mark(entry, MARK_GRPC) || envelope_of_entry(entry);
}

static inline bool spec_is_rpc(const OpenApi *spec) {
    return spec->entries.count > 0 && entry_is_rpc(spec->entries.items);
}

/* Whatever its effect, a gRPC or GraphQL call travels as a POST. */
static inline const char *entry_wire_method(const OpenApiEntry *entry) {
    return entry_is_rpc(entry) ? "POST" : entry->method;
}

#endif
