#include "flow/repeat.h"

#include "data/json.h"
#include "data/number.h"
#include "flow/result_record.h"
#include "flow/retry.h"
#include "flow/send.h"

typedef struct {
    const StepContext *context;
    const Repeat *repeat;
    Arena *arena;
    Duration start;
    const Value *inputs; /* of the next request */
    Value *collected;
    Map cursors_sent;
    bool until_met;
    const char *failure;
} Repeater;

static void collect(Repeater *repeater, const Value *outputs) {
    Arena *arena = repeater->arena;
    LIST_EACH (const char *const, name, &repeater->repeat->collect) {
        const Value *value = value_get(outputs, *name);
        Value *total = (Value *)value_get(repeater->collected, *name);
        if (value_is_unset(value))
            continue;
        if (value_is(total, VALUE_NUMBER) && value->kind == VALUE_NUMBER) {
            total->text = number_add(arena, total->text, value->text);
        } else if (value_is(total, VALUE_ARRAY) && value->kind == VALUE_ARRAY) {
            VALUE_EACH_ITEM (item, value)
                value_push(arena, total, item);
        } else {
            value_set(arena, repeater->collected, string_of(*name),
                      value_copy_shallow(arena, value));
        }
    }
}

/* Remembers the cursors of `inputs`. False if they have been sent before. */
static bool note_cursors(Repeater *repeater, const Value *inputs) {
    Buffer key = {.arena = repeater->arena};
    LIST_EACH (const Cursor, cursor, &repeater->repeat->next)
        json_write_string(&key, value_to_text(repeater->arena, value_get(inputs, cursor->input)),
                          0);
    return map_put(repeater->arena, &repeater->cursors_sent, buffer_string(&key), NULL);
}

/* The first request's inputs with the new cursors; NULL if they are all empty. */
static const Value *next_page(const Repeater *repeater, const Value *outputs) {
    Arena *arena = repeater->arena;
    Value *inputs = value_copy_shallow(arena, repeater->context->result->inputs);
    bool has_cursor = false;
    LIST_EACH (const Cursor, cursor, &repeater->repeat->next) {
        const Value *value = value_get(outputs, cursor->output);
        const Input *input = node_input(repeater->context->step->node, cursor->input);
        value = value_is_empty(value) ? NULL : type_coerce(arena, input->type, value);
        value_set(arena, inputs, string_of(cursor->input), value);
        has_cursor |= value != NULL;
    }
    return has_cursor ? inputs : NULL;
}

static bool test_until(Repeater *repeater, const Value *outputs) {
    Error error = {.arena = repeater->arena};
    const Predicate *until = predicate_expand(repeater->arena, repeater->repeat->until,
                                              &repeater->context->expressions, &error);
    if (until && predicate_test(until, outputs, &repeater->until_met, &error))
        return true;
    repeater->until_met = false;
    repeater->failure = text_format(repeater->arena, "until cannot be evaluated: %s",
                                    error_message(repeater->arena, &error));
    return false;
}

static const char *give_up(Repeater *repeater, const char *stop, const char *when) {
    const Predicate *until = repeater->repeat->until;
    const char *goal = until ? string_quote(repeater->arena, predicate_text(until)) : NULL;
    repeater->failure = goal ? text_format(repeater->arena, "%s is still false %s", goal, when)
                             : text_format(repeater->arena, "there are more pages %s", when);
    return stop;
}

/* Why to stop after this response, or NULL once it is time for the next request. */
static const char *after_response(Repeater *repeater, Attempt *attempt, size_t count) {
    Arena *arena = repeater->arena;
    const Repeat *repeat = repeater->repeat;
    if (attempt->error || !attempt_succeeded(attempt))
        return "error";
    collect(repeater, attempt->outputs);
    if (repeat->until && !test_until(repeater, attempt->outputs))
        return "error";
    if (repeater->until_met)
        return "until";
    if (repeat->next.count > 0) {
        repeater->inputs = next_page(repeater, attempt->outputs);
        if (!repeater->inputs)
            return "exhausted";
        if (!note_cursors(repeater, repeater->inputs)) {
            repeater->failure = "the next cursor has already been sent, so paging would loop";
            return "loop";
        }
    }
    if (count >= (size_t)repeat->max)
        return give_up(repeater, "max",
                       text_format(arena, "after %zu request%s", count, text_plural(count)));
    Duration wait = retry_hint(arena, attempt->response, clock_now());
    wait = wait < LONGEST_RETRY_HINT ? wait : LONGEST_RETRY_HINT;
    wait = wait > repeat->interval ? wait : repeat->interval;
    if (repeat->timeout > 0 && clock_monotonic() - repeater->start + wait > repeat->timeout)
        return give_up(
            repeater, "timeout",
            text_format(arena, "at the timeout of %s", duration_format(arena, repeat->timeout)));
    return attempt_pause(repeater->context, attempt, wait) ? NULL : "error";
}

const char *repeat_run(const StepContext *context) {
    Arena *arena = context->arena;
    StepResult *result = context->result;
    Repeater repeater = {context,           context->step->repeat, arena,
                         clock_monotonic(), result->inputs,        value_object(arena)};
    note_cursors(&repeater, result->inputs);

    NameList retried_on = {0};
    while (!result->repeat_stop) {
        const Value *inputs = repeater.inputs;
        size_t count = result->iterations.count + 1;
        result->last = send_with_retries(context, inputs);
        result->repeat_stop = after_response(&repeater, &result->last, count);

        StepRecord record = attempt_record(arena, &result->last);
        record.index = (int64_t)count;
        record.inputs = repeater.repeat->next.count > 0 ? inputs : NULL;
        record.until_met = repeater.until_met;
        LIST_PUSH(arena, &result->iterations, record);
        LIST_EACH (const char *const, category, &result->last.retried_on)
            LIST_PUSH(arena, &retried_on, *category);
    }
    result->last.retried_on = retried_on;
    if (result->last.outputs) {
        Value *outputs = value_copy_shallow(arena, result->last.outputs);
        VALUE_EACH_MEMBER (member, repeater.collected)
            value_set(arena, outputs, member->key, member->value);
        result->last.outputs = outputs;
    }
    return repeater.failure;
}
