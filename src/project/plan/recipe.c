#include "project/plan/composition.h"
#include "project/plan/validate.h"

Plan *workflow_template_load(Arena *arena, const Graph *graph, const char *path, Error *error) {
    size_t errors = error->error_count;
    const Value *document = decode_read_file(arena, path, error);
    Plan *plan = document ? plan_decode(arena, document, error) : NULL;
    if (!plan)
        return NULL;
    LIST_EACH (const Step, step, &plan->steps)
        if (!step->slot)
            validate_node(graph, step->node_name, step->node_location, error);
    LIST_EACH (const Step, step, &plan->verification)
        validate_node(graph, step->node_name, step->node_location, error);
    LIST_EACH (const CleanupEntry, entry, &plan->cleanup)
        validate_node(graph, entry->node_name, entry->location, error);
    return error->error_count == errors ? plan : NULL;
}

bool slot_offers(const Graph *graph, const WorkflowSlot *slot, const Workflow *option) {
    LIST_EACH (const char *const, name, &slot->options)
        if (graph_workflow(graph, *name) == option)
            return true;
    return false;
}

static bool has_slot(const Workflow *workflow, const char *name) {
    LIST_EACH (const WorkflowSlot, slot, &workflow->slots)
        if (text_equal(slot->name, name))
            return workflow->kind == WORKFLOW_BASE;
    return false;
}

static void hint_at_slots(const Workflow *workflow, const char *written, Error *error) {
    NameList names = {0};
    LIST_EACH (const WorkflowSlot, slot, &workflow->slots)
        LIST_PUSH(error->arena, &names, slot->name);
    if (workflow->kind != WORKFLOW_BASE || names.count == 0)
        error_hint(error, "a base workflow declares its slots in the graph, under \"slots\"");
    else
        error_suggest(error, string_of(written), &names);
}

static bool check_slot_markers(const Workflow *workflow, const Plan *plan, Error *error) {
    bool ok = true;
    LIST_EACH (const Step, step, &plan->steps) {
        if (!step->slot || has_slot(workflow, step->slot))
            continue;
        ok = error_set(error, step->node_location, "workflow %s has no slot %s",
                       text_quote(error->arena, workflow->name),
                       text_quote(error->arena, step->slot));
        hint_at_slots(workflow, step->slot, error);
    }
    return ok;
}

Plan *workflow_load(Arena *arena, const Graph *graph, const Workflow *workflow, Error *error) {
    if (!workflow->template_path) {
        error_set(error, workflow->location, "workflow %s has no \"template\"",
                  text_quote(arena, workflow->name));
        return NULL;
    }
    size_t first = error->problems.count;
    Plan *plan = workflow_template_load(arena, graph, workflow->template_path, error);
    if (!plan && first < error->problems.count && !error->problems.items[first].location.source)
        error_wrap(error, first, workflow->location, "workflow %s",
                   text_quote(arena, workflow->name));
    return plan && check_slot_markers(workflow, plan, error) ? plan : NULL;
}

const Workflow *composition_find(const Composition *composition, const char *name,
                                 Location location) {
    const Workflow *workflow = graph_workflow(composition->graph, name);
    if (workflow)
        return workflow;
    error_set(composition->error, location, "unknown workflow %s",
              text_quote(composition->arena, name));
    NameList names = graph_workflow_names(composition->arena, composition->graph);
    error_suggest(composition->error, string_of(name), &names);
    return NULL;
}

/* Appends the entry unless the plan lists its node already. */
static void composition_add_cleanup(Composition *composition, CleanupEntry entry) {
    LIST_EACH (const CleanupEntry, listed, &composition->plan->cleanup)
        if (text_equal(listed->node_name, entry.node_name))
            return;
    LIST_PUSH(composition->arena, &composition->plan->cleanup, entry);
}

static void merge_verification(Composition *composition, const Plan *fragment) {
    Map verified = {0};
    LIST_EACH (const Step, step, &fragment->verification)
        map_put_text(composition->arena, &verified, step->node_name, step);
    Steps merged = {0};
    LIST_EACH (const Step, step, &composition->plan->verification)
        if (!map_get_text(&verified, step->node_name))
            LIST_PUSH(composition->arena, &merged, *step);
    LIST_EACH (const Step, step, &fragment->verification)
        LIST_PUSH(composition->arena, &merged, *step);
    composition->plan->verification = merged;
}

static bool is_root(const StepGraph *fragment, const Step *step) {
    LIST_EACH (const Dependency, dependency, &step->depends_on)
        if (!text_equal(dependency->step, step->id) &&
            step_graph_find(fragment, dependency->step) != NOT_FOUND)
            return false;
    return true;
}

void composition_splice(Composition *composition, Plan *fragment, size_t position, size_t replaced,
                        const Dependencies *after) {
    Arena *arena = composition->arena;
    const Steps *before = &composition->plan->steps;
    StepGraph members = step_graph_create(arena, &fragment->steps);
    Steps steps = {0};
    for (size_t i = 0; i < position; i++)
        LIST_PUSH(arena, &steps, before->items[i]);
    LIST_EACH (Step, step, &fragment->steps) {
        if (is_root(&members, step))
            LIST_EACH (const Dependency, dependency, after)
                LIST_PUSH(arena, &step->depends_on, *dependency);
        LIST_PUSH(arena, &steps, *step);
    }
    for (size_t i = position + replaced; i < before->count; i++)
        LIST_PUSH(arena, &steps, before->items[i]);
    composition->plan->steps = steps;
    merge_verification(composition, fragment);
    LIST_EACH (const CleanupEntry, entry, &fragment->cleanup)
        composition_add_cleanup(composition, *entry);
}

/* Finishing. */

static bool is_field_character(char c) {
    return ascii_is_word(c, "_.");
}

/* A predicate's text with `prefix` taken off each field that starts with it. */
static String strip_field_prefix(Arena *arena, String text, String prefix) {
    Buffer out = {.arena = arena};
    char quote = '\0';
    for (size_t i = 0; i < text.length; i++) {
        bool starts_token = !quote && (i == 0 || !is_field_character(text.bytes[i - 1]));
        if (starts_token && i + prefix.length < text.length &&
            string_starts_with(string_slice(text, i, NOT_FOUND), prefix))
            i += prefix.length;
        char c = text.bytes[i];
        if (quote ? c == quote : c == '"' || c == '\'')
            quote = quote ? '\0' : c;
        buffer_add_byte(&out, c);
    }
    return buffer_string(&out);
}

static void finish_selection(const Composition *composition, Selection *selection,
                             const char *name) {
    Arena *arena = composition->arena;
    if (selection->strategy == STRATEGY_UNSET)
        selection->strategy = STRATEGY_FIRST;
    if (!selection->filter || !names_contain(predicate_field_roots(selection->filter), name))
        return;
    String text = strip_field_prefix(arena, predicate_text(selection->filter),
                                     string_format(arena, "%s.", name));
    selection->filter =
        predicate_compile(arena, text, PREDICATE_EXPANDED, selection->location, composition->error);
}

static void finish_selections(const Composition *composition, Step *step) {
    LIST_EACH (Selection, selection, &step->selections)
        finish_selection(composition, selection, selection->name);
    LIST_EACH (StepValue, value, &step->values) {
        if (!value->source.select)
            continue;
        Selection *select =
            arena_duplicate(composition->arena, value->source.select, sizeof *select);
        finish_selection(composition, select, value->input);
        value->source.select = select;
    }
}

static void expect_success(Arena *arena, Step *step) {
    LIST_EACH (const Assertion, assertion, &step->assertions)
        if (assertion->type == ASSERTION_STATUS)
            return;
    Assertion success = {
        .type = ASSERTION_STATUS, .expect = value_text(arena, "2xx"), .location = step->location};
    status_pattern_parse(success.expect, &success.status);
    Assertions assertions = {0};
    LIST_PUSH(arena, &assertions, success);
    LIST_EACH (const Assertion, assertion, &step->assertions)
        LIST_PUSH(arena, &assertions, *assertion);
    step->assertions = assertions;
}

static void finish_plan(Composition *composition) {
    Plan *plan = composition->plan;
    LIST_EACH (Step, step, &plan->steps) {
        finish_selections(composition, step);
        if (!step->expect_failure)
            expect_success(composition->arena, step);
        const CleanupPairing *pairing = graph_node(composition->graph, step->node_name)->cleanup;
        if (pairing)
            composition_add_cleanup(
                composition, (CleanupEntry){pairing->node_name, RUN_ON_ALWAYS, pairing->location});
    }
    const Recipe *recipe = composition->recipe;
    if (!plan->intent.description || !*plan->intent.description)
        plan->intent.description = recipe->description;
    plan->metadata.prompt = recipe->metadata.prompt;
    plan->metadata.graph_version = composition->graph->version;
    plan->recipe = recipe;
    plan->layers = recipe->layers;
}

static bool load_base(Composition *composition) {
    Location location = decode_value_location(composition->recipe->selection, "workflow");
    const Workflow *base = composition_find(composition, composition->recipe->workflow, location);
    if (!base)
        return false;
    if (base->kind != WORKFLOW_BASE) {
        bool is_slot = base->kind == WORKFLOW_SLOT;
        error_set(composition->error, location, "workflow %s is %s, not a base",
                  text_quote(composition->arena, base->name),
                  is_slot ? "a slot option" : "an addon");
        return error_hint(composition->error, "name it under \"%s\"",
                          is_slot ? "choices" : "addons");
    }
    composition->base = base;
    composition->plan =
        workflow_load(composition->arena, composition->graph, base, composition->error);
    return composition->plan != NULL;
}

static void warn_of_unused_choices(const Composition *composition) {
    LIST_EACH (const SlotChoice, choice, &composition->recipe->choices) {
        if (has_slot(composition->base, choice->slot))
            continue;
        error_warn(composition->error, choice->location,
                   "workflow %s has no slot %s, so this choice is ignored",
                   text_quote(composition->arena, composition->base->name),
                   text_quote(composition->arena, choice->slot));
        hint_at_slots(composition->base, choice->slot, composition->error);
    }
}

Plan *recipe_expand(Arena *arena, const Graph *graph, const Recipe *recipe, Error *error) {
    size_t errors = error->error_count;
    Composition composition = {.arena = arena, .graph = graph, .recipe = recipe, .error = error};
    if (!load_base(&composition))
        return NULL;
    warn_of_unused_choices(&composition);
    if (!compose_slots(&composition) || !compose_addons(&composition))
        return NULL;
    compose_bind_injections(&composition);
    compose_remaining_markers(&composition);
    if (!compose_overrides(&composition))
        return NULL;
    compose_dependencies(&composition);
    finish_plan(&composition);
    return error->error_count == errors ? composition.plan : NULL;
}
