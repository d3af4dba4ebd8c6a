#include "wire/transfer.h"

#include "base/interrupt.h"

int bounds_milliseconds_left(const Bounds *bounds) {
    Duration left = bounds->timeout - (clock_monotonic() - bounds->started);
    if (left <= 0)
        return 0;
    return left / MILLISECOND < INT32_MAX ? (int)(left / MILLISECOND) + 1 : INT32_MAX;
}

bool bounds_interrupted(const Bounds *bounds) {
    return interrupt_count() > bounds->tolerated_interrupts;
}

bool http_method_has_body(const char *method) {
    return text_equal(method, "POST") || text_equal(method, "PUT") || text_equal(method, "PATCH");
}

static const char *host_of(Arena *arena, const Transfer *transfer) {
    return address_name(arena, &transfer->address);
}

Exchange exchange_failure(Arena *arena, WireFailure failure, ErrorCategory category,
                          const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *reason = text_format_list(arena, format, arguments);
    va_end(arguments);
    return (Exchange){.failure = failure, .category = category, .reason = reason};
}

Exchange exchange_interrupted(Arena *arena) {
    return exchange_failure(arena, WIRE_INTERRUPTED, CATEGORY_NONE, "interrupted");
}

Exchange exchange_cannot_connect(Arena *arena, const Transfer *transfer, ErrorCategory category,
                                 const char *detail) {
    return exchange_failure(arena, WIRE_CANNOT_CONNECT, category, "cannot connect to %s: %s",
                            host_of(arena, transfer), detail);
}

Exchange exchange_tls_failed(Arena *arena, const Transfer *transfer, const char *detail) {
    return exchange_failure(arena, WIRE_TLS, CATEGORY_NONE, "TLS handshake with %s failed: %s",
                            host_of(arena, transfer), detail);
}

Exchange exchange_connect_timeout(Arena *arena, const Transfer *transfer) {
    return exchange_cannot_connect(
        arena, transfer, CATEGORY_TIMEOUT,
        text_format(arena, "timed out after %s", duration_format(arena, transfer->bounds.timeout)));
}

Exchange exchange_head_too_large(Arena *arena, const Transfer *transfer) {
    return exchange_failure(arena, WIRE_NOT_SENT, CATEGORY_ADAPTER,
                            "the URL and headers for %s are over the limit of %d MB",
                            host_of(arena, transfer), REQUEST_HEAD_MEGABYTES);
}

Exchange exchange_too_large(Arena *arena, const Transfer *transfer) {
    size_t limit = transfer->bounds.max_response_bytes;
    const char *size = limit % MEGABYTE == 0 ? text_format(arena, "%zu MB", limit / MEGABYTE)
                                             : text_format(arena, "%zu bytes", limit);
    return exchange_failure(
        arena, WIRE_TOO_LARGE, CATEGORY_NONE,
        "the response from %s is larger than the limit of %s (settings.maxResponseBytes)",
        host_of(arena, transfer), size);
}

Exchange exchange_reset(Arena *arena, const Transfer *transfer) {
    return exchange_failure(arena, WIRE_DROPPED, CATEGORY_TRANSIENT, "connection reset by %s",
                            host_of(arena, transfer));
}

Exchange exchange_timeout(Arena *arena, const Transfer *transfer, bool begun) {
    return exchange_failure(arena, WIRE_TIMEOUT, CATEGORY_TIMEOUT,
                            "timeout: no %sresponse from %s within %s", begun ? "complete " : "",
                            host_of(arena, transfer),
                            duration_format(arena, transfer->bounds.timeout));
}

Exchange exchange_closed(Arena *arena, const Transfer *transfer, bool begun) {
    return exchange_failure(arena, WIRE_DROPPED, CATEGORY_NETWORK, "%s closed the connection %s",
                            host_of(arena, transfer),
                            begun ? "in the middle of its response" : "without a response");
}

Exchange exchange_broken(Arena *arena, const Transfer *transfer, const char *what) {
    return exchange_failure(arena, WIRE_DROPPED, CATEGORY_NETWORK, "%s sent %s",
                            host_of(arena, transfer), what);
}

Exchange exchange_badly_encoded(Arena *arena, const Transfer *transfer, const Response *response) {
    String codings = {0};
    headers_joined(arena, &response->headers, STRING("Content-Encoding"), &codings);
    return exchange_broken(
        arena, transfer,
        text_format(arena, "a body that is not valid %s", string_printable(arena, codings)));
}
