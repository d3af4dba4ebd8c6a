#include "run/spec_flows.h"

#include "base/interrupt.h"
#include "flow/result_record.h"
#include "run/spec_sharing.h"

/* However long the flows take, this part of a budget is left for the cases. */
#define CASE_PARTS 4

/* The cases of an operation that was refused mostly meet the same refusal. */
#define REFUSED_WORTH 0.25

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
    Arena *scratch = arena_create();
    LIST_EACH (const Lifecycle, lifecycle, &flows->lifecycles) {
        blueprint_plan(scratch, &flows->blueprint, &lifecycle->chain, NULL);
        arena_reset(scratch);
    }
    arena_destroy(scratch);
    ProjectDocuments documents = blueprint_documents(arena, &flows->blueprint, spec->name);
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

static PlanRun *create_run(SpecFlows *flows, const Lifecycle *lifecycle, Error *error) {
    const Session *session = flows->session;
    Arena *arena = session->arena;
    Error problems = {.arena = arena};
    const Plan *plan = plan_decode(arena,
                                   blueprint_plan(arena, &flows->blueprint, &lifecycle->chain,
                                                  lifecycle_title(arena, lifecycle)),
                                   &problems);
    const PlanInstance *instance =
        plan ? plan_instantiate(arena, flows->project, plan, NULL, &problems) : NULL;
    if (!instance) {
        error_fail(error, "the flow of %s: %s", lifecycle->name, error_message(arena, &problems));
        return NULL;
    }
    Flow *flow = flow_create(arena, instance, &session->connection, flows->caller.ledger,
                             session->options.seed, flows->relay);
    return plan_run_create(arena, flow, flows->caller.client);
}

/* NULL if the plan passed, or failed only where it was expected to. */
static const Call *failed_call(const Lifecycle *lifecycle, const PlanRun *run) {
    if (run->outcome == OUTCOME_PASSED || run->outcome == OUTCOME_ABORTED)
        return NULL;
    const char *id = run->scope.results.items[run->scope.results.count - 1]->id;
    LIST_EACH (const Call *const, call, &lifecycle->chain)
        if (call_has_step_id(*call, id))
            return lifecycle->is_refused && *call == chain_last(&lifecycle->chain) ? NULL : *call;
    return NULL;
}

/* Whether all its targets can do without the step that failed, if only in a flow of their own. A
 * failed write may have left its mark on the reads after it. */
static bool can_go_on(const Lifecycle *before, const Lifecycle *after, const Lifecycles *spares,
                      const Call *failed) {
    return after->targets.count + (failed->operation->effect == EFFECT_READ ? spares->count : 0) ==
           before->targets.count;
}

static FlowRun run_until_it_passes(SpecFlows *flows, size_t index, Error *error) {
    Arena *arena = flows->session->arena;
    bool may_borrow = flows->shares, borrows = false;
    FlowRun unfinished = {0};
    while (flows->lifecycles.items[index].targets.count > 0) {
        Lifecycle *lifecycle = &flows->lifecycles.items[index];
        FlowRun try = {.run = create_run(flows, lifecycle, error)};
        PlanRun *run = try.run;
        if (!run)
            break;
        if (unfinished.run)
            sharing_resume(run, unfinished.run, &unfinished.assumed);
        else
            borrows = may_borrow && sharing_borrow(&flows->made, lifecycle, run) > 0;
        if (flows->shares)
            try.assumed = sharing_assume(&flows->made, lifecycle, run);
        plan_run_steps(run);
        const Call *failed = failed_call(lifecycle, run);
        if (!failed) {
            sharing_offer(&flows->made, lifecycle, run, &try.assumed);
            return try;
        }
        unfinished = try;
        flows->is_over_budget =
            run->scope.results.items[run->scope.results.count - 1]->last.is_over_budget;
        if (flows->is_over_budget)
            break;
        Lifecycle rest = *lifecycle;
        Lifecycles spares = lifecycle_drop(arena, flows->reach, &rest, failed);
        if (!flows->shares || !can_go_on(lifecycle, &rest, &spares, failed)) {
            plan_run_cleanup(run);
            unfinished.run = NULL;
        }
        /* What another flow has done there may be in the way. */
        if (!unfinished.run && borrows) {
            may_borrow = false;
            continue;
        }
        if (rest.targets.count + spares.count < lifecycle->targets.count && !lifecycle->is_refused)
            LIST_PUSH(arena, &flows->warnings,
                      text_format(arena,
                                  "a flow that worked once did not work again, and is not "
                                  "fuzzed from there on: %s",
                                  run->error));
        *lifecycle = rest;
        LIST_EACH (const Lifecycle, spare, &spares)
            LIST_PUSH(arena, &flows->lifecycles, *spare);
    }
    if (unfinished.run)
        plan_run_cleanup(unfinished.run);
    return (FlowRun){0};
}

/* It keeps only the targets that no plan of the user's has taken over. */
static void run_flow(SpecFlows *flows, size_t index, Error *error) {
    Arena *arena = flows->session->arena;
    FlowRun flow = run_until_it_passes(flows, index, error);
    if (!flow.run)
        return;
    if (flow.run->outcome != OUTCOME_ABORTED) {
        flow.run->outcome = OUTCOME_PASSED;
        flow.run->error = NULL;
    }
    const Lifecycle *lifecycle = &flows->lifecycles.items[index];
    flow.name = lifecycle->name;
    flow.is_refused = lifecycle->is_refused;
    LIST_EACH (const Call *const, target, &lifecycle->targets)
        if (!flows->reach->discoveries[(*target)->operation->index].is_planned)
            LIST_PUSH(arena, &flow.targets, call_step_id(arena, *target));
    LIST_PUSH(arena, &flows->runs, flow);
}

/* Reads are left out, since most are sent in only one of the flows that have them. */
static double cost_of_a_target(const SpecFlows *flows, const Lifecycle *lifecycle) {
    const Discovery *discoveries = flows->reach->discoveries;
    double cost = 1;
    LIST_EACH (const Call *const, call, &lifecycle->chain)
        if ((*call)->operation->effect != EFFECT_READ)
            cost += budget_cost(&flows->campaign->budget,
                                discoveries[(*call)->operation->index].answer.took);
    bool is_dull = lifecycle->is_refused &&
                   discoveries[chain_last(&lifecycle->chain)->operation->index].answer.status < 500;
    return cost / (is_dull ? REFUSED_WORTH : (double)lifecycle->targets.count);
}

/* So that a short budget leaves out the fewest. */
static void put_cheapest_first(SpecFlows *flows) {
    Lifecycle *items = flows->lifecycles.items;
    for (size_t i = 1; i < flows->lifecycles.count; i++) {
        Lifecycle moved = items[i];
        double cost = cost_of_a_target(flows, &moved);
        size_t at = i;
        for (; at > 0 && cost_of_a_target(flows, &items[at - 1]) > cost; at--)
            items[at] = items[at - 1];
        items[at] = moved;
    }
}

bool spec_flows_run(SpecFlows *flows, const Value *error_rules, bool must_run_all, Error *error) {
    Arena *arena = flows->session->arena;

    /* A plan that is saved for the user must be seen to pass alone. */
    flows->shares = !must_run_all;

    flows->blueprint = (Blueprint){.arena = arena,
                                   .spec = flows->reach->catalog->spec,
                                   .error_rules = error_rules,
                                   .proto = flows->caller.proto};
    flows->lifecycles = lifecycles_of(arena, flows->reach);
    if (!build_project(flows, error))
        return false;
    put_cheapest_first(flows);
    Share share = share_of_all(&flows->campaign->budget);
    share.limit -= share.limit / CASE_PARTS;
    share.deadline -= share.budget->length / CASE_PARTS;
    size_t late = 0;
    for (size_t i = 0; i < flows->lifecycles.count; i++) {
        bool is_late =
            flows->is_over_budget || (i > 0 && !must_run_all && !share_has_room(&share, 1));
        late += is_late ? flows->lifecycles.items[i].targets.count : 0;
        if (!is_late && interrupt_count() == 0 && !error_failed(error))
            run_flow(flows, i, error);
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
    LIST_EACH (const FlowRun, flow, &flows->runs) {
        for (size_t i = 0; i < flow->run->scope.results.count; i++) {
            const StepResult *result = flow->run->scope.results.items[i];
            if (result->verdict != VERDICT_PASSED ||
                !map_put_text(scratch, &reported, result->id, result))
                continue;
            reporter_emit(flows->reporter, &(Event){.kind = EVENT_STEP_FINISHED,
                                                    .step = step_result_record(scratch, result),
                                                    .position = reported.count,
                                                    .passed = true});
        }
    }
    LIST_EACH (const char *const, text, &flows->warnings)
        reporter_emit(flows->reporter,
                      &(Event){.kind = EVENT_WARNING, .section = SECTION_FUZZ, .text = *text});
    arena_destroy(scratch);
}
