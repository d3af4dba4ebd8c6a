#include "fuzz/causes/log_window.h"

void log_window_open(LogWindow *window, ServerLog *log) {
    window->log = log;
    window->opened = log ? server_log_mark(log) : 0;
}

static TracedResult *find(const LogWindow *window, const StepResult *result) {
    LIST_EACH (TracedResult, traced, &window->results)
        if (traced->result == result)
            return traced;
    return NULL;
}

/* A server may log one error on its way through several layers, or beside the crash a refusal. */
static const Trace *most_telling(const Traces *traces) {
    const Trace *best = traces->items;
    LIST_EACH (const Trace, trace, traces)
        if (2 * trace->is_crash + trace->is_own > 2 * best->is_crash + best->is_own)
            best = trace;
    return traces->count > 0 ? best : NULL;
}

void log_window_close(Arena *arena, LogWindow *window, const StepResult *result, LogWait wait) {
    const Attempt *attempt = &result->last;
    if (!window->log || find(window, result) || result->requests == 0)
        return;
    /* A server that dies cannot be asked again, so its last words are always waited for. */
    bool waits = !attempt->response       ? attempt->failure == WIRE_DROPPED
                 : attempt->status >= 500 ? wait != WAIT_IF_LATE || server_log_is_late(window->log)
                                          : wait == WAIT_ALWAYS;
    Traces traces = server_log_traces(arena, window->log, window->opened,
                                      waits ? server_log_delay(window->log) : 0);
    TracedResult traced = {.result = result, .trace = most_telling(&traces)};
    LIST_PUSH(arena, &window->results, traced);
}

const Trace *log_window_trace(const LogWindow *window, const StepResult *result) {
    const TracedResult *traced = find(window, result);
    return traced ? traced->trace : NULL;
}

void log_window_correct(Arena *arena, LogWindow *window, const StepResult *result,
                        const Trace *trace) {
    TracedResult *traced = find(window, result);
    if (traced)
        traced->trace = trace ? trace_duplicate(arena, trace) : NULL;
}
