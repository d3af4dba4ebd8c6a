/* Reads what the server holds before the run adds to it. */
#include "infer/reach/explorer.h"
#include "infer/reach/leaves.h"

enum { LIST_DEPTH = 3 };

/* The element of a list is required only if the list is. */
static bool is_always_sent(const RequestField *field) {
    return !field || (field->required && is_always_sent(field->parent));
}

static bool needs_reference(const Operation *reader) {
    LIST_EACH (const RequestField *const, field, &reader->values)
        if (is_always_sent(*field) && !(*field)->key &&
            ((*field)->is_reference || (*field)->names_kind))
            return true;
    return false;
}

/* `like` gives the IDs of its path, and may be NULL. */
static void look(Explorer *explorer, const Operation *reader, const Call *like) {
    Discovery *discovery = &explorer->discoveries[reader->index];
    if (discovery->is_prepared || reader->effect != EFFECT_READ || !operation_may_be_sent(reader) ||
        needs_reference(reader) || explorer_must_stop(explorer))
        return;
    discovery->is_prepared = true;
    const Call *read = draft_read(explorer, reader, like, NULL);
    Duration started = clock_monotonic();
    const Answer *answer = read ? explorer_answer(explorer, read) : NULL;
    discovery->look = answer && answer->succeeded ? read : NULL;
    if (answer)
        watch_add(explorer->watch, read, answer, clock_monotonic() - started);
}

void inventory_take(Explorer *explorer) {
    const Operations *all = &explorer->catalog->operations;
    bool writes = false;
    LIST_EACH (const Operation *const, operation, all) {
        writes |= (*operation)->chosen && (*operation)->effect != EFFECT_READ;
        LIST_EACH (const RequestField *const, field, &(*operation)->values)
            ledger_note_examples(explorer->setups->caller.ledger, *field);
    }
    LIST_EACH (const Operation *const, operation, all)
        if (writes && (*operation)->chosen && (*operation)->keys.count == 0 &&
            operation_has_method(*operation, "GET"))
            look(explorer, *operation, NULL);
}

void inventory_refresh(Explorer *explorer) {
    LIST_EACH (const Operation *const, operation, &explorer->catalog->operations) {
        Discovery *listing = &explorer->discoveries[(*operation)->index];
        const Operation *reader = (*operation)->reader;
        if (!listing->reached || (*operation)->effect != EFFECT_READ || !(*operation)->has_items ||
            call_is_scoped(listing->call, NULL) || body_has_rows(listing->answer.body) ||
            (reader && explorer->discoveries[reader->index].reached) ||
            explorer_must_stop(explorer))
            continue;
        Answer answer = explorer_send(explorer, listing->call);
        if (answer.succeeded)
            listing->answer = answer;
    }
}

/* An array, or a map from names to things; and either may be empty or in an envelope. */
static bool holds_list(const Value *value, size_t depth) {
    size_t things = 0;
    VALUE_EACH_MEMBER (member, value) {
        bool is_rows =
            member->value->kind == VALUE_ARRAY &&
            (member->value->count == 0 || value_is(value_at(member->value, 0), VALUE_OBJECT));
        if (is_rows || (depth > 0 && member->value->kind == VALUE_OBJECT && value->count <= 2 &&
                        holds_list(member->value, depth - 1)))
            return true;
        things += member->value->kind == VALUE_OBJECT && value->count > 1;
    }
    return value_is(value, VALUE_ARRAY) ||
           (value_is(value, VALUE_OBJECT) && things == value->count);
}

/* Whether the create would go under something that is neither the run's own nor may hold it. */
static bool lacks_parent(Explorer *explorer, const Call *first) {
    const Operation *operation = first->operation;
    const Fill *subject = call_subject(first);
    return operation->effect == EFFECT_CREATE && !explorer->catalog->is_disposable && subject &&
           subject->field->key && subject->ownership == OWNERSHIP_FRESH && !subject->source &&
           !operation_ends_in_key(operation) && !call_is_scoped(first, NULL) &&
           !field_has_maker(explorer, operation, subject->field) &&
           explorer_suppliers(explorer, operation, subject->field)->count > 0;
}

const char *inventory_before_write(Explorer *explorer, const Call *first) {
    const Operation *operation = first->operation;
    if (lacks_parent(explorer, first))
        return "nothing creates what it adds to, so it could only change older data";
    if (!operation->lister || call_is_scoped(first, NULL))
        return NULL;
    look(explorer, operation->lister, first);
    const Value *shown = watch_first_body(explorer->watch, operation->lister);
    return operation->creates_if_listed && !holds_list(shown, LIST_DEPTH)
               ? "its path shows no list, so it would change the one thing that is there"
               : NULL;
}
