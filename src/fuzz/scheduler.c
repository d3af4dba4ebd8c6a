#include "fuzz/scheduler.h"

#include <math.h>

#include "base/interrupt.h"
#include "fuzz/draws.h"
#include "fuzz/fields.h"
#include "fuzz/selection.h"
#include "fuzz/servers.h"
#include "ledger/resources.h"

/* A lane stays with a target for up to this many jobs, while they promise nearly as much, so that
 * its copy pays for itself. */
#define STAY 24
#define STAYING_PROMISE 0.75 /* of its first case's */

/* A target's first cases may be vetoed, and so come to nothing. */
#define OPENING_TRIES 4

/* After this many draws in a row that send nothing, the random cases count as used up. */
#define FRUITLESS_LIMIT 200
#define RECENT_COUNT 2048

/* Answers have dried up after so many cases with nothing new, and half as many as came before. */
enum { DRY_PLANNED = 3000, DRY_ENDLESS = 200 };

/* Below that of any planned case. */
#define ENDLESS_PROMISE 1e-9

static bool has_budget(const Scheduler *scheduler) {
    return budget_is_set(scheduler->lanes->share.budget);
}

static bool has_dried_up(const Scheduler *scheduler, const Target *target, size_t least) {
    const Results *results = scheduler->lanes->results;
    return target->plan->campaign->options->ends_when_dry &&
           results->cases - results->cases_at_news >= least + results->cases_at_news / 2;
}

/* Endless cases would fill the server with what the target, or its setup, leaves for good. */
static bool litters(const Target *target) {
    const Flow *flow = target->flow;
    for (size_t i = 0; !target->read_only && i < target->topology->count; i++) {
        const Node *node = target->topology->vertices[i].step->node;
        if ((i == target->step->index || target->copies[i]) &&
            ledger_is_littered_by(flow->ledger, flow_operation(flow, node)))
            return true;
    }
    return false;
}

/* Sets the target's `promise`, to 0 if it has nothing to send. Returns its next planned case. */
static PlannedCase *weigh(const Scheduler *scheduler, Target *target) {
    Results *results = scheduler->lanes->results;
    target->promise = 0;
    if (servers_lost(results, target) || has_dried_up(scheduler, target, DRY_PLANNED))
        return NULL;
    if (!target->is_planned) {
        selection_plan(target);
        queue_prepare(target, results);
    }
    PlannedCase *next = queue_peek(target, scheduler->in_plan, &target->promise);
    if (!next && target->endless.is_offered && target->endless.fruitless < FRUITLESS_LIMIT &&
        !scheduler->in_plan && !has_dried_up(scheduler, target, DRY_ENDLESS) && !litters(target))
        target->promise = ENDLESS_PROMISE / (double)(1 + target->dry + target->endless.drawn);
    return next;
}

void scheduler_start(Scheduler *scheduler) {
    Results *results = scheduler->lanes->results;
    results->time_at_news = clock_monotonic();
    LIST_EACH (Target *const, target, &scheduler->targets) {
        (*target)->promise = INFINITY;
        (*target)->opening_cost = queue_opening_cost(*target);
        if ((*target)->is_planned)
            queue_prepare(*target, results);
    }
}

static bool is_unopened(const Target *target) {
    return !target->is_opened && target->lanes == 0 && target->jobs < OPENING_TRIES;
}

static bool is_needier(const Scheduler *scheduler, const Target *target, const Target *other) {
    if (!has_budget(scheduler))
        return target->lanes < other->lanes;
    if (is_unopened(target) != is_unopened(other))
        return is_unopened(target);
    if (is_unopened(target))
        return target->opening_cost < other->opening_cost;
    /* A second lane on a target needs a second copy. */
    return target->promise / (double)(1 + 3 * target->lanes) >
           other->promise / (double)(1 + 3 * other->lanes);
}

/* A promise only falls while others get cases, so only the highest need be worked out again; but a
 * kind of value that has found a crash may raise any. */
static Target *find_neediest(Scheduler *scheduler) {
    if (scheduler->lanes->results->first_crashes > scheduler->first_crashes) {
        scheduler->first_crashes = scheduler->lanes->results->first_crashes;
        LIST_EACH (Target *const, target, &scheduler->targets)
            if ((*target)->promise > 0 && !is_unopened(*target))
                weigh(scheduler, *target);
    }
    for (;;) {
        Target *best = NULL;
        LIST_EACH (Target *const, target, &scheduler->targets)
            if ((*target)->promise > 0 && (!best || is_needier(scheduler, *target, best)))
                best = *target;
        if (!best)
            return NULL;
        double before = best->promise;
        weigh(scheduler, best);
        if (best->promise >= before)
            return best;
    }
}

/* Moves the position, to no target if there is nothing to do. Returns the next planned case. */
static PlannedCase *choose(Scheduler *scheduler, Position *position) {
    Target *target = position->target;
    if (target)
        target->lanes--;
    position->target = NULL;
    if (interrupt_count() > 0 || !share_has_room(&scheduler->lanes->share, 1) ||
        tested_must_stop(&scheduler->lanes->results->tested))
        return NULL;
    PlannedCase *next = target ? weigh(scheduler, target) : NULL;
    if (!target || target->promise <= position->least_promise || position->jobs_left == 0) {
        Target *left = target;
        target = find_neediest(scheduler);
        if (left && left != target && left->lanes == 0)
            draws_pause(left);
        if (!target)
            return NULL;
        next = weigh(scheduler, target);
        position->jobs_left = !has_budget(scheduler) ? SIZE_MAX : is_unopened(target) ? 1 : STAY;
        position->least_promise = next ? target->promise * STAYING_PROMISE : 0;
    }
    position->jobs_left--;
    position->target = target;
    target->lanes++;
    return next;
}

static bool is_new(Arena *arena, Target *target, const Case *drawn) {
    uint64_t hash = string_hash(case_edit_key(arena, target->layout, drawn));
    if (!target->endless.recent)
        target->endless.recent = ARENA_ARRAY(target->plan->arena, uint32_t, RECENT_COUNT);
    uint32_t *slot = &target->endless.recent[hash % RECENT_COUNT];
    bool differs = *slot != (uint32_t)(hash >> 32);
    *slot = (uint32_t)(hash >> 32);
    return differs;
}

static bool draw(Arena *arena, Results *results, Target *target, Job *job) {
    Case drawn;
    target->endless.fruitless++;
    return draws_make(arena, target, ++target->endless.drawn, &results->draws_kept, &drawn) &&
           selection_admits_drawn(arena, target, &drawn) && is_new(arena, target, &drawn) &&
           queue_take_drawn(arena, target, &drawn, job);
}

bool scheduler_next(Arena *arena, Scheduler *scheduler, Position *position, Job *job) {
    pthread_mutex_lock(&scheduler->lanes->lock);
    for (;; arena_reset(arena)) {
        PlannedCase *next = choose(scheduler, position);
        Target *target = position->target;
        if (!target || (next ? queue_take(arena, target, next, job)
                             : draw(arena, scheduler->lanes->results, target, job)))
            break;
    }
    pthread_mutex_unlock(&scheduler->lanes->lock);
    return position->target != NULL;
}

void scheduler_leave(Scheduler *scheduler, Position *position) {
    pthread_mutex_lock(&scheduler->lanes->lock);
    if (position->target) {
        position->target->lanes--;
        weigh(scheduler, position->target);
    }
    position->target = NULL;
    pthread_mutex_unlock(&scheduler->lanes->lock);
}
