/* sensitive.h: what a spec says of where credentials are. */
#ifndef AAT_OPENAPI_SENSITIVE_H
#define AAT_OPENAPI_SENSITIVE_H

#include "openapi/openapi.h"

/* `format: password`, `writeOnly` or a mark such as `x-sensitive`. `schema` may be NULL. */
bool schema_is_sensitive(const Schema *schema);

/* As schema_of_member and schema_of_item, but they also look into the branches of a choice, and
 * prefer a sensitive answer. `schema` may be NULL. */
const Schema *schema_find_member(const Schema *schema, String name);
const Schema *schema_find_item(const Schema *schema, size_t index);

/* Whether a security scheme of the operation travels there. `operation` may be NULL. */
bool operation_takes_credential_in(const OpenApiOperation *operation, ParameterLocation location,
                                   String name);

#endif
