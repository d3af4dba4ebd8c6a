/* Pairs each call that makes something with the delete that removes it. */
#include "infer/reach/explorer.h"
#include "infer/reach/locate.h"
#include "names/lexicon.h"
#include "names/words.h"

/* DELETE /posts/{id}/pin leaves the post, and DELETE /starred/{repo} the repo. */
static bool removes_its_subject(Arena *arena, const Operation *delete) {
    const RequestField *subject = delete->subject;
    if (delete->effect != EFFECT_DELETE || !subject || !operation_may_be_sent(delete))
        return false;
    return !subject->key ||
           !*words_without(arena, words_of(arena, string_of(delete->shape + strlen(subject->item))),
                           DELETE_VERBS);
}

/* Whether the maker is told every parent that the delete's path goes through. */
static bool shares_parents(const Operation *delete, const Operation *maker) {
    LIST_EACH (const RequestField *const, key, &delete->keys)
        if (!text_equal((*key)->item, delete->subject->item) &&
            !string_starts_with(string_of(maker->shape), string_of((*key)->item)))
            return false;
    return true;
}

static const Supplier *as_supplier(Explorer *explorer, const Operation *delete,
                                   const Operation *maker) {
    const RequestField *subject = delete->subject;
    const char *noun = subject->key ? subject->path_noun : delete->noun;
    bool is_kind = (words_equal(noun, maker->noun) || words_equal(noun, maker->answer_noun)) &&
                   shares_parents(delete, maker);
    LIST_EACH (const Supplier, supplier, explorer_suppliers(explorer, delete, subject)) {
        if (supplier->operation == maker)
            return supplier->likeness == LIKENESS_COLLECTION || supplier->link.text || is_kind
                       ? supplier
                       : NULL;
        /* Unless it answers alike, what it makes is not in that collection. */
        if (supplier->likeness == LIKENESS_COLLECTION && operation_may_make(supplier->operation) &&
            (!maker->answer || supplier->operation->answer != maker->answer))
            is_kind = false;
    }
    return NULL;
}

/* The maker's own way to the value that `known`, of the delete's call, got from another source. */
static bool find_in_maker(Arena *arena, const Discovery *maker, const Supplier *supplier,
                          const Fill *known, Fill *fill) {
    const RequestField *field = known->field;
    LIST_EACH (const Fill, sent, &maker->call->fills) {
        if (field->key && !field->is_subject && text_equal(sent->field->key, field->key)) {
            *fill = (Fill){field, NULL, maker->call, {LOCATOR_SENT, sent->field->input}};
            fill->value = answer_value(arena, &maker->answer, fill->locator);
            return fill->value != NULL;
        }
    }
    if (!known->source || (!field->key && !field->is_subject))
        return false;
    *fill = *known;
    if (known->source->operation == supplier->operation)
        return !field->is_subject || known->ownership == OWNERSHIP_OURS;
    Fills located = locate_fills(arena, field, supplier, maker->call, &maker->answer);
    LIST_EACH (const Fill, candidate, &located) {
        *fill = *candidate;
        if ((!fill->is_guess || locator_equal(fill->locator, known->locator)) &&
            (!field->is_subject || fill->ownership == OWNERSHIP_OURS))
            return true;
    }
    return false;
}

static const Call *undo_through(Explorer *explorer, const Discovery *maker,
                                const Operation *delete) {
    const Supplier *supplier = as_supplier(explorer, delete, maker->call->operation);
    if (!supplier)
        return NULL;
    /* Mere setup goes when its parent does. */
    bool is_needless =
        !maker->call->operation->chosen && delete->keys.count > 1 &&
        !text_equal(delete->keys.items[0]->item, delete->subject->item) &&
        reach_removes_parent(explorer->arena, &(Reach){explorer->catalog, explorer->discoveries},
                             maker->call->operation);
    const Discovery *found = is_needless ? NULL : explorer_reach(explorer, delete);
    if (!found)
        return NULL;
    Call *undo = ARENA_NEW(explorer->arena, Call);
    *undo = (Call){delete, .origin = found->call};
    LIST_EACH (const Fill, known, &found->call->fills) {
        Fill fill;
        if (!find_in_maker(explorer->arena, maker, supplier, known, &fill))
            return NULL;
        LIST_PUSH(explorer->arena, &undo->fills, fill);
    }
    return undo;
}

void undo_pair_makers(Explorer *explorer) {
    const Operations *all = &explorer->catalog->operations;
    Operations deletes = {0};
    LIST_EACH (const Operation *const, operation, all)
        if (removes_its_subject(explorer->arena, *operation))
            LIST_PUSH(explorer->arena, &deletes, *operation);
    LIST_EACH (const Operation *const, operation, all) {
        Discovery *maker = &explorer->discoveries[(*operation)->index];
        for (size_t i = 0; i < deletes.count && !maker->undo && maker->reached &&
                           operation_may_make(*operation) &&
                           (call_makes(maker->call) || !operation_ends_in_key(*operation));
             i++)
            maker->undo = undo_through(explorer, maker, deletes.items[i]);
    }
}
