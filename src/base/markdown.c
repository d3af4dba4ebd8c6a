#include "base/markdown.h"

/* One backtick more than the longest run of them in `text`, and no fewer than `least`. */
static const char *fence_for(Arena *arena, const char *text, size_t least) {
    for (size_t run = 0; *text; text++) {
        run = *text == '`' ? run + 1 : 0;
        if (run >= least)
            least = run + 1;
    }
    return string_repeat(arena, STRING("`"), least).bytes;
}

const char *markdown_span(Arena *arena, const char *text) {
    if (!*text)
        return "";
    const char *fence = fence_for(arena, text, 1);
    const char *space = strchr(text, '`') ? " " : "";
    return text_format(arena, "%s%s%s%s%s", fence, space, text, space, fence);
}

/* A table is split at its bars before code spans are read. A backslash of the text's own just
 * before one would cancel the escape, so that bar is written as its code. */
const char *markdown_cell(Arena *arena, const char *markdown) {
    String text = string_replace(arena, string_of(markdown), STRING("\\|"), STRING("\\\\x7c"));
    return string_replace(arena, text, STRING("|"), STRING("\\|")).bytes;
}

void markdown_add_block(Buffer *out, const char *language, const char *text) {
    if (!*text)
        return;
    const char *fence = fence_for(out->arena, text, 3);
    const char *newline = string_ends_with(string_of(text), STRING("\n")) ? "" : "\n";
    buffer_format(out, "\n%s%s\n%s%s%s\n", fence, language, text, newline, fence);
}
