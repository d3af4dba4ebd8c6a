#include "base/buffer.h"

#include <stdio.h>

#include "base/utf8.h"

#define SHORT_BUFFER 512

void buffer_reserve(Buffer *buffer, size_t extra) {
    if (buffer->capacity - buffer->length > extra)
        return;
    if (extra > SIZE_MAX / 4)
        out_of_memory();
    size_t needed = buffer->length + extra + 1;
    size_t capacity = buffer->capacity < 32 ? 64 : buffer->capacity * 2;
    if (capacity < needed)
        capacity = needed;
    buffer->bytes = arena_grow(buffer->arena, buffer->bytes, buffer->capacity, capacity);
    buffer->capacity = capacity;
}

void buffer_add_repeated(Buffer *buffer, char byte, size_t times) {
    buffer_reserve(buffer, times);
    memset(buffer->bytes + buffer->length, byte, times);
    buffer->length += times;
}

void buffer_add_integer(Buffer *buffer, int64_t number) {
    char digits[20];
    size_t start = sizeof digits;
    uint64_t magnitude = number < 0 ? 0 - (uint64_t)number : (uint64_t)number;
    do
        digits[--start] = (char)('0' + magnitude % 10);
    while ((magnitude /= 10) > 0);
    if (number < 0)
        digits[--start] = '-';
    buffer_add(buffer, (String){digits + start, sizeof digits - start});
}

void buffer_add_code_point(Buffer *buffer, uint32_t code_point) {
    static const unsigned lead[] = {0x00, 0xC0, 0xE0, 0xF0};
    int following = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    buffer_add_byte(buffer, (char)(lead[following] | code_point >> (6 * following)));
    while (following-- > 0)
        buffer_add_byte(buffer, (char)(0x80 | ((code_point >> (6 * following)) & 0x3F)));
}

/* Controls, and the format characters that hide or reorder text. */
static bool is_unprintable(uint32_t c) {
    return c < 0x20 || (c >= 0x7F && c <= 0xA0) || c == 0xAD || c == 0x61C ||
           (c >= 0x200B && c <= 0x200F) || (c >= 0x2028 && c <= 0x202E) ||
           (c >= 0x2060 && c <= 0x206F) || c == 0xFEFF || (c >= 0xFFF9 && c <= 0xFFFB) ||
           c == 0xFFFE || c == 0xFFFF;
}

static void add_escaped(Buffer *buffer, String string, bool in_quotes) {
    for (size_t offset = 0; offset < string.length;) {
        size_t start = offset;
        char byte = string.bytes[offset];
        if (byte >= ' ' && byte <= '~') {
            if (in_quotes && (byte == '"' || byte == '\\'))
                buffer_add_byte(buffer, '\\');
            buffer_add_byte(buffer, byte);
            offset++;
            continue;
        }
        uint32_t c = utf8_next(string, &offset);
        if (c == '\n' || c == '\r' || c == '\t')
            buffer_add_text(buffer, c == '\n' ? "\\n" : c == '\r' ? "\\r" : "\\t");
        else if (c == UTF8_INVALID || c < 0x80)
            buffer_format(buffer, "\\x%02x", (unsigned char)byte);
        else if (is_unprintable(c))
            buffer_format(buffer, "\\u%04x", c);
        else
            buffer_add(buffer, string_slice(string, start, offset));
    }
}

void buffer_add_quoted(Buffer *buffer, String string) {
    buffer_add_byte(buffer, '"');
    add_escaped(buffer, string, true);
    buffer_add_byte(buffer, '"');
}

void buffer_add_printable(Buffer *buffer, String string) {
    add_escaped(buffer, string, false);
}

void buffer_format_list(Buffer *buffer, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    buffer_reserve(buffer, 63);
    size_t room = buffer->capacity - buffer->length;
    int length = vsnprintf(buffer->bytes + buffer->length, room, format, arguments);
    if (length > 0 && (size_t)length >= room) {
        buffer_reserve(buffer, (size_t)length);
        length = vsnprintf(buffer->bytes + buffer->length, (size_t)length + 1, format, again);
    }
    va_end(again);
    if (length > 0)
        buffer->length += (size_t)length;
}

void buffer_format(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(buffer, format, arguments);
    va_end(arguments);
}

String buffer_string(Buffer *buffer) {
    if (!buffer->bytes)
        return STRING("");
    buffer->bytes[buffer->length] = '\0';
    /* Most buffers are short and end here. A long one that went on would be copied too often. */
    if (buffer->capacity <= SHORT_BUFFER && buffer->arena &&
        arena_shrink(buffer->arena, buffer->bytes, buffer->capacity, buffer->length + 1))
        buffer->capacity = buffer->length + 1;
    return (String){buffer->bytes, buffer->length};
}

const char *buffer_text(Buffer *buffer) {
    return buffer_string(buffer).bytes;
}
