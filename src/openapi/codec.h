/* codec.h: between values and the text of parameters and bodies, in their declared style.
 * Pure and thread-safe. Encoding takes any value, whether or not it fits the schema. */
#ifndef AAT_OPENAPI_CODEC_H
#define AAT_OPENAPI_CODEC_H

#include "data/xml.h"
#include "model/http.h"
#include "model/sample_file.h"
#include "openapi/notation.h"
#include "openapi/openapi.h"

static inline Styling openapi_styling(const OpenApiParameter *parameter) {
    return (Styling){.name = string_of(parameter->name),
                     .location = parameter->location,
                     .style = parameter->style,
                     .explode = parameter->explode};
}

/* See style_pairs and style_write. */
static inline TextPairs openapi_encode_pairs(Arena *arena, const OpenApiParameter *parameter,
                                             const Value *value) {
    return style_pairs(arena, openapi_styling(parameter), value);
}

static inline String openapi_encode_parameter(Arena *arena, const OpenApiParameter *parameter,
                                              const Value *value) {
    return style_write(arena, openapi_styling(parameter), value);
}

/* How one top-level field of a form or multipart body is written. */
OpenApiParameter openapi_form_field(Arena *arena, const OpenApiMedia *media, String name);

/* A Content-Type that `media` covers: its own, unless that is a range or malformed. */
String openapi_media_type(const OpenApiMedia *media);

/* The same for a multipart field; empty if it declares none. */
String openapi_part_type(const OpenApiParameter *field);

typedef struct {
    const FileType *file; /* NULL if it takes no file */
    String type;          /* the Content-Type to send that with */
} Upload;

/* What to upload to a multipart field, or to a whole body, which is given as a field named "". It
 * goes by the declared types, then by what the field and the operation are called. */
Upload openapi_upload(Arena *arena, const OpenApiOperation *operation,
                      const OpenApiParameter *field);

/* The root is called `name` unless the schema has one. XML cannot say null, so that is left out. */
const XmlElement *openapi_encode_xml(Arena *arena, const Schema *schema, String name,
                                     const Value *value);

/* Prefixes are ignored, and what the schema does not describe is kept under its own name. */
const Value *openapi_decode_xml(Arena *arena, const Schema *schema, const XmlElement *element);

/* The value that a server would read from the request, typed by the schema where the text allows
 * it and otherwise left a string. NULL if the parameter is absent. */
const Value *openapi_decode_parameter(Arena *arena, const OpenApiOperation *operation,
                                      const OpenApiParameter *parameter, const Request *request);

/* The same for a body that is JSON, a form or in a notation. NULL, with the reason in `error`, if
 * it is malformed or of another kind. */
const Value *openapi_decode_body(Arena *arena, const OpenApiMedia *media, String content_type,
                                 String body, Error *error);

#endif
