#include "fuzz/probes/reader.h"

typedef struct {
    Arena *arena;
    const Target *target;
    const Topology *topology;
    StepSet sources;
    String path; /* of the target's own request */
} Finder;

static bool is_available(const Finder *finder, size_t step) {
    return step == finder->target->step->index || finder->sources[step];
}

static ReaderFeed feed_from_link(const Finder *finder, const char *input, const InputLink *link) {
    const Step *step = finder->topology->vertices[link->step].step;
    return (ReaderFeed){input, NULL, step, link->name, !node_output(step->node, link->name)};
}

/* As a step of the plan on the same node has it wired. */
static bool feed_as_planned(const Finder *finder, const Node *node, ReaderFeed *feed) {
    for (size_t i = 0; i < finder->topology->count; i++) {
        const Vertex *vertex = &finder->topology->vertices[i];
        LIST_EACH (const InputLink, link, &vertex->links) {
            if (vertex->step->node != node || !text_equal(link->input, feed->input) ||
                !is_available(finder, link->step))
                continue;
            *feed = feed_from_link(finder, feed->input, link);
            return true;
        }
    }
    return false;
}

static bool feed_by_name(const Finder *finder, const Input *input, ReaderFeed *feed) {
    const StepReference *from = &input->default_value.from;
    size_t own = finder->target->step->index;
    LIST_EACH (const InputLink, link, &finder->topology->vertices[own].links) {
        if (text_equal(link->input, input->name)) {
            *feed = feed_from_link(finder, input->name, link);
            return true;
        }
    }
    for (size_t i = own + 1; i-- > 0;) {
        const Step *step = finder->topology->vertices[i].step;
        const char *name = text_equal(from->step, step->node->name) ? from->name : input->name;
        if (is_available(finder, i) && node_output(step->node, name)) {
            *feed = (ReaderFeed){input->name, NULL, step, name};
            return true;
        }
    }
    /* A name that the client chooses is an ID too, once the target has used it. */
    *feed = (ReaderFeed){input->name, NULL, finder->target->step, input->name, true};
    return value_get(finder->target->happy->inputs, input->name) != NULL;
}

static Reader *make_reader(const Finder *finder, const Node *node) {
    Reader *reader = ARENA_NEW(finder->arena, Reader);
    reader->step = (Step){.id = node->name, .node = node};
    LIST_EACH (const Input, input, &node->inputs) {
        ReaderFeed feed = {.input = input->name};
        const ValueSource *fallback = &input->default_value;
        if (value_source_is_plain_literal(fallback) && !fallback->literal.expression)
            feed.literal = fallback->literal.written;
        else if (!feed_as_planned(finder, node, &feed) &&
                 (input->optional || !feed_by_name(finder, input, &feed)))
            feed.input = NULL;
        if (feed.input)
            LIST_PUSH(finder->arena, &reader->feeds, feed);
        else if (!input->optional)
            return NULL;
    }
    return reader;
}

const Value *reader_inputs(Arena *arena, const Reader *reader, const Scope *scope,
                           const StepResult *own) {
    Value *inputs = value_object(arena);
    LIST_EACH (const ReaderFeed, feed, &reader->feeds) {
        const Value *value = feed->literal;
        if (feed->step) {
            const StepResult *from =
                own && own->step == feed->step ? own : scope_find(scope, feed->step->id);
            value = from ? value_get(feed->is_input ? from->inputs : from->last.outputs, feed->name)
                         : NULL;
        }
        if (value_is_unset(value) || value_is(value, VALUE_ARRAY))
            return NULL;
        value_add(arena, inputs, feed->input, value);
    }
    return inputs;
}

static bool reads_from(const Reader *reader, const bool *steps) {
    LIST_EACH (const ReaderFeed, feed, &reader->feeds)
        if (feed->step && steps[feed->step->index])
            return true;
    return false;
}

/* Of its request for the happy path's resources; empty if that cannot be built. */
static String path_of(const Finder *finder, const Reader *reader) {
    const PlanRun *run = finder->target->plan->run;
    StepOptions options = {.inputs = reader_inputs(finder->arena, reader, &run->scope, NULL)};
    const Request *request = options.inputs ? step_preview(finder->arena, run->flow, &run->scope,
                                                           &reader->step, &options)
                                                  ->last.request
                                            : NULL;
    return request ? request_bare_path(request) : STRING("");
}

/* Whether the reader has the very path that the target posts to. */
static bool lists_collection(const Finder *finder, const Reader *reader) {
    return operation_has_method(finder->target->operation, "POST") &&
           string_equal(path_of(finder, reader), finder->path);
}

/* Higher for a reader that is likelier to show the target's resource; 0 for none. */
static size_t closeness(const Finder *finder, const Reader *reader, bool of_created) {
    String path = path_of(finder, reader);
    if (path.length == 0)
        return 0;
    size_t near = SIZE_MAX / 4;
    if (string_equal(path, finder->path))
        return 3 * near;
    if (of_created ? request_path_is_under(path, finder->path)
                   : request_path_is_under(finder->path, path))
        return of_created ? 2 * near - path.length : 2 * near + path.length;
    return of_created || reads_from(reader, finder->target->resources) ? near - path.length : 0;
}

static bool is_get(const Target *target, const Node *node) {
    return node_is_read_only(target->flow, node, READS_BY_EFFECT) &&
           operation_has_method(flow_operation(target->flow, node), "GET");
}

/* A spec tells which operations show a thing. Among a project's nodes, any GET may. */
static bool may_show(const Target *target, const Node *node) {
    const Operation *own = target->operation, *other = node->operation;
    if (own->reader && other)
        return other == own->reader || other == own->at_path || other == own->lister;
    return is_get(target, node);
}

static Finder finder_for(Arena *arena, const Target *target) {
    return (Finder){.arena = arena,
                    .target = target,
                    .topology = target->topology,
                    .sources = topology_sources(arena, target->topology, target->step->index),
                    .path = request_bare_path(target->happy->last.request)};
}

ReaderList readers_above(Arena *arena, const Target *target) {
    Finder finder = finder_for(arena, target);
    Map by_path = {0};
    LIST_EACH (Node *const, node, &target->flow->instance->project->graph->nodes) {
        bool is_wanted = *node != target->step->node && (*node)->template && is_get(target, *node);
        const Reader *reader = is_wanted ? make_reader(&finder, *node) : NULL;
        if (reader)
            map_put(arena, &by_path, path_of(&finder, reader), reader);
    }
    ReaderList readers = {0};
    for (String path = finder.path; string_find_last_byte(path, '/') != NOT_FOUND;
         path.length = string_find_last_byte(path, '/'))
        if (map_get(&by_path, path))
            LIST_PUSH(arena, &readers, map_get(&by_path, path));
    return readers;
}

const Readers *readers_find(Arena *arena, const Target *target) {
    const Topology *topology = target->topology;
    const Graph *graph = target->flow->instance->project->graph;
    const char *named = target->settings.readback;
    Finder finder = finder_for(arena_create(), target);
    StepSet own = steps_none(finder.arena, topology);
    own[target->step->index] = true;

    const Node *best[2] = {0}, *listing = NULL;
    size_t scores[2] = {0};
    LIST_EACH (Node *const, node, &graph->nodes) {
        bool wanted = named ? text_equal((*node)->name, named) : may_show(target, *node);
        const Reader *reader = wanted && (*node)->template ? make_reader(&finder, *node) : NULL;
        if (!reader)
            continue;
        bool of_created = reads_from(reader, own);
        size_t score = named ? 1 : 0;
        if (!listing && !of_created && lists_collection(&finder, reader))
            listing = *node;
        if (!named && (of_created || reads_from(reader, target->copies)))
            score = closeness(&finder, reader, of_created);
        if (score > scores[of_created]) {
            scores[of_created] = score;
            best[of_created] = *node;
        }
    }
    Arena *scratch = finder.arena;
    finder.arena = arena;
    Readers *readers = ARENA_NEW(arena, Readers);
    readers->existing = best[false] ? make_reader(&finder, best[false]) : NULL;
    readers->created = best[true] ? make_reader(&finder, best[true]) : NULL;
    readers->listing = listing && !best[false] ? make_reader(&finder, listing) : NULL;
    arena_destroy(scratch);
    return readers;
}
