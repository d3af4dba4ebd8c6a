#include "run/spec_sharing.h"

#include "infer/project/blueprint.h"

static bool only_adds(const Call *call) {
    return call->operation->effect == EFFECT_READ || call->operation->surely_creates;
}

static bool is_left_alone(const Chain *chain, const Call *call) {
    LIST_EACH (const Call *const, other, chain) {
        const Fill *subject = call_subject(*other);
        if (!only_adds(*other) &&
            (!subject || (subject->source && chain_find(chain, subject->source) == call)))
            return false;
    }
    return only_adds(call);
}

static const Call *call_of(const Calls *calls, const Step *step) {
    LIST_EACH (const Call *const, call, calls)
        if (call_has_step_id(*call, step->id))
            return *call;
    return NULL;
}

/* Equal for steps that send the same call, on whatever things. */
static const char *call_key(Arena *arena, const Call *call, const Step *step) {
    return text_format(arena, "%p %s", (const void *)call->origin, step->id);
}

static void adopt(PlanRun *run, const Step *step, const StepResult *earlier) {
    StepResult *result = arena_duplicate(run->arena, earlier, sizeof *earlier);
    result->step = step;
    scope_add(&run->scope, result);
}

/* Equal for steps that send the same call on the same things; NULL if it cannot be shared. `keys`
 * has those of the earlier steps. */
static const char *key_of(const Lifecycle *lifecycle, const PlanRun *run, const Step *step,
                          const char **keys) {
    const Call *call = call_of(&lifecycle->chain, step);
    if (!call || !is_left_alone(&lifecycle->chain, call))
        return NULL;
    Buffer key = {.arena = run->arena};
    buffer_format(&key, "%s on", call_key(run->arena, call, step));
    LIST_EACH (const size_t, need, &step->dependencies) {
        const StepResult *result =
            scope_find(&run->scope, run->flow->instance->steps.items[*need].id);
        if (!keys[*need] || !result)
            return NULL;
        buffer_format(&key, " %p", (const void *)result->last.request);
    }
    return buffer_text(&key);
}

size_t sharing_borrow(const Map *made, const Lifecycle *lifecycle, PlanRun *run) {
    const Steps *steps = &run->flow->instance->steps;
    const char **keys = ARENA_ARRAY(run->arena, const char *, steps->count);
    LIST_EACH (const Step, step, steps) {
        const char *key = keys[step->index] = key_of(lifecycle, run, step, keys);
        const StepResult *earlier = key ? map_get_text(made, key) : NULL;
        /* A read may be there to see what this flow has done. */
        if (earlier && step->node->operation->surely_creates)
            adopt(run, step, earlier);
    }
    return run->scope.results.count;
}

NameList sharing_assume(const Map *made, const Lifecycle *lifecycle, PlanRun *run) {
    const Steps *steps = &run->flow->instance->steps;
    bool *is_needed = ARENA_ARRAY(run->arena, bool, steps->count), is_past_targets = true;
    NameList assumed = {0};
    for (size_t i = steps->count; i-- > 0;) {
        const Step *step = &steps->items[i];
        const Call *call = call_of(&lifecycle->chain, step);
        bool is_target = call_of(&lifecycle->targets, step) != NULL;
        const StepResult *earlier = map_get_text(made, call_key(run->arena, call, step));
        is_past_targets &= !is_target;
        /* A write before a target is part of the state that its copies get. */
        if (earlier && !is_target && !is_needed[i] && !scope_find(&run->scope, step->id) &&
            (is_past_targets || call->operation->effect == EFFECT_READ)) {
            adopt(run, step, earlier);
            LIST_PUSH(run->arena, &assumed, step->id);
            continue;
        }
        LIST_EACH (const size_t, need, &step->dependencies)
            is_needed[*need] = true;
    }
    return assumed;
}

void sharing_offer(Map *made, const Lifecycle *lifecycle, const PlanRun *run,
                   const NameList *assumed) {
    const Steps *steps = &run->flow->instance->steps;
    const char **keys = ARENA_ARRAY(run->arena, const char *, steps->count);
    LIST_EACH (const Step, step, steps) {
        const StepResult *result = scope_find(&run->scope, step->id);
        if (!result || !result->has_outputs || names_contain(assumed, step->id))
            continue;
        const Call *call = call_of(&lifecycle->chain, step);
        map_put_text(run->arena, made, call_key(run->arena, call, step), result);
        if ((keys[step->index] = key_of(lifecycle, run, step, keys)))
            map_put_text(run->arena, made, keys[step->index], result);
    }
}

void sharing_resume(PlanRun *run, PlanRun *first_try, const NameList *assumed) {
    LIST_EACH (const Step, step, &run->flow->instance->steps) {
        const StepResult *earlier = scope_find(&first_try->scope, step->id);
        if (earlier && !names_contain(assumed, step->id))
            adopt(run, step, earlier);
    }
    cleanup_move(&run->cleanup, &first_try->cleanup);
}
