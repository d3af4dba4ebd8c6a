#include "fuzz/families/vary/variator.h"

#include "data/json.h"

enum { LIKELY_MISFITS = 2, MISFIT_LIMIT = 7 };

static void add(Variator *variator, Variation variation) {
    variation.edit.site = variator->site;
    variation.rank = rank_after(variation.rank, variator->site->remoteness);
    LIST_PUSH(variator->arena, &variator->variations, variation);
}

static bool is_new(Variator *variator, const Value *value) {
    Arena *arena = variator->arena;
    bool is_text = !site_is_json(variator->site) && value_count(value) == 0;
    String key = !value    ? STRING("\xFF")
                 : is_text ? value_to_text(arena, value)
                           : json_encode(arena, value);
    return map_put(arena, &variator->values, key, variator);
}

void offer(Variator *variator, const char *name, VariationKind kind, CaseRank rank,
           const Value *value) {
    const Site *site = variator->site;
    bool is_own = kind == VARIATION_NAMED && site->view.enumeration;
    Variation *first = variator->variations.items;
    /* The value that stands for an absent field may happen to be a bound. */
    if (kind == VARIATION_NAMED && first && text_equal(first->name, "present") &&
        value_equal(first->edit.value, value)) {
        first->name = name;
        first->kind = kind;
    }
    /* A file's name reads like a host's, and is none. */
    is_own |= site->carrier->where == PATCH_FILENAME;
    if (!is_new(variator, value) ||
        (value_is(value, VALUE_STRING) && !is_own && !sample_is_harmless(value)))
        return;
    if (variator->survey->deletes && site->holds_wired && value_is_empty(value))
        return;
    if (kind == VARIATION_PLAUSIBLE && site_is_guarded(variator->survey, site) &&
        !site->holds_wired && !value_is_empty(value))
        kind = VARIATION_ODD;
    if (kind != VARIATION_FORBIDDEN && !site_allows(variator->arena, site, value)) {
        kind = VARIATION_FORBIDDEN;
        if (variator->misfits >= MISFIT_LIMIT)
            return;
        rank = rank_after(rank, variator->misfits++ / LIKELY_MISFITS);
    }
    add(variator, (Variation){name, kind, rank, {.value = value}});
}

void offer_string(Variator *variator, const char *name, VariationKind kind, CaseRank rank,
                  String text) {
    offer(variator, name, kind, rank, value_string(variator->arena, text));
}

void offer_verbatim(Variator *variator, const char *name, CaseRank rank, const char *json) {
    Edit edit = {.value = value_text(variator->arena, json), .verbatim = true};
    if (variator->site->carrier->where == PATCH_BODY)
        add(variator, (Variation){name, VARIATION_FORBIDDEN, rank, edit});
}
