/* Sends one call with the inputs that it is given, and makes an Answer of what comes back. */
#include "base/excerpt.h"
#include "data/json.h"
#include "flow/door.h"
#include "flow/retry.h"
#include "flow/signature.h"
#include "infer/project/template_text.h"
#include "infer/reach/complaint.h"
#include "infer/reach/setups.h"

enum { SHORT_ANSWER = 150, LONGEST_EXCERPT = 600, SLOWNESS_ALLOWED = 40 };

#define LEAST_PATIENCE (1500 * MILLISECOND)

static void note_error_rule(Setups *setups, const char *text) {
    const Value *rule = json_parse(setups->arena, string_of(text), NULL);
    VALUE_EACH_ITEM (known, setups->error_rules)
        if (value_equal(known, rule))
            return;
    if (!setups->error_rules)
        setups->error_rules = value_array(setups->arena);
    value_push(setups->arena, setups->error_rules, rule);
}

/* Unlike a crash, a refusal that quotes another name is another refusal. */
static const char *gist_of(Arena *arena, const Answer *answer) {
    StringList sent = {0};
    VALUE_EACH_MEMBER (input, answer->inputs)
        if (value_is(input->value, VALUE_STRING))
            LIST_PUSH(arena, &sent, input->value->text);
    String text = string_of(answer->complaint);
    for (const char *mark = "'\"`"; *mark; mark++)
        text = string_replace(arena, text, (String){.bytes = mark, .length = 1}, STRING(" "));
    return signature_mask(arena, text, &sent);
}

static void describe_failure(Arena *arena, Arena *scratch, const Attempt *attempt, Answer *answer) {
    if (!attempt->response) {
        answer->excerpt = text_copy(arena, attempt->error);
        return;
    }
    String body = string_trim(attempt->response->body);
    answer->complaint = text_copy(arena, complaint_of(scratch, attempt->body, body));
    const Header *accepted = headers_find(&attempt->response->headers, STRING("Accept-Post"));
    accepted =
        accepted ? accepted : headers_find(&attempt->response->headers, STRING("Accept-Patch"));
    if (accepted && answer->status == 415)
        answer->complaint = text_format(arena, "%s\n%s", string_to_text(scratch, accepted->value),
                                        answer->complaint);
    answer->gist = text_format(arena, "%d %s", answer->status, gist_of(scratch, answer));
    answer->is_unimplemented = refusal_is_unimplemented(scratch, answer);
    if (answer->door == DOOR_LOGIN && answer->status < 400) {
        answer->excerpt = "a login page in place of its answer";
        return;
    }
    /* In a page or a long error, the frame would use up the line before the message came. */
    String shown = attempt->body ? json_encode(scratch, attempt->body) : body;
    if (*answer->complaint &&
        (shown.length > SHORT_ANSWER || string_starts_with(body, STRING("<"))))
        shown = string_replace(scratch, string_of(answer->complaint), STRING("\n"), STRING("; "));
    answer->excerpt = text_format(arena, "%d%s%s%s", answer->status, shown.length > 0 ? " " : "",
                                  string_printable(scratch, excerpt_of(shown, LONGEST_EXCERPT)),
                                  shown.length > LONGEST_EXCERPT ? "..." : "");
}

/* A running mean, which one slow answer moves little. */
static void note_time(Setups *setups, const Operation *operation, Duration taken) {
    if (setups->patience > 0 && taken > LEAST_PATIENCE)
        map_put_pointer(setups->arena, &setups->slow_times, operation,
                        arena_duplicate(setups->arena, &taken, sizeof taken));
    Duration usual = setups->usual_time, most = 4 * usual + 10 * MILLISECOND;
    setups->usual_time = usual == 0 ? taken : usual + ((taken < most ? taken : most) - usual) / 16;
}

/* An operation that blocks must not use up the time of the rest. A maker gets longer, since one
 * that is cut off may leave something behind. */
static Duration patience_for(const Setups *setups, const Operation *operation) {
    const Duration *known = map_get_pointer(&setups->slow_times, operation);
    if (setups->patience > 0 || known)
        return known ? 2 * *known : setups->patience;
    Duration usual = setups->usual_time > 0 ? setups->usual_time : SECOND;
    return (LEAST_PATIENCE + SLOWNESS_ALLOWED * usual) * (operation_may_make(operation) ? 3 : 1);
}

static const char *describe_request(Arena *arena, const Operation *operation,
                                    const Request *request) {
    String line =
        string_format(arena, "%s %s %s", request->method, string_to_text(arena, request->target),
                      string_to_text(arena, excerpt_of(request->body, SHORT_ANSWER)));
    return text_format(arena, "%s (%s)", operation->name,
                       string_printable(arena, string_trim(line)));
}

Answer setups_call(Arena *arena, Setups *setups, const Call *call, StepOptions options) {
    Arena *scratch = arena_create();
    const Operation *operation = call->operation;
    call_declare(setups->caller.ledger, call);
    Duration started = clock_monotonic();
    options.deadline = started + patience_for(setups, operation);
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
                     .is_late = !response && attempt->category == CATEGORY_TIMEOUT,
                     .is_sample = response && response->is_sample,
                     .door = attempt_door(attempt, operation),
                     .took = attempt->duration,
                     .retry_after = retry_hint(scratch, response, clock_now()),
                     .resource = attempt->resource,
                     .inputs = options.inputs,
                     .marks = options.marks,
                     .complaint = ""};
    setups->requests += result->requests;
    setups->was_throttled = result->requests > 1 || attempt->status == 429;
    if (response)
        note_time(setups, operation, clock_monotonic() - started);
    if (response)
        setups->dropped = NULL;
    else if (!setups->dropped && !answer.is_late && wire_failure_was_sent(attempt->failure))
        setups->dropped = describe_request(setups->arena, operation, attempt->request);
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

Answer setups_repeat(Setups *setups, const Call *call, const Answer *earlier) {
    return setups_call(setups->arena, setups, call,
                       (StepOptions){.inputs = earlier->inputs, .marks = earlier->marks});
}

Answer setups_look(Arena *arena, Setups *setups, const Call *read, const Value *inputs) {
    return setups_call(arena, setups, read,
                       (StepOptions){.inputs = inputs, .is_fuzzing = true, .no_retries = true});
}

bool setups_remove(Arena *arena, Setups *setups, const Call *delete, const Value *inputs) {
    StepOptions options = {
        .inputs = inputs, .is_fuzzing = true, .is_vouched = true, .as_cleanup = true};
    return setups_call(arena, setups, delete, options).succeeded;
}
