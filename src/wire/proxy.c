#include "wire/proxy.h"

#include <stdlib.h>

static const char *variable(const char *lower_case, const char *upper_case) {
    const char *value = getenv(lower_case);
    value = value && *value ? value : getenv(upper_case);
    return value ? value : "";
}

const char *proxy_for(const Address *address) {
    /* As in gRPC's own clients, the proxy for HTTPS serves every target. */
    if (address->protocol == PROTOCOL_GRPC)
        return address->socket_path.length > 0 ? "" : variable("https_proxy", "HTTPS_PROXY");
    /* libcurl ignores HTTP_PROXY in upper case, because under CGI a visitor can set it. */
    const char *proxy = getenv("HTTP_PROXY");
    bool applies = !address->tls && !getenv("http_proxy") && !getenv("REQUEST_METHOD");
    return applies && proxy && *proxy ? proxy : NULL;
}

/* entry = (name / "*." name / "[" IPv6 "]" / IPv4) [":" port] / IPv6 / network / "*"
 * Empty if the entry is for another port. */
static String host_of_entry(String entry, int port) {
    size_t colon = string_find_last_byte(entry, ':');
    bool is_bracketed = string_starts_with(entry, STRING("["));
    bool has_port = colon != NOT_FOUND && (is_bracketed ? entry.bytes[colon - 1] == ']'
                                                        : string_find_byte(entry, ':', 0) == colon);
    if (has_port) {
        int64_t written = 0;
        if (!string_to_int64(string_slice(entry, colon + 1, NOT_FOUND), &written) ||
            written != port)
            return STRING("");
        entry.length = colon;
    }
    if (is_bracketed)
        return string_slice(entry, 1, string_find_byte(entry, ']', 0));
    return string_starts_with(entry, STRING("*.")) ? string_slice(entry, 1, NOT_FOUND) : entry;
}

const char *proxy_exceptions(Arena *arena, int port) {
    String rest = string_replace(arena, string_of(variable("no_proxy", "NO_PROXY")), STRING(" "),
                                 STRING(","));
    Buffer hosts = {.arena = arena};
    for (String entry; string_next_piece(&rest, ',', &entry);) {
        String host = host_of_entry(string_trim(entry), port);
        if (string_is(host, "*"))
            return "*";
        buffer_add_repeated(&hosts, ',', hosts.length > 0 && host.length > 0);
        buffer_add(&hosts, host);
    }
    return buffer_text(&hosts);
}
