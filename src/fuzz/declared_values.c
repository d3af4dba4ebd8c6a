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
} Maker;

static void add(Maker *maker, const char *strategy, CaseMode mode, CaseRank rank,
                const Value *value) {
    const char *name = maker->input->name;
    Case made = {.id = text_format(maker->arena, "%s.%s", name, strategy),
                 .mode = mode,
                 .input = name,
                 .value = value,
                 .rank = rank};
    LIST_PUSH(maker->arena, &maker->cases, made);
}

static void add_string(Maker *maker, const char *strategy, CaseMode mode, String text) {
    add(maker, strategy, mode, RANK_FIRST, value_string(maker->arena, text));
}

static void add_number(Maker *maker, const char *strategy, CaseMode mode, String number) {
    add(maker, strategy, mode, RANK_FIRST,
        value_number(maker->arena, number_normalize(maker->arena, number)));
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

static void add_bound(Maker *maker, const Value *bound, int inward, const char *at,
                      const char *past) {
    Arena *arena = maker->arena;
    bool integer = maker->input->type->kind == TYPE_INTEGER;
    if (!bound)
        return;
    String edge = integer ? whole_bound(arena, bound->text, inward) : bound->text;
    if (integer && !survives_as_double(edge))
        return;
    String step = integer ? STRING("1") : STRING("0.01");
    String beyond = inward > 0 ? number_subtract(arena, edge, step) : number_add(arena, edge, step);
    add_number(maker, at, MODE_POSITIVE, edge);
    if (number_to_double(beyond) != number_to_double(edge))
        add_number(maker, past, MODE_NEGATIVE, beyond);
}

static void add_numbers(Maker *maker) {
    const Value *min = maker->input->constraints.min, *max = maker->input->constraints.max;
    add_bound(maker, min, 1, "at-min", "below-min");
    add_bound(maker, max, -1, "at-max", "above-max");
    if ((!min || number_compare(min->text, STRING("0")) < 0) &&
        (!max || number_compare(max->text, STRING("0")) > 0))
        add_number(maker, "zero", min || max ? MODE_POSITIVE : MODE_EDGE, STRING("0"));
    if (!min && (!max || number_compare(max->text, STRING("-1")) >= 0))
        add_number(maker, "negative", MODE_EDGE, STRING("-1"));
    if (!max)
        add_number(maker, "large", MODE_EDGE, STRING("2147483648"));
    if (maker->input->type->kind == TYPE_INTEGER) {
        add_number(maker, "fraction", MODE_NEGATIVE, STRING("1.5"));
        add_number(maker, "overflow", MODE_NEGATIVE, STRING("18446744073709551615"));
    }
    add_string(maker, "wrong-type", MODE_NEGATIVE, STRING("not-a-number"));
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

static void add_pool(Maker *maker, const StringList *pool, const Regex *pattern) {
    size_t spread[POOL_PICKS] = {0, pool->count / 2, pool->count - 1};
    for (size_t i = 0; i < pool->count && i < POOL_PICKS; i++) {
        String text = pool->items[pool->count > POOL_PICKS ? spread[i] : i];
        bool allowed =
            pattern_allows(pattern, text) && length_allows(&maker->input->constraints, text);
        add(maker, text_format(maker->arena, "pool-%zu", i + 1),
            allowed ? MODE_POSITIVE : MODE_EDGE, RANK_SECOND, value_string(maker->arena, text));
    }
}

static void add_at_length(Maker *maker, const char *strategy, size_t length, const Regex *pattern) {
    for (const char *letter = "aA01xX"; *letter; letter++) {
        String run = string_repeat(maker->arena, (String){letter, 1}, length);
        if (pattern_allows(pattern, run)) {
            add_string(maker, strategy, MODE_POSITIVE, run);
            return;
        }
    }
}

static void add_lengths(Maker *maker, const Regex *pattern) {
    int64_t min = value_as_integer(maker->input->constraints.min_length, -1);
    int64_t max = value_as_integer(maker->input->constraints.max_length, -1);
    if (min >= 1 && min <= LENGTH_LIMIT) {
        add_at_length(maker, "at-min-length", (size_t)min, pattern);
        add_string(maker, "below-min-length", MODE_NEGATIVE,
                   string_repeat(maker->arena, STRING("a"), (size_t)min - 1));
    }
    if (max >= 0 && max <= LENGTH_LIMIT) {
        add_at_length(maker, "at-max-length", (size_t)max, pattern);
        add_string(maker, "above-max-length", MODE_NEGATIVE,
                   string_repeat(maker->arena, STRING("a"), (size_t)max + 1));
    }
}

static void add_mismatch(Maker *maker, const Regex *pattern) {
    static const char *const candidates[] = {"aat fuzz!", "!@#$%", "0", "a", ""};
    for (size_t i = 0; pattern && i < COUNT_OF(candidates); i++) {
        if (regex_match(pattern, string_of(candidates[i])) == REGEX_NO_MATCH) {
            add_string(maker, "pattern-mismatch", MODE_NEGATIVE, string_of(candidates[i]));
            return;
        }
    }
}

static void add_edge_strings(Maker *maker) {
    const struct {
        const char *strategy;
        CaseRank rank;
        String text;
    } edges[] = {
        {"empty", RANK_FIRST, STRING("")},
        {"whitespace", RANK_SECOND, STRING("   ")},
        {"unicode", RANK_FIRST, STRING("Zoë à 東京 \xF0\x9F\x9A\x80")},
        {"right-to-left", RANK_LAST,
         string_concat(maker->arena, STRING("\xE2\x80"), STRING("\xAEtxt"))},
        {"control-chars", RANK_FIRST, STRING("x\0y\x1Bz")},
        {"long", RANK_FIRST, string_repeat(maker->arena, STRING("a"), LONG_LENGTH)},
        {"sql-quote", RANK_SECOND, STRING("' OR '1'='1")},
        {"markup", RANK_THIRD, STRING("<script>void 0</script>")},
        {"path-traversal", RANK_THIRD, STRING("../../etc/hostname")},
        {"format-string", RANK_THIRD, STRING("%s%d%s%n")},
        {"template", RANK_THIRD, STRING("{{6*7}}")},
    };
    for (size_t i = 0; i < COUNT_OF(edges); i++)
        add(maker, edges[i].strategy, MODE_EDGE, edges[i].rank,
            value_string(maker->arena, edges[i].text));
}

static void add_strings(Maker *maker, const ValueSource *source, const Domain *domain) {
    const DomainType *type = domain_type(domain, maker->input->type->name);
    const Regex *pattern = maker->input->constraints.pattern.regex;
    if (!pattern && type)
        pattern = type->validation.regex;
    StringList pool = pool_of(maker->arena, source, domain, type);
    add_pool(maker, &pool, pattern);
    add_lengths(maker, pattern);
    add_mismatch(maker, pattern);
    add_edge_strings(maker);
}

static void add_members(Maker *maker) {
    const NameList *members = &maker->input->type->members;
    LIST_EACH (const char *const, member, members)
        add_string(maker, text_format(maker->arena, "enum-%s", *member), MODE_POSITIVE,
                   string_of(*member));
    add_string(maker, "not-in-enum", MODE_NEGATIVE, STRING("aat-fuzz-not-a-member"));
    String first = string_of(members->items[0]), other = string_upper(maker->arena, first);
    if (string_equal(other, first))
        other = string_lower(maker->arena, first);
    if (!names_contain(members, other.bytes))
        add_string(maker, "enum-wrong-case", MODE_NEGATIVE, other);
    add_string(maker, "empty", MODE_NEGATIVE, STRING(""));
}

static int64_t days_to_next_year(Date date) {
    return date_to_days((Date){date.year + 1, date.month, date.day}) - date_to_days(date);
}

static void add_dates(Maker *maker, Instant now) {
    Date today = date_local(now);
    Date later = date_from_days(date_to_days(today) + days_to_next_year(today));
    add_string(maker, "today", MODE_POSITIVE, date_format(maker->arena, today));
    add_string(maker, "next-year", MODE_POSITIVE, date_format(maker->arena, later));
    add_string(maker, "invalid-date", MODE_NEGATIVE, STRING("2026-13-45"));
    add_string(maker, "not-a-date", MODE_NEGATIVE, STRING("not-a-date"));
    add_string(maker, "far-past", MODE_EDGE, STRING("1900-01-01"));
}

static void add_datetimes(Maker *maker, Instant now) {
    int64_t seconds = now / SECOND, day = 24 * HOUR / SECOND;
    int64_t later = seconds + day * days_to_next_year(date_from_days(seconds / day));
    add_string(maker, "now", MODE_POSITIVE, timestamp_format(maker->arena, seconds));
    add_string(maker, "next-year", MODE_POSITIVE, timestamp_format(maker->arena, later));
    add_string(maker, "invalid-datetime", MODE_NEGATIVE, STRING("2026-13-45T25:61:61Z"));
    add_string(maker, "not-a-datetime", MODE_NEGATIVE, STRING("not-a-datetime"));
    add_string(maker, "far-past", MODE_EDGE, STRING("1900-01-01T00:00:00Z"));
}

Cases declared_values(Arena *arena, const Input *input, const ValueSource *source,
                      const Domain *domain, Instant now) {
    Maker maker = {.arena = arena, .input = input};
    switch (input->type->kind) {
    case TYPE_INTEGER:
    case TYPE_FLOAT:
    case TYPE_MONEY:
        add_numbers(&maker);
        break;
    case TYPE_STRING:
    case TYPE_CUSTOM:
        add_strings(&maker, source, domain);
        break;
    case TYPE_ENUM:
        add_members(&maker);
        break;
    case TYPE_BOOLEAN:
        add(&maker, "true", MODE_POSITIVE, RANK_FIRST, value_boolean(true));
        add(&maker, "false", MODE_POSITIVE, RANK_FIRST, value_boolean(false));
        add_string(&maker, "wrong-type", MODE_NEGATIVE, STRING("not-a-boolean"));
        break;
    case TYPE_DATE:
        add_dates(&maker, now);
        break;
    case TYPE_DATETIME:
        add_datetimes(&maker, now);
        break;
    case TYPE_ARRAY:
        add(&maker, "empty-list", MODE_EDGE, RANK_FIRST, value_array(arena));
        break;
    }
    return maker.cases;
}
