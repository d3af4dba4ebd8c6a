/* The numbers worth trying: both sides of each bound, and the edges of machine types. */
#include "data/number.h"
#include "fuzz/families/vary/variator.h"

enum { STEP_TRIES = 400, HUGE_DIGITS = 400 };

static const Offer integers[] = {
    {"zero", VARIATION_PLAUSIBLE, RANK_FIRST, "0"},
    {"negative", VARIATION_PLAUSIBLE, RANK_FIRST, "-1"},
    {"int64-max", VARIATION_PLAUSIBLE, RANK_FIRST, "9223372036854775807"},
    {"large", VARIATION_ODD, RANK_FIRST, "2147483648"},
    {"int32-max", VARIATION_PLAUSIBLE, RANK_SECOND, "2147483647"},
    {"above-int64", VARIATION_ODD, RANK_SECOND, "9223372036854775808"},
    {"thousand", VARIATION_PLAUSIBLE, RANK_SECOND, "1000"},
    {"one", VARIATION_PLAUSIBLE, RANK_THIRD, "1"},
    {"above-int16", VARIATION_ODD, RANK_THIRD, "65537"},
    {"above-double", VARIATION_ODD, RANK_THIRD, "9007199254740993"},
    {"int64-min", VARIATION_ODD, RANK_THIRD, "-9223372036854775808"},
    {"int32-min", VARIATION_ODD, RANK_LAST, "-2147483648"},
    {"below-int32", VARIATION_ODD, RANK_LAST, "-2147483649"},
    {"overflow", VARIATION_ODD, RANK_LAST, "18446744073709551615"},
};

static const Offer fractions[] = {
    {"zero", VARIATION_PLAUSIBLE, RANK_FIRST, "0"},
    {"negative", VARIATION_PLAUSIBLE, RANK_FIRST, "-1"},
    {"double-max", VARIATION_ODD, RANK_FIRST, "1.7e308"},
    {"many-decimals", VARIATION_PLAUSIBLE, RANK_FIRST, "1.23456789"},
    {"above-double-max", VARIATION_ODD, RANK_SECOND, "1e999"},
    {"tiny", VARIATION_ODD, RANK_SECOND, "0.0000001"},
    {"large", VARIATION_PLAUSIBLE, RANK_SECOND, "2147483648"},
    {"thousand", VARIATION_PLAUSIBLE, RANK_THIRD, "1000"},
    {"above-int64", VARIATION_ODD, RANK_THIRD, "9223372036854775808"},
    {"double-min", VARIATION_ODD, RANK_LAST, "5e-324"},
};

/* None is small, and none wraps around to a small positive number in 32 or 64 bits. */
static const Offer impossible[] = {
    {"int64-max", VARIATION_ODD, RANK_SECOND, "9223372036854775807"},
    {"above-int64", VARIATION_ODD, RANK_FIRST, "9223372038767121486"},
    {"negative", VARIATION_ODD, RANK_SECOND, "-1912345678"},
    {"large", VARIATION_ODD, RANK_THIRD, "2147483648"},
};

bool site_is_quoted_integer(const Site *site) {
    String format = site->view.format;
    return site->view.type == SCHEMA_STRING && number_is_valid(site->base->text) &&
           (string_starts_with(format, STRING("int")) ||
            string_starts_with(format, STRING("uint")));
}

static void offer_number(Variator *variator, const char *name, VariationKind kind, CaseRank rank,
                         String number) {
    /* As text, a number with an exponent would be written out in full. */
    bool stays_text = !site_is_json(variator->site) && string_contains(number, STRING("e"));
    if (site_is_quoted_integer(variator->site) || stays_text)
        offer_string(variator, name, stays_text ? VARIATION_FORBIDDEN : kind, rank, number);
    else if (number_is_valid(number))
        offer(variator, name, kind, rank, value_number(variator->arena, number));
}

static void offer_table(Variator *variator, const Offer *rows, size_t count) {
    for (size_t i = 0; i < count; i++)
        offer_number(variator, rows[i].name, rows[i].kind, rows[i].rank, string_of(rows[i].text));
}

static String moved(Arena *arena, String number, String step, int direction) {
    return number_normalize(arena, direction > 0 ? number_add(arena, number, step)
                                                 : number_subtract(arena, number, step));
}

/* A step from the bound that is small beside the range, and that a server still sees after it has
 * rounded the number to its own type. */
static String fraction_step(Arena *arena, const SchemaView *view, String bound, int inward) {
    String step = STRING("0.01");
    if (view->minimum.number && view->maximum.number) {
        String range =
            number_subtract(arena, view->maximum.number->text, view->minimum.number->text);
        for (int i = 0; i < STEP_TRIES && number_compare(range, STRING("0")) > 0 &&
                        number_compare(step, range) >= 0;
             i++)
            step = number_multiply(arena, step, STRING("0.1"));
    }
    bool is_single = string_is(view->format, "float");
    for (int i = 0; i < STEP_TRIES; i++) {
        double from = number_to_double(bound);
        double to = number_to_double(moved(arena, bound, step, inward));
        if (is_single ? (float)from != (float)to : from != to)
            break;
        step = number_multiply(arena, step, STRING("10"));
    }
    return step;
}

/* `inward` is 1 for a minimum and -1 for a maximum. */
static void offer_bound(Variator *variator, SchemaBound bound, int inward, const char *at,
                        const char *past) {
    Arena *arena = variator->arena;
    const SchemaView *view = &variator->site->view;
    if (!bound.number)
        return;
    String limit = number_normalize(arena, bound.number->text), edge = limit, step;
    if (view->multiple_of || view->type != SCHEMA_NUMBER) {
        step = view->multiple_of ? view->multiple_of->text : STRING("1");
        edge = number_multiply(arena, number_divide_floor(arena, limit, step), step);
        if (number_compare(edge, limit) * inward < 0)
            edge = moved(arena, edge, step, inward);
    } else {
        step = fraction_step(arena, view, limit, inward);
    }
    if (bound.exclusive && number_compare(edge, limit) == 0)
        edge = moved(arena, edge, step, inward);
    offer_number(variator, at, VARIATION_NAMED, RANK_FIRST, number_normalize(arena, edge));
    offer_number(variator, past, VARIATION_FORBIDDEN, RANK_FIRST,
                 moved(arena, edge, step, -inward));
}

static void offer_multiples(Variator *variator) {
    Arena *arena = variator->arena;
    const Site *site = variator->site;
    String step = site->view.multiple_of->text;
    String off = site->view.type == SCHEMA_NUMBER ? number_multiply(arena, step, STRING("0.5"))
                                                  : STRING("1");
    offer_number(variator, "next-multiple", VARIATION_NAMED, RANK_SECOND,
                 moved(arena, site->base->text, step, 1));
    offer_number(variator, "not-a-multiple", VARIATION_FORBIDDEN, RANK_FIRST,
                 moved(arena, site->base->text, off, 1));
}

/* What passes one way of reading a number and fails the next. */
static void offer_spellings(Variator *variator) {
    Arena *arena = variator->arena;
    const Site *site = variator->site;
    String own = site->base->text;
    bool is_integer = site->view.type != SCHEMA_NUMBER;
    if (is_integer) {
        offer_number(variator, "fraction", VARIATION_FORBIDDEN, RANK_SECOND, STRING("1.5"));
        offer_verbatim(variator, "point-zero", RANK_THIRD,
                       string_concat(arena, number_truncate(arena, own), STRING(".0")).bytes);
        offer_number(variator, "huge", VARIATION_ODD, RANK_LAST,
                     string_repeat(arena, STRING("9"), HUGE_DIGITS));
    }
    bool is_protobuf = variator->survey->basis->request->protocol == PROTOCOL_GRPC;
    if (!site_is_json(site) || is_protobuf) {
        CaseRank rank = is_integer ? RANK_LAST : RANK_FIRST;
        offer_string(variator, "nan", VARIATION_FORBIDDEN, rank, STRING("NaN"));
        offer_string(variator, "infinity", VARIATION_FORBIDDEN, rank_after(rank, 1),
                     STRING("Infinity"));
        offer_string(variator, "empty", VARIATION_FORBIDDEN, RANK_SECOND, STRING(""));
        offer_string(variator, "superscript", VARIATION_FORBIDDEN, RANK_THIRD, STRING("²"));
        return;
    }
    offer_string(variator, "as-string", VARIATION_FORBIDDEN, RANK_THIRD, own);
    if (!is_integer)
        offer_verbatim(variator, "nan", RANK_SECOND, "NaN");
}

void offer_numbers(Variator *variator) {
    const SchemaView *view = &variator->site->view;
    offer_bound(variator, view->minimum, 1, "at-min", "below-min");
    offer_bound(variator, view->maximum, -1, "at-max", "above-max");
    if (view->multiple_of)
        offer_multiples(variator);
    /* An earlier step's amount is a bound that no schema states. */
    if (variator->site->is_wired) {
        String own = variator->site->base->text;
        offer_number(variator, "one-more", VARIATION_ODD, RANK_FIRST,
                     moved(variator->arena, own, STRING("1"), 1));
        offer_number(variator, "one-less", VARIATION_ODD, RANK_FIRST,
                     moved(variator->arena, own, STRING("1"), -1));
    }
    if (view->type == SCHEMA_NUMBER)
        offer_table(variator, fractions, COUNT_OF(fractions));
    else
        offer_table(variator, integers, COUNT_OF(integers));
    offer_spellings(variator);
}

void offer_impossible_numbers(Variator *variator) {
    offer_table(variator, impossible, COUNT_OF(impossible));
    if (variator->survey->writes)
        return;
    offer_number(variator, "zero", VARIATION_ODD, RANK_SECOND, STRING("0"));
    offer_string(variator, "superscript", VARIATION_FORBIDDEN, RANK_THIRD, STRING("²"));
}
