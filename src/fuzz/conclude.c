#include "fuzz/conclude.h"

#include "fuzz/record.h"
#include "fuzz/servers.h"

/* The archive keeps so many whole exchanges of each signature and each cause. */
enum { EXAMPLE_COUNT = 3 };

/* A target with more signatures than this is echoing its input in some way that is not masked. */
enum { SIGNATURE_LIMIT = 200 };

static void count_answer(Answers *answers, const Trial *trial) {
    Finding finding = trial->judgement.finding;
    answers->cases++;
    if (finding_is_untested(finding)) {
        answers->untested++;
        return;
    }
    answers->positives += trial->judgement.mode == MODE_POSITIVE;
    if (!attempt_refused(&trial->result->last))
        return;
    int status = trial->result->last.status;
    answers->status = answers->refusals++ == 0 || answers->status == status ? status : -1;
}

/* Deep fuzzing saves a plan for each cause instead. */
static void keep_regression(const Trial *trial, bool fails) {
    FuzzedPlan *plan = trial->target->plan;
    const FuzzOptions *options = plan->campaign->options;
    Finding finding = trial->judgement.finding;
    if (!options->save_directory || trial->target->handling->has_causes ||
        finding == FINDING_NONE || finding == FINDING_NOT_SENT || !(fails || options->save_all))
        return;
    Regression regression = {trial->target, case_copy(plan->arena, trial->fuzz_case)};
    regression.fuzz_case.found = finding;
    LIST_PUSH(plan->arena, &trial->lane->lanes->results->regressions, regression);
}

/* Returns whether the door should be tried with a plain request. */
static bool count_tested(const Trial *trial) {
    Tested *tested = &trial->lane->lanes->results->tested;
    Finding finding = trial->judgement.finding;
    Door door = trial_door(trial);
    bool never_got_in = door != DOOR_PASSED && door == target_happy_door(trial->target);
    CaseFate fate =
        finding == FINDING_THROTTLED ? CASE_THROTTLED
        : finding == FINDING_NOT_SENT || (finding == FINDING_SLOW && !trial->result->last.response)
            ? (door == DOOR_THROTTLED ? CASE_THROTTLED : CASE_UNSENT)
        : never_got_in && finding != FINDING_SERVER_ERROR ? CASE_TURNED_AWAY
                                                          : CASE_ANSWERED;
    size_t before = tested->streak;
    tested_count(tested, fate, door, trial->fuzz_case->auth == CASE_AUTH_OWN && !never_got_in);
    if (tested->streak > before)
        trial->lane->lanes->last_turned_away = trial->target;
    return tested->streak > before && tested_needs_check(tested, false);
}

static void note_veto(const Trial *trial) {
    Target *target = trial->target;
    target->vetoed++;
    target->plan->run->total -= target->handling->is_counted;
    if (!names_contain(&target->vetoed_through, trial->veto))
        LIST_PUSH(target->plan->arena, &target->vetoed_through,
                  text_copy(target->plan->arena, trial->veto));
}

/* How many of the target's answers, this one included, have told the same. */
static size_t count_signature(const Trial *trial) {
    Target *target = trial->target;
    Arena *arena = target->plan->arena;
    /* A success shows whichever fields were sent, and random cases never run out of those. */
    bool is_echo =
        attempt_accepted(&trial->result->last) && trial->fuzz_case->family == FAMILY_RANDOM;
    uint64_t hash = is_echo ? (uint64_t)trial->result->last.status : trial_signature(trial).hash;
    const Trace *trace = trial_answer(trial, trial->result).trace;
    hash ^= trace ? trace->key : 0;
    String key = BYTES_OF(hash);
    if (target->signatures.count >= SIGNATURE_LIMIT && !map_find(&target->signatures, key))
        return SIZE_MAX;
    return ++*MAP_OBTAIN(arena, &target->signatures, key, size_t);
}

static void announce_cause(const Trial *trial, const Cause *cause) {
    Arena *arena = trial->arena;
    const char *text =
        text_format(arena, "confirmed %s in %s: %s", finding_name(cause->finding), cause->operation,
                    case_describe(arena, cause->example.record->fuzz));
    reporter_emit(trial->target->flow->reporter, &(Event){.kind = EVENT_NOTE, .text = text});
}

bool conclude(const Job *job, const Trial *trial, const Cause *cause) {
    Target *target = trial->target;
    Lanes *lanes = trial->lane->lanes;
    Results *results = lanes->results;
    Finding finding = trial->judgement.finding;
    bool fails = target_fails_on(target, finding) && !(cause && cause->is_excused);

    pthread_mutex_lock(&lanes->lock);
    size_t alike = !trial->dropped && trial->result && target->handling->has_causes
                       ? count_signature(trial)
                       : SIZE_MAX;
    bool is_new_cause = cause && cause->count == 1, is_new = alike == 1 || is_new_cause;
    bool is_example = alike <= EXAMPLE_COUNT || (cause && cause->count <= EXAMPLE_COUNT) ||
                      !target->handling->has_causes;
    record_emit(trial, cause ? cause->id : NULL, fails,
                !is_example && !target->plan->campaign->options->keeps_all);
    if (is_new_cause && cause->is_first && cause->standing == STANDING_CONFIRMED && fails)
        announce_cause(trial, cause);
    queue_learn(job, trial, cause, is_new);
    bool needs_check = !trial->dropped && count_tested(trial);
    if (trial->dropped && trial->veto && job->members.count <= 1)
        note_veto(trial);
    if (!trial->dropped) {
        if (target->failed_setups < FAILED_SETUP_LIMIT)
            target->failed_setups = trial->label == LABEL_FAILED ? target->failed_setups + 1 : 0;
        target->plan->failing[finding] += fails;
        count_answer(&target->answers, trial);
        keep_regression(trial, fails);
        servers_note(trial);
        results->cases++;
    }
    if (is_new) {
        results->cases_at_news = results->cases;
        results->time_at_news = clock_monotonic();
    }
    pthread_mutex_unlock(&lanes->lock);
    return needs_check;
}

void conclude_progress(Lanes *lanes, const Targets *targets, size_t planned) {
    const Results *results = lanes->results;
    FuzzProgress progress = {
        .steps = targets->count, .planned = planned, .has_deadline = lanes->share.deadline > 0};
    pthread_mutex_lock(&lanes->lock);
    LIST_EACH (Target *const, target, targets)
        progress.steps_begun += (*target)->jobs > 0;
    LIST_EACH (Cause *const, cause, &results->causes->all)
        progress.causes += (*cause)->is_first;
    progress.quiet = clock_monotonic() - results->time_at_news;
    progress.remaining = progress.has_deadline ? share_time_left(&lanes->share) : 0;
    reporter_emit(targets->items[0]->flow->reporter,
                  &(Event){.kind = EVENT_FUZZ_PROGRESS, .progress = &progress});
    pthread_mutex_unlock(&lanes->lock);
}
