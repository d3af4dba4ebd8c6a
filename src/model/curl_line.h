/* curl_line.h: a shell command that sends a recorded request again. */
#ifndef AAT_MODEL_CURL_LINE_H
#define AAT_MODEL_CURL_LINE_H

#include "data/value.h"
#include "model/records/fuzz.h"

/* What a record holds in place of a secret. */
#define REDACTED "[REDACTED]"

/* What curl sends by itself, or as good as. A line leaves out a header that has this value. */
#define CURL_ACCEPT "*/*"
#define CURL_ACCEPT_ENCODING "identity"
#define CURL_USER_AGENT "curl/8"

/* One line of printable text for a POSIX shell that sends the method, target, headers and body of
 * `request`, whatever their bytes. A gRPC request gets a `grpcurl` line.
 *
 * Give it a redacted record: a hidden header becomes a variable named after it ($AAT_AUTHORIZATION,
 * $AAT_X_API_KEY), and any other hidden text $AAT_SECRET. `fuzz` is the case's record, or an empty
 * one; a header that the case itself set is no secret, and is written out. */
const char *curl_line(Arena *arena, const MessageRecord *request, const FuzzRecord *fuzz);

/* Appends a space and `text` as one word of such a line. */
void shell_add_word(Buffer *out, String text);

#endif
