#include "ledger/ledger.h"

#include "ledger/guessable.h"
#include "ledger/state.h"

/* Past this many, a resource that cannot be removed is only counted. */
enum { OPEN_LIMIT = 5000 };

static void release(void *resource) {
    Ledger *ledger = resource;
    journal_finish(ledger);
    LIST_EACH (OpenResource, open, &ledger->open)
        arena_destroy(open->arena);
    hash_table_free(&ledger->seen);
    hash_table_free(&ledger->owned_early);
    hash_table_free(&ledger->doubted);
    recent_set_free(&ledger->owned);
    pthread_mutex_destroy(&ledger->lock);
    arena_destroy(ledger->arena);
}

Ledger *ledger_create(Arena *arena, bool is_disposable) {
    Ledger *ledger = ARENA_NEW(arena, Ledger);
    *ledger = (Ledger){.arena = arena_create(),
                       .is_disposable = is_disposable,
                       .is_searching = true,
                       .serial = 1,
                       .journal = {.descriptor = -1}};
    pthread_mutex_init(&ledger->lock, NULL);
    arena_defer(arena, release, ledger);
    return ledger;
}

/* A plan's request that no case has touched is the user's word, unless a case has fed it. */
static bool needs_judging(const Ledger *ledger, const Proposal *proposal) {
    const Operation *operation = proposal->operation;
    return operation->effect != EFFECT_READ &&
           (!operation->is_users ||
            (!proposal->is_vouched &&
             (proposal->unedited || (proposal->is_fuzzing && ledger->doubted.count > 0))));
}

Admission ledger_admit(Arena *arena, Ledger *ledger, const Proposal *proposal) {
    const Operation *operation = proposal->operation;
    Admission admission = {0};
    pthread_mutex_lock(&ledger->lock);
    if (operation_record(ledger, operation)->is_banned) {
        admission.refusal = "its operation";
    } else if (needs_judging(ledger, proposal)) {
        admission.readings = operation_read(arena, operation, proposal->request);
        LIST_EACH (const String, mark, &proposal->marks)
            own(ledger, owned_hash(NULL, *mark), proposal->is_fuzzing);
        gate_judge(arena, ledger, proposal, &admission);
    }
    ledger->serial++;
    if (!admission.refusal && (operation->effect != EFFECT_READ || proposal->has_cleanup))
        admission.resource = tracking_open(arena, ledger, proposal, &admission);
    pthread_mutex_unlock(&ledger->lock);
    return admission;
}

static void keep_success(Ledger *ledger, OperationEvidence *record, Success success) {
    Arena *arena = ledger->arena;
    success.answer = answer_copy(arena, &success.answer);
    LIST_PUSH(arena, &record->successes, success);
}

/* A project's node says what it made in its outputs. Those of the plan's own steps are the user's
 * word; a case's may be about a row that was there before, such as the one that has its name. */
static void judge_outputs(Ledger *ledger, OperationEvidence *record, const Proposal *proposal,
                          const Success *success, const Value *outputs) {
    VALUE_EACH_MEMBER (output, outputs) {
        if (!value_has_text(output->value))
            continue;
        IdSource *source = NULL;
        LIST_EACH (IdSource *const, known, &record->sources)
            source = string_is(output->key, (*known)->locator.text) ? *known : source;
        if (!source) {
            source = ARENA_NEW(ledger->arena, IdSource);
            source->locator.text = string_to_text(ledger->arena, output->key);
            LIST_PUSH(ledger->arena, &record->sources, source);
        }
        String text = output->value->text;
        if (is_evidently_new(ledger, record->operation, source, success, output->value) ||
            !proposal->is_case)
            own(ledger, owned_hash(source, text), proposal->is_fuzzing);
        else
            hash_table_add(&ledger->doubted, string_hash(text), 1);
    }
}

static void record_success(Arena *arena, Ledger *ledger, const Proposal *proposal,
                           const Admission *admission, const Answer *answer, const Value *outputs) {
    const Operation *operation = proposal->operation;
    OperationEvidence *record = operation_record(ledger, operation);
    Success success = {.serial = admission->resource ? admission->resource : ledger->serial,
                       .answer = *answer};
    success.answer.marks = proposal->marks;
    if (operation->is_users) {
        if (proposal->has_cleanup)
            judge_outputs(ledger, record, proposal, &success, outputs);
        return;
    }
    success.answer.inputs = readings_by_input(arena, &admission->readings);
    LIST_EACH (const RequestField *const, key, &operation->keys)
        success.is_inside |=
            owned_through_link(
                ledger, *key, value_to_text(arena, readings_find(&admission->readings, *key))) != 0;
    LIST_EACH (IdSource *const, source, &record->sources)
        take_from_source(arena, ledger, operation, *source, &success, proposal->is_fuzzing);
    tracking_complete(arena, ledger, operation, &success);
    /* Of the reads, only a listing can be the source of an entry. */
    if (ledger->is_searching && !proposal->is_fuzzing &&
        (operation->effect != EFFECT_READ || !operation_ends_in_key(operation)))
        keep_success(ledger, record, success);
}

/* Once the search is over, nothing will be learnt about how to remove it. */
static void settle_unremovable(Ledger *ledger, const OpenResource *open) {
    const Resource *resource = &open->resource;
    bool is_kept = resource->removal ? ledger->open.count <= OPEN_LIMIT
                                     : resource->state == RESOURCE_SENT || resource->step_id;
    if (is_kept)
        return;
    if (open->is_lasting && !find_open(ledger, resource->parent)) {
        count_unremovable(ledger, resource->maker, 1);
        journal_write_unremovable(ledger, resource->maker, 1);
    }
    close_open(ledger, resource->serial);
}

static void settle(Ledger *ledger, uint64_t serial, Delivery delivery, const Answer *answer) {
    OpenResource *open = find_open(ledger, serial);
    if (!open || delivery == DELIVERY_CUT_OFF)
        return;
    bool is_unsure =
        delivery == DELIVERY_LOST || answer->status >= 500 || answer->status / 100 == 3;
    if (open->resource.step_id && answer->succeeded) {
        open->resource.state = RESOURCE_MADE;
    } else if (!answer->succeeded && (!is_unsure || !open->resource.removal)) {
        close_open(ledger, serial);
    } else {
        open->resource.state = answer->succeeded ? RESOURCE_MADE : RESOURCE_UNSURE;
        if (!ledger->is_searching)
            settle_unremovable(ledger, open);
    }
}

void ledger_record(Arena *arena, Ledger *ledger, const Proposal *proposal,
                   const Admission *admission, Delivery delivery, const Answer *answer,
                   const Value *outputs) {
    const Operation *operation = proposal->operation;
    pthread_mutex_lock(&ledger->lock);
    if (answer->succeeded)
        record_success(arena, ledger, proposal, admission, answer, outputs);
    if (delivery != DELIVERY_NOT_SENT && !operation->is_users)
        tracking_follow(arena, ledger, proposal, admission, answer);
    settle(ledger, admission->resource, delivery, answer);
    /* While lanes are at work, a listing may show a row whose create is still on its way back. */
    if (answer->succeeded && !proposal->is_fuzzing)
        note_seen(arena, ledger,
                  operation->effect == EFFECT_READ && !operation->is_users ? operation->noun : NULL,
                  answer->body, ledger->serial);
    pthread_mutex_unlock(&ledger->lock);
}

static void review_successes(Ledger *ledger, OperationEvidence *record, IdSource *source) {
    Arena *scratch = arena_create();
    LIST_EACH (const Success, success, &record->successes) {
        if (source)
            take_from_source(scratch, ledger, record->operation, source, success, false);
        tracking_complete(scratch, ledger, record->operation, success);
        arena_reset(scratch);
    }
    arena_destroy(scratch);
}

static Locator locator_copy(Arena *arena, Locator locator) {
    return (Locator){.kind = locator.kind,
                     .text = text_copy(arena, locator.text),
                     .field = text_copy(arena, locator.field),
                     .mark = text_copy(arena, locator.mark),
                     .input = text_copy(arena, locator.input)};
}

void ledger_link(Ledger *ledger, const RequestField *field, const Operation *source,
                 Locator locator) {
    pthread_mutex_lock(&ledger->lock);
    OperationEvidence *maker = operation_record(ledger, source);
    FieldEvidence *record = field_record(ledger, field);
    IdSource *found = NULL;
    LIST_EACH (IdSource *const, known, &maker->sources)
        found = locator_equal((*known)->locator, locator) ? *known : found;
    bool is_new = !found, is_linked = false;
    if (is_new) {
        found = ARENA_NEW(ledger->arena, IdSource);
        found->locator = locator_copy(ledger->arena, locator);
        LIST_PUSH(ledger->arena, &maker->sources, found);
    }
    LIST_EACH (const IdSource *const, known, &record->sources)
        is_linked |= *known == found;
    if (!is_linked)
        LIST_PUSH(ledger->arena, &record->sources, found);
    if (is_new)
        review_successes(ledger, maker, found);
    pthread_mutex_unlock(&ledger->lock);
}

void ledger_plan_removal(Ledger *ledger, const Operation *maker, const Removal *removal) {
    pthread_mutex_lock(&ledger->lock);
    OperationEvidence *record = operation_record(ledger, maker);
    record->removal = arena_duplicate(ledger->arena, removal, sizeof *removal);
    review_successes(ledger, record, NULL);
    pthread_mutex_unlock(&ledger->lock);
}

void ledger_permit_older(Ledger *ledger, const RequestField *field, bool is_permitted) {
    pthread_mutex_lock(&ledger->lock);
    field_record(ledger, field)->permits_older = is_permitted;
    pthread_mutex_unlock(&ledger->lock);
}

void ledger_note_key(Ledger *ledger, const RequestField *field, bool is_key) {
    pthread_mutex_lock(&ledger->lock);
    field_record(ledger, field)->key = is_key ? KEY_YES : KEY_NO;
    pthread_mutex_unlock(&ledger->lock);
}

void ledger_ban(Ledger *ledger, const Operation *operation) {
    pthread_mutex_lock(&ledger->lock);
    operation_record(ledger, operation)->is_banned = true;
    pthread_mutex_unlock(&ledger->lock);
}

void ledger_clear_switch(Ledger *ledger, const RequestField *field) {
    pthread_mutex_lock(&ledger->lock);
    field_record(ledger, field)->is_harmless_switch = true;
    pthread_mutex_unlock(&ledger->lock);
}

void ledger_note_examples(Ledger *ledger, const RequestField *field) {
    pthread_mutex_lock(&ledger->lock);
    note_seen(ledger->arena, ledger, field->is_reference ? "" : NULL, field->examples, 1);
    pthread_mutex_unlock(&ledger->lock);
}

void ledger_end_search(Ledger *ledger) {
    pthread_mutex_lock(&ledger->lock);
    ledger->is_searching = false;
    pthread_mutex_unlock(&ledger->lock);
}

bool ledger_is_mark(Ledger *ledger, String text) {
    pthread_mutex_lock(&ledger->lock);
    bool is_mark = text_is_unguessable(text) && is_owned(ledger, owned_hash(NULL, text));
    pthread_mutex_unlock(&ledger->lock);
    return is_mark;
}

bool ledger_has_seen(Ledger *ledger, const char *kind, String text, uint64_t before) {
    pthread_mutex_lock(&ledger->lock);
    bool was_seen = has_seen(ledger, kind, text, before);
    pthread_mutex_unlock(&ledger->lock);
    return was_seen;
}

bool ledger_guards_key(Ledger *ledger, const Operation *operation, const RequestField *field) {
    pthread_mutex_lock(&ledger->lock);
    bool is_guarded = guards_key(ledger, operation, field);
    pthread_mutex_unlock(&ledger->lock);
    return is_guarded;
}
