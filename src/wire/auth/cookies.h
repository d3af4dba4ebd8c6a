/* cookies.h: one user's cookies, after RFC 6265. Pure. */
#ifndef AAT_WIRE_AUTH_COOKIES_H
#define AAT_WIRE_AUTH_COOKIES_H

#include "base/clock.h"
#include "wire/address.h"

#define COOKIE_LIMIT 64

typedef struct {
    String name, value;
    String domain; /* empty for every host, as for an API key that is sent as a cookie */
    String path;   /* empty for every path */
    bool has_subdomains, is_secure, is_http_only;
    bool is_removed;     /* the server has taken it back */
    Duration lifetime;   /* 0 if it has none */
    Duration arrived_at; /* by the caller's clock; cookie_parse leaves it 0 */
} Cookie;

typedef LIST(Cookie) Cookies;

/* Reads the value of a Set-Cookie header, and borrows from it. False if it sets nothing that could
 * be sent back. `server_time` is as lifetime_server_time gives it. */
bool cookie_parse(Arena *arena, String text, double server_time, Cookie *cookie);

/* Ties a parsed cookie to the host that set it, and borrows from `origin`. False if it must be
 * ignored, since it could not be sent back there. */
bool cookie_bind(Cookie *cookie, const Address *origin);

/* Whether its Domain and Secure let it go to this address. The port plays no part. */
bool cookie_suits(const Cookie *cookie, const Address *address);

/* Whether it is sent with a request for this path, which has no query. */
bool cookie_goes_to(const Cookie *cookie, String path);

/* The one of that name, domain and path, or NULL. */
Cookie *cookies_find(const Cookies *cookies, const Cookie *like);

/* Adds, replaces or removes. A new cookie past COOKIE_LIMIT is dropped. The bytes are shared. */
void cookies_store(Arena *arena, Cookies *cookies, const Cookie *cookie);

/* Shares nothing with `cookies`. */
Cookies cookies_copy(Arena *arena, const Cookies *cookies);

/* The name and value of each pair in a Cookie header. */
Headers cookie_header_pairs(Arena *arena, String header);
String cookie_header_of(Arena *arena, const Headers *pairs);

#endif
