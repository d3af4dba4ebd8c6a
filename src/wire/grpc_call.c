#include "wire/grpc_call.h"

#include <nghttp2/nghttp2.h>

#include "base/encoding.h"
#include "wire/inflate.h"

/* A message travels behind a compression flag and a big-endian length. */
#define FRAME_HEADER_BYTES 5

/* Enough for most streams that do end to reach their status. */
#define SAMPLE_MESSAGES 100
#define PLANS_SAMPLE_TIME SECOND

/* `grpc-timeout` has at most eight digits. */
#define LONGEST_TIMEOUT 99999999

/* A server's timer may fire this much before ours. */
#define TIMER_SLACK_MILLISECONDS 10

/* These belong to the transport. An environment's HTTP headers may well include some. */
static const char *const reserved_keys[] = {
    "content-type",
    "content-length",
    "te",
    "host",
    "connection",
    "keep-alive",
    "proxy-connection",
    "transfer-encoding",
    "upgrade",
    "expect",
    "grpc-encoding",
    "grpc-accept-encoding",
};

static bool is_binary_key(String lower_case_key) {
    return string_ends_with(lower_case_key, STRING("-bin"));
}

static Headers request_headers(Arena *arena, const Headers *metadata) {
    Headers headers = {0};
    LIST_PUSH(arena, &headers, (Header){STRING("content-type"), STRING("application/grpc")});
    LIST_PUSH(arena, &headers, (Header){STRING("te"), STRING("trailers")});
    LIST_PUSH(arena, &headers, (Header){STRING("grpc-accept-encoding"), STRING("gzip")});
    NameList reserved = {.items = (const char **)reserved_keys, .count = COUNT_OF(reserved_keys)};
    LIST_EACH (const Header, entry, metadata) {
        Header header = {string_lower(arena, entry->name), entry->value};
        if (names_contain(&reserved, header.name.bytes))
            continue;
        String bytes;
        if (is_binary_key(header.name))
            header.value = base64_encode(
                arena, base64_decode(arena, header.value, &bytes) ? bytes : header.value);
        LIST_PUSH(arena, &headers, header);
    }
    if (!headers_find(&headers, STRING("user-agent")))
        LIST_PUSH(arena, &headers, (Header){STRING("user-agent"), STRING(USER_AGENT)});
    return headers;
}

static String frame(Arena *arena, String message) {
    Buffer framed = {.arena = arena};
    buffer_add_byte(&framed, 0);
    for (int shift = 24; shift >= 0; shift -= 8)
        buffer_add_byte(&framed, (char)(message.length >> shift));
    buffer_add(&framed, message);
    return buffer_string(&framed);
}

/* With its header. More than `body` has, if that holds no whole message. */
static size_t first_frame_length(String body) {
    size_t length = 0;
    for (size_t i = 1; i < FRAME_HEADER_BYTES && i < body.length; i++)
        length = length << 8 | (unsigned char)body.bytes[i];
    return FRAME_HEADER_BYTES + length;
}

static bool is_full_sample(String body) {
    size_t count = 0, all = body.length;
    for (; count < SAMPLE_MESSAGES && first_frame_length(body) <= body.length; count++)
        body = string_slice(body, first_frame_length(body), NOT_FOUND);
    return count == SAMPLE_MESSAGES || (count > 0 && all > MEGABYTE);
}

static Exchange unframe(Arena *arena, const Transfer *transfer, Response *response) {
    String body = response->body;
    size_t length = first_frame_length(body);
    if (transfer->is_enough && length > body.length && (body.length == 0 || response->is_sample)) {
        response->body = STRING("");
        return (Exchange){.response = response};
    }
    if (transfer->is_enough ? length > body.length : length != body.length)
        return exchange_broken(arena, transfer, "status OK without exactly one whole gRPC message");
    response->body = string_slice(body, FRAME_HEADER_BYTES, length);
    InflateResult inflated =
        body.bytes[0] ? inflate_bytes(arena, &response->body, transfer->bounds.max_response_bytes)
                      : INFLATE_OK;
    if (inflated == INFLATE_TOO_LARGE)
        return exchange_too_large(arena, transfer);
    if (inflated == INFLATE_BROKEN)
        return exchange_broken(arena, transfer, "a compressed gRPC message that is not valid gzip");
    return (Exchange){.response = response};
}

/* What gRPC makes of a plain HTTP answer, as from a proxy. */
static GrpcCode code_of_http_status(int status) {
    switch (status) {
    case 400:
        return GRPC_INTERNAL;
    case 401:
        return GRPC_UNAUTHENTICATED;
    case 403:
        return GRPC_PERMISSION_DENIED;
    case 404:
        return GRPC_UNIMPLEMENTED;
    case 429:
    case 502:
    case 503:
    case 504:
        return GRPC_UNAVAILABLE;
    default:
        return GRPC_UNKNOWN;
    }
}

static String take_trailer(Response *response, String name) {
    const Header *trailer = headers_find(&response->trailers, name);
    String value = trailer ? trailer->value : (String){0};
    headers_remove(&response->trailers, name);
    return value;
}

/* Servers leave the padding off base64; a record should not depend on that. */
static void pad_binary_values(Arena *arena, Headers *metadata) {
    String bytes;
    LIST_EACH (Header, entry, metadata)
        if (is_binary_key(entry->name) && base64_decode(arena, entry->value, &bytes))
            entry->value = base64_encode(arena, bytes);
}

static void set_code(Response *response, int code) {
    response->grpc_code = grpc_code_name(code);
    response->status = grpc_code_status(grpc_code_parse(string_of(response->grpc_code)));
}

static Exchange read_status(Arena *arena, const Transfer *transfer, Response *response) {
    /* A call that fails at once is answered with a single block, which counts as trailers. */
    if (response->trailers.count == 0 && headers_find(&response->headers, STRING("grpc-status"))) {
        response->trailers = response->headers;
        response->headers = (Headers){0};
    }
    int64_t code = 0;
    bool goes_on = response->is_sample && response->status <= 200;
    if (!string_to_int64(take_trailer(response, STRING("grpc-status")), &code) && !goes_on) {
        if (response->status == 200)
            return exchange_broken(arena, transfer, "a reply without a gRPC status");
        response->grpc_message =
            string_format(arena, "the server answered with HTTP status %d", response->status);
        response->body = (String){0};
        set_code(response, code_of_http_status(response->status));
        return (Exchange){.response = response};
    }
    set_code(response, code >= 0 && code <= GRPC_UNAUTHENTICATED ? (int)code : GRPC_UNKNOWN);
    response->grpc_message =
        percent_decode(arena, take_trailer(response, STRING("grpc-message")), false);
    String details = take_trailer(response, STRING("grpc-status-details-bin"));
    pad_binary_values(arena, &response->headers);
    pad_binary_values(arena, &response->trailers);
    if (code == GRPC_OK)
        return unframe(arena, transfer, response);
    if (!base64_decode(arena, details, &response->body))
        response->body = (String){0};
    return (Exchange){.response = response};
}

bool grpc_has_code(const Response *response, GrpcCode code) {
    return text_equal(response->grpc_code, grpc_code_name(code));
}

/* As gRPC's "PROTOCOL-HTTP2" has it. A refused stream never gets here: it was not looked at. */
static GrpcCode code_of_reset(int64_t reset) {
    switch (reset) {
    case NGHTTP2_CANCEL:
        return GRPC_CANCELLED;
    case NGHTTP2_ENHANCE_YOUR_CALM:
        return GRPC_RESOURCE_EXHAUSTED;
    case NGHTTP2_INADEQUATE_SECURITY:
        return GRPC_PERMISSION_DENIED;
    default:
        return GRPC_INTERNAL;
    }
}

static Exchange status_of_reset(Arena *arena, int64_t reset, const char *reason) {
    Response *response = ARENA_NEW(arena, Response);
    response->grpc_message = string_of(reason);
    set_code(response, code_of_reset(reset));
    return (Exchange){.response = response};
}

/* Lets the server stop working on a call that we have given up. */
static void add_deadline(Arena *arena, Headers *headers, const Bounds *bounds) {
    int left = bounds_milliseconds_left(bounds);
    if (!headers_find(headers, STRING("grpc-timeout")))
        LIST_PUSH(arena, headers,
                  (Header){STRING("grpc-timeout"),
                           left <= LONGEST_TIMEOUT ? string_format(arena, "%dm", left)
                                                   : string_format(arena, "%dS", left / 1000 + 1)});
}

/* The server's timer and ours end together, and which is first must not decide the result. */
static bool met_our_deadline(const Transfer *transfer, const Response *response) {
    return bounds_milliseconds_left(&transfer->bounds) <= TIMER_SLACK_MILLISECONDS &&
           (grpc_has_code(response, GRPC_DEADLINE_EXCEEDED) ||
            grpc_has_code(response, GRPC_CANCELLED));
}

Exchange grpc_call(Arena *arena, const WireCall *call, String rpc, String message) {
    const char *path = text_format(arena, "%s%s", string_starts_with(rpc, STRING("/")) ? "" : "/",
                                   string_to_text(arena, rpc));
    Headers headers = request_headers(arena, &call->request->headers);
    Transfer transfer = {.method = "POST",
                         .url = path,
                         .address = call->address,
                         .tls_name = call->settings->grpc_tls.server_name,
                         .headers = &headers,
                         .body = frame(arena, message),
                         .bounds = call->bounds,
                         .is_enough = call->is_streamed ? is_full_sample : NULL};
    if (transfer.bounds.sample_for == 0)
        transfer.bounds.sample_for = PLANS_SAMPLE_TIME;
    if (!call_wait_turn(call, &transfer.bounds))
        return exchange_interrupted(arena);
    add_deadline(arena, &headers, &transfer.bounds);
    int64_t reset;
    Exchange exchange = http2_transfer(arena, call->connection, &transfer, &reset);
    if (exchange.response)
        exchange = read_status(arena, &transfer, exchange.response);
    else if (reset != HTTP2_NOT_RESET)
        exchange = status_of_reset(arena, reset, exchange.reason);
    if (exchange.response && met_our_deadline(&transfer, exchange.response))
        return exchange_timeout(arena, &transfer, false);
    return exchange;
}
