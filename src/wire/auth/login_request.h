/* login_request.h: logs in once. Internal to `wire`. */
#ifndef AAT_WIRE_AUTH_LOGIN_REQUEST_H
#define AAT_WIRE_AUTH_LOGIN_REQUEST_H

#include "wire/auth/grant.h"
#include "wire/auth/login.h"

/* The grant has the token if the login names one, the cookies, and a CSRF header unless that comes
 * from a cookie. */
bool login_request_send(const GrantCall *call, Grant *grant);

/* Adds the CSRF header for the credential's CSRF cookie, if the login has one. */
void login_add_csrf(Arena *arena, const Login *login, Credential *credential);

/* Whether the cookie may be the one that holds the session. */
bool login_cookie_may_be_session(const Login *login, const Cookie *cookie);

#endif
