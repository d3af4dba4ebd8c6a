/* The strings worth trying: both sides of each length, the pattern, and text that code mishandles.
 * Several troublesome characters share one string, since narrowing finds the one that matters. */
#include "base/utf8.h"
#include "fuzz/declared_values.h"
#include "fuzz/families/vary/invent.h"
#include "fuzz/families/vary/meaning.h"
#include "fuzz/families/vary/variator.h"
#include "names/credential_names.h"
#include "openapi/pattern_sample.h"

enum {
    LENGTH_LIMIT = 65536,
    LONG_PARAMETER = 2000,
    PAST_A_COLUMN = 256,
    MENTION_LIMIT = 6,
    MENTION_LENGTH_LIMIT = 32,
    PATTERN_SAMPLES = 3,
    LONG_PATTERN_SAMPLE = 300,
};

static const Offer texts[] = {
    {"punctuation", VARIATION_ODD, RANK_FIRST, "*([{\"'%_,;:|/&=#?+<$\\"},
    {"line-breaks", VARIATION_ODD, RANK_SECOND, "one\r\ntwo\nthree\tfour"},
    {"one-letter", VARIATION_ODD, RANK_SECOND, "a"},
    /* They change length with their case or normal form, or are digits that no parser reads. */
    {"odd-letters", VARIATION_ODD, RANK_THIRD, "İßǅﬃe\xCC\x81\xE2\x80\x8B²\xEF\xBF\xBF"},
    {"words", VARIATION_ODD, RANK_THIRD, " two  Words, and-more. "},
    {"digits", VARIATION_ODD, RANK_THIRD, "12345"},

    {"object-key", VARIATION_ODD, RANK_LAST, "__proto__"},
};

/* They may lead to another route, so a write never gets them. */
static const Offer segments[] = {
    {"slash", VARIATION_FORBIDDEN, RANK_THIRD, "a/b"},
    {"dot", VARIATION_FORBIDDEN, RANK_LAST, "."},
    {"dot-dot", VARIATION_FORBIDDEN, RANK_LAST, ".."},
    {"empty", VARIATION_FORBIDDEN, RANK_LAST, ""},
};

static void offer_table(Variator *variator, const Offer *rows, size_t count) {
    for (size_t i = 0; i < count; i++)
        offer_string(variator, rows[i].name, rows[i].kind, rows[i].rank, string_of(rows[i].text));
}

static bool is_in_body(const Site *site) {
    return carrier_is_body(site->carrier) || site->carrier->where == PATCH_FORM;
}

/* The very strings that an input of the graph gets, so that a field which is one gets them once.
 * A check of the format would stop them all alike, so with one only the likeliest are sent. */
static void offer_declared_edges(Variator *variator, bool has_format) {
    const Site *site = variator->site;
    Input input = {"", .type = &(DataType){TYPE_STRING, "string"}};
    Cases edges = declared_values(variator->arena, &input, NULL, NULL, 0);
    bool is_declared = site->input && site->input->type->kind == TYPE_STRING && !site->is_wired;
    /* Elsewhere a case that repeats a declared one is dropped, but not in a notation. */
    if (is_declared && site->carrier->notation)
        return;
    LIST_EACH (const Case, edge, &edges) {
        const char *name = edge->id + 1;
        String text = edge->value->text;
        if (text.length == 0) {
            bool may_be_blank = site->is_sent && !site->field->required && !has_format &&
                                site->kind != SITE_ELEMENT;
            offer_string(variator, name, may_be_blank ? VARIATION_PLAUSIBLE : VARIATION_ODD,
                         edge->rank, text);
            continue;
        }
        if (!is_declared && text.length < LONG_PARAMETER)
            text = utf8_prefix(text, site->view.length.max);
        else if (!is_declared && !is_in_body(site))
            text.length = LONG_PARAMETER;
        if (!has_format || edge->rank == RANK_FIRST)
            offer_string(variator, name, VARIATION_ODD, has_format ? RANK_THIRD : edge->rank, text);
    }
}

static void offer_length(Variator *variator, const char *name, VariationKind kind, size_t length) {
    const Site *site = variator->site;
    SampleOptions options = invent_options(variator->arena, variator->survey, site);
    bool is_shaped = site->view.patterns.count > 0 || site->view.format.length > 0;
    const Value *value =
        is_shaped && site->field->schema
            ? schema_sample_of_size(variator->arena, site->field->schema, &options, length)
            : NULL;
    if (!value_is(value, VALUE_STRING))
        value = value_string(variator->arena, string_repeat(variator->arena, STRING("a"), length));
    /* A well-formed code need not be one that the API knows. */
    if (kind == VARIATION_NAMED && (is_shaped || length == site->view.length.min))
        kind = VARIATION_ODD;
    offer(variator, name, kind, RANK_FIRST, value);
}

static void offer_lengths(Variator *variator) {
    SchemaRange length = variator->site->view.length;
    if (length.min > 0 && length.min <= LENGTH_LIMIT) {
        offer_length(variator, "at-min-length", VARIATION_NAMED, length.min);
        offer_length(variator, "below-min-length", VARIATION_FORBIDDEN, length.min - 1);
    }
    if (length.max > LENGTH_LIMIT)
        return;
    offer_length(variator, "at-max-length", VARIATION_NAMED, length.max);
    offer_length(variator, "above-max-length", VARIATION_FORBIDDEN, length.max + 1);
    if (variator->site->view.patterns.count == 0 && length.max <= LONG_PARAMETER)
        offer_string(variator, "at-max-length-wide", VARIATION_ODD, RANK_SECOND,
                     string_repeat(variator->arena, STRING("東"), length.max));
}

static void offer_pattern(Variator *variator) {
    Arena *arena = variator->arena;
    const SchemaView *view = &variator->site->view;
    SampleOptions options = invent_options(arena, variator->survey, variator->site);
    static const struct {
        const char *name;
        size_t length;
    } sizes[PATTERN_SAMPLES] = {
        {"pattern", 10}, {"pattern-shortest", 0}, {"pattern-longest", LONG_PATTERN_SAMPLE}};
    for (size_t i = 0; i < PATTERN_SAMPLES; i++) {
        String text;
        if (pattern_sample(arena, &view->patterns.items[0], view->length, sizes[i].length,
                           options.random, &text))
            offer_string(variator, sizes[i].name, i == 0 ? VARIATION_PLAUSIBLE : VARIATION_ODD,
                         i == 0 ? RANK_FIRST : RANK_SECOND, text);
    }
    offer_string(variator, "pattern-mismatch", VARIATION_ODD, RANK_FIRST, STRING("aat fuzz!"));
}

static String with_digits(Arena *arena, String text, const char *digit) {
    Buffer out = {.arena = arena};
    for (size_t i = 0; i < text.length; i++)
        buffer_add(&out,
                   ascii_is_digit(text.bytes[i]) ? string_of(digit) : string_slice(text, i, i + 1));
    return buffer_string(&out);
}

static String with_other_letters(Arena *arena, String text) {
    Buffer out = {.arena = arena};
    for (size_t i = 0; i < text.length; i++) {
        char byte = text.bytes[i];
        buffer_add_byte(&out, !ascii_is_letter(byte)      ? byte
                              : byte == ascii_lower(byte) ? 'z'
                                                          : 'Z');
    }
    return buffer_string(&out);
}

/* Such as EUR, en-GB, 09:30, #ffaacc or 4x6; not prose, and not a word with a random ending. */
static bool looks_like_code(String text) {
    size_t plain = 0;
    for (size_t i = 0; i < text.length; i++)
        plain += text.bytes[i] != ascii_upper(text.bytes[i]);
    bool has_sigil = !ascii_is_alphanumeric(text.bytes[0]);
    return !string_contains(text, STRING(" ")) &&
           (plain <= 3 || has_sigil || string_contains(text, STRING("/")));
}

/* Text of a form that nobody declared still has the form of the value that was accepted. These keep
 * it, or nearly. */
static void offer_near_misses(Variator *variator, bool has_known_format) {
    Arena *arena = variator->arena;
    const Site *site = variator->site;
    String own = site->base->text;
    bool is_shaped = site->view.patterns.count > 0;
    bool is_real = site->is_sent || site->view.examples || site->view.default_value;
    if (own.length == 0 || has_known_format || !(is_shaped || is_real) ||
        name_may_be_credential(site->name) || (site->input && site->input->secret) ||
        !sample_is_harmless(site->base))
        return;
    CaseRank rank = is_shaped ? RANK_FIRST : RANK_SECOND;
    bool is_code = is_shaped || looks_like_code(own);
    if (is_code && !string_equal(with_digits(arena, own, ""), own)) {
        offer_string(variator, "all-zeros", VARIATION_ODD, rank, with_digits(arena, own, "0"));
        offer_string(variator, "all-nines", VARIATION_ODD, rank, with_digits(arena, own, "9"));
        offer_string(variator, "other-digits", VARIATION_ODD, RANK_LAST,
                     with_digits(arena, own, "٣"));
    }
    if (is_code)
        offer_string(variator, "other-letters", VARIATION_ODD, RANK_FIRST,
                     with_other_letters(arena, own));
    String upper = string_upper(arena, own);
    offer_string(variator, "other-case", VARIATION_ODD, RANK_THIRD,
                 string_equal(own, upper) ? string_lower(arena, own) : upper);
    if (is_code)
        offer_string(variator, "cut-short", VARIATION_ODD, RANK_SECOND,
                     utf8_truncate(own, own.length / 2));
    /* In several languages `$` also matches before a final line break. */
    if (is_shaped)
        offer_string(variator, "final-newline", VARIATION_FORBIDDEN, RANK_SECOND,
                     string_concat(arena, own, STRING("\n")));
}

/* Specs often list a field's values only in its description, in quotes. */
static void offer_mentions(Variator *variator) {
    const Site *site = variator->site;
    String prose = site->view.description;
    if (site->kind == SITE_ROOT && site->carrier->parameter.description.length > 0)
        prose = site->carrier->parameter.description;
    size_t count = 0;
    for (size_t at = 0; at < prose.length && count < MENTION_LIMIT; at++) {
        char quote = prose.bytes[at];
        size_t end = quote == '`' || quote == '"' || quote == '\''
                         ? string_find_byte(prose, quote, at + 1)
                         : NOT_FOUND;
        String word = string_slice(prose, at + 1, end);
        if (end == NOT_FOUND || word.length == 0 || word.length > MENTION_LENGTH_LIMIT ||
            string_contains(word, STRING(" ")))
            continue;
        offer_string(variator, text_format(variator->arena, "mentioned-%zu", ++count),
                     VARIATION_PLAUSIBLE, RANK_SECOND, word);
        at = end;
    }
}

/* To a resolver, a bare word or number is a host of the server's own network. */
static bool names_a_host(const Site *site) {
    return word_is_one_of(site->view.format, "hostname idn-hostname ipv4 ipv6 uri url");
}

void offer_strings(Variator *variator) {
    const Site *site = variator->site;
    offer_lengths(variator);
    bool has_format = offer_format(variator);
    if (site->view.patterns.count > 0)
        offer_pattern(variator);
    offer_near_misses(variator, has_format);
    offer_mentions(variator);
    if (site->carrier->where == PATCH_PATH)
        offer_table(variator, segments, COUNT_OF(segments));
    if (names_a_host(site)) {
        offer_string(variator, "empty", VARIATION_ODD, RANK_FIRST, STRING(""));
        return;
    }
    offer_declared_edges(variator, has_format);
    if (has_format)
        return;
    offer_table(variator, texts, COUNT_OF(texts));
    if (site->view.patterns.count > 0)
        return;
    offer_verbatim(variator, "lone-surrogate", RANK_SECOND, "\"a\\ud800z\"");
    if (site->view.length.max > PAST_A_COLUMN)
        offer_string(variator, "length-256", VARIATION_ODD, RANK_THIRD,
                     string_repeat(variator->arena, STRING("é"), PAST_A_COLUMN));
}

void offer_impossible_strings(Variator *variator) {
    Arena *arena = variator->arena;
    const Site *site = variator->site;
    offer_string(variator, "malformed-id", VARIATION_ODD, RANK_FIRST, STRING("no such'id*(%é東"));
    offer_string(variator, "control-chars", VARIATION_ODD, RANK_THIRD, STRING("no-such\0id"));
    offer_string(variator, "long", VARIATION_ODD, RANK_THIRD,
                 string_repeat(arena, STRING("9"), LONG_PARAMETER));
    if (site->carrier->where != PATCH_PATH)
        offer_string(variator, "empty", VARIATION_ODD, RANK_SECOND, STRING(""));
    else if (!variator->survey->writes)
        offer_table(variator, segments, COUNT_OF(segments));
}
