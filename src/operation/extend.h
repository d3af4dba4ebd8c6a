/* extend.h: corrects an operation by what its server has said. These are the only changes that an
 * operation undergoes, and they must come before any other thread reads that. */
#ifndef AAT_OPERATION_EXTEND_H
#define AAT_OPERATION_EXTEND_H

#include "operation/operation.h"

/* Adds an optional property of any type to the body. NULL if the body is no object with listed
 * properties, has that one already, or has been given too many. */
const RequestField *operation_add_property(Arena *arena, const Operation *operation, String name);

/* Adds the property with those words that the spec gives to a field of the body, or to its
 * elements, and that the tree had no room for. False if there is none. */
bool operation_add_declared(Arena *arena, const Operation *operation, const RequestField *holder,
                            const char *words);

#endif
