#include "wire/connection_rules.h"

/* The smallest limits that common servers put on a request's head are 4 and 8 KB. */
#define USUAL_HEAD_BYTES 4096

/* One HTTP/2 frame and one TLS record, which leave before any answer can come. */
#define USUAL_BODY_BYTES 16000

/* What HPACK counts for each field beside its text. */
#define FIELD_OVERHEAD 32

static bool has_large_head(const Transfer *transfer) {
    size_t bytes = strlen(transfer->url);
    LIST_EACH (const Header, header, transfer->headers)
        bytes += header->name.length + header->value.length + FIELD_OVERHEAD;
    return bytes > USUAL_HEAD_BYTES;
}

static bool has_broken_escape(const char *url) {
    for (const char *at = strchr(url, '%'); at; at = strchr(at + 1, '%'))
        if (ascii_hex_value(at[1]) < 0 || ascii_hex_value(at[2]) < 0)
            return true;
    return false;
}

/* RFC 9113, 8.2: these make an HTTP/2 request malformed. */
static bool is_only_for_http1(const Header *header) {
    static const char *const names[] = {"Connection", "Keep-Alive",        "Proxy-Connection",
                                        "TE",         "Transfer-Encoding", "Upgrade"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (string_is_fold(header->name, names[i]))
            return true;
    return string_trim(header->value).length != header->value.length;
}

/* HTTP/2 servers refuse a large or malformed head with a reset, where HTTP/1.1 has 400, 414 and
 * 431. They also reset a stream whose body they refuse before its end, and libcurl 7.88 loses an
 * answer that arrives together with that reset. */
bool transfer_suits_http2(const Transfer *transfer) {
    LIST_EACH (const Header, header, transfer->headers)
        if (is_only_for_http1(header))
            return false;
    return transfer->body.length <= USUAL_BODY_BYTES && !has_large_head(transfer) &&
           !has_broken_escape(transfer->url);
}

/* It comes from the HTTP server, which could not parse the request, and not from the API. */
static bool is_plain_bad_request(const Response *response) {
    const Header *type = headers_find(&response->headers, STRING("Content-Type"));
    return response->status == 400 && !(type && media_type_is_json(type->value));
}

bool http_answer_spoils_connection(const Transfer *transfer, const Response *response) {
    int status = response->status;
    bool gave_up_reading = status == 408 || status == 411 || status == 413 || status == 414 ||
                           status == 431 || is_plain_bad_request(response);
    /* A server that does not expect a body takes it for the start of the next request. */
    bool has_odd_body = transfer->body.length > 0 && !http_method_has_body(transfer->method);
    bool is_large = transfer->body.length > USUAL_BODY_BYTES || has_large_head(transfer);
    return status >= 500 || gave_up_reading || has_odd_body || (status >= 400 && is_large);
}

/* gRPC's C core answers metadata past its limit, and then drops the whole connection. */
bool grpc_call_spoils_connection(const Transfer *transfer) {
    return has_large_head(transfer);
}
