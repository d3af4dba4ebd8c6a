#include "fuzz/families/vary/related.h"

#include "base/clock.h"
#include "data/number.h"
#include "fuzz/families/vary/edit.h"
#include "fuzz/families/vary/invent.h"
#include "fuzz/families/vary/meaning.h"

enum { PAIR_LIMIT = 12, DATE_LENGTH = 10, DAY_SECONDS = 24 * 60 * 60 };

typedef struct {
    Arena *arena;
    const Survey *survey;
    Yield *yield;
    Map *ids;
    size_t pairs;
} Relator;

static bool is_scalar(const Site *site) {
    return site->kind != SITE_BRANCH && !site->holds_skipped && value_has_text(site->base);
}

static bool is_date(const Site *site) {
    Date date;
    return date_parse(string_slice(value_as_string(site->base), 0, DATE_LENGTH), &date);
}

static bool names_are_ends(Arena *arena, String low, String high) {
    return words_are_range_ends(words_of(arena, low), words_of(arena, high));
}

static void add(Relator *relator, const char *name, CaseRank rank, Edit first, Edit second) {
    Arena *arena = relator->yield->arena;
    Edit both[] = {first, second};
    Case made = {.mode = MODE_EDGE, .family = FAMILY_PAIRS, .rank = rank};
    if (edits_make_case(arena, relator->survey, &(Edits){both, 2, 2}, &made))
        yield_add(relator->yield, relator->ids,
                  text_format(arena, "pairs.%s.%s.%s", first.site->label,
                              string_printable(arena, second.site->name), name),
                  made);
}

/* The same time of day, on another day. */
static const Value *on_day(Arena *arena, const Value *moment, String day) {
    return value_string(
        arena, string_concat(arena, day, string_slice(moment->text, DATE_LENGTH, NOT_FOUND)));
}

/* A value that comes after `value`, for two fields whose ordinary values are the same. */
static const Value *later_than(Arena *arena, const Site *site, const Value *value) {
    Date date;
    if (value->kind == VALUE_NUMBER) {
        String step = site->view.multiple_of ? site->view.multiple_of->text : STRING("1");
        return value_number(arena, number_add(arena, value->text, step));
    }
    if (!date_parse(string_slice(value->text, 0, DATE_LENGTH), &date))
        return value;
    return on_day(arena, value, date_format(arena, date_from_days(date_to_days(date) + 1)));
}

/* One end alone is seldom accepted on an awkward day, because it would pass the other end. */
static void add_periods(Relator *relator, const Site *low, const Site *high) {
    Arena *arena = relator->arena;
    int year = date_from_days(relator->survey->basis->now / DAY_SECONDS).year + 1;
    int leap = leap_year_from(year);
    const struct {
        const char *name;
        Date start, end;
    } periods[] = {
        {"far-apart", {1, 1, 1}, {9999, 12, 31}},
        {"over-new-year", {year, 12, 31}, {year + 1, 1, 1}},
        {"from-leap-day", {leap, 2, 29}, {leap, 3, 1}},
        {"last-days", {9999, 12, 30}, {9999, 12, 31}},
        {"long-ago", {1969, 12, 30}, {1969, 12, 31}},
    };
    for (size_t i = 0; i < COUNT_OF(periods); i++)
        add(relator, periods[i].name, RANK_SECOND,
            (Edit){low, on_day(arena, low->base, date_format(arena, periods[i].start))},
            (Edit){high, on_day(arena, high->base, date_format(arena, periods[i].end))});
}

static void add_range(Relator *relator, const Site *low, const Site *high) {
    Arena *arena = relator->arena;
    const Value *start = low->base, *end = high->base;
    if (value_equal(start, end))
        end = later_than(arena, high, start);
    add(relator, "equal", RANK_FIRST, (Edit){low, start}, (Edit){high, start});
    add(relator, "swapped", RANK_FIRST, (Edit){low, end}, (Edit){high, start});
    if (!low->is_sent || !high->is_sent)
        add(relator, "in-order", RANK_FIRST, (Edit){low, start}, (Edit){high, end});
    if (is_date(low) && is_date(high))
        add_periods(relator, low, high);
}

static void add_copy(Relator *relator, const Site *source, const Site *site) {
    Arena *arena = relator->yield->arena;
    Edit edit = {site, .source = source};
    Case made = {.mode = MODE_EDGE, .family = FAMILY_PAIRS};
    if (edits_make_case(arena, relator->survey, &(Edits){&edit, 1, 1}, &made))
        yield_add(relator->yield, relator->ids,
                  text_format(arena, "pairs.%s.same-as-%s", site->label,
                              string_printable(arena, source->name)),
                  made);
}

/* Whether the field could name the resource that the path names: `parentId`, or `targetFolderId`
 * under /folders. An ID of another kind of resource might be that of older data. */
static bool may_name_own_resource(Relator *relator, const Site *site) {
    bool relates = false;
    for (String rest = string_of(words_of(relator->arena, site->name)), word;
         string_next_piece(&rest, ' ', &word);) {
        if (word_means_relation(word))
            relates = true;
        else if (!string_is(word, "id") &&
                 !string_contains_fold(relator->survey->basis->request->target, word))
            return false;
    }
    return relates;
}

static void add_self_references(Relator *relator) {
    const Site *own = NULL;
    LIST_EACH (Site *const, site, &relator->survey->sites)
        if ((*site)->carrier->where == PATCH_PATH && (*site)->is_wired && is_scalar(*site) &&
            (!own || (*site)->carrier->segment > own->carrier->segment))
            own = *site;
    LIST_EACH (Site *const, site, &relator->survey->sites)
        if (own && (*site)->carrier->where != PATCH_PATH && is_scalar(*site) &&
            ((*site)->is_reference || string_is((*site)->name, "parent")) &&
            may_name_own_resource(relator, *site) && relator->pairs++ < PAIR_LIMIT)
            add_copy(relator, own, *site);
}

static bool are_siblings(const Site *a, const Site *b) {
    return a != b && a->parent == b->parent && a->carrier->where == b->carrier->where &&
           is_scalar(a) && is_scalar(b) && a->base->kind == b->base->kind;
}

static void relate(Relator *relator, const Site *a, const Site *b, bool a_is_first) {
    Arena *arena = relator->arena;
    bool are_dates = a_is_first && is_date(a) && is_date(b) && !a->view.read_only &&
                     !b->view.read_only && !names_are_ends(arena, b->name, a->name);
    if (!(are_dates || names_are_ends(arena, a->name, b->name)) || relator->pairs++ >= PAIR_LIMIT)
        return;
    if (!a->is_reference && !b->is_reference && !a->is_wired && !b->is_wired)
        add_range(relator, a, b);
    else if (a->is_sent)
        add_copy(relator, a, b);
    else if (b->is_sent)
        add_copy(relator, b, a);
}

void related_cases(Arena *arena, const Survey *survey, Yield *yield, Map *ids) {
    Relator relator = {arena, survey, yield, ids};
    const Sites *sites = &survey->sites;
    add_self_references(&relator);
    for (size_t i = 0; i < sites->count; i++)
        for (size_t j = 0; j < sites->count && relator.pairs < PAIR_LIMIT; j++)
            if (are_siblings(sites->items[i], sites->items[j]))
                relate(&relator, sites->items[i], sites->items[j], i < j);
}
