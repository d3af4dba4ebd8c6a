#include "openapi/sample/harmless.h"

#include "base/buffer.h"
#include "openapi/sample.h"
#include "openapi/schema/formats.h"

typedef struct {
    size_t start, end;
} TextRange;

static bool is_host_character(char c) {
    return ascii_is_word(c, ".-_");
}

static bool starts_with_fold(String text, const char *prefix) {
    return string_is_fold(string_slice(text, 0, strlen(prefix)), prefix);
}

static String last_label(String host) {
    size_t dot = string_find_last_byte(host, '.');
    return string_slice(host, dot == NOT_FOUND ? 0 : dot + 1, NOT_FOUND);
}

static bool is_reserved(String host) {
    if (format_is_ipv4(host))
        return starts_with_fold(host, "192.0.2.") || starts_with_fold(host, "198.51.100.") ||
               starts_with_fold(host, "203.0.113.");
    if (format_is_ipv6(host))
        return starts_with_fold(host, "2001:db8:") || starts_with_fold(host, "2001:0db8:");
    return string_is_fold(last_label(host), "example") ||
           string_is_fold(last_label(host), "invalid");
}

/* A bare word with dots may as well be a file name, so it counts only with a well-known ending. */
static bool looks_like_host(String word) {
    static const char *const endings[] = {
        "com",   "net",      "org", "edu",   "gov",  "mil",       "int",  "info",
        "biz",   "dev",      "app", "cloud", "xyz",  "tech",      "site", "online",
        "local", "internal", "lan", "corp",  "test", "localhost",
    };
    String ending = last_label(word);
    if (format_is_ipv4(word) || string_is_fold(word, "localhost"))
        return true;
    if (ending.length + 1 >= word.length)
        return false;
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (string_is_fold(ending, endings[i]))
            return true;
    return ending.length == 2 && ascii_is_letter(ending.bytes[0]) &&
           ascii_is_letter(ending.bytes[1]);
}

/* The host of the URL whose authority starts at `start`. */
static TextRange url_host(String text, size_t start) {
    TextRange host = {start, start};
    for (; host.end < text.length && !strchr("/?# \"'<>", text.bytes[host.end]); host.end++)
        if (text.bytes[host.end] == '@')
            host.start = host.end + 1;
    String authority = string_slice(text, host.start, host.end);
    bool bracketed = string_starts_with(authority, STRING("["));
    size_t stop = string_find_byte(authority, bracketed ? ']' : ':', 0);
    return (TextRange){host.start + bracketed, stop == NOT_FOUND ? host.end : host.start + stop};
}

static TextRange word_at(String text, size_t start) {
    TextRange word = {start, start};
    while (word.end < text.length && is_host_character(text.bytes[word.end]))
        word.end++;
    while (word.end > start + 1 && text.bytes[word.end - 1] == '.')
        word.end--;
    return word;
}

static bool find_real_address(String text, TextRange *found) {
    *found = (TextRange){0, string_slice(text, 0, string_find_byte(text, '/', 0)).length};
    if (format_is_ipv6(string_slice(text, 0, found->end)))
        return !is_reserved(string_slice(text, 0, found->end));
    for (size_t at = 0; at<text.length; at = found->end> at ? found->end : at + 1) {
        String before = string_slice(text, 0, at);
        bool in_url = string_ends_with(before, STRING("://")) || string_is(before, "//");
        *found = in_url ? url_host(text, at) : word_at(text, at);
        String host = string_slice(text, found->start, found->end);
        bool in_mail = at > 1 && text.bytes[at - 1] == '@' && string_contains(host, STRING("."));
        bool in_path = at > 0 && text.bytes[at - 1] == '/';
        if (host.length && (in_url || in_mail || (!in_path && looks_like_host(host))) &&
            !is_reserved(host))
            return true;
    }
    return false;
}

bool text_is_harmless(String text) {
    TextRange found;
    return !find_real_address(text, &found);
}

String text_make_harmless(Arena *arena, String text) {
    TextRange found;
    if (!find_real_address(text, &found))
        return text;
    String host = string_slice(text, found.start, found.end);
    Buffer out = {.arena = arena};
    buffer_add(&out, string_slice(text, 0, found.start));
    buffer_add_text(&out, format_is_ipv4(host)   ? "192.0.2.10"
                          : format_is_ipv6(host) ? "2001:db8::10"
                                                 : "aat.example");
    buffer_add(&out, string_slice(text, found.end, NOT_FOUND));
    return buffer_string(&out);
}

bool sample_is_harmless(const Value *value) {
    VALUE_EACH_ITEM (item, value)
        if (!sample_is_harmless(item))
            return false;
    VALUE_EACH_MEMBER (member, value)
        if (!sample_is_harmless(member->value))
            return false;
    return text_is_harmless(value_as_string(value));
}
