/* spec_login.h: gets the users of `aat fuzz` in before anything else is sent. */
#ifndef AAT_RUN_SPEC_LOGIN_H
#define AAT_RUN_SPEC_LOGIN_H

#include "infer/access.h"
#include "operation/catalog.h"
#include "run/session.h"

/* Fails if a user is named whose password is not there. */
bool spec_login_check(const Access *access, Error *error);

/* Finds the way in for the users that `access` names and puts it there, connects the session, and
 * logs in on every route. Adds to `notes` which way it found. */
bool spec_login(Session *session, Access *access, const Catalog *catalog, NameList *notes,
                Error *error);

#endif
