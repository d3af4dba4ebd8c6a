#include "base/error.h"

#include "base/utf8.h"

enum {
    MOST_NAMES_LISTED = 40,
    LONGEST_NAME_COMPARED = 128,
    EXCERPT_MARGIN = 60, /* characters shown on each side of the caret */
    EXCERPT_LIMIT = 100, /* finding a line means reading the file up to it */
};

static void add_problem(Error *error, Severity severity, Location location, const char *message) {
    LIST_PUSH(error->arena, &error->problems, (Problem){severity, location, message, NULL});
    error->error_count += severity == SEVERITY_ERROR;
}

/* Formats the variadic arguments that follow `format` into `text`. */
#define FORMAT_INTO(text, arena, format)                                                           \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    const char *text = text_format_list(arena, format, arguments);                                 \
    va_end(arguments)

bool error_set(Error *error, Location location, const char *format, ...) {
    FORMAT_INTO(message, error->arena, format);
    add_problem(error, SEVERITY_ERROR, location, message);
    return false;
}

bool error_fail(Error *error, const char *format, ...) {
    FORMAT_INTO(message, error->arena, format);
    add_problem(error, SEVERITY_ERROR, NO_LOCATION, message);
    return false;
}

void error_warn(Error *error, Location location, const char *format, ...) {
    FORMAT_INTO(message, error->arena, format);
    add_problem(error, SEVERITY_WARNING, location, message);
}

void error_note(Error *error, Location location, const char *format, ...) {
    FORMAT_INTO(message, error->arena, format);
    add_problem(error, SEVERITY_NOTE, location, message);
}

const char *severity_name(Severity severity) {
    static const char *const names[] = {"error", "warning", "note"};
    return names[severity];
}

bool error_hint(Error *error, const char *format, ...) {
    FORMAT_INTO(hint, error->arena, format);
    if (error->problems.count > 0)
        error->problems.items[error->problems.count - 1].hint = hint;
    return false;
}

bool error_wrap(Error *error, size_t first, Location location, const char *format, ...) {
    FORMAT_INTO(context, error->arena, format);
    for (size_t i = first; i < error->problems.count; i++) {
        Problem *problem = &error->problems.items[i];
        if (context[0] != '\0')
            problem->message = text_format(error->arena, "%s: %s", context, problem->message);
        if (!problem->location.source)
            problem->location = location;
    }
    return false;
}

void error_append(Error *error, const Error *other) {
    LIST_EACH (const Problem, problem, &other->problems) {
        add_problem(error, problem->severity, problem->location,
                    text_copy(error->arena, problem->message));
        if (problem->hint)
            error_hint(error, "%s", problem->hint);
    }
}

void error_truncate(Error *error, size_t first) {
    while (error->problems.count > first)
        if (error->problems.items[--error->problems.count].severity == SEVERITY_ERROR)
            error->error_count--;
}

static size_t smallest(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Levenshtein distance, ignoring case. `b` is at most LONGEST_NAME_COMPARED long. */
static size_t edit_distance(String a, String b) {
    size_t row[LONGEST_NAME_COMPARED + 1];
    for (size_t j = 0; j <= b.length; j++)
        row[j] = j;
    for (size_t i = 1; i <= a.length; i++) {
        size_t diagonal = row[0];
        row[0] = i;
        for (size_t j = 1; j <= b.length; j++) {
            size_t change = diagonal + (ascii_lower(a.bytes[i - 1]) != ascii_lower(b.bytes[j - 1]));
            diagonal = row[j];
            row[j] = smallest(change, smallest(row[j], row[j - 1]) + 1);
        }
    }
    return row[b.length];
}

const char *names_nearest(const NameList *names, String written) {
    const char *nearest = NULL;
    size_t nearest_distance = 3;
    for (size_t i = 0; i < names->count && written.length <= LONGEST_NAME_COMPARED; i++) {
        String name = string_of(names->items[i]);
        if (name.length > written.length + 2 || written.length > name.length + 2)
            continue;
        size_t distance = edit_distance(name, written);
        if (distance < nearest_distance) {
            nearest = names->items[i];
            nearest_distance = distance;
        }
    }
    return nearest;
}

bool error_suggest(Error *error, String written, const NameList *valid) {
    Arena *arena = error->arena;
    const char *nearest = names_nearest(valid, written);
    if (nearest)
        return error_hint(error, "did you mean %s?", text_quote(arena, nearest));
    if (valid->count == 0)
        return false;
    Arena *scratch = arena_create();
    NameList sorted = {arena_duplicate(scratch, valid->items, valid->count * sizeof *valid->items),
                       valid->count, valid->count};
    names_sort(&sorted);
    sorted.count = smallest(sorted.count, MOST_NAMES_LISTED);
    size_t more = valid->count - sorted.count;
    error_hint(error, "expected one of: %s%s", names_join(scratch, &sorted, ", "),
               more > 0 ? text_format(scratch, " and %zu more", more) : "");
    arena_destroy(scratch);
    return false;
}

static void add_place(Buffer *out, Location location) {
    buffer_add_printable(out, string_of(location.source->name));
    if (location.line > 0)
        buffer_format(out, ":%u", location.line);
    if (location.line > 0 && location.column > 0)
        buffer_format(out, ":%u", location.column);
    buffer_add_text(out, ": ");
}

const char *problem_message(Arena *arena, const Problem *problem) {
    Buffer out = {.arena = arena};
    if (problem->location.source)
        add_place(&out, problem->location);
    buffer_add_text(&out, problem->message);
    if (problem->hint)
        buffer_format(&out, " (%s)", problem->hint);
    return buffer_text(&out);
}

const char *error_message(Arena *arena, const Error *error) {
    NameList messages = {0};
    LIST_EACH (const Problem, problem, &error->problems)
        if (problem->severity == SEVERITY_ERROR)
            LIST_PUSH(arena, &messages, problem_message(arena, problem));
    return names_join(arena, &messages, "; ");
}

static bool find_line(String text, uint32_t number, String *line) {
    String rest = string_slice(text, 0, NOT_FOUND);
    for (uint32_t i = 0; i < number; i++)
        if (!string_next_piece(&rest, '\n', line))
            return false;
    if (number > 0 && string_ends_with(*line, STRING("\r")))
        line->length--;
    return number > 0;
}

static size_t skip_characters(String text, size_t offset, size_t count) {
    for (; count > 0 && offset < text.length; count--)
        utf8_next(text, &offset);
    return offset;
}

/* Only a window around the caret is shown, since minified JSON is all one line. */
static void add_excerpt(Buffer *out, Location location) {
    String line;
    if (!find_line(location.source->text, location.line, &line) || line.length == 0)
        return;
    size_t before = location.column > 0 ? location.column - 1 : 0;
    size_t start = skip_characters(line, 0, before > EXCERPT_MARGIN ? before - EXCERPT_MARGIN : 0);
    size_t caret = skip_characters(line, start, smallest(before, EXCERPT_MARGIN));
    size_t end = skip_characters(line, caret, EXCERPT_MARGIN);

    size_t line_start = out->length;
    buffer_add_text(out, start > 0 ? "    ..." : "    ");
    buffer_add_printable(out, string_slice(line, start, caret));
    size_t indent = utf8_length(string_slice(buffer_string(out), line_start, NOT_FOUND));
    buffer_add_printable(out, string_slice(line, caret, end));
    buffer_add_text(out, end < line.length ? "...\n" : "\n");
    if (location.column > 0) {
        buffer_add_repeated(out, ' ', indent);
        buffer_add_text(out, "^\n");
    }
}

static void render(Buffer *out, const Problem *problem, const char *unplaced_prefix,
                   bool with_excerpt) {
    bool is_placed = problem->location.source != NULL;
    if (is_placed)
        add_place(out, problem->location);
    else
        buffer_add_text(out, unplaced_prefix);
    if (is_placed || problem->severity != SEVERITY_ERROR)
        buffer_format(out, "%s: ", severity_name(problem->severity));
    buffer_add_printable(out, string_of(problem->message));
    buffer_add_byte(out, '\n');
    if (is_placed && with_excerpt)
        add_excerpt(out, problem->location);
    if (problem->hint) {
        buffer_add_text(out, "  hint: ");
        buffer_add_printable(out, string_of(problem->hint));
        buffer_add_byte(out, '\n');
    }
}

void problem_render(Buffer *out, const Problem *problem, const char *unplaced_prefix) {
    render(out, problem, unplaced_prefix, true);
}

void error_render(Buffer *out, const Error *error, const char *unplaced_prefix) {
    for (size_t i = 0; i < error->problems.count; i++)
        render(out, &error->problems.items[i], unplaced_prefix, i < EXCERPT_LIMIT);
}
