/* In a composed plan the name of a node stands for all the steps on it. That widening can close a
 * cycle, so it comes last, and gives way to the one step that the name certainly means. */
#include "project/plan/composition.h"
#include "project/plan/step_graph.h"

/* A name that stands for several steps. */
typedef struct {
    size_t step;
    IndexList candidates;
    size_t meant; /* the step of that ID, or the one that a default binds to; or NOT_FOUND */
} Widening;

typedef struct {
    Arena *arena;
    const Graph *graph;
    StepGraph written; /* before any of this, for binding defaults */
    StepGraph links;   /* all that will order the steps, for finding cycles */
    NameList *names;   /* for each step, its new `dependsOn` */
    LIST(Widening) widenings;
} Rebuild;

/* The inc<i>_ that an addon's steps start with; empty for those of the base and its slots. */
static String group_of(const Step *step) {
    String id = string_of(step->id);
    if (!string_starts_with(id, STRING("inc")))
        return STRING("");
    size_t end = strlen("inc");
    while (ascii_is_digit(id.bytes[end]))
        end++;
    return end > strlen("inc") && id.bytes[end] == '_' ? string_slice(id, 0, end) : STRING("");
}

static IndexList others_on_node(const Rebuild *rebuild, size_t step, const char *node_name,
                                bool in_any_group) {
    const Step *steps = rebuild->links.steps;
    IndexList others = {0};
    LIST_EACH (const size_t, other, step_graph_on_node(&rebuild->links, node_name))
        if (*other != step &&
            (in_any_group || string_equal(group_of(&steps[*other]), group_of(&steps[step]))))
            LIST_PUSH(rebuild->arena, &others, *other);
    return others;
}

static void depend(Rebuild *rebuild, size_t step, size_t needed) {
    if (needed == NOT_FOUND || needed == step)
        return;
    step_graph_link(&rebuild->links, step, needed);
    LIST_PUSH(rebuild->arena, &rebuild->names[step], rebuild->links.steps[needed].id);
}

static void add_name(Rebuild *rebuild, size_t step, const char *name, bool from_default) {
    size_t meant = step_graph_find(&rebuild->links, name);
    if (step_graph_on_node(&rebuild->links, name)->count == 0) {
        depend(rebuild, step, meant);
        return;
    }
    if (from_default) {
        meant = step_graph_bind(&rebuild->written, step, name);
        step_graph_link(&rebuild->links, step, meant);
    }
    IndexList candidates = others_on_node(rebuild, step, name, false);
    if (candidates.count == 0)
        candidates = others_on_node(rebuild, step, name, true);
    if (candidates.count == 1 && (meant == NOT_FOUND || meant == candidates.items[0]))
        depend(rebuild, step, candidates.items[0]);
    else
        LIST_PUSH(rebuild->arena, &rebuild->widenings, (Widening){step, candidates, meant});
}

static void add_step(Rebuild *rebuild, size_t position) {
    const Step *step = &rebuild->links.steps[position];
    const Node *node = graph_node(rebuild->graph, step->node_name);
    step_graph_link_reads(&rebuild->links, position);
    LIST_EACH (const Dependency, dependency, &step->depends_on)
        add_name(rebuild, position, dependency->step, false);
    LIST_EACH (const Input, input, &node->inputs)
        if (input->default_value.from.step && !step_value(step, input->name))
            add_name(rebuild, position, input->default_value.from.step, true);
    LIST_EACH (const char *const, token, &node->requires) {
        LIST_EACH (const char *const, satisfier, graph_satisfiers(rebuild->graph, *token)) {
            IndexList others = others_on_node(rebuild, position, *satisfier, false);
            LIST_EACH (const size_t, other, &others)
                depend(rebuild, position, *other);
        }
    }
}

static void widen(Rebuild *rebuild, const Widening *widening) {
    bool closes_cycle = false;
    LIST_EACH (const size_t, candidate, &widening->candidates)
        closes_cycle |= step_graph_depends(&rebuild->links, *candidate, widening->step);
    if (closes_cycle && widening->meant != NOT_FOUND) {
        depend(rebuild, widening->step, widening->meant);
        return;
    }
    LIST_EACH (const size_t, candidate, &widening->candidates)
        if (!step_graph_depends(&rebuild->links, *candidate, widening->step))
            depend(rebuild, widening->step, *candidate);
}

void compose_dependencies(Composition *composition) {
    Arena *arena = composition->arena;
    Steps *steps = &composition->plan->steps;
    Rebuild rebuild = {
        .arena = arena,
        .graph = composition->graph,
        .written = step_graph_build(arena, steps),
        .links = step_graph_create(arena, steps),
        .names = ARENA_ARRAY(arena, NameList, steps->count),
    };
    for (size_t i = 0; i < steps->count; i++)
        add_step(&rebuild, i);
    /* A widening must not take the place of a link that another one may fall back on. */
    LIST_EACH (const Widening, widening, &rebuild.widenings)
        step_graph_link(&rebuild.links, widening->step, widening->meant);
    LIST_EACH (const Widening, widening, &rebuild.widenings)
        widen(&rebuild, widening);

    for (size_t i = 0; i < steps->count; i++) {
        Step *step = &steps->items[i];
        NameList *names = &rebuild.names[i];
        names_sort(names);
        step->depends_on = (Dependencies){0};
        for (size_t j = 0; j < names->count; j++)
            if (j == 0 || !text_equal(names->items[j], names->items[j - 1]))
                LIST_PUSH(arena, &step->depends_on, (Dependency){names->items[j], step->location});
    }
}
