#include "project/docs/page.h"

#include "base/encoding.h"
#include "base/markdown.h"

const char *page_prose(const Page *page, const char *text) {
    Buffer line = {.arena = page->arena};
    String trimmed = string_trim(string_of(text));
    for (size_t i = 0; i < trimmed.length; i++) {
        char c = trimmed.bytes[i];
        if (ascii_is_space(c) && ascii_is_space(trimmed.bytes[i - 1]))
            continue;
        if (strchr("\\<[", c) || (i == 0 && strchr("#`~>", c)))
            buffer_add_byte(&line, '\\');
        buffer_add_byte(&line, (char)(ascii_is_space(c) ? ' ' : c));
    }
    return string_printable(page->arena, buffer_string(&line));
}

const char *page_code(const Page *page, const char *text) {
    return markdown_span(page->arena, text_printable(page->arena, text));
}

const char *page_codes(const Page *page, const NameList *names) {
    NameList spans = {0};
    LIST_EACH (const char *const, name, names)
        LIST_PUSH(page->arena, &spans, page_code(page, *name));
    return names_join(page->arena, &spans, ", ");
}

const char *node_docs_file_name(Arena *arena, const Node *node) {
    Buffer name = {.arena = arena};
    percent_encode(&name, string_of(node->name), PERCENT_STRICT);
    buffer_add_text(&name, ".md");
    return buffer_text(&name);
}

/* The anchor that GitHub and GitLab give a heading. */
static void add_anchor(Buffer *out, const char *heading) {
    buffer_add_byte(out, '#');
    for (const char *c = heading; *c; c++)
        if (ascii_is_word(*c, " _-"))
            buffer_add_byte(out, (char)(*c == ' ' ? '-' : ascii_lower(*c)));
}

const char *page_node_link(const Page *page, const Node *node) {
    Buffer link = {.arena = page->arena};
    String label = string_of(page_prose(page, node->name));
    buffer_format(&link, "[%s](",
                  string_replace(page->arena, label, STRING("]"), STRING("\\]")).bytes);
    if (page->node_directory) {
        buffer_add_text(&link, page->node_directory);
        percent_encode(&link, string_of(node_docs_file_name(page->arena, node)), PERCENT_STRICT);
    } else {
        add_anchor(&link, node->name);
    }
    buffer_add_byte(&link, ')');
    return buffer_text(&link);
}

void page_add_paragraphs(Page *page, const char *text) {
    String rest = string_trim(string_of(text));
    if (!rest.length)
        return;
    buffer_add_byte(&page->out, '\n');
    for (String line; string_next_piece(&rest, '\n', &line);)
        buffer_format(&page->out, "%s\n", page_prose(page, string_to_text(page->arena, line)));
}

void page_add_table(Page *page, const char *const *titles) {
    buffer_add_byte(&page->out, '\n');
    page_add_row(page, titles);
    for (; *titles; titles++)
        buffer_add_text(&page->out, "|---");
    buffer_add_text(&page->out, "|\n");
}

void page_add_row(Page *page, const char *const *cells) {
    for (; *cells; cells++)
        buffer_format(&page->out, "| %s ", markdown_cell(page->arena, *cells));
    buffer_add_text(&page->out, "|\n");
}
