/* The rules by which a write is let through. */
#include "data/number.h"
#include "ledger/guessable.h"
#include "ledger/state.h"
#include "names/lexicon.h"
#include "names/meaning.h"
#include "names/words.h"
#include "operation/fields.h"

typedef struct {
    Arena *arena;
    Ledger *ledger;
    const Proposal *proposal;
    const Operation *operation;
    const Request *unedited; /* these two are made when first needed */
    Readings unedited_readings;
} Gate;

static const Readings *unedited_readings(Gate *gate) {
    if (!gate->unedited && (gate->unedited = gate->proposal->unedited(gate->proposal->state)))
        gate->unedited_readings = operation_read(gate->arena, gate->operation, gate->unedited);
    return &gate->unedited_readings;
}

static bool is_text(Arena *arena, const Value *value, String text) {
    return value && string_equal(value_to_text(arena, value), text);
}

/* Whether the flow itself put that value there, and not a case. */
static bool is_planned(Gate *gate, const Reading *reading, String text) {
    const Proposal *proposal = gate->proposal;
    if (!proposal->unedited ||
        (reading->field &&
         is_text(gate->arena, value_get(proposal->planned, reading->field->input), text)))
        return true;
    const Readings *plain = unedited_readings(gate);
    LIST_EACH (const Reading, other, &plain->all)
        if (other->field == reading->field && string_equal(other->name, reading->name) &&
            is_text(gate->arena, other->value, text))
            return true;
    return false;
}

static bool is_permitted(Gate *gate, const Reading *reading, String text) {
    Ledger *ledger = gate->ledger;
    const FieldEvidence *record = map_get_pointer(&ledger->fields, reading->field);
    bool may_be_older = gate->operation->is_users
                            ? !hash_table_get(&ledger->doubted, string_hash(text))
                            : !reading->field || (record && record->permits_older);
    return may_be_older && is_planned(gate, reading, text);
}

static bool is_ours(Gate *gate, const Reading *reading, String text) {
    return owned_through_link(gate->ledger, reading->field, text) ||
           (text_is_unguessable(text) && is_owned(gate->ledger, owned_hash(NULL, text)) &&
            !id_is_guessable(text, false));
}

static const char *kind_of(const Gate *gate, const RequestField *field) {
    return !field                            ? ""
           : field->key && *field->path_noun ? field->path_noun
           : *field->noun                    ? field->noun
                                             : gate->operation->noun;
}

static bool takes_numbers(Gate *gate, const RequestField *field) {
    return field &&
           (schema_view(field->schema)->type == SCHEMA_INTEGER ||
            number_is_decimal(value_spelling(value_get(gate->proposal->planned, field->input))));
}

/* The plan changes that very thing, so a case may name it once more. */
static bool is_planned_subject(Gate *gate, String text) {
    const RequestField *subject = gate->operation->subject;

    return subject && gate->operation->is_users && gate->proposal->unedited &&
           is_text(gate->arena, readings_find(unedited_readings(gate), subject), text) &&
           !hash_table_get(&gate->ledger->doubted, string_hash(text));
}

static bool reference_is_safe(Gate *gate, const Reading *reading, String text) {
    const RequestField *field = reading->field;
    if (text_is_blank(text))
        return !field || !field->key;
    /* A plan has no search behind it that would have shown what -1 or 1.5 mean here. */
    bool cannot_exist = !id_is_guessable(text, takes_numbers(gate, field)) &&
                        (!gate->operation->is_users || text_is_unguessable(text)) &&
                        !(text_is_unguessable(text) && has_seen(gate->ledger, "", text, 0));
    return cannot_exist || is_ours(gate, reading, text) || is_permitted(gate, reading, text) ||
           is_planned_subject(gate, text);
}

/* A rename can land on an older thing's name just as a create can. */
static bool renames(const Operation *operation, const RequestField *field) {
    const RequestField *subject = operation->subject;
    return operation->effect == EFFECT_CHANGE && subject && !subject->is_id &&
           schema_view(subject->schema)->type != SCHEMA_INTEGER && operation->keys.count <= 2 &&
           words_use(words_last(field->words), KEY_WORDS);
}

/* If the name that was sent is all that the run knows the thing by, a delete by a common name could
 * not tell it from an older one. */
static bool addresses_what_it_makes(Ledger *ledger, const Operation *operation,
                                    const RequestField *field) {
    const OperationEvidence *record = operation_record(ledger, operation);
    LIST_EACH (IdSource *const, source, &record->sources)
        if ((*source)->locator.kind == LOCATOR_SENT &&
            text_equal((*source)->locator.text, field->input))
            return !field->is_reference;
    return false;
}

bool guards_key(Ledger *ledger, const Operation *operation, const RequestField *field) {
    const FieldEvidence *record = map_get_pointer(&ledger->fields, field);
    const SchemaView *view = schema_view(field->schema);
    if (addresses_what_it_makes(ledger, operation, field))
        return true;
    if (record && record->key != KEY_BY_NAME)
        return record->key == KEY_YES;
    if (operation->is_users || field->is_reference || view->enumeration ||
        !(view->types & SCHEMA_STRING) || field->depth == 0 ||
        (field->parameter && field->parameter->location != PARAMETER_IN_QUERY))
        return false;
    if (operation->effect != EFFECT_CREATE)
        return field->depth == 1 && renames(operation, field);
    const RequestField *item_key = operation->reader    ? operation_last_key(operation->reader)
                                   : operation->remover ? operation_last_key(operation->remover)
                                                        : NULL;
    /* countryCode is the key of a country, not of what is being made. */
    bool is_own = !strchr(field->words, ' ') || words_equal(field->noun, operation->noun) ||
                  words_use(field->words, OWN_KEY_WORDS);
    return field->depth <= 2 && ((is_own && words_mean_key(field->words)) ||
                                 words_equal(field->words, operation->noun) ||
                                 (item_key && words_equal(item_key->words, field->words)));
}

static bool key_is_safe(Gate *gate, const Reading *reading, String text) {
    const FieldEvidence *record = map_get_pointer(&gate->ledger->fields, reading->field);
    /* Where an older row would be returned or overwritten, even one with no name counts. */
    bool is_nameless = record && record->key == KEY_YES && key_hash(text) == key_hash(STRING(""));
    bool is_free = !key_is_guessable(text) && !is_nameless &&
                   !(text_is_unguessable(text) && has_seen(gate->ledger, "", text, 0));
    return is_free || is_ours(gate, reading, text) || is_permitted(gate, reading, text);
}

static bool ends_like_id(String name) {
    name.length -= string_ends_with(name, STRING("s"));
    return name.length >= 2 &&
           (string_is_fold(string_slice(name, name.length - 2, NOT_FOUND), "id") ||
            string_ends_with(name, STRING("pk")));
}

static bool is_loose_id(Arena *arena, const Reading *reading) {
    return !reading->field && ends_like_id(reading->name) &&
           words_mean_id(words_of(arena, reading->name));
}

/* What the operation does not describe is known only by its name. */
static bool loose_value_is_safe(Gate *gate, const Reading *reading, String text) {
    if (reading->is_reference || is_loose_id(gate->arena, reading))
        return reference_is_safe(gate, reading, text);
    return !string_is(text, "true") || !words_mean_widening(words_of(gate->arena, reading->name)) ||
           is_permitted(gate, reading, text);
}

static bool value_is_safe(Gate *gate, const Reading *reading, bool is_inside) {
    const RequestField *field = reading->field;
    String text = value_to_text(gate->arena, reading->value);
    if (!field || field->depth == 0) {
        Reading loose = {
            .name = reading->name, .value = reading->value, .is_reference = reading->is_reference};
        return loose_value_is_safe(gate, &loose, text);
    }
    const FieldEvidence *record = map_get_pointer(&gate->ledger->fields, field);
    if (field_value_widens(gate->arena, gate->operation, field, reading->value) ||
        (field->may_widen && !(record && record->is_harmless_switch) &&
         field_is_switched_on(gate->arena, field, reading->value)))
        return is_permitted(gate, reading, text);
    /* `attendees: ["1"]` holds IDs, whatever it is called. */
    bool is_listed_number = field_is_element(field) &&
                            schema_view(field->schema)->type == SCHEMA_STRING &&
                            !schema_view(field->schema)->enumeration && number_is_decimal(text);
    bool refers = field->is_reference || is_listed_number || (record && record->sources.count > 0);
    if (refers && !reference_is_safe(gate, reading, text))
        return false;
    /* A name inside a resource of the run's own should only clash with the run's own. But names may
     * be unique across parents, so a create that has been seen to overwrite is not trusted there.
     */
    bool may_meet_older = !is_inside || (record && record->key == KEY_YES);
    if (may_meet_older && !field->is_reference && guards_key(gate->ledger, gate->operation, field))
        return key_is_safe(gate, reading, text);
    if (refers)
        return true;
    bool names_older =
        (field->names_kind && has_seen(gate->ledger, kind_of(gate, field), text, 0)) ||
        (field_may_refer(field) && has_seen(gate->ledger, ANY_KIND, text, 0));
    return !names_older || is_ours(gate, reading, text) || is_permitted(gate, reading, text);
}

static size_t count_loose_ids(Arena *arena, const Readings *readings) {
    size_t count = 0;
    LIST_EACH (const Reading, reading, &readings->all)
        count += is_loose_id(arena, reading) && !value_is_empty(reading->value);
    return count;
}

/* Without its ID, a change might apply to everything. */
static bool keeps_subject(Gate *gate, const Readings *readings) {
    const Operation *operation = gate->operation;
    if (operation->effect == EFFECT_CREATE || !gate->proposal->unedited)
        return true;
    if (operation->subject)
        return !text_is_blank(
            value_to_text(gate->arena, readings_find(readings, operation->subject)));
    return !operation->is_users || operation->effect != EFFECT_DELETE ||
           count_loose_ids(gate->arena, readings) > 0 ||
           count_loose_ids(gate->arena, unedited_readings(gate)) == 0;
}

static bool keeps_route(Gate *gate, const Readings *readings) {
    if (readings->is_routed || !gate->proposal->unedited)
        return readings->is_routed || gate->operation->is_users;
    unedited_readings(gate);
    return gate->unedited && string_equal(request_bare_path(gate->unedited),
                                          request_bare_path(gate->proposal->request));
}

static const char *find_refusal(Gate *gate, const Readings *readings, bool is_inside) {
    if (!keeps_route(gate, readings))
        return "its path";
    LIST_EACH (const Reading, reading, &readings->all)
        if (!value_is_safe(gate, reading, is_inside))
            return reading->field && gate->operation->is_users
                       ? reading->field->input
                       : string_printable(gate->arena, reading->name);
    return keeps_subject(gate, readings) ? NULL : "its ID";
}

void gate_judge(Arena *arena, Ledger *ledger, const Proposal *proposal, Admission *admission) {
    const Operation *operation = proposal->operation;
    Gate gate = {.arena = arena, .ledger = ledger, .proposal = proposal, .operation = operation};
    const Value *subject = readings_find(&admission->readings, operation->subject);
    admission->owns_subject =
        subject && owned_through_link(ledger, operation->subject, value_to_text(arena, subject));
    bool is_inside = false;
    LIST_EACH (const RequestField *const, key, &operation->keys) {
        const Value *value = readings_find(&admission->readings, *key);
        is_inside |= value && (operation->effect == EFFECT_CREATE || *key != operation->subject) &&
                     owned_through_link(ledger, *key, value_to_text(arena, value));
    }
    /* Even where nothing is kept, deleting at random would soon take the run's own user. */
    bool is_free =
        ledger->is_disposable && (operation->effect != EFFECT_DELETE || !proposal->unedited);
    if (!is_free && !proposal->is_vouched)
        admission->refusal = find_refusal(&gate, &admission->readings, is_inside);
}
