#include "run/spec_flows.h"

#include "base/interrupt.h"
#include "run/spec_sharing.h"

static void relay(void *state, const Event *event) {
    SpecFlows *flows = state;
    if (flows->is_reporting)
        reporter_emit(flows->reporter, event);
}

static void note_call(SpecFlows *flows, const Call *call) {
    const Call *undo = flows->reach->discoveries[call->operation->index].undo;
    call_declare(flows->caller.ledger, call);
    if (!undo)
        return;
    call_declare(flows->caller.ledger, undo);
    blueprint_pair(&flows->blueprint, call, undo);
}

static bool build_project(SpecFlows *flows, Error *error) {
    Arena *arena = flows->session->arena;
    const OpenApi *spec = flows->reach->catalog->spec;
    Map noted = {0};
    LIST_EACH (const Lifecycle, lifecycle, &flows->lifecycles)
        LIST_EACH (const Call *const, call, &lifecycle->chain)
            if (map_put_pointer(arena, &noted, (*call)->origin, *call))
                note_call(flows, *call);
    LIST_EACH (const Lifecycle, lifecycle, &flows->lifecycles)
        blueprint_plan(&flows->blueprint, &lifecycle->chain, NULL);
    ProjectDocuments documents = blueprint_documents(&flows->blueprint, spec->name);
    flows->project = project_decode(arena, &documents, error);
    if (!flows->project)
        return false;
    flows->project->environment = flows->session->project->environment;
    project_use_openapi(flows->project, spec, error);
    LIST_EACH (Node *const, node, &flows->project->graph->nodes) {
        (*node)->operation = flows->reach->catalog->operations.items[(*node)->spec_entry->index];
        (*node)->proto_types = flows->caller.proto;
    }
    return true;
}

static PlanRun *run_once(SpecFlows *flows, const Lifecycle *lifecycle, bool *borrows,
                         Error *error) {
    const Session *session = flows->session;
    Arena *arena = session->arena;
    Error problems = {.arena = arena};
    const Plan *plan = plan_decode(
        arena,
        blueprint_plan(&flows->blueprint, &lifecycle->chain, lifecycle_title(arena, lifecycle)),
        &problems);
    const PlanInstance *instance =
        plan ? plan_instantiate(arena, flows->project, plan, NULL, &problems) : NULL;
    if (!instance) {
        error_fail(error, "the flow of %s: %s", lifecycle->name, error_message(arena, &problems));
        return NULL;
    }
    Flow *flow = flow_create(arena, instance, &session->connection, flows->caller.ledger,
                             session->options.seed, &flows->relay);
    PlanRun *run = plan_run_create(arena, flow, flows->caller.client);
    *borrows = *borrows && sharing_borrow(&flows->made, lifecycle, run) > 0;
    plan_run_steps(run);
    return run;
}

/* NULL if the plan passed, or failed only where it was expected to. */
static const Call *failed_call(Arena *arena, const Lifecycle *lifecycle, const PlanRun *run) {
    if (run->outcome == OUTCOME_PASSED || run->outcome == OUTCOME_ABORTED)
        return NULL;
    const char *id = run->scope.results.items[run->scope.results.count - 1]->id;
    LIST_EACH (const Call *const, call, &lifecycle->chain)
        if (text_equal(call_step_id(arena, *call), id))
            return lifecycle->is_refused && *call == chain_last(&lifecycle->chain) ? NULL : *call;
    return NULL;
}

static PlanRun *run_until_it_passes(SpecFlows *flows, size_t index, Error *error) {
    Arena *arena = flows->session->arena;
    bool borrows = flows->shares;
    while (flows->lifecycles.items[index].targets.count > 0) {
        Lifecycle *lifecycle = &flows->lifecycles.items[index];
        PlanRun *run = run_once(flows, lifecycle, &borrows, error);
        const Call *failed = run ? failed_call(arena, lifecycle, run) : NULL;
        if (run && !failed)
            sharing_offer(&flows->made, lifecycle, run);
        if (!failed)
            return run;
        plan_run_cleanup(run);
        flows->is_over_budget =
            run->scope.results.items[run->scope.results.count - 1]->last.is_over_budget;
        if (flows->is_over_budget)
            return NULL;
        /* What another flow has done there may be in the way. */
        if (borrows) {
            borrows = false;
            continue;
        }
        size_t before = lifecycle->targets.count;
        Lifecycles spares = lifecycle_drop(arena, flows->reach, lifecycle, failed);
        if (lifecycle->targets.count + spares.count < before && !lifecycle->is_refused)
            LIST_PUSH(arena, &flows->warnings,
                      text_format(arena,
                                  "a flow that worked once did not work again, and is not "
                                  "fuzzed from there on: %s",
                                  run->error));
        LIST_EACH (const Lifecycle, spare, &spares)
            LIST_PUSH(arena, &flows->lifecycles, *spare);
    }
    return NULL;
}

static size_t count_writes(const Lifecycle *lifecycle) {
    size_t count = 0;
    LIST_EACH (const Call *const, call, &lifecycle->chain)
        count += (*call)->operation->effect != EFFECT_READ;
    return count;
}

/* By the writes that each takes for one target, so that a short budget leaves out the fewest. */
static void put_cheapest_first(Lifecycles *lifecycles) {
    Lifecycle *items = lifecycles->items;
    for (size_t i = 1; i < lifecycles->count; i++) {
        Lifecycle moved = items[i];
        size_t at = i, writes = count_writes(&moved);
        for (; at > 0 && count_writes(&items[at - 1]) * moved.targets.count >
                             writes * items[at - 1].targets.count;
             at--)
            items[at] = items[at - 1];
        items[at] = moved;
    }
}

bool spec_flows_run(SpecFlows *flows, const Value *error_rules, bool must_run_all, Error *error) {
    Arena *arena = flows->session->arena;

    flows->relay = (Reporter){relay, flows};
    /* A plan that is saved for the user must be seen to pass alone. */
    flows->shares = !must_run_all;

    flows->blueprint = (Blueprint){.arena = arena,
                                   .spec = flows->reach->catalog->spec,
                                   .error_rules = error_rules,
                                   .proto = flows->caller.proto};
    flows->lifecycles = lifecycles_of(arena, flows->reach);
    if (!build_project(flows, error))
        return false;
    put_cheapest_first(&flows->lifecycles);
    /* The rest is for the cases. */
    Share share = share_of_all(&flows->campaign->budget);
    share.limit -= share.limit / 4;
    share.deadline -= share.budget->length / 4;
    size_t late = 0;
    for (size_t i = 0; i < flows->lifecycles.count; i++) {
        bool is_late =
            flows->is_over_budget || (i > 0 && !must_run_all && !share_has_room(&share, 1));
        late += is_late ? flows->lifecycles.items[i].targets.count : 0;
        PlanRun *run = is_late || interrupt_count() > 0 || error_failed(error)
                           ? NULL
                           : run_until_it_passes(flows, i, error);
        if (run && run->outcome != OUTCOME_ABORTED) {
            run->outcome = OUTCOME_PASSED;
            run->error = NULL;
        }
        LIST_PUSH(arena, &flows->runs, run);
    }
    if (late > 0)
        LIST_PUSH(arena, &flows->warnings,
                  text_format(arena,
                              "the budget left no time to fuzz %zu operation%s; give more, or "
                              "choose fewer with --include",
                              late, text_plural(late)));
    return !error_failed(error);
}

void spec_flows_report(SpecFlows *flows) {
    Arena *scratch = arena_create();
    Map reported = {0};
    LIST_EACH (PlanRun *const, run, &flows->runs) {
        for (size_t i = 0; *run && i < (*run)->scope.results.count; i++) {
            const StepResult *result = (*run)->scope.results.items[i];
            if (result->verdict != VERDICT_PASSED ||
                !map_put_text(scratch, &reported, result->id, result))
                continue;
            reporter_emit(flows->reporter, &(Event){.kind = EVENT_STEP_FINISHED,
                                                    .data = step_result_record(scratch, result),
                                                    .position = reported.count,
                                                    .passed = true});
        }
    }
    LIST_EACH (const char *const, text, &flows->warnings)
        reporter_emit(flows->reporter,
                      &(Event){.kind = EVENT_WARNING, .section = SECTION_FUZZ, .text = *text});
    flows->is_reporting = true;
    arena_destroy(scratch);
}

Fuzzers spec_flows_fuzzers(SpecFlows *flows, const FuzzHost *host, Error *error) {
    Arena *arena = flows->session->arena;
    Fuzzers fuzzers = {0};
    for (size_t i = 0; i < flows->runs.count; i++) {
        const Lifecycle *lifecycle = &flows->lifecycles.items[i];
        if (!flows->runs.items[i])
            continue;
        NameList *targets = ARENA_NEW(arena, NameList);
        LIST_EACH (const Call *const, target, &lifecycle->targets)
            LIST_PUSH(arena, targets, call_step_id(arena, *target));
        FuzzHost *own = arena_duplicate(arena, host, sizeof *host);
        own->plan_name = lifecycle->name;
        own->targets = targets;
        own->refused_targets = lifecycle->is_refused;

        Fuzzer *fuzzer = fuzzer_create(flows->campaign, flows->runs.items[i], own, error);
        if (fuzzer)
            LIST_PUSH(arena, &fuzzers, fuzzer);
    }
    return fuzzers;
}
