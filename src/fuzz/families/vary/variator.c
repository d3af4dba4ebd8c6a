#include "fuzz/families/vary/maker.h"

#include "data/json.h"

enum { LIKELY_MISFITS = 2, MISFIT_LIMIT = 7 };

static void add(Maker *maker, Variation variation) {
    variation.edit.site = maker->site;
    variation.rank = rank_after(variation.rank, maker->site->remoteness);
    LIST_PUSH(maker->arena, &maker->variations, variation);
}

static bool is_new(Maker *maker, const Value *value) {
    Arena *arena = maker->arena;
    bool is_text = !site_is_json(maker->site) && value_count(value) == 0;
    String key = !value    ? STRING("\xFF")
                 : is_text ? value_to_text(arena, value)
                           : json_encode(arena, value);
    return map_put(arena, &maker->values, key, maker);
}

void offer(Maker *maker, const char *name, VariationKind kind, CaseRank rank, const Value *value) {
    const Site *site = maker->site;
    bool is_own = kind == VARIATION_NAMED && site->view.enumeration;
    Variation *first = maker->variations.items;
    /* The value that stands for an absent field may happen to be a bound. */
    if (kind == VARIATION_NAMED && first && text_equal(first->name, "present") &&
        value_equal(first->edit.value, value)) {
        first->name = name;
        first->kind = kind;
    }
    /* A file's name reads like a host's, and is none. */
    is_own |= site->carrier->where == PATCH_FILENAME;
    if (!is_new(maker, value) ||
        (value_is(value, VALUE_STRING) && !is_own && !sample_is_harmless(value)))
        return;
    if (maker->survey->deletes && site->holds_wired && value_is_empty(value))
        return;
    if (kind == VARIATION_PLAUSIBLE && site_is_guarded(maker->survey, site) && !site->holds_wired &&
        !value_is_empty(value))
        kind = VARIATION_ODD;
    if (kind != VARIATION_FORBIDDEN && !site_allows(maker->arena, site, value)) {
        kind = VARIATION_FORBIDDEN;
        if (maker->misfits >= MISFIT_LIMIT)
            return;
        rank = rank_after(rank, maker->misfits++ / LIKELY_MISFITS);
    }
    add(maker, (Variation){name, kind, rank, {.value = value}});
}

void offer_string(Maker *maker, const char *name, VariationKind kind, CaseRank rank, String text) {
    offer(maker, name, kind, rank, value_string(maker->arena, text));
}

void offer_verbatim(Maker *maker, const char *name, CaseRank rank, const char *json) {
    Edit edit = {.value = value_text(maker->arena, json), .verbatim = true};
    if (maker->site->carrier->where == PATCH_BODY)
        add(maker, (Variation){name, VARIATION_FORBIDDEN, rank, edit});
}
