/* Searches for a call that works. Each remedy varies a refused call in one way; a variation that
 * draws a refusal not heard before is a lead, and gets its own turn later. */
#include "infer/literals.h"
#include "infer/locate.h"
#include "infer/scout.h"
#include "infer/words.h"

enum { LEAD_LIMIT = 16, VALUES_PER_FIELD = 12, OTHER_KEYS = 4, FIELD_LIMIT = 12 };

typedef struct {
    const Call *call;
    Answer answer;
    const char *words; /* of the complaint */
} Lead;

typedef struct {
    Arena *arena;
    Drafter *drafter;
    Discovery *discovery;
    Lead lead; /* the one being followed */
    LIST(Lead) leads;
    Map heard;
    size_t tries_left;
} Search;

static bool is_over(const Search *search) {
    return search->discovery->reached || search->tries_left == 0 ||
           scout_must_stop(search->drafter->scout);
}

/* No change to the request would help. */
static bool is_final(const Answer *answer) {
    static const int statuses[] = {0, 401, 405, 429, 501};
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        if (answer->status == statuses[i])
            return true;
    return answer->status / 100 == 3;
}

/* The complaint without the IDs and generated values that it repeats. */
static const char *gist_of(Arena *arena, const Lead *lead) {
    Buffer out = {.arena = arena};
    buffer_add_integer(&out, lead->answer.status);
    for (String rest = string_of(lead->words), word; string_next_piece(&rest, ' ', &word);) {
        bool varies = string_starts_with(word, STRING("aat")) || word.length >= 12;
        for (size_t i = 0; i < word.length; i++)
            varies |= ascii_is_digit(word.bytes[i]);
        if (!varies)
            buffer_add(&out, word);
    }
    return buffer_text(&out);
}

/* Of two refusals, the better one to report and to fuzz is past the lookup, or has more to say. */
static bool goes_further(const Call *call, const Answer *answer, const Discovery *best) {
    if (is_final(answer) || answer->status == 404)
        return false;
    return best->answer.status == 404 || best->answer.setup_failed ||
           (answer->status < 500 && best->answer.status < 500 &&
            call->fills.count > best->call->fills.count &&
            !text_equal(answer->complaint, best->answer.complaint));
}

/* Returns whether the call worked or drew a new refusal. */
static bool attempt(Search *search, const Call *call) {
    Arena *arena = search->arena;
    Scout *scout = search->drafter->scout;
    if (is_over(search))
        return false;
    const char *fingerprint = call_fingerprint(arena, call);
    Answer *answer = map_get_text(&scout->answers, fingerprint);
    if (!answer) {
        answer = ARENA_NEW(arena, Answer);
        *answer = scout_send(scout, call);
        map_put_text(arena, &scout->answers, fingerprint, answer);
        search->discovery->tries++;
        /* Waiting out a timeout is too slow to repeat. */
        bool is_silent = answer->status == 0 && !answer->setup_failed;
        search->tries_left = is_silent ? search->tries_left / 8 : search->tries_left - 1;
    }
    Discovery *best = search->discovery;
    if (!best->call || answer->succeeded || goes_further(call, answer, best)) {
        best->call = call;
        best->answer = *answer;
        best->reached = answer->succeeded;
    }
    Lead lead = {call, *answer, words_of(arena, string_of(answer->complaint))};
    if (answer->succeeded || is_final(answer) || search->leads.count >= LEAD_LIMIT ||
        !map_put_text(arena, &search->heard, gist_of(arena, &lead), call))
        return answer->succeeded;
    LIST_PUSH(arena, &search->leads, lead);
    return true;
}

static Call *vary(const Search *search) {
    return call_derive(search->arena, search->lead.call);
}

static bool attempt_fill(Search *search, const Fill *fill) {
    Call *call = vary(search);
    if (!fill_is_safe(search->drafter->scout, call, fill))
        return false;
    call_set(search->arena, call, *fill);
    /* The parts of a key such as {owner}/{repo} belong together. */
    LIST_EACH (Fill, part, &call->fills) {
        Fill other;
        if (!fill->source || !part->slot->key || part->slot == fill->slot ||
            !text_equal(part->slot->item, fill->slot->item) ||
            (part->source && part->source->endpoint == fill->source->endpoint))
            continue;
        for (size_t i = 0; draft_choice(search->drafter, call, part->slot, i, &other); i++) {
            if (other.source && other.source->endpoint == fill->source->endpoint) {
                *part = other;
                break;
            }
        }
    }
    return attempt(search, call);
}

static bool attempt_choices(Search *search, const Slot *slot, size_t count, bool only_supplied) {
    Fill fill;
    for (size_t i = 0; i < count && !is_over(search) &&
                       draft_choice(search->drafter, search->lead.call, slot, i, &fill);
         i++)
        if ((fill.source || !only_supplied) && attempt_fill(search, &fill))
            return true;
    return false;
}

static bool attempt_echoes(Search *search, const Slot *slot) {
    const Discovery *discoveries = search->drafter->scout->discoveries;
    Chain chain = chain_of(search->arena, search->lead.call);
    Fill fill;
    for (size_t i = chain.count - 1; i-- > 0 && !slot->is_id && !slot->key;) {
        const Discovery *found = &discoveries[chain.items[i]->endpoint->index];
        if (locate_echo(search->arena, slot, found->call, &found->answer,
                        search->lead.answer.complaint, &fill))
            return attempt_fill(search, &fill);
    }
    return false;
}

static bool is_named(const Search *search, const Slot *slot) {
    const char *words = search->lead.words;
    bool is_own_id = slot->is_subject && slot->is_id && !slot->key &&
                     search->drafter->endpoint->effect == EFFECT_CREATE;
    if (text_equal(slot->words, "if match"))
        return search->lead.answer.status == 412 || search->lead.answer.status == 428;
    return slot->depth > 0 && !slot->key &&
           (words_contain(words, slot->words) ||
            words_contain(words, string_lower(search->arena, slot->name).bytes) ||
            (slot->is_id && !is_own_id && words_contain(words, slot->noun)));
}

static void find_named(const Search *search, const Slots *slots, Slots *named) {
    LIST_EACH (const Slot *const, slot, slots) {
        bool is_inner = (*slot)->parent && (*slot)->parent->kind == SLOT_CHOICE;
        if (!is_inner && named->count < FIELD_LIMIT && is_named(search, *slot))
            LIST_PUSH(search->arena, named, *slot);
        if ((*slot)->depth == 0 || call_sends(search->lead.call, *slot))
            find_named(search, &(*slot)->children, named);
    }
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
        if ((example_fill(search->arena, slot, &example) && attempt_fill(search, &example)) ||
            attempt_echoes(search, slot))
            return true;
        LIST_EACH (const Fill, fill, &offered)
            if (attempt_fill(search, fill))
                return true;
    }
    Call *without = vary(search);
    call_unset(without, slot);
    return (!slot->required && !slot->is_subject && attempt(search, without)) ||
           (slot->kind == SLOT_VALUE &&
            (attempt_choices(search, slot, 2 * VALUES_PER_FIELD, true) ||
             attempt_choices(search, slot, VALUES_PER_FIELD, false)));
}

/* Adds the fields that the refusal names, or else gives them other values. */
static bool heed_complaint(Search *search) {
    Slots named = {0};
    find_named(search, &search->drafter->endpoint->roots, &named);
    Call *with_all = vary(search);
    LIST_EACH (const Slot *const, slot, &named)
        if (!call_sends(with_all, *slot))
            draft_include(search->drafter, with_all, *slot);
    if (attempt(search, with_all))
        return true;
    LIST_EACH (const Slot *const, slot, &named) {
        Call *with_one = vary(search);
        if (call_sends(with_one, *slot)
                ? mend_field(search, *slot)
                : draft_include(search->drafter, with_one, *slot) && attempt(search, with_one))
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
            attempt_choices(search, fill->slot, OTHER_KEYS, fill->source != NULL);
    }
}

static void try_examples(Search *search) {
    for (int with_names = 0; with_names < 2; with_names++) {
        Call *call = vary(search);
        LIST_EACH (Fill, fill, &call->fills) {
            Fill example;
            if (!fill->source &&
                (with_names || !words_use(fill->slot->words, "name title email slug login")) &&
                example_fill(search->arena, fill->slot, &example) &&
                fill_is_safe(search->drafter->scout, call, &example))
                *fill = example;
        }
        attempt(search, call);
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
    for (int with_all = 0; with_all < 2 && !is_over(search); with_all++) {
        Call *call = vary(search);
        LIST_EACH (const Slot *const, slot, &optional)
            if (with_all || ((*slot)->kind == SLOT_VALUE && !(*slot)->is_id))
                draft_include(search->drafter, call, *slot);
        attempt(search, call);
    }
    for (size_t i = 0; optional.count <= FIELD_LIMIT / 2 && i < optional.count; i++) {
        Call *call = vary(search);
        if (!is_over(search) && draft_include(search->drafter, call, optional.items[i]))
            attempt(search, call);
    }
}

static void try_alternatives_in(Search *search, const Slots *slots) {
    LIST_EACH (const Slot *const, slot, slots) {
        Call *call = vary(search);
        if (call_sends(call, *slot))
            try_alternatives_in(search, &(*slot)->children);
        else if ((*slot)->parent && (*slot)->parent->kind == SLOT_CHOICE && !is_over(search) &&
                 draft_include(search->drafter, call, *slot))
            attempt(search, call);
    }
}

static void try_alternatives(Search *search) {
    try_alternatives_in(search, &search->drafter->endpoint->roots);
}

static void attempt_after(Search *search, const Call *earlier) {
    Chain needed = chain_of(search->arena, earlier);
    Call *call = vary(search);
    LIST_PUSH(search->arena, &call->after, earlier);
    if (!chain_find(&needed, call))
        attempt(search, call);
}

static void try_other_actions(Search *search) {
    Scout *scout = search->drafter->scout;
    Endpoints actions = prerequisites_of(scout, search->lead.call, &search->lead.answer);
    LIST_EACH (const Endpoint *const, action, &actions) {
        const Discovery *found = is_over(search) ? NULL : scout_reach(scout, *action);
        if (found)
            attempt_after(search, found->call);
    }
}

/* A resource may come without parts unless they are asked for: an empty repository, a draft. */
static void try_fuller_parents(Search *search) {
    const Fill *subject = call_subject(search->lead.call);
    Chain chain = chain_of(search->arena, search->lead.call);
    for (size_t i = 0; i + 1 < chain.count && !is_over(search); i++) {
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
        if (!fill->slot->key && !attempt_echoes(search, fill->slot))
            attempt_choices(search, fill->slot, OTHER_KEYS, false);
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

static void try_remedies(Search *search) {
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
        attempt_choices(search, missing->slot, OTHER_KEYS - 1, false);
        return;
    }
    Remedy *const *remedies = status_is_about_state(status) ? for_state
                              : status == 404               ? for_absence
                                                            : for_content;
    for (size_t i = 0; i < REMEDIES && !is_over(search); i++)
        remedies[i](search);
}

void repair_search(Drafter *drafter, const Call *first, size_t tries, Discovery *discovery) {
    Search search = {drafter->scout->arena, drafter, discovery, .tries_left = tries};
    attempt(&search, first);
    if (discovery->answer.setup_failed && first->after.count > 0) {
        Call *alone = call_derive(search.arena, first);
        alone->after.count = 0;
        attempt(&search, alone);
    }
    for (size_t next = 0; next < search.leads.count && !is_over(&search); next++) {
        /* A complaint that names a field is followed at once, as far as it goes. */
        size_t at = next;
        for (;; at = search.leads.count - 1) {
            search.lead = search.leads.items[at];
            if (!heed_complaint(&search) || is_over(&search))
                break;
        }
        try_remedies(&search);
    }
}
