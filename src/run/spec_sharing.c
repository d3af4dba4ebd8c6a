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

/* Equal for steps that send the same call on the same things; NULL if it cannot be shared. `keys`
 * has those of the earlier steps. */
static const char *key_of(const Lifecycle *lifecycle, const PlanRun *run, const Step *step,
                          const char **keys) {
    const Call *call = NULL;
    LIST_EACH (const Call *const, member, &lifecycle->chain)
        if (text_equal(call_step_id(run->arena, *member), step->id))
            call = *member;
    if (!call || !is_left_alone(&lifecycle->chain, call))
        return NULL;
    Buffer key = {.arena = run->arena};
    buffer_format(&key, "%p %s", (const void *)call->origin, step->id);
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
        if (!earlier || !step->node->operation->surely_creates)
            continue;
        StepResult *result = arena_duplicate(run->arena, earlier, sizeof *earlier);
        result->step = step;
        scope_add(&run->scope, result);
    }
    return run->scope.results.count;
}

void sharing_offer(Map *made, const Lifecycle *lifecycle, const PlanRun *run) {
    const Steps *steps = &run->flow->instance->steps;
    const char **keys = ARENA_ARRAY(run->arena, const char *, steps->count);
    LIST_EACH (const Step, step, steps) {
        const StepResult *result = scope_find(&run->scope, step->id);
        const char *key = keys[step->index] = key_of(lifecycle, run, step, keys);
        if (key && result && result->has_outputs)
            map_put_text(run->arena, made, key, result);
    }
}
