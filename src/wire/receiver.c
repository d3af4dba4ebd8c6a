#include "wire/receiver.h"

/* Any other count than the one given makes libcurl give up the transfer. */
#define STOP_TRANSFER 0

/* The most memory that a server gets us to set aside on its word alone. */
#define RESERVE_LIMIT (64 * MEGABYTE)

static void start_head(Receiver *receiver, String status_line) {
    size_t code = string_find_byte(status_line, ' ', 0);
    String rest = string_trim(string_slice(status_line, code, NOT_FOUND));
    int64_t status = 0;
    string_to_int64(string_slice(rest, 0, 3), &status);
    receiver->response = (Response){.status = (int)status};
}

static void add_field(Arena *arena, Headers *fields, String line) {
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
    if (!string_cut(line, ':', &name, &value))
        return;
    Header field = {.name = string_copy(arena, string_trim(name))};
    LIST_PUSH(arena, fields, field);
    /* Allocated last, so that a continuation line can extend it in place. */
    fields->items[fields->count - 1].value = string_copy(arena, string_trim(value));
}

size_t receiver_take_line(char *bytes, size_t size, size_t count, void *state) {
    Receiver *receiver = state;
    Response *response = &receiver->response;
    String line = {bytes, size * count};
    receiver->header_bytes += line.length;
    if (receiver->header_bytes > RESPONSE_HEADER_LIMIT) {
        receiver->headers_too_large = true;
        return STOP_TRANSFER;
    }
    if (string_trim(line).length == 0)
        receiver->head_complete = response->status >= 200 || response->status == 101;
    else if (receiver->head_complete)
        add_field(receiver->body.arena, &response->trailers, line);
    else if (string_is_fold(string_slice(line, 0, 5), "HTTP/"))
        start_head(receiver, line);
    else
        add_field(receiver->body.arena, &response->headers, line);
    return line.length;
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
    return piece.length;
}
