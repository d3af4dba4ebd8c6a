/* Decides which values a write may be given while its flow is sought. The ledger's gate then holds
 * every request to what is decided here: see call_declare. */
#include "data/number.h"
#include "infer/reach/explorer.h"
#include "infer/reach/leaves.h"
#include "names/lexicon.h"
#include "names/meaning.h"
#include "names/words.h"
#include "operation/fields.h"

bool field_has_maker(Explorer *explorer, const Operation *operation, const RequestField *field) {
    LIST_EACH (const Supplier, supplier, explorer_suppliers(explorer, operation, field)) {
        if (supplier->lists_values)
            return false;
        if (supplier->likeness >= LIKENESS_KIND && supplier->operation->surely_creates)
            return true;
    }
    return false;
}

/* Or a list of references that starts with one. */
static bool is_small_number(const Fill *fill) {
    const Value *first = fill->field->is_reference ? value_at(fill->value, 0) : NULL;
    return !fill->source && number_is_decimal(value_spelling(first ? first : fill->value));
}

/* A booking has a status, and what refers to it moves that on. A product in a catalog has none. */
static bool names_row_with_state(Explorer *explorer, const Fill *fill) {
    Arena *arena = explorer->arena;
    if (!fill->source || fill->locator.kind != LOCATOR_BODY)
        return false;
    const Value *body = explorer->discoveries[fill->source->operation->index].answer.body;
    String path = string_of(fill->locator.text);
    size_t dot = string_find_last_byte(path, '.');
    const Value *row =
        dot == NOT_FOUND
            ? body
            : answer_part(arena, body, string_to_text(arena, string_slice(path, 0, dot)));
    VALUE_EACH_MEMBER (member, row)
        if (words_mean_state(words_of(arena, member->key)))
            return true;
    return false;
}

/* A tenant or a server only holds things, of several kinds, and what is put in it can be taken out
 * again. A booking is changed by a refund. */
static bool is_container(Explorer *explorer, const Call *call, const Fill *fill) {
    const Operation *operation = call->operation;
    if (field_has_maker(explorer, operation, fill->field) || is_small_number(fill))
        return false;
    if (operation->is_named)
        return true;
    size_t collections = 0;
    LIST_EACH (const Operation *const, each, &explorer->catalog->operations) {
        const Operation *other = *each;
        if (other->effect != EFFECT_READ && text_equal(other->shape, fill->field->item))
            return false;
        collections += operation_has_method(other, "DELETE") && operation_ends_in_key(other) &&
                       string_starts_with(string_of(other->shape), string_of(fill->field->item));
    }
    return operation->remover && collections > 1;
}

/* The last ID of a path that goes through a resource of the run's own. */
static bool only_changes_parent(Explorer *explorer, const Call *call, const Fill *fill) {
    const Operation *operation = call->operation;
    const RequestField *field = fill->field;
    if (!fill->source)
        return operation->effect != EFFECT_DELETE &&
               !words_use(field->words, ID_WORDS " number no index " PERSON_WORDS) &&
               !field_has_maker(explorer, operation, field);
    bool attaches = !operation_describes_body(operation) && operation->effect != EFFECT_DELETE;
    /* In /flags/{ours}/regions/{eu}/rules the region only says which of our rules are meant. */
    bool qualifies = operation->surely_creates && !operation_ends_in_key(operation) &&
                     fill->source->operation->keys.count == 0 &&
                     !number_is_decimal(value_spelling(fill->value)) &&
                     !catalog_find(explorer->catalog, "POST", field->collection);
    return field_names_person(field) || attaches || qualifies ||
           (call_looks_inside(fill->source) && fill->source->operation->effect == EFFECT_READ);
}

static bool may_be_in_path(Explorer *explorer, const Call *call, const Fill *fill) {
    const Operation *operation = call->operation;
    const RequestField *field = fill->field;
    if (schema_view(field->schema)->enumeration)
        return true;
    if (call_is_scoped(call, field))
        return !field->is_subject || only_changes_parent(explorer, call, fill);
    if (field->is_subject)
        return operation->surely_creates && !operation_ends_in_key(operation) &&
               is_container(explorer, call, fill);
    /* Of a key such as {owner}/{repo}, the last part decides. */
    LIST_EACH (const RequestField *const, key, &operation->keys)
        if (key != operation->keys.items && key[-1] == field &&
            text_equal((*key)->item, field->item))
            return true;
    /* The subject comes later in the path. It must be the run's own, or be made here. */
    return text_equal(field->item, operation->subject->item) || !operation_may_make(operation) ||
           !text_equal(operation->subject->item, operation->shape) ||
           is_container(explorer, call, fill);
}

/* What the API can change is no fixed catalog. */
static bool kind_is_changeable(Explorer *explorer, const Fill *fill) {
    const Operation *source = fill->source ? fill->source->operation : NULL;
    /* Its verbs may be in any language, but notes.list and notes.edit start alike. */
    String stem = string_of(source ? source->shape : "");
    if (source)
        stem = string_slice(stem, 0,
                            string_find_byte(stem, ' ', (size_t)(source->segment - source->shape)));
    LIST_EACH (const Operation *const, each, &explorer->catalog->operations) {
        const Operation *other = *each;
        bool is_alike = stem.length > 0 && string_starts_with(string_of(other->shape), stem) &&
                        strchr("/ ", other->shape[stem.length]);
        if (other->effect != EFFECT_READ && !(other->surely_creates && other->keys.count > 0) &&
            (is_alike || words_equal(other->noun, fill->field->noun) ||
             (source && words_equal(other->noun, source->noun))))
            return true;
    }
    return false;
}

/* POST /cancellations with nothing but a bookingId is an action on that booking. */
static bool is_whole_point(const Call *call, const RequestField *field) {
    LIST_EACH (const RequestField *const, other, &call->operation->values)
        if (*other != field && (*other)->required && !(*other)->parameter)
            return false;
    return field->required;
}

/* An order may name a product, since nothing that the run could do would make one. */
static bool is_fixed_catalog(Explorer *explorer, const Call *call, const Fill *fill) {
    const RequestField *field = fill->field;
    if (field_has_maker(explorer, call->operation, field))
        return false;
    if (call->operation->is_named)
        return true;
    bool may_be_subject = field->depth == 1 && !call_is_scoped(call, NULL) &&
                          (names_row_with_state(explorer, fill) || is_whole_point(call, field));
    return !may_be_subject && !kind_is_changeable(explorer, fill);
}

/* What a read needs in order to find something names that, in whatever language. */
static bool is_lookup_key(Explorer *explorer, const RequestField *field) {
    LIST_EACH (const Operation *const, other, &explorer->catalog->operations)
        LIST_EACH (const RequestField *const, taken, &(*other)->values)
            if ((*other)->effect == EFFECT_READ && (*taken)->required &&
                words_equal((*taken)->words, field->words))
                return true;
    return false;
}

static bool may_be_referred_to(Explorer *explorer, const Call *call, const Fill *fill) {
    const RequestField *field = fill->field;
    if (is_small_number(fill))
        return !field->is_reference && !field_has_maker(explorer, call->operation, field) &&
               !(fill->value->kind == VALUE_STRING && field_is_element(field));
    if (!fill->source) {
        bool names_older =
            field->is_id ||
            (field_may_refer(field) && ledger_has_seen(explorer->setups->caller.ledger, ANY_KIND,
                                                       value_as_string(fill->value), 0));
        bool names_kind = field->names_kind && !text_equal(field->noun, field->words);
        return fill_is_random(fill) || !(names_older || names_kind || field->is_reference) ||
               (call->operation->effect == EFFECT_CREATE && is_fixed_catalog(explorer, call, fill));
    }
    if (call_looks_inside(fill->source) || field_names_person(field))
        return true;
    /* An amount or a version is taken from a resource, but names none. */
    bool picks_row = value_is(fill->value, VALUE_STRING) &&
                     fill->source->operation->effect == EFFECT_READ &&
                     (fill->source->operation->has_items || field_is_code(field));
    if (!field->is_reference && !field->names_kind && !picks_row)
        return !field_has_maker(explorer, call->operation, field);
    return is_fixed_catalog(explorer, call, fill);
}

/* Whether the collection's listing has a row with that value, and no two rows share one. */
static bool is_unique_in(const Value *list, String name, const Value *value, size_t depth) {
    size_t same = 0, repeats = 0;
    for (size_t i = 0; i < value_count(list); i++) {
        const Value *child = value_child(list, i), *own = value_lookup(child, name);
        if (depth > 0 && !own && is_unique_in(child, name, value, depth - 1))
            return true;
        same += value_equal(own, value);
        repeats += i > 0 && own && value_equal(own, value_lookup(value_child(list, i - 1), name));
    }
    return (same == 1 && repeats == 0) ||
           (value_is(value, VALUE_STRING) && value_lookup(list, value->text));
}

static bool has_fresh_key(const Call *call, const RequestField *other_than) {
    LIST_EACH (const Fill, fill, &call->fills)
        if (fill->field != other_than && fill->ownership == OWNERSHIP_FRESH &&
            words_mean_key(fill->field->words))
            return true;
    return false;
}

/* An example is just the name that an older row is likeliest to have. */
static bool may_hit_older_key(Explorer *explorer, const Call *call, const Fill *fill) {
    const Operation *operation = call->operation;
    if (call_is_scoped(call, operation->effect == EFFECT_CREATE ? NULL : operation->subject) ||
        fill_is_random(fill) || !value_is(fill->value, VALUE_STRING))
        return false;
    if (ledger_guards_key(explorer->setups->caller.ledger, operation, fill->field))
        return !fill->source || fill->source->operation->effect == EFFECT_READ;
    return operation->effect == EFFECT_CREATE && !fill->source &&
           !schema_view(fill->field->schema)->enumeration && !has_fresh_key(call, fill->field) &&
           is_unique_in(watch_first_body(explorer->watch, operation->lister), fill->field->name,
                        fill->value, 2);
}

static bool shows_member(const Value *value, String name, size_t depth) {
    for (size_t i = 0; depth > 0 && i < value_count(value); i++)
        if (shows_member(value_child(value, i), name, depth - 1))
            return true;
    return value_lookup(value, name) != NULL;
}

bool switch_is_harmless(Explorer *explorer, const Operation *operation, const RequestField *field) {
    const Value *listed = watch_first_body(explorer->watch, operation->lister);
    /* It only works something out: no other operation knows of that kind. */
    const Answer *answer = &explorer->discoveries[operation->index].answer;
    bool keeps_nothing = answer->status == 200 && value_count(answer->body) > 0 &&
                         !value_get(answer->body, "id") && !operation->lister &&
                         !operation->at_path && !operation->has_items && !operation->has_kin &&
                         schema_view(field->schema)->type == SCHEMA_BOOLEAN && !field->parameter;
    if (keeps_nothing || (listed && !body_has_rows(listed)))
        return true;
    return !field->parameter &&
           (names_contain(&operation->answer_fields, field->words) ||
            shows_member(listed, field->name, 3) ||
            shows_member(explorer->discoveries[operation->index].answer.body, field->name, 1));
}

/* Older data is fair game, but what could end the run waits for the end. */
static bool may_be_thrown_away(Explorer *explorer, const Call *call, const Fill *fill) {
    const Operation *operation = call->operation;
    if (fill->source && operation->effect == EFFECT_DELETE && !explorer->may_lock_out &&
        words_mean_access(words_of(explorer->arena, string_of(operation->shape))))
        return false;
    return !fill->field->is_subject || operation->effect == EFFECT_CREATE ||
           explorer->peril > PERIL_NONE ||
           (operation->effect == EFFECT_CHANGE && !field_names_person(fill->field) &&
            !field_has_maker(explorer, operation, fill->field));
}

bool fill_is_safe(Explorer *explorer, const Call *call, const Fill *fill) {
    const RequestField *field = fill->field;
    const Operation *operation = call->operation;
    if (fill->is_guess && field->key &&
        map_get_text(&explorer->doubts, explorer_doubt_name(explorer->arena, fill)))
        return false;
    if (operation->effect == EFFECT_READ || (fill->is_allowed_word && !field->is_subject))
        return true;
    /* What the user names may be added to, but not changed or deleted. */
    if (fill->is_given)
        return !field->is_subject || (operation->effect == EFFECT_CREATE && field->key &&
                                      !operation_ends_in_key(operation));
    /* PUT /company with a name is about the one company, whatever the name. */
    bool limits = field != operation->subject || field->key || operation->effect != EFFECT_CHANGE ||
                  operation->is_named || explorer->catalog->is_disposable || operation->has_kin ||
                  operation->has_items || field_has_maker(explorer, operation, field);
    if (fill->ownership == OWNERSHIP_FRESH)
        return limits;
    if (fill->ownership == OWNERSHIP_OURS)
        return (limits || field->is_id) && fill_is_proven(explorer, call, fill);
    if (explorer->catalog->is_disposable && may_be_thrown_away(explorer, call, fill))
        return true;
    if (field_value_widens(explorer->arena, operation, field, fill->value) ||
        (field->may_widen && field_is_switched_on(explorer->arena, field, fill->value) &&
         !switch_is_harmless(explorer, operation, field)))
        return false;
    if (field->key)
        return may_be_in_path(explorer, call, fill);
    if (field->is_subject || may_hit_older_key(explorer, call, fill))
        return false;
    if (field_is_code(field) && !fill_is_random(fill) && !call_is_scoped(call, NULL) &&
        is_lookup_key(explorer, field))
        return is_fixed_catalog(explorer, call, fill) && fill->source;
    return (!*field->noun && !field->is_reference &&
            !(fill->source && fill->source->operation->effect == EFFECT_READ)) ||
           may_be_referred_to(explorer, call, fill);
}
