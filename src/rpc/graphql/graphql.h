/* graphql.h: a GraphQL schema as an OpenAPI document, with the keys of rpc/extensions.h, and the
 * reading of its answers. Pure.
 *
 * A schema is held as introspection gives it: the value of `__schema`. */
#ifndef AAT_RPC_GRAPHQL_GRAPHQL_H
#define AAT_RPC_GRAPHQL_GRAPHQL_H

#include "rpc/envelope.h"

/* Each document that we write is named with this, and calls its one field by that alias. */
#define GRAPHQL_NAME_PREFIX "aat_"
#define GRAPHQL_RESULT "result"

/* The JSON body that asks a server for its schema. */
String graphql_introspection_request(Arena *arena);

/* The schema in an answer to that, with or without `data` around it; or NULL. */
const Value *graphql_schema_in(const Value *answer);

/* Reads the schema definition language. Directives are passed over. */
const Value *graphql_parse_sdl(Arena *arena, const Source *source, Error *error);

/* NULL if the schema is malformed, or refers to a type that it lacks. */
const Value *graphql_translate(Arena *arena, const Value *schema, Error *error);

/* The rest is GraphQL's row in rpc/envelope.c. A description is SDL, or an answer to introspection,
 * and a call is a document that is named with GRAPHQL_NAME_PREFIX. */
bool graphql_translate_text(Arena *arena, const char *name, String text, const Value **document,
                            Error *error);
String graphql_own_document(Arena *arena, String body);
bool graphql_declares(Arena *arena, String document, String variable);
RpcFailure graphql_read_answer(Arena *arena, String document, int http_status, const Value *body);
bool graphql_holds_result(const Value *body);

#endif
