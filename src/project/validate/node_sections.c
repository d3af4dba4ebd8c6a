/* The sections that hold each node against its OpenAPI operation, protobuf types and template. */
#include "project/validate/sections.h"

#include "openapi/remote.h"
#include "project/cleanup_inputs.h"
#include "project/node_check.h"
#include "project/node_check_openapi.h"
#include "project/template_file.h"

static void replace_document(Project *project, const char *path) {
    Graph *graph = project->graph;
    LIST_EACH (Node *, node, &graph->nodes) {
        if (!(*node)->oas || (*node)->oas->spec != graph->oas)
            continue;
        OasLink *link = arena_duplicate(project->arena, (*node)->oas, sizeof *link);
        link->spec = path;
        (*node)->oas = link;
    }
    graph->oas = path;
}

/* A run can do without an operation that it cannot find, so linking only warns of one. */
static void link_operations(Project *project, const RemoteFetcher *remote, Error *problems) {
    project_link_openapi(project, remote, problems);
    LIST_EACH (Problem, problem, &problems->problems)
        problem->severity = SEVERITY_ERROR;
    problems->error_count = problems->problems.count;
}

static void inspect_openapi(Inspection *inspection, const ReviewRequest *request) {
    Project *project = inspection->project;
    ReviewSection *section = review_open(inspection->review, "OAS validation");
    Error *problems = &section->problems;
    if (request->oas)
        replace_document(project, request->oas);
    link_operations(project, request->allow_remote_refs ? remote_fetcher() : NULL, problems);
    size_t linked = 0;
    LIST_EACH (Node *const, entry, &project->graph->nodes) {
        const Node *node = *entry;
        if (node->oas && !node->oas->spec) {
            error_set(problems, node->oas->location, "node %s: no OpenAPI document is named",
                      text_quote(project->arena, node->name));
            error_hint(problems, "set \"oas\" at the top of the graph, or \"spec\" here");
        } else if (node->spec_entry) {
            node_check_openapi(node, problems);
            linked++;
        }
    }
    size_t loaded = 0;
    MAP_EACH (entry, &project->documents) {
        if (entry->value)
            openapi_warnings(entry->value, problems);
        loaded += entry->value != NULL;
    }
    review_count(section, loaded, "document");
    review_count(section, linked, "linked node");
}

static bool is_grpc(const Node *node) {
    return node->template && node->template->protocol == PROTOCOL_GRPC;
}

static void inspect_grpc(Inspection *inspection) {
    Project *project = inspection->project;
    ReviewSection *types = review_open(inspection->review, "Proto validation");
    ReviewSection *protocols = review_open(inspection->review, "Node protocols");
    Map tried = {0}, unreadable = {0};
    size_t methods = 0, links = 0;
    LIST_EACH (Node *const, entry, &project->graph->nodes) {
        const Node *node = *entry;
        node_check_protocol(node, &protocols->problems);
        links += node->proto && node->template;
        if (!is_grpc(node))
            continue;
        methods++;
        const ProtoTypes *own = node->proto_types;
        if (own && map_put_pointer(project->arena, &tried, own, own) &&
            !proto_types_load(own, &types->problems))
            map_put_pointer(project->arena, &unreadable, own, own);
        if (!map_get_pointer(&unreadable, own))
            node_check_proto_types(node, &types->problems);
    }
    review_count(types, methods, "gRPC node");
    review_count(protocols, links, "node");
}

/* `loading` holds the problems of reading the templates. */
static void inspect_templates(Inspection *inspection, const Error *loading) {
    const Project *project = inspection->project;
    ReviewSection *outputs = review_open(inspection->review, "Adapter outputs");
    ReviewSection *inputs = review_open(inspection->review, "Template inputs");
    error_append(&outputs->problems, loading);
    size_t paired = 0;
    LIST_EACH (Node *const, node, &project->graph->nodes) {
        /* A template that did not load may be the very one that the node names. */
        if (!error_failed(loading))
            node_check_adapter(*node, &project->templates, &outputs->problems);
        node_check_outputs(*node, &outputs->problems);
        node_check_placeholders(*node, &inputs->problems);
        cleanup_check_inputs(project->graph, *node, &inputs->problems);
        paired += (*node)->template != NULL;
    }
    review_count(outputs, project->templates.count, "template");
    review_count(inputs, paired, "node");
}

void inspect_nodes(Inspection *inspection, const ReviewRequest *request) {
    Project *project = inspection->project;
    const Manifest *manifest = &project->manifest;
    Error loading = {.arena = project->arena};
    if (manifest->templates)
        templates_load(project->arena, manifest->templates, manifest->directory,
                       &project->templates, &loading);
    project_link_templates(project);
    inspect_openapi(inspection, request);
    inspect_grpc(inspection);
    if (manifest->templates)
        inspect_templates(inspection, &loading);
}
