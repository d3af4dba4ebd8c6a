#include "fuzz/topology.h"

bool node_is_read_only(const Flow *flow, const Node *node, ReadRule rule) {
    if (node->cleanup || !node->template)
        return false;
    const Operation *operation = flow_operation(flow, node);
    if (rule == READS_BY_EFFECT)
        return operation->effect == EFFECT_READ;
    return operation_has_method(operation, "GET") || operation_has_method(operation, "HEAD") ||
           operation_has_method(operation, "OPTIONS");
}

static bool literal_reads_output(const Literal *literal) {
    if (!literal->expression)
        return false;
    LIST_EACH (const Reference, reference, expression_references(literal->expression))
        if (reference->kind == REFERENCE_OUTPUT)
            return true;
    return false;
}

bool input_is_wired(const Step *step, size_t input) {
    const ValueSource *source = step->feeds[input].source;
    if (!source)
        return false;
    if (source->from.step || source->from_selection.step || source->from_resolved ||
        source->from_input.step)
        return true;
    bool wired = literal_reads_output(&source->literal);
    LIST_EACH (const Literal, entry, &source->pool)
        wired = wired || literal_reads_output(entry);
    return wired && !source->raw;
}

typedef struct {
    Arena *arena;
    const PlanInstance *instance;
    Vertex *vertex;
    const char *input;
} Linker;

static void add_link(const Linker *linker, const char *step_id, const char *name) {
    const Step *from = step_id ? instance_step(linker->instance, step_id) : NULL;
    if (!from || from->index >= linker->vertex->step->index)
        return;
    LIST_PUSH(linker->arena, &linker->vertex->links, (InputLink){linker->input, from->index, name});
    if (linker->vertex->step->role == STEP_VERIFICATION)
        LIST_PUSH(linker->arena, &linker->vertex->needs, from->index);
}

static void link_literal(const Linker *linker, const Literal *literal) {
    if (!literal->expression)
        return;
    LIST_EACH (const Reference, reference, expression_references(literal->expression))
        if (reference->kind == REFERENCE_OUTPUT)
            add_link(linker, step_target(linker->vertex->step, reference->step), reference->name);
}

static void link_source(const Linker *linker, const ValueSource *source) {
    const char *selected = source->from_selection.step;
    const Selection *selection = selected ? step_selection(linker->vertex->step, selected) : NULL;
    if (selection)
        add_link(linker, selection->from.step, selection->from.name);
    add_link(linker, source->from.step, source->from.name);
    add_link(linker, source->from_input.step, source->from_input.name);
    link_literal(linker, &source->literal);
    LIST_EACH (const Literal, entry, &source->pool)
        link_literal(linker, entry);
}

static void link_by_name(const Linker *linker) {
    for (size_t i = linker->instance->steps.count; i-- > 0;) {
        const Step *step = &linker->instance->steps.items[i];
        if (!step->expect_failure && node_output(step->node, linker->input)) {
            add_link(linker, step->id, linker->input);
            return;
        }
    }
}

static void fill_vertex(Arena *arena, const PlanInstance *instance, const Step *step,
                        Vertex *vertex) {
    *vertex = (Vertex){.step = step,

                       .refused = step->expect_failure != NULL};
    LIST_EACH (const size_t, need, &step->dependencies)
        LIST_PUSH(arena, &vertex->needs, *need);
    for (size_t i = 0; i < step->node->inputs.count; i++) {
        Linker linker = {arena, instance, vertex, step->node->inputs.items[i].name};
        if (step->feeds[i].kind == FEED_BY_NAME)
            link_by_name(&linker);
        else if (step->feeds[i].source)
            link_source(&linker, step->feeds[i].source);
    }
}

Topology topology_create(Arena *arena, const Flow *flow, ReadRule rule) {
    const PlanInstance *instance = flow->instance;
    Topology topology = {.main_count = instance->steps.count,
                         .count = instance->steps.count + instance->verification.count};
    topology.vertices = ARENA_ARRAY(arena, Vertex, topology.count);
    LIST_EACH (const Step, step, &instance->steps)
        fill_vertex(arena, instance, step, &topology.vertices[step->index]);
    LIST_EACH (const Step, step, &instance->verification)
        fill_vertex(arena, instance, step, &topology.vertices[step->index]);
    for (size_t i = 0; i < topology.count; i++)
        topology.vertices[i].read_only =
            node_is_read_only(flow, topology.vertices[i].step->node, rule);
    return topology;
}

StepSet steps_none(Arena *arena, const Topology *topology) {
    return ARENA_ARRAY(arena, bool, topology->count);
}

void steps_add(const Topology *topology, StepSet set, const bool *more) {
    for (size_t i = 0; i < topology->count; i++)
        set[i] = set[i] || more[i];
}

bool steps_overlap(const Topology *topology, const bool *a, const bool *b) {
    for (size_t i = 0; i < topology->count; i++)
        if (a[i] && b[i])
            return true;
    return false;
}

size_t steps_count(const Topology *topology, const bool *set) {
    size_t count = 0;
    for (size_t i = 0; i < topology->count; i++)
        count += set[i];
    return count;
}

bool steps_any(const Topology *topology, const bool *set) {
    return steps_overlap(topology, set, set);
}

static bool needs_any(const Vertex *vertex, const bool *set) {
    LIST_EACH (const size_t, need, &vertex->needs)
        if (set[*need])
            return true;
    return false;
}

void steps_add_dependents(const Topology *topology, StepSet set) {
    for (size_t i = 0; i < topology->count; i++)
        set[i] = set[i] || needs_any(&topology->vertices[i], set);
}

static void add_dependencies(const Topology *topology, StepSet set, size_t last) {
    for (size_t i = last + 1; i-- > 0;)
        if (set[i])
            LIST_EACH (const size_t, need, &topology->vertices[i].needs)
                set[*need] = true;
}

/* Adds the writes before `step` that stand on a write in `set`. Returns whether there was one. */
static bool add_builders(const Topology *topology, StepSet set, StepSet stands, size_t step) {
    bool added = false;
    for (size_t i = 0; i < step && i < topology->main_count; i++) {
        const Vertex *vertex = &topology->vertices[i];
        bool writes = !vertex->read_only && !vertex->refused;
        stands[i] = (set[i] && writes) || needs_any(vertex, stands);
        if (stands[i] && writes && !set[i])
            set[i] = added = true;
    }
    return added;
}

StepSet topology_copies(Arena *arena, const Topology *topology, size_t step) {
    StepSet set = steps_none(arena, topology), stands = steps_none(arena, topology);
    set[step] = true;
    do
        add_dependencies(topology, set, step);
    while (add_builders(topology, set, stands, step));
    set[step] = false;
    for (size_t i = 0; i < step; i++)
        if (topology->vertices[i].read_only && !needs_any(&topology->vertices[i], set))
            set[i] = false;
    return set;
}

StepSet topology_sources(Arena *arena, const Topology *topology, size_t step) {
    StepSet set = steps_none(arena, topology);
    for (size_t i = step + 1; i-- > 0;)
        if (i == step || set[i])
            LIST_EACH (const InputLink, link, &topology->vertices[i].links)
                set[link->step] = true;
    return set;
}

/* The link by which a step received what it gives out under `name`, or NULL. */
static const InputLink *handed_on(const Vertex *vertex, const char *name) {
    const Output *output = node_output(vertex->step->node, name);
    const char *input = output && output->from_input ? output->from_input : name;
    LIST_EACH (const InputLink, link, &vertex->links)
        if (text_equal(link->input, input))
            return link;
    return NULL;
}

size_t topology_maker(const Topology *topology, const InputLink *link) {
    for (const InputLink *earlier;
         (earlier = handed_on(&topology->vertices[link->step], link->name));)
        link = earlier;
    return link->step;
}

static void add_makers(const Topology *topology, const Vertex *vertex, StepSet set) {
    LIST_EACH (const InputLink, link, &vertex->links)
        set[topology_maker(topology, link)] = true;
}

StepSet topology_resources(Arena *arena, const Topology *topology, size_t step) {
    StepSet set = steps_none(arena, topology), outer = steps_none(arena, topology);
    const Vertex *subject = &topology->vertices[step];
    add_makers(topology, subject, set);
    LIST_EACH (const size_t, need, &subject->needs) {
        const Vertex *vertex = &topology->vertices[*need];
        if (!vertex->refused && (vertex->links.count == 0 || subject->links.count == 0))
            set[*need] = true;
    }
    /* What a read shows belongs to the resources that it read. */
    for (size_t i = step; i-- > 0;) {
        if (set[i] && topology->vertices[i].read_only) {
            set[i] = false;
            add_makers(topology, &topology->vertices[i], set);
        }
    }
    for (size_t i = step; i-- > 0;) {
        if (set[i] || outer[i])
            LIST_EACH (const InputLink, link, &topology->vertices[i].links)
                outer[link->step] = true;
        set[i] = set[i] && !outer[i];
    }
    return set;
}

static bool reads_only_from(const Topology *topology, const Vertex *vertex, const bool *setup) {
    LIST_EACH (const InputLink, link, &vertex->links)
        if (!setup[link->step] && !topology->vertices[link->step].read_only)
            return false;
    return vertex->read_only;
}

StepSet topology_followers(Arena *arena, const Topology *topology, size_t step) {
    bool writes = !topology->vertices[step].read_only;
    StepSet set = writes ? topology_resources(arena, topology, step) : steps_none(arena, topology);
    StepSet setup = topology_copies(arena, topology, step);
    set[step] = true;
    steps_add_dependents(topology, set);
    for (size_t i = 0; i < topology->count; i++) {
        const Vertex *vertex = &topology->vertices[i];
        bool notices = set[i] || (writes && reads_only_from(topology, vertex, setup));
        set[i] = i > step && notices && !vertex->refused && !step_is_negative(vertex->step);
    }
    return set;
}
