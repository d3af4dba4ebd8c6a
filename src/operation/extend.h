/* extend.h: corrects an operation by what its server has said. This is the one change that an
 * operation undergoes, and it must come before any other thread reads that. */
#ifndef AAT_OPERATION_EXTEND_H
#define AAT_OPERATION_EXTEND_H

#include "operation/catalog.h"

/* Adds an optional property of any type to the body. NULL if the body is no object with listed
 * properties, has that one already, or has been given too many. */
const RequestField *operation_add_property(Arena *arena, const Catalog *catalog,
                                           const Operation *operation, String name);

#endif
