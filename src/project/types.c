#include "project/types.h"

#include "data/number.h"

static const char *const built_in_names[] = {
    [TYPE_STRING] = "string",   [TYPE_INTEGER] = "integer", [TYPE_FLOAT] = "float",
    [TYPE_BOOLEAN] = "boolean", [TYPE_DATE] = "date",       [TYPE_DATETIME] = "datetime",
    [TYPE_MONEY] = "money",
};

/* Returns what is wrong, or NULL. `text` is trimmed. */
static const char *parse(Arena *arena, String text, size_t depth, DataType *type) {
    type->name = string_to_text(arena, text);
    if (text.length == 0)
        return depth ? "an array needs the type of its elements, as in string[]" : "it is empty";
    if (depth > NESTING_LIMIT)
        return "arrays nest past the limit of 512";
    if (string_ends_with(text, STRING("[]")) && !string_is(text, "enum[]")) {
        DataType *element = ARENA_NEW(arena, DataType);
        type->kind = TYPE_ARRAY;
        type->element = element;
        return parse(arena, string_trim(string_slice(text, 0, text.length - 2)), depth + 1,
                     element);
    }
    if (string_starts_with(text, STRING("enum["))) {
        if (!string_ends_with(text, STRING("]")))
            return "the enum lacks its closing ]";
        String members = string_slice(text, strlen("enum["), text.length - 1);
        type->kind = TYPE_ENUM;
        type->members = names_split(arena, string_to_text(arena, members), ',');
        return type->members.count ? NULL : "an enum needs at least one member";
    }
    type->kind = TYPE_CUSTOM;
    for (size_t i = 0; i < COUNT_OF(built_in_names); i++)
        if (string_is(text, built_in_names[i]))
            type->kind = (TypeKind)i;
    return NULL;
}

/* NULL, with the reason in `error`, for a malformed type. */
static const DataType *type_parse(Arena *arena, String text, Location location, Error *error) {
    DataType *type = ARENA_NEW(arena, DataType);
    const char *problem = parse(arena, string_trim(text), 0, type);
    if (!problem)
        return type;
    error_set(error, location, "bad type %s: %s", string_quote(error->arena, text), problem);
    return NULL;
}

bool decode_type(Decoder *decoder, const Value *value, void *target) {
    const DataType **type = target;
    if (!decode_expect_scalar(decoder, value))
        return false;
    *type = type_parse(decoder->arena, value_spelling(value), value->location, decoder->error);
    return *type != NULL;
}

static const Value *to_integer(Arena *arena, const Value *value) {
    if (value->kind == VALUE_NUMBER && !number_is_integer_literal(value->text))
        return value_number(arena, number_truncate(arena, value->text));
    if (value->kind != VALUE_STRING || !number_is_decimal(value->text) ||
        !number_is_integer_literal(value->text))
        return value;
    String number = number_normalize(arena, value->text);
    return number_is_valid(number) ? value_number(arena, number) : value;
}

/* Also reads what JSON does not allow: +1, 007, .5 and 5. */
static const Value *to_float(Arena *arena, const Value *value) {
    String text = value_as_string(value);
    size_t start = text.length && (text.bytes[0] == '-' || text.bytes[0] == '+');
    size_t point = string_skip_digits(text, start);
    bool has_point = point < text.length && text.bytes[point] == '.';
    size_t end = has_point ? string_skip_digits(text, point + 1) : point;
    if (end - start == (size_t)has_point)
        return value;

    Buffer number = {.arena = arena};
    if (text.bytes[0] == '-')
        buffer_add_byte(&number, '-');
    while (start < point && text.bytes[start] == '0')
        start++;
    buffer_add(&number, start < point ? string_slice(text, start, point) : STRING("0"));
    if (end > point + 1)
        buffer_add(&number, string_slice(text, point, end));
    buffer_add(&number, string_slice(text, end, NOT_FOUND));
    if (!number_is_valid(buffer_string(&number)))
        return value;
    return value_number(arena, number_normalize(arena, buffer_string(&number)));
}

static const Value *to_boolean(const Value *value) {
    static const char *const words[] = {"0",     "1",    "f",     "t",    "F",     "T",
                                        "false", "true", "False", "True", "FALSE", "TRUE"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (value_is_text(value, words[i]))
            return value_boolean(i % 2 == 1);
    return value;
}

/* Takes a number of one or two digits, after one of `separators`, off the front of `*rest`. */
static bool take_field(String *rest, const char *separators, int *number) {
    size_t end = string_skip_digits(*rest, 1);
    int64_t digits = 0;
    if (rest->length == 0 || !rest->bytes[0] || !strchr(separators, rest->bytes[0]) || end > 3 ||
        !string_to_int64(string_slice(*rest, 1, end), &digits))
        return false;
    *number = (int)digits;
    *rest = string_slice(*rest, end, NOT_FOUND);
    return true;
}

/* YAML's timestamps may have one-digit fields, a space for the T, and no zone or no time. Gives
 * RFC 3339, or an empty string if the value is no unquoted timestamp. */
static String yaml_timestamp(Arena *arena, const Value *value) {
    String text = value_as_string(value);
    String rest = string_slice(text, 4, NOT_FOUND);
    int month = 0, day = 0, hour = 0, minute = 0, second = 0;
    if (!(value->flags & VALUE_PLAIN) || string_skip_digits(text, 0) != 4 ||
        !take_field(&rest, "-", &month) || !take_field(&rest, "-", &day))
        return (String){0};
    if (rest.length && !(take_field(&rest, "Tt ", &hour) && take_field(&rest, ":", &minute) &&
                         take_field(&rest, ":", &second)))
        return (String){0};
    size_t fraction = rest.length && rest.bytes[0] == '.' ? string_skip_digits(rest, 1) : 0;
    String zone = string_trim(string_slice(rest, fraction, NOT_FOUND));

    Buffer out = {.arena = arena};
    buffer_add(&out, string_slice(text, 0, 4));
    buffer_format(&out, "-%02d-%02dT%02d:%02d:%02d", month, day, hour, minute, second);
    buffer_add(&out, string_slice(rest, 0, fraction));
    buffer_add(&out, zone.length ? zone : STRING("Z"));
    int64_t seconds = 0;
    return timestamp_parse(buffer_string(&out), &seconds, NULL) ? buffer_string(&out) : (String){0};
}

static const Value *to_date(Arena *arena, const Value *value) {
    int64_t seconds = 0;
    String text = value_as_string(value);
    if (!timestamp_parse(text, &seconds, NULL))
        text = yaml_timestamp(arena, value);
    return text.length ? value_string(arena, string_slice(text, 0, strlen("YYYY-MM-DD"))) : value;
}

const Value *type_coerce(Arena *arena, const DataType *type, const Value *value) {
    if (!value || !type)
        return value;
    switch (type->kind) {
    case TYPE_INTEGER:
        return to_integer(arena, value);
    case TYPE_FLOAT:
        return to_float(arena, value);
    case TYPE_BOOLEAN:
        return to_boolean(value);
    case TYPE_DATE:
        return to_date(arena, value);
    case TYPE_DATETIME: {
        String timestamp = yaml_timestamp(arena, value);
        return timestamp.length ? value_string(arena, timestamp) : value;
    }
    default:
        return value;
    }
}

const Value *type_misfit(const DataType *type, const Value *value) {
    if (!type || type->kind == TYPE_CUSTOM || value_is_unset(value) ||
        string_contains(value_as_string(value), STRING("{{")))
        return NULL;
    if (type->kind != TYPE_ARRAY)
        return value->kind == VALUE_OBJECT ? value : NULL;
    if (value->kind != VALUE_ARRAY)
        return value;
    VALUE_EACH_ITEM (item, value) {
        const Value *misfit = type_misfit(type->element, item);
        if (misfit)
            return misfit;
    }
    return NULL;
}

bool type_check_shape(const DataType *type, const Value *value, const char *subject, Error *error) {
    const Value *misfit = type_misfit(type, value);
    if (!misfit)
        return true;
    return error_set(error, misfit->location, "%s has the type %s, which cannot hold %s%s", subject,
                     text_quote(error->arena, type->name), value_describe(misfit),
                     misfit == value ? "" : " as an element");
}
