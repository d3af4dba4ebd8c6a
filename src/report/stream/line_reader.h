/* line_reader.h: reads part of a file line by line, in the memory of its longest line. */
#ifndef AAT_REPORT_STREAM_LINE_READER_H
#define AAT_REPORT_STREAM_LINE_READER_H

#include "base/buffer.h"

typedef struct {
    int descriptor;     /* its own position is left alone */
    size_t offset, end; /* what remains to be read */
    Buffer buffer;      /* only its arena needs to be set */
    size_t consumed;
    int failure; /* the errno of a read that failed */
} LineReader;

/* The next line, without its newline, valid until the next call. A last line that lacks the
 * newline is not returned. */
bool line_reader_next(LineReader *reader, String *line);

#endif
