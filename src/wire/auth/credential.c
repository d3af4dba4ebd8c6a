#include "wire/auth/credential.h"

#include "base/encoding.h"
#include "model/query.h"
#include "wire/address.h"

#define COOKIE STRING("Cookie")

void credential_add_key(Arena *arena, Credential *credential, const Auth *auth, String key) {
    bool is_bearer = !auth->header_name && !auth->query_name && !auth->cookie_name;
    const char *prefix = auth->value_prefix ? auth->value_prefix : is_bearer ? "Bearer " : "";
    /* Some logins answer with the header's whole value. */
    if (auth->type != AUTH_LOGIN || !string_starts_with(key, string_of(prefix)))
        key = string_concat(arena, string_of(prefix), key);
    if (is_bearer)
        headers_set(arena, &credential->headers, STRING("Authorization"), key);
    else if (auth->query_name)
        LIST_PUSH(arena, &credential->parameters, (Header){string_of(auth->query_name), key});
    else if (auth->cookie_name)
        LIST_PUSH(arena, &credential->cookies,
                  (Cookie){.name = string_of(auth->cookie_name), .value = key});
    else
        headers_set(arena, &credential->headers, string_of(auth->header_name), key);
}

void request_remove_parameter(Arena *arena, Request *request, String name) {
    String path, query;
    if (string_cut(request->target, '?', &path, &query))
        request->target = string_concat(arena, string_slice(request->target, 0, path.length + 1),
                                        query_without(arena, query, name));
    request->fixed_query = query_without(arena, request->fixed_query, name);
}

static String encoded_pair(Arena *arena, const Header *parameter) {
    Buffer pair = {.arena = arena};
    percent_encode(&pair, parameter->name, PERCENT_STRICT);
    buffer_add_byte(&pair, '=');
    percent_encode(&pair, parameter->value, PERCENT_STRICT);
    return buffer_string(&pair);
}

static void set_parameter(Arena *arena, Request *request, const Header *parameter) {
    request_remove_parameter(arena, request, parameter->name);
    String query = request->fixed_query;
    if (query.length > 0)
        query = string_concat(arena, query, STRING("&"));
    request->fixed_query = string_concat(arena, query, encoded_pair(arena, parameter));
}

static Headers cookies_due(Arena *arena, const Credential *credential, const Request *request) {
    Headers due = {0};
    Address address;
    if (credential->cookies.count == 0 ||
        !address_parse(request->base_url, &address, NO_LOCATION, NULL))
        return due;
    String path = url_bare_path(request_url(arena, request).bytes);
    /* The bare path has lost a final slash, which a cookie's path may need. */
    path = string_concat(arena, path, STRING("/"));
    LIST_EACH (const Cookie, cookie, &credential->cookies)
        if (cookie_suits(cookie, &address) &&
            (request->protocol == PROTOCOL_GRPC || cookie_goes_to(cookie, path)))
            LIST_PUSH(arena, &due, (Header){cookie->name, cookie->value});
    return due;
}

static Headers cookies_sent(Arena *arena, const Request *request) {
    const Header *header = headers_find(&request->headers, COOKIE);
    return cookie_header_pairs(arena, header ? header->value : STRING(""));
}

static void set_header(Arena *arena, Request *request, String name, String value) {
    headers_set(arena, &request->headers,
                request->protocol == PROTOCOL_GRPC ? string_lower(arena, name) : name, value);
}

/* With `value` NULL, any value will do. Cookie names are told apart by case. */
static bool has_pair(const Headers *pairs, String name, const String *value) {
    LIST_EACH (const Header, pair, pairs)
        if (string_equal(pair->name, name) && (!value || string_equal(pair->value, *value)))
            return true;
    return false;
}

void credential_apply(Arena *arena, const Credential *credential, Request *request) {
    LIST_EACH (const Header, header, &credential->headers)
        set_header(arena, request, header->name, header->value);
    LIST_EACH (const Header, parameter, &credential->parameters)
        if (request->protocol == PROTOCOL_HTTP)
            set_parameter(arena, request, parameter);
    Headers due = cookies_due(arena, credential, request);
    if (due.count == 0)
        return;
    Headers written = cookies_sent(arena, request), all = headers_copy(arena, &due);
    LIST_EACH (const Header, pair, &written)
        if (!has_pair(&due, pair->name, NULL))
            LIST_PUSH(arena, &all, *pair);
    set_header(arena, request, COOKIE, cookie_header_of(arena, &all));
}

bool credential_is_intact(Arena *arena, const Credential *credential, const Request *request) {
    LIST_EACH (const Header, header, &credential->headers) {
        const Header *sent = headers_find(&request->headers, header->name);
        if (!sent || !string_equal(sent->value, header->value))
            return false;
    }
    LIST_EACH (const Header, parameter, &credential->parameters)
        if (!string_contains(request->fixed_query, encoded_pair(arena, parameter)))
            return false;
    Headers due = cookies_due(arena, credential, request), sent = cookies_sent(arena, request);
    LIST_EACH (const Header, pair, &due)
        if (!has_pair(&sent, pair->name, &pair->value))
            return false;
    return true;
}
