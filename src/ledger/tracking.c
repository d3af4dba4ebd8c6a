/* Follows a resource through the requests that make, rename and remove it. */
#include "ledger/guessable.h"
#include "ledger/state.h"
#include "model/status.h"
#include "names/lexicon.h"
#include "names/words.h"

enum { ALIAS_LIMIT = 8, ENVELOPE_DEPTH = 2 };

static OpenResource *find_named(Ledger *ledger, uint64_t name) {
    for (size_t i = ledger->open.count; name != 0 && i-- > 0;)
        for (size_t j = 0; j < ledger->open.items[i].name_count; j++)
            if (ledger->open.items[i].names[j] == name)
                return &ledger->open.items[i];
    return NULL;
}

static OpenResource *named_by(Arena *arena, Ledger *ledger, const Readings *readings,
                              const RequestField *field) {
    const Value *value = readings_find(readings, field);
    return value
               ? find_named(ledger, owned_through_link(ledger, field, value_to_text(arena, value)))
               : NULL;
}

OpenResource *tracking_parent(Arena *arena, Ledger *ledger, const Operation *operation,
                              const Readings *readings) {
    OpenResource *parent = NULL;
    for (size_t i = operation->keys.count; !parent && i-- > 0;)
        parent = named_by(arena, ledger, readings, operation->keys.items[i]);
    return parent;
}

static bool makes(const Proposal *proposal, const Admission *admission, const Removal *removal) {
    const Operation *operation = proposal->operation;
    if (operation->is_users)
        return proposal->has_cleanup;
    if (operation->effect == EFFECT_CREATE)
        return true;
    if (operation_ends_in_key(operation))
        return operation_may_make(operation) && !admission->owns_subject;
    return removal != NULL;
}

static Value *removal_inputs(Arena *arena, const Removal *removal, const Answer *answer) {
    Value *inputs = value_object(arena);
    LIST_EACH (const RemovalInput, input, &removal->inputs)
        if (!value_get(inputs, input->input))
            value_add(arena, inputs, input->input, answer_value(arena, answer, input->from));
    return inputs;
}

static void set_inputs(OpenResource *open, const Removal *removal, const Value *inputs,
                       bool is_key_sure) {
    open->resource.removal = removal;
    open->resource.inputs = value_copy(open->arena, inputs);
    open->resource.is_key_sure = is_key_sure;
}

/* A key that the run chose is known before the request leaves. */
static void set_sent_inputs(Arena *arena, Ledger *ledger, OpenResource *open,
                            const Removal *removal, const Value *sent) {
    Value *inputs = removal_inputs(arena, removal, &(Answer){.inputs = sent});
    String key = value_to_text(arena, value_get(inputs, removal->key));
    bool is_fresh = !text_is_blank(key) && !id_is_guessable(key, false) && !key_is_guessable(key) &&
                    !has_seen(ledger, removal->kind, key, open->resource.serial);
    if (!is_fresh)
        value_set(arena, inputs, string_of(removal->key), NULL);
    set_inputs(open, removal, inputs, is_fresh);
}

uint64_t tracking_open(Arena *arena, Ledger *ledger, const Proposal *proposal,
                       const Admission *admission) {
    const Operation *operation = proposal->operation;
    const Removal *removal = operation_record(ledger, operation)->removal;
    if (!makes(proposal, admission, removal))
        return 0;
    const OpenResource *parent = tracking_parent(arena, ledger, operation, &admission->readings);
    uint64_t parent_serial = parent ? parent->resource.serial : 0;
    OpenResource *open = add_open(ledger, ledger->serial);
    Resource *resource = &open->resource;
    resource->parent = parent_serial;
    resource->maker = text_copy(open->arena, operation->name);
    resource->step_id = operation->is_users ? text_copy(open->arena, proposal->step_id) : NULL;
    resource->made_at = string_copy(open->arena, request_bare_path(proposal->request));
    resource->marks = strings_copy(open->arena, &proposal->marks);
    if (removal)
        set_sent_inputs(arena, ledger, open, removal,
                        readings_by_input(arena, &admission->readings));
    if (removal && removal->listing_query) {
        String path, query;
        string_cut(proposal->request->target, '?', &path, &query);
        path = removal->listing_path ? string_of(removal->listing_path) : path;
        resource->listing =
            string_concat(open->arena, path, string_of(removal->listing_query)).bytes;
    }
    journal_write_resource(ledger, resource);
    return resource->serial;
}

/* Before the key is proven, it is taken from beside a mark. */
static const Value *guess_key(Arena *arena, const Removal *removal, const Value *object,
                              const StringList *marks, size_t depth) {
    if (value_is(object, VALUE_OBJECT) && value_shows_mark(object, marks, 1))
        return removal_key_in(arena, removal, object);
    /* With an ID at each level, only a read could tell which is the thing's. */
    if (!removal->can_read && removal_key_in(arena, removal, object))
        return NULL;
    const Value *key = NULL;
    VALUE_EACH_MEMBER (member, depth > 0 ? object : NULL)
        key = key ? key : guess_key(arena, removal, member->value, marks, depth - 1);
    return key;
}

static void complete_inputs(Arena *arena, Ledger *ledger, const OperationEvidence *record,
                            OpenResource *open, const Success *success) {
    const Removal *removal = record->removal;
    Value *inputs = removal_inputs(arena, removal, &success->answer);
    const Value *key = value_get(inputs, removal->key);
    if (key && owned_through_link(ledger, removal->operation->subject, key->text)) {
        set_inputs(open, removal, inputs, true);
        return;
    }
    set_sent_inputs(arena, ledger, open, removal, success->answer.inputs);
    if (open->resource.is_key_sure)
        return;
    key = key ? NULL
              : guess_key(arena, removal, success->answer.body, &success->answer.marks,
                          ENVELOPE_DEPTH);
    if (key && has_seen(ledger, removal->kind, key->text, success->serial))
        key = NULL;
    /* With a read to check it, any ID of the answer is worth a try. */
    if (!key && removal->can_read && success->answer.marks.count > 0)
        key = removal_key_in(arena, removal, success->answer.body);
    value_set(arena, inputs, string_of(removal->key), key);
    set_inputs(open, removal, inputs, !removal->can_read && success->answer.status == 201);
}

/* The server may have ignored the new name, so it counts only if nothing older can have it.
 * `is_stored` says that an answer shows it. */
static void add_alias(Ledger *ledger, OpenResource *open, const Value *value, bool is_stored) {
    Resource *resource = &open->resource;
    String alias = value_spelling(value);
    String key = value_as_string(value_get(resource->inputs, resource->removal->key));
    bool is_respelt = is_stored && resource->is_key_sure && key_hash(alias) == key_hash(key);
    bool may_be_older = (key_is_guessable(alias) && !is_respelt) ||
                        has_seen(ledger, resource->removal->kind, alias, ledger->serial);
    if (text_is_blank(alias) ||
        (may_be_older &&
         !owned_through_link(ledger, resource->removal->operation->subject, alias)) ||
        string_equal(alias, key))
        return;
    if (resource->aliases.count == ALIAS_LIMIT) {
        resource->aliases.items++;
        resource->aliases.capacity = --resource->aliases.count;
    }
    alias = string_copy(open->arena, alias);
    LIST_PUSH(open->arena, &resource->aliases, alias);
    journal_write_resource(ledger, resource);
}

static bool is_addressed_by_name(const Resource *resource) {
    const Removal *removal = resource->removal;
    return removal && removal->operation && !removal->operation->subject->is_id &&
           value_is(value_get(resource->inputs, removal->key), VALUE_STRING);
}

/* A server may store a name trimmed, in lower case or as a slug, and its answer shows how. */
static void note_stored_name(Arena *arena, Ledger *ledger, OpenResource *open, const Value *body) {
    if (!is_addressed_by_name(&open->resource))
        return;
    const Value *name = removal_key_in(arena, open->resource.removal, body);
    VALUE_EACH_MEMBER (member, name ? NULL : body)
        if (word_is_one_of(member->key, ENVELOPE_WORDS))
            name = name ? name : removal_key_in(arena, open->resource.removal, member->value);
    add_alias(ledger, open, name, true);
}

void tracking_complete(Arena *arena, Ledger *ledger, const Operation *maker,
                       const Success *success) {
    const OperationEvidence *record = operation_record(ledger, maker);
    OpenResource *open = find_open(ledger, success->serial);
    if (!open)
        return;
    open->resource.state = RESOURCE_MADE;
    /* Some POSTs only compute, and say 200. */
    open->is_lasting = success->answer.status == 201 || maker->remover ||
                       (maker->has_items && (maker->reader || maker->lister)) ||
                       (maker->surely_creates && (maker->has_kin || success->answer.status == 202 ||
                                                  value_get(success->answer.body, "id")));
    open->names = ARENA_ARRAY(open->arena, uint64_t, record->sources.count + 1);
    open->name_count = 0;
    LIST_EACH (IdSource *const, source, &record->sources) {
        const Value *value = (*source)->locator.kind == LOCATOR_ENTRY
                                 ? NULL
                                 : answer_value(arena, &success->answer, (*source)->locator);
        if (value)
            open->names[open->name_count++] = owned_hash(*source, value->text);
    }
    if (record->removal)
        complete_inputs(arena, ledger, record, open, success);
    note_stored_name(arena, ledger, open, success->answer.body);
    journal_write_resource(ledger, &open->resource);
}

static bool is_removed_by(Arena *arena, const Resource *resource, const Operation *operation,
                          const Value *sent) {
    if (!resource->removal || resource->removal->operation != operation ||
        !value_get(resource->inputs, resource->removal->key))
        return false;
    VALUE_EACH_MEMBER (input, resource->inputs)
        if (!string_equal(value_to_text(arena, input->value),
                          value_to_text(arena, value_lookup(sent, input->key))))
            return false;
    return true;
}

static void follow_delete(Arena *arena, Ledger *ledger, const Operation *operation,
                          const Readings *readings, bool is_missing) {
    const Value *sent = readings_by_input(arena, readings);
    /* During the search, a delete is reached before it is known as anyone's remover. */
    const OpenResource *named =
        ledger->is_searching && !is_missing && operation_removes_subject(operation)
            ? named_by(arena, ledger, readings, operation->subject)
            : NULL;
    if (named && !value_get(named->resource.inputs, operation->subject->input) &&
        operation->keys.count <= 1)
        close_open(ledger, named->resource.serial);
    /* One that a case may have renamed is only sure to be gone if no later one had its name. */
    bool is_accounted_for = is_missing;
    for (size_t i = ledger->open.count; i-- > 0;) {
        const Resource *resource = &ledger->open.items[i].resource;
        if (is_removed_by(arena, resource, operation, sent) &&
            !(is_accounted_for && resource->aliases.count > 0)) {
            is_accounted_for = true;
            close_open(ledger, resource->serial);
            /* Closing takes later entries along. A create that was sent twice has two. */
            i = i < ledger->open.count ? i : ledger->open.count;
        }
    }
}

/* What is addressed by its name moves when that is changed, even by a write that then fails. */
static void follow_rename(Arena *arena, Ledger *ledger, const Operation *operation,
                          const Readings *readings, const Answer *answer) {
    OpenResource *open = named_by(arena, ledger, readings, operation->subject);
    if (!open || !is_addressed_by_name(&open->resource))
        return;
    LIST_EACH (const Reading, reading, &readings->all)
        if (reading->field && !reading->field->key && reading->field->depth == 1 &&
            words_use(words_last(reading->field->words), KEY_WORDS " to"))
            add_alias(ledger, open, reading->value, false);
    if (answer->succeeded && operation_ends_in_key(operation))
        note_stored_name(arena, ledger, open, answer->body);
}

void tracking_follow(Arena *arena, Ledger *ledger, const Proposal *proposal,
                     const Admission *admission, const Answer *answer) {
    const Operation *operation = proposal->operation;
    bool is_missing = status_is_missing(answer->status);
    /* A case may have asked for a dry run, so its cleanup is sent all the same. */
    if (operation->effect == EFFECT_DELETE && !proposal->unedited &&
        (answer->succeeded || (is_missing && !proposal->is_case)))
        follow_delete(arena, ledger, operation, &admission->readings, is_missing);
    if (operation->effect == EFFECT_CHANGE && admission->owns_subject && answer->status / 100 != 4)
        follow_rename(arena, ledger, operation, &admission->readings, answer);
}
