/* Decides which IDs a write may be given. guard.c holds fuzz cases to the same. */
#include "data/number.h"
#include "infer/reach/explorer.h"
#include "names/lexicon.h"
#include "names/words.h"

/* Data that no operation makes, such as a shop's products, can only be taken as it is found. */
static bool can_be_made(Explorer *explorer, const Operation *operation, const RequestField *field) {
    LIST_EACH (const Supplier, supplier, explorer_suppliers(explorer, operation, field)) {
        if (supplier->lists_values)
            return false;
        if (supplier->likeness >= LIKENESS_KIND && supplier->operation->surely_creates)
            return true;
    }
    return false;
}

static bool is_small_number(const Fill *fill) {
    return !fill->source && value_count(fill->value) == 0 &&
           number_is_decimal(value_spelling(fill->value));
}

/* The last ID of a path that goes through a resource of the run's own. */
static bool only_changes_parent(Explorer *explorer, const Call *call, const Fill *fill) {
    const Operation *operation = call->operation;
    const RequestField *field = fill->field;
    if (!fill->source)
        return !words_use(field->words, ID_WORDS " number no index " PERSON_WORDS) &&
               !can_be_made(explorer, operation, field);
    bool attaches = !operation->media && operation->effect != EFFECT_DELETE;
    return field_names_person(field) || attaches || call_is_scoped(fill->source, NULL);
}

static bool may_be_subject(Explorer *explorer, const Call *call, const Fill *fill) {
    const Operation *operation = call->operation;
    if (!fill->field->key)
        return false;
    if (call_is_scoped(call, fill->field))
        return only_changes_parent(explorer, call, fill);
    bool only_adds = operation->surely_creates && !operation_ends_in_key(operation);
    return only_adds && !is_small_number(fill) && !can_be_made(explorer, operation, fill->field);
}

bool fill_is_safe(Explorer *explorer, const Call *call, const Fill *fill) {
    const RequestField *field = fill->field;
    if (fill->is_guess && field->key &&
        map_get_text(&explorer->doubts, explorer_doubt_name(explorer->arena, fill)))
        return false;
    if (call->operation->effect == EFFECT_READ || fill->ownership != OWNERSHIP_OLDER)
        return true;
    if (field->is_subject)
        return may_be_subject(explorer, call, fill);
    if (field->key || !*field->noun)
        return true;
    if (fill->source)
        return call_is_scoped(fill->source, NULL) || field_names_person(field) ||
               !can_be_made(explorer, call->operation, field);
    if (is_small_number(fill))
        return !field->is_id && !can_be_made(explorer, call->operation, field);
    return !field->is_id || !can_be_made(explorer, call->operation, field);
}
