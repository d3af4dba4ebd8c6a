/* without_secrets.h: makes a plan fit to be saved and shared. */
#ifndef AAT_PROJECT_PLAN_WITHOUT_SECRETS_H
#define AAT_PROJECT_PLAN_WITHOUT_SECRETS_H

#include "model/secrets.h"

/* `document` is a plan in PLAN_FORM_FILE. In the result, which borrows from it, the user's secrets
 * are read from variables: AAT_CLIENT_SECRET for the credential clientSecret, AAT_X_KEY for the
 * header X-Key, and AAT_LOGIN_PASSWORD for the input password of the step login. One that stands
 * where no variable can is redacted. */
const Value *plan_without_secrets(Arena *arena, const Value *document, const Secrets *secrets);

#endif
