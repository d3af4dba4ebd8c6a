/* spec_rpc.h: the description of a gRPC or GraphQL API, for a run with no project. Each function
 * returns it as OpenAPI, and gives `text` that document. The session must be connected. */
#ifndef AAT_RUN_SPEC_RPC_H
#define AAT_RUN_SPEC_RPC_H

#include "run/session.h"

/* `name` is a .proto file, a descriptor set, or the server's own address to ask it by reflection.
 * Sets the session's `proto`. */
const OpenApi *spec_load_grpc(Session *session, const char *url, const char *name, String *text,
                              Error *error);

/* Asks the API's own URL for its GraphQL schema. NULL with no error if it does not speak GraphQL.
 */
const OpenApi *spec_introspect(Session *session, String *text, Error *error);

#endif
