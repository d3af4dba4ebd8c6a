/* The pairs family: requests that each hold several unusual but allowed values, chosen so that any
 * two values meet in one of them.
 *
 * One value that the API refuses hides all the others in its request, and no answer is known when
 * the cases are made. So the pairs are covered in rounds: first among the values that the schema
 * names, then among all, and then again with only two doubtful values in a request. */
#include "fuzz/families/vary/related.h"
#include "fuzz/families/vary/variations.h"

enum { FIELD_LIMIT = 64, NAMED_PER_FIELD = 8, DOUBTFUL_PER_FIELD = 4 };

typedef struct {
    size_t field;
    Edit edit;
    bool is_doubtful;
} Level;

typedef struct {
    size_t doubtful_per_row;
    size_t row_limit;
    CaseRank rank;
    size_t likely_rows; /* the rest are one rank behind */
} Round;

static const Round rounds[] = {
    {0, 72, RANK_FIRST, 12},
    {SIZE_MAX, 72, RANK_FIRST, 8},
    {2, 64, RANK_SECOND, 16},
};

typedef struct {
    Arena *arena;
    const Survey *survey;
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

static void add_field(Cover *cover, Site *site) {
    Variations variations = site_variations(cover->arena, cover->survey, site);
    size_t named = 0, doubtful = 0;
    for (CaseRank rank = RANK_FIRST; rank < RANK_COUNT; rank++) {
        LIST_EACH (const Variation, variation, &variations) {
            Level level = {cover->fields.count, variation->edit,
                           variation->kind != VARIATION_NAMED};
            bool is_unchanged = site->is_sent && value_equal(level.edit.value, site->base);
            if (variation->rank != rank || variation->kind > VARIATION_PLAUSIBLE || is_unchanged ||
                (level.is_doubtful ? doubtful >= DOUBTFUL_PER_FIELD : named >= NAMED_PER_FIELD))
                continue;
            Case alone = {0};
            if (!edits_make_case(cover->arena, cover->survey, &(Edits){&level.edit, 1, 1},
                                 &alone) ||
                alone.mode == MODE_NEGATIVE)
                continue;
            *(level.is_doubtful ? &doubtful : &named) += 1;
            LIST_PUSH(cover->arena, &cover->levels, level);
        }
    }
    if (named + doubtful > 0)
        LIST_PUSH(cover->arena, &cover->fields, site);
}

/* Returns how many fields there was no room for. */
static size_t add_fields(Cover *cover) {
    size_t left_out = 0;
    LIST_EACH (Site *const, site, &cover->survey->sites) {
        if ((*site)->is_wired || (*site)->view.read_only || *site == cover->survey->body)
            continue;
        if (cover->fields.count < FIELD_LIMIT)
            add_field(cover, *site);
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

static void start_round(Cover *cover, const Round *round) {
    const Level *levels = cover->levels.items;
    for (size_t a = 0; a < cover->levels.count; a++)
        for (size_t b = a + 1; b < cover->levels.count; b++)
            *wanted(cover, a, b) =
                may_meet(cover, a, b) &&
                (levels[a].is_doubtful || levels[b].is_doubtful) == (round->doubtful_per_row > 0);
}

static size_t wanted_partners(const Cover *cover, size_t level) {
    size_t count = 0;
    for (size_t other = 0; other < cover->levels.count; other++)
        count += other != level && *wanted(cover, level, other);
    return count;
}

/* How many wanted pairs the level would add to the row; 0 if it cannot join. */
static size_t gain(const Cover *cover, const IndexList *row, size_t level) {
    size_t count = 0;
    LIST_EACH (const size_t, member, row) {
        if (!may_meet(cover, *member, level))
            return 0;
        count += *wanted(cover, *member, level);
    }
    return count;
}

/* Starts from the level that has most left to meet, and adds the most useful one while there is
 * any. Empty once every pair has met. */
static IndexList next_row(Cover *cover, const Round *round) {
    size_t count = cover->levels.count, doubtful = 0;
    size_t *partners = ARENA_ARRAY(cover->arena, size_t, count);
    for (size_t level = 0; level < count; level++)
        partners[level] = wanted_partners(cover, level);
    IndexList row = {0};
    for (;;) {
        size_t best = NOT_FOUND, best_score = 0;
        for (size_t level = 0; level < count; level++) {
            if (partners[level] == 0 ||
                (cover->levels.items[level].is_doubtful && doubtful >= round->doubtful_per_row))
                continue;
            size_t added = row.count > 0 ? gain(cover, &row, level) : 1;
            if (added > 0 && added * count + partners[level] > best_score) {
                best = level;
                best_score = added * count + partners[level];
            }
        }
        if (best == NOT_FOUND)
            return row;
        LIST_EACH (const size_t, member, &row)
            *wanted(cover, *member, best) = false;
        doubtful += cover->levels.items[best].is_doubtful;
        LIST_PUSH(cover->arena, &row, best);
    }
}

static Edits edits_of(const Cover *cover, const IndexList *row) {
    Edits edits = {0};
    for (size_t level = 0; level < cover->levels.count; level++)
        LIST_EACH (const size_t, member, row)
            if (*member == level)
                LIST_PUSH(cover->arena, &edits, cover->levels.items[level].edit);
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
        String key = {(const char *)row.items, row.count * sizeof *row.items};
        if (map_put(cover->arena, rows, key, round) &&
            make_allowed_case(cover, yield->arena, &edits, &made))
            yield_add(yield, ids, text_format(yield->arena, "pairs.%zu", rows->count), made);
    }
    return next_row(cover, round).count == 0;
}

void family_pairs(const Subject *subject, Yield *yield) {
    Arena *scratch = arena_create();
    Cover cover = {scratch, survey_create(scratch, subject)};
    Map ids = {0}, rows = {0};
    related_cases(scratch, cover.survey, yield, &ids);
    size_t left_out = add_fields(&cover);
    bool all_met = true;
    for (size_t i = 0; i < COUNT_OF(rounds); i++) {
        bool only_repeats = i + 1 == COUNT_OF(rounds);
        all_met &= run_round(&cover, &rounds[i], yield, &ids, &rows) || only_repeats;
    }
    if (left_out > 0)
        LIST_PUSH(yield->arena, &yield->notes,
                  text_format(yield->arena, "only %d fields are paired; %zu more were left out",
                              FIELD_LIMIT, left_out));
    if (!all_met)
        LIST_PUSH(yield->arena, &yield->notes,
                  "there are too many values for every two to meet; some pairs were left out");
    arena_destroy(scratch);
}
