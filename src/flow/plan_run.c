#include "flow/plan_run.h"

#include "base/interrupt.h"
#include "flow/result_record.h"
#include "ledger/resources.h"

PlanRun *plan_run_create(Arena *arena, const Flow *flow, Client *client) {
    PlanRun *run = ARENA_NEW(arena, PlanRun);
    *run = (PlanRun){
        .arena = arena,
        .flow = flow,
        .client = client,
        .total = flow->instance->steps.count + flow->instance->verification.count,
        .scope = {.arena = arena},
        .cleanup = {.arena = arena},

        .started = clock_monotonic(),
    };
    return run;
}

void plan_run_end(PlanRun *run, Outcome outcome, const char *error) {
    if (run->outcome == OUTCOME_ABORTED || (run->error && outcome != OUTCOME_ABORTED))
        return;
    run->outcome = outcome;
    run->error = text_copy(run->arena, error ? error : outcome_name(outcome));
}

static void note_known_issue(PlanRun *run, const StepResult *result) {
    IssueRecord issue = step_result_known_issue(run->arena, result);
    if (!issue.until || (!issue.resolved && result->verdict != VERDICT_FAILED))
        return;
    issue.step_id = result->id;
    issue.node = result->step->node->name;
    LIST_PUSH(run->arena, issue.resolved ? &run->resolved_issues : &run->known_issues, issue);
}

static void report_step(PlanRun *run, const StepResult *result) {
    Arena *scratch = arena_create();
    const Route *route = flow_route(run->flow, result->step->node);
    bool verifies = result->step->role == STEP_VERIFICATION;
    reporter_emit(run->flow->reporter,
                  &(Event){.kind = EVENT_STEP_FINISHED,
                           .step = step_result_record(scratch, result),
                           .section = verifies ? SECTION_VERIFICATION : SECTION_MAIN,
                           .position = ++run->position,
                           .total = run->total,
                           .passed = result->verdict == VERDICT_PASSED,
                           .base_url = route->base_url,
                           .overridden_route = !route->is_default});
    arena_destroy(scratch);
}

static void end_at(PlanRun *run, const StepResult *result) {
    Arena *arena = run->arena;
    const char *label = step_label(arena, result->step);
    if (result->verdict == VERDICT_ABORTED)
        plan_run_end(run, OUTCOME_ABORTED, "interrupted");
    else if (result->verdict == VERDICT_ERROR)
        plan_run_end(run, OUTCOME_ERROR, text_format(arena, "%s: %s", label, result->message));
    else if (result->is_covered)
        run->ended_early = true;
    else
        plan_run_end(run, OUTCOME_FAILED, text_format(arena, "%s %s", label, result->message));
}

/* Returns whether the plan goes on. */
static bool run_step(PlanRun *run, const Step *step) {
    if (interrupt_count() > 0) {
        plan_run_end(run, OUTCOME_ABORTED, "interrupted");
        return false;
    }
    const StepResult *result =
        step_run(run->arena, run->flow, run->client, &run->scope, step, NULL);
    bool is_main = step->role != STEP_VERIFICATION;
    if (is_main)
        cleanup_track(&run->cleanup, run->flow, &run->scope, result);
    scope_add(&run->scope, result);
    note_known_issue(run, result);
    report_step(run, result);
    if (!step_result_goes_on(result)) {
        end_at(run, result);
        return false;
    }
    if (text_equal(step->id, run->stop_after)) {
        run->stopped_at = step->id;
        if (!run->error)
            run->outcome = OUTCOME_STOPPED;
        return false;
    }
    if (is_main && run->after_step)
        run->after_step(run->state, run, result);
    return run->outcome != OUTCOME_ABORTED;
}

void plan_run_steps(PlanRun *run) {
    const PlanInstance *instance = run->flow->instance;
    LIST_EACH (const Step, step, &instance->steps)
        if (!scope_find(&run->scope, step->id) && !run_step(run, step))
            return;
    LIST_EACH (const Step, step, &instance->verification)
        if (!run_step(run, step))
            return;
}

static size_t covered_count(const PlanRun *run) {
    size_t count = 0;
    LIST_EACH (const IssueRecord, issue, &run->known_issues)
        count += issue->applied;
    return count;
}

void plan_run_cleanup(PlanRun *run) {
    if (interrupt_count() > 0)
        plan_run_end(run, OUTCOME_ABORTED, "interrupted");
    if (run->stopped_at && run->outcome != OUTCOME_ABORTED)
        return;
    cleanup_finish(&run->cleanup, run->flow, run->client, &run->scope,
                   run->outcome == OUTCOME_PASSED && covered_count(run) == 0);
    if (interrupt_count() > 0)
        plan_run_end(run, OUTCOME_ABORTED, "interrupted");
}

RunEnding plan_run_ending(const PlanRun *run) {
    return (RunEnding){.result = {.outcome = outcome_name(run->outcome),
                                  .error = run->error,
                                  .known_issues = (int64_t)covered_count(run),
                                  .ended_early = run->ended_early,
                                  .duration_ms = (clock_monotonic() - run->started) / MILLISECOND},
                       .known_issues = run->known_issues,
                       .known_issues_resolved = run->resolved_issues,
                       .seed_used = flow_seed_was_used(run->flow),
                       .stopped_at = run->stopped_at,
                       .leftovers = ledger_leftovers(run->arena, run->flow->ledger)};
}
