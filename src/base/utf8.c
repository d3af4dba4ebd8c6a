#include "base/utf8.h"

#include "base/buffer.h"

uint32_t utf8_next(String text, size_t *offset) {
    static const uint32_t lowest[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text.bytes + *offset;
    size_t left = text.length - (*offset)++;
    if (bytes[0] < 0x80)
        return bytes[0];
    size_t following = (size_t)(bytes[0] >= 0xC0) + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    if (following == 0 || bytes[0] > 0xF4 || following >= left)
        return UTF8_INVALID;
    uint32_t code_point = bytes[0] & (0x3FU >> following);
    for (size_t i = 1; i <= following; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return UTF8_INVALID;
        code_point = code_point << 6 | (bytes[i] & 0x3FU);
    }
    bool is_surrogate = code_point >= 0xD800 && code_point <= 0xDFFF;
    if (code_point < lowest[following] || code_point > 0x10FFFF || is_surrogate)
        return UTF8_INVALID;
    *offset += following;
    return code_point;
}

bool utf8_is_valid(String text) {
    for (size_t offset = 0; offset < text.length;) {
        uint64_t word;
        if (text.length - offset >= sizeof word) {
            memcpy(&word, text.bytes + offset, sizeof word);
            if ((word & 0x8080808080808080U) == 0) {
                offset += sizeof word;
                continue;
            }
        }
        if (utf8_next(text, &offset) == UTF8_INVALID)
            return false;
    }
    return true;
}

size_t utf8_length(String text) {
    size_t count = 0;
    for (size_t offset = 0; offset < text.length; count++)
        utf8_next(text, &offset);
    return count;
}

String utf8_truncate(String text, size_t max_bytes) {
    if (text.length <= max_bytes)
        return text;
    size_t end = max_bytes;
    while (end > 0 && max_bytes - end < 3 && (text.bytes[end] & 0xC0) == 0x80)
        end--;
    return string_slice(text, 0, end);
}

String utf8_repair(Arena *arena, String text) {
    if (utf8_is_valid(text))
        return text;
    Buffer out = {.arena = arena};
    for (size_t offset = 0; offset < text.length;) {
        uint32_t code_point = utf8_next(text, &offset);
        buffer_add_code_point(&out, code_point == UTF8_INVALID ? 0xFFFD : code_point);
    }
    return buffer_string(&out);
}

String utf8_prefix(String text, size_t count) {
    size_t end = 0;
    for (; count > 0 && end < text.length; count--)
        utf8_next(text, &end);
    return string_slice(text, 0, end);
}
