/* The ways to vary a call that was refused. */
#include "infer/literals.h"
#include "infer/search.h"
#include "infer/words.h"

enum { VALUES_PER_FIELD = 12, OTHER_KEYS = 4, FIELD_LIMIT = 12 };

static bool is_named(const Search *search, const Lead *lead, const Slot *slot) {
    const char *words = lead->words;
    bool is_own_id = slot->is_subject && slot->is_id && !slot->key &&
                     search->drafter->endpoint->effect == EFFECT_CREATE;
    if (text_equal(slot->words, "if match"))
        return lead->answer.status == 412 || lead->answer.status == 428;
    return slot->depth > 0 && !slot->key &&
           (words_contain(words, slot->words) ||
            words_contain(words, string_lower(search->arena, slot->name).bytes) ||
            (slot->is_id && !is_own_id && words_contain(words, slot->noun)));
}

static void find_named(const Search *search, const Slots *slots, Slots *named) {
    LIST_EACH (const Slot *const, slot, slots) {
        bool is_inner = (*slot)->parent && (*slot)->parent->kind == SLOT_CHOICE;
        if (!is_inner && named->count < FIELD_LIMIT && is_named(search, &search->lead, *slot))
            LIST_PUSH(search->arena, named, *slot);
        if ((*slot)->depth == 0 || call_sends(search->lead.call, *slot))
            find_named(search, &(*slot)->children, named);
    }
}

/* It is no step forward if the API then asks for the field. */
static bool try_without(Search *search, const Slot *slot) {
    Call *without = search_vary(search);
    call_unset(without, slot);
    if (!search_try(search, without))
        return false;
    if (search->discovery->reached ||
        !is_named(search, &search->leads.items[search->leads.count - 1], slot))
        return true;
    search->leads.count--;
    return false;
}

static bool mend_field(Search *search, const Slot *slot) {
    const Fill *current = call_fill(search->lead.call, slot);
    Fill example;
    /* "The order is not paid" is about the order, not about its ID. */
    if (current && current->tenure == TENURE_OWNED && search->lead.answer.status != 404)
        return false;
    if (slot->kind == SLOT_VALUE) {
        Fills offered =
            offered_fills(search->arena, slot, string_of(search->lead.answer.complaint));
        if ((example_fill(search->arena, slot, &example) && search_try_fill(search, &example)) ||
            search_try_echo(search, slot))
            return true;
        LIST_EACH (const Fill, fill, &offered)
            if (search_try_fill(search, fill))
                return true;
    }
    return (!slot->required && !slot->is_subject && try_without(search, slot)) ||
           (slot->kind == SLOT_VALUE &&
            (search_try_choices(search, slot, 2 * VALUES_PER_FIELD, true) ||
             (search->lead.answer.status != 404 &&
              search_try_choices(search, slot, VALUES_PER_FIELD, false))));
}

bool remedies_heed_complaint(Search *search) {
    Slots named = {0};
    find_named(search, &search->drafter->endpoint->roots, &named);
    Call *with_all = search_vary(search);
    LIST_EACH (const Slot *const, slot, &named)
        if (!call_sends(with_all, *slot))
            draft_include(search->drafter, with_all, *slot);
    if (search_try(search, with_all))
        return true;
    LIST_EACH (const Slot *const, slot, &named) {
        Call *with_one = search_vary(search);
        if (call_sends(with_one, *slot)
                ? mend_field(search, *slot)
                : draft_include(search->drafter, with_one, *slot) && search_try(search, with_one))
            return true;
    }
    return false;
}

static void try_other_ids(Search *search) {
    const Fills *fills = &search->lead.call->fills;
    for (size_t i = fills->count; i-- > 0;) {
        const Fill *fill = &fills->items[i];
        const Fill *proven = map_get_text(&search->drafter->scout->keys, fill->slot->key);
        if (!proven && (fill->source || fill->slot->key || fill->slot->is_id))
            search_try_choices(search, fill->slot, fill->source ? 2 * OTHER_KEYS : OTHER_KEYS,
                               fill->source != NULL);
    }
}

static void try_examples(Search *search) {
    for (int with_names = 0; with_names < 2; with_names++) {
        Call *call = search_vary(search);
        LIST_EACH (Fill, fill, &call->fills) {
            Fill example;
            if (!fill->source &&
                (with_names || !words_use(fill->slot->words, "name title email slug login")) &&
                example_fill(search->arena, fill->slot, &example) &&
                fill_is_safe(search->drafter->scout, call, &example))
                *fill = example;
        }
        search_try(search, call);
    }
}

static bool is_worth_adding(const Search *search, const Slot *slot) {
    const Endpoint *endpoint = search->drafter->endpoint;
    return slot->depth == 1 && !call_sends(search->lead.call, slot) && !slot->is_subject &&
           schema_view(slot->schema)->type != SCHEMA_BOOLEAN &&
           !(slot->parameter && endpoint->media) && !schema_view(slot->schema)->deprecated;
}

static void find_optional(const Search *search, const Slots *slots, Slots *optional) {
    LIST_EACH (const Slot *const, slot, slots) {
        if (is_worth_adding(search, *slot))
            LIST_PUSH(search->arena, optional, *slot);
        else if ((*slot)->depth == 0)
            find_optional(search, &(*slot)->children, optional);
    }
}

/* First the plain ones together, then all, then each alone. */
static void try_optional_fields(Search *search) {
    Slots optional = {0};
    find_optional(search, &search->drafter->endpoint->roots, &optional);
    for (int with_all = 0; with_all < 2 && !search_is_over(search); with_all++) {
        Call *call = search_vary(search);
        LIST_EACH (const Slot *const, slot, &optional)
            if (with_all || ((*slot)->kind == SLOT_VALUE && !(*slot)->is_id))
                draft_include(search->drafter, call, *slot);
        search_try(search, call);
    }
    for (size_t i = 0; optional.count <= FIELD_LIMIT / 2 && i < optional.count; i++) {
        Call *call = search_vary(search);
        if (!search_is_over(search) && draft_include(search->drafter, call, optional.items[i]))
            search_try(search, call);
    }
}

static void try_alternatives_in(Search *search, const Slots *slots) {
    LIST_EACH (const Slot *const, slot, slots) {
        Call *call = search_vary(search);
        if (call_sends(call, *slot))
            try_alternatives_in(search, &(*slot)->children);
        else if ((*slot)->parent && (*slot)->parent->kind == SLOT_CHOICE &&
                 !search_is_over(search) && draft_include(search->drafter, call, *slot))
            search_try(search, call);
    }
}

static void try_alternatives(Search *search) {
    try_alternatives_in(search, &search->drafter->endpoint->roots);
}

static void attempt_after(Search *search, const Call *earlier) {
    Chain needed = chain_of(search->arena, earlier);
    Call *call = search_vary(search);
    LIST_PUSH(search->arena, &call->after, earlier);
    if (!chain_find(&needed, call))
        search_try(search, call);
}

static void try_other_actions(Search *search) {
    Scout *scout = search->drafter->scout;
    Endpoints actions = prerequisites_of(scout, search->lead.call, &search->lead.answer);
    LIST_EACH (const Endpoint *const, action, &actions) {
        const Discovery *found = search_is_over(search) ? NULL : scout_reach(scout, *action);
        if (found)
            attempt_after(search, found->call);
    }
}

/* A resource may come without parts unless they are asked for: an empty repository, a draft. */
static void try_fuller_parents(Search *search) {
    const Fill *subject = call_subject(search->lead.call);
    Chain chain = chain_of(search->arena, search->lead.call);
    for (size_t i = 0; i + 1 < chain.count && !search_is_over(search); i++) {
        const Call *variant =
            prerequisite_variant(search->drafter->scout, chain.items[i]->endpoint);
        bool is_subject =
            subject && subject->source && subject->source->endpoint == chain.items[i]->endpoint;
        if (variant && !chain.items[i]->is_variant &&
            (is_subject || search->lead.answer.status == 404))
            attempt_after(search, variant);
    }
}

static void try_other_values(Search *search) {
    LIST_EACH (const Fill, fill, &search->lead.call->fills)
        if (!fill->slot->key && !search_try_echo(search, fill->slot))
            search_try_choices(search, fill->slot, OTHER_KEYS, false);
}

/* The outermost ID in its path that names nothing, which no other change can make up for. */
static const Fill *made_up_key(const Call *call) {
    LIST_EACH (const Fill, fill, &call->fills) {
        const Slot *slot = fill->slot;
        bool names_new = call_makes(call) && text_equal(slot->item, call->endpoint->shape);
        if (slot->key && !fill->source && !names_new && !schema_view(slot->schema)->enumeration &&
            (fill->tenure == TENURE_INVENTED || call->endpoint->effect == EFFECT_READ))
            return fill;
    }
    return NULL;
}

void remedies_try(Search *search) {
    typedef void Remedy(Search *);
    enum { REMEDIES = 7 };
    static Remedy *const for_state[REMEDIES] = {
        try_other_actions, try_fuller_parents, try_examples,    try_optional_fields,
        try_other_ids,     try_alternatives,   try_other_values};
    static Remedy *const for_absence[REMEDIES] = {
        try_other_ids,       try_examples,     try_fuller_parents, try_other_actions,
        try_optional_fields, try_alternatives, try_other_values};
    static Remedy *const for_content[REMEDIES] = {
        try_examples,  try_optional_fields, try_alternatives, try_other_actions,
        try_other_ids, try_fuller_parents,  try_other_values};
    int status = search->lead.answer.status;
    const Fill *missing = status == 404 ? made_up_key(search->lead.call) : NULL;
    if (missing) {
        search_try_choices(search, missing->slot, OTHER_KEYS - 1, false);
        return;
    }
    Remedy *const *remedies = status_is_about_state(status) && status < 500 ? for_state
                              : status == 404                               ? for_absence
                                                                            : for_content;
    for (size_t i = 0; i < REMEDIES && !search_is_over(search); i++)
        remedies[i](search);
}
