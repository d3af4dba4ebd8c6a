#include "serverlog/partial.h"

#include "base/excerpt.h"

#define FRAME_LIMIT 1000
#define CHAIN_LIMIT 16
#define LONGEST_MESSAGE 1024

/* The lines of a message, before the trace goes on. */
#define LONGEST_GAP 12

static bool starts(String text, const char *prefix) {
    return string_starts_with(text, string_of(prefix));
}

static bool has(String text, const char *part) {
    return string_contains(text, string_of(part));
}

static Thrown *latest(const PartialTrace *partial) {
    return &partial->chain.items[partial->chain.count - 1];
}

static Heading heading_copy(Arena *arena, Heading heading) {
    return (Heading){.type = string_copy(arena, excerpt_of(heading.type, LONGEST_MESSAGE)),
                     .message = string_copy(arena, excerpt_of(heading.message, LONGEST_MESSAGE))};
}

static bool add_thrown(PartialTrace *partial, Heading heading) {
    if (partial->chain.count == CHAIN_LIMIT)
        return false;
    Thrown thrown = {.heading = heading_copy(partial->arena, heading)};
    LIST_PUSH(partial->arena, &partial->chain, thrown);
    partial->gap = 0;
    partial->is_aside = false;
    return true;
}

static bool add_frame(PartialTrace *partial, Frame frame) {
    Frames *frames = &latest(partial)->frames;
    partial->gap = 0;
    if (partial->is_aside || frames->count == FRAME_LIMIT)
        return frames->count < FRAME_LIMIT;
    frame.file = string_copy(partial->arena, frame.file);
    frame.function = string_copy(partial->arena, frame.function);
    if (frame.runtime == RUNTIME_GO || frame.runtime == RUNTIME_RUST)
        frame.function = partial->function;
    /* PHP names the function that is called there, which is the one that the last frame is in. */
    if (frame.runtime == RUNTIME_PHP) {
        Frame *last = frames->count > 0 ? &frames->items[frames->count - 1] : NULL;
        /* A built-in function throws at the place of its call. */
        if (frames->count == 1 && last->line == frame.line && last->function.length == 0 &&
            string_equal(last->file, frame.file) && !has(frame.function, "->"))
            return true;
        if (last)
            last->function = frame.function;
        frame.function = STRING("");
    }
    partial->function = STRING("");
    LIST_PUSH(partial->arena, frames, frame);
    return true;
}

/* Python */

/* An exception group draws a margin of bars. */
static size_t python_indent(String line) {
    size_t at = 0;
    while (at < line.length && (line.bytes[at] == ' ' || line.bytes[at] == '|'))
        at++;
    return at;
}

static bool starts_traceback(String line) {
    return string_ends_with(string_trim(line), STRING("Traceback (most recent call last):"));
}

static bool add_traceback(PartialTrace *partial, String line) {
    size_t indent = python_indent(line);
    String text = string_slice(line, indent, NOT_FOUND);
    /* After a logger's own words, the lines that follow start at the margin. */
    partial->indent = starts(text, "Traceback")           ? indent
                      : starts(text, "+ Exception Group") ? indent + 2
                      : starts(text, "Exception Group")   ? indent
                                                          : 0;
    partial->is_linked = partial->is_raise = false;
    return add_thrown(partial, (Heading){0});
}

/* What was being handled is the cause if the handler only raises something else in its place. If
 * the handler went on and then crashed, it is beside the point. */
static void end_traceback(PartialTrace *partial, String text) {
    Heading heading;
    string_cut(text, ':', &heading.type, &heading.message);
    heading.message = string_trim(heading.message);
    latest(partial)->heading = heading_copy(partial->arena, heading);
    /* The members of a group follow, and say more than it does. */
    bool is_group = string_ends_with(heading.type, STRING("ExceptionGroup"));
    if (partial->is_implicit && !partial->is_raise && !is_group) {
        partial->chain.items[0] = *latest(partial);
        partial->chain.count = 1;
    }
    partial->is_implicit = false;
    partial->is_linked = is_group;
    partial->gap = 0;
}

static bool add_python(PartialTrace *partial, String line) {
    size_t indent = python_indent(line);
    String text = string_trim(string_slice(line, indent, NOT_FOUND)), rest;
    Frame frame;
    if (starts_traceback(line))
        return partial->is_linked && add_traceback(partial, line);
    if (latest(partial)->heading.type.length > 0) {
        partial->is_implicit |= starts(text, "During handling of the above exception");
        partial->is_linked |=
            partial->is_implicit || starts(text, "The above exception was the direct");
        return partial->gap++ < LONGEST_GAP && !frame_parse(text, &frame, &rest) &&
               !has(text, " panicked at ");
    }
    if (frame_parse(text, &frame, &rest) && frame.runtime == RUNTIME_PYTHON) {
        partial->is_raise = false;
        return add_frame(partial, frame);
    }
    String name;
    string_cut(text, ':', &name, &rest);
    /* A line of another thread's may come in between. */
    if (indent <= partial->indent && name.length > 0 && !has(name, " ") &&
        (ascii_is_letter(name.bytes[0]) || name.bytes[0] == '_') && !string_is(name, "INFO"))
        end_traceback(partial, text);
    else
        partial->is_raise |= starts(text, "raise ") || has(text, ": raise ");
    return partial->gap++ < LONGEST_GAP;
}

/* Go */

/* shop.(*Cart).Total(0xc000, {0x1, 0x2}) without its arguments; empty for any other line. */
static String go_function(String line) {
    String text = string_trim(line);
    if (starts(text, "->"))
        text = string_trim(string_slice(text, 2, NOT_FOUND));
    if (string_ends_with(text, STRING(")")))
        text = string_slice(text, 0, string_find_last_byte(text, '('));
    return has(text, " ") || text.length > LONGEST_MESSAGE ? STRING("") : text;
}

static bool add_go(PartialTrace *partial, String line) {
    Frame frame;
    String rest;
    if (frame_parse(line, &frame, &rest))
        return frame.runtime == RUNTIME_GO && add_frame(partial, frame);
    String function = go_function(line);
    /* Gin puts a line of source under each frame, and chi a blank one after the first. */
    bool goes_on = function.length > 0 || starts(line, "\t") || starts(line, " ") ||
                   starts(line, "created by ") || starts(line, "...");
    if (!goes_on || partial->gap++ >= 2)
        return false;
    partial->function = string_copy(partial->arena, function);
    return true;
}

static bool start_go(PartialTrace *partial, Frame frame, const StringList *earlier) {
    Heading heading = {0}, panic;
    bool is_dump = false;
    for (size_t i = earlier->count; i-- > 0 && heading.type.length == 0;) {
        String line = string_trim(earlier->items[i]);
        if (i + 1 == earlier->count && go_function(line).length > 0) {
            partial->function = string_copy(partial->arena, go_function(line));
        } else if (heading_parse_panic(line, &panic)) {
            /* Gin says "panic recovered:", then the request, and last the value. */
            bool is_bare = panic.message.length == 0 || string_ends_with(line, STRING(":"));
            heading =
                (Heading){.type = panic.type, .message = is_bare ? heading.message : panic.message};
        } else if (starts(line, "goroutine ")) {
            is_dump = true;
        } else if (heading.message.length == 0) {
            heading.message = line;
        }
    }
    /* The other goroutines, after the one that panicked. */
    if (is_dump && heading.type.length == 0 && heading.message.length == 0)
        return false;
    return add_thrown(partial, heading) && add_frame(partial, frame);
}

/* Rust */

/* "thread 'x' panicked at src/a.rs:1:2:" and the message below; before 1.73,
 * "thread 'x' panicked at 'message', src/a.rs:1:2". */
static bool start_rust(PartialTrace *partial, String line) {
    size_t at = string_find(line, STRING("panicked at "), 0);
    if (at == NOT_FOUND)
        return false;
    String place = string_trim(string_slice(line, at + strlen("panicked at "), NOT_FOUND));
    Heading heading = {.type = STRING("panic")};
    size_t space = string_find_last_byte(place, ' ');
    if (starts(place, "'") && space != NOT_FOUND && space >= 3) {
        heading.message = string_slice(place, 1, space - 2);
        place = string_slice(place, space + 1, NOT_FOUND);
    } else {
        string_cut(place, ' ', &place, &heading.message);
    }
    place.length -= string_ends_with(place, STRING(":"));
    Frame frame = {.runtime = RUNTIME_RUST};
    partial->runtime = RUNTIME_RUST;
    return place.length < LONGEST_MESSAGE && frame_parse_place(place, &frame) &&
           add_thrown(partial, heading) && add_frame(partial, frame);
}

static bool add_rust(PartialTrace *partial, String line) {
    String text = string_trim(line), rest;
    Heading *heading = &latest(partial)->heading;
    Frame frame;
    size_t digits = string_skip_digits(text, 0);
    if (has(text, "panicked at "))
        return false;
    if (frame_parse(text, &frame, &rest))
        return frame.runtime == RUNTIME_RUST && add_frame(partial, frame);
    if (heading->message.length == 0 && partial->gap == 0) {
        *heading = heading_copy(partial->arena, (Heading){.type = heading->type, .message = text});
    } else if (digits > 0 && starts(string_slice(text, digits, NOT_FOUND), ": ")) {
        partial->function =
            string_copy(partial->arena, string_slice(text, digits + 2, LONGEST_MESSAGE));
        return partial->gap++ < FRAME_LIMIT;
    }
    return partial->gap++ < 4 && !starts(text, "note: ") && !starts_traceback(text);
}

/* Java, Node, .NET, Ruby and PHP: the exception, and then its frames */

static Heading heading_before(const StringList *earlier) {
    Heading nearest = {0}, heading;
    for (size_t i = earlier->count; i-- > 0;) {
        String line = string_trim(earlier->items[i]);
        if (heading_parse(line, &heading))
            return heading;
        if (nearest.type.length + nearest.message.length == 0 && !string_is(line, "Stack trace:") &&
            !string_is(line, "[stacktrace]"))
            nearest = heading;
    }
    return nearest;
}

static bool add_heading(PartialTrace *partial, Heading heading) {
    Frame frame;
    bool has_place = partial->runtime == RUNTIME_PHP && heading_take_place(&heading, &frame);
    return add_thrown(partial, heading) && (!has_place || add_frame(partial, frame));
}

static bool take_link(String *text) {
    static const char *const links[] = {"Caused by: ", "[cause]: ", "cause: ", "Next "};
    for (size_t i = 0; i < COUNT_OF(links); i++) {
        if (starts(*text, links[i])) {
            *text = string_slice(*text, strlen(links[i]), NOT_FOUND);
            return true;
        }
    }
    return false;
}

static bool add_other(PartialTrace *partial, String line) {
    String text = string_trim(line), rest;
    Frame frame;
    Heading heading;
    /* A second Ruby frame with a message starts the next trace. */
    if (frame_parse(text, &frame, &rest))
        return frame.runtime == partial->runtime && rest.length == 0 && add_frame(partial, frame);
    bool is_nested = partial->is_aside && starts(line, "\t");
    if (!is_nested && take_link(&text)) {
        heading_parse(text, &heading);
        return add_heading(partial, heading);
    }
    partial->is_aside |= starts(text, "Suppressed: ");
    if (partial->gap++ >= LONGEST_GAP)
        return false;
    const Thrown *thrown = latest(partial);
    bool awaits_frames = thrown->frames.count == 0 ||
                         (partial->runtime == RUNTIME_RUBY && thrown->frames.count == 1 &&
                          partial->gap <= 4 && !heading_parse(text, &heading));
    bool is_php_link =
        partial->runtime == RUNTIME_PHP && (text.length == 0 || string_is(text, "Stack trace:"));
    return awaits_frames || is_nested || is_php_link || starts(text, "Suppressed: ") ||
           starts(text, "... ") || starts(text, "--- End of ");
}

bool partial_start(Arena *arena, PartialTrace *partial, String line, const StringList *earlier) {
    *partial = (PartialTrace){.arena = arena, .runtime = RUNTIME_PYTHON};
    if (starts_traceback(line))
        return add_traceback(partial, line);
    if (start_rust(partial, line))
        return true;
    Frame frame;
    String rest;
    if (!frame_parse(line, &frame, &rest) || frame.runtime == RUNTIME_PYTHON ||
        frame.runtime == RUNTIME_RUST)
        return false;
    partial->runtime = frame.runtime;
    if (frame.runtime == RUNTIME_GO)
        return start_go(partial, frame, earlier);
    Heading heading = heading_before(earlier);
    if (rest.length > 0)
        heading_parse(rest, &heading);
    /* Frames with nothing before them are the rest of a trace whose start was missed. */
    return heading.type.length + heading.message.length > 0 && add_heading(partial, heading) &&
           add_frame(partial, frame);
}

bool partial_add(PartialTrace *partial, String line) {
    return partial->runtime == RUNTIME_PYTHON ? add_python(partial, line)
           : partial->runtime == RUNTIME_GO   ? add_go(partial, line)
           : partial->runtime == RUNTIME_RUST ? add_rust(partial, line)
                                              : add_other(partial, line);
}

static Frames reversed(Arena *arena, const Frames *frames) {
    Frames result = {0};
    for (size_t i = frames->count; i-- > 0;)
        LIST_PUSH(arena, &result, frames->items[i]);
    return result;
}

bool partial_read(Arena *arena, const PartialTrace *partial, Trace *trace) {
    bool is_python = partial->runtime == RUNTIME_PYTHON;
    bool has_root_first = is_python || partial->runtime == RUNTIME_PHP;
    Thrown chain[CHAIN_LIMIT];
    size_t count = 0;
    for (size_t i = 0; i < partial->chain.count; i++) {
        Thrown thrown = partial->chain.items[has_root_first ? i : partial->chain.count - 1 - i];
        if (is_python && (thrown.heading.type.length == 0 ||
                          (string_ends_with(thrown.heading.type, STRING("ExceptionGroup")) &&
                           partial->chain.count > 1)))
            continue;
        if (is_python)
            thrown.frames = reversed(arena, &thrown.frames);
        chain[count++] = thrown;
    }
    return trace_of_chain(arena, chain, count, trace);
}
