/* HTTP Archive 1.2: a page for each run, an entry for each request that was sent. Keys that start
 * with an underscore are the format's way to add one's own. */
#include "base/encoding.h"
#include "model/record.h"
#include "report/formats/writers.h"
#include "report/stream/json_stream.h"

#define UNKNOWN_SIZE (-1)

typedef struct {
    JsonStream *stream;
    const DigestRun *run;
} Har;

static void add_string(Arena *arena, Value *object, const char *key, String text) {
    value_add(arena, object, key, value_string(arena, text));
}

static void push_pair(Arena *arena, Value *list, String name, String value) {
    Value *pair = value_object(arena);
    add_string(arena, pair, "name", name);
    add_string(arena, pair, "value", value);
    value_push(arena, list, pair);
}

static Value *query_pairs(Arena *arena, String url) {
    Value *pairs = value_array(arena);
    String path, query, name, value;
    if (!string_cut(url, '?', &path, &query))
        return pairs;
    for (String piece; string_next_piece(&query, '&', &piece);) {
        if (!string_cut(piece, '=', &name, &value))
            value = STRING("");
        if (piece.length > 0)
            push_pair(arena, pairs, percent_decode(arena, name, true),
                      percent_decode(arena, value, true));
    }
    return pairs;
}

static void add_shared_keys(Arena *arena, Value *har, const Value *message, bool is_grpc) {
    Value *headers = value_array(arena);
    VALUE_EACH_MEMBER (header, value_get(message, "headers"))
        push_pair(arena, headers, header->key, value_as_string(header->value));
    value_add_text(arena, har, "httpVersion", is_grpc ? "HTTP/2" : "HTTP/1.1");
    value_add(arena, har, "cookies", value_array(arena));
    value_add(arena, har, "headers", headers);
    value_add_integer(arena, har, "headersSize", UNKNOWN_SIZE);
}

static Value *har_request(Arena *arena, const Value *request, bool is_grpc) {
    Value *har = value_object(arena);
    String body = record_body(arena, request);
    add_string(arena, har, "method", is_grpc ? STRING("POST") : field_string(request, "method"));
    add_string(arena, har, "url", field_string(request, "url"));
    add_shared_keys(arena, har, request, is_grpc);
    value_add(arena, har, "queryString", query_pairs(arena, field_string(request, "url")));
    value_add_integer(arena, har, "bodySize", (int64_t)body.length);
    if (body.length > 0) {
        Value *data = value_object(arena);
        add_string(arena, data, "mimeType", record_header(request, "Content-Type"));
        add_string(arena, data, "text", body);
        field_carry(arena, data, "_base64", request, "bodyBase64");
        value_add(arena, har, "postData", data);
    }
    return har;
}

static Value *har_response(Arena *arena, const Value *response, bool is_grpc) {
    Value *har = value_object(arena), *content = value_object(arena);
    String body = record_body(arena, response);
    bool is_binary = value_get(response, "bodyBase64") != NULL;
    value_add_integer(arena, content, "size", (int64_t)body.length);
    add_string(arena, content, "mimeType", record_header(response, "Content-Type"));
    add_string(arena, content, "text", is_binary ? field_string(response, "bodyBase64") : body);
    value_add_text(arena, content, "encoding", is_binary ? "base64" : NULL);
    value_add_text(arena, content, "comment", field_flag(response, "bodyCut") ? "cut short" : NULL);

    value_add_integer(arena, har, "status", field_integer(response, "status"));
    add_string(arena, har, "statusText", field_string(response, "grpcCode"));
    add_shared_keys(arena, har, response, is_grpc);
    value_add(arena, har, "content", content);
    add_string(arena, har, "redirectURL", record_header(response, "Location"));
    value_add_integer(arena, har, "bodySize", UNKNOWN_SIZE);
    return har;
}

/* `exchange` is the step itself or one of its iterations. */
static void add_entry(Arena *arena, const Har *har, const Value *step, const Value *exchange) {
    const Value *request = value_get(exchange, "request"), *fuzz = value_get(step, "fuzz");
    if (!request || string_is(field_string(fuzz, "finding"), "not-sent"))
        return;
    bool is_grpc = string_is(field_string(request, "method"), "GRPC");
    Value *entry = value_object(arena), *timings = value_object(arena);
    value_add_integer(arena, timings, "send", 0);
    value_add_integer(arena, timings, "wait", step_milliseconds(exchange));
    value_add_integer(arena, timings, "receive", 0);

    value_add_text(arena, entry, "pageref", har->run->id);
    add_string(arena, entry, "startedDateTime", field_string(exchange, "startTime"));
    value_add_integer(arena, entry, "time", step_milliseconds(exchange));
    value_add(arena, entry, "request", har_request(arena, request, is_grpc));
    value_add(arena, entry, "response",
              har_response(arena, value_get(exchange, "response"), is_grpc));
    value_add(arena, entry, "cache", value_object(arena));
    value_add(arena, entry, "timings", timings);
    value_add(arena, entry, "comment", step_id(step));
    field_carry(arena, entry, "_case", fuzz, "id");
    field_carry(arena, entry, "_finding", fuzz, "finding");
    field_carry(arena, entry, "_error", exchange, "error");
    json_stream_value(har->stream, NULL, entry);
}

static void add_step(Arena *scratch, void *state, const Event *step) {
    const Value *iterations = value_get(step->data, "iterations");
    VALUE_EACH_ITEM (iteration, iterations)
        add_entry(scratch, state, step->data, iteration);
    if (value_count(iterations) == 0)
        add_entry(scratch, state, step->data, step->data);
}

static Value *pages_of(Arena *arena, const Digest *digest) {
    Value *pages = value_array(arena);
    LIST_EACH (const DigestRun, run, &digest->runs) {
        if (!run->archive)
            continue;
        Value *page = value_object(arena);
        value_add_text(arena, page, "startedDateTime", run->timestamp);
        value_add_text(arena, page, "id", run->id);
        value_add_text(arena, page, "title", run->name);
        value_add(arena, page, "pageTimings", value_object(arena));
        value_push(arena, pages, page);
    }
    return pages;
}

bool har_write(Arena *arena, OutputFile *out, const Digest *digest, Error *error) {
    Value *creator = value_object(arena);
    value_add_text(arena, creator, "name", "aat");
    value_add_text(arena, creator, "version", AAT_VERSION);
    JsonStream stream = {.out = out};
    json_stream_open(&stream, NULL, '{');
    json_stream_open(&stream, "log", '{');
    json_stream_value(&stream, "version", value_text(arena, "1.2"));
    json_stream_value(&stream, "creator", creator);
    json_stream_value(&stream, "pages", pages_of(arena, digest));
    json_stream_open(&stream, "entries", '[');
    LIST_EACH (const DigestRun, run, &digest->runs)
        if (!digest_each_step(run, add_step, &(Har){&stream, run}, error))
            return false;
    json_stream_close(&stream, ']');
    json_stream_close(&stream, '}');
    json_stream_close(&stream, '}');
    return true;
}
