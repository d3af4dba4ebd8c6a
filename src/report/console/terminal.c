#include "report/console/terminal.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/utf8.h"

#define DEFAULT_WIDTH 80
#define FLUSH_INTERVAL (100 * MILLISECOND)

static void destroy(void *resource) {
    Terminal *terminal = resource;
    pthread_mutex_destroy(&terminal->lock);
    arena_destroy(terminal->status.arena);
}

Terminal *terminal_create(Arena *arena, FILE *stream) {
    Terminal *terminal = ARENA_NEW(arena, Terminal);
    *terminal = (Terminal){.stream = stream, .width = DEFAULT_WIDTH, .status = {arena_create()}};
    pthread_mutex_init(&terminal->lock, NULL);
    arena_defer(arena, destroy, terminal);
    if (!stream || !isatty(fileno(stream)))
        return terminal;

    terminal->is_live = !text_equal(getenv("TERM"), "dumb");
    terminal->has_colour = terminal->is_live && string_of(getenv("NO_COLOR")).length == 0;
    struct winsize size;
    if (ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0)
        terminal->width = size.ws_col;
    return terminal;
}

static void write_text(FILE *stream, String text) {
    if (text.length > 0)
        fwrite(text.bytes, 1, text.length, stream);
}

static void erase_status(const Terminal *terminal) {
    if (terminal->status_lines > 0)
        fprintf(terminal->stream, "\r\033[%zuA\033[J", terminal->status_lines);
}

static void draw_status(Terminal *terminal) {
    write_text(terminal->stream, buffer_string(&terminal->status));
    fflush(terminal->stream);
}

static void print(Terminal *terminal, String lines, bool hurried) {
    if (!terminal->stream || lines.length == 0)
        return;
    pthread_mutex_lock(&terminal->lock);
    erase_status(terminal);
    write_text(terminal->stream, lines);
    Duration now = clock_monotonic();
    if (hurried || terminal->is_live || now - terminal->flushed_at > FLUSH_INTERVAL) {
        draw_status(terminal);
        terminal->flushed_at = now;
    }
    pthread_mutex_unlock(&terminal->lock);
}

void terminal_print(Terminal *terminal, String lines) {
    print(terminal, lines, true);
}

void terminal_print_unhurried(Terminal *terminal, String lines) {
    print(terminal, lines, false);
}

void terminal_warn(Terminal *terminal, const char *text) {
    Arena *scratch = arena_create();
    pthread_mutex_lock(&terminal->lock);
    if (terminal->stream) {
        erase_status(terminal);
        fflush(terminal->stream);
    }
    fprintf(stderr, "aat: warning: %s\n", text_printable(scratch, text));
    if (terminal->stream)
        draw_status(terminal);
    pthread_mutex_unlock(&terminal->lock);
    arena_destroy(scratch);
}

void terminal_set_status(Terminal *terminal, String lines) {
    if (!terminal->is_live)
        return;
    pthread_mutex_lock(&terminal->lock);
    erase_status(terminal);
    terminal->status.length = 0;
    terminal->status_lines = 0;
    for (String line; string_cut(lines, '\n', &line, &lines); terminal->status_lines++) {
        /* A line that wrapped would take a row that erase_status does not know of. */
        buffer_add(&terminal->status, utf8_prefix(line, terminal->width - 1));
        buffer_add_byte(&terminal->status, '\n');
    }
    draw_status(terminal);
    pthread_mutex_unlock(&terminal->lock);
}

void terminal_paint(const Terminal *terminal, Buffer *out, Colour colour, const char *format, ...) {
    static const char *const codes[] = {
        [COLOUR_GOOD] = "\033[32m", [COLOUR_BAD] = "\033[31m",   [COLOUR_WARNING] = "\033[33m",
        [COLOUR_FAINT] = "\033[2m", [COLOUR_STRONG] = "\033[1m",
    };
    if (terminal->has_colour)
        buffer_add_text(out, codes[colour]);
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(out, format, arguments);
    va_end(arguments);
    if (terminal->has_colour)
        buffer_add_text(out, "\033[0m");
}

void column_add(Buffer *out, String text, size_t width) {
    size_t length = utf8_length(text);
    buffer_add(out, text);
    if (length < width)
        buffer_add_repeated(out, ' ', width - length);
}

const char *column_shorten(Arena *arena, const char *text, size_t width) {
    String whole = string_of(text);
    if (utf8_prefix(whole, width).length == whole.length)
        return text;
    return string_concat(arena, utf8_prefix(whole, width - 3), STRING("...")).bytes;
}
