/* The fields family: one unusual value in one place, for every place that a request has. */
#include "fuzz/families/vary/variations.h"

enum { CASE_LIMIT = 2500 };

static void add_case(const Survey *survey, const Variation *variation, Yield *yield, Map *ids) {
    const Site *site = variation->edit.site;
    Edit edit = variation->edit;
    /* An amount that an earlier step gave may be the only one that will do. */
    bool is_promised = variation->kind == VARIATION_NAMED && site->field->schema &&
                       !site->field->is_loose && !site->is_wired;
    Case made = {.mode = is_promised ? MODE_POSITIVE : MODE_EDGE,
                 .family = FAMILY_FIELDS,
                 .rank = variation->rank};
    if (edits_make_case(yield->arena, survey, &(Edits){&edit, 1, 1}, &made))
        yield_add(yield, ids,
                  text_format(yield->arena, "fields.%s.%s", site->label, variation->name), made);
}

void family_fields(const Basis *basis, Yield *yield) {
    Arena *scratch = arena_create();
    const Survey *survey = yield_survey(yield, basis);
    Variations all = {0};
    LIST_EACH (Site *const, site, &survey->sites) {
        Variations own = yield_variations(yield, *site);
        LIST_EACH (const Variation, variation, &own)
            LIST_PUSH(scratch, &all, *variation);
    }
    Map ids = {0};
    size_t left_out = 0;
    for (CaseRank rank = RANK_FIRST; rank < RANK_COUNT; rank++) {
        LIST_EACH (const Variation, variation, &all) {
            if (variation->rank == rank && ids.count < CASE_LIMIT)
                add_case(survey, variation, yield, &ids);
            else if (variation->rank == rank)
                left_out++;
        }
    }
    if (survey->left_out > 0)
        LIST_PUSH(yield->arena, &yield->notes,
                  text_format(yield->arena,
                              "only the %zu outermost fields get cases; %zu more, and what is in "
                              "them, were left out",
                              survey->sites.count, survey->left_out));
    if (left_out > 0)
        LIST_PUSH(
            yield->arena, &yield->notes,
            text_format(yield->arena, "the %zu least likely field cases were left out", left_out));
    arena_destroy(scratch);
}
