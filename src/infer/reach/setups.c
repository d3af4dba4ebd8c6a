#include "infer/reach/setups.h"

#include "base/excerpt.h"
#include "data/json.h"
#include "data/number.h"
#include "flow/door.h"
#include "flow/retry.h"
#include "infer/project/template_text.h"
#include "lang/expression.h"
#include "ledger/guessable.h"
#include "names/words.h"

enum { LONGEST_COMPLAINT = 2000, LONGEST_EXCERPT = 160 };

typedef LIST(Performed *) PerformedList;

/* A call that has succeeded. */
struct Performed {
    const Call *call;
    PerformedList needs; /* in the order of call_needs */
    Answer answer;
    Operations touched; /* the writes that have been sent to it, or to something inside it */
    bool is_root;       /* it is inside nothing that was made */
};

static void note_error_rule(Setups *setups, const char *text) {
    const Value *rule = json_parse(setups->arena, string_of(text), NULL);
    VALUE_EACH_ITEM (known, setups->error_rules)
        if (value_equal(known, rule))
            return;
    if (!setups->error_rules)
        setups->error_rules = value_array(setups->arena);
    value_push(setups->arena, setups->error_rules, rule);
}

/* Leaves out what every error has, and what differs from one to the next. A key counts, because
 * many APIs list their complaints by field. */
static void add_complaint(Buffer *out, const Value *value, bool is_top) {
    if (value_is(value, VALUE_STRING) || value_is(value, VALUE_NUMBER)) {
        buffer_add(out, value->text);
        buffer_add_text(out, "; ");
    }
    VALUE_EACH_ITEM (item, value)
        add_complaint(out, item, false);
    VALUE_EACH_MEMBER (member, value) {
        const char *words = words_of(out->arena, member->key);
        bool is_list = member->value->kind == VALUE_ARRAY;
        if (!is_list && (words_use(words, "timestamp trace stack stacktrace request correlation") ||
                         (is_top && words_use(words, "path url instance status"))))
            continue;
        if (!words_use(words, "message msg error detail field loc reason") &&
            (is_list || !words_use(words, "code type title description")))
            buffer_format(out, "%s ", words);
        add_complaint(out, member->value, false);
    }
}

static void describe_failure(Arena *arena, Arena *scratch, const Attempt *attempt, Answer *answer) {
    if (!attempt->response) {
        answer->excerpt = text_copy(arena, attempt->error);
        return;
    }
    String body = string_trim(attempt->response->body);
    Buffer complaint = {.arena = scratch};
    if (attempt->body)
        add_complaint(&complaint, attempt->body, true);
    answer->complaint = string_to_text(
        arena, excerpt_of(attempt->body ? buffer_string(&complaint) : body, LONGEST_COMPLAINT));
    if (answer->door == DOOR_LOGIN && answer->status < 400) {
        answer->excerpt = "a login page in place of its answer";
        return;
    }
    String shown = attempt->body ? json_encode(scratch, attempt->body) : body;
    answer->excerpt = text_format(arena, "%d%s%s%s", answer->status, shown.length > 0 ? " " : "",
                                  string_printable(scratch, excerpt_of(shown, LONGEST_EXCERPT)),
                                  shown.length > LONGEST_EXCERPT ? "..." : "");
}

static Answer send_call(Arena *arena, Setups *setups, const Call *call, StepOptions options) {
    Arena *scratch = arena_create();
    const Operation *operation = call->operation;
    call_declare(setups->caller.ledger, call);
    const StepResult *result =
        errand_send(scratch, &setups->caller,
                    &(Errand){.name = operation->name,
                              .request = call_request_template(scratch, call),
                              .operation = operation,
                              .options = options});
    const Attempt *attempt = &result->last;
    const Response *response = attempt->response;
    Answer answer = {.status = attempt->status,
                     .succeeded = attempt_was_carried_out(attempt, operation),
                     .setup_failed = attempt->failure == WIRE_NOT_SENT,
                     .is_sample = response && response->is_sample,
                     .door = attempt_door(attempt, operation),
                     .retry_after = retry_hint(scratch, response, clock_now()),
                     .resource = attempt->resource,
                     .inputs = options.inputs,
                     .marks = options.marks,
                     .complaint = ""};
    setups->requests += result->requests;
    setups->unreachable = attempt->failure == WIRE_CANNOT_CONNECT || attempt->failure == WIRE_TLS
                              ? text_copy(setups->arena, attempt->error)
                              : NULL;
    if (attempt->status / 100 == 2 && body_refusal_rule(attempt->body))
        note_error_rule(setups, body_refusal_rule(attempt->body));
    if (answer.succeeded) {
        answer.body = attempt->body;
        answer.headers = response->headers;
    } else {
        describe_failure(arena, scratch, attempt, &answer);
    }
    answer = answer_copy(arena, &answer);
    arena_destroy(scratch);
    return answer;
}

/* An ID from a header is text, and so is what an expression gives. */
static const Value *as_declared(Arena *arena, const RequestField *field, const Value *value) {
    SchemaType type = schema_view(field->schema)->type;
    if (value->kind == VALUE_NUMBER && type == SCHEMA_STRING)
        return value_string(arena, value->text);
    bool is_number = (type == SCHEMA_INTEGER || type == SCHEMA_NUMBER) &&
                     number_is_valid(value_as_string(value));
    return is_number ? value_number(arena, value->text) : value;
}

static Answer fill_and_send(Setups *setups, const Call *call, const PerformedList *needs) {
    Arena *arena = setups->arena;
    Value *inputs = value_object(arena);
    StepOptions options = {.inputs = inputs};
    size_t next = 0;
    LIST_EACH (const Fill, fill, &call->fills) {
        const Value *value =
            fill->source
                ? answer_value(arena, &needs->items[next++]->answer, fill->locator)
                : expression_expand(arena, fill->value, &(ExpressionScope){.now = clock_now()},
                                    &(Error){.arena = arena});
        if (!value)
            return (Answer){.setup_failed = true,
                            .complaint = "",
                            .excerpt = text_format(arena, "its setup gave no value for %s",
                                                   fill->field->input)};
        value_add(arena, inputs, fill->field->input, as_declared(arena, fill->field, value));
        if (fill_is_random(fill) && text_is_unguessable(value_as_string(value)))
            LIST_PUSH(arena, &options.marks, value->text);
    }
    return send_call(arena, setups, call, options);
}

Answer setups_repeat(Setups *setups, const Call *call, const Answer *earlier) {
    return send_call(setups->arena, setups, call,
                     (StepOptions){.inputs = earlier->inputs, .marks = earlier->marks});
}

Answer setups_look(Arena *arena, Setups *setups, const Call *read, const Value *inputs) {
    return send_call(arena, setups, read, (StepOptions){.inputs = inputs, .is_fuzzing = true});
}

void setups_forget(Setups *setups) {
    setups->performed.count = 0;
}

static bool has_operation(const Operations *operations, const Operation *operation) {
    LIST_EACH (const Operation *const, known, operations)
        if (*known == operation)
            return true;
    return false;
}

static bool is_write(const Performed *done) {
    return done->call->operation->effect != EFFECT_READ;
}

/* A root is costly to replace, so only a write straight to it counts. */
static void touch(Setups *setups, const PerformedList *needs, const Operation *by,
                  bool spare_roots) {
    LIST_EACH (Performed *const, need, needs) {
        Performed *done = *need;
        if (!is_write(done)) {
            touch(setups, &done->needs, by, spare_roots);
        } else if (!(spare_roots && done->is_root) && !has_operation(&done->touched, by)) {
            LIST_PUSH(setups->arena, &done->touched, by);
            touch(setups, &done->needs, by, true);
        }
    }
}

static Performed *perform(Setups *setups, const Call *call, PerformedList needs) {
    Performed *done = ARENA_NEW(setups->arena, Performed);
    *done = (Performed){call, needs, fill_and_send(setups, call, &needs), .is_root = true};
    const Fill *subject = call_subject(call);
    size_t sources = needs.count - call->after.count;
    bool is_deep = false;
    for (size_t i = 0; i < sources; i++) {
        const Performed *source = needs.items[i];
        done->is_root &= !is_write(source);
        is_deep |= is_write(source) && !source->is_root;
        if (subject && subject->source && subject->source->operation == source->call->operation &&
            !source->call->is_twin)
            done->answer.of_subject = &source->answer;
    }
    done->answer.of_earlier = call->after.count > 0 ? &needs.items[sources]->answer : NULL;
    if (is_write(done) && !done->answer.setup_failed && done->answer.status / 100 != 4)
        touch(setups, &needs, call->operation, is_deep);
    if (done->answer.succeeded)
        LIST_PUSH(setups->arena, &setups->performed, done);
    return done;
}

static bool can_stand_in(const Performed *done, const Call *call, const PerformedList *needs,
                         const Operations *setup) {
    if (done->call->origin != call->origin || done->call->is_twin != call->is_twin)
        return false;
    for (size_t i = 0; i < needs->count; i++)
        if (done->needs.items[i] != needs->items[i])
            return false;
    LIST_EACH (const Operation *const, operation, &done->touched)
        if (!has_operation(setup, *operation))
            return false;
    return true;
}

/* The one that has the most of the setup in it already. */
static Performed *find_stand_in(const Setups *setups, const Call *call, const PerformedList *needs,
                                const Operations *setup) {
    Performed *best = NULL;
    LIST_EACH (Performed *const, done, &setups->performed)
        if (can_stand_in(*done, call, needs, setup) &&
            (!best || (*done)->touched.count >= best->touched.count))
            best = *done;
    return best;
}

static Answer send_chain(Setups *setups, const Chain *chain, bool *reuses) {
    Arena *arena = setups->arena;
    bool may_reuse = *reuses;
    Operations setup = {0};
    Map performed = {0};
    for (size_t i = 0; i + 1 < chain->count; i++)
        LIST_PUSH(arena, &setup, chain->items[i]->operation);
    *reuses = false;
    for (size_t i = 0;; i++) {
        const Call *call = chain->items[i];
        Calls needed = call_needs(arena, call);
        PerformedList needs = {0};
        LIST_EACH (const Call *const, need, &needed)
            LIST_PUSH(arena, &needs, map_get_pointer(&performed, *need));
        if (i + 1 == chain->count)
            return perform(setups, call, needs)->answer;
        Performed *done = may_reuse ? find_stand_in(setups, call, &needs, &setup) : NULL;
        *reuses |= done != NULL;
        done = done ? done : perform(setups, call, needs);
        if (!done->answer.succeeded)
            return (Answer){.setup_failed = true,
                            .complaint = "",
                            .excerpt = text_format(arena, "its setup failed at %s: %s",
                                                   call->operation->name, done->answer.excerpt)};
        map_put_pointer(arena, &performed, call, done);
    }
}

Answer setups_send(Setups *setups, const Call *call) {
    Chain chain = chain_of(setups->arena, call);
    bool reuses = true;
    Answer answer = send_chain(setups, &chain, &reuses);
    if (!answer.setup_failed || !reuses || setups->unreachable)
        return answer;
    reuses = false;
    return send_chain(setups, &chain, &reuses);
}
