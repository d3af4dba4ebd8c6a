/* Nodes, templates and the project as a whole. */
#include "data/yaml.h"
#include "mcp/views/shared.h"
#include "project/plan/files.h"

/* A template's path without its query, or the conditional block that opens the query. */
static String path_only(String path) {
    size_t block = NOT_FOUND, at = 0;
    for (; (at = string_find_byte(path, '?', at)) != NOT_FOUND; at++) {
        if (!string_ends_with(string_slice(path, 0, at), STRING("{{")))
            break;
        block = at - strlen("{{");
    }
    bool opens_block = block != NOT_FOUND && at != NOT_FOUND &&
                       string_find(path, STRING("}}"), block) + strlen("}}") == at;
    return string_slice(path, 0, opens_block ? block : at);
}

const char *node_call_text(const McpCall *call, const Node *node) {
    const Template *template = node->template;
    if (!template)
        return "";
    if (template->protocol == PROTOCOL_GRPC)
        return call_code(call, text_format(call->arena, "gRPC %s", template->rpc));
    return call_code(
        call, text_format(call->arena, "%s %s", template->method,
                          string_to_text(call->arena, path_only(value_spelling(template->path)))));
}

bool view_nodes(McpCall *call) {
    const Graph *graph = call->project->graph;
    NameList names = graph_node_names(call->arena, graph);
    if (names.count == 0)
        return call_say(call, "The graph has no nodes.");
    names_sort(&names);
    call_say(call, "## %zu node%s", names.count, text_plural(names.count));
    call_add_table(call, "Node | Adapter | Call | Inputs | Outputs | Description");
    LIST_EACH (const char *const, name, &names) {
        const Node *node = graph_node(graph, *name);
        CALL_ROW(call, node->name, node->adapter, node_call_text(call, node),
                 call_count(call, node->inputs.count), call_count(call, node->outputs.count),
                 node->description);
    }
    return true;
}

static bool add_node(McpCall *call, const Node *node) {
    if (!node)
        return false;
    call_say(call, "## Node %s", call_code(call, node->name));
    if (!node->template)
        call_say(call, "No template has its adapter, so it cannot be called.");
    else
        call_say(call, "It calls %s, and has %s transform.", node_call_text(call, node),
                 node->template->transform ? "a Lua" : "no");
    call_add_yaml(call, redact_data(call->arena, call->workspace->redactor, node->written));
    return true;
}

bool view_node(McpCall *call) {
    return add_node(call, call_node(call, "node"));
}

bool view_named_node(McpCall *call) {
    return add_node(call, call_node(call, "name"));
}

bool view_node_documentation(McpCall *call) {
    const Node *node = call_node(call, "node");
    if (!add_node(call, node))
        return false;
    const char *directory = call->project->manifest.docs;
    const char *notes =
        directory ? call_read_file(call, directory, text_format(call->arena, "%s.md", node->name))
                  : NULL;
    call_say(call, "### Notes");
    call_add_prose(call, notes ? notes : "The project has no notes on this node.");
    const OpenApiOperation *operation = find_operation(call, node);
    if (operation) {
        const OpenApiEntry *entry = operation->entry;
        call_say(call, "### OpenAPI: %s",
                 call_code(call, text_format(call->arena, "%s %s", entry->method, entry->path)));
        call_add_prose(call, string_to_text(call->arena, entry->summary));
        call_add_prose(call, string_to_text(call->arena, entry->description));
    }
    return true;
}

typedef LIST(const Node *) Nodes;

/* What a node's tokens and defaults ask to have run before it. */
static Nodes prerequisites(const McpCall *call, const Node *node) {
    const Graph *graph = call->project->graph;
    Nodes nodes = {0};
    LIST_EACH (const char *const, token, &node->requires)
        LIST_PUSH(call->arena, &nodes, graph_preferred_satisfier(graph, *token));
    LIST_EACH (const Input, input, &node->inputs) {
        const Node *producer = graph_node(graph, input->default_value.from.step);
        if (producer)
            LIST_PUSH(call->arena, &nodes, producer);
    }
    return nodes;
}

/* Depth first, with a stack of its own, since a chain may be as long as the graph. */
static Nodes nodes_leading_to(const McpCall *call, const Node *goal) {
    enum { UNSEEN, OPEN, PLACED };
    char *states = ARENA_ARRAY(call->arena, char, call->project->graph->nodes.count);
    Nodes stack = {0}, order = {0};
    LIST_PUSH(call->arena, &stack, goal);
    while (stack.count > 0) {
        const Node *node = stack.items[stack.count - 1];
        if (states[node->index] != UNSEEN) {
            if (states[node->index] == OPEN)
                LIST_PUSH(call->arena, &order, node);
            states[node->index] = PLACED;
            stack.count--;
            continue;
        }
        states[node->index] = OPEN;
        Nodes needed = prerequisites(call, node);
        for (size_t i = needed.count; i-- > 0;)
            if (states[needed.items[i]->index] == UNSEEN)
                LIST_PUSH(call->arena, &stack, needed.items[i]);
    }
    return order;
}

bool view_trace(McpCall *call) {
    const Node *goal = call_node(call, "goal");
    if (!goal)
        return false;
    Nodes order = nodes_leading_to(call, goal);
    call_say(call, "## The way to %s", call_code(call, goal->name));
    call_add_table(call, "# | Node | Call | Inputs that need a value");
    for (size_t i = 0; i < order.count; i++) {
        const Node *node = order.items[i];
        NameList open = {0};
        LIST_EACH (const Input, input, &node->inputs)
            if (!input->optional && !value_source_has_source(&input->default_value))
                LIST_PUSH(call->arena, &open, input->name);
        CALL_ROW(call, call_count(call, i + 1), node->name, node_call_text(call, node),
                 call_codes(call, &open));
    }
    return true;
}

static bool mentions(const char *text, String query) {
    return string_contains_fold(string_of(text), query);
}

static bool node_mentions(const Node *node, String query) {
    bool found = mentions(node->name, query) || mentions(node->description, query);
    LIST_EACH (const char *const, tag, &node->tags)
        found |= mentions(*tag, query);
    LIST_EACH (const Input, input, &node->inputs)
        found |= mentions(input->name, query) || mentions(input->description, query);
    LIST_EACH (const Output, output, &node->outputs)
        found |= mentions(output->name, query) || mentions(output->description, query);
    return found;
}

static void add_match(McpCall *call, const char *kind, const char *name, const char *description) {
    if (call->out.length == 0)
        call_add_table(call, "Kind | Name | Description");
    CALL_ROW(call, kind, name, description);
}

bool view_search(McpCall *call) {
    const Graph *graph = call->project->graph;
    String query = string_of(call_text(call, "query"));
    LIST_EACH (const Workflow, workflow, &graph->workflows)
        if (mentions(workflow->name, query) || mentions(workflow->description, query) ||
            mentions(workflow->selection_hint, query))
            add_match(call, "workflow", workflow->name, workflow->description);
    LIST_EACH (Node *const, node, &graph->nodes)
        if (node_mentions(*node, query))
            add_match(call, "node", (*node)->name, (*node)->description);
    return call->out.length > 0 || call_say(call, "No workflow or node mentions that.");
}

bool view_adapters(McpCall *call) {
    NameList names = decode_map_keys(call->arena, &call->project->templates);
    if (names.count == 0)
        return call_say(call, "The project has no templates.");
    names_sort(&names);
    return call_say(call, "Adapters: %s", call_codes(call, &names));
}

bool view_template(McpCall *call) {
    const char *adapter = call_text(call, "adapter");
    const Template *template = map_get_text(&call->project->templates, adapter);
    if (!template) {
        error_fail(&call->error, "unknown adapter %s", text_quote(call->arena, adapter));
        return decode_suggest_key(&call->error, adapter, &call->project->templates);
    }
    call_say(call, "## Template %s", call_code(call, adapter));
    call_add_yaml(call,
                  yaml_parse(call->arena, template->location.source, YAML_STRICT, &call->error));
    return true;
}

bool view_metadata(McpCall *call) {
    const Project *project = call->project;
    const Manifest *manifest = &project->manifest;
    const Graph *graph = project->graph;
    PlanFiles plans = {0};
    plan_files_list(call->arena, &manifest->plans, &plans, &(Error){.arena = call->arena});
    call_say(call, "## Project %s", call_code(call, manifest->name));
    call_add_prose(call, manifest->description);
    call_add_prose(call, graph->description);
    call_add_prose(call, graph->notes);
    call_add_table(call, "Fact | Value");
    CALL_ROW(call, "Tags", call_codes(call, &manifest->tags));
    CALL_ROW(call, "Graph", graph->title);
    CALL_ROW(call, "Graph version", graph->version);
    CALL_ROW(call, "Nodes", call_count(call, graph->nodes.count));
    CALL_ROW(call, "Templates", call_count(call, project->templates.count));
    CALL_ROW(call, "Workflows", call_count(call, graph->workflows.count));
    CALL_ROW(call, "Plans", call_count(call, plans.count));
    NameList layers = decode_map_keys(call->arena, &project->layers);
    CALL_ROW(call, "Layers", call_codes(call, &layers));
    CALL_ROW(call, "Environment", project->environment ? project->environment->name : "none");
    return true;
}

bool view_readme(McpCall *call) {
    const char *text = call_read_file(call, call->project->graph->directory, "README.md");
    call_add_prose(call, text ? text : "The project has no README.md beside its graph.");
    return true;
}
