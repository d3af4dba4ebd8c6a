#include "model/url_parts.h"

static size_t authority_end(String text) {
    size_t end = 0;
    while (end < text.length && !memchr("/?#", text.bytes[end], 3))
        end++;
    return end;
}

/* In bob:pa/ss@host, what follows the colon is no port, so a slash was left unescaped. */
static size_t userinfo_end(String text) {
    String authority = string_slice(text, 0, authority_end(text));
    size_t at = string_find_last_byte(authority, '@');
    size_t colon = string_find_byte(authority, ':', 0);
    if (at == NOT_FOUND && colon != NOT_FOUND && !string_contains(authority, STRING("]")) &&
        string_skip_digits(authority, colon + 1) < authority.length)
        at = string_find_last_byte(text, '@');
    return at == NOT_FOUND ? 0 : at + 1;
}

UrlParts url_parts(String url) {
    UrlParts parts = {0};
    size_t mark = string_find(url, STRING("://"), 0);
    parts.scheme = string_slice(url, 0, mark < authority_end(url) ? mark + strlen("://") : 0);
    String rest = string_slice(url, parts.scheme.length, NOT_FOUND);
    parts.userinfo = string_slice(rest, 0, userinfo_end(rest));
    if (parts.userinfo.length > 0)
        string_cut(string_slice(rest, 0, parts.userinfo.length - 1), ':', &parts.user,
                   &parts.password);
    string_cut(string_slice(rest, parts.userinfo.length, NOT_FOUND), '#', &rest, &parts.fragment);
    string_cut(rest, '?', &parts.location, &parts.query);
    return parts;
}
