/* HTTP Archive 1.2: a page for each run, an entry for each request that was sent. Keys that start
 * with an underscore are the format's way to add one's own. */
#include "base/encoding.h"
#include "model/query.h"
#include "model/records/message.h"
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

static Value *query_list(Arena *arena, String url) {
    Value *list = value_array(arena);
    String path, query;
    string_cut(url, '?', &path, &query);
    QueryPairs pairs = query_pairs(arena, query);
    LIST_EACH (const QueryPair, pair, &pairs)
        if (pair->written.length > 0)
            push_pair(arena, list, pair->name, pair->value);
    return list;
}

static void add_shared_keys(Arena *arena, Value *har, const MessageRecord *message, bool is_grpc) {
    Value *headers = value_array(arena);
    VALUE_EACH_MEMBER (header, message->headers)
        push_pair(arena, headers, header->key, value_as_string(header->value));
    value_add_text(arena, har, "httpVersion", is_grpc ? "HTTP/2" : "HTTP/1.1");
    value_add(arena, har, "cookies", value_array(arena));
    value_add(arena, har, "headers", headers);
    value_add_integer(arena, har, "headersSize", UNKNOWN_SIZE);
}

static Value *har_request(Arena *arena, const MessageRecord *request, bool is_grpc) {
    Value *har = value_object(arena);
    String body = message_body(arena, request);
    add_string(arena, har, "method", is_grpc ? STRING("POST") : string_of(request->method));
    add_string(arena, har, "url", request->url);
    add_shared_keys(arena, har, request, is_grpc);
    value_add(arena, har, "queryString", query_list(arena, request->url));
    value_add_integer(arena, har, "bodySize", (int64_t)body.length);
    if (body.length > 0) {
        Value *data = value_object(arena);
        add_string(arena, data, "mimeType",
                   value_as_string(message_header(request, "Content-Type")));
        add_string(arena, data, "text", body);
        value_add_string(arena, data, "_base64", request->body_base64);
        value_add(arena, har, "postData", data);
    }
    return har;
}

static Value *har_response(Arena *arena, const MessageRecord *response, bool is_grpc) {
    Value *har = value_object(arena), *content = value_object(arena);
    String body = message_body(arena, response);
    bool is_binary = response->body_base64.length > 0;
    value_add_integer(arena, content, "size", (int64_t)body.length);
    add_string(arena, content, "mimeType",
               value_as_string(message_header(response, "Content-Type")));
    add_string(arena, content, "text", is_binary ? response->body_base64 : body);
    value_add_text(arena, content, "encoding", is_binary ? "base64" : NULL);
    value_add_text(arena, content, "comment", response->body_cut ? "cut short" : NULL);

    value_add_integer(arena, har, "status", response->status);
    add_string(arena, har, "statusText", string_of(response->grpc_code));
    add_shared_keys(arena, har, response, is_grpc);
    value_add(arena, har, "content", content);
    add_string(arena, har, "redirectURL", value_as_string(message_header(response, "Location")));
    value_add_integer(arena, har, "bodySize", UNKNOWN_SIZE);
    return har;
}

/* `exchange` is the step itself or one of its iterations. */
static void add_entry(Arena *arena, const Har *har, const StepRecord *step,
                      const StepRecord *exchange) {
    const MessageRecord *request = exchange->request;
    const FuzzRecord *fuzz = step_case(step);
    if (!request || text_equal(fuzz->finding, "not-sent"))
        return;
    bool is_grpc = text_equal(request->method, "GRPC");
    Value *entry = value_object(arena), *timings = value_object(arena);
    value_add_integer(arena, timings, "send", 0);
    value_add_integer(arena, timings, "wait", exchange->duration_ms);
    value_add_integer(arena, timings, "receive", 0);

    value_add_text(arena, entry, "pageref", har->run->id);
    add_string(arena, entry, "startedDateTime", exchange->start_time);
    value_add_integer(arena, entry, "time", exchange->duration_ms);
    value_add(arena, entry, "request", har_request(arena, request, is_grpc));
    value_add(arena, entry, "response",
              har_response(arena, message_or_empty(exchange->response), is_grpc));
    value_add(arena, entry, "cache", value_object(arena));
    value_add(arena, entry, "timings", timings);
    value_add_text(arena, entry, "comment", step_id(step));
    value_add_text(arena, entry, "_case", fuzz->id);
    value_add_text(arena, entry, "_finding", fuzz->finding);
    value_add_text(arena, entry, "_error", exchange->error);
    json_stream_value(har->stream, NULL, entry);
}

static void add_step(Arena *scratch, void *state, const Event *event) {
    const StepRecord *step = event->step;
    LIST_EACH (const StepRecord, iteration, &step->iterations)
        add_entry(scratch, state, step, iteration);
    if (step->iterations.count == 0)
        add_entry(scratch, state, step, step);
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
