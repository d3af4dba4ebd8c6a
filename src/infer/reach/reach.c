#include "infer/reach/reach.h"

#include "base/interrupt.h"
#include "infer/reach/complaint.h"
#include "infer/reach/explorer.h"
#include "infer/reach/locate.h"

enum {
    PASS_LIMIT = 5,
    DEPTH_LIMIT = 16,
    FIRST_TRIES = 3,
    TRIES = 40,
    FIRST_REFUSALS = 20,
    REFUSALS = 60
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
        *suppliers = suppliers_of(explorer->arena, explorer->catalog, operation, field);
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
        !subject || subject->ownership != OWNERSHIP_OURS || !call_makes(subject->source) ||
        !answer->of_subject)
        return;
    if (answer->succeeded &&
        answers_disagree(explorer->arena, subject->source, answer->of_subject, answer))
        *answer = (Answer){.status = 404,
                           .complaint = "",
                           .excerpt = "it showed another resource than the one just made"};
    if (answer->status == 404)
        map_put_text(explorer->arena, &explorer->doubts,
                     explorer_doubt_name(explorer->arena, subject), call);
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

Answer explorer_send(Explorer *explorer, const Call *call) {
    Answer answer = setups_send(explorer->setups, call);
    watch_write(explorer, call, &answer);
    if (explorer->setups->unreachable && !error_failed(explorer->error))
        error_fail(explorer->error, "%s%s",
                   explorer->setups->requests > 0 ? "the API went away: " : "",
                   explorer->setups->unreachable);
    credential_watch(explorer, call->operation, &answer);
    check_reading(explorer, call, &answer);
    if (answer.succeeded && call->operation->effect == EFFECT_READ && !call_is_scoped(call, NULL) &&
        call->after.count == 0)
        pool_note_answer(&explorer->pool, answer.body);
    explorer->refusals_left -= !answer.succeeded && explorer->refusals_left > 0;
    return answer;
}

const Answer *explorer_answer(Explorer *explorer, const Call *call) {
    const char *fingerprint = call_fingerprint(explorer->arena, call);
    Answer *answer = map_get_text(&explorer->answers, fingerprint);
    if (!answer) {
        answer = ARENA_NEW(explorer->arena, Answer);
        *answer = explorer_send(explorer, call);
        map_put_text(explorer->arena, &explorer->answers, fingerprint, answer);
    }
    return answer;
}

static void remember_keys(Explorer *explorer, const Call *call) {
    LIST_EACH (const Fill, fill, &call->fills) {
        const Fill *known = map_get_text(&explorer->keys, fill->field->key);
        if (fill->field->key && fill->source && !fill->source->is_twin &&
            (!known || (known->ownership != OWNERSHIP_OURS && fill->ownership == OWNERSHIP_OURS)))
            map_put_text(explorer->arena, &explorer->keys, fill->field->key, fill);
    }
}

/* The first pass is quick, so that a budget is not used up on a few hard operations; but not with
 * those that others are waiting for. */
static size_t tries_for(const Explorer *explorer, const Operation *operation) {
    const Discovery *discovery = &explorer->discoveries[operation->index];
    if (explorer->is_first_pass && explorer->depth == 1 && !operation->has_items)
        return FIRST_TRIES;
    return discovery->tries < TRIES - FIRST_TRIES ? TRIES - discovery->tries : FIRST_TRIES;
}

static bool may_be_tried(const Explorer *explorer, const Operation *operation) {
    return operation_may_be_sent(operation) && !explorer->discoveries[operation->index].skipped &&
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
    Discovery found = {.tries = discovery->tries};
    repair_search(&drafter, first, tries_for(explorer, operation), &found);
    if (!found.call)
        return;
    discovery->reached = found.reached;
    discovery->call = found.call;
    discovery->answer = found.answer;
    discovery->tries = found.tries;
    if (!found.reached)
        return;
    remember_keys(explorer, found.call);
    LIST_EACH (const RequestField *const, field, &operation->values)
        if ((*field)->may_widen && switch_is_harmless(explorer, operation, *field))
            ledger_clear_switch(explorer->setups->caller.ledger, *field);
}

const Discovery *explorer_reach(Explorer *explorer, const Operation *operation) {
    Discovery *discovery = &explorer->discoveries[operation->index];
    Progress *progress = &explorer->progress[operation->index];
    if (*progress == PROGRESS_UNTRIED && may_be_tried(explorer, operation)) {
        *progress = PROGRESS_UNDER_WAY;
        if (explorer->depth++ == 0)
            explorer->refusals_left = explorer->is_first_pass ? FIRST_REFUSALS : REFUSALS;
        search(explorer, operation, discovery);
        explorer->depth--;
        *progress = PROGRESS_SETTLED;
    }
    return discovery->reached ? discovery : NULL;
}

/* Makers first, outer before inner, so that the rest find their suppliers ready. */
static size_t turn_of(const Operation *operation) {
    size_t depth = operation->keys.count < DEPTH_LIMIT ? operation->keys.count : DEPTH_LIMIT;
    return operation->surely_creates ? depth : DEPTH_LIMIT + 1;
}

static size_t count_reached(const Explorer *explorer) {
    size_t count = 0;
    for (size_t i = 0; i < explorer->catalog->operations.count; i++)
        count += explorer->discoveries[i].reached;
    return count;
}

/* A call that was sent before is not sent again, so a further pass costs only what is new. */
static void make_pass(Explorer *explorer) {
    const Operations *all = &explorer->catalog->operations;
    for (size_t i = 0; i < all->count; i++)
        if (!explorer->discoveries[i].reached)
            explorer->progress[i] = PROGRESS_UNTRIED;
    for (size_t turn = 0; turn <= DEPTH_LIMIT + 1; turn++) {
        LIST_EACH (const Operation *const, operation, all)
            if ((*operation)->chosen && turn_of(*operation) == turn)
                explorer_reach(explorer, *operation);
        undo_pair_makers(explorer);
    }
}

static const Operation *lacking_maker(Explorer *explorer, const Call *call) {
    LIST_EACH (const Fill, fill, &call->fills) {
        const RequestField *field = fill->field;
        if (fill->source || !(field->key || field->is_id))
            continue;
        const Suppliers *suppliers = explorer_suppliers(explorer, call->operation, field);
        const Operation *maker =
            suppliers->count > 0 && suppliers->items[0].likeness >= LIKENESS_KIND
                ? suppliers->items[0].operation
                : NULL;
        if (maker && maker->surely_creates && !explorer->discoveries[maker->index].reached)
            return maker;
    }
    return NULL;
}

/* Whether the call names something that does not exist, where only older data would. */
static bool lacks_only_older_data(Explorer *explorer, const Call *call) {
    LIST_EACH (const Fill, fill, &call->fills) {
        const RequestField *field = fill->field;
        if (fill->source || !field->is_reference || !field->required ||
            field_has_maker(explorer, call->operation, field))
            continue;
        const Suppliers *suppliers = explorer_suppliers(explorer, call->operation, field);
        if (field->is_subject ||
            (suppliers->count > 0 && suppliers->items[0].likeness >= LIKENESS_KIND))
            return true;
    }
    return false;
}

static const RequestField *wanted_field(Arena *arena, const Discovery *discovery) {
    const Fill *key = call_made_up_key(discovery->call);
    if (key && discovery->answer.status == 404)
        return key->field;
    Mentions mentions = complaint_mentions(arena, discovery->call, &discovery->answer);
    LIST_EACH (const Mention, mention, &mentions) {
        const Fill *fill = call_fill(discovery->call, mention->field);
        if (mention->field->kind == FIELD_VALUE && mention->score >= MENTION_EXACT &&
            !(fill && (fill->is_given || fill->ownership == OWNERSHIP_OURS)))
            return mention->field;
    }
    return NULL;
}

/* A write that could be tried only on what does not exist was not failed by the search. */
static void explain_gap(Explorer *explorer, const Operation *operation, Discovery *discovery) {
    discovery->lacks = discovery->call ? lacking_maker(explorer, discovery->call) : NULL;
    discovery->wanted = discovery->call ? wanted_field(explorer->arena, discovery) : NULL;
    if (operation->effect == EFFECT_READ || explorer->catalog->is_disposable || discovery->lacks)
        return;
    bool needs_older =
        discovery->call
            ? discovery->answer.status == 404 && lacks_only_older_data(explorer, discovery->call)
            : discovery->answer.excerpt &&
                  (!operation->subject ||
                   !field_has_maker(explorer, operation, operation->subject));
    if (needs_older)
        discovery->skipped = "nothing creates what it works on, so it could only change older data";
}

bool reach_run(Setups *setups, const Catalog *catalog, const ReachOptions *options, Reach *reach,
               Error *error) {
    Arena *arena = setups->arena;
    size_t count = catalog->operations.count;
    Explorer *explorer = ARENA_NEW(arena, Explorer);
    *explorer = (Explorer){.arena = arena,
                           .catalog = catalog,
                           .setups = setups,
                           .watch = ARENA_NEW(arena, Watch),
                           .options = *options,
                           .pool = {.arena = arena},
                           .error = error,
                           .discoveries = ARENA_ARRAY(arena, Discovery, count),
                           .progress = ARENA_ARRAY(arena, Progress, count)};
    *explorer->watch = (Watch){.setups = setups, .is_disposable = catalog->is_disposable};
    inventory_take(explorer);
    for (size_t pass = 0, before = NOT_FOUND;
         pass < PASS_LIMIT && before != count_reached(explorer); pass++) {
        explorer->is_first_pass = pass == 0;
        before = explorer->is_first_pass ? NOT_FOUND : count_reached(explorer);
        make_pass(explorer);
    }
    enrich_updates(explorer);
    /* The budget does not cover cleaning up. */
    explorer->options.requests = 0;
    explorer->options.deadline = 0;
    undo_pair_makers(explorer);
    LIST_EACH (const Operation *const, operation, &catalog->operations) {
        Discovery *discovery = &explorer->discoveries[(*operation)->index];
        if (!discovery->reached && discovery->look) {
            discovery->reached = true;
            discovery->call = discovery->look;
            discovery->answer = *explorer_answer(explorer, discovery->look);
        }
        if (!discovery->reached && !discovery->skipped)
            explain_gap(explorer, *operation, discovery);
    }
    *reach = (Reach){.catalog = catalog,
                     .discoveries = explorer->discoveries,
                     .watch = explorer->watch,
                     .explorer = explorer};
    credential_conclude(explorer, reach);
    return !error_failed(error);
}

void reach_run_last(Reach *reach) {
    Explorer *explorer = reach->explorer;
    /* That the server goes away is to be expected now. */
    explorer->error =
        arena_duplicate(explorer->arena, &(Error){.arena = explorer->arena}, sizeof(Error));
    explorer->is_first_pass = explorer->has_warned = true;
    for (explorer->peril = PERIL_DATA; explorer->peril < PERIL_COUNT; explorer->peril++) {
        LIST_EACH (const Operation *const, operation, &reach->catalog->operations) {
            Peril peril = (*operation)->peril > PERIL_DATA ? (*operation)->peril : PERIL_DATA;
            bool was_held = (*operation)->peril > PERIL_NONE ||
                            ((*operation)->effect != EFFECT_READ && (*operation)->subject &&
                             !field_has_maker(explorer, *operation, (*operation)->subject));
            if (!(*operation)->chosen || !was_held || peril != explorer->peril ||
                reach->discoveries[(*operation)->index].reached)
                continue;
            setups_forget(explorer->setups);
            explorer->progress[(*operation)->index] = PROGRESS_UNTRIED;
            explorer_reach(explorer, *operation);
        }
    }
}

const char *reach_skip_reason(const Reach *reach, const Operation *operation) {
    return operation->skipped ? operation->skipped : reach->discoveries[operation->index].skipped;
}
