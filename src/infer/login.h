/* login.h: works out from a spec how someone with a name and a password gets in. Pure. */
#ifndef AAT_INFER_LOGIN_H
#define AAT_INFER_LOGIN_H

#include "operation/catalog.h"

#define PASSWORD_VARIABLE "AAT_PASSWORD"
#define OTHER_PASSWORD_VARIABLE "AAT_OTHER_PASSWORD"

typedef struct {
    Value *block;               /* an `auth` block, but for its credentials */
    const Operation *operation; /* that logs in; its answer is needed to complete the block */
    const char *foreign_url;    /* the spec's token URL, if its host was not used */
} LoginWay;

/* Whether the spec names a way: HTTP Basic, an OAuth2 password flow or a login operation. */
bool login_is_described(const Catalog *catalog);

/* A spec that says nothing of credentials is taken to mean Basic, and so is a NULL `catalog`. False
 * if it names only other schemes. No password is sent to another origin than that of `url`. */
bool login_find(Arena *arena, const Catalog *catalog, const char *url, LoginWay *way);

/* Completes the block from the operation's answer: where the token is and where it goes, or the
 * CSRF token that goes with its cookies. */
void login_learn(Arena *arena, const Catalog *catalog, const Response *response, LoginWay *way);

/* The block for one user, whose password is in the process's `variable`. */
const Value *login_block(Arena *arena, const LoginWay *way, const char *user, const char *variable);

/* Whether a call to it may hand out a cookie in place of the session's. */
bool operation_starts_session(const Operation *operation);

#endif
