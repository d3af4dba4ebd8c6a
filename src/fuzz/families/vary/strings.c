/* The strings worth trying: both sides of each length, the pattern, and text that code mishandles.
 * Several troublesome characters share one string, since narrowing finds the one that matters. */
#include "base/utf8.h"
#include "fuzz/declared_values.h"
#include "fuzz/families/vary/invent.h"
#include "fuzz/families/vary/maker.h"
#include "fuzz/families/vary/meaning.h"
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
    {"one-letter", VARIATION_PLAUSIBLE, RANK_SECOND, "a"},
    /* They change length with their case or normal form, or are digits that no parser reads. */
    {"odd-letters", VARIATION_ODD, RANK_THIRD, "İßǅﬃe\xCC\x81\xE2\x80\x8B²\xEF\xBF\xBF"},
    {"words", VARIATION_ODD, RANK_THIRD, " two  Words, and-more. "},
    {"digits", VARIATION_ODD, RANK_THIRD, "12345"},
    {"keyword", VARIATION_ODD, RANK_LAST, "null"},
    {"object-key", VARIATION_ODD, RANK_LAST, "__proto__"},
};

/* They may lead to another route, so a write never gets them. */
static const Offer segments[] = {
    {"slash", VARIATION_FORBIDDEN, RANK_THIRD, "a/b"},
    {"dot", VARIATION_FORBIDDEN, RANK_LAST, "."},
    {"dot-dot", VARIATION_FORBIDDEN, RANK_LAST, ".."},
    {"empty", VARIATION_FORBIDDEN, RANK_LAST, ""},
};

static void offer_table(Maker *maker, const Offer *rows, size_t count, unsigned demotion) {
    for (size_t i = 0; i < count; i++)
        offer_string(maker, rows[i].name, rows[i].kind, rank_after(rows[i].rank, demotion),
                     string_of(rows[i].text));
}

static String first_characters(String text, size_t count) {
    size_t end = 0;
    for (; count > 0 && end < text.length; count--)
        utf8_next(text, &end);
    return string_slice(text, 0, end);
}

static bool is_in_body(const Site *site) {
    PatchPlace where = site->carrier->where;
    return where == PATCH_BODY || where == PATCH_FORM || where == PATCH_RAW;
}

/* The very strings that an input of the graph gets, so that a field which is one gets them once. */
static void offer_declared_edges(Maker *maker, unsigned demotion) {
    const Site *site = maker->site;
    Input input = {"", .type = &(DataType){TYPE_STRING, "string"}};
    Cases edges = declared_values(maker->arena, &input, NULL, NULL, 0);
    LIST_EACH (const Case, edge, &edges) {
        String text = edge->value->text;
        if (text.length > LONG_PARAMETER && !is_in_body(site))
            text.length = LONG_PARAMETER;
        if (text.length < LONG_PARAMETER && !site->input)
            text = first_characters(text, site->view.length.max);
        offer_string(maker, edge->id + 1, text.length ? VARIATION_ODD : VARIATION_PLAUSIBLE,
                     rank_after(edge->rank, text.length ? demotion : 0), text);
    }
}

static void offer_length(Maker *maker, const char *name, VariationKind kind, size_t length) {
    const Site *site = maker->site;
    SampleOptions options = invent_options(maker->arena, maker->survey, site);
    bool is_shaped = site->view.patterns.count > 0 || site->view.format.length > 0;
    const Value *value = is_shaped && site->schema
                             ? schema_sample_of_size(maker->arena, site->schema, &options, length)
                             : NULL;
    if (!value_is(value, VALUE_STRING))
        value = value_string(maker->arena, string_repeat(maker->arena, STRING("a"), length));
    /* A well-formed code need not be one that the API knows. */
    if (kind == VARIATION_NAMED && (is_shaped || length == site->view.length.min))
        kind = VARIATION_PLAUSIBLE;
    offer(maker, name, kind, RANK_FIRST, value);
}

static void offer_lengths(Maker *maker) {
    SchemaRange length = maker->site->view.length;
    if (length.min > 0 && length.min <= LENGTH_LIMIT) {
        offer_length(maker, "at-min-length", VARIATION_NAMED, length.min);
        offer_length(maker, "below-min-length", VARIATION_FORBIDDEN, length.min - 1);
    }
    if (length.max > LENGTH_LIMIT)
        return;
    offer_length(maker, "at-max-length", VARIATION_NAMED, length.max);
    offer_length(maker, "above-max-length", VARIATION_FORBIDDEN, length.max + 1);
    if (maker->site->view.patterns.count == 0)
        offer_string(maker, "at-max-length-wide", VARIATION_ODD, RANK_SECOND,
                     string_repeat(maker->arena, STRING("東"), length.max));
}

static void offer_pattern(Maker *maker) {
    Arena *arena = maker->arena;
    const SchemaView *view = &maker->site->view;
    SampleOptions options = invent_options(arena, maker->survey, maker->site);
    static const struct {
        const char *name;
        size_t length;
    } sizes[PATTERN_SAMPLES] = {
        {"pattern", 10}, {"pattern-shortest", 0}, {"pattern-longest", LONG_PATTERN_SAMPLE}};
    for (size_t i = 0; i < PATTERN_SAMPLES; i++) {
        String text;
        if (pattern_sample(arena, &view->patterns.items[0], view->length, sizes[i].length,
                           options.random, &text))
            offer_string(maker, sizes[i].name, i == 0 ? VARIATION_PLAUSIBLE : VARIATION_ODD,
                         i == 0 ? RANK_FIRST : RANK_SECOND, text);
    }
    offer_string(maker, "pattern-mismatch", VARIATION_ODD, RANK_FIRST, STRING("aat fuzz!"));
}

static String with_digits(Arena *arena, String text, const char *digit) {
    Buffer out = {.arena = arena};
    for (size_t i = 0; i < text.length; i++)
        buffer_add(&out,
                   ascii_is_digit(text.bytes[i]) ? string_of(digit) : string_slice(text, i, i + 1));
    return buffer_string(&out);
}

/* Text of a form that nobody declared, such as 09:30 or 4x6, still has the form of the value that
 * was accepted. These keep it, or nearly. */
static void offer_near_misses(Maker *maker, bool has_known_format) {
    Arena *arena = maker->arena;
    const Site *site = maker->site;
    String own = site->base->text;
    bool is_shaped = site->view.patterns.count > 0;
    bool is_real = site->is_sent || site->view.examples || site->view.default_value;
    if (own.length == 0 || has_known_format || !(is_shaped || is_real) ||
        name_is_secret(arena, site->name) || !sample_is_harmless(site->base))
        return;
    CaseRank rank = is_shaped ? RANK_FIRST : RANK_SECOND;
    if (!string_equal(with_digits(arena, own, ""), own)) {
        offer_string(maker, "all-zeros", VARIATION_ODD, rank, with_digits(arena, own, "0"));
        offer_string(maker, "all-nines", VARIATION_ODD, rank, with_digits(arena, own, "9"));
        offer_string(maker, "other-digits", VARIATION_ODD, RANK_LAST, with_digits(arena, own, "٣"));
    }
    String upper = string_upper(arena, own);
    offer_string(maker, "other-case", VARIATION_ODD, RANK_THIRD,
                 string_equal(own, upper) ? string_lower(arena, own) : upper);
    offer_string(maker, "cut-short", VARIATION_ODD, RANK_THIRD, utf8_truncate(own, own.length / 2));
    /* In several languages `$` also matches before a final line break. */
    if (is_shaped)
        offer_string(maker, "final-newline", VARIATION_FORBIDDEN, RANK_SECOND,
                     string_concat(arena, own, STRING("\n")));
}

/* Specs often list a field's values only in its description, in quotes. */
static void offer_mentions(Maker *maker) {
    const Site *site = maker->site;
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
        offer_string(maker, text_format(maker->arena, "mentioned-%zu", ++count),
                     VARIATION_PLAUSIBLE, RANK_SECOND, word);
        at = end;
    }
}

/* To a resolver, a bare word or number is a host of the server's own network. */
static bool names_a_host(const Site *site) {
    return word_is_one_of(site->view.format, "hostname idn-hostname ipv4 ipv6 uri url");
}

void offer_strings(Maker *maker) {
    const Site *site = maker->site;
    offer_lengths(maker);
    bool has_format = offer_format(maker);
    if (site->view.patterns.count > 0)
        offer_pattern(maker);
    offer_near_misses(maker, has_format);
    offer_mentions(maker);
    if (site->carrier->where == PATCH_PATH)
        offer_table(maker, segments, COUNT_OF(segments), 0);
    if (names_a_host(site)) {
        offer_string(maker, "empty", VARIATION_ODD, RANK_FIRST, STRING(""));
        return;
    }
    /* A check of the format stops nearly all of these. */
    unsigned demotion = has_format ? 2 : 0;
    offer_declared_edges(maker, demotion);
    offer_table(maker, texts, COUNT_OF(texts), demotion);
    if (has_format || site->view.patterns.count > 0)
        return;
    offer_verbatim(maker, "lone-surrogate", RANK_SECOND, "\"a\\ud800z\"");
    if (site->view.length.max > PAST_A_COLUMN)
        offer_string(maker, "length-256", VARIATION_ODD, RANK_THIRD,
                     string_repeat(maker->arena, STRING("é"), PAST_A_COLUMN));
}

void offer_impossible_strings(Maker *maker) {
    Arena *arena = maker->arena;
    const Site *site = maker->site;
    offer_string(maker, "malformed-id", VARIATION_ODD, RANK_FIRST, STRING("no such'id*(%é東"));
    offer_string(maker, "control-chars", VARIATION_ODD, RANK_THIRD, STRING("no-such\0id"));
    offer_string(maker, "long", VARIATION_ODD, RANK_THIRD,
                 string_repeat(arena, STRING("9"), LONG_PARAMETER));
    if (site->carrier->where != PATCH_PATH)
        offer_string(maker, "empty", VARIATION_ODD, RANK_SECOND, STRING(""));
    else if (!maker->survey->writes)
        offer_table(maker, segments, COUNT_OF(segments), 0);
}
