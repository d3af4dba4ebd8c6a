#include "base/encoding.h"

static const char base64_alphabet[] =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void percent_encode(Buffer *out, String text, PercentStyle style) {
    const char *kept = style == PERCENT_PATH       ? "-_.~$&+:=@"
                       : style == PERCENT_FORM_KEY ? "-_.~[]"
                                                   : "-_.~";
    bool space_is_plus = style == PERCENT_QUERY || style == PERCENT_FORM_KEY;
    for (size_t i = 0; i < text.length; i++) {
        char c = text.bytes[i];
        if (ascii_is_word(c, kept)) {
            buffer_add_byte(out, c);
        } else if (c == ' ' && space_is_plus) {
            buffer_add_byte(out, '+');
        } else {
            buffer_add_byte(out, '%');
            buffer_add_byte(out, "0123456789ABCDEF"[(unsigned char)c >> 4]);
            buffer_add_byte(out, "0123456789ABCDEF"[c & 0xF]);
        }
    }
}

String percent_decode(Arena *arena, String text, bool plus_is_space) {
    if (string_find_byte(text, '%', 0) == NOT_FOUND &&
        (!plus_is_space || string_find_byte(text, '+', 0) == NOT_FOUND))
        return text;
    Buffer out = {.arena = arena};
    for (size_t i = 0; i < text.length; i++) {
        char c = text.bytes[i];
        int high = c == '%' && i + 2 < text.length ? ascii_hex_value(text.bytes[i + 1]) : -1;
        int low = high >= 0 ? ascii_hex_value(text.bytes[i + 2]) : -1;
        if (low >= 0) {
            c = (char)(high << 4 | low);
            i += 2;
        } else if (c == '+' && plus_is_space) {
            c = ' ';
        }
        buffer_add_byte(&out, c);
    }
    return buffer_string(&out);
}

String base64_encode(Arena *arena, String bytes) {
    Buffer out = {.arena = arena};
    buffer_reserve(&out, bytes.length / 3 * 4 + 4);
    for (size_t i = 0; i < bytes.length; i += 3) {
        size_t taken = bytes.length - i < 3 ? bytes.length - i : 3;
        uint32_t group = 0;
        for (size_t j = 0; j < taken; j++)
            group |= (uint32_t)(unsigned char)bytes.bytes[i + j] << (16 - 8 * j);
        for (size_t j = 0; j <= taken; j++)
            buffer_add_byte(&out, base64_alphabet[(group >> (18 - 6 * j)) & 0x3F]);
        buffer_add_repeated(&out, '=', 3 - taken);
    }
    return buffer_string(&out);
}

bool base64_decode(Arena *arena, String text, String *bytes) {
    if (text.length % 4 == 0)
        for (int i = 0; i < 2 && string_ends_with(text, STRING("=")); i++)
            text.length--;
    if (text.length % 4 == 1)
        return false;
    Buffer out = {.arena = arena};
    uint32_t bits = 0;
    int bit_count = 0;
    for (size_t i = 0; i < text.length; i++) {
        const char *digit = memchr(base64_alphabet, text.bytes[i], 64);
        if (!digit)
            return false;
        bits = (bits & 0xFFFF) << 6 | (uint32_t)(digit - base64_alphabet);
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            buffer_add_byte(&out, (char)(bits >> bit_count));
        }
    }
    *bytes = buffer_string(&out);
    return true;
}
