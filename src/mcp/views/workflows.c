/* Workflows, as declared and as composed. */
#include "data/json.h"
#include "mcp/views/shared.h"
#include "project/plan/checks.h"
#include "project/plan/encode.h"
#include "project/plan/recipe.h"

static const char *slots_text(const McpCall *call, const Workflow *workflow) {
    NameList slots = {0};
    LIST_EACH (const WorkflowSlot, slot, &workflow->slots)
        LIST_PUSH(call->arena, &slots,
                  text_format(call->arena, "%s: %s%s%s", slot->name,
                              call_codes(call, &slot->options),
                              slot->default_option ? ", by default " : "",
                              call_code(call, slot->default_option)));
    return names_join(call->arena, &slots, "; ");
}

static const char *steps_text(const McpCall *call, const Workflow *workflow) {
    const Plan *plan =
        workflow_load(call->arena, call->project->graph, workflow, &(Error){.arena = call->arena});
    if (!plan)
        return "(no template that loads)";
    NameList steps = {0};
    LIST_EACH (const Step, step, &plan->steps)
        LIST_PUSH(call->arena, &steps,
                  step->slot ? text_format(call->arena, "[%s]", step->slot) : step->node_name);
    return names_join(call->arena, &steps, " → ");
}

bool view_workflows(McpCall *call) {
    static const char *const kinds[] = {
        [WORKFLOW_BASE] = "base", [WORKFLOW_SLOT] = "slot option", [WORKFLOW_ADDON] = "addon"};
    const Graph *graph = call->project->graph;
    if (graph->workflows.count == 0)
        return call_say(call, "The graph has no workflows.");
    call_say(call, "## Workflows");
    call_add_table(call, "Workflow | Kind | Steps | Slots | Attaches after | Description");
    LIST_EACH (const Workflow, workflow, &graph->workflows)
        CALL_ROW(call, workflow->name,
                 text_format(call->arena, "%s%s", kinds[workflow->kind],
                             workflow->deprecated ? ", deprecated" : ""),
                 steps_text(call, workflow), slots_text(call, workflow),
                 call_codes(call, &workflow->after), workflow->description);
    return true;
}

/* A step's own entry for the input, else the graph's default. */
static const ValueSource *source_of(const Step *step, const Input *input) {
    const StepValue *entry = step_value(step, input->name);
    return entry ? &entry->source : &input->default_value;
}

static const char *data_flow_text(const McpCall *call, const Step *step, const Node *node) {
    NameList links = {0};
    LIST_EACH (const Input, input, &node->inputs) {
        const ValueSource *source = source_of(step, input);
        const Selection *selection =
            source->from_selection.step ? step_selection(step, source->from_selection.step) : NULL;
        const StepReference *from = selection           ? &selection->from
                                    : source->from.step ? &source->from
                                                        : &source->from_input;
        if (from->step)
            LIST_PUSH(call->arena, &links,
                      text_format(call->arena, "%s ← %s", input->name,
                                  step_reference_text(call->arena, from)));
    }
    return call_codes(call, &links);
}

static void add_unfed_inputs(McpCall *call, const Plan *plan) {
    LayerStack layers = {0};
    project_layers(call->arena, call->project, &plan->layers, &layers,
                   &(Error){.arena = call->arena});
    UnfedInputs unfed = plan_unfed_inputs(call->arena, call->project->graph, plan, &layers);
    NameList names = {0};
    LIST_EACH (const UnfedInput, entry, &unfed)
        LIST_PUSH(call->arena, &names,
                  text_format(call->arena, "%s.%s (%s)", entry->step->id, entry->input->name,
                              entry->input->type->name));
    call_say(call, "Inputs that still need a value: %s",
             names.count ? call_codes(call, &names) : "none");
}

void add_plan_outline(McpCall *call, const Plan *plan) {
    NameList cleanup = {0};
    call_add_table(call, "# | Step | Node | Call | Takes");
    LIST_EACH (const Step, step, &plan->steps) {
        const Node *node = graph_node(call->project->graph, step->node_name);
        CALL_ROW(call, call_count(call, (size_t)(step - plan->steps.items) + 1),
                 step->slot ? step->slot : step->id, step->slot ? "(a slot)" : step->node_name,
                 node ? node_call_text(call, node) : NULL,
                 node ? data_flow_text(call, step, node) : NULL);
        if (node && node->cleanup)
            names_add_unique(call->arena, &cleanup, node->cleanup->node_name);
    }
    LIST_EACH (const CleanupEntry, entry, &plan->cleanup)
        names_add_unique(call->arena, &cleanup, entry->node_name);
    add_unfed_inputs(call, plan);
    call_say(call, "Cleanup: %s", cleanup.count ? call_codes(call, &cleanup) : "none");
}

static void add_values(McpCall *call, const Step *step) {
    const Node *node = graph_node(call->project->graph, step->node_name);
    if (!node || node->inputs.count == 0)
        return;
    call_say(call, "### Step %s", call_code(call, step->id));
    call_add_table(call, "Input | Type | Required | Value");
    LIST_EACH (const Input, input, &node->inputs) {
        const ValueSource *source = source_of(step, input);
        const Value *value = redact_data(call->arena, call->workspace->redactor,
                                         value_source_encode(call->arena, source, FORM_STEP));
        CALL_ROW(call, input->name, input->type->name, input->optional ? "no" : "yes",
                 value_source_has_source(source)
                     ? call_code(call, json_encode(call->arena, value).bytes)
                     : NULL);
    }
}

static const Workflow *find_workflow(McpCall *call, const char *argument) {
    const char *name = call_text(call, argument);
    const Workflow *workflow = graph_workflow(call->project->graph, name);
    if (!workflow) {
        NameList names = graph_workflow_names(call->arena, call->project->graph);
        error_fail(&call->error, "unknown workflow %s", text_quote(call->arena, name));
        error_suggest(&call->error, string_of(name), &names);
    }
    return workflow;
}

static Recipe *start_recipe(const McpCall *call, const Workflow *workflow) {
    Recipe *recipe = ARENA_NEW(call->arena, Recipe);
    recipe->workflow = workflow->name;
    recipe->addons = call_names(call, "addons");
    return recipe;
}

/* A slot without a default is shown with its first option, and a fragment as it is written. */
static const Plan *compose_for_show(McpCall *call, const Workflow *workflow) {
    const Graph *graph = call->project->graph;
    if (workflow->kind != WORKFLOW_BASE)
        return workflow_load(call->arena, graph, workflow, &call->error);
    Recipe *recipe = start_recipe(call, workflow);
    LIST_EACH (const WorkflowSlot, slot, &workflow->slots)
        if (!slot->default_option && slot->options.count > 0)
            LIST_PUSH(call->arena, &recipe->choices,
                      (SlotChoice){slot->name, slot->options.items[0]});
    return recipe_expand(call->arena, graph, recipe, &call->error);
}

static bool add_workflow(McpCall *call, const Workflow *workflow) {
    const Plan *plan = workflow ? compose_for_show(call, workflow) : NULL;
    if (!plan)
        return false;
    call_say(call, "## Workflow %s", call_code(call, workflow->name));
    call_add_prose(call, workflow->description);
    if (workflow->slots.count > 0)
        call_say(call, "Slots: %s", slots_text(call, workflow));
    add_plan_outline(call, plan);
    if (!call_flag(call, "summary", true))
        LIST_EACH (const Step, step, &plan->steps)
            add_values(call, step);
    return true;
}

bool view_workflow(McpCall *call) {
    return add_workflow(call, find_workflow(call, "workflow"));
}

bool view_named_workflow(McpCall *call) {
    return add_workflow(call, find_workflow(call, "name"));
}

bool view_composed_plan(McpCall *call) {
    Arena *arena = call->arena;
    const Workflow *workflow = find_workflow(call, "workflow");
    if (!workflow)
        return false;
    Recipe *recipe = start_recipe(call, workflow);
    NameList choices = call_names(call, "choices");
    LIST_EACH (const char *const, choice, &choices) {
        String slot, option;
        if (!string_cut(string_of(*choice), '=', &slot, &option))
            return error_fail(&call->error, "a choice is written as slot=option, not %s",
                              text_quote(arena, *choice));
        LIST_PUSH(arena, &recipe->choices,
                  (SlotChoice){string_to_text(arena, string_trim(slot)),
                               string_to_text(arena, string_trim(option))});
    }
    const Plan *plan = recipe_expand(arena, call->project->graph, recipe, &call->error);
    if (!plan)
        return false;
    call_say(call, "## A plan from the workflow %s", call_code(call, workflow->name));
    call_add_yaml(call, plan_encode(arena, plan, PLAN_FORM_FILE));
    add_unfed_inputs(call, plan);
    return true;
}
