#include "fuzz/send.h"

#include "base/lanes.h"
#include "fuzz/conclude.h"
#include "fuzz/examine.h"
#include "fuzz/fields.h"
#include "fuzz/filing.h"
#include "fuzz/late_crashes.h"
#include "fuzz/pace.h"
#include "fuzz/play.h"
#include "fuzz/scheduler.h"

#define PROGRESS_INTERVAL (50 * MILLISECOND)

typedef struct {
    Lanes lanes;
    Scheduler scheduler;
    size_t planned; /* 0 if it is not known */
    _Atomic Duration next_progress;

    /* Under the lanes' lock. A lane past `pace.lanes` waits for its turn. */
    Pace pace;
    bool adds_lanes, is_over;
    uint64_t names; /* the case_name_bits of the writes that are under way */
    pthread_cond_t turn;
} Sender;

/* Many refusals in a row may all be fair. Whether they are shows in a request that has worked. No
 * other lane may be sending. */
static void check_door(Sender *sender, Client *client) {
    Target *target = sender->lanes.last_turned_away;
    const FuzzHost *host = target->plan->host;
    Tested *tested = &sender->lanes.results->tested;
    /* A server that is busy gets no extra request, unless the run itself may be the reason. */
    if (!tested->streak_has_refusal && !host->recover)
        return;
    Lane lane = lane_silent(&sender->lanes, client);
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
    lane_end(&lane);
}

static void skip(Trial *trial) {
    trial_fail_setup(trial);
    trial->error = text_format(trial->arena, "the setup for %s failed %d times in a row",
                               trial->target->step->id, FAILED_SETUP_LIMIT);
    trial->dropped = trial->fuzz_case->family == FAMILY_RANDOM && trial->target->endless.is_offered;
}

/* Plays the job, unless its target's setup keeps failing. Hold the case lock. */
static Trial play(Sender *sender, Arena *arena, Lane *lane, const Job *job) {
    Target *target = job->target;
    Trial trial = {.arena = arena,
                   .lane = lane,
                   .target = target,
                   .fuzz_case = &job->fuzz_case,
                   .step_id = job->step_id,
                   .probes = lane->silent
                                 ? 0
                                 : target->settings.with &
                                       (job->is_quick ? FAMILY_BIT(FAMILY_READBACK) : FAMILIES_ALL),
                   .is_quick = job->is_quick,
                   .stops_early = job->stops_early,
                   .suspect = job->suspect,
                   .log_wait = job->log_wait};
    for (size_t i = 0; job->members.count > 1 && i < job->members.count; i++)
        LIST_PUSH(arena, &trial.members, case_unpack(arena, job->members.items[i]->packed));
    if (!target->handling->is_counted && clock_monotonic() >= sender->next_progress) {
        sender->next_progress = clock_monotonic() + PROGRESS_INTERVAL;
        conclude_progress(&sender->lanes, &sender->scheduler.targets, sender->planned);
    }
    pthread_mutex_lock(&sender->lanes.lock);
    bool has_hope = target->failed_setups < FAILED_SETUP_LIMIT;
    pthread_mutex_unlock(&sender->lanes.lock);
    if (has_hope)
        play_trial(&trial);
    else
        skip(&trial);
    return trial;
}

static void note_pace(Sender *sender, const Trial *trial) {
    if (!sender->adds_lanes || !trial->result || trial->dropped ||
        trial->fuzz_case->sequence.kind == SEQUENCE_AT_ONCE)
        return;
    pthread_mutex_lock(&sender->lanes.lock);
    size_t before = sender->pace.lanes;
    pace_note(&sender->pace, trial->result->last.duration, trial->target->happy->last.duration,
              trial_door(trial) == DOOR_THROTTLED);
    if (sender->pace.lanes > sender->lanes.jobs)
        sender->lanes.jobs = sender->pace.lanes;
    if (sender->pace.lanes > before)
        pthread_cond_broadcast(&sender->turn);
    pthread_mutex_unlock(&sender->lanes.lock);
}

/* Two things that have one name at the same time get in each other's way, and the ledger cannot
 * tell which of them a request is about. */
static void take_names(Sender *sender, uint64_t names) {
    pthread_mutex_lock(&sender->lanes.lock);
    while (sender->names & names)
        pthread_cond_wait(&sender->turn, &sender->lanes.lock);
    sender->names |= names;
    pthread_mutex_unlock(&sender->lanes.lock);
}

static void free_names(Sender *sender, uint64_t names) {
    pthread_mutex_lock(&sender->lanes.lock);
    sender->names &= ~names;
    if (names)
        pthread_cond_broadcast(&sender->turn);
    pthread_mutex_unlock(&sender->lanes.lock);
}

/* Hold the case lock; it may come back held alone. */
static Cause *find_cause(Lanes *lanes, Trial *trial) {
    Cause *cause = NULL;
    if (trial->dropped || file_trial(trial, &cause))
        return cause;
    pthread_rwlock_unlock(&lanes->case_lock);
    pthread_rwlock_wrlock(&lanes->case_lock);
    /* Another lane may have met the same cause, and examined it meanwhile. */
    return file_trial(trial, &cause) ? cause : examine(trial);
}

static Cause *send_job(Sender *sender, Arena *arena, Lane *lane, Job *job);

/* Sends the members of a merged job alone, until one has its finding. Returns the cause of that
 * one, with the merged case counted too; or NULL if it takes several values together. */
static Cause *find_culprit(Sender *sender, const Job *merged, const Trial *trial) {
    Cause *cause = NULL;
    for (size_t i = 0; i < merged->members.count && !cause && trial_has_room(trial, 1); i++) {
        pthread_mutex_lock(&sender->lanes.lock);
        Job job = queue_take_member(trial->arena, merged, merged->members.items[i]);
        pthread_mutex_unlock(&sender->lanes.lock);
        job.suspect = trial_broken_step(trial);
        cause = send_job(sender, trial->arena, trial->lane, &job);
        cause = cause && cause->finding == trial->judgement.finding ? cause : NULL;
    }
    pthread_mutex_lock(&sender->lanes.lock);
    if (cause)
        cause->count++;
    pthread_mutex_unlock(&sender->lanes.lock);
    return cause;
}

static Cause *send_job(Sender *sender, Arena *arena, Lane *lane, Job *job) {
    pthread_rwlock_t *case_lock = &sender->lanes.case_lock;
    bool may_clash = (sender->adds_lanes || sender->lanes.jobs > 1) && !job->target->read_only &&
                     job->fuzz_case.mode != MODE_NEGATIVE;
    uint64_t names = may_clash ? case_name_bits(arena, job->target->layout, &job->fuzz_case) : 0;
    take_names(sender, names);
    pthread_rwlock_rdlock(case_lock);
    Trial trial = play(sender, arena, lane, job);
    free_names(sender, names);
    note_pace(sender, &trial);
    Finding finding = trial.judgement.finding;
    Cause *cause = NULL;
    if (job->members.count > 1 && !trial.dropped && finding != FINDING_NONE &&
        !finding_is_untested(finding)) {
        pthread_rwlock_unlock(case_lock);
        cause = find_culprit(sender, job, &trial);
        job->has_culprit = cause != NULL;
        pthread_rwlock_rdlock(case_lock);
    }
    cause = cause ? cause : find_cause(&sender->lanes, &trial);
    file_suspect(&trial, cause);
    bool needs_check = conclude(job, &trial, cause);
    pthread_rwlock_unlock(case_lock);
    if (needs_check) {
        pthread_rwlock_wrlock(case_lock);
        check_door(sender, lane->client);
        pthread_rwlock_unlock(case_lock);
    }
    return cause;
}

static void send_stray(void *sender, Trial *trial) {
    send_job(sender, trial->arena, trial->lane,
             &(Job){.target = trial->target,
                    .fuzz_case = *trial->fuzz_case,
                    .step_id = trial->step_id,
                    .log_wait = trial->log_wait});
}

static void follow_up_log(Sender *sender, const FuzzedPlan *plan, Client *client, bool is_last) {
    const FuzzOptions *options = plan->campaign->options;
    if (!options->no_narrow && !(options->ignore & FINDING_BIT(FINDING_LOGGED_CRASH)))
        late_crashes_follow_up(&sender->lanes, client, options->log, is_last, send_stray, sender);
}

/* Under a budget a lane may come back, so the copy is kept. */
static void leave(Sender *sender, Lane *lane, bool may_return) {
    pthread_rwlock_rdlock(&sender->lanes.case_lock);
    if (may_return && budget_is_set(sender->lanes.share.budget))
        setups_park(lane);
    else
        setups_leave(lane);
    pthread_rwlock_unlock(&sender->lanes.case_lock);
}

/* False once the first lane has ended, if this one is still waiting then. */
static bool await_turn(Sender *sender, size_t index, Lane *lane, Position *position) {
    pthread_mutex_lock(&sender->lanes.lock);
    bool has_turn = index < sender->pace.lanes;
    pthread_mutex_unlock(&sender->lanes.lock);
    if (has_turn)
        return true;
    scheduler_leave(&sender->scheduler, position);
    leave(sender, lane, true);
    pthread_mutex_lock(&sender->lanes.lock);
    while (index >= sender->pace.lanes && !sender->is_over)
        pthread_cond_wait(&sender->turn, &sender->lanes.lock);
    has_turn = !sender->is_over;
    pthread_mutex_unlock(&sender->lanes.lock);
    return has_turn;
}

static void run_lane(void *state, size_t index) {
    Sender *sender = state;
    Scheduler *scheduler = &sender->scheduler;
    const PlanRun *run = scheduler->targets.items[0]->plan->run;
    Lane lane = {.lanes = &sender->lanes,
                 .client = index == 0 ? run->client : client_create(&run->flow->connection->client),
                 .retired = arena_create()};
    Arena *arena = arena_create();
    Position position = {0};
    Job job;
    while (await_turn(sender, index, &lane, &position)) {
        const Target *last = position.target;
        if (!scheduler_next(arena, scheduler, &position, &job))
            break;
        if (job.target != last) {
            leave(sender, &lane, true);
            setups_take_parked(&lane, job.target);
        }
        follow_up_log(sender, job.target->plan, lane.client, false);
        send_job(sender, arena, &lane, &job);
        arena_reset(arena);
        arena_reset(lane.retired);
    }
    pthread_mutex_lock(&sender->lanes.lock);
    sender->is_over |= index == 0;
    pthread_cond_broadcast(&sender->turn);
    pthread_mutex_unlock(&sender->lanes.lock);
    leave(sender, &lane, false);
    LIST_EACH (Target *const, target, &scheduler->targets)
        if (setups_take_parked(&lane, *target))
            leave(sender, &lane, false);
    if (index > 0)
        client_destroy(lane.client);
    arena_destroy(arena);
    arena_destroy(lane.retired);
}

void send_cases(const Sending *sending) {
    size_t first_lanes = sending->adds_lanes ? 1 : sending->jobs;
    Sender sender = {
        .lanes = {.share = sending->share, .jobs = first_lanes, .results = sending->results},
        .pace = {.lanes = first_lanes, .most = sending->jobs},
        .adds_lanes = sending->adds_lanes,
        .turn = PTHREAD_COND_INITIALIZER};
    sender.scheduler = (Scheduler){
        .lanes = &sender.lanes, .targets = sending->targets, .in_plan = sending->in_plan};
    scheduler_start(&sender.scheduler);
    bool is_countable = !budget_is_set(sending->share.budget);
    LIST_EACH (Target *const, target, &sending->targets) {
        is_countable &= (*target)->is_planned;
        sender.planned = is_countable ? sender.planned + (*target)->cases.count : 0;
    }
    /* By default, lanes that keep taking the case lock together would keep out one that wants it
     * alone.
     */
    pthread_rwlockattr_t attributes;
    pthread_rwlockattr_init(&attributes);
    pthread_rwlockattr_setkind_np(&attributes, PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP);
    pthread_rwlock_init(&sender.lanes.case_lock, &attributes);
    pthread_rwlock_init(&sender.lanes.write_lock, &attributes);
    pthread_rwlockattr_destroy(&attributes);
    pthread_mutex_init(&sender.lanes.lock, NULL);
    lanes_run(sending->jobs, run_lane, &sender);
    const FuzzedPlan *first = sending->targets.items[0]->plan;
    follow_up_log(&sender, first, first->run->client, true);
    const Tested *tested = &sending->results->tested;
    if (sender.lanes.last_turned_away && tested_needs_check(tested, true) &&
        tested->streak_tested + tested->unsent > 0)
        check_door(&sender, first->run->client);
    pthread_mutex_destroy(&sender.lanes.lock);
    pthread_rwlock_destroy(&sender.lanes.case_lock);
    pthread_rwlock_destroy(&sender.lanes.write_lock);
}
