#include "fuzz/declared_values.h"

#include "base/utf8.h"
#include "data/number.h"

#define LENGTH_LIMIT 65536
#define LONG_LENGTH 10000
#define POOL_PICKS 3

typedef struct {
    Arena *arena;
    const Input *input;
    Cases cases;
} Lister;

static void add(Lister *lister, const char *strategy, CaseMode mode, CaseRank rank,
                const Value *value) {
    const char *name = lister->input->name;
    Case made = {.id = text_format(lister->arena, "%s.%s", name, strategy),
                 .mode = mode,
                 .input = name,
                 .value = value,
                 .rank = rank};
    LIST_PUSH(lister->arena, &lister->cases, made);
}

static void add_string(Lister *lister, const char *strategy, CaseMode mode, String text) {
    add(lister, strategy, mode, RANK_FIRST, value_string(lister->arena, text));
}

static void add_number(Lister *lister, const char *strategy, CaseMode mode, String number) {
    add(lister, strategy, mode, RANK_FIRST,
        value_number(lister->arena, number_normalize(lister->arena, number)));
}

/* The whole number at or inside a bound; `inward` is 1 for a minimum and -1 for a maximum. */
static String whole_bound(Arena *arena, String bound, int inward) {
    String whole = number_truncate(arena, bound);
    if (number_compare(whole, bound) * inward >= 0)
        return whole;
    return number_add(arena, whole, inward > 0 ? STRING("1") : STRING("-1"));
}

static bool survives_as_double(String integer) {
    int64_t exact = 0;
    if (!number_to_int64(integer, &exact))
        return false;
    double rounded = (double)exact;
    return rounded < 0x1p63 && (int64_t)rounded == exact;
}

static void add_bound(Lister *lister, const Value *bound, int inward, const char *at,
                      const char *past) {
    Arena *arena = lister->arena;
    bool integer = lister->input->type->kind == TYPE_INTEGER;
    if (!bound)
        return;
    String edge = integer ? whole_bound(arena, bound->text, inward) : bound->text;
    if (integer && !survives_as_double(edge))
        return;
    String step = integer ? STRING("1") : STRING("0.01");
    String beyond = inward > 0 ? number_subtract(arena, edge, step) : number_add(arena, edge, step);
    add_number(lister, at, MODE_POSITIVE, edge);
    if (number_to_double(beyond) != number_to_double(edge))
        add_number(lister, past, MODE_NEGATIVE, beyond);
}

static void add_numbers(Lister *lister) {
    const Value *min = lister->input->constraints.min, *max = lister->input->constraints.max;
    add_bound(lister, min, 1, "at-min", "below-min");
    add_bound(lister, max, -1, "at-max", "above-max");
    if ((!min || number_compare(min->text, STRING("0")) < 0) &&
        (!max || number_compare(max->text, STRING("0")) > 0))
        add_number(lister, "zero", min || max ? MODE_POSITIVE : MODE_EDGE, STRING("0"));
    if (!min && (!max || number_compare(max->text, STRING("-1")) >= 0))
        add_number(lister, "negative", MODE_EDGE, STRING("-1"));
    if (!max)
        add_number(lister, "large", MODE_EDGE, STRING("2147483648"));
    if (lister->input->type->kind == TYPE_INTEGER) {
        add_number(lister, "fraction", MODE_NEGATIVE, STRING("1.5"));
        add_number(lister, "overflow", MODE_NEGATIVE, STRING("18446744073709551615"));
    }
    add_string(lister, "wrong-type", MODE_NEGATIVE, STRING("not-a-number"));
}

static bool pattern_allows(const Regex *pattern, String text) {
    return !pattern || regex_match(pattern, text) == REGEX_MATCH;
}

static bool length_allows(const Constraints *constraints, String text) {
    int64_t length = (int64_t)utf8_length(text);
    return length >= value_as_integer(constraints->min_length, 0) &&
           length <= value_as_integer(constraints->max_length, INT64_MAX);
}

static StringList pool_of(Arena *arena, const ValueSource *source, const Domain *domain,
                          const DomainType *type) {
    StringList pool = {0};
    const char *reference = source && source->pool_ref ? source->pool_ref
                            : type                     ? type->pool
                                                       : NULL;
    const Literals *named = reference ? domain_pool(domain, reference, NO_LOCATION, NULL) : NULL;
    const Literals *lists[] = {named, source ? &source->pool : NULL};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        if (!lists[i])
            continue;
        LIST_EACH (const Literal, entry, lists[i])
            if (value_is(entry->written, VALUE_STRING) && !expression_occurs_in(entry->written))
                LIST_PUSH(arena, &pool, entry->written->text);
    }
    return pool;
}

static void add_pool(Lister *lister, const StringList *pool, const Regex *pattern) {
    size_t spread[POOL_PICKS] = {0, pool->count / 2, pool->count - 1};
    for (size_t i = 0; i < pool->count && i < POOL_PICKS; i++) {
        String text = pool->items[pool->count > POOL_PICKS ? spread[i] : i];
        bool allowed =
            pattern_allows(pattern, text) && length_allows(&lister->input->constraints, text);
        add(lister, text_format(lister->arena, "pool-%zu", i + 1),
            allowed ? MODE_POSITIVE : MODE_EDGE, RANK_SECOND, value_string(lister->arena, text));
    }
}

static void add_at_length(Lister *lister, const char *strategy, size_t length,
                          const Regex *pattern) {
    for (const char *letter = "aA01xX"; *letter; letter++) {
        String run = string_repeat(lister->arena, (String){letter, 1}, length);
        if (pattern_allows(pattern, run)) {
            add_string(lister, strategy, MODE_POSITIVE, run);
            return;
        }
    }
}

static void add_lengths(Lister *lister, const Regex *pattern) {
    int64_t min = value_as_integer(lister->input->constraints.min_length, -1);
    int64_t max = value_as_integer(lister->input->constraints.max_length, -1);
    if (min >= 1 && min <= LENGTH_LIMIT) {
        add_at_length(lister, "at-min-length", (size_t)min, pattern);
        add_string(lister, "below-min-length", MODE_NEGATIVE,
                   string_repeat(lister->arena, STRING("a"), (size_t)min - 1));
    }
    if (max >= 0 && max <= LENGTH_LIMIT) {
        add_at_length(lister, "at-max-length", (size_t)max, pattern);
        add_string(lister, "above-max-length", MODE_NEGATIVE,
                   string_repeat(lister->arena, STRING("a"), (size_t)max + 1));
    }
}

static void add_mismatch(Lister *lister, const Regex *pattern) {
    static const char *const candidates[] = {"aat fuzz!", "!@#$%", "0", "a", ""};
    for (size_t i = 0; pattern && i < COUNT_OF(candidates); i++) {
        if (regex_match(pattern, string_of(candidates[i])) == REGEX_NO_MATCH) {
            add_string(lister, "pattern-mismatch", MODE_NEGATIVE, string_of(candidates[i]));
            return;
        }
    }
}

static void add_edge_strings(Lister *lister) {
    const struct {
        const char *strategy;
        CaseRank rank;
        String text;
    } edges[] = {
        {"empty", RANK_FIRST, STRING("")},
        {"whitespace", RANK_SECOND, STRING("   ")},
        {"unicode", RANK_FIRST, STRING("Zoë à 東京 \xF0\x9F\x9A\x80")},
        {"right-to-left", RANK_LAST,
         string_concat(lister->arena, STRING("\xE2\x80"), STRING("\xAEtxt"))},
        {"control-chars", RANK_FIRST, STRING("x\0y\x1Bz")},
        {"long", RANK_FIRST, string_repeat(lister->arena, STRING("a"), LONG_LENGTH)},
        {"sql-quote", RANK_SECOND, STRING("' OR '1'='1")},
        {"markup", RANK_THIRD, STRING("<script>void 0</script>")},
        {"path-traversal", RANK_THIRD, STRING("../../etc/hostname")},
        {"format-string", RANK_THIRD, STRING("%s%d%s%n")},
        {"template", RANK_THIRD, STRING("{{6*7}}")},
    };
    for (size_t i = 0; i < COUNT_OF(edges); i++)
        add(lister, edges[i].strategy, MODE_EDGE, edges[i].rank,
            value_string(lister->arena, edges[i].text));
}

static void add_strings(Lister *lister, const ValueSource *source, const Domain *domain) {
    const DomainType *type = domain_type(domain, lister->input->type->name);
    const Regex *pattern = lister->input->constraints.pattern.regex;
    if (!pattern && type)
        pattern = type->validation.regex;
    StringList pool = pool_of(lister->arena, source, domain, type);
    add_pool(lister, &pool, pattern);
    add_lengths(lister, pattern);
    add_mismatch(lister, pattern);
    add_edge_strings(lister);
}

static void add_members(Lister *lister) {
    const NameList *members = &lister->input->type->members;
    LIST_EACH (const char *const, member, members)
        add_string(lister, text_format(lister->arena, "enum-%s", *member), MODE_POSITIVE,
                   string_of(*member));
    add_string(lister, "not-in-enum", MODE_NEGATIVE, STRING("aat-fuzz-not-a-member"));
    String first = string_of(members->items[0]), other = string_upper(lister->arena, first);
    if (string_equal(other, first))
        other = string_lower(lister->arena, first);
    if (!names_contain(members, other.bytes))
        add_string(lister, "enum-wrong-case", MODE_NEGATIVE, other);
    add_string(lister, "empty", MODE_NEGATIVE, STRING(""));
}

static int64_t days_to_next_year(Date date) {
    return date_to_days((Date){date.year + 1, date.month, date.day}) - date_to_days(date);
}

static void add_dates(Lister *lister, Instant now) {
    Date today = date_local(now);
    Date later = date_from_days(date_to_days(today) + days_to_next_year(today));
    add_string(lister, "today", MODE_POSITIVE, date_format(lister->arena, today));
    add_string(lister, "next-year", MODE_POSITIVE, date_format(lister->arena, later));
    add_string(lister, "invalid-date", MODE_NEGATIVE, STRING("2026-13-45"));
    add_string(lister, "not-a-date", MODE_NEGATIVE, STRING("not-a-date"));
    add_string(lister, "far-past", MODE_EDGE, STRING("1900-01-01"));
}

static void add_datetimes(Lister *lister, Instant now) {
    int64_t seconds = now / SECOND, day = 24 * HOUR / SECOND;
    int64_t later = seconds + day * days_to_next_year(date_from_days(seconds / day));
    add_string(lister, "now", MODE_POSITIVE, timestamp_format(lister->arena, seconds));
    add_string(lister, "next-year", MODE_POSITIVE, timestamp_format(lister->arena, later));
    add_string(lister, "invalid-datetime", MODE_NEGATIVE, STRING("2026-13-45T25:61:61Z"));
    add_string(lister, "not-a-datetime", MODE_NEGATIVE, STRING("not-a-datetime"));
    add_string(lister, "far-past", MODE_EDGE, STRING("1900-01-01T00:00:00Z"));
}

Cases declared_values(Arena *arena, const Input *input, const ValueSource *source,
                      const Domain *domain, Instant now) {
    Lister lister = {.arena = arena, .input = input};
    switch (input->type->kind) {
    case TYPE_INTEGER:
    case TYPE_FLOAT:
    case TYPE_MONEY:
        add_numbers(&lister);
        break;
    case TYPE_STRING:
    case TYPE_CUSTOM:
        add_strings(&lister, source, domain);
        break;
    case TYPE_ENUM:
        add_members(&lister);
        break;
    case TYPE_BOOLEAN:
        add(&lister, "true", MODE_POSITIVE, RANK_FIRST, value_boolean(true));
        add(&lister, "false", MODE_POSITIVE, RANK_FIRST, value_boolean(false));
        add_string(&lister, "wrong-type", MODE_NEGATIVE, STRING("not-a-boolean"));
        break;
    case TYPE_DATE:
        add_dates(&lister, now);
        break;
    case TYPE_DATETIME:
        add_datetimes(&lister, now);
        break;
    case TYPE_ARRAY:
        add(&lister, "empty-list", MODE_EDGE, RANK_FIRST, value_array(arena));
        break;
    }
    return lister.cases;
}
