#include "lang/term.h"

#include "base/random.h"
#include "data/number.h"

#define RANDOM_LENGTH_LIMIT 64
#define SECONDS_PER_DAY 86400
#define OFFSET_LIMIT 999999999999

/* The years 0000 to 9999, which four digits can write. */
#define EARLIEST_SECOND (-62167219200)
#define LATEST_SECOND 253402300799

static bool is_name_byte(char byte) {
    return ascii_is_alphanumeric(byte) || byte == '_';
}

static String take_while(String *rest, bool (*accept)(char)) {
    size_t length = 0;
    while (length < rest->length && accept(rest->bytes[length]))
        length++;
    String taken = string_slice(*rest, 0, length);
    *rest = string_slice(*rest, length, NOT_FOUND);
    return taken;
}

static bool take_byte(String *rest, char byte) {
    if (rest->length == 0 || rest->bytes[0] != byte)
        return false;
    *rest = string_slice(*rest, 1, NOT_FOUND);
    return true;
}

/* NULL if `rest` does not start with a name. */
static const char *take_name(Arena *arena, String *rest) {
    if (rest->length == 0 || ascii_is_digit(rest->bytes[0]) || !is_name_byte(rest->bytes[0]))
        return NULL;
    return string_to_text(arena, take_while(rest, is_name_byte));
}

/* 0 if it is no unit. */
static int64_t unit_seconds(String unit) {
    static const struct {
        const char *name;
        int64_t seconds;
    } units[] = {{"second", 1}, {"minute", 60}, {"hour", 3600}, {"day", SECONDS_PER_DAY}};
    if (unit.length > 0 && ascii_lower(unit.bytes[unit.length - 1]) == 's')
        unit.length--;
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (string_is_fold(unit, units[i].name))
            return units[i].seconds;
    return 0;
}

/* offset = sign, digits, ws, unit | sign, number */
static const char *parse_offset(Arena *arena, String rest, Term *term) {
    rest = string_trim(rest);
    bool negative = take_byte(&rest, '-');
    if (!negative && !take_byte(&rest, '+'))
        return "only an offset such as \"+ 3 days\" or \"- 1\" may follow the name";
    rest = string_trim(rest);
    bool is_reference = term->kind == TERM_INPUT || term->kind == TERM_OUTPUT;
    if (number_is_decimal(rest) && ascii_is_digit(rest.bytes[0])) {
        term->amount = negative ? string_concat(arena, STRING("-"), rest) : rest;
        return is_reference ? NULL : "the offset needs a unit, as in \"+ 3 days\"";
    }
    String digits = take_while(&rest, ascii_is_digit);
    if (digits.length == 0 || take_while(&rest, ascii_is_space).length == 0)
        return "an offset is a number, or a whole number, a space and a unit";
    int64_t unit = unit_seconds(rest), count = 0;
    if (unit == 0)
        return "there is at most one offset, and its unit is seconds, minutes, hours or days";
    if (term->kind == TERM_TODAY && unit != SECONDS_PER_DAY)
        return "today moves only by days";
    if (!string_to_int64(digits, &count) || count > OFFSET_LIMIT)
        return "the offset is too large";
    term->has_unit = true;
    term->seconds = (negative ? -count : count) * unit;
    return NULL;
}

static const char *find_alphabet(String name) {
    static const struct {
        const char *name, *characters;
    } alphabets[] = {{"", "0123456789abcdefghijklmnopqrstuvwxyz"},
                     {"digits", "0123456789"},
                     {"hex", "0123456789abcdef"},
                     {"lower", "abcdefghijklmnopqrstuvwxyz"},
                     {"upper", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"}};
    for (size_t i = 0; i < COUNT_OF(alphabets); i++)
        if (string_is(name, alphabets[i].name))
            return alphabets[i].characters;
    return NULL;
}

static const char *parse_random(String argument, Term *term) {
    String digits = take_while(&argument, ascii_is_digit);
    uint64_t length = 0;
    if (!string_to_uint64(digits, &length) || length < 1 || length > RANDOM_LENGTH_LIMIT)
        return "random takes a length from 1 to 64";
    term->kind = TERM_RANDOM;
    term->length = (size_t)length;
    term->alphabet = find_alphabet(string_trim(argument));
    return term->alphabet ? NULL
                          : "random takes a length from 1 to 64, and then digits, hex, lower, "
                            "upper or nothing";
}

static TermKind kind_of_word(const char *word) {
    static const char *const reserved[] = {[TERM_UUID] = "uuid",
                                           [TERM_TODAY] = "today",
                                           [TERM_NOW] = "now",
                                           [TERM_UNIXTIME] = "unixtime"};
    for (size_t kind = 0; kind < COUNT_OF(reserved); kind++)
        if (text_equal(word, reserved[kind]))
            return (TermKind)kind;
    return TERM_INPUT;
}

/* Whether what follows a first name looks like the rest of `my-step.output`. */
static bool continues_step_id(String rest) {
    if (!take_byte(&rest, '-'))
        return false;
    while (take_while(&rest, is_name_byte).length > 0 && take_byte(&rest, '-'))
        continue;
    return take_byte(&rest, '.') && rest.length > 0 && !ascii_is_digit(rest.bytes[0]);
}

const char *term_parse(Arena *arena, String text, Term *term) {
    String rest = text;
    *term = (Term){.text = text, .name = take_name(arena, &rest)};
    if (!term->name)
        return text.length == 0 ? "it is empty" : "it must start with a name";
    if (continues_step_id(rest))
        return "a step whose ID contains \"-\" cannot be named in an expression; rename the step, "
               "or wire the input with from";
    String argument = string_trim(rest);
    if (text_equal(term->name, "random") && argument.length > 0 &&
        ascii_is_digit(argument.bytes[0]))
        return parse_random(argument, term);

    term->kind = kind_of_word(term->name);
    if (take_byte(&rest, '.')) {
        if (term->kind != TERM_INPUT)
            return "today, now, unixtime and uuid are reserved, and have no fields";
        term->kind = text_equal(term->name, "env") ? TERM_ENV : TERM_OUTPUT;
        term->step = term->kind == TERM_OUTPUT ? term->name : NULL;
        term->name = take_name(arena, &rest);
        if (!term->name)
            return "a name must follow the dot";
        if (take_byte(&rest, '.'))
            return "it cannot reach inside a value; extract that part as an output of its own";
    }
    if (rest.length == 0)
        return NULL;
    if (term->kind == TERM_ENV || term->kind == TERM_UUID)
        return "nothing may follow the name";
    return parse_offset(arena, rest, term);
}

static bool is_writable_time(int64_t unix_seconds, Error *error) {
    return (unix_seconds >= EARLIEST_SECOND && unix_seconds <= LATEST_SECOND) ||
           error_fail(error, "the result is outside the years 0000 to 9999");
}

static const Value *move_date(Arena *arena, Date date, int64_t seconds, Error *error) {
    if (seconds % SECONDS_PER_DAY != 0) {
        error_fail(error, "a date moves only by whole days");
        return NULL;
    }
    int64_t days = date_to_days(date) + seconds / SECONDS_PER_DAY;
    if (!is_writable_time(days * SECONDS_PER_DAY, error))
        return NULL;
    return value_string(arena, date_format(arena, date_from_days(days)));
}

static const Value *number_sum(Arena *arena, String a, String b) {
    return value_number(arena, number_normalize(arena, number_add(arena, a, b)));
}

static const Value *apply_offset(Arena *arena, const Term *term, const Value *base, Error *error) {
    bool is_number = base->kind == VALUE_NUMBER;
    String text = value_as_string(base);
    Date date;
    if (term->has_unit) {
        if (date_parse(text, &date))
            return move_date(arena, date, term->seconds, error);
        if (is_number && number_is_whole(base->text))
            return number_sum(arena, base->text, value_integer(arena, term->seconds)->text);
    } else if (term->amount.length == 0) {
        return base;
    } else if (is_number) {
        return number_sum(arena, base->text, term->amount);
    } else if (number_is_decimal(text)) {
        return value_string(arena, number_add(arena, text, term->amount));
    }
    error_fail(error, "%s, but the value is %s",
               term->has_unit
                   ? "an offset with a unit needs a YYYY-MM-DD date or whole Unix seconds"
                   : "an offset without a unit needs a number or a decimal string",
               string_quote(error->arena, value_to_text(arena, base)));
    return NULL;
}

static const Value *read_output(const Term *term, const ExpressionScope *scope, Error *error) {
    const Value *value = scope->output ? scope->output(scope->state, term->step, term->name) : NULL;
    if (!value)
        error_fail(error, "step \"%s\" has no output \"%s\"", term->step, term->name);
    else if (value->kind == VALUE_NULL || value->kind == VALUE_ARRAY || value->kind == VALUE_OBJECT)
        error_fail(error, "the output is %s, not a string, number or boolean",
                   value->kind == VALUE_NULL ? "null" : value_describe(value));
    else
        return value;
    return NULL;
}

static const Value *read_input(const Term *term, const ExpressionScope *scope, Error *error) {
    const Value *value = value_get(scope->inputs, term->name);
    if (!value_is_unset(value))
        return value;
    error_fail(error, "input \"%s\" is unset or not yet resolved", term->name);
    return NULL;
}

static const Value *read_env(Arena *arena, const Term *term, const ExpressionScope *scope,
                             Error *error) {
    String text = scope->env ? scope->env(scope->state, term->name) : STRING("");
    if (text.length > 0)
        return value_string(arena, text);
    error_fail(error, "%s is not set as a process variable or in the environment's values",
               term->name);
    return NULL;
}

static const Value *fresh_text(Arena *arena, const Term *term) {
    Random random = random_unseeded();
    if (term->kind == TERM_UUID)
        return value_string(arena, random_uuid(arena, &random));
    return value_string(arena, random_text(arena, &random, term->alphabet, term->length));
}

const Value *term_evaluate(Arena *arena, const Term *term, const ExpressionScope *scope,
                           Error *error) {
    int64_t moved = scope->now / SECOND + term->seconds;
    const Value *base = NULL;
    switch (term->kind) {
    case TERM_ENV:
        return read_env(arena, term, scope, error);
    case TERM_UUID:
    case TERM_RANDOM:
        return fresh_text(arena, term);
    case TERM_TODAY:
        return move_date(arena, date_local(scope->now), term->seconds, error);
    case TERM_NOW:
        return is_writable_time(moved, error) ? value_string(arena, timestamp_format(arena, moved))
                                              : NULL;
    case TERM_UNIXTIME:
        return value_integer(arena, moved);
    case TERM_INPUT:
        base = read_input(term, scope, error);
        break;
    case TERM_OUTPUT:
        base = read_output(term, scope, error);
        break;
    }
    return base ? apply_offset(arena, term, base, error) : NULL;
}
