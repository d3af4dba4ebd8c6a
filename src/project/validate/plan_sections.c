/* The sections about workflows and plans, and about what they have in common with other files. */
#include "project/validate/sections.h"

#include "base/file.h"
#include "project/plan/checks.h"
#include "project/plan/files.h"
#include "project/plan/recipe.h"

static void release_arena(void *arena) {
    arena_destroy(arena);
}

static const char *expiry_text(Arena *arena, const KnownIssue *issue) {
    int64_t left = known_issue_days_left(issue, date_local(clock_now()));
    size_t days = (size_t)(left < 0 ? -left : left);
    return text_format(arena,
                       left < 0 ? "lapsed on %s (%zu day%s ago)" : "until %s (%zu day%s left)",
                       date_format(arena, issue->until).bytes, days, text_plural(days));
}

static void note_known_issues(Inspection *inspection, Arena *scratch, const Plan *plan,
                              const char *path) {
    Arena *arena = inspection->review->arena;
    PlanIssues issues = plan_known_issues(scratch, plan);
    LIST_EACH (const PlanIssue, entry, &issues) {
        const char *step =
            entry->step_id ? text_format(scratch, " step %s", text_quote(scratch, entry->step_id))
                           : "";
        LIST_PUSH(arena, &inspection->known_issues,
                  text_format(arena, "%s%s, %s: %s", path, step, expiry_text(scratch, entry->issue),
                              entry->issue->reason));
    }
}

/* A template is part of a plan, so it is only read. Returns whether the file is a recipe. */
static bool inspect_file(Inspection *inspection, ReviewSection *section, const char *path,
                         bool is_template) {
    const Project *project = inspection->project;
    Arena *arena = arena_create();
    Error problems = {.arena = arena}, pool_problems = {.arena = arena};
    const Plan *plan = is_template ? workflow_template_load(arena, project->graph, path, &problems)
                                   : plan_load(arena, project->graph, path, &problems);
    if (plan) {
        if (!is_template)
            plan_instantiate(arena, project, plan, &(InstanceOptions){.no_template_checks = true},
                             &problems);
        inspection->pool_ref_count += plan_check_pools(plan, project->domain, &pool_problems);
        note_known_issues(inspection, arena, plan, path);
    }
    bool is_recipe = plan && plan->recipe;
    bool is_quoted = review_merge(section, &problems, path);
    is_quoted |= review_merge(&inspection->pool_refs, &pool_problems, path);
    if (is_quoted)
        arena_defer(inspection->review->arena, release_arena, arena);
    else
        arena_destroy(arena);
    return is_recipe;
}

/* The absolute paths of the workflows' templates. */
static Map template_paths(Arena *arena, const Graph *graph) {
    Map paths = {0};
    LIST_EACH (const Workflow, workflow, &graph->workflows)
        if (workflow->template_path)
            map_put_text(arena, &paths, path_absolute(arena, workflow->template_path), workflow);
    return paths;
}

static void inspect_directories(Inspection *inspection, const char *title,
                                const NameList *directories) {
    Arena *arena = inspection->review->arena;
    ReviewSection *section = review_open(inspection->review, title);
    Map templates = template_paths(arena, inspection->project->graph);
    PlanFiles files = {0};
    plan_files_list(arena, directories, &files, &section->problems);
    size_t template_count = 0, recipe_count = 0;
    LIST_EACH (const PlanFile, file, &files) {
        bool is_template =
            templates.count > 0 && map_get_text(&templates, path_absolute(arena, file->path));
        template_count += is_template;
        recipe_count += inspect_file(inspection, section, file->path, is_template);
    }
    review_count(section, files.count, "file");
    review_count(section, template_count, "template");
    review_count(section, recipe_count, "recipe");
}

void inspect_workflows(Inspection *inspection) {
    const Project *project = inspection->project;
    ReviewSection *section = review_open(inspection->review, "Workflow compatibility");
    workflows_check(project->arena, project->graph, &section->problems);
    review_count(section, project->graph->workflows.count, "workflow");
    const char **directory = &inspection->project->manifest.workflows;
    if (*directory)
        inspect_directories(inspection, "Workflows", &(NameList){directory, 1});
}

void inspect_plans(Inspection *inspection) {
    inspect_directories(inspection, "Plans", &inspection->project->manifest.plans);
}

static void inspect_pool_ref(Inspection *inspection, const ValueSource *source) {
    if (!source->pool_ref)
        return;
    inspection->pool_ref_count++;
    Error problem = {.arena = inspection->review->arena};
    if (!domain_pool(inspection->project->domain, source->pool_ref, source->location, &problem))
        review_merge(&inspection->pool_refs, &problem, source->location.source->name);
}

void inspect_shared(Inspection *inspection) {
    const Project *project = inspection->project;
    Review *review = inspection->review;
    LIST_EACH (Node *const, node, &project->graph->nodes)
        LIST_EACH (const Input, input, &(*node)->inputs)
            inspect_pool_ref(inspection, &input->default_value);
    LIST_EACH (const Workflow, workflow, &project->graph->workflows)
        LIST_EACH (const Injection, injection, &workflow->inject)
            inspect_pool_ref(inspection, &injection->value);
    MAP_EACH (layer, &project->layers)
        MAP_EACH (entry, &((const Layer *)layer->value)->inputs)
            inspect_pool_ref(inspection, entry->value);

    ReviewSection *issues = review_open(review, "Known issues");
    issues->notes = inspection->known_issues;
    review_count(issues, issues->notes.count, "issue");
    /* Without the domain file's pools, every reference would look wrong. */
    if (project->manifest.domain && !project->domain)
        return;
    ReviewSection *pools = review_open(review, "Pool refs");
    pools->problems = inspection->pool_refs.problems;
    review_count(pools, inspection->pool_ref_count, "reference");
}
