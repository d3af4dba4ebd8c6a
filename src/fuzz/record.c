#include "fuzz/record.h"

#include "flow/result_record.h"
#include "fuzz/causes/symptom.h"
#include "fuzz/fields.h"
#include "fuzz/spec_words.h"

static const char *const label_names[] = {[LABEL_FRESH] = "fresh",
                                          [LABEL_REUSED] = "reused",
                                          [LABEL_REBUILT] = "rebuilt",
                                          [LABEL_FAILED] = "failed"};

static const char *const role_names[] = {[ROLE_SEQUENCE] = "sequence",
                                         [ROLE_FOLLOW] = "follow",
                                         [ROLE_READBACK] = "readback",
                                         [ROLE_AUTH] = "auth"};

static void add_deep_members(FuzzRecord *fuzz, const Trial *trial) {
    Arena *arena = trial->arena;
    NameList fields = fields_of_case(arena, trial->target->layout, trial->fuzz_case);
    fuzz->family = family_name(trial->fuzz_case->family);
    fuzz->field = fields.count == 1 ? fields.items[0] : NULL;
    fuzz->names = case_spec_names(arena, trial->target, trial->fuzz_case);
    fuzz->note = trial->note;
    if (trial->judgement.finding == FINDING_SCHEMA_VIOLATION)
        fuzz->violation = symptom_violation(arena, trial_answer(trial, trial->result));
    if (trial->judgement.finding == FINDING_LATER_ERROR) {
        fuzz->later = trial->later->step->id;
        fuzz->violation = symptom_violation(arena, trial_answer(trial, trial->later));
    }
}

static FuzzRecord *fuzz_record(const Trial *trial, bool fails) {
    Arena *arena = trial->arena;
    const Judgement *judgement = &trial->judgement;
    FuzzRecord *fuzz = case_record(arena, trial->fuzz_case, trial->target->step->id);
    fuzz->judged_as = judgement->mode != trial->fuzz_case->mode ? mode_name(judgement->mode) : NULL;
    fuzz->spec_violations = judgement->violations;
    fuzz->finding = finding_name(judgement->finding);
    fuzz->fails = fails;
    fuzz->setup = label_names[trial->label];
    if (trial->stale)
        fuzz->stale =
            (StaleRecord){.status = trial->stale->last.response->status,
                          .body_error = step_result_outline(arena, trial->stale)->body_error};
    if (trial->result && trial->result->last.extraction_failed)
        fuzz->outputs_error = trial->result->last.error;
    if (trial->target->handling->has_causes)
        add_deep_members(fuzz, trial);
    return fuzz;
}

static StepRecord *record_of(const Trial *trial, const StepResult *result, bool is_routine) {
    return is_routine ? step_result_outline(trial->arena, result)
                      : step_result_record(trial->arena, result);
}

static StepRecord *case_step(const Trial *trial, const char *cause, bool fails, bool is_routine) {
    StepRecord *record = record_of(trial,
                                   trial->result ? trial->result
                                                 : &(StepResult){.step = trial->target->step,
                                                                 .id = trial->step_id,
                                                                 .is_case = true,
                                                                 .started = clock_now(),
                                                                 .last = {.error = trial->error}},
                                   is_routine);
    record->fuzz = fuzz_record(trial, fails);
    record->cause = cause;
    return record;
}

StepRecord *record_case(const Trial *trial, const char *cause, bool fails) {
    return case_step(trial, cause, fails, false);
}

static void emit(const Trial *trial, const Step *step, Event event) {
    const PlanRun *run = trial->target->plan->run;
    const Route *route = flow_route(run->flow, step->node);
    event.kind = EVENT_STEP_FINISHED;
    event.section = SECTION_FUZZ;
    event.position = run->position;
    event.total = run->total;
    event.base_url = route->base_url;
    event.overridden_route = !route->is_default;
    reporter_emit(run->flow->reporter, &event);
}

static void emit_extras(const Trial *trial, bool after_case, bool is_routine) {
    LIST_EACH (const ExtraStep, extra, &trial->extras) {
        if (extra->after_case != after_case)
            continue;
        StepRecord *record = record_of(trial, extra->result, is_routine && !extra->failed);
        record->fuzz_setup = trial->step_id;
        record->fuzz_setup_failed = extra->failed;
        record->fuzz_role = role_names[extra->role];
        emit(trial, extra->result->step,
             (Event){.step = record, .passed = !extra->failed, .plan_step = extra->plan_step});
    }
}

void record_emit(const Trial *trial, const char *cause, bool fails, bool is_routine) {
    PlanRun *run = trial->target->plan->run;
    if (!trial->dropped) {
        run->position++;
        /* How many cases deep fuzzing will send is not known when the run starts. */
        run->total += !trial->target->handling->is_counted;
    }
    emit_extras(trial, false, is_routine);
    if (!trial->dropped)
        emit(trial, trial->target->step,
             (Event){.step = case_step(trial, cause, fails, is_routine),
                     .passed = !fails,
                     .plan_step = trial->plan_step});
    emit_extras(trial, true, is_routine);
}
