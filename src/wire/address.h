/* address.h: base URLs, and the origins that redirects are judged by. No network. */
#ifndef AAT_WIRE_ADDRESS_H
#define AAT_WIRE_ADDRESS_H

#include "model/http.h"

typedef struct {
    Protocol protocol;
    bool tls;
    String host; /* an IPv6 address keeps its brackets; "localhost" for a Unix socket */
    int port;
    String socket_path; /* for grpc://unix:///path; else empty */
} Address;

/* Takes http:// and https:// URLs and these gRPC targets: grpc://host:port, grpcs://host[:port],
 * grpc://dns:///host:port and grpc://unix:///path. The result borrows from `url`. Says what is
 * wrong in `error`, unless that is NULL. */
bool address_parse(String url, Address *address, Location location, Error *error);

/* By the scheme alone: PROTOCOL_GRPC for grpc:// and grpcs://. */
Protocol address_protocol(String url);

/* The path of an absolute URL, without a final slash. */
String url_bare_path(const char *url);

/* Whether scheme, host and port are the same. */
bool address_equal(const Address *a, const Address *b);

/* The same for two URLs; false if either has no address. */
bool urls_share_address(const char *a, const char *b);

/* `host:port` or the socket's path, printable. */
const char *address_name(Arena *arena, const Address *address);

#endif
