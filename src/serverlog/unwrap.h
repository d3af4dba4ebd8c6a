/* unwrap.h: gets at the text that a runtime printed, through what loggers and containers wrap it
 * in: colours, prefixes, JSON and escaped line ends. Pure. */
#ifndef AAT_SERVERLOG_UNWRAP_H
#define AAT_SERVERLOG_UNWRAP_H

#include "base/list.h"

typedef struct {
    StringList lines;
    bool is_whole; /* they were one record, so no trace runs into them or out of them */
} Unwrapped;

/* `line` has no line end. The result may borrow from it. A stack that a JSON record holds as a list
 * comes out as its runtime would print it. */
Unwrapped log_line_unwrap(Arena *arena, String line);

#endif
