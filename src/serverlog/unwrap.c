#include "serverlog/unwrap.h"

#include "data/json.h"
#include "serverlog/heading.h"

#define LONGEST_PREFIX 100
#define DEPTH_LIMIT 6

static String without_colours(Arena *arena, String line) {
    if (string_find_byte(line, '\033', 0) == NOT_FOUND)
        return line;
    Buffer out = {.arena = arena};
    for (size_t at = 0; at < line.length; at++) {
        if (line.bytes[at] != '\033' || at + 1 == line.length || line.bytes[at + 1] != '[') {
            buffer_add_byte(&out, line.bytes[at]);
            continue;
        }
        for (at += 2; at < line.length && !ascii_is_letter(line.bytes[at]);)
            at++;
    }
    return buffer_string(&out);
}

/* Each of these is put before every line of a trace, by what collects the log. */
static String without_prefix(String line) {
    String head = string_slice(line, 0, LONGEST_PREFIX), word, rest;
    if (!string_cut(head, ' ', &word, &rest) || word.length == 0)
        return line;
    /* docker compose: "web-1  | " */
    size_t bar = string_find_byte(head, '|', word.length);
    if (bar != NOT_FOUND && ascii_is_letter(word.bytes[0]) &&
        string_trim(string_slice(head, word.length, bar)).length == 0)
        return string_slice(line, bar + 2, NOT_FOUND);
    /* journalctl and syslog: "Jan 01 10:00:00 host app[12]: " */
    size_t close = string_find(head, STRING("]: "), 0), open = close;
    while (close != NOT_FOUND && open > 0 && ascii_is_digit(head.bytes[open - 1]))
        open--;
    if (open < close && open > 1 && head.bytes[open - 1] == '[' && head.bytes[open - 2] != ' ' &&
        open > word.length)
        return string_slice(line, close + 3, NOT_FOUND);
    /* kubectl logs --prefix, and --timestamps there or in Docker; a node's files add "stderr F". */
    bool is_time = word.length >= 20 && word.bytes[4] == '-' && word.bytes[10] == 'T';
    if (!is_time && !string_starts_with(word, STRING("[pod/")))
        return line;
    bool has_stream = string_starts_with(rest, STRING("stdout F ")) ||
                      string_starts_with(rest, STRING("stderr F "));
    return string_slice(line, word.length + 1 + (has_stream ? strlen("stdout F ") : 0), NOT_FOUND);
}

static void add_lines(Arena *arena, StringList *lines, String text) {
    bool is_empty = text.length == 0;
    text.length -= string_ends_with(text, STRING("\n"));
    for (String line; !is_empty && string_next_piece(&text, '\n', &line);) {
        line.length -= string_ends_with(line, STRING("\r"));
        line = without_colours(arena, line);
        LIST_PUSH(arena, lines, line);
    }
}

/* The first of the space-separated keys that holds a string or a number. */
static String first_text(const Value *object, const char *keys) {
    String rest = string_of(keys);
    for (String key; string_next_piece(&rest, ' ', &key);) {
        const Value *value = value_lookup(object, key);
        if (value_has_text(value) && value->text.length)
            return value->text;
    }
    return STRING("");
}

static String join(Arena *arena, const String *parts, size_t count) {
    Buffer out = {.arena = arena};
    for (size_t i = 0; i < count; i++)
        buffer_add(&out, parts[i]);
    return buffer_string(&out);
}

#define JOIN(arena, ...)                                                                           \
    join((arena), (const String[]){__VA_ARGS__}, COUNT_OF(((const String[]){__VA_ARGS__})))

/* For a stack that does not start with its exception. Empty if the object says nothing. */
static String heading_of(Arena *arena, const Value *object) {
    String type =
        first_text(object, "exc_type exception_class error.type error.kind class type name");
    String message = first_text(object, "panic exc_value exception_message error.message error err "
                                        "message Message msg");
    string_cut(message, '\n', &message, &(String){0});
    if (value_get(object, "panic"))
        type = STRING("panic");
    Heading named;
    bool names_type = string_is(type, "panic") || heading_parse(type, &named) ||
                      value_get(object, "class") || value_get(object, "exc_type");
    return names_type && type.length > 0 ? JOIN(arena, type, STRING(": "), message) : message;
}

/* {file, line, function}, under the names that structlog, zerolog, Log4j and Monolog give them. */
static bool add_frame_object(Arena *arena, StringList *lines, const Value *item) {
    String file = first_text(item, "file filename source"), line = first_text(item, "line lineno");
    String function = first_text(item, "function func method name");
    Runtime runtime;
    if (line.length == 0 || !runtime_of_file(file, &runtime))
        return false;
    String text = JOIN(arena, file, STRING(":"), line);
    if (runtime == RUNTIME_PYTHON)
        text = JOIN(arena, STRING("  File \""), file, STRING("\", line "), line, STRING(", in "),
                    function);
    else if (runtime == RUNTIME_JAVA)
        text = JOIN(arena, STRING("at "), first_text(item, "class className"), STRING("."),
                    function, STRING("("), text, STRING(")"));
    else if (runtime == RUNTIME_RUBY)
        text = JOIN(arena, text, STRING(":in '"), function, STRING("'"));
    else if (runtime != RUNTIME_GO && runtime != RUNTIME_PHP)
        text = JOIN(arena, STRING("at "), function, STRING(" ("), text, STRING(")"));
    LIST_PUSH(arena, lines, text);
    return true;
}

/* The lines of a member that holds a stack; else none. */
static StringList stack_lines(Arena *arena, const Value *value) {
    StringList lines = {0};
    add_lines(arena, &lines, value_as_string(value));
    VALUE_EACH_ITEM (item, value)
        if (!add_frame_object(arena, &lines, item))
            add_lines(arena, &lines, value_as_string(item));
    Frame frame;
    String rest;
    bool may_be_stack = lines.count > 1 || value_is(value, VALUE_ARRAY) ||
                        string_contains(value_as_string(value), STRING("panicked at '"));
    LIST_EACH (const String, line, &lines)
        if (may_be_stack &&
            (frame_parse(*line, &frame, &rest) || string_contains(*line, STRING("panicked at ")) ||
             string_contains(*line, STRING("Traceback (most"))))
            return lines;
    return (StringList){0};
}

static void add_stack(Arena *arena, StringList *lines, const Value *owner, String heading,
                      const StringList *stack) {
    Frame frame;
    String rest;
    bool is_python = frame_parse(stack->items[0], &frame, &rest) && frame.runtime == RUNTIME_PYTHON;
    LIST_PUSH(arena, lines, is_python ? STRING("Traceback (most recent call last):") : heading);
    /* Monolog has the place of the throw beside the stack. */
    String thrown_at = first_text(owner, "file");
    if (frame_parse(thrown_at, &frame, &rest) && frame.runtime == RUNTIME_PHP)
        LIST_PUSH(arena, lines, thrown_at);
    LIST_EACH (const String, line, stack)
        LIST_PUSH(arena, lines, *line);
    LIST_PUSH(arena, lines, is_python ? heading : STRING(""));
}

static void add_stacks(Arena *arena, StringList *lines, const Value *value, String heading,
                       int depth) {
    if (depth > DEPTH_LIMIT)
        return;
    String own = heading_of(arena, value);
    heading = own.length > 0 ? own : heading;
    VALUE_EACH_ITEM (item, value)
        add_stacks(arena, lines, item, heading, depth + 1);
    VALUE_EACH_MEMBER (member, value) {
        StringList stack = stack_lines(arena, member->value);
        if (stack.count > 0)
            add_stack(arena, lines, value, heading, &stack);
        else if (value_count(member->value) > 0)
            add_stacks(arena, lines, member->value, heading, depth + 1);
    }
}

/* The record may follow a logger's own words: `ERROR failed {"stack": "..."}`. */
static const Value *record_in(Arena *arena, String line) {
    size_t open = string_find(line, STRING("{\""), 0);
    if (open == NOT_FOUND || !string_ends_with(string_trim(line), STRING("}")) ||
        (open > 0 && !string_contains(line, STRING("\\n"))))
        return NULL;
    return json_parse(arena, string_slice(line, open, NOT_FOUND), NULL);
}

/* logfmt keeps a stack on one line: stack="goroutine 1 [running]:\nmain.f()\n\t/app/x.go:3". */
static Unwrapped unescape(Arena *arena, String line) {
    static const char *const escapes[][2] = {{"\\n", "\n"}, {"\\t", "\t"}, {"\\\"", "\""}};
    String text = line;
    if (string_contains(line, STRING("\\n\\t")) || string_contains(line, STRING("\\n  ")))
        for (size_t i = 0; i < COUNT_OF(escapes); i++)
            text = string_replace(arena, text, string_of(escapes[i][0]), string_of(escapes[i][1]));
    Unwrapped result = {0};
    if (text.length < line.length) {
        text.length -= string_ends_with(text, STRING("\""));
        result.lines = stack_lines(arena, value_string(arena, text));
    }
    result.is_whole = result.lines.count > 0;
    if (!result.is_whole)
        LIST_PUSH(arena, &result.lines, line);
    return result;
}

static Unwrapped unwrap(Arena *arena, String line, int depth) {
    line.length -= string_ends_with(line, STRING("\n"));
    line.length -= string_ends_with(line, STRING("\r"));
    line = without_prefix(without_prefix(without_colours(arena, line)));
    const Value *record = depth < DEPTH_LIMIT ? record_in(arena, line) : NULL;
    if (!record)
        return unescape(arena, line);
    Unwrapped result = {.is_whole = true};
    add_stacks(arena, &result.lines, record, STRING(""), 0);
    if (result.lines.count > 0)
        return result;
    /* Docker's files and journalctl -o json make a record of each line. */
    String inner = first_text(record, "log MESSAGE message msg textPayload");
    inner.length -= string_ends_with(inner, STRING("\n"));
    string_cut(inner, '\n', &inner, &(String){0});
    return unwrap(arena, inner, depth + 1);
}

Unwrapped log_line_unwrap(Arena *arena, String line) {
    return unwrap(arena, line, 0);
}
