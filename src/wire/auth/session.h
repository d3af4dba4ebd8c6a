/* session.h: one user's token and cookies, and when they need renewing. Not thread-safe. Internal
 * to `wire`. */
#ifndef AAT_WIRE_AUTH_SESSION_H
#define AAT_WIRE_AUTH_SESSION_H

#include "wire/auth/grant.h"

/* Lives as long as `arena`, and goes on allocating in it. */
UserSession *user_session_create(Arena *arena);

/* As credentials_get. `credential` lives in `arena`. */
bool user_session_get(Arena *arena, UserSession *session, const GrantCall *call,
                      Credential *credential);

/* As credentials_note_answer, for the session that gave `credential`. */
bool user_session_note(Arena *scratch, const CredentialHooks *hooks, const Auth *auth,
                       const Credential *credential, const CredentialAnswer *answer);

#endif
