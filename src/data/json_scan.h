/* json_scan.h: the inner loop of reading and writing JSON strings. */
#ifndef AAT_DATA_JSON_SCAN_H
#define AAT_DATA_JSON_SCAN_H

#include "base/string.h"

/* Sets the high bit of the first byte of `word` that json_scan_plain stops at, and maybe of later
 * ones; 0 if there is none. */
static inline uint64_t json_scan_word(uint64_t word, bool stop_past_ascii) {
    const uint64_t ones = 0x0101010101010101U;
    /* (x - n) & ~x has its high bit set in the first byte of x that is below n. */
    uint64_t quotes = word ^ (ones * '"'), backslashes = word ^ (ones * '\\');
    uint64_t found = ((quotes - ones) & ~quotes) | ((backslashes - ones) & ~backslashes) |
                     ((word - ones * ' ') & ~word) | (stop_past_ascii ? word : 0);
    return found & (ones * 0x80);
}

/* The first quote, backslash or control character in [at, end), or also the first byte past ASCII;
 * `end` if there is none. Looks at eight bytes at a time. */
static inline const char *json_scan_plain(const char *at, const char *end, bool stop_past_ascii) {
    for (uint64_t word; end - at >= 8; at += 8) {
        memcpy(&word, at, 8);
        uint64_t found = json_scan_word(word, stop_past_ascii);
        if (found) {
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
            return at + __builtin_ctzll(found) / 8;
#else
            break;
#endif
        }
    }
    for (; at < end; at++) {
        unsigned char c = (unsigned char)*at;
        if (c == '"' || c == '\\' || c < ' ' || (stop_past_ascii && c >= 0x80))
            break;
    }
    return at;
}

#endif
