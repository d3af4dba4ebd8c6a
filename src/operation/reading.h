/* reading.h: the values that a finished request holds, as a lenient server would read them. Pure.
 */
#ifndef AAT_OPERATION_READING_H
#define AAT_OPERATION_READING_H

#include "model/http.h"
#include "operation/operation.h"

typedef struct {
    const RequestField *field; /* NULL for what the operation does not describe */
    String name;
    const Value *value; /* never a container */
    bool is_reference;  /* of one with no `field`, by what its spec says past the tree's bounds */
} Reading;

typedef struct {
    LIST(Reading) all;
    bool is_routed; /* the path is still the operation's, with a value for each of its keys */
} Readings;

/* Every scalar of the path, the query, the declared headers and the body. */
Readings operation_read(Arena *arena, const Operation *operation, const Request *request);

/* The first value of that field, or NULL. */
const Value *readings_find(const Readings *readings, const RequestField *field);

/* An object of the first value of each field, by its input's name. */
Value *readings_by_input(Arena *arena, const Readings *readings);

#endif
