#include "flow/cleanup.h"

#include "base/interrupt.h"
#include "data/json.h"
#include "flow/door.h"
#include "flow/result_record.h"
#include "flow/sweep.h"
#include "ledger/resources.h"

typedef struct {
    Arena *arena; /* reset after each chain */
    const Flow *flow;
    Client *client;
    CleanupOptions options;
    Retry retry;
    bool is_final, run_passed;
    CleanupTally tally;
} Cleaner;

static void report_step(const Cleaner *cleaner, const Cleanup *entry, const StepResult *result) {
    bool passed = result->verdict == VERDICT_PASSED;
    bool leaves_nothing = passed || status_is_missing(result->last.status);
    StepRecord *record = leaves_nothing && cleaner->options.is_routine
                             ? step_result_outline(cleaner->arena, result)
                             : step_result_record(cleaner->arena, result);
    record->cleanup_for = entry->owner;
    record->when_error = entry->when_error;
    reporter_emit(cleaner->flow->reporter, &(Event){.kind = EVENT_STEP_FINISHED,
                                                    .step = record,
                                                    .section = SECTION_CLEANUP,
                                                    .passed = passed});
}

static bool is_due(const Cleaner *cleaner, const CleanupEntry *entry) {
    return entry->run_on == RUN_ON_ALWAYS ||
           (entry->run_on == RUN_ON_SUCCESS) == cleaner->run_passed;
}

/* A paired node that the plan lists runs only if one of its entries is due. */
static bool gate_is_open(const Cleaner *cleaner, const Node *node) {
    bool is_listed = false;
    LIST_EACH (const CleanupEntry, entry, &cleaner->flow->instance->cleanup) {
        if (entry->node == node && is_due(cleaner, entry))
            return true;
        is_listed |= entry->node == node && entry->paired;
    }
    return !is_listed || !cleaner->is_final;
}

static bool is_skipped(const Cleaner *cleaner, const CleanupPairing *pairing,
                       const Cleanup *entry) {
    if (!gate_is_open(cleaner, pairing->node))
        return true;
    if (!entry->released_by && !entry->when_is_false)
        return false;
    SkipRecord skip = {.node = pairing->node->name,
                       .cleanup_for = entry->owner,
                       .reason = entry->released_by ? "released" : "when",
                       .released_by = entry->released_by,
                       .when = entry->released_by ? STRING("") : predicate_text(pairing->when)};
    if (!cleaner->options.silent)
        reporter_emit(cleaner->flow->reporter, &(Event){.kind = EVENT_CLEANUP_SKIPPED,
                                                        .skip = &skip,
                                                        .section = SECTION_CLEANUP,
                                                        .passed = true});
    return true;
}

/* `missing` gets a required input that cannot be found. */
static Value *find_inputs(const Cleaner *cleaner, const Node *node, const Cleanup *entry,
                          const char **missing) {
    Value *inputs = value_object(cleaner->arena);
    LIST_EACH (const Input, input, &node->inputs) {
        const Value *value = value_get(entry->known, input->name);
        if (!value && entry->may_search)
            value = scope_latest_output(cleaner->options.scope, input->name, NULL);
        if (!value_is_unset(value))
            value_add(cleaner->arena, inputs, input->name, value);
        else if (!input->optional)
            *missing = input->name;
    }
    return inputs;
}

static void note_leftover(Cleaner *cleaner, const Node *node, const Cleanup *entry,
                          const Value *inputs, const char *reason) {
    Arena *arena = cleaner->arena;
    cleaner->tally.failed++;
    if (!entry->owner || cleaner->options.may_fail)
        return;
    const char *with = inputs->count > 0 ? string_printable(arena, json_encode(arena, inputs)) : "";
    ledger_note_failure(
        cleaner->flow->ledger, entry->resource, entry->owner,
        text_format(arena, "%s%s%s %s", node->name, with[0] ? " " : "", with, reason));
}

/* Sends one cleanup step. Returns its result if it succeeded. */
static const StepResult *send_link(Cleaner *cleaner, const Node *node, const Cleanup *entry) {
    Arena *arena = cleaner->arena;
    const Flow *flow = cleaner->flow;
    const char *missing = NULL;
    StepOptions options = {.inputs = find_inputs(cleaner, node, entry, &missing),
                           .as_cleanup = true,
                           .is_fuzzing = entry->step && !entry->may_search,
                           .no_retries = flow_server_is_away(flow),
                           .tolerated_interrupts = CLEANUP_TOLERATED_INTERRUPTS,
                           .deadline = flow_cleanup_deadline(flow)};
    if (interrupt_count() > CLEANUP_TOLERATED_INTERRUPTS ||
        (options.deadline != 0 && clock_monotonic() >= options.deadline)) {
        note_leftover(cleaner, node, entry, options.inputs, "was not sent: interrupted");
        return NULL;
    }
    Step *step = ARENA_NEW(arena, Step);
    *step = (Step){
        .id = flow_next_cleanup_id(arena, flow, node), .node = node, .retry = &cleaner->retry};
    const StepResult *result = step_run(arena, flow, cleaner->client, NULL, step, &options);
    const Attempt *attempt = &result->last;
    /* What the step gave was not new, so there is nothing of the run's to remove. */
    if (attempt->veto)
        return NULL;
    flow_note_server_away(flow, attempt->failure == WIRE_CANNOT_CONNECT ||
                                    attempt->failure == WIRE_TIMEOUT ||
                                    (attempt->status == 429 && options.is_fuzzing));
    cleaner->tally.ran++;
    if (!cleaner->options.silent)
        report_step(cleaner, entry, result);
    bool has_deleted = attempt_succeeded(attempt) && text_equal(attempt->request->method, "DELETE");
    if (attempt->status == 409)
        ledger_note_held(flow->ledger, entry->resource);
    else if (has_deleted && attempt_was_sent_to_login(arena, attempt))
        note_leftover(cleaner, node, entry, options.inputs, "was redirected to a login");
    else if (has_deleted)
        ledger_note_deleted(flow->ledger, request_bare_path(attempt->request));
    if (attempt_succeeded(attempt))
        return result;
    missing = missing && value_get(result->inputs, missing) ? NULL : missing;
    bool is_gone = !missing && status_is_missing(attempt->status);
    if (missing && !attempt->request)
        note_leftover(cleaner, node, entry, options.inputs,
                      text_format(arena, "was not sent: no output gives its input %s", missing));
    else if (!is_gone)
        note_leftover(cleaner, node, entry, options.inputs,
                      attempt->response ? result->message
                                        : text_format(arena, "failed: %s", result->message));
    return NULL;
}

static void run_chain(Cleaner *cleaner, const Node *node, Cleanup entry) {
    Arena *arena = cleaner->arena;
    entry.known = value_object_from(arena, entry.known);
    for (const StepResult *result; (result = send_link(cleaner, node, &entry)) && node->cleanup;
         node = node->cleanup->node) {
        VALUE_EACH_MEMBER (output, result->last.outputs)
            value_set(arena, entry.known, output->key, output->value);
        entry.owner = result->id;
        cleanup_test_when(arena, node->cleanup, result->last.outputs, &entry);
        if (is_skipped(cleaner, node->cleanup, &entry))
            break;
    }
}

/* The ledger sees for itself whether an inferred cleanup removed the thing, and knows where else to
 * look if a case renamed it. Of a project's own cleanup it has only our word. */
static void settle(const Cleaner *cleaner, const Cleanup *entry) {
    Caller caller = flow_caller(cleaner->flow, cleaner->client);
    if (flow_operation(cleaner->flow, entry->step->node)->is_users)
        ledger_close(caller.ledger, entry->resource);
    else if (entry->resource != 0)
        sweep(&caller, &(SweepOptions){.only = entry->resource});
}

static void run_stack(Cleaner *cleaner, CleanupStack *stack) {
    const Step *only = cleaner->options.only;
    for (size_t i = stack->entries.count; i > 0; i--) {
        const Cleanup *entry = &stack->entries.items[i - 1];
        const CleanupPairing *pairing = entry->step->node->cleanup;
        if (only && entry->step != only)
            continue;
        size_t failed = cleaner->tally.failed;
        if (!is_skipped(cleaner, pairing, entry))
            run_chain(cleaner, pairing->node, *entry);
        if (cleaner->tally.failed == failed)
            settle(cleaner, entry);
        /* A sweep will try again at what an inferred cleanup failed to remove. */
        if (cleaner->tally.failed == failed || cleaner->options.may_fail ||
            flow_operation(cleaner->flow, entry->step->node)->is_users)
            cleanup_owe(cleaner->flow, entry, -1);
        arena_reset(cleaner->arena);
    }
    size_t kept = 0;
    for (size_t i = 0; only && i < stack->entries.count; i++)
        if (stack->entries.items[i].step != only)
            stack->entries.items[kept++] = stack->entries.items[i];
    stack->entries.count = kept;
}

CleanupTally cleanup_run(CleanupStack *stack, const Flow *flow, Client *client,
                         const CleanupOptions *options) {
    if (stack->entries.count == 0)
        return (CleanupTally){0};
    RetryRule transient = {.category = CATEGORY_TRANSIENT};
    Cleaner cleaner = {arena_create(), flow, client, options ? *options : (CleanupOptions){0},
                       .retry = {CLEANUP_RETRIES, {&transient, 1, 1}}};
    run_stack(&cleaner, stack);
    arena_destroy(cleaner.arena);
    return cleaner.tally;
}

CleanupTally cleanup_finish(CleanupStack *stack, const Flow *flow, Client *client,
                            const Scope *scope, bool run_passed) {
    Cleaner cleaner = {arena_create(),
                       flow,
                       client,
                       .options = {.scope = scope},
                       .retry = {CLEANUP_RETRIES},
                       .is_final = true,
                       .run_passed = run_passed};
    LIST_EACH (const CleanupEntry, entry, &flow->instance->cleanup)
        if (!entry->paired && is_due(&cleaner, entry))
            run_chain(&cleaner, entry->node, (Cleanup){.may_search = true});
    run_stack(&cleaner, stack);
    arena_destroy(cleaner.arena);
    return cleaner.tally;
}
