#include "fuzz/generate.h"

#include "base/random.h"
#include "operation/catalog.h"
#include "wire/auth/login.h"

#define DAY_SECONDS 86400

static const Value *responses_before(Arena *arena, const Target *target) {
    Value *bodies = value_array(arena);
    LIST_EACH (const StepResult *const, result, &target->plan->run->scope.results)
        if ((*result)->step->index <= target->step->index && (*result)->has_outputs &&
            (*result)->last.body)
            value_push(arena, bodies, (*result)->last.body);
    return bodies;
}

static void sort_inputs(Arena *arena, const Target *target, Basis *basis) {
    const FuzzBlock *settings = &target->settings;
    for (size_t i = 0; i < basis->node->inputs.count; i++) {
        const char *name = basis->node->inputs.items[i].name;
        bool is_listed = names_contain(&settings->inputs, name);
        if (names_contain(&settings->skip, name) || (settings->inputs.count > 0 && !is_listed))
            LIST_PUSH(arena, &basis->skipped, name);
        else if (!is_listed && input_is_wired(target->step, i))
            LIST_PUSH(arena, &basis->wired, name);
    }
}

static const Schema *message_schema(Arena *arena, const Node *node) {
    const Value *document =
        node->proto_types
            ? proto_schema(arena, node->proto_types, string_of(node->template->rpc), PROTO_REQUEST)
            : NULL;
    Error ignored = {.arena = arena};
    SchemaOptions *options = ARENA_NEW(arena, SchemaOptions);
    options->dialect = SCHEMA_2020_12;
    return document ? schema_compile(arena, document, options, &ignored) : NULL;
}

static bool carries_credential(const Target *target) {
    const Flow *flow = target->flow;
    if (flow_route(flow, target->step->node)->auth)
        return true;
    Arena *scratch = arena_create();
    StepOptions options = {.inputs = target->happy->inputs, .as_case = true};
    const Request *own = step_preview(scratch, flow, NULL, target->step, &options)->last.request;
    options.auth = CASE_AUTH_NONE;
    const Request *bare = step_preview(scratch, flow, NULL, target->step, &options)->last.request;
    bool carries = own && bare &&
                   (own->headers.count > bare->headers.count ||
                    !string_equal(request_url(scratch, own), request_url(scratch, bare)));
    arena_destroy(scratch);
    return carries;
}

const Basis *basis_of(Arena *arena, const Target *target) {
    const Flow *flow = target->flow;
    const Node *node = target->step->node;
    const OpenApiOperation *declared =
        flow->connection->oas_mode == OAS_MODE_OFF ? NULL : node_operation(node);
    if (declared && declared->defect)
        declared = NULL;
    Random mixed = random_derive(flow->seed, string_of(target->step->id), 0);
    Basis *basis = ARENA_NEW(arena, Basis);
    *basis = (Basis){.node = node,
                     .layout = target->layout,
                     .operation = declared && !node->operation
                                      ? operation_alone(arena, node->name, declared)
                                      : target->operation,
                     .declared = declared,
                     .message = message_schema(arena, node),
                     .request = target->happy->last.request,
                     .inputs = target->happy->inputs,
                     .responses = responses_before(arena, target),
                     .seed = random_next(&mixed),
                     .now = target->plan->started / SECOND / DAY_SECONDS * DAY_SECONDS,
                     .effect = target->operation->effect,
                     .topology = target->topology,
                     .step = target->step->index,
                     .copies = target->copies,
                     .followers = target_find_followers(arena, target),
                     .has_credential = carries_credential(target),
                     .has_csrf_header = login_csrf_header(flow_route(flow, node)->auth) != NULL,
                     .other_values = flow->instance->project->environment->other_values,
                     .has_other_user = flow->instance->project->environment->other_auth != NULL,
                     .takes_endless = budget_is_set(&target->plan->campaign->budget) &&
                                      target->settings.cap == 0 && target->settings.only.count == 0,
                     .named = target->settings.only};
    sort_inputs(arena, target, basis);
    return basis;
}

Cases families_generate(Arena *arena, Target *target) {
    const PlanRun *run = target->plan->run;
    Yield yield = {.arena = arena};
    if (!target->happy)
        target->happy =
            step_preview(target->plan->arena, run->flow, &run->scope, target->step, NULL);
    if (!target->happy->last.request) {
        LIST_PUSH(arena, &target->notes,
                  text_format(arena, "the families need its request, which cannot be built yet: %s",
                              target->happy->last.error));
        return yield.cases;
    }
    const Basis *basis = basis_of(arena, target);
#define ASK_FAMILY(NAME, name)                                                                     \
    if (target_has(target, FAMILY_##NAME))                                                         \
        family_##name(basis, &yield);
    CASE_FAMILIES(ASK_FAMILY)
    if (yield.used_seed)
        flow_note_seed_used(run->flow);
    target->endless.is_offered = yield.has_endless;
    target->notes = yield.notes;
    return yield.cases;
}
