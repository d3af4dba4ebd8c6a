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

static int weight(const LogWindow *window, const Trace *trace) {
    return 4 * (trace->key == window->wanted) + 2 * trace->is_crash + trace->is_own;
}

/* A server may log an error that it gets over, and then the one that ends the request. */
static const Trace *most_telling(const LogWindow *window, const Traces *traces) {
    const Trace *best = NULL;
    LIST_EACH (const Trace, trace, traces)
        if (!best || weight(window, trace) >= weight(window, best))
            best = trace;
    return best;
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
    TracedResult traced = {
        .result = result, .trace = most_telling(window, &traces), .has_others = traces.count > 1};
    LIST_PUSH(arena, &window->results, traced);
}

const Trace *log_window_trace(const LogWindow *window, const StepResult *result) {
    const TracedResult *traced = find(window, result);
    return traced ? traced->trace : NULL;
}

bool log_window_is_crowded(const LogWindow *window, const StepResult *result) {
    const TracedResult *traced = find(window, result);
    return traced && traced->has_others;
}

void log_window_correct(Arena *arena, LogWindow *window, const StepResult *result,
                        const Trace *trace) {
    TracedResult *traced = find(window, result);
    if (traced)
        traced->trace = trace ? trace_duplicate(arena, trace) : NULL;
}
