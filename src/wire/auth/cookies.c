#include "wire/auth/cookies.h"

#include "wire/auth/lifetime.h"
#include "wire/client.h"

/* Four times what RFC 6265 asks a client to keep. */
#define LONGEST_COOKIE 16384
#define LONGEST_AGE_SECONDS (400 * 24 * 3600.0)

static void set_age(Cookie *cookie, double seconds) {
    cookie->is_removed = seconds <= 0;
    cookie->lifetime =
        seconds > 0 && seconds < LONGEST_AGE_SECONDS ? (Duration)(seconds * (double)SECOND) : 0;
}

/* set-cookie = name "=" value *(";" attribute ["=" value]) */
bool cookie_parse(Arena *arena, String text, double server_time, Cookie *cookie) {
    String pair, name, value;
    if (!text.bytes || !string_next_piece(&text, ';', &pair) || pair.length > LONGEST_COOKIE ||
        !string_cut(pair, '=', &name, &value) || string_trim(name).length == 0 ||
        !wire_header_is_valid(PROTOCOL_HTTP, STRING("Cookie"), pair))
        return false;
    *cookie = (Cookie){.name = string_trim(name), .value = string_trim(value)};
    bool has_max_age = false;
    for (String attribute; string_next_piece(&text, ';', &attribute);) {
        value = string_cut(attribute, '=', &name, &value) ? string_trim(value) : STRING("");
        name = string_trim(name);
        int64_t seconds;
        if (string_is_fold(name, "Path")) {
            cookie->path =
                string_starts_with(value, STRING("/")) && value.length > 1 ? value : STRING("");
        } else if (string_is_fold(name, "Domain") && value.length > 0) {
            cookie->domain = string_slice(value, value.bytes[0] == '.', NOT_FOUND);
        } else if (string_is_fold(name, "Secure")) {
            cookie->is_secure = true;
        } else if (string_is_fold(name, "HttpOnly")) {
            cookie->is_http_only = true;
        } else if (string_is_fold(name, "Max-Age") && string_to_int64(value, &seconds)) {
            set_age(cookie, (double)seconds);
            has_max_age = true;
        } else if (string_is_fold(name, "Expires") && !has_max_age &&
                   http_date_parse(arena, value, &seconds)) {
            set_age(cookie, (double)seconds - server_time);
        }
    }
    /* Some servers take a cookie back by emptying it. */
    cookie->is_removed |= cookie->value.length == 0;
    cookie->lifetime =
        lifetime_shorter(cookie->lifetime, lifetime_of_token(arena, cookie->value, server_time));
    return true;
}

static bool is_ip_address(String host) {
    size_t i = 0;
    while (i < host.length && (ascii_is_digit(host.bytes[i]) || host.bytes[i] == '.'))
        i++;
    return i == host.length || host.bytes[0] == '[';
}

static bool is_within(String host, String domain) {
    if (host.length <= domain.length || is_ip_address(host))
        return string_equal_fold(host, domain);
    size_t start = host.length - domain.length;
    return host.bytes[start - 1] == '.' &&
           string_equal_fold(string_slice(host, start, NOT_FOUND), domain);
}

/* Browsers and curl count these as secure without TLS. */
static bool is_loopback(String host) {
    return is_within(host, STRING("localhost")) || string_is(host, "[::1]") ||
           (is_ip_address(host) && string_starts_with(host, STRING("127.")));
}

bool cookie_bind(Cookie *cookie, const Address *origin) {
    /* A Domain of one label, such as `com`, is taken for a public suffix. */
    cookie->has_subdomains = string_contains(cookie->domain, STRING("."));
    if (cookie->domain.length == 0)
        cookie->domain = origin->host;
    return cookie_suits(cookie, origin);
}

bool cookie_suits(const Cookie *cookie, const Address *address) {
    if (cookie->is_secure && !address->tls && !is_loopback(address->host))
        return false;
    return cookie->domain.length == 0 || string_equal_fold(address->host, cookie->domain) ||
           (cookie->has_subdomains && is_within(address->host, cookie->domain));
}

bool cookie_goes_to(const Cookie *cookie, String path) {
    size_t length = cookie->path.length;
    return length == 0 ||
           (string_starts_with(path, cookie->path) &&
            (path.length == length || path.bytes[length] == '/' || path.bytes[length - 1] == '/'));
}

Cookie *cookies_find(const Cookies *cookies, const Cookie *like) {
    LIST_EACH (Cookie, cookie, cookies)
        if (string_equal(cookie->name, like->name) && string_equal(cookie->path, like->path) &&
            string_equal_fold(cookie->domain, like->domain))
            return cookie;
    return NULL;
}

void cookies_store(Arena *arena, Cookies *cookies, const Cookie *cookie) {
    Cookie *known = cookies_find(cookies, cookie);
    if (known && cookie->is_removed) {
        cookies->count--;
        memmove(known, known + 1,
                (size_t)(cookies->items + cookies->count - known) * sizeof(*known));
    } else if (known) {
        *known = *cookie;
    } else if (!cookie->is_removed && cookies->count < COOKIE_LIMIT) {
        LIST_PUSH(arena, cookies, *cookie);
    }
}

Cookies cookies_copy(Arena *arena, const Cookies *cookies) {
    Cookies copies = {0};
    LIST_EACH (const Cookie, cookie, cookies) {
        Cookie copy = *cookie;
        copy.name = string_copy(arena, cookie->name);
        copy.value = string_copy(arena, cookie->value);
        copy.domain = string_copy(arena, cookie->domain);
        copy.path = string_copy(arena, cookie->path);
        LIST_PUSH(arena, &copies, copy);
    }
    return copies;
}

Headers cookie_header_pairs(Arena *arena, String header) {
    Headers pairs = {0};
    for (String piece; header.bytes && string_next_piece(&header, ';', &piece);) {
        Header pair;
        if (string_cut(string_trim(piece), '=', &pair.name, &pair.value))
            LIST_PUSH(arena, &pairs, pair);
    }
    return pairs;
}

String cookie_header_of(Arena *arena, const Headers *pairs) {
    Buffer header = {.arena = arena};
    LIST_EACH (const Header, pair, pairs) {
        buffer_add_text(&header, header.length > 0 ? "; " : "");
        buffer_add(&header, pair->name);
        buffer_add_byte(&header, '=');
        buffer_add(&header, pair->value);
    }
    return buffer_string(&header);
}
