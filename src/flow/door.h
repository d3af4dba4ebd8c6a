/* door.h: tells an answer that stops a request at the door, and so says nothing of the operation,
 * from one that the operation gave. Pure. */
#ifndef AAT_FLOW_DOOR_H
#define AAT_FLOW_DOOR_H

#include "flow/result.h"

Door attempt_door(const Attempt *attempt, const Operation *operation);

/* Whether redirects led its response to a login. Unlike attempt_door it wants a sign of one, since
 * a site often redirects to a list once it has deleted. DELETE /session is meant to end there. */
bool attempt_was_sent_to_login(Arena *arena, const Attempt *attempt);

/* A 2xx, or a redirect that the operation documents, with no refusal or login page in it. */
bool attempt_was_carried_out(const Attempt *attempt, const Operation *operation);

/* The usual ways to put a refusal in a 200, as `errorDetection` rules. Returns the one that the
 * body matches, as JSON text; or NULL. */
const char *body_refusal_rule(const Value *body);

#endif
