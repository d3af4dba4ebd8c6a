#include "project/plan/instance.h"

#include "data/json.h"
#include "project/plan/encode.h"
#include "project/plan/mutations.h"
#include "project/plan/recipe.h"
#include "project/plan/validate.h"

static bool find_layers(Arena *arena, PlanInstance *instance, const InstanceOptions *options,
                        LayerStack *stack, Error *error) {
    const Plan *plan = instance->plan;
    size_t first = error->problems.count;
    if (!project_layers(arena, instance->project, &plan->layers, &(LayerStack){0}, error)) {
        for (size_t i = first; plan->recipe && i < error->problems.count; i++)
            if (!error->problems.items[i].location.source)
                error->problems.items[i].location =
                    decode_value_location(plan->recipe->selection, "layers");
        return false;
    }
    LIST_EACH (const char *const, name, &plan->layers)
        names_add_unique(arena, &instance->layers, *name);
    LIST_EACH (const char *const, name, &options->layers)
        names_add_unique(arena, &instance->layers, *name);
    return project_layers(arena, instance->project, &instance->layers, stack, error);
}

static void drop_mutations(Step *step) {
    step->mutations.items = NULL;
    step->mutations.count = step->mutations.capacity = 0;
    step->mutation_scope = MUTATION_SCOPE_UNSET;
}

static Steps copy_main_steps(Arena *arena, const PlanInstance *instance,
                             const InstanceOptions *options, Error *error) {
    Steps steps = {0};
    LIST_EACH (const Step, written, &instance->plan->steps) {
        Step step = step_copy(arena, written);
        if (step.slot)
            error_set(error, step.node_location,
                      "a slot marker belongs in a workflow template, for a recipe to fill");
        else
            step.node =
                validate_node(instance->project->graph, step.node_name, step.node_location, error);
        if (!step.known_issue)
            step.known_issue = instance->plan->known_issue;
        if (options->no_mutations)
            drop_mutations(&step);
        if (options->no_fuzz)
            step.fuzz = NULL;
        LIST_PUSH(arena, &steps, step);
    }
    return steps;
}

static void add_verification(PlanInstance *instance, const Defaults *defaults,
                             const StepGraph *main_steps, Error *error) {
    Arena *arena = defaults->arena;
    Map taken = {0}, uses = {0};
    LIST_EACH (const Step, written, &instance->plan->verification) {
        Step step = step_copy(arena, written);
        step.node =
            validate_node(instance->project->graph, step.node_name, step.node_location, error);
        size_t *use = MAP_OBTAIN(arena, &uses, string_of(written->id), size_t);
        do
            step.id = ++*use == 1 ? written->id : text_format(arena, "%s_%zu", written->id, *use);
        while (step_graph_find(main_steps, step.id) != NOT_FOUND ||
               !map_put_text(arena, &taken, step.id, written));
        defaults_merge(defaults, &step, NOT_FOUND);
        step.index = main_steps->count + instance->verification.count;
        LIST_PUSH(arena, &instance->verification, step);
    }
}

/* The nodes that pairings lead to from the main steps, by name. */
static Map paired_nodes(Arena *arena, const Steps *steps) {
    Map paired = {0};
    LIST_EACH (const Step, step, steps) {
        const CleanupPairing *pairing = step->node ? step->node->cleanup : NULL;
        while (pairing && map_put_text(arena, &paired, pairing->node_name, pairing->node))
            pairing = pairing->node->cleanup;
    }
    return paired;
}

static void add_cleanup(Arena *arena, PlanInstance *instance, const Map *paired, Error *error) {
    LIST_EACH (const CleanupEntry, written, &instance->plan->cleanup) {
        CleanupEntry entry = *written;
        entry.node =
            validate_node(instance->project->graph, entry.node_name, entry.location, error);
        entry.paired = map_find(paired, string_of(entry.node_name)) != NULL;
        LIST_PUSH(arena, &instance->cleanup, entry);
    }
}

static void arrange_steps(Arena *arena, PlanInstance *instance, const StepGraph *graph,
                          const IndexList *order) {
    for (size_t i = 0; i < order->count; i++)
        graph->steps[order->items[i]].index = i;
    size_t *last_needed_by = ARENA_ARRAY(arena, size_t, graph->count);
    LIST_EACH (const size_t, position, order) {
        Step step = graph->steps[*position];
        drop_mutations(&step);
        step.depends_on = (Dependencies){0};
        LIST_EACH (const size_t, needed, &graph->needs[*position]) {
            if (last_needed_by[*needed] == step.index + 1)
                continue;
            last_needed_by[*needed] = step.index + 1;
            LIST_PUSH(arena, &step.dependencies, graph->steps[*needed].index);
            LIST_PUSH(arena, &step.depends_on,
                      (Dependency){graph->steps[*needed].id, step.location});
        }
        LIST_PUSH(arena, &instance->steps, step);
    }
    LIST_EACH (const Step, step, &instance->steps)
        map_put_text(arena, &instance->steps_by_id, step->id, step);
    LIST_EACH (const Step, step, &instance->verification)
        map_put_text(arena, &instance->steps_by_id, step->id, step);
}

const PlanInstance *plan_instantiate(Arena *arena, const Project *project, const Plan *plan,
                                     const InstanceOptions *options, Error *error) {
    static const InstanceOptions no_options;
    options = options ? options : &no_options;
    size_t errors = error->error_count;
    PlanInstance *instance = ARENA_NEW(arena, PlanInstance);
    instance->project = project;
    instance->plan = plan;
    Defaults defaults = {.arena = arena};
    if (!find_layers(arena, instance, options, &defaults.layers, error))
        return NULL;

    Steps listed = copy_main_steps(arena, instance, options, error);
    StepGraph written = step_graph_build(arena, &listed);
    defaults.written = &written;
    for (size_t i = 0; i < listed.count; i++)
        defaults_merge(&defaults, &listed.items[i], i);
    Steps expanded = mutations_expand(&defaults, &listed, error);
    StepGraph graph = step_graph_build(arena, &expanded);
    add_verification(instance, &defaults, &graph, error);
    Map paired = paired_nodes(arena, &listed);
    add_cleanup(arena, instance, &paired, error);

    const PlanCheck check = {arena, instance, &graph, error};
    validate_plan(&check);
    IndexList order;
    if (!step_graph_sort(&graph, &order, error) || error->error_count > errors)
        return NULL;
    arrange_steps(arena, instance, &graph, &order);
    if (!options->no_template_checks)
        validate_templates(&check, &paired);
    return error->error_count == errors ? instance : NULL;
}

const Step *instance_step(const PlanInstance *instance, const char *id) {
    return map_get_text(&instance->steps_by_id, id);
}

NameList instance_step_ids(Arena *arena, const PlanInstance *instance) {
    NameList ids = {0};
    LIST_EACH (const Step, step, &instance->steps)
        LIST_PUSH(arena, &ids, step->id);
    return ids;
}

String instance_fingerprint(Arena *arena, const PlanInstance *instance) {
    Buffer out = {.arena = arena};
    json_write(&out, value_get(instance_encode(arena, instance), "execution"), JSON_SORTED);
    return buffer_string(&out);
}
