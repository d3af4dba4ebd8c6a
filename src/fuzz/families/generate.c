#include "fuzz/families/generate.h"

#include "base/random.h"
#include "fuzz/families/auth.h"
#include "fuzz/families/follow.h"
#include "fuzz/families/sequence.h"

#define RANDOM_CASES 100
#define DAY_SECONDS 86400

static const Value *responses_before(Arena *arena, const Target *target) {
    Value *bodies = value_array(arena);
    LIST_EACH (const StepResult *const, result, &target->fuzzer->run->scope.results)
        if ((*result)->step->index <= target->step->index && (*result)->has_outputs &&
            (*result)->last.body)
            value_push(arena, bodies, (*result)->last.body);
    return bodies;
}

static void sort_inputs(Arena *arena, const Target *target, Subject *subject) {
    const FuzzBlock *settings = &target->settings;
    for (size_t i = 0; i < subject->node->inputs.count; i++) {
        const char *name = subject->node->inputs.items[i].name;
        bool is_listed = names_contain(&settings->inputs, name);
        if (names_contain(&settings->skip, name) || (settings->inputs.count > 0 && !is_listed))
            LIST_PUSH(arena, &subject->skipped, name);
        else if (!is_listed && input_is_wired(target->step, i))
            LIST_PUSH(arena, &subject->wired, name);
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

static const Subject *subject_of(Arena *arena, const Target *target) {
    const Flow *flow = target->fuzzer->run->flow;
    const Node *node = target->step->node;
    const OpenApiOperation *operation =
        flow->connection->oas_mode == OAS_MODE_OFF ? NULL : node_operation(node);
    Random mixed = random_derive(flow->seed, string_of(target->step->id), 0);
    Subject *subject = ARENA_NEW(arena, Subject);
    *subject = (Subject){.node = node,
                         .layout = target->layout,
                         .operation = operation && !operation->defect ? operation : NULL,
                         .message = message_schema(arena, node),
                         .request = target->happy->last.request,
                         .inputs = target->happy->inputs,
                         .responses = responses_before(arena, target),
                         .seed = random_next(&mixed),
                         .now = target->fuzzer->started / SECOND / DAY_SECONDS * DAY_SECONDS};
    sort_inputs(arena, target, subject);
    return subject;
}

static void add_random(Target *target, const Subject *subject, Yield *yield) {
    const FuzzBlock *settings = &target->settings;
    const RandomSpace *space = family_random_prepare(yield->arena, subject);
    if (!space)
        return;
    if (budget_is_set(&target->fuzzer->campaign->budget) && settings->cap == 0 &&
        settings->only.count == 0) {
        target->endless.space = space;
        return;
    }
    for (uint64_t index = 1; index <= RANDOM_CASES; index++) {
        Case drawn = family_random_case(yield->arena, space, index);
        LIST_PUSH(yield->arena, &yield->cases, drawn);
    }
    /* A run under a budget goes further, and its cases can be named too. */
    LIST_EACH (const char *const, id, &settings->only) {
        String family, number;
        uint64_t index = 0;
        if (!string_cut(string_of(*id), '.', &family, &number) || !string_is(family, "random") ||
            !string_to_uint64(number, &index) || index <= RANDOM_CASES)
            continue;
        Case drawn = family_random_case(yield->arena, space, index);
        LIST_PUSH(yield->arena, &yield->cases, drawn);
    }
}

Cases families_generate(Arena *arena, Target *target) {
    const PlanRun *run = target->fuzzer->run;
    Yield yield = {.arena = arena};
    if (!target->happy)
        target->happy = step_preview(arena, run->flow, &run->scope, target->step, NULL);
    if (!target->happy->last.request) {
        LIST_PUSH(arena, &target->notes,
                  text_format(arena, "the families need its request, which cannot be built yet: %s",
                              target->happy->last.error));
        return yield.cases;
    }
    const Subject *subject = subject_of(arena, target);
    if (target_has(target, FAMILY_FIELDS))
        family_fields(subject, &yield);
    if (target_has(target, FAMILY_SYNTAX))
        family_syntax(subject, &yield);
    if (target_has(target, FAMILY_PAIRS))
        family_pairs(subject, &yield);
    if (target_has(target, FAMILY_SEQUENCE))
        family_sequence(target, follow_steps(arena, target), &yield);
    if (target_has(target, FAMILY_AUTH))
        family_auth(target, &yield);
    if (target_has(target, FAMILY_RANDOM))
        add_random(target, subject, &yield);
    if (target_has(target, FAMILY_PAIRS) || target_has(target, FAMILY_RANDOM))
        flow_note_seed_used(run->flow);
    target->notes = yield.notes;
    return yield.cases;
}
