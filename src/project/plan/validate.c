#include "project/plan/validate.h"

#include "project/plan/fuzz_block.h"

/* A hint compares the name with every valid one. Past this many problems nobody reads them, and a
 * large broken plan would take quadratic time. */
enum { HINT_LIMIT = 200 };

static bool wants_hint(const Error *error) {
    return error->problems.count <= HINT_LIMIT;
}

static void suggest(Error *error, const char *written, NameList valid) {
    error_suggest(error, string_of(written), &valid);
}

const Node *validate_node(const Graph *graph, const char *name, Location location, Error *error) {
    const Node *node = graph_node(graph, name);
    if (node)
        return node;
    error_set(error, location, "unknown node %s", text_quote(error->arena, name));
    if (wants_hint(error))
        suggest(error, name, graph_node_names(error->arena, graph));
    return NULL;
}

const Input *validate_input(const Node *node, const char *name, Location location, Error *error) {
    const Input *input = node_input(node, name);
    if (input)
        return input;
    error_set(error, location, "node %s has no input %s", text_quote(error->arena, node->name),
              text_quote(error->arena, name));
    if (wants_hint(error))
        suggest(error, name, node_input_names(error->arena, node));
    return NULL;
}

const Output *validate_output(const Node *node, const char *name, Location location, Error *error) {
    const Output *output = node_output(node, name);
    if (output)
        return output;
    error_set(error, location, "node %s has no output %s", text_quote(error->arena, node->name),
              text_quote(error->arena, name));
    if (strchr(name, '.'))
        error_hint(error, "a reference cannot reach inside an output: extract the field as an "
                          "output of its own, or use \"select\"");
    else if (wants_hint(error))
        suggest(error, name, node_output_names(error->arena, node));
    return NULL;
}

static void hint_at_step(const PlanCheck *check, const char *id) {
    const StepGraph *graph = check->graph;
    const IndexList *on_node = step_graph_on_node(graph, id);
    if (on_node->count > 0) {
        error_hint(check->error, "that is a node; its step has the ID %s",
                   text_quote(check->arena, graph->steps[on_node->items[0]].id));
        return;
    }
    LIST_EACH (const Step, step, &check->instance->verification) {
        if (text_equal(step->id, id)) {
            error_hint(check->error, "that is a verification step, which nothing can name");
            return;
        }
    }
    NameList ids = {0};
    for (size_t i = 0; i < graph->count; i++)
        LIST_PUSH(check->arena, &ids, graph->steps[i].id);
    suggest(check->error, id, ids);
}

const Step *validate_step_id(const PlanCheck *check, const char *id, Location location) {
    const Step *step = map_get_text(&check->graph->by_id, id);
    if (step)
        return step;
    error_set(check->error, location, "unknown step %s", text_quote(check->arena, id));
    if (wants_hint(check->error))
        hint_at_step(check, id);
    return NULL;
}

static void check_id_is_unique(const PlanCheck *check, const Step *step) {
    const Step *first = map_get_text(&check->graph->by_id, step->id);
    if (first == step)
        return;
    error_set(check->error, step->location, "duplicate step ID %s",
              text_quote(check->arena, step->id));
    if (step->role == STEP_MAIN && first->role == STEP_MAIN)
        error_hint(check->error, "give each step an \"id\" of its own");
    else
        error_hint(check->error, "a mutation makes a step of that ID: rename one of the two");
}

static void check_dependencies(const PlanCheck *check, const Step *step) {
    LIST_EACH (const Dependency, dependency, &step->depends_on)
        if (validate_step_id(check, dependency->step, dependency->location) == step)
            error_set(check->error, dependency->location, "%s depends on itself",
                      step_label(check->arena, step));
}

/* The key that an assertion needs and lacks, or NULL. */
static const char *missing_operand(const Assertion *assertion) {
    switch (assertion->type) {
    case ASSERTION_STATUS:
        return assertion->expect ? NULL : "expect";
    case ASSERTION_FIELD_EXISTS:
    case ASSERTION_FIELD_ABSENT:
    case ASSERTION_FIELD_EQUALS:
        return assertion->path.text ? NULL : "path";
    case ASSERTION_PREDICATE:
        return assertion->predicate ? NULL : "expr";
    case ASSERTION_SCHEMA:
    case ASSERTION_UNSET:
        break;
    }
    return NULL;
}

static void check_assertions(const PlanCheck *check, const Step *step) {
    LIST_EACH (const Assertion, assertion, &step->assertions) {
        if (step->expect_failure && assertion_expects_success(assertion))
            error_set(check->error, assertion->location,
                      "%s has \"expectFailure\", but this assertion expects success",
                      step_label(check->arena, step));
        const char *missing = missing_operand(assertion);
        if (missing)
            error_note(check->error, assertion->location,
                       "a %s assertion without \"%s\" always fails",
                       assertion_type_name(assertion->type), missing);
    }
}

static void check_cursor(const PlanCheck *check, const Node *node, const Cursor *cursor) {
    validate_input(node, cursor->input, cursor->location, check->error);
    const Output *output = validate_output(node, cursor->output, cursor->location, check->error);
    if (output && output->type->kind != TYPE_STRING && output->type->kind != TYPE_INTEGER)
        error_set(check->error, cursor->location,
                  "the cursor %s must be a string or an integer, not %s",
                  text_quote(check->arena, output->name), output->type->name);
}

static void check_collected(const PlanCheck *check, const Step *step, const char *name) {
    Location location = decode_value_location(step->repeat->written, "collect");
    const Output *output = validate_output(step->node, name, location, check->error);
    if (output && output->type->kind != TYPE_ARRAY && output->type->kind != TYPE_INTEGER &&
        output->type->kind != TYPE_FLOAT)
        error_set(check->error, location,
                  "\"collect\" takes array, integer and float outputs, but %s is %s",
                  text_quote(check->arena, name), output->type->name);
}

static void check_repeat(const PlanCheck *check, const Step *step) {
    const Repeat *repeat = step->repeat;
    if (step->expect_failure)
        error_set(check->error, repeat->location,
                  "%s cannot have both \"repeat\" and \"expectFailure\"",
                  step_label(check->arena, step));
    if (step->node->cleanup)
        error_set(check->error, repeat->location,
                  "%s cannot repeat: its node has a cleanup, which would undo only one request",
                  step_label(check->arena, step));
    if (repeat->until)
        LIST_EACH (const char *const, field, predicate_field_roots(repeat->until))
            validate_output(step->node, *field, decode_value_location(repeat->written, "until"),
                            check->error);
    LIST_EACH (const Cursor, cursor, &repeat->next)
        check_cursor(check, step->node, cursor);
    LIST_EACH (const char *const, name, &repeat->collect)
        check_collected(check, step, *name);
}

static void check_fuzzed_inputs(const Step *step, const char *key, const NameList *names,
                                Error *error) {
    const Value *written = value_get(step->fuzz->written, key);
    for (size_t i = 0; i < names->count; i++)
        validate_input(step->node, names->items[i], value_location(value_at(written, i)), error);
}

static void check_fuzz_block(const PlanCheck *check, const Step *step) {
    const FuzzBlock *block = step->fuzz;
    Error *error = check->error;
    if (step_is_negative(step)) {
        error_set(error, value_location(block->written),
                  "%s has \"%s\", so it cannot have a fuzz block", step_label(check->arena, step),
                  step->expect_failure ? "expectFailure" : "rawBody");
        error_hint(error, "fuzz a step that is meant to succeed");
    }
    check_fuzzed_inputs(step, "inputs", &block->inputs, error);
    check_fuzzed_inputs(step, "skip", &block->skip, error);
    LIST_EACH (const Case, pinned, &block->pinned) {
        if (pinned->input)
            validate_input(step->node, pinned->input, pinned->location, error);
        if (pinned->sequence.step)
            validate_step_id(check, pinned->sequence.step, pinned->location);
    }
    if (block->readback)
        validate_node(check->instance->project->graph, block->readback,
                      decode_value_location(block->written, "readback"), error);
}

static void check_step(const PlanCheck *check, const Step *step) {
    check_dependencies(check, step);
    check_assertions(check, step);
    if (!step->node)
        return;
    validate_values(check, step);
    if (step->repeat)
        check_repeat(check, step);
    if (step->fuzz)
        check_fuzz_block(check, step);
}

static void check_goal(const PlanCheck *check) {
    Arena *arena = check->arena;
    const Plan *plan = check->instance->plan;
    const Step *goal = NULL;
    LIST_EACH (const Step, step, &plan->steps) {
        if (step->is_goal && goal)
            error_set(check->error, step->location,
                      "only one step may have \"isGoal\", and %s has it", step_label(arena, goal));
        else if (step->is_goal)
            goal = step;
    }
    const char *named = plan->intent.goal;
    if (named && *named && validate_step_id(check, named, plan->intent.location) && goal &&
        !text_equal(goal->id, named))
        error_set(check->error, plan->intent.location, "the goal is %s, but %s has \"isGoal\"",
                  text_quote(arena, named), step_label(arena, goal));
}

static void check_constraints(const PlanCheck *check, const IntentConstraints *constraints) {
    LIST_EACH (const IntentConstraint, constraint, constraints) {
        LIST_EACH (const char *const, target, &constraint->applies_to) {
            String step, input;
            string_cut(string_of(*target), '.', &step, &input);
            validate_step_id(check, string_to_text(check->arena, step), constraint->location);
        }
    }
}

static void check_graph_version(const PlanCheck *check) {
    const PlanMetadata *metadata = &check->instance->plan->metadata;
    const char *current = check->instance->project->graph->version;
    if (!metadata->graph_version || !*metadata->graph_version)
        return;
    const char *written = text_quote(check->arena, metadata->graph_version);
    uint64_t plan_major, graph_major;
    if (!graph_version_major(metadata->graph_version, &plan_major))
        error_set(check->error, metadata->location,
                  "\"graphVersion\" must have the form X.Y.Z, not %s", written);
    else if (graph_version_major(current, &graph_major) && plan_major != graph_major)
        error_set(check->error, metadata->location,
                  "the plan's \"graphVersion\" %s has another major version than the graph's %s",
                  written, current);
}

/* Adds the problems of `found` that are new. A default that several steps take, or a value that a
 * sibling copies, is wrong in the same words at the same place each time. */
static void add_distinct(Error *error, const Error *found) {
    Error distinct = {.arena = found->arena};
    Map seen = {0};
    LIST_EACH (const Problem, problem, &found->problems) {
        const Location *at = &problem->location;
        String key = string_format(found->arena, "%p:%u:%u:%s", (const void *)at->source, at->line,
                                   at->column, problem->message);
        if (!map_put(found->arena, &seen, key, problem))
            continue;
        LIST_PUSH(found->arena, &distinct.problems, *problem);
        distinct.error_count += problem->severity == SEVERITY_ERROR;
    }
    error_append(error, &distinct);
}

void validate_plan(const PlanCheck *check) {
    Error found = {.arena = check->error->arena};
    PlanCheck collecting = *check;
    collecting.error = &found;
    for (size_t i = 0; i < check->graph->count; i++)
        collecting.has_unknown_node |= !check->graph->steps[i].node;
    const Plan *plan = check->instance->plan;
    check_graph_version(&collecting);
    check_goal(&collecting);
    check_constraints(&collecting, &plan->intent.hard);
    check_constraints(&collecting, &plan->intent.soft);
    for (size_t i = 0; i < check->graph->count; i++) {
        const Step *step = &check->graph->steps[i];
        check_id_is_unique(&collecting, step);
        if (step->role == STEP_MAIN)
            check_step(&collecting, step);
        else if (step->role == STEP_MUTATION && step->node)
            validate_values(&collecting, step);
    }
    LIST_EACH (const Step, step, &check->instance->verification)
        check_step(&collecting, step);
    add_distinct(check->error, &found);
}

static bool step_sets_input(const void *context, const Input *input) {
    const Step *step = context;
    FeedKind kind = step->feeds[input - step->node->inputs.items].kind;
    return kind == FEED_SOURCE || kind == FEED_BY_NAME;
}

/* Cleanup looks for every input among the outputs, so any may be set. */
static bool cleanup_sets_input(const void *context, const Input *input) {
    (void)context;
    (void)input;
    return true;
}

/* A node without a template fails only when it is called. */
static void check_template(const Node *node, const Step *step, Error *error) {
    if (node->template)
        project_check_node(node, step ? step_sets_input : cleanup_sets_input, step, error);
}

void validate_templates(const PlanCheck *check, const Map *paired) {
    const PlanInstance *instance = check->instance;
    Error found = {.arena = check->error->arena};
    LIST_EACH (const Step, step, &instance->steps)
        if (step->role == STEP_MAIN)
            check_template(step->node, step, &found);
    LIST_EACH (const Step, step, &instance->verification)
        check_template(step->node, step, &found);
    LIST_EACH (const CleanupEntry, entry, &instance->cleanup)
        check_template(entry->node, NULL, &found);
    MAP_EACH (entry, paired)
        check_template(entry->value, NULL, &found);
    add_distinct(check->error, &found);
}
