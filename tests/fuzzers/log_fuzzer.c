/* A server's log. */
#include "fuzzer.h"
#include "serverlog/scanner.h"

static void write_trace(void *state, const Trace *trace, uint64_t stamp) {
    (void)stamp;
    Buffer *out = state;
    REQUIRE(trace->message.length <= 400 && trace->site.file.length <= 400);
    for (const char *c = trace_label(out->arena, trace); *c; c++)
        REQUIRE((unsigned char)*c >= ' ');
    record_write(out, &trace_record_type, trace_record(out->arena, trace));
}

static String traces_of(Arena *arena, String log, size_t piece) {
    Buffer out = {.arena = arena};
    Scanner *scanner = scanner_create(arena, write_trace, &out);
    for (size_t at = 0; at < log.length; at += piece)
        scanner_feed(scanner, string_slice(log, at, at + piece), 1);
    Trace last;
    if (scanner_peek(arena, scanner, 0, &last))
        write_trace(&out, &last, 1);
    return buffer_string(&out);
}

void fuzz(Arena *arena, String input) {
    REQUIRE(string_equal(traces_of(arena, input, input.length), traces_of(arena, input, 7)));
}
