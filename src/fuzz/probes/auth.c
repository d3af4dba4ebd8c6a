#include "fuzz/probes/auth.h"

#include "flow/door.h"
#include "fuzz/probes/isolation.h"
#include "ledger/resources.h"

#define PROBE_LIMIT 8
#define NAMED_LIMIT 5
#define MARK_DEPTH 6

static bool refuses_credential(const Trial *trial, const StepResult *result) {
    Door door =
        attempt_door(&result->last, flow_operation(trial->target->flow, result->step->node));
    return door == DOOR_LOGIN || door == DOOR_FORBIDDEN;
}

/* Wherever it leads, a redirect that the user does not get is no success. */
static bool is_sent_elsewhere(const Attempt *attempt, const Attempt *happy) {
    return attempt->response && attempt->response->moved_to.length > 0 && happy->response &&
           happy->response->moved_to.length == 0;
}

static bool needs_credentials(const Node *node) {
    const OpenApiOperation *operation = node_operation(node);
    return operation && operation->needs_credentials;
}

static bool probe(Trial *trial, const Step *step, const Value *inputs) {
    StepOptions options = {.as_case = true, .auth = CASE_AUTH_NONE, .inputs = inputs};
    const StepResult *result = trial_send_extra(trial, step, options, ROLE_AUTH);
    if (result && !node_is_read_only(trial->target->flow, step->node, READS_BY_EFFECT) &&
        attempt_may_have_changed_state(&result->last)) {
        setup_keep(trial->setup, result, false);
        trial->setup->spoiled = true;
    }
    return result && refuses_credential(trial, result);
}

/* A read harms nothing, and a write may go where the trial's copy takes the damage. */
static bool can_probe(const Trial *trial, const Vertex *vertex) {
    if (vertex->step->node == trial->target->step->node || vertex->refused ||
        !needs_credentials(vertex->step->node))
        return false;
    LIST_EACH (const InputLink, link, &vertex->links) {
        const Step *source = trial->target->topology->vertices[link->step].step;
        if (vertex->read_only ? !scope_find(&trial->setup->scope, source->id)
                              : !setup_part(trial->setup, link->step))
            return false;
    }
    return vertex->read_only || vertex->links.count > 0 ||
           trial->target->copies[vertex->step->index];
}

static bool is_guarded_read(const Flow *flow, const Node *node) {
    LIST_EACH (const Input, input, &node->inputs)
        if (!input->optional)
            return false;
    return node_is_read_only(flow, node, READS_BY_EFFECT) && needs_credentials(node);
}

static bool another_operation_refuses(Trial *trial) {
    const FuzzedPlan *plan = trial->target->plan;
    size_t sent = 0;
    for (size_t i = 0; i < plan->topology.count && sent < PROBE_LIMIT; i++) {
        if (!can_probe(trial, &plan->topology.vertices[i]))
            continue;
        sent++;
        if (probe(trial, plan->topology.vertices[i].step, NULL))
            return true;
    }
    LIST_EACH (Node *const, node, &plan->run->flow->instance->project->graph->nodes) {
        if (!is_guarded_read(plan->run->flow, *node) || sent++ >= 2 * (size_t)PROBE_LIMIT)
            continue;
        Step *step = ARENA_NEW(trial->arena, Step);
        *step = (Step){.id = (*node)->name, .node = *node};
        if (probe(trial, step, value_object(trial->arena)))
            return true;
    }
    return false;
}

static bool auth_is_enforced(Trial *trial) {
    FuzzedPlan *plan = trial->target->plan;
    atomic_bool *enforced = &plan->campaign->auth_enforced;
    pthread_mutex_lock(&trial->lane->lanes->lock);
    bool probed = plan->auth_probed;
    pthread_mutex_unlock(&trial->lane->lanes->lock);
    if (atomic_load(enforced) || probed)
        return atomic_load(enforced);
    if (another_operation_refuses(trial))
        atomic_store(enforced, true);
    pthread_mutex_lock(&trial->lane->lanes->lock);
    plan->auth_probed = true;
    pthread_mutex_unlock(&trial->lane->lanes->lock);
    return atomic_load(enforced);
}

static void judge_stranger(Trial *trial) {
    Target *target = trial->target;
    const OpenApiOperation *operation = trial->result->last.operation;
    /* A spec often asks for a credential everywhere, and forgets to exempt the way in. */
    bool declared =
        operation && operation->needs_credentials && !operation_is_entrance(target->operation);
    if (declared && !target->read_only && auth_is_enforced(trial)) {
        trial_raise(trial, FINDING_AUTH_BYPASS,
                    "the spec asks for a credential, and other operations refuse without one");
        return;
    }
    pthread_mutex_lock(&trial->lane->lanes->lock);
    target->is_public = true;
    target->is_unguarded |= declared || !operation;
    pthread_mutex_unlock(&trial->lane->lanes->lock);
}

static bool was_seen_public(const Trial *trial) {
    pthread_mutex_lock(&trial->lane->lanes->lock);
    bool is_public = trial->target->is_public;
    pthread_mutex_unlock(&trial->lane->lanes->lock);
    return is_public;
}

/* Where each tenant counts its IDs from 1, the second user may well have read a resource of their
 * own. */
static bool may_be_another_resource(const Trial *trial) {
    const Value *body = trial->result->last.body;
    return trial->fuzz_case->patches.count > 0 && trial->target->read_only &&
           !value_shows_fresh(body, MARK_DEPTH) &&
           (value_is_empty(body) || !value_equal(body, trial->target->happy->last.body));
}

static void judge_other_user(Trial *trial) {
    const OpenApiOperation *operation = trial->result->last.operation;
    bool is_public = was_seen_public(trial) || (operation && !operation->needs_credentials);
    if (is_public || may_be_another_resource(trial))
        return;
    const char *breach = isolation_breach(trial);
    if (breach && !trial->target->settings.has_fail)
        trial->target->settings.fail |= FINDING_BIT(FINDING_OTHER_USER);
    trial_raise(trial, FINDING_OTHER_USER,
                text_format(trial->arena, "the second user %s the first one's resource%s%s",
                            trial->target->read_only ? "read" : "changed",
                            breach ? ", though " : "; it may be shared", breach ? breach : ""));
}

static void count_try(const Trial *trial, bool is_refused) {
    AuthTries *tries = &trial->target->auth_tries[trial->fuzz_case->auth];
    pthread_mutex_lock(&trial->lane->lanes->lock);
    tries->sent += !trial->lane->silent;
    tries->refused += !trial->lane->silent && is_refused;
    pthread_mutex_unlock(&trial->lane->lanes->lock);
}

void auth_judge(Trial *trial) {
    const Attempt *attempt = &trial->result->last;
    CaseAuth whose = trial->fuzz_case->auth;
    bool is_stranger = whose == CASE_AUTH_NONE || whose == CASE_AUTH_WRONG;
    Finding *finding = &trial->judgement.finding;

    /* A missing header may be a violation, and few specs list the refusal under each operation. */
    if (*finding == FINDING_ACCEPTED_INVALID ||
        (*finding == FINDING_UNDOCUMENTED_STATUS && attempt_refused(attempt)))
        *finding = FINDING_NONE;
    bool is_refused = refuses_credential(trial, trial->result) ||
                      is_sent_elsewhere(attempt, &trial->target->happy->last);
    /* A login page is not this operation's answer, and need not fit its schema. */
    if (is_refused && attempt->status < 400 &&
        (*finding == FINDING_SCHEMA_VIOLATION || *finding == FINDING_UNDOCUMENTED_STATUS))
        *finding = FINDING_NONE;
    if (is_stranger && is_refused)
        atomic_store(&trial->target->plan->campaign->auth_enforced, true);
    count_try(trial, is_refused || attempt_refused(attempt));
    if (is_refused || !attempt_accepted(attempt))
        return;
    if (is_stranger)
        judge_stranger(trial);
    else if (whose == CASE_AUTH_OTHER)
        judge_other_user(trial);
    else if (!was_seen_public(trial))
        trial_raise(trial, FINDING_AUTH_BYPASS, "the write was accepted without its CSRF header");
}

const char *auth_summary(Arena *arena, const Targets *targets) {
    static const char *const manners[] = {
        [CASE_AUTH_OTHER] = "as the second user", [CASE_AUTH_NO_CSRF] = "without the CSRF header"};
    NameList parts = {0};
    for (size_t whose = CASE_AUTH_OTHER; whose < COUNT_OF(manners); whose++) {
        AuthTries all = {0};
        LIST_EACH (Target *const, target, targets) {
            all.sent += (*target)->auth_tries[whose].sent;
            all.refused += (*target)->auth_tries[whose].refused;
        }
        if (all.sent > 0)
            LIST_PUSH(arena, &parts,
                      text_format(arena, "%zu %s %s, %zu refused", all.sent,
                                  all.sent == 1 ? "try" : "tries", manners[whose], all.refused));
    }
    return parts.count > 0 ? names_join(arena, &parts, "; ") : NULL;
}

const char *auth_note(Arena *arena, const Targets *targets) {
    NameList nodes = {0};
    LIST_EACH (Target *const, target, targets)
        if ((*target)->is_unguarded)
            names_add_unique(arena, &nodes, (*target)->step->node->name);
    size_t total = nodes.count;
    if (total == 0)
        return NULL;
    names_sort(&nodes);
    nodes.count = total < NAMED_LIMIT ? total : NAMED_LIMIT;
    bool enforced = atomic_load(&targets->items[0]->plan->campaign->auth_enforced);
    return text_format(arena, "%zu operation%s answered without a good credential (%s%s): %s",
                       total, text_plural(total), names_join(arena, &nodes, ", "),
                       total > nodes.count ? ", ..." : "",
                       enforced ? "check that they are meant to be public"
                                : "none refused, so authentication seems to be off");
}
