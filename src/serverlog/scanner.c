#include "serverlog/scanner.h"

#include "base/excerpt.h"
#include "serverlog/partial.h"
#include "serverlog/unwrap.h"

/* A JSON record holds a whole trace. The rest of a longer line is dropped. */
#define LONGEST_LINE ((size_t)256 * 1024)

/* The lines that are kept in case frames follow them, and how much of each. */
#define LINES_KEPT 24
#define BYTES_KEPT 2048

struct Scanner {
    TraceHandler *on_trace;
    void *state;
    Arena *scratch, *partial_arena;
    Buffer line;

    Buffer earlier[LINES_KEPT]; /* a ring */
    size_t earlier_count;

    bool has_partial;
    PartialTrace partial;
    uint64_t stamp, partial_stamp;
};

Scanner *scanner_create(Arena *arena, TraceHandler *on_trace, void *state) {
    Scanner *scanner = ARENA_NEW(arena, Scanner);
    *scanner = (Scanner){.on_trace = on_trace,
                         .state = state,
                         .scratch = arena_create(),
                         .partial_arena = arena_create(),
                         .line = {.arena = arena_create()}};
    arena_adopt(arena, scanner->scratch);
    arena_adopt(arena, scanner->partial_arena);
    arena_adopt(arena, scanner->line.arena);
    for (size_t i = 0; i < LINES_KEPT; i++)
        scanner->earlier[i].arena = scanner->line.arena;
    return scanner;
}

static void end_partial(Scanner *scanner) {
    Trace trace;
    if (!scanner->has_partial)
        return;
    if (partial_read(scanner->partial_arena, &scanner->partial, &trace))
        scanner->on_trace(scanner->state, &trace, scanner->partial_stamp);
    scanner->has_partial = false;
    arena_reset(scanner->partial_arena);
}

static void keep_line(Scanner *scanner, String line) {
    Buffer *kept = &scanner->earlier[scanner->earlier_count++ % LINES_KEPT];
    kept->length = 0;
    buffer_add(kept, excerpt_of(line, BYTES_KEPT));
}

static bool start_partial(Scanner *scanner, String line) {
    String lines[LINES_KEPT];
    StringList earlier = {.items = lines};
    size_t count = scanner->earlier_count;
    for (size_t i = count > LINES_KEPT ? count - LINES_KEPT : 0; i < count; i++)
        lines[earlier.count++] = buffer_string(&scanner->earlier[i % LINES_KEPT]);
    scanner->partial_stamp = scanner->stamp;
    scanner->has_partial = partial_start(scanner->partial_arena, &scanner->partial, line, &earlier);
    return scanner->has_partial;
}

static void add_plain_line(Scanner *scanner, String line) {
    if (scanner->has_partial && !partial_add(&scanner->partial, line))
        end_partial(scanner);
    if (!scanner->has_partial)
        start_partial(scanner, line);
    /* A line that a partial trace only tolerates may be the heading of the next trace. */
    Frame frame;
    if (scanner->has_partial ? scanner->partial.gap == 0 : frame_parse(line, &frame, &(String){0}))
        scanner->earlier_count = 0;
    else
        keep_line(scanner, line);
}

static void end_line(Scanner *scanner) {
    Unwrapped record = log_line_unwrap(scanner->scratch, buffer_string(&scanner->line));
    if (record.is_whole) {
        end_partial(scanner);
        scanner->earlier_count = 0;
    }
    LIST_EACH (const String, line, &record.lines)
        add_plain_line(scanner, *line);
    if (record.is_whole)
        end_partial(scanner);
    scanner->line.length = 0;
    arena_reset(scanner->scratch);
}

void scanner_feed(Scanner *scanner, String bytes, uint64_t stamp) {
    scanner->stamp = stamp;
    while (bytes.length > 0) {
        String piece;
        bool ends_line = string_cut(bytes, '\n', &piece, &bytes);
        buffer_add(&scanner->line, string_slice(piece, 0, LONGEST_LINE - scanner->line.length));
        if (!ends_line)
            return;
        end_line(scanner);
    }
}

bool scanner_peek(Arena *arena, const Scanner *scanner, uint64_t since, Trace *trace) {
    return scanner->has_partial && scanner->partial_stamp > since &&
           partial_read(arena, &scanner->partial, trace);
}
