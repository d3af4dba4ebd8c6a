#include "wire/address.h"
#include "model/url_parts.h"

static const struct {
    const char *prefix;
    Protocol protocol;
    bool tls;
    int default_port; /* 0 if the port must be written */
} schemes[] = {
    {"http://", PROTOCOL_HTTP, false, 80},
    {"https://", PROTOCOL_HTTP, true, 443},
    {"grpc://", PROTOCOL_GRPC, false, 0},
    {"grpcs://", PROTOCOL_GRPC, true, 443},
};

static bool take_prefix(String *text, const char *prefix) {
    size_t length = strlen(prefix);
    if (!string_is_fold(string_slice(*text, 0, length), prefix))
        return false;
    *text = string_slice(*text, length, NOT_FOUND);
    return true;
}

static bool take_scheme(String *url, Address *address) {
    for (size_t i = 0; i < COUNT_OF(schemes); i++) {
        if (take_prefix(url, schemes[i].prefix)) {
            *address = (Address){.protocol = schemes[i].protocol,
                                 .tls = schemes[i].tls,
                                 .port = schemes[i].default_port};
            return true;
        }
    }
    return false;
}

/* The functions below return what is wrong, or NULL. */

static const char *parse_host_and_port(String authority, Address *address) {
    bool bracketed = string_starts_with(authority, STRING("["));
    size_t host_end = string_find_byte(authority, bracketed ? ']' : ':', 0);
    if (bracketed && host_end++ == NOT_FOUND)
        return "its IPv6 address lacks the closing ]";
    address->host = string_slice(authority, 0, host_end);
    String port = string_slice(authority, host_end, NOT_FOUND);
    if (string_find_byte(port, ':', 1) != NOT_FOUND)
        return "an IPv6 address goes in brackets";
    if (address->host.length == 0)
        return "it has no host";
    for (size_t i = 0; i < address->host.length; i++)
        if ((unsigned char)address->host.bytes[i] <= ' ')
            return "its host holds a space or a control character";

    if (port.length == 0 || string_is(port, ":"))
        return address->port ? NULL : "it has no port";
    uint64_t number = 0;
    if (!take_prefix(&port, ":") || !ascii_is_digit(port.bytes[0]) ||
        !string_to_uint64(port, &number) || number == 0 || number > UINT16_MAX)
        return "its port is not a number from 1 to 65535";
    address->port = (int)number;
    return NULL;
}

static const char *parse_grpc_target(String target, Address *address) {
    if (take_prefix(&target, "unix://")) {
        address->host = STRING("localhost");
        address->socket_path = target;
        return target.length > 1 && target.bytes[0] == '/' ? NULL : "it names no absolute path";
    }
    take_prefix(&target, "dns:///");
    size_t length = url_authority_end(target);
    String path = string_slice(target, length, NOT_FOUND);
    if (length > 0 && path.length > 0 && !string_is(path, "/"))
        return "a gRPC target takes no path";
    return parse_host_and_port(string_slice(target, 0, length), address);
}

static const char *parse(String url, Address *address) {
    if (!take_scheme(&url, address))
        return "it must start with http://, https://, grpc:// or grpcs://";
    if (address->protocol == PROTOCOL_GRPC)
        return parse_grpc_target(url, address);
    String authority = string_slice(url, 0, url_authority_end(url));
    size_t user_end = string_find_last_byte(authority, '@');
    return parse_host_and_port(
        string_slice(authority, user_end == NOT_FOUND ? 0 : user_end + 1, NOT_FOUND), address);
}

bool address_parse(String url, Address *address, Location location, Error *error) {
    const char *problem = parse(url, address);
    if (problem && error)
        error_set(error, location, "invalid %s %s: %s",
                  address_protocol(url) == PROTOCOL_GRPC ? "gRPC target" : "URL",
                  string_quote(error->arena, url), problem);
    return !problem;
}

Protocol address_protocol(String url) {
    Address address;
    return take_scheme(&url, &address) ? address.protocol : PROTOCOL_HTTP;
}

String url_bare_path(const char *url) {
    const char *authority = strstr(url, "//") + 2;
    return request_bare_path(&(Request){.target = string_of(authority + strcspn(authority, "/?"))});
}

bool address_equal(const Address *a, const Address *b) {
    return a->protocol == b->protocol && a->tls == b->tls && a->port == b->port &&
           string_equal_fold(a->host, b->host) && string_equal(a->socket_path, b->socket_path);
}

const char *address_name(Arena *arena, const Address *address) {
    if (address->socket_path.length > 0)
        return string_printable(arena, address->socket_path);
    return text_format(arena, "%s:%d", string_printable(arena, address->host), address->port);
}

bool urls_share_address(const char *a, const char *b) {
    Address first, second;
    return address_parse(string_of(a), &first, NO_LOCATION, NULL) &&
           address_parse(string_of(b), &second, NO_LOCATION, NULL) &&
           address_equal(&first, &second);
}
