/* Remembering secrets and replacing them. redact_record.c knows where in a record to look. */
#include "report/redactor.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "base/excerpt.h"
#include "base/utf8.h"
#include "model/curl_line.h"
#include "names/credential_names.h"
#include "report/redactor_internal.h"
#include "report/secret_set.h"
#include "report/spellings.h"

/* Spellings in one generation, of which a memory has two. */
#define RETURNED_KEPT 65536
#define IN_USE_KEPT 16384
#define FUZZ_VALUES_KEPT 8192

/* Holds at least the latest `limit` entries, and at most twice as many. */
typedef struct {
    SecretSet newer, older;
    size_t limit;
} Memory;

struct Redactor {
    Arena *arena;
    Secrets secrets;
    pthread_rwlock_t lock;
    SecretSet given;
    /* Apart, so that a listing of tokens cannot push out the one that the run logged in with. */
    Memory in_use, returned;
    Memory fuzz_values;
    bool has_numbers;
    StringList headers;
};

static bool memory_has(const Memory *memory, SecretMatch match, String text) {
    return secret_set_has(&memory->newer, match, text) ||
           secret_set_has(&memory->older, match, text);
}

static SecretSet *memory_with_room(Memory *memory, size_t entries) {
    if (memory->newer.count + entries > memory->limit) {
        secret_set_clear(&memory->older);
        memory->older = memory->newer;
        memory->newer = (SecretSet){0};
    }
    return &memory->newer;
}

static void destroy(void *resource) {
    Redactor *redactor = resource;
    Memory *memories[] = {&redactor->in_use, &redactor->returned, &redactor->fuzz_values};
    for (size_t i = 0; i < COUNT_OF(memories); i++) {
        secret_set_clear(&memories[i]->newer);
        secret_set_clear(&memories[i]->older);
    }
    secret_set_clear(&redactor->given);
    pthread_rwlock_destroy(&redactor->lock);
    arena_destroy(redactor->arena);
}

/* `memory` is NULL for a secret that the user gave. */
static void remember(Redactor *redactor, Memory *memory, String secret) {
    SecretMatch match = utf8_length(secret) >= SHORTEST_EMBEDDED ? MATCH_ANYWHERE : MATCH_AS_VALUE;
    /* A user's secret may equal a spelling of another, so it has an entry that says it was added.
     */
    if (memory ? secret_set_has(&memory->newer, match, secret)
               : secret_set_has(&redactor->given, MATCH_NOWHERE, secret))
        return;
    if (!memory)
        secret_set_add(&redactor->given, MATCH_NOWHERE, secret);
    Arena *scratch = arena_create();
    StringList spellings = {0};
    spellings_add_escaped(scratch, secret, &spellings);
    if (match == MATCH_ANYWHERE && memory != &redactor->returned)
        spellings_add_recoded(scratch, secret, &spellings);
    SecretSet *set = memory ? memory_with_room(memory, spellings.count + 1) : &redactor->given;
    secret_set_add(set, match, secret);
    LIST_EACH (const String, spelling, &spellings)
        secret_set_add(set, match, *spelling);
    arena_destroy(scratch);
}

static void add(void *state, SecretKind kind, String text) {
    Redactor *redactor = state;
    if (text.length == 0)
        return;
    pthread_rwlock_wrlock(&redactor->lock);
    switch (kind) {
    case SECRET_GIVEN:
        remember(redactor, NULL, text);
        break;
    case SECRET_IN_USE:
        remember(redactor, &redactor->in_use, text);
        break;
    case SECRET_RETURNED:
        if (!memory_has(&redactor->fuzz_values, MATCH_NOWHERE, text))
            remember(redactor, &redactor->returned, text);
        break;
    case SECRET_NUMBER:
        secret_set_add(memory_with_room(&redactor->in_use, 1), MATCH_AS_NUMBER, text);
        redactor->has_numbers = true;
        break;
    case SECRET_HEADER_NAME:
        if (!redactor_locked_hides_header(redactor, text)) {
            String name = string_copy(redactor->arena, text);
            LIST_PUSH(redactor->arena, &redactor->headers, name);
        }
        break;
    case SECRET_NEVER:
        secret_set_add(memory_with_room(&redactor->fuzz_values, 1), MATCH_NOWHERE, text);
        break;
    }
    pthread_rwlock_unlock(&redactor->lock);
}

static bool is_fuzz_value(void *state, String text) {
    Redactor *redactor = state;
    redactor_lock(redactor);
    bool is_known = memory_has(&redactor->fuzz_values, MATCH_NOWHERE, text);
    redactor_unlock(redactor);
    return is_known;
}

static int compare_spans(const void *a, const void *b) {
    size_t first = ((const Span *)a)->start, second = ((const Span *)b)->start;
    return (first > second) - (first < second);
}

static void sort_spans(Spans *spans) {
    if (spans->count > 1)
        qsort(spans->items, spans->count, sizeof(Span), compare_spans);
}

static Spans find_secrets(Arena *arena, const Redactor *redactor, String text) {
    const SecretSet *sets[] = {&redactor->given, &redactor->in_use.newer, &redactor->in_use.older,
                               &redactor->returned.newer, &redactor->returned.older};
    Spans spans = {0};
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        if (sets[i]->count > 0)
            secret_set_find(arena, sets[i], text, &spans);
    sort_spans(&spans);
    return spans;
}

static String replace_spans(Arena *arena, String text, const Spans *spans) {
    if (spans->count == 0)
        return text;
    Buffer out = {.arena = arena};
    size_t done = 0;
    LIST_EACH (const Span, span, spans) {
        /* A secret that overlaps the one before it shares its replacement. */
        if (span->start >= done) {
            buffer_add(&out, string_slice(text, done, span->start));
            buffer_add(&out, STRING(REDACTED));
        }
        done = span->end > done ? span->end : done;
    }
    buffer_add(&out, string_slice(text, done, NOT_FOUND));
    return buffer_string(&out);
}

static String hide_given(Arena *arena, void *state, String text) {
    Redactor *redactor = state;
    Spans spans = {0};
    redactor_lock(redactor);
    secret_set_find(arena, &redactor->given, text, &spans);
    redactor_unlock(redactor);
    sort_spans(&spans);
    return replace_spans(arena, text, &spans);
}

static size_t end_of_secret(void *state, String text, size_t cut) {
    Redactor *redactor = state;
    Arena *scratch = arena_create();
    redactor_lock(redactor);
    /* The text may be megabytes long, and no secret that matters reaches further than this. */
    size_t reach = redactor->given.longest + redactor->in_use.newer.longest +
                   redactor->in_use.older.longest + redactor->returned.newer.longest +
                   redactor->returned.older.longest;
    Spans spans = find_secrets(scratch, redactor, string_slice(text, 0, cut + 2 * reach + 2));
    redactor_unlock(redactor);
    LIST_EACH (const Span, span, &spans) {
        /* A short secret is recognised by the quote or the @ that follows it. */
        bool needs_next = span->end - span->start < SHORTEST_EMBEDDED && span->end < text.length;
        if (span->start < cut && span->end + needs_next > cut)
            cut = span->end + needs_next;
    }
    arena_destroy(scratch);
    return cut;
}

Redactor *redactor_create(Arena *arena) {
    Redactor *redactor = ARENA_NEW(arena, Redactor);
    *redactor = (Redactor){
        .arena = arena_create(),
        .secrets = {.add = add,
                    .is_fuzz_value = is_fuzz_value,
                    .hide_given = hide_given,
                    .state = redactor},
        .in_use.limit = IN_USE_KEPT,
        .returned.limit = RETURNED_KEPT,
        .fuzz_values.limit = FUZZ_VALUES_KEPT,
    };
    pthread_rwlock_init(&redactor->lock, NULL);
    arena_defer(arena, destroy, redactor);
    excerpt_add_guard(arena, end_of_secret, redactor);
    return redactor;
}

const Secrets *redactor_secrets(Redactor *redactor) {
    return &redactor->secrets;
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
    return header_name_is_always_secret(name);
}

bool redactor_locked_hides_number(const Redactor *redactor, String text) {
    return redactor->has_numbers && memory_has(&redactor->in_use, MATCH_AS_NUMBER, text);
}

String redactor_locked_string(Arena *arena, const Redactor *redactor, String text) {
    Spans spans = find_secrets(arena, redactor, text);
    return replace_spans(arena, text, &spans);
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
