/* One part of a step, such as its response body, or what a path selects in it. */
#include "base/utf8.h"
#include "data/json.h"
#include "data/json_path.h"
#include "report/archive/reader.h"
#include "report/show/views.h"

#define KEYS_LISTED 30

static const char *const nouns[] = {
    [STEP_PART_NONE] = "response body",     [STEP_PART_REQUEST] = "request body",
    [STEP_PART_RESPONSE] = "response body", [STEP_PART_INPUTS] = "inputs",
    [STEP_PART_OUTPUTS] = "outputs",        [STEP_PART_RESOLUTIONS] = "resolutions"};

static const Value *part_of(Arena *arena, const StepRecord *step, StepPart part) {
    if (part == STEP_PART_RESOLUTIONS)
        return record_list_value(arena, &resolution_record_type, &step->resolutions);
    if (part == STEP_PART_INPUTS || part == STEP_PART_OUTPUTS) {
        const Value *values = part == STEP_PART_INPUTS ? step->inputs : step->outputs;
        return value_count(values) > 0 ? values : NULL;
    }
    const MessageRecord *message = part == STEP_PART_REQUEST ? step->request : step->response;
    const Value *fields = message_form_fields(arena, message);
    return fields ? fields : message_or_empty(message)->body;
}

static const JsonPath *compile_path(Arena *arena, const char *path, Error *error) {
    return json_path_compile(arena, string_of(path), JSON_PATH_REWRITTEN, NO_LOCATION, error);
}

static const char *contents_text(Arena *arena, const Value *value) {
    size_t count = value_count(value);
    if (value_is(value, VALUE_ARRAY))
        return text_format(arena, "is an array of %zu item%s", count, text_plural(count));
    if (!value_is(value, VALUE_OBJECT) || count == 0)
        return text_format(arena, "is %s", value_is_empty(value) ? "empty" : value_describe(value));
    NameList keys = {0};
    for (size_t i = 0; i < count && i < KEYS_LISTED; i++)
        LIST_PUSH(arena, &keys, string_printable(arena, value->members[i].key));
    return text_format(arena, "has the keys %s%s", names_join(arena, &keys, ", "),
                       count > KEYS_LISTED ? " and more" : "");
}

/* What is at the longest start of the path that does select something. */
static const char *nearest_contents(Arena *arena, const Value *part, String path) {
    for (size_t dot; (dot = string_find_last_byte(path, '.')) != NOT_FOUND;) {
        path = string_slice(path, 0, dot);
        Error ignored = {.arena = arena};
        const JsonPath *start = compile_path(arena, string_to_text(arena, path), &ignored);
        const Value *found = start ? json_path_get(arena, start, part) : NULL;
        if (found)
            return text_format(arena, "%s %s", string_quote(arena, path),
                               contents_text(arena, found));
    }
    return text_format(arena, "it %s", contents_text(arena, part));
}

static const Value *select_in_step(Arena *arena, const StepRecord *step, const ShowOptions *options,
                                   Error *error) {
    const char *id = text_quote(arena, step_id(step));
    const char *noun = nouns[options->part];
    const Value *part = part_of(arena, step, options->part);
    if (!part)
        error_fail(error, "step %s has no %s", id, noun);
    if (!part || !options->path)
        return part;
    const JsonPath *path = compile_path(arena, options->path, error);
    const Value *selected = path ? json_path_get(arena, path, part) : NULL;
    if (path && !selected)
        error_fail(error, "path %s selects nothing in the %s of step %s; %s",
                   text_quote(arena, options->path), noun, id,
                   nearest_contents(arena, part, string_of(options->path)));
    return selected;
}

static String json_text(Arena *arena, const Value *value, bool compact) {
    Buffer out = {.arena = arena};
    json_write(&out, value, JSON_VALID_UTF8 | (compact ? JSON_COMPACT : JSON_INDENTED));
    return json_text_for_terminal(arena, buffer_string(&out));
}

static void warn_of_cut(Error *error, const char *what, size_t limit) {
    error_warn(error, NO_LOCATION,
               "%s cut at %zu bytes; narrow it with --path, or lift the limit with --max-bytes 0",
               what, limit);
}

static bool is_too_long(String text, const ShowOptions *options) {
    return options->max_bytes > 0 && text.length > options->max_bytes;
}

const char *show_part_text(Arena *arena, const StepRecord *step, const ShowOptions *options,
                           Error *error) {
    const Value *value = select_in_step(arena, step, options, error);
    if (!value)
        return NULL;

    String text =
        options->shape && !options->json
            ? shape_text(arena, value)
            : json_text(arena, options->shape ? shape_json(arena, value) : value, options->compact);
    if (!is_too_long(text, options))
        return text.bytes;
    warn_of_cut(error, text_format(arena, "output of %zu bytes", text.length), options->max_bytes);
    return string_to_text(arena, utf8_truncate(text, options->max_bytes));
}

typedef struct {
    const View *view;
    const JsonPath *path; /* or NULL */
    Arena *scratch;
    bool prints; /* the first pass only measures */
    size_t count, id_width;
    bool cut_any;
} Listing;

static void print_entry(Listing *listing, const StepRecord *step, const char *id,
                        const Value *value) {
    const View *view = listing->view;
    Arena *scratch = listing->scratch;
    if (view->options->json) {
        Value *entry = value_object(scratch);
        value_add_text(scratch, entry, "step_id", step_id(step));
        value_add_text(scratch, entry, "node", step->node);
        value_add(scratch, entry, "value", value);
        json_stream_value(view->json, NULL, entry);
        return;
    }
    String text = json_text(scratch, value, true);
    if (is_too_long(text, view->options)) {
        text = utf8_truncate(text, view->options->max_bytes);
        listing->cut_any = true;
    }
    column_add(&view->text->lines, string_of(id), listing->id_width);
    printout_line(view->text, "  %s", string_to_text(scratch, text));
}

static void list_step(void *state, const Event *event) {
    Listing *listing = state;
    Arena *scratch = listing->scratch;
    if (event->kind != EVENT_STEP_FINISHED)
        return;
    arena_reset(scratch);
    const Value *value = part_of(scratch, event->step, listing->view->options->part);
    if (value && listing->path)
        value = json_path_get(scratch, listing->path, value);
    if (!value)
        return;
    const char *id = text_printable(scratch, step_id(event->step));
    listing->count++;
    if (listing->prints)
        print_entry(listing, event->step, id, value);
    else
        column_widen(&listing->id_width, id);
}

static bool list_steps(Listing *listing) {
    const View *view = listing->view;
    const ShowOptions *options = view->options;
    Reporter reporter = {list_step, listing};
    if (!archive_replay(view->archive, &reporter, view->error))
        return false;
    if (listing->count == 0 && options->path)
        return error_fail(view->error,
                          "path %s selects nothing in the %s of any step; --step ID --shape lists "
                          "the paths of one",
                          text_quote(view->arena, options->path), nouns[options->part]);
    listing->prints = true;
    if (options->json)
        json_stream_open(view->json, NULL, '[');
    bool replayed = archive_replay(view->archive, &reporter, view->error);
    if (options->json)
        json_stream_close(view->json, ']');
    if (listing->cut_any)
        warn_of_cut(view->error, "each long line was", options->max_bytes);
    return replayed;
}

bool view_part_of_every_step(const View *view) {
    const char *written = view->options->path;
    const JsonPath *path = written ? compile_path(view->arena, written, view->error) : NULL;
    if (written && !path)
        return false;
    Listing listing = {view, path, arena_create()};
    bool listed = list_steps(&listing);
    arena_destroy(listing.scratch);
    return listed;
}
