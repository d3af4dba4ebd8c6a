#include "model/url_parts.h"

enum { SHORTEST_KEY = 20 };

size_t url_authority_end(String text) {
    size_t end = 0;
    while (end < text.length && !memchr("/?#", text.bytes[end], 3))
        end++;
    return end;
}

/* In bob:pa/ss@host, what follows the colon is no port, so a slash was left unescaped. */
static size_t userinfo_end(String text) {
    String authority = string_slice(text, 0, url_authority_end(text));
    size_t at = string_find_last_byte(authority, '@');
    size_t colon = string_find_byte(authority, ':', 0);
    if (at == NOT_FOUND && colon != NOT_FOUND && !string_contains(authority, STRING("]")) &&
        string_skip_digits(authority, colon + 1) < authority.length)
        at = string_find_last_byte(text, '@');
    return at == NOT_FOUND ? 0 : at + 1;
}

/* Names and UUIDs have no such long run of letters and digits mixed. */
static bool looks_like_key(String segment) {
    size_t letters = 0, digits = 0;
    for (size_t i = 0; i < segment.length; i++) {
        bool is_letter = ascii_is_letter(segment.bytes[i]),
             is_digit = ascii_is_digit(segment.bytes[i]);
        letters = is_letter || is_digit ? letters + is_letter : 0;
        digits = is_letter || is_digit ? digits + is_digit : 0;
        if (letters + digits >= SHORTEST_KEY && letters > 0 && digits > 1)
            return true;
    }
    return false;
}

static String key_in_path(String location) {
    String host, path, key = {0};
    string_cut(location, '/', &host, &path);
    for (String segment; string_next_piece(&path, '/', &segment);)
        if (segment.length >= key.length && looks_like_key(segment))
            key = segment;
    return key;
}

UrlParts url_parts(String url) {
    UrlParts parts = {0};
    size_t mark = string_find(url, STRING("://"), 0);
    parts.scheme = string_slice(url, 0, mark < url_authority_end(url) ? mark + strlen("://") : 0);
    String rest = string_slice(url, parts.scheme.length, NOT_FOUND);
    parts.userinfo = string_slice(rest, 0, userinfo_end(rest));
    if (parts.userinfo.length > 0)
        string_cut(string_slice(rest, 0, parts.userinfo.length - 1), ':', &parts.user,
                   &parts.password);
    string_cut(string_slice(rest, parts.userinfo.length, NOT_FOUND), '#', &rest, &parts.fragment);
    string_cut(rest, '?', &parts.location, &parts.query);
    if (parts.scheme.length > 0)
        parts.path_key = key_in_path(parts.location);
    return parts;
}
