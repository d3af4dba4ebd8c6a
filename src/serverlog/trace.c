#include "serverlog/trace.h"

#include "base/excerpt.h"
#include "serverlog/own_code.h"

#define LONGEST_NAME 400
#define LONGEST_MESSAGE 400
#define WORDS_COMPARED 24

/* This far above the throw, the application's frame is often a middleware or one call of a database
 * layer, through which different faults pass. */
#define FAR_FROM_THROW 8

static String base_name(String file) {
    size_t at = file.length;
    while (at > 0 && file.bytes[at - 1] != '/' && file.bytes[at - 1] != '\\')
        at--;
    return string_slice(file, at, NOT_FOUND);
}

/* The plain words of a message, up to its first quoted value or number, which the request may have
 * put there. A database's own words come last, after the statement. */
static void add_steady_words(Buffer *key, String message) {
    size_t dash = string_find(message, STRING(" - "), 0), words = 0;
    String rest = string_slice(message, dash == NOT_FOUND ? 0 : dash + 3, NOT_FOUND);
    for (String word; words < WORDS_COMPARED && string_next_piece(&rest, ' ', &word); words++) {
        size_t letters = 0;
        while (letters < word.length && ascii_is_letter(word.bytes[letters]))
            letters++;
        if (letters == 0 || letters + 1 < word.length)
            return;
        buffer_add(key, string_slice(word, 0, letters));
        if (letters < word.length && words > 0)
            return;
    }
}

static void add_part(Buffer *key, String part) {
    buffer_add(key, part);
    buffer_add_byte(key, '\n');
}

static void set_keys(Arena *arena, Trace *trace, const Frame *thrower, size_t depth) {
    const Frame *site = &trace->site;
    Buffer key = {.arena = arena}, lasting = {.arena = arena};
    add_part(&key, trace_location(arena, trace));
    if (!trace->is_own || depth >= FAR_FROM_THROW || site->line == 0)
        add_part(&key, trace->type);
    if (depth >= 3 * FAR_FROM_THROW)
        add_part(&key, thrower->function);
    /* A Go error's stack is where it was logged, which is one place for all of them. */
    if (!trace->is_own || (site->runtime == RUNTIME_GO && !trace->is_crash))
        add_steady_words(&key, trace->message);
    trace->key = string_hash(buffer_string(&key));

    add_part(&lasting, string_of(trace_label(arena, trace)));
    add_steady_words(&lasting, trace->message);
    if (site->function.length == 0)
        buffer_add_integer(&lasting, site->line);
    trace->lasting_key = string_hash(buffer_string(&lasting));
}

/* The frames above the last panic are those of the code that recovered it and wrote the log. */
static Frames below_panic(Frames frames, bool *has_panicked) {
    size_t first = 0;
    for (size_t i = 0; i + 1 < frames.count; i++)
        if (string_ends_with(frames.items[i].file, STRING("runtime/panic.go")) ||
            string_is(frames.items[i].file, "panic.go"))
            first = i + 1;
    *has_panicked = first > 0;
    return first > 0 ? (Frames){.items = frames.items + first, .count = frames.count - first}
                     : frames;
}

/* shop.Cart.total in Cart.java is in shop/Cart.java. */
static String with_java_package(Arena *arena, const Frame *frame) {
    String package = frame->function;
    for (int parts = 0; parts < 2; parts++) {
        size_t dot = string_find_last_byte(package, '.');
        if (dot == NOT_FOUND || frame->file.length == 0)
            return frame->file;
        package.length = dot;
    }
    package.length++;
    return string_concat(arena, string_replace(arena, package, STRING("."), STRING("/")),
                         frame->file);
}

/* For want of the application's: the innermost that has a line, outside Node's own modules. */
static size_t first_with_place(const Frames *frames) {
    for (size_t i = 0; i < frames->count; i++)
        if (frames->items[i].line > 0 &&
            !string_starts_with(frames->items[i].file, STRING("node:")))
            return i;
    return 0;
}

bool trace_of_chain(Arena *arena, const Thrown *chain, size_t count, Trace *trace) {
    Frames frames = {0};
    bool has_panicked = false;
    /* The root's frames may all be a library's, and the application show only in what wraps it. */
    for (size_t i = 0; i < count; i++) {
        Frames part = below_panic(chain[i].frames, &has_panicked);
        LIST_EACH (const Frame, frame, &part)
            LIST_PUSH(arena, &frames, *frame);
    }
    size_t site = own_code_find(&frames);
    if (frames.count == 0)
        return false;
    Trace found = {.type = has_panicked ? STRING("panic") : chain[0].heading.type,
                   .message = chain[0].heading.message,
                   .is_own = site != NOT_FOUND};
    site = found.is_own ? site : first_with_place(&frames);
    found.site = frames.items[site];
    if (found.site.runtime == RUNTIME_JAVA)
        found.site.file = with_java_package(arena, &found.site);
    found.is_crash = found.site.runtime == RUNTIME_GO
                         ? string_is(found.type, "panic")
                         : !heading_is_refusal(&chain[count - 1].heading);
    found.is_defect =
        found.is_crash && (has_panicked || heading_is_defect(&chain[count - 1].heading));
    *trace = trace_copy(arena, &found);
    set_keys(arena, trace, &frames.items[0], site);
    return true;
}

Trace trace_copy(Arena *arena, const Trace *trace) {
    Trace copy = *trace;
    copy.type = string_copy(arena, excerpt_of(trace->type, LONGEST_NAME));
    copy.message = string_copy(arena, excerpt_of(trace->message, LONGEST_MESSAGE));
    copy.site.file = string_copy(arena, excerpt_of(trace->site.file, LONGEST_NAME));
    copy.site.function = string_copy(arena, excerpt_of(trace->site.function, LONGEST_NAME));
    return copy;
}

const Trace *trace_duplicate(Arena *arena, const Trace *trace) {
    Trace copy = trace_copy(arena, trace);
    return arena_duplicate(arena, &copy, sizeof copy);
}

String trace_location(Arena *arena, const Trace *trace) {
    const Frame *site = &trace->site;
    if (site->file.length == 0 || site->line == 0)
        return site->function.length > 0 ? site->function : site->file;
    return string_concat(arena, site->file, string_format(arena, ":%u", (unsigned)site->line));
}

static String type_of(const Trace *trace) {
    return trace->type.length > 0 ? trace->type : STRING("error");
}

const char *trace_label(Arena *arena, const Trace *trace) {
    const Frame *site = &trace->site;
    const char *type = string_printable(arena, type_of(trace));
    const char *file = string_printable(arena, base_name(site->file));
    const char *function = string_printable(arena, site->function);
    return *file && *function ? text_format(arena, "%s in %s (%s)", type, function, file)
                              : text_format(arena, "%s in %s%s", type, function, file);
}

const TraceRecord *trace_record(Arena *arena, const Trace *trace) {
    TraceRecord record = {.exception = type_of(trace),
                          .message = trace->message,
                          .location = trace_location(arena, trace),
                          .file = trace->site.file,
                          .function = trace->site.function,
                          .line = trace->site.line,
                          .library = !trace->is_own};
    return arena_duplicate(arena, &record, sizeof record);
}
