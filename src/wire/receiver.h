/* receiver.h: collects a response as it arrives, within limits. Internal to `wire`. */
#ifndef AAT_WIRE_RECEIVER_H
#define AAT_WIRE_RECEIVER_H

#include "model/stream.h"
#include "wire/transfer.h"

typedef struct {
    Response response;
    Buffer body; /* its arena holds the response */
    size_t body_limit;
    size_t header_bytes, header_lines;
    bool head_complete; /* the final status and all its headers have arrived */
    bool body_too_large;

    Duration sample_for;
    Duration sample_at; /* by the monotonic clock; 0 unless the answer may be sampled */
    StreamKind stream;
    bool may_stream;
    Duration heard_at;         /* when the latest bytes came; kept only if it may stream */
    size_t events, events_end; /* the whole ones so far, up to a sample's worth */
    size_t searched;           /* the body's length when they were last counted */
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

/* When to stop reading and call receiver_end_as_sample, by the monotonic clock. INT64_MAX while
 * what has arrived would make no sample. */
Duration receiver_sample_time(const Receiver *receiver);
void receiver_end_as_sample(Receiver *receiver);

/* Points into the receiver. */
Response *receiver_response(Receiver *receiver);

#endif
