/* Decides which IDs a write may be given. guard.c holds fuzz cases to the same. */
#include "data/number.h"
#include "infer/scout.h"
#include "infer/vocabulary.h"
#include "infer/words.h"

/* Data that no operation makes, such as a shop's products, can only be taken as it is found. */
static bool can_be_made(Scout *scout, const Endpoint *endpoint, const Slot *slot) {
    LIST_EACH (const Supplier, supplier, scout_suppliers(scout, endpoint, slot)) {
        if (supplier->lists_values)
            return false;
        if (supplier->kinship >= KINSHIP_KIND && supplier->endpoint->surely_creates)
            return true;
    }
    return false;
}

static bool is_small_number(const Fill *fill) {
    return !fill->source && value_count(fill->value) == 0 &&
           number_is_decimal(value_spelling(fill->value));
}

/* The last ID of a path that goes through a resource of the run's own. */
static bool only_changes_parent(Scout *scout, const Call *call, const Fill *fill) {
    const Endpoint *endpoint = call->endpoint;
    const Slot *slot = fill->slot;
    if (!fill->source)
        return !words_use(slot->words, ID_WORDS " number no index " PERSON_WORDS) &&
               !can_be_made(scout, endpoint, slot);
    bool attaches = !endpoint->media && endpoint->effect != EFFECT_DELETE;
    return slot_names_person(slot) || attaches || call_is_scoped(fill->source, NULL);
}

static bool may_be_subject(Scout *scout, const Call *call, const Fill *fill) {
    const Endpoint *endpoint = call->endpoint;
    if (!fill->slot->key)
        return false;
    if (call_is_scoped(call, fill->slot))
        return only_changes_parent(scout, call, fill);
    bool only_adds = endpoint->surely_creates && !endpoint_ends_in_key(endpoint);
    return only_adds && !is_small_number(fill) && !can_be_made(scout, endpoint, fill->slot);
}

bool fill_is_safe(Scout *scout, const Call *call, const Fill *fill) {
    const Slot *slot = fill->slot;
    if (fill->is_guess && slot->key &&
        map_get_text(&scout->doubts, scout_doubt_name(scout->arena, fill)))
        return false;
    if (call->endpoint->effect == EFFECT_READ || fill->tenure != TENURE_FOREIGN)
        return true;
    if (slot->is_subject)
        return may_be_subject(scout, call, fill);
    if (slot->key || !*slot->noun)
        return true;
    if (fill->source)
        return call_is_scoped(fill->source, NULL) || slot_names_person(slot) ||
               !can_be_made(scout, call->endpoint, slot);
    if (is_small_number(fill))
        return !slot->is_id && !can_be_made(scout, call->endpoint, slot);
    return !slot->is_id || !can_be_made(scout, call->endpoint, slot);
}
