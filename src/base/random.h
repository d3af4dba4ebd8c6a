/* random.h: a seeded generator. A seed gives the same draws on every platform and in every
 * release, because users store seeds to replay runs. */
#ifndef AAT_BASE_RANDOM_H
#define AAT_BASE_RANDOM_H

#include "base/string.h"

typedef struct {
    uint64_t state;
} Random;

Random random_create(uint64_t seed);

/* A generator of its own for each (seed, key, index). */
Random random_derive(uint64_t seed, String key, uint64_t index);

/* Seeded by the operating system, for what must differ between runs. Cheap to call. */
Random random_unseeded(void);

uint64_t random_next(Random *random);

/* Uniform in [0, bound); 0 if `bound` is 0. */
uint64_t random_below(Random *random, uint64_t bound);

/* Uniform in [0, 1). */
double random_fraction(Random *random);

void random_shuffle(Random *random, void *items, size_t count, size_t item_size);

/* `length` characters of `alphabet`, which is ASCII. */
String random_text(Arena *arena, Random *random, const char *alphabet, size_t length);

/* Version 4, in lower case. */
String random_uuid(Arena *arena, Random *random);

#endif
