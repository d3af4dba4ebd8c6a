#include "project/validate/validate.h"

#include "project/plan/checks.h"
#include "project/plan/files.h"
#include "project/plan/recipe.h"
#include "project/validate/sections.h"

static Inspection begin(Arena *arena, const char *subject, const ReviewRequest *request,
                        const Manifest *manifest) {
    Review *review = ARENA_NEW(arena, Review);
    *review = (Review){.arena = arena, .subject = subject, .strict = request->strict};
    return (Inspection){review, project_create(arena, manifest), .pool_refs.problems.arena = arena};
}

const Review *review_project(Arena *arena, const ReviewRequest *request, Error *error) {
    Manifest manifest;
    Error loading = {.arena = arena};
    bool loads = manifest_find(arena, &request->paths, &manifest, &loading);
    if (!manifest.path) {
        error_append(error, &loading);
        if (loads)
            manifest_lacks(&manifest, "graph", NULL, error);
        return NULL;
    }
    Inspection inspection = begin(arena, "Project", request, &manifest);
    if (!inspect_manifest(inspection.review, &manifest, &loading))
        return inspection.review;
    if (!inspect_environments(inspection.review, &manifest, &request->variables, error))
        return NULL;
    inspect_domain(&inspection);
    if (!inspect_graph(&inspection))
        return inspection.review;
    inspect_nodes(&inspection, request);
    project_load_layers(inspection.project);
    inspect_workflows(&inspection);
    inspect_layers(&inspection);
    inspect_plans(&inspection);
    inspect_shared(&inspection);
    return inspection.review;
}

/* For the validations that start from a graph, and need no manifest. */
static bool find_graph(Arena *arena, const ReviewRequest *request, Manifest *manifest,
                       Error *error) {
    return manifest_find(arena, &request->paths, manifest, error) &&
           (manifest->graph || manifest_lacks(manifest, "graph", "--graph", error)) &&
           manifest_check_path(manifest, "graph", manifest->graph, error);
}

const Review *review_graph(Arena *arena, const ReviewRequest *request, Error *error) {
    Manifest manifest;
    if (!find_graph(arena, request, &manifest, error))
        return NULL;
    Inspection inspection = begin(arena, "Graph", request, &manifest);
    if (inspect_graph(&inspection))
        inspect_nodes(&inspection, request);
    return inspection.review;
}

/* Loads the graph, which gets a section only if it has errors. */
static bool load_graph(Inspection *inspection) {
    if (!inspect_graph(inspection))
        return false;
    inspection->review->sections.count--;
    return true;
}

const Review *review_workflows(Arena *arena, const ReviewRequest *request, Error *error) {
    Manifest manifest;
    if (!find_graph(arena, request, &manifest, error))
        return NULL;
    Inspection inspection = begin(arena, "Workflow", request, &manifest);
    project_load_layers(inspection.project);
    if (load_graph(&inspection))
        inspect_workflows(&inspection);
    return inspection.review;
}

static void note_unfed_inputs(const Project *project, const Plan *plan, ReviewSection *section) {
    Arena *arena = project->arena;
    LayerStack layers = {0};
    project_layers(arena, project, &plan->layers, &layers, &(Error){.arena = arena});
    UnfedInputs unfed = plan_unfed_inputs(arena, project->graph, plan, &layers);
    LIST_EACH (const UnfedInput, entry, &unfed)
        LIST_PUSH(arena, &section->notes,
                  text_format(arena, "unfed input %s.%s (%s)", entry->step->id, entry->input->name,
                              entry->input->type->name));
    if (unfed.count == 0)
        LIST_PUSH(arena, &section->notes, "no input is unfed");
}

/* `plan` is NULL if it did not load. */
static void inspect_plan(const Project *project, const Plan *plan, const ReviewRequest *request,
                         ReviewSection *section) {
    if (!plan)
        return;
    plan_instantiate(project->arena, project, plan, &(InstanceOptions){.no_template_checks = true},
                     &section->problems);
    if (project->domain)
        plan_check_pools(plan, project->domain, &section->problems);
    section->detail = text_format(project->arena, "%zu steps", plan->steps.count);
    if (request->lists_unfed)
        note_unfed_inputs(project, plan, section);
}

static void inspect_complete_workflows(Inspection *inspection, const ReviewRequest *request) {
    const Project *project = inspection->project;
    Arena *arena = project->arena;
    size_t complete = 0;
    LIST_EACH (const Workflow, workflow, &project->graph->workflows) {
        if (workflow->kind != WORKFLOW_BASE || workflow->slots.count || !workflow->template_path)
            continue;
        complete++;
        ReviewSection *section =
            review_open(inspection->review,
                        text_format(arena, "Workflow %s", text_quote(arena, workflow->name)));
        const Recipe *recipe =
            arena_duplicate(arena, &(Recipe){.workflow = workflow->name}, sizeof *recipe);
        inspect_plan(project, recipe_expand(arena, project->graph, recipe, &section->problems),
                     request, section);
    }
    if (complete == 0)
        review_open(inspection->review, "Workflows")->detail =
            "none is complete by itself; name a plan";
}

const Review *review_plan(Arena *arena, const ReviewRequest *request, Error *error) {
    Manifest manifest;
    if (!find_graph(arena, request, &manifest, error))
        return NULL;
    const char *path =
        request->plan ? plan_file_find(arena, &manifest.plans, request->plan, error) : NULL;
    if (request->plan && !path)
        return NULL;
    Inspection inspection = begin(arena, path ? NULL : "Plan", request, &manifest);
    Project *project = inspection.project;
    if (!load_graph(&inspection))
        return inspection.review;
    project_load_layers(project);
    if (manifest.domain)
        project->domain = domain_load(arena, manifest.domain, &(Error){.arena = arena});
    if (path) {
        ReviewSection *section = review_open(inspection.review, "Plan validation");
        inspect_plan(project, plan_load(arena, project->graph, path, &section->problems), request,
                     section);
    } else {
        inspect_complete_workflows(&inspection, request);
    }
    return inspection.review;
}

const PlanInstance *review_plan_document(Arena *arena, const Project *project,
                                         const Value *document, Error *error) {
    const Plan *plan = plan_from_document(arena, project->graph, document, error);
    if (!plan)
        return NULL;
    const PlanInstance *instance = plan_instantiate(arena, project, plan, NULL, error);
    plan_check_pools(plan, project->domain, error);
    return error_failed(error) ? NULL : instance;
}
