#include "fuzz/families/vary/meaning.h"

#include "data/number.h"
#include "openapi/schema/formats.h"

static bool has_word(Arena *arena, String text, const char *choices) {
    StringList words = name_words(arena, text);
    LIST_EACH (const String, word, &words)
        if (word_is_one_of(*word, choices))
            return true;
    return false;
}

static bool ends_with_word(Arena *arena, String name, const char *choices) {
    StringList words = name_words(arena, name);
    return words.count > 0 && word_is_one_of(words.items[words.count - 1], choices);
}

bool name_is_reference(Arena *arena, String name, const SchemaView *view) {
    static const char ids[] = "id ids uid uids uuid uuids guid guids pk";
    const SchemaView *leaf = view->type == SCHEMA_ARRAY ? schema_view(view->items) : view;
    if (leaf->enumeration || leaf->type == SCHEMA_BOOLEAN || leaf->type == SCHEMA_OBJECT)
        return false;
    /* A whole number that is called `owner` counts nothing. */
    static const char things[] = "parent owner user author assignee customer account member group "
                                 "team project category organization";
    return ends_with_word(arena, name, ids) ||
           (leaf->type == SCHEMA_INTEGER &&
            (has_word(arena, view->description, ids) || ends_with_word(arena, name, things)));
}

bool name_is_measure(Arena *arena, String name) {
    return has_word(arena, name,
                    "amount total subtotal price cost fee balance quantity qty count size weight "
                    "cents currency date time at version revision etag match");
}

static String format_by_name(Arena *arena, String name) {
    static const struct {
        const char *last_words, *format;
    } kinds[] = {
        {"cursor continuation", "cursor"},
        {"timezone tz zone", "time-zone"},
        {"language lang locale", "language"},
        {"currency", "currency"},
        {"range", "range"},
        {"match etag", "entity-tag"},
        {"sort order ordering orderby", "sort"},
        {"regex regexp pattern", "regex"},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (ends_with_word(arena, name, kinds[i].last_words))
            return string_of(kinds[i].format);
    return STRING("");
}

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
        (string_contains(text, STRING(".")) || name_is_measure(arena, name)))
        return STRING("decimal");
    return format_by_name(arena, name);
}
