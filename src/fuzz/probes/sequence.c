#include "fuzz/probes/sequence.h"

#include "fuzz/probes/follow.h"

static size_t named_step(const Trial *trial) {
    return instance_step(trial->target->flow->instance, trial->fuzz_case->sequence.step)->index;
}

/* The steps after the omitted one may fail for its lack, and the target is sent all the same. */
static bool build_without(Trial *trial, size_t omitted) {
    const Target *target = trial->target;
    const Topology *topology = target->topology;
    StepSet earlier = steps_none(trial->arena, topology), lost = steps_none(trial->arena, topology);
    memcpy(earlier, target->copies, omitted * sizeof(bool));
    setup_retire(trial->setup);
    if (!trial_build(trial, earlier))
        return false;
    trial->setup->spoiled = lost[omitted] = true;
    for (size_t i = omitted + 1; i <= target->step->index; i++) {
        LIST_EACH (const InputLink, link, &topology->vertices[i].links)
            lost[i] |= lost[link->step];
        if (!target->copies[i] || lost[i])
            continue;
        StepOptions options = {.no_assertions = true, .no_retries = true};
        const StepResult *copy =
            trial_send_extra(trial, topology->vertices[i].step, options, ROLE_SETUP);
        lost[i] = !copy || !copy->has_outputs;
        if (copy)
            setup_keep(trial->setup, copy, true);
    }
    trial->dropped = lost[target->step->index];
    return !trial->dropped;
}

bool sequence_build(Trial *trial) {
    if (trial->fuzz_case->sequence.kind == SEQUENCE_WITHOUT)
        return build_without(trial, named_step(trial));
    return trial_build(trial, trial->setup->steps);
}

/* Sends the request ahead of the case itself. NULL if it may not be sent. */
static const StepResult *send_first(Trial *trial, StepOptions options) {
    const Step *step = trial->target->step;
    const StepResult *first = trial_send_extra(trial, step, options, ROLE_SEQUENCE);
    if (first) {
        trial->target->has_just_worked = attempt_accepted(&first->last);
        setup_keep(trial->setup, first, true);
        setup_note_change(trial->setup, trial->arena, step->index);
    }
    return first;
}

/* It also shows what the target's other cases can do without: see Borrowing and Reuse. */
static void send_twice(Trial *trial) {
    Target *target = trial->target;
    StepOptions options = trial_case_options(trial);
    const StepResult *first = trial->first ? trial->first : send_first(trial, options);
    target->has_just_worked |= trial->first != NULL;
    if (first && trial->setup->steps != target->copies) {
        target->borrowing = attempt_accepted(&first->last) ? BORROWING_PROVED : BORROWING_NO;
        if (target->borrowing == BORROWING_NO) {
            trial->setup->steps = target->copies;
            first = trial_rebuild(trial) ? send_first(trial, options) : NULL;
        }
    }
    trial->dropped = !first;
    if (!first)
        return;
    options.inputs = first->inputs;
    Effect effect = target->operation->effect;
    if (!trial_send_case(trial, options) || !target_is_thrifty(target) || trial->lane->silent ||
        effect == EFFECT_DELETE || !attempt_accepted(&first->last))
        return;
    if (target->adds_in_plan && target->borrowing == BORROWING_HOPED)
        target->borrowing = BORROWING_PROVED;
    /* A create may have been refused only for using the same name again. */
    target->reuse = attempt_accepted(&trial->result->last) ? REUSE_PROVED
                    : effect == EFFECT_CREATE && attempt_refused(&trial->result->last) ? REUSE_HOPED
                                                                                       : REUSE_NO;
}

static int gravity(const Attempt *attempt) {
    bool failed =
        attempt->response ? attempt->status >= 500 : attempt_may_have_changed_state(attempt);
    return failed ? 2 : attempt_accepted(attempt);
}

/* Makes the gravest answer the case's own. Returns how many were successes. */
static size_t judge_volley(Trial *trial, StepResult **results, size_t count) {
    size_t chosen = 0, successes = 0;
    for (size_t i = 0; i < count; i++) {
        successes += attempt_accepted(&results[i]->last);
        if (gravity(&results[i]->last) > gravity(&results[chosen]->last))
            chosen = i;
    }
    for (size_t i = 0; i < count; i++) {
        if (i != chosen)
            trial_add_extra(trial, results[i], ROLE_SEQUENCE);
        setup_keep(trial->setup, results[i], false);
    }
    setup_note_change(trial->setup, trial->arena, trial->target->step->index);
    trial_judge(trial, results[chosen]);
    return successes;
}

/* How many of `limit` equal requests succeed in turn on a new copy; `limit` if that stays unknown.
 */
static size_t successes_in_turn(Trial *trial, size_t limit) {
    StepOptions options = trial_case_options(trial);
    if (!trial_rebuild(trial))
        return limit;
    for (size_t count = 0; count < limit; count++) {
        const StepResult *result = send_first(trial, options);
        if (!result || !attempt_accepted(&result->last))
            return result && count > 0 && attempt_refused(&result->last) ? count : limit;
        options.inputs = result->inputs;
    }
    return limit;
}

static void send_at_once(Trial *trial) {
    size_t count = trial->fuzz_case->sequence.times;
    trial->dropped = !trial_has_room(trial, count * (trial->target->step->node->cleanup ? 2 : 1));
    if (trial->dropped)
        return;
    size_t together = judge_volley(trial, trial_send_at_once(trial, count), count);
    /* A delete that finds its resource gone may answer either way. */
    if (together < 2 || trial->dropped || trial->target->operation->effect == EFFECT_DELETE)
        return;
    size_t in_turn = successes_in_turn(trial, together);
    if (in_turn < together)
        trial_raise(trial, FINDING_RACE,
                    text_format(trial->arena,
                                "%zu of %zu requests succeeded at once, but only %zu in turn",
                                together, count, in_turn));
}

/* Whether the target names what `maker` made, and so cannot rightly succeed without it. */
static bool addresses(const Target *target, size_t maker) {
    const Topology *topology = target->topology;
    LIST_EACH (const InputLink, link, &topology->vertices[target->step->index].links) {
        InputUse use = layout_input_use(target->layout, link->input);
        if (topology_maker(topology, link) == maker && (use.in_path || !target->read_only))
            return true;
    }
    return false;
}

/* A plan that itself calls the node on what it has deleted expects that to work. */
static bool plan_does_the_same(const Target *target, size_t maker, const Node *deleter) {
    const Topology *topology = target->topology;
    bool is_deleted = false;
    for (size_t i = maker + 1; i < topology->count; i++) {
        const Vertex *vertex = &topology->vertices[i];
        const StepResult *happy = plan_happy_result(target->plan, i);
        if (!happy || !happy->has_outputs)
            continue;
        LIST_EACH (const InputLink, link, &vertex->links) {
            if (topology_maker(topology, link) != maker)
                continue;
            if (is_deleted && vertex->step->node == target->step->node)
                return true;
            is_deleted |= vertex->step->node == deleter;
        }
    }
    return false;
}

static void judge_afterlife(Trial *trial, size_t maker, const Node *deleter) {
    const Target *target = trial->target;
    const Node *node = target->step->node;
    bool recreates =
        operation_has_method(target->operation, "PUT") && trial->result->last.status == 201;
    if (attempt_accepted(&trial->result->last) && !recreates && node != deleter &&
        target->operation->effect != EFFECT_DELETE && addresses(target, maker) &&
        !plan_does_the_same(target, maker, deleter))
        trial_raise(trial, FINDING_ALIVE_AFTER_DELETE,
                    text_format(trial->arena, "it succeeded after %s had deleted what %s made",
                                deleter->name, target->topology->vertices[maker].step->id));
}

/* The step that made what this one removes; or NOT_FOUND. */
static size_t deleted_by(const Target *target, const Vertex *vertex) {
    const Operation *operation = flow_operation(target->flow, vertex->step->node);
    LIST_EACH (const InputLink, link, &vertex->links)
        if (operation_removes_subject(operation) &&
            text_equal(link->input, operation->subject->input))
            return topology_maker(target->topology, link);
    return NOT_FOUND;
}

static void send_after(Trial *trial, size_t later) {
    const Topology *topology = trial->target->topology;
    const StepResult *first = send_first(trial, (StepOptions){.no_assertions = true});
    StepSet steps = steps_none(trial->arena, topology);
    steps[later] = true;
    size_t maker = deleted_by(trial->target, &topology->vertices[later]);
    if (maker != NOT_FOUND)
        lane_hold_writes(trial->lane);
    if (first && first->has_outputs)
        follow_send(trial, steps, ROLE_SEQUENCE);
    const SetupPart *reached = setup_part(trial->setup, later);
    trial->dropped = !reached || !reached->result->has_outputs;
    if (trial->dropped || !trial_send_case(trial, trial_case_options(trial)))
        return;
    if (maker != NOT_FOUND)
        judge_afterlife(trial, maker, topology->vertices[later].step->node);
}

/* To refuse a parent that still has children is right, but to crash over them is a finding. The
 * cleanup's request then stands for the case. */
static void judge_failed_cleanup(Trial *trial, const Node *deleter, const Value *inputs) {
    Step *step = ARENA_NEW(trial->arena, Step);
    *step = (Step){.id = deleter->name, .node = deleter};
    const StepResult *result = trial_send(
        trial, step, (StepOptions){.id = trial->step_id, .as_case = true, .inputs = inputs});
    if (!result || error_category_of_status(result->last.status) != CATEGORY_SERVER)
        return;
    trial->dropped = false;
    trial_judge(trial, result);
    trial->note =
        text_format(trial->arena, "it breaks on the setup of %s", trial->target->step->id);
}

static void send_after_cleanup(Trial *trial, size_t maker) {
    SetupPart *part = setup_part(trial->setup, maker);
    trial->dropped = !part || part->cleanup.entries.count == 0 || !trial_has_room(trial, 1);
    if (trial->dropped)
        return;
    lane_hold_writes(trial->lane);
    Cleanup owed = part->cleanup.entries.items[0];
    CleanupTally tally = setup_try_cleanup(trial->setup, part);
    trial->dropped = tally.ran == 0 || tally.failed > 0;
    const Node *deleter = owed.step->node->cleanup->node;
    if (tally.failed > 0) {
        judge_failed_cleanup(trial, deleter, owed.known);
        return;
    }
    if (!trial->dropped && trial_send_case(trial, trial_case_options(trial)) &&
        operation_has_method(flow_operation(trial->target->flow, deleter), "DELETE"))
        judge_afterlife(trial, maker, deleter);
}

void sequence_send(Trial *trial) {
    switch (trial->fuzz_case->sequence.kind) {
    case SEQUENCE_TWICE:
        send_twice(trial);
        break;
    case SEQUENCE_AT_ONCE:
        send_at_once(trial);
        break;
    case SEQUENCE_AFTER:
        send_after(trial, named_step(trial));
        break;
    case SEQUENCE_AFTER_CLEANUP:
        send_after_cleanup(trial, named_step(trial));
        break;
    case SEQUENCE_WITHOUT:
    case SEQUENCE_NONE:
        trial_send_case(trial, trial_case_options(trial));
        break;
    }
    lane_release_writes(trial->lane);
}
