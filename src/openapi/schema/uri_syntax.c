#include "openapi/schema/uri_syntax.h"

#include "openapi/schema/formats.h"

static bool is_escape_at(String text, size_t at) {
    return text.bytes[at] == '%' && at + 2 < text.length &&
           ascii_hex_value(text.bytes[at + 1]) >= 0 && ascii_hex_value(text.bytes[at + 2]) >= 0;
}

/* *( unreserved / pct-encoded / sub-delims / one of `extra` ) */
static bool is_run_of(String text, const char *extra, bool international) {
    for (size_t i = 0; i < text.length; i++) {
        char c = text.bytes[i];
        if (!(ascii_is_word(c, extra) || ascii_is_one_of(c, "-._~!$&'()*+,;=") ||
              is_escape_at(text, i) || (international && (unsigned char)c >= 0x80)))
            return false;
    }
    return true;
}

static bool is_digits(String text) {
    for (size_t i = 0; i < text.length; i++)
        if (!ascii_is_digit(text.bytes[i]))
            return false;
    return true;
}

static bool is_scheme(String text) {
    for (size_t i = 0; i < text.length; i++) {
        char c = text.bytes[i];
        if (!ascii_is_letter(c) && (i == 0 || !(ascii_is_digit(c) || ascii_is_one_of(c, "+-."))))
            return false;
    }
    return text.length > 0;
}

/* IPv6address / "v" 1*HEXDIG "." 1*( unreserved / sub-delims / ":" ) */
static bool is_address_literal(String text) {
    if (text.length > 3 && ascii_lower(text.bytes[0]) == 'v')
        return ascii_hex_value(text.bytes[1]) >= 0 && string_contains(text, STRING(".")) &&
               is_run_of(text, ":", false);
    return format_is_ipv6(text);
}

/* [ userinfo "@" ] host [ ":" port ] */
static bool is_authority(String text, bool international) {
    String user;
    String host;
    if (!string_cut(text, '@', &user, &host))
        host = text;
    else if (!is_run_of(user, ":", international))
        return false;
    String port = {0};
    if (!string_starts_with(host, STRING("["))) {
        string_cut(host, ':', &host, &port);
        return is_run_of(host, "", international) && is_digits(port);
    }
    if (!string_cut(string_slice(host, 1, NOT_FOUND), ']', &host, &port))
        return false;
    return is_address_literal(host) &&
           (!port.length || (port.bytes[0] == ':' && is_digits(string_slice(port, 1, NOT_FOUND))));
}

/* [ scheme ":" ] [ "//" authority ] path [ "?" query ] [ "#" fragment ] */
static bool is_reference(String text, bool needs_scheme, bool international) {
    String fragment = {0};
    String query = {0};
    string_cut(text, '#', &text, &fragment);
    string_cut(text, '?', &text, &query);
    size_t colon = string_find_byte(text, ':', 0);
    if (colon < string_find_byte(text, '/', 0)) {
        if (!is_scheme(string_slice(text, 0, colon)))
            return false;
        text = string_slice(text, colon + 1, NOT_FOUND);
    } else if (needs_scheme) {
        return false;
    }
    if (string_starts_with(text, STRING("//"))) {
        size_t end = string_find_byte(text, '/', 2);
        if (!is_authority(string_slice(text, 2, end), international))
            return false;
        text = string_slice(text, end, NOT_FOUND);
    }
    return is_run_of(text, "/:@", international) && is_run_of(query, "/:@?", international) &&
           is_run_of(fragment, "/:@?", international);
}

bool syntax_is_uri(String text) {
    return is_reference(text, true, false);
}

bool syntax_is_uri_reference(String text) {
    return is_reference(text, false, false);
}

bool syntax_is_iri(String text) {
    return is_reference(text, true, true);
}

bool syntax_is_iri_reference(String text) {
    return is_reference(text, false, true);
}

/* varname [ ":" max-length / "*" ] */
static bool is_template_variable(String text) {
    String length;
    if (string_ends_with(text, STRING("*")))
        text.length--;
    else if (string_cut(text, ':', &text, &length) &&
             (length.length < 1 || length.length > 4 || length.bytes[0] == '0' ||
              !is_digits(length)))
        return false;
    for (size_t i = 0; i < text.length; i++) {
        char c = text.bytes[i];
        bool inner_dot = c == '.' && i > 0 && i + 1 < text.length && text.bytes[i - 1] != '.';
        if (!(ascii_is_alphanumeric(c) || c == '_' || inner_dot || is_escape_at(text, i)))
            return false;
    }
    return text.length > 0;
}

static bool is_template_expression(String text) {
    if (text.length == 0)
        return false;
    String rest = string_slice(text, ascii_is_one_of(text.bytes[0], "+#./;?&"), NOT_FOUND);
    for (String variable; string_next_piece(&rest, ',', &variable);)
        if (!is_template_variable(variable))
            return false;
    return true;
}

bool syntax_is_uri_template(String text) {
    for (;;) {
        String literal;
        String expression;
        bool more = string_cut(text, '{', &literal, &text);
        if (!is_run_of(literal, "/:@?#[]", true))
            return false;
        if (!more)
            return true;
        if (!string_cut(text, '}', &expression, &text) || !is_template_expression(expression))
            return false;
    }
}
