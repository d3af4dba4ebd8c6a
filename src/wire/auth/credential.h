/* credential.h: what a request carries to say who sends it. Pure. */
#ifndef AAT_WIRE_AUTH_CREDENTIAL_H
#define AAT_WIRE_AUTH_CREDENTIAL_H

#include "model/auth.h"
#include "wire/auth/cookies.h"

typedef struct UserSession UserSession;

/* A zeroed one is nobody's. */
typedef struct {
    Headers headers;
    Cookies cookies;
    Headers parameters; /* of the query, not yet encoded */

    /* For credentials_note_answer. NULL unless it can be renewed. */
    UserSession *session;
    size_t serial;
    Duration age;
} Credential;

/* Puts a key or a token where `auth` wants it: in its query parameter, its cookie or its header. */
void credential_add_key(Arena *arena, Credential *credential, const Auth *auth, String key);

/* Adds it to a request that has its base URL. It replaces the headers, cookies and parameters that
 * have its names, and leaves the others. */
void credential_apply(Arena *arena, const Credential *credential, Request *request);

/* Whether the request still carries all of it. */
bool credential_is_intact(Arena *arena, const Credential *credential, const Request *request);

/* Takes every parameter of that name out of the request's query. */
void request_remove_parameter(Arena *arena, Request *request, String name);

#endif
