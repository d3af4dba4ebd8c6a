#include "infer/sync/sync.h"

#include "base/file.h"
#include "infer/project/save.h"
#include "infer/sync/lock.h"
#include "infer/sync/node_update.h"
#include "infer/sync/template_edit.h"
#include "project/generated_files.h"
#include "project/plan/files.h"
#include "project/plan/instance.h"
#include "rpc/grpc.h"
#include "rpc/source.h"
#include "wire/proto_services.h"

typedef struct {
    Arena *arena;
    Project *project;
    const SyncOptions *options;
    SyncResult *result;
    Error *error;

    const OpenApi *spec;
    String spec_text;
    const char *own_spec; /* the project's document that it replaces; NULL if there is none */
    bool has_other_specs;

    Lock lock;
    Value *graph, *nodes;
    Map templates; /* adapter to its document, of those that were looked at */
    Map served;    /* the entries that have a node */
} Sync;

static void tell(const Sync *sync, ChangeKind kind, const char *subject, const char *text) {
    LIST_PUSH(sync->arena, &sync->result->changes,
              (Change){.kind = kind, .subject = subject, .text = text});
}

static bool is_same_file(Arena *arena, const char *a, const char *b) {
    return a && b && text_equal(path_absolute(arena, a), path_absolute(arena, b));
}

static bool load_spec(Sync *sync) {
    Arena *arena = sync->arena;
    const Project *project = sync->project;
    const NameList *proto = &project->graph->proto;
    const char *path = sync->options->spec ? sync->options->spec : project->graph->oas;
    if (!path && proto->count == 1 && path_is_protobuf(proto->items[0]))
        path = proto->items[0];
    if (!path)
        return error_fail(sync->error, "--oas is required: the graph names no spec");
    sync->result->spec = path;
    const char *own = graph_spec_at(arena, project->graph, path);
    sync->own_spec = own ? own : project->graph->oas;
    LIST_EACH (Node *const, node, &project->graph->nodes)
        sync->has_other_specs |= node_is_foreign(*node, project->graph->oas);
    sync->spec = source_load(arena, path,
                             sync->options->proto_paths.count > 0 ? &sync->options->proto_paths
                                                                  : &project->manifest.proto_paths,
                             sync->options->remote, &sync->spec_text, sync->error);
    return sync->spec != NULL;
}

/* A node that was generated from gRPC or GraphQL has no link, and goes by its name. */
static bool is_concerned(const Sync *sync, const Node *node) {
    if (!node->template)
        return false;
    if (node->oas)
        return !node_is_foreign(node, sync->own_spec);
    return spec_is_rpc(sync->spec) &&
           (map_get_text(&sync->lock.outlines, node->name) || openapi_find(sync->spec, node->name));
}

/* A saved project's lock has no outlines at first: its copy of the spec serves instead. */
static bool read_lock(Sync *sync) {
    Arena *arena = sync->arena;
    if (!lock_read(arena, sync->project->manifest.graph, &sync->lock, sync->error) &&
        error_failed(sync->error))
        return false;
    if (sync->lock.operations.count > 0)
        return true;
    Error ignored = {.arena = arena};
    const OpenApi *earlier =
        sync->own_spec && !is_same_file(arena, sync->own_spec, sync->result->spec)
            ? openapi_load(arena, sync->own_spec, sync->options->remote, &ignored)
            : NULL;
    if (!earlier)
        return true;
    lock_add_operations(arena, &sync->lock, earlier);
    LIST_EACH (Node *const, node, &sync->project->graph->nodes) {
        const OpenApiEntry *entry =
            is_concerned(sync, *node) ? node_entry_in(*node, earlier) : NULL;
        const OpenApiOperation *operation = entry ? openapi_operation(earlier, entry) : NULL;
        if (!operation || operation->defect)
            continue;
        Match match = match_node(arena, *node, operation, NULL);
        map_put_text(arena, &sync->lock.outlines, (*node)->name, outline_of(arena, &match));
    }
    return true;
}

/* The operation that now has the route of one whose ID is gone. */
static const OpenApiEntry *successor_of(const Sync *sync, const Node *node, const Value *earlier) {
    Arena *arena = sync->arena;
    if (!node->oas || spec_is_rpc(sync->spec))
        return NULL;
    if (earlier)
        return openapi_find_route(
            sync->spec, string_to_text(arena, value_as_string(value_get(earlier, "method"))),
            string_to_text(arena, value_as_string(value_get(earlier, "path"))));
    String path = value_spelling(node->template->path);
    path = string_slice(path, 0, path_text_end(arena, path));
    path = string_replace(arena, string_replace(arena, path, STRING("{{"), STRING("{")),
                          STRING("}}"), STRING("}"));
    return node->template->method
               ? openapi_find_route(sync->spec, node->template->method, path.bytes)
               : NULL;
}

static EditedFile template_file(const Sync *sync, const Template *template) {
    return edited_file_open(sync->arena, template->location.source->name, sync->error);
}

static void relink(NodeUpdate *update) {
    Value *link = value_object_from(update->arena, value_get(update->match.generated.node, "oas"));
    value_add(update->arena, link, "spec", value_get(value_get(update->written, "oas"), "spec"));
    value_set(update->arena, update->written, STRING("oas"), link);
    update_tell(update, CHANGE_MADE,
                text_format(update->arena, "its operation is now called %s",
                            update->match.generated.operation->entry->name));
}

static void update_node(Sync *sync, const Node *node) {
    Arena *arena = sync->arena;
    const Value *earlier = map_get_text(&sync->lock.outlines, node->name);
    const OpenApiEntry *linked = node_entry_in(node, sync->spec);
    const OpenApiEntry *entry = linked ? linked : successor_of(sync, node, earlier);
    if (!entry) {
        tell(sync, CHANGE_LEFT, node->name,
             "the spec no longer has its operation: delete the node, its template and its steps");
        return;
    }
    map_put_pointer(arena, &sync->served, entry, node);
    const OpenApiOperation *operation = openapi_operation(sync->spec, entry);
    if (operation->defect) {
        tell(sync, CHANGE_NOTE, node->name,
             text_format(arena, "not compared: %s", operation->defect));
        return;
    }
    /* Nodes that share a template each edit it as it was, and so come to the same. */
    Value *template = value_object_from(arena, template_file(sync, node->template).old);
    NodeUpdate update = {.arena = arena,
                         .graph = sync->project->graph,
                         .node = node,
                         .earlier = earlier,
                         .match = match_node(arena, node, operation, earlier),
                         .changes = &sync->result->changes,
                         .written = value_object_from(arena, value_get(sync->nodes, node->name)),
                         .request = value_object_from(arena, value_get(template, "request")),
                         .response = value_object_from(arena, value_get(template, "response"))};
    update.outline = outline_of(arena, &update.match);
    if (!linked)
        relink(&update);
    node_update(&update);
    value_set(arena, template, STRING("request"), update.request);
    if (update.response->count > 0 || value_count(value_get(template, "response")) > 0)
        value_set(arena, template, STRING("response"),
                  update.response->count > 0 ? update.response : NULL);
    value_set(arena, sync->nodes, string_of(node->name), update.written);
    map_put_text(arena, &sync->templates, node->adapter, template);
    map_put_text(arena, &sync->lock.outlines, node->name, update.outline);
}

static void add_node(Sync *sync, const OpenApiOperation *operation) {
    Arena *arena = sync->arena;
    const Project *project = sync->project;
    const char *name = operation->entry->name;
    const char *path = generated_template_path(arena, project->manifest.templates, string_of(name));
    if (graph_node(project->graph, name) || map_get_text(&project->templates, name) ||
        path_exists(path)) {
        tell(sync, CHANGE_LEFT, name,
             "the spec has an operation of this name: link your node to it with `oas`, or rename "
             "yours");
        map_put_text(arena, &sync->lock.operations, name, NULL);
        return;
    }
    GeneratedNode generated = generate_node(arena, operation, sync->error);
    if (spec_is_rpc(sync->spec) && !sync->own_spec)
        value_set(arena, generated.node, STRING("oas"), NULL);
    else if (sync->own_spec && !text_equal(sync->own_spec, project->graph->oas))
        value_add_text(arena, (Value *)value_get(generated.node, "oas"), "spec",
                       path_relative(arena, project->graph->directory, sync->own_spec));
    Match match = match_generated(arena, &generated);
    value_add(arena, sync->nodes, name, generated.node);
    map_put_text(arena, &sync->templates, name, generated.template);
    map_put_text(arena, &sync->lock.outlines, name, outline_of(arena, &match));
    tell(sync, CHANGE_MADE, name,
         entry_is_rpc(operation->entry)
             ? "added the node"
             : text_format(arena, "added the node, for %s %s", operation->entry->method,
                           text_printable(arena, operation->path)));
}

static void add_nodes(Sync *sync) {
    const OperationFilter *filter = &sync->options->filter;
    const bool *chosen = generate_choose(sync->arena, sync->spec, filter, sync->error);
    bool is_named = filter->operations.count + filter->paths.count > 0;
    Map known = sync->lock.operations;
    sync->lock.operations = (Map){0};
    MAP_EACH (name, sync->has_other_specs ? &known : &(Map){0})
        map_put(sync->arena, &sync->lock.operations, name->key, name->value);
    lock_add_operations(sync->arena, &sync->lock, sync->spec);
    LIST_EACH (const OpenApiEntry, entry, &sync->spec->entries) {
        if (sync->options->adds_no_nodes || !chosen[entry->index] ||
            entry_extension(entry, EXTENSION_SKIP) || map_get_pointer(&sync->served, entry) ||
            (!is_named && map_get_text(&known, entry->name)))
            continue;
        const OpenApiOperation *operation = openapi_operation(sync->spec, entry);
        if (!operation->defect)
            add_node(sync, operation);
    }
}

static void replace_copy(Sync *sync, const char *path, String contents) {
    Arena *arena = sync->arena;
    Source *old = ARENA_NEW(arena, Source);
    bool exists = file_read(arena, path, OPENAPI_SIZE_LIMIT, &old->text, &(Error){.arena = arena});
    EditedFile file = {.path = path, .source = exists ? old : NULL, .contents = contents};
    LIST_PUSH(arena, &sync->result->files, file);
    if (edited_file_differs(&file))
        tell(sync, CHANGE_MADE, path,
             text_format(arena, "is made anew from %s", text_printable(arena, sync->result->spec)));
}

static void point_at_spec(Sync *sync, const char *key) {
    const char *path =
        path_relative(sync->arena, sync->project->graph->directory, sync->result->spec);
    value_set(sync->arena, sync->graph, string_of(key), value_text(sync->arena, path));
    tell(sync, CHANGE_MADE, sync->project->manifest.graph,
         text_format(sync->arena, "its `%s` is now %s", key, text_printable(sync->arena, path)));
}

static void adopt_types(Sync *sync) {
    Arena *arena = sync->arena;
    const char *path = sync->result->spec;
    const NameList *own = &sync->project->graph->proto;
    if (own->count != 1 || text_equal(own->items[0], PROTO_REFLECTION) ||
        is_same_file(arena, own->items[0], path))
        return;
    if (!sync->own_spec) {
        point_at_spec(sync, "proto");
        return;
    }
    const ProtoTypes *types = proto_types_create(arena, &(NameList){.items = &path, .count = 1},
                                                 &sync->options->proto_paths, NO_LOCATION);
    replace_copy(sync, own->items[0], proto_descriptor_set(arena, types));
}

/* A project that holds its spec stays whole. Any other is pointed at the new file. */
static void adopt_spec(Sync *sync) {
    Arena *arena = sync->arena;
    const char *own = sync->own_spec, *path = sync->result->spec;
    const char *home = sync->project->manifest.directory;
    if (path_is_protobuf(path))
        adopt_types(sync);
    if (is_same_file(arena, own, path) || (!own && spec_is_rpc(sync->spec)))
        return;
    bool keeps_copy = own && path_is_inside(arena, home, own) &&
                      !path_is_inside(arena, home, path) && !spec_refers_to_files(sync->spec->root);
    if (keeps_copy || spec_is_rpc(sync->spec))
        replace_copy(sync, own, sync->spec_text);
    else
        point_at_spec(sync, "oas");
}

/* The project as it will be; NULL if it would not load. */
static Project *add_files(Sync *sync, EditedFile graph) {
    Arena *arena = sync->arena;
    const Project *project = sync->project;
    Value *templates = value_array(arena);
    LIST_PUSH(arena, &sync->result->files, edited_file_with(arena, graph, sync->graph));
    MAP_EACH (entry, &sync->templates) {
        const Template *own = map_get(&project->templates, entry->key);
        EditedFile file = own ? template_file(sync, own)
                              : (EditedFile){.path = generated_template_path(
                                                 arena, project->manifest.templates, entry->key)};
        LIST_PUSH(arena, &sync->result->files, edited_file_with(arena, file, entry->value));
        value_push(arena, templates, entry->value);
    }
    MAP_EACH (entry, &project->templates)
        if (!map_get(&sync->templates, entry->key))
            value_push(arena, templates, template_file(sync, entry->value).old);
    MAP_EACH (entry, &sync->lock.outlines)
        if (!value_lookup(sync->nodes, entry->key))
            map_find(&sync->lock.outlines, entry->key)->value = NULL;
    LIST_PUSH(arena, &sync->result->files, lock_file(arena, project->manifest.graph, &sync->lock));

    Error problems = {.arena = arena};
    ProjectDocuments documents = {
        .directory = project->graph->directory, .graph = sync->graph, .templates = templates};
    Project *updated = project_decode(arena, &documents, &problems);
    if (!updated) {
        error_fail(sync->error, "nothing was written, since the project would no longer load");
        error_append(sync->error, &problems);
        return NULL;
    }
    updated->domain = project->domain;
    updated->layers = project->layers;
    return updated;
}

/* NULL if it can be run. */
static const char *plan_flaw(const Project *project, const char *path) {
    Arena *arena = project->arena;
    Error problems = {.arena = arena};
    const Plan *plan = plan_load(arena, project->graph, path, &problems);
    if (plan && plan_instantiate(arena, project, plan, NULL, &problems))
        return NULL;
    LIST_EACH (const Problem, problem, &problems.problems)
        if (problem->severity == SEVERITY_ERROR)
            return problem->message;
    return "it does not load";
}

static void check_plans(Sync *sync, const Project *updated) {
    PlanFiles plans = {0};
    plan_files_list(sync->arena, &sync->project->manifest.plans, &plans,
                    &(Error){.arena = sync->arena});
    LIST_EACH (const PlanFile, plan, &plans) {
        const char *flaw = plan_flaw(updated, plan->path);
        if (flaw && !plan_flaw(sync->project, plan->path))
            tell(sync, CHANGE_LEFT, plan->path, flaw);
    }
}

bool sync_project(Project *project, const SyncOptions *options, SyncResult *result, Error *error) {
    Arena *arena = project->arena;
    Sync sync = {
        .arena = arena, .project = project, .options = options, .result = result, .error = error};
    EditedFile graph = edited_file_open(arena, project->manifest.graph, error);
    if (!load_spec(&sync) || !read_lock(&sync))
        return false;
    sync.graph = value_object_from(arena, graph.old);
    sync.nodes = value_object_from(arena, value_get(graph.old, "nodes"));
    value_set(arena, sync.graph, STRING("nodes"), sync.nodes);
    size_t concerned = 0;
    LIST_EACH (Node *const, node, &project->graph->nodes) {
        if (is_concerned(&sync, *node)) {
            concerned++;
            update_node(&sync, *node);
        }
    }
    /* Far likelier a slip of the hand than an API of which nothing is left. */
    if (concerned > 1 && sync.served.count == 0) {
        error_fail(error, "%s has none of the project's operations",
                   text_quote(arena, result->spec));
        return error_hint(error, "to add a second API, use aat generate --force");
    }
    add_nodes(&sync);
    adopt_spec(&sync);
    const Project *updated = error_failed(error) ? NULL : add_files(&sync, graph);
    if (updated)
        check_plans(&sync, updated);
    return !error_failed(error);
}
