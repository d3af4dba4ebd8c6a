/* view_types.h: the part of a view that says which types a schema takes. */
#ifndef AAT_OPENAPI_SCHEMA_VIEW_TYPES_H
#define AAT_OPENAPI_SCHEMA_VIEW_TYPES_H

#include "openapi/schema/compiled.h"

/* Whether a branch is there only to allow null. */
bool view_is_null_branch(const Schema *branch);

/* The one branch that is not such a branch, or NULL. */
const Schema *view_sole_branch(const Schemas *branches);

/* Sets `types`, `type` and `nullable` of a view whose other fields are merged. */
void view_settle_types(Arena *scratch, const Schema *schema, SchemaView *view);

#endif
