#include "base/random.h"

#include <sys/random.h>
#include <unistd.h>

#include "base/clock.h"

Random random_create(uint64_t seed) {
    return (Random){seed};
}

/* SplitMix64 (Steele, Lea and Flood, 2014). */
uint64_t random_next(Random *random) {
    uint64_t bits = random->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

Random random_derive(uint64_t seed, String key, uint64_t index) {
    Random random = {seed};
    random.state = random_next(&random) ^ string_hash(key);
    random.state = random_next(&random) ^ index;
    return (Random){random_next(&random)};
}

Random random_unseeded(void) {
    static _Thread_local Random source;
    if (source.state == 0 && getentropy(&source.state, sizeof source.state) != 0)
        source.state = (uint64_t)clock_now() ^ (uint64_t)getpid() << 40 ^ (uintptr_t)&source;
    return (Random){random_next(&source)};
}

uint64_t random_below(Random *random, uint64_t bound) {
    if (bound == 0)
        return 0;
    /* Draws below this would favour the small results. */
    uint64_t uneven = (0 - bound) % bound, draw;
    do
        draw = random_next(random);
    while (draw < uneven);
    return draw % bound;
}

double random_fraction(Random *random) {
    return (double)(random_next(random) >> 11) * 0x1p-53;
}

void random_shuffle(Random *random, void *items, size_t count, size_t item_size) {
    char *bytes = items;
    for (; count > 1; count--) {
        char *last = bytes + (count - 1) * item_size;
        char *picked = bytes + random_below(random, count) * item_size;
        for (size_t i = 0; i < item_size; i++) {
            char byte = last[i];
            last[i] = picked[i];
            picked[i] = byte;
        }
    }
}

static char *draw_characters(Arena *arena, Random *random, const char *alphabet, size_t length) {
    char *text = arena_alloc(arena, length + 1);
    size_t choices = strlen(alphabet);
    for (size_t i = 0; i < length; i++)
        text[i] = alphabet[random_below(random, choices)];
    return text;
}

String random_text(Arena *arena, Random *random, const char *alphabet, size_t length) {
    return (String){draw_characters(arena, random, alphabet, length), length};
}

String random_uuid(Arena *arena, Random *random) {
    char *text = draw_characters(arena, random, "0123456789abcdef", 36);
    text[8] = text[13] = text[18] = text[23] = '-';
    text[14] = '4';
    text[19] = "89ab"[random_below(random, 4)];
    return (String){text, 36};
}
