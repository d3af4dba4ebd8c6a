#include "data/yaml_scalar.h"

#include "data/number.h"

/* Whether `text` is `word` in lower case, with a capital, or in capitals. */
static bool is_word(String text, const char *word) {
    if (!string_is_fold(text, word))
        return false;
    bool all_capitals = true;
    for (size_t i = 0; i < text.length; i++)
        all_capitals &= text.bytes[i] != word[i];
    return all_capitals || string_is(string_slice(text, 1, NOT_FOUND), word + 1);
}

static bool read_in_radix(String digits, unsigned radix, Buffer *out) {
    uint64_t number = 0;
    for (size_t i = 0; i < digits.length; i++) {
        int digit = ascii_hex_value(digits.bytes[i]);
        if (digit < 0 || (unsigned)digit >= radix ||
            number > (UINT64_MAX - (unsigned)digit) / radix)
            return false;
        number = number * radix + (unsigned)digit;
    }
    buffer_format(out, "%llu", (unsigned long long)number);
    return digits.length > 0;
}

/* Completes the forms that YAML allows and JSON does not: 007, .5, 5. and 5.e3. */
static bool read_decimal(String text, Buffer *out) {
    size_t at = 0;
    while (at + 1 < text.length && text.bytes[at] == '0' && ascii_is_digit(text.bytes[at + 1]))
        at++;
    if (text.length > 1 && text.bytes[0] == '.' && ascii_is_digit(text.bytes[1]))
        buffer_add_byte(out, '0');
    for (; at < text.length; at++) {
        buffer_add_byte(out, text.bytes[at]);
        if (text.bytes[at] == '.' && (at + 1 == text.length || !ascii_is_digit(text.bytes[at + 1])))
            buffer_add_byte(out, '0');
    }
    return number_is_valid(buffer_string(out));
}

/* The JSON text of a number, or nothing. */
static String number_text(Arena *arena, String text) {
    if (number_is_valid(text))
        return text;
    bool has_sign = text.bytes[0] == '-' || text.bytes[0] == '+';
    char first = text.bytes[has_sign];
    if (!ascii_is_digit(first) && first != '.')
        return STRING("");
    String digits =
        string_replace(arena, string_slice(text, has_sign, NOT_FOUND), STRING("_"), STRING(""));
    Buffer out = {.arena = arena};
    if (text.bytes[0] == '-')
        buffer_add_byte(&out, '-');
    unsigned radix = string_starts_with(digits, STRING("0x"))   ? 16
                     : string_starts_with(digits, STRING("0o")) ? 8
                                                                : 10;
    bool read = radix == 10 ? read_decimal(digits, &out)
                            : read_in_radix(string_slice(digits, 2, NOT_FOUND), radix, &out);
    return read ? buffer_string(&out) : STRING("");
}

Value *yaml_plain_scalar(Arena *arena, String text) {
    Value *value = ARENA_NEW(arena, Value);
    value->flags = VALUE_PLAIN;
    value->spelling = text.bytes;
    if (text.length == 0 || string_is(text, "~") || is_word(text, "null"))
        return value;
    if (is_word(text, "true") || is_word(text, "false")) {
        value->kind = VALUE_BOOLEAN;
        value->boolean = ascii_lower(text.bytes[0]) == 't';
        return value;
    }
    value->kind = VALUE_NUMBER;
    value->text = number_text(arena, text);
    if (value->text.length == 0)
        *value = (Value){.kind = VALUE_STRING, .flags = VALUE_PLAIN, .text = text};
    return value;
}
