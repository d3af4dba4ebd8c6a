/* One step: what it sent, where its inputs came from, and what came of it. */
#include "data/json.h"
#include "model/case.h"
#include "model/record.h"
#include "report/run_json.h"
#include "report/show/views.h"

#define VALUE_WIDTH 72
#define LABEL_WIDTH 10

static size_t form_field_count(Arena *arena, const Value *request) {
    if (!record_form_fields(arena, request))
        return 0;
    size_t count = 0;
    for (String rest = record_body(arena, request), field; string_next_piece(&rest, '&', &field);)
        count++;
    return count;
}

static int64_t body_bytes(Arena *arena, const Value *message) {
    return field_flag(message, "bodyCut") ? field_integer(message, "bodyBytes")
                                          : (int64_t)record_body(arena, message).length;
}

static Value *iterations_json(Arena *arena, const Value *iterations) {
    Value *list = value_array(arena);
    VALUE_EACH_ITEM (iteration, iterations) {
        Value *json = value_object(arena);
        value_add_integer(arena, json, "index", (int64_t)list->count + 1);
        field_add_count(arena, json, "status", step_status(iteration));
        value_add_integer(arena, json, "duration_ms", step_milliseconds(iteration));
        value_add(arena, json, "until_met", value_boolean(field_flag(iteration, "untilMet")));
        field_carry(arena, json, "retries", iteration, "retryCount");
        field_carry(arena, json, "error", iteration, "error");
        field_carry(arena, json, "inputs", iteration, "inputs");
        field_carry(arena, json, "outputs", iteration, "outputs");
        value_push(arena, list, json);
    }
    return list->count > 0 ? list : NULL;
}

static Value *step_json(Arena *arena, const Value *step, bool is_cleanup) {
    const Value *request = value_get(step, "request"), *response = value_get(step, "response");
    const Value *iterations = value_get(step, "iterations");
    size_t form_fields = form_field_count(arena, request);
    Value *json = value_object(arena);
    value_add(arena, json, "step_id", step_id(step));
    value_add(arena, json, "node", value_get(step, "node"));
    value_add_flag(arena, json, "cleanup", is_cleanup);
    field_carry(arena, json, "cleanup_for", step, "cleanupFor");
    field_carry(arena, json, "method", request, "method");
    field_carry(arena, json, "url", request, "url");
    field_carry(arena, json, "status", response, "status");
    field_carry(arena, json, "grpc_code", response, "grpcCode");
    field_carry(arena, json, "grpc_message", response, "grpcMessage");
    value_add(arena, json, "passed", value_boolean(step_passed(step)));
    value_add_integer(arena, json, "duration_ms", step_milliseconds(step));
    field_carry(arena, json, "retries", step, "retryCount");
    field_carry(arena, json, "retried_on", step, "retriedOn");
    field_add_count(arena, json, "requests", (int64_t)value_count(iterations));
    field_carry(arena, json, "repeat_stop", step, "repeatStop");
    value_add(arena, json, "iterations", iterations_json(arena, iterations));
    field_carry(arena, json, "error", step, "error");
    field_carry(arena, json, "inputs", step, "inputs");
    field_carry(arena, json, "outputs", step, "outputs");
    field_carry(arena, json, "validation", step, "validation");
    field_add_count(arena, json, "request_body_bytes", body_bytes(arena, request));
    value_add_flag(arena, json, "request_body_form", form_fields > 0);
    field_add_count(arena, json, "request_form_fields", (int64_t)form_fields);
    field_add_count(arena, json, "response_body_bytes", body_bytes(arena, response));
    if (value_count(value_get(step, "resolutions")) > 0)
        value_add(arena, json, "resolutions",
                  keys_to_snake_case(arena, value_get(step, "resolutions")));
    field_carry(arena, json, "warnings", step, "warnings");
    field_carry(arena, json, "fuzz", step, "fuzz");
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

static void add_exchange(Printout *text, const Value *step) {
    Arena *arena = text->lines.arena;
    const Value *request = value_get(step, "request"), *response = value_get(step, "response");
    if (request)
        printout_line(text, "%s %s", field_text(arena, request, "method"),
                      field_text(arena, request, "url"));
    bool passed = step_passed(step);
    buffer_format(&text->lines, "%s%s  ", response ? "status " : "",
                  response  ? step_status_text(arena, step)
                  : request ? "no response"
                            : "not sent");
    terminal_paint(text->terminal, &text->lines, passed ? COLOUR_GOOD : COLOUR_BAD, "%s",
                   passed ? "pass" : "FAIL");
    printout_line(text, "  %s", milliseconds_text(arena, step_milliseconds(step)));
    add_fact(text, "message:", field_text(arena, response, "grpcMessage"));
    add_fact(text, "error:",
             string_printable(arena, value_get(step, "fuzz") ? field_string(step, "error")
                                                             : step_failure(arena, step)));
    if (field_integer(step, "retryCount") > 0)
        add_fact(text, "retried:",
                 text_format(arena, "%sx %s", field_text(arena, step, "retryCount"),
                             field_text(arena, step, "retriedOn")));
    add_fact(text, "releases:", field_text(arena, step, "cleanupFor"));
    add_fact(text, "setup for:", field_text(arena, step, "fuzzSetup"));
    add_fact(text, "known:", field_text(arena, value_get(step, "knownIssue"), "reason"));
}

static void add_case(Printout *text, const Value *fuzz) {
    Arena *arena = text->lines.arena;
    const char *judged = field_text(arena, fuzz, "judgedAs");
    const char *finding = field_text(arena, fuzz, "finding");
    add_fact(text, "case:",
             text_format(arena, "%s (%s%s%s) of %s", field_text(arena, fuzz, "id"),
                         field_text(arena, fuzz, "mode"), *judged ? "→" : "", judged,
                         field_text(arena, fuzz, "target")));
    add_fact(text, "sent:", case_describe(arena, fuzz));
    VALUE_EACH_ITEM (violation, value_get(fuzz, "specViolations"))
        add_fact(text, "breaks:", string_printable(arena, value_as_string(violation)));
    add_fact(text, "setup:", field_text(arena, fuzz, "setup"));
    add_fact(text, "finding:", *finding ? finding : "none");
    add_fact(text, "note:", field_text(arena, fuzz, "note"));
}

static const Value *entry_for_input(const Value *entries, String name) {
    VALUE_EACH_ITEM (entry, entries)
        if (string_equal(field_string(entry, "inputName"), name))
            return entry;
    return NULL;
}

/* `plan_from createCart.cartId`, `layer express` and the like. */
static const char *source_text(Arena *arena, const Value *step, String input) {
    static const char *const details[] = {"layer", "expression", "poolRef", "error"};
    const Value *resolution = entry_for_input(value_get(step, "resolutions"), input);
    const Value *selection = entry_for_input(value_get(step, "selections"), input);
    Buffer out = {.arena = arena};
    buffer_add_text(&out, field_text(arena, resolution, "source"));
    const char *origin = field_text(arena, resolution, "fromStep");
    const char *name = field_text(arena, resolution,
                                  value_get(resolution, "fromInput") ? "fromInput" : "fromOutput");
    if (*origin || *name)
        buffer_format(&out, " %s%s%s", origin, *origin && *name ? "." : "", name);
    for (size_t i = 0; i < COUNT_OF(details); i++)
        if (value_get(resolution, details[i]))
            buffer_format(&out, " %s", field_text(arena, resolution, details[i]));
    if (selection)
        buffer_format(&out, " (%s of %s)", field_text(arena, selection, "strategy"),
                      field_text(arena, selection, "filteredSize"));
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

static void add_values(Printout *text, const Value *step) {
    Arena *arena = text->lines.arena;
    const Value *given = value_get(step, "inputs");
    Table inputs = {.alignment = "lll"}, outputs = {.alignment = "ll"};
    VALUE_EACH_MEMBER (input, given)
        table_add(arena, &inputs,
                  (const char *[]){string_printable(arena, input->key),
                                   value_text_line(arena, input->value),
                                   source_text(arena, step, input->key)});
    VALUE_EACH_ITEM (resolution, value_get(step, "resolutions")) {
        String name = field_string(resolution, "inputName");
        if (!value_lookup(given, name))
            table_add(arena, &inputs,
                      (const char *[]){string_printable(arena, name), "-",
                                       source_text(arena, step, name)});
    }
    VALUE_EACH_MEMBER (output, value_get(step, "outputs"))
        table_add(arena, &outputs,
                  (const char *[]){string_printable(arena, output->key),
                                   value_text_line(arena, output->value)});
    add_table(text, "inputs:", &inputs);
    add_table(text, "outputs:", &outputs);
}

static void add_checks(Printout *text, const Value *step) {
    Arena *arena = text->lines.arena;
    Table assertions = {.alignment = "lll"}, violations = {.alignment = "l"}, warnings = violations;
    VALUE_EACH_ITEM (result, value_get(value_get(step, "validation"), "results"))
        table_add(arena, &assertions,
                  (const char *[]){field_flag(result, "skipped")  ? "skip"
                                   : field_flag(result, "passed") ? "pass"
                                                                  : "FAIL",
                                   field_text(arena, result, "type"),
                                   field_text(arena, result, "message")});
    StringList lines = step_spec_violations(arena, step);
    LIST_EACH (const String, line, &lines)
        table_add(arena, &violations, (const char *[]){string_printable(arena, *line)});
    VALUE_EACH_ITEM (warning, value_get(step, "warnings"))
        table_add(arena, &warnings,
                  (const char *[]){string_printable(arena, value_as_string(warning))});
    add_table(text, "assertions:", &assertions);
    add_table(text, "spec violations:", &violations);
    add_table(text, "warnings:", &warnings);
}

static void add_iterations(Printout *text, const Value *step) {
    Arena *arena = text->lines.arena;
    Table table = {.alignment = "rrrl"};
    VALUE_EACH_ITEM (iteration, value_get(step, "iterations"))
        table_add(arena, &table,
                  (const char *[]){text_format(arena, "%zu", table.rows.count + 1),
                                   step_status_text(arena, iteration),
                                   milliseconds_text(arena, step_milliseconds(iteration)),
                                   field_flag(iteration, "untilMet")
                                       ? "until met"
                                       : field_text(arena, iteration, "error")});
    add_table(text,
              text_format(arena, "requests (stopped: %s; --iteration N shows one):",
                          field_text(arena, step, "repeatStop")),
              &table);
}

static const char *body_text(Arena *arena, const Value *message) {
    size_t bytes = (size_t)body_bytes(arena, message), fields = form_field_count(arena, message);
    const char *kind =
        fields > 0 ? text_format(arena, ", a form of %zu field%s", fields, text_plural(fields))
        : field_flag(message, "bodyCut")   ? ", of which the start was kept"
        : value_get(message, "bodyBase64") ? ", not UTF-8"
                                           : "";
    return bytes > 0 ? text_format(arena, "%zu byte%s%s", bytes, text_plural(bytes), kind) : "none";
}

void view_step(const View *view, const Value *step, bool is_cleanup) {
    Arena *arena = view->arena;
    Printout *text = view->text;
    if (view->options->json) {
        json_stream_value(view->json, NULL, step_json(arena, step, is_cleanup));
        return;
    }
    terminal_paint(text->terminal, &text->lines, COLOUR_STRONG, "%s %s",
                   is_cleanup ? "cleanup step" : "step",
                   string_printable(arena, value_as_string(step_id(step))));
    if (!value_equal(step_id(step), value_get(step, "node")))
        buffer_format(&text->lines, " (%s)", field_text(arena, step, "node"));
    if (view->options->iteration > 0)
        buffer_format(&text->lines, ", request %zu", view->options->iteration);
    buffer_add_byte(&text->lines, '\n');
    add_exchange(text, step);
    if (value_get(step, "fuzz"))
        add_case(text, value_get(step, "fuzz"));
    add_values(text, step);
    add_iterations(text, step);
    add_checks(text, step);
    printout_line(text, "\nrequest body:  %s", body_text(arena, value_get(step, "request")));
    printout_line(text, "response body: %s", body_text(arena, value_get(step, "response")));
}
