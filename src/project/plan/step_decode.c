#include "project/plan/fuzz_block.h"
#include "project/plan/shapes.h"

enum { REPEAT_DEFAULT_MAX = 50, REPEAT_MAX_LIMIT = 1000 };

static bool is_written(const Value *mapping, const char *key) {
    return !value_is_unset(value_get(mapping, key));
}

static bool decode_dependencies(Decoder *decoder, const Value *value, void *target) {
    Dependencies *dependencies = target;
    if (!decode_expect_list(decoder, value))
        return false;
    bool ok = true;
    VALUE_EACH_ITEM (item, value) {
        Dependency dependency = {.location = item->location};
        if (decode_text(decoder, item, (void *)&dependency.step) && dependency.step)
            LIST_PUSH(decoder->arena, dependencies, dependency);
        else
            ok = false;
    }
    return ok;
}

static bool decode_entries(Decoder *decoder, const Value *value, Decode *decode,
                           StepValues *values) {
    if (!decode_expect_mapping(decoder, value))
        return false;
    bool ok = true;
    VALUE_EACH_MEMBER (member, value) {
        StepValue entry = {.input = string_to_text(decoder->arena, member->key),
                           .location = member_location(member)};
        ok &= decode_member(decoder, member, decode, &entry.source);
        LIST_PUSH(decoder->arena, values, entry);
    }
    return ok;
}

static bool decode_values(Decoder *decoder, const Value *value, void *target) {
    return decode_entries(decoder, value, decode_step_value, target);
}

/* Retry. */

static bool parse_retry_rule(const Value *written, RetryRule *rule) {
    rule->category = error_category_parse(value_as_string(written));
    if (rule->category != CATEGORY_NONE)
        return true;
    return status_pattern_parse(written, &rule->status) && rule->status.low == rule->status.high;
}

static bool decode_retry_rules(Decoder *decoder, const Value *value, void *target) {
    RetryRules *rules = target;
    if (!decode_expect_list(decoder, value))
        return false;
    bool ok = true;
    VALUE_EACH_ITEM (item, value) {
        RetryRule rule = {0};
        if (parse_retry_rule(item, &rule)) {
            LIST_PUSH(decoder->arena, rules, rule);
            continue;
        }
        error_set(decoder->error, item->location, "unknown retry rule %s",
                  string_quote(decoder->arena, value_to_text(decoder->arena, item)));
        ok = error_hint(decoder->error,
                        "write a status from 100 to 599, a gRPC name, or one of transient, auth, "
                        "client, server, timeout, network, adapter and response_error");
    }
    return ok;
}

static const Shape retry_shape =
    SHAPE(Retry, "a retry block", {"max", decode_count, offsetof(Retry, max)},
          {"on", decode_retry_rules, offsetof(Retry, on)},
          {"failOn", decode_retry_rules, offsetof(Retry, fail_on)});

/* Repeat. */

static bool decode_cursors(Decoder *decoder, const Value *value, void *target) {
    Repeat *repeat = target;
    if (!decode_expect_mapping(decoder, value))
        return false;
    bool ok = true;
    VALUE_EACH_MEMBER (member, value) {
        Cursor cursor = {.input = string_to_text(decoder->arena, member->key),
                         .output = "",
                         .location = member_location(member)};
        ok &= decode_member(decoder, member, decode_text, (void *)&cursor.output);
        LIST_PUSH(decoder->arena, &repeat->next, cursor);
    }
    return ok;
}

static void finish_repeat(Decoder *decoder, const Value *value, void *target) {
    Repeat *repeat = target;
    repeat->written = value;
    if (!is_written(value, "until") && repeat->next.count == 0)
        error_set(decoder->error, repeat->location, "a repeat block needs \"until\" or \"next\"");
    if (!is_written(value, "interval") && repeat->next.count == 0)
        repeat->interval = SECOND;
    if (repeat->max == 0)
        repeat->max = REPEAT_DEFAULT_MAX;
    if (repeat->max > REPEAT_MAX_LIMIT)
        error_set(decoder->error, decode_value_location(value, "max"),
                  "\"max\" must be from 1 to %d", REPEAT_MAX_LIMIT);
    if (repeat->timeout > 0 && repeat->timeout < repeat->interval)
        error_set(decoder->error, decode_value_location(value, "timeout"),
                  "\"timeout\" is shorter than the interval of %s",
                  duration_format(decoder->arena, repeat->interval));
}

static const Shape repeat_shape = SHAPE_FINISHED(
    Repeat, "a repeat block", finish_repeat,
    {"until", decode_expanded_predicate, offsetof(Repeat, until)}, {"next", decode_cursors, 0},
    {"collect", decode_names, offsetof(Repeat, collect)},
    {"interval", decode_duration, offsetof(Repeat, interval)},
    {"max", decode_count, offsetof(Repeat, max)},
    {"timeout", decode_duration, offsetof(Repeat, timeout)}, FIELD_LOCATION(Repeat, location));

/* Known issues. */

static bool decode_date(Decoder *decoder, const Value *value, void *target) {
    return date_parse(value_as_string(value), target) ||
           error_set(decoder->error, value->location,
                     "\"%s\" must be a date that exists, written YYYY-MM-DD", decoder->key);
}

const Shape known_issue_shape =
    SHAPE(KnownIssue, "a known issue",
          {"until", decode_date, offsetof(KnownIssue, until), FIELD_REQUIRED},
          {"reason", decode_text, offsetof(KnownIssue, reason), FIELD_REQUIRED},
          {"url", decode_text, offsetof(KnownIssue, url)}, FIELD_LOCATION(KnownIssue, location));

/* Mutations. */

static bool decode_set_value(Decoder *decoder, const Value *value, void *target) {
    ValueSource *source = target;
    source->location = value->location;
    return decode_literal(decoder, value, &source->literal);
}

static bool decode_set(Decoder *decoder, const Value *value, void *target) {
    return decode_entries(decoder, value, decode_set_value, target);
}

static void finish_mutation(Decoder *decoder, const Value *value, void *target) {
    Mutation *mutation = target;
    mutation->expect.location = decode_value_location(value, "expectStatus");
    if (value_is_empty(value_get(value, "set")) && value_is_empty(value_get(value, "rawBody")))
        error_set(decoder->error, mutation->location, "a mutation needs \"set\" or \"rawBody\"");
}

static const Shape mutation_shape = SHAPE_FINISHED(
    Mutation, "a mutation", finish_mutation,
    {"name", decode_text, offsetof(Mutation, name), FIELD_REQUIRED},
    {"set", decode_set, offsetof(Mutation, set)},
    {"rawBody", decode_string, offsetof(Mutation, raw_body)},
    {"expectStatus", decode_failure_statuses, offsetof(Mutation, expect.statuses), FIELD_REQUIRED},
    {"description", decode_text, offsetof(Mutation, expect.description)},
    FIELD_LOCATION(Mutation, location));

static const char *const mutation_scope_names[] = {"", "shared", "isolated", NULL};

const char *mutation_scope_name(MutationScope scope) {
    return mutation_scope_names[scope];
}

/* Steps. */

static void finish_step(Decoder *decoder, const Value *value, void *target) {
    Step *step = target;
    step->node_location = decode_value_location(value, step->slot ? "slot" : "node");
    if (value_is_empty(value_get(value, "node")) && value_is_empty(value_get(value, "slot")))
        error_set(decoder->error, step->location, "a step needs the key \"node\"");
    if (step->node_name && step->slot)
        error_set(decoder->error, step->node_location,
                  "a step has either \"node\" or \"slot\", not both");
    if (!step->id || !*step->id)
        step->id = step->slot ? step->slot : step->node_name;
}

static bool decode_redirects(Decoder *decoder, const Value *value, void *target) {
    bool follows = false;
    bool good = decode_boolean(decoder, value, &follows);
    *(Redirects *)target = follows ? REDIRECTS_FOLLOWED : REDIRECTS_NOT_FOLLOWED;
    return good;
}

const Shape step_shape = SHAPE_FINISHED(
    Step, "a step", finish_step, {"node", decode_text, offsetof(Step, node_name)},
    {"id", decode_text, offsetof(Step, id)}, {"slot", decode_text, offsetof(Step, slot)},
    {"description", decode_text, offsetof(Step, description)},
    {"isGoal", decode_boolean, offsetof(Step, is_goal)},
    {"dependsOn", decode_dependencies, offsetof(Step, depends_on)},
    {"values", decode_values, offsetof(Step, values)},
    {"selections", decode_named_selections, offsetof(Step, selections)},
    {"assertions", decode_assertions, offsetof(Step, assertions)},
    {"expectFailure", decode_expect_failure, offsetof(Step, expect_failure)},
    {"rawBody", decode_string, offsetof(Step, raw_body)},
    {"mutations", decode_list, offsetof(Step, mutations), .detail = &mutation_shape},
    {"mutationScope", decode_choice, offsetof(Step, mutation_scope),
     .detail = mutation_scope_names},
    {"followRedirects", decode_redirects, offsetof(Step, redirects)},
    {"retry", decode_pointer, offsetof(Step, retry), .detail = &retry_shape},
    {"repeat", decode_pointer, offsetof(Step, repeat), .detail = &repeat_shape},
    {"knownIssue", decode_pointer, offsetof(Step, known_issue), .detail = &known_issue_shape},
    {"fuzz", decode_fuzz_block, offsetof(Step, fuzz)}, FIELD_LOCATION(Step, location));

static void finish_verification(Decoder *decoder, const Value *value, void *target) {
    Step *step = target;
    step->role = STEP_VERIFICATION;
    step->node_location = decode_value_location(value, "node");
    if (step->node_name)
        step->id = text_format(decoder->arena, "verify_%s", step->node_name);
}

const Shape verification_shape =
    SHAPE_FINISHED(Step, "a verification step", finish_verification,
                   {"node", decode_text, offsetof(Step, node_name), FIELD_REQUIRED},
                   {"purpose", decode_text, offsetof(Step, description)},
                   {"values", decode_values, offsetof(Step, values)},
                   {"assertions", decode_assertions, offsetof(Step, assertions)},
                   {"followRedirects", decode_redirects, offsetof(Step, redirects)},
                   {"repeat", decode_pointer, offsetof(Step, repeat), .detail = &repeat_shape},
                   FIELD_LOCATION(Step, location));
