/* codec.h: between values and the text of parameters and bodies, in their declared style.
 * Pure and thread-safe. Encoding takes any value, whether or not it fits the schema. */
#ifndef AAT_OPENAPI_CODEC_H
#define AAT_OPENAPI_CODEC_H

#include "model/http.h"
#include "openapi/openapi.h"

/* A name and a value, neither percent-encoded. */
typedef struct {
    String name, value;
} TextPair;

typedef LIST(TextPair) TextPairs;

/* For a query, cookie or form parameter: [1, 2] gives id=1 and id=2, or id=1,2 and so on. */
TextPairs openapi_encode_pairs(Arena *arena, const OpenApiParameter *parameter, const Value *value);

/* What goes on the wire: for a path the percent-encoded text that replaces {name}; for a header its
 * value; for a query or form the encoded pairs joined by `&`; for a cookie, joined by `; `. */
String openapi_encode_parameter(Arena *arena, const OpenApiParameter *parameter,
                                const Value *value);

/* How one top-level field of a form or multipart body is written. */
OpenApiParameter openapi_form_field(Arena *arena, const OpenApiMedia *media, String name);

/* A Content-Type that `media` covers: its own, unless that is a range or malformed. */
String openapi_media_type(const OpenApiMedia *media);

/* The body and the Content-Type to send it with. For MEDIA_OTHER, the value's text. */
String openapi_encode_body(Arena *arena, const OpenApiMedia *media, const Value *value,
                           String *content_type);

/* The value that a server would read from the request, typed by the schema where the text allows
 * it and otherwise left a string. NULL if the parameter is absent. */
const Value *openapi_decode_parameter(Arena *arena, const OpenApiOperation *operation,
                                      const OpenApiParameter *parameter, const Request *request);

/* The same for a JSON, form or multipart body. NULL, with the reason in `error`, if it is malformed
 * or of another kind. */
const Value *openapi_decode_body(Arena *arena, const OpenApiMedia *media, String content_type,
                                 String body, Error *error);

#endif
