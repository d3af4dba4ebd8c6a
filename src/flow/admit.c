#include "flow/admit.h"

#include "flow/door.h"
#include "flow/request.h"
#include "flow/resolve.h"
#include "ledger/guessable.h"

static const Request *build_unedited(void *state) {
    StepContext plain = *((const Passage *)state)->context;
    StepOptions options = {.inputs = plain.options->inputs, .as_case = true};
    StepResult result = {.step = plain.step, .inputs = options.inputs};
    Error ignored = {.arena = plain.arena};
    plain.options = &options;
    plain.result = &result;
    plain.expressions.state = &plain;
    if (result.inputs || resolve_inputs(&plain, &ignored))
        request_build(&plain, result.inputs, &(Credential){0}, &result.last, &ignored);
    return result.last.request;
}

static StringList find_marks(const StepContext *context, const Value *planned) {
    const Step *step = context->step;
    StringList marks = context->options->marks;
    for (size_t i = 0; i < step->node->inputs.count; i++) {
        String text = value_as_string(value_get(planned, step->node->inputs.items[i].name));
        if (input_is_fresh(step, i) && text_is_unguessable(text))
            LIST_PUSH(context->arena, &marks, text);
    }
    return marks;
}

bool admit_request(const StepContext *context, const Value *inputs, Attempt *attempt,
                   Passage *passage) {
    const StepOptions *options = context->options;
    const Operation *operation = flow_operation(context->flow, context->step->node);
    bool is_edited = options->forced_input || (options->patches && options->patches->count > 0);
    const Value *planned = inputs;
    if (options->forced_input) {
        Value *others = value_copy_shallow(context->arena, inputs);
        value_set(context->arena, others, string_of(options->forced_input), NULL);
        planned = others;
    }
    *passage = (Passage){
        .context = context,
        .proposal = {.operation = operation,
                     .request = attempt->request,
                     .step_id = context->result->id,
                     .planned = planned,
                     .marks = find_marks(context, planned),
                     .unedited = is_edited ? build_unedited : NULL,
                     .state = passage,
                     .is_case = options->as_case,
                     .is_fuzzing = options->is_fuzzing,
                     .is_vouched = options->is_vouched,
                     .has_cleanup = context->step->node->cleanup && !options->as_cleanup}};
    passage->admission = ledger_admit(context->arena, context->flow->ledger, &passage->proposal);
    attempt->resource = passage->admission.resource;
    attempt->veto = passage->admission.refusal;
    if (!attempt->veto)
        return true;
    attempt->failure = WIRE_NOT_SENT;
    attempt->error =
        text_format(context->arena, "through %s it could change data that this run did not make",
                    attempt->veto);
    return false;
}

void admit_conclude(const Passage *passage, const Attempt *attempt) {
    const StepContext *context = passage->context;
    const Operation *operation = passage->proposal.operation;
    Answer answer = {.status = attempt->status,
                     .succeeded = operation->is_users ? attempt_succeeded(attempt)
                                                      : attempt_was_carried_out(attempt, operation),
                     .body = attempt->body,
                     .headers = attempt->response ? attempt->response->headers : (Headers){0}};
    Delivery delivery = attempt->failure == WIRE_OK                ? DELIVERY_ANSWERED
                        : !wire_failure_was_sent(attempt->failure) ? DELIVERY_NOT_SENT
                        : attempt->failure == WIRE_INTERRUPTED || attempt->is_cut_short
                            ? DELIVERY_CUT_OFF
                            : DELIVERY_LOST;
    ledger_record(context->arena, context->flow->ledger, &passage->proposal, &passage->admission,
                  delivery, &answer, attempt->outputs);
}
