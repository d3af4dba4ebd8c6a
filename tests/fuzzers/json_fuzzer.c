/* A JSON text, a patch path and a replacement. */
#include "base/utf8.h"
#include "data/json_patch.h"
#include "data/number.h"
#include "fuzzer.h"

static String written(Arena *arena, const Value *value, unsigned style) {
    Buffer out = {.arena = arena};
    json_write(&out, value, style);
    return buffer_string(&out);
}

static void check_round_trip(Arena *arena, const Value *value) {
    String compact = json_encode(arena, value);
    const Value *again = json_parse(arena, written(arena, value, JSON_INDENTED), NULL);
    REQUIRE(again && string_equal(json_encode(arena, again), compact));
    REQUIRE(string_equal(json_encode(arena, value_copy(arena, value)), compact));

    String clean = written(arena, value, JSON_SORTED | JSON_VALID_UTF8);
    REQUIRE(utf8_is_valid(clean) && json_parse(arena, clean, NULL));
}

static void check_arithmetic(Arena *arena, String a, String b) {
    REQUIRE(number_compare(number_normalize(arena, a), a) == 0);
    REQUIRE((number_compare(a, b) < 0) == (number_compare(b, a) > 0));
    REQUIRE(number_is_whole(number_truncate(arena, a)));
    REQUIRE(number_is_valid(number_multiply(arena, a, b)));
    number_is_multiple(arena, a, b);
    /* Sums are exact only up to a number of digits, which an exponent can pass in a few bytes. */
    if (number_is_decimal(a) && number_is_decimal(b) && a.length + b.length < 1000)
        REQUIRE(number_compare(number_subtract(arena, number_add(arena, a, b), b), a) == 0);
}

static void check_patches(Arena *arena, String text, String path, String replacement) {
    /* A replacement that is valid alone could still pass the nesting limit where it lands. */
    bool stays_valid =
        json_parse(arena, replacement, NULL) && text.length + replacement.length < NESTING_LIMIT;
    for (JsonPatchOp op = JSON_PATCH_REMOVE; op <= JSON_PATCH_ADD; op++) {
        Error error = {.arena = arena};
        String patched = text;
        bool applied = json_patch(arena, &patched, path, op, replacement, &error);
        require_explained(applied, &error);
        if (applied && (op == JSON_PATCH_REMOVE || stays_valid))
            REQUIRE(json_parse(arena, patched, NULL));
    }
}

void fuzz(Arena *arena, String input) {
    String text = next_part(arena, &input);
    String path = next_part(arena, &input);
    String replacement = next_part(arena, &input);
    Error error = {.arena = arena};
    const Value *value = json_parse_source(arena, &(Source){"input.json", text}, &error);
    require_explained(value, &error);
    REQUIRE(!value == !json_parse(arena, text, NULL));
    check_patches(arena, text, path, replacement);
    if (value)
        check_round_trip(arena, value);
    if (number_is_valid(text) && number_is_valid(replacement))
        check_arithmetic(arena, text, replacement);
}
