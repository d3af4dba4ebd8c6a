/* receiver.h: collects a response from libcurl's callbacks, within limits. Internal to `wire`. */
#ifndef AAT_WIRE_RECEIVER_H
#define AAT_WIRE_RECEIVER_H

#include "base/file.h"
#include "model/http.h"

#define RESPONSE_HEADER_LIMIT (256 * (size_t)1024)

typedef struct {
    Response response;
    Buffer body; /* its arena holds the response */
    size_t body_limit;
    size_t header_bytes;
    bool head_complete; /* the final status line and all its headers have arrived */
    bool body_too_large, headers_too_large;
} Receiver;

/* For CURLOPT_HEADERFUNCTION and CURLOPT_WRITEFUNCTION, with a Receiver as their data. */
size_t receiver_take_line(char *bytes, size_t size, size_t count, void *state);
size_t receiver_take_body(char *bytes, size_t size, size_t count, void *state);

#endif
