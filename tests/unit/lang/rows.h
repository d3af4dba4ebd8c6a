/* rows.h: checks a table whose rows each give a result or an error, and reports every mismatch. */
#ifndef AAT_TESTS_ROWS_H
#define AAT_TESTS_ROWS_H

#include "unit.h"

#include "base/random.h"

/* `expected` is the whole result, or "error: " and a part of the message. */
typedef struct {
    const char *text, *data, *expected;
} Row;

/* The result as text, or NULL after filling `error`. */
typedef const char *RowFunction(Arena *arena, const Row *row, Error *error);

static inline void check_rows(Arena *arena, RowFunction *function, const Row *rows) {
    size_t failures = 0;
    for (; rows->text; rows++) {
        Error error = {.arena = arena};
        const char *actual = function(arena, rows, &error);
        bool wants_error = string_starts_with(string_of(rows->expected), STRING("error: "));
        const char *message = error_message(arena, &error);
        if (actual ? text_equal(actual, rows->expected)
                   : wants_error && strstr(message, rows->expected + strlen("error: ")))
            continue;
        print_error("%s\n  expected %s\n  but got  %s%s\n", rows->text, rows->expected,
                    actual ? "" : "error: ", actual ? actual : message);
        failures++;
    }
    assert_int_equal(failures, 0);
}

#define CHECK_ROWS(function, ...) check_rows(arena, function, (const Row[]){__VA_ARGS__, {0}})

/* Up to `most` of the pieces, which `|` separates, in a row. `!!` stands for a `|`. */
static inline String random_pieces(Arena *arena, Random *random, const char *pieces, size_t most) {
    StringList all = {0};
    String rest = string_of(pieces);
    for (String piece; string_next_piece(&rest, '|', &piece);)
        LIST_PUSH(arena, &all, string_replace(arena, piece, STRING("!!"), STRING("|")));
    Buffer text = {.arena = arena};
    for (uint64_t left = 1 + random_below(random, most); left > 0; left--)
        buffer_add(&text, all.items[random_below(random, all.count)]);
    /* An exact copy, so that a read past the end is caught. */
    return (String){arena_duplicate(arena, text.bytes, text.length), text.length};
}

#endif
