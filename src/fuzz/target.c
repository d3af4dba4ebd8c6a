#include "fuzz/target.h"

#include "flow/door.h"
#include "fuzz/declared.h"
#include "fuzz/fields.h"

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

static const Handling *handling_of(const FuzzBlock *settings) {
    static const Handling declared = {.is_counted = true, .failing = FINDINGS_FAILING};
    static const Handling deep = {.has_causes = true,
                                  .keeps_parts = true,
                                  .drops_repeats = true,
                                  .resends_transient = true,
                                  .reads_refusals = true,
                                  .failing = FINDINGS_FAILING | FINDINGS_FAILING_DEEP};
    return settings->with ? &deep : &declared;
}

FuzzBlock target_settings(const FuzzBlock *block, const FuzzOptions *flags) {
    FuzzBlock settings = block ? *block : (FuzzBlock){0};
    if (flags)
        apply_flags(&settings, flags);
    if (!settings.modes)
        settings.modes = MODES_ALL;
    if (settings.scope == FUZZ_SCOPE_UNSET)
        settings.scope = FUZZ_SCOPE_REUSE;
    if (!settings.has_fail)
        settings.fail = handling_of(&settings)->failing;
    return settings;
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

Target *target_create(FuzzedPlan *plan, const Step *step, bool named, Error *error) {
    const Flow *flow = plan->run->flow;
    const Route *route = flow_route(flow, step->node);
    Target *target = ARENA_NEW(plan->arena, Target);
    *target =
        (Target){.plan = plan,
                 .flow = flow,
                 .topology = &plan->topology,
                 .step = step,
                 .operation = flow_operation(flow, step->node),
                 .layout = template_layout(plan->arena, step->node->template,
                                           (OuterHeaders){&route->weaker, &route->stronger}),
                 .read_only = plan->topology.vertices[step->index].read_only,
                 .settings = target_settings(step->fuzz, named ? plan->campaign->options : NULL),
                 .copies = topology_copies(plan->arena, &plan->topology, step->index),
                 .named = named,
                 .generates = named || fuzz_block_generates(step->fuzz)};
    target->handling = handling_of(&target->settings);
    if (plan->campaign->options->log && !target->settings.has_fail)
        target->settings.fail |= FINDING_BIT(FINDING_LOGGED_CRASH);
    return complete_pinned(plan->arena, target, error) ? target : NULL;
}

Door target_happy_door(const Target *target) {
    return attempt_door(&target->happy->last, target->operation);
}

bool target_happy_breaks_spec(const Target *target) {
    const Attempt *happy = &target->happy->last;
    return happy->status < 500 && !happy->response_check.undocumented &&
           happy->response_check.validation.violations.count > 0;
}

bool target_is_thrifty(const Target *target) {
    return target->handling->keeps_parts && budget_is_set(&target->plan->campaign->budget);
}

bool target_edits_link(Arena *arena, const Target *target, const Case *fuzz_case) {
    NameList fields = fields_of_case(arena, target->layout, fuzz_case);
    LIST_EACH (const InputLink, link, &target->topology->vertices[target->step->index].links)
        if (names_contain(&fields, field_of_input(arena, target->layout, link->input)))
            return true;
    return false;
}

bool target_widen(Target *target, size_t step) {
    const Topology *topology = target->topology;
    Arena *arena = target->plan->arena;
    StepSet resources = topology_resources(arena, topology, step),
            inner = steps_none(arena, topology);
    if (target->resources) {
        steps_add(topology, resources, target->resources);
        if (steps_count(topology, resources) == steps_count(topology, target->resources))
            return false;
    }
    steps_add(topology, inner, resources);
    steps_add_dependents(topology, inner);
    for (size_t i = 0; i < topology->count; i++)
        inner[i] = inner[i] && target->copies[i];
    target->resources = resources;
    target->inner_copies = inner;
    return true;
}

/* Whether `path` is that of the collection, or of one of its items. */
static bool belongs_to(String path, String collection) {
    return string_equal(path, collection) ||
           string_equal(string_slice(path, 0, string_find_last_byte(path, '/')), collection);
}

bool target_is_listed_by(const Target *target, size_t step) {
    const StepResult *happy = plan_happy_result(target->plan, step);
    return target->topology->vertices[step].read_only && happy && happy->has_outputs &&
           happy->last.request && target->happy->last.request &&
           belongs_to(request_bare_path(target->happy->last.request),
                      request_bare_path(happy->last.request));
}

/* A plan that lists a collection only before writing to it can show a broken listing too. */
static void add_earlier_listing(const Target *target, StepSet steps) {
    for (size_t i = target->topology->count; !target->read_only && i-- > 0;) {
        if (!target_is_listed_by(target, i))
            continue;
        steps[i] |= i < target->step->index && !target->copies[i];
        if (steps[i])
            return;
    }
}

StepSet target_find_followers(Arena *arena, const Target *target) {
    const Topology *topology = target->topology;
    StepSet steps = topology_followers(arena, topology, target->step->index);
    for (size_t i = 0; i < topology->count; i++) {
        const StepResult *happy = steps[i] ? plan_happy_result(target->plan, i) : NULL;
        steps[i] = happy && happy->has_outputs;
    }
    add_earlier_listing(target, steps);
    return steps;
}
