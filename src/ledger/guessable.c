#include "ledger/guessable.h"

#include "data/number.h"

enum { UUID_LENGTH = 36 };

String id_own_part(String text) {
    size_t slash = string_find_last_byte(text, '/');
    /* In a URL or in base64 a slash is no sign of a collection. */
    bool is_path = slash != NOT_FOUND && !string_contains(text, STRING("://")) &&
                   !string_contains(text, STRING("+")) && !string_ends_with(text, STRING("="));
    return is_path ? string_slice(text, slash + 1, NOT_FOUND) : text;
}

bool text_is_unguessable(String text) {
    text = id_own_part(text);
    size_t digits = 0;
    for (size_t i = 0; i < text.length; i++)
        digits += ascii_is_digit(text.bytes[i]);
    return text.length >= UNGUESSABLE_LENGTH && (digits > 0 || text.length > UNGUESSABLE_LENGTH);
}

bool text_is_blank(String text) {
    text = string_trim(text);
    return text.length == 0 || string_is(text, ".") || string_is(text, "..");
}

static bool starts_with_small_number(String text) {
    size_t start = string_starts_with(text, STRING("+")), end = start;
    while (start < text.length && text.bytes[start] == '0')
        end = ++start;
    end = string_skip_digits(text, end);
    bool goes_on = end < text.length && ascii_is_letter(text.bytes[end]) && !number_is_valid(text);
    return end > 0 && !text_is_unguessable(string_slice(text, start, end)) &&
           !(goes_on && text_is_unguessable(text));
}

/* Of the characters that IDs and wildcards are made of. */
static bool is_plain(String text) {
    return text.length == 0 || string_is_word(text, "-_.=+@ *%");
}

bool id_is_guessable(String text, bool is_numeric) {
    text = string_trim(text);
    /* Fixtures are often numbered from the nil UUID. */
    if (string_contains(text, STRING("..")) || string_starts_with(text, STRING("00000000-0000-")))
        return true;
    text = id_own_part(text);
    if (text.length == UUID_LENGTH && text.bytes[8] == '-' && text.bytes[13] == '-')
        return false;
    if (starts_with_small_number(text))
        return true;
    if (is_numeric || number_is_valid(text))
        return text.length == 0 || string_is_fold(text, "true") || string_is(text, "*");
    return !text_is_unguessable(text) && is_plain(text);
}

bool key_is_guessable(String text) {
    size_t kept = 0;
    for (size_t i = 0; i < text.length; i++)
        kept += ascii_is_alphanumeric(text.bytes[i]);
    return kept > 0 && kept < UNGUESSABLE_LENGTH;
}

uint64_t key_hash(String text) {
    uint64_t hash = UINT64_C(14695981039346656037); /* FNV-1a */
    for (size_t i = 0; i < text.length; i++)
        if (ascii_is_alphanumeric(text.bytes[i]) || (unsigned char)text.bytes[i] >= 0x80)
            hash = (hash ^ (unsigned char)ascii_lower(text.bytes[i])) * UINT64_C(1099511628211);
    return hash;
}
