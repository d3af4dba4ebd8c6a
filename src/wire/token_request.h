/* token_request.h: one OAuth2 token exchange. Internal to `wire`. */
#ifndef AAT_WIRE_TOKEN_REQUEST_H
#define AAT_WIRE_TOKEN_REQUEST_H

#include "wire/credentials.h"

typedef struct {
    const Auth *auth;
    Headers fields; /* of the form, in the order sent */
    String form;    /* the same, encoded */
} TokenRequest;

/* Reads the block's secrets. Uses no network. */
bool token_request_build(Arena *arena, const Auth *auth, TokenRequest *request, Error *error);

typedef struct {
    String access_token;
    Duration lifetime; /* 0 if it does not expire */
} Grant;

/* Logs the exchange through `hooks`. No secret of the request appears in `error`. */
bool token_request_send(Arena *arena, Client *client, const TokenRequest *request,
                        int tolerated_interrupts, const CredentialHooks *hooks, Grant *grant,
                        Error *error);

#endif
