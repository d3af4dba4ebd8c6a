#include "fuzz/choose.h"

#include "base/regex.h"
#include "fuzz/selection.h"

bool refuse_negative_step(const Step *step, Error *error) {
    error_fail(error, "%s cannot be fuzzed: %s", step_label(error->arena, step),
               step->expect_failure ? "it has expectFailure, so every case would be refused"
                                    : "it has a rawBody, which every case would send unchanged");
    return error_hint(error, "fuzz a step of %s that is meant to succeed", step->node->name);
}

static bool name_selects(const char *name, const Step *step) {
    if (step_is_negative(step))
        return false;
    String pattern = string_of(name);
    if (text_equal(name, step->id))
        return true;
    return step->role == STEP_MAIN && (glob_match(pattern, string_of(step->id)) ||
                                       glob_match(pattern, string_of(step->node->name)));
}

/* Notes the names in --fuzz that select the step, and returns whether there is one. */
static bool is_named(const FuzzedPlan *plan, const Step *step, FlagNames *matched) {
    if (plan->host->targets)
        return names_contain(plan->host->targets, step->id) && !step_is_negative(step);
    bool named = false;
    LIST_EACH (const char *const, name, &plan->campaign->options->targets) {
        if (name_selects(*name, step)) {
            names_add_unique(plan->arena, &matched->targets, *name);
            named = true;
        }
    }
    return named;
}

/* In a batch, a name that is also the node's may be meant for the steps of other plans. */
static bool check_negative_names(const FuzzedPlan *plan, const FlagNames *matched, Error *error) {
    LIST_EACH (const char *const, name, &plan->campaign->options->targets) {
        const Step *step = instance_step(plan->run->flow->instance, *name);
        if (step && step_is_negative(step) && !names_contain(&matched->targets, *name) &&
            !(plan->host->one_of_many && text_equal(*name, step->node->name)))
            return refuse_negative_step(step, error);
    }
    return true;
}

static bool check_case_names(Target *target, FlagNames *matched, FlagNames *valid, Error *error) {
    Arena *arena = target->plan->arena;
    if (target->settings.only.count == 0)
        return true;
    bool from_flag = target->named && target->plan->campaign->options->only.count > 0;
    NameList ids = selection_case_ids(target);
    for (size_t i = 0; from_flag && i < ids.count; i++)
        LIST_PUSH(arena, &valid->cases, ids.items[i]);
    LIST_EACH (const char *const, id, &target->settings.only) {
        if (names_contain(&ids, *id)) {
            if (from_flag)
                names_add_unique(arena, &matched->cases, *id);
        } else if (!from_flag) {
            error_set(error, value_location(value_get(target->settings.written, "only")),
                      "fuzz: only: %s is no case of %s", text_quote(error->arena, *id),
                      step_label(error->arena, target->step));
            return error_suggest(error, string_of(*id), &ids);
        }
    }
    return true;
}

bool choose_targets(FuzzedPlan *plan, Targets *targets, Error *error) {
    Arena *arena = plan->arena;
    FlagNames matched = {0}, valid = {0};
    bool is_deep = plan_families(plan->run->flow->instance, plan->campaign->options) != 0;
    LIST_EACH (const Step, step, &plan->run->flow->instance->steps) {
        bool named = is_named(plan, step, &matched);
        if (step->role == STEP_MAIN && !step_is_negative(step))
            LIST_PUSH(arena, &valid.targets, step->id);
        if ((!named && !step->fuzz) || !step->node->template)
            continue;
        if (targets->count == 0)
            plan->topology = topology_create(arena, plan->run->flow,
                                             is_deep ? READS_BY_EFFECT : READS_BY_METHOD);
        for (size_t i = 0; named && i < step->node->inputs.count; i++)
            names_add_unique(arena, &valid.inputs, step->node->inputs.items[i].name);
        Target *target = target_create(plan, step, named, error);
        if (!target || !check_case_names(target, &matched, &valid, error))
            return false;
        LIST_PUSH(arena, targets, target);
    }
    matched.inputs = valid.inputs;
    campaign_note_names(plan->campaign, &matched);
    if (!check_negative_names(plan, &matched, error))
        return false;
    return plan->host->one_of_many ||
           flag_names_check(plan->campaign->options, &matched, &valid, "in this plan", error);
}
