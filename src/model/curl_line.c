#include "model/curl_line.h"

#include "base/buffer.h"
#include "base/utf8.h"
#include "model/url_parts.h"
#include "names/credential_names.h"

#define SECRET_VARIABLE "AAT_SECRET"
/* An argument may have 128 KB on Linux. A shell's own printf has no limit. */
#define LONGEST_ARGUMENT ((size_t)32 * 1024)
/* Past this size some versions of curl add an Expect header. */
#define EXPECT_THRESHOLD 1024

static bool is_printable(Arena *arena, String text) {
    return strlen(string_printable(arena, text)) == text.length &&
           string_find_byte(text, '\0', 0) == NOT_FOUND;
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

/* The variable for the secret that starts at `at`. */
typedef const char *VariableNamer(Arena *arena, String text, size_t at);

static const char *any_secret(Arena *arena, String text, size_t at) {
    (void)arena, (void)text, (void)at;
    return SECRET_VARIABLE;
}

/* The names that a saved project reads too. */
static const char *secret_of_url(Arena *arena, String url, size_t at) {
    String before = string_slice(url, 0, at);
    size_t query = string_find_byte(before, '?', 0), pair = string_find_last_byte(before, '&');
    if (query != NOT_FOUND && string_ends_with(before, STRING("="))) {
        size_t start = (pair != NOT_FOUND && pair > query ? pair : query) + 1;
        return credential_variable(arena, "AAT_QUERY_", string_slice(url, start, at - 1));
    }
    UrlParts parts = url_parts(url);
    if (at >= parts.scheme.length + parts.userinfo.length)
        return SECRET_VARIABLE;
    return at == parts.scheme.length ? "AAT_URL_USER" : "AAT_URL_PASSWORD";
}

static void add_word(Buffer *out, String text, VariableNamer *variable_at) {
    buffer_add_byte(out, ' ');
    if (text.length == 0) {
        buffer_add_text(out, "''");
    } else if (string_is_word(text, "-_./:,+")) {
        buffer_add(out, text);
    } else if (!is_printable(out->arena, text)) {
        buffer_add_text(out, "\"$(");
        add_printf(out, text);
        buffer_add_text(out, ")\"");
    } else {
        size_t done = 0;
        for (size_t at; (at = string_find(text, STRING(REDACTED), done)) != NOT_FOUND;) {
            add_quoted(out, string_slice(text, done, at));
            buffer_format(out, "\"$%s\"", variable_at(out->arena, text, at));
            done = at + strlen(REDACTED);
        }
        add_quoted(out, string_slice(text, done, NOT_FOUND));
    }
}

void shell_add_word(Buffer *out, String text) {
    add_word(out, text, any_secret);
}

static const Value *value_set_by_case(const FuzzRecord *fuzz, String name) {
    const Value *value = NULL;
    LIST_EACH (const PatchRecord, patch, &fuzz->patch)
        if (text_equal(patch->where, "header") && string_equal_fold(patch->path, name))
            value = patch->value;
    return value;
}

static void add_hidden_header(Buffer *out, String name, const FuzzRecord *fuzz) {
    if (string_is_word(name, "-_.")) {
        buffer_add_text(out, " \"");
        buffer_add(out, name);
    } else {
        shell_add_word(out, name);
        buffer_add_byte(out, '"');
    }

    bool is_wrong = text_equal(fuzz->auth, "wrong");
    buffer_add_text(out, is_wrong                          ? ": ${AAT_WRONG_"
                         : text_equal(fuzz->auth, "other") ? ": $AAT_OTHER_"
                                                           : ": $AAT_");
    buffer_add_text(out, credential_variable(out->arena, "", name));
    buffer_add_text(out, is_wrong ? ":-wrong}\"" : "\"");
}

static void add_header(Buffer *out, String name, const Value *value, const FuzzRecord *fuzz) {
    Arena *arena = out->arena;
    if (value_is_text(value, REDACTED) && value_set_by_case(fuzz, name))
        value = value_set_by_case(fuzz, name);
    String text = value_to_text(arena, value);
    if (!value_set_by_case(fuzz, name) &&
        ((string_is_fold(name, "Accept") && string_is(text, CURL_ACCEPT)) ||
         (string_is_fold(name, "Accept-Encoding") && string_is(text, CURL_ACCEPT_ENCODING)) ||
         (string_is_fold(name, "User-Agent") && string_is(text, CURL_USER_AGENT))))
        return;
    buffer_add_text(out, " -H");
    if (string_is(text, REDACTED))
        add_hidden_header(out, name, fuzz);
    else if (string_trim(text).length == 0) /* To curl, `Name:` means "send no such header". */
        shell_add_word(out, string_concat(arena, name, STRING(";")));
    else
        shell_add_word(out, string_concat(arena, string_concat(arena, name, STRING(": ")), text));
}

static void add_headers(Buffer *out, const MessageRecord *request, const FuzzRecord *fuzz) {
    const Value *headers = request->headers, *order = request->header_order;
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

/* Makes curl's own headers those that our client adds. */
static void add_client_headers(Buffer *out, const MessageRecord *request, String body,
                               bool sends_body) {
    if (!message_header(request, "Accept"))
        buffer_add_text(out, " -H Accept:");
    if (sends_body && !message_header(request, "Content-Type"))
        buffer_add_text(out, " -H Content-Type:");
    if (body.length > EXPECT_THRESHOLD && !message_header(request, "Expect"))
        buffer_add_text(out, " -H Expect:");
    if (!message_header(request, "Accept-Encoding"))
        buffer_add_text(out, " --compressed");
    if (!message_header(request, "User-Agent"))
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
    add_word(out, buffer_string(&sendable), secret_of_url);
}

static void add_curl(Buffer *out, const MessageRecord *request, const FuzzRecord *fuzz, String body,
                     bool piped) {
    String method = string_of(request->method);
    bool sends_body = body.length > 0 || string_is(method, "POST") || string_is(method, "PUT") ||
                      string_is(method, "PATCH");
    buffer_add_text(out, "curl -i");
    if (string_is(method, "HEAD") && !sends_body) {
        buffer_add_text(out, " --head");
    } else if (!string_is(method, "GET") || sends_body) {
        buffer_add_text(out, " -X");
        shell_add_word(out, method);
    }
    add_url(out, request->url);
    add_headers(out, request, fuzz);
    add_client_headers(out, request, body, sends_body);
    if (piped) {
        buffer_add_text(out, " --data-binary @-");
    } else if (sends_body) {
        buffer_add_text(out, " --data-raw");
        shell_add_word(out, body);
    }
}

static void add_grpcurl(Buffer *out, const MessageRecord *request, const FuzzRecord *fuzz,
                        String body, bool piped) {
    String scheme, rest, host, method;
    string_cut(request->url, ':', &scheme, &rest);
    string_cut(string_slice(rest, 2, NOT_FOUND), '/', &host, &method);
    buffer_add_text(out, string_is(scheme, "grpc") ? "grpcurl -plaintext" : "grpcurl");
    add_headers(out, request, fuzz);
    buffer_add_text(out, piped ? " -d @" : " -d");
    if (!piped)
        shell_add_word(out, body.length > 0 ? body : STRING("{}"));
    shell_add_word(out, host);
    shell_add_word(out, method);
}

const char *curl_line(Arena *arena, const MessageRecord *request, const FuzzRecord *fuzz) {
    Buffer out = {.arena = arena};
    String body = message_body(arena, request);
    bool piped = body.length > LONGEST_ARGUMENT || !is_printable(arena, body);
    if (piped) {
        add_printf(&out, body);
        buffer_add_text(&out, " | ");
    }
    if (text_equal(request->method, "GRPC"))
        add_grpcurl(&out, request, fuzz, body, piped);
    else
        add_curl(&out, request, fuzz, body, piped);
    return buffer_text(&out);
}
