/* Finding secrets in text. redact_record.c knows where in a record to look. */
#include "report/redactor.h"

#include <pthread.h>

#include "base/encoding.h"
#include "base/map.h"
#include "base/utf8.h"
#include "data/json.h"
#include "model/curl_line.h"
#include "report/redactor_internal.h"

/* A shorter secret would match too much ordinary text. */
#define SHORTEST_EMBEDDED 8
/* Whatever its offset, a spelling has a probed position among its first PROBE_STRIDE bytes, and the
 * PROBE_BYTES from there lie within its first SHORTEST_EMBEDDED. */
#define PROBE_BYTES 4
#define PROBE_STRIDE (SHORTEST_EMBEDDED - PROBE_BYTES + 1)
#define PROBE_BITS 14

struct Redactor {
    Arena *arena;
    pthread_rwlock_t lock;
    Map short_secrets;
    size_t longest_short; /* in bytes */
    Map forms; /* the first SHORTEST_EMBEDDED bytes of a spelling -> StringList of spellings */
    uint8_t probes[(1 << PROBE_BITS) / 8]; /* a bit for each probe that a spelling could show */
    StringList headers;
};

static void destroy(void *resource) {
    Redactor *redactor = resource;
    pthread_rwlock_destroy(&redactor->lock);
    arena_destroy(redactor->arena);
}

Redactor *redactor_create(Arena *arena) {
    static const char *const always_hidden[] = {
        "Authorization", "Proxy-Authorization", "X-API-Key", "X-Auth-Token", "Cookie", "Set-Cookie",
    };
    Redactor *redactor = ARENA_NEW(arena, Redactor);
    redactor->arena = arena_create();
    pthread_rwlock_init(&redactor->lock, NULL);
    arena_defer(arena, destroy, redactor);
    for (size_t i = 0; i < COUNT_OF(always_hidden); i++)
        LIST_PUSH(redactor->arena, &redactor->headers, string_of(always_hidden[i]));
    return redactor;
}

static uint32_t probe_at(const char *bytes) {
    uint32_t word;
    memcpy(&word, bytes, PROBE_BYTES);
    return word * 0x9e3779b1U >> (32 - PROBE_BITS);
}

static void add_form(Redactor *redactor, String form) {
    if (form.length < SHORTEST_EMBEDDED)
        return;
    StringList *forms = map_get(&redactor->forms, string_slice(form, 0, SHORTEST_EMBEDDED));
    if (forms)
        LIST_EACH (const String, known, forms)
            if (string_equal(*known, form))
                return;
    form = string_copy(redactor->arena, form);
    if (!forms) {
        forms = ARENA_NEW(redactor->arena, StringList);
        map_put(redactor->arena, &redactor->forms, string_slice(form, 0, SHORTEST_EMBEDDED), forms);
    }
    LIST_PUSH(redactor->arena, forms, form);
    for (size_t at = 0; at < PROBE_STRIDE; at++) {
        uint32_t probe = probe_at(form.bytes + at);
        redactor->probes[probe / 8] |= (uint8_t)(1U << probe % 8);
    }
}

static void add_url_forms(Arena *scratch, Redactor *redactor, String secret) {
    static const PercentStyle styles[] = {PERCENT_PATH, PERCENT_QUERY, PERCENT_STRICT};
    for (size_t i = 0; i < COUNT_OF(styles); i++) {
        Buffer form = {.arena = scratch};
        percent_encode(&form, secret, styles[i]);
        add_form(redactor, buffer_string(&form));
        for (size_t at = 0; at + 2 < form.length; at++) {
            if (form.bytes[at] == '%') {
                form.bytes[at + 1] = ascii_lower(form.bytes[at + 1]);
                form.bytes[at + 2] = ascii_lower(form.bytes[at + 2]);
            }
        }
        add_form(redactor, buffer_string(&form));
    }
}

/* As encoders write it that escape all but ASCII, or the characters that matter in HTML. */
static String with_unicode_escapes(Arena *scratch, String escaped, bool for_html) {
    Buffer form = {.arena = scratch};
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

static void add_escaped_forms(Arena *scratch, Redactor *redactor, String secret) {
    Buffer json = {.arena = scratch};
    json_write_escaped(&json, secret, JSON_COMPACT);
    String escaped = buffer_string(&json);
    add_form(redactor, escaped);
    add_form(redactor, string_replace(scratch, escaped, STRING("/"), STRING("\\/")));
    add_form(redactor, with_unicode_escapes(scratch, escaped, false));
    add_form(redactor, with_unicode_escapes(scratch, escaped, true));

    /* As our own messages write it. */
    String quoted = string_of(string_quote(scratch, secret));
    add_form(redactor, string_slice(quoted, 1, quoted.length - 1));
    add_form(redactor, string_of(string_printable(scratch, secret)));
}

static void add_both_alphabets(Arena *scratch, Redactor *redactor, String standard) {
    add_form(redactor, standard);
    String url_safe = string_replace(scratch, standard, STRING("+"), STRING("-"));
    add_form(redactor, string_replace(scratch, url_safe, STRING("/"), STRING("_")));
    Buffer in_url = {.arena = scratch};
    percent_encode(&in_url, standard, PERCENT_STRICT);
    add_form(redactor, buffer_string(&in_url));
}

/* Inside longer text, such as Basic's user:password, a secret starts at any of three offsets in a
 * group. For each, these are the characters that its neighbours have no part in. */
static void add_base64_forms(Arena *scratch, Redactor *redactor, String secret) {
    add_both_alphabets(scratch, redactor, base64_encode(scratch, secret));
    for (size_t offset = 0; offset < 3; offset++) {
        String shifted = string_concat(scratch, (String){"xx", offset}, secret);
        size_t first = (offset * 8 + 5) / 6, end = shifted.length * 8 / 6;
        add_both_alphabets(scratch, redactor,
                           string_slice(base64_encode(scratch, shifted), first, end));
    }
}

void redactor_add_secret(Redactor *redactor, String secret) {
    if (secret.length == 0)
        return;
    Arena *scratch = arena_create();
    pthread_rwlock_wrlock(&redactor->lock);
    if (utf8_length(secret) >= SHORTEST_EMBEDDED) {
        add_form(redactor, secret);
        add_url_forms(scratch, redactor, secret);
        add_escaped_forms(scratch, redactor, secret);
        add_base64_forms(scratch, redactor, secret);
    } else if (!map_find(&redactor->short_secrets, secret)) {
        map_put(redactor->arena, &redactor->short_secrets, string_copy(redactor->arena, secret),
                NULL);
        if (secret.length > redactor->longest_short)
            redactor->longest_short = secret.length;
    }
    pthread_rwlock_unlock(&redactor->lock);
    arena_destroy(scratch);
}

void redactor_add_auth(Redactor *redactor, const Auth *auth) {
    Arena *scratch = arena_create();
    StringList secrets = {0};
    auth_collect_secrets(scratch, auth, &secrets);
    LIST_EACH (const String, secret, &secrets)
        redactor_add_secret(redactor, *secret);
    if (auth_header_name(auth))
        redactor_add_header(redactor, string_of(auth_header_name(auth)));
    arena_destroy(scratch);
}

void redactor_add_header(Redactor *redactor, String name) {
    pthread_rwlock_wrlock(&redactor->lock);
    if (!redactor_locked_hides_header(redactor, name)) {
        String copy = string_copy(redactor->arena, name);
        LIST_PUSH(redactor->arena, &redactor->headers, copy);
    }
    pthread_rwlock_unlock(&redactor->lock);
}

void redactor_lock(Redactor *redactor) {
    pthread_rwlock_rdlock(&redactor->lock);
}

void redactor_unlock(Redactor *redactor) {
    pthread_rwlock_unlock(&redactor->lock);
}

bool redactor_locked_hides_header(const Redactor *redactor, String name) {
    LIST_EACH (const String, hidden, &redactor->headers)
        if (hidden->length == name.length && string_equal_fold(*hidden, name))
            return true;
    return false;
}

/* The length of the longest spelling that starts at `at`, or 0. */
static size_t match_length(const Redactor *redactor, String text, size_t at) {
    const StringList *forms =
        map_get(&redactor->forms, string_slice(text, at, at + SHORTEST_EMBEDDED));
    size_t longest = 0;
    if (forms)
        LIST_EACH (const String, form, forms)
            if (form->length > longest &&
                string_starts_with(string_slice(text, at, NOT_FOUND), *form))
                longest = form->length;
    return longest;
}

/* The first offset at or after `from` where a spelling may start; NOT_FOUND if there is none. */
static size_t next_candidate(const Redactor *redactor, String text, size_t from) {
    for (; from + SHORTEST_EMBEDDED <= text.length; from += PROBE_STRIDE) {
        uint32_t probe = probe_at(text.bytes + from + PROBE_STRIDE - 1);
        if (redactor->probes[probe / 8] >> probe % 8 & 1)
            return from;
    }
    return NOT_FOUND;
}

String redactor_locked_string(Arena *arena, const Redactor *redactor, String text) {
    if (text.length <= redactor->longest_short && map_find(&redactor->short_secrets, text))
        return STRING(REDACTED);

    Buffer out = {.arena = arena};
    size_t done = 0;
    for (size_t at = 0; (at = next_candidate(redactor, text, at)) != NOT_FOUND;) {
        for (size_t end = at + PROBE_STRIDE; at < end; at++) {
            size_t length = match_length(redactor, text, at);
            if (length == 0 || at + length <= done)
                continue;
            /* A secret that overlaps the one before it shares its replacement. */
            if (at >= done) {
                buffer_add(&out, string_slice(text, done, at));
                buffer_add(&out, STRING(REDACTED));
            }
            done = at + length;
        }
    }
    if (done == 0)
        return text;
    buffer_add(&out, string_slice(text, done, NOT_FOUND));
    return buffer_string(&out);
}

String redactor_locked_body(Arena *arena, const Redactor *redactor, String body) {
    MAP_EACH (secret, &redactor->short_secrets) {
        Buffer quoted = {.arena = arena};
        json_write_string(&quoted, secret->key, JSON_COMPACT);
        if (string_contains(body, buffer_string(&quoted)))
            body = string_replace(arena, body, buffer_string(&quoted), STRING("\"" REDACTED "\""));
    }
    return redactor_locked_string(arena, redactor, body);
}

String redact_string(Arena *arena, Redactor *redactor, String text) {
    redactor_lock(redactor);
    text = redactor_locked_string(arena, redactor, text);
    redactor_unlock(redactor);
    return text;
}

const char *redact_text(Arena *arena, Redactor *redactor, const char *text) {
    return text ? redact_string(arena, redactor, string_of(text)).bytes : NULL;
}
