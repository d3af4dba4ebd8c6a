/* message.h: a request or a response as the archive holds it. */
#ifndef AAT_MODEL_RECORDS_MESSAGE_H
#define AAT_MODEL_RECORDS_MESSAGE_H

#include "model/http.h"
#include "model/records/codec.h"

typedef struct {
    const Value *headers; /* name -> text, sorted */
    /* Embedded if it is JSON, else a string, and NULL if it is empty. Bytes that are not UTF-8 have
     * `body_base64` too, and a request's JSON that would not encode back to them `body_text`. */
    const Value *body;
    String body_base64, body_text;
    bool body_cut; /* `body` is only the start of `body_bytes` */
    int64_t body_bytes;

    /* A request's. */
    const char *method, *protocol;
    String url, original_url;  /* the second only if an override changed it */
    const Value *header_order; /* each header's place in `headers`, if sent in another order */

    /* A response's. */
    int64_t status;
    bool sampled; /* the start of a stream */
    const Value *trailers, *grpc_details;
    const char *grpc_code;
    String grpc_message;
} MessageRecord;

extern const RecordType message_record_type;

/* Both borrow from their arguments. `parsed_body` is the result of json_parse, or NULL. */
MessageRecord *message_of_request(Arena *arena, const Request *request);
MessageRecord *message_of_response(Arena *arena, const Response *response,
                                   const Value *parsed_body);

const MessageRecord *message_or_empty(const MessageRecord *message);

/* Exact for a request, and without its layout for a JSON response. Empty for NULL. */
String message_body(Arena *arena, const MessageRecord *message);

/* The value of a header, named in any case; NULL if it has none. */
const Value *message_header(const MessageRecord *message, const char *name);

#endif
