#include "report/spellings.h"

#include "base/encoding.h"
#include "base/utf8.h"
#include "data/json.h"

static void add(Arena *arena, StringList *spellings, String spelling) {
    LIST_PUSH(arena, spellings, spelling);
}

static String percent_escaped(Arena *arena, String text, const char *kept, bool in_lower_case) {
    Buffer out = {.arena = arena};
    for (size_t i = 0; i < text.length; i++) {
        if (ascii_is_word(text.bytes[i], kept))
            buffer_add_byte(&out, text.bytes[i]);
        else
            buffer_format(&out, in_lower_case ? "%%%02x" : "%%%02X", (unsigned char)text.bytes[i]);
    }
    return buffer_string(&out);
}

static void add_url_forms(Arena *arena, String secret, StringList *spellings) {
    /* RFC 3986, our own paths, Python's quote, encodeURIComponent, and browsers' forms. */
    static const char *const kept[] = {"-_.~", "-_.~$&+:=@", "-_.~/", "-_.~!*'()", "-_.*"};
    for (size_t i = 0; i < 2 * COUNT_OF(kept); i++) {
        String form = percent_escaped(arena, secret, kept[i / 2], i % 2);
        add(arena, spellings, form);
        add(arena, spellings, string_replace(arena, form, STRING("%20"), STRING("+")));
        /* A URL inside another URL's query. */
        if (i == 0)
            add(arena, spellings, percent_escaped(arena, form, kept[0], false));
    }
}

/* As encoders write it that escape all but ASCII, or the characters that matter in HTML. */
static String with_unicode_escapes(Arena *arena, String escaped, bool for_html) {
    Buffer form = {.arena = arena};
    for (size_t at = 0; at < escaped.length;) {
        size_t start = at;
        uint32_t point = utf8_next(escaped, &at);
        bool is_escaped = for_html ? point == '<' || point == '>' || point == '&' : point >= 0x80;
        if (!is_escaped || point == UTF8_INVALID)
            buffer_add(&form, string_slice(escaped, start, at));
        else if (point <= 0xffff)
            buffer_format(&form, "\\u%04x", point);
        else
            buffer_format(&form, "\\u%04x\\u%04x", 0xd7c0 + (point >> 10),
                          0xdc00 + (point & 0x3ff));
    }
    return buffer_string(&form);
}

static String json_escaped(Arena *arena, String text) {
    Buffer json = {.arena = arena};
    json_write_escaped(&json, text, JSON_COMPACT);
    return buffer_string(&json);
}

static void add_json_forms(Arena *arena, String secret, StringList *spellings) {
    String escaped = json_escaped(arena, secret);
    add(arena, spellings, escaped);
    add(arena, spellings, json_escaped(arena, escaped));
    add(arena, spellings, string_replace(arena, escaped, STRING("/"), STRING("\\/")));
    add(arena, spellings, with_unicode_escapes(arena, escaped, false));
    add(arena, spellings, with_unicode_escapes(arena, escaped, true));
}

static void add_html_forms(Arena *arena, String secret, StringList *spellings) {
    static const char *const quotes[][2] = {
        {"\"", "'"},          {"&quot;", "'"},      {"&quot;", "&#39;"}, {"&quot;", "&#x27;"},
        {"&quot;", "&#039;"}, {"&quot;", "&apos;"}, {"&#34;", "&#39;"}};
    String form = string_replace(arena, secret, STRING("&"), STRING("&amp;"));
    form = string_replace(arena, form, STRING("<"), STRING("&lt;"));
    form = string_replace(arena, form, STRING(">"), STRING("&gt;"));
    for (size_t i = 0; i < COUNT_OF(quotes); i++) {
        String quoted = string_replace(arena, form, STRING("\""), string_of(quotes[i][0]));
        add(arena, spellings, string_replace(arena, quoted, STRING("'"), string_of(quotes[i][1])));
    }
}

void spellings_add_escaped(Arena *arena, String secret, StringList *spellings) {
    size_t plain = 0;
    while (plain < secret.length && ascii_is_word(secret.bytes[plain], "-_."))
        plain++;
    if (plain == secret.length)
        return;
    add_url_forms(arena, secret, spellings);
    add_json_forms(arena, secret, spellings);
    add_html_forms(arena, secret, spellings);
    String quoted = string_of(string_quote(arena, secret));
    add(arena, spellings, string_slice(quoted, 1, quoted.length - 1));
    add(arena, spellings, string_of(string_printable(arena, secret)));
}

static void add_both_alphabets(Arena *arena, String standard, StringList *spellings) {
    add(arena, spellings, standard);
    String url_safe = string_replace(arena, standard, STRING("+"), STRING("-"));
    add(arena, spellings, string_replace(arena, url_safe, STRING("/"), STRING("_")));
    add(arena, spellings, percent_escaped(arena, standard, "", false));
}

/* Inside longer text, such as Basic's user:password, a secret starts at any of three offsets in a
 * group. For each, these are the characters that its neighbours have no part in. */
static void add_base64_forms(Arena *arena, String secret, StringList *spellings) {
    add_both_alphabets(arena, base64_encode(arena, secret), spellings);
    for (size_t offset = 0; offset < 3; offset++) {
        String shifted = string_concat(arena, (String){"xx", offset}, secret);
        size_t first = (offset * 8 + 5) / 6, end = shifted.length * 8 / 6;
        add_both_alphabets(arena, string_slice(base64_encode(arena, shifted), first, end),
                           spellings);
    }
}

void spellings_add_recoded(Arena *arena, String secret, StringList *spellings) {
    add_base64_forms(arena, secret, spellings);
    Buffer hex = {.arena = arena};
    bool has_digit = false;
    for (size_t i = 0; i < secret.length; i++) {
        unsigned char byte = (unsigned char)secret.bytes[i];
        buffer_add_byte(&hex, "0123456789abcdef"[byte >> 4]);
        buffer_add_byte(&hex, "0123456789abcdef"[byte & 15]);
        has_digit |= ascii_is_digit(secret.bytes[i]);
    }
    add(arena, spellings, buffer_string(&hex));
    /* Without a digit, another case may be a plain word: Password. */
    if (has_digit) {
        add(arena, spellings, string_lower(arena, secret));
        add(arena, spellings, string_upper(arena, secret));
    }
}
