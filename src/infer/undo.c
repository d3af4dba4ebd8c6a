/* Pairs each call that makes something with the delete that removes it. */
#include "infer/locate.h"
#include "infer/scout.h"
#include "infer/vocabulary.h"
#include "infer/words.h"

/* DELETE /posts/{id}/pin leaves the post, and DELETE /starred/{repo} the repo. */
static bool removes_its_subject(Arena *arena, const Endpoint *delete) {
    const Slot *subject = delete->subject;
    if (delete->effect != EFFECT_DELETE || !subject || !endpoint_may_be_sent(delete))
        return false;
    return !subject->key ||
           !*words_without(arena, words_of(arena, string_of(delete->shape + strlen(subject->item))),
                           DELETE_VERBS);
}

/* Whether the maker is told every parent that the delete's path goes through. */
static bool shares_parents(const Endpoint *delete, const Endpoint *maker) {
    LIST_EACH (const Slot *const, key, &delete->keys)
        if (!text_equal((*key)->item, delete->subject->item) &&
            !string_starts_with(string_of(maker->shape), string_of((*key)->item)))
            return false;
    return true;
}

static const Supplier *as_supplier(Scout *scout, const Endpoint *delete, const Endpoint *maker) {
    const Slot *subject = delete->subject;
    const char *noun = subject->key ? subject->path_noun : delete->noun;
    bool is_kind = (words_equal(noun, maker->noun) || words_equal(noun, maker->answer_noun)) &&
                   shares_parents(delete, maker);
    LIST_EACH (const Supplier, supplier, scout_suppliers(scout, delete, subject)) {
        if (supplier->endpoint == maker)
            return supplier->kinship == KINSHIP_COLLECTION || supplier->link.text || is_kind
                       ? supplier
                       : NULL;
        /* Unless it answers alike, what it makes is not in that collection. */
        if (supplier->kinship == KINSHIP_COLLECTION && endpoint_may_make(supplier->endpoint) &&
            (!maker->answer || supplier->endpoint->answer != maker->answer))
            is_kind = false;
    }
    return NULL;
}

/* The maker's own way to the value that `known`, of the delete's call, got from another source. */
static bool find_in_maker(Arena *arena, const Discovery *maker, const Supplier *supplier,
                          const Fill *known, Fill *fill) {
    const Slot *slot = known->slot;
    LIST_EACH (const Fill, sent, &maker->call->fills) {
        if (slot->key && !slot->is_subject && text_equal(sent->slot->key, slot->key)) {
            *fill = (Fill){slot, NULL, maker->call, {LOCATOR_SENT, sent->slot->input}};
            fill->value = answer_value(arena, &maker->answer, fill->locator);
            return fill->value != NULL;
        }
    }
    if (!known->source || (!slot->key && !slot->is_subject))
        return false;
    *fill = *known;
    if (known->source->endpoint == supplier->endpoint)
        return !slot->is_subject || known->tenure == TENURE_OWNED;
    Fills located = locate_fills(arena, slot, supplier, maker->call, &maker->answer);
    LIST_EACH (const Fill, candidate, &located) {
        *fill = *candidate;
        if ((!fill->is_guess || locator_equal(fill->locator, known->locator)) &&
            (!slot->is_subject || fill->tenure == TENURE_OWNED))
            return true;
    }
    return false;
}

static const Call *undo_through(Scout *scout, const Discovery *maker, const Endpoint *delete) {
    const Supplier *supplier = as_supplier(scout, delete, maker->call->endpoint);
    if (!supplier)
        return NULL;
    /* Mere setup goes when its parent does. */
    bool is_needless =
        !maker->call->endpoint->chosen && delete->keys.count > 1 &&
        !text_equal(delete->keys.items[0]->item, delete->subject->item) &&
        survey_removes_parent(scout->arena, &(Survey){scout->catalog, scout->discoveries},
                              maker->call->endpoint);
    const Discovery *found = is_needless ? NULL : scout_reach(scout, delete);
    if (!found)
        return NULL;
    Call *undo = ARENA_NEW(scout->arena, Call);
    *undo = (Call){delete, .origin = found->call};
    LIST_EACH (const Fill, known, &found->call->fills) {
        Fill fill;
        if (!find_in_maker(scout->arena, maker, supplier, known, &fill))
            return NULL;
        LIST_PUSH(scout->arena, &undo->fills, fill);
    }
    return undo;
}

void undo_pair_makers(Scout *scout) {
    const Endpoints *all = &scout->catalog->endpoints;
    Endpoints deletes = {0};
    LIST_EACH (const Endpoint *const, endpoint, all)
        if (removes_its_subject(scout->arena, *endpoint))
            LIST_PUSH(scout->arena, &deletes, *endpoint);
    LIST_EACH (const Endpoint *const, endpoint, all) {
        Discovery *maker = &scout->discoveries[(*endpoint)->index];
        for (size_t i = 0;
             i < deletes.count && !maker->undo && maker->reached && endpoint_may_make(*endpoint) &&
             (call_makes(maker->call) || !endpoint_ends_in_key(*endpoint));
             i++)
            maker->undo = undo_through(scout, maker, deletes.items[i]);
    }
}
