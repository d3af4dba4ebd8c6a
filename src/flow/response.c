#include "flow/response.h"

#include "flow/secrets.h"
#include "lang/extract.h"
#include "openapi/codec.h"
#include "rpc/error_text.h"
#include "rpc/extensions.h"

static bool rule_matches(Arena *arena, const ErrorRule *rule, const Value *body) {
    const Value *value = json_path_get(arena, rule->path.compiled, body);
    switch (rule->kind) {
    case RULE_EXISTS:
        return !value_is_unset(value);
    case RULE_NON_EMPTY:
        return !value_is_empty(value);
    case RULE_EQUALS:
        return value && value_equal(value, rule->value);
    }
    return false;
}

static String read_detail(Arena *arena, const BodyPath *path, const Value *body) {
    return value_to_text(arena, path->text ? json_path_get(arena, path->compiled, body) : NULL);
}

static const BodyError *detect_error(const StepContext *context, const Value *body) {
    Arena *arena = context->arena;
    LIST_EACH (const ErrorRule, rule, &context->step->node->error_rules) {
        if (!rule_matches(arena, rule, body))
            continue;
        BodyError *found = ARENA_NEW(arena, BodyError);
        *found = (BodyError){rule, read_detail(arena, &rule->message, body),
                             read_detail(arena, &rule->code, body),
                             read_detail(arena, &rule->category, body)};
        found->status =
            graph_error_status(context->flow->instance->project->graph, rule, found->category);
        return found;
    }
    return NULL;
}

static const BodyError *detect_rpc_error(Arena *arena, const Attempt *attempt) {
    RpcFailure failure =
        envelope_read_answer(arena, attempt->request->body, attempt->status, attempt->body);
    if (failure.status == 0)
        return NULL;
    ErrorRule *rule = ARENA_NEW(arena, ErrorRule);
    *rule = (ErrorRule){.path = {.text = failure.path}, .kind = RULE_NON_EMPTY};
    BodyError *found = ARENA_NEW(arena, BodyError);
    *found = (BodyError){
        .rule = rule, .message = failure.message, .code = failure.code, .status = failure.status};
    return found;
}

/* A Go handler that returns a plain error answers UNKNOWN, whatever the error is about. A project
 * that was written by hand keeps the table of codes. */
static int status_of_grpc(const StepContext *context, const Response *response) {
    const OpenApiEntry *entry = context->step->node->spec_entry;
    bool is_translated =
        context->options->is_vouched || (entry && entry_extension(entry, EXTENSION_GRPC));
    int said = response->status == 500 && is_translated
                   ? error_text_status(context->arena, response->grpc_message)
                   : 0;
    return said != 0 ? said : response->status;
}

static const Value *convert_header(void *state, Arena *arena, const char *name, const Value *text) {
    const StepContext *context = state;
    const Output *output = node_output(context->step->node, name);
    return output ? type_coerce(arena, output->type, text) : text;
}

static void print_line(void *state, String line) {
    const Connection *connection = ((const StepContext *)state)->flow->connection;
    if (connection->on_print)
        connection->on_print(connection->state, line);
}

static void extract(const StepContext *context, const Value *inputs, Attempt *attempt) {
    Arena *arena = context->arena;
    const Node *node = context->step->node;
    ExtractSource source = {attempt->response, attempt->body, (void *)context, convert_header,
                            print_line};
    Error error = {.arena = arena};
    Value *outputs = NULL;
    attempt->extraction_failed = !extract_outputs(arena, node->template, &source, &outputs, &error);
    outputs = outputs ? outputs : value_object(arena);
    LIST_EACH (const Output, output, &node->outputs)
        if (output->from_input)
            value_set(arena, outputs, string_of(output->name),
                      value_get(inputs, output->from_input));
    attempt->outputs = outputs;
    if (attempt->extraction_failed && !attempt->body_error && !context->options->as_cleanup) {
        attempt->error = text_format(arena, "extracting outputs: %s", error_message(arena, &error));
        attempt->category = CATEGORY_ADAPTER;
    }
}

/* Only a schema can tell which elements are lists, and which texts are numbers. */
static const Value *read_notation(const StepContext *context, const Response *response) {
    const Header *type = headers_find(&response->headers, STRING("Content-Type"));
    const OpenApiOperation *operation =
        type && notation_of(type->value) ? node_operation(context->step->node) : NULL;
    const OpenApiResponse *declared =
        operation ? openapi_response(operation, response->status) : NULL;
    const OpenApiMedia *media = declared ? openapi_media(&declared->content, type->value) : NULL;
    return media && media->schema
               ? openapi_decode_body(context->arena, media, type->value, response->body,
                                     &(Error){.arena = context->arena})
               : NULL;
}

void response_read(const StepContext *context, const Value *inputs, Attempt *attempt) {
    const Response *response = attempt->response;
    attempt->body = response_json(context->arena, response);
    if (!attempt->body)
        attempt->body = read_notation(context, response);
    Map wordlike = secrets_note_response(context, attempt);
    attempt->status = response->grpc_code ? status_of_grpc(context, response) : response->status;
    attempt->body_error = detect_rpc_error(context->arena, attempt);
    if (attempt->body_error)
        attempt->status = attempt->body_error->status;
    attempt->category = error_category_of_status(attempt->status);
    if (attempt->status >= 400)
        return;
    attempt->body_error = attempt->body ? detect_error(context, attempt->body) : NULL;
    if (attempt->body_error) {
        attempt->category = CATEGORY_RESPONSE_ERROR;
        if (attempt->body_error->status != 0)
            attempt->status = attempt->body_error->status;
    }
    /* Even a body with an error is extracted from, because assertions may read the outputs. */
    extract(context, inputs, attempt);
    secrets_note_outputs(context, attempt->outputs, &wordlike);
}

void response_check_spec(const StepContext *context, Attempt *attempt) {
    if (context->flow->connection->oas_mode == OAS_MODE_OFF || !attempt->request)
        return;
    attempt->operation = node_operation(context->step->node);
    if (!attempt->operation)
        return;
    attempt->request_check =
        openapi_check_request(context->arena, attempt->operation, attempt->request);
    /* A gRPC reply fits its type, or it would not have been decoded. In an envelope, an error takes
     * the place of what the schema promises. */
    const Envelope *envelope = envelope_of_entry(attempt->operation->entry);
    bool is_undescribed = envelope && !envelope->holds_result(attempt->body);
    if (attempt->response && !attempt->response->grpc_code && !is_undescribed)
        attempt->response_check = openapi_check_response(
            context->arena, attempt->operation, attempt->request, attempt->response, attempt->body);
}
