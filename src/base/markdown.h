/* markdown.h: puts any text into Markdown so that it stays text. Empty text gives nothing. */
#ifndef AAT_BASE_MARKDOWN_H
#define AAT_BASE_MARKDOWN_H

#include "base/buffer.h"

/* One line as a code span. */
const char *markdown_span(Arena *arena, const char *text);

/* One line of Markdown, made fit for a table's cell. */
const char *markdown_cell(Arena *arena, const char *markdown);

/* Appends a blank line and a fenced block. */
void markdown_add_block(Buffer *out, const char *language, const char *text);

#endif
