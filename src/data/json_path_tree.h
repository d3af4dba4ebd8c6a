/* json_path_tree.h: a compiled path, as the json_path*.c files share it. */
#ifndef AAT_DATA_JSON_PATH_TREE_H
#define AAT_DATA_JSON_PATH_TREE_H

#include "data/json_path.h"

typedef struct PathPart PathPart;
typedef LIST(PathPart) PathParts;

typedef enum {
    QUERY_EXISTS,
    QUERY_EQUAL,
    QUERY_NOT_EQUAL,
    QUERY_LESS,
    QUERY_LESS_OR_EQUAL,
    QUERY_GREATER,
    QUERY_GREATER_OR_EQUAL,
    QUERY_LIKE,
    QUERY_NOT_LIKE,
} QueryOperator;

/* `~null` and its kin turn the left side into a boolean, which is then compared with true. */
typedef enum { TILDE_NONE, TILDE_NULL, TILDE_TRUE, TILDE_FALSE, TILDE_ANY } QueryTilde;

typedef struct {
    PathParts left;
    QueryOperator comparison;
    QueryTilde tilde;
    String right; /* without quotes: the element's type decides how it is read */
    bool right_is_number;
} PathQuery;

typedef struct {
    String name;
    PathParts parts;
} PathSelector;

/* Returns NULL for "missing". `value` is never NULL; `argument` may be. */
typedef const Value *PathModifier(Arena *arena, const Value *value, const Value *argument);

typedef enum {
    PART_KEY,
    PART_WILDCARD,
    PART_HASH,
    PART_FIRST_MATCH,
    PART_ALL_MATCHES,
    PART_MODIFIER,
    PART_DIG,
    PART_ARRAY,
    PART_OBJECT,
    PART_LITERAL,
} PathPartKind;

struct PathPart {
    PathPartKind kind;
    bool piped;   /* a `|` precedes it */
    String key;   /* a wildcard keeps its escapes */
    size_t index; /* NOT_FOUND unless the key is all digits */
    const PathQuery *query;
    PathModifier *modifier;
    const Value *argument;        /* of a modifier; or the literal */
    LIST(PathSelector) selectors; /* of a multipath; @dig has one */
};

struct JsonPath {
    String text;
    PathParts parts;
};

/* The modifier of that name, without its `@`, or NULL. */
PathModifier *json_path_modifier(String name);

#endif
