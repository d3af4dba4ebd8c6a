#include "fuzz/send.h"

#include "base/lanes.h"
#include "flow/door.h"
#include "fuzz/causes/cause.h"
#include "fuzz/causes/examine.h"
#include "fuzz/families/sequence.h"
#include "fuzz/record.h"
#include "fuzz/schedule.h"
#include "fuzz/servers.h"

#define FAILED_SETUP_LIMIT 3

/* The copies that a lane keeps for targets that it will come back to. */
#define KEPT_SETUP_LIMIT 16
#define PROGRESS_INTERVAL (50 * MILLISECOND)

typedef struct {
    Session session;
    Schedule schedule;
    size_t planned; /* 0 if it is not known */
    Duration next_progress;
    Target *last_turned_away; /* whose case was the latest to be stopped at the door */
} Sender;

static void report_progress(Sender *sender, const Trial *trial) {
    Duration now = clock_monotonic();
    if (!target_is_deep(trial->target) || now < sender->next_progress)
        return;
    sender->next_progress = now + PROGRESS_INTERVAL;
    Value *progress = value_object(trial->arena);
    if (sender->planned > 0)
        value_add_integer(trial->arena, progress, "planned", (int64_t)sender->planned);
    if (sender->session.budget.deadline > 0)
        value_add_integer(trial->arena, progress, "remainingMs",
                          budget_time_left(&sender->session.budget) / MILLISECOND);
    reporter_emit(trial->target->fuzzer->run->flow->reporter,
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
    Fuzzer *fuzzer = trial->target->fuzzer;
    const FuzzOptions *options = fuzzer->campaign->options;
    Finding finding = trial->judgement.finding;
    if (!options->save_directory || target_is_deep(trial->target) || finding == FINDING_NONE ||
        finding == FINDING_NOT_SENT || !(fails || options->save_all))
        return;
    Regression regression = {trial->target, *trial->fuzz_case};
    regression.fuzz_case.found = finding;
    LIST_PUSH(fuzzer->arena, &fuzzer->regressions, regression);
}

static Door door_of_plain_request(const Target *target) {
    return attempt_door(&target->happy->last,
                        flow_operation(target->fuzzer->run->flow, target->step->node));
}

/* Returns whether the door should be tried with a plain request. */
static bool count_tested(Sender *sender, const Trial *trial) {
    Tested *tested = trial->target->fuzzer->tested;
    Finding finding = trial->judgement.finding;
    Door door = trial_door(trial);
    bool never_got_in = door != DOOR_PASSED && door == door_of_plain_request(trial->target);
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
    target->fuzzer->run->total -= !target_is_deep(target);
    if (!names_contain(&target->vetoed_through, trial->veto))
        LIST_PUSH(target->fuzzer->arena, &target->vetoed_through,
                  text_copy(target->fuzzer->arena, trial->veto));
}

/* Many refusals in a row may all be fair. Whether they are shows in a request that has worked. No
 * other lane may be sending. */
static void check_door(Sender *sender, Client *client) {
    Target *target = sender->last_turned_away;
    const FuzzHost *host = target->fuzzer->host;
    Tested *tested = target->fuzzer->tested;
    /* A server that is busy gets no extra request, unless the run itself may be the reason. */
    if (!tested->streak_has_refusal && !host->recover)
        return;
    Lane lane = lane_create(&sender->session, client, true);
    Trial trial = {.arena = lane.retired,
                   .lane = &lane,
                   .target = target,
                   .fuzz_case = &(Case){.id = PLAIN_CASE, .mode = MODE_EDGE},
                   .step_id = target->step->id};
    trial_run(&trial);
    Door door = trial_door(&trial);
    if (door != DOOR_PASSED && host->recover && host->recover(host->state, client)) {
        tested->streak = tested->streak_tested = 0;
    } else if (door == DOOR_LOGIN || door == DOOR_FORBIDDEN) {
        const StepResult *result =
            trial.result ? trial.result : trial.asides.items[trial.asides.count - 1].result;
        tested_note_lockout(tested, result->last.status >= 400
                                        ? attempt_status_text(target->fuzzer->arena, &result->last)
                                    : door == DOOR_LOGIN ? "a login page"
                                                         : "a refusal");
    }
    lane_leave(&lane, target);
    lane_destroy(&lane);
}

/* Returns what count_tested does. */
static bool conclude(Sender *sender, Trial *trial, const Cause *cause) {
    Target *target = trial->target;
    Finding finding = trial->judgement.finding;
    bool fails = target_fails_on(target, finding) && !(cause && cause->is_excused);
    Value *record = trial->dropped ? NULL : record_case(trial, cause ? cause->id : NULL, fails);

    pthread_mutex_lock(&sender->session.lock);
    record_emit(trial, record);
    bool needs_check = record && count_tested(sender, trial);
    if (trial->dropped && trial->veto)
        note_veto(trial);
    if (record) {
        if (target->failed_setups < FAILED_SETUP_LIMIT)
            target->failed_setups = trial->label == LABEL_FAILED ? target->failed_setups + 1 : 0;
        target->fuzzer->failing[finding] += fails;
        count_answer(&target->answers, trial);
        keep_regression(trial, fails);
        servers_note(trial);
    }
    pthread_mutex_unlock(&sender->session.lock);
    return needs_check;
}

/* Returns whether the case is worth trying. */
static bool begin(Sender *sender, const Trial *trial) {
    pthread_mutex_lock(&sender->session.lock);
    report_progress(sender, trial);
    bool has_hope = trial->target->failed_setups < FAILED_SETUP_LIMIT;
    pthread_mutex_unlock(&sender->session.lock);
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
    pthread_rwlock_t *gate = &sender->session.gate;
    if (sequence_needs_quiet(trial->fuzz_case))
        pthread_rwlock_wrlock(gate);
    else
        pthread_rwlock_rdlock(gate);
    if (begin(sender, trial))
        trial_run(trial);
    else
        skip(trial);
    Cause *cause = NULL;
    if (!trial->dropped && !cause_assign(trial, &cause)) {
        pthread_rwlock_unlock(gate);
        pthread_rwlock_wrlock(gate);
        /* Another lane may have met the same cause, and examined it meanwhile. */
        if (!cause_assign(trial, &cause))
            cause = examine(trial);
    }
    bool needs_check = conclude(sender, trial, cause);
    pthread_rwlock_unlock(gate);
    if (!needs_check)
        return;
    pthread_rwlock_wrlock(gate);
    check_door(sender, trial->lane->client);
    pthread_rwlock_unlock(gate);
}

static void leave(Sender *sender, Lane *lane, const Target *target) {
    pthread_rwlock_rdlock(&sender->session.gate);
    lane_leave(lane, target);
    pthread_rwlock_unlock(&sender->session.gate);
}

static void run_lane(void *state, size_t index) {
    Sender *sender = state;
    Schedule *schedule = &sender->schedule;
    const PlanRun *run = schedule->targets.items[0]->fuzzer->run;
    Client *client = index == 0 ? run->client : client_create(&run->flow->connection->client);
    Lane lane = lane_create(&sender->session, client, false);
    Arena *arena = arena_create();
    Position position = {0};
    PlannedCase planned;
    for (Target *last = NULL; schedule_next(arena, schedule, &position, &planned);
         last = position.target) {
        if (last && last != position.target &&
            (lane.setup_count > KEPT_SETUP_LIMIT || !schedule_has_more(schedule, last)))
            leave(sender, &lane, last);
        Trial trial = {.arena = arena,
                       .lane = &lane,
                       .target = position.target,
                       .fuzz_case = &planned.fuzz_case,
                       .step_id = planned.step_id,
                       .probes = position.target->settings.with};
        send_case(sender, &trial);
        schedule_charge(schedule, &position, trial.requests);
        arena_reset(arena);
        arena_reset(lane.retired);
    }
    LIST_EACH (Target *const, target, &schedule->targets)
        leave(sender, &lane, *target);
    if (index > 0)
        client_destroy(client);
    arena_destroy(arena);
    lane_destroy(&lane);
}

void send_cases(const Sending *sending) {
    if (sending->count == 0)
        return;
    Sender sender = {.session = {.budget = sending->budget, .jobs = sending->jobs}};
    sender.schedule = (Schedule){
        &sender.session, {(Target **)sending->targets, sending->count}, sending->in_plan};
    bool is_countable = !budget_is_set(&sending->budget);
    for (size_t i = 0; i < sending->count; i++) {
        sending->targets[i]->next = 0;
        is_countable &= sending->targets[i]->is_planned;
        sender.planned = is_countable ? sender.planned + sending->targets[i]->cases.count : 0;
    }
    /* By default, lanes that keep taking the gate together would keep out one that wants it alone.
     */
    pthread_rwlockattr_t attributes;
    pthread_rwlockattr_init(&attributes);
    pthread_rwlockattr_setkind_np(&attributes, PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP);
    pthread_rwlock_init(&sender.session.gate, &attributes);
    pthread_rwlockattr_destroy(&attributes);
    pthread_mutex_init(&sender.session.lock, NULL);
    lanes_run(sending->jobs, run_lane, &sender);
    const Fuzzer *first = sending->targets[0]->fuzzer;
    if (sender.last_turned_away && tested_needs_check(first->tested, true) &&
        first->tested->streak_tested + first->tested->unsent > 0)
        check_door(&sender, first->run->client);
    pthread_mutex_destroy(&sender.session.lock);
    pthread_rwlock_destroy(&sender.session.gate);
}
