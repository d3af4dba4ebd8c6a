#include "fuzz/scheduler.h"

#include "base/interrupt.h"
#include "fuzz/fields.h"
#include "fuzz/selection.h"
#include "fuzz/servers.h"

/* A lane stays with a target for this many requests, so that its copy pays for itself. */
#define STAY_REQUESTS 24

/* After this many draws in a row that send nothing, the random cases count as used up. */
#define FRUITLESS_LIMIT 200
#define RECENT_COUNT 2048

enum { RANK_PLAIN = -1, RANK_ENDLESS = RANK_COUNT, RANK_DONE };

static int next_rank(const Scheduler *scheduler, Target *target) {
    if (servers_lost(scheduler->lanes->results, target) ||
        tested_must_stop(&scheduler->lanes->results->tested))
        return RANK_DONE;
    if (!target->is_planned)
        return RANK_FIRST;
    for (; target->next < target->cases.count; target->next++) {
        const PlannedCase *planned = &target->cases.items[target->next];
        bool waits = scheduler->in_plan && planned->fuzz_case.sequence.kind != SEQUENCE_NONE;
        if (planned->taken || waits)
            continue;
        if (text_equal(planned->fuzz_case.id, PLAIN_CASE))
            return RANK_PLAIN;
        return budget_is_set(&scheduler->lanes->budget) ? (int)planned->fuzz_case.rank : 0;
    }
    bool draws = target->endless.space && target->endless.fruitless < FRUITLESS_LIMIT;
    return draws && !scheduler->in_plan ? RANK_ENDLESS : RANK_DONE;
}

static bool is_needier(const Scheduler *scheduler, const Target *target, const Target *other) {
    if (target->lanes != other->lanes)
        return target->lanes < other->lanes;
    return budget_is_set(&scheduler->lanes->budget) && target->requests < other->requests;
}

static Target *choose(const Scheduler *scheduler, Position *position) {
    const Budget *budget = &scheduler->lanes->budget;
    if (interrupt_count() > 0 || budget_is_spent(budget))
        return NULL;
    if (position->target && next_rank(scheduler, position->target) != RANK_DONE &&
        (!budget_is_set(budget) || position->requests < STAY_REQUESTS))
        return position->target;
    position->requests = 0;
    Target *best = NULL;
    int best_rank = RANK_DONE;
    LIST_EACH (Target *const, target, &scheduler->targets) {
        int rank = next_rank(scheduler, *target);
        if (rank < best_rank ||
            (best && rank == best_rank && is_needier(scheduler, *target, best))) {
            best = *target;
            best_rank = rank;
        }
    }
    return best;
}

static bool is_new(Arena *arena, const Scheduler *scheduler, Target *target, const Case *drawn) {
    uint64_t hash = string_hash(case_edit_key(arena, target->layout, drawn));
    pthread_mutex_lock(&scheduler->lanes->lock);
    if (!target->endless.recent)
        target->endless.recent = ARENA_ARRAY(target->plan->arena, uint32_t, RECENT_COUNT);
    uint32_t *slot = &target->endless.recent[hash % RECENT_COUNT];
    bool differs = *slot != (uint32_t)(hash >> 32);
    *slot = (uint32_t)(hash >> 32);
    pthread_mutex_unlock(&scheduler->lanes->lock);
    return differs;
}

bool scheduler_next(Arena *arena, Scheduler *scheduler, Position *position, PlannedCase *next) {
    for (;; arena_reset(arena)) {
        uint64_t draw = 0;
        pthread_mutex_lock(&scheduler->lanes->lock);
        if (position->target)
            position->target->lanes--;
        while ((position->target = choose(scheduler, position)) && !position->target->is_planned)
            selection_plan(position->target);
        Target *target = position->target;
        if (target && target->next < target->cases.count) {
            target->cases.items[target->next].taken = true;
            *next = target->cases.items[target->next];
        } else if (target) {
            draw = ++target->endless.drawn;
            target->endless.fruitless++;
        }
        if (target)
            target->lanes++;
        pthread_mutex_unlock(&scheduler->lanes->lock);
        if (draw == 0)
            return target != NULL;
        if (selection_draw(arena, target, draw, next) &&
            is_new(arena, scheduler, target, &next->fuzz_case))
            return true;
    }
}

void scheduler_charge(Scheduler *scheduler, Position *position, size_t requests) {
    position->requests += requests;
    pthread_mutex_lock(&scheduler->lanes->lock);
    position->target->requests += requests;
    if (requests > 0)
        position->target->endless.fruitless = 0;
    pthread_mutex_unlock(&scheduler->lanes->lock);
}

bool scheduler_has_more(Scheduler *scheduler, Target *target) {
    pthread_mutex_lock(&scheduler->lanes->lock);
    bool has_more = next_rank(scheduler, target) != RANK_DONE;
    pthread_mutex_unlock(&scheduler->lanes->lock);
    return has_more;
}
