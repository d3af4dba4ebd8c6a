/* json_stream.h: writes a JSON document of any length, indented by two spaces or on one line.
 * `key` names the new member of an open object, and is NULL in an array and at the top. */
#ifndef AAT_REPORT_STREAM_JSON_STREAM_H
#define AAT_REPORT_STREAM_JSON_STREAM_H

#include "report/stream/output.h"
#include "report/stream/spool.h"

typedef struct {
    OutputFile *out;
    bool compact;
    bool spools_lines; /* a spool's values are written as by json_stream_line */
    int depth;
    bool needs_comma;
} JsonStream;

/* `bracket` is { or [, and then } or ]. The end of the outermost value adds a newline. */
void json_stream_open(JsonStream *stream, const char *key, char bracket);
void json_stream_close(JsonStream *stream, char bracket);

/* A NULL value writes nothing. */
void json_stream_value(JsonStream *stream, const char *key, const Value *value);

/* Every member of `object`. */
void json_stream_members(JsonStream *stream, const Value *object);

/* A value that is already compact JSON. It is laid out without being parsed. */
void json_stream_text(JsonStream *stream, String json);

/* The same on one line, for records that come in thousands. */
void json_stream_line(JsonStream *stream, String json);

/* Each of a spool's values, as items of the open array. */
void json_stream_spool_items(JsonStream *stream, const Spool *spool);

/* An array of a spool's values. An empty spool writes nothing. */
void json_stream_spool(JsonStream *stream, const char *key, const Spool *spool);

#endif
