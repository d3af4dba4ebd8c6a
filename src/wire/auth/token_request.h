/* token_request.h: one OAuth2 token exchange. Internal to `wire`. */
#ifndef AAT_WIRE_AUTH_TOKEN_REQUEST_H
#define AAT_WIRE_AUTH_TOKEN_REQUEST_H

#include "wire/auth/grant.h"

/* Servers differ in where they take the client's ID and secret, so it tries each way until one is
 * taken. `*client_style` starts as 0, and remembers that way. */
bool token_request_send(const GrantCall *call, size_t *client_style, Grant *grant);

#endif
