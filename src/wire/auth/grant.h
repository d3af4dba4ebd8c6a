/* grant.h: what the ways of getting a credential have in common. Internal to `wire`. */
#ifndef AAT_WIRE_AUTH_GRANT_H
#define AAT_WIRE_AUTH_GRANT_H

#include "wire/credentials.h"

/* One asking. */
typedef struct {
    Arena *arena; /* for the grant and all else */
    Client *client;
    const Identity *identity;
    const CredentialHooks *hooks;
    int tolerated_interrupts;
    Error *error;
} GrantCall;

typedef struct {
    String token;      /* or empty */
    Duration lifetime; /* of the token; 0 if unknown */
    Headers headers;   /* to be sent as they are */
    Cookies cookies;

    /* After a failure: asking again would not help, and might lock the account. */
    bool was_refused;
} Grant;

/* A line for --verbose-auth. Its arguments must be printable. */
void grant_log(const GrantCall *call, const char *format, ...) PRINTF_LIKE(2, 3);

/* Logs that `grant` was given. */
void grant_log_success(const GrantCall *call, const char *what, const Grant *grant);

/* Enough to tell two secrets apart: at most 8 characters, and at most half. */
const char *grant_masked(Arena *arena, String secret);

/* Unpaced, and within its origin, so that no redirect can carry its secrets to another host. */
Exchange grant_send(const GrantCall *call, const Request *request, unsigned final_redirects);

/* "status 401: " and the start of the body, printable and without the secrets that it echoes. */
const char *grant_describe(const GrantCall *call, const Response *response);

/* Whether this status says no, and not "try later". */
bool grant_status_refuses(int status);

/* Reads a Set-Cookie header that has just arrived, and tells the redactor of it. `base_url` is the
 * request's. False for any other header, and for a cookie that its sender may not set. */
bool grant_read_cookie(Arena *arena, const CredentialHooks *hooks, String base_url,
                       const Response *response, const Header *header, Cookie *cookie);

#endif
