/* cookies.h: one user's cookies, after RFC 6265. Pure.
 *
 * They go wherever the user's credential is routed, so Domain and Secure play no part. */
#ifndef AAT_WIRE_AUTH_COOKIES_H
#define AAT_WIRE_AUTH_COOKIES_H

#include "base/clock.h"
#include "model/http.h"

#define COOKIE_LIMIT 64

typedef struct {
    String name, value;
    String path; /* empty for every path */
    bool is_http_only;
    bool is_removed;     /* the server has taken it back */
    Duration lifetime;   /* 0 if it has none */
    Duration arrived_at; /* by the caller's clock; cookie_parse leaves it 0 */
} Cookie;

typedef LIST(Cookie) Cookies;

/* Reads the value of a Set-Cookie header, and borrows from it. False if it sets nothing that could
 * be sent back. `server_time` is as lifetime_server_time gives it. */
bool cookie_parse(Arena *arena, String text, double server_time, Cookie *cookie);

/* Whether it is sent with a request for this path, which has no query. */
bool cookie_goes_to(const Cookie *cookie, String path);

/* The one of that name and path, or NULL. */
Cookie *cookies_find(const Cookies *cookies, const Cookie *like);

/* Adds, replaces or removes. A new cookie past COOKIE_LIMIT is dropped. The bytes are shared. */
void cookies_store(Arena *arena, Cookies *cookies, const Cookie *cookie);

/* Shares nothing with `cookies`. */
Cookies cookies_copy(Arena *arena, const Cookies *cookies);

/* The name and value of each pair in a Cookie header. */
Headers cookie_header_pairs(Arena *arena, String header);
String cookie_header_of(Arena *arena, const Headers *pairs);

#endif
