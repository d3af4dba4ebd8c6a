/* lifetime.h: how long a token or a cookie is good for. Pure. */
#ifndef AAT_WIRE_AUTH_LIFETIME_H
#define AAT_WIRE_AUTH_LIFETIME_H

#include "base/clock.h"
#include "model/http.h"

/* A lifetime of 0 is unknown or endless. */

/* The server's time in seconds from the Unix epoch: `now`, unless the answer's Date shows that our
 * clock differs. `response` may be NULL. */
double lifetime_server_time(Arena *arena, const Response *response, Instant now);

/* From a number of seconds, which may be written as a string. */
Duration lifetime_of_seconds(const Value *seconds);

/* From the `exp` of a JSON Web Token. */
Duration lifetime_of_token(Arena *arena, String token, double server_time);

/* From a member such as `expires_in` or `expiresAt`, near the top of a login's answer. */
Duration lifetime_of_answer(Arena *arena, const Value *body, double server_time);

Duration lifetime_shorter(Duration a, Duration b);

/* When to replace what was asked for at `start`, on the same clock; INT64_MAX for never. */
Duration lifetime_renewal_time(Duration start, Duration lifetime);

#endif
