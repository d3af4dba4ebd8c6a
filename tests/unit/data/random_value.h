/* random_value.h: seeded trees and damaged texts, for the property tests of JSON and YAML. */
#ifndef AAT_TESTS_RANDOM_VALUE_H
#define AAT_TESTS_RANDOM_VALUE_H

#include "base/random.h"
#include "data/value.h"

/* Valid UTF-8, made of what one of the two formats could mistake for something else. */
static inline String random_string(Arena *arena, Random *random) {
    static const char *const pieces[] = {
        "a",  " ",  "\n", "\r",  "\t", "\"",   "'",    "\\",       ": ",        " #",
        "- ", "{{", "]",  ",",   "<<", "null", "True", "yes",      "~",         "0x1F",
        "1",  "e3", ".",  "---", "é",  "😀",    "\x1b", "\xC2\x85", "\xC2\xA0",  "\xEF\xBB\xBF",
        "“",  "&",  "*",  "!",   "|",  "%",    "_",    "\x7f",     "2031-05-04"};
    Buffer text = {.arena = arena};
    for (uint64_t left = random_below(random, 5); left > 0; left--) {
        uint64_t pick = random_below(random, COUNT_OF(pieces) + 1);
        buffer_add(&text, pick < COUNT_OF(pieces) ? string_of(pieces[pick]) : STRING("\0"));
    }
    return buffer_string(&text);
}

static inline const Value *random_value(Arena *arena, Random *random, int depth) {
    static const char *const numbers[] = {"0", "-0", "19.90", "1E+2", "99999999999999999999"};
    uint64_t kind = random_below(random, depth > 0 ? 8 : 5);
    if (kind == 0)
        return random_below(random, 3) ? value_boolean(random_below(random, 2)) : value_null();
    if (kind == 1)
        return value_number(arena, string_of(numbers[random_below(random, COUNT_OF(numbers))]));
    if (kind < 5)
        return value_string(arena, random_string(arena, random));
    Value *container = kind == 5 ? value_array(arena) : value_object(arena);
    for (uint64_t left = random_below(random, 5); left > 0; left--) {
        const Value *child = random_value(arena, random, depth - 1);
        if (kind == 5)
            value_push(arena, container, child);
        else
            value_set(arena, container, random_string(arena, random), child);
    }
    return container;
}

/* `text` with a few bytes replaced by a random string, in memory of exactly its size. */
static inline String random_damage(Arena *arena, Random *random, String text) {
    size_t start = random_below(random, text.length + 1), end = start + random_below(random, 4);
    String head = string_concat(arena, string_slice(text, 0, start), random_string(arena, random));
    String whole = string_concat(arena, head, string_slice(text, end, NOT_FOUND));
    return (String){arena_duplicate(arena, whole.bytes, whole.length), whole.length};
}

#endif
