/* Questions to a graph. graph_decode.c builds one, and graph_check.c checks it. */
#include "project/graph.h"

const Node *graph_node(const Graph *graph, const char *name) {
    return name ? map_get_text(&graph->nodes_by_name, name) : NULL;
}

const Workflow *graph_workflow(const Graph *graph, const char *name) {
    if (!name)
        return NULL;
    Arena *scratch = arena_create();
    const Workflow *workflow =
        map_get(&graph->workflows_by_name, string_lower(scratch, string_of(name)));
    arena_destroy(scratch);
    return workflow;
}

const Input *node_input(const Node *node, const char *name) {
    return name ? map_get_text(&node->inputs_by_name, name) : NULL;
}

const Output *node_output(const Node *node, const char *name) {
    return name ? map_get_text(&node->outputs_by_name, name) : NULL;
}

const ElementField *output_element_field(const Output *output, const char *name) {
    LIST_EACH (const ElementField, field, &output->element_fields)
        if (text_equal(field->name, name))
            return field;
    return NULL;
}

const OpenApiOperation *node_operation(const Node *node) {
    return node->spec_entry ? openapi_operation(node->spec, node->spec_entry) : NULL;
}

NameList graph_node_names(Arena *arena, const Graph *graph) {
    return decode_map_keys(arena, &graph->nodes_by_name);
}

NameList graph_workflow_names(Arena *arena, const Graph *graph) {
    NameList names = {0};
    LIST_EACH (const Workflow, workflow, &graph->workflows)
        if (workflow->name)
            LIST_PUSH(arena, &names, workflow->name);
    return names;
}

NameList node_input_names(Arena *arena, const Node *node) {
    return decode_map_keys(arena, &node->inputs_by_name);
}

NameList node_output_names(Arena *arena, const Node *node) {
    return decode_map_keys(arena, &node->outputs_by_name);
}

const NodeInputs *graph_inputs_named(const Graph *graph, const char *name) {
    static const NodeInputs none = {0};
    const NodeInputs *inputs = map_get_text(&graph->inputs_by_name, name);
    return inputs ? inputs : &none;
}

const NameList *graph_satisfiers(const Graph *graph, const char *token) {
    static const NameList none = {0};
    const NameList *satisfiers = map_get_text(&graph->satisfiers, token);
    return satisfiers ? satisfiers : &none;
}

const Node *graph_preferred_satisfier(const Graph *graph, const char *token) {
    const NameList *satisfiers = graph_satisfiers(graph, token);
    LIST_EACH (const char *const, name, satisfiers)
        if (graph_node(graph, *name)->preferred)
            return graph_node(graph, *name);
    return satisfiers->count ? graph_node(graph, satisfiers->items[0]) : NULL;
}

static int status_for_category(const ErrorStatus *statuses, String category) {
    LIST_EACH (const CategoryStatus, entry, &statuses->categories)
        if (string_equal_fold(string_trim(category), string_trim(string_of(entry->category))))
            return entry->status;
    return statuses->status;
}

int graph_error_status(const Graph *graph, const ErrorRule *rule, String category) {
    int status = status_for_category(&rule->status, category);
    return status ? status : status_for_category(&graph->error_status, category);
}

bool graph_version_major(const char *version, uint64_t *major) {
    String rest = string_of(version), piece;
    size_t count = 0;
    while (string_next_piece(&rest, '.', &piece)) {
        uint64_t number = 0;
        if (!string_to_uint64(piece, &number) || !ascii_is_digit(piece.bytes[0]) ||
            (piece.length > 1 && piece.bytes[0] == '0'))
            return false;
        if (count++ == 0)
            *major = number;
    }
    return count == 3;
}
