/* A project's files: a graph, a list of templates, a plan or recipe, an environment, a domain, a
 * layer and a manifest. A plan that loads must load again after it is written back. */
#include "base/file.h"
#include "data/yaml.h"
#include "fuzzer.h"
#include "project/plan/encode.h"
#include "project/plan/recipe.h"

static const Value *unless_null(const Value *document) {
    return value_is_unset(document) ? NULL : document;
}

static void check_round_trip(Arena *arena, const Plan *plan) {
    Error error = {.arena = arena};
    const Value *encoded = plan_encode(arena, plan, PLAN_FORM_FILE);
    const Source *saved = source_create(arena, "saved.yaml", yaml_encode(arena, encoded));
    const Plan *again = plan_decode(arena, yaml_parse(arena, saved, YAML_STRICT, &error), &error);
    REQUIRE(again && !error_failed(&error));
    REQUIRE(value_equal(plan_encode(arena, again, PLAN_FORM_FILE), encoded));
}

static void check_plan(Arena *arena, const Project *project, const Value *document) {
    Error error = {.arena = arena};
    /* Expanding a recipe would read the files that its workflows name. */
    if (recipe_is_document(document)) {
        require_explained(recipe_decode(arena, document, &error), &error);
        return;
    }
    const Plan *plan = plan_decode(arena, document, &error);
    require_explained(plan, &error);
    if (!plan)
        return;
    check_round_trip(arena, plan);
    if (!project)
        return;
    const PlanInstance *instance = plan_instantiate(arena, project, plan, NULL, &error);
    require_explained(instance, &error);
    if (instance) {
        instance_fingerprint(arena, instance);
        json_encode(arena, instance_encode(arena, instance));
    }
}

static void check_layer(Arena *arena, const Project *project, const Value *document) {
    Error error = {.arena = arena};
    const Layer *layer = layer_decode(arena, document, &error);
    require_explained(layer && (!project || layer_check(layer, project->graph, &error)), &error);
}

void fuzz(Arena *arena, String input) {
    ProjectDocuments documents = {.graph = next_document(arena, &input)};
    documents.templates = next_document(arena, &input);
    const Value *plan = next_document(arena, &input);
    documents.environment = unless_null(next_document(arena, &input));
    documents.domain = unless_null(next_document(arena, &input));
    const Value *layer = unless_null(next_document(arena, &input));
    const Value *manifest = unless_null(next_document(arena, &input));
    if (!documents.graph)
        return;

    Error error = {.arena = arena};
    const Project *project = project_decode(arena, &documents, &error);
    require_explained(project, &error);
    if (plan)
        check_plan(arena, project, plan);
    if (layer)
        check_layer(arena, project, layer);
    if (manifest)
        require_explained(manifest_decode(arena, manifest, ".", &(Manifest){0}, &error), &error);
}
