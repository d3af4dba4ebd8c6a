/* log_window.h: ties what the server logs to the request that was under way. It is only a guess
 * while other lanes are sending, or if the log is late; examining a cause makes sure of it. */
#ifndef AAT_FUZZ_CAUSES_LOG_WINDOW_H
#define AAT_FUZZ_CAUSES_LOG_WINDOW_H

#include "flow/result.h"
#include "serverlog/server_log.h"

typedef struct {
    const StepResult *result;
    const Trace *trace; /* or NULL */
    bool has_others;
} TracedResult;

/* For the requests of one case. A zeroed one has no log, and does nothing. */
typedef struct {
    ServerLog *log;
    LogMark opened;
    uint64_t wanted; /* the key to go by, if a request brings several traces; or 0 */
    LIST(TracedResult) results;
} LogWindow;

typedef enum {
    WAIT_IF_LATE,   /* after a 5xx, and only if this log has been seen to come late */
    WAIT_IF_BROKEN, /* after a 5xx */
    WAIT_ALWAYS,
} LogWait;

/* Call it before a request is sent. */
void log_window_open(LogWindow *window, ServerLog *log);

/* Gives `result` the trace that has come since, unless it has been through here before. */
void log_window_close(Arena *arena, LogWindow *window, const StepResult *result, LogWait wait);

/* NULL if it has none. */
const Trace *log_window_trace(const LogWindow *window, const StepResult *result);

/* Whether it came with several traces. */
bool log_window_is_crowded(const LogWindow *window, const StepResult *result);

/* Replaces the guess with a copy of `trace`, which may be NULL. */
void log_window_correct(Arena *arena, LogWindow *window, const StepResult *result,
                        const Trace *trace);

#endif
