#include "wire/receiver.h"

/* Any other count than the one given makes libcurl give up the transfer. */
#define STOP_TRANSFER 0

/* The most memory that a server gets us to set aside on its word alone. */
#define RESERVE_LIMIT (64 * MEGABYTE)

#define HEADER_LIMIT (256 * (size_t)1024)
#define HEADER_LINE_LIMIT 1000
#define SMALL_EVENT_BYTES 4096
#define STREAM_PAUSE (50 * MILLISECOND)

Receiver receiver_create(Arena *arena, const Bounds *bounds) {
    return (Receiver){.body.arena = arena,
                      .body_limit = bounds->max_response_bytes,
                      .sample_for = bounds->sample_for,
                      .may_stream = bounds->may_stream};
}

static void start_head(Receiver *receiver, String from_status) {
    int64_t status = 0;
    string_to_int64(string_slice(string_trim(from_status), 0, 3), &status);
    receiver->response = (Response){.status = (int)status};
}

static Headers *open_fields(Receiver *receiver) {
    return receiver->head_complete ? &receiver->response.trailers : &receiver->response.headers;
}

static bool count_header_line(Receiver *receiver, size_t length) {
    receiver->header_bytes += length;
    receiver->header_lines++;
    return !receiver_is_over_limit(receiver);
}

static void push_field(Arena *arena, Headers *fields, String name, String value) {
    Header field = {.name = string_copy(arena, string_trim(name))};
    LIST_PUSH(arena, fields, field);
    /* Allocated last, so that a continuation line can extend it in place. */
    fields->items[fields->count - 1].value = string_copy(arena, string_trim(value));
}

static void add_line(Arena *arena, Headers *fields, String line) {
    bool continues_last = fields->count > 0 && (line.bytes[0] == ' ' || line.bytes[0] == '\t');
    if (continues_last) {
        Header *last = &fields->items[fields->count - 1];
        size_t old_length = last->value.length;
        String more = string_trim(line);
        char *joined = arena_grow(arena, (void *)last->value.bytes, old_length + 1,
                                  old_length + more.length + 2);
        joined[old_length] = ' ';
        memcpy(joined + old_length + 1, more.bytes, more.length);
        joined[old_length + 1 + more.length] = '\0';
        last->value = (String){joined, old_length + 1 + more.length};
        return;
    }
    String name, value;
    if (string_cut(line, ':', &name, &value))
        push_field(arena, fields, name, value);
}

size_t receiver_take_line(char *bytes, size_t size, size_t count, void *state) {
    Receiver *receiver = state;
    String line = {bytes, size * count};
    if (!count_header_line(receiver, line.length))
        return STOP_TRANSFER;
    if (string_trim(line).length == 0)
        receiver_end_fields(receiver);
    else if (!receiver->head_complete && string_is_fold(string_slice(line, 0, 5), "HTTP/"))
        start_head(receiver, string_slice(line, string_find_byte(line, ' ', 0), NOT_FOUND));
    else
        add_line(receiver->body.arena, open_fields(receiver), line);
    return line.length;
}

bool receiver_take_field(Receiver *receiver, Header field) {
    if (string_is(field.name, ":status"))
        start_head(receiver, field.value);
    else
        push_field(receiver->body.arena, open_fields(receiver), field.name, field.value);
    return count_header_line(receiver, field.name.length + field.value.length);
}

static void plan_sample(Receiver *receiver) {
    const Headers *headers = &receiver->response.headers;
    if (receiver->sample_for == 0 || headers_find(headers, STRING("Content-Length")))
        return;
    const Header *type = headers_find(headers, STRING("Content-Type"));
    receiver->stream = type ? stream_kind_of(type->value) : STREAM_NONE;
    receiver->heard_at = clock_monotonic();
    if (receiver->stream != STREAM_NONE || receiver->response.status / 100 == 2)
        receiver->sample_at = receiver->heard_at + receiver->sample_for;
}

void receiver_end_fields(Receiver *receiver) {
    if (receiver->head_complete)
        return;
    receiver->head_complete = receiver->response.status >= 200 || receiver->response.status == 101;
    if (receiver->head_complete)
        plan_sample(receiver);
}

static void count_events(Receiver *receiver) {
    String rest = string_slice(buffer_string(&receiver->body), receiver->events_end, NOT_FOUND);
    StreamEvent event;
    while (receiver->events < SAMPLE_EVENTS &&
           stream_next_event(receiver->body.arena, receiver->stream, &rest, &event)) {
        receiver->events++;
        receiver->events_end = receiver->body.length - rest.length;
    }
    receiver->searched = receiver->body.length;
}

/* Searching an unfinished event again for each piece of it would take quadratic time. */
static bool is_worth_counting(const Receiver *receiver) {
    size_t unfinished = receiver->searched - receiver->events_end;
    return receiver->stream != STREAM_NONE && receiver->events < SAMPLE_EVENTS &&
           (unfinished < SMALL_EVENT_BYTES ||
            receiver->body.length - receiver->searched >= unfinished);
}

Duration receiver_sample_time(const Receiver *receiver) {
    String body = {.bytes = receiver->body.bytes, .length = receiver->body.length};
    if (receiver->sample_at == 0)
        return INT64_MAX;
    if (receiver->stream == STREAM_NONE) {
        Duration paused_at = receiver->heard_at + STREAM_PAUSE;
        if (receiver->may_stream && paused_at < receiver->sample_at &&
            (body.length == 0 || string_ends_with(body, STRING("\n"))))
            return paused_at;
        if (body.length == 0 && !receiver->may_stream)
            return INT64_MAX;
    }
    return receiver->events == SAMPLE_EVENTS ? 0 : receiver->sample_at;
}

void receiver_end_as_sample(Receiver *receiver) {
    receiver->response.is_sample = true;
    if (receiver->stream == STREAM_NONE)
        return;
    count_events(receiver);
    receiver->body.length = receiver->events_end;
}

/* Refuses a body that is announced as too large at once, and otherwise avoids growing in steps. */
static bool prepare_for_body(Receiver *receiver) {
    const Header *announced = headers_find(&receiver->response.headers, STRING("Content-Length"));
    uint64_t length = 0;
    if (!announced || !string_to_uint64(announced->value, &length))
        return true;
    if (length > receiver->body_limit)
        return false;
    buffer_reserve(&receiver->body, length < RESERVE_LIMIT ? length : RESERVE_LIMIT);
    return true;
}

size_t receiver_take_body(char *bytes, size_t size, size_t count, void *state) {
    Receiver *receiver = state;
    String piece = {bytes, size * count};
    if ((receiver->body.length == 0 && !prepare_for_body(receiver)) ||
        piece.length > receiver->body_limit - receiver->body.length) {
        receiver->body_too_large = true;
        return STOP_TRANSFER;
    }
    buffer_add(&receiver->body, piece);
    if (receiver->may_stream)
        receiver->heard_at = clock_monotonic();
    if (is_worth_counting(receiver))
        count_events(receiver);
    return piece.length;
}

bool receiver_is_over_limit(const Receiver *receiver) {
    return receiver->body_too_large || receiver->header_bytes > HEADER_LIMIT ||
           receiver->header_lines > HEADER_LINE_LIMIT;
}

Exchange receiver_limit_failure(Arena *arena, const Receiver *receiver, const Transfer *transfer) {
    if (receiver->body_too_large)
        return exchange_too_large(arena, transfer);
    return exchange_failure(arena, WIRE_TOO_LARGE, CATEGORY_NONE,
                            "the response headers from %s are over the limit of %zu KB or %d lines",
                            address_name(arena, &transfer->address), HEADER_LIMIT / 1024,
                            HEADER_LINE_LIMIT);
}

Response *receiver_response(Receiver *receiver) {
    receiver->response.body = buffer_string(&receiver->body);
    return &receiver->response;
}
