#include "report/show/show.h"

#include <stdlib.h>

#include "report/archive/reader.h"
#include "report/show/views.h"

#define STEPS_LISTED 30

typedef struct {
    const StepRecord *record;
    bool is_cleanup;
    size_t count;
    NameList ids; /* of the first few */
} Matches;

typedef struct {
    Arena *arena;
    const char *wanted;
    Matches by_id, by_name, all;
} StepSearch;

/* A cause holds the smallest case's exchange, which no step of the run need have. */
static const StepRecord *step_of_cause(Arena *arena, const CauseRecord *given) {
    CauseRecord *cause = record_copy(arena, &cause_record_type, given);
    cause->example.id = cause->id;
    cause->example.node = cause->operation;
    return &cause->example;
}

static void add_match(Arena *arena, Matches *matches, const Event *event, bool keeps_record) {
    if (matches->count++ == 0 && keeps_record) {
        matches->record = event->cause ? step_of_cause(arena, event->cause)
                                       : record_copy(arena, &step_record_type, event->step);
        matches->is_cleanup = event->section == SECTION_CLEANUP;
    }
    if (matches->count <= STEPS_LISTED)
        LIST_PUSH(arena, &matches->ids,
                  text_printable(arena, event->cause ? event->cause->id : step_id(event->step)));
}

static void search_event(void *state, const Event *event) {
    StepSearch *search = state;
    if (event->cause && text_equal(event->cause->id, search->wanted))
        add_match(search->arena, &search->by_name, event, true);
    if (!event->step)
        return;
    add_match(search->arena, &search->all, event, false);
    if (text_equal(step_id(event->step), search->wanted))
        add_match(search->arena, &search->by_id, event, true);
    else if (step_is_called(event->step, search->wanted))
        add_match(search->arena, &search->by_name, event, true);
}

static const char *matches_text(Arena *arena, const Matches *matches) {
    const char *ids = matches->count > 0 ? names_join(arena, &matches->ids, ", ") : "none";
    size_t more = matches->count - matches->ids.count;
    return more > 0 ? text_format(arena, "%s and %zu more", ids, more) : ids;
}

static bool find_step(const View *view, Matches *found) {
    Arena *arena = view->arena;
    StepSearch search = {arena, view->options->step};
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

    return true;
}

/* One request of a repeated step, as a step of its own. */
static const StepRecord *pick_iteration(const View *view, const StepRecord *step) {
    size_t count = step->iterations.count, wanted = view->options->iteration;
    const char *id = text_quote(view->arena, step_id(step));
    if (count == 0)
        error_fail(view->error, "step %s does not repeat, so it has no iterations", id);
    else if (wanted > count)
        error_fail(view->error, "no iteration %zu: step %s has iterations 1 to %zu", wanted, id,
                   count);
    if (wanted > count)
        return NULL;
    const StepRecord *iteration = &step->iterations.items[wanted - 1];
    StepRecord *picked = arena_duplicate(view->arena, step, sizeof *step);
    picked->duration_ms = iteration->duration_ms;
    picked->inputs = iteration->inputs ? iteration->inputs : step->inputs;
    picked->request = iteration->request;
    picked->response = iteration->response;
    picked->outputs = iteration->outputs;
    picked->error = iteration->error;
    picked->oas_validation = iteration->oas_validation;
    picked->retry_count = iteration->retry_count;
    picked->retried_on.count = picked->iterations.count = picked->validation.results.count = 0;
    picked->repeat_stop = NULL;
    return picked;
}

static bool view_curl(const View *view, const StepRecord *step) {
    const char *line = step_curl_line(view->arena, step);
    if (!line)
        return error_fail(
            view->error, "step %s has no curl line: %s", text_quote(view->arena, step_id(step)),
            step->request ? "only the start of its body was kept" : "it sent no request");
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
    const StepRecord *step = options->iteration ? pick_iteration(view, found.record) : found.record;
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
