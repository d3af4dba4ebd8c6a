#include "base/regex.h"
#include "base/utf8.h"

/* Reads one literal character of the glob, which a backslash may quote. */
static uint32_t next_literal(String glob, size_t *at) {
    if (glob.bytes[*at] == '\\' && *at + 1 < glob.length)
        ++*at;
    return utf8_next(glob, at);
}

/* `*at` is just past the `[`. An unclosed class matches nothing. */
static bool class_matches(String glob, size_t *at, uint32_t c) {
    bool negated = *at < glob.length && (glob.bytes[*at] == '!' || glob.bytes[*at] == '^');
    bool found = false;
    *at += negated;
    while (*at < glob.length && glob.bytes[*at] != ']') {
        uint32_t low = next_literal(glob, at), high = low;
        if (*at + 1 < glob.length && glob.bytes[*at] == '-' && glob.bytes[*at + 1] != ']') {
            ++*at;
            high = next_literal(glob, at);
        }
        found |= c >= low && c <= high;
    }
    return (*at)++ < glob.length && found != negated;
}

static bool element_matches(String glob, size_t *at, uint32_t c) {
    char kind = glob.bytes[*at];
    if (kind != '?' && kind != '[')
        return next_literal(glob, at) == c;
    ++*at;
    return kind == '?' || class_matches(glob, at, c);
}

bool glob_match(String glob, String text) {
    /* Only the latest star ever needs to take more, which keeps this from being exponential. */
    size_t at = 0, offset = 0, after_star = NOT_FOUND, star_end = 0;
    while (offset < text.length) {
        if (at < glob.length && glob.bytes[at] == '*') {
            after_star = ++at;
            star_end = offset;
        } else if (at >= glob.length || !element_matches(glob, &at, utf8_next(text, &offset))) {
            if (after_star == NOT_FOUND)
                return false;
            utf8_next(text, &star_end);
            at = after_star;
            offset = star_end;
        }
    }
    while (at < glob.length && glob.bytes[at] == '*')
        at++;
    return at == glob.length;
}

bool glob_is_pattern(String text) {
    for (size_t i = 0; i < text.length; i++)
        if (text.bytes[i] == '*' || text.bytes[i] == '?' || text.bytes[i] == '[')
            return true;
    return false;
}
