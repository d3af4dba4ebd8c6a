/* The data of the HTML report: a head with the runs and causes, then a row and a detail for each
 * exchange. Values that a browser's JSON.parse would round travel as text. */
#include "base/utf8.h"
#include "data/json.h"
#include "model/record.h"
#include "report/formats/causes.h"
#include "report/html/page.h"

#define BODY_BYTES ((size_t)256 * 1024)
#define ROW_URL_BYTES 300

static void add_string(Arena *arena, Value *object, const char *key, const char *text) {
    value_add(arena, object, key, value_string(arena, string_of(text)));
}

static void add_body(Arena *arena, Value *view, const Value *message) {
    String body = record_body(arena, message), shown = utf8_truncate(body, BODY_BYTES);
    if (body.length == 0)
        return;
    bool is_binary = value_get(message, "bodyBase64") != NULL;
    bool is_cut = shown.length < body.length || field_flag(message, "bodyCut");
    value_add(arena, view, "body",
              value_string(arena, is_binary ? string_of(string_printable(arena, shown)) : shown));
    value_add_flag(arena, view, "json", !value_is(value_get(message, "body"), VALUE_STRING));
    value_add_text(arena, view, "note",
                   is_cut      ? "Only the start of this body is here."
                   : is_binary ? "This body is not UTF-8, so it is shown with escapes."
                               : NULL);
}

static Value *message_view(Arena *arena, const Value *message) {
    static const char *const keys[] = {"method",      "url",     "status",  "grpcCode",
                                       "grpcMessage", "headers", "trailers"};
    if (!message)
        return NULL;
    Value *view = value_object(arena);
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        field_carry(arena, view, keys[i], message, keys[i]);
    add_body(arena, view, message);
    return view;
}

static void add_values(Arena *arena, Value *detail, const Value *step, const char *key) {
    if (value_count(value_get(step, key)) > 0)
        value_add(arena, detail, key,
                  value_string(
                      arena, utf8_truncate(json_encode(arena, value_get(step, key)), BODY_BYTES)));
}

static Value *detail_of(Arena *arena, const Value *step, const Value *fuzz) {
    Value *detail = value_object(arena);
    NameList problems = step_problems(arena, step);
    value_add(arena, detail, "request", message_view(arena, value_get(step, "request")));
    value_add(arena, detail, "response", message_view(arena, value_get(step, "response")));
    if (problems.count > 0)
        value_add(arena, detail, "problems", value_names(arena, &problems));
    value_add_text(arena, detail, "curl", step_curl_line(arena, step, fuzz));
    add_values(arena, detail, step, "inputs");
    add_values(arena, detail, step, "outputs");
    return detail;
}

static const char *role_of(const Event *step) {
    switch (step->section) {
    case SECTION_MAIN:
        break;
    case SECTION_VERIFICATION:
        return "verification";
    case SECTION_FUZZ:
        return value_get(step->data, "fuzz")       ? "case"
               : value_get(step->data, "fuzzRole") ? "probe"
                                                   : "setup";
    case SECTION_CLEANUP:
        return "cleanup";
    }
    return "step";
}

static void add_case_keys(Arena *arena, Value *row, const Value *step, const Value *fuzz) {
    const char *mode = field_text(arena, fuzz, "mode"),
               *judged = field_text(arena, fuzz, "judgedAs");
    field_carry(arena, row, "case", fuzz, "id");
    field_carry(arena, row, "target", fuzz, "target");
    field_carry(arena, row, "input", fuzz, "input");
    field_carry(arena, row, "finding", fuzz, "finding");
    field_carry(arena, row, "setup", fuzz, "setup");
    value_add(arena, row, "field", value_string(arena, case_field(fuzz)));
    value_add_text(arena, row, "mode", *judged ? text_format(arena, "%s→%s", mode, judged) : mode);
    value_add_flag(arena, row, "refused",
                   step_status(step) >= 300 || value_get(step, "responseBodyError"));
}

static void add_copy_keys(Arena *arena, Value *row, const Value *step) {
    add_string(arena, row, "copyFor", field_text(arena, step, "fuzzSetup"));
    field_carry(arena, row, "purpose", step, "fuzzRole");
}

/* What the flow and the grid need to know of a step of the plan. */
static void add_plan_keys(Arena *arena, Value *row, const Value *step) {
    NameList inputs = {0}, sources = {0};
    VALUE_EACH_MEMBER (input, value_get(step, "inputs"))
        LIST_PUSH(arena, &inputs, string_to_text(arena, input->key));
    VALUE_EACH_ITEM (resolution, value_get(step, "resolutions"))
        if (value_get(resolution, "fromStep"))
            names_add_unique(arena, &sources, field_text(arena, resolution, "fromStep"));
    VALUE_EACH_ITEM (selection, value_get(step, "selections"))
        names_add_unique(arena, &sources, field_text(arena, selection, "sourceNode"));
    if (value_get(step, "cleanupFor"))
        names_add_unique(arena, &sources, field_text(arena, step, "cleanupFor"));
    field_carry(arena, row, "cleanupFor", step, "cleanupFor");
    value_add(arena, row, "inputs", value_names(arena, &inputs));
    if (sources.count > 0)
        value_add(arena, row, "reads", value_names(arena, &sources));
}

static Value *row_of(Arena *arena, size_t run, const Event *event) {
    const Value *step = event->data, *request = value_get(step, "request");
    Value *row = value_object(arena);
    value_add_integer(arena, row, "run", (int64_t)run);
    value_add_text(arena, row, "role", role_of(event));
    add_string(arena, row, "step", string_printable(arena, value_as_string(step_id(step))));
    field_carry(arena, row, "node", step, "node");
    field_add_count(arena, row, "status", step_status(step));
    field_carry(arena, row, "grpcCode", value_get(step, "response"), "grpcCode");
    value_add_integer(arena, row, "ms", step_milliseconds(step));
    field_carry(arena, row, "method", request, "method");
    value_add(arena, row, "url",
              value_string(arena, utf8_truncate(field_string(request, "url"), ROW_URL_BYTES)));
    value_add_flag(arena, row, "failed", !event->passed);
    value_add_text(arena, row, "cause", step_cause_id(arena, event));
    if (value_get(step, "fuzz"))
        add_case_keys(arena, row, step, value_get(step, "fuzz"));
    else if (event->section == SECTION_FUZZ)
        add_copy_keys(arena, row, step);
    else
        add_plan_keys(arena, row, step);
    return row;
}

static Value *run_view(Arena *arena, const DigestRun *run) {
    Value *view = value_object(arena);
    value_add_text(arena, view, "id", run->id);
    add_string(arena, view, "plan", run->plan);
    add_string(arena, view, "name", run->name);
    value_add(arena, view, "layers", value_names(arena, &run->layers));
    value_add_text(arena, view, "outcome",
                   run->is_running ? "running" : outcome_name(run->outcome));
    value_add(arena, view, "planned", value_names(arena, &run->planned));
    value_add_text(arena, view, "error", run->error);
    value_add_text(arena, view, "duplicateOf", run->duplicate_of);
    value_add_text(arena, view, "timestamp", run->timestamp);
    value_add_text(arena, view, "environment", run->environment);
    value_add_text(arena, view, "seed", run->seed);
    value_add_integer(arena, view, "durationMs", run->milliseconds);
    return view;
}

static Value *cause_view(Arena *arena, const DigestCause *cause) {
    Value *view = value_object(arena);
    value_add_text(arena, view, "id", cause->id);
    value_add_text(arena, view, "finding", cause->finding);
    value_add_text(arena, view, "operation", cause->operation);
    value_add(arena, view, "operations", value_get(cause->example, "operations"));
    value_add_text(arena, view, "sent", cause->sent);
    value_add_text(arena, view, "result", cause->result);
    value_add_text(arena, view, "note", cause->note);
    value_add_text(arena, view, "replay", cause->replay);
    value_add(arena, view, "marks", value_names(arena, &cause->marks));
    value_add_flag(arena, view, "fails", cause->fails);
    value_add_integer(arena, view, "count", cause->count);
    if (cause->row != NOT_FOUND)
        value_add_integer(arena, view, "row", (int64_t)cause->row);
    value_add(arena, view, "detail", detail_of(arena, cause->example, cause->fuzz));
    const Value *later = value_get(cause->example, "later");
    value_add(arena, view, "later", later ? detail_of(arena, later, NULL) : NULL);
    return view;
}

static Value *head_of(Arena *arena, const Digest *digest, bool served) {
    Value *head = value_object(arena), *runs = value_array(arena), *causes = value_array(arena);
    LIST_EACH (const DigestRun, run, &digest->runs)
        value_push(arena, runs, run_view(arena, run));
    LIST_EACH (DigestCause *const, cause, &digest->causes)
        value_push(arena, causes, cause_view(arena, *cause));
    Value *operations = value_array(arena);
    MAP_EACH (entry, &digest->operations)
        value_push(arena, operations, entry->value);
    add_string(arena, head, "title", digest->title);
    value_add_text(arena, head, "id", digest->id);
    value_add_text(arena, head, "outcome",
                   digest->is_running ? "running" : outcome_name(digest->outcome));
    value_add_integer(arena, head, "durationMs", digest->milliseconds);
    value_add_flag(arena, head, "batch", digest->is_batch);
    value_add_flag(arena, head, "served", served);
    value_add(arena, head, "notes", value_names(arena, &digest->notes));
    value_add(arena, head, "operations", operations);
    value_add(arena, head, "runs", runs);
    value_add(arena, head, "causes", causes);
    return head;
}

typedef struct {
    PageList rows, details;
    size_t run;
} Exchanges;

static void add_exchange(Arena *scratch, void *state, const Event *step) {
    Exchanges *exchanges = state;
    page_list_add(&exchanges->rows, row_of(scratch, exchanges->run, step));
    page_list_add(&exchanges->details,
                  detail_of(scratch, step->data, value_get(step->data, "fuzz")));
}

static bool write_page(Arena *arena, OutputFile *out, const Digest *digest, bool served,
                       Error *error) {
    Exchanges exchanges = {.rows = {out, "rows", {.arena = arena}},
                           .details = {out, "details", {.arena = arena}}};
    page_begin(out, head_of(arena, digest, served));
    for (; exchanges.run < digest->runs.count; exchanges.run++)
        if (!digest_each_step(&digest->runs.items[exchanges.run], add_exchange, &exchanges, error))
            return false;
    page_list_end(&exchanges.rows);
    page_list_end(&exchanges.details);
    page_end(out);
    return true;
}

bool html_write(Arena *arena, OutputFile *out, const Digest *digest, Error *error) {
    return write_page(arena, out, digest, false, error);
}

bool html_write_served(Arena *arena, OutputFile *out, const Digest *digest, Error *error) {
    return write_page(arena, out, digest, true, error);
}
