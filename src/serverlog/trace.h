/* trace.h: what a stack trace comes to: the exception, and where to look. Pure.
 *
 * Its text is the server's: any bytes, of bounded length, and not yet redacted. */
#ifndef AAT_SERVERLOG_TRACE_H
#define AAT_SERVERLOG_TRACE_H

#include "data/value.h"
#include "model/records/fuzz.h"
#include "serverlog/heading.h"

typedef struct {
    String type, message; /* of the exception at the root; the type may be empty */
    Frame site;           /* the innermost frame of the application's own code, else of any */
    bool is_own;          /* the site is the application's */

    /* False for an error that is logged with a stack in the ordinary course of things: a refusal,
     * or in Go anything but a panic. */
    bool is_crash;
    bool is_defect; /* a crash that no code raises on purpose: see heading_is_defect */

    /* Equal for the traces of one fault, within one build of the server. */
    uint64_t key;

    /* The same, and also once lines have shifted, as far as a trace can tell. Two faults in one
     * function may share it. */
    uint64_t lasting_key;
} Trace;

/* One exception of a chain. */
typedef struct {
    Heading heading;
    Frames frames; /* the innermost first */
} Thrown;

/* `chain` has the root cause first, and the exception that the server saw last. False if it has no
 * frame. The trace borrows nothing. */
bool trace_of_chain(Arena *arena, const Thrown *chain, size_t count, Trace *trace);

Trace trace_copy(Arena *arena, const Trace *trace);
const Trace *trace_duplicate(Arena *arena, const Trace *trace);

/* "app/cart.py:12"; the function, where the runtime gives no file. */
String trace_location(Arena *arena, const Trace *trace);

/* "KeyError in total (cart.py)", which holds neither a line nor a directory. */
const char *trace_label(Arena *arena, const Trace *trace);

/* It borrows from the trace. */
const TraceRecord *trace_record(Arena *arena, const Trace *trace);

#endif
