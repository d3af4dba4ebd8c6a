/* schema_field.h: names the field of the spec's schemas that an answer breaks. Pure. */
#ifndef AAT_FUZZ_CAUSES_SCHEMA_FIELD_H
#define AAT_FUZZ_CAUSES_SCHEMA_FIELD_H

#include "flow/result.h"

/* "User.email" for body[2].owner.email, whichever operation answered. A field of a schema that has
 * no name is known by its last key alone, as ".email". */
const char *schema_field_of(Arena *arena, const Attempt *attempt, const Violation *violation);

#endif
