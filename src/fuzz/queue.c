#include "fuzz/queue.h"

#include <math.h>

#include "fuzz/fields.h"
#include "fuzz/merge.h"
#include "fuzz/selection.h"

enum { LARGEST_MERGE = 8, PROBED_DRAW_ONE_IN = 8 };

/* Of a pinned case, and of the plain request where that is at fault. */
#define CERTAIN_PROMISE 100.0

/* About how many cases share the cost of a target's first setup. */
#define CASES_A_SETUP 6

/* How much of a case's promise lies in its probes, and how much of that is left once they have run
 * for a merged request. */
#define PROBE_WORTH 1.5
#define LONE_PROBE_WORTH 0.05

#define PROBES (FAMILY_BIT(FAMILY_FOLLOW) | FAMILY_BIT(FAMILY_READBACK))

static bool has_one_field(const PlannedCase *planned) {
    return planned->field && *planned->field->name;
}

static bool may_merge(const PlannedCase *planned) {
    return planned->is_mergeable && !planned->goes_alone;
}

/* About how many requests each way of ending takes, cleanup included. */
typedef struct {
    double success, copy, probes;
} Costs;

static double cost_of_step(const Target *target, size_t step) {
    const StepResult *happy = plan_happy_result(target->plan, step);
    return budget_cost(&target->plan->campaign->budget, happy ? happy->last.duration : 0);
}

static double cost_of_steps(const Target *target, const bool *steps) {
    double cost = 0;
    for (size_t i = 0; i < target->topology->count; i++)
        cost += steps[i] ? cost_of_step(target, i) : 0;
    return cost;
}

static Costs costs_of(const Target *target) {
    double own = cost_of_step(target, target->step->index) + (target->step->node->cleanup != NULL);
    double inner = cost_of_steps(target, target->inner_copies);
    bool keeps_setup = target->read_only || target->adds_in_plan || target->reuse != REUSE_NO;
    return (Costs){.success = own + (keeps_setup ? 0 : inner),
                   .copy = own + cost_of_steps(target, target->copies),
                   .probes = own + inner + 1 + cost_of_steps(target, target->followers)};
}

double queue_opening_cost(const Target *target) {
    double twice = target->read_only ? 0 : 2 * cost_of_step(target, target->step->index);
    if (target->on_plan || target->doubts_plan)
        return twice;
    return twice + cost_of_steps(target, target->borrowing == BORROWING_NO ? target->copies
                                                                           : target->inner_copies);
}

static bool needs_no_setup(const Target *target, const PlannedCase *planned) {
    return planned->stops_early && planned->state == CASE_IS_NEW &&
           (planned->outline.auth == CASE_AUTH_OWN || target->plan->campaign->auth_enforced);
}

static double requests_for(const Target *target, const Costs *costs, const PlannedCase *planned) {
    double sharing =
        may_merge(planned)
            ? (fmin((double)target->merge_size, (double)target->mergeable_fields) + 1) / 2
            : 1;
    if (planned->state == CASE_WAS_HALF_PROBED)
        return costs->probes / LONE_PROBE_WORTH;
    if (planned->state == CASE_WAS_ACCEPTED)
        return (may_merge(planned) ? costs->probes / sharing : costs->probes * 4) / PROBE_WORTH;
    /* Requests that succeed in turn are welcome to succeed at once, so only a crash is left to
     * find. */
    if (planned->outline.sequence == SEQUENCE_AT_ONCE)
        return (double)planned->outline.times * (target->reuse == REUSE_PROVED ? 6 : 0.5) +
               costs->success;
    if (planned->outline.sequence != SEQUENCE_NONE)
        return 1 + costs->copy;
    if (planned->stops_early || planned->outline.auth != CASE_AUTH_OWN)
        return 1;
    /* Until answers say otherwise, what is allowed is accepted and what is forbidden refused. */
    const Acceptance *seen = &target->acceptance[planned->is_forbidden];
    double chance =
        ((double)seen->accepted + (planned->is_forbidden ? 0 : 3)) / (double)(seen->sent + 4);
    return (1 + chance * (costs->success - 1)) / sharing;
}

/* A case of several fields is sent without the hazard instead. */
static size_t known_hits(const Target *target, const PlannedCase *planned) {
    bool is_spared =
        !has_one_field(planned) || planned->outline.is_pinned || target->settings.only.count > 0;
    return hazards_hits(&target->hazards, &(NameList){&planned->field->name, is_spared ? 0 : 1});
}

static bool is_certain(const PlannedCase *planned) {
    return planned->outline.is_pinned ||
           (planned->outline.is_plain && planned->state == CASE_IS_NEW);
}

static double promise_of(const Target *target, const Costs *costs, const PlannedCase *planned) {
    if (planned->state == CASE_IS_DONE || planned->is_out)
        return 0;
    if (is_certain(planned))
        return CERTAIN_PROMISE;
    double requests = requests_for(target, costs, planned);
    /* Every target gets one case whatever it promises, so that one bears the whole cost. */
    if (!target->is_set_up && !needs_no_setup(target, planned))
        requests += target->opening_cost / (target->is_opened ? CASES_A_SETUP : 1);
    Prospect prospect = {.outline = planned->outline,
                         .kind = planned->kind,
                         .namesakes = *planned->namesakes,
                         .is_kind_untried = planned->kind->crashes > 0 &&
                                            !map_get_pointer(&planned->kind->tried, target),
                         .is_forbidden = planned->is_forbidden,
                         .field_refusals = planned->field->refusals,
                         .known_hits = known_hits(target, planned),
                         .requests = requests};
    return prospect.known_hits < HAZARD_HIT_LIMIT ? case_promise(&prospect) : 0;
}

static bool must_wait(const PlannedCase *planned, bool in_plan) {
    return in_plan && planned->outline.sequence != SEQUENCE_NONE;
}

PlannedCase *queue_peek(Target *target, bool in_plan, double *promise) {
    *promise = 0;
    if (!budget_is_set(&target->plan->campaign->budget)) {
        for (; target->next < target->cases.count; target->next++) {
            PlannedCase *planned = &target->cases.items[target->next];
            if (planned->state == CASE_IS_NEW && !planned->is_out && !must_wait(planned, in_plan)) {
                *promise = 1;
                return planned;
            }
        }
        return NULL;
    }
    Costs costs = costs_of(target);
    PlannedCase *best = NULL, *twice = NULL;
    LIST_EACH (PlannedCase, planned, &target->cases) {
        double own = must_wait(planned, in_plan) ? 0 : promise_of(target, &costs, planned);
        if (own > 0 && planned->outline.sequence == SEQUENCE_TWICE)
            twice = planned;
        if (own > *promise) {
            *promise = own;
            best = planned;
        }
    }
    *promise *= target_weight(target->jobs, target->dry);
    /* `sequence.twice` shows how little setup the others can do with. */
    return twice && !is_certain(best) && !needs_no_setup(target, best) ? twice : best;
}

/* What the user asked for by name gets all its probes at once, as does a case on the plan's own
 * setup, which the next may change. */
static bool goes_quickly(const Target *target, const PlannedCase *planned) {
    return target_is_thrifty(target) && planned->state == CASE_IS_NEW &&
           !planned->outline.is_pinned && target->settings.only.count == 0 &&
           target->settings.scope != FUZZ_SCOPE_SHARED &&
           planned->outline.sequence == SEQUENCE_NONE;
}

static Job job_of(Arena *arena, Target *target, PlannedCase *planned) {
    Job job = {.target = target,
               .fuzz_case = case_unpack(arena, planned->packed),
               .is_quick = goes_quickly(target, planned)};
    job.step_id = case_step_id(arena, target, &job.fuzz_case);
    if (planned->twin > 0)
        job.step_id = text_format(arena, "%s_%u", job.step_id, planned->twin);
    job.stops_early = job.is_quick && needs_no_setup(target, planned);
    LIST_PUSH(arena, &job.members, planned);
    planned->is_out = true;
    return job;
}

/* Each record needs an ID of its own. */
static void number_sending(Arena *arena, Job *job) {
    PlannedCase *planned = job->members.items[0];
    if (planned->sendings++ > 0)
        job->step_id = text_format(arena, "%s__%d", job->step_id, planned->sendings);
}

static bool remove_hazards(Arena *arena, Job *job) {
    const Target *target = job->target;
    Case *fuzz_case = &job->fuzz_case;
    if ((fuzz_case->family != FAMILY_PAIRS && fuzz_case->family != FAMILY_RANDOM) ||
        target->settings.only.count > 0 ||
        !hazards_remove(arena, &target->hazards, target->layout, fuzz_case))
        return true;
    fuzz_case->id = text_format(arena, "%s.rest", fuzz_case->id);
    fuzz_case->mode = MODE_EDGE;
    return fuzz_case->patches.count > 0;
}

static bool merge_case(Arena *arena, const Target *target, Patches *merged,
                       const PlannedCase *planned) {
    Case fuzz_case = case_unpack(arena, planned->packed);
    Patches patches = merge_patches_of(arena, target->layout, &fuzz_case);
    return merge_into(arena, merged, &patches);
}

/* Merging would tell too, but only once the case is unpacked. */
static bool has_field_of(const Job *job, const PlannedCase *other) {
    LIST_EACH (PlannedCase *const, member, &job->members)
        if ((*member)->field == other->field && has_one_field(other))
            return true;
    return false;
}

/* The cases are in order of rank, so the likeliest join first. */
static void add_members(Arena *arena, Job *job) {
    Target *target = job->target;
    const PlannedCase *first = job->members.items[0];
    size_t size = first->state == CASE_IS_NEW ? target->merge_size : LARGEST_MERGE;
    Patches patches = {0};
    merge_case(arena, target, &patches, first);
    LIST_EACH (PlannedCase, other, &target->cases) {
        if (job->members.count == size)
            break;
        /* A value that has been accepted is safe beside others; a new one near a crash is not. */
        if (other->is_out || other->state != first->state || !may_merge(other) ||
            has_field_of(job, other) ||
            (other->state == CASE_IS_NEW && known_hits(target, other) > 0) ||
            !merge_case(arena, target, &patches, other))
            continue;
        other->is_out = true;
        LIST_PUSH(arena, &job->members, other);
    }
    if (job->members.count == 1)
        return;
    job->fuzz_case = (Case){.id = text_format(arena, "merged.%zu", target->jobs),
                            .mode = MODE_EDGE,
                            .patches = patches,
                            .family = FAMILY_PAIRS};
    job->step_id = case_step_id(arena, target, &job->fuzz_case);
}

bool queue_take(Arena *arena, Target *target, PlannedCase *first, Job *job) {
    *job = job_of(arena, target, first);
    if (!remove_hazards(arena, job)) {
        first->is_out = false;
        first->state = CASE_IS_DONE;
        return false;
    }
    target->jobs++;
    if (may_merge(first) &&
        (first->state == CASE_WAS_ACCEPTED || (job->is_quick && known_hits(target, first) == 0)))
        add_members(arena, job);
    if (job->members.count == 1)
        number_sending(arena, job);
    return true;
}

Job queue_take_member(Arena *arena, const Job *merged, PlannedCase *member) {
    Job job = job_of(arena, merged->target, member);
    number_sending(arena, &job);
    return job;
}

bool queue_take_drawn(Arena *arena, Target *target, const Case *drawn, Job *job) {
    *job = (Job){.target = target,
                 .fuzz_case = *drawn,
                 .step_id = case_step_id(arena, target, drawn),
                 .is_quick = target->settings.scope != FUZZ_SCOPE_SHARED &&
                             ++target->jobs % PROBED_DRAW_ONE_IN != 0};
    return remove_hazards(arena, job) &&
           hazards_hits(&target->hazards, &(NameList){0}) < HAZARD_HIT_LIMIT;
}

/* Returns whether the cause has a hazard in the request. */
static bool note_hazard(const Trial *trial, const Cause *cause) {
    Target *target = trial->target;
    const Case *fuzz_case = trial->fuzz_case;
    bool is_costly = cause->finding == FINDING_SLOW || trial->result->last.failure == WIRE_TIMEOUT;
    bool always_crashes = cause->standing == STANDING_ANY_CASE &&
                          (is_costly || cause->finding == FINDING_SERVER_ERROR ||
                           cause->finding == FINDING_NO_RESPONSE);
    bool has_fields =
        cause->standing == STANDING_CONFIRMED ||
        (cause->standing == STANDING_UNEXAMINED && (is_costly || cause->footprint.count > 0));
    if (!(always_crashes || has_fields) ||
        !(is_costly || target_fails_on(target, cause->finding)) ||
        fuzz_case->auth != CASE_AUTH_OWN || fuzz_case->sequence.kind != SEQUENCE_NONE)
        return false;
    NameList blamed = has_fields
                          ? fields_of_case(trial->arena, target->layout, &cause->example.fuzz_case)
                          : (NameList){0};
    /* A cause that many fields share would otherwise be met in full through each. */
    size_t hits = (is_costly ? 4 : 1) + cause->count / HAZARD_HIT_LIMIT;
    hazards_note(target->plan->arena, trial->arena, &target->hazards, target->layout, fuzz_case,
                 &blamed, hits);
    return has_fields;
}

static bool has_probes(const Trial *trial) {
    const Target *target = trial->target;
    if (!(target->settings.with & PROBES) || trial->fuzz_case->auth != CASE_AUTH_OWN)
        return false;
    if (!target->read_only)
        return target->readers || steps_any(target->topology, target->followers);
    return steps_any(target->topology, target->followers) &&
           !value_equal(trial->result->last.outputs, target->happy->last.outputs);
}

static void learn_merged(const Job *job, const Trial *trial, bool is_accepted) {
    Target *target = job->target;
    if (job->is_quick && is_accepted && target->merge_size < LARGEST_MERGE)
        target->merge_size++;
    else if (job->is_quick && !is_accepted && target->merge_size > 1)
        target->merge_size--;
    LIST_EACH (PlannedCase *const, member, &job->members) {
        PlannedCase *planned = *member;
        planned->is_out = false;
        planned->was_merged |= is_accepted;
        if (is_accepted)
            planned->state = !has_probes(trial) ? CASE_IS_DONE
                             : job->is_quick    ? CASE_WAS_ACCEPTED
                                                : CASE_WAS_HALF_PROBED;
        else if (!job->has_culprit)
            planned->goes_alone = true;
    }
}

static CaseState state_after_quick(const Trial *trial, bool is_accepted, bool is_new) {
    if (trial->stops_early)
        return CASE_IS_DONE;
    if (is_accepted)
        return has_probes(trial) ? CASE_WAS_ACCEPTED : CASE_IS_DONE;
    bool is_unread =
        trial->target->readers && attempt_refused(&trial->result->last) &&
        !(trial->extras.count > 0 && trial->extras.items[trial->extras.count - 1].after_case);
    return is_unread && trial->fuzz_case->auth == CASE_AUTH_OWN &&
                   (is_new || trial->fuzz_case->rank == RANK_FIRST)
               ? CASE_WAS_HALF_PROBED
               : CASE_IS_DONE;
}

void queue_learn(const Job *job, const Trial *trial, const Cause *cause, bool is_new) {
    Target *target = job->target;
    bool is_answered = !trial->dropped && trial->result;
    bool is_accepted = is_answered && attempt_accepted(&trial->result->last) &&
                       !(cause && cause->standing == STANDING_CONFIRMED);
    target->is_opened |= is_answered && trial->requests > 0;
    target->is_set_up |= trial->requests > 0 && !trial->stops_early;
    if (trial->requests > 0)
        target->endless.fruitless = 0;
    if (is_answered && !attempt_refused(&trial->result->last))
        target->has_just_worked = trial->judgement.finding == FINDING_NONE;
    target->dry = is_new ? 0 : target->dry + 1;
    if (job->members.count > 1) {
        learn_merged(job, trial, is_accepted && !job->has_culprit);
        return;
    }
    bool has_hazard =
        cause && is_answered && target_is_thrifty(target) && note_hazard(trial, cause);
    if (job->members.count == 0)
        return;
    PlannedCase *planned = job->members.items[0];
    bool has_rest =
        has_hazard && planned->has_several_fields && planned->sendings < 3 && job->is_quick;
    /* A stranger's 404 may only mean that the plan has used the thing up. */
    bool is_in_doubt = is_answered && trial->stops_early && !target->read_only &&
                       planned->outline.auth != CASE_AUTH_OWN && trial_door(trial) == DOOR_PASSED;
    planned->stops_early &= !is_in_doubt;
    planned->was_recorded |= !trial->dropped;
    planned->is_out = planned->goes_alone = false;
    planned->state = has_rest || is_in_doubt        ? CASE_IS_NEW
                     : job->is_quick && is_answered ? state_after_quick(trial, is_accepted, is_new)
                                                    : CASE_IS_DONE;
    if (!planned->kind || !is_answered)
        return;
    if (job->is_quick && !planned->stops_early && planned->outline.auth == CASE_AUTH_OWN) {
        target->acceptance[planned->is_forbidden].sent++;
        target->acceptance[planned->is_forbidden].accepted +=
            !attempt_refused(&trial->result->last);
    }
    if (is_accepted && target->merge_size == 1)
        target->merge_size++;
    planned->field->refusals += planned->is_forbidden && attempt_refused(&trial->result->last);
    kind_note_answer(planned->kind, attempt_refused(&trial->result->last), is_new);
    map_put_pointer(trial->lane->lanes->results->arena, &planned->kind->tried, target, target);
    bool is_first_crash = has_hazard && cause->count == 1 && has_one_field(planned);
    planned->kind->crashes += is_first_crash;
    trial->lane->lanes->results->first_crashes += is_first_crash;
    planned->namesakes->crashes += is_first_crash;
    planned->namesakes->misses += !is_first_crash && planned->sendings == 1;
}
