#include "fuzz/target.h"

#include "base/regex.h"
#include "fuzz/declared.h"
#include "fuzz/selection.h"

static bool refuse_negative(const Step *step, Error *error) {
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
static bool is_named(const Fuzzer *fuzzer, const Step *step, FlagNames *matched) {
    if (fuzzer->host->targets)
        return names_contain(fuzzer->host->targets, step->id) && !step_is_negative(step);
    bool named = false;
    LIST_EACH (const char *const, name, &fuzzer->campaign->options->targets) {
        if (name_selects(*name, step)) {
            names_add_unique(fuzzer->arena, &matched->targets, *name);
            named = true;
        }
    }
    return named;
}

/* In a batch, a name that is also the node's may be meant for the steps of other plans. */
static bool check_negative_names(const Fuzzer *fuzzer, const FlagNames *matched, Error *error) {
    LIST_EACH (const char *const, name, &fuzzer->campaign->options->targets) {
        const Step *step = instance_step(fuzzer->run->flow->instance, *name);
        if (step && step_is_negative(step) && !names_contain(&matched->targets, *name) &&
            !(fuzzer->host->one_of_many && text_equal(*name, step->node->name)))
            return refuse_negative(step, error);
    }
    return true;
}

static void apply_flags(FuzzBlock *settings, const FuzzOptions *options) {
    if (options->modes)
        settings->modes = options->modes;
    if (options->inputs.count > 0)
        settings->inputs = options->inputs;
    if (options->only.count > 0)
        settings->only = options->only;
    if (options->has_cap)
        settings->cap = (int64_t)options->cap;
    if (options->scope != FUZZ_SCOPE_UNSET)
        settings->scope = options->scope;
    if (options->with)
        settings->with = options->with;
    if (options->has_fail) {
        settings->fail = options->fail;
        settings->has_fail = true;
    }
}

static void apply_defaults(FuzzBlock *settings) {
    if (!settings->modes)
        settings->modes = MODES_ALL;
    if (settings->scope == FUZZ_SCOPE_UNSET)
        settings->scope = FUZZ_SCOPE_REUSE;
    if (!settings->has_fail)
        settings->fail = FINDINGS_FAILING | (settings->with ? FINDINGS_FAILING_DEEP : 0);
}

/* An input with no value stands for null, which only a patch can send. */
static bool complete_pinned(Arena *arena, Target *target, Error *error) {
    Cases written = target->settings.pinned;
    target->settings.pinned = (Cases){0};
    LIST_EACH (const Case, pinned, &written) {
        Case complete = *pinned;
        if (pinned->input && !pinned->value && pinned->patches.count == 0) {
            complete.patches = declared_null_patches(arena, target->layout, pinned->input);
            if (complete.patches.count == 0)
                return error_set(error, pinned->location,
                                 "pinned case %s has no value, and its input is no field of the "
                                 "body that could be sent as null",
                                 text_quote(error->arena, pinned->id));
        }
        LIST_PUSH(arena, &target->settings.pinned, complete);
    }
    return true;
}

static Target *create_target(Fuzzer *fuzzer, const Step *step, bool named) {
    const Route *route = flow_route(fuzzer->run->flow, step->node);
    Target *target = ARENA_NEW(fuzzer->arena, Target);
    *target = (Target){.fuzzer = fuzzer,
                       .step = step,
                       .layout = template_layout(fuzzer->arena, step->node->template,
                                                 (OuterHeaders){&route->weaker, &route->stronger}),
                       .read_only = node_is_read_only(step->node),
                       .settings = step->fuzz ? *step->fuzz : (FuzzBlock){0},
                       .copies = topology_copies(fuzzer->arena, &fuzzer->topology, step->index),
                       .named = named,
                       .generates = named || fuzz_block_generates(step->fuzz)};
    if (named)
        apply_flags(&target->settings, fuzzer->campaign->options);
    apply_defaults(&target->settings);
    return target;
}

static bool check_case_names(Target *target, FlagNames *matched, FlagNames *valid, Error *error) {
    Arena *arena = target->fuzzer->arena;
    if (target->settings.only.count == 0)
        return true;
    bool from_flag = target->named && target->fuzzer->campaign->options->only.count > 0;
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

bool targets_find(Fuzzer *fuzzer, Error *error) {
    Arena *arena = fuzzer->arena;
    const PlanInstance *instance = fuzzer->run->flow->instance;
    FlagNames matched = {0}, valid = {0};
    LIST_EACH (const Step, step, &instance->steps) {
        bool named = is_named(fuzzer, step, &matched);
        if (step->role == STEP_MAIN && !step_is_negative(step))
            LIST_PUSH(arena, &valid.targets, step->id);
        if ((!named && !step->fuzz) || !step->node->template)
            continue;
        if (fuzzer->targets.count == 0)
            fuzzer->topology = topology_create(arena, instance);
        Target *target = create_target(fuzzer, step, named);
        LIST_PUSH(arena, &fuzzer->targets, target);
        for (size_t i = 0; named && i < step->node->inputs.count; i++)
            names_add_unique(arena, &valid.inputs, step->node->inputs.items[i].name);
        if (!complete_pinned(arena, target, error) ||
            !check_case_names(target, &matched, &valid, error))
            return false;
    }
    matched.inputs = valid.inputs;
    campaign_note_names(fuzzer->campaign, &matched);
    if (!check_negative_names(fuzzer, &matched, error))
        return false;
    return fuzzer->host->one_of_many ||
           flag_names_check(fuzzer->campaign->options, &matched, &valid, "in this plan", error);
}

bool fuzz_declared_cases(Arena *arena, const PlanInstance *instance, const Step *step,
                         const FuzzOptions *options, uint64_t seed, Cases *cases, Error *error) {
    if (step_is_negative(step))
        return refuse_negative(step, error);
    if (!step->node->template)
        return error_fail(error, "%s has no template", step_label(error->arena, step));
    LIST_EACH (const char *const, name, &options->inputs) {
        if (node_input(step->node, *name))
            continue;
        NameList valid = node_input_names(arena, step->node);
        error_fail(error, "%s has no input %s", step->node->name, text_quote(error->arena, *name));
        return error_suggest(error, string_of(*name), &valid);
    }
    Target target = {.step = step,
                     .layout = template_layout(arena, step->node->template, (OuterHeaders){0})};
    apply_flags(&target.settings, options);
    apply_defaults(&target.settings);
    Declaration declaration = {step, target.layout, instance->project->domain, NULL, clock_now()};
    *cases = declared_cases(arena, &declaration, &target.settings.inputs);
    selection_filter(arena, &target, cases);
    selection_cap(arena, &target, seed, cases);
    return true;
}

const StepResult *fuzzer_happy_result(const Fuzzer *fuzzer, size_t step) {
    static const StepResult to_come = {.has_outputs = true};
    const PlanRun *run = fuzzer->run;
    const StepResult *result = scope_find(&run->scope, fuzzer->topology.vertices[step].step->id);
    if (result || fuzzer->plan_is_over)
        return result;
    const Step *checkpoint =
        run->stop_after ? instance_step(run->flow->instance, run->stop_after) : NULL;
    return checkpoint && checkpoint->index < step ? NULL : &to_come;
}

void fuzzer_warn(const Fuzzer *fuzzer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = text_format_list(fuzzer->arena, format, arguments);
    va_end(arguments);
    reporter_emit(fuzzer->run->flow->reporter,
                  &(Event){.kind = EVENT_WARNING, .section = SECTION_FUZZ, .text = text});
}
