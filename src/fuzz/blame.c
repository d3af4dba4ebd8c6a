#include "fuzz/blame.h"

#include "base/interrupt.h"
#include "fuzz/filing.h"
#include "fuzz/play.h"
#include "fuzz/record.h"

static const char *symptom_of_read(const Trial *trial, const StepResult *read) {
    return symptom_of_answer(trial->arena, trial_answer(trial, read), trial->fuzz_case);
}

bool blame_breaks_alone(const Trial *trial, Lane *lane) {
    const Step *read = trial->later->step;
    if (trial->later->is_case || !trial->target->topology->vertices[read->index].read_only)
        return false;
    Trial alone = {.arena = trial->arena,
                   .lane = lane,
                   .target = trial->target,
                   .fuzz_case = trial->fuzz_case,
                   .step_id = trial->step_id,
                   .setup = setup_of(lane, trial->target, false)};
    const StepResult *result =
        trial_send(&alone, read, (StepOptions){.no_assertions = true, .no_retries = true});
    return result &&
           text_equal(symptom_of_read(trial, result), symptom_of_read(trial, trial->later));
}

/* The write passed when it was sent, so it has no record that could stand for a cause. */
static Cause *report_write(const Trial *trial, const StepResult *broken, const Suspect *write,
                           Lane *lane) {
    Arena *arena = trial->arena;
    Trial again = trial_again(arena, lane, write);
    play_trial(&again);
    setups_leave(lane);
    if (again.dropped || !again.result || !attempt_accepted(&again.result->last))
        return NULL;
    again.later = broken;
    again.judgement.finding = FINDING_LATER_ERROR;
    again.window = trial->window;
    again.note = text_format(arena, "%s accepted it, and %s has %s ever since",
                             again.target->step->id, broken->step->id,
                             broken->last.status / 100 == 2 ? "broken the spec" : "failed");
    Diagnosis diagnosis = {.smallest = sighting_of(&again), .note = again.note, .is_poison = true};
    Cause *cause = file_examined(&again, &again, &diagnosis);
    bool fails = target_fails_on(again.target, FINDING_LATER_ERROR) && !cause->is_excused;

    pthread_mutex_lock(&lane->lanes->lock);
    record_emit(&again, cause->id, fails, false);
    again.target->plan->failing[FINDING_LATER_ERROR] += fails;
    pthread_mutex_unlock(&lane->lanes->lock);
    return cause;
}

Cause *blame_earlier_write(const Trial *trial, Lane *lane) {
    Causes *causes = lane->lanes->results->causes;
    Sighting sighting = sighting_of(trial);
    StepAnswer broken = sighting_answer(&sighting);
    bool is_later = broken.result != trial->result;
    /* A read that the happy path never got to work was not broken by anything. */
    if (!is_later &&
        (!trial->target->read_only || !trial->target->happy->has_outputs ||
         answer_shares_flaw(broken) || trial->judgement.finding == FINDING_LOGGED_CRASH))
        return NULL;
    const Suspect *write =
        suspects_find_planter(trial->arena, &causes->writes, broken, is_later ? &sighting : NULL);
    if (!write || !write->cause)
        return write ? report_write(trial, broken.result, write, lane) : NULL;
    pthread_mutex_lock(&lane->lanes->lock);
    causes_blame(causes, write->cause, symptom_of_read(trial, broken.result),
                 text_format(trial->arena,
                             "it seems to store something all the same: %s fails after it",
                             broken.result->step->id));
    pthread_mutex_unlock(&lane->lanes->lock);
    return write->cause;
}

bool blame_other_flows(const Cause *cause, Results *results) {
    Target *target = (Target *)cause_target(cause);
    if (!target->plan->host->is_from_spec || !target->read_only || !cause_fails(cause) ||
        cause->standing != STANDING_CONFIRMED || steps_any(target->topology, target->copies))
        return false;
    const Budget *budget = target->flow->connection->budget;
    if (interrupt_count() > 0 || (budget->limit > 0 && budget->sent >= budget->limit))
        return true;
    Lanes lanes = {.share = {.budget = budget},
                   .jobs = 1,
                   .results = results,
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .write_lock = PTHREAD_RWLOCK_INITIALIZER};
    Lane lane = lane_silent(&lanes, target->plan->run->client);
    Regression regression = cause_regression(cause);
    Trial trial = {.arena = lane.retired,
                   .lane = &lane,
                   .target = target,
                   .fuzz_case = &regression.fuzz_case,
                   .step_id = cause->step_id};
    play_trial(&trial);
    bool shows_alone = !trial.dropped && trial.judgement.finding == cause->finding;
    lane_end(&lane);
    return !shows_alone;
}
