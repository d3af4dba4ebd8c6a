/* When each target's cases are sent, and what they mean for the run. */
#include "fuzz/fuzz.h"

#include "base/interrupt.h"
#include "fuzz/choose.h"
#include "fuzz/fuzzer.h"
#include "fuzz/probes/auth.h"
#include "fuzz/probes/reader.h"
#include "fuzz/selection.h"
#include "fuzz/send.h"
#include "fuzz/servers.h"

#define NOTES_SHOWN 5

#define EXAMINING_REQUESTS 12
#define EXAMINING_TIME_PARTS 50

#define FEW_TARGETS 50
#define SMALLEST_QUOTA 200
#define QUOTA_SLACK 2 /* for the shares that small targets leave over */
#define MOST_CASES_HELD 100000

static bool is_shared(const Target *target) {
    return target->settings.scope == FUZZ_SCOPE_SHARED;
}

static bool needs_no_copy(const Target *target) {
    return is_shared(target) || (target->read_only && target->settings.scope == FUZZ_SCOPE_REUSE);
}

static size_t jobs_of(const Fuzzer *fuzzer) {
    return fuzzer->plan.campaign->options->jobs > 0 ? fuzzer->plan.campaign->options->jobs : 1;
}

static void prepare(Target *target, const StepResult *happy) {
    Arena *arena = target->plan->arena;
    target->happy = happy;
    target_widen(target, target->step->index);
    target->followers = target_find_followers(arena, target);
    target->is_stuck = ARENA_ARRAY(arena, atomic_bool, target->topology->count);
    if (target_has(target, FAMILY_READBACK) && !target->read_only)
        target->readers = readers_find(arena, target);
}

/* The thousands of cases that deep fuzzing has for a read would hold up the plan, so they wait. */
static void send_in_plan(void *state, PlanRun *run, const StepResult *result) {
    Fuzzer *fuzzer = state;
    Target *target = NULL;
    LIST_EACH (Target *const, candidate, &fuzzer->targets)
        if ((*candidate)->step == result->step)
            target = *candidate;
    if (!target || !result->has_outputs ||
        !(target->handling->is_counted ? needs_no_copy(target) : is_shared(target)))
        return;
    prepare(target, result);
    if (!target->is_planned)
        selection_plan(target);
    if (!target->read_only && target->cases.count > 0)
        plan_warn(&fuzzer->plan,
                  "fuzz scope shared on %s: every case that the API accepts changes what the rest "
                  "of the plan sees",
                  target->step->id);
    Share share = campaign_next_share(fuzzer->plan.campaign, false);
    target->on_plan = true;
    send_cases(&(Sending){.targets = {&target, 1, 1},
                          .results = fuzzer->results,
                          .share = share_divide(&share, fuzzer->targets.count),
                          .jobs = target->read_only ? jobs_of(fuzzer) : 1,
                          .in_plan = true});
    target->on_plan = false;
    if (interrupt_count() > 0)
        plan_run_end(run, OUTCOME_ABORTED, "interrupted");
}

Fuzzer *fuzzer_create(Campaign *campaign, PlanRun *run, const FuzzHost *host, Error *error) {
    Arena *arena = run->arena;
    Fuzzer *fuzzer = ARENA_NEW(arena, Fuzzer);
    *fuzzer = (Fuzzer){.plan = {.campaign = campaign,
                                .run = run,
                                .host = host,
                                .arena = arena,
                                .store = ARENA_NEW(arena, CaseStore),
                                .started = clock_now()},
                       .results = ARENA_NEW(arena, Results)};
    fuzzer->plan.store->arena = arena;
    if (!choose_targets(&fuzzer->plan, &fuzzer->targets, error))
        return NULL;
    bool groups = campaign->options->baseline || campaign->options->log;
    LIST_EACH (Target *const, target, &fuzzer->targets) {
        groups |= (*target)->handling->has_causes;
        if ((*target)->handling->is_counted)
            selection_plan(*target);
        run->total += (*target)->cases.count;
    }
    *fuzzer->results = (Results){.arena = arena, .causes = groups ? causes_create(arena) : NULL};
    run->after_step = host->targets ? NULL : send_in_plan;
    run->state = fuzzer;
    return fuzzer;
}

/* Whether the plan went on to write to something that the target's setup made. */
static bool setup_was_changed(const Target *target) {
    const Topology *topology = target->topology;
    StepSet built_on = steps_none(target->plan->arena, topology);
    steps_add(topology, built_on, target->copies);
    steps_add_dependents(topology, built_on);
    for (size_t i = target->step->index + 1; i < topology->count; i++)
        if (built_on[i] && !topology->vertices[i].read_only && plan_happy_result(target->plan, i) &&
            !names_contain(&target->plan->host->assumed, topology->vertices[i].step->id))
            return true;
    return false;
}

static bool may_add_to_plan(const Target *target) {
    return target->may_use_plan && !target->read_only && target->happy->has_outputs;
}

static bool may_borrow(const Target *target) {
    size_t inner = steps_count(target->topology, target->inner_copies);
    return may_add_to_plan(target) && inner > 0 &&
           inner < steps_count(target->topology, target->copies);
}

static bool is_worth_fuzzing(const Target *target, const StepResult *happy) {
    if (happy->has_outputs)
        return step_result_goes_on(happy);
    return target->plan->host->refused_targets && happy->last.response;
}

/* Returns whether the target gets cases now that the plan is over. */
static bool prepare_after_plan(Target *target) {
    const PlanRun *run = target->plan->run;
    if (target->happy) {
        target->followers = target_find_followers(run->arena, target);
        return true;
    }
    const StepResult *happy = scope_find(&run->scope, target->step->id);
    if (!happy || !is_worth_fuzzing(target, happy) ||
        (needs_no_copy(target) && text_equal(run->stopped_at, target->step->id)))
        return false;
    prepare(target, happy);
    /* After a checkpoint the plan's resources are handed over, and must be as it left them. */
    target->may_use_plan =
        target_is_thrifty(target) && target->settings.scope == FUZZ_SCOPE_REUSE && !run->stop_after;
    bool was_changed = setup_was_changed(target);
    target->doubts_plan =
        needs_no_copy(target) && was_changed && target->read_only && target_is_thrifty(target);
    target->on_plan = needs_no_copy(target) && !was_changed;
    /* A create leaves the resource around it as it is. */
    if (may_add_to_plan(target) && target->operation->surely_creates &&
        steps_any(target->topology, target->copies))
        target->doubts_plan = true;
    if (may_borrow(target))
        target->borrowing = BORROWING_HOPED;
    return true;
}

/* With hundreds of targets, making all their cases first would take much of a budget and gigabytes.
 * Each then gets its cases when its turn comes, and keeps those that it might come to. */
static void plan_cases(const Sending *sending) {
    size_t requests = sending->share.limit > 0 ? sending->share.limit : MOST_CASES_HELD;
    size_t quota = QUOTA_SLACK * requests / sending->targets.count;
    for (size_t i = 0; i < sending->targets.count; i++) {
        Target *target = sending->targets.items[i];
        if (!target->is_planned && sending->targets.count <= FEW_TARGETS)
            selection_plan(target);
        else if (budget_is_set(sending->share.budget))
            target->quota = quota > SMALLEST_QUOTA ? quota : SMALLEST_QUOTA;
    }
}

static void warn_of_answers(const Target *target) {
    const Answers *answers = &target->answers;
    if (target->vetoed > 0 && !target->plan->host->is_from_spec)
        plan_warn(target->plan,
                  "%zu case%s of %s left out: through %s, %s could change data that this run did "
                  "not make; name the input with --fuzz-input to send %s",
                  target->vetoed, text_plural(target->vetoed), target->step->id,
                  names_join(target->plan->arena, &target->vetoed_through, " or "),
                  target->vetoed == 1 ? "it" : "they", target->vetoed == 1 ? "it" : "them");
    if (answers->cases > 0 && answers->untested == answers->cases)
        plan_warn(target->plan, "nothing was tested on %s: every case was throttled or not sent",
                  target->step->id);
    else if (target->happy->has_outputs && answers->positives > 0 && answers->status >= 0 &&
             answers->refusals > 1 && answers->refusals + answers->untested == answers->cases)
        plan_warn(target->plan,
                  "nothing may have been tested on %s: the API refused every case with %d, the "
                  "valid ones too, so check its setup and credentials",
                  target->step->id, answers->status);
}

static void warn_of_gaps(const Sending *sending) {
    const FuzzedPlan *first = sending->targets.items[0]->plan;
    size_t unsent = 0, unreached = 0, planned = 0, notes = 0;
    for (size_t i = 0; i < sending->targets.count; i++) {
        const Target *target = sending->targets.items[i];
        warn_of_answers(target);
        planned += target->cases.count + target->beyond_quota;
        size_t unsent_before = unsent;
        unsent += target->beyond_quota;
        unreached += !target->is_planned;
        LIST_EACH (const PlannedCase, planned_case, &target->cases)
            unsent += planned_case->state == CASE_IS_NEW;
        /* Among many steps, what was never planned matters only if all that was has been sent. */
        if (sending->targets.count > 1 && unsent > unsent_before &&
            !share_has_room(&sending->share, 1))
            continue;
        LIST_EACH (const char *const, note, &target->notes)
            if (notes++ < NOTES_SHOWN)
                plan_warn(first, "%s: %s", target->step->id, *note);
    }
    if (notes > NOTES_SHOWN)
        plan_warn(first, "%zu more notes on what was left out; --fuzz-list shows them",
                  notes - NOTES_SHOWN);
    if (share_has_room(&sending->share, 1))
        return;
    if (unreached > 0)
        plan_warn(first, "the budget ran out before %zu of %zu steps got any case", unreached,
                  sending->targets.count);
    if (unsent > 0)
        plan_warn(first, "the budget ran out with %zu of %zu cases unsent, the least likely ones",
                  unsent, planned);
}

const char *fuzzer_failures(Arena *arena, const Fuzzer *const *fuzzers, size_t count) {
    Buffer found = {.arena = arena};
    for (Finding finding = FINDING_NONE; finding < FINDING_COUNT; finding++) {
        size_t failing = 0;
        for (size_t i = 0; i < count; i++)
            failing += fuzzers[i]->plan.failing[finding];
        if (failing > 0)
            buffer_format(&found, "%s%zu %s", found.length > 0 ? ", " : "fuzzing found ", failing,
                          finding_name(finding));
    }
    return buffer_text(&found);
}

/* NULL if it is no wonder that there were none: a filter or a shard has left this plan without. */
static const char *why_no_cases(const Sending *sending) {
    const FuzzedPlan *first = sending->targets.items[0]->plan;
    size_t planned = 0, vetoed = 0;
    for (size_t i = 0; i < sending->targets.count; i++) {
        planned += sending->targets.items[i]->cases.count + !sending->targets.items[i]->is_planned;
        vetoed += sending->targets.items[i]->vetoed;
    }
    /* In a batch, a plan's share of the budget may be too small for it. */
    if (planned == 0 || (!first->host->is_from_spec && first->host->one_of_many &&
                         campaign_may_test_elsewhere(first->campaign)))
        return NULL;
    if (planned == vetoed)
        return "no case was tested: each one could have changed data that this run did not make";
    return !share_has_room(&sending->share, 1)
               ? "no case was tested: the budget ended first; raise --fuzz-time or --fuzz-requests"
               : "no case was tested";
}

size_t fuzzer_cases_tested(const Fuzzer *fuzzer) {
    return fuzzer->results->tested.tested;
}

static void end_run(const Fuzzer *fuzzer, const char *doubt) {
    PlanRun *run = fuzzer->plan.run;
    Buffer found = {.arena = fuzzer->plan.arena};
    buffer_add_text(&found, fuzzer_failures(fuzzer->plan.arena, &fuzzer, 1));
    if (found.length > 0 && run->stopped_at)
        buffer_format(&found, " (stopped at %s)", text_quote(fuzzer->plan.arena, run->stopped_at));
    if (found.length > 0)
        plan_run_end(run, OUTCOME_FAILED, buffer_text(&found));

    const char *loss = servers_loss(fuzzer->results, &fuzzer->plan);
    if (loss && !run->error) {
        plan_run_end(run, OUTCOME_ERROR, loss);
    } else if (loss && loss != fuzzer->results->told_loss) {
        plan_warn(&fuzzer->plan, "%s", loss);
        fuzzer->results->told_loss = loss;
    }
    if (doubt)
        plan_run_end(run, OUTCOME_INCONCLUSIVE, doubt);
    if (interrupt_count() > 0)
        plan_run_end(run, OUTCOME_ABORTED, "interrupted");
}

/* What the last cases find must still be examined. */
static Share share_for_cases(Campaign *campaign, const Targets *targets) {
    Share share = campaign_next_share(campaign, true);
    bool has_causes = false;
    LIST_EACH (Target *const, target, targets)
        has_causes |= (*target)->handling->has_causes;
    if (campaign->options->no_narrow || !has_causes)
        return share;
    share.limit -= share.limit / 40 < EXAMINING_REQUESTS ? share.limit / 40 : EXAMINING_REQUESTS;
    share.deadline -= share_time_left(&share) / EXAMINING_TIME_PARTS;
    return share;
}

static void tell_outlook(const Sending *sending) {
    const Results *results = sending->results;
    const FuzzedPlan *first = sending->targets.items[0]->plan;
    if (!first->host->is_from_spec || results->cases == 0 || interrupt_count() > 0 ||
        tested_must_stop(&results->tested) || servers_loss(results, first))
        return;
    size_t dry = results->cases - results->cases_at_news;
    bool may_find_more = !share_has_room(&sending->share, 1) && dry <= results->cases / 4;
    const char *text = may_find_more ? "new answers were still coming, so a larger --fuzz-time or "
                                       "--fuzz-requests is likely to find more"
                                     : text_format(first->arena,
                                                   "nothing was new in the last %zu of %zu cases, "
                                                   "so a longer run is unlikely to find more",
                                                   dry, results->cases);
    reporter_emit(first->run->flow->reporter, &(Event){.kind = EVENT_NOTE, .text = text});
}

void fuzzer_send(Fuzzer *const *fuzzers, size_t count) {
    if (count == 0)
        return;
    FuzzedPlan *first = &fuzzers[0]->plan;
    Sending sending = {.results = fuzzers[0]->results,
                       .adds_lanes = first->campaign->options->adds_lanes,
                       .jobs = jobs_of(fuzzers[0])};
    for (size_t i = 0; i < count; i++) {
        fuzzers[i]->plan.is_over = true;
        fuzzers[i]->results = sending.results;
        fuzzers[i]->plan.store = first->store;
        LIST_EACH (Target *const, target, &fuzzers[i]->targets) {
            if ((*target)->handling->has_causes && !sending.results->causes)
                sending.results->causes = causes_create(first->arena);
            if (interrupt_count() == 0 && prepare_after_plan(*target))
                LIST_PUSH(first->arena, &sending.targets, *target);
        }
    }
    sending.share = share_for_cases(first->campaign, &sending.targets);
    const char *doubt = NULL;
    if (sending.targets.count > 0) {
        plan_cases(&sending);
        send_cases(&sending);
        warn_of_gaps(&sending);
        tell_outlook(&sending);
        doubt = tested_doubt(first->arena, &sending.results->tested, why_no_cases(&sending));
        campaign_note_tested(first->campaign, sending.results->tested.tested);
    }
    const char *tries = auth_summary(first->arena, &sending.targets);
    if (tries)
        reporter_emit(first->run->flow->reporter, &(Event){.kind = EVENT_NOTE, .text = tries});
    const char *unguarded = auth_note(first->arena, &sending.targets);
    if (unguarded)
        plan_warn(first, "%s", unguarded);
    for (size_t i = 0; i < count; i++)
        end_run(fuzzers[i], doubt);
}

bool fuzzer_found_failure(const Fuzzer *fuzzer) {
    for (Finding finding = FINDING_NONE; finding < FINDING_COUNT; finding++)
        if (fuzzer->plan.failing[finding] > 0)
            return true;
    return false;
}
