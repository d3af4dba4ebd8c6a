#include "report/show/show.h"

#include <stdlib.h>

#include "report/archive/reader.h"
#include "report/formats/causes.h"
#include "report/show/views.h"

#define STEPS_LISTED 30

typedef struct {
    const Value *record;
    bool is_cleanup;
    size_t count;
    NameList ids; /* of the first few */
} Matches;

typedef struct {
    Arena *arena;
    const char *wanted;
    Matches by_id, by_name, all;
} Search;

static void add_match(Arena *arena, Matches *matches, const Event *event, bool keeps_record) {
    if (matches->count++ == 0 && keeps_record) {
        matches->record = value_copy(arena, event->data);
        matches->is_cleanup = event->section == SECTION_CLEANUP;
    }
    if (matches->count <= STEPS_LISTED)
        LIST_PUSH(arena, &matches->ids,
                  string_printable(arena, value_as_string(step_id(event->data))));
}

static void search_event(void *state, const Event *event) {
    Search *search = state;
    const Value *record = event->data;
    if (event->kind == EVENT_FUZZ_CAUSE && value_is_text(value_get(record, "id"), search->wanted))
        add_match(search->arena, &search->by_name, event, true);
    if (event->kind != EVENT_STEP_FINISHED)
        return;
    add_match(search->arena, &search->all, event, false);
    if (value_is_text(step_id(record), search->wanted))
        add_match(search->arena, &search->by_id, event, true);
    else if (value_is_text(value_get(record, "node"), search->wanted) ||
             value_is_text(value_get(value_get(record, "fuzz"), "id"), search->wanted))
        add_match(search->arena, &search->by_name, event, true);
}

static const char *matches_text(Arena *arena, const Matches *matches) {
    const char *ids = matches->count > 0 ? names_join(arena, &matches->ids, ", ") : "none";
    size_t more = matches->count - matches->ids.count;
    return more > 0 ? text_format(arena, "%s and %zu more", ids, more) : ids;
}

/* A cause holds the smallest case's exchange, which no step of the run need have. */
static const Value *step_of_cause(Arena *arena, const Value *cause) {
    Value *step = value_copy_shallow(arena, cause);
    value_set(arena, step, STRING("stepId"), value_get(cause, "id"));
    value_set(arena, step, STRING("node"), value_get(cause, "operation"));
    value_set(arena, step, STRING("fuzz"), value_get(cause, "case"));
    return step;
}

static bool find_step(const View *view, Matches *found) {
    Arena *arena = view->arena;
    Search search = {arena, view->options->step};
    if (!archive_replay(view->archive, &(Reporter){search_event, &search}, view->error))
        return false;
    const char *wanted = text_quote(arena, search.wanted);
    *found = search.by_id.count > 0 ? search.by_id : search.by_name;
    if (found->count == 0)
        return error_fail(view->error, "no step %s in %s; its steps: %s", wanted,
                          view->archive->name, matches_text(arena, &search.all));
    if (search.by_id.count == 0 && found->count > 1)
        return error_fail(view->error, "%s ran %zu times; name one of these steps: %s", wanted,
                          found->count, matches_text(arena, found));
    if (value_get(found->record, "case"))
        found->record = step_of_cause(arena, found->record);
    return true;
}

/* The step's record with one request's keys in place of the last request's. */
static const Value *pick_iteration(const View *view, const Value *step) {
    static const char *const replaced[] = {"request",       "response",   "outputs",   "error",
                                           "oasValidation", "retryCount", "retriedOn", "validation",
                                           "iterations",    "repeatStop"};
    Arena *arena = view->arena;
    const Value *iterations = value_get(step, "iterations");
    const Value *iteration = value_at(iterations, view->options->iteration - 1);
    const char *id = string_quote(arena, value_as_string(step_id(step)));
    if (!iteration) {
        if (value_count(iterations) == 0)
            error_fail(view->error, "step %s does not repeat, so it has no iterations", id);
        else
            error_fail(view->error, "no iteration %zu: step %s has iterations 1 to %zu",
                       view->options->iteration, id, value_count(iterations));
        return NULL;
    }
    Value *picked = value_copy_shallow(arena, step);
    for (size_t i = 0; i < COUNT_OF(replaced); i++)
        value_set(arena, picked, string_of(replaced[i]), NULL);
    VALUE_EACH_MEMBER (member, iteration)
        value_set(arena, picked, member->key, member->value);
    return picked;
}

static bool view_curl(const View *view, const Value *step) {
    const char *line = step_curl_line(view->arena, step, value_get(step, "fuzz"));
    if (!line)
        return error_fail(view->error, "step %s has no curl line: %s",
                          string_quote(view->arena, value_as_string(step_id(step))),
                          value_get(step, "request") ? "only the start of its body was kept"
                                                     : "it sent no request");
    if (view->options->json)
        json_stream_value(view->json, NULL, value_text(view->arena, line));
    else
        printout_line(view->text, "%s", line);
    return true;
}

static bool wants_part(const ShowOptions *options) {
    return options->part != STEP_PART_NONE || options->path || options->shape;
}

static bool view_one_step(const View *view) {
    const ShowOptions *options = view->options;
    Matches found;
    if (!find_step(view, &found))
        return false;
    const Value *step = options->iteration ? pick_iteration(view, found.record) : found.record;
    if (!step)
        return false;
    if (options->curl)
        return view_curl(view, step);
    if (!wants_part(options)) {
        view_step(view, step, found.is_cleanup);
        return true;
    }
    const char *text = show_part_text(view->arena, step, options, view->error);
    if (text)
        printout_line(view->text, "%s", text);
    return text != NULL;
}

static bool check_options(const Archive *archive, const ShowOptions *options, Error *error) {
    const char *needs_step = options->iteration ? "--iteration"
                             : options->shape   ? "--shape"
                             : options->curl    ? "--curl"
                                                : NULL;
    if (needs_step && !options->step)
        return error_fail(error, "%s needs --step", needs_step);
    if (options->curl && wants_part(options))
        return error_fail(error, "--curl prints the whole request, so it takes no part or path");
    if (options->compact && !options->json &&
        !(options->step && wants_part(options) && !options->shape))
        return error_fail(error, "--compact needs --json, or --step and a part such as --response");
    if (!archive->is_batch || (!options->step && !wants_part(options)))
        return true;
    error_fail(error, "%s is a batch, and steps belong to its runs", archive->name);
    return error_hint(error, "name one of them, as in %s/PLAN", archive->name);
}

bool archive_show(const Archive *archive, const ShowOptions *options, FILE *stream, Error *error) {
    if (!check_options(archive, options, error))
        return false;
    Arena *arena = arena_create();
    OutputFile out = output_to(arena, stream);
    Printout text = {terminal_create(arena, stream), {.arena = arena}};
    JsonStream json = {.out = &out, .compact = options->compact};
    View view = {arena, archive, options, &text, &json, error};
    bool shown = archive->is_batch     ? view_batch(&view)
                 : options->step       ? view_one_step(&view)
                 : wants_part(options) ? view_part_of_every_step(&view)
                                       : view_run(&view);
    if (shown) {
        printout_flush(&text);
        output_flush(&out);
    }
    arena_destroy(arena);
    return shown;
}

const char *archive_show_text(Arena *arena, const Archive *archive, const ShowOptions *options,
                              Error *error) {
    char *bytes = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&bytes, &length);
    if (!stream)
        out_of_memory();
    bool shown = archive_show(archive, options, stream, error);
    fclose(stream);
    const char *text = shown ? string_to_text(arena, (String){bytes, length}) : NULL;
    free(bytes);
    return text;
}
