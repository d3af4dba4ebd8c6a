/* query.h: the document that calls one field of Query or Mutation. Internal to `rpc/graphql`. */
#ifndef AAT_RPC_GRAPHQL_QUERY_H
#define AAT_RPC_GRAPHQL_QUERY_H

#include "rpc/graphql/types.h"

typedef struct {
    const char *text;       /* on one line; it never has two braces in a row */
    const Value *variables; /* their schema */
} Query;

/* Every argument is a variable. The selection is bounded in depth and in width. */
Query query_of_field(const Types *types, const Value *field, bool is_mutation);

#endif
