/* repairs.h: slips in real documents that would make every value invalid, and whose intent is
 * plain. */
#ifndef AAT_OPENAPI_SCHEMA_REPAIRS_H
#define AAT_OPENAPI_SCHEMA_REPAIRS_H

#include "openapi/schema/compiled.h"

/* A JavaScript literal, /^a+$/i, as a pattern. Anything else comes back as it is. */
String repair_pattern(Arena *arena, String pattern);

/* Members quoted or unquoted against the type, members of an array's elements written on the array,
 * and a list that has no member of the type. */
void repair_enumeration(Schema *schema);

#endif
