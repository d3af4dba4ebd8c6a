#include "base/utf8.h"
#include "model/record.h"
#include "report/formats/writers.h"

static void add_cut(Buffer *out, String text, size_t limit) {
    String shown = utf8_truncate(text, limit);
    for (String rest = shown, line; rest.length > 0 && string_next_piece(&rest, '\n', &line);) {
        buffer_add_printable(out, line);
        if (rest.length > 0)
            buffer_add_byte(out, '\n');
    }
    if (shown.length < text.length)
        buffer_format(out, "... (%zu bytes in all)", text.length);
    if (text.length > 0)
        buffer_add_byte(out, '\n');
}

const char *exchange_text(Arena *arena, const Value *step, size_t body_limit) {
    const Value *request = value_get(step, "request"), *response = value_get(step, "response");
    Buffer out = {.arena = arena};
    if (!request)
        return "";
    buffer_format(&out, "> %s ", field_text(arena, request, "method"));
    add_cut(&out, string_of(field_text(arena, request, "url")), body_limit);
    add_cut(&out, record_body(arena, request), body_limit);
    buffer_format(&out, "< %s\n", response ? step_status_text(arena, step) : "no response");
    add_cut(&out, record_body(arena, response), body_limit);
    if (value_get(step, "later"))
        buffer_format(&out, "\nand then:\n%s",
                      exchange_text(arena, value_get(step, "later"), body_limit));
    return buffer_text(&out);
}
