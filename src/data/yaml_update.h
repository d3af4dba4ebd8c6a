/* yaml_update.h: changes a YAML file that a person keeps, and leaves the rest of its text alone. */
#ifndef AAT_DATA_YAML_UPDATE_H
#define AAT_DATA_YAML_UPDATE_H

#include "data/value.h"

/* A text that reads as `wanted`. `old` is what yaml_parse made of `source`. Only the entries that
 * differ are written anew, so the others keep their comments and layout. Where the text does not
 * allow that, as in JSON or when an alias would change too, it is all of yaml_encode. */
String yaml_update(Arena *arena, const Source *source, const Value *old, const Value *wanted);

#endif
