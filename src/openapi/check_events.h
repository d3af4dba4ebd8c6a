/* check_events.h: judges the events of a streamed body. Internal to `openapi`. */
#ifndef AAT_OPENAPI_CHECK_EVENTS_H
#define AAT_OPENAPI_CHECK_EVENTS_H

#include "model/stream.h"
#include "openapi/openapi.h"

/* Adds what is wrong with the first event that does not fit `media`. Returns whether any event was
 * held against a schema; if none was, `validation` says why. */
bool check_events(Arena *arena, const OpenApiMedia *media, StreamKind kind, String body,
                  Validation *validation);

#endif
