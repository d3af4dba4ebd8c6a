#include "infer/reach/literals.h"

#include "data/number.h"
#include "infer/reach/offers.h"
#include "lang/expression.h"
#include "ledger/guessable.h"
#include "names/lexicon.h"
#include "names/meaning.h"
#include "names/words.h"
#include "openapi/sample.h"

#define DIGITS "0123456789"
#define LOWER "abcdefghijklmnopqrstuvwxyz"
#define UPPER "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define UNUSED_NUMBER "19{{random 8 digits}}" /* still fits in 32 bits */
#define SAMPLE_DAY INT64_C(1894708800)

enum {
    DAY_SECONDS = 24 * 60 * 60,

    UUID_LENGTH = 36,
    LONGEST_RANDOM = 64,
    DRAWS = 12,
    MEMBER_LIMIT = 6,
    KINDS_OF_ID = 3,
};

static bool is_made_of(String text, const char *alphabet) {
    for (size_t i = 0; i < text.length; i++)
        if (!text.bytes[i] || !strchr(alphabet, text.bytes[i]))
            return false;
    return true;
}

static const Value *draw(Arena *arena, const RequestField *field, uint64_t seed, SampleSize size) {
    Random random = random_derive(seed, field->name, 0);
    SampleOptions options = {size,
                             SCHEMA_IN_REQUEST,
                             &random,
                             .use_names = true,
                             .name = field->name,
                             .now = SAMPLE_DAY};
    return schema_sample_attempt(arena, field->schema, &options, NULL);
}

/* Specs say oneOf of alternatives that overlap, so that nothing fits just one. Then the type has to
 * do. */
static bool fits(Arena *arena, const RequestField *field, const Value *value) {
    if (schema_accepts(arena, field->schema, value, SCHEMA_IN_REQUEST))
        return true;
    const Value *sample = field->parent && field->parent->kind == FIELD_CHOICE
                              ? draw(arena, field, 1, SAMPLE_MINIMAL)
                              : NULL;
    return sample && sample->kind == value->kind &&
           !schema_accepts(arena, field->schema, sample, SCHEMA_IN_REQUEST);
}

/* Whether the schema takes what the expression gives, as far as some draws can tell. */
static bool always_fits(Arena *arena, const RequestField *field, String expression) {
    bool is_number = !(schema_view(field->schema)->types & SCHEMA_STRING);
    Error ignored = {.arena = arena};
    const Expression *compiled =
        expression_compile(arena, value_string(arena, expression), &ignored);
    for (size_t i = 0; i < (compiled && expression_is_fresh(compiled) ? DRAWS : 1); i++) {
        const Value *value =
            compiled ? expression_evaluate(arena, compiled, &(ExpressionScope){0}, &ignored) : NULL;
        if (value && is_number)
            value = value_number(arena, value->text);
        if (!value || !fits(arena, field, value))
            return false;
    }
    return true;
}

static String random_like(Arena *arena, String piece, size_t kept, const char *alphabet) {
    size_t length = piece.length - kept < LONGEST_RANDOM ? piece.length - kept : LONGEST_RANDOM;
    return string_format(arena, "%.*s{{random %zu%s}}", (int)(piece.length - length), piece.bytes,
                         length, alphabet);
}

/* An expression for each run of digits, capitals or small letters. */
static String random_by_runs(Arena *arena, String word) {
    static const char *const alphabets[][2] = {
        {DIGITS, " digits"}, {UPPER, " upper"}, {LOWER, " lower"}};
    Buffer out = {.arena = arena};
    for (size_t start = 0, end = 0; start < word.length; start = end) {
        size_t kind = 0;
        while (!strchr(alphabets[kind][0], word.bytes[start]))
            kind++;
        while (end < word.length && strchr(alphabets[kind][0], word.bytes[end]))
            end++;
        buffer_add(&out, random_like(arena, string_slice(word, start, end), 0, alphabets[kind][1]));
    }
    return buffer_string(&out);
}

/* What might stand for a random word, the closest in kind first. Names start with "aat", so that
 * people can tell what a run left behind. */
static StringList random_words(Arena *arena, String word) {
    StringList words = {0};
    bool is_hex = is_made_of(word, DIGITS "abcdef");
    if (is_made_of(word, DIGITS) && word.length > 1)
        LIST_PUSH(arena, &words, random_like(arena, word, 1, " digits"));
    if (is_hex)
        LIST_PUSH(arena, &words, random_like(arena, word, 0, " hex"));
    if (!is_hex && word.length >= UNGUESSABLE_LENGTH - 1) {
        String named = string_concat(arena, STRING("aat"), string_slice(word, 3, NOT_FOUND));
        LIST_PUSH(arena, &words, random_like(arena, named, 3, ""));
        LIST_PUSH(arena, &words, random_like(arena, named, 3, " lower"));
    }
    LIST_PUSH(arena, &words, random_by_runs(arena, word));
    return words;
}

/* Replaces the words of `text` that `other`, a second draw, lacks. */
static String make_fresh(Arena *arena, const RequestField *field, String text, String other) {
    bool has_pattern = schema_view(field->schema)->patterns.count > 0;
    String done = STRING("");
    for (size_t start = 0, end = 0; start < text.length; start = end) {
        while (end < text.length &&
               is_made_of(string_slice(text, end, end + 1), DIGITS LOWER UPPER))
            end++;
        String word = string_slice(text, start, end), rest = string_slice(text, end, NOT_FOUND);
        StringList words = {0};
        if ((has_pattern || word.length > 3) && word.length > 0 && !string_contains(other, word))
            words = random_words(arena, word);
        LIST_EACH (const String, fresh, &words) {
            if (always_fits(arena, field,
                            string_concat(arena, string_concat(arena, done, *fresh), rest))) {
                word = *fresh;
                break;
            }
        }
        end += end < text.length;
        done = string_concat(arena, string_concat(arena, done, word), string_slice(rest, 0, 1));
    }
    return done;
}

static String relative_date(Arena *arena, const char *base, int64_t days) {
    return string_format(arena, "{{%s %c %lld day%s}}", base, days < 0 ? '-' : '+',
                         (long long)(days < 0 ? -days : days), days == 1 || days == -1 ? "" : "s");
}

static const Value *as_expression(Arena *arena, const RequestField *field, const Value *sample) {
    String text = value_as_string(sample), other = value_as_string(draw(arena, field, 2, 0));
    int64_t seconds;
    Date date;
    if (text.length == 0 || schema_view(field->schema)->enumeration)
        return sample;
    if (timestamp_parse(text, &seconds, NULL))
        text = relative_date(arena, "now", (seconds - SAMPLE_DAY) / DAY_SECONDS);
    else if (date_parse(text, &date))
        text = relative_date(arena, "today", date_to_days(date) - SAMPLE_DAY / DAY_SECONDS);
    else if (text.length == UUID_LENGTH && is_made_of(text, DIGITS "abcdef-") &&
             always_fits(arena, field, STRING("{{uuid}}")))
        text = STRING("{{uuid}}");
    else if (!string_contains(text, STRING("{{")))
        text = make_fresh(arena, field, text, other);
    return value_string(arena, text);
}

static void add(Arena *arena, Fills *fills, const RequestField *field, const Value *value) {
    LIST_EACH (const Fill, fill, fills)
        if (value_equal(fill->value, value))
            return;
    Error ignored = {.arena = arena};
    const Expression *expression = expression_compile(arena, value, &ignored);
    if (!expression || value_is_unset(value))
        return;
    bool is_invented = expression_is_fresh(expression) &&
                       id_own_part(value_as_string(expression_evaluate(
                                       arena, expression, &(ExpressionScope){0}, &ignored)))
                               .length >= UNGUESSABLE_LENGTH;
    LIST_PUSH(arena, fills,
              (Fill){field, value, .ownership = is_invented ? OWNERSHIP_FRESH : OWNERSHIP_OLDER});
}

static void add_if_valid(Arena *arena, Fills *fills, const RequestField *field,
                         const Value *value) {
    if (!value_is_unset(value) && !expression_occurs_in(value) && sample_is_harmless(value) &&
        fits(arena, field, value))
        add(arena, fills, field, value);
}

static void add_examples(Arena *arena, Fills *fills, const RequestField *field) {
    const Value *usual = schema_view(field->schema)->default_value;
    for (size_t i = 0; i < MEMBER_LIMIT; i++)
        add_if_valid(arena, fills, field, value_at(field->examples, i));
    if (!value_is_empty(usual))
        add_if_valid(arena, fills, field, usual);
}

bool example_fill(Arena *arena, const RequestField *field, Fill *fill) {
    Fills fills = {0};
    add_examples(arena, &fills, field);
    if (fills.count > 0)
        *fill = fills.items[0];
    return fills.count > 0;
}

bool literal_fill(Arena *arena, const RequestField *field, const Value *value, Fill *fill) {
    Fills fills = {0};
    add_if_valid(arena, &fills, field, value);
    if (fills.count > 0)
        *fill = fills.items[0];
    return fills.count > 0;
}

bool expression_fill(Arena *arena, const RequestField *field, const Value *value, Fill *fill) {
    Fills fills = {0};
    if (!value_is(value, VALUE_STRING) || !expression_occurs_in(value))
        return literal_fill(arena, field, value, fill);
    if (always_fits(arena, field, value->text))
        add(arena, &fills, field, value);
    if (fills.count > 0)
        *fill = fills.items[0];
    return fills.count > 0;
}

static void add_expression(Arena *arena, Fills *fills, const RequestField *field,
                           const char *text) {
    if (always_fits(arena, field, string_of(text)))
        add(arena, fills, field, value_text(arena, text));
}

/* A text from a server is only ever text; the others may be expressions. */
static void add_offers(Arena *arena, Fills *fills, const RequestField *field, StringList offers,
                       bool are_own) {
    const SchemaView *view = schema_view(field->schema);
    LIST_EACH (const String, offer, &offers) {
        const char *text = string_to_text(arena, *offer);
        if (string_equal_fold(*offer, field->name) ||
            (field->key && strchr(text, '/') && !field->parameter->segments) ||
            (!are_own && string_starts_with(*offer, STRING(FRESH_PREFIX))))
            continue;
        if (view->type != SCHEMA_STRING && number_is_valid(*offer))
            add_if_valid(arena, fills, field, value_number(arena, string_of(text)));
        else if (view->type == SCHEMA_BOOLEAN && word_is_one_of(*offer, "true false"))
            add_if_valid(arena, fills, field, value_boolean(string_is(*offer, "true")));
        else if (are_own && string_contains(*offer, STRING("{{")))
            add_expression(arena, fills, field, text);
        else
            add_if_valid(arena, fills, field, value_text(arena, text));
    }
}

/* A spec often says "string" for what the server parses as something more. */
static void add_other_kinds(Arena *arena, Fills *fills, const RequestField *field) {
    static const char *const texts[] = {"{{uuid}}",
                                        "1",
                                        "{{random 12 lower}}",
                                        "{{now + 1 day}}",
                                        "{{today + 1 day}}",
                                        "aat{{random 6}}@example.com",
                                        "https://aat.example/{{random 6}}",
                                        "aat{{random 6}}.example",
                                        "aat{{random 6}}.example."};
    static const char *const numbers[] = {"1", "10", "100", "0"};
    const SchemaView *view = schema_view(field->schema);
    for (size_t i = 0; i < MEMBER_LIMIT; i++)
        add_if_valid(arena, fills, field, value_at(view->enumeration, i));
    size_t kinds = field->key || field->is_id ? KINDS_OF_ID : COUNT_OF(texts);
    for (size_t i = 0; view->type == SCHEMA_STRING && i < kinds; i++)
        add_expression(arena, fills, field, texts[i]);
    for (size_t i = 0; view->type != SCHEMA_STRING && i < COUNT_OF(numbers); i++)
        add_if_valid(arena, fills, field, value_number(arena, string_of(numbers[i])));
    add_if_valid(arena, fills, field, view->maximum.number);
    for (size_t i = 0; view->type == SCHEMA_BOOLEAN && i < 2; i++)
        add_if_valid(arena, fills, field, value_boolean(i == 0));
    if (view->type == SCHEMA_OBJECT || view->type == SCHEMA_ARRAY) {
        add_if_valid(arena, fills, field, draw(arena, field, 1, SAMPLE_TYPICAL));
        add_if_valid(arena, fills, field, draw(arena, field, 1, SAMPLE_FULL));
    }
}

static String description_of(const RequestField *field) {
    return field->parameter ? field->parameter->description
                            : schema_view(field->schema)->description;
}

static void add_sample(Arena *arena, Fills *fills, const RequestField *field) {
    const SchemaView *view = schema_view(field->schema);
    bool is_numeric =
        !(view->types & SCHEMA_STRING) || string_contains(view->format, STRING("int"));
    if (is_numeric && field->is_reference && (field->is_id || !field->key))
        add_expression(arena, fills, field, UNUSED_NUMBER);
    const Value *sample = field->depth == 0 && view->type == SCHEMA_ANY_TYPE && !field->required
                              ? value_object(arena)
                              : draw(arena, field, 1, SAMPLE_MINIMAL);
    if (value_is(sample, VALUE_OBJECT) && sample->count == 0 && view->properties.count == 0) {
        /* "1" passes for a text, a number and an amount. */
        const Value *one = value_text(arena, "1");
        Value *entry = value_object(arena);
        value_add(arena, entry, FRESH_PREFIX,
                  schema_accepts(arena, view->additional, one, SCHEMA_IN_REQUEST)
                      ? one
                      : schema_sample(arena, view->additional, &(SampleOptions){0}));
        add_if_valid(arena, fills, field, entry);
    }
    add(arena, fills, field, as_expression(arena, field, sample));
    if (is_numeric && *field->noun)
        add_expression(arena, fills, field, UNUSED_NUMBER);
}

/* An update mask names the properties that the rest of the body changes. */
static void add_mask(Arena *arena, Fills *fills, const Operation *operation,
                     const RequestField *field) {
    LIST_EACH (const RequestField *const, other, &operation->values)
        if (*other != field && !(*other)->parameter && !(*other)->is_reference &&
            (*other)->depth == 2 && fills->count < KINDS_OF_ID)
            add_if_valid(arena, fills, field, value_string(arena, (*other)->name));
}

static Fills find_literals(Arena *arena, const Operation *operation, const RequestField *field) {
    const SchemaView *view = schema_view(field->schema);
    bool is_text = view->type == SCHEMA_STRING && !view->enumeration &&
                   !value_is(view->default_value, VALUE_STRING);
    bool is_date = string_contains(view->format, STRING("date"));
    bool is_write = operation->effect != EFFECT_READ;
    Fills fills = {0};
    if (text_equal(field->words, "if match"))
        add(arena, &fills, field, value_text(arena, "*"));
    if (is_text && string_contains_fold(view->description, STRING("base64")))
        add_expression(arena, &fills, field, "{{random 12 lower}}");
    if (is_text && words_end_with(field->words, "mask"))
        add_mask(arena, &fills, operation, field);
    /* A pattern allows much that a server does not, such as a negative duration. */
    StringList by_name =
        offers_by_format(arena, string_format(arena, "%s %s", words_last(field->words),
                                              string_to_text(arena, view->format)));
    if (is_text && !is_date && !field->is_reference &&
        (view->patterns.count > 0 || string_is(view->format, "duration")) &&
        value_count(field->examples) == 0)
        add_offers(arena, &fills, field, by_name, true);
    /* An example that works may work only once, if the API wants it unique. */
    if (is_date || (is_write && (is_text || field->is_subject)))
        add_sample(arena, &fills, field);
    add_examples(arena, &fills, field);
    add_sample(arena, &fills, field);
    add_offers(arena, &fills, field, by_name, true);
    Fills offered = offered_fills(arena, field, description_of(field));
    LIST_EACH (const Fill, fill, &offered)
        add(arena, &fills, field, fill->value);
    add_other_kinds(arena, &fills, field);
    if (fills.count == 0)
        LIST_PUSH(arena, &fills, (Fill){field, value_text(arena, "aat")});
    return fills;
}

Fills literal_fills(Arena *arena, const Operation *operation, const RequestField *field) {
    Arena *scratch = arena_create();
    Fills found = find_literals(scratch, operation, field);
    Fills fills = {arena_duplicate(arena, found.items, found.count * sizeof(Fill)), found.count};
    LIST_EACH (Fill, fill, &fills)
        fill->value = value_copy(arena, fill->value);
    arena_destroy(scratch);
    return fills;
}

Fills offered_fills(Arena *arena, const RequestField *field, String text) {
    Fills fills = {0};
    add_offers(arena, &fills, field, offers_by_pattern(arena, text), true);
    StringList quoted =
        string_contains(text, STRING("^")) ? (StringList){0} : offers_quoted(arena, text);
    /* A text that lists no values more often quotes what was sent, or the names of fields. */
    if (offers_are_listed(arena, text))
        add_offers(arena, &fills, field, quoted, false);
    add_offers(arena, &fills, field, offers_by_bounds(arena, text), true);
    add_offers(arena, &fills, field, offers_by_format(arena, text), true);
    add_offers(arena, &fills, field, quoted, false);
    return fills;
}

Fills described_fills(Arena *arena, const RequestField *field) {
    Fills fills = {0};
    String text = string_format(arena, "%s %s", words_last(field->words),
                                string_to_text(arena, description_of(field)));
    add_offers(arena, &fills, field, offers_by_format(arena, text), true);
    return fills;
}

PoolValues member_values(Arena *arena, const RequestField *object, String name, String line) {
    PoolValues values = {0};
    Fills offered = offered_fills(
        arena, &(RequestField){.name = name, .schema = schema_view(object->schema)->additional},
        line.length > 0 ? line : string_of(words_last(words_of(arena, name))));
    const char *words = words_of(arena, line);
    if (words_use(words, ARRAY_WORDS))
        LIST_PUSH(arena, &values, value_array(arena));
    if (words_use(words, OBJECT_WORDS))
        LIST_PUSH(arena, &values, value_object(arena));
    if (words_use(words, BOOLEAN_WORDS))
        LIST_PUSH(arena, &values, value_boolean(false));
    LIST_EACH (const Fill, fill, &offered)
        if (!words_mean_id(words_of(arena, name)) || fill->ownership == OWNERSHIP_FRESH)
            LIST_PUSH(arena, &values, fill->value);
    LIST_PUSH(arena, &values, value_text(arena, FRESH_PREFIX "{{random 9}}"));
    return values;
}
