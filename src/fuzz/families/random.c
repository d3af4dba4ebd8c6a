/* The random family: several fields at once, each with a value drawn from its schema, from the
 * happy path's responses, or from those that the fields family tries alone. */
#include "fuzz/families/vary/invent.h"
#include "fuzz/families/vary/variations.h"

enum { RANDOM_CASES = 100, MOST_FIELDS = 6, TRIES = 12, FORBIDDEN_ONE_IN = 6 };

typedef struct {
    const Site *site;
    Variations allowed, forbidden;
    const Value *seen;
} Choice;

struct RandomSpace {
    const Survey *survey;
    LIST(Choice) choices;
    Edit sure; /* one that is known to make a case */
};

static bool makes_a_case(Arena *arena, const Survey *survey, Edit edit) {
    Case made = {0};
    return edits_make_case(arena, survey, &(Edits){&edit, 1, 1}, &made);
}

static bool is_drawn(const Site *site) {
    return !site->is_wired && !site->view.read_only;
}

const RandomSpace *family_random_prepare(Arena *arena, const Basis *basis) {
    RandomSpace *space = ARENA_NEW(arena, RandomSpace);
    const Survey *survey = space->survey = survey_create(arena, basis);
    LIST_EACH (Site *const, site, &survey->sites) {
        if (!is_drawn(*site))
            continue;
        Choice choice = {*site, .seen = survey_seen(arena, survey, *site)};
        Variations all = site_variations(arena, survey, *site);
        LIST_EACH (const Variation, variation, &all) {
            Variations *list =
                variation->kind == VARIATION_FORBIDDEN ? &choice.forbidden : &choice.allowed;
            if (variation->edit.verbatim)
                continue;
            LIST_PUSH(arena, list, *variation);
            if (!space->sure.site && makes_a_case(arena, survey, variation->edit))
                space->sure = variation->edit;
        }
        if (choice.allowed.count + choice.forbidden.count > 0)
            LIST_PUSH(arena, &space->choices, choice);
    }
    return space->sure.site ? space : NULL;
}

static Edit pick(const Variations *variations, Random *random) {
    return variations->items[random_below(random, variations->count)].edit;
}

/* Every size of number is as likely as any other. */
static const Value *any_number(Arena *arena, const Site *site, Random *random) {
    uint64_t bits = 1 + random_below(random, random_below(random, 2) ? 12 : 62);
    int64_t whole = (int64_t)random_below(random, UINT64_C(1) << bits);
    if (random_below(random, 8) == 0)
        whole = -whole;
    if (site->view.type == SCHEMA_INTEGER)
        return value_integer(arena, whole);
    return value_double(arena, (double)whole / 1000);
}

static const Value *any_text(Arena *arena, Random *random) {
    static const char *const pieces[] = {"a",  "Z", "7", "word", " ", "-", "_",  ",",  ":", "/",
                                         "\\", "'", "%", "(",    "[", "{", "\"", "\n", "é", "東",
                                         "🚀",  "*", "+", "=",    "&", "<", "0",  "|",  "#", "ß"};
    Buffer text = {.arena = arena};
    for (uint64_t count = 2 + random_below(random, 12); count > 0; count--)
        buffer_add_text(&text, pieces[random_below(random, COUNT_OF(pieces))]);
    return value_string(arena, buffer_string(&text));
}

/* NULL if this draw gave nothing that is allowed. */
static const Value *fresh_value(Arena *arena, const Survey *survey, const Site *site,
                                Random *random) {
    const SchemaView *view = &site->view;
    const Value *value = NULL;
    bool is_open = !view->enumeration && (!site->field->schema || random_below(random, 2) == 0);
    if (site->holds_wired || site_is_guarded(survey, site))
        return NULL;
    if (is_open && (view->type == SCHEMA_INTEGER || view->type == SCHEMA_NUMBER))
        value = any_number(arena, site, random);
    else if (is_open && view->type == SCHEMA_STRING && view->format.length == 0 &&
             site->carrier->where != PATCH_PATH)
        value = any_text(arena, random);
    if (value && site_allows(arena, site, value))
        return value;
    if (!site->field->schema)
        return NULL;
    SampleOptions options = invent_options(arena, survey, site);
    options.size = SAMPLE_RANDOM;
    options.random = random;
    return invent_value(arena, survey, site, &options);
}

static bool draw_allowed(Arena *arena, const Survey *survey, const Choice *choice, Random *random,
                         Edit *edit) {
    uint64_t way = random_below(random, 10);
    *edit = (Edit){choice->site};
    if (way < 2 && value_count(choice->seen) > 0) {
        edit->value = value_at(choice->seen, random_below(random, choice->seen->count));
        if (site_allows(arena, choice->site, edit->value))
            return true;
    }
    edit->value = way < 7 ? fresh_value(arena, survey, choice->site, random) : NULL;
    if (edit->value)
        return true;
    if (choice->allowed.count > 0)
        *edit = pick(&choice->allowed, random);
    return choice->allowed.count > 0;
}

static Edits draw_edits(Arena *arena, const RandomSpace *space, Random *random) {
    Edits edits = {0};
    size_t wanted = 2 + random_below(random, MOST_FIELDS - 1);
    /* A second forbidden value would only be hidden by the first. */
    bool may_forbid = random_below(random, FORBIDDEN_ONE_IN) == 0;
    for (size_t try = 0; try < wanted * 3 && edits.count < wanted; try++) {
        const Choice *choice = &space->choices.items[random_below(random, space->choices.count)];
        bool fits = true;
        LIST_EACH (const Edit, earlier, &edits)
            fits = fits && sites_are_compatible(earlier->site, choice->site);
        Edit edit;
        if (!fits)
            continue;
        if (may_forbid && choice->forbidden.count > 0) {
            edit = pick(&choice->forbidden, random);
            may_forbid = false;
        } else if (!draw_allowed(arena, space->survey, choice, random, &edit)) {
            continue;
        }
        LIST_PUSH(arena, &edits, edit);
    }
    return edits;
}

Case family_random_case(Arena *arena, const RandomSpace *space, uint64_t index) {
    Random random = random_derive(space->survey->basis->seed, STRING("random"), index);
    Case made = {.id = text_format(arena, "random.%llu", (unsigned long long)index),
                 .mode = MODE_EDGE,
                 .family = FAMILY_RANDOM,
                 .rank = RANK_LAST};
    for (int try = 0; try < TRIES; try++) {
        Edits edits = draw_edits(arena, space, &random);
        if (edits_make_case(arena, space->survey, &edits, &made))
            return made;
    }
    Edit sure = space->sure;
    edits_make_case(arena, space->survey, &(Edits){&sure, 1, 1}, &made);
    return made;
}

void family_random(const Basis *basis, Yield *yield) {
    yield->used_seed = true;
    if (basis->takes_endless) {
        const Survey *survey = yield_survey(yield, basis);
        LIST_EACH (Site *const, site, &survey->sites)
            yield->has_endless |= is_drawn(*site) && !(*site)->holds_skipped;
        return;
    }
    const RandomSpace *space = family_random_prepare(yield->arena, basis);
    if (!space)
        return;
    for (uint64_t index = 1; index <= RANDOM_CASES; index++) {
        Case drawn = family_random_case(yield->arena, space, index);
        LIST_PUSH(yield->arena, &yield->cases, drawn);
    }
    /* A run under a budget goes further, and its cases can be named too. */
    LIST_EACH (const char *const, id, &basis->named) {
        String family, number;
        uint64_t index = 0;
        if (!string_cut(string_of(*id), '.', &family, &number) || !string_is(family, "random") ||
            !string_to_uint64(number, &index) || index <= RANDOM_CASES)
            continue;
        Case drawn = family_random_case(yield->arena, space, index);
        LIST_PUSH(yield->arena, &yield->cases, drawn);
    }
}
