/* types.h: the types of a schema, by name and as JSON Schemas. Internal to `rpc/graphql`. */
#ifndef AAT_RPC_GRAPHQL_TYPES_H
#define AAT_RPC_GRAPHQL_TYPES_H

#include "base/map.h"
#include "data/value.h"

typedef struct {
    Arena *arena;
    Map by_name;
} Types;

/* Checks that each name is a GraphQL name, and that each reference leads to a type. The functions
 * below rely on both. */
bool types_index(Types *types, const Value *schema, Error *error);

/* Of a type, a field or an argument. */
const char *name_of(Arena *arena, const Value *named);

/* Of a type, or of a reference to one. */
static inline bool has_kind(const Value *type, const char *kind) {
    return value_is_text(value_get(type, "kind"), kind);
}

/* The definition inside any lists and `!`. */
const Value *type_named(const Types *types, const Value *reference);

bool type_is_leaf(const Value *type);

/* As a document writes it: [ID!]!. */
const char *type_text(Arena *arena, const Value *reference);

/* An argument or input field that is non-null and has no default. */
bool input_is_required(const Value *input);

/* Of a value that is sent, and of one that is answered. */
Value *input_schema(const Types *types, const Value *input);
Value *output_schema(const Types *types, const Value *reference);

/* What those refer to, by name. */
Value *types_schemas(const Types *types);

#endif
