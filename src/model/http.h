/* http.h: a request and its response, as bytes. gRPC calls use the same two types. */
#ifndef AAT_MODEL_HTTP_H
#define AAT_MODEL_HTTP_H

#include "data/value.h"

typedef enum { PROTOCOL_HTTP, PROTOCOL_GRPC } Protocol;

typedef struct {
    String name, value;
} Header;

/* In the order sent. Names are compared without regard to case. */
typedef LIST(Header) Headers;

/* The first header of that name, or NULL. */
const Header *headers_find(const Headers *headers, String name);

/* All values of that name joined by ", ". False if there is none. */
bool headers_joined(Arena *arena, const Headers *headers, String name, String *value);

/* Replaces every header of that name with this one, in the place of the first. */
void headers_set(Arena *arena, Headers *headers, String name, String value);

/* Sets each of `stronger` in turn. */
void headers_merge(Arena *arena, Headers *headers, const Headers *stronger);

/* Returns whether there was one. */
bool headers_remove(Headers *headers, String name);

/* A list that can be changed without changing `headers`. The bytes are shared. */
Headers headers_copy(Arena *arena, const Headers *headers);

/* An object of strings sorted by name, with repeated values joined; NULL if there is no header. */
Value *headers_to_value(Arena *arena, const Headers *headers);

typedef struct {
    Protocol protocol;
    const char *method; /* "GRPC" for gRPC */
    String base_url;    /* from the route; rendering a template leaves it empty */
    String target;      /* the encoded path and query; for gRPC, pkg.Service/Method */
    String fixed_query; /* the environment's; it follows the target's, out of reach of cases */
    Headers headers;    /* or gRPC metadata */
    String body;        /* for gRPC, the message as JSON */
} Request;

/* The base URL less its trailing slashes, then the target, whose query replaces the base URL's
 * unless it is empty, then the fixed query. Nothing is normalised. A NUL follows the result. */
String request_url(Arena *arena, const Request *request);

/* The target without its query or a final slash. */
String request_bare_path(const Request *request);

/* /carts/7 is under /carts, and /carts is not. */
bool request_path_is_under(String path, String parent);

typedef struct {
    int status; /* for gRPC, the HTTP equivalent */
    Headers headers;
    Headers trailers;
    String body;    /* decompressed; for gRPC, the reply or the status as JSON */
    bool is_sample; /* the body is only the start of one that had not ended */

    String moved_to; /* the URL that gave it, if a redirect was followed; else empty */

    const char *grpc_code; /* such as "NOT_FOUND" (grpc_code_name); NULL for HTTP */
    String grpc_message;
    const Value *grpc_details; /* an array, or NULL */
} Response;

/* The value among the headers, else among the trailers. False if neither has it. */
bool response_header(Arena *arena, const Response *response, String name, String *value);

/* The body less any byte-order mark, as JSON. NULL if it is none. */
const Value *response_json(Arena *arena, const Response *response);

/* A header's HTTP date, in seconds from the Unix epoch. False if it has none. */
bool http_date_parse(Arena *arena, String text, int64_t *unix_seconds);

/* Whether `text` is an HTTP token, as methods and header names must be. */
bool http_is_token(String text);

/* A Content-Type without its parameters and outer spaces. */
String media_type_essence(String content_type);

/* application/json, text/json or anything that ends in +json, in any case; and so for XML. */
bool media_type_is_json(String content_type);
bool media_type_is_xml(String content_type);
bool media_type_is_form(String content_type);

#endif
