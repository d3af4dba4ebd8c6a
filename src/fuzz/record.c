#include "fuzz/record.h"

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

static const Value *stale_record(Arena *arena, const StepResult *stale) {
    Value *record = value_object(arena);
    value_add_integer(arena, record, "status", stale->last.response->status);
    value_add(arena, record, "bodyError",
              value_get(step_result_record(arena, stale), "responseBodyError"));
    return record;
}

static void add_deep_keys(Value *fuzz, const Trial *trial) {
    Arena *arena = trial->arena;
    NameList fields = fields_of_case(arena, trial->target->layout, trial->fuzz_case);
    value_add_text(arena, fuzz, "family", family_name(trial->fuzz_case->family));
    value_add_text(arena, fuzz, "field", fields.count == 1 ? fields.items[0] : NULL);
    value_add(arena, fuzz, "names", case_spec_names(arena, trial->target, trial->fuzz_case));
    value_add_text(arena, fuzz, "note", trial->note);
    if (trial->judgement.finding == FINDING_SCHEMA_VIOLATION)
        value_add_text(arena, fuzz, "violation",
                       symptom_violation(arena, trial_answer(trial, trial->result)));
    if (trial->judgement.finding == FINDING_LATER_ERROR) {
        value_add_text(arena, fuzz, "later", trial->later->step->id);
        value_add_text(arena, fuzz, "violation",
                       symptom_violation(arena, trial_answer(trial, trial->later)));
    }
}

static Value *fuzz_record(const Trial *trial, bool fails) {
    Arena *arena = trial->arena;
    const Judgement *judgement = &trial->judgement;
    Value *fuzz = case_record(arena, trial->fuzz_case, trial->target->step->id);
    if (judgement->mode != trial->fuzz_case->mode)
        value_add_text(arena, fuzz, "judgedAs", mode_name(judgement->mode));
    if (judgement->violations.count > 0)
        value_add(arena, fuzz, "specViolations", value_names(arena, &judgement->violations));
    value_add_text(arena, fuzz, "finding", finding_name(judgement->finding));
    value_add_flag(arena, fuzz, "fails", fails);
    value_add_text(arena, fuzz, "setup", label_names[trial->label]);
    if (trial->stale)
        value_add(arena, fuzz, "stale", stale_record(arena, trial->stale));
    if (trial->result && trial->result->last.extraction_failed)
        value_add_text(arena, fuzz, "outputsError", trial->result->last.error);
    if (trial->target->handling->has_causes)
        add_deep_keys(fuzz, trial);
    return fuzz;
}

Value *record_case(const Trial *trial, const char *cause, bool fails) {
    Arena *arena = trial->arena;
    StepResult unsent = {.step = trial->target->step,
                         .id = trial->step_id,
                         .is_case = true,
                         .started = trial->result ? 0 : clock_now(),
                         .last = {.error = trial->error}};
    Value *record = step_result_record(arena, trial->result ? trial->result : &unsent);
    value_add(arena, record, "fuzz", fuzz_record(trial, fails));
    value_add_text(arena, record, "cause", cause);
    return record;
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
        Value *record = step_result_record(trial->arena, extra->result);
        value_add_text(trial->arena, record, "fuzzSetup", trial->step_id);
        value_add_flag(trial->arena, record, "fuzzSetupFailed", extra->failed);
        value_add_text(trial->arena, record, "fuzzRole", role_names[extra->role]);
        emit(trial, extra->result->step,
             (Event){.data = record,
                     .passed = !extra->failed,
                     .is_routine = is_routine && !extra->failed,
                     .plan_step = extra->plan_step});
    }
}

void record_emit(const Trial *trial, const Value *record, bool is_routine) {
    PlanRun *run = trial->target->plan->run;
    if (record) {
        run->position++;
        /* How many cases deep fuzzing will send is not known when the run starts. */
        run->total += !trial->target->handling->is_counted;
    }
    emit_extras(trial, false, is_routine);
    if (record)
        emit(trial, trial->target->step,
             (Event){.data = record,
                     .passed = !value_get(value_get(record, "fuzz"), "fails"),
                     .is_routine = is_routine,
                     .plan_step = trial->plan_step});
    emit_extras(trial, true, is_routine);
}
