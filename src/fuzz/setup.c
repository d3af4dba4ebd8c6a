#include "fuzz/setup.h"

#include "flow/sweep.h"
#include "ledger/resources.h"

/* The kept part of a copy drifts as cases come and go, so it is not kept for ever. */
#define REPLACEMENT_LIMIT 50
/* One listing finds the rows of many creates that broke, so they are looked for in batches. */
#define UNSURE_LIMIT 20
/* Each parked copy is data on the server, and cleanup that must wait for the end. */
#define PARKED_LIMIT 48

Setup *setup_of(Lane *lane, Target *target, bool is_copy) {
    for (size_t i = 0; i < COUNT_OF(lane->setups); i++)
        if (lane->setups[i] && lane->setups[i]->target != target)
            setups_leave(lane);
    Setup *setup = lane->setups[is_copy];
    if (setup)
        return setup;
    Arena *arena = arena_create();
    setup = ARENA_NEW(arena, Setup);
    *setup = (Setup){.target = target,
                     .lane = lane,
                     .is_copy = is_copy,
                     .steps = target->copies,
                     .arena = arena,
                     .scope = {.arena = arena_create(), .parent = &target->plan->run->scope},
                     .stuck = {.arena = arena},
                     .changed = steps_none(arena, target->topology)};
    lane->setups[is_copy] = setup;
    return setup;
}

SetupPart *setup_part(const Setup *setup, size_t step) {
    LIST_EACH (SetupPart, part, &setup->parts)
        if (part->visible && part->result->step->index == step)
            return part;
    return NULL;
}

void setup_keep(Setup *setup, const StepResult *result, bool visible) {
    PlanRun *run = setup->target->plan->run;
    if (!setup->is_copy && setup->target->settings.scope == FUZZ_SCOPE_SHARED) {
        pthread_mutex_lock(&setup->lane->lanes->lock);
        cleanup_track(&run->cleanup, run->flow, &setup->scope, result);
        pthread_mutex_unlock(&setup->lane->lanes->lock);
        return;
    }
    if (attempt_succeeded(&result->last))
        LIST_EACH (SetupPart, part, &setup->parts)
            cleanup_release(&part->cleanup, &setup->scope, result);
    if (!visible && !result->step->node->cleanup)
        return;
    Arena *arena = arena_create();
    SetupPart part = {arena, step_result_keep(arena, result), {.arena = arena}, visible};
    cleanup_track(&part.cleanup, run->flow, &setup->scope, result);
    LIST_PUSH(setup->arena, &setup->parts, part);
    if (visible)
        scope_add(&setup->scope, part.result);
}

void setup_forget_snapshot(Setup *setup) {
    setup->snapshot = NULL;
    setup->unread_refusals = false;
}

void setup_note_change(Setup *setup, Arena *scratch, size_t step) {
    const Target *target = setup->target;
    const Topology *topology = target->topology;
    if (topology->vertices[step].read_only)
        return;
    setup_forget_snapshot(setup);
    if (!target->handling->keeps_parts)
        setup->spoiled = true;
    else if (step == target->step->index)
        steps_add(topology, setup->changed, target->resources);
    else
        steps_add(topology, setup->changed, topology_resources(scratch, topology, step));
}

static bool is_due(const Setup *setup, const SetupPart *part) {
    size_t step = part->result->step->index;
    return setup->spoiled || !part->visible || !setup->steps[step] || setup->changed[step];
}

static size_t run_cleanup(const Setup *setup, CleanupStack *stack) {
    if (stack->entries.count == 0)
        return 0;
    CleanupOptions options = {.silent = setup->lane->silent,
                              .is_routine = !setup->target->plan->campaign->options->keeps_all};
    lane_begin_write(setup->lane);
    CleanupTally tally = cleanup_run(stack, setup->target->flow, setup->lane->client, &options);
    lane_end_write(setup->lane);
    return tally.failed;
}

CleanupTally setup_try_cleanup(Setup *setup, SetupPart *part) {
    const Flow *flow = setup->target->flow;
    Cleanup owed = part->cleanup.entries.items[0];
    CleanupTally tally =
        cleanup_run(&part->cleanup, flow, setup->lane->client,
                    &(CleanupOptions){.silent = setup->lane->silent, .may_fail = true});
    setup->changed[part->result->step->index] = true;
    if (tally.failed > 0) {
        LIST_PUSH(part->arena, &part->cleanup.entries, owed);
        cleanup_owe(flow, &owed, 1);
    }
    return tally;
}

/* What a step made may be there for good by the time that the copy is done with, as a line of an
 * approved order is. Once that is known, such things wait until what holds them has gone; inside
 * the plan's own resources, that is for the ledger's final sweep. */
static void clean_up_part(Setup *setup, SetupPart *part) {
    Target *target = setup->target;
    const Step *step = part->result->step;
    if (target->is_stuck[step->index]) {
        if (setup->is_copy && setup->steps == target->copies)
            cleanup_move(&setup->stuck, &part->cleanup);
        return;
    }
    if (run_cleanup(setup, &part->cleanup) > 0 && step != target->step &&
        target->topology->vertices[step->index].links.count > 0 && target_is_thrifty(target) &&
        !flow_operation(target->flow, step->node)->is_users)
        target->is_stuck[step->index] = true;
}

/* Two lanes would each remove the same things. */
static void sweep_unsure(const Setup *setup) {
    Lanes *lanes = setup->lane->lanes;
    Caller caller = flow_caller(setup->target->flow, setup->lane->client);
    if (atomic_exchange(&lanes->is_sweeping, true))
        return;
    if (ledger_count_unsure(caller.ledger) >= UNSURE_LIMIT) {
        lane_begin_write(setup->lane);
        sweep(&caller, &(SweepOptions){.only_unsure = true});
        lane_end_write(setup->lane);
    }
    lanes->is_sweeping = false;
}

static void clean_up_due(Setup *setup) {
    PlanRun *run = setup->target->plan->run;
    if (setup->target->handling->keeps_parts && !run->stop_after) {
        for (size_t i = setup->parts.count; i-- > 0;)
            if (is_due(setup, &setup->parts.items[i]))
                clean_up_part(setup, &setup->parts.items[i]);
        sweep_unsure(setup);
        return;
    }
    pthread_mutex_lock(&setup->lane->lanes->lock);
    LIST_EACH (SetupPart, part, &setup->parts)
        if (is_due(setup, part))
            cleanup_move(&run->cleanup, &part->cleanup);
    pthread_mutex_unlock(&setup->lane->lanes->lock);
}

static void forget_due(Setup *setup) {
    size_t kept = 0;
    bool lost_copy = false;
    arena_reset(setup->scope.arena);
    setup->scope = (Scope){.arena = setup->scope.arena, .parent = setup->scope.parent};
    LIST_EACH (SetupPart, part, &setup->parts) {
        if (is_due(setup, part)) {
            lost_copy |= setup->steps[part->result->step->index];
            arena_adopt(setup->lane->retired, part->arena);
            continue;
        }
        scope_add(&setup->scope, part->result);
        setup->parts.items[kept++] = *part;
    }
    setup->parts.count = kept;
    setup->replacements = kept == 0 ? 0 : setup->replacements + lost_copy;
    if (lost_copy) {
        setup_forget_snapshot(setup);
        setup->uses = 0;
    }
}

/* Where the client chooses the name, each takes a request. */
static void owe_for_unsure(const Setup *setup) {
    Lanes *lanes = setup->lane->lanes;
    const FuzzedPlan *plan = setup->target->plan;
    size_t owed = ledger_count_unsure(setup->target->flow->ledger);
    budget_owe(&plan->campaign->budget,
               (int)owed - (int)atomic_exchange(&lanes->unsure_owed, owed));
}

void setup_tidy(Setup *setup) {
    const Topology *topology = setup->target->topology;
    if (steps_any(topology, setup->changed)) {
        steps_add_dependents(topology, setup->changed);
        setup->spoiled |= setup->replacements >= REPLACEMENT_LIMIT;
    }
    bool any = false;
    LIST_EACH (const SetupPart, part, &setup->parts)
        any = any || is_due(setup, part);
    if (any) {
        clean_up_due(setup);
        forget_due(setup);
    }
    if (setup->parts.count == 0)
        run_cleanup(setup, &setup->stuck);
    memset(setup->changed, 0, topology->count * sizeof(bool));
    setup->spoiled = false;
    owe_for_unsure(setup);
}

void setup_retire(Setup *setup) {
    setup->spoiled = true;
    setup_tidy(setup);
}

void setups_leave(Lane *lane) {
    for (size_t i = 0; i < COUNT_OF(lane->setups); i++) {
        Setup *setup = lane->setups[i];
        if (!setup)
            continue;
        setup_retire(setup);
        arena_destroy(setup->scope.arena);
        arena_destroy(setup->snapshot_arena);
        arena_destroy(setup->arena);
        lane->setups[i] = NULL;
    }
}

void lane_end(Lane *lane) {
    setups_leave(lane);
    arena_destroy(lane->retired);
}

void setups_park(Lane *lane) {
    Setup *copy = lane->setups[true];
    pthread_mutex_lock(&lane->lanes->lock);
    if (copy && copy->parts.count > 0 && !copy->target->parked &&
        lane->lanes->parked < PARKED_LIMIT) {
        copy->target->parked = copy;
        lane->setups[true] = NULL;
        lane->lanes->parked++;
    }
    pthread_mutex_unlock(&lane->lanes->lock);
    setups_leave(lane);
}

bool setups_take_parked(Lane *lane, Target *target) {
    pthread_mutex_lock(&lane->lanes->lock);
    Setup *copy = lane->setups[true] = target->parked;
    target->parked = NULL;
    if (copy) {
        copy->lane = lane;
        lane->lanes->parked--;
    }
    pthread_mutex_unlock(&lane->lanes->lock);
    return copy != NULL;
}
