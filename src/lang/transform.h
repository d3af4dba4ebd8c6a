/* transform.h: a template's Lua script. Private to src/lang. */
#ifndef AAT_LANG_TRANSFORM_H
#define AAT_LANG_TRANSFORM_H

#include "lang/extract.h"

/* A script that does not parse fails only the steps that use it, so that is a warning here. */
void transform_check(const Value *script, Error *error);

/* Runs the script in a fresh state. Returns the new outputs, or NULL after filling `error`. */
Value *transform_run(Arena *arena, const Value *script, const Value *outputs,
                     const ExtractSource *source, Error *error);

#endif
