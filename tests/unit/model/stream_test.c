#include "unit.h"

#include "base/random.h"
#include "model/stream.h"

/* Each event as `name|id|data;`, and then what is left. */
static String summary(Arena *arena, StreamKind kind, String rest) {
    Buffer out = {.arena = arena};
    for (StreamEvent event; stream_next_event(arena, kind, &rest, &event);) {
        String parts[] = {event.name, STRING("|"), event.id, STRING("|"), event.data, STRING(";")};
        for (size_t i = 0; i < COUNT_OF(parts); i++)
            buffer_add(&out, parts[i]);
    }
    buffer_add(&out, rest);
    return buffer_string(&out);
}

TEST(reads_whole_events_and_leaves_the_rest) {
    static const struct {
        StreamKind kind;
        const char *text, *expected;
    } rows[] = {
        {STREAM_SERVER_SENT, "data: a\n\ndata: b", "||a;data: b"},
        {STREAM_SERVER_SENT, "event: e\r\nid:7\r\ndata: a\r\ndata:  b\r\n\r\n", "e|7|a\n b;"},
        {STREAM_SERVER_SENT, ": hello\n\nevent: lost\n\ndata\r\r", "||;"},
        {STREAM_SERVER_SENT,
         "\xef\xbb\xbf"
         "data: a:b\n\n",
         "||a:b;"},
        {STREAM_JSON_LINES, "{}\n\n [1] \r\n{\"a", "||{};||[1];{\"a"},
        {STREAM_JSON_LINES,
         "\x1e"
         "1\n\x1e"
         "2\n",
         "||1;||2;"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_string_is(summary(arena, rows[i].kind, string_of(rows[i].text)), rows[i].expected);
}

TEST(the_start_of_a_stream_has_the_first_of_its_events) {
    static const char *const pieces[] = {"data", "id", ":", " ", "x", "\n", "\n\n", "\r", "\r\n"};
    Random random = random_derive(1, STRING("streams"), 0);
    for (int round = 0; round < 2000; round++) {
        Buffer text = {.arena = arena};
        for (int i = 0; i < 40; i++)
            buffer_add_text(&text, pieces[random_next(&random) % COUNT_OF(pieces)]);
        StreamKind kind = round % 2 ? STREAM_SERVER_SENT : STREAM_JSON_LINES;
        String whole = buffer_string(&text);
        String start = string_slice(whole, 0, random_next(&random) % whole.length);
        for (StreamEvent early, late; stream_next_event(arena, kind, &start, &early);) {
            assert_true(stream_next_event(arena, kind, &whole, &late));
            assert_true(string_equal(early.data, late.data) && string_equal(early.id, late.id));
        }
    }
}

RUN_TESTS(CASE(reads_whole_events_and_leaves_the_rest),
          CASE(the_start_of_a_stream_has_the_first_of_its_events))
