#include "flow/cleanup.h"

#include "data/number.h"
#include "ledger/resources.h"
#include "names/credential_names.h"

static bool is_numeric(const Input *input, const Value *value) {
    TypeKind kind = input->type->kind;
    return (kind == TYPE_INTEGER || kind == TYPE_FLOAT || kind == TYPE_MONEY) &&
           (value->kind == VALUE_NUMBER || number_is_decimal(value_as_string(value)));
}

static bool is_same(Arena *arena, const Input *input, const Value *sent, const Value *owed) {
    if (value_is_unset(sent))
        return false;
    if (is_numeric(input, sent) && is_numeric(input, owed))
        return number_compare(sent->text, owed->text) == 0;
    return value_equal(sent, owed) ||
           string_equal(value_to_text(arena, sent), value_to_text(arena, owed));
}

static bool undoes(Arena *arena, const Cleanup *entry, const Scope *scope,
                   const StepResult *result) {
    const CleanupPairing *pairing = entry->step->node->cleanup;
    const Node *node = result->step->node;
    if (node != pairing->node && !names_contain(&pairing->released_by, node->name))
        return false;
    size_t shared = 0;
    LIST_EACH (const Input, wanted, &pairing->node->inputs) {
        const Input *input = node_input(node, wanted->name);
        const Value *owed = value_get(entry->known, wanted->name);
        if (!owed && entry->may_search)
            owed = scope_latest_output(scope, wanted->name, NULL);
        if (!input || value_is_unset(owed))
            continue;
        if (!is_same(arena, input, value_get(result->inputs, input->name), owed))
            return false;
        shared++;
    }
    return shared > 0;
}

void cleanup_release(CleanupStack *stack, const Scope *scope, const StepResult *result) {
    /* A case's patch may have sent another ID than its inputs say, and been answered 2xx all the
     * same. Cleaning up twice is harmless; not at all is a leak. */
    if (!attempt_succeeded(&result->last) || !result->has_outputs || result->is_case ||
        !names_contain(&stack->releasers, result->step->node->name))
        return;
    Arena *scratch = arena_create();
    LIST_EACH (Cleanup, entry, &stack->entries)
        if (!entry->released_by && undoes(scratch, entry, scope, result))
            entry->released_by = text_copy(stack->arena, result->id);
    arena_destroy(scratch);
}

static bool depends_on(const Flow *flow, const Step *step, const Step *other, bool *seen) {
    LIST_EACH (const size_t, index, &step->dependencies) {
        if (seen[*index])
            continue;
        seen[*index] = true;
        if (*index == other->index ||
            depends_on(flow, &flow->instance->steps.items[*index], other, seen))
            return true;
    }
    return false;
}

/* Whether an output of the plan's own `producer` cannot be the ID of another resource of the kind
 * that `step` makes: `step` builds on it, or it came before any such resource existed. */
static bool is_safe_source(Arena *arena, const Flow *flow, const Step *step, const Step *producer) {
    const Steps *steps = &flow->instance->steps;
    bool is_early = producer->index < steps->count;
    for (size_t i = 0; is_early && i <= producer->index; i++)
        is_early = steps->items[i].node != step->node;
    return is_early || depends_on(flow, step, producer, ARENA_ARRAY(arena, bool, steps->count));
}

/* An output of that name for a step that is not the plan's own, or whose own outputs are lacking.
 */
static const Value *find_safely(Arena *scratch, const Flow *flow, const Scope *scope,
                                const Step *step, const char *name) {
    if (node_output(step->node, name))
        return NULL;
    for (const Scope *level = scope; level; level = level->parent) {
        for (size_t i = level->results.count; i > 0; i--) {
            const StepResult *other = level->results.items[i - 1];
            const Value *value = other->has_outputs ? value_get(other->last.outputs, name) : NULL;
            if (value && scope_find(scope, other->step->id) == other &&
                (level->parent || is_safe_source(scratch, flow, step, other->step)))
                return value;
        }
    }
    return NULL;
}

void cleanup_owe(const Flow *flow, const Cleanup *entry, int requests) {
    Budget *budget = flow->connection->budget;
    if (budget && (budget->binds_plans || !entry->may_search))
        budget_owe(budget, requests);
}

static void push_entry(CleanupStack *stack, Cleanup entry) {
    Arena *arena = stack->arena;
    const CleanupPairing *pairing = entry.step->node->cleanup;
    entry.owner = text_copy(arena, entry.owner);
    entry.known = value_copy(arena, entry.known);
    entry.when_error = text_copy(arena, entry.when_error);
    entry.released_by = text_copy(arena, entry.released_by);
    LIST_PUSH(arena, &stack->entries, entry);
    names_add_unique(arena, &stack->releasers, pairing->node->name);
    LIST_EACH (const char *const, name, &pairing->released_by)
        names_add_unique(arena, &stack->releasers, *name);
}

/* What `aat clean` would need, with no scope to search. A credential stays out of the journal. */
static const Value *inputs_to_keep(Arena *arena, const Scope *scope, const Cleanup *entry) {
    Value *inputs = value_object(arena);
    for (const CleanupPairing *link = entry->step->node->cleanup; link;
         link = link->node->cleanup) {
        LIST_EACH (const Input, input, &link->node->inputs) {
            const Value *value = value_get(entry->known, input->name);
            if (!value && entry->may_search)
                value = scope_latest_output(scope, input->name, NULL);
            if (!input->secret && !name_is_credential(string_of(input->name)))
                value_set(arena, inputs, string_of(input->name), value);
        }
    }
    return inputs;
}

static void register_pairing(CleanupStack *stack, const Flow *flow, const Scope *scope,
                             const StepResult *result) {
    Arena *scratch = arena_create();
    const Step *step = result->step;
    const Value *outputs = result->last.outputs;
    bool is_plans_own = !result->is_case && text_equal(result->id, step->id) && !scope->parent;
    Cleanup entry = {step, result->id, value_object(scratch), is_plans_own && result->has_outputs,
                     .resource = result->last.resource};
    for (const CleanupPairing *link = step->node->cleanup; link; link = link->node->cleanup) {
        LIST_EACH (const Input, input, &link->node->inputs) {
            const Value *value = value_get(outputs, input->name);
            if (!value && !entry.may_search)
                value = find_safely(scratch, flow, scope, step, input->name);
            value_set(scratch, entry.known, string_of(input->name), value);
        }
    }
    cleanup_test_when(scratch, step->node->cleanup, outputs, &entry);
    push_entry(stack, entry);
    cleanup_owe(flow, &entry, 1);
    if (!entry.when_is_false)
        ledger_set_cleanup(flow->ledger, entry.resource, step->node->cleanup->node->name,
                           inputs_to_keep(scratch, scope, &entry));
    arena_destroy(scratch);
}

void cleanup_test_when(Arena *arena, const CleanupPairing *pairing, const Value *outputs,
                       Cleanup *entry) {
    Error error = {.arena = arena};
    bool holds = true;
    bool evaluated = !pairing->when || predicate_test(pairing->when, outputs, &holds, &error);
    entry->when_is_false = evaluated && !holds;
    entry->when_error = evaluated ? NULL : error_message(arena, &error);
}

void cleanup_track(CleanupStack *stack, const Flow *flow, const Scope *scope,
                   const StepResult *result) {
    cleanup_release(stack, scope, result);
    const Attempt *attempt = &result->last;
    if (!result->step->node->cleanup || !attempt_succeeded(attempt))
        return;
    if (attempt->response->status < 300 || result->has_outputs)
        register_pairing(stack, flow, scope, result);
}

void cleanup_move(CleanupStack *to, CleanupStack *from) {
    LIST_EACH (const Cleanup, entry, &from->entries)
        push_entry(to, *entry);
    from->entries.count = 0;
}
