/* json_text.h: work on JSON as text, several times quicker than parsing it. Only strings and
 * brackets are recognised; any input is safe. */
#ifndef AAT_REPORT_STREAM_JSON_TEXT_H
#define AAT_REPORT_STREAM_JSON_TEXT_H

#include "data/value.h"

/* Lays compact JSON out as json_write_at_depth would. */
void json_text_indent(Buffer *out, String compact, size_t depth);

/* The offset after the value that starts at `start`; NOT_FOUND if the text ends first. */
size_t json_text_skip(String text, size_t start);

/* The same JSON with \u escapes for what a terminal would obey or hide, such as U+009B and U+202E.
 * `json` must be UTF-8. A NUL follows the result. */
String json_text_for_terminal(Arena *arena, String json);

/* Like json_parse, for a record. One that embeds a body nested almost to the limit is past it as
 * a whole; what lies too deep then becomes a string. */
const Value *json_text_parse_record(Arena *arena, String text, Error *error);

#endif
