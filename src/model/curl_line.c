#include "model/curl_line.h"

#include "base/buffer.h"
#include "base/utf8.h"
#include "model/record.h"

#define SECRET_VARIABLE "AAT_SECRET"
/* An argument may have 128 KB on Linux. A shell's own printf has no limit. */
#define LONGEST_ARGUMENT ((size_t)32 * 1024)
/* Past this size some versions of curl add an Expect header. */
#define EXPECT_THRESHOLD 1024

static bool is_printable(Arena *arena, String text) {
    return strlen(string_printable(arena, text)) == text.length &&
           string_find_byte(text, '\0', 0) == NOT_FOUND;
}

static bool is_made_of(String text, const char *punctuation) {
    for (size_t i = 0; i < text.length; i++) {
        char c = text.bytes[i];
        if (!ascii_is_letter(c) && !ascii_is_digit(c) && (!c || !strchr(punctuation, c)))
            return false;
    }
    return text.length > 0;
}

static void add_quoted(Buffer *out, String text) {
    if (text.length == 0)
        return;
    buffer_add_byte(out, '\'');
    buffer_add(out, string_replace(out->arena, text, STRING("'"), STRING("'\\''")));
    buffer_add_byte(out, '\'');
}

static void add_format_byte(Buffer *out, char byte, bool is_first) {
    if (byte == '\n' || byte == '\r' || byte == '\t')
        buffer_add_text(out, byte == '\n' ? "\\n" : byte == '\r' ? "\\r" : "\\t");
    else if (byte == '%' || byte == '\\')
        buffer_add_repeated(out, byte, 2);
    else if (byte < ' ' || byte > '~' || byte == '\'' || (byte == '-' && is_first))
        buffer_format(out, "\\%03o", (unsigned char)byte);
    else
        buffer_add_byte(out, byte);
}

/* A command that prints `text`, whatever its bytes. */
static void add_printf(Buffer *out, String text) {
    size_t secrets = 0;
    buffer_add_text(out, "printf '");
    for (size_t at = 0; at < text.length;) {
        if (string_starts_with(string_slice(text, at, NOT_FOUND), STRING(REDACTED))) {
            buffer_add_text(out, "%s");
            at += strlen(REDACTED);
            secrets++;
            continue;
        }
        size_t start = at;
        utf8_next(text, &at);
        String character = string_slice(text, start, at);
        if (character.length > 1 && is_printable(out->arena, character))
            buffer_add(out, character);
        else
            for (size_t i = start; i < at; i++)
                add_format_byte(out, text.bytes[i], i == 0);
    }
    buffer_add_byte(out, '\'');
    for (; secrets > 0; secrets--)
        buffer_add_text(out, " \"$" SECRET_VARIABLE "\"");
}

void shell_add_word(Buffer *out, String text) {
    buffer_add_byte(out, ' ');
    if (text.length == 0) {
        buffer_add_text(out, "''");
    } else if (is_made_of(text, "-_./:,+")) {
        buffer_add(out, text);
    } else if (!is_printable(out->arena, text)) {
        buffer_add_text(out, "\"$(");
        add_printf(out, text);
        buffer_add_text(out, ")\"");
    } else {
        for (size_t at; (at = string_find(text, STRING(REDACTED), 0)) != NOT_FOUND;) {
            add_quoted(out, string_slice(text, 0, at));
            buffer_add_text(out, "\"$" SECRET_VARIABLE "\"");
            text = string_slice(text, at + strlen(REDACTED), NOT_FOUND);
        }
        add_quoted(out, text);
    }
}

static const Value *value_set_by_case(const Value *fuzz, String name) {
    const Value *value = NULL;
    VALUE_EACH_ITEM (entry, value_get(fuzz, "patch"))
        if (value_is_text(value_get(entry, "where"), "header") &&
            string_equal_fold(value_as_string(value_get(entry, "path")), name))
            value = value_get(entry, "value");
    return value;
}

static void add_hidden_header(Buffer *out, String name, const Value *fuzz) {
    if (is_made_of(name, "-_.")) {
        buffer_add_text(out, " \"");
        buffer_add(out, name);
    } else {
        shell_add_word(out, name);
        buffer_add_byte(out, '"');
    }
    const Value *whose = value_get(fuzz, "auth");
    bool is_wrong = value_is_text(whose, "wrong");
    buffer_add_text(out, is_wrong                        ? ": ${AAT_WRONG_"
                         : value_is_text(whose, "other") ? ": $AAT_OTHER_"
                                                         : ": $AAT_");
    for (size_t i = 0; i < name.length; i++)
        buffer_add_byte(
            out, is_made_of(string_slice(name, i, i + 1), "") ? ascii_upper(name.bytes[i]) : '_');
    buffer_add_text(out, is_wrong ? ":-wrong}\"" : "\"");
}

static void add_header(Buffer *out, String name, const Value *value, const Value *fuzz) {
    Arena *arena = out->arena;
    if (value_is_text(value, REDACTED) && value_set_by_case(fuzz, name))
        value = value_set_by_case(fuzz, name);
    String text = value_to_text(arena, value);
    buffer_add_text(out, " -H");
    if (string_is(text, REDACTED))
        add_hidden_header(out, name, fuzz);
    else if (string_trim(text).length == 0) /* To curl, `Name:` means "send no such header". */
        shell_add_word(out, string_concat(arena, name, STRING(";")));
    else
        shell_add_word(out, string_concat(arena, string_concat(arena, name, STRING(": ")), text));
}

static void add_headers(Buffer *out, const Value *request, const Value *fuzz) {
    const Value *headers = value_get(request, "headers"),
                *order = value_get(request, "headerOrder");
    if (value_count(order) == value_count(headers)) {
        VALUE_EACH_ITEM (position, order) {
            size_t index = (size_t)value_as_integer(position, 0);
            if (value_is(headers, VALUE_OBJECT) && index < headers->count)
                add_header(out, headers->members[index].key, headers->members[index].value, fuzz);
        }
    } else {
        VALUE_EACH_MEMBER (header, headers)
            add_header(out, header->key, header->value, fuzz);
    }
}

static bool has_header(const Value *request, const char *name) {
    VALUE_EACH_MEMBER (header, value_get(request, "headers"))
        if (string_is_fold(header->key, name))
            return true;
    return false;
}

/* Makes curl's own headers those that our client adds. */
static void add_client_headers(Buffer *out, const Value *request, String body, bool sends_body) {
    if (!has_header(request, "Accept"))
        buffer_add_text(out, " -H Accept:");
    if (sends_body && !has_header(request, "Content-Type"))
        buffer_add_text(out, " -H Content-Type:");
    if (body.length > EXPECT_THRESHOLD && !has_header(request, "Expect"))
        buffer_add_text(out, " -H Expect:");
    if (!has_header(request, "Accept-Encoding"))
        buffer_add_text(out, " -H 'Accept-Encoding: gzip' --compressed");
    if (!has_header(request, "User-Agent"))
        buffer_add_text(out, " -A aat/" AAT_VERSION);
}

/* As the client does, escapes what a request line cannot hold; the host is left alone. */
static void add_url(Buffer *out, String url) {
    size_t path = string_find_byte(url, '/', sizeof "https://" - 1);
    Buffer sendable = {.arena = out->arena};
    for (size_t i = 0; i < url.length; i++) {
        if (i < path || (url.bytes[i] > ' ' && url.bytes[i] <= '~'))
            buffer_add_byte(&sendable, url.bytes[i]);
        else
            buffer_format(&sendable, "%%%02X", (unsigned char)url.bytes[i]);
    }
    String bare = string_replace(out->arena, url, STRING(REDACTED), STRING(""));
    if (strpbrk(bare.bytes, "[]{}"))
        buffer_add_text(out, " --globoff");
    if (string_contains(url, STRING("/.")) || string_contains_fold(url, STRING("/%2e")))
        buffer_add_text(out, " --path-as-is");
    /* An imported archive could hold an option in place of a URL. */
    if (!string_starts_with(url, STRING("http")))
        buffer_add_text(out, " --url");
    shell_add_word(out, buffer_string(&sendable));
}

static void add_curl(Buffer *out, const Value *request, const Value *fuzz, String body,
                     bool piped) {
    String method = value_as_string(value_get(request, "method"));
    bool sends_body = body.length > 0 || string_is(method, "POST") || string_is(method, "PUT") ||
                      string_is(method, "PATCH");
    buffer_add_text(out, "curl -i");
    if (string_is(method, "HEAD") && !sends_body) {
        buffer_add_text(out, " --head");
    } else if (!string_is(method, "GET") || sends_body) {
        buffer_add_text(out, " -X");
        shell_add_word(out, method);
    }
    add_url(out, value_as_string(value_get(request, "url")));
    add_headers(out, request, fuzz);
    add_client_headers(out, request, body, sends_body);
    if (piped) {
        buffer_add_text(out, " --data-binary @-");
    } else if (sends_body) {
        buffer_add_text(out, " --data-raw");
        shell_add_word(out, body);
    }
}

static void add_grpcurl(Buffer *out, const Value *request, const Value *fuzz, String body,
                        bool piped) {
    String url = value_as_string(value_get(request, "url")), scheme, rest, host, method;
    string_cut(url, ':', &scheme, &rest);
    string_cut(string_slice(rest, 2, NOT_FOUND), '/', &host, &method);
    buffer_add_text(out, string_is(scheme, "grpc") ? "grpcurl -plaintext" : "grpcurl");
    add_headers(out, request, fuzz);
    buffer_add_text(out, piped ? " -d @" : " -d");
    if (!piped)
        shell_add_word(out, body.length > 0 ? body : STRING("{}"));
    shell_add_word(out, host);
    shell_add_word(out, method);
}

const char *curl_line(Arena *arena, const Value *request, const Value *fuzz) {
    Buffer out = {.arena = arena};
    String body = record_body(arena, request);
    bool piped = body.length > LONGEST_ARGUMENT || !is_printable(arena, body);
    if (piped) {
        add_printf(&out, body);
        buffer_add_text(&out, " | ");
    }
    if (value_is_text(value_get(request, "method"), "GRPC"))
        add_grpcurl(&out, request, fuzz, body, piped);
    else
        add_curl(&out, request, fuzz, body, piped);
    return buffer_text(&out);
}
