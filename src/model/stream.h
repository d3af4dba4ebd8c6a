/* stream.h: bodies that are a series of events, and need never end. */
#ifndef AAT_MODEL_STREAM_H
#define AAT_MODEL_STREAM_H

#include "model/http.h"

typedef enum {
    STREAM_NONE,
    STREAM_SERVER_SENT, /* text/event-stream */
    STREAM_JSON_LINES,  /* one JSON value a line, as in application/x-ndjson */
} StreamKind;

StreamKind stream_kind_of(String content_type);

/* Also true of a plain type that says so in a parameter: application/json;stream=true. */
bool media_type_may_stream(String type);

typedef struct {
    String data;            /* the line; or an event's `data` lines, joined */
    String name, id, retry; /* as a server-sent event has them; else empty */
} StreamEvent;

/* Takes the next whole event off `*rest`, passing over comments, empty lines and events without
 * data. False, with `*rest` as it was, if there is none. `kind` must not be STREAM_NONE. */
bool stream_next_event(Arena *arena, StreamKind kind, String *rest, StreamEvent *event);

#endif
