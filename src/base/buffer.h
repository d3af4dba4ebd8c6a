/* buffer.h: builds a string in an arena. Start with `Buffer buffer = {.arena = arena};`.
 * Setting `length` lower drops the end, and 0 makes the buffer ready for reuse. */
#ifndef AAT_BASE_BUFFER_H
#define AAT_BASE_BUFFER_H

#include "base/string.h"

typedef struct {
    Arena *arena;
    char *bytes;
    size_t length, capacity;
} Buffer;

/* Makes room for `extra` more bytes and a terminator. */
void buffer_reserve(Buffer *buffer, size_t extra);

static inline void buffer_add_byte(Buffer *buffer, char byte) {
    if (buffer->capacity - buffer->length <= 1)
        buffer_reserve(buffer, 1);
    buffer->bytes[buffer->length++] = byte;
}

static inline void buffer_add(Buffer *buffer, String string) {
    if (buffer->capacity - buffer->length <= string.length)
        buffer_reserve(buffer, string.length);
    if (string.length > 0)
        memcpy(buffer->bytes + buffer->length, string.bytes, string.length);
    buffer->length += string.length;
}

static inline void buffer_add_text(Buffer *buffer, const char *text) {
    buffer_add(buffer, string_of(text));
}

void buffer_add_repeated(Buffer *buffer, char byte, size_t times);
void buffer_add_integer(Buffer *buffer, int64_t number);

/* As UTF-8. */
void buffer_add_code_point(Buffer *buffer, uint32_t code_point);

/* See string_quote and string_printable. */
void buffer_add_quoted(Buffer *buffer, String string);
void buffer_add_printable(Buffer *buffer, String string);

void buffer_format(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_format_list(Buffer *buffer, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* The contents so far, followed by a NUL. Valid until the buffer next changes. */
String buffer_string(Buffer *buffer);
const char *buffer_text(Buffer *buffer);

#endif
