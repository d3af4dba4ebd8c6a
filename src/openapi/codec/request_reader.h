/* request_reader.h: takes a request apart once, so that each of its parameters can be read. */
#ifndef AAT_OPENAPI_CODEC_REQUEST_READER_H
#define AAT_OPENAPI_CODEC_REQUEST_READER_H

#include "openapi/codec.h"

typedef struct {
    Arena *arena;
    const OpenApiOperation *operation;
    const Request *request;
    bool path_matches;
    TextPairs path, query, cookies;
} RequestReader;

RequestReader request_reader_create(Arena *arena, const OpenApiOperation *operation,
                                    const Request *request);

/* As openapi_decode_parameter. */
const Value *request_reader_get(const RequestReader *reader, const OpenApiParameter *parameter);

/* The text in the place of {name}, percent-decoded; NULL if the path does not match. */
const String *request_reader_segment(const RequestReader *reader, const char *name);

#endif
