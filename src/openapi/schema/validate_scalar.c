/* The keywords for any value, for numbers and for strings. */
#include "base/excerpt.h"
#include "base/utf8.h"
#include "data/json.h"
#include "data/number.h"
#include "openapi/schema/validator.h"

enum { SHOWN_MEMBERS = 12, SHOWN_TEXT = 120 };

static const char *show(Arena *arena, String text) {
    String shown = excerpt_of(text, SHOWN_TEXT);
    return text_format(arena, "%s%s", string_printable(arena, shown),
                       shown.length < text.length ? "..." : "");
}

static const char *type_phrase(SchemaType type) {
    static const char *const phrases[] = {"null",     "a boolean", "an integer", "a number",
                                          "a string", "an array",  "an object"};
    return phrases[__builtin_ctz(type)];
}

bool visit_fail_type(const Visit *visit, unsigned types) {
    if (visit_is_quiet(visit))
        return false;
    if (!types)
        return visit_fail(visit, "is not allowed");
    if (types & SCHEMA_NUMBER)
        types &= ~(unsigned)SCHEMA_INTEGER;
    Arena *arena = visit->validator->arena;
    NameList wanted = {0};
    for (unsigned type = SCHEMA_BOOLEAN; type <= SCHEMA_OBJECT; type <<= 1)
        if (types & type)
            LIST_PUSH(arena, &wanted, type_phrase((SchemaType)type));
    if (types & SCHEMA_NULL)
        LIST_PUSH(arena, &wanted, "null");
    const char *found = type_phrase(schema_type_of(visit->value));
    if (visit->value->kind == VALUE_NUMBER)
        found = types & SCHEMA_INTEGER ? "a fraction" : "a number";
    return visit_fail(visit, "must be %s, not %s", names_join(arena, &wanted, " or "), found);
}

const char *validator_describe_members(Arena *arena, const Value *members) {
    if (members->count == 0)
        return "is not allowed";
    Buffer out = {.arena = arena};
    buffer_add_text(&out, members->count == 1 ? "must be " : "must be one of ");
    for (size_t i = 0; i < members->count && i < SHOWN_MEMBERS; i++)
        buffer_format(&out, "%s%s", i ? ", " : "",
                      show(arena, json_encode(arena, members->items[i])));
    if (members->count > SHOWN_MEMBERS)
        buffer_format(&out, " and %zu more", members->count - SHOWN_MEMBERS);
    return buffer_text(&out);
}

static bool has_type(const Schema *schema, const Value *value) {
    if (value->kind != VALUE_NUMBER)
        return schema->types & schema_type_of(value);
    if (schema->types & SCHEMA_NUMBER)
        return true;
    return (schema->types & SCHEMA_INTEGER) &&
           (number_is_integer_literal(value->text) ||
            (!schema->integer_by_spelling && number_is_whole(value->text)));
}

bool validate_type_and_members(const Visit *visit) {
    const Schema *schema = visit->schema;
    Arena *arena = visit->validator->arena;
    if (!has_type(schema, visit->value))
        return visit_fail_type(visit, schema->types | (schema->nullable ? SCHEMA_NULL : 0));
    if (schema->constant && !value_equal(schema->constant, visit->value))
        return !visit_is_quiet(visit) &&
               visit_fail(visit, "must be %s", show(arena, json_encode(arena, schema->constant)));
    if (schema->enumeration && !value_has_item(schema->enumeration, visit->value))
        return !visit_is_quiet(visit) &&
               visit_fail(visit, "%s", validator_describe_members(arena, schema->enumeration));
    return true;
}

/* The value must compare with `bound` as one of `first` and `second` says: -1, 0 or 1. */
static bool check_bound(const Visit *visit, const Value *bound, int first, int second,
                        const char *relation) {
    if (!bound)
        return true;
    int order = number_compare(visit->value->text, bound->text);
    int sign = (order > 0) - (order < 0);
    if (sign == first || sign == second)
        return true;
    return !visit_is_quiet(visit) &&
           visit_fail(visit, "must be %s %s", relation, show(visit->validator->arena, bound->text));
}

static bool is_within_format(const Format *format, String number) {
    enum { ALWAYS_FITS = 9 };
    if (number.length <= ALWAYS_FITS && number.bytes[0] != '-' && number_is_integer_literal(number))
        return true;
    return number_compare(number, string_of(format->lowest)) >= 0 &&
           number_compare(number, string_of(format->highest)) <= 0;
}

bool validate_number(const Visit *visit) {
    const Schema *schema = visit->schema;
    Arena *arena = visit->validator->arena;
    if (!check_bound(visit, schema->minimum, 1, 0, "at least") ||
        !check_bound(visit, schema->exclusive_minimum, 1, 1, "greater than") ||
        !check_bound(visit, schema->maximum, -1, 0, "at most") ||
        !check_bound(visit, schema->exclusive_maximum, -1, -1, "less than"))
        return false;
    if (schema->multiple_of &&
        !number_is_multiple(arena, visit->value->text, schema->multiple_of->text))
        return visit_fail(visit, "must be a multiple of %s",
                          show(arena, schema->multiple_of->text));
    const Format *format = schema->format;
    if (format && format->lowest && !is_within_format(format, visit->value->text))
        return visit_miss_format(visit, format->wanted);
    return true;
}

bool visit_check_size(const Visit *visit, SchemaRange range, size_t size, const char *noun,
                      const char *nouns) {
    if (size >= range.min && size <= range.max)
        return true;
    size_t bound = size < range.min ? range.min : range.max;
    return visit_fail(visit, "must have at %s %zu %s", size < range.min ? "least" : "most", bound,
                      bound == 1 ? noun : nouns);
}

RegexResult visit_match(const Visit *visit, const SchemaPattern *pattern, String text) {
    Validator *validator = visit->validator;
    Arena *arena = validator->arena;
    if (!pattern->regex) {
        validator->doubts++;
        if (validator->validation && validator->validation->warnings.count < SHOWN_MEMBERS)
            names_add_unique(arena, &validator->validation->warnings,
                             text_format(arena, "the pattern %s does not compile and is skipped",
                                         show(arena, pattern->text)));
        return REGEX_LIMIT_HIT;
    }
    RegexResult result = regex_match(pattern->regex, text);
    if (result == REGEX_LIMIT_HIT)
        visit_skip(visit, text_format(arena, "the pattern %s ran into its step limit",
                                      show(arena, pattern->text)));
    return result;
}

bool validate_string(const Visit *visit) {
    const Schema *schema = visit->schema;
    String text = visit->value->text;
    bool valid = true;
    if (schema->length.min > 0 || text.length > schema->length.max)
        valid =
            visit_check_size(visit, schema->length, utf8_length(text), "character", "characters");
    if (schema->pattern.text.bytes && visit_match(visit, &schema->pattern, text) == REGEX_NO_MATCH)
        valid = !visit_is_quiet(visit) &&
                visit_fail(visit, "must match the pattern %s",
                           show(visit->validator->arena, schema->pattern.text));
    const Format *format = schema->format;
    if (format &&
        (!format->accepts_text(text) || (format->lowest && !is_within_format(format, text))))
        valid = visit_miss_format(visit, format->wanted) && valid;
    return valid;
}
