/* proxy.h: the proxy variables, where Go and gRPC read more in them than libcurl does. Internal to
 * `wire`. */
#ifndef AAT_WIRE_PROXY_H
#define AAT_WIRE_PROXY_H

#include "wire/address.h"

/* For CURLOPT_PROXY: "" is none, and NULL leaves the choice to libcurl. */
const char *proxy_for(const Address *address);

/* For CURLOPT_NOPROXY, which knows no ports: the entries of NO_PROXY that hold for this port. */
const char *proxy_exceptions(Arena *arena, int port);

#endif
