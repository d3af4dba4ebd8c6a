#include "project/plan/reads.h"

typedef struct {
    Arena *arena;
    Reads *reads;
    const StepValue *value;
} Collector;

static void add_reference(const Collector *collector, ReadKind kind, StepReference reference) {
    if (reference.step)
        LIST_PUSH(collector->arena, collector->reads, (Read){kind, reference, collector->value});
}

static void add_expressions(const Collector *collector, const References *references) {
    LIST_EACH (const Reference, reference, references)
        if (reference->kind == REFERENCE_OUTPUT)
            add_reference(collector, READ_EXPRESSION,
                          (StepReference){reference->step, reference->name, reference->location});
}

static void add_literal(const Collector *collector, const Literal *literal) {
    if (literal->expression)
        add_expressions(collector, expression_references(literal->expression));
}

static void add_predicate(const Collector *collector, const Predicate *predicate) {
    if (predicate)
        add_expressions(collector, predicate_references(predicate));
}

void reads_add_value(Arena *arena, const StepValue *value, Reads *reads) {
    const Collector collector = {arena, reads, value};
    const ValueSource *source = &value->source;
    add_reference(&collector, READ_OUTPUT, source->from);
    add_reference(&collector, READ_INPUT, source->from_input);
    if (!source->raw)
        add_literal(&collector, &source->literal);
    LIST_EACH (const Literal, candidate, &source->pool)
        add_literal(&collector, candidate);
    if (source->select)
        add_predicate(&collector, source->select->filter);
}

Reads step_reads(Arena *arena, const Step *step) {
    Reads reads = {0};
    const Collector collector = {arena, &reads, NULL};
    LIST_EACH (const StepValue, value, &step->values)
        reads_add_value(arena, value, &reads);
    LIST_EACH (const Selection, selection, &step->selections) {
        add_reference(&collector, READ_OUTPUT, selection->from);
        add_predicate(&collector, selection->filter);
    }
    LIST_EACH (const Assertion, assertion, &step->assertions) {
        add_literal(&collector, &assertion->value);
        add_predicate(&collector, assertion->predicate);
    }
    if (step->repeat)
        add_predicate(&collector, step->repeat->until);
    return reads;
}

static void rename_step(const char **step, StepRenamer *rename, void *state) {
    const char *renamed = *step ? rename(state, *step) : NULL;
    if (renamed)
        *step = renamed;
}

void step_rename_references(Step *step, StepRenamer *rename, void *state) {
    LIST_EACH (Dependency, dependency, &step->depends_on)
        rename_step(&dependency->step, rename, state);
    LIST_EACH (StepValue, value, &step->values) {
        rename_step(&value->source.from.step, rename, state);
        rename_step(&value->source.from_input.step, rename, state);
    }
    LIST_EACH (Selection, selection, &step->selections)
        rename_step(&selection->from.step, rename, state);
}

typedef struct {
    Arena *arena;
    StepRenamer *rename;
    void *state;
    Error *error;
} Renaming;

static Literal renamed_literal(const Renaming *renaming, Literal literal) {
    if (!literal.expression)
        return literal;
    const Value *written =
        expression_rename(renaming->arena, literal.written, renaming->rename, renaming->state);
    Literal renamed = {0};
    return literal_compile(renaming->arena, written, &renamed, renaming->error) ? renamed : literal;
}

static const Predicate *renamed_predicate(const Renaming *renaming, const Predicate *predicate) {
    if (!predicate || predicate_references(predicate)->count == 0)
        return predicate;
    String text = expression_rename_in_text(renaming->arena, predicate_text(predicate),
                                            renaming->rename, renaming->state);
    const Predicate *renamed =
        predicate_compile(renaming->arena, text, PREDICATE_EXPANDED,
                          predicate_references(predicate)->items[0].location, renaming->error);
    return renamed ? renamed : predicate;
}

void source_rename_expressions(Arena *arena, ValueSource *source, StepRenamer *rename, void *state,
                               Error *error) {
    const Renaming renaming = {arena, rename, state, error};
    if (!source->raw)
        source->literal = renamed_literal(&renaming, source->literal);
    Literals pool = {0};
    LIST_EACH (const Literal, candidate, &source->pool)
        LIST_PUSH(arena, &pool, renamed_literal(&renaming, *candidate));
    source->pool = pool;
    if (source->select) {
        Selection *select = arena_duplicate(arena, source->select, sizeof *select);
        select->filter = renamed_predicate(&renaming, select->filter);
        source->select = select;
    }
}

void step_rename_expressions(Arena *arena, Step *step, StepRenamer *rename, void *state,
                             Error *error) {
    const Renaming renaming = {arena, rename, state, error};
    LIST_EACH (StepValue, value, &step->values)
        source_rename_expressions(arena, &value->source, rename, state, error);
    LIST_EACH (Mutation, mutation, &step->mutations)
        LIST_EACH (StepValue, value, &mutation->set)
            source_rename_expressions(arena, &value->source, rename, state, error);
    LIST_EACH (Selection, selection, &step->selections)
        selection->filter = renamed_predicate(&renaming, selection->filter);
    LIST_EACH (Assertion, assertion, &step->assertions) {
        assertion->value = renamed_literal(&renaming, assertion->value);
        assertion->predicate = renamed_predicate(&renaming, assertion->predicate);
    }
    if (step->repeat) {
        Repeat *repeat = arena_duplicate(arena, step->repeat, sizeof *repeat);
        repeat->until = renamed_predicate(&renaming, repeat->until);
        step->repeat = repeat;
    }
}
