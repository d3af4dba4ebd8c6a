#include "fuzz/families/vary/meaning.h"

#include "data/number.h"
#include "openapi/schema/formats.h"

String guess_format(Arena *arena, String name, String text) {
    static const char *const plain_to_see[] = {"date-time", "date", "uuid", "email", "ipv4"};
    for (size_t i = 0; i < COUNT_OF(plain_to_see); i++)
        if (format_find(string_of(plain_to_see[i]))->accepts_text(text))
            return string_of(plain_to_see[i]);
    if (string_starts_with(text, STRING("http://")) || string_starts_with(text, STRING("https://")))
        return STRING("uri");
    if (text.length > 10 && format_find(STRING("date"))->accepts_text(string_slice(text, 0, 10)))
        return STRING("date-time");
    /* Digits alone may as well be a postal code. */
    if (number_is_decimal(text) &&
        (string_contains(text, STRING(".")) || words_mean_measure(words_of(arena, name))))
        return STRING("decimal");
    return string_of(words_suggest_format(words_of(arena, name)));
}
