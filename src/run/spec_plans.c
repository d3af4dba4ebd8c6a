#include "run/spec_plans.h"

#include "base/file.h"
#include "base/interrupt.h"
#include "flow/result_record.h"
#include "infer/given/project_flows.h"
#include "infer/sync/edits.h"
#include "operation/from_template.h"
#include "project/plan/files.h"
#include "run/replay.h"

typedef LIST(const Node *) Nodes;

static Project *connected_project(const SpecPlans *plans) {
    const Session *session = plans->session;
    Project *project = plans->request->project;
    if (project->environment)
        session->project->environment->readable_variables =
            project->environment->readable_variables;
    project->environment = session->project->environment;
    project_use_openapi(project, plans->reach->catalog->spec, &(Error){.arena = session->arena});
    LIST_EACH (Node *const, node, &project->graph->nodes)
        (*node)->proto_types = plans->caller.proto ? plans->caller.proto : (*node)->proto_types;
    return project;
}

static void add_with_cleanups(Arena *arena, Nodes *nodes, const Node *node) {
    for (; node; node = node->cleanup ? node->cleanup->node : NULL) {
        LIST_EACH (const Node *const, known, nodes)
            if (*known == node)
                return;
        LIST_PUSH(arena, nodes, node);
    }
}

static Nodes nodes_of(Arena *arena, const PlanInstance *instance) {
    Nodes nodes = {0};
    LIST_EACH (const Step, step, &instance->steps)
        add_with_cleanups(arena, &nodes, step->node);
    LIST_EACH (const Step, step, &instance->verification)
        add_with_cleanups(arena, &nodes, step->node);
    LIST_EACH (const CleanupEntry, entry, &instance->cleanup)
        add_with_cleanups(arena, &nodes, entry->node);
    return nodes;
}

/* A plan is the user's word, but so are the flags of this run. NULL if the node may be sent. */
static const char *why_held_back(const SpecPlans *plans, const Node *node) {
    Arena *arena = plans->session->arena;
    const Operation *operation = project_operation(plans->reach->catalog, node);
    if (!operation)
        return plans->request->selector.read_only &&
                       operation_from_template(arena, node->name, node->template)->effect !=
                           EFFECT_READ
                   ? "it is a write"
                   : NULL;
    LIST_EACH (const Harm, harm, &plans->reach->watch->harms)
        if (harm->operation == operation)
            return harm->reason;
    if (operation->peril > PERIL_NONE && !operation->is_named && !operation->skipped)
        return "it could end the run";
    return operation->excluded ? "it is excluded" : operation->skipped;
}

static bool is_due(const SpecPlans *plans, const UserEdits *edits, const PlanFile *file,
                   const PlanInstance *instance) {
    Arena *arena = plans->session->arena;
    Nodes nodes = nodes_of(arena, instance);
    bool is_edited = edits_touch_plan(arena, edits, file), is_wanted = false;
    LIST_EACH (const Node *const, node, &nodes)
        is_edited = is_edited || edits_touch_node(arena, edits, *node);
    LIST_EACH (const Step, step, &instance->steps) {
        const Operation *operation = project_operation(plans->reach->catalog, step->node);
        is_wanted |= operation ? operation->chosen : plans->request->selector.include.count == 0;
    }
    if (!is_edited || !is_wanted)
        return false;
    LIST_EACH (const Node *const, node, &nodes) {
        const char *reason = why_held_back(plans, *node);
        if (reason) {
            reporter_note(plans->reporter,
                          text_format(arena, "the plan %s is not run as written, because of %s: %s",
                                      file->name, (*node)->name, reason));
            return false;
        }
    }
    return true;
}

/* Equal for steps that would send the same from the same sources, in whichever plan. */
static const char *likeness_of(Arena *arena, const Step *step) {
    Value *values = value_object(arena);
    LIST_EACH (const StepValue, value, &step->values)
        value_add(arena, values, value->input,
                  value_source_encode(arena, &value->source, FORM_ARCHIVE));
    return text_format(arena, "%s %s %s", step->node->name, value_to_text(arena, values).bytes,
                       step->fuzz ? step->location.source->name : "");
}

/* What the user has not touched, and the search has reached, is fuzzed in the search's flow: there
 * the ledger knows more of each field. */
static void choose_targets(SpecPlans *plans, const UserEdits *edits, bool is_edited,
                           FlowRun *plan) {
    Arena *arena = plans->session->arena;
    LIST_EACH (const StepResult *const, result, &plan->run->scope.results) {
        const Step *step = (*result)->step;
        const Operation *operation = project_operation(plans->reach->catalog, step->node);
        if (!operation || !operation->chosen || step->role != STEP_MAIN ||
            !(*result)->has_outputs || (plans->spec && node_is_foreign(step->node, plans->spec)))
            continue;
        Discovery *discovery = &plans->reach->discoveries[operation->index];
        bool has_own_values = step->fuzz != NULL;
        LIST_EACH (const StepValue, value, &step->values)
            has_own_values |= value->source.origin == ORIGIN_PLAN;
        bool replaces = !discovery->reached || edits_touch_node(arena, edits, step->node);
        if ((replaces || (is_edited && has_own_values)) &&
            map_put_text(arena, &plans->targets, likeness_of(arena, step), step))
            LIST_PUSH(arena, &plan->targets, step->id);
        discovery->is_planned |= replaces;
    }
}

/* A step that is merely refused may be stale, and the search has had its own go at that. */
static void judge(SpecPlans *plans, const FlowRun *plan) {
    Arena *arena = plans->session->arena;
    PlanRun *run = plan->run;
    if (run->outcome == OUTCOME_PASSED || run->outcome == OUTCOME_ABORTED)
        return;
    const StepResult *last = run->scope.results.items[run->scope.results.count - 1];
    bool breaks_check =
        last->verdict == VERDICT_FAILED && !last->last.retry_was_late &&
        (last->step->assertions.count > 0 || last->expect_failure || last->only_checks_failed);
    const char *text = text_format(arena, "in the plan %s, %s", plan->name, run->error);
    if (breaks_check) {
        plans->failure = plans->failure ? plans->failure : text;
        reporter_emit(plans->reporter, &(Event){.kind = EVENT_STEP_FINISHED,
                                                .step = step_result_record(arena, last),
                                                .position = run->position,
                                                .total = run->total});
    } else {
        reporter_warn(plans->reporter, text);
    }
    run->outcome = OUTCOME_PASSED;
    run->error = NULL;
}

void spec_plans_run(SpecPlans *plans) {
    const Session *session = plans->session;
    Arena *arena = session->arena;
    if (!plans->request->project || plans->reach->is_locked_out)
        return;
    const Project *project = connected_project(plans);
    plans->spec = graph_spec_at(arena, project->graph, plans->reach->catalog->spec->name);
    Error ignored = {.arena = arena}; /* project_flows_take has reported it */
    UserEdits edits = edits_read(arena, project);
    PlanFiles files = {0};
    plans_and_drafts(arena, project, &files, &ignored);
    LIST_EACH (const PlanFile, file, &files) {
        const Plan *written = plan_load(arena, project->graph, file->path, &ignored);
        const PlanInstance *instance =
            written ? plan_instantiate(arena, project, written, NULL, &ignored) : NULL;
        if (!instance || interrupt_count() > 0 || !is_due(plans, &edits, file, instance))
            continue;
        Flow *flow = flow_create(arena, instance, &session->connection, plans->caller.ledger,
                                 session->options.seed, plans->relay);
        FlowRun plan = {.name = file->name,
                        .run = plan_run_create(arena, flow, plans->caller.client)};
        plan_run_steps(plan.run);
        choose_targets(plans, &edits, edits_touch_plan(arena, &edits, file), &plan);
        judge(plans, &plan);
        LIST_PUSH(arena, &plans->runs, plan);
    }
    if (plans->runs.count > 0)
        reporter_note(plans->reporter,
                      text_format(arena, "%zu plan%s with your edits ran as written",
                                  plans->runs.count, text_plural(plans->runs.count)));
}

static void add_path(Arena *arena, NameList *arguments, const char *flag, const char *path) {
    arguments_add(arena, arguments, flag, path ? path_absolute(arena, path) : NULL);
}

NameList spec_plans_replay_flags(const SpecPlans *plans, const NameList *shared) {
    Arena *arena = plans->session->arena;
    const Manifest *manifest = &plans->request->project->manifest;
    NameList arguments = {0};
    add_path(arena, &arguments, "--graph", manifest->graph);
    add_path(arena, &arguments, "--templates", manifest->templates);
    add_path(arena, &arguments, "--domain", manifest->domain);
    LIST_EACH (const char *const, word, shared)
        LIST_PUSH(arena, &arguments, *word);
    return arguments;
}
