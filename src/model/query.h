/* query.h: the pairs of a query or a form. A name is the same however it is escaped: $top is
 * %24top. Pure. */
#ifndef AAT_MODEL_QUERY_H
#define AAT_MODEL_QUERY_H

#include "base/list.h"
#include "base/string.h"

typedef struct {
    String name, value; /* decoded; without an = all is name */
    String written;     /* empty for what lies between the two & of a&&b */
} QueryPair;

typedef LIST(QueryPair) QueryPairs;

QueryPairs query_pairs(Arena *arena, String query);
bool query_has(Arena *arena, String query, String name);

/* The other pairs stay as they were written. */
String query_without(Arena *arena, String query, String name);

#endif
