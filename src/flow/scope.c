#include "flow/scope.h"

void scope_add(Scope *scope, const StepResult *result) {
    const StepResult *earlier = map_get_text(&scope->by_step, result->step->id);
    size_t kept = 0;
    for (size_t i = 0; earlier && i < scope->results.count; i++)
        if (scope->results.items[i] != earlier)
            scope->results.items[kept++] = scope->results.items[i];
    if (earlier)
        scope->results.count = kept;
    LIST_PUSH(scope->arena, &scope->results, result);
    map_put_text(scope->arena, &scope->by_step, result->step->id, result);
}

const StepResult *scope_find(const Scope *scope, const char *step_id) {
    for (; scope; scope = scope->parent) {
        const StepResult *result = map_get_text(&scope->by_step, step_id);
        if (result)
            return result;
    }
    return NULL;
}

const Value *scope_latest_output(const Scope *scope, const char *name, const StepResult **from) {
    for (const Scope *level = scope; level; level = level->parent) {
        for (size_t i = level->results.count; i > 0; i--) {
            const StepResult *result = level->results.items[i - 1];
            const Value *value = result->has_outputs ? value_get(result->last.outputs, name) : NULL;
            if (!value || scope_find(scope, result->step->id) != result)
                continue;
            if (from)
                *from = result;
            return value;
        }
    }
    return NULL;
}
