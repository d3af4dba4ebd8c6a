/* login.h: `type: login`, as a project declares it. */
#ifndef AAT_WIRE_AUTH_LOGIN_H
#define AAT_WIRE_AUTH_LOGIN_H

#include "lang/template.h"
#include "model/auth.h"

/* Where a value stands in an answer. At most one is set. */
typedef struct {
    const JsonPath *path;
    const char *header;
} AnswerPlace;

static inline bool answer_place_is_set(const AnswerPlace *place) {
    return place->path || place->header;
}

/* Unset pointers are NULL. */
typedef struct {
    const char *header; /* that carries it; NULL if there is no CSRF token */
    const char *cookie; /* that it comes in, or else: */
    AnswerPlace token;
    const char *path; /* to GET for it, before logging in and after */
} Csrf;

struct Login {
    Template request;     /* compiled; its inputs are the block's credentials */
    const char *base_url; /* or NULL for that of the environment or the override */
    AnswerPlace token;    /* unset for a session that cookies carry */
    Csrf csrf;
    const Value *written; /* the keys of the block that the above were read from */
};

/* NULL if there is none. `auth` may be NULL. */
static inline const char *login_csrf_header(const Auth *auth) {
    return auth && auth->login ? auth->login->csrf.header : NULL;
}

#endif
