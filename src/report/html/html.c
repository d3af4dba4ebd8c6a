/* The data of the HTML report: a head with the runs and causes, then a row and a detail for each
 * exchange. Values that a browser's JSON.parse would round travel as text. */
#include "base/utf8.h"
#include "data/json.h"
#include "model/records/message.h"
#include "report/formats/causes.h"
#include "report/html/page.h"

#define BODY_BYTES ((size_t)256 * 1024)
#define ROW_URL_BYTES 300

static void add_string(Arena *arena, Value *object, const char *key, const char *text) {
    value_add(arena, object, key, value_string(arena, string_of(text)));
}

static void add_body(Arena *arena, Value *view, const MessageRecord *message) {
    String body = message_body(arena, message), shown = utf8_truncate(body, BODY_BYTES);
    if (body.length == 0)
        return;
    bool is_binary = message->body_base64.length > 0;
    bool is_cut = shown.length < body.length || message->body_cut;
    value_add(arena, view, "body",
              value_string(arena, is_binary ? string_of(string_printable(arena, shown)) : shown));
    value_add_flag(arena, view, "json", !value_is(message->body, VALUE_STRING));
    value_add_text(arena, view, "note",
                   is_cut      ? "Only the start of this body is here."
                   : is_binary ? "This body is not UTF-8, so it is shown with escapes."
                               : NULL);
}

static Value *message_view(Arena *arena, const MessageRecord *message) {
    if (!message)
        return NULL;
    Value *view = value_object(arena);
    value_add_text(arena, view, "method", message->method);
    value_add_string(arena, view, "url", message->url);
    value_add_count(arena, view, "status", message->status);
    value_add_text(arena, view, "grpcCode", message->grpc_code);
    value_add_string(arena, view, "grpcMessage", message->grpc_message);
    value_add_filled(arena, view, "headers", message->headers);
    value_add_filled(arena, view, "trailers", message->trailers);
    add_body(arena, view, message);
    return view;
}

static void add_values(Arena *arena, Value *detail, const char *key, const Value *values) {
    if (value_count(values) > 0)
        value_add_string(arena, detail, key, utf8_truncate(json_encode(arena, values), BODY_BYTES));
}

static Value *detail_of(Arena *arena, const StepRecord *step, const CauseRecord *cause) {
    Value *detail = value_object(arena);
    NameList problems = step_problems(arena, step, cause);
    value_add(arena, detail, "request", message_view(arena, step->request));
    value_add(arena, detail, "response", message_view(arena, step->response));
    value_add_names(arena, detail, "problems", &problems);
    value_add_text(arena, detail, "curl", step_curl_line(arena, step));
    add_values(arena, detail, "inputs", step->inputs);
    add_values(arena, detail, "outputs", step->outputs);
    return detail;
}

static const char *role_of(const Event *event) {
    switch (event->section) {
    case SECTION_MAIN:
        break;
    case SECTION_VERIFICATION:
        return "verification";
    case SECTION_FUZZ:
        return event->step->fuzz ? "case" : event->step->fuzz_role ? "probe" : "setup";
    case SECTION_CLEANUP:
        return "cleanup";
    }
    return "step";
}

static void add_case_keys(Arena *arena, Value *row, const StepRecord *step,
                          const FuzzRecord *fuzz) {
    const char *mode = text_printable(arena, fuzz->mode),
               *judged = text_printable(arena, fuzz->judged_as);
    value_add_text(arena, row, "case", fuzz->id);
    value_add_text(arena, row, "target", fuzz->target);
    value_add_text(arena, row, "input", fuzz->input);
    value_add_text(arena, row, "finding", fuzz->finding);
    value_add_text(arena, row, "setup", fuzz->setup);
    value_add(arena, row, "field", value_string(arena, case_field(fuzz)));
    value_add_text(arena, row, "mode", *judged ? text_format(arena, "%s→%s", mode, judged) : mode);
    value_add_flag(arena, row, "refused", step_status(step) >= 300 || step->body_error);
}

static void add_copy_keys(Arena *arena, Value *row, const StepRecord *step) {
    add_string(arena, row, "copyFor", text_printable(arena, step->fuzz_setup));
    value_add_text(arena, row, "purpose", step->fuzz_role);
}

/* What the flow and the grid need to know of a step of the plan. */
static void add_plan_keys(Arena *arena, Value *row, const StepRecord *step) {
    NameList inputs = {0}, sources = {0};
    VALUE_EACH_MEMBER (input, step->inputs)
        LIST_PUSH(arena, &inputs, string_to_text(arena, input->key));
    LIST_EACH (const ResolutionRecord, resolution, &step->resolutions)
        if (resolution->from_step)
            names_add_unique(arena, &sources, text_printable(arena, resolution->from_step));
    LIST_EACH (const SelectionRecord, selection, &step->selections)
        names_add_unique(arena, &sources, text_printable(arena, selection->source_node));
    if (step->cleanup_for)
        names_add_unique(arena, &sources, text_printable(arena, step->cleanup_for));
    value_add_text(arena, row, "cleanupFor", step->cleanup_for);
    value_add(arena, row, "inputs", value_names(arena, &inputs));
    value_add_names(arena, row, "reads", &sources);
}

static Value *row_of(Arena *arena, size_t run, const Event *event) {
    const StepRecord *step = event->step;
    const MessageRecord *request = message_or_empty(step->request);
    Value *row = value_object(arena);
    value_add_integer(arena, row, "run", (int64_t)run);
    value_add_text(arena, row, "role", role_of(event));
    add_string(arena, row, "step", text_printable(arena, step_id(step)));
    value_add_text(arena, row, "node", step->node);
    value_add_count(arena, row, "status", step_status(step));
    value_add_text(arena, row, "grpcCode", message_or_empty(step->response)->grpc_code);
    value_add_integer(arena, row, "ms", step->duration_ms);
    value_add_count(arena, row, "times", step->times);
    value_add_flag(arena, row, "abridged", step->abridged);
    value_add_text(arena, row, "method", request->method);
    value_add(arena, row, "url", value_string(arena, utf8_truncate(request->url, ROW_URL_BYTES)));
    value_add_flag(arena, row, "failed", !event->passed);
    value_add_text(arena, row, "cause", step_cause_id(arena, event));
    if (step->fuzz)
        add_case_keys(arena, row, step, step->fuzz);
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
    if (cause->recorded)
        value_add_names(arena, view, "operations", &cause->recorded->operations);
    value_add_text(arena, view, "sent", cause->sent);
    value_add_text(arena, view, "result", cause->result);
    value_add_text(arena, view, "note", cause->note);
    value_add_text(arena, view, "replay", cause->replay);
    value_add(arena, view, "marks", value_names(arena, &cause->marks));
    value_add_flag(arena, view, "fails", cause->fails);
    value_add_integer(arena, view, "count", cause->count);
    if (cause->row != NOT_FOUND)
        value_add_integer(arena, view, "row", (int64_t)cause->row);
    value_add(arena, view, "detail", detail_of(arena, cause->example, cause->recorded));
    const StepRecord *later = cause->example->later;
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

static void add_exchange(Arena *scratch, void *state, const Event *event) {
    Exchanges *exchanges = state;
    page_list_add(&exchanges->rows, row_of(scratch, exchanges->run, event));
    page_list_add(&exchanges->details, detail_of(scratch, event->step, NULL));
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
