/* server_log.h: follows the logs of the server under test, and says which traces came when.
 *
 * A thread keeps reading, so that nothing that writes to a pipe is held up. A file is read from its
 * end, and again from its start once it is rotated or cut. Only the latest traces are kept. Any
 * thread may call these. */
#ifndef AAT_SERVERLOG_SERVER_LOG_H
#define AAT_SERVERLOG_SERVER_LOG_H

#include "base/clock.h"
#include "serverlog/trace.h"

typedef struct ServerLog ServerLog;

/* A moment in the logs. 0 is when they were opened. */
typedef uint64_t LogMark;

typedef LIST(Trace) Traces;

/* Each path is a file or a named pipe, which need not have a writer yet. Follows them until `arena`
 * ends. NULL if one cannot be read. */
ServerLog *server_log_open(Arena *arena, const NameList *paths, Error *error);

/* Reads what has been written so far, without waiting. */
LogMark server_log_mark(ServerLog *log);

/* The traces that began after `since`, the oldest first and each key once. If there is none, it
 * waits for one for up to `patience`. It gives one that is being written a moment to end. */
Traces server_log_traces(Arena *arena, ServerLog *log, LogMark since, Duration patience);

/* How long after its answer a trace may still come, going by the waits so far. */
Duration server_log_delay(ServerLog *log);

/* Whether a trace has had to be waited for. */
bool server_log_is_late(ServerLog *log);

/* Whether nothing at all has been written since it was opened. */
bool server_log_is_silent(ServerLog *log);

#endif
