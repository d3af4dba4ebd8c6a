/* fields.h: takes an operation's request apart. For catalog.c and effect.c. */
#ifndef AAT_OPERATION_FIELDS_H
#define AAT_OPERATION_FIELDS_H

#include "operation/operation.h"

/* Fills `shape`, `segment`, `noun`, the answer and the fields of an operation that has its
 * operation. The fields are bounded in depth and number, whatever the schemas. */
void operation_outline(Arena *arena, Operation *operation);

/* Marks one of its fields as naming the resource that it is about. The first is its `subject`. */
void operation_set_subject(Operation *operation, const RequestField *field);

#endif
