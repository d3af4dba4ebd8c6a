#include "report/secret_set.h"

#include <assert.h>

/* Whatever its offset, a string has a probed position among its first PROBE_STRIDE bytes, and the
 * PROBE_BYTES from there lie within its first SHORTEST_EMBEDDED. */
#define PROBE_BYTES 4
#define PROBE_STRIDE (SHORTEST_EMBEDDED - PROBE_BYTES + 1)
#define PROBES_PER_SLOT 32
#define FIRST_CAPACITY 512
#define SHORT_LIMIT 32
#define SHORTEST_DISTINCTIVE 5
#define SHORTEST_NUMBER_IN_TEXT 3

/* Tokens of one kind share their first bytes but have few lengths, so they share a few of these. */
struct SecretStart {
    char bytes[SHORTEST_EMBEDDED];
    size_t length; /* 0 in a free slot */
};

static size_t slot_of(uint64_t hash, size_t slots) {
    return (size_t)(hash * 0x9e3779b97f4a7c15U >> 32) & (slots - 1);
}

static size_t start_slot(const SecretSet *set, const char *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return slot_of(word ^ word >> 29, set->capacity);
}

static size_t probe_at(const SecretSet *set, const char *bytes) {
    uint32_t word;
    memcpy(&word, bytes, PROBE_BYTES);
    return slot_of(word, set->capacity * PROBES_PER_SLOT);
}

/* Never 0, which marks a free slot. */
static uint64_t hash_of(SecretMatch match, String text) {
    return (string_hash(text) + match * 0x2545f4914f6cdd1dU) | 1;
}

static uint64_t *find_hash(const SecretSet *set, uint64_t hash) {
    size_t slot = slot_of(hash, set->capacity);
    while (set->hashes[slot] && set->hashes[slot] != hash)
        slot = (slot + 1) & (set->capacity - 1);
    return &set->hashes[slot];
}

static void add_start(SecretSet *set, const char *bytes, size_t length) {
    size_t slot = start_slot(set, bytes);
    for (; set->starts[slot].length; slot = (slot + 1) & (set->capacity - 1))
        if (set->starts[slot].length == length &&
            memcmp(set->starts[slot].bytes, bytes, SHORTEST_EMBEDDED) == 0)
            return;
    set->starts[slot].length = length;
    memcpy(set->starts[slot].bytes, bytes, SHORTEST_EMBEDDED);
    for (size_t at = 0; at < PROBE_STRIDE; at++) {
        size_t probe = probe_at(set, bytes + at);
        set->probes[probe / 8] |= (uint8_t)(1U << probe % 8);
    }
}

static void grow(SecretSet *set) {
    SecretSet old = *set;
    set->arena = arena_create();
    set->capacity = old.capacity ? old.capacity * 2 : FIRST_CAPACITY;
    set->hashes = ARENA_ARRAY(set->arena, uint64_t, set->capacity);
    set->starts = ARENA_ARRAY(set->arena, SecretStart, set->capacity);
    set->probes = ARENA_ARRAY(set->arena, uint8_t, set->capacity * PROBES_PER_SLOT / 8);
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.hashes[i])
            *find_hash(set, old.hashes[i]) = old.hashes[i];
        if (old.starts[i].length)
            add_start(set, old.starts[i].bytes, old.starts[i].length);
    }
    secret_set_clear(&old);
}

void secret_set_add(SecretSet *set, SecretMatch match, String text) {
    assert(match != MATCH_ANYWHERE || text.length >= SHORTEST_EMBEDDED);
    if (secret_set_has(set, match, text))
        return;
    if (set->count >= set->capacity / 2)
        grow(set);
    uint64_t hash = hash_of(match, text);
    *find_hash(set, hash) = hash;
    set->count++;
    if (match == MATCH_ANYWHERE)
        add_start(set, text.bytes, text.length);
    else if (match != MATCH_NOWHERE && text.length < SHORT_LIMIT)
        set->short_lengths |= 1U << text.length;
    set->longest = text.length > set->longest ? text.length : set->longest;
}

bool secret_set_has(const SecretSet *set, SecretMatch match, String text) {
    return set->count > 0 && *find_hash(set, hash_of(match, text)) != 0;
}

static void find_at(Arena *arena, const SecretSet *set, String text, size_t at, Spans *spans) {
    for (size_t slot = start_slot(set, text.bytes + at); set->starts[slot].length;
         slot = (slot + 1) & (set->capacity - 1)) {
        const SecretStart *start = &set->starts[slot];
        if (start->length <= text.length - at &&
            memcmp(start->bytes, text.bytes + at, SHORTEST_EMBEDDED) == 0 &&
            secret_set_has(set, MATCH_ANYWHERE, string_slice(text, at, at + start->length)))
            LIST_PUSH(arena, spans, (Span){at, at + start->length});
    }
}

static void find_embedded(Arena *arena, const SecretSet *set, String text, Spans *spans) {
    for (size_t from = 0; from + SHORTEST_EMBEDDED <= text.length; from += PROBE_STRIDE) {
        size_t probe = probe_at(set, text.bytes + from + PROBE_STRIDE - 1);
        if (!(set->probes[probe / 8] >> probe % 8 & 1))
            continue;
        for (size_t at = from; at < from + PROBE_STRIDE && at + SHORTEST_EMBEDDED <= text.length;
             at++)
            find_at(arena, set, text, at, spans);
    }
}

static bool is_word_byte(char c) {
    return ascii_is_alphanumeric(c) || (unsigned char)c >= 0x80;
}

/* hunter2 is no word and no number, so it is the secret wherever it stands. */
static bool is_distinctive(String word) {
    bool has_letter = false, has_other = false;
    for (size_t i = 0; i < word.length; i++) {
        has_letter |= ascii_is_letter(word.bytes[i]);
        has_other |= !ascii_is_letter(word.bytes[i]);
    }
    return word.length >= SHORTEST_DISTINCTIVE && has_letter && has_other;
}

/* The whole text, "x" (but no JSON key), name=x, bob:x@host, or Bearer x. */
static bool stands_as_value(String text, Span span) {
    char before = string_byte_at(text, span.start - 1), after = string_byte_at(text, span.end);
    if (span.start == 0 && span.end == text.length)
        return true;
    if (before == '"')
        return after == '\\' || (after == '"' && string_byte_at(text, span.end + 1) != ':');
    if (before == '=')
        return after == '\0' || strchr("&;,#\"'\\<) \r\n", after);
    if ((before == ':' || before == '/') && after == '@')
        return true;
    return string_ends_with(string_slice(text, 0, span.start), STRING("Bearer "));
}

static bool is_short_secret(const SecretSet *set, String text, Span span) {
    String word = string_slice(text, span.start, span.end);
    if (secret_set_has(set, MATCH_AS_VALUE, word) &&
        (stands_as_value(text, span) || is_distinctive(word)))
        return true;
    return ascii_is_digit(word.bytes[0]) && secret_set_has(set, MATCH_AS_NUMBER, word) &&
           (word.length >= SHORTEST_NUMBER_IN_TEXT || stands_as_value(text, span));
}

static void find_short(Arena *arena, const SecretSet *set, String text, Spans *spans) {
    for (size_t at = 0; at < text.length; at++) {
        if (at > 0 && is_word_byte(text.bytes[at - 1]))
            continue;
        for (uint32_t lengths = set->short_lengths; lengths; lengths &= lengths - 1) {
            Span span = {at, at + (size_t)__builtin_ctz(lengths)};
            if (span.end <= text.length && !is_word_byte(string_byte_at(text, span.end)) &&
                is_short_secret(set, text, span))
                LIST_PUSH(arena, spans, span);
        }
    }
}

void secret_set_find(Arena *arena, const SecretSet *set, String text, Spans *spans) {
    if (set->count > 0)
        find_embedded(arena, set, text, spans);
    if (set->short_lengths)
        find_short(arena, set, text, spans);
}

void secret_set_clear(SecretSet *set) {
    if (set->arena)
        arena_destroy(set->arena);
    *set = (SecretSet){0};
}
