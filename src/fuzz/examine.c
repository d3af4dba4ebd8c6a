#include "fuzz/examine.h"

#include "base/interrupt.h"
#include "data/json.h"
#include "data/json_patch.h"
#include "flow/result_record.h"
#include "fuzz/blame.h"
#include "fuzz/filing.h"
#include "fuzz/least.h"
#include "fuzz/play.h"

#define TRY_LIMIT 64

/* A try may take as long as a timeout. */
#define TIME_LIMIT (30 * SECOND)

/* Finding a value's exact limit finds no new fault, so all causes together get this part of a
 * budget for it; but at least enough for one. */
#define NARROWING_PARTS 20

/* Requests that are sent at once do not collide every time. */
#define RACE_TRIES 3

typedef struct {
    Trial *original;
    const char *symptom;
    const Trace *trace; /* or NULL */
    bool is_retracing;  /* it is not yet known which trace, if any, the case brings about */
    bool breaks_anyway; /* without the case too */
    Lane lane;
    size_t tries, requests, request_limit;
    Duration deadline;

    /* The latest try with the same symptom; or the original, which has the caller's arena. */
    const Trial *smallest;
    Arena *spare;
} Examiner;

static const char *symptom_of_trial(const Trial *trial) {
    Sighting sighting = sighting_of(trial);
    return symptom_of(trial->arena, &sighting);
}

static const Trace *trace_of_trial(const Trial *trial) {
    Sighting sighting = sighting_of(trial);
    return sighting_trace(&sighting);
}

static FamilySet probes_for(const Trial *trial) {
    Finding finding = trial->judgement.finding;
    if (finding == FINDING_REFUSED_BUT_CHANGED || finding == FINDING_VALUE_CHANGED)
        return FAMILY_BIT(FAMILY_READBACK);
    if (finding != FINDING_LATER_ERROR)
        return 0;
    return FAMILY_BIT(trial->later->is_case ? FAMILY_READBACK : FAMILY_FOLLOW);
}

/* The result lasts until the next try. */
static Trial *send_try(Examiner *examiner, const Case *fuzz_case) {
    arena_reset(examiner->spare);
    Trial *trial = ARENA_NEW(examiner->spare, Trial);
    *trial = (Trial){.arena = examiner->spare,
                     .lane = &examiner->lane,
                     .target = examiner->original->target,
                     .fuzz_case = arena_duplicate(examiner->spare, fuzz_case, sizeof(Case)),
                     .step_id = examiner->original->step_id,
                     .probes = probes_for(examiner->original),
                     .suspect = target_is_thrifty(examiner->original->target)
                                    ? trial_broken_step(examiner->original)
                                    : NULL};
    trial->window.wanted = examiner->trace ? examiner->trace->key : 0;
    if (examiner->trace || examiner->is_retracing)
        trial->log_wait = examiner->original->judgement.finding == FINDING_LOGGED_CRASH
                              ? WAIT_ALWAYS
                              : WAIT_IF_BROKEN;
    play_trial(trial);
    file_try(trial);
    examiner->tries += trial->result && trial->result->requests > 0;
    examiner->requests += trial->requests;
    return trial;
}

static TryResult judge_try(const Examiner *examiner, const Trial *trial) {
    if (trial->dropped || !trial->result)
        return TRY_UNCLEAR;
    Finding finding = trial->judgement.finding;
    const Trace *trace = trace_of_trial(trial);
    bool has_its_trace =
        examiner->is_retracing ||
        (trace && examiner->trace ? trace->key == examiner->trace->key : trace == examiner->trace);
    if (finding == examiner->original->judgement.finding && has_its_trace &&
        text_equal(symptom_of_trial(trial), examiner->symptom))
        return TRY_SAME;
    if (finding_is_untested(finding))
        return TRY_UNCLEAR;
    if (target_fails_on(trial->target, finding))
        return TRY_DIFFERENT;
    return attempt_accepted(&trial->result->last)  ? TRY_ACCEPTED
           : attempt_refused(&trial->result->last) ? TRY_REFUSED
                                                   : TRY_DIFFERENT;
}

static void keep_try(Examiner *examiner, const Trial *trial) {
    examiner->spare =
        examiner->smallest == examiner->original ? arena_create() : examiner->smallest->arena;
    examiner->smallest = trial;
}

static bool is_out_of_tries(const Examiner *examiner) {
    return examiner->tries >= TRY_LIMIT || examiner->requests >= examiner->request_limit ||
           clock_monotonic() >= examiner->deadline;
}

static TryResult try_smaller(void *state, const Case *fuzz_case) {
    Examiner *examiner = state;
    if (is_out_of_tries(examiner))
        return TRY_NO_MORE;
    const Trial *trial = send_try(examiner, fuzz_case);
    if (trial->unreachable || trial->label == LABEL_FAILED)
        return trial->dropped ? TRY_UNCLEAR : TRY_NO_MORE;
    TryResult result = judge_try(examiner, trial);
    if (result == TRY_SAME)
        keep_try(examiner, trial);
    return result;
}

/* What the happy path sent in the place of the case's last edit, if that can be told. */
static const Value *usual_value(Arena *arena, const Target *target, const Case *fuzz_case) {
    if (fuzz_case->value)
        return value_get(target->happy->inputs, fuzz_case->input);
    const Patch *patch = fuzz_case->patches.count > 0
                             ? &fuzz_case->patches.items[fuzz_case->patches.count - 1]
                             : NULL;
    if (!patch || patch->where != PATCH_BODY)
        return NULL;
    return json_patch_path_get(arena, json_parse(arena, target->happy->last.request->body, NULL),
                               patch->path);
}

/* Limits the tries from here on to what is left for narrowing. Returns when they began. */
static Duration begin_narrowing(Examiner *examiner) {
    const Lanes *lanes = examiner->lane.lanes;
    const Budget *budget = lanes->share.budget;
    size_t all =
        budget->limit / NARROWING_PARTS > TRY_LIMIT ? budget->limit / NARROWING_PARTS : TRY_LIMIT;
    Duration start = clock_monotonic();
    Duration end = start + budget->length / NARROWING_PARTS + SECOND - lanes->narrowing_time;
    examiner->requests = 0;
    if (budget->limit > 0)
        examiner->request_limit =
            all > lanes->narrowing_requests ? all - lanes->narrowing_requests : 0;
    if (budget->length > 0 && end < examiner->deadline)
        examiner->deadline = end;
    return start;
}

static void end_narrowing(const Examiner *examiner, Duration start) {
    examiner->lane.lanes->narrowing_requests += examiner->requests;
    examiner->lane.lanes->narrowing_time += clock_monotonic() - start;
}

static const char *narrow(Examiner *examiner) {
    Arena *arena = examiner->original->arena;
    const Target *target = examiner->original->target;
    Narrowing narrowing = {arena, *examiner->original->fuzz_case, try_smaller, examiner,
                           .spares_ids = !target->read_only};
    narrow_edits(&narrowing);
    Case disarmed;
    if (trigger_disarm(arena, &narrowing.fuzz_case, &disarmed) &&
        try_smaller(examiner, &disarmed) == TRY_SAME)
        narrowing.fuzz_case = disarmed;
    Sighting smallest = sighting_of(examiner->smallest);
    if (causes_find(arena, examiner->lane.lanes->results->causes, &smallest) ||
        target_edits_link(arena, target, &narrowing.fuzz_case))
        return NULL;
    Duration start = begin_narrowing(examiner);
    const char *limit = narrow_values(&narrowing, usual_value(arena, target, &narrowing.fuzz_case));
    end_narrowing(examiner, start);
    return limit;
}

static TryResult send_again(Examiner *examiner) {
    const Case *fuzz_case = examiner->original->fuzz_case;
    bool is_race = fuzz_case->sequence.kind == SEQUENCE_AT_ONCE;
    TryResult result = TRY_UNCLEAR;
    /* The unchanged request may have left its mark, though a thrifty run does not pay to rule that
     * out for the outer parts. */
    if (!target_is_thrifty(examiner->original->target))
        setups_leave(&examiner->lane);
    for (size_t i = 0; i < (is_race ? RACE_TRIES : 1) && result != TRY_SAME; i++)
        result = judge_try(examiner, send_try(examiner, fuzz_case));
    return result;
}

/* Lets the other lanes' traces arrive. False if the trial's own keeps coming with nothing sent. */
static bool wait_for_quiet(const Examiner *examiner, ServerLog *log) {
    const Trial *trial = examiner->original;
    bool is_hidden = trial->judgement.finding == FINDING_LOGGED_CRASH;
    if (is_hidden || server_log_is_late(log))
        interrupt_sleep(server_log_delay(log), 0);
    if (!is_hidden)
        return true;
    LogMark since = server_log_mark(log);
    interrupt_sleep(2 * server_log_delay(log), 0);
    Traces traces = server_log_traces(trial->arena, log, since, 0);
    LIST_EACH (const Trace, trace, &traces)
        if (trace->key == examiner->trace->key)
            return false;
    return true;
}

/* Sends the case while nothing else is under way, to see which trace is its own. False if its only
 * finding was a trace, and that is not. */
static bool retrace(Examiner *examiner) {
    Trial *trial = examiner->original;
    Finding finding = trial->judgement.finding;
    if (!trial->window.log || (finding != FINDING_SERVER_ERROR && finding != FINDING_NO_RESPONSE &&
                               finding != FINDING_LATER_ERROR && finding != FINDING_LOGGED_CRASH))
        return true;
    examiner->trace = trace_of_trial(trial);
    examiner->is_retracing = true;
    Crashes *crashes = &trial->lane->lanes->results->causes->crashes;
    pthread_mutex_lock(&trial->lane->lanes->lock);
    Crash *crash = examiner->trace ? crashes_get(crashes, examiner->trace) : NULL;
    /* If it does not come again, it is still the case's own unless some other is known to have it.
     */
    bool may_be_anothers = crash && crash->is_explained && trial->lane->lanes->jobs > 1;
    if (crash)
        crash->is_claimed = false;
    pthread_mutex_unlock(&trial->lane->lanes->lock);
    const Trial *again =
        wait_for_quiet(examiner, trial->window.log) ? send_try(examiner, trial->fuzz_case) : NULL;
    bool is_same = again && judge_try(examiner, again) == TRY_SAME;
    examiner->is_retracing = false;
    if (crash && finding == FINDING_LOGGED_CRASH &&
        !(is_same && trace_of_trial(again)->key == examiner->trace->key)) {
        pthread_mutex_lock(&trial->lane->lanes->lock);
        crash->false_leads++;
        pthread_mutex_unlock(&trial->lane->lanes->lock);
    }
    if (is_same || (may_be_anothers && again && !again->unreachable && !again->dropped))
        log_window_correct(trial->arena, &trial->window,
                           finding == FINDING_LATER_ERROR ? trial->later : trial->result,
                           is_same ? trace_of_trial(again) : NULL);
    examiner->trace = trace_of_trial(trial);
    return is_same || finding != FINDING_LOGGED_CRASH;
}

/* Without a field that it needs, a request may well get the same blank answer for another fault. */
static TryResult try_shorter(void *state, const Case *fuzz_case) {
    Examiner *examiner = state;
    if (is_out_of_tries(examiner))
        return TRY_NO_MORE;
    const Trial *trial = send_try(examiner, fuzz_case);
    bool is_as_valid =
        trial->judgement.violations.count <= examiner->smallest->judgement.violations.count;
    if (judge_try(examiner, trial) != TRY_SAME || !is_as_valid)
        return TRY_DIFFERENT;
    keep_try(examiner, trial);
    return TRY_SAME;
}

static void shorten(Examiner *examiner, Example *example) {
    const Trial *smallest = examiner->smallest;
    const Attempt *attempt = &smallest->result->last;
    Arena *arena = examiner->original->arena;
    if (smallest->later || smallest->fuzz_case->sequence.kind != SEQUENCE_NONE ||
        !attempt->response || attempt->response->grpc_code ||
        (!attempt->operation && !examiner->trace))
        return;
    Narrowing narrowing = {.arena = arena,
                           .fuzz_case = case_copy(arena, smallest->fuzz_case),
                           .try_case = try_shorter,
                           .state = examiner};
    size_t edits = narrowing.fuzz_case.patches.count;
    Duration start = begin_narrowing(examiner);
    least_request_find(&narrowing, attempt->request);
    end_narrowing(examiner, start);
    if (narrowing.fuzz_case.patches.count > edits)
        example->least =
            record_copy(example->arena, &message_record_type,
                        step_result_record(arena, examiner->smallest->result)->request);
}

static Diagnosis blame_no_value(const Trial *trial) {
    if (trial->judgement.finding != FINDING_LATER_ERROR)
        return (Diagnosis){
            .standing = STANDING_ANY_CASE,
            .note = "the unchanged request fails in the same way: the value is not the cause"};
    /* A listing that was empty on the happy path may break the spec with any entry at all. */
    const Attempt *later = &trial->later->last;
    if (!trial->target->followed_well || (later->response && later->status < 500))
        return (Diagnosis){
            .standing = STANDING_ANY_CASE,
            .note = text_format(trial->arena,
                                "%s; it does after the unchanged request too: the value is "
                                "not the cause",
                                trial->note),
            .is_poison = true};
    return (Diagnosis){
        .standing = STANDING_UNEXAMINED,
        .note = text_format(trial->arena,
                            "%s; it has failed ever since, also on a fresh setup, so the "
                            "case may have damaged shared state",
                            trial->note),
        .is_poison = true};
}

/* Whether the unchanged request must be sent too. Where that takes a new copy, a thrifty run goes
 * by the success that came just before. */
static bool needs_control(const Trial *trial) {
    const Target *target = trial->target;
    Finding finding = trial->judgement.finding;
    bool is_costly = !target->read_only && (target->reuse == REUSE_NO ||
                                            trial->fuzz_case->sequence.kind != SEQUENCE_NONE);
    return !target_is_thrifty(target) || finding == FINDING_LATER_ERROR ||
           (finding != FINDING_AUTH_BYPASS && !(is_costly && target->has_just_worked));
}

/* Whether a thrifty run can take the happy path for the unchanged request. */
static bool was_seen_on_happy_path(const Trial *trial) {
    Finding finding = trial->judgement.finding;
    if (!target_is_thrifty(trial->target))
        return false;
    if (finding == FINDING_SCHEMA_VIOLATION)
        return answer_shares_flaw(trial_answer(trial, trial->result));
    return finding == FINDING_SERVER_ERROR && text_equal(trial->fuzz_case->id, PLAIN_CASE) &&
           trial->result->last.status == trial->target->happy->last.status;
}

/* Whether a confirmed cause breaks that later step, so that another lane's case may have. */
static bool is_known_damage(const Trial *trial) {
    LIST_EACH (Cause *const, cause, &trial->lane->lanes->results->causes->all)
        if ((*cause)->standing == STANDING_CONFIRMED && (*cause)->example.later &&
            text_equal((*cause)->example.later->node, trial->later->step->node->name))
            return true;
    return false;
}

/* For a later step that broke, where nothing more can be sent. A read that takes nothing from the
 * trial shows what every lane does, so only a write to the very things that it lists is blamed. */
static bool may_be_bystander(const Trial *trial) {
    const Target *target = trial->target;
    const Step *later = trial_broken_step(trial);
    const Vertex *vertex = later ? &target->topology->vertices[later->index] : NULL;
    return trial->lane->lanes->jobs > 1 &&
           (is_known_damage(trial) || (vertex && vertex->read_only && vertex->links.count == 0 &&
                                       !target_is_listed_by(target, later->index)));
}

static Diagnosis diagnose_flaky(const Trial *trial) {
    Finding finding = trial->judgement.finding;
    if (trial->is_on_used_setup)
        return (Diagnosis){
            .standing = STANDING_FLAKY,
            .note = "it happened after other cases on the same resource, and not on a fresh one"};
    bool needs_company = trial->lane->lanes->jobs > 1 &&
                         trial->fuzz_case->sequence.kind != SEQUENCE_AT_ONCE &&
                         (finding == FINDING_SERVER_ERROR || finding == FINDING_NO_RESPONSE);
    return (Diagnosis){.standing = STANDING_FLAKY,
                       .note = needs_company
                                   ? "it happened while other lanes were sending, and not alone"
                                   : "it did not happen again on a fresh setup",
                       .needs_company = needs_company};
}

/* Has no note, and is unexamined, if the finding is not this case's. */
static Diagnosis diagnose(Examiner *examiner) {
    const Trial *trial = examiner->original;
    bool is_later = trial->judgement.finding == FINDING_LATER_ERROR;
    Case unchanged = {.id = trial->fuzz_case->id, .mode = MODE_EDGE};
    if (!retrace(examiner))
        return (Diagnosis){0};
    if (was_seen_on_happy_path(trial))
        return blame_no_value(trial);
    const Trial *plain = needs_control(trial) ? send_try(examiner, &unchanged) : NULL;
    if (plain && plain->unreachable)
        return (Diagnosis){.standing = STANDING_UNEXAMINED,
                           .note = "the server could not be reached after it"};
    /* Once could be chance, and would hide every real cause with this symptom. */
    TryResult of_plain = plain ? judge_try(examiner, plain) : TRY_ACCEPTED;
    examiner->breaks_anyway =
        of_plain == TRY_SAME
            ? judge_try(examiner, send_try(examiner, &unchanged)) == TRY_SAME
            : is_later && of_plain != TRY_ACCEPTED && blame_breaks_alone(trial, &examiner->lane);
    if (examiner->breaks_anyway)
        return is_later && !trial->target->plan->is_over ? (Diagnosis){0} : blame_no_value(trial);

    TryResult again = send_again(examiner);
    if (again == TRY_UNCLEAR && is_later && may_be_bystander(trial))
        return (Diagnosis){0};
    if (again == TRY_UNCLEAR)
        return (Diagnosis){.standing = STANDING_UNEXAMINED, .note = "it could not be sent again"};
    if (again != TRY_SAME) {
        bool saw_anothers_damage =
            trial->lane->lanes->jobs > 1 &&
            (is_later ||
             causes_was_broken(trial->lane->lanes->results->causes,
                               symptom_of_answer(trial->arena, trial_answer(trial, trial->result),
                                                 trial->fuzz_case)));
        return saw_anothers_damage ? (Diagnosis){0} : diagnose_flaky(trial);
    }
    const char *limit = trial->judgement.finding == FINDING_SLOW ? NULL : narrow(examiner),
               *seen = examiner->smallest->note;
    return (Diagnosis){.standing = STANDING_CONFIRMED,
                       .note = limit && seen ? text_format(trial->arena, "%s; %s", seen, limit)
                                             : (limit ? limit : seen)};
}

Cause *examine(Trial *trial) {
    Examiner examiner = {.original = trial,
                         .symptom = symptom_of_trial(trial),
                         .lane = lane_silent(trial->lane->lanes, trial->lane->client),
                         .deadline = clock_monotonic() + TIME_LIMIT,
                         .request_limit = SIZE_MAX,
                         .smallest = trial,
                         .spare = arena_create()};

    Diagnosis diagnosis = diagnose(&examiner);
    diagnosis.smallest = sighting_of(examiner.smallest);
    bool is_its_own = diagnosis.note || diagnosis.standing != STANDING_UNEXAMINED;
    if (is_its_own && examiner.breaks_anyway && blame_earlier_write(trial, &examiner.lane))
        is_its_own = false;
    /* Any answer may be held up once. */
    is_its_own &= trial->judgement.finding != FINDING_SLOW ||
                  diagnosis.standing == STANDING_CONFIRMED || !trial->result->last.response;
    Cause *cause = is_its_own ? file_examined(trial, examiner.smallest, &diagnosis) : NULL;
    if (cause && cause->is_first && cause->count == 1 && cause->standing == STANDING_CONFIRMED)
        shorten(&examiner, &cause->example);
    lane_end(&examiner.lane);
    bool was_false_lead = !cause && trial->judgement.finding == FINDING_LOGGED_CRASH;
    if (!cause) {
        trial->judgement.finding = was_false_lead ? trial->own_finding : FINDING_NONE;
        trial->note = NULL;
    }
    if (examiner.smallest != trial)
        arena_destroy(examiner.smallest->arena);
    arena_destroy(examiner.spare);
    return was_false_lead && !file_trial(trial, &cause) ? examine(trial) : cause;
}
