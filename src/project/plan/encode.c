#include "project/plan/encode.h"

#include "project/plan/fuzz_block.h"

static void add_filled(Arena *arena, Value *object, const char *key, const Value *container) {
    if (value_count(container) > 0)
        value_add(arena, object, key, container);
}

static Value *encode_assertions(Arena *arena, const Assertions *assertions) {
    Value *list = value_array(arena);
    LIST_EACH (const Assertion, assertion, assertions) {
        Value *entry = value_object(arena);
        value_add_text(arena, entry, "type", assertion_type_name(assertion->type));
        value_add(arena, entry, "expect", assertion->expect);
        value_add_text(arena, entry, "path", assertion->path.text);
        value_add(arena, entry, "value", assertion->value.written);
        if (assertion->predicate)
            value_add_string(arena, entry, "expr", predicate_text(assertion->predicate));
        value_add_flag(arena, entry, "raw", assertion->raw);
        value_push(arena, list, entry);
    }
    return list;
}

static Value *encode_retry_rules(Arena *arena, const RetryRules *rules) {
    Value *list = value_array(arena);
    LIST_EACH (const RetryRule, rule, rules)
        value_push(arena, list,
                   rule->category == CATEGORY_NONE
                       ? rule->status.written
                       : value_text(arena, error_category_name(rule->category)));
    return list;
}

/* This and the next three give NULL for NULL. */
static Value *encode_retry(Arena *arena, const Retry *retry) {
    if (!retry)
        return NULL;
    Value *object = value_object(arena);
    value_add_integer(arena, object, "max", retry->max);
    add_filled(arena, object, "on", encode_retry_rules(arena, &retry->on));
    add_filled(arena, object, "failOn", encode_retry_rules(arena, &retry->fail_on));
    return object;
}

static Value *encode_repeat(Arena *arena, const Repeat *repeat) {
    if (!repeat)
        return NULL;
    Value *object = value_copy_shallow(arena, repeat->written);
    /* Composing may have renamed the steps in it. */
    if (repeat->until)
        value_set(arena, object, STRING("until"),
                  value_string(arena, predicate_text(repeat->until)));
    return object;
}

static Value *encode_known_issue(Arena *arena, const KnownIssue *issue) {
    if (!issue)
        return NULL;
    Value *object = value_object(arena);
    value_add_string(arena, object, "until", date_format(arena, issue->until));
    value_add_text(arena, object, "reason", issue->reason);
    value_add_text(arena, object, "url", issue->url);
    return object;
}

static Value *encode_expect_failure(Arena *arena, const ExpectFailure *expect) {
    if (!expect)
        return NULL;
    Value *object = value_object(arena);
    value_add(arena, object, "status", status_patterns_to_value(arena, &expect->statuses));
    value_add_text(arena, object, "description", expect->description);
    return object;
}

static Value *encode_mutation(Arena *arena, const Mutation *mutation) {
    Value *object = value_object(arena), *set = value_object(arena);
    LIST_EACH (const StepValue, value, &mutation->set) {
        const Value *literal = value->source.literal.written;
        value_add(arena, set, value->input, literal ? literal : value_null());
    }
    value_add_text(arena, object, "name", mutation->name);
    value_add_text(arena, object, "description", mutation->expect.description);
    add_filled(arena, object, "set", set);
    value_add_string(arena, object, "rawBody", mutation->raw_body);
    value_add(arena, object, "expectStatus",
              status_patterns_to_value(arena, &mutation->expect.statuses));
    return object;
}

static Value *encode_values(Arena *arena, const Step *step, PlanForm form) {
    Value *values = value_object(arena);
    LIST_EACH (const StepValue, value, &step->values)
        value_add(arena, values, value->input,
                  value_source_encode(arena, &value->source,
                                      form == PLAN_FORM_FILE ? FORM_STEP : FORM_ARCHIVE));
    return values;
}

static void add_redirects(Arena *arena, Value *object, const Step *step) {
    if (step->redirects != REDIRECTS_UNLESS_DOCUMENTED)
        value_add(arena, object, "followRedirects",
                  value_boolean(step->redirects == REDIRECTS_FOLLOWED));
}

static Value *encode_verification(Arena *arena, const Step *step, PlanForm form) {
    Value *object = value_object(arena);
    value_add_text(arena, object, "node", step->node_name);
    value_add_text(arena, object, "purpose", step->description);
    add_filled(arena, object, "values", encode_values(arena, step, form));
    add_filled(arena, object, "assertions", encode_assertions(arena, &step->assertions));
    value_add(arena, object, "repeat", encode_repeat(arena, step->repeat));
    add_redirects(arena, object, step);
    return object;
}

Value *step_encode(Arena *arena, const Step *step, PlanForm form) {
    if (step->role == STEP_VERIFICATION)
        return encode_verification(arena, step, form);
    Value *depends_on = value_array(arena), *mutations = value_array(arena);
    Value *selections = value_object(arena), *object = value_object(arena);
    LIST_EACH (const Dependency, dependency, &step->depends_on)
        value_push(arena, depends_on, value_text(arena, dependency->step));
    LIST_EACH (const Selection, selection, &step->selections)
        value_add(arena, selections, selection->name, selection_encode(arena, selection));
    LIST_EACH (const Mutation, mutation, &step->mutations)
        value_push(arena, mutations, encode_mutation(arena, mutation));

    if (!text_equal(step->id, step->slot ? step->slot : step->node_name))
        value_add_text(arena, object, "id", step->id);
    value_add_text(arena, object, "node", step->node_name);
    value_add_text(arena, object, "slot", step->slot);
    value_add_text(arena, object, "description", step->description);
    value_add_flag(arena, object, "isGoal", step->is_goal);
    add_filled(arena, object, "dependsOn", depends_on);
    add_filled(arena, object, "selections", selections);
    add_filled(arena, object, "values", encode_values(arena, step, form));
    value_add_string(arena, object, "rawBody", step->raw_body);
    value_add(arena, object, "expectFailure", encode_expect_failure(arena, step->expect_failure));
    add_filled(arena, object, "assertions", encode_assertions(arena, &step->assertions));
    add_redirects(arena, object, step);
    value_add(arena, object, "retry", encode_retry(arena, step->retry));
    value_add(arena, object, "repeat", encode_repeat(arena, step->repeat));
    value_add(arena, object, "knownIssue", encode_known_issue(arena, step->known_issue));
    add_filled(arena, object, "mutations", mutations);
    value_add_text(arena, object, "mutationScope", mutation_scope_name(step->mutation_scope));
    if (step->fuzz)
        value_add(arena, object, form == PLAN_FORM_FILE ? "fuzz" : "fuzzSettings",
                  fuzz_block_encode(arena, step->fuzz));
    return object;
}

static Value *encode_steps(Arena *arena, const Steps *steps, PlanForm form) {
    Value *list = value_array(arena);
    LIST_EACH (const Step, step, steps)
        value_push(arena, list, step_encode(arena, step, form));
    return list;
}

static Value *encode_execution(Arena *arena, const Plan *plan, PlanForm form) {
    Value *object = value_object(arena), *cleanup = value_array(arena);
    LIST_EACH (const CleanupEntry, written, &plan->cleanup) {
        Value *entry = value_object(arena);
        value_add_text(arena, entry, "node", written->node_name);
        value_add_text(arena, entry, "runOn", run_on_name(written->run_on));
        value_push(arena, cleanup, entry);
    }
    value_add(arena, object, "steps", encode_steps(arena, &plan->steps, form));
    add_filled(arena, object, "verification", encode_steps(arena, &plan->verification, form));
    add_filled(arena, object, "cleanup", cleanup);
    return object;
}

static Value *encode_constraints(Arena *arena, const IntentConstraints *constraints,
                                 PlanForm form) {
    Value *list = value_array(arena);
    LIST_EACH (const IntentConstraint, constraint, constraints) {
        Value *entry = value_object(arena);
        value_add_text(arena, entry, "type", constraint->type);
        value_add_text(arena, entry, "name", constraint->name);
        value_add_text(arena, entry, "description", constraint->description);
        add_filled(arena, entry, form == PLAN_FORM_FILE ? "applies_to" : "appliesTo",
                   value_names(arena, &constraint->applies_to));
        value_push(arena, list, entry);
    }
    return list;
}

static Value *encode_intent(Arena *arena, const Intent *intent, PlanForm form) {
    Value *object = value_object(arena), *constraints = value_object(arena);
    add_filled(arena, constraints, "hard", encode_constraints(arena, &intent->hard, form));
    add_filled(arena, constraints, "soft", encode_constraints(arena, &intent->soft, form));
    add_filled(arena, constraints, "free", value_names(arena, &intent->free));
    value_add_text(arena, object, "description", intent->description);
    value_add_text(arena, object, "goal", intent->goal);
    add_filled(arena, object, "constraints", constraints);
    return object;
}

Value *plan_encode(Arena *arena, const Plan *plan, PlanForm form) {
    Value *object = value_object(arena), *metadata = value_object(arena);
    Value *headers = value_object(arena);
    value_add_text(arena, metadata, "created", plan->metadata.created);
    value_add_text(arena, metadata, "prompt", plan->metadata.prompt);
    value_add_text(arena, metadata, "graphVersion", plan->metadata.graph_version);
    LIST_EACH (const Header, header, &plan->headers)
        value_add_member(arena, headers, header->name, value_string(arena, header->value));
    LIST_EACH (const SecretReference, header, &plan->secret_headers)
        value_add(arena, headers, header->name, secret_encode(arena, header));

    add_filled(arena, object, "metadata", metadata);
    value_add_text(arena, object, "graph", plan->graph);
    add_filled(arena, object, "intent", encode_intent(arena, &plan->intent, form));
    if (plan->auth)
        value_add(arena, object, "auth", auth_encode(arena, plan->auth));
    add_filled(arena, object, "headers", headers);
    value_add(arena, object, "knownIssue", encode_known_issue(arena, plan->known_issue));
    value_add(arena, object, "execution", encode_execution(arena, plan, form));
    return object;
}

Value *instance_encode(Arena *arena, const PlanInstance *instance) {
    Plan plan = *instance->plan;
    plan.steps = instance->steps;
    plan.verification = instance->verification;
    return plan_encode(arena, &plan, PLAN_FORM_ARCHIVE);
}
