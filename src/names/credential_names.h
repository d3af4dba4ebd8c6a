/* credential_names.h: whether the name of a field, parameter, cookie or header says that its value
 * is a credential. The one place that knows those words. */
#ifndef AAT_NAMES_CREDENTIAL_NAMES_H
#define AAT_NAMES_CREDENTIAL_NAMES_H

#include "base/string.h"

/* The name leaves no doubt: password, clientSecret, access_token, apiKey. Not tokenType,
 * secretName, nextPageToken or idempotencyKey. For hiding a value on the strength of its name
 * alone. */
bool name_is_credential(String name);

/* Also a name that is a credential in some APIs and an ID in others: key, session, code, sig. For
 * where a wrong yes costs little, such as not reusing a value. */
bool name_may_be_credential(String name);

/* The same as name_is_credential for a member of the object `parent`, which may be empty. So
 * {secret: {value}} and {apiKeys: [{key}]} are credentials, and {pagination: {token}} is none. */
bool member_is_credential(String parent, String name);

/* It marks a place in a list, or one request among retries: next, cursor, idempotencyKey. */
bool name_is_bookmark(String name);

/* Authorization, Cookie, X-Api-Key, Private-Token, X-Session-Id. Not Idempotency-Key. */
bool header_name_is_credential(String name);

/* A well-known header that always holds one, whoever set it. */
bool header_name_is_always_secret(String name);

/* A well-known header that never holds a secret: Accept, User-Agent, X-Request-Id. */
bool header_name_is_plain(String name);

/* Whether an entry of an auth block's `credentials` is secret: all but username and clientId. */
bool auth_entry_is_secret(const char *name);

/* The variable that stands for a header's value in curl lines and saved projects: with the prefix
 * "AAT_", X-Api-Key gives AAT_X_API_KEY. */
const char *credential_variable(Arena *arena, const char *prefix, String name);

#endif
