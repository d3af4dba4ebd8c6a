/* receiver.h: collects a response as it arrives, within limits. Internal to `wire`. */
#ifndef AAT_WIRE_RECEIVER_H
#define AAT_WIRE_RECEIVER_H

#include "wire/transfer.h"

typedef struct {
    Response response;
    Buffer body; /* its arena holds the response */
    size_t body_limit;
    size_t header_bytes, header_lines;
    bool head_complete; /* the final status and all its headers have arrived */
    bool body_too_large;
} Receiver;

Receiver receiver_create(Arena *arena, const Bounds *bounds);

/* For CURLOPT_HEADERFUNCTION and CURLOPT_WRITEFUNCTION, with a Receiver as their data. Past a limit
 * they return 0. */
size_t receiver_take_line(char *bytes, size_t size, size_t count, void *state);
size_t receiver_take_body(char *bytes, size_t size, size_t count, void *state);

/* HTTP/2's fields, `:status` among them, and the end of a block of them. False past the limit. */
bool receiver_take_field(Receiver *receiver, Header field);
void receiver_end_fields(Receiver *receiver);

bool receiver_is_over_limit(const Receiver *receiver);
Exchange receiver_limit_failure(Arena *arena, const Receiver *receiver, const Transfer *transfer);

/* Points into the receiver. */
Response *receiver_response(Receiver *receiver);

#endif
