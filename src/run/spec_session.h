/* spec_session.h: a session that has an Access in place of a project, and its spec. */
#ifndef AAT_RUN_SPEC_SESSION_H
#define AAT_RUN_SPEC_SESSION_H

#include "flow/errand.h"
#include "infer/access.h"
#include "infer/given/recording.h"
#include "run/session.h"

/* Reads the file or fetches the URL that `name` is, and parses it. `text` gets its bytes. If it
 * is a recording, `source` gets that, and the spec and its text are derived from it. */
const OpenApi *spec_session_load(Session *session, const Access *access, const char *name,
                                 String *text, const Recording **source, Error *error);

/* Gives the session an empty project whose environment is `access`. `spec` may be NULL. */
bool spec_session_connect(Session *session, const Access *access, const OpenApi *spec,
                          Error *error);

/* Makes a connected session's clients sample streams, and follow no redirect to another origin. */
void spec_session_limit_client(Session *session);

/* With a new client, which the caller destroys. */
Caller spec_session_caller(const Session *session, Ledger *ledger);

#endif
