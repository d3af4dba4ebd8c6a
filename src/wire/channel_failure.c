#include "wire/channel_failure.h"

#include <errno.h>

bool outcome_mentions(const TransferOutcome *outcome, const char *words) {
    return strcasestr(outcome->detail, words) != NULL;
}

static const char *detail_text(Arena *arena, const TransferOutcome *outcome) {
    const char *detail = outcome->detail[0] ? outcome->detail : curl_easy_strerror(outcome->code);
    return string_printable(arena, string_trim(string_of(detail)));
}

static bool is_tls_failure(const TransferOutcome *outcome) {
    switch (outcome->code) {
    case CURLE_SSL_CONNECT_ERROR:
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CERTPROBLEM:
    case CURLE_SSL_CIPHER:
    case CURLE_SSL_CACERT_BADFILE:
    case CURLE_SSL_ISSUER_ERROR:
    case CURLE_SSL_CLIENTCERT:
        return true;
    default:
        /* Under TLS 1.3 a server refuses a client's certificate after the client is done. */
        return outcome_mentions(outcome, " alert ") && (outcome_mentions(outcome, "certificate") ||
                                                        outcome_mentions(outcome, "unknown ca"));
    }
}

static Exchange explain_unsent(Arena *arena, const TransferOutcome *outcome,
                               const Transfer *transfer) {
    const char *detail = detail_text(arena, outcome);
    if (outcome->code == CURLE_URL_MALFORMAT)
        return exchange_failure(arena, WIRE_NOT_SENT, CATEGORY_ADAPTER, "invalid URL for %s: %s",
                                address_name(arena, &transfer->address), detail);
    if (outcome->code == CURLE_OPERATION_TIMEDOUT)
        return exchange_connect_timeout(arena, transfer);
    ErrorCategory category = CATEGORY_NETWORK;
    long system_error = outcome->system_error;
    if (outcome->code == CURLE_COULDNT_RESOLVE_HOST) {
        detail = "no such host";
    } else if (outcome->code == CURLE_COULDNT_CONNECT && system_error == ECONNREFUSED) {
        category = CATEGORY_TRANSIENT;
        /* libcurl's text names what it tried to reach: the proxy alone, or in later versions both.
         */
        const char *direct = text_format(arena, " port %d ", transfer->address.port);
        bool proxied = outcome_mentions(outcome, "over proxy ") ||
                       (outcome_mentions(outcome, " port ") && !outcome_mentions(outcome, direct) &&
                        transfer->address.socket_path.length == 0);
        detail = proxied ? "connection refused by the proxy" : "connection refused";
    } else if (outcome->code == CURLE_COULDNT_CONNECT && system_error != 0) {
        detail = string_lower(arena, string_of(strerror((int)system_error))).bytes;
    }
    return exchange_cannot_connect(arena, transfer, category, detail);
}

static Exchange explain_sent(Arena *arena, const TransferOutcome *outcome, const Transfer *transfer,
                             const Receiver *receiver) {
    bool begun = receiver->header_bytes > 0;
    if (outcome->code == CURLE_OPERATION_TIMEDOUT)
        return exchange_timeout(arena, transfer, begun);
    if (outcome->reset_on_resend || outcome_mentions(outcome, "reset by peer") ||
        outcome_mentions(outcome, "broken pipe"))
        return exchange_reset(arena, transfer);
    if (outcome->code == CURLE_OUT_OF_MEMORY && !begun)
        return exchange_head_too_large(arena, transfer);
    if (outcome->code == CURLE_UNSUPPORTED_PROTOCOL || outcome->code == CURLE_WEIRD_SERVER_REPLY)
        return exchange_broken(arena, transfer, "a reply that is not valid HTTP");
    /* With nothing left for libcurl to decode, this is about Transfer-Encoding. */
    if (outcome->code == CURLE_BAD_CONTENT_ENCODING)
        return exchange_broken(arena, transfer, "a body in an encoding that cannot be read");
    if (outcome->code == CURLE_PARTIAL_FILE || outcome->code == CURLE_OK ||
        (!begun && outcome->code != CURLE_HTTP2 && outcome->code != CURLE_HTTP2_STREAM))
        return exchange_closed(arena, transfer, begun);
    return exchange_broken(
        arena, transfer, text_format(arena, "a broken response: %s", detail_text(arena, outcome)));
}

Exchange outcome_explain(Arena *arena, const TransferOutcome *outcome, const Transfer *transfer,
                         const Receiver *receiver) {
    if (bounds_interrupted(&transfer->bounds))
        return exchange_interrupted(arena);
    if (receiver_is_over_limit(receiver))
        return receiver_limit_failure(arena, receiver, transfer);
    if (is_tls_failure(outcome))
        return exchange_tls_failed(arena, transfer, detail_text(arena, outcome));
    return outcome->sends == 0 ? explain_unsent(arena, outcome, transfer)
                               : explain_sent(arena, outcome, transfer, receiver);
}
