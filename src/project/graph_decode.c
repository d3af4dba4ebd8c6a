/* Decodes the top level of a graph, and builds its indexes. */
#include "project/graph_parts.h"

#include "base/file.h"
#include "project/manifest.h"

static bool decode_version(Decoder *decoder, const Value *value, void *target) {
    const char **version = target;
    uint64_t major = 0;
    if (!decode_text(decoder, value, version))
        return false;
    return graph_version_major(*version, &major) ||
           decode_mismatch(decoder, value, "three plain numbers, as in 1.0.0");
}

/* The target is the whole Graph. */
static bool decode_nodes(Decoder *decoder, const Value *value, void *target) {
    if (!decode_expect_mapping(decoder, value))
        return false;
    Graph *graph = target;
    bool good = true;
    VALUE_EACH_MEMBER (member, value) {
        Node *node = ARENA_NEW(decoder->arena, Node);
        node->name = string_to_text(decoder->arena, member->key);
        node->location = member_location(member);
        node->written = member->value;
        node->index = graph->nodes.count;
        size_t first = decoder->error->problems.count;
        good &= decode_shape(decoder, member->value, &node_shape, node);
        if (decoder->error->problems.count > first)
            error_wrap(decoder->error, first, node->location, "node %s",
                       text_quote(decoder->arena, node->name));
        LIST_PUSH(decoder->arena, &graph->nodes, node);
        map_put_text(decoder->arena, &graph->nodes_by_name, node->name, node);
    }
    return good;
}

static const Shape condition_shape = SHAPE(
    Condition, "a condition", {"when", decode_text, offsetof(Condition, when), FIELD_REQUIRED},
    {"require", decode_names, offsetof(Condition, require)},
    {"before", decode_names, offsetof(Condition, before)}, FIELD_LOCATION(Condition, location));

static const Shape example_shape =
    SHAPE(char, "an example", {"input", decode_unused_text}, {"output", decode_unused_text});

static bool decode_examples(Decoder *decoder, const Value *value, void *target) {
    (void)target;
    NameList unused = {0};
    return decode_list(decoder, value, &unused);
}

static const Shape graph_shape = SHAPE(
    Graph, "the graph", {"version", decode_version, offsetof(Graph, version), FIELD_REQUIRED},
    {"title", decode_text, offsetof(Graph, title)},
    {"description", decode_text, offsetof(Graph, description)},
    {"notes", decode_text, offsetof(Graph, notes)}, {"nodes", decode_nodes, 0},
    {"oas", decode_path, offsetof(Graph, oas)},
    {"proto", decode_descriptors, offsetof(Graph, proto)},
    {"errorDetection", decode_list, offsetof(Graph, error_rules), .detail = &error_rule_shape},
    {"errorStatus", decode_struct, offsetof(Graph, error_status), .detail = &error_status_shape},
    {"conditions", decode_list, offsetof(Graph, conditions), .detail = &condition_shape},
    {"workflows", decode_list, offsetof(Graph, workflows), .detail = &workflow_shape},
    {"examples", decode_examples, 0, .detail = &example_shape}, FIELD_LOCATION(Graph, location));

/* `typed` holds each pair of an input's name and type that is indexed already. */
static void index_node(Arena *arena, Graph *graph, const Node *node, Map *typed) {
    LIST_EACH (const Input, input, &node->inputs) {
        if (!input->name || !input->type ||
            !map_put_text(arena, typed,
                          text_format(arena, "%s\n%s", input->name, input->type->name), input))
            continue;
        NodeInputs *inputs =
            map_obtain(arena, &graph->inputs_by_name, string_of(input->name), sizeof *inputs);
        LIST_PUSH(arena, inputs, (NodeInput){node, input});
    }
    LIST_EACH (const char *const, token, &node->satisfies) {
        NameList *names = map_obtain(arena, &graph->satisfiers, string_of(*token), sizeof *names);
        if (names->count == 0 || names->items[names->count - 1] != node->name)
            LIST_PUSH(arena, names, node->name);
    }
}

/* Fills in what a node takes from the rest of the graph. */
static void link_node(const Graph *graph, Node *node) {
    if (node->error_rules.count == 0)
        node->error_rules = graph->error_rules;
    if (node->cleanup)
        ((CleanupPairing *)node->cleanup)->node = graph_node(graph, node->cleanup->node_name);
    if (node->oas && !node->oas->spec)
        ((OasLink *)node->oas)->spec = graph->oas;
}

static void index_workflows(Arena *arena, Graph *graph, Error *error) {
    LIST_EACH (const Workflow, workflow, &graph->workflows) {
        String key = string_lower(arena, string_of(workflow->name));
        if (map_get(&graph->workflows_by_name, key))
            error_set(error, workflow->location, "the workflow %s is declared twice",
                      text_quote(arena, workflow->name));
        else if (workflow->name)
            map_put(arena, &graph->workflows_by_name, key, workflow);
    }
}

Graph *graph_decode(Arena *arena, const Value *document, const char *directory, Error *error) {
    size_t errors_before = error->error_count;
    Graph *graph = ARENA_NEW(arena, Graph);
    graph->directory = directory ? directory : ".";
    Decoder decoder = {.arena = arena, .error = error, .directory = graph->directory};
    decode_shape(&decoder, document, &graph_shape, graph);
    Map typed = {0};
    LIST_EACH (Node *, node, &graph->nodes) {
        index_node(arena, graph, *node, &typed);
        link_node(graph, *node);
    }
    MAP_EACH (entry, &graph->satisfiers)
        names_sort(entry->value);
    index_workflows(arena, graph, error);
    graph_check(graph, error);
    graph_check_ordering(graph, error);
    return error->error_count == errors_before ? graph : NULL;
}

Graph *graph_load(Arena *arena, const char *path, Error *error) {
    size_t errors_before = error->error_count;
    const Value *document = decode_read_file(arena, path, error);
    Graph *graph =
        document ? graph_decode(arena, document, path_directory(arena, path), error) : NULL;
    return error->error_count == errors_before ? graph : NULL;
}
