#include "fuzz/filing.h"

#include <inttypes.h>

#include "flow/result_record.h"
#include "fuzz/narrow.h"
#include "fuzz/record.h"

Sighting sighting_of(const Trial *trial) {
    const Target *target = trial->target;
    return (Sighting){.node = target->step->node->name,
                      .operation = (trial->result ? trial->result->step : target->step)->node->name,
                      .step_id = trial->step_id,
                      .layout = target->layout,
                      .fuzz_case = trial->fuzz_case,
                      .judgement = trial->judgement,
                      .own = trial_answer(trial, trial->result),
                      .later = trial_answer(trial, trial->later),
                      .damaged = trial->damaged};
}

/* What a seed chose is another case under another seed. */
static const char *baseline_case_id(const Trial *trial, const Case *fuzz_case) {
    if (fuzz_case->family != FAMILY_RANDOM && fuzz_case->family != FAMILY_PAIRS)
        return fuzz_case->id;
    return text_format(trial->arena, "%s with seed %" PRIu64, fuzz_case->id,
                       trial->target->flow->seed);
}

static size_t size_of(const Trial *trial) {
    const Request *request = trial->result ? trial->result->last.request : NULL;
    size_t edits = trial->fuzz_case->patches.count + (trial->fuzz_case->value != NULL);
    return (edits << 32) + (request ? request->target.length + request->body.length : 0);
}

static void keep_example(Cause *cause, const Trial *trial) {
    Example *example = &cause->example;
    bool fails = target_fails_on(trial->target, cause->finding) && !cause->is_excused;
    arena_reset(example->arena);
    Case folded = narrow_fold(trial->arena, trial->fuzz_case);
    Trial shown = *trial;
    shown.fuzz_case = &folded;
    example->fuzz_case = case_copy(example->arena, &folded);
    example->record =
        record_copy(example->arena, &step_record_type, record_case(&shown, cause->id, fails));
    example->later = cause->finding == FINDING_LATER_ERROR
                         ? record_copy(example->arena, &step_record_type,
                                       step_result_record(trial->arena, trial->later))
                         : NULL;
    example->later_id = trial_broken_step(trial) ? trial_broken_step(trial)->id : NULL;
    example->size = size_of(trial);
    example->origin = trial->target;
}

/* A server that closes a kept connection just as it is used looks like one that drops a request. */
static bool is_idle_close(const Trial *trial, Standing standing) {
    const StepResult *result = trial->later ? trial->later : trial->result;
    return standing == STANDING_FLAKY && result->last.failure == WIRE_DROPPED;
}

/* Behind an orderly answer, an exception that code raises on purpose has most likely been caught.
 * Whoever lists the finding among those that fail means these too. */
static bool seems_handled(const Trial *trial, const Cause *cause) {
    return cause->finding == FINDING_LOGGED_CRASH && cause->trace && !cause->trace->is_defect &&
           !trial->target->settings.has_fail;
}

static bool is_examined(const Trial *trial) {
    const Target *target = trial->target;
    Finding finding = trial->judgement.finding;
    return (target->handling->has_causes || finding == FINDING_LOGGED_CRASH) &&
           (target_fails_on(target, finding) || finding == FINDING_SLOW ||
            finding == FINDING_LOGGED_CRASH) &&
           !finding_is_untested(finding) && !target->plan->campaign->options->no_narrow;
}

/* A refusal proves nothing if it came from the door, or if the plain request is refused too. */
static bool has_passed(const Trial *trial) {
    Finding finding = trial->judgement.finding;
    return !finding_is_untested(finding) && !target_fails_on(trial->target, finding) &&
           trial->target->happy->has_outputs &&
           (trial_door(trial) == DOOR_PASSED || trial->fuzz_case->auth != CASE_AUTH_OWN);
}

/* What shows only in later requests is not looked for without their families. */
static FindingSet findings_checked(const Trial *trial) {
    const FuzzOptions *options = trial->target->plan->campaign->options;
    FindingSet checked = ~options->ignore & ~(options->log ? 0 : FINDING_BIT(FINDING_LOGGED_CRASH));
    if (attempt_accepted(&trial->result->last) &&
        trial->fuzz_case->sequence.kind == SEQUENCE_NONE &&
        !(trial->probes & FAMILY_BIT(FAMILY_FOLLOW)))
        checked &= ~FINDING_BIT(FINDING_LATER_ERROR);
    if (trial->is_quick || !(trial->probes & FAMILY_BIT(FAMILY_READBACK)))
        checked &= ~(FINDING_BIT(FINDING_VALUE_CHANGED) | FINDING_BIT(FINDING_REFUSED_BUT_CHANGED));
    return checked;
}

static void open_cause(Cause *cause, const Trial *trial) {
    const Target *target = trial->target;
    BaselineEntry entry = {.id = cause->place_id,
                           .cause_id = cause->id,
                           .operation = target->step->node->name,
                           .finding = finding_name(cause->finding),
                           .field = footprint_text(trial->arena, &cause->footprint),
                           .case_id = baseline_case_id(trial, trial->fuzz_case)};
    if (cause->trace) {
        entry.answer_id = cause->answer_id;
        entry.trace = secrets_hide_given(trial->arena, target->flow->connection->secrets,
                                         string_of(trace_label(trial->arena, cause->trace)))
                          .bytes;
    }
    cause->is_excused = is_idle_close(trial, cause->standing) || seems_handled(trial, cause);
    cause->known =
        campaign_note_cause(target->plan->campaign, &entry,
                            target_fails_on(target, cause->finding) && !cause->is_excused);
    cause->is_excused |= cause->known;
    keep_example(cause, trial);
}

static void note_if_sound(Causes *causes, const Trial *trial, const StepResult *result) {
    StepAnswer answer = trial_answer(trial, result);
    if (attempt_accepted(&result->last) &&
        (!answer_violation(answer) || answer_shares_flaw(answer)))
        suspects_note_sound(&causes->writes, result->step->node->name);
}

void file_try(const Trial *trial) {
    Lanes *lanes = trial->lane->lanes;
    Causes *causes = lanes->results->causes;
    const Trace *trace = log_window_trace(&trial->window, trial->result);
    if (!trace)
        return;
    Sighting sighting = sighting_of(trial);
    pthread_mutex_lock(&lanes->lock);
    if (trace->key != trial->window.wanted && !crashes_get(&causes->crashes, trace)->is_explained)
        suspects_add(&causes->recent, &sighting, trial->target);
    pthread_mutex_unlock(&lanes->lock);
}

void file_suspect(const Trial *trial, Cause *cause) {
    Lanes *lanes = trial->lane->lanes;
    Causes *causes = lanes->results->causes;
    if (!causes || !trial->result)
        return;
    Sighting sighting = sighting_of(trial);
    const Attempt *attempt = &trial->result->last;
    pthread_mutex_lock(&lanes->lock);
    if (trial->window.log && !trial->lane->silent)
        suspects_add(&causes->recent, &sighting, trial->target);
    if (!trial->target->read_only && attempt_may_have_changed_state(attempt))
        suspects_add(&causes->writes, &sighting, trial->target)->cause =
            attempt_accepted(attempt) && !trial->later ? NULL : cause;
    /* Not the case's own answer, whose filter may have left a broken row out. */
    LIST_EACH (const ExtraStep, extra, &trial->extras)
        if (extra->after_case)
            note_if_sound(causes, trial, extra->result);
    pthread_mutex_unlock(&lanes->lock);
}

/* A merged case that was refused says nothing of its members. */
static void note_passed(const Trial *trial) {
    const Cases *members = &trial->members;
    if (members->count > 0 && !attempt_accepted(&trial->result->last))
        return;
    for (size_t i = 0; i == 0 || i < members->count; i++)
        campaign_note_case(
            trial->target->plan->campaign, trial->arena, trial->target->step->node->name,
            baseline_case_id(trial, members->count > 0 ? &members->items[i] : trial->fuzz_case),
            findings_checked(trial));
}

bool file_trial(const Trial *trial, Cause **cause) {
    const Target *target = trial->target;

    Lanes *lanes = trial->lane->lanes;
    Finding finding = trial->judgement.finding;
    if (target->plan->campaign->options->baseline && has_passed(trial))
        note_passed(trial);
    if (finding == FINDING_NONE || !lanes->results->causes)
        return true;
    Sighting sighting = sighting_of(trial);
    Circumstances circumstances = {.may_examine = is_examined(trial),
                                   .has_neighbours = lanes->jobs > 1,
                                   .has_several_traces =
                                       log_window_is_crowded(&trial->window, trial->result)};
    pthread_mutex_lock(&lanes->lock);
    Cause *found = *cause =
        causes_assign(trial->arena, lanes->results->causes, &sighting, circumstances);
    if (found && found->count == 1)
        open_cause(found, trial);
    else if (found && found->standing == STANDING_UNEXAMINED && found->finding == finding &&
             size_of(trial) < found->example.size)
        keep_example(found, trial);
    pthread_mutex_unlock(&lanes->lock);
    return found != NULL;
}

Cause *file_examined(const Trial *trial, const Trial *smallest, const Diagnosis *diagnosis) {
    Lanes *lanes = trial->lane->lanes;
    Sighting sighting = sighting_of(trial);
    pthread_mutex_lock(&lanes->lock);
    Cause *cause =
        causes_assign_examined(trial->arena, lanes->results->causes, &sighting, diagnosis);
    if (cause->count == 1)
        open_cause(cause, smallest);
    pthread_mutex_unlock(&lanes->lock);
    return cause;
}
