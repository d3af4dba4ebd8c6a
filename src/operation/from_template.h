/* from_template.h: the operation that a project's template stands for. Pure. */
#ifndef AAT_OPERATION_FROM_TEMPLATE_H
#define AAT_OPERATION_FROM_TEMPLATE_H

#include "lang/template.h"
#include "operation/operation.h"

/* Its fields are the path segments that hold an input. The rest of the request has no schema, and
 * so is known only by its names. Borrows `name`. */
const Operation *operation_from_template(Arena *arena, const char *name, const Template *template);

#endif
