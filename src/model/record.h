/* record.h: requests and responses as a step record holds them. */
#ifndef AAT_MODEL_RECORD_H
#define AAT_MODEL_RECORD_H

#include "model/http.h"

/* Adds `body` to a request or response record: embedded if it is JSON, else as a string, and not
 * at all if it is empty. Bytes that are not UTF-8 add `bodyBase64`. With `keep_layout`, which is
 * for requests, JSON that would not encode back to the same bytes adds `bodyText`.
 * `parsed` is the result of json_parse if the caller has one, else NULL. Borrows both. */
void record_set_body(Arena *arena, Value *message, String bytes, const Value *parsed,
                     bool keep_layout);

/* Whole `request` and `response` records, which borrow from their arguments. Headers are
 * sorted; a request that sent them in another order has `headerOrder`. */
Value *record_of_request(Arena *arena, const Request *request);
Value *record_of_response(Arena *arena, const Response *response, const Value *parsed_body);

/* The body of such a record: exact for a request, and without its layout for a JSON response. */
String record_body(Arena *arena, const Value *message);

/* The value of one of its headers, named in any case; empty if it has none. */
String record_header(const Value *message, const char *name);

#endif
