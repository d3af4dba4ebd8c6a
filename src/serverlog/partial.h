/* partial.h: a stack trace that is being read, line by line. For the scanner. */
#ifndef AAT_SERVERLOG_PARTIAL_H
#define AAT_SERVERLOG_PARTIAL_H

#include "serverlog/trace.h"

typedef struct {
    Arena *arena;
    Runtime runtime;
    LIST(Thrown) chain; /* in the order printed, as are the frames of each */
    size_t gap;         /* lines since the last that was surely part of it */
    String function;    /* named by the line before, for the next frame */
    bool is_aside;      /* the frames that are coming are a suppressed exception's */

    /* Python's. */
    size_t indent;    /* of the word Traceback */
    bool is_linked;   /* a line has announced the next traceback of the chain */
    bool is_implicit; /* and that one was raised while the last was being handled */
    bool is_raise;    /* the latest frame's source line is a raise statement */
} PartialTrace;

/* Starts a partial trace in `arena` if `line` starts a trace. `earlier` are the lines before it,
 * the latest last. It copies what it keeps. */
bool partial_start(Arena *arena, PartialTrace *partial, String line, const StringList *earlier);

/* False if `line` is not part of the trace, which has then ended. */
bool partial_add(PartialTrace *partial, String line);

/* False if it does not amount to a trace, or not yet. */
bool partial_read(Arena *arena, const PartialTrace *partial, Trace *trace);

#endif
