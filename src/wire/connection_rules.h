/* connection_rules.h: which connection a request may use, so that it is never blamed for what the
 * protocol or the request before it did. Pure. Internal to `wire`. */
#ifndef AAT_WIRE_CONNECTION_RULES_H
#define AAT_WIRE_CONNECTION_RULES_H

#include "wire/transfer.h"

/* Whether a refusal of this request would arrive over libcurl's HTTP/2 as a status. */
bool transfer_suits_http2(const Transfer *transfer);

/* Whether the server may be about to close the connection without having said so. The next request
 * on it would be lost, and taken for one that got no response. */
bool http_answer_spoils_connection(const Transfer *transfer, const Response *response);

/* The same for a gRPC call, whatever its answer. */
bool grpc_call_spoils_connection(const Transfer *transfer);

#endif
