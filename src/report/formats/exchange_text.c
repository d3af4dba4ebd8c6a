#include "base/utf8.h"
#include "model/records/message.h"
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

const char *exchange_text(Arena *arena, const StepRecord *step, size_t body_limit) {
    const MessageRecord *request = step->request, *response = step->response;
    Buffer out = {.arena = arena};
    if (!request)
        return "";
    buffer_format(&out, "> %s ", text_printable(arena, request->method));
    add_cut(&out, string_of(string_printable(arena, request->url)), body_limit);
    add_cut(&out, message_body(arena, request), body_limit);
    buffer_format(&out, "< %s\n", response ? step_status_text(arena, step) : "no response");
    add_cut(&out, message_body(arena, response), body_limit);
    if (step->later)
        buffer_format(&out, "\nand then:\n%s", exchange_text(arena, step->later, body_limit));
    return buffer_text(&out);
}
