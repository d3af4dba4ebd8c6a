/* terminal.h: a stream that threads share, with status lines that stay below what is printed. */
#ifndef AAT_REPORT_CONSOLE_TERMINAL_H
#define AAT_REPORT_CONSOLE_TERMINAL_H

#include <pthread.h>
#include <stdio.h>

#include "base/buffer.h"
#include "base/clock.h"

typedef struct {
    FILE *stream; /* NULL prints nothing */
    bool is_live; /* it can redraw lines */
    bool has_colour;
    size_t width;

    pthread_mutex_t lock;
    Buffer status;
    size_t status_lines;
    Duration flushed_at;
} Terminal;

/* Lasts as long as `arena`, which it does not use again. */
Terminal *terminal_create(Arena *arena, FILE *stream);

/* Text must be whole lines, and printable but for the colours that terminal_paint adds. */
void terminal_print(Terminal *terminal, String lines);

/* For lines that come by the thousand: to a file or a pipe, they may wait for later ones. */
void terminal_print_unhurried(Terminal *terminal, String lines);

/* `aat: warning: ...` on stderr. Escapes `text` itself. */
void terminal_warn(Terminal *terminal, const char *text);

/* Replaces the status lines, cutting each to the width. Does nothing unless the stream is live. */
void terminal_set_status(Terminal *terminal, String lines);

typedef enum { COLOUR_GOOD, COLOUR_BAD, COLOUR_WARNING, COLOUR_FAINT, COLOUR_STRONG } Colour;

/* Appends formatted text, in a colour if the terminal has them. */
void terminal_paint(const Terminal *terminal, Buffer *out, Colour colour, const char *format, ...)
    PRINTF_LIKE(4, 5);

/* Appends `text` and the spaces that make it `width` characters. */
void column_add(Buffer *out, String text, size_t width);

/* `text`, cut to `width` characters with `...` if it is longer. */
const char *column_shorten(Arena *arena, const char *text, size_t width);

#endif
