/* One step: what it sent, where its inputs came from, and what came of it. */
#include "data/json.h"
#include "model/case.h"
#include "model/records/message.h"
#include "report/show/views.h"

#define VALUE_WIDTH 72
#define LABEL_WIDTH 10

static size_t form_field_count(Arena *arena, const MessageRecord *request) {
    if (!message_form_fields(arena, request))
        return 0;
    size_t count = 0;
    for (String rest = message_body(arena, request), field; string_next_piece(&rest, '&', &field);)
        count++;
    return count;
}

static int64_t body_bytes(Arena *arena, const MessageRecord *message) {
    return message->body_cut ? message->body_bytes : (int64_t)message_body(arena, message).length;
}

static Value *iterations_json(Arena *arena, const StepRecords *iterations) {
    Value *list = value_array(arena);
    LIST_EACH (const StepRecord, iteration, iterations) {
        Value *json = value_object(arena);
        value_add_integer(arena, json, "index", (int64_t)list->count + 1);
        value_add_count(arena, json, "status", step_status(iteration));
        value_add_integer(arena, json, "duration_ms", iteration->duration_ms);
        value_add(arena, json, "until_met", value_boolean(iteration->until_met));
        value_add_count(arena, json, "retries", iteration->retry_count);
        value_add_text(arena, json, "error", iteration->error);
        value_add_filled(arena, json, "inputs", iteration->inputs);
        value_add_filled(arena, json, "outputs", iteration->outputs);
        value_push(arena, list, json);
    }
    return list->count > 0 ? list : NULL;
}

static Value *step_json(Arena *arena, const StepRecord *step, bool is_cleanup) {
    const MessageRecord *request = message_or_empty(step->request);
    const MessageRecord *response = message_or_empty(step->response);
    size_t form_fields = form_field_count(arena, request);
    Value *json = value_object(arena);
    value_add_text(arena, json, "step_id", step_id(step));
    value_add_text(arena, json, "node", step->node);
    value_add_flag(arena, json, "cleanup", is_cleanup);
    value_add_text(arena, json, "cleanup_for", step->cleanup_for);
    value_add_text(arena, json, "method", request->method);
    value_add_string(arena, json, "url", request->url);
    value_add_count(arena, json, "status", response->status);
    value_add_text(arena, json, "grpc_code", response->grpc_code);
    value_add_string(arena, json, "grpc_message", response->grpc_message);
    value_add(arena, json, "passed", value_boolean(step_passed(step)));
    value_add_integer(arena, json, "duration_ms", step->duration_ms);
    value_add_count(arena, json, "retries", step->retry_count);
    value_add_names(arena, json, "retried_on", &step->retried_on);
    value_add_count(arena, json, "requests", (int64_t)step->iterations.count);
    value_add_text(arena, json, "repeat_stop", step->repeat_stop);
    value_add(arena, json, "iterations", iterations_json(arena, &step->iterations));
    value_add_text(arena, json, "error", step->error);
    value_add_filled(arena, json, "inputs", step->inputs);
    value_add_filled(arena, json, "outputs", step->outputs);
    if (step->validation.results.count > 0)
        value_add(arena, json, "validation",
                  record_value(arena, &validation_record_type, &step->validation));
    value_add_count(arena, json, "request_body_bytes", body_bytes(arena, request));
    value_add_flag(arena, json, "request_body_form", form_fields > 0);
    value_add_count(arena, json, "request_form_fields", (int64_t)form_fields);
    value_add_count(arena, json, "response_body_bytes", body_bytes(arena, response));
    value_add(arena, json, "resolutions",
              record_list_snake_case(arena, &resolution_record_type, &step->resolutions));
    value_add_names(arena, json, "warnings", &step->warnings);
    value_add(arena, json, "fuzz", record_value(arena, &fuzz_record_type, step->fuzz));
    return json;
}

static void add_fact(Printout *text, const char *label, const char *fact) {
    if (*fact)
        printout_line(text, "%-*s %s", LABEL_WIDTH, label, fact);
}

static const char *value_text_line(Arena *arena, const Value *value) {
    Buffer json = {.arena = arena};
    json_write(&json, value, JSON_COMPACT);
    return column_shorten(arena, string_printable(arena, buffer_string(&json)), VALUE_WIDTH);
}

static void add_exchange(Printout *text, const StepRecord *step) {
    Arena *arena = text->lines.arena;
    const MessageRecord *request = step->request, *response = step->response;
    if (request)
        printout_line(text, "%s %s", text_printable(arena, request->method),
                      string_printable(arena, request->url));
    bool passed = step_passed(step);
    buffer_format(&text->lines, "%s%s  ", response ? "status " : "",
                  response  ? step_status_text(arena, step)
                  : request ? "no response"
                            : "not sent");
    terminal_paint(text->terminal, &text->lines, passed ? COLOUR_GOOD : COLOUR_BAD, "%s",
                   passed ? "pass" : "FAIL");
    printout_line(text, "  %s", milliseconds_text(arena, step->duration_ms));
    add_fact(text, "message:", string_printable(arena, message_or_empty(response)->grpc_message));
    add_fact(
        text, "error:",
        string_printable(arena, step->fuzz ? string_of(step->error) : step_failure(arena, step)));
    if (step->retry_count > 0)
        add_fact(text, "retried:",
                 text_format(arena, "%dx %s", (int)step->retry_count,
                             text_printable(arena, names_join(arena, &step->retried_on, ", "))));
    add_fact(text, "releases:", text_printable(arena, step->cleanup_for));
    add_fact(text, "setup for:", text_printable(arena, step->fuzz_setup));
    add_fact(text, "known:", text_printable(arena, step->known_issue.reason));
}

static void add_case(Printout *text, const FuzzRecord *fuzz) {
    Arena *arena = text->lines.arena;
    const char *judged = text_printable(arena, fuzz->judged_as);
    const char *finding = text_printable(arena, fuzz->finding);
    add_fact(text, "case:",
             text_format(arena, "%s (%s%s%s) of %s", text_printable(arena, fuzz->id),
                         text_printable(arena, fuzz->mode), *judged ? "→" : "", judged,
                         text_printable(arena, fuzz->target)));
    add_fact(text, "sent:", case_describe(arena, fuzz));
    LIST_EACH (const char *const, violation, &fuzz->spec_violations)
        add_fact(text, "breaks:", text_printable(arena, *violation));
    add_fact(text, "setup:", text_printable(arena, fuzz->setup));
    add_fact(text, "finding:", *finding ? finding : "none");
    add_fact(text, "note:", text_printable(arena, fuzz->note));
}

static void add_resolution(Buffer *out, const ResolutionRecord *resolution) {
    const char *origin = resolution->from_step;
    const char *name = resolution->from_input ? resolution->from_input : resolution->from_output;
    const String details[] = {string_of(origin && name
                                            ? text_format(out->arena, "%s.%s", origin, name)
                                        : origin ? origin
                                                 : name),
                              string_of(resolution->layer), resolution->expression,
                              string_of(resolution->pool_ref), string_of(resolution->error)};
    buffer_add_printable(out, string_of(resolution->source));
    for (size_t i = 0; i < COUNT_OF(details); i++)
        if (details[i].length > 0)
            buffer_format(out, " %s", string_printable(out->arena, details[i]));
}

/* `plan_from createCart.cartId`, `layer express` and the like. */
static const char *source_text(Arena *arena, const StepRecord *step, String input) {
    Buffer out = {.arena = arena};
    LIST_EACH (const ResolutionRecord, resolution, &step->resolutions)
        if (string_is(input, resolution->input_name))
            add_resolution(&out, resolution);
    LIST_EACH (const SelectionRecord, selection, &step->selections)
        if (string_is(input, selection->input_name))
            buffer_format(&out, " (%s of %d)", text_printable(arena, selection->strategy),
                          (int)selection->filtered_size);
    return buffer_text(&out);
}

static void add_table(Printout *text, const char *heading, const Table *table) {
    if (table->rows.count == 0)
        return;
    printout_line(text, "\n%s", heading);
    text->indent = 2;
    table_print(text, table);
    text->indent = 0;
}

static void add_values(Printout *text, const StepRecord *step) {
    Arena *arena = text->lines.arena;
    const Value *given = step->inputs;
    Table inputs = {.alignment = "lll"}, outputs = {.alignment = "ll"};
    VALUE_EACH_MEMBER (input, given)
        table_add(arena, &inputs,
                  (const char *[]){string_printable(arena, input->key),
                                   value_text_line(arena, input->value),
                                   source_text(arena, step, input->key)});
    LIST_EACH (const ResolutionRecord, resolution, &step->resolutions) {
        String name = string_of(resolution->input_name);
        if (!value_lookup(given, name))
            table_add(arena, &inputs,
                      (const char *[]){string_printable(arena, name), "-",
                                       source_text(arena, step, name)});
    }
    VALUE_EACH_MEMBER (output, step->outputs)
        table_add(arena, &outputs,
                  (const char *[]){string_printable(arena, output->key),
                                   value_text_line(arena, output->value)});
    add_table(text, "inputs:", &inputs);
    add_table(text, "outputs:", &outputs);
}

static void add_checks(Printout *text, const StepRecord *step) {
    Arena *arena = text->lines.arena;
    Table assertions = {.alignment = "lll"}, violations = {.alignment = "l"}, warnings = violations;
    LIST_EACH (const AssertionRecord, result, &step->validation.results)
        table_add(arena, &assertions,
                  (const char *[]){result->skipped  ? "skip"
                                   : result->passed ? "pass"
                                                    : "FAIL",
                                   text_printable(arena, result->type),
                                   text_printable(arena, result->message)});
    StringList lines = step_spec_violations(arena, step);
    LIST_EACH (const String, line, &lines)
        table_add(arena, &violations, (const char *[]){string_printable(arena, *line)});
    LIST_EACH (const char *const, warning, &step->warnings)
        table_add(arena, &warnings, (const char *[]){text_printable(arena, *warning)});
    add_table(text, "assertions:", &assertions);
    add_table(text, "spec violations:", &violations);
    add_table(text, "warnings:", &warnings);
}

static void add_iterations(Printout *text, const StepRecord *step) {
    Arena *arena = text->lines.arena;
    Table table = {.alignment = "rrrl"};
    LIST_EACH (const StepRecord, iteration, &step->iterations)
        table_add(arena, &table,
                  (const char *[]){text_format(arena, "%zu", table.rows.count + 1),
                                   step_status_text(arena, iteration),
                                   milliseconds_text(arena, iteration->duration_ms),
                                   iteration->until_met ? "until met"
                                                        : text_printable(arena, iteration->error)});
    add_table(text,
              text_format(arena, "requests (stopped: %s; --iteration N shows one):",
                          text_printable(arena, step->repeat_stop)),
              &table);
}

static const char *body_text(Arena *arena, const MessageRecord *message) {
    size_t bytes = (size_t)body_bytes(arena, message), fields = form_field_count(arena, message);
    const char *kind =
        fields > 0 ? text_format(arena, ", a form of %zu field%s", fields, text_plural(fields))
        : message->body_cut               ? ", of which the start was kept"
        : message->body_base64.length > 0 ? ", not UTF-8"
                                          : "";
    return bytes > 0 ? text_format(arena, "%zu byte%s%s", bytes, text_plural(bytes), kind) : "none";
}

void view_step(const View *view, const StepRecord *step, bool is_cleanup) {
    Arena *arena = view->arena;
    Printout *text = view->text;
    if (view->options->json) {
        json_stream_value(view->json, NULL, step_json(arena, step, is_cleanup));
        return;
    }
    terminal_paint(text->terminal, &text->lines, COLOUR_STRONG, "%s %s",
                   is_cleanup ? "cleanup step" : "step", text_printable(arena, step_id(step)));
    if (!text_equal(step_id(step), step->node))
        buffer_format(&text->lines, " (%s)", text_printable(arena, step->node));
    if (view->options->iteration > 0)
        buffer_format(&text->lines, ", request %zu", view->options->iteration);
    buffer_add_byte(&text->lines, '\n');
    add_exchange(text, step);
    if (step->fuzz)
        add_case(text, step->fuzz);
    add_values(text, step);
    add_iterations(text, step);
    add_checks(text, step);
    printout_line(text, "\nrequest body:  %s", body_text(arena, message_or_empty(step->request)));
    printout_line(text, "response body: %s", body_text(arena, message_or_empty(step->response)));
}
