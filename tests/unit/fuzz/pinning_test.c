/* Every case of every family, written to a plan and read back, sends the same bytes. */
#include "unit.h"

#include "fuzz/fuzz.h"

static const char *request_of(Arena *arena, const PlanRun *run, const Step *step,
                              const Value *inputs, const Case *fuzz_case) {
    StepOptions options = {.as_case = true,
                           .inputs = inputs,
                           .forced_input = fuzz_case->value ? fuzz_case->input : NULL,
                           .forced_value = fuzz_case->value,
                           .auth = fuzz_case->auth,
                           .patches = &fuzz_case->patches};
    const Attempt *attempt = &step_preview(arena, run->flow, &run->scope, step, &options)->last;
    if (!attempt->request)
        fail_msg("%s of %s cannot be built: %s", fuzz_case->id, step->id, attempt->error);
    Buffer out = {.arena = arena};
    buffer_add_quoted(&out, attempt->request->target);
    LIST_EACH (const Header, header, &attempt->request->headers) {
        buffer_add_quoted(&out, header->name);
        buffer_add_quoted(&out, header->value);
    }
    buffer_add_quoted(&out, attempt->request->body);
    return buffer_text(&out);
}

static Case read_back(Arena *arena, const Case *fuzz_case) {
    Error error = {.arena = arena};
    String text = yaml_encode(arena, case_encode(arena, fuzz_case));
    Case pinned;
    case_decode(arena, yaml_parse(arena, source_create(arena, "plan", text), YAML_STRICT, &error),
                &pinned, &error);
    assert_string_equal(error_message(arena, &error), "");
    return pinned;
}

static void check_target(const PlanRun *run, const TargetCases *target, FamilySet *families) {
    const Value *inputs = step_preview(run->arena, run->flow, NULL, target->step, NULL)->inputs;
    Arena *arena = arena_create();
    LIST_EACH (const Case, made, &target->cases) {
        Case pinned = read_back(arena, made);
        assert_string_equal(request_of(arena, run, target->step, inputs, &pinned),
                            request_of(arena, run, target->step, inputs, made));
        assert_string_equal(pinned.id, made->id);
        assert_true(pinned.mode == made->mode && pinned.auth == made->auth &&
                    pinned.sequence.kind == made->sequence.kind &&
                    pinned.sequence.times == made->sequence.times &&
                    text_equal(pinned.sequence.step, made->sequence.step));
        *families |= FAMILY_BIT(made->family);
        arena_reset(arena);
    }
    arena_destroy(arena);
}

/* Returns the families that had cases. */
static FamilySet check_plan(Arena *arena, const char *folder, const char *name, uint64_t seed) {
    Error error = {.arena = arena};
    const char *root = path_join(arena, AAT_SOURCE_DIR, folder);
    Manifest manifest;
    PathFlags flags = {.manifest = path_join(arena, root, "aat-project.yaml")};
    assert_true(manifest_find(arena, &flags, &manifest, &error));
    Project *project =
        project_load(arena, &manifest, &(EnvironmentFlags){.no_auto_overrides = true}, &error);
    assert_true(project && project_link_openapi(project, NULL, &error));
    const Plan *plan = plan_load(arena, project->graph, path_join(arena, root, name), &error);
    const PlanInstance *instance = plan_instantiate(arena, project, plan, NULL, &error);
    assert_non_null(instance);

    Connection connection = connection_of(arena, project->environment, NULL, 0);
    PlanRun *run =
        plan_run_create(arena, flow_create(arena, instance, &connection, NULL, seed, NULL), NULL);
    FuzzOptions *options = ARENA_NEW(arena, FuzzOptions);
    *options = (FuzzOptions){.targets = names_split(arena, "*", ','), .with = FAMILIES_ALL};
    FuzzHost host = {0};
    CaseListing listing = fuzzer_list(
        fuzzer_create(campaign_create(arena, options, 1, &connection, &error), run, &host, &error));
    FamilySet families = 0;
    LIST_EACH (const TargetCases, target, &listing)
        check_target(run, target, &families);
    return families;
}

TEST(a_pinned_case_sends_what_the_generated_one_does) {
    FamilySet families = check_plan(arena, "bench/faults/project", "plans/repair.yaml", 1) |
                         check_plan(arena, "examples/shop", "plans/grpc-payment.yaml", 2) |
                         check_plan(arena, "examples/alertmanager", "plans/silence.yaml", 3);
    assert_int_equal(families, FAMILY_BIT(FAMILY_FOLLOW) - 1);
}

RUN_TESTS(CASE(a_pinned_case_sends_what_the_generated_one_does))
