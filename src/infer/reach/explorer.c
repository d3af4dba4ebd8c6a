#include "infer/reach/explorer.h"

#include "base/interrupt.h"
#include "infer/reach/locate.h"

enum {
    FIRST_TRIES = 3,
    KEYLESS_TRIES = 10, /* under a key that names nothing, the best body is refused */
    TRIES = 40,
    FIRST_REFUSALS = 20,
    REFUSALS = 60,
    SHORT_TURNS = 100,
    LONG_TURNS = 20
};

bool explorer_must_stop(const Explorer *explorer) {
    const ReachOptions *options = &explorer->options;
    return error_failed(explorer->error) || explorer->is_locked_out || interrupt_count() > 0 ||
           (options->requests > 0 && explorer->setups->requests >= options->requests) ||
           (options->deadline > 0 && clock_monotonic() >= options->deadline);
}

const Suppliers *explorer_suppliers(Explorer *explorer, const Operation *operation,
                                    const RequestField *field) {
    Suppliers *suppliers = map_get_pointer(&explorer->suppliers, field);
    if (!suppliers) {
        suppliers = ARENA_NEW(explorer->arena, Suppliers);
        const Supplier *shown = map_get_text(&explorer->links, field->key);
        if (shown)
            LIST_PUSH(explorer->arena, suppliers, *shown);
        Suppliers declared = suppliers_of(explorer->arena, explorer->catalog, operation, field);
        LIST_EACH (const Supplier, supplier, &declared)
            LIST_PUSH(explorer->arena, suppliers, *supplier);
        map_put_pointer(explorer->arena, &explorer->suppliers, field, suppliers);
    }
    return suppliers;
}

const char *explorer_doubt_name(Arena *arena, const Fill *fill) {
    return text_format(arena, "%s %zu %s", fill->field->key, fill->source->operation->index,
                       fill->locator.text);
}

/* Small IDs of different kinds are often equal, so a 200 alone proves nothing. */
static void check_reading(Explorer *explorer, const Call *call, Answer *answer) {
    const Fill *subject = call_subject(call);
    if (call->operation->effect != EFFECT_READ || !operation_ends_in_key(call->operation) ||
        !subject || subject->field != operation_last_key(call->operation) ||
        subject->ownership != OWNERSHIP_OURS || !call_makes(subject->source) || !answer->of_subject)
        return;
    /* Nothing else could be found under a name that the run made up. */
    bool is_mark = subject->locator.kind == LOCATOR_SENT &&
                   ledger_is_mark(explorer->setups->caller.ledger, subject->value->text);
    if (answer->succeeded && !is_mark &&
        answers_disagree(explorer->arena, subject->source, answer->of_subject, answer))
        *answer = (Answer){.status = 404,
                           .complaint = "",
                           .excerpt = "it showed another resource than the one just made"};
    /* One good reading settles it, since a 404 may come after a delete. */
    const char *name = explorer_doubt_name(explorer->arena, subject);
    if (answer->succeeded ||
        (answer->status == 404 && !map_find(&explorer->doubts, string_of(name))))
        map_put_text(explorer->arena, &explorer->doubts, name, answer->succeeded ? NULL : call);
}

static void watch_write(Explorer *explorer, const Call *call, Answer *answer) {
    Discovery *discovery = &explorer->discoveries[call->operation->index];
    if (!answer->succeeded || call->operation->effect == EFFECT_READ || discovery->is_watched ||
        explorer->peril > PERIL_NONE)
        return;
    discovery->is_watched = true;
    discovery->skipped = watch_after_write(explorer->watch, call, answer);
    if (discovery->skipped)
        *answer = (Answer){.setup_failed = true, .complaint = "", .excerpt = discovery->skipped};
    else
        proof_find_keys(explorer, call, answer);
}

static void report_absence(const Setups *setups, Error *error) {
    if (setups->dropped)
        error_fail(error, "the API went away during %s, which may have crashed it: %s",
                   setups->dropped, setups->unreachable);
    else
        error_fail(error, "%s%s", setups->requests > 0 ? "the API went away: " : "",
                   setups->unreachable);
}

Answer explorer_send(Explorer *explorer, const Call *call) {
    Answer answer = setups_send(explorer->setups, call);
    if (!answer.succeeded && watch_clear_way(explorer->watch, call, &answer))
        answer = setups_send(explorer->setups, call);
    bool was_throttled = explorer->setups->was_throttled;
    watch_write(explorer, call, &answer);
    if (was_throttled &&
        watch_recover(explorer->watch, explorer->catalog, explorer->setups->caller.client)) {
        const Harm *harm = &explorer->watch->harms.items[explorer->watch->harms.count - 1];
        explorer->discoveries[harm->operation->index].reached = false;
        explorer->discoveries[harm->operation->index].skipped = harm->reason;
    }
    if (explorer->setups->unreachable && !error_failed(explorer->error))
        report_absence(explorer->setups, explorer->error);
    credential_watch(explorer, call->operation, &answer);
    check_reading(explorer, call, &answer);
    if (answer.succeeded && call->operation->effect == EFFECT_READ && !call_is_scoped(call, NULL) &&
        call->after.count == 0)
        pool_note_answer(&explorer->pool, answer.body);
    explorer->refusals_left -= !answer.succeeded && explorer->refusals_left > 0;
    return answer;
}

Answer *explorer_answer(Explorer *explorer, const Call *call) {
    const char *fingerprint = call_fingerprint(explorer->arena, call);
    Answer *answer = map_get_text(&explorer->answers, fingerprint);
    if (!answer) {
        answer = ARENA_NEW(explorer->arena, Answer);
        *answer = explorer_send(explorer, call);
        map_put_text(explorer->arena, &explorer->answers, fingerprint, answer);
    }
    return answer;
}

/* A key that had to be repaired replaces the one that was known. */
static void remember_keys(Explorer *explorer, const Call *first, const Call *call) {
    LIST_EACH (const Fill, fill, &call->fills) {
        const Fill *known = map_get_text(&explorer->keys, fill->field->key);
        const Fill *tried = call_fill(first, fill->field);
        if (!fill->field->key || !fill->source || fill->source->is_twin)
            continue;
        bool was_repaired = known && tried && tried->source &&
                            tried->source->operation == fill->source->operation &&
                            !locator_equal(tried->locator, fill->locator);
        if (!known)
            map_put_text(explorer->arena, &explorer->keys, fill->field->key, fill);
        else if (fill->ownership == OWNERSHIP_OURS &&
                 (was_repaired || known->ownership != OWNERSHIP_OURS))
            map_find(&explorer->keys, string_of(fill->field->key))->value = (void *)fill;
    }
}

/* The first pass is quick, so that a budget is not used up on a few hard operations; but not with
 * those that others are waiting for. */
static size_t tries_for(const Explorer *explorer, const Call *first) {
    const Operation *operation = first->operation;
    const Discovery *discovery = &explorer->discoveries[operation->index];
    if (explorer->is_first_pass && explorer->depth == 1 && !operation->has_items &&
        !(operation_ends_in_key(operation) && operation_has_method(operation, "POST")))
        return FIRST_TRIES;
    size_t most = call_made_up_key(first) ? KEYLESS_TRIES : TRIES;
    return discovery->tries < most - FIRST_TRIES ? most - discovery->tries : FIRST_TRIES;
}

static bool may_be_tried(const Explorer *explorer, const Operation *operation) {
    return operation_may_be_sent(operation) && !explorer->discoveries[operation->index].skipped &&
           !explorer->discoveries[operation->index].blocks &&
           (operation->peril <= explorer->peril || operation->is_named) &&
           explorer->depth < DEPTH_LIMIT && !explorer_must_stop(explorer);
}

static void search(Explorer *explorer, const Operation *operation, Discovery *discovery) {
    Drafter drafter = {.explorer = explorer, .operation = operation};
    const Call *first = draft_first(&drafter);
    if (!first) {
        discovery->answer.excerpt = "the run has no ID of its own to give it";
        return;
    }
    if (operation->effect != EFFECT_READ && !discovery->is_prepared) {
        discovery->is_prepared = true;
        discovery->skipped = inventory_before_write(explorer, first);
        undo_guess(explorer, operation);
    }
    /* What was refused for want of a parent says nothing of the tries that it needs with one. */
    if (discovery->call && call_made_up_key(discovery->call) && !call_made_up_key(first))
        discovery->tries = 0;
    Discovery found = {.tries = discovery->tries};
    repair_search(&drafter, first, tries_for(explorer, first), &found);
    if (!found.call)
        return;
    discovery->reached = found.reached;
    discovery->call = found.call;
    discovery->answer = found.answer;
    discovery->tries = found.tries;
    discovery->blocks = found.blocks;
    if (!found.reached)
        return;
    remember_keys(explorer, first, found.call);
    LIST_EACH (const Call *const, earlier, &found.call->after)
        explorer->discoveries[(*earlier)->operation->index].variant_has_helped |=
            (*earlier)->is_variant;
    links_learn(explorer, found.call, &found.answer);
    LIST_EACH (const RequestField *const, field, &operation->values)
        if ((*field)->may_widen && switch_is_harmless(explorer, operation, *field))
            ledger_clear_switch(explorer->setups->caller.ledger, *field);
}

/* Under a deadline, every operation is to have a try before any has a long one. */
static Duration end_of_turn(const Explorer *explorer, const Operation *operation) {
    Duration now = clock_monotonic(), left = explorer->options.deadline - now;
    if (explorer->options.deadline == 0)
        return 0;
    return now + left / (explorer->is_first_pass && !operation_may_make(operation) ? SHORT_TURNS
                                                                                   : LONG_TURNS);
}

const Discovery *explorer_reach(Explorer *explorer, const Operation *operation) {
    Discovery *discovery = &explorer->discoveries[operation->index];
    Progress *progress = &explorer->progress[operation->index];
    if (*progress == PROGRESS_UNTRIED && may_be_tried(explorer, operation)) {
        *progress = PROGRESS_UNDER_WAY;
        /* A maker is not to go short because the first to need it was hard to please. */
        size_t callers_share = explorer->refusals_left;
        if (explorer->depth == 0)
            explorer->turn_ends = end_of_turn(explorer, operation);
        bool has_own_share = explorer->depth++ == 0 || operation_may_make(operation);
        if (has_own_share)
            explorer->refusals_left = explorer->is_first_pass ? FIRST_REFUSALS : REFUSALS;
        search(explorer, operation, discovery);
        explorer->refusals_left = has_own_share ? callers_share : explorer->refusals_left;
        explorer->depth--;
        *progress = PROGRESS_SETTLED;
    }
    return discovery->reached ? discovery : NULL;
}

void explorer_wait_longer(Explorer *explorer, const Operation *operation, Duration patience) {
    Discovery *discovery = &explorer->discoveries[operation->index];
    Duration usual = explorer->setups->patience;
    explorer->setups->patience = patience;
    Answer *kept = explorer_answer(explorer, discovery->call);
    *kept = explorer_send(explorer, discovery->call);
    explorer->setups->patience = usual;
    discovery->blocks = kept->is_late;
}
