/* scanner.h: finds the stack traces and panics in a log, which it is given in pieces of any size.
 * Does no I/O, and holds a bounded amount whatever it is given. Not thread-safe. */
#ifndef AAT_SERVERLOG_SCANNER_H
#define AAT_SERVERLOG_SCANNER_H

#include "serverlog/trace.h"

typedef struct Scanner Scanner;

/* `trace` lasts only for the call. `stamp` came with the piece in which it began. */
typedef void TraceHandler(void *state, const Trace *trace, uint64_t stamp);

/* Lasts as long as `arena`. */
Scanner *scanner_create(Arena *arena, TraceHandler *on_trace, void *state);

/* Calls the handler for each trace that is seen to have ended. */
void scanner_feed(Scanner *scanner, String bytes, uint64_t stamp);

/* The last trace of a log has nothing after it to end it. This gives it as far as it has come, and
 * false unless it began after the stamp `since`, and has named both its exception and a frame. */
bool scanner_peek(Arena *arena, const Scanner *scanner, uint64_t since, Trace *trace);

#endif
