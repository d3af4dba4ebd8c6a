#include "project/plan/mutations.h"

#include "project/plan/reads.h"

/* Each isolated mutation copies a whole setup, so a short file could otherwise ask for billions. */
enum { CLONE_LIMIT = 100000 };

typedef struct {
    const Defaults *defaults;
    const Steps *steps;
    StepGraph *graph; /* built for the first isolated mutation */
    Steps expanded;
    size_t clone_count;
    Error *error;
} Mutator;

static const char *clone_id(void *clone_ids, const char *step) {
    return map_get_text(clone_ids, step);
}

static Step derive(Arena *arena, const Step *origin, StepRole role, const Mutation *mutation) {
    Step step = step_copy(arena, origin);
    step.role = role;
    step.origin_id = origin->id;
    step.location = mutation->location;
    step.is_goal = false;
    step.fuzz = NULL;
    return step;
}

static void add_derived(Mutator *expansion, Step step, size_t origin, Map *clone_ids) {
    defaults_merge(expansion->defaults, &step, origin);
    if (clone_ids) {
        step_rename_references(&step, clone_id, clone_ids);
        step.clone_ids = clone_ids;
    }
    LIST_PUSH(expansion->defaults->arena, &expansion->expanded, step);
}

/* Returns the map from the originals' IDs to their clones'. */
static Map *add_clones(Mutator *expansion, const IndexList *ancestors, const Mutation *mutation) {
    Arena *arena = expansion->defaults->arena;
    Map *clone_ids = ARENA_NEW(arena, Map);
    LIST_EACH (const size_t, ancestor, ancestors) {
        const Step *original = &expansion->steps->items[*ancestor];
        Step clone = derive(arena, original, STEP_CLONE, mutation);
        clone.id = text_format(arena, "%s__%s", original->id, mutation->name);
        map_put_text(arena, clone_ids, original->id, clone.id);
        add_derived(expansion, clone, *ancestor, clone_ids);
    }
    return clone_ids;
}

static void add_sibling(Mutator *expansion, size_t parent, const Mutation *mutation,
                        Map *clone_ids) {
    Arena *arena = expansion->defaults->arena;
    Step sibling = derive(arena, &expansion->steps->items[parent], STEP_MUTATION, mutation);
    sibling.id = text_format(arena, "%s--%s", sibling.origin_id, mutation->name);
    sibling.description = mutation->expect.description;
    sibling.expect_failure = &mutation->expect;
    sibling.raw_body = mutation->raw_body;
    sibling.assertions = (Assertions){0};
    sibling.repeat = NULL;

    /* It keeps the dependencies that the replaced values and the dropped assertions implied. */
    Reads reads = step_reads(arena, &expansion->steps->items[parent]);
    LIST_EACH (const Read, read, &reads) {
        const char *id = step_target(&sibling, read->reference.step);
        LIST_PUSH(arena, &sibling.depends_on, (Dependency){id, read->reference.location});
    }
    LIST_EACH (const StepValue, value, &mutation->set)
        step_set_value(arena, &sibling, *value);
    add_derived(expansion, sibling, parent, clone_ids);
}

static bool find_setup(Mutator *expansion, size_t parent, IndexList *ancestors) {
    Arena *arena = expansion->defaults->arena;
    const Step *step = &expansion->steps->items[parent];
    if (!expansion->graph) {
        expansion->graph = ARENA_NEW(arena, StepGraph);
        *expansion->graph = step_graph_build(arena, expansion->steps);
    }
    if (expansion->clone_count > CLONE_LIMIT)
        return false;
    *ancestors = step_graph_ancestors(expansion->graph, parent);
    expansion->clone_count += ancestors->count * step->mutations.count;
    return expansion->clone_count <= CLONE_LIMIT ||
           error_set(expansion->error, step->location,
                     "isolated mutations would copy more than the limit of %d steps", CLONE_LIMIT);
}

static void expand_step(Mutator *expansion, size_t parent) {
    Arena *arena = expansion->defaults->arena;
    const Step *step = &expansion->steps->items[parent];
    if (step->mutations.count == 0) {
        if (step->mutation_scope != MUTATION_SCOPE_UNSET)
            error_set(expansion->error, step->location, "%s has \"mutationScope\" but no mutations",
                      step_label(arena, step));
        return;
    }
    bool isolated = step->mutation_scope == MUTATION_SCOPE_ISOLATED;
    IndexList ancestors = {0};
    if (isolated && !find_setup(expansion, parent, &ancestors))
        return;
    Map names = {0};
    LIST_EACH (const Mutation, mutation, &step->mutations) {
        if (map_put_text(arena, &names, mutation->name, mutation))
            add_sibling(expansion, parent, mutation,
                        isolated ? add_clones(expansion, &ancestors, mutation) : NULL);
        else
            error_set(expansion->error, mutation->location, "%s has two mutations named %s",
                      step_label(arena, step), text_quote(arena, mutation->name));
    }
}

Steps mutations_expand(const Defaults *defaults, const Steps *steps, Error *error) {
    Mutator expansion = {.defaults = defaults, .steps = steps, .error = error};
    for (size_t i = 0; i < steps->count; i++) {
        LIST_PUSH(defaults->arena, &expansion.expanded, steps->items[i]);
        expand_step(&expansion, i);
    }
    return expansion.expanded;
}
