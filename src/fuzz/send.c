#include "fuzz/send.h"

#include "base/lanes.h"
#include "fuzz/examine.h"
#include "fuzz/filing.h"
#include "fuzz/play.h"
#include "fuzz/probes/sequence.h"
#include "fuzz/record.h"
#include "fuzz/scheduler.h"
#include "fuzz/servers.h"
#include "fuzz/strays.h"

#define FAILED_SETUP_LIMIT 3

/* The copies that a lane keeps for targets that it will come back to. */
#define KEPT_SETUP_LIMIT 16
#define PROGRESS_INTERVAL (50 * MILLISECOND)

typedef struct {
    Lanes lanes;
    Scheduler scheduler;
    size_t planned; /* 0 if it is not known */
    Duration next_progress;
    Target *last_turned_away; /* whose case was the latest to be stopped at the door */
} Sender;

static void report_progress(Sender *sender, const Trial *trial) {
    Duration now = clock_monotonic();
    if (trial->target->handling->is_counted || now < sender->next_progress)
        return;
    sender->next_progress = now + PROGRESS_INTERVAL;
    Value *progress = value_object(trial->arena);
    if (sender->planned > 0)
        value_add_integer(trial->arena, progress, "planned", (int64_t)sender->planned);
    if (sender->lanes.budget.deadline > 0)
        value_add_integer(trial->arena, progress, "remainingMs",
                          budget_time_left(&sender->lanes.budget) / MILLISECOND);
    reporter_emit(trial->target->flow->reporter,
                  &(Event){.kind = EVENT_FUZZ_PROGRESS, .data = progress});
}

static void count_answer(Answers *answers, const Trial *trial) {
    Finding finding = trial->judgement.finding;
    answers->cases++;
    if (finding == FINDING_NOT_SENT || finding == FINDING_THROTTLED) {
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
    Regression regression = {trial->target, *trial->fuzz_case};
    regression.fuzz_case.found = finding;
    LIST_PUSH(plan->arena, &trial->lane->lanes->results->regressions, regression);
}

/* Returns whether the door should be tried with a plain request. */
static bool count_tested(Sender *sender, const Trial *trial) {
    Tested *tested = &sender->lanes.results->tested;
    Finding finding = trial->judgement.finding;
    Door door = trial_door(trial);
    bool never_got_in = door != DOOR_PASSED && door == target_happy_door(trial->target);
    CaseFate fate = finding == FINDING_THROTTLED ? CASE_THROTTLED
                    : finding == FINDING_NOT_SENT
                        ? (door == DOOR_THROTTLED ? CASE_THROTTLED : CASE_UNSENT)
                    : never_got_in && finding != FINDING_SERVER_ERROR ? CASE_TURNED_AWAY
                                                                      : CASE_ANSWERED;
    size_t before = tested->streak;
    tested_count(tested, fate, door, trial->fuzz_case->auth == CASE_AUTH_OWN && !never_got_in);
    if (tested->streak > before)
        sender->last_turned_away = trial->target;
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

/* Many refusals in a row may all be fair. Whether they are shows in a request that has worked. No
 * other lane may be sending. */
static void check_door(Sender *sender, Client *client) {
    Target *target = sender->last_turned_away;
    const FuzzHost *host = target->plan->host;
    Tested *tested = &sender->lanes.results->tested;
    /* A server that is busy gets no extra request, unless the run itself may be the reason. */
    if (!tested->streak_has_refusal && !host->recover)
        return;
    Lane lane = lane_create(&sender->lanes, client, true);
    Trial trial = {.arena = lane.retired,
                   .lane = &lane,
                   .target = target,
                   .fuzz_case = &(Case){.id = PLAIN_CASE, .mode = MODE_EDGE},
                   .step_id = target->step->id};
    play_trial(&trial);
    Door door = trial_door(&trial);
    if (door != DOOR_PASSED && host->recover && host->recover(host->state, client)) {
        tested->streak = tested->streak_tested = 0;
    } else if (door == DOOR_LOGIN || door == DOOR_FORBIDDEN) {
        const StepResult *result =
            trial.result ? trial.result : trial.extras.items[trial.extras.count - 1].result;
        tested_note_lockout(tested, result->last.status >= 400
                                        ? attempt_status_text(target->plan->arena, &result->last)
                                    : door == DOOR_LOGIN ? "a login page"
                                                         : "a refusal");
    }
    setups_leave(&lane, target);
    lane_destroy(&lane);
}

/* Returns what count_tested does. */
static bool conclude(Sender *sender, Trial *trial, const Cause *cause) {
    Target *target = trial->target;
    Finding finding = trial->judgement.finding;
    bool fails = target_fails_on(target, finding) && !(cause && cause->is_excused);
    Value *record = trial->dropped ? NULL : record_case(trial, cause ? cause->id : NULL, fails);

    pthread_mutex_lock(&sender->lanes.lock);
    record_emit(trial, record);
    bool needs_check = record && count_tested(sender, trial);
    if (trial->dropped && trial->veto)
        note_veto(trial);
    if (record) {
        if (target->failed_setups < FAILED_SETUP_LIMIT)
            target->failed_setups = trial->label == LABEL_FAILED ? target->failed_setups + 1 : 0;
        target->plan->failing[finding] += fails;
        count_answer(&target->answers, trial);
        keep_regression(trial, fails);
        servers_note(trial);
    }
    pthread_mutex_unlock(&sender->lanes.lock);
    return needs_check;
}

/* Returns whether the case is worth trying. */
static bool begin(Sender *sender, const Trial *trial) {
    pthread_mutex_lock(&sender->lanes.lock);
    report_progress(sender, trial);
    bool has_hope = trial->target->failed_setups < FAILED_SETUP_LIMIT;
    pthread_mutex_unlock(&sender->lanes.lock);
    return has_hope;
}

static void skip(Trial *trial) {
    trial->label = LABEL_FAILED;
    trial->judgement = (Judgement){.mode = trial->fuzz_case->mode, .finding = FINDING_NOT_SENT};
    trial->error = text_format(trial->arena, "the setup for %s failed %d times in a row",
                               trial->target->step->id, FAILED_SETUP_LIMIT);
    trial->dropped = trial->fuzz_case->family == FAMILY_RANDOM && trial->target->endless.space;
}

static void send_case(Sender *sender, Trial *trial) {
    pthread_rwlock_t *gate = &sender->lanes.gate;
    if (sequence_needs_quiet(trial->fuzz_case))
        pthread_rwlock_wrlock(gate);
    else
        pthread_rwlock_rdlock(gate);
    if (begin(sender, trial))
        play_trial(trial);
    else
        skip(trial);
    Cause *cause = NULL;
    if (!trial->dropped && !file_trial(trial, &cause)) {
        pthread_rwlock_unlock(gate);
        pthread_rwlock_wrlock(gate);
        /* Another lane may have met the same cause, and examined it meanwhile. */
        if (!file_trial(trial, &cause))
            cause = examine(trial);
    }
    file_suspect(trial, cause);
    bool needs_check = conclude(sender, trial, cause);
    pthread_rwlock_unlock(gate);
    if (!needs_check)
        return;
    pthread_rwlock_wrlock(gate);
    check_door(sender, trial->lane->client);
    pthread_rwlock_unlock(gate);
}

static void send_stray(void *sender, Trial *trial) {
    send_case(sender, trial);
}

static void follow_up_log(Sender *sender, const FuzzedPlan *plan, Client *client, bool is_last) {
    const FuzzOptions *options = plan->campaign->options;
    if (!options->no_narrow && !(options->ignore & FINDING_BIT(FINDING_LOGGED_CRASH)))
        strays_follow_up(&sender->lanes, client, options->log, is_last, send_stray, sender);
}

static void leave(Sender *sender, Lane *lane, const Target *target) {
    pthread_rwlock_rdlock(&sender->lanes.gate);
    setups_leave(lane, target);
    pthread_rwlock_unlock(&sender->lanes.gate);
}

static void run_lane(void *state, size_t index) {
    Sender *sender = state;
    Scheduler *scheduler = &sender->scheduler;
    const PlanRun *run = scheduler->targets.items[0]->plan->run;
    Client *client = index == 0 ? run->client : client_create(&run->flow->connection->client);
    Lane lane = lane_create(&sender->lanes, client, false);
    Arena *arena = arena_create();
    Position position = {0};
    PlannedCase planned;
    for (Target *last = NULL; scheduler_next(arena, scheduler, &position, &planned);
         last = position.target) {
        if (last && last != position.target &&
            (lane.setup_count > KEPT_SETUP_LIMIT || !scheduler_has_more(scheduler, last)))
            leave(sender, &lane, last);
        Trial trial = {.arena = arena,
                       .lane = &lane,
                       .target = position.target,
                       .fuzz_case = &planned.fuzz_case,
                       .step_id = planned.step_id,
                       .probes = position.target->settings.with};
        follow_up_log(sender, trial.target->plan, client, false);
        send_case(sender, &trial);
        scheduler_charge(scheduler, &position, trial.requests);
        arena_reset(arena);
        arena_reset(lane.retired);
    }
    LIST_EACH (Target *const, target, &scheduler->targets)
        leave(sender, &lane, *target);
    if (index > 0)
        client_destroy(client);
    arena_destroy(arena);
    lane_destroy(&lane);
}

void send_cases(const Sending *sending) {
    if (sending->targets.count == 0)
        return;
    Sender sender = {
        .lanes = {.budget = sending->budget, .jobs = sending->jobs, .results = sending->results}};
    sender.scheduler = (Scheduler){&sender.lanes, sending->targets, sending->in_plan};
    bool is_countable = !budget_is_set(&sending->budget);
    for (size_t i = 0; i < sending->targets.count; i++) {
        sending->targets.items[i]->next = 0;
        is_countable &= sending->targets.items[i]->is_planned;
        sender.planned = is_countable ? sender.planned + sending->targets.items[i]->cases.count : 0;
    }
    /* By default, lanes that keep taking the gate together would keep out one that wants it alone.
     */
    pthread_rwlockattr_t attributes;
    pthread_rwlockattr_init(&attributes);
    pthread_rwlockattr_setkind_np(&attributes, PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP);
    pthread_rwlock_init(&sender.lanes.gate, &attributes);
    pthread_rwlockattr_destroy(&attributes);
    pthread_mutex_init(&sender.lanes.lock, NULL);
    lanes_run(sending->jobs, run_lane, &sender);
    const FuzzedPlan *first = sending->targets.items[0]->plan;
    follow_up_log(&sender, first, first->run->client, true);
    const Tested *tested = &sending->results->tested;
    if (sender.last_turned_away && tested_needs_check(tested, true) &&
        tested->streak_tested + tested->unsent > 0)
        check_door(&sender, sending->targets.items[0]->plan->run->client);
    pthread_mutex_destroy(&sender.lanes.lock);
    pthread_rwlock_destroy(&sender.lanes.gate);
}
