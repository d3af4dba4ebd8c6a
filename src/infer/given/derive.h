/* derive.h: writes the OpenAPI document that a recording implies, for an API that has none. Pure.
 *
 * It holds paths, names and types, but no recorded value. Nothing is required but a body, and no
 * answer has a schema, since a few samples cannot show what the API promises. */
#ifndef AAT_INFER_GIVEN_DERIVE_H
#define AAT_INFER_GIVEN_DERIVE_H

#include "infer/given/recording.h"

/* Its paths are relative to `url`, the base URL of the run. NULL for an Arazzo description. */
const Value *recording_derive_spec(Arena *arena, const Recording *recording, const char *url,
                                   Error *error);

#endif
