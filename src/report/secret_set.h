/* secret_set.h: finds any of many strings in a text. It keeps a hash of each and not its bytes, and
 * a search costs the same however many it holds. A zeroed set is empty. */
#ifndef AAT_REPORT_SECRET_SET_H
#define AAT_REPORT_SECRET_SET_H

#include "base/list.h"

/* Anything shorter would match too much ordinary text. */
#define SHORTEST_EMBEDDED 8

typedef enum {
    MATCH_ANYWHERE, /* at least SHORTEST_EMBEDDED bytes */
    MATCH_AS_VALUE, /* shorter than 32 bytes; only where it stands as a value of its own */
    MATCH_AS_NUMBER,
    MATCH_NOWHERE, /* only secret_set_has knows it */
} SecretMatch;

typedef struct SecretStart SecretStart;

typedef struct {
    Arena *arena;
    size_t count, capacity;
    uint64_t *hashes;
    SecretStart *starts;
    uint8_t *probes;        /* a bit for each few bytes that a start could show */
    uint32_t short_lengths; /* a bit for each length among the values and numbers */
    size_t longest;
} SecretSet;

typedef struct {
    size_t start, end;
} Span;

typedef LIST(Span) Spans;

void secret_set_add(SecretSet *set, SecretMatch match, String text);
bool secret_set_has(const SecretSet *set, SecretMatch match, String text);

/* Appends the places where its strings occur. They may overlap, and are in no order. */
void secret_set_find(Arena *arena, const SecretSet *set, String text, Spans *spans);

/* Frees its memory and leaves it empty. */
void secret_set_clear(SecretSet *set);

#endif
