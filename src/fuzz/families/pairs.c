/* The pairs family: requests that each hold several unusual but allowed values, chosen so that any
 * two values meet in one of them.
 *
 * One value that the API refuses hides all the others in its request, and no answer is known when
 * the cases are made. So the pairs are covered in rounds, each of which admits more doubtful values
 * than the one before. A last round repeats the likeliest with two doubtful values a request. */
#include "data/json.h"
#include "fuzz/families/vary/related.h"
#include "fuzz/families/vary/variations.h"

enum { FIELD_LIMIT = 64, NAMED_PER_FIELD = 8, DOUBTFUL_PER_FIELD = 4, VALUE_SIZE_LIMIT = 512 };

typedef enum {
    DOUBT_NONE,  /* the schema names the value */
    DOUBT_SOME,  /* it has the right form */
    DOUBT_GREAT, /* it is a made-up word, and the field may want a name or code that exists */
} Doubt;

typedef struct {
    size_t field;
    Edit edit;
    Doubt doubt;
    bool is_minor; /* doubtful, and not the first such of its field */
} Level;

typedef struct {
    Doubt doubt; /* the greater of a pair's two */
    size_t row_limit;
    CaseRank rank;
    size_t likely_rows; /* the rest are one rank behind */
    bool is_repeat;
} Round;

static const Round rounds[] = {
    {DOUBT_NONE, 72, RANK_FIRST, 12},
    {DOUBT_SOME, 64, RANK_FIRST, 10},
    {DOUBT_GREAT, 32, RANK_FIRST, 2},
    {DOUBT_GREAT, 40, RANK_SECOND, 12, true},
};

typedef struct {
    Arena *arena;
    const Survey *survey;
    Random random; /* always seeded alike, so that the cases keep their IDs */
    Sites fields;
    LIST(Level) levels;
    bool *compatible; /* of two fields */
    bool *wanted;     /* two levels that have yet to meet */
} Cover;

static bool *wanted(const Cover *cover, size_t a, size_t b) {
    return &cover->wanted[a < b ? a * cover->levels.count + b : b * cover->levels.count + a];
}

static bool may_meet(const Cover *cover, size_t a, size_t b) {
    const Level *levels = cover->levels.items;
    return cover->compatible[levels[a].field * cover->fields.count + levels[b].field];
}

static bool is_worth_pairing(const Cover *cover, const Variation *variation) {
    Edit edit = variation->edit;
    Case alone = {0};
    return variation->kind <= VARIATION_PLAUSIBLE &&
           !(edit.site->is_sent && value_equal(edit.value, edit.site->base)) &&
           json_encode(cover->arena, edit.value).length <= VALUE_SIZE_LIMIT &&
           edits_make_case(cover->arena, cover->survey, &(Edits){&edit, 1, 1}, &alone) &&
           alone.mode != MODE_NEGATIVE;
}

static Doubt doubt_of(const Variation *variation) {
    const Site *site = variation->edit.site;
    const Value *value = variation->edit.value;
    if (variation->kind == VARIATION_NAMED)
        return DOUBT_NONE;
    bool is_word = value_is(value, VALUE_STRING) && value == site->base &&
                   site->view.format.length == 0 && !site->view.examples;
    return is_word || (value_count(value) > 0 && !site->is_sent) ? DOUBT_GREAT : DOUBT_SOME;
}

static void add_field(Cover *cover, Site *site, Variations variations) {
    size_t named = 0, doubtful = 0;
    for (CaseRank rank = RANK_FIRST; rank < RANK_COUNT; rank++) {
        LIST_EACH (const Variation, variation, &variations) {
            Doubt doubt = doubt_of(variation);
            size_t *count = doubt ? &doubtful : &named;
            if (variation->rank != rank ||
                *count >= (doubt ? DOUBTFUL_PER_FIELD : NAMED_PER_FIELD) ||
                !is_worth_pairing(cover, variation))
                continue;
            LIST_PUSH(cover->arena, &cover->levels,
                      (Level){cover->fields.count, variation->edit, doubt, doubt && doubtful > 0});
            ++*count;
        }
    }
    if (named + doubtful > 0)
        LIST_PUSH(cover->arena, &cover->fields, site);
}

/* Returns how many fields there was no room for. */
static size_t add_fields(Cover *cover, Yield *yield) {
    size_t left_out = 0;
    LIST_EACH (Site *const, site, &cover->survey->sites) {
        if ((*site)->is_wired || (*site)->view.read_only || *site == cover->survey->body)
            continue;
        if (cover->fields.count < FIELD_LIMIT)
            add_field(cover, *site, yield_variations(yield, *site));
        else
            left_out++;
    }
    size_t count = cover->fields.count;
    cover->compatible = ARENA_ARRAY(cover->arena, bool, count *count);
    for (size_t a = 0; a < count; a++)
        for (size_t b = 0; b < count; b++)
            cover->compatible[a * count + b] =
                sites_are_compatible(cover->fields.items[a], cover->fields.items[b]);
    cover->wanted = ARENA_ARRAY(cover->arena, bool, cover->levels.count * cover->levels.count);
    return left_out;
}

static bool round_wants(const Round *round, const Level *a, const Level *b) {
    if (!round->is_repeat)
        return (a->doubt > b->doubt ? a->doubt : b->doubt) == round->doubt;
    return a->doubt && b->doubt ? !a->is_minor && !b->is_minor : a->doubt || b->doubt;
}

static void start_round(Cover *cover, const Round *round) {
    const Level *levels = cover->levels.items;
    for (size_t a = 0; a < cover->levels.count; a++)
        for (size_t b = a + 1; b < cover->levels.count; b++)
            *wanted(cover, a, b) =
                may_meet(cover, a, b) && round_wants(round, &levels[a], &levels[b]);
}

static size_t wanted_partners(const Cover *cover, size_t level) {
    size_t count = 0;
    for (size_t other = 0; other < cover->levels.count; other++)
        count += other != level && *wanted(cover, level, other);
    return count;
}

/* What the level is worth to the row: first by the wanted pairs that it adds, and then by those
 * that it has left. 0 if it cannot join. */
static size_t worth(const Cover *cover, const IndexList *row, size_t level, size_t partners) {
    size_t added = 0;
    LIST_EACH (const size_t, member, row) {
        if (!may_meet(cover, *member, level))
            return 0;
        added += *wanted(cover, *member, level);
    }
    return added * cover->levels.count + partners;
}

/* Marks the row's pairs as met, and returns the levels that were in a wanted one, in order. */
static IndexList settle_row(Cover *cover, const IndexList *row) {
    bool *is_needed = ARENA_ARRAY(cover->arena, bool, cover->levels.count);
    LIST_EACH (const size_t, a, row) {
        LIST_EACH (const size_t, b, row) {
            if (a == b || !*wanted(cover, *a, *b))
                continue;
            is_needed[*a] = is_needed[*b] = true;
            *wanted(cover, *a, *b) = false;
        }
    }
    IndexList needed = {0};
    for (size_t level = 0; level < cover->levels.count; level++)
        if (is_needed[level])
            LIST_PUSH(cover->arena, &needed, level);
    return needed;
}

/* Adds the level that is worth most for as long as one can join. Empty once every pair has met. */
static IndexList next_row(Cover *cover, const Round *round) {
    size_t count = cover->levels.count, doubtful = 0;
    size_t *partners = ARENA_ARRAY(cover->arena, size_t, count);
    for (size_t level = 0; level < count; level++)
        partners[level] = wanted_partners(cover, level);
    IndexList row = {0};
    for (;;) {
        size_t best = NOT_FOUND, best_worth = 0;
        /* Settling every tie the same way would give rows that are too much alike. */
        size_t first = random_below(&cover->random, count);
        for (size_t i = 0; i < count; i++) {
            size_t level = (first + i) % count;
            bool is_barred = round->is_repeat && cover->levels.items[level].doubt && doubtful == 2;
            size_t own =
                partners[level] && !is_barred ? worth(cover, &row, level, partners[level]) : 0;
            if (own > best_worth) {
                best = level;
                best_worth = own;
            }
        }
        if (best == NOT_FOUND)
            return settle_row(cover, &row);
        doubtful += cover->levels.items[best].doubt != DOUBT_NONE;
        LIST_PUSH(cover->arena, &row, best);
    }
}

static Edits edits_of(const Cover *cover, const IndexList *row) {
    Edits edits = {0};
    LIST_EACH (const size_t, level, row)
        LIST_PUSH(cover->arena, &edits, cover->levels.items[*level].edit);
    return edits;
}

/* Values that are each allowed may be forbidden together. Those that spoil the request go. */
static bool make_allowed_case(const Cover *cover, Arena *arena, const Edits *edits, Case *made) {
    if (edits_make_case(arena, cover->survey, edits, made) && made->mode != MODE_NEGATIVE)
        return true;
    Edits kept = {0};
    LIST_EACH (const Edit, edit, edits) {
        Case trial = {0};
        LIST_PUSH(cover->arena, &kept, *edit);
        if (!edits_make_case(cover->arena, cover->survey, &kept, &trial) ||
            trial.mode == MODE_NEGATIVE)
            kept.count--;
    }
    made->mode = MODE_EDGE;
    return edits_make_case(arena, cover->survey, kept.count > 1 ? &kept : edits, made);
}

/* Returns whether every pair met. */
static bool run_round(Cover *cover, const Round *round, Yield *yield, Map *ids, Map *rows) {
    start_round(cover, round);
    for (size_t i = 0; i < round->row_limit; i++) {
        IndexList row = next_row(cover, round);
        if (row.count == 0)
            return true;
        Edits edits = edits_of(cover, &row);
        Case made = {.mode = MODE_EDGE,
                     .family = FAMILY_PAIRS,
                     .rank = rank_after(round->rank, i >= round->likely_rows)};
        if (make_allowed_case(cover, yield->arena, &edits, &made) &&
            map_put(cover->arena, rows,
                    json_encode(cover->arena, patches_encode(cover->arena, &made.patches)), round))
            yield_add(yield, ids, text_format(yield->arena, "pairs.%zu", rows->count), made);
    }
    return next_row(cover, round).count == 0;
}

void family_pairs(const Basis *basis, Yield *yield) {
    Arena *scratch = arena_create();
    Cover cover = {scratch, yield_survey(yield, basis), random_create(1)};
    Map ids = {0}, rows = {0};
    yield->used_seed = true;
    related_cases(scratch, cover.survey, yield, &ids);
    size_t left_out = add_fields(&cover, yield);
    bool all_met = true;
    for (size_t i = 0; i < COUNT_OF(rounds); i++)
        all_met &= run_round(&cover, &rounds[i], yield, &ids, &rows) || rounds[i].is_repeat;
    if (left_out > 0)
        LIST_PUSH(yield->arena, &yield->notes,
                  text_format(yield->arena, "only %d fields are paired; %zu more were left out",
                              FIELD_LIMIT, left_out));
    if (!all_met)
        LIST_PUSH(yield->arena, &yield->notes,
                  "there are too many values for every two to meet; some pairs were left out");
    arena_destroy(scratch);
}
